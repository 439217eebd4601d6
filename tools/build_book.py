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
from matrixgames._tokens.engine.terms import fraction, holding
from matrixgames._tokens.study import TokenStudy
from matrixgames._tokens.symmetry import distinct_moves
from matrixgames.games import TokenGame

_MEMORY = 4 << 30


def add_best_line(book: Book, study: TokenStudy, state: TokenState) -> None:
    for move in study.best_move(state).line:
        book.add(study.inquiry(state))
        state = book.game.play(state, move)


def add_openings(book: Book, study: TokenStudy, save: Callable[[str], None]) -> None:
    """The exact value and best line of each first move, and of each reply to the best one."""
    game, start = book.game, book.game.initial_state()
    best = study.best_move(start).move
    openings = [[first] for first in distinct_moves(game, start)]
    openings += [[best, reply] for reply in distinct_moves(game, game.play(start, best))]
    for moves in openings:
        state = game.position(moves)
        add_best_line(book, study, state)
        save(f"{line_text(moves)} is worth {fraction(study.inquiry(state).lower)}")


def add_strategies(book: Book, study: TokenStudy, live_nodes: int = LIVE_NODES) -> None:
    """For either seat, an answer wherever live search would take too long to hold the value."""
    value, handovers = book.value, 0
    assert value is not None
    for seat in range(2):
        for state in unanswered(book, seat):
            if is_live(book.game, state, value, live_nodes):
                handovers += 1
            else:
                known = study.inquiry(state)
                known.test(study.engine, holding(value, seat), study.budget)
                book.add(known)
    book.handovers = handovers


def build(path: Path, *, resume: bool) -> None:
    books, start = read_books(path) if resume else {}, time.monotonic()

    def save(news: str) -> None:
        write_books(books.values(), path)
        print(
            f"{time.monotonic() - start:6.0f} s, {study.budget.nodes:,} nodes: {news}", flush=True
        )

    for tokens in range(1, 17):
        game = TokenGame(tokens=tokens)
        book = books.setdefault(game, Book(game))
        study = TokenStudy(game, NO_LIMIT, book=book, memory=_MEMORY)
        add_best_line(book, study, game.initial_state())
        save(f"{game} is worth {fraction(book.value or 0)}")
    add_openings(book, study, save)
    add_strategies(book, study)
    save(f"{len(book):,} claims, {book.handovers:,} handovers")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=BOOK_FILE)
    parser.add_argument("--resume", action="store_true", help="keep what the file already has")
    options = parser.parse_args()
    build(options.output, resume=options.resume)
