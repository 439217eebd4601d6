"""The gradient of the move-ordering network: `network.rate_moves`, backwards."""

from typing import Any

import numpy as np

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.vectors import (
    Vector,
    load,
    store,
    total,
    where_positive,
    zeros_like,
)
from matrixgames._token_board.limits import MAX_SIDE
from matrixgames._tokens.engine import network
from matrixgames._tokens.engine.evaluation import VALUE_UNIT, learned_value
from matrixgames._tokens.engine.guarantee import estimate
from matrixgames._tokens.engine.network import (
    POOL,
    amount_output,
    counts_row,
    gate_row,
)
from matrixgames._tokens.engine.position import pile_of, set_position
from matrixgames._tokens.engine.worker import (
    CONTEXT_FEATURES,
    LANES,
    LINE_FEATURES,
    UNITS,
    WEIGHT_ROWS,
    Worker,
    entry_point,
    inner,
    int64,
)

_VALUE_WEIGHT = 12.0  # of its Huber loss, against the softmax
_EASE_WEIGHT = 1.0

# A position, a test of it, and a move that won the test for the mover.
SAMPLE = np.dtype(
    [
        ("cells", "i1", (MAX_SIDE, MAX_SIDE)),
        ("shape", "i1", (2,)),
        ("tokens", "i1", (2,)),
        ("mover", "i1"),
        ("move", "i2"),
        ("threshold", "f8"),
        ("value", "f8"),  # for the weights that evaluate; for those that know closing, the ease
    ],
    align=True,
)

# The loss's slope along the weights and along each layer's units.
SLOPES = np.dtype(
    [
        ("weights", "f4", (WEIGHT_ROWS, UNITS)),
        ("first_layer", "f4", (2 * LANES + 2, UNITS)),
        ("line_to_square", "f4", (2 * LANES, UNITS)),
        ("scratch", "f4", (UNITS,)),
    ]
)


@inner
def _add(field: Any, row: int, change: Vector) -> None:
    store(field, load(field, row) + change, row)


@inner
def _dense_backwards(
    worker: Worker, slopes: Any, block: int, inputs: Any, slot: int, slope: Vector
) -> Vector:
    for unit in range(UNITS):
        _add(slopes.weights, block + unit, slope * inputs[slot, unit])
        slopes.scratch[unit] = total(load(worker.weights, block + unit) * slope)
    return load(slopes.scratch)


@inner
def _squares_backwards(worker: Worker, slopes: Any, mover: int, move: int, error: float) -> float:
    """From the softmax over all moves, and from the value, back to `slopes.line_to_square`.

    `error` is the loss's slope along the mean value output. Returns the softmax's loss, which
    is 0 without a move.
    """
    last_output, target = (
        amount_output(worker, worker.hands[mover]),
        amount_output(worker, pile_of(move)),
    )
    squares = range(8 * worker.choices[1])
    chosen = move & 63 if move else lowest_bit(worker.vacancies)
    reference, mass = worker.logits[chosen, target], 0.0
    for square in squares:
        for lane in range(UNITS if (worker.vacancies >> square) & 1 else 0):
            logit = min(worker.logits[square, lane] - reference, 30)
            is_move = lane <= last_output or lane == amount_output(worker, int64(0))
            worker.logits[square, lane] = np.exp(logit) if move and is_move else 0
            mass += worker.logits[square, lane]
    worker.logits[chosen, target] -= mass
    mass = mass if move else 1.0
    for square in squares:
        if (worker.vacancies >> square) & 1:
            worker.logits[square, network.VALUE_OUTPUT] = error * mass / worker.empties
            slope = load(worker.logits, square) * (1 / mass)
            _add(slopes.weights, network.HAND_TO_AMOUNT + last_output, slope)
            block = int64(network.SQUARE_TO_AMOUNT)
            slope = _dense_backwards(worker, slopes, block, worker.square_layer, square, slope)
            slope = where_positive(load(worker.square_layer, square), slope, 0.0)
            _add(slopes.line_to_square, square & 7 if mover else square >> 3, slope)
            _add(slopes.line_to_square, LANES + (square >> 3 if mover else square & 7), slope)
    return float(np.log(mass))


@inner
def _lines_backwards(worker: Worker, slopes: Any, mover: int) -> None:
    first, second = worker.first_layer, worker.second_layer
    to_squares = to_lines = context = zeros_like(load(first, 0))
    for line in range(LANES):
        to_squares = to_squares + load(slopes.line_to_square, line)

    for kind in range(2):
        count, block = worker.choices[1 - (mover ^ kind)], network.POOL_TO_SQUARE + UNITS * kind
        pool = _dense_backwards(worker, slopes, block, second, POOL + kind, to_squares) / count
        for line in range(count):
            slot, block = LANES * kind + line, network.LINE_TO_SQUARE + UNITS * kind
            slope = _dense_backwards(
                worker, slopes, block, second, slot, load(slopes.line_to_square, slot)
            )
            slope = where_positive(load(second, slot), slope + pool, 0.0)
            to_lines, block = to_lines + slope, network.LINE_TO_LINE + UNITS * kind
            _add(
                slopes.first_layer,
                slot,
                _dense_backwards(worker, slopes, block, first, slot, slope),
            )
            for other in range(worker.choices[mover ^ kind]):
                gate, heard = gate_row(worker, mover, kind, line, other), LANES * (1 - kind) + other
                _add(slopes.weights, gate, slope * load(first, heard))
                _add(slopes.first_layer, heard, slope * load(worker.weights, gate))

    for kind in range(2):
        count, block = worker.choices[1 - (mover ^ kind)], network.POOL_TO_LINE + UNITS * kind
        pool = _dense_backwards(worker, slopes, block, first, POOL + kind, to_lines) / count
        for line in range(count):
            slot = LANES * kind + line
            slope = where_positive(load(first, slot), load(slopes.first_layer, slot) + pool, 0.0)
            context = context + slope
            _add(slopes.weights, counts_row(worker, kind, line), slope)
            for feature in range(LINE_FEATURES):
                row = network.FEATURES + LINE_FEATURES * kind + feature
                _add(slopes.weights, row, slope * worker.features[kind, feature, line])

    _add(slopes.weights, network.empties_row(worker), context)
    for feature in range(CONTEXT_FEATURES):
        _add(slopes.weights, network.CONTEXT + feature, context * worker.context[feature])


@entry_point
def accumulate_slopes(workers: Any, all_slopes: Any, samples: Any) -> float:
    """Add the samples' slopes to `all_slopes[0].weights`. Returns their summed loss."""
    worker, slopes, loss = workers[0], all_slopes[0], 0.0
    for index in range(len(samples)):
        sample = samples[index]
        mover = int64(sample.mover)
        cells = sample.cells[: sample.shape[0], : sample.shape[1]]
        set_position(worker, cells, sample.tokens[0], sample.tokens[1], int64(0))
        worker.goal[0], worker.goal[1] = sample.threshold, -sample.threshold
        error = 0.0
        if worker.evaluates:
            error = (1 - 2 * mover) * (
                learned_value(worker, mover, estimate(worker)) - sample.value
            )
            error = _VALUE_WEIGHT * min(max(error * worker.token_scale / VALUE_UNIT, -1.0), 1.0)
        else:
            network.rate_moves(worker, mover, estimate(worker))
        if worker.knows_closing:
            error = _EASE_WEIGHT * min(max(network.value_output(worker) - sample.value, -3.0), 3.0)
        nothing = zeros_like(load(slopes.scratch))
        for slot in range(2 * LANES):
            store(slopes.line_to_square, nothing, slot)
            store(slopes.first_layer, nothing, slot)
        loss += _squares_backwards(worker, slopes, mover, int64(sample.move), error)
        _lines_backwards(worker, slopes, mover)
    return loss
