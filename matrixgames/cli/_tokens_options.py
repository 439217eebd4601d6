"""The options that the token commands share, and how their text is read."""

import itertools
import logging
import re
import reprlib
import unicodedata
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated

import typer

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.imports import require
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames.cli._common import note
from matrixgames.errors import InputError
from matrixgames.games import TokenGame

Grid = Annotated[str, typer.Option(metavar="RxC", help="Rows and columns.")]
Tokens = Annotated[str, typer.Option(metavar="N|N,M", help="Tokens a side, or each player's.")]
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


def read_games(grid: str, tokens: str) -> list[TokenGame]:
    shapes, hands = dict.fromkeys(_grids(grid)), dict.fromkeys(_hands(tokens))
    return [TokenGame(*shape, hand) for shape in shapes for hand in hands]


def read_game(grid: str, tokens: str) -> TokenGame:
    game, *others = read_games(grid, tokens)
    if others:
        raise InputError("this command takes one game; for a range, use: matrixgames tokens sweep")
    return game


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
