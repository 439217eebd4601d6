"""Matches and tournaments."""

import itertools
import random
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matrixgames._model.policy import draw
from matrixgames._model.rules import ConstantSumRules, as_pair
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.statistics import Estimate, estimate_mean
from matrixgames.errors import InputError
from matrixgames.game import Game, Number
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._players import Player, Seats

_MOST_MOVES = 100_000


@dataclass(frozen=True, kw_only=True)
class Match(Displayed):
    """Games between two players in fixed seats. Payoffs are the first player's."""

    payoff: Estimate
    payoffs: tuple[Number, ...] = field(repr=False)
    records: tuple[tuple[Any, ...], ...] = field(repr=False)
    """Each game's moves."""
    unfinished: int = 0
    """How many games were cut off. They pay only what their moves paid."""

    def _tables(self) -> Iterable[Table]:
        rows = [
            ("games", len(self.payoffs)),
            ("first player's mean payoff", self.payoff),
            ("least", min(self.payoffs)),
            ("greatest", max(self.payoffs)),
        ]
        rows += [("unfinished", self.unfinished)] if self.unfinished else []
        yield Table(rows, flush_left=True)


@dataclass(frozen=True, kw_only=True)
class Tournament(Displayed):
    standings: Mapping[str, Estimate]
    """Each player's own mean payoff over both seats, best first."""
    matches: Mapping[tuple[str, str], Match] = field(repr=False)
    """By the names of the first and the second player."""

    def _tables(self) -> Iterable[Table]:
        yield Table(list(self.standings.items()), ("player", "mean payoff"), flush_left=True)


class _Record(NamedTuple):
    moves: tuple[Any, ...]
    payoffs: tuple[Number, Number]
    is_finished: bool


def _play(seats: Seats, random_moves: int, max_moves: int, rng: random.Random) -> _Record:
    rules = seats.rules
    state, record, met = rules.start(), list[Any](), set[Any]()
    gained: Number = 0
    while (moves := rules.moves(state)) and len(record) < max_moves and state not in met:
        is_random = len(record) < random_moves
        record.append(move := seats.move(state, moves, len(record) + 1, rng, is_random=is_random))
        outcomes = rules.outcomes(state, move)
        if is_random or len(outcomes) > 1:
            met.clear()
        elif seats.always_repeat:  # so if a state comes again, it will for ever
            met.add(state)
        gained += rules.move_payoff(state, move)
        state = draw(outcomes, rng)
    first, second = (0, 0) if moves else as_pair(rules.payoffs(state))
    return _Record(tuple(record), (first + gained, second - gained), not moves)


def _mean(payoffs: Sequence[Number]) -> Estimate:
    numbers = [float(payoff) for payoff in payoffs]
    variance = statistics.variance(numbers) if len(numbers) > 1 else 0
    return estimate_mean(statistics.fmean(numbers), variance, len(numbers))


def _series(
    game: Game[Any, Any],
    pairings: Sequence[tuple[Player, Player]],
    games: int,
    random_moves: int,
    max_moves: int,
    seed: int | None,
    progress: ProgressCallback | None,
) -> list[tuple[Match, list[Number]]]:
    """Each pairing's match, with its second player's payoffs."""
    rules = ConstantSumRules(game)
    seatings = [Seats(rules, players, seeded=seed is not None) for players in pairings]
    max_moves = whole_number("max_moves", max_moves, least=1)
    games = whole_number("games", games, least=1)
    random_moves = whole_number("random_moves", random_moves)
    rng = random.Random(None if seed is None else whole_number("seed", seed))
    results, total = list[tuple[Match, list[Number]]](), games * len(pairings)
    for seats in seatings:
        played = []
        for done in range(len(results) * games, (len(results) + 1) * games):
            if progress:
                progress(Progress(message=f"game {done + 1} of {total}", done=done, total=total))
            own_rng = random.Random(rng.getrandbits(64))
            played.append(_play(seats, random_moves, max_moves, own_rng))
        records, payoffs, finished = zip(*played, strict=True)
        firsts = tuple(pair[0] for pair in payoffs)
        found = Match(
            payoff=_mean(firsts), payoffs=firsts, records=records, unfinished=finished.count(False)
        )
        results.append((found, [pair[1] for pair in payoffs]))
    return results


def match(
    game: Game[Any, Any],
    first: Player,
    second: Player,
    *,
    games: int = 100,
    random_moves: int = 0,
    max_moves: int = _MOST_MOVES,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Match:
    """Play `games` games, each opened with `random_moves` moves at random.

    A player is a function from state to move, a solution, a `Limit` or an `Engine` for the search,
    "random" or "greedy". A game is cut off after `max_moves`.
    """
    return _series(game, [(first, second)], games, random_moves, max_moves, seed, progress)[0][0]


def tournament(
    game: Game[Any, Any],
    players: Mapping[str, Player],
    *,
    games: int = 100,
    random_moves: int = 0,
    max_moves: int = _MOST_MOVES,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Tournament:
    """A `match` between every two of the named players, with each in each seat."""
    if not isinstance(players, Mapping) or len(players) < 2:
        raise InputError("a tournament takes a dict of two or more players, by name")
    names = list(itertools.permutations(players, 2))
    pairings = [(players[first], players[second]) for first, second in names]
    results = _series(game, pairings, games, random_moves, max_moves, seed, progress)
    winnings: dict[str, list[Number]] = {name: [] for name in players}
    for (first, second), (found, seconds) in zip(names, results, strict=True):
        winnings[first] += found.payoffs
        winnings[second] += seconds
    standings = sorted(((n, _mean(won)) for n, won in winnings.items()), key=lambda s: -s[1].mean)
    matches = {pair: found for pair, (found, _) in zip(names, results, strict=True)}
    return Tournament(standings=dict(standings), matches=matches)
