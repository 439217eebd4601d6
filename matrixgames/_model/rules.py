"""A game's methods, with their answers checked. Every solver reads a game through these."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import lru_cache
from types import GeneratorType
from typing import Any, NamedTuple

from matrixgames._model.limits import MOST_CHOICES, MOST_PLAYERS
from matrixgames._model.numbers import (
    CONSTANT_SUM_SLACK,
    SUM_SLACK,
    bad_probability,
    bad_sum,
    probability,
)
from matrixgames._model.protocol import (
    check_arguments,
    check_methods,
    hashable_state,
    is_hashable,
    unhashable,
)
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given, as_decimal, plain_number
from matrixgames.errors import InputError
from matrixgames.game import BOTH, Game

USUAL_ITERABLES = frozenset({list, tuple, GeneratorType})
"""What fast loops take `outcomes` to give, without a closer look."""
_FOR_MORE_PLAYERS = "choices are for players 0 and 1; for more, see markov.Chain.from_game"
_MOST_REMEMBERED_PAYOFFS = 10_000


class ChoiceTable(NamedTuple):
    """The moves of a state in which both players choose."""

    rows: list[Any]
    """The first player's choices, in the order in which they first appear."""
    columns: list[Any]
    moves: list[Any]
    """The game's own pairs, row by row."""


class Rules:
    """For any number of players, whatever their payoffs add up to."""

    def __init__(self, game: Game[Any, Any]) -> None:
        if isinstance(game, type):
            raise InputError(f"a class is not a game: give {game.__name__}()")
        check_methods(game)
        check_arguments(
            game, "initial_state", "moves", "outcomes", "payoffs", "move_payoff", "information_set"
        )
        self.game: Any = game
        self.has_move_payoff = callable(getattr(game, "move_payoff", None))
        self.has_information_sets = callable(getattr(game, "information_set", None))
        self._checked_payoffs: dict[object, tuple[Given, ...]] = {}
        self._first_ending: tuple[Any, tuple[Given, ...]] | None = None

    def require_all_visible(self, solver: str) -> None:
        if self.has_information_sets:
            raise InputError(
                f"the game has information_set, and {solver} assumes that both players see "
                "everything: use extensive.solve"
            )

    def start(self, state: Any = None) -> Any:
        """The given state, or else the initial one."""
        return hashable_state(self.game.initial_state() if state is None else state)

    def moves(self, state: Any) -> Sequence[Any]:
        moves = self.game.moves(state)
        return moves if type(moves) is list or type(moves) is tuple else listed_moves(moves, state)

    def given_player(self, state: Any) -> Any:
        """Solvers ask only where there is more than one move, so a chain's need not work."""
        try:
            return self.game.player(state)
        except TypeError:
            check_arguments(self.game, "player")
            raise

    def player(self, state: Any) -> int:
        player = self.given_player(state)
        if player != BOTH and player not in range(MOST_PLAYERS):
            raise InputError(
                f"the player in state {named(state)} is {named(player)}, not 0, 1, ... or BOTH"
            )
        return int(player)

    def outcomes(self, state: Any, move: Any) -> list[tuple[Any, Given]]:
        """Those that are possible."""
        return checked_outcomes(self.game.outcomes(state, move), state, move)

    def payoffs(self, state: Any) -> tuple[Given, ...]:
        given = self.game.payoffs(state)
        try:
            if type(given) is tuple:
                return self._checked_payoffs[given, *map(type, given)]
        except (KeyError, TypeError):
            pass
        payoffs = _plain_payoffs(given, state)
        self._first_ending = self._first_ending or (state, payoffs)
        self._compare_with_first(state, payoffs, *self._first_ending)
        if len(self._checked_payoffs) < _MOST_REMEMBERED_PAYOFFS:
            self._checked_payoffs[payoffs, *map(type, payoffs)] = payoffs
        return payoffs

    def _compare_with_first(
        self, state: Any, payoffs: tuple[Given, ...], first_state: Any, first: tuple[Given, ...]
    ) -> None:
        if len(payoffs) != len(first) and max(len(payoffs), len(first)) > 2:
            raise InputError(
                f"state {named(state)} has {len(payoffs)} payoffs, "
                f"and state {named(first_state)} has {len(first)}"
            )

    def move_payoff(self, state: Any, move: Any) -> Given:
        if not self.has_move_payoff:
            return 0
        given = self.game.move_payoff(state, move)
        if (payoff := plain_number(given)) is None:
            raise InputError(
                f"the move_payoff {place_of(state, move)} is {named(given)}; "
                "it must be one finite number, what the first player gains and the second loses"
            )
        return payoff

    def information_set(self, state: Any, player: int) -> Hashable:
        """The state itself, in a game that hides nothing."""
        known = self.game.information_set(state, player) if self.has_information_sets else state
        if not is_hashable(known):
            raise unhashable(f"the information set {named(known)} of state {named(state)}", known)
        return known  # type: ignore[no-any-return]

    def table(self, state: Any, moves: Sequence[Any]) -> ChoiceTable:
        def fault(text: str) -> InputError:
            return InputError(f"both players choose in state {named(state)}, but {text}")

        pairs: dict[Any, Any] = {}
        for move in moves:
            is_pair = isinstance(move, tuple | list) and len(move) == 2
            if not is_pair or not is_hashable(pair := tuple(move)):
                raise fault(
                    f"the move {named(move)} is not a hashable pair "
                    "(first's choice, second's choice)"
                )
            if pair in pairs:
                raise fault(f"the pair {named(pair)} is listed twice")
            pairs[pair] = move
        rows, columns = (list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1))
        if len(columns) > MOST_CHOICES:
            raise fault(f"the second has over {MOST_CHOICES:,} choices")
        try:
            return ChoiceTable(rows, columns, [pairs[r, c] for r in rows for c in columns])
        except KeyError as missing:
            pair = missing.args[0]
            raise fault(f"its moves are no full table: the pair {named(pair)} is missing") from None


class ConstantSumRules(Rules):
    """For one player, or two whose payoffs have the same sum at every ending."""

    def __init__(self, game: Game[Any, Any]) -> None:
        super().__init__(game)
        check_arguments(game, "player")
        players = getattr(game, "players", None)
        if isinstance(players, int) and players > 2:
            raise InputError(
                f"the game has more than two players: {players} players; {_FOR_MORE_PLAYERS}"
            )

    def player(self, state: Any) -> int:
        player = self.game.player(state)
        if player not in (0, 1, BOTH):
            raise InputError(
                f"the player in state {named(state)} is {named(player)}, not 0, 1 or BOTH; "
                "the first player is 0 and the second 1"
                + "; for more, see markov.Chain.from_game"
                * (player in range(2, MOST_PLAYERS))
            )
        return int(player)

    @property
    def par(self) -> Given:
        """The value at which nobody is ahead, by the endings read. A lone player always is."""
        return _par(*self._first_ending[1]) if self._first_ending else 0

    def value(self, state: Any) -> Given:
        """The first player's payoff from a finished game."""
        return self.payoffs(state)[0]

    def _compare_with_first(
        self, state: Any, payoffs: tuple[Given, ...], first_state: Any, first: tuple[Given, ...]
    ) -> None:
        if len(payoffs) > 2:
            raise InputError(
                f"state {named(state)} has {len(payoffs)} payoffs; {_FOR_MORE_PLAYERS}"
            )
        totals = sum(as_pair(first)), sum(as_pair(payoffs))
        if totals[0] == totals[1]:
            return
        largest = max(abs(Fraction(size)) for size in (totals[0], *first, *payoffs))
        if abs(Fraction(totals[0]) - Fraction(totals[1])) > Fraction(CONSTANT_SUM_SLACK) * largest:
            is_a_draw = not (any(first) and any(payoffs))
            raise InputError(
                f"the game is not constant-sum: the payoffs sum to {totals[0]} in state "
                f"{named(first_state)} and to {totals[1]} in state {named(state)}"
                + "; let a draw pay each player half of what a win and a loss add up to"
                * is_a_draw
            )


@lru_cache(typed=True)
def _par(*payoffs: Given) -> Given:
    return sum(map(as_decimal, payoffs), Fraction(0)) / 2 if len(payoffs) == 2 else -math.inf


def as_pair(payoffs: tuple[Given, ...]) -> tuple[Given, ...]:
    """Where a game names only the first player's payoff, the second's is its negative."""
    return (payoffs[0], -payoffs[0]) if len(payoffs) == 1 else payoffs


def _plain_payoffs(given: Any, state: object) -> tuple[Given, ...]:
    listed = given
    if isinstance(given, Mapping):
        listed = [given.get(player) for player in range(len(given))]
    is_list = isinstance(listed, Iterable) and not isinstance(listed, Set | bytes)
    payoffs: tuple[Any, ...] = tuple(map(plain_number, listed)) if is_list else ()
    if not payoffs or None in payoffs:
        raise InputError(
            f"the payoffs of state {named(state)} are {named(given)}; "
            "they must be a sequence of finite numbers, one for each player"
        )
    return payoffs


def listed_moves(moves: object, state: object) -> Sequence[Any]:
    if not isinstance(moves, Iterable):
        raise InputError(
            f"the moves of state {named(state)} are {named(moves)}; "
            "they must be a sequence, which is empty when the game is over"
        )
    # A set's order differs from one process to the next, and moves are known by their places.
    return sorted(moves, key=repr) if isinstance(moves, set | frozenset) else list(moves)


NO_MOVE: Any = object()
"""For outcomes that belong to a state rather than to a move."""
POLICY: Any = object()
"""For a policy's mixture, whose outcomes are moves."""


def place_of(state: object, move: object = NO_MOVE) -> str:
    owner = (
        "" if move is NO_MOVE else "of the policy " if move is POLICY else f"of move {named(move)} "
    )
    return f"{owner}in state {named(state)}"


def outcome_pairs(outcomes: object, state: object, move: object = NO_MOVE) -> Iterable[Any]:
    if isinstance(outcomes, Mapping):
        return outcomes.items()
    if not isinstance(outcomes, Iterable):
        raise InputError(
            f"the outcomes {place_of(state, move)} are {named(outcomes)}; "
            "they must be (state, probability) pairs, such as [(next state, 1)]"
        )
    return outcomes


def checked_outcomes(
    outcomes: Any, state: object, move: object = NO_MOVE
) -> list[tuple[Any, Given]]:
    """The possible outcomes. Faster loops call this once they find a fault, for its message."""
    checked: list[tuple[Any, Any]] = []
    total = 0.0
    chance: Any
    for outcome in outcomes if type(outcomes) is list else outcome_pairs(outcomes, state, move):
        try:
            after, given = outcome
            hash(after)
        except (TypeError, ValueError):
            raise _bad_outcome(outcome, state, move) from None
        if type(given) is int or type(given) is float:
            size = chance = given
            is_valid = 0 <= given <= 1 + SUM_SLACK
        elif type(given) is Fraction:  # comparing Fractions is slow
            size, chance = given.numerator, given
            is_valid = 0 <= size <= given.denominator
        else:
            size = chance = probability(given)  # type: ignore[assignment]
            is_valid = chance is not None
        if not is_valid:
            raise bad_probability(given, place_of(state, move))
        if size:
            checked.append((after, chance))
            total += float(chance)
    if abs(total - 1) > SUM_SLACK:
        raise bad_sum(f"{total:.15g}", place_of(state, move))
    return checked


def _bad_outcome(outcome: Any, state: object, move: object) -> InputError:
    if isinstance(outcome, tuple | list) and len(outcome) == 2:
        return unhashable(
            f"the state {named(outcome[0])}, which follows {named(state)},", outcome[0]
        )
    return InputError(
        f"an outcome {place_of(state, move)} is {named(outcome)}, not a (state, probability) "
        "pair; a move without chance gives [(next state, 1)]"
    )
