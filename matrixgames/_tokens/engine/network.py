"""A small neural network that rates moves. It orders the search and never decides a result.

Rows and columns are described by their tokens and their part in the estimated equilibrium. Each
then hears from the lines that cross it, and a square is rated from its row and its column, with
one output for each amount. The weights serve every grid size; `tools/training` makes them, and a
second set for `evaluation.py`.
"""

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.vectors import (
    Vector,
    larger,
    load,
    multiply_add,
    smaller,
    store,
    zeros_like,
)
from matrixgames._tokens.engine.guarantee import MIX_TOTAL
from matrixgames._tokens.engine.worker import (
    CONTEXT_FEATURES,
    LANES,
    LINE_FEATURES,
    UNITS,
    Singles,
    Worker,
    inner,
    int64,
)

VALUE_OUTPUT, CLOSING_OUTPUT = UNITS - 2, UNITS - 1  # piles use only the first 20
POOL = 2 * LANES  # in each layer, after the lines: the mean line of each kind

# Where each block starts among the rows of `worker.weights`. Most blocks come twice: for the
# mover's lines (kind 0) and for the mover's choices (kind 1).
EMPTIES = 0
CONTEXT = EMPTIES + 20
COUNTS = CONTEXT + CONTEXT_FEATURES
FEATURES = COUNTS + 2 * 64
GATES = FEATURES + 2 * LINE_FEATURES
LINE_TO_LINE = GATES + 2 * 17
POOL_TO_LINE = LINE_TO_LINE + 2 * UNITS
LINE_TO_SQUARE = POOL_TO_LINE + 2 * UNITS
POOL_TO_SQUARE = LINE_TO_SQUARE + 2 * UNITS
SQUARE_TO_AMOUNT = POOL_TO_SQUARE + 2 * UNITS
HAND_TO_AMOUNT = SQUARE_TO_AMOUNT + UNITS
END = HAND_TO_AMOUNT + UNITS


@inner
def amount_output(worker: Worker, amount: int) -> int:
    if worker.knows_closing and not amount:
        return CLOSING_OUTPUT
    return int(amount * worker.token_scale - 0.01)


@inner
def empties_row(worker: Worker) -> int:
    return int(EMPTIES + min(worker.empties, 18 + (worker.empties & 1)))


@inner
def counts_row(worker: Worker, kind: int, line: int) -> int:
    """The weights for a line's numbers of own, opposing and empty squares."""
    return int(COUNTS + 64 * kind + worker.counts[kind, line])


@inner
def gate_row(worker: Worker, mover: int, kind: int, line: int, other: int) -> int:
    """The weights through which a line hears one that crosses it, by the tokens where they meet."""
    tokens = worker.board[mover ^ kind, line, other] * worker.token_scale
    gate = 8 + min(max(tokens + 0.9 * np.sign(tokens), worker.knows_closing - 8.0), 8.0)
    is_closed = (tokens == 0) & (worker.vacant[mover ^ kind, line, other] == 0)
    return int(GATES + 17 * kind + gate * (1 - (worker.knows_closing & is_closed)))


@inner
def _describe(worker: Worker, mover: int, value: float) -> None:
    """Fill in the network's inputs, from the mover's point of view."""
    scale = worker.token_scale
    hand, threat = worker.hands[mover] * scale, worker.hands[1 - mover] * scale
    goal = 0.0 if worker.evaluates else worker.goal[mover] * scale
    margin = (-value if mover else value) * scale - goal
    context = worker.context
    context[0], context[1] = hand / 6, threat / 6
    context[2], context[3] = 2 * (hand - threat) / (hand + threat), 1 / max(threat, scale)
    context[4], context[5] = (
        min(max(goal, -3.0), 3.0),
        (np.sign(goal) + goal / (abs(goal) + 0.1)) / 2,
    )
    context[6], context[7] = min(max(margin, -3.0), 3.0), margin / (abs(margin) + 0.2)
    for kind in range(2):
        crossing = mover ^ kind  # the side whose choices cross the lines of this kind
        own = own_count = opposing = opposing_count = zeros_like(load(worker.unit, 0))
        empty_count = gain = loss = on_offer = heaviest = own
        for index in range(worker.choices[crossing]):
            cells = load(worker.board, 1 - crossing, index) * (2 * kind - 1)
            mine, theirs = larger(cells, 0.0), larger(0.0 - cells, 0.0)
            vacant = load(worker.vacant, 1 - crossing, index)
            weight = worker.mix[crossing, index] * (1 / MIX_TOTAL)
            own, opposing = own + mine, opposing + theirs
            own_count = own_count + smaller(mine, 1.0)
            opposing_count = opposing_count + smaller(theirs, 1.0)
            empty_count = empty_count + vacant
            gain, loss = multiply_add(mine, weight, gain), multiply_add(theirs, weight, loss)
            on_offer = multiply_add(vacant, weight, on_offer)
            heaviest = larger(heaviest, vacant * weight)
        counts = multiply_add(smaller(own_count, 3.0), 4.0, smaller(opposing_count, 3.0))
        store(worker.counts, multiply_add(counts, 4.0, smaller(empty_count, 3.0)), kind)
        features = worker.features
        store(features, own * (scale / 4), kind, 0)
        store(features, opposing * (scale / 4), kind, 1)
        store(features, own / (own + 2 / scale), kind, 2)
        store(features, opposing / (opposing + 2 / scale), kind, 3)
        store(features, gain * scale, kind, 4)
        store(features, loss * scale, kind, 5)
        store(features, on_offer * 2.0, kind, 6)
        store(features, heaviest * 2.0, kind, 7)
        store(features, load(worker.mix, 1 - crossing) * (3 / MIX_TOTAL), kind, 8)


@inner
def _dense(worker: Worker, block: int, inputs: Singles, slot: int) -> Vector:
    """A vector of inputs times a square block of weights, summed in two independent halves."""
    even = odd = zeros_like(load(worker.weights, 0))
    for unit in range(0, UNITS, 2):
        even = multiply_add(load(worker.weights, block + unit), inputs[slot, unit], even)
        odd = multiply_add(load(worker.weights, block + unit + 1), inputs[slot, unit + 1], odd)
    return even + odd


@inner
def _dense_pair(
    worker: Worker, block: int, inputs: Singles, one: int, two: int
) -> tuple[Vector, Vector]:
    """`_dense` of two slots, which share the reading of the weights."""
    even_one = odd_one = even_two = odd_two = zeros_like(load(worker.weights, 0))
    for pair in range(worker.unit_pairs):
        unit = 2 * pair
        even, odd = load(worker.weights, block + unit), load(worker.weights, block + unit + 1)
        even_one = multiply_add(even, inputs[one, unit], even_one)
        even_two = multiply_add(even, inputs[two, unit], even_two)
        odd_one = multiply_add(odd, inputs[one, unit + 1], odd_one)
        odd_two = multiply_add(odd, inputs[two, unit + 1], odd_two)
    return even_one + odd_one, even_two + odd_two


@inner
def rate_moves(worker: Worker, mover: int, value: float) -> None:
    """Fill `worker.logits` for every empty square. `value` is what `estimate` just returned."""
    _describe(worker, mover, value)
    to_lines = _first_layer(worker, mover)
    to_squares = _second_layer(worker, mover, to_lines)
    _square_layer(worker, mover, to_squares)


@inner
def _first_layer(worker: Worker, mover: int) -> Vector:
    """Each line from its own features. Returns what the mean lines tell every line."""
    weights, first = worker.weights, worker.first_layer
    context = load(weights, empties_row(worker))
    for feature in range(CONTEXT_FEATURES):
        context = multiply_add(load(weights, CONTEXT + feature), worker.context[feature], context)
    to_lines = zeros_like(context)
    for kind in range(2):
        count, pool = worker.choices[1 - (mover ^ kind)], zeros_like(context)
        for line in range(count):
            unit = context + load(weights, counts_row(worker, kind, line))
            for feature in range(LINE_FEATURES):
                row = load(weights, FEATURES + LINE_FEATURES * kind + feature)
                unit = multiply_add(row, worker.features[kind, feature, line], unit)
            unit = larger(unit, 0.0)
            store(first, unit, LANES * kind + line)
            pool = pool + unit
        store(first, pool * (1 / count), POOL + kind)
        to_lines = to_lines + _dense(worker, POOL_TO_LINE + UNITS * kind, first, POOL + kind)
    return to_lines


@inner
def _second_layer(worker: Worker, mover: int, to_lines: Vector) -> Vector:
    """Each line from those that cross it. Returns what the mean lines tell every square."""
    first, second = worker.first_layer, worker.second_layer
    to_squares = zeros_like(to_lines)
    for kind in range(2):
        count, start, pool = worker.choices[1 - (mover ^ kind)], LANES * kind, zeros_like(to_lines)
        for slot in range(start, start + count, 2):
            one, two = _dense_pair(worker, LINE_TO_LINE + UNITS * kind, first, slot, slot + 1)
            store(second, one, slot)
            store(second, two, slot + 1)
        for line in range(count):
            unit = to_lines + load(second, start + line)
            for other in range(worker.choices[mover ^ kind]):
                gate = load(worker.weights, gate_row(worker, mover, kind, line, other))
                unit = multiply_add(gate, load(first, LANES * (1 - kind) + other), unit)
            unit = larger(unit, 0.0)
            store(second, unit, start + line)
            pool = pool + unit
        for slot in range(start, start + count, 2):
            one, two = _dense_pair(worker, LINE_TO_SQUARE + UNITS * kind, second, slot, slot + 1)
            store(worker.line_to_square, one, slot)
            store(worker.line_to_square, two, slot + 1)
        store(second, pool * (1 / count), POOL + kind)
        to_squares = to_squares + _dense(worker, POOL_TO_SQUARE + UNITS * kind, second, POOL + kind)
    return to_squares


@inner
def _square_layer(worker: Worker, mover: int, to_squares: Vector) -> None:
    """Each empty square from its two lines, and from that its outputs."""
    squares = worker.vacancies
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        line, choice = (square & 7, square >> 3) if mover else (square >> 3, square & 7)
        unit = load(worker.line_to_square, line) + load(worker.line_to_square, LANES + choice)
        store(worker.square_layer, larger(to_squares + unit, 0.0), square)
    prior = load(worker.weights, HAND_TO_AMOUNT + amount_output(worker, worker.hands[mover]))
    squares = worker.vacancies
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        other = lowest_bit(squares) if squares else square
        squares &= squares - 1
        one, two = _dense_pair(worker, int64(SQUARE_TO_AMOUNT), worker.square_layer, square, other)
        store(worker.logits, one + prior, square)
        store(worker.logits, two + prior, other)


@inner
def value_output(worker: Worker) -> float:
    """After `rate_moves`: the mean of this output over the empty squares."""
    squares, outputs = worker.vacancies, 0.0
    while squares:
        outputs += worker.logits[lowest_bit(squares), VALUE_OUTPUT]
        squares &= squares - 1
    return float(outputs / worker.empties)
