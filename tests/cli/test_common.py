import sys

import pytest

from matrixgames.cli import main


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
