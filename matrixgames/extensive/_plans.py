"""The passes over one player's information sets that the float methods are made of.

A strategy gives each sequence the probability of its last action, and a plan that of all of it.
"""

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames.extensive._sequence_form import Places, Side


def uniform(side: Side) -> Floats:
    return normalised(side, np.ones(side.starts[-1]))


def each_action(side: Side, by_set: np.ndarray) -> np.ndarray:
    """A figure of each set, for each sequence but the empty one."""
    return np.repeat(by_set, np.diff(side.starts))


def normalised(side: Side, weights: np.ndarray) -> np.ndarray:
    """The strategy in proportion to the weights, floats or rationals. Uniform where all are 0."""
    totals = each_action(side, np.add.reduceat(weights, side.starts[:-1]))
    unused = totals == 0
    totals[unused] = each_action(side, np.diff(side.starts))[unused]
    return np.append(np.ones(1, weights.dtype), (weights[1:] + unused.astype(np.int8)) / totals)


def likeliest(side: Side, strategy: Floats) -> Floats:
    """For each sequence, the largest probability in its set."""
    return np.append(1, each_action(side, np.maximum.reduceat(strategy, side.starts[:-1])))


def without_rare(side: Side, strategy: Floats, rare: float) -> Floats:
    """Leave out what is less likely than `rare` times the likeliest action beside it."""
    return normalised(side, np.where(strategy < rare * likeliest(side, strategy), 0, strategy))


def plan_of(side: Side, strategy: Floats, tremble: float = 0.0) -> Floats:
    plan = np.ones(len(strategy))
    realize(side.starts, side.parents, strategy, tremble, plan, plan, 0.0)
    return plan


def payoffs_against(side: Side, other_plan: Floats) -> Floats:
    """What each sequence is paid, leaving out what later actions are paid."""
    values = np.zeros(side.starts[-1])
    add_payoffs(side.payoff_starts, side.payoff_sequences, side.payoffs, other_plan, values)
    return values


def best_reply(side: Side, other_plan: Floats) -> tuple[Floats, Floats]:
    """Each sequence's worth under best play after it, and a pure strategy that plays so."""
    values, strategy = payoffs_against(side, other_plan), np.zeros(side.starts[-1])
    _choose_best(side.starts, side.parents, values, strategy)
    return values, strategy


def stakes(side: Side, other_plan: Floats) -> Floats:
    """For each set, a figure that is 0 just if the other's plan reaches no payoff below it."""
    values, _ = best_reply(side._replace(payoffs=np.abs(side.payoffs)), other_plan)
    return np.add.reduceat(values, side.starts[:-1])


@kernel
def realize(
    starts: Places,
    parents: Places,
    strategy: Floats,
    tremble: float,
    plan: Floats,
    total: Floats,
    weight: float,
) -> None:
    """Set the plan, with `tremble` added to each probability; add it, weighted, to `total`."""
    for number in range(len(parents)):
        reach = plan[parents[number]]
        for sequence in range(starts[number], starts[number + 1]):
            if reach > 0:
                plan[sequence] = reach * (strategy[sequence] + tremble)
                total[sequence] += weight * reach * strategy[sequence]
            else:
                plan[sequence] = 0.0


@kernel
def add_payoffs(
    payoff_starts: Places, sequences: Places, payoffs: Floats, other_plan: Floats, values: Floats
) -> None:
    for other in range(len(other_plan)):
        reach = other_plan[other]
        if reach > 0:
            for entry in range(payoff_starts[other], payoff_starts[other + 1]):
                values[sequences[entry]] += reach * payoffs[entry]


@kernel
def _choose_best(starts: Places, parents: Places, values: Floats, strategy: Floats) -> None:
    for number in range(len(parents) - 1, -1, -1):
        best = starts[number]
        for sequence in range(starts[number], starts[number + 1]):
            if values[sequence] > values[best]:
                best = sequence
        strategy[best] = 1.0
        values[parents[number]] += values[best]
