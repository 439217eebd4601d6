"""What a side can guarantee by announcing its final mix now.

A mix is a vector of whole numbers, so these sums are exact. Any mix gives a true bound; where it
came from affects only how good the bound is.
"""

import numpy as np

from matrixgames._runtime.vectors import (
    Vector,
    first_lane_equal,
    greatest,
    larger,
    least,
    load,
    multiply_add,
    rounded,
    rounded_up,
    smaller,
    store,
    total,
    where_positive,
    zeros_like,
)
from matrixgames._tokens.engine.position import in_hand
from matrixgames._tokens.engine.scores import UNDECIDED
from matrixgames._tokens.engine.simplex import solve_grid
from matrixgames._tokens.engine.worker import (
    LANES,
    UNSOLVED_LEAF,
    Doubles,
    Worker,
    fail,
    inner,
    int64,
)

NO_BOUND = -1000.0
MIX_TOTAL = 5040.0  # divisible by every small denominator, so simple mixes survive rounding
_UNAFFORDABLE = 1000.0
NOT_A_LINE = 1e15


@inner
def guarantee(worker: Worker, side: int, mover: int, mixes: Doubles) -> float:
    """A lower bound on `side`'s own score, or NO_BOUND if its mix cannot reach its goal.

    With the mix fixed, each line is a sum to be kept high enough. The opponent can take from a
    line at most their whole hand times its heaviest empty square. `side` sets aside enough tokens
    to make that good on the second heaviest, and plays them as soon as the opponent touches the
    line, or at any free turn. A line that it reaches first gets the heaviest square instead.

    A repair must be a legal pile. Closing a square touches its line and takes nothing. A pass gives
    `side` a free turn, unless it is the second in a row: then the sums stand as they are.
    """
    other = 1 - side
    hand, threat = in_hand(worker, side), in_hand(worker, other)
    sums = (1.0 - load(worker.is_choice, other)) * NOT_A_LINE
    heaviest = second = all_on_offer = zeros_like(sums)
    mass = 0.0
    for choice in range(worker.choices[side]):
        weight = mixes[side, choice]
        mass += weight
        sums = multiply_add(load(worker.board, other, choice), -weight, sums)
        on_offer = load(worker.vacant, other, choice) * weight
        second = larger(second, smaller(heaviest, on_offer))
        heaviest = larger(heaviest, on_offer)
        all_on_offer = all_on_offer + on_offer
    if threat == 0:
        second = heaviest
    needed = np.floor(worker.goal[side] * mass)
    exposed, repair = sums - _most_taken(worker, threat, heaviest, all_on_offer), second
    preempted = sums - _most_taken(worker, threat, second, all_on_offer - heaviest)
    at_best = multiply_add(second, hand, exposed)
    if side == mover:
        at_best = larger(at_best, multiply_add(heaviest, hand, preempted))
    if first_lane_equal(larger(at_best, needed - 1), needed - 1) < LANES:
        return NO_BOUND  # the whole hand would not save one of the lines

    needed += needed / mass < worker.goal[side]
    budgets = _legal_piles(worker, larger(needed - exposed, 0.0), second)
    cost = total(budgets)
    if side == mover:
        cheaper = _legal_piles(worker, larger(needed - preempted, 1.0), heaviest)
        savings = budgets - cheaper
        saving = greatest(savings)
        if saving > 0:
            cost -= saving
            first = load(worker.unit, first_lane_equal(savings, saving))
            budgets = where_positive(first, cheaper, budgets)
            exposed = where_positive(first, preempted, exposed)
            repair = where_positive(first, heaviest, repair)
    if cost > hand:
        return NO_BOUND
    repaired = smaller(budgets, 1.0)
    spare = np.floor((hand - cost) / max(total(repaired), 1.0))
    piles = smaller(multiply_add(repaired, spare, budgets), worker.max_pile)
    secured = multiply_add(piles, repair, exposed)
    if side != mover and worker.passes[worker.empties]:
        secured = smaller(secured, sums)
    return float(least(secured) / mass)


@inner
def by_mixes(worker: Worker, mover: int, mixes: Doubles) -> float:
    """The bound by which one side's mix decides the test, if either does."""
    for turn in range(2):
        side = mover ^ turn
        bound = guarantee(worker, side, mover, mixes)
        if bound >= worker.goal[side]:
            store(worker.killer_mix, load(mixes, side), side)
            return -bound if side else bound
    return UNDECIDED


@inner
def by_copying(worker: Worker, side: int) -> float:
    """A lower bound for the side that is not to move, if it can answer every move in kind.

    It mixes evenly over two choices whose empty squares face each other, and copies each move on
    one of them to the other, so that no line's sum changes. It answers a move elsewhere with a pass
    or, as those squares are even in number, with the same pile on another of them.
    """
    other, best = 1 - side, NO_BOUND
    if worker.hands[side] < worker.hands[other] or (worker.empties & 1 and not worker.passing):
        return best
    outside = (1.0 - load(worker.is_choice, other)) * NOT_A_LINE
    for one in range(worker.choices[side]):
        for two in range(one):
            unmatched = load(worker.vacant, other, one) - load(worker.vacant, other, two)
            if total(unmatched * unmatched) == 0:
                sums = outside - load(worker.board, other, one) - load(worker.board, other, two)
                best = max(best, least(sums) / 2)
    return best


@inner
def _most_taken(worker: Worker, threat: int, heaviest: Vector, all_on_offer: Vector) -> Vector:
    """From each line: the whole hand on its heaviest square, or a largest pile on every one."""
    return smaller(heaviest * threat, all_on_offer * worker.max_pile)


@inner
def _legal_piles(worker: Worker, shortfall: Vector, weight: Vector) -> Vector:
    """The least pile that makes good each shortfall on a square of this weight."""
    piles = rounded_up(shortfall / larger(weight, 1e-9))
    piles = larger(piles, smaller(shortfall, 1.0) * worker.least)
    return where_positive(piles - worker.max_pile, _UNAFFORDABLE, piles)


@inner
def score_leaf(worker: Worker) -> float:
    """A finished grid's score, or a bound on it that decides the test."""
    for side in range(2):
        sums = (1.0 - load(worker.is_choice, 1 - side)) * NOT_A_LINE
        mass = 0.0
        for choice in range(worker.choices[side]):
            weight = worker.killer_mix[side, choice]
            mass += weight
            sums = multiply_add(load(worker.board, 1 - side, choice), -weight, sums)
        bound = least(sums) / mass
        if bound >= worker.goal[side]:
            return float(-bound if side else bound)
    score, is_solved = solve_grid(worker, 1.0, 0.0)
    if not is_solved:
        fail(worker, int64(UNSOLVED_LEAF))
    winner = int(score < worker.goal[0])
    store(worker.killer_mix, load(worker.mix, winner), winner)
    return score


@inner
def _usable_tokens(worker: Worker, side: int) -> int:
    turns = (worker.empties + 1) // 2 if in_hand(worker, 1 - side) else worker.empties
    return min(in_hand(worker, side), turns * worker.max_pile)


@inner
def estimate(worker: Worker) -> float:
    """The value with the difference of the hands spread over the empty squares. No proof.

    Leaves that grid's mixes in `worker.mix`, rounded to a size at which `guarantee` is exact.
    """
    lead = float(_usable_tokens(worker, int64(0)) - _usable_tokens(worker, int64(1)))
    value = solve_grid(worker, float(worker.empties), lead)[0] / worker.empties
    for side in range(2):
        mix = larger(load(worker.mix, side), 1e-9) * load(worker.is_choice, side)
        store(worker.mix, rounded(mix * (MIX_TOTAL / total(mix))), side)
    return float(value)
