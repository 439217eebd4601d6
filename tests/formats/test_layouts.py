"""Tables that could be read wrongly and then certified."""

import io
import random
from fractions import Fraction

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from matrixgames import InputError, formats

GAME = [[3, -1], [-2, 1]]
CHART = [[50, 60, 35], [40, 50, 70], [65, 30, 50]]
FRAME = pd.DataFrame(GAME, ["U", "D"], ["L", "R"])
CELLS = [("U", "L", 3), ("U", "R", -1), ("D", "L", -2), ("D", "R", 1)]
ERRORS = ["#DIV/0!", "#N/A", "#REF!", "#NAME?", "#VALUE!", "#NUM!"]


def read(content, **options):
    matrix = formats.parse(content, **options)
    return matrix, " ".join(matrix.notes)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def chart(spell, diagonal=None):
    lines = [",Owl,Fox,Elk"]
    for i, (name, row) in enumerate(zip(["Owl", "Fox", "Elk"], CHART, strict=True)):
        cells = [spell(x) if i != j or diagonal is None else diagonal for j, x in enumerate(row)]
        lines.append(",".join([name, *cells]))
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\n".join(",".join(map(str, cell)) for cell in CELLS), {}),
        ("me them gain\n" + "\n".join(" ".join(map(str, cell)) for cell in CELLS), {}),
        ("\n".join(map(repr, CELLS)), {}),
        (f"cells = {CELLS}", {}),
        ("(U, L, 3),\n(U, R, -1),\n(D, L, -2),\n(D, R, 1),", {}),
        (repr({cell[:2]: cell[2] for cell in CELLS}), {}),
        (repr([list(cell) for cell in CELLS]), {}),
        (pd.DataFrame(CELLS, columns=["a", "b", "c"]).to_json(orient="records"), {}),
        ('{"U": {"L": 3, "R": -1}, "D": {"R": 1, "L": -2}}', {}),
        (repr(FRAME.to_dict("index")), {}),
        (FRAME.to_json(), {"by": "columns"}),
        (FRAME.T.to_csv(), {"by": "columns"}),
        ("deck,L,R,notes\nU,3,-1,retest\nD,-2,1,fine", {}),
        ("deck,L,R,Comment\nU,3,-1,\nD,-2,1,", {}),
        ("deck,style,L,R\nU,fast,3,-1\nD,slow,-2,1", {"ignore": ["style"]}),
        (",L,R,Total\nU,3,-1,2\nD,-2,1,-1\nTotal,1,0,1", {"ignore": "Total"}),
        ("L,R,deck\n3,-1,U\n-2,1,D", {}),
        ("L,R,\n3,-1,U\n-2,1,D", {}),
    ],
)
def test_other_layouts(content, options):
    matrix = formats.parse(content, **options)
    assert matrix.to_fractions() == GAME
    assert (matrix.row_labels, matrix.column_labels) == (("U", "D"), ("L", "R"))


def test_layouts_with_fewer_labels():
    assert formats.parse("3,-1,U\n-2,1,D").row_labels == ("U", "D")
    assert formats.parse("(3, -1, 0)\n(-2, 1, 0)").shape == (2, 3)
    cells = "0,0,3\n0,1,-1\n1,0,-2\n1,1,1"
    assert formats.parse("row,column,payoff\n" + cells).to_fractions() == GAME
    assert "one cell" in read("x,y,z\n" + cells, labels="auto", delimiter=",")[1]


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        (chart(lambda x: f"{x}/{100 - x}"), 1),
        (chart(lambda x: f"{x} / {100 - x}", "-"), 1),
        (chart(lambda x: f"{x / 10:g}/{10 - x / 10:g}"), 10),
        (chart(lambda x: f"{x // 5}/{20 - x // 5}", ""), 100),
        (chart(lambda x: f"{x // 5}/20"), 100),
        (chart(lambda x: f"{x}/{100 - x}").replace("Owl,Fox,Elk", "a,b,c"), 1),
        (chart(lambda x: f"{x // 5}-{20 - x // 5}", "0-0"), 100),
        (chart(lambda x: f"{x // 5}–{20 - x // 5} ({x}%)", "—"), 100),
        (chart(lambda x: f"{x}/{100 - x}").replace("Elk", "Yak", 1), 1),
        (chart(str, "(50)"), 1),
        ("(50),60,35\n40,(50),70\n65,30,(50)", 1),
        ("Owl,Fox,Elk,\n-,60,35,Owl\n40,-,70,Fox\n65,30,-,Elk", 1),
        (chart(lambda x: f"{x}%", "(50%)"), 100),
        *((chart(str, mark), 1) for mark in ("", "-", "X", "n/a")),
        (chart(str, "-").replace(",", "\t"), 1),
    ],
)
def test_charts(text, scale):
    assert formats.parse(text).to_fractions() == [[Fraction(x, scale) for x in r] for r in CHART]


def test_what_only_looks_like_a_chart():
    pennies, notes = read(",H,T\nH,(50),50\nT,50,(50)")
    assert pennies.to_fractions() == [[-50, 50], [50, -50]] and "negative" in notes
    assert formats.parse(",H,T\nH,1,3/2\nT,2/3,1").to_fractions()[0] == [1, 1.5]
    assert formats.parse(",H,T\nH,1,4/6\nT,2,1").to_fractions()[0] == [1, Fraction(2, 3)]
    portfolios = ",L,R\n60/40,(3; -3),(1; -1)\n70/30,(2; -2),(0; 0)"
    assert formats.parse(portfolios, labels="both").row_labels == ("60/40", "70/30")
    assert read(FRAME.to_csv())[1] == ""


def test_an_extra_column_is_played_and_named(cli):
    well = ",rock,paper,scissors,well\nrock,0,-1,1,-1\npaper,1,0,-1,1\nscissors,-1,1,0,-1"
    run = cli("solve", "-", "--exact", "--json", stdin=well)
    assert run.json["value"] == "-1/9" and "'well'" in run.err
    run = cli("solve", "-", "--exact", "--json", "--ignore", "well", stdin=well)
    assert run.json["value"] == "0" and "well" not in run.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FRAME.to_json(), "--by columns"),
        ('{"L": [3, -2], "R": [-1, 1]}', "--by columns"),
        ('{"U": {"L": 3, "R": -1}, "D": {"L": -2}}', "the cell of 'D' and 'R' is empty"),
        ("U,L,3\nU,R,1\nD,L,2", "the cell of 'D' and 'R' is empty"),
        ("U,L,3\nU,R,1\nU,L,2", "line 3 gives the cell of 'U' and 'L' again"),
        ("deck,style,L,R\nU,fast,3,-1\nD,slow,-2,1", "--ignore style"),
        ("deck,notes,L,R\nU,fast,3,-1\nD,slow,-2,x", "line 3, column 4 is 'x'"),
        (",L,M,R\nU,1,2,\nD,3,4,", "line 2, column 4 is missing"),
        ("3,-1,U\n-2,l,D", "line 2, column 2 is 'l'"),
        (",a,b\na,#REF!,1\nb,-1,#REF!", "#REF!"),
        (",a,b\na,,6o\nb,40,", "line 2, column 3 is '6o'"),
        (",a,b\na,,3\nb,1,", "fill in the diagonal"),
        ("| |L|R|\n|-|-|-|\n|U|1|2|\n|-|-|-|\n|D|3|4|", "line 4"),
    ],
)
def test_refusals_name_the_way_forward(content, cause):
    with pytest.raises(InputError, match=cause):
        formats.parse(content)


def with_formula(*result):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [3, -1])
        sheet.write_formula(1, 0, "=-4/2", None, *result)
        sheet.write(1, 1, 1)
    return file.getvalue()


def test_a_formula_counts_only_once_it_is_computed():
    assert formats.parse(with_formula(-2)).to_fractions() == GAME
    for content in (with_formula(), saved(workbook([[3, -1], ["=-4/2", "=1"]]))):
        with pytest.raises(InputError, match=r"row 2, column A holds a formula \(=-4/2\)"):
            formats.parse(content)


def test_hidden_sheets_and_empty_cells_do_not_count():
    book = workbook(GAME)
    book.active.row_dimensions[1048576].height = 12
    book.active["XFD9"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("lookup", 0).append([7, 8])
    book["lookup"].sheet_state, book.active = "hidden", 1
    assert formats.parse(saved(book)).to_fractions() == GAME
    assert formats.parse(saved(book), sheet="lookup").shape == (1, 2)
    book.active.delete_rows(1, 2)
    with pytest.raises(InputError, match="--sheet lookup"):
        formats.parse(saved(book))


def test_a_cell_that_holds_something_is_never_dropped():
    generator = random.Random(0)
    for trial in range(800):
        m, n = generator.randint(2, 4), generator.randint(2, 4)
        rows = [[generator.randint(-90, -10) for _ in range(n)] for _ in range(m)]
        is_workbook = trial % 20 == 0
        others = (
            ["=1/3"] if is_workbook else ["#NV", "#¡DIV/0!", "####", "Err:502", "NaN", "?", "-"]
        )
        fault = generator.choice(ERRORS + others)
        row, column = generator.randrange(m), generator.randrange(n)
        spoil = generator.choice(
            [[(row, column)], [(row, j) for j in range(n)], [(i, column) for i in range(m)]]
        )
        for i, j in spoil:
            rows[i][j] = fault
        if has_labels := generator.random() < 0.5:
            rows = [[name, *row] for name, row in zip("PQRS", rows, strict=False)]
        if generator.random() < 0.5:
            rows.insert(0, [""] * has_labels + list("KLMN"[:n]))
        delimiter = generator.choice([",", ";", "\t", "  ", " | "])
        text = "\n".join(delimiter.join(map(str, row)) for row in rows)
        if fault == "-" and "|" in delimiter:  # in Markdown, dashes make a rule
            continue
        try:
            matrix = formats.parse(saved(workbook(rows)) if is_workbook else text)
        except InputError:
            continue
        pytest.fail(f"{text}\nwas read as\n{matrix}")
