import gzip
import itertools
import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from matrixgames import StorageError, search
from matrixgames._tokens import book as books
from matrixgames._tokens import book_checks
from matrixgames._tokens.searcher import Searcher
from matrixgames.games import TokenGame
from tests.tokens.positions import end_of_line
from tools import build_book as book_building

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "token-book-1.json.gz"
VALUES = ["0"] * 9 + ["-1/31", "-1/23", "-1/22", "-1/19", "-1/16", "-2/25", "-7/75"]
STANDARD = Fraction(VALUES[-1])


@pytest.mark.parametrize("tokens", range(1, 17))
def test_the_book_answers_without_search(tokens):
    game = TokenGame(tokens=tokens)
    found = search.best_move(game)
    assert (found.value, found.proven, found.nodes) == (Fraction(VALUES[tokens - 1]), True, 0)
    assert end_of_line(game, game.initial_state(), found.line) == found.value


def test_the_book_needs_no_compiler():
    script = """
import sys
from matrixgames import games, search
search.analyze(games.TokenGame())
print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_the_book_is_small():
    assert books.BOOK_FILE.stat().st_size < 5_000_000


def test_every_first_move_in_every_square():
    game = TokenGame()
    analysis = search.analyze(game)
    assert len(analysis) == 256 and len({(e.move.amount, e.value) for e in analysis}) == 16
    for found in analysis[::7]:
        assert end_of_line(game, game.initial_state(), found.line) == found.value


@pytest.mark.parametrize("seat", range(2))
def test_the_engine_holds_the_value_against_small_random_moves(seat):
    game, rng = TokenGame(), random.Random(seat)

    def nibbler(state):
        return rng.choice([move for move in game.moves(state) if move.amount <= 3])

    players = [search.Limit(nodes=2 * books.LIVE_NODES), nibbler]
    played = search.match(game, *(players[::-1] if seat else players), games=3)
    assert max(played.payoffs) <= STANDARD if seat else min(played.payoffs) >= STANDARD


def test_a_sample_of_the_shipped_book_is_true(cli):
    report = cli("tokens", "verify", "--sample", 2, "--seed", 1, "--json").json
    assert (report["claims_proven"], report["handovers_searched"], report["faults"]) == (2, 20, [])


@pytest.mark.slow
def test_all_of_the_shipped_book_is_true(cli):
    assert cli("tokens", "verify", "--all", "--json").json["faults"] == []


def test_a_book_that_is_built_passes_its_check(tmp_path):
    game = TokenGame(3, 3, (7, 6))
    book, searcher = books.Book(game), Searcher(game, search.Limit(), book=False)
    book_building.add_best_line(book, searcher, game.initial_state())
    book_building.add_openings(book, searcher, lambda news: None)
    book_building.add_strategies(book, searcher, live_nodes=50)
    books.write_books([book], tmp_path / "book")
    report = book_checks.verify(list(books.read_books(tmp_path / "book").values()), sample=None)
    assert report.faults == () and report.claims_proven > 20 and report.handovers_searched > 100


def sample_faults(tmp_path, change=lambda claims: None):
    document = json.loads(gzip.decompress(SAMPLE.read_bytes()))
    change(document["games"][0]["claims"])
    (tmp_path / "book").write_bytes(gzip.compress(json.dumps(document).encode()))
    return book_checks.verify(
        list(books.read_books(tmp_path / "book").values()), sample=None
    ).faults


def test_version_1_opens(tmp_path):
    assert sample_faults(tmp_path) == ()


def test_the_check_finds_a_false_bound_a_bad_move_and_a_missing_answer(tmp_path):
    def after_first_move(claims):
        return next(row for row in claims if sorted(itertools.chain(*row[0])) == [0] * 8 + [2])

    def false_bound(claims):
        after_first_move(claims)[1:3] = "-5", "-5"

    def bad_move(claims):
        after_first_move(claims)[3] = "B-II:6"

    assert "is not worth" in " ".join(sample_faults(tmp_path, false_bound))
    assert "is not worth" in " ".join(sample_faults(tmp_path, bad_move))
    missing = sample_faults(tmp_path, lambda claims: claims.remove(after_first_move(claims)))
    assert "play leaves the book" in missing[0]


def test_a_damaged_book_is_refused_by_name(tmp_path):
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:-9])
    with pytest.raises(StorageError, match="cut"):
        books.read_books(tmp_path / "cut")
