"""Matches and tournaments."""

import itertools
import random
import reprlib
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from matrixgames._model.registry import specialist
from matrixgames._model.rules import ConstantSumRules, Rules, as_pair
from matrixgames._runtime.budget import Limit
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.statistics import Estimate, estimate_mean
from matrixgames._search.players import PLAYER_NAMES, simple_move, threads_for
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.game import Game, Number
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._search import analyze, best_move

Player: TypeAlias = Callable[[Any], Any] | Limit | Literal["random", "greedy"]

_LONGEST_GAME = 100_000


@dataclass(frozen=True, kw_only=True)
class Match(Displayed):
    """Games between two players in fixed seats. Payoffs are the first player's."""

    payoff: Estimate
    payoffs: tuple[Number, ...] = field(repr=False)
    records: tuple[tuple[Any, ...], ...] = field(repr=False)
    """Each game's moves."""

    def _tables(self) -> Iterable[Table]:
        rows = [
            ("games", len(self.payoffs)),
            ("first player's mean payoff", self.payoff),
            ("least", min(self.payoffs)),
            ("greatest", max(self.payoffs)),
        ]
        yield Table(rows, flush_left=True)


@dataclass(frozen=True, kw_only=True)
class Tournament(Displayed):
    standings: Mapping[str, Estimate]
    """Each player's own mean payoff over both seats, best first."""
    matches: Mapping[tuple[str, str], Match] = field(repr=False)
    """By the names of the first and the second player."""

    def _tables(self) -> Iterable[Table]:
        yield Table(list(self.standings.items()), ("player", "mean payoff"), flush_left=True)


def choose_move(
    game: Game[Any, Any], state: Any, player: Player, rng: random.Random, *, seeded: bool = False
) -> Any:
    """The player's move, once it is known to be legal."""
    if isinstance(player, str):
        return simple_move(game, state, player, rng, analyze)
    if isinstance(player, Limit):
        return best_move(game, state, player, threads=threads_for(player, seeded=seeded)).move
    return legal_move(game, state, player(state))


def legal_move(game: Game[Any, Any], state: Any, move: Any) -> Any:
    """The game's own move that equals `move`."""
    if read := specialist(game, "allowed_move", inherited=True):
        return read(game, state, move)
    moves = Rules(game).moves(state)
    if move not in moves:
        raise IllegalMoveError(f"{reprlib.repr(move)} is not a move in {reprlib.repr(state)}")
    return moves[moves.index(move)]


def _check_player(player: object) -> None:
    is_function = callable(player) and player is not Limit
    if not (is_function or isinstance(player, Limit) or player in ("random", "greedy")):
        raise InputError(
            'a player is a function from state to move, a Limit for the engine, "random" or '
            f'"greedy", not {reprlib.repr(player)}'
        )


def _play(
    game: Game[Any, Any],
    players: Sequence[Player],
    random_moves: int,
    rng: random.Random,
    seeded: bool,
) -> tuple[tuple[Any, ...], Sequence[Number]]:
    rules = ConstantSumRules(game)
    state, record = game.initial_state(), list[Any]()
    while rules.moves(state):
        if len(record) == _LONGEST_GAME:
            raise InputError(f"a game did not end within {_LONGEST_GAME:,} moves")
        seat = rules.player(state)
        player: Player = "random" if len(record) < random_moves else players[seat]
        try:
            record.append(choose_move(game, state, player, rng, seeded=seeded))
        except InputError as error:
            raise type(error)(f"{PLAYER_NAMES[seat]}, move {len(record) + 1}: {error}") from error
        state = rules.next_state(state, record[-1], "this takes games without chance")
    return tuple(record), as_pair(rules.payoffs(state))


def _mean(payoffs: Sequence[Number]) -> Estimate:
    numbers = [float(payoff) for payoff in payoffs]
    variance = statistics.variance(numbers) if len(numbers) > 1 else 0
    return estimate_mean(statistics.fmean(numbers), variance, len(numbers))


def _series(
    game: Game[Any, Any],
    pairings: Sequence[tuple[Player, Player]],
    games: int,
    random_moves: int,
    seed: int | None,
    progress: ProgressCallback | None,
) -> list[tuple[Match, list[Number]]]:
    """Each pairing's match, with its second player's payoffs."""
    Rules(game)
    for player in itertools.chain(*pairings):
        _check_player(player)
    games = whole_number("games", games, least=1)
    random_moves = whole_number("random_moves", random_moves)
    rng = random.Random(None if seed is None else whole_number("seed", seed))
    results, total = list[tuple[Match, list[Number]]](), games * len(pairings)
    for players in pairings:
        played = []
        for done in range(len(results) * games, (len(results) + 1) * games):
            if progress:
                progress(Progress(message=f"game {done + 1} of {total}", done=done, total=total))
            own_rng = random.Random(rng.getrandbits(64))
            played.append(_play(game, players, random_moves, own_rng, seed is not None))
        records, payoffs = zip(*played, strict=True)
        firsts = tuple(pair[0] for pair in payoffs)
        found = Match(payoff=_mean(firsts), payoffs=firsts, records=records)
        results.append((found, [pair[1] for pair in payoffs]))
    return results


def match(
    game: Game[Any, Any],
    first: Player,
    second: Player,
    *,
    games: int = 100,
    random_moves: int = 0,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Match:
    """Play `games` games, each opened with `random_moves` moves at random.

    A player is a function from state to move, a `Limit` for the engine, "random" or "greedy".
    """
    return _series(game, [(first, second)], games, random_moves, seed, progress)[0][0]


def tournament(
    game: Game[Any, Any],
    players: Mapping[str, Player],
    *,
    games: int = 100,
    random_moves: int = 0,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Tournament:
    """A `match` between every two of the named players, with each in each seat."""
    if not isinstance(players, Mapping) or len(players) < 2:
        raise InputError("a tournament takes a dict of two or more players, by name")
    names = list(itertools.permutations(players, 2))
    pairings = [(players[first], players[second]) for first, second in names]
    results = _series(game, pairings, games, random_moves, seed, progress)
    winnings: dict[str, list[Number]] = {name: [] for name in players}
    for (first, second), (found, seconds) in zip(names, results, strict=True):
        winnings[first] += found.payoffs
        winnings[second] += seconds
    standings = sorted(((n, _mean(won)) for n, won in winnings.items()), key=lambda s: -s[1].mean)
    matches = {pair: found for pair, (found, _) in zip(names, results, strict=True)}
    return Tournament(standings=dict(standings), matches=matches)
