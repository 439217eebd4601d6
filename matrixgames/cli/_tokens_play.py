"""matrixgames tokens play."""

import getpass
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, TypeVar

import typer

from matrixgames import search
from matrixgames._runtime.display import cell_text, column_name, row_name
from matrixgames._search.players import simple_move, threads_for
from matrixgames._search.results import line_text, value_text
from matrixgames._token_board.notation import as_move, split_moves
from matrixgames._token_board.state import PLAYER_NAMES, TokenMove, TokenState, is_finished
from matrixgames._tokens.claims import describe_game
from matrixgames._tokens.symmetry import distinct_moves
from matrixgames.cli import _tokens_options as options
from matrixgames.cli import _tokens_text as text
from matrixgames.cli._common import (
    JsonFlag,
    SeedOption,
    ThreadsOption,
    ask,
    note,
    print_json,
    progress_line,
)
from matrixgames.errors import InputError
from matrixgames.games import TokenGame

Found = TypeVar("Found")

_USUAL_LIMIT = search.Limit(seconds=2)
_REPEATABLE_LIMIT = search.Limit(nodes=3_000_000)
_HINTS = 3


class Seat(StrEnum):
    HUMAN = "human"
    ENGINE = "engine"
    GREEDY = "greedy"
    RANDOM = "random"


class _LeftError(Exception):
    """A player has quit, or the input has ended."""


@dataclass
class _Sitting:
    game: TokenGame
    seats: tuple[Seat, Seat]
    record: list[TokenMove]
    settings: dict[str, Any]
    rng: random.Random
    say: Callable[[str], None]

    @property
    def state(self) -> TokenState:
        return self.game.position(self.record)

    def place_tokens(self) -> None:
        if Seat.HUMAN in self.seats:
            self._explain()
        while not is_finished(state := self.state):
            if self.seats[state.turn] is Seat.HUMAN:
                self.say(f"\n{state}")
                self._take_human_turn(state)
            else:
                self._take_machine_turn(state)

    def _explain(self) -> None:
        words = "pass, hint" if self.game.passing else "hint"
        self.say(f"Type a move such as B-III:4 or b3:4, or {words}, undo or quit.")

    def _take_machine_turn(self, state: TokenState) -> None:
        seat, remark = self.seats[state.turn], ""
        if seat is Seat.ENGINE:
            found = self._think(search.best_move, state)
            move, remark = found.move, f"  value {value_text(found)}"
        else:
            move = simple_move(self.game, state, seat, self.rng, search.analyze)
        self.record.append(move)
        self.say(f"{len(self.record):2}. {PLAYER_NAMES[state.turn]} ({seat}): {move!s:9}{remark}")

    def _think(self, find: Callable[..., Found], state: TokenState) -> Found:
        with progress_line() as progress:
            return find(self.game, state, progress=progress, **self.settings)

    def _take_human_turn(self, state: TokenState) -> None:
        while True:
            typed = _answer(ask(f"{PLAYER_NAMES[state.turn]}>"))
            if typed in ("undo", "u"):
                if self._undo():
                    return
            elif typed in ("hint", "h"):
                self._hint(state)
            elif typed in ("", "help", "?"):
                self._explain()
            else:
                try:
                    self.game.play(state, typed)
                except InputError as error:
                    note(cell_text(error))
                else:
                    self.record.append(as_move(typed))
                    return

    def _hint(self, state: TokenState) -> None:
        """The best few moves, less those that only mirror another."""
        distinct = set(distinct_moves(self.game, state))
        analysis = self._think(search.analyze, state)
        for found in [found for found in analysis if found.move in distinct][:_HINTS]:
            self.say(f"  {found.move!s:9} value {value_text(found)}")

    def _undo(self) -> bool:
        """Go back to before the last move that a person made."""
        for length in reversed(range(len(self.record))):
            if self.seats[self.game.position(self.record[:length]).turn] is Seat.HUMAN:
                del self.record[length:]
                return True
        note("there is no move of yours to undo")
        return False

    def pick_square(self) -> tuple[int, int] | None:
        """The row and the column, picked in secret; or None if a player undoes a move instead."""
        solution = self.game.equilibrium(self.state)
        if Seat.HUMAN in self.seats:
            self.say(f"\n{self.state}")
        picks = []
        for player, mix in enumerate((solution.column_strategy, solution.row_strategy)):
            if self.seats[player] is not Seat.HUMAN:
                weights = None if self.seats[player] is Seat.RANDOM else list(map(float, mix))
                picks += self.rng.choices(range(len(mix)), weights)
            elif (pick := self._ask_pick(player, list(mix))) is not None:
                picks.append(pick)
            else:
                return None
        return picks[1], picks[0]

    def _ask_pick(self, player: int, mix: Sequence[object]) -> int | None:
        kind, name = ("row", row_name) if player else ("column", column_name)
        names = [name(index) for index in range(len(mix))]
        spellings = {s: i for i, label in enumerate(names) for s in (label.lower(), str(i + 1))}
        hidden = self.seats[0] is self.seats[1] and sys.stdin is not None and sys.stdin.isatty()
        while True:
            question = f"{PLAYER_NAMES[player]}, pick a {kind} ({', '.join(names)})>"
            typed = _answer(_ask_unseen(question) if hidden else ask(question))
            if typed in spellings:
                return spellings[typed]
            if typed in ("hint", "h"):
                self.say("  " + ", ".join(f"{n}: {p}" for n, p in zip(names, mix, strict=True)))
            elif typed not in ("undo", "u"):
                note(f"no such {kind}: {typed!r}; you can also type hint, undo or quit")
            elif self._undo():
                return None


def _ask_unseen(question: str) -> str | None:
    try:
        return getpass.getpass(question + " ")
    except EOFError:
        return None


def _answer(typed: str | None) -> str:
    if typed is None or typed.strip().lower() in ("quit", "q", "exit"):
        raise _LeftError
    return typed.strip().lower()


@options.takes_game
def play(
    game: TokenGame,
    moves: options.Moves = "",
    first: Annotated[Seat, typer.Option(help="Who is player one.")] = Seat.HUMAN,
    second: Annotated[Seat, typer.Option(help="Who is player two.")] = Seat.ENGINE,
    no_book: options.NoBook = False,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    threads: ThreadsOption = None,
    seed: SeedOption = None,
    json: JsonFlag = False,
) -> None:
    """Play a game. The engine takes 2 s a move or, with a seed, 3 million nodes."""
    game.position(moves)
    limit = search.Limit(seconds=seconds, nodes=nodes, depth=depth)
    if limit == search.Limit():
        limit = _USUAL_LIMIT if seed is None else _REPEATABLE_LIMIT
    threads = threads or threads_for(limit, seeded=seed is not None)
    settings = {"limit": limit, "book": not no_book, "threads": threads}
    say: Callable[[str], None] = note if json else lambda line: print(line, flush=True)
    record = list(map(as_move, split_moves(moves)))
    sitting = _Sitting(game, (first, second), record, settings, random.Random(seed), say)
    say(f"{game}. {text.VIEWPOINT}")
    square = None
    try:
        while square is None:
            sitting.place_tokens()
            square = sitting.pick_square()
    except (_LeftError, KeyboardInterrupt) as stop:
        way_back = f' To go on, add: --moves "{line_text(record)}"' if record else ""
        say(f"\nStopped.{way_back}")
        if isinstance(stop, KeyboardInterrupt):
            raise
    state = sitting.state
    outcome: dict[str, Any] = dict.fromkeys(["equilibrium", "row", "column", "payoff"])
    if square:
        row, column = row_name(square[0]), column_name(square[1])
        payoff = state.grid[square[0]][square[1]]
        result = f"{PLAYER_NAMES[payoff < 0]} wins {abs(payoff)}" if payoff else "nobody wins"
        say(f"\n{text.equilibrium_text(game, state)}\n\nMoves: {line_text(record)}")
        say(f"Player one picks column {column} and player two row {row}: {result}.")
        outcome = {"equilibrium": text.equilibrium_json(game, state)}
        outcome |= {"row": square[0], "column": square[1], "payoff": payoff}
    if json:
        print_json(describe_game(game) | {"moves": list(map(str, record))} | outcome)
