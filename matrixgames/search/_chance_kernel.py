"""`_expectimax` as a kernel. Its bounds are floats, rounded outward."""

import math

from matrixgames._model import native
from matrixgames._runtime.raw import word_kernel
from matrixgames.search import _records as records
from matrixgames.search._leaves import estimate, first_payoff, give_up, mover, must_stop
from matrixgames.search._records import Worker
from matrixgames.search._table import NO_PLACE, hash_of, look_up, remember

_ROUNDING = 4e-15
"""Relative to each term of a mean: covers its chance as a float, its product and its sum."""
_BOUNDS, _ESTIMATE = 2**21, 2**22
"""With the depth, the scopes of a state's two entries in the table."""

Prospect = tuple[float, float, float, float]


@word_kernel
def prospect_of(worker: Worker, key: int, depth: int) -> Prospect:
    """Of the state packed at the address `key`."""
    tag, payload = native.unpack_at(worker.ctx, key, worker.width)
    return _search(worker, tag, payload, depth)


@word_kernel
def _search(worker: Worker, tag: int, payload: int, depth: int) -> Prospect:
    ctx, state = worker.ctx, (tag, payload)
    worker.nodes += 1
    moves = native.moves(ctx, state)
    if must_stop(worker):
        return 0.0, 0.0, 0.0, 0.0
    if native.length(moves) == 0:
        result = native.as_float(first_payoff(worker, state))
        return result, result, result, 0.0
    if depth == 0:
        return estimate(worker, state), -math.inf, math.inf, 0.0
    key = native.reserve(ctx, 8 * worker.width)
    if key == 0:
        give_up(worker, records.TOO_DEEP, state)
        return 0.0, 0.0, 0.0, 0.0
    native.pack_at(ctx, state, key, worker.width)
    hashed = hash_of(key, worker.width)
    lower, has_bounds, upper, _, _ = look_up(worker, key, hashed, _BOUNDS + depth)
    best, has_estimate, length, _, _ = look_up(worker, key, hashed, _ESTIMATE + depth)
    if has_bounds and has_estimate:
        return best, lower, upper, length

    sign, first_node, mark = 1.0 - 2.0 * mover(worker, state, moves), worker.nodes, native.mark(ctx)
    for place in range(native.length(moves)):
        move = native.item(moves, place)
        outcomes = native.outcomes(ctx, state, move)
        gain = native.as_float(native.move_payoff(ctx, state, move))
        mean = low = high = steps = total = size = 0.0
        for index in range(native.length(outcomes)):
            child, chance = (
                native.following(outcomes, index),
                native.as_float(native.chance(outcomes, index)),
            )
            found = _search(worker, child[0], child[1], depth - 1)
            mean, steps, total = mean + chance * found[0], steps + chance * found[3], total + chance
            low, high = low + chance * found[1], high + chance * found[2]
            size += _finite_size(found[1]) + _finite_size(found[2])
        if must_stop(worker):
            return 0.0, 0.0, 0.0, 0.0
        native.release(ctx, mark)
        slack = _ROUNDING * (size + abs(gain))
        mean, low, high = (
            gain + mean / total,
            gain + low / total - slack,
            gain + high / total + slack,
        )
        mean, steps = 0.0 if math.isnan(mean) else mean, steps + 1
        is_sooner = (steps < length) == (sign * (mean - worker.par) >= 0)
        if place == 0 or sign * mean > sign * best or (mean == best and is_sooner):
            best, length = mean, steps
        if place == 0:
            lower, upper = low, high
        lower, upper = sign * max(sign * lower, sign * low), sign * max(sign * upper, sign * high)
    nodes = worker.nodes - first_node
    remember(worker, key, hashed, _BOUNDS + depth, (lower, 1, upper, 1, NO_PLACE), nodes)
    remember(worker, key, hashed, _ESTIMATE + depth, (best, 1, length, 1, NO_PLACE), nodes)
    return best, lower, upper, length


@word_kernel
def _finite_size(bound: float) -> float:
    return abs(bound) if math.isfinite(bound) else 0.0
