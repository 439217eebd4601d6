import subprocess
import sys

import pytest

from matrixgames import formats

TABLE = ",left,right\nup,3,-1\ndown,-2,1\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "game.CSV").write_text(TABLE)
    return tmp_path / "game.CSV"


def test_text_shows_what_was_read(cli, table):
    out = cli("solve", table).out
    assert out.startswith("Read a 2 × 2 game.\nRow labels: up, down\nColumn labels: left, right")
    assert "0.1428571429" in out


@pytest.mark.parametrize("backend", ["auto", "scipy", "cvxpy", "pulp"])
def test_json_from_standard_input(cli, backend):
    assert cli("solve", "-", "--json", "--exact", "--backend", backend, stdin=TABLE).json == {
        "value": "1/7",
        "row_strategy": ["3/7", "4/7"],
        "column_strategy": ["2/7", "5/7"],
        "gap": "0",
        "row_labels": ["up", "down"],
        "column_labels": ["left", "right"],
        "shape": [2, 2],
    }


def test_explain(cli, table):
    assert "left: 3 p(up) - 2 p(down) = v" in cli("solve", table, "--explain").out
    document = cli("solve", "-", "--explain", "--json", stdin="5 -2 1\n6 4 2\n0 7 -1").json
    assert (document["value"], document["explanation"]["saddle_points"]) == (2, [[1, 2]])
    assert document["explanation"]["removals"][0]["by"] == {"1": "1"}


def test_files_are_saved(cli, table, monkeypatch):
    monkeypatch.chdir(table.parent)
    run = cli("solve", table, "--plot", "a.svg", "--envelope", "b.svg", "--output", "c.nfg")
    assert run.code == 0 and formats.read("c.nfg").row_labels == ("up", "down")
    assert "0.429" in table.with_name("a.svg").read_text()
    assert "worst case" in table.with_name("b.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "typed", "cause"),
    [
        (["missing.csv"], "", "cannot read missing.csv"),
        (["-"], "", "empty"),
        (["-"], "1,2\n3,\n", "line 2, column 2"),
        (["-", "--backend", "glpk"], "1", "backend must be"),
        (["-", "--output", "game.doc"], "1", ".mps"),
        (["game.csv", "--output", "game.csv"], "", "overwrite"),
        (["-", "--envelope", "lines.png"], "1", "two rows or two columns"),
        (["-"], "1e900", "beyond the range of floats"),
    ],
)
def test_bad_input_exits_with_one_message(cli, arguments, typed, cause):
    run = cli("solve", *arguments, stdin=typed)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1) and cause in run.err


def test_a_small_file_needs_no_compiler(table):
    command = [sys.executable, "-X", "importtime", "-m", "matrixgames", "solve", table]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "numba" not in run.stderr and "scipy" not in run.stderr


def test_two_figures_need_two_files(cli, table, tmp_path):
    both = tmp_path / "game.png"
    assert "a file of its own" in cli("solve", table, "--plot", both, "--envelope", both).err


def test_flags_for_teaching(cli, tmp_path):
    table = "0,1,1\n0,-3,1\n"
    assert cli("solve", "-", "--max-entropy", "--json", stdin=table).json[
        "row_strategy"
    ] == pytest.approx([0.75, 0.25])
    latex = cli(
        "solve", "-", "--pivots", "--latex", "--triangle", tmp_path / "t.svg", stdin=table
    ).out
    assert latex.startswith("\\documentclass") and "Tableau 1" in latex
    assert "column player" in (tmp_path / "t.svg").read_text()
    assert "| A | 1 |" in cli("solve", "-", "--markdown", stdin=table).out
    steps = cli("solve", "-", "--pivots", "--json", stdin=table).json["explanation"]["steps"]
    assert "Tableau 1" in [step["title"] for step in steps]
    for flags in ("--latex", "--json"), ("--max-entropy", "--exact"):
        assert "do not go together" in cli("solve", "-", *flags, stdin=table).err
