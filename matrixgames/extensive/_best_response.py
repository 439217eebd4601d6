"""The check of every answer: a best response, found on the game's tree itself.

It shares no code with the solvers, and never sees the sequence form that they work on.
"""

from typing import Any

import numpy as np

from matrixgames._runtime.jit import kernel
from matrixgames._runtime.numbers import Value, to_fraction
from matrixgames._trees.tree import CHANCE, Tree, Whole, for_numbers

_ROUNDING = 2.0**-52


def respond(tree: Tree, behaviour: Any, player: int) -> tuple[Value, Whole]:
    """The first player's payoff when `player` replies best, and the reply's action in each set.

    `behaviour` has the probability of each action, as floats or as FLINT's rationals. In floats,
    rounding is counted in the responder's favour, so the payoff is a true bound. The game must
    have perfect recall.
    """
    exact = behaviour.dtype == object
    # Each edge above a payoff rounds a product, a probability, and the sum that scaled that.
    roundings = (tree.height + 1) * (int(tree.widths.max(initial=0)) + 4)
    best = np.zeros(len(tree.owners), np.int32)
    gain = for_numbers(_best_gain, exact)(
        *(tree.depths, tree.actions, *(tree.exact_numbers if exact else tree.float_numbers)),
        *(tree.set_of_action, tree.first_action, (tree.owners == player) & (tree.widths > 1)),
        *(behaviour, -1 if player else 1, 0 if exact else _ROUNDING, roundings),
        np.ones(tree.height + 2, behaviour.dtype),
        np.full(tree.height + 2, len(behaviour), np.int32),
        np.zeros(len(tree.owners), np.int32),
        np.zeros(len(behaviour) + 1, behaviour.dtype),
        best,
    )
    value = -gain if player else gain
    return to_fraction(value) if exact else float(value) + 0.0, best


def bounds_of(tree: Tree, behaviour: Any) -> tuple[Value, Value]:
    """What the first player's strategy secures, and what the second's concedes at most."""
    return respond(tree, behaviour, 1)[0], respond(tree, behaviour, 0)[0]


@kernel
def _best_gain(
    depths: Whole,
    actions: Whole,
    chances: Any,
    gains: Any,
    set_of_action: Whole,
    first_action: Whole,
    responds: Any,
    behaviour: Any,
    sign: int,
    rounding: float,
    roundings: int,
    weight: Any,
    last_choice: Whole,
    choice_before: Whole,
    worth: Any,
    best: Whole,
) -> Any:
    """Credit each payoff to the responder's last action above it, then choose from the bottom up.

    `weight` and `last_choice` go by depth. The last place in `worth` is for no action yet.
    """
    for node in range(len(depths)):
        level, action = depths[node] + 1, actions[node]
        weight[level], last_choice[level] = weight[level - 1], last_choice[level - 1]
        if action == CHANCE:
            weight[level] *= chances[node]
        elif responds[set_of_action[action]]:
            choice_before[set_of_action[action]] = last_choice[level]
            last_choice[level] = action
        else:
            weight[level] *= behaviour[action]
        if gains[node] != 0 and weight[level] != 0:
            gain = sign * weight[level] * gains[node]
            total = worth[last_choice[level]] + gain
            worth[last_choice[level]] = total + rounding * (abs(total) + roundings * abs(gain))
    for number in range(len(responds) - 1, -1, -1):
        best[number] = first_action[number]
        if responds[number]:
            for action in range(first_action[number], first_action[number + 1]):
                if worth[action] > worth[best[number]]:
                    best[number] = action
            total = worth[choice_before[number]] + worth[best[number]]
            worth[choice_before[number]] = total + rounding * abs(total)
    return worth[len(worth) - 1]
