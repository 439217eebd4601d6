"""A game or a chain written out as arrays: states have moves, and moves have edges."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given
from matrixgames.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]
Item = TypeVar("Item")

LEAST_CHANCE = 1e-300
"""The float that stands for any positive probability below it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Graph:
    """State s has moves `first_move[s]:first_move[s + 1]`, and likewise each move has edges."""

    states: Sequence[Any]
    numbers: Mapping[Any, int]
    first_move: Indices
    first_edge: Indices
    targets: Indices
    codes: Indices
    """Edge e's probability was given as `spellings[codes[e]]`, and is positive."""
    spellings: Sequence[Any] | NDArray[Any]
    floats: Floats
    """Each spelling as a float."""

    @cached_property
    def chances(self) -> Floats:
        """Each edge's probability, scaled so that each move's sum to 1."""
        chances = self.floats[self.codes]
        chances /= np.repeat(run_sums(chances, self.first_edge), np.diff(self.first_edge))
        return chances

    def __len__(self) -> int:
        return len(self.first_move) - 1

    def number(self, state: object) -> int:
        try:
            return self.numbers[state]
        except (KeyError, TypeError):
            raise InputError(
                f"{named(state)} is not a state that can be reached from the start"
            ) from None

    def edge_starts(self) -> Indices:
        """Where each state's edges begin, over all its moves."""
        return self.first_edge[self.first_move]

    def endings(self) -> Indices:
        return np.flatnonzero(np.diff(self.first_move) == 0)

    def state_of_move(self, move: int) -> Any:
        return self.states[int(np.searchsorted(self.first_move, move, side="right")) - 1]


@dataclass(frozen=True, kw_only=True, eq=False)
class GameGraph(Graph):
    """With who chooses, and what is paid. Few payoffs are distinct, so each is kept once."""

    players: Indices
    """Of each state: 0, 1 or `BOTH`; and 0 where there is no choice."""
    columns: Indices
    """Where both choose: how many choices the second has. The moves then run row by row."""
    payoff_codes: Indices
    """The i-th of `endings()` pays `payoffs[payoff_codes[i]]`."""
    payoffs: Sequence[tuple[Given, ...]]
    move_payoff_codes: Indices
    """Move m pays `move_payoffs[move_payoff_codes[m]]`. Empty if the game has no `move_payoff`."""
    move_payoffs: Sequence[Given]


def offsets(counts: Indices) -> Indices:
    """Where runs of these lengths begin, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def run_sums(items: Floats, starts: Indices) -> Floats:
    filled = np.diff(starts) > 0
    sums = np.zeros(len(filled))
    sums[filled] = np.add.reduceat(items, starts[:-1][filled])
    return sums


def run_numbers(starts: Indices) -> Indices:
    """For each item, the run that it belongs to."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def gather(starts: Indices, runs: Indices) -> tuple[Indices, Indices]:
    """The items of some runs, one run after another, and where each run begins among them."""
    counts = starts[runs + 1] - starts[runs]
    begins = offsets(counts)
    return np.repeat(starts[runs] - begins[:-1], counts) + np.arange(begins[-1]), begins


class ByState(Mapping[Any, Item], Generic[Item]):
    """A read-only mapping from states, which spares a large chain a dictionary."""

    def __init__(self, graph: Graph, item: Callable[[int], Item]) -> None:
        self._graph, self._item = graph, item

    def __getitem__(self, state: object) -> Item:
        return self._item(self._graph.numbers[state])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._graph.states)

    def __len__(self) -> int:
        return len(self._graph)

    def __repr__(self) -> str:
        return repr(dict(self)) if len(self) <= 100 else f"<a mapping of {len(self):,} states>"
