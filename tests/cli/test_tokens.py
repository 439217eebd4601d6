import csv
import json
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

from matrixgames import search
from matrixgames.games import TokenGame
from matrixgames.progress import Progress
from tests.tokens.positions import MIDGAME

SMALL = "--grid", "3x2", "--tokens", 4


def test_solve(cli):
    found = cli("tokens", "solve", "--grid", "3 × 3", "--tokens", "10, 8", "--json").json
    assert (found["value"], found["proven"], found["tokens"]) == ("1/5", True, [10, 8])
    assert found["equilibrium"]["value"] == "1/5"


def test_an_estimate_is_a_number_beside_exact_bounds(cli):
    found = cli("tokens", "solve", "--no-book", "--nodes", 5000, "--json").json
    assert isinstance(found["value"], float) and not found["proven"]
    assert Fraction(found["lower"]) < Fraction(-7, 75) < Fraction(found["upper"])
    assert "about" in cli("tokens", "solve", "--no-book", "--nodes", 5000).out


def test_analyze(cli):
    found = cli("tokens", "analyze", "--moves", MIDGAME, "--json").json
    assert len(found["moves"]) == 56 and found["moves"][0]["value"] == found["equilibrium"]["value"]
    assert "3/17 (1)" in cli("tokens", "analyze", "--moves", MIDGAME).out
    assert "~" in cli("tokens", "analyze", "--moves", MIDGAME, "--depth", 1).out
    assert "Final grid" in cli("tokens", "analyze", "--moves", "a1:16 b2:16").out


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["solve", "--grid", "four"], "--grid takes"),
        (["solve", "--grid", "9x9"], "at most 6"),
        (["solve", "--tokens", "1-5"], "one game"),
        (["solve", "--tokens", "9" * 5000], "--tokens takes"),
        (["solve", "--memory", "lots"], "--memory takes"),
        (["solve", "--seconds", "0"], "seconds must be positive"),
        (["play", "--moves", "a1:1 a1:1"], "move 2: square A-I is taken"),
        (["review", "--moves", "a1:99"], "move 1: too many tokens"),
        (["sweep", "--tokens", "1-999999999"], "at most 64"),
        (["sweep", "--tokens", "5-2"], "backwards"),
        (["sweep", "--grid", "6x6", "--output", "x.xls"], ".csv or .json"),
        (["sweep", "--grid", "6x6", "--plot", "no/such/folder.png"], "folder is missing"),
    ],
)
def test_bad_input(cli, arguments, reason):
    run = cli("tokens", *arguments)
    assert (run.code, run.out) == (2, "") and reason in run.err and len(run.err) < 400


def test_sweep(cli, tmp_path):
    games = "--grid", "2-3x2", "--tokens", "3-4", "--tokens", "5,1"
    cli("tokens", "sweep", *games, "--output", tmp_path / "s.CSV", "--plot", tmp_path / "s.svg")
    shown = cli("tokens", "sweep", *games, "--output", tmp_path / "s.json", "--json").json
    assert json.loads((tmp_path / "s.json").read_text()) == shown
    rows = list(csv.DictReader((tmp_path / "s.CSV").read_text().splitlines()))
    assert [row["value"] for row in rows] == [game["value"] for game in shown["games"]]
    assert (rows[2]["value"], rows[2]["decimal"], rows[4]["value"]) == ("5/4", "1.25", "-2/7")
    assert "<svg" in (tmp_path / "s.svg").read_text()


def test_play_survives_mistakes_and_undoes(cli):
    typed = "nonsense\na1:9\nundo\nb1:1\nundo\nhint\na1:4\nIX\nhint\n2\n"
    run = cli("tokens", "play", *SMALL, "--seed", 1, "--json", stdin=typed)
    game = run.json
    assert game["moves"][0] == "A-I:4" and game["column"] == 1
    assert game["payoff"] == game["equilibrium"]["grid"][game["row"]][1]
    assert Fraction(game["equilibrium"]["row_strategy"][game["row"]]) > 0
    for message in ("not a move", "too many tokens", "no move of yours", "-2/7", "no such column"):
        assert message in run.err


def test_two_people_can_play_and_undo_from_the_pick(cli):
    typed = "a1:4\nb1:4\nundo\na2:4\nii\nA\n"
    run = cli("tokens", "play", *SMALL, "--second", "human", stdin=typed)
    assert "player two wins 4" in run.out


def test_leaving_a_game_keeps_its_moves(cli):
    assert '--moves "A-I:1 ' in cli("tokens", "play", *SMALL, stdin="a1:1\n").out


def test_a_seed_repeats_the_game(cli):
    arguments = "tokens", "play", *SMALL, "--first", "random", "--seed", 7
    assert cli(*arguments).out == cli(*arguments).out


def test_review(cli):
    step = cli("tokens", "review", "--moves", "a1:16", "--json").json["moves"][0]
    assert (step["loss"], step["proven"]) == ("293/75", True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_shows_the_bounds_so_far():
    search.best_move(TokenGame(2, 2, 2))  # fills the cache
    script = """
import signal
from matrixgames.cli import _common, main
signal.signal(signal.SIGINT, signal.default_int_handler)
_common._SECONDS_BETWEEN_LOG_LINES = 0
main(["tokens", "solve", "--no-book", "--json"])
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as solver:
        assert "value from" in solver.stderr.readline()
        solver.send_signal(signal.SIGINT)
        out, err = solver.communicate(timeout=60)
    assert solver.returncode == 130 and "Traceback" not in err
    assert (
        Fraction(json.loads(out)["lower"]) <= Fraction(-7, 75) <= Fraction(json.loads(out)["upper"])
    )


def test_a_loss_of_nothing_is_exact_too(cli):
    assert cli("tokens", "review", "--moves", "a1:2", "--json").json["moves"][0]["loss"] == "0"


def test_a_stopped_sweep_shows_its_part_and_saves_nothing(cli, monkeypatch, tmp_path):
    whole = search.sweep

    def stopped(*arguments, progress, **options):
        progress(Progress(message="", partial=whole(*arguments, **options)))
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "sweep", stopped)
    run = cli("tokens", "sweep", *SMALL, "--output", tmp_path / "part.csv")
    assert run.code == 130 and "-2/7" in run.out and not list(tmp_path.iterdir())
