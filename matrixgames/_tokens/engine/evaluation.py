"""The learned estimate, for grids that are too large to play out. It proves nothing."""

from matrixgames._tokens.engine.alone import solve_alone
from matrixgames._tokens.engine.guarantee import by_mixes, estimate
from matrixgames._tokens.engine.network import rate_moves, value_output
from matrixgames._tokens.engine.position import in_hand
from matrixgames._tokens.engine.scores import UNDECIDED
from matrixgames._tokens.engine.worker import Worker, inner

VALUE_UNIT = 0.25  # what an output of 1 is worth, in the network's tokens


@inner
def evaluate(worker: Worker, mover: int) -> float:
    """A proven bound that decides the test, if one is at hand, and else the network's estimate.

    A lone player's test is always decided exactly: any error there would reward spending all.
    """
    value = estimate(worker)
    score = by_mixes(worker, mover, worker.mix)
    if score != UNDECIDED:
        return score
    if in_hand(worker, 1 - mover):
        return learned_value(worker, mover, value)
    return solve_alone(worker, mover)


@inner
def learned_value(worker: Worker, mover: int, value: float) -> float:
    """`value`, which `estimate` just gave, plus the mean output over the empty squares."""
    rate_moves(worker, mover, value)
    return value + (1 - 2 * mover) * value_output(worker) * VALUE_UNIT / worker.token_scale
