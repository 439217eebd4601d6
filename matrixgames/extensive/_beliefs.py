"""What an action is worth to a player who knows only the information set."""

import math

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel
from matrixgames._trees.tree import CHANCE, Tree, Whole

_TREMBLE = 1e-12


def action_values(tree: Tree, behaviour: Floats) -> Floats:
    """The first player's expected payoffs from each action on.

    Beliefs follow Bayes's rule. Where play has left the behaviour, all errors are equally likely.
    """
    values, weights, likeliest = np.zeros((3, len(behaviour)))
    _weigh(
        *(tree.depths, tree.actions, *tree.float_numbers, behaviour),
        *(np.empty(len(tree)), np.zeros(tree.height + 2), values, weights, likeliest - np.inf),
    )
    return values / weights


@kernel
def _weigh(
    depths: Whole,
    actions: Whole,
    chances: Floats,
    gains: Floats,
    behaviour: Floats,
    log_reach: Floats,
    by_depth: Floats,
    values: Floats,
    weights: Floats,
    likeliest: Floats,
) -> None:
    for node in range(len(depths)):
        action, level = actions[node], depths[node] + 1
        chance = chances[node] if action == CHANCE else behaviour[action] + _TREMBLE
        log_reach[node] = by_depth[level - 1]
        by_depth[level] = by_depth[level - 1] + math.log(max(chance, 1e-300))
        if action != CHANCE:
            likeliest[action] = max(likeliest[action], log_reach[node])
    by_depth.fill(0.0)
    for node in range(len(depths) - 1, -1, -1):
        action, level = actions[node], depths[node]
        value = gains[node] + by_depth[level + 1]
        by_depth[level + 1] = 0.0
        by_depth[level] += value * (chances[node] if action == CHANCE else behaviour[action])
        if action != CHANCE:
            weight = math.exp(log_reach[node] - likeliest[action])
            values[action] += weight * value
            weights[action] += weight
