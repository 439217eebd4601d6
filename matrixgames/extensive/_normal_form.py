"""A small game as a payoff matrix."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import chain, product
from math import lcm, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._model.rules import ConstantSumRules
from matrixgames._trees.tree import Tree
from matrixgames._trees.unfold import unfold
from matrixgames.errors import TooLargeError
from matrixgames.game import Game

if TYPE_CHECKING:
    from matrixgames.extensive._sequence_form import Side
    from matrixgames.lp import PayoffMatrix

MAX_CELLS = 1_000_000
MAX_STRATEGIES = 10_000
_MAX_NODES = 100_000


def payoff_matrix(game: Game[Any, Any]) -> "PayoffMatrix":
    """The first player's exact expected payoffs, with a row or a column for each pure strategy.

    A strategy says nothing of the information sets that it avoids: this is the reduced form.
    """
    from matrixgames.extensive._sequence_form import sequence_form
    from matrixgames.lp import PayoffMatrix

    tree = unfold(
        ConstantSumRules(game), _MAX_NODES, None, plainly=True, for_what="a payoff matrix"
    )
    form = sequence_form(tree, exact=True)
    later = list(map(_sets_after, form.sides))
    height, width = map(_count, later)
    if max(height, width) > MAX_STRATEGIES or height * width > MAX_CELLS:
        raise TooLargeError(
            f"a payoff matrix can have {MAX_STRATEGIES:,} strategies a side and {MAX_CELLS:,} "
            "cells, and this game has more; extensive.solve does not need one"
        )
    rows, columns = map(_pure_strategies, later)
    paid: dict[tuple[int, int], Any] = defaultdict(int)
    for first, second, payoff in form.exact_entries or ():
        paid[first, second] += payoff * form.scale
    denominator = lcm(*(int(payoff.q) for payoff in paid.values()))
    cells, in_rows, in_columns = np.zeros((height, width), object), _users(rows), _users(columns)
    for (first, second), payoff in paid.items():
        cells[in_rows[first][:, None], in_columns[second]] += int(payoff * denominator)
    as_fraction = cache(lambda cell: Fraction(cell, denominator))
    return PayoffMatrix(
        [list(map(as_fraction, row)) for row in cells],
        row_labels=_labels(tree, form.actions[0], rows),
        column_labels=_labels(tree, form.actions[1], columns),
    )


def _sets_after(side: "Side") -> list[list[range]]:
    """For each sequence, the sequences of each set that it leads to."""
    later: list[list[range]] = [[] for _ in range(side.starts[-1])]
    for number, parent in enumerate(side.parents.tolist()):
        later[parent].append(range(*side.starts[number : number + 2]))
    return later


def _count(later: list[list[range]]) -> int:
    """Of pure strategies, or any number past the limit."""
    ways = [1] * len(later)
    for sequence in reversed(range(len(later))):
        count = prod(sum(ways[each] for each in actions) for actions in later[sequence])
        ways[sequence] = min(count, MAX_STRATEGIES + 1)
    return ways[0]


def _pure_strategies(later: list[list[range]]) -> list[tuple[int, ...]]:
    """Each as the sequences that it plays."""
    ways: dict[int, list[tuple[int, ...]]] = {}
    for sequence in reversed(range(len(later))):
        by_set = [
            [(each, *rest) for each in actions for rest in ways.pop(each)]
            for actions in later[sequence]
        ]
        ways[sequence] = [tuple(chain(*parts)) for parts in product(*by_set)]
    return ways[0]


def _users(strategies: list[tuple[int, ...]]) -> dict[int, Any]:
    """For each sequence, the strategies that play it."""
    users = defaultdict(list)
    for number, sequences in enumerate(strategies):
        for sequence in 0, *sequences:
            users[sequence].append(number)
    return {sequence: np.array(own) for sequence, own in users.items()}


def _labels(tree: Tree, actions: Any, strategies: list[tuple[int, ...]]) -> list[str]:
    """A player with one set has just the moves' names."""
    numbers = tree.set_of_action[actions].tolist()
    has_one_set, names = len(set(numbers)) == 1, [""]
    for action, number in zip(actions, numbers, strict=True):
        move = tree.choice(action)
        names.append(str(move) if has_one_set else f"{tree.set_label(number)}: {move}")
    return ["; ".join(names[each] for each in strategy) or "no choice" for strategy in strategies]
