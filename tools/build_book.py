"""Build the opening book: `python -m tools.build_book`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from matrixgames._runtime.budget import NO_LIMIT
from matrixgames._search.results import line_text
from matrixgames._token_board.state import TokenState
from matrixgames._tokens.book import BOOK_FILE, LIVE_NODES, Book, read_books, write_books
from matrixgames._tokens.book_checks import is_live, unanswered
from matrixgames._tokens.engine.scores import fraction, holding
from matrixgames._tokens.searcher import Searcher
from matrixgames._tokens.symmetry import distinct_moves
from matrixgames.games import TokenGame

_MEMORY = 4 << 30


def add_best_line(book: Book, searcher: Searcher, state: TokenState) -> None:
    for move in searcher.best_move(state).line:
        book.add(searcher.bounds(state))
        state = book.game.play(state, move)


def add_openings(book: Book, searcher: Searcher, save: Callable[[str], None]) -> None:
    """The exact value and best line of each first move, and of each reply to the best one."""
    game, start = book.game, book.game.initial_state()
    best = searcher.best_move(start).move
    openings = [[first] for first in distinct_moves(game, start)]
    openings += [[best, reply] for reply in distinct_moves(game, game.play(start, best))]
    for moves in openings:
        state = game.position(moves)
        add_best_line(book, searcher, state)
        save(f"{line_text(moves)} is worth {fraction(searcher.bounds(state).lower)}")


def add_strategies(book: Book, searcher: Searcher, live_nodes: int = LIVE_NODES) -> None:
    """For either seat, an answer wherever live search would take too long to hold the value."""
    value, handovers = book.value, 0
    assert value is not None
    for seat in range(2):
        for state in unanswered(book, seat):
            if is_live(book.game, state, value, live_nodes):
                handovers += 1
            else:
                known = searcher.bounds(state)
                known.test(searcher.engine, holding(value, seat), searcher.budget)
                book.add(known)
    book.handovers = handovers


def build(path: Path, *, resume: bool) -> None:
    books, start = read_books(path) if resume else {}, time.monotonic()

    def save(news: str) -> None:
        write_books(books.values(), path)
        print(
            f"{time.monotonic() - start:6.0f} s, {searcher.budget.nodes:,} nodes: {news}",
            flush=True,
        )

    for tokens in range(1, 17):
        game = TokenGame(tokens=tokens)
        book = books.setdefault(game, Book(game))
        searcher = Searcher(game, NO_LIMIT, book=book, memory=_MEMORY)
        add_best_line(book, searcher, game.initial_state())
        save(f"{game} is worth {fraction(book.value or 0)}")
    add_openings(book, searcher, save)
    add_strategies(book, searcher)
    save(f"{len(book):,} claims, {book.handovers:,} handovers")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=BOOK_FILE)
    parser.add_argument("--resume", action="store_true", help="keep what the file already has")
    options = parser.parse_args()
    build(options.output, resume=options.resume)
