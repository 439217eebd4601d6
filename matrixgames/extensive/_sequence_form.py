"""The sequence form (von Stengel, 1996): a game as a matrix no larger than its tree.

A player's sequence is their own actions so far. With perfect recall the last one names it, and
sequence 0 is the empty one. A plan gives each sequence the probability that the player makes all
of it, if let. The expected payoff is then x·Ay in the two plans.
"""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.display import named
from matrixgames._runtime.jit import kernel
from matrixgames._trees.tree import CHANCE, Tree, Whole, alike, for_numbers
from matrixgames.errors import InputError

Places: TypeAlias = NDArray[np.uint32]
"""Unsigned, so that kernels need not test each index for a count from the end."""

_UNSEEN = -1


class Side(NamedTuple):
    """One player's information sets, each after the one that leads to it."""

    starts: Places
    """Each set's first sequence, and then the number of sequences."""
    parents: Places
    """The sequence that leads to each set."""
    payoff_starts: Places
    """Where each of the other player's sequences begins in the next two arrays."""
    payoff_sequences: Places
    payoffs: Floats
    """This player's, times chance's probability, over `SequenceForm.scale`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class SequenceForm:
    sides: tuple[Side, Side]
    matrix: Any
    """A over `scale`, as a sparse array with a row for each of the first player's sequences."""
    scale: Any
    actions: tuple[Whole, Whole]
    """The tree's action that ends each sequence but the empty one."""
    action_count: int
    exact_entries: list[tuple[int, int, Any]] | None
    """The terms of A over `scale`, each with its row and column, if they were asked for."""

    @property
    def size(self) -> int:
        return size_of(self.matrix)

    def behaviour(self, strategies: Any) -> Any:
        """The probability of each of the tree's actions, from each player's by sequence."""
        joined = np.ones(self.action_count, strategies[0].dtype)
        for actions, strategy in zip(self.actions, strategies, strict=True):
            joined[actions] = strategy[1:]
        return joined


def size_of(matrix: Any) -> int:
    """A measure of the work in one pass over a sequence form."""
    return int(matrix.nnz + sum(matrix.shape))


def sequence_form(tree: Tree, exact: bool = False) -> SequenceForm:
    """Refuses a game without perfect recall."""
    choosers = np.where(tree.widths > 1, tree.owners, CHANCE).astype(np.int8)
    chooser_of_action = np.repeat(choosers, tree.widths)
    first, second = (np.flatnonzero(chooser_of_action == p).astype(np.int32) for p in (0, 1))
    sequences = np.zeros(len(chooser_of_action), np.int32)
    for actions in first, second:
        sequences[actions] = np.arange(1, len(actions) + 1)
    chances, gains = tree.exact_numbers if exact else tree.float_numbers
    count, kind = np.count_nonzero(gains), object if exact else float
    rows, columns, terms = (
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.empty(count, kind),
    )
    parents, first_seen = np.full((2, len(choosers)), _UNSEEN, np.int32)
    forgetful = for_numbers(_walk, exact)(
        *(tree.depths, tree.actions, chances, gains, tree.set_of_action, choosers, sequences),
        *(np.zeros((tree.height + 2, 2), np.int32), np.ones(tree.height + 2, kind)),
        *(parents, first_seen, rows, columns, terms),
    )
    if forgetful:
        number = tree.set_of_action[tree.actions[forgetful]]
        raise _imperfect_recall(tree, number, first_seen[number] - 1, forgetful - 1)
    scale = max(terms.max(), -terms.min()) if count else 0
    scale = _rational(scale or 1) if exact else float(scale or 1)
    terms /= scale
    shape = len(first) + 1, len(second) + 1
    matrix = sparse.csr_array((terms.astype(float, copy=False), (rows, columns)), shape=shape)
    entries = list(zip(rows.tolist(), columns.tolist(), terms, strict=True)) if exact else None
    del rows, columns, terms

    def side(player: int, payoffs: Any) -> Side:
        own = choosers == player
        starts = np.cumsum(np.append(1, tree.widths[own]))
        places = starts, parents[own], payoffs.indptr, payoffs.indices
        unsigned = [each.astype(np.uint32) for each in places]
        return Side._make([*unsigned, -payoffs.data if player else payoffs.data])

    return SequenceForm(
        sides=(side(0, matrix.tocsc()), side(1, matrix)),
        matrix=matrix,
        scale=scale,
        actions=(first, second),
        action_count=len(sequences),
        exact_entries=entries,
    )


def _rational(number: Any) -> Any:
    from flint import fmpq

    return fmpq(number)


@kernel
def _walk(
    depths: Whole,
    actions: Whole,
    chances: Any,
    gains: Any,
    set_of_action: Whole,
    choosers: Any,
    sequences: Whole,
    played: Whole,
    reach: Any,
    parents: Whole,
    first_seen: Whole,
    rows: Whole,
    columns: Whole,
    terms: Any,
) -> int:
    """Fill in the sets' parents and the payoff terms. `played` and `reach` go by depth.

    Returns 0, or the first child of a node where a player has forgotten something.
    """
    count = 0
    for node in range(len(depths)):
        level, action = depths[node] + 1, actions[node]
        played[level, 0], played[level, 1] = played[level - 1, 0], played[level - 1, 1]
        reach[level] = reach[level - 1] * chances[node]
        if action != CHANCE and sequences[action]:
            number = set_of_action[action]
            player = choosers[number]
            if parents[number] == _UNSEEN:
                parents[number], first_seen[number] = played[level, player], node
            elif parents[number] != played[level, player]:
                return node
            played[level, player] = sequences[action]
        if gains[node] != 0:
            rows[count], columns[count] = played[level, 0], played[level, 1]
            terms[count] = reach[level] * gains[node]
            count += 1
    return 0


def _imperfect_recall(tree: Tree, number: int, one: int, other: int) -> InputError:
    """The two nodes lie in one set, after different actions of its player."""
    states = tree.states[one], tree.states[other]
    if not tree.rules.has_information_sets:
        return InputError(
            f"several lines of play lead to state {named(states[0])}, and the game has no "
            "information_set, so it hides nothing: use stochastic.solve or stochastic.best_response"
        )
    player = tree.owners[number]
    ways = (_own_actions(tree, player, node) for node in (one, other))
    forgotten = next(pair for pair in zip_longest(*ways) if pair[0] != pair[1])
    first, second = (_deed(tree, action) for action in forgotten)
    return InputError(
        f"imperfect recall: {alike(player, tree.sets.known(number), *states)}, but on the first "
        f"way {first}, and on the second {second}. An information set must keep the player's own "
        "earlier moves, and all that they knew when they made them: if the state does not, give "
        "it a history"
    )


def _own_actions(tree: Tree, player: int, node: int) -> list[int]:
    actions = tree.actions[tree.way_to(node)]
    actions = actions[actions != CHANCE]
    numbers = tree.set_of_action[actions]
    return list(actions[(tree.owners[numbers] == player) & (tree.widths[numbers] > 1)])


def _deed(tree: Tree, action: int | None) -> str:
    if action is None:
        return "made no such choice"
    known = tree.sets.known(tree.set_of_action[action])
    return f"chose {named(tree.choice(action))} knowing {named(known)}"
