"""The equilibrium of a grid, by a simplex method that keeps whole numbers whole.

`scores.py` shows why floats hold them exactly.
"""

from matrixgames._runtime.vectors import (
    first_lane_equal,
    greatest,
    load,
    multiply_add,
    rounded,
    smaller,
    store,
    zeros_like,
)
from matrixgames._tokens.engine.worker import LANES, Worker, inner

_CONSTANT = LANES - 1  # the tableau's lane for the right-hand side
_OBJECTIVE = LANES - 1  # and its row for the value
_SLACK = LANES  # variable `_SLACK + row` is a row's slack; those below are the columns' weights
_GREEDY_PIVOTS = 12  # after these, Bland's rule, which cannot cycle
MAX_PIVOTS = 1000  # more than there are bases; only an inexact tableau could get here


@inner
def solve_grid(worker: Worker, scale: float, filler: float) -> tuple[float, bool]:
    """The value of `scale` times the grid with `filler` on its empty squares.

    Also whether the method finished. Leaves both sides' mixes in `worker.mix`, as whole numbers.
    """
    columns, rows = worker.choices[0], worker.choices[1]
    tableau, is_column = worker.tableau, load(worker.is_choice, 0)

    # Start from the pure maximin column and the row that holds it down.
    floors = (is_column - 0.5) * 1e18
    for row in range(rows):
        line = multiply_add(load(worker.vacant, 0, row), filler, load(worker.board, 0, row) * scale)
        store(tableau, line, row)
        floors = smaller(floors, line)
    maximin = greatest(floors)
    start = first_lane_equal(floors, maximin)
    tight = 0
    for row in range(rows):
        tight = row if tableau[row, start] == maximin else tight
    constant, start_lane = load(worker.unit, _CONSTANT), load(worker.unit, start)
    shift = constant - is_column
    objective = multiply_add(shift, maximin, load(tableau, tight)) - start_lane
    for row in range(rows):
        store(
            tableau, multiply_add(shift, tableau[row, start], load(tableau, row)) - objective, row
        )
        worker.basic[row] = _SLACK + row
    store(tableau, shift + start_lane, tight)
    for column in range(columns):
        worker.nonbasic[column] = column
    worker.basic[tight], worker.nonbasic[start] = start, _SLACK + tight

    denominator, steepest = 1.0, 1.0
    for pivots in range(worker.max_pivots):
        store(tableau, objective, _OBJECTIVE)
        gains = objective * is_column
        steepest = greatest(gains)
        if steepest <= 0:
            break
        entering = first_lane_equal(gains, steepest)
        if pivots >= _GREEDY_PIVOTS:
            for lane in range(columns):
                earlier = worker.nonbasic[lane] < worker.nonbasic[entering]
                if earlier and tableau[_OBJECTIVE, lane] > 0:
                    entering = lane
        leaving, shortest = 0, 1e300
        for row in range(rows):
            rate = -tableau[row, entering]
            step = tableau[row, _CONSTANT] / rate if rate > 0 else 1e300
            wins_tie = (step == shortest) & (worker.basic[row] < worker.basic[leaving])
            leaving = row if (step < shortest) | wins_tie else leaving
            shortest = min(step, shortest)

        pivot, inverse = -tableau[leaving, entering], 1 / denominator
        lane_mask = load(worker.unit, entering)
        pivot_row = multiply_add(lane_mask, -denominator, load(tableau, leaving))
        gain = tableau[_OBJECTIVE, entering]
        objective = rounded(multiply_add(pivot_row, gain, objective * pivot) * inverse)
        for row in range(rows):
            updated = multiply_add(pivot_row, tableau[row, entering], load(tableau, row) * pivot)
            store(tableau, rounded(updated * inverse), row)
        store(tableau, multiply_add(lane_mask, pivot, pivot_row), leaving)
        denominator = pivot
        swapped = worker.basic[leaving]
        worker.basic[leaving], worker.nonbasic[entering] = worker.nonbasic[entering], swapped

    column_mix = row_mix = zeros_like(objective)
    for row in range(rows):
        variable = worker.basic[row]
        weight = tableau[row, _CONSTANT] * (variable < _SLACK)
        column_mix = multiply_add(load(worker.unit, variable % _SLACK), weight, column_mix)
    for lane in range(columns):
        variable = worker.nonbasic[lane]
        weight = -tableau[_OBJECTIVE, lane] * (variable >= _SLACK)
        row_mix = multiply_add(load(worker.unit, variable % _SLACK), weight, row_mix)
    store(worker.mix, column_mix, 0)
    store(worker.mix, row_mix, 1)
    return float(tableau[_OBJECTIVE, _CONSTANT] / denominator), steepest <= 0
