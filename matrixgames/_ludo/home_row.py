"""Home-row Ludo from one player's finishing time. The players never meet, so they are independent.

A game's throws are its turns plus the pegs brought in, each of which earns one more. So a player's
progress is kept as a polynomial: the coefficient of x**k is the chance that k pegs have come in.
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations_with_replacement, count, islice
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.home_row import Row, arrangements, throws
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Value, to_fraction
from matrixgames.errors import InputError
from matrixgames.games import HomeRowLudo, HomeRowState
from matrixgames.markov import Absorption, Chain

_TURN_SCALE = 36
"""A turn has at most two throws, so its chances are whole numbers over this."""
_ROUNDS_FOR_FLOATS = 400
"""The chance that two players both need more turns is below 1e-40."""


def home_row_odds(
    game: HomeRowLudo, state: HomeRowState | str | None = None, *, exact: bool = False
) -> Absorption:
    """What `Chain.from_game(game).absorption()` gives, without listing the states."""
    if type(game) is not HomeRowLudo:
        raise InputError(f"home_row_odds takes a HomeRowLudo, not {named(game)}")
    if state is None:
        state = game.initial_state()
    if isinstance(state, str) and state in game.endings:
        raise InputError(f"the game is over: {state}")
    if not (isinstance(state, tuple) and len(state) == 2 and isinstance(state[0], tuple)):
        raise InputError(f"{named(state)} is not an unfinished state; see HomeRowLudo.position")
    state = game.position(*state[0], turn=state[1])
    if isinstance(state, str):
        raise InputError(f"the game is over: {state}")
    race = _Race(game, state)
    *chances, mean, square = race.exact_sums() if exact else race.truncated_sums()
    number = Fraction if exact else float
    return Absorption(
        probabilities=dict(zip(game.endings, map(number, chances), strict=True)),
        never_ends=number(0),
        expected_steps=number(mean),
        variance=number(square - mean * mean),
        payoffs=tuple(map(number, chances)),
        _visits=partial(_visits, game, state, exact),
        _arrivals=partial(race.arrivals, exact),
    )


def _visits(game: HomeRowLudo, state: HomeRowState, exact: bool) -> Mapping[Any, Value]:
    return Chain.from_game(game).absorption(exact=exact, start=state).expected_visits


class _Race:
    """Whole numbers throughout: in round r, from 1, they are chances times `_scale ** r`."""

    def __init__(self, game: HomeRowLudo, state: HomeRowState) -> None:
        self._pegs, self._players, self._state = game.pegs, game.players, state
        self._turns = {row: self._turn(row) for row in arrangements(game.pegs)}
        self._scale: int = _TURN_SCALE**game.players

    def _turn(self, row: Row) -> list[tuple[Row, int]]:
        return [
            (last.row, int(_TURN_SCALE * last.chance * (first.chance if first.again else 1)))
            for first in throws(row, self._pegs)
            for last in (throws(first.row, self._pegs) if first.again else [first])
        ]

    def _progress(self, start: Row) -> Iterator[tuple[Any, Any, Any]]:
        """Round by round: still playing before the turn, finishing in it, still playing after."""
        from flint import fmpz_poly

        mass, playing = {start: 1}, fmpz_poly([1])
        while True:
            later: dict[Row, int] = {}
            for row, share in mass.items():
                for after, weight in self._turns[row]:
                    later[after] = later.get(after, 0) + share * weight
            mass = {row: share for row, share in later.items() if row in self._turns}
            entered = [0] * (self._pegs + 1)
            for row, share in mass.items():
                entered[len(row) - len(start)] += share
            finished = sum(later.values()) - sum(entered)
            before, playing = playing * _TURN_SCALE, fmpz_poly(entered)
            yield before, fmpz_poly([0] * (self._pegs - len(start)) + [finished]), playing

    def _rounds(self) -> Iterator[list[tuple[int, int, int]]]:
        """For each round, the ways that it ends the game: winner, throws in all, and weight."""
        seats = [(self._state.turn + seat) % self._players for seat in range(self._players)]
        progress = zip(*(self._progress(self._state.rows[player]) for player in seats), strict=True)
        for earlier_rounds, each in enumerate(progress):
            before, finishing, after = zip(*each, strict=True)
            yield [
                (player, earlier_rounds * self._players + seat + 1 + entries, int(weight))
                for seat, player in enumerate(seats)
                for entries, weight in enumerate(
                    reduce(mul, [*after[:seat], *before[seat + 1 :]], finishing[seat]).coeffs()
                )
                if weight
            ]

    def _terms(self) -> Iterator[list[int]]:
        """Each round's part in each player's chance, the mean throws and their mean square."""
        for endings in self._rounds():
            terms = [0] * (self._players + 2)
            for winner, length, weight in endings:
                terms[winner] += weight
                terms[-2] += weight * length
                terms[-1] += weight * length * length
            yield terms

    def truncated_sums(self) -> list[Fraction]:
        sums = [0] * (self._players + 2)
        for terms in islice(self._terms(), _ROUNDS_FOR_FLOATS):
            sums = [total * self._scale + term for total, term in zip(sums, terms, strict=True)]
        return [Fraction(total, self._scale**_ROUNDS_FOR_FLOATS) for total in sums]

    def exact_sums(self) -> list[Fraction]:
        """The terms obey a linear recurrence, so their series is a ratio of polynomials."""
        from flint import fmpq, fmpz_poly

        denominator = fmpz_poly([1])
        for root, repeats in self._roots().items():
            denominator *= fmpz_poly([1, -root]) ** repeats
        length, point = denominator.degree(), fmpq(1, self._scale)
        numerators = (
            fmpz_poly((fmpz_poly(list(series)) * denominator).coeffs()[:length])
            for series in zip(*islice(self._terms(), length), strict=True)
        )
        return [to_fraction(point * above(point) / denominator(point)) for above in numerators]

    def _roots(self) -> dict[int, int]:
        """The recurrence's roots, each with a bound on its multiplicity.

        Pegs only advance, so one player's roots are the weights of standing still, each repeated at
        most as often as one path can meet it. A product of series has the products of their roots.
        """
        still = {row: sum(w for to, w in turn if to == row) for row, turn in self._turns.items()}
        extra = {}
        for root in set(still.values()):
            most: dict[Row, int] = {}
            for row in sorted(self._turns, key=lambda row: (len(row), sum(row)), reverse=True):
                ahead = max(most.get(after, 0) for after, _ in self._turns[row])
                most[row] = ahead + (still[row] == root)
            extra[root] = max(most.values()) - 1
        roots: dict[int, int] = {}
        for factors in combinations_with_replacement(extra, self._players):
            repeats = 3 + sum(extra[root] for root in factors)  # 2 more for the squared length
            roots[math.prod(factors)] = max(repeats, roots.get(math.prod(factors), 0))
        return roots

    def arrivals(self, exact: bool) -> Iterator[NDArray[Any]]:
        nothing = Fraction(0) if exact else 0.0
        pending: dict[int, list[Value]] = {}
        rounds, scale = self._rounds(), 1
        for length in count():
            if length % self._players == 0:  # the next round's games are all longer than this
                scale *= self._scale
                endings = next(rounds)
                for winner, throws_made, weight in endings:
                    row = pending.setdefault(throws_made, [nothing] * self._players)
                    row[winner] += Fraction(weight, scale) if exact else weight / scale
                if length > _ROUNDS_FOR_FLOATS and not any(map(any, pending.values())):
                    return  # the chances have become too small for a float
            yield np.array(pending.pop(length, [nothing] * self._players))
