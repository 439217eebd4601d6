"""A recorded game of Ur as text: optional settings, then a roll and a move for each turn."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from matrixgames._boards.race import RaceMove
from matrixgames._runtime.files import PathLike
from matrixgames.errors import InputError, MalformedMoveError
from matrixgames.games import Ur, UrState

VERSION = 1
MAX_BYTES = 1_000_000

_SETTING = re.compile(r"(version|rules|pieces)\s*[:=]?\s*(\S+)")
# In a spreadsheet's two columns, the comma after a setting's name or before a move ends no turn.
_CELL_BREAK = re.compile(r"^\s*(version|rules|pieces|\d(?=\s*[,;]\s*(?:\w+-|pass)))\s*[,;]")
_TWO_NUMBERS = re.compile(r"(\d)\s*[,;]\s*(\d\d?)[\s,;]*")
_TURN = re.compile(r"(?:\d{1,6}[.)]\s+)?(\d)(?:(?:\s*:\s*|\s+)(\S.*))?", re.ASCII)


@dataclass(frozen=True)
class UrRecord:
    """A game from the start, finished or not. `str` gives the text that `parse` reads."""

    game: Ur
    turns: tuple[tuple[int, RaceMove], ...] = ()
    """Each roll, with the move made. The rules say whose it is."""

    def __str__(self) -> str:
        settings = {"version": VERSION, "rules": self.game.rules, "pieces": self.game.pieces}
        return "".join(f"{key}: {value}\n" for key, value in [*settings.items(), *self.turns])

    @classmethod
    def parse(cls, text: str, *, rules: str | None = None, pieces: int | None = None) -> "UrRecord":
        """`rules` and `pieces` are for a text that does not state them."""
        if not isinstance(text, str):
            raise InputError(f"a recorded game is text, not {reprlib.repr(text)}")
        _check_size(len(text))
        entries = list(_entries(text))
        game = _game(entries, rules, pieces)
        state = game.initial_state()
        turns: list[tuple[int, RaceMove]] = []
        for line, entry in entries:
            if _SETTING.fullmatch(entry):
                continue
            try:
                roll, move, state = play_turn(game, state, *_split(entry))
            except InputError as error:
                where = f"line {line} (turn {len(turns) + 1}, {reprlib.repr(entry)})"
                raise type(error)(f"{where}: {error}") from None
            turns.append((roll, move))
        return cls(game, tuple(turns))

    @classmethod
    def read(
        cls, path: PathLike, *, rules: str | None = None, pieces: int | None = None
    ) -> "UrRecord":
        try:
            with Path(path).expanduser().open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot read {path}: {reason}") from error
        return cls.parse(record_text(data), rules=rules, pieces=pieces)


def record_text(data: bytes) -> str:
    from matrixgames._cells.text import decode

    _check_size(len(data))
    try:
        return decode(data, None)
    except InputError:
        raise InputError("this is not a recorded game: it is not text") from None


def play_turn(game: Ur, state: UrState, roll: int, move: object) -> tuple[int, RaceMove, UrState]:
    """The roll, the move and the state after them. A forced move may be None."""
    if not game.moves(state):
        raise InputError("the game is already over")
    if roll not in game.dice:
        raise InputError(f"the dice of the {game.rules} rules cannot roll {reprlib.repr(roll)}")
    state = state._replace(roll=int(roll))
    legal = game.moves(state)
    if move is None and len(legal) > 1:
        raise MalformedMoveError(f"say which move was made: {', '.join(map(str, legal))}")
    played = legal[0] if move is None else game.parse_move(state, str(move))
    return int(roll), played, game.outcomes(state, played)[0][0]


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"a recorded game can be at most {MAX_BYTES:,} bytes long")


def _entries(text: str) -> Iterator[tuple[int, str]]:
    text = re.sub(r"[\ufeff\u200b\0\x1a\"']", "", unicodedata.normalize("NFKC", text))
    for number, line in enumerate(text.replace("\r\r\n", "\n").lower().splitlines(), 1):
        content = line.partition("#")[0]
        if two := _TWO_NUMBERS.fullmatch(content.strip()):
            raise InputError(
                f"line {number} could be one turn or two: write {two[1]}: {two[2]} for a roll and "
                "its move, or put the two rolls on separate lines"
            )
        for entry in re.split("[,;]", _CELL_BREAK.sub(r"\1 ", content)):
            if entry.strip():
                yield number, " ".join(entry.split())


def _split(entry: str) -> tuple[int, str | None]:
    if not (turn := _TURN.fullmatch(entry.removesuffix(":"))):
        raise MalformedMoveError("write a roll and a move, such as 3: 4-7, or start with #")
    return int(turn[1]), turn[2]


def _game(entries: Iterable[tuple[int, str]], rules: str | None, pieces: int | None) -> Ur:
    settings: dict[str, object] = {"version": VERSION}
    if rules is not None:
        settings["rules"] = Ur(rules).rules
    if pieces is not None:
        settings["pieces"] = pieces
    for line, entry in entries:
        if setting := _SETTING.fullmatch(entry):
            key, text = setting.groups()
            value = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text
            if settings.setdefault(key, value) != value:
                shown = reprlib.repr(value)
                raise InputError(f"line {line} says {key} {shown}, but {settings[key]} is expected")
    del settings["version"]
    return Ur(**settings)  # type: ignore[arg-type]
