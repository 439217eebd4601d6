import io
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from matrixgames.cli import _common, main
from matrixgames.cli._streams import forgiving_streams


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
        ("chain", "a.csv", ["--plot=~/b.png", "--graph=b.png"], "both name"),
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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_on_standard_output(unbuffered):
    command = [sys.executable, "-m", "matrixgames", "ur", "count"]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=environment)
    assert run.returncode == 2
    assert run.stderr == b"error: cannot write the output: No space left on device\n"


def test_a_pipe_that_lacks_characters(monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with forgiving_streams():
        print("≈ 0.5 ≤ −x₁ × ⅓ λ é 石", end="")
    assert pipe.buffer.getvalue().decode("cp1252") == r"~ 0.5 <= -x1 × 1/3 lambda é \u77f3"


@pytest.mark.parametrize(("platform", "keys"), [("win32", "Ctrl-Z"), ("linux", "Ctrl-D")])
def test_the_prompt_names_the_keys_that_end_input(platform, keys, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, buffer=io.BytesIO(b"1")))
    assert _common.standard_input("a table", 9) == b"1"
    assert keys in capsys.readouterr().err
