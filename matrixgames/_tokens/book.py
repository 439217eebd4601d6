"""The opening book: proven claims about positions, kept in their canonical order."""

import gzip
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from matrixgames._runtime.files import atomic_write
from matrixgames._token_board.state import Grid, TokenState
from matrixgames._tokens import claims
from matrixgames._tokens.bounds import Bounds, Claim
from matrixgames._tokens.states import state_of
from matrixgames._tokens.symmetry import canonical
from matrixgames.errors import StorageError
from matrixgames.games import TokenGame

BOOK_FILE = Path(__file__).with_name("book.json.gz")
FORMAT, VERSION = "matrixgames-token-book", 1

# The book ends where a search from an empty table holds the game's value within this many nodes.
LIVE_NODES = 300_000


class Book:
    """One game's part of the book.

    A book with `handovers` also holds the game's value from either seat, against any play, down to
    that many positions in which live search takes over.
    """

    def __init__(self, game: TokenGame, rows: Iterable[list[Any]] = (), handovers: int = 0) -> None:
        self.game, self.handovers = game, handovers
        self._rows = {claims.decode_grid(row): row for row in rows}
        self._contents = set(map(_contents, self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[tuple[TokenState, Claim]]:
        for grid, row in sorted(self._rows.items()):
            yield state_of(self.game, grid), claims.decode_claim(row)

    @property
    def value(self) -> float | None:
        claim = self.find(self.game.initial_state())
        return claim.lower if claim and claim.lower == claim.upper else None

    def find(self, state: TokenState) -> Claim | None:
        if not self._rows or _contents(state.grid) not in self._contents:
            return None
        arrangement = canonical(state.grid)
        if arrangement.grid not in self._rows:
            return None
        lower, upper, move = claims.decode_claim(self._rows[arrangement.grid])
        return Claim(lower, upper, move and arrangement.to_original(move))

    def add(self, known: Bounds) -> None:
        """Take in what is known of a position, beside what the book has."""
        if claim := self.find(known.state):
            known.accept(claim)
        arrangement = canonical(known.state.grid)
        claim = Claim(known.lower, known.upper, known.move and arrangement.to_canonical(known.move))
        (self._rows[arrangement.grid],) = claims.encode([(arrangement.grid, claim)])
        self._contents.add(_contents(arrangement.grid))


def _contents(grid: Grid) -> Grid:
    """Quick to compute, and the same for all of a grid's permutations."""
    return tuple(sorted(tuple(sorted(line)) for line in grid))


def write_books(books: Iterable[Book], path: Path) -> None:
    games = [
        claims.describe_game(book.game)
        | {"handovers": book.handovers}
        | {"claims": claims.encode((state.grid, claim) for state, claim in book)}
        for book in books
    ]
    text = json.dumps({"format": FORMAT, "version": VERSION, "games": games}, separators=(",", ":"))
    with atomic_write(path) as file:
        file.write(gzip.compress(text.encode(), mtime=0))


def read_books(path: Path) -> dict[TokenGame, Book]:
    try:
        document = json.loads(gzip.decompress(path.read_bytes()))
        if (document["format"], document["version"]) != (FORMAT, VERSION):
            raise ValueError(f"it is not version {VERSION} of {FORMAT}")
        books = [
            Book(claims.decode_game(part), part["claims"], part["handovers"])
            for part in document["games"]
        ]
    except Exception as error:
        raise StorageError(f"cannot read the opening book {path}: {error}") from error
    return {book.game: book for book in books}


@cache
def shipped_books() -> dict[TokenGame, Book]:
    return read_books(BOOK_FILE)


def shipped_book(game: TokenGame) -> Book:
    return shipped_books().get(game) or Book(game)
