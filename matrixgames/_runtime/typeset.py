"""A result's tables as LaTeX and as Markdown. Users' text stays text in both."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

from matrixgames._runtime.display import Displayed, Table, cell_text
from matrixgames._runtime.latex import latex_spelling, latex_text
from matrixgames._runtime.numbers import Rational, brief

_INDENT = "  "
_SIGNS = str.maketrans({"≤": r"\le ", "≥": r"\ge ", "≈": r"\approx "})
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~$&#@]|:(?=//)")
_LIST_MARK = re.compile(r"^(\s*)(?:([-+])|(\d+)([.)]))(?=\s)")


class Typeset(str):
    """Text that knows its LaTeX."""

    latex: str


def typeset(plain: str, latex: str) -> Typeset:
    text = Typeset(plain)
    text.latex = latex
    return text


def numeral(spelling: str) -> Typeset:
    return typeset(spelling, f"${latex_spelling(spelling).translate(_SIGNS)}$")


def number(exact: Rational | float, *, decimal: bool = False) -> Typeset:
    return numeral(brief(exact, decimal=decimal))


def symbol(letter: str, label: str) -> Typeset:
    """Such as p(rock)."""
    return typeset(f"{letter}({label})", rf"${letter}(\mbox{{{latex_text(label)}}})$")


def formula(*parts: str) -> Typeset:
    """Numbers, symbols and formulas, between plain parts that are our own signs and letters."""
    spelled = (p.latex[1:-1] if isinstance(p, Typeset) else p.translate(_SIGNS) for p in parts)
    return typeset("".join(parts), f"${''.join(spelled)}$")


def sentence(*parts: str) -> Typeset:
    return typeset("".join(parts), "".join(map(_latex_cell, parts)))


class Publishable(Displayed):
    """A result that can also go on a slide."""

    __slots__ = ()

    def to_latex(self, *, standalone: bool = False) -> str:
        """It needs no packages. With `standalone` it is a whole document."""
        body = "\n\n".join(map(_latex_table, self._tables())) + "\n"
        if standalone:
            return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
        return body

    def to_markdown(self) -> str:
        """With tables as GitHub, Pandoc and Jupyter read them."""
        return "\n\n".join(map(_markdown_table, self._tables())) + "\n"


def _is_prose(table: Table) -> bool:
    return not table.header and all(len(row) == 1 for row in table.rows)


def _runs(table: Table) -> Iterable[tuple[bool, Iterable[object]]]:
    """The lines of prose, and whether they are indented."""
    return groupby((row[0] for row in table.rows), lambda line: str(line).startswith(_INDENT))


def _latex_cell(cell: object) -> str:
    if isinstance(cell, int | float | Fraction):
        cell = numeral(cell_text(cell)) if isinstance(cell, float) else number(cell)
    return cell.latex if isinstance(cell, Typeset) else latex_text(cell)


def _latex_table(table: Table) -> str:
    title = rf"\noindent\textbf{{{latex_text(table.title)}}}\par\nobreak" if table.title else ""
    # A table without a title stays on the page of the words that lead to it.
    lines = [r"\medskip" + title if title or _is_prose(table) else r"\nobreak\medskip"]
    if _is_prose(table):
        for is_indented, run in _runs(table):
            start = r"\noindent\hangindent=3em\hspace*{1.5em}" if is_indented else r"\noindent "
            lines += [rf"{start}{_latex_cell(line).strip()}\par" for line in run]
        return "\n".join(lines)
    columns = "l|" + "r" * (len(table.header or table.rows[0]) - 1)
    lines.append(
        rf"\noindent{{\renewcommand{{\arraystretch}}{{1.25}}\begin{{tabular}}{{{columns}}}"
    )
    if table.header:
        lines.append(" & ".join(map(_latex_cell, table.header)) + r" \\ \hline")
    lines += [" & ".join(map(_latex_cell, row)) + r" \\" for row in table.rows]
    return "\n".join([*lines, r"\end{tabular}}\par"])


def _markdown_text(cell: object) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", cell_text(cell))


def _markdown_table(table: Table) -> str:
    blocks = [f"### {_markdown_text(table.title)}"] if table.title else []
    if _is_prose(table):
        for is_indented, run in _runs(table):
            lines = [_markdown_text(line).strip() for line in run]
            items = ("- " + _LIST_MARK.sub(r"\1\3\\\2\4", line) for line in lines)
            blocks += ["\n".join(items)] if is_indented else lines
        return "\n\n".join(blocks)
    header = table.header or [""] * len(table.rows[0])
    rows = [header, [":--"] + ["--:"] * (len(header) - 1), *table.rows]
    blocks.append("\n".join(f"| {' | '.join(map(_markdown_text, row))} |" for row in rows))
    return "\n\n".join(blocks)
