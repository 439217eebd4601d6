"""The options that the token commands share, and how their text is read."""

import functools
import inspect
import itertools
import logging
import math
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.imports import require
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames.cli._common import note
from matrixgames.errors import InputError
from matrixgames.games import TokenGame

Grid = Annotated[str, typer.Option(metavar="RxC", help="Rows and columns.")]
Tokens = Annotated[str, typer.Option(metavar="N|N,M", help="Tokens a side, or each player's.")]
MinPile = Annotated[
    str, typer.Option(metavar="N", help="The fewest tokens in a move; 0 closes a square.")
]
MaxPile = Annotated[str, typer.Option(metavar="N", help="The most tokens in a move.")]
Passing = Annotated[bool, typer.Option("--passing", help="The mover may pass.")]
_FIRST_HELP = "Who starts: 0 for player one, 1 for player two."
FirstMover = Annotated[
    str, typer.Option("--first-mover", "--first", metavar="0|1", help=_FIRST_HELP)
]
PRESET_HELP = 'Piles and closed squares at the start, as "A-I:+2 B-II:-1 C-III:0".'
Moves = Annotated[str, typer.Option(help='The moves so far, as "B-III:4 A-I:2".')]
NoBook = Annotated[bool, typer.Option("--no-book", help="Do not use the opening book.")]
Seconds = Annotated[float | None, typer.Option(help="Stop searching after this long.")]
Nodes = Annotated[int | None, typer.Option(help="Stop searching after this many positions.")]
Depth = Annotated[int | None, typer.Option(help="Look only this many moves ahead.")]
Memory = Annotated[str, typer.Option(metavar="SIZE", help="The most that the table may take.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]

_RANGE = r"(\d{1,30})(?:(?:-|–|\.\.)(\d{1,30}))?"
_UNITS = {"m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_MOST_GAMES = 200_000
_SECONDS_TO_CONNECT = 10


def _tidy(text: str) -> str:
    return re.sub(
        r"\s*([-–x×*,]|\.\.)\s*", r"\1", unicodedata.normalize("NFKC", text).lower()
    ).strip()


def _numbers(name: str, first: str, last: str | None, least: int, most: int) -> range:
    ends = [whole_number(name, int(end), least=least, most=most) for end in (first, last or first)]
    if ends[0] > ends[1]:
        raise InputError(f"the range {first}-{last} of {name} runs backwards")
    return range(ends[0], ends[1] + 1)


def _grids(text: str) -> Iterator[tuple[int, int]]:
    for part in re.split(r"[\s,]+", _tidy(text)):
        if not (found := re.fullmatch(f"{_RANGE}[x×*]{_RANGE}", part)):
            raise InputError(f"--grid takes rows and columns, as in 4x4, not {reprlib.repr(text)}")
        rows = _numbers("rows", found[1], found[2], 1, MAX_SIDE)
        yield from itertools.product(rows, _numbers("columns", found[3], found[4], 1, MAX_SIDE))


def _hands(text: str) -> Iterator[tuple[int, int]]:
    for part in _tidy(text).split(" "):
        if not (found := re.fullmatch(f"{_RANGE}(?:,{_RANGE})?", part)):
            raise InputError(
                f"--tokens takes a number, or each player's as in 9,7, not {reprlib.repr(text)} "
                "(a sweep also takes a range, as in 1-12, or a list with spaces)"
            )
        first = _numbers("tokens", found[1], found[2], 0, MAX_TOKENS)
        if found[3]:
            yield from itertools.product(
                first, _numbers("tokens", found[3], found[4], 0, MAX_TOKENS)
            )
        else:
            yield from zip(first, first, strict=True)


def _values(name: str, text: str, least: int, most: int) -> Iterator[int | None]:
    for part in re.split(r"[\s,]+", _tidy(text)):
        if part == "none" and name == "--max-pile":
            yield None
        elif found := re.fullmatch(_RANGE, part):
            yield from _numbers(name, found[1], found[2], least, most)
        else:
            raise InputError(
                f"{name} takes a whole number (in a sweep, also a range or a list), "
                f"not {reprlib.repr(text)}"
            )


def read_games(
    grid: str,
    tokens: str,
    min_pile: str,
    max_pile: str,
    passing: bool,
    first_mover: str,
    presets: Sequence[str],
) -> list[TokenGame]:
    """Every combination."""
    choices = (
        _grids(grid),
        _values("--min-pile", min_pile, 0, MAX_TOKENS),
        _values("--max-pile", max_pile, 1, MAX_TOKENS),
        _values("--first-mover", first_mover, 0, 1),
        presets,
        _hands(tokens),
    )
    distinct: list[dict[Any, None]] = [dict.fromkeys(choice) for choice in choices]
    whole_number("the number of games", math.prod(map(len, distinct)), most=_MOST_GAMES)
    return [
        TokenGame(
            rows,
            columns,
            hands,
            min_pile=least,
            max_pile=most,
            passing=passing,
            first=first,
            preset=preset,
        )
        for (rows, columns), least, most, first, preset, hands in itertools.product(*distinct)
    ]


def _read_game(
    grid: Grid = "4x4",
    tokens: Tokens = "16",
    min_pile: MinPile = "1",
    max_pile: MaxPile = "none",
    passing: Passing = False,
    first_mover: FirstMover = "0",
    preset: Annotated[str, typer.Option(help=PRESET_HELP)] = "",
) -> TokenGame:
    game, *others = read_games(grid, tokens, min_pile, max_pile, passing, first_mover, [preset])
    if others:
        raise InputError("this command takes one game; for a range, use: matrixgames tokens sweep")
    return game


def takes_game(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that describe a game, in place of its first parameter."""
    own = inspect.signature(command).parameters
    shared = dict(inspect.signature(_read_game).parameters)
    if "first" in own:  # in `play`, --first is who sits in player one's seat
        only_name = Annotated[str, typer.Option(metavar="0|1", help=_FIRST_HELP)]
        shared["first_mover"] = shared["first_mover"].replace(annotation=only_name)
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in [*shared.values(), *own.values()]]
    del parameters[len(shared)]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(_read_game(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def read_memory(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?([mgt])(?:i?b)?", _tidy(text))):
        raise InputError(f"--memory takes a size such as 500MB or 8GB, not {reprlib.repr(text)}")
    return int(float(found[1]) * _UNITS[found[2]])


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    distributed = require("distributed", extra="cluster", purpose="--scheduler")
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    # A lost scheduler is reported in one line; Dask would log its tracebacks as well.
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        with client:
            if not client.nthreads():
                note(f"Waiting for a worker. Start one with: dask worker {address}")
            yield client.get_executor(pure=False)
    finally:
        log.setLevel(level)
