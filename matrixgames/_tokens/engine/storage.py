"""The memory that the kernels work in: the workers' records and the growing table."""

from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.budget import Budget
from matrixgames._runtime.machine import available_memory
from matrixgames._token_board.limits import MAX_TOKENS
from matrixgames._token_board.variant import STANDARD, Variant
from matrixgames._tokens.engine.simplex import MAX_PIVOTS
from matrixgames._tokens.engine.table import KEY, WAYS, export_entries, import_entries
from matrixgames._tokens.engine.worker import UNITS, WORKER

Entries: TypeAlias = NDArray[np.int64]

_FIRST_BUCKETS = 256
_GROWTH = 4
_BUCKETS_MOVED_AT_ONCE = 1 << 15
_MOST_BUCKETS = 1 << 31
_CACHE_LINE = 64
_NO_BURDEN = 1 << 24  # bytes


def aligned_zeros(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    size = count * dtype.itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype)


def weights_file(purpose: str) -> Path:
    return Path(__file__).with_name("weights") / f"{purpose}.npy"


@cache
def shipped_weights(purpose: str = "ordering") -> NDArray[np.float32]:
    weights: NDArray[np.float32] = np.load(weights_file(purpose)).astype(np.float32)
    return weights


def new_worker(
    weights: NDArray[np.float32], rules: Variant = STANDARD, purpose: str = "ordering"
) -> NDArray[Any]:
    """An array of one record, which is how a kernel takes it."""
    worker = aligned_zeros(1, WORKER)
    worker["weights"], worker["max_pivots"] = weights, MAX_PIVOTS
    worker["evaluates"], worker["knows_closing"] = purpose == "evaluation", purpose == "closing"
    worker["unit_pairs"] = UNITS // 2
    worker["min_pile"], worker["least"] = rules.min_pile, max(1, rules.min_pile)
    worker["max_pile"] = min(rules.max_pile or MAX_TOKENS, MAX_TOKENS)
    worker["passing"] = rules.passing
    return worker


class Table:
    """A transposition table that starts small, and with its next size fits in `memory` bytes."""

    def __init__(self, squares: int, memory: int) -> None:
        self.key_words = -(-squares // 8)
        self.entry_words = KEY + self.key_words
        self._bucket_words = 1 + WAYS * self.entry_words
        affordable = memory // (8 * self._bucket_words) * _GROWTH // (_GROWTH + 1)
        self._most_buckets = min(affordable, _MOST_BUCKETS)
        self._steps_left = 0
        while self._most_buckets // _GROWTH ** (self._steps_left + 1) >= _FIRST_BUCKETS:
            self._steps_left += 1
        self.buckets = self._allocate(self._steps_left)

    def _allocate(self, steps_left: int) -> Entries:
        words = self._most_buckets // _GROWTH**steps_left * self._bucket_words
        return aligned_zeros(words, np.dtype(np.int64)).reshape(-1, self._bucket_words)

    @property
    def capacity(self) -> int:
        return len(self.buckets) * WAYS

    @property
    def can_grow(self) -> bool:
        return self._steps_left > 0

    def attach(self, worker: NDArray[Any], buckets: Entries | None = None) -> None:
        buckets = self.buckets if buckets is None else buckets
        worker["table"], worker["buckets"] = buckets.ctypes.data, len(buckets)
        worker["key_words"] = self.key_words

    def grow(self, worker: NDArray[Any], budget: Budget) -> None:
        """Move to a larger table; `worker` counts its entries. If interrupted, nothing changes."""
        needed = self.buckets.nbytes * _GROWTH
        if needed > _NO_BURDEN and needed > 0.8 * available_memory():
            self._steps_left = 0
            return
        try:
            larger = self._allocate(self._steps_left - 1)
            for start in range(0, len(self.buckets), _BUCKETS_MOVED_AT_ONCE):
                budget.check()
                part = self.buckets[start : start + _BUCKETS_MOVED_AT_ONCE, 1:]
                self.attach(worker, larger)
                import_entries(worker, np.ascontiguousarray(part).reshape(-1, self.entry_words))
            self.buckets = larger
            self._steps_left -= 1
        except MemoryError:
            self._steps_left = 0
        finally:
            self.attach(worker)

    def proofs(self, least_work: int, most: int) -> Entries:
        """Proven entries that each took at least 2^least_work nodes. Searches may go on."""
        entries = np.empty((min(most, self.capacity), self.entry_words), np.int64)
        count = export_entries(self.buckets, self.buckets.ctypes.data, least_work, entries)
        return entries[:count]
