"""The simplex method on a game, tableau by tableau, as a course teaches it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from matrixgames._runtime.labels import COLUMN, ROW
from matrixgames._runtime.typeset import Typeset, formula, number, sentence, symbol, typeset
from matrixgames.lp._exact.tableau import Tableau
from matrixgames.lp._matrix import PayoffMatrix, whole_payoffs
from matrixgames.lp._solution import Solution
from matrixgames.lp._working.step import Step

MOST_ACTIONS = 8


def pivot_steps(matrix: PayoffMatrix, solution: Solution) -> Iterator[Step]:
    rows, scale = whole_payoffs(matrix)
    shift = max(1 - min(map(min, rows)), 0)
    tableau = Tableau.at_origin([[payoff + shift for payoff in row] for row in rows])
    history = [tableau.copy()]
    tableau.on_pivot = lambda: history.append(tableau.copy())
    tableau.maximise()
    yield Step(title="The simplex method", lines=tuple(_program(scale, shift)))
    for count, (before, after) in enumerate(pairwise(history), 1):
        yield replace(_pivot(matrix, before, after), title=f"Tableau {count}")
    yield Step(
        title=f"Tableau {len(history)}",
        lines=("The z row has no negative entry, so this tableau is optimal.",),
        table=_table(matrix, tableau),
    )
    yield Step(
        title="From the last tableau",
        lines=tuple(_reading(matrix, tableau, scale, shift, solution)),
    )


def _program(scale: int, shift: int) -> Iterator[str]:
    if scale > 1:
        yield sentence("Multiply every payoff by ", number(scale), ", to make them whole.")
    if shift:
        yield sentence("Add ", number(shift), " to every payoff, to make them positive.")
    game = "the new game" if scale > 1 or shift else "the game"
    yield f"Let y be the column probabilities divided by the value of {game}."
    yield "The column player maximises z, the sum of the y, with no row gaining more than 1."
    yield "Each row has a slack s. The row player's strategy will appear under the slacks."


def _variable(matrix: PayoffMatrix, name: int) -> Typeset:
    if name < 0:
        return symbol("s", matrix._name(ROW, ~name))
    return symbol("y", matrix._name(COLUMN, name))


def _table(matrix: PayoffMatrix, tableau: Tableau) -> tuple[tuple[str, ...], ...]:
    """With a column for every variable, the basic ones too."""
    m, n = matrix.shape
    names = [*range(n), *(~i for i in range(m))]
    table = [("basis", *(_variable(matrix, name) for name in names), "value")]
    for own, line in zip([*tableau.basic, None], tableau.cells, strict=True):
        cells = dict(zip(tableau.nonbasic, line, strict=False)) | {own: tableau.denominator}
        entries = (*(cells.get(name, 0) for name in names), line[-1])
        heading = formula("z") if own is None else _variable(matrix, own)
        table.append((heading, *(number(Fraction(c, tableau.denominator)) for c in entries)))
    return tuple(table)


def _pivot(matrix: PayoffMatrix, before: Tableau, after: Tableau) -> Step:
    (entering,), (leaving,) = {*after.basic} - {*before.basic}, {*before.basic} - {*after.basic}
    row, column = before.basic.index(leaving), before.nonbasic.index(entering)
    costs = before.cells[-1][:-1]
    reason = (
        "it has the most negative entry in the z row"
        if costs[column] == min(costs)
        else "Bland's rule ends the stall"
    )
    ratios = [
        number(Fraction(c[-1], c[column])) if c[column] > 0 else "" for c in before.cells[:-1]
    ]
    table = [
        [*line, ratio]
        for line, ratio in zip(_table(matrix, before), ["ratio", *ratios, ""], strict=True)
    ]
    pivot = number(Fraction(before.cells[row][column], before.denominator))
    place = entering if entering >= 0 else matrix.shape[COLUMN] + ~entering
    table[1 + row][1 + place] = typeset(f"[{pivot}]", rf"\fbox{{{pivot.latex}}}")
    lines = (
        sentence(_variable(matrix, entering), f" enters: {reason}."),
        sentence(
            _variable(matrix, leaving), " leaves: it has the least ratio. Pivot on ", pivot, "."
        ),
    )
    return Step(title="", lines=lines, table=tuple(map(tuple, table)))


def _reading(
    matrix: PayoffMatrix, tableau: Tableau, scale: int, shift: int, solution: Solution
) -> Iterator[str]:
    total = tableau.cells[-1][-1]
    z = Fraction(total, tableau.denominator)
    value = ["1/z", *([" - ", number(shift)] if shift else [])]
    value = ["(", *value, ")/", number(scale)] if scale > 1 else value
    yield sentence(
        "With ", formula("z = ", number(z)), ", the value is ",
        formula("v = ", *value, " = ", number((1 / z - shift) / scale)), ".",
    )  # fmt: skip
    sources = "the z row under the slacks", "the values of the y"
    strategies = []
    for player, weights in enumerate(tableau.weights()):
        strategies.append(
            tuple(Fraction(weights.get(k, 0), total) for k in range(matrix.shape[player]))
        )
        yield f"Divide {sources[player]} by z:"
        parts = ["  "]
        for k, share in enumerate(strategies[player]):
            parts += (
                formula(symbol("pq"[player], matrix._name(player, k)), " = ", number(share)),
                ", ",
            )
        yield sentence(*parts[:-1])
    if strategies != [solution.row_strategy, solution.column_strategy]:
        yield "This equilibrium differs from the one below, and is just as good."
