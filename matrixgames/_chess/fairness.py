"""Games in which every fight is a fair bet: their value, the argument for it, and its check."""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from matrixgames._model.policy import draw
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import Displayed, Table, named
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import InputError, SolverError, TooLargeError
from matrixgames.games import ChessState, Gladiators, GladiatorState, MonteCarloChess
from matrixgames.progress import Progress, ProgressCallback

Fights: TypeAlias = MonteCarloChess | Gladiators

_ARGUMENT = (
    "Let W be the first player's total power and B the second's. No move changes W + B.",
    "A move without a fight leaves W as it is.",
    "Power a beats b with chance a/(a+b) and gains b, or else loses a: on average it gains 0.",
    "So the expected W/(W+B) never changes, whatever either side plays.",
    "The game always ends, and then W/(W+B) is the first player's chance: 1, 0 or the lottery's.",
    "So W/(W+B) is that chance now, and every strategy is as good as any other.",
)


@dataclass(frozen=True, kw_only=True)
class FairValue(Displayed):
    value: Fraction
    """The first player's chance, however either side plays."""
    total_powers: tuple[int | Fraction, int | Fraction]
    move_values: dict[Any, Fraction]
    """The expected W/(W+B) after each legal move, worked out from the move's outcomes."""
    argument: tuple[str, ...]

    def _tables(self) -> Iterable[Table]:
        yield Table(
            [
                ("value to the first player", self.value),
                ("as a decimal", float(self.value)),
                ("total powers W, B", "{}, {}".format(*self.total_powers)),
                ("legal moves, all checked to keep it", len(self.move_values)),
            ]
        )
        yield Table([[f"{n}. {step}"] for n, step in enumerate(self.argument, 1)], title="Why")


@dataclass(frozen=True, kw_only=True)
class UnfairMove:
    state: Any
    move: Any
    before: Fraction
    """W/(W+B) in the state."""
    after: Fraction
    """Its expectation after the move."""


@dataclass(frozen=True, kw_only=True)
class FairnessCheck(Displayed):
    """`counterexample` is the first move that changed the expected W/(W+B), if any did."""

    positions: int
    moves: int
    counterexample: UnfairMove | None

    def _tables(self) -> Iterable[Table]:
        rows: list[tuple[str, object]] = [
            ("positions checked", f"{self.positions:,}"),
            ("legal moves checked", f"{self.moves:,}"),
            ("all keep the expected W/(W+B)", "no" if self.counterexample else "yes"),
        ]
        yield Table(rows)
        if found := self.counterexample:
            change = f"{found.move} takes it from {found.before} to {found.after} in"
            yield Table([[change], [str(found.state)]])


def is_fair(game: Fights) -> bool:
    return game.level_up and getattr(game, "attack_bonus", 1) == 1


def fair_value(game: Fights, state: Any = None) -> FairValue:
    """Any position's value in Monte Carlo chess or among gladiators, under the standard rules."""
    if type(game) not in (MonteCarloChess, Gladiators) or not is_fair(game):
        raise InputError(
            "the value is W/(W+B) only under the standard rules of MonteCarloChess and Gladiators; "
            "under others, use stochastic.solve on a small ending, or markov.simulate"
        )
    state = game.initial_state() if state is None else state
    kind: Any = ChessState if type(game) is MonteCarloChess else GladiatorState
    if not (isinstance(state, kind) or (isinstance(state, str) and any(game.payoffs(state)))):
        raise InputError(f"{named(state)} is not a state; for a FEN, use game.position(fen)")
    value, move_values = _share(game, state), _move_values(game, state)
    if any(each != value for each in move_values.values()):
        raise SolverError(f"a move in {state} changes the expected share of power")
    return FairValue(
        value=value,
        total_powers=game.total_powers(state),
        move_values=move_values,
        argument=_ARGUMENT,
    )


def check_fairness(
    game: Fights,
    *,
    games: int = 10,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> FairnessCheck:
    """Along random games, check exactly that each legal move keeps W/(W+B) on average."""
    if not isinstance(game, Fights):
        raise InputError(f"check_fairness takes MonteCarloChess or Gladiators, not {named(game)}")
    games = whole_number("games", games, least=1)
    rng = random.Random(None if seed is None else whole_number("seed", seed))
    check_progress(progress)
    rules: Any = game
    positions = moves = 0
    for played in range(games):
        if progress:
            progress(Progress(message="checking every legal move", done=played, total=games))
        state = rules.initial_state()
        while move_values := _move_values(game, state):
            positions += 1
            before = _share(game, state)
            for move, after in move_values.items():
                moves += 1
                if after != before:
                    found = UnfairMove(state=state, move=move, before=before, after=after)
                    return FairnessCheck(positions=positions, moves=moves, counterexample=found)
            move = list(move_values)[int(rng.random() * len(move_values))]
            state = draw(list(rules.outcomes(state, move)), rng)
    return FairnessCheck(positions=positions, moves=moves, counterexample=None)


def _share(game: Any, state: Any) -> Fraction:
    first, second = game.total_powers(state)
    return Fraction(first, first + second)


def _move_values(game: Any, state: Any) -> dict[Any, Fraction]:
    return {
        move: Fraction(sum(p * _share(game, after) for after, p in game.outcomes(state, move)))
        for move in game.moves(state)
    }


def check_size(game: MonteCarloChess, max_states: int) -> None:
    """Listing ten million chess positions would take minutes before it failed."""
    if isinstance(start := game.initial_state(), str):
        return
    turns = game.quiet_turns - start.quiet
    reach = {"p": 256, "b": 32, "k": min(64, 2 * game.quiet_turns)}
    squares = [reach.get(piece.letter.lower(), 64) for piece in start.pieces]
    # Without a pawn move or a fight to restart the count, a short game stays small.
    has_time = turns >= 8 or (turns > 0 and len(squares) > 16)
    if has_time and math.prod(squares) * game.quiet_turns > max_states:
        advice = "stochastic.fair_value gives its value" if is_fair(game) else "simulate it"
        raise TooLargeError(
            f"the game from {start.fen()} has more than max_states={max_states:,} states, by "
            f"estimate; {advice}, or take fewer pieces or quiet turns"
        )
