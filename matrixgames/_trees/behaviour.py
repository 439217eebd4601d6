"""A policy as the probability of each of a tree's actions."""

import math
from collections.abc import Container
from typing import Any

import numpy as np

from matrixgames._model.numbers import exact_distribution
from matrixgames._model.policy import Players, Policy, as_mixture, places_among
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import to_flint
from matrixgames._trees.tree import Tree


def behaviour_of(tree: Tree, policy: Policy, players: Container[int], exact: bool) -> Any:
    """In floats, or in FLINT's rationals. The actions of players who are left out get 1.

    The policy is asked in every state, so one that uses what its player cannot see is refused.
    """
    asked = Players(tree.rules, policy)
    behaviour = np.ones(tree.first_action[-1], object if exact else float)
    nodes, numbers = tree.decisions
    for node, number in zip(nodes.tolist(), numbers.tolist(), strict=True):
        state, player, choices = (
            tree.states[node],
            int(tree.owners[number]),
            tree.sets.choices(number),
        )
        if player not in players or len(choices) == 1:
            continue
        moves, weights = zip(*as_mixture(asked.choice(state, player, choices)).pairs(), strict=True)
        if exact:
            place = f"of the policy in state {named(state)}"
            shares = list(map(to_flint, exact_distribution(weights, place.__str__)))
        else:
            total = math.fsum(weights)
            shares = [weight / total for weight in weights]
        own = behaviour[tree.first_action[number] : tree.first_action[number + 1]]
        own.fill(0)
        for action, share in zip(places_among(moves, choices), shares, strict=True):
            own[action] += share
    return behaviour
