import sys
from contextlib import suppress

import pytest

from matrixgames.cli import _common, main


@pytest.mark.parametrize("command", [["solve"], ["chain"], ["ur", "review"]], ids=" ".join)
def test_closed_standard_input(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit, match="2"):
        main([*command, "-"])
    assert "standard input is closed" in capsys.readouterr().err


def test_a_copy_never_replaces_its_table(cli, tmp_path):
    table = tmp_path / "table"
    run = cli("ur", "solve", "--pieces", 1, "--table", table, "--output", table, "--compact")
    assert run.code == 2 and "the table itself" in run.err


def test_a_flag_that_cannot_apply_is_refused(cli):
    run = cli("ludo", "--track", "--pegs", 4, "--build")
    assert run.code == 2 and "--build is for best play" in run.err


def test_a_game_record_never_replaces_its_table(cli, tmp_path):
    table = tmp_path / "table"
    cli("ur", "solve", "--pieces", 1, "--table", table)
    run = cli("ur", "play", "--table", table, "--output", table)
    assert run.code == 2 and "the table itself" in run.err


@pytest.mark.parametrize(
    ("command", "name", "flags", "refusal"),
    [
        ("solve", "a.csv", ["--output=~/a.csv"], "the file being read"),
        ("solve", "a.csv", ["--plot=~/b.png", "--envelope=b.png"], "both name"),
        ("chain", "a.dot", ["--graph=~/a.dot"], "the file being read"),
        ("chain", "a.csv", ["--plot=~/b.png", "--graph=b.png"], "would both be saved"),
    ],
)
def test_a_tilde_names_the_same_file(command, name, flags, refusal, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("0.5,0.5\n0,1\n")
    run = cli(command, name, *flags)
    assert run.code == 2 and refusal in run.err


def test_closed_standard_input_at_the_secret_pick(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    finished = ["--grid", "1x2", "--tokens", "1", "--moves", "A-I:1 A-II:1"]
    with suppress(SystemExit):
        main(["tokens", "play", *finished, "--second", "human"])
    assert "pick a" in capsys.readouterr().err


def test_the_engine_shows_progress_in_a_game(cli, monkeypatch):
    monkeypatch.setattr(_common, "_SECONDS_BETWEEN_LOG_LINES", 0)
    run = cli(
        "tokens", "play", "--first", "engine", "--second", "human", "--no-book", "--seconds", 1
    )
    assert "nodes" in run.err
