"""Judging a recorded game of Ur: what each roll brought and what each move gave away."""

import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from matrixgames._boards.race import RaceMove
from matrixgames._boards.ur_state import PLAYERS
from matrixgames._runtime.display import Displayed, Table
from matrixgames._tables.table import TableSolution
from matrixgames._ur.record import UrRecord, play_turn
from matrixgames.errors import InputError
from matrixgames.games import Ur, UrState
from matrixgames.stochastic import Solution


@dataclass(frozen=True, kw_only=True)
class ReviewedTurn:
    """`luck` and `loss` are changes in the chance of the player who moved."""

    player: int
    roll: int
    move: RaceMove
    best: RaceMove
    """The move made, unless another is better by more than the table's precision."""
    luck: float
    loss: float
    value: float
    """The first player's chance after the move."""
    state: UrState
    """After the roll and before the move."""


@dataclass(frozen=True, kw_only=True)
class Review(Displayed):
    """Pairs go by player. end = start + luck[0] - luck[1] - loss[0] + loss[1]."""

    start: float
    end: float
    winner: int | None
    luck: tuple[float, float]
    loss: tuple[float, float]
    turns: tuple[ReviewedTurn, ...]

    def _tables(self) -> Iterator[Table]:
        errors = [
            (n, PLAYERS[t.player], t.roll, t.move, t.best, _points(t.loss, "").strip())
            for n, t in enumerate(self.turns, 1)
            if t.move != t.best
        ]
        if errors:
            header = ("turn", "player", "roll", "played", "best", "loss")
            yield Table(errors, header, "Errors, in percentage points of the mover's chance")
        start, end = (self.start, 1 - self.start), (self.end, 1 - self.end)
        yield Table(
            [
                ("errors", *(sum(row[1] == name for row in errors) for name in PLAYERS)),
                ("chance at the start", *(f"{chance:.2%}" for chance in start)),
                ("luck: own rolls", *map(_points, self.luck)),
                ("luck: opponent's rolls", *(_points(-luck) for luck in self.luck[::-1])),
                ("skill: own errors", *(_points(-loss) for loss in self.loss)),
                ("skill: opponent's errors", *map(_points, self.loss[::-1])),
                ("chance at the end", *(f"{chance:.2%}" for chance in end)),
            ],
            ("", *PLAYERS),
            f"Unfinished after {len(self.turns)} turns"
            if self.winner is None
            else f"The {PLAYERS[self.winner]} player won in {len(self.turns)} turns",
        )


def _points(change: float, sign: str = "+") -> str:
    tiny = 0 < abs(change) < 5e-5 and not sign
    return "<0.01 " if tiny else f"{100 * change + 0.0:{sign}.2f} "


def review(solution: Solution[Any, Any], record: UrRecord | str) -> Review:
    """Split a game's result into luck and skill, as measured against best play."""
    game = getattr(solution, "game", None)
    if not isinstance(solution, TableSolution) or not isinstance(game, Ur):
        raise InputError(f"review needs a table of Ur, not {reprlib.repr(solution)}")
    if not isinstance(record, UrRecord):
        record = UrRecord.parse(record, rules=game.rules, pieces=game.pieces)
    if record.game != game:
        raise InputError(f"the game was played as {record.game}, but the table is for {game}")
    state, turns = game.initial_state(), []
    value = start = float(solution.value())
    for given_roll, given_move in record.turns:
        roll, move, after = play_turn(game, state, given_roll, given_move)
        rolled = state._replace(roll=roll)
        values = {each: float(worth) for each, worth in solution.move_values(rolled).items()}
        best, sign = next(iter(values)), -1 if state.turn else 1
        if abs(values[best] - values[move]) <= solution._resolution:
            best = move
        luck, loss = sign * (values[best] - value), abs(values[best] - values[move])
        value = values[move]
        turns.append(
            ReviewedTurn(
                player=state.turn,
                roll=roll,
                move=move,
                best=best,
                luck=luck,
                loss=loss,
                value=value,
                state=rolled,
            )
        )
        state = after
    first, second = ([turn for turn in turns if turn.player == player] for player in (0, 1))
    return Review(
        start=start,
        end=value,
        winner=None if game.moves(state) else game.payoffs(state).index(1),
        luck=(math.fsum(turn.luck for turn in first), math.fsum(turn.luck for turn in second)),
        loss=(math.fsum(turn.loss for turn in first), math.fsum(turn.loss for turn in second)),
        turns=tuple(turns),
    )
