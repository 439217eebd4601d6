import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from matrixgames import InputError, TooLargeError, formats, lp
from matrixgames._cells import delimited
from matrixgames._cells.grid import Row

PAYOFFS = [[3, -1, Fraction(5, 2)], [-2, 1200, Fraction(1, 2)]]
ROWS, COLUMNS = ("Café", "Go down"), ("L", "M", "R")
PLAIN = "3,-1,2.5\n-2,1200,0.5\n"
LABELLED = ",L,M,R\nCafé,3,-1,2.5\nGo down,-2,1200,0.5\n"


def contents(matrix):
    return matrix.to_fractions(), matrix.row_labels, matrix.column_labels


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", ",\n"),
        f"My game\n\n{PLAIN}",
        f"Game 3 of spring 2024\n{PLAIN}",
        f"# payoffs, in 2 rows\n{PLAIN}",
        f"```csv\n{PLAIN}```\n",
        "\n3,-1,2.5\n\n,,\n-2,1200,0.5",
        "  3    -1  2.5\n -2  1200   .5",
        "3;-1;2,5\n-2;1200;0,5",
        "sep=;\n3;-1;2,5\n-2;1.200;0,5",
        "3 -1 2,5\n-2 1200 0,5",
        "3,−1,5/2\n−2,1.2e3,½",
        '$3,-$1,$2.50\n($2),"$1,200",$0.50',
        "3 €;-1 €;2,50 €\n-2 €;1\u00a0200 €;0,50 €",
        "300%,-100%,250%\n-200%,120000%,50%",
        "3\t(1)\t2.5\n(2)\t1,200\t0.5",
        "(3, -3) (-1, 1) (2.5, -2.5)\n(-2, 2) (1200, -1200) (0.5, -0.5)",
        "(3,7),(-1,11),(2.5,7.5)\n(-2,12),(1200,-1190),(0.5,9.5)",
        '[[3, -1, 2.5], [-2, 1200, "1/2"]]',
        "// a comment\n[[3, -1, 2.5], [-2, 1200, 0.5]]",
        "[[ 3.  -1.  2.5]\n [-2. 1200. 0.5]]",
        "[3 -1 2.5; -2 1200 1/2]",
        "3 -1 2.5; -2 1200 1/2",
        "3,-1,2.5;\n-2,1200,0.5;",
        "[3 -1 2.5]\n[-2 1200 0.5]",
        "Exercise 3.2\n3 -1 2.5\n-2 1200 0.5",
        "A = [3, -1, 2.5;\n     -2, 1200, 0.5];",
        repr(np.array(PAYOFFS, np.float32)),
        "{{3, -1, 5/2}, {-2, 1200, 1/2}}",
        "[(3, -1, 2.5), (-2, 1200, 0.5)]",
        "[[(3, -3), (-1, 1), (2.5, -2.5)], [(-2, 2), (1200, -1200), (0.5, -0.5)]]",
        r"$A = \begin{pmatrix} 3 & -1 & 2\frac12 \\ -2 & 1\,200 & \tfrac{1}{2} \end{pmatrix}$",
        "┌──┬──┬──┐\n│ 3 │ -1 │ 2.5 │\n├──┼──┼──┤\n│ -2 │ 1200 │ 0.5 │\n└──┴──┴──┘",
        'NFG 1 R "t" { "a" "b" } { 2 3 }\n3 -3 -2 2 -1 1 1200 -1200 2.5 -2.5 1/2 -1/2',
    ],
)
def test_tables_without_labels(text):
    assert contents(formats.parse(text)) == (PAYOFFS, None, None)


@pytest.mark.parametrize(
    "content",
    [
        *(
            LABELLED.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        LABELLED.replace("\n", "\r\n"),
        "Plan" + LABELLED,
        ",,Colin\n,,L,M,R\nRose,Café,3,-1,2.5\n,Go down,-2,1200,0.5",
        formats.render(lp.PayoffMatrix(PAYOFFS, row_labels=ROWS, column_labels=COLUMNS), "latex"),
        "Payoffs for 2024,,,\n,,,\n" + LABELLED,
        LABELLED + "\nSource: our own figures\n",
        "          L     M    R\nCafé      3    -1  2.5\nGo down  -2  1200  0.5",
        "# Game\n\n| |L|M|R|\n|-|--:|--:|--:|\n|**Café**|3|-1|2.5|\n|Go down|-2|1200|0.5|\n\nDone.",
        pd.DataFrame(PAYOFFS, ROWS, COLUMNS, float).to_json(orient="split"),
        'NFG 1 R "" { "a" "b" } { { "Café" "Go down" } { "L" "M" "R" } } ""\n'
        '{ { "" 3, -3 } { "" -2, 2 } { "" -1, 1 } { "" 1200, -1200 } { "" 5/2, -5/2 } '
        '{ "" 0.5, -0.5 } }\n1 2 3 4 5 6',
    ],
)
def test_tables_with_labels(content):
    assert contents(formats.parse(content)) == (PAYOFFS, ROWS, COLUMNS)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (", Go left, Run 2\nA, 3, -1\nB, -2, 1", ("A", "B")),
        ("Plan 1 3 -1\nPlan 2 -2 1", ("Plan 1", "Plan 2")),
        ("Plan 1: 3, -1\nPlan 2: -2, 1", ("Plan 1", "Plan 2")),
        ("Table 2\nA | 3 -1\nB | -2 1", ("A", "B")),
        ('[{"me": "A", "5": 3, "7": -1}, {"me": "B", "5": -2, "7": 1}]', ("A", "B")),
        ('[{"5": 3, "7": -1}, {"5": -2, "7": 1}]', None),
        ("bid: 1,3,-1\nbid: 2,-2,1", ("bid: 1", "bid: 2")),
        ("   1  2\n1  3 -1\n2 -2  1", ("1", "2")),
        ("          L   R\nRoute 66  3  -1\nGate 7   -2   1", ("Route 66", "Gate 7")),
        ("Route 66   3  -1\nGate      -2   1", ("Route 66", "Gate")),
        ("        0  1\nPlan 1  3 -1\nPlan 2 -2  1", ("Plan 1", "Plan 2")),
    ],
)
def test_labels_that_end_in_a_number(text, rows):
    assert contents(formats.parse(text))[:2] == ([[3, -1], [-2, 1]], rows)


def test_labels_on_one_side():
    assert contents(formats.parse("L,M,R\n" + PLAIN)) == (PAYOFFS, None, COLUMNS)
    assert contents(formats.parse(LABELLED.split("\n", 1)[1])) == (PAYOFFS, ROWS, None)


@pytest.mark.parametrize("kind", ["to_csv", "to_string"])
def test_numeric_labels_as_pandas_writes_them(kind):
    text = "The payoff table here\n\n" + getattr(pd.DataFrame(PAYOFFS, dtype=float), kind)()
    assert contents(formats.parse(text)) == (PAYOFFS, ("0", "1"), ("0", "1", "2"))


@pytest.mark.parametrize(
    ("text", "advice", "option", "first_row"),
    [
        ("1,234\t5\n6\t7", "--decimal", {"decimal": ","}, [Fraction("1.234"), 5]),
        ("1.234;5\n6;7", "--decimal", {"decimal": ","}, [1234, 5]),
        ("0,1,2\n5,7,1\n4,2,9", "--labels", {"labels": "columns"}, [5, 7, 1]),
        ("0,1,2\n5,7,1\n4,2,9", "--labels", {"labels": "none"}, [0, 1, 2]),
        (",5,2\n3,7,1\n1,2,9", "--labels", {"labels": "both"}, [7, 1]),
        ("Spring, 2024 final\n3,4,5\n6,7,8", "--labels", {"labels": "none"}, [3, 4, 5]),
        ("Route 66  3\nGate 7  4", "--delimiter", {"delimiter": "space"}, [66, 3]),
        ("6,4 3,7\n2,8 5,5", "--decimal", {"decimal": "."}, [6, 3]),
        ("3,3 0,5\n5,0 1,1", "--decimal", {"decimal": ","}, [Fraction("3.3"), Fraction("0.5")]),
        ("% share,1,2\nrest,3,4", "--labels", {"labels": "rows"}, [1, 2]),
        ("# of cars,1,2\nrest,3,4", "--labels", {"labels": "rows"}, [1, 2]),
        ("A 3, 1\nB -2, 4", "--labels", {"labels": "rows"}, [1]),
        ("L, R\nA: 3, 1\nB: 2, 4", "--labels", {"labels": "both"}, [1]),
        ("1. 3 -1\n2. -2 1", "--labels", {"labels": "rows"}, [3, -1]),
        ("year,a,b\n2020,1,2\n2021,3,0", "--labels", {"labels": "both"}, [1, 2]),
        ("x,a,b\n10,1,2\n20,3,0\n30,0,1\n40,2,2", "--labels", {"labels": "both"}, [1, 2]),
        ("02-Jan,03-Jan\n0,1", "--labels", {"labels": "columns"}, [0, 1]),
        (",L,R,Row min\nU,3,-1,-1\nD,-2,1,-2", "--labels", {"labels": "both"}, [3, -1, -1]),
        ("U,1,0\nD,0,0\nE,1,1\nMean,0.67,0.33", "--labels", {"labels": "rows"}, [1, 0]),
        ("3,1;\n2,7;", "--decimal", {"decimal": ","}, [Fraction("3.1")]),
        ("    5  15\n10  3  -1\n20 -2   1", "--labels", {"labels": "both"}, [3, -1]),
        (",index,a\n0,10,3\n1,20,4", "--labels", {"labels": "both"}, [10, 3]),
        ("6,05\n6,37", "--delimiter", {"delimiter": ";"}, [Fraction("6.05")]),
        ("1,000,5\n2,000,7", "--delimiter", {"delimiter": ","}, [1, 0, 5]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(text, advice, option, first_row):
    with pytest.raises(InputError, match=advice):
        formats.parse(text)
    assert formats.parse(text, **option).to_fractions()[0] == first_row


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no payoffs"),
        (" " * 3000 + "x", "no payoffs"),
        ("1,,3\n4,5,6", "line 1, column 2 is empty"),
        ("1,2,3\n,5,6\n7,8,9", "line 2, column 1 is empty"),
        (",2,3\n4,5,6\n1,8,9", "line 1, column 1 is empty"),
        ("1,2\n4,5,6\n7,8,9", "line 1, column 3 is missing"),
        ("1,2,3\n4,5,6\n7", "line 3, column 2 is missing"),
        (",L,R\nU,1,2\nD,,\n", "line 3, column 2"),
        (",L,R\nU\nD,1,2\n", "line 2, column 2"),
        ("1,2\n3,nan", "line 2, column 2 is 'nan'"),
        ("1,2\nl0,4\n5,6", "line 2, column 1 is 'l0'"),
        ("$1,€2\n3,4", "one currency"),
        ("(3,3) (0,5)\n(5,0) (1,1)", "not constant-sum"),
        ("[[1, 2], [3]]", "row 2, column 2 is missing"),
        ("[[1, null], [3, 4]]", "row 1, column 2 is empty"),
        ('{"format": "matrixgames-payoffs", "version": 2, "payoffs": [[1]]}', "version 2"),
        ('NFG 1 R "" { "a" "b" } { 2 2 }\n1 -1', "line 2, .* expected a payoff"),
        ("[1,5 2,5; 3,5 4,5]", "row 1 may have commas within"),
        ('[{"x": 1, "x": 2}]', "'x' more than once"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5", "mmread"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & \end{bmatrix}", "row 2, column 2 is missing"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4", "cut short"),
        (r"\frac{1}{2} \begin{bmatrix} 1 & 2 \end{bmatrix}", "a factor"),
        (r"\begin{bmatrix} x & y \\ 3 & 4 \end{bmatrix}", "row 1, column 1 is 'x'"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_faults_are_named(content, cause):
    with pytest.raises(InputError, match=cause):
        formats.parse(content)


@pytest.mark.parametrize(
    "content",
    ["1e1001,2", "1," + "9" * 1001, 'NFG 1 R "" { "a" "b" } { 100000 100000 }'],
    ids=["exponent", "digits", "declared size"],
)
def test_limits(content):
    with pytest.raises(TooLargeError):
        formats.parse(content)


@pytest.mark.parametrize(
    ("start", "line", "mark", "end"),
    [
        *(("", "{}\n", mark, "") for mark in ",; \t"),
        ("", '"{}"\n', '","', ""),
        ("", "({},-7)\n", ",-7),(", ""),
        ("", "1/{}\n", "   1/", ""),
        ("[", "[{}],", ",", "[" + "7," * 19 + "7]]"),
        ("|" + "|a" * 20 + "|\n|-|-|\n", "|r|{}|\n", "|", ""),
    ],
)
def test_a_table_just_over_the_limit_is_refused_unsplit(start, line, mark, end, monkeypatch):
    def table(rows):
        return start + line.format(mark.join("7" * 20)) * rows + end

    monkeypatch.setattr("matrixgames._cells.options.MAX_CELLS", 4000)
    assert formats.parse(table(180)).shape[1] == 20
    made = []
    monkeypatch.setattr(delimited, "Row", lambda *row: made.append(row) or Row(*row))
    monkeypatch.setattr("matrixgames._cells.json_tables._loaded", None)
    with pytest.raises(TooLargeError):
        formats.parse(table(220))
    assert len(made) <= 3


def test_a_table_within_the_limit_is_never_refused(monkeypatch):
    monkeypatch.setattr("matrixgames._cells.options.MAX_CELLS", 14_400)
    full, names = np.full((120, 120), 7), [f"n{i}" for i in range(120)]
    for text in (
        formats.render(lp.PayoffMatrix(full, row_labels=names, column_labels=names), "json"),
        pd.DataFrame(full).to_json(orient="split"),
        str({row: {name: [7, -7] for name in names[:100]} for row in names}),
        str([["7,5 %"] * 100] * 120).replace("'", '"'),
        ("7," * 99 + "7\n") * 120 + "\n" + "A remark on the table\n" * 100,
    ):
        assert formats.parse(text).shape[0] == 120


def test_labels_that_are_announced_may_be_the_years_in_the_first_column():
    text = "year,a,b,kind\n2020,1,2,x\n2021,3,4,y"
    with pytest.raises(InputError, match="--ignore kind"):
        formats.parse(text, labels="both")
    assert formats.parse(text, labels="both", ignore=["kind"]).row_labels == ("2020", "2021")


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_a_long_line_is_refused_before_it_is_split(form, monkeypatch):
    monkeypatch.setattr("matrixgames._cells.options.MAX_CELLS", 1000)
    cells = delimited._cells
    monkeypatch.setattr(
        delimited, "_cells", lambda line, mark: len(line) < 5000 and cells(line, mark)
    )
    monkeypatch.setattr("matrixgames._cells.notation.MachineNumber", None)
    with pytest.raises(TooLargeError):
        formats.parse(form.format("1 " * 5000))


def test_readings_that_need_no_question():
    assert formats.parse("Task 3\nRest 4").shape == (2, 1)
    assert formats.parse("0,5;-0,5\n-0,5;0,5").to_fractions()[0] == [0.5, -0.5]
    assert formats.parse(",L,R,max\nU,1,2,0\nD,3,0,1").shape == (2, 3)
    assert formats.parse(",2026-01-02,2026-01-03\nU,1,2").shape == (1, 2)


def test_a_large_table_keeps_every_digit():
    table, file = np.random.default_rng(0).normal(size=(120, 120)), io.StringIO()
    np.savetxt(file, table)
    for text in (file.getvalue(), pd.DataFrame(table).to_csv()):
        assert np.array_equal(formats.parse(text), table)


def test_npy(tmp_path):
    np.save(tmp_path / "game.npy", np.asfortranarray(PAYOFFS, float))
    assert formats.read(tmp_path / "game.npy").to_fractions() == PAYOFFS
    with pytest.raises(InputError, match="leave out --labels"):
        formats.read(tmp_path / "game.npy", labels="both")
    with pytest.raises(InputError, match="cut short"):
        formats.parse((tmp_path / "game.npy").read_bytes()[:-1])
    np.save(tmp_path / "game.npy", np.array(PAYOFFS, object))
    with pytest.raises(InputError, match="pickled"):
        formats.read(tmp_path / "game.npy")


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "GAME.XLSX"
    rows = [[label, *map(float, row)] for label, row in zip(ROWS, PAYOFFS, strict=True)]
    for row in [["A title"], [], [None, *COLUMNS], *rows]:
        book.active.append([None, *row])
    book.save(path)
    assert contents(formats.read(path)) == (PAYOFFS, ROWS, COLUMNS)
    other = book.create_sheet("Other")
    other.append([1, None, 3])
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        formats.read(path)
    with pytest.raises(InputError, match="row 1, column B is empty"):
        formats.read(path, sheet="Other")
    other["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(TooLargeError):
        formats.read(path)


def test_the_stored_json_format():
    matrix = formats.read(Path(__file__).parents[1] / "data" / "formats" / "payoffs-1.json")
    payoffs = [[3, Fraction(-3, 2)], [-2, Fraction(1, 3)]]
    assert contents(matrix) == (payoffs, ("up", "down"), ("left", "right"))


def test_gambits_own_files(shared_data):
    for name, expected in json.loads((shared_data / "nfg" / "expected.json").read_text()).items():
        if expected["value"] is None:
            with pytest.raises(InputError, match=expected["refusal"]):
                formats.read(shared_data / "nfg" / name)
        else:
            matrix = formats.read(shared_data / "nfg" / name)
            assert [list(map(str, row)) for row in matrix.to_fractions()] == expected["matrix"]
            assert lp.solve(matrix, exact=True).value == Fraction(expected["value"])
