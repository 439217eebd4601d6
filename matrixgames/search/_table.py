"""The compiled search's transposition table. Keys are whole states, so a hit is never wrong.

A bucket is a lock and two entries, of which the one that cost less gives way. An entry's *scope*
tells what it holds: `PROVEN` bounds with their heights, or else results for one kind of horizon.
"""

import math

from matrixgames._runtime.atomics import atomic_store, prefetch_word, try_lock
from matrixgames._runtime.hashing import mix_in, spread
from matrixgames._runtime.intrinsics import bit_length, bits_to_float, float_to_bits
from matrixgames._runtime.raw import load, store, word_kernel
from matrixgames.search._records import Worker

PROVEN = 1
NO_PLACE = 2**16 - 1

_SCOPE, _DETAILS, _LOWER, _UPPER, _KEY = range(5)
_HEIGHT_BITS, _PLACE_SHIFT, _COST_SHIFT = 20, 40, 56
_HEIGHT_MASK = 2**_HEIGHT_BITS - 1

Entry = tuple[float, int, float, int, int]
"""The lower bound and its height, the upper bound and its height, and the best move's place."""
_NOTHING_KNOWN = (-math.inf, 0, math.inf, 0, NO_PLACE)


@word_kernel
def bucket_words(width: int) -> int:
    return 1 + 2 * (_KEY + width)


@word_kernel
def hash_of(key: int, width: int) -> int:
    mixed = 0
    for index in range(width):
        mixed = mix_in(mixed, load(key, index))
    return mixed


@word_kernel
def _bucket(worker: Worker, hashed: int, scope: int) -> int:
    index = (spread(hashed + scope, 31) * worker.buckets) >> 31
    return worker.table + 8 * bucket_words(worker.width) * index  # type: ignore[no-any-return]


@word_kernel
def prefetch_entry(worker: Worker, hashed: int, scope: int) -> None:
    bucket = _bucket(worker, hashed, scope)
    prefetch_word(bucket, 0)
    prefetch_word(bucket, bucket_words(worker.width) - 1)


@word_kernel
def _find(bucket: int, scope: int, key: int, width: int) -> int:
    for entry in (bucket + 8, bucket + 8 * (1 + _KEY + width)):
        difference = load(entry, _SCOPE) ^ scope
        for index in range(width):
            difference |= load(entry, _KEY + index) ^ load(key, index)
        if difference == 0:
            return entry
    return 0


@word_kernel
def _read(entry: int) -> Entry:
    if entry == 0:
        return _NOTHING_KNOWN
    details = load(entry, _DETAILS)
    return (
        bits_to_float(load(entry, _LOWER)),
        details & _HEIGHT_MASK,
        bits_to_float(load(entry, _UPPER)),
        (details >> _HEIGHT_BITS) & _HEIGHT_MASK,
        (details >> _PLACE_SHIFT) & NO_PLACE,
    )


@word_kernel
def look_up(worker: Worker, key: int, hashed: int, scope: int) -> Entry:
    bucket = _bucket(worker, hashed, scope)
    if not worker.is_shared:
        return _read(_find(bucket, scope, key, worker.width))
    # A miss needs no lock, and misses are the most.
    if _find(bucket, scope, key, worker.width) == 0 or not try_lock(bucket, 0):
        return _NOTHING_KNOWN
    found = _read(_find(bucket, scope, key, worker.width))
    atomic_store(bucket, 0, 0)
    return found


@word_kernel
def remember(worker: Worker, key: int, hashed: int, scope: int, news: Entry, nodes: int) -> None:
    """A height below 0 keeps the bound that was there, and `NO_PLACE` the move."""
    bucket, width = _bucket(worker, hashed, scope), worker.width
    if worker.is_shared and not try_lock(bucket, 0):
        return
    entry, cost = _find(bucket, scope, key, width), bit_length(nodes)
    lower, lower_height, upper, upper_height, place = _read(entry)
    if entry:
        cost = max(cost, load(entry, _DETAILS) >> _COST_SHIFT)
    else:
        entry, other = bucket + 8, bucket + 8 * (1 + _KEY + width)
        if load(other, _DETAILS) >> _COST_SHIFT < load(entry, _DETAILS) >> _COST_SHIFT:
            entry = other
        worker.new_entries += 1
        store(entry, _SCOPE, scope)
        for index in range(width):
            store(entry, _KEY + index, load(key, index))
    if news[1] >= 0:
        lower, lower_height = news[0], news[1]
    if news[3] >= 0:
        upper, upper_height = news[2], news[3]
    place = news[4] if news[4] < NO_PLACE else place
    heights = lower_height | (upper_height << _HEIGHT_BITS)
    store(entry, _DETAILS, heights | (place << _PLACE_SHIFT) | (max(cost, 1) << _COST_SHIFT))
    store(entry, _LOWER, float_to_bits(lower))
    store(entry, _UPPER, float_to_bits(upper))
    atomic_store(bucket, 0, 0)


@word_kernel
def move_entries(worker: Worker, table: int, buckets: int) -> None:
    """From an old table into the worker's."""
    width = worker.width
    for bucket in range(table, table + 8 * bucket_words(width) * buckets, 8 * bucket_words(width)):
        for entry in (bucket + 8, bucket + 8 * (1 + _KEY + width)):
            if load(entry, _SCOPE):
                key, nodes = entry + 8 * _KEY, 1 << ((load(entry, _DETAILS) >> _COST_SHIFT) - 1)
                remember(worker, key, hash_of(key, width), load(entry, _SCOPE), _read(entry), nodes)
