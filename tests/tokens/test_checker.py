import ast
import ctypes
import json
import random
import shutil
import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from matrixgames import search
from matrixgames._tokens import checker, independent
from matrixgames._tokens.engine import engine as engines
from matrixgames.games import TokenGame
from tests.tokens.brute_force import brute_value, random_variant

GAME, VALUE = TokenGame(3, 3, (10, 8)), Fraction(1, 5)
A_LITTLE = Fraction(1, 10_000)
CHECK_SMALL_GAMES = """
import contextlib, itertools, json
from matrixgames import SolverError, games, search
from matrixgames._tokens.independent import confirm
for tokens in itertools.product(range(3, 14), repeat=2):
    with contextlib.suppress(SolverError):  # the engine may catch its own contradiction
        value = search.best_move(game := games.TokenGame(3, 2, tokens)).value
        print(json.dumps([tokens, str(value), all(confirm(game, value).confirmed)]))
"""


def test_it_imports_nothing_of_the_engine_and_has_no_floats():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text())))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name for name in imported if "matrixgames" in name} == {"matrixgames._runtime.jit"}
    assert not any(isinstance(node, ast.Div) for node in nodes)
    assert not any(isinstance(getattr(node, "value", None), float) for node in nodes)


def test_it_confirms_a_small_game(cli):
    report = cli("tokens", "verify", "--independent", "--tokens", 10, "--json").json
    assert (report["lower"], report["upper"], report["faults"]) == ("-1/31", "-1/31", [])


def test_it_rejects_a_wrong_value(cli):
    run = cli("tokens", "verify", "--independent", "--tokens", 6, "--value", "-1/1000")
    assert run.code == 1 and "NOT confirmed" in run.out


@pytest.mark.parametrize("seed", range(2))
def test_it_confirms_the_value_of_a_variant_and_no_other(seed):
    rng = random.Random(seed)
    for _ in range(25):
        game = random_variant(rng, rng.randint(0, 8), 6, largest_side=4)
        value = search.best_move(game).value
        assert independent.confirm(game, value).confirmed == (True, True), game
        assert independent.confirm(game, value + A_LITTLE).confirmed == (False, True), game
        assert independent.confirm(game, value - A_LITTLE).confirmed == (True, False), game


def with_hints_changed(monkeypatch, change):
    honest = independent.advice_function()

    def advise(address):
        honest(address)
        change(np.ctypeslib.as_array((ctypes.c_int64 * checker.LETTER).from_address(address)))

    monkeypatch.setattr(independent, "advice_function", lambda: type(honest)(advise))


@pytest.mark.parametrize(
    ("place", "hint"),
    [
        (checker.PILE, 10),
        (checker.PILE, 11),
        (checker.PILE, 0),
        (checker.PILE, -1),
        (checker.SQUARE, 0),
        (checker.SQUARE, 3),
        (checker.SQUARE, -7),
        (checker.SQUARE, checker.PASS),
        (slice(checker.MIX, checker.SQUARE), 0),
        (slice(checker.MIX, checker.SQUARE), (1, -1, 1, 0, 0, 0)),
        (slice(checker.MIX, checker.SQUARE), 2**62),
    ],
)
def test_it_rejects_a_wrong_hint(place, hint, monkeypatch):
    with_hints_changed(monkeypatch, lambda letter: letter.__setitem__(place, hint))
    assert independent.confirm(GAME, VALUE).confirmed[0] is False


def test_no_hints_make_it_accept_more_than_the_value():
    """Random hints, many tries: whatever is confirmed is true."""
    rng, letter, confirmed = random.Random(0), np.zeros(checker.LETTER, np.int64), 0

    @ctypes.CFUNCTYPE(None, ctypes.c_int64)
    def advise(address):
        letter[checker.MIX : checker.SQUARE] = rng.choices([-1, 0, 1, 1, 2], k=6)
        letter[checker.SQUARE :] = rng.choice([-1, 0, 1, 2, 6, 7, 8, 12]), rng.randint(-1, 4)

    for _ in range(40):
        game = random_variant(rng, rng.randint(1, 4), 4)
        value = brute_value(game, game.initial_state())
        for player, sign in [(0, 1), (1, -1)] * 20:
            beyond = independent.new_check(game, player, value + sign * A_LITTLE)
            assert not beyond.run(advise, letter, 64), game
            confirmed += independent.new_check(game, player, value).run(advise, letter, 64)
    assert confirmed > 100


def test_it_rejects_an_engine_that_prunes_large_piles(cli, monkeypatch):
    sound = engines.new_worker
    monkeypatch.setattr(
        engines, "new_worker", lambda w, rules, use: sound(w, rules._replace(max_pile=2), use)
    )
    run = cli("tokens", "verify", "--independent", "--grid", "3x3", "--tokens", "10,8", "--json")
    report = json.loads(run.out)
    assert run.code == 1 and Fraction(report["value"]) != VALUE and not report["proven"]


@pytest.mark.slow
def test_it_rejects_an_engine_with_a_sabotaged_guarantee(tmp_path):
    sound, sabotaged = "heaviest * threat", "heaviest * max(threat - 1, 0)"
    package = Path(checker.__file__).parents[1]
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    source = tmp_path / package.name / "_tokens" / "engine" / "guarantee.py"
    assert sound in source.read_text()
    source.write_text(source.read_text().replace(sound, sabotaged))
    run = subprocess.check_output([sys.executable, "-c", CHECK_SMALL_GAMES], cwd=tmp_path)
    claims = [json.loads(line) for line in run.splitlines()]
    wrong = [
        confirmed
        for tokens, value, confirmed in claims
        if Fraction(value) != search.best_move(TokenGame(3, 2, tokens)).value
    ]
    assert wrong and not any(wrong)


@pytest.mark.slow
def test_it_confirms_the_standard_game(cli):
    report = cli("tokens", "verify", "--independent", "--json").json
    assert report["lower"] == report["upper"] == "-7/75"


@pytest.mark.parametrize(
    ("flags", "known"), [(["--independent"], "not finished"), (["--all"], "Claims proven again")]
)
def test_ctrl_c_reports_what_is_done(flags, known, cli, monkeypatch):
    @contextmanager
    def impatient():
        def display(report):
            if report.partial:
                raise KeyboardInterrupt

        yield display

    monkeypatch.setattr("matrixgames.cli._tokens_text.progress_line", impatient)
    monkeypatch.setattr("matrixgames._tokens.book_checks.unanswered", lambda *_: [])
    run = cli("tokens", "verify", *flags)
    assert run.code == 130 and known in run.out
