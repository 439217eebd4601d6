import contextlib
import io
import shutil
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matrixgames import InputError, formats, lp

PAYOFF = st.one_of(
    st.integers(-3, 3),
    st.integers(-1000, 1000),
    st.integers(-(10**30), 10**30),
    st.fractions(max_denominator=1000),
    st.floats(allow_nan=False, allow_infinity=False),
)
LABEL = st.text("ab1 0,;|\"'#=-+@\\{}()é$%.", min_size=1, max_size=6).filter(
    lambda label: label == label.strip()
)


@st.composite
def matrices(draw):
    m, n = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    payoff = draw(st.sampled_from([PAYOFF, st.integers(0, 2), st.integers(99, 101)]))
    payoffs = [[draw(payoff) for _ in range(n)] for _ in range(m)]
    if draw(st.booleans()):
        return lp.PayoffMatrix(payoffs)
    rows, columns = ([draw(LABEL) for _ in range(count)] for count in (m, n))
    return lp.PayoffMatrix(payoffs, row_labels=rows, column_labels=columns)


@pytest.mark.parametrize("kind", ["csv", "json", "nfg"])
@settings(max_examples=100)
@given(matrices())
def test_round_trip(kind, matrix):
    again = formats.parse(formats.render(matrix, kind))
    assert again.to_fractions() == matrix.to_fractions()
    if matrix.row_labels:
        assert (again.row_labels, again.column_labels) == (matrix.row_labels, matrix.column_labels)


@settings(max_examples=50)
@given(matrices())
def test_latex_keeps_the_payoffs(matrix):
    again = formats.parse(formats.render(matrix.entries, "latex"))
    assert again.to_fractions() == matrix.to_fractions()


@settings(max_examples=100)
@given(matrices(), st.sampled_from(["csv", "json", "nfg", "latex"]), st.randoms())
def test_a_damaged_file_is_read_or_refused(matrix, kind, random):
    data = bytearray(formats.render(matrix, kind).encode())
    for _ in range(3):
        place = random.randrange(len(data) + 1)
        data[place : place + random.randrange(3)] = random.choices(b'\n\t ,;|"#-(){}[]0e/\xff')
    with contextlib.suppress(InputError):
        assert min(formats.parse(bytes(data)).shape) > 0


def test_labels_stay_text():
    matrix = lp.PayoffMatrix([["1/3"]], row_labels=["=1+1"], column_labels=[r"\input{x} & 5%"])
    assert '"\'=1+1",1/3' in formats.render(matrix, "csv")
    latex = formats.render(matrix, "latex")
    assert r"\textbackslash{}input\{x\} \& 5\%" in latex and r"$\frac{1}{3}$" in latex


AWKWARD = [
    *("two  spaces", "two spaces", " outer ", "end\\", "a\\\\b", 'say "hi"', "tab\there", " "),
    *("Café", "Cafe", "α", "alpha", "−1", "x₁ ≥ 2", "Жук", "中文", "Wałęsa", "🎲", "[1]", "*a_b^"),
]


def test_the_comment_restores_labels():
    text = 'NFG 1 R "" { "" "" } { { "alpha" } { "b" } }\n"matrixgames labels: alpha=%CE%B1"\n1 -1'
    assert formats.parse(text).row_labels == ("α",)


def test_gambit_reads_any_label():
    gambit = pytest.importorskip("pygambit")
    matrix = lp.PayoffMatrix([[1, "-1/3"]] * 20, row_labels=AWKWARD, column_labels=["α", "β"])
    text = formats.render(matrix, "nfg")
    assert text.isascii() and formats.parse(text).row_labels == tuple(AWKWARD)
    game = gambit.read_nfg(io.StringIO(text))
    assert game.to_arrays()[0].tolist() == matrix.to_fractions()
    assert '"alpha_2" "beta"' in game.to_nfg() and '"Walesa"' in game.to_nfg()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_sets_any_label(tmp_path):
    marks = [*range(0x460), *range(0x2000, 0x2270), *range(0x2660, 0x2668)]
    labels = [*AWKWARD, *("a" + chr(mark) for mark in marks)]
    table = formats.render(lp.PayoffMatrix([[1e-30]] * len(labels), row_labels=labels), "latex")
    document = r"\documentclass{article}\begin{document}\setbox0\hbox{%s}\end{document}"
    (tmp_path / "game.tex").write_text(document % table, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "game.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-500:]


def test_latex_labels_are_read_back():
    labels = ("α", "x₁ ≥ 2", "Жук 中文", "Wałęsa", "a_b^{c} ~ 5% & $", "p|q")
    table = formats.render(lp.PayoffMatrix([[1, 2]] * 6, row_labels=labels), "latex")
    assert formats.parse(table).row_labels == labels


def test_the_name_chooses_the_format(tmp_path):
    formats.write([[0.1, 2]], tmp_path / "game.NFG")
    assert formats.read(tmp_path / "game.NFG").to_fractions() == [[Fraction(1, 10), 2]]
    with pytest.raises(InputError, match="end the name in"):
        formats.write([[1]], tmp_path / "game.doc")
