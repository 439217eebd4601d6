"""Listing every state that play can reach, a block of states at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from matrixgames._model.compiled import is_compiled
from matrixgames._model.graph import GameGraph, Graph, Indices
from matrixgames._model.plain_lister import (
    EDGES_IN_A_BLOCK,
    GameLister,
    out_of_memory,
    told_if_memory_ends,
)
from matrixgames._model.rules import Rules
from matrixgames._model.slips import check_repeatable
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.ticks import check_progress
from matrixgames.progress import Progress, ProgressCallback

Block = TypeVar("Block", bound=Graph, covariant=True)

_BYTES_TO_SOLVE_A_STATE = 60
_BYTES_TO_SOLVE_AN_EDGE = 8


class Lister(Protocol[Block]):
    """Numbers states as it meets them. The start is state 0."""

    block_size: int
    """How many states are best expanded at once."""

    @property
    def states(self) -> Sequence[Any]: ...

    @property
    def numbers(self) -> Mapping[Any, int]: ...

    def expand(self, numbers: Indices) -> Block:
        """The moves and edges of just these states. Its `targets` are numbers among all states."""

    def explore(self, first: int) -> Block:
        """The same for a run of states from `first` on, which may take in some that it meets."""


def game_lister(rules: Rules, *, max_states: int, threads: int | None = None) -> Lister[GameGraph]:
    """Under plain `Rules`, a graph's `players` may be any."""
    check_repeatable(rules.game)
    if is_compiled(rules.game):
        from matrixgames._model.compiled_lister import CompiledLister

        return CompiledLister(rules, max_states, threads)
    return GameLister(rules, max_states)


def blocks(lister: Lister[Block], progress: ProgressCallback | None) -> Iterator[Block]:
    """Expand every state once, in the order of their numbers."""
    check_progress(progress)
    done = free = checked = edges = 0
    while done < len(lister.states):
        with told_if_memory_ends(lister.states):
            block = lister.explore(done)
        yield block
        done, edges = done + len(block), edges + len(block.targets)
        if progress:
            progress(Progress(message=f"listing states: {len(lister.states):,}", done=done))
        is_due = done - checked >= lister.block_size or edges >= EDGES_IN_A_BLOCK
        if is_due and done < len(lister.states):
            # Leave room to solve, and for another block: states that hold a history grow fast.
            free, earlier, checked, edges = available_memory(), free, done, 0
            if max(_BYTES_TO_SOLVE_A_STATE * len(lister.states), 2 * (earlier - free)) > free:
                raise out_of_memory(lister.states)


def list_states(lister: Lister[Block], progress: ProgressCallback | None) -> Block:
    """The whole graph."""
    joined: dict[str, _GrowingArray] = {}
    for block in blocks(lister, progress):
        for field in fields(block):
            part = getattr(block, field.name)
            if field.name != "floats" and isinstance(part, np.ndarray):
                array = joined.setdefault(field.name, _GrowingArray(part.dtype))
                with told_if_memory_ends(lister.states):
                    array.extend(part, is_offsets=field.name.startswith("first_"))
    if _BYTES_TO_SOLVE_AN_EDGE * joined["targets"].size > available_memory():
        raise out_of_memory(lister.states)
    return replace(block, **{name: array.finished() for name, array in joined.items()})  # type: ignore[arg-type]


class _GrowingArray:
    """Its spare room is never touched, so costs nothing. Fresh arrays, unlike resized ones, get
    huge pages."""

    def __init__(self, kind: np.dtype[Any]) -> None:
        self._items, self.size = np.zeros(0, kind), 0

    def extend(self, part: Indices, *, is_offsets: bool) -> None:
        if is_offsets and self.size:
            part = part[1:] + self._items[self.size - 1]
        end = self.size + len(part)
        if end > len(self._items):
            old, self._items = self._items[: self.size], np.empty(3 * end, self._items.dtype)
            self._items[: self.size] = old
        self._items[self.size : end], self.size = part, end

    def finished(self) -> Indices:
        self._items.resize(self.size, refcheck=False)
        return self._items
