"""Matrices as they stand in a program or in LaTeX."""

import re

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.options import check_cell_count, check_word_count
from matrixgames._cells.spelling import MachineNumber, is_number, is_text
from matrixgames._runtime.latex import without_escapes
from matrixgames.errors import InputError

_ASSIGNMENT = re.compile(
    r"\s*+(?:[A-Za-z_]\w*+ *+:?=\s*+)?(?P<call>(?:\w++\.)?(?:array|[mM]atrix|tensor)\(\s*+)?"
)
_NUMBERS_IN_BRACKETS = re.compile(r"[\[{(][\d\s\[\]{}(),;./eE+−-]*+")
_ROW = r"[\d ,./eE+−-]++"
_ROWS_WITH_SEMICOLONS = re.compile(rf"{_ROW}(?:(?:;{_ROW})++|(?:; *+\n{_ROW})++)")
_ROWS_IN_BRACKETS = re.compile(rf"\[{_ROW}\](?: *+\n *+\[{_ROW}\])++")
_SQUARE = str.maketrans("{(})", "[[]]")
_ENVIRONMENT = re.compile(
    r"\\begin\{(?:[pbBvV]?matrix|(?:tabular|array)(?=\}))\}"
    r"(?:(?<!matrix\})\s*+(?:\[\w\])?\{(?:[^{}]|\{[^{}]*+\})*+\})?"
)
_FACTOR = re.compile(
    r"(?:[=$\[]\s*-|(?:^|[=$\[])\s*-?[\d.]+|\\[dt]?frac[\d{} ]+)"
    r"(?:\s|\\cdot|\\times|\\left[(\[])*\Z"
)
_LATEX_NOISE = re.compile(
    r"(?<!\\)%.*|\\(?:hline|toprule|midrule|bottomrule|cline\{[\d-]*\}|phantom\{-\})"
)
_LATEX_SPELLINGS = (
    (r"(?<!\\)\$|\\[!;]", ""),
    (r"\\,|~", " "),
    (r"\\[dt]?frac *(\d) *(\d)", r"\\frac{\1}{\2}"),
    (r"(?<=\d)(?=\\[dt]?frac)", " "),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    (r" ?\\times ?10\^\{(-?\d+)\}", r"e\1"),
    (r"\\(?:text|math)(?:bf|it|rm)?\{([^{}]*)\}|(?<![\w\\])\{([^\\])\}|\{(,)\}", r"\1\2\3"),
)


def as_brackets(text: str) -> str:
    """`A = np.array([[1, 2]])`, `{{1, 2}}` or `1 2; 3 4` in square brackets alone.

    Any other text comes back as it is.
    """
    line = text.strip().rstrip(";")
    if _ROWS_WITH_SEMICOLONS.fullmatch(line):
        rows = [row.strip() for row in line.split(";", 100)]
        if all(re.search("[ ,]", row) and not is_number(row) for row in rows):
            return f"[{line}]"
    if _ROWS_IN_BRACKETS.fullmatch(line):
        return f"[{line}]"
    start = _ASSIGNMENT.match(line)
    matrix = line[start.end() :] if start else line
    if start and start["call"]:
        matrix = matrix.removesuffix(")").partition(", dtype=")[0].rstrip()
    if not _NUMBERS_IN_BRACKETS.fullmatch(matrix):
        return text
    if re.match(r".\s*[\[{(]", matrix):
        return matrix.translate(_SQUARE)
    return matrix if re.fullmatch(r"\[[^\[\]]*+\]", matrix) else text


def bracketed_rows(text: str) -> list[list[str]] | None:
    """[[1/2, 3], [4, 5],] or [[1. 2.] [3. 4.]] or [1 2; 3 4]."""
    text = text.strip().rstrip(";")
    if not re.fullmatch(r"\[[\d\s\[\],;./eE+−-]*\]", text):
        return None
    inside = text[1:-1]
    row = r"\[([^\[\];]*+)\]"
    if "[" not in inside and "]" not in inside:
        lines = [line for line in re.split(r"[;\n]", inside) if line.strip()]
    elif re.fullmatch(rf"\s*+(?:{row}\s*+,?\s*+)*+", inside):
        lines = re.findall(row, inside)
    else:
        return None
    rows: list[list[str]] = []
    for number, spaced in enumerate(lines, 1):
        check_word_count(spaced)
        line = " ".join(spaced.split()).removesuffix(",").strip()
        if re.search(r"\d,0\d", line) or (
            re.search(r"\d,\S", line) and re.search(r"\d [^,]", line)
        ):
            raise InputError(
                f"row {number} may have commas within its numbers; "
                "between brackets, write them as 1200.5"
            )
        rows.append([MachineNumber(cell) for cell in re.split(r" ?, ?| ", line)])
        check_cell_count(len(rows[0]) * len(lines))
    return rows


def latex_grid(text: str) -> Grid | None:
    """The cells of a tabular, array or matrix environment, if the text holds one."""
    if "\\begin{" not in text:
        return None
    text = _LATEX_NOISE.sub("", text)
    before, *bodies = _ENVIRONMENT.split(text, 2)
    if not bodies:
        return None
    if len(bodies) > 1:
        raise InputError("the LaTeX holds a second table; keep one table in a file")
    if _FACTOR.search(before[-200:]):
        raise InputError("a factor stands before the LaTeX matrix; multiply it into the payoffs")
    body, end, rest = bodies[0].partition("\\end{")
    if not end:
        raise InputError("the LaTeX table is cut short: it has no \\end")
    check_cell_count(body.count("&") + body.count("\\\\"))
    grid = Grid([], line_word="row")
    for number, line in enumerate(re.split(r"\\\\(?:\[[\d.]+\w\w\])?", body), 1):
        grid.rows.append(Row(number, [_without_latex(c) for c in re.split(r"(?<!\\)&", line)]))
        words = (
            [cell for cell in grid.rows[-1].cells if is_text(cell)] if "matrix" in rest[:7] else []
        )
        if words:  # a matrix, unlike a table, has no labels
            place = grid.place(grid.rows[-1], grid.rows[-1].cells.index(words[0]))
            raise InputError(f"{place} is {words[0]!r}, not a number")
    return grid


def _without_latex(cell: str) -> str:
    if re.search(r"[\\${~]", cell):
        for pattern, plain in _LATEX_SPELLINGS:
            cell = re.sub(pattern, plain, cell)
        cell = without_escapes(cell)
    return " ".join(cell.split())
