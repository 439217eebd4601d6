"""What the search's kernels read from the rules: scores as exact floats, and the limits."""

import math

from matrixgames._compiler.values import BOOL, FRACTION
from matrixgames._model import native
from matrixgames._model.native import Value
from matrixgames._model.numbers import CONSTANT_SUM_SLACK
from matrixgames._runtime.atomics import atomic_add, atomic_load
from matrixgames._runtime.raw import word_kernel
from matrixgames.game import BOTH
from matrixgames.search import _records as records
from matrixgames.search._records import Worker

SIMPLE_TERMS = 2**26
"""Two fractions whose terms are below this have different floats."""
_MOST_UNITS = 2.0**32
_ESTIMATE_STEPS = 2.0**12
_NODES_BETWEEN_POLLS = 256


@word_kernel
def give_up(worker: Worker, status: int, state: Value) -> None:
    if worker.status == records.ANSWERED:
        worker.status, worker.culprit_tag, worker.culprit_payload = status, state[0], state[1]


@word_kernel
def must_stop(worker: Worker) -> bool:
    if worker.nodes >= worker.next_poll:
        fresh, worker.reported_nodes = worker.nodes - worker.reported_nodes, worker.nodes
        total = atomic_add(worker.shared, records.NODES, fresh) + fresh
        left = atomic_load(worker.shared, records.NODE_CEILING) - total
        worker.next_poll = worker.nodes + min(left, _NODES_BETWEEN_POLLS)
        entries = atomic_add(worker.shared, records.ENTRIES, worker.new_entries)
        worker.new_entries = 0
        if left <= 0 or atomic_load(worker.shared, records.STOP):
            give_up(worker, records.STOPPED, (0, 0))
        if entries > worker.most_entries:
            give_up(worker, records.TABLE_IS_FULL, (0, 0))
    return worker.status != records.ANSWERED or native.failed(worker.ctx)


@word_kernel
def mover(worker: Worker, state: Value, moves: Value) -> int:
    player = native.player(worker.ctx, state) if native.length(moves) > 1 else 0
    if player == BOTH:
        give_up(worker, records.SIMULTANEOUS, state)
    return max(player, 0)


@word_kernel
def exact_score(worker: Worker, number: Value, state: Value) -> float:
    """A float that compares, and with a scale also adds, just as the number does."""
    size = native.as_float(number)
    if number[0] <= BOOL:
        worker.kinds |= records.MET_WHOLE
        is_exact = abs(size) < 2.0**53
    elif number[0] == FRACTION:
        worker.kinds |= records.MET_FRACTION
        top, bottom = native.item(number, 0)[1], native.item(number, 1)[1]
        is_exact = abs(top) < SIMPLE_TERMS and bottom < SIMPLE_TERMS
    else:
        worker.kinds |= records.MET_FLOAT
        is_exact = True
    if worker.scale:
        units = math.floor(min(max(size * worker.scale, -_MOST_UNITS), _MOST_UNITS) + 0.5)
        is_exact &= abs(units) < _MOST_UNITS and units / worker.scale == size
        worker.culprit_number, size = size if not is_exact else worker.culprit_number, float(units)
    if not is_exact:
        give_up(worker, records.INEXACT, state)
    return size


@word_kernel
def first_payoff(worker: Worker, state: Value) -> Value:
    """Python looks at the first ending, and at any whose payoffs have another sum."""
    payoffs = native.payoffs(worker.ctx, state)
    first = native.as_float(native.item(payoffs, 0))
    second = native.as_float(native.item(payoffs, 1)) if native.length(payoffs) > 1 else -first
    slack = CONSTANT_SUM_SLACK * max(abs(first), abs(second), abs(worker.total))
    if native.length(payoffs) > 2 or not abs(first + second - worker.total) <= slack:
        give_up(worker, records.OTHER_TOTAL, state)
    return native.item(payoffs, 0)


@word_kernel
def estimate(worker: Worker, state: Value) -> float:
    guess = native.as_float(native.apply(worker.ctx, state)) if worker.has_evaluate else 0.0
    if math.isnan(guess):
        give_up(worker, records.BAD_ESTIMATE, state)
    return guess


@word_kernel
def estimated_score(worker: Worker, state: Value) -> float:
    """With a scale it is rounded, so that adding to it is exact."""
    guess = estimate(worker, state)
    if worker.scale and math.isfinite(guess):
        units = min(max(guess * worker.scale, -_MOST_UNITS), _MOST_UNITS)
        return math.floor(units * _ESTIMATE_STEPS + 0.5) / _ESTIMATE_STEPS
    return guess
