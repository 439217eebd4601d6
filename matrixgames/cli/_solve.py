"""matrixgames solve: a payoff table from a file or standard input."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from matrixgames import formats, lp
from matrixgames import plot as figures
from matrixgames._runtime.arrays import stored_value
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.figures import three_action_players, two_action_player
from matrixgames._runtime.labels import SIDES, listing
from matrixgames._runtime.numbers import float_above, to_float
from matrixgames.cli._common import (
    ExactFlag,
    JsonFlag,
    check_targets,
    print_json,
    progress_line,
    remark,
    setting,
)
from matrixgames.cli._reading import (
    ByOption,
    DecimalOption,
    DelimiterOption,
    EncodingOption,
    IgnoreOption,
    LabelsOption,
    SheetOption,
    read_input,
)
from matrixgames.errors import InputError

app = typer.Typer()

_LABELS_SHOWN = 12
_WRITERS: dict[str, Callable[[lp.PayoffMatrix, Path], None]] = {
    **dict.fromkeys((".csv", ".json", ".nfg", ".tex"), formats.write),
    **dict.fromkeys((".lp", ".mps"), lp.export),
}


@app.command()
def solve(
    file: Annotated[str, typer.Argument(help="A payoff table, or - for standard input.")],
    exact: ExactFlag = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Work a small game as a textbook would.")
    ] = False,
    pivots: Annotated[
        bool, typer.Option("--pivots", help="Explain, with the simplex method's tableaux.")
    ] = False,
    max_entropy: Annotated[
        bool, typer.Option("--max-entropy", help="Of all equilibria, the most evenly spread.")
    ] = False,
    backend: Annotated[str, setting("auto, native, scipy, cvxpy or pulp.", "NAME")] = "auto",
    labels: LabelsOption = "auto",
    decimal: DecimalOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    ignore: IgnoreOption = None,
    by: ByOption = None,
    plot: Annotated[Path | None, setting("Save the heat map: .png, .svg or .pdf.", "FILE")] = None,
    envelope: Annotated[
        Path | None, setting("Save the envelope picture of a 2×n or m×2 game.", "FILE")
    ] = None,
    triangle: Annotated[
        Path | None, setting("Save the optimal strategies of a 3×n or m×3 game.", "FILE")
    ] = None,
    output: Annotated[
        Path | None, setting("Save the table: .csv, .json, .nfg, .tex, .lp or .mps.", "FILE")
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    json: JsonFlag = False,
) -> None:
    """Solve a zero-sum game. The table holds the payoffs of the row player, who maximises.

    For a game of your own, in FILE.py or FILE.efg, see: matrixgames solve FILE.py --help
    """
    pictures = {"plot": plot, "envelope": envelope, "triangle": triangle}
    check_targets(file, pictures, output=output)
    if output and output.suffix.lower() not in _WRITERS:
        endings = ", ".join(_WRITERS)
        raise InputError(f"cannot save the game as {output}: end the name in one of {endings}")
    _only_one(json=json, latex=latex, markdown=markdown)
    for name, given in {
        "exact": exact,
        "explain": explain,
        "pivots": pivots,
        "backend": backend != "auto",
    }.items():
        _only_one(max_entropy=max_entropy, **{name: given})
    reading: dict[str, Any] = {"labels": labels, "decimal": decimal, "delimiter": delimiter}
    reading |= {"encoding": encoding, "sheet": sheet, "ignore": ignore, "by": by}
    matrix = read_input(file, "the payoffs, a row a line", formats.read, formats.parse, **reading)
    for line in matrix.notes:
        remark(line)
    if envelope:
        two_action_player(matrix.shape)
    if triangle:
        three_action_players(matrix.shape)
    solving: dict[str, Any] = {"backend": backend}
    explanation = lp.explain(matrix, pivots=pivots, **solving) if explain or pivots else None
    if explanation:
        solution = explanation.solution if exact else _in_floats(explanation)
    else:
        with progress_line() as progress:
            if max_entropy:
                solution = lp.max_entropy(matrix, progress=progress)
            else:
                solution = lp.solve(matrix, exact=exact, progress=progress, **solving)

    if json:
        print_json(_document(matrix, solution, explanation))
    elif latex or markdown:
        shown = explanation or solution
        print(shown.to_latex(standalone=True) if latex else shown.to_markdown(), end="")
    else:
        print(_what_was_read(matrix), explanation or solution, sep="\n\n")
    if output:
        _WRITERS[output.suffix.lower()](matrix, output)
    for path, draw in (plot, "heat_map"), (envelope, "envelope"), (triangle, "triangle"):
        if path:
            getattr(figures, draw)(matrix, solution=solution, path=path)


def _only_one(**flags: bool) -> None:
    if len(given := [f"--{name.replace('_', '-')}" for name in flags if flags[name]]) > 1:
        raise InputError(f"{' and '.join(given)} do not go together; choose one")


def _in_floats(explanation: lp.Explanation) -> lp.Solution:
    """The gap is what rounding opens."""
    exact, cells = explanation.solution, np.array(explanation.payoffs)
    x, y = np.array(exact.row_strategy, float), np.array(exact.column_strategy, float)
    p, q = (np.array(list(map(stored_value, strategy))) for strategy in (x, y))
    value = to_float(exact.value)
    ends = min(p @ cells) / sum(p), stored_value(value), max(cells @ q) / sum(q)
    gap = float_above(max(ends) - min(ends))
    return replace(exact, value=value, row_strategy=x, column_strategy=y, gap=gap)


def _what_was_read(matrix: lp.PayoffMatrix) -> str:
    lines = ["Read a {:,} × {:,} game.".format(*matrix.shape)]
    for side, labels in zip(SIDES, (matrix.row_labels, matrix.column_labels), strict=True):
        if labels:
            lines.append(f"{side.title()} labels: {listing(labels[:_LABELS_SHOWN], len(labels))}")
    if len(lines) == 1:
        lines[0] += " It has no labels."
    return "\n".join(map(cell_text, lines))


def _document(
    matrix: lp.PayoffMatrix, solution: lp.Solution, explanation: lp.Explanation | None
) -> dict[str, Any]:
    keys = ("value", "row_strategy", "column_strategy", "gap", "row_labels", "column_labels")
    document = {key: getattr(solution, key) for key in keys} | {"shape": matrix.shape}
    if explanation:
        parts = ("row_minima", "column_maxima", "saddle_points", "row_payoffs", "column_payoffs")
        document["explanation"] = {key: getattr(explanation, key) for key in parts} | {
            "maximin": explanation.maximin.value,
            "minimax": explanation.minimax.value,
            "removals": explanation.dominance.removals,
            "steps": explanation.steps,
        }
    return document
