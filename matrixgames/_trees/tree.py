"""A game's tree as arrays, and the faults that listing it can find."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.numbers import float_payoff
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import as_decimal, to_flint
from matrixgames.errors import InputError, TooLargeError

Whole: TypeAlias = NDArray[np.int32]
NodeTick: TypeAlias = Callable[[int], int]
"""Takes the number of nodes listed, when more are to come, and returns the most allowed."""

CHANCE = -1
"""In place of an action: chance leads to this node, or it is the root."""
MAX_DEPTH = 1_000_000
_MOST_CHARACTERS_IN_A_LINE = 200_000_000
"""Of its states' text. States that hold the history would fill memory long before `MAX_DEPTH`."""
_ENUM_MEMBER = re.compile(r"<\w+\.(\w+): [^<>]*>")
PLAYER_NAMES = ("first player", "second player")


class Sets(Protocol):
    """The information sets in the game's own terms, by their numbers."""

    def known(self, number: int, /) -> Hashable:
        """What the game's `information_set` gives there."""

    def choices(self, number: int, /) -> Sequence[Any]: ...

    def find(self, state: Any, player: int, /) -> int | None:
        """The set in which the player has this choice, if play can reach it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Tree:
    """The nodes in prefix order, each with the edge that leads to it.

    An action is one choice at one information set. Actions are numbered set by set, and sets as
    they first appear. Where both players choose, the first does, and then the second, unaware.
    A move with several outcomes leads to a node of its own, from which chance goes on.
    """

    rules: ConstantSumRules
    depths: Whole
    actions: Whole
    chances: Any
    """The edge's probability; 1 for an action. Exact numbers in a list, or an array of floats."""
    gains: Any
    """What the first player is paid on reaching the node, likewise."""
    states: Sequence[Any]
    """Each node's state. The nodes within a move have the state in which it is made."""
    owners: NDArray[np.int8]
    """Each set's player."""
    first_action: Whole
    """Where each set's actions begin, and where the last set's end."""
    sets: Sets
    rounded_chances: InputError | None = None
    """Why no answer can be exact, if some probabilities had to be scaled to sum to 1."""

    def __len__(self) -> int:
        return len(self.depths)

    @property
    def has_exact_numbers(self) -> bool:
        return type(self.gains) is list

    @cached_property
    def widths(self) -> Whole:
        """The number of actions in each set."""
        return np.diff(self.first_action)

    @cached_property
    def set_of_action(self) -> Whole:
        return np.repeat(np.arange(len(self.owners), dtype=np.int32), self.widths)

    @cached_property
    def height(self) -> int:
        return int(self.depths.max())

    @cached_property
    def decisions(self) -> tuple[Any, Whole]:
        """The nodes at which a player moves, and the set of each."""
        nodes = np.flatnonzero((self.depths[1:] > self.depths[:-1]) & (self.actions[1:] != CHANCE))
        return nodes, self.set_of_action[self.actions[nodes + 1]]

    @cached_property
    def set_depths(self) -> Whole:
        """The depth of a node in each set."""
        depths = np.zeros(len(self.owners), np.int32)
        nodes, numbers = self.decisions
        depths[numbers] = self.depths[nodes]
        return depths

    @cached_property
    def float_numbers(self) -> tuple[Floats, Floats]:
        """`chances` and `gains`."""
        gains = self.gains
        float_payoff(
            max(map(abs, gains)) if type(gains) is list else max(gains.max(), -gains.min())
        )
        return np.asarray(self.chances, float), np.asarray(gains, float)

    @cached_property
    def exact_numbers(self) -> tuple[list[Any], list[Any]]:
        """`chances` and `gains` as whole numbers and FLINT's rationals."""
        chances, gains = (
            [number if type(number) is int else to_flint(number) for number in numbers]
            for numbers in (self.chances, self.gains)
        )
        return chances, gains

    def set_label(self, number: int) -> str:
        """An information set as text, in which an enum's members go by their names."""
        known = self.sets.known(number)
        return known if type(known) is str else _ENUM_MEMBER.sub(r"\1", str(known))

    def choice(self, action: int) -> Any:
        number = self.set_of_action[action]
        return self.sets.choices(number)[action - self.first_action[number]]

    def way_to(self, node: int) -> Any:
        """The nodes from the root down to this one."""
        shallowest = np.minimum.accumulate(self.depths[node::-1])
        return node - np.flatnonzero(np.diff(shallowest, prepend=shallowest[0] + 1))[::-1]

    def children(self) -> list[list[int]]:
        below: list[list[int]] = [[] for _ in range(len(self))]
        line: list[int] = []
        for node, depth in enumerate(self.depths.tolist()):
            line[depth:] = [node]
            if depth:
                below[line[-2]].append(node)
        return below

    def paid_so_far(self) -> list[Fraction]:
        """To the first player, from the root down to each node."""
        line, paid = [Fraction(0)], []
        for depth, gain in zip(self.depths.tolist(), self.gains, strict=True):
            line[depth + 1 :] = [line[depth] + as_decimal(gain) if gain else line[depth]]
            paid.append(line[-1])
        return paid

    def edge_labels(self, children: list[int]) -> list[str]:
        """The choices that lead to a node's children, or the states that chance brings.

        Of tuples that have no text of their own, it is the parts in which they differ.
        """
        if self.actions[children[0]] != CHANCE:
            return list(map(str, self.sets.choices(self.set_of_action[self.actions[children[0]]])))
        states = [self.states[child] for child in children]
        if all(isinstance(s, tuple) and type(s).__str__ is object.__str__ for s in states):
            parts = [part for part in zip_longest(*states, fillvalue="") if len(set(part)) > 1]
            if parts:
                return [", ".join(map(str, own)) for own in zip(*parts, strict=True)]
        return list(map(str, states))


def for_numbers(walk: Callable[..., Any], exact: bool) -> Callable[..., Any]:
    """A kernel for floats, or the same function as Python for rationals."""
    return getattr(walk, "py_func", walk) if exact else walk


def alike(player: int, known: Hashable, one: Any, other: Any) -> str:
    where = (
        f"on two ways to state {named(one)}"
        if one == other
        else f"both in state {named(one)} and in state {named(other)}"
    )
    return f"the {PLAYER_NAMES[player]} has the information set {named(known)} {where}"


def different_moves(
    player: int, known: Hashable, one: tuple[Any, Sequence[Any]], other: tuple[Any, Sequence[Any]]
) -> InputError:
    """`one` and `other` are each a state and the player's choices there."""
    return InputError(
        f"different moves within one information set: {alike(player, known, one[0], other[0])}, "
        f"but can choose from {named(list(one[1]))} in one and {named(list(other[1]))} in the other"
    )


def check_line_of_play(states: Sequence[Any], depth: int) -> int:
    """Refuse a line of play that repeats a state, or is too long. Gives the next depth to check."""
    seen = set()
    for state in states:
        if state in seen:
            raise InputError(
                f"play can return to state {named(state)}, so the game has no finite tree; "
                "count the turns in the state and end the game, or, if nothing is hidden, "
                "use stochastic.solve or stochastic.best_response"
            )
        seen.add(state)
    try:
        size = depth * len(repr(states[-1]))
    except (ValueError, RecursionError):  # too long or too deeply nested to print: a history
        size = depth * depth * len("(, )")
    if depth >= MAX_DEPTH or size > _MOST_CHARACTERS_IN_A_LINE:
        raise TooLargeError(
            f"a line of play goes on past {depth:,} moves, more than can be listed; "
            "every line must end, so limit the number of turns"
        )
    return min(depth + depth // 4, MAX_DEPTH)
