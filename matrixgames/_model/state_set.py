"""Packed states, numbered in the order in which they come."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from matrixgames._model import native
from matrixgames._model.graph import Indices
from matrixgames._model.limits import OutgrownError
from matrixgames._runtime.hashing import mix_in, spread
from matrixgames._runtime.intrinsics import prefetch
from matrixgames._runtime.jit import kernel

if TYPE_CHECKING:  # so that an edit to the compiler leaves these kernels cached
    from matrixgames._model.machine import Machine

NEW = -1
_AHEAD = 12
_GREATEST_LOAD = 0.6


class StateSet(Sequence[Any]):
    """State n is `words[n]`. `slots` is a hash table of numbers. Only `add` changes either."""

    def __init__(self, machine: "Machine") -> None:
        self._machine, self.count_so_far = machine, 0
        self.words = np.zeros((0, machine.width), np.int64)
        self.slots = np.full(1024, NEW, np.int32)

    def __len__(self) -> int:
        return self.count_so_far

    def __getitem__(self, number: Any) -> Any:
        taken = range(len(self))[number]
        if isinstance(taken, range):
            return [self[each] for each in taken]
        return self._machine.unpack(self.words[taken])

    def __contains__(self, state: object) -> bool:
        return state in StateNumbers(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def has_repeats(self) -> bool:
        """Are two states equal in Python, though of different classes?"""
        return self._machine.may_repeat and len(set(self)) < len(self)

    def find(self, state: Any) -> int:
        number = np.full(1, NEW, np.int32)
        try:
            find_all(self.words, self.slots, self._machine.pack(state, exactly=False)[None], number)
        except OutgrownError:
            return NEW
        return int(number[0])

    def repack(self, machine: "Machine") -> None:
        """Move to another layout. If a state outgrows it, nothing changes."""
        words = np.empty((len(self.words), machine.width), np.int64)
        if machine.symbols is self._machine.symbols:
            old, new = self._machine.context(), machine.context()
            _repack(old.address, new.address, self.words[: len(self)], words)
            new.check()
        else:  # another program numbers its atoms and classes otherwise
            for number in range(len(self)):
                words[number] = machine.pack(self[number])
        self._machine, self.words = machine, words
        self.slots[:] = NEW
        _fill_slots(self.words[: len(self)], self.slots)

    def make_room(self, more: int) -> None:
        needed = len(self) + more
        if needed > len(self.words):
            old, self.words = (
                self.words[: len(self)],
                np.empty((3 * needed, self._machine.width), np.int64),
            )
            self.words[: len(self)] = old
        if needed > _GREATEST_LOAD * len(self.slots):
            size = 1 << int(needed / _GREATEST_LOAD).bit_length()
            del self.slots
            self.slots = np.full(size, NEW, np.int32)
            _fill_slots(self.words[: len(self)], self.slots)

    def add(self, states: Indices, numbers: Indices) -> None:
        """Number those of the packed states whose number is `NEW`."""
        self.make_room(int(np.count_nonzero(numbers == NEW)))
        self.count_so_far = add_all(self.words, self.slots, len(self), states, numbers)


class StateNumbers(Mapping[Any, int]):
    def __init__(self, states: StateSet) -> None:
        self._states = states

    def __getitem__(self, state: Any) -> int:
        if (number := self._states.find(state)) == NEW:
            raise KeyError(state)
        return number

    def __iter__(self) -> Iterator[Any]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ({state: number for number, state in enumerate(self._states)},)


@kernel(_nrt=False)
def _repack(old: int, new: int, words: Indices, repacked: Indices) -> None:
    bottom = native.mark(old)
    for number in range(len(words)):
        native.release(old, bottom)
        native.pack(new, native.unpack(old, words[number]), repacked[number])
        if native.failed(new):
            return


@kernel(inline="always")
def _home(states: Indices, index: int, slots: Indices) -> int:
    mixed = 0
    for word in range(states.shape[1]):
        mixed = mix_in(mixed, states[index, word])
    return spread(mixed, 33) & (len(slots) - 1)


@kernel(inline="always")
def _slot(words: Indices, slots: Indices, states: Indices, index: int) -> int:
    """Of the state, or the free one in which it belongs."""
    slot = _home(states, index, slots)
    while slots[slot] != NEW:
        difference = 0
        for word in range(states.shape[1]):
            difference |= words[slots[slot], word] ^ states[index, word]
        if difference == 0:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel(inline="always")
def _prefetch_ahead(words: Indices, slots: Indices, states: Indices, index: int) -> None:
    """First a later state's slot, and nearer its turn the state that is in that slot."""
    if index + 2 * _AHEAD < len(states):
        prefetch(slots, _home(states, index + 2 * _AHEAD, slots))
        likely = slots[_home(states, index + _AHEAD, slots)]
        prefetch(words, max(likely, 0) * states.shape[1])


@kernel(_nrt=False)
def find_all(words: Indices, slots: Indices, states: Indices, numbers: Indices) -> None:
    for index in range(len(numbers)):
        _prefetch_ahead(words, slots, states, index)
        numbers[index] = slots[_slot(words, slots, states, index)]


@kernel(_nrt=False)
def add_all(words: Indices, slots: Indices, count: int, states: Indices, numbers: Indices) -> int:
    """Gives the new count of states. There must be room."""
    for index in range(len(numbers)):
        _prefetch_ahead(words, slots, states, index)
        if numbers[index] == NEW:
            slot = _slot(words, slots, states, index)
            if slots[slot] == NEW:
                for word in range(states.shape[1]):
                    words[count, word] = states[index, word]
                slots[slot], count = count, count + 1
            numbers[index] = slots[slot]
    return count


@kernel(_nrt=False)
def _fill_slots(words: Indices, slots: Indices) -> None:
    for number in range(len(words)):
        if number + _AHEAD < len(words):
            prefetch(slots, _home(words, number + _AHEAD, slots))
        slot = _home(words, number, slots)
        while slots[slot] != NEW:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = number
