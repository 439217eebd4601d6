"""The transposition table's kernels.

A key is the whole grid. The hands follow from it, and so does the turn unless players may pass. The
hash only picks the bucket, so no collision can pass for a hit. A bucket is a lock and three
entries. A thread that finds it locked goes without, which costs time and nothing else.
"""

from typing import Any

from matrixgames._runtime.atomics import atomic_load, atomic_store, prefetch_word, try_lock
from matrixgames._runtime.intrinsics import bit_length, bits_to_float, float_to_bits
from matrixgames._tokens.engine.keys import make_key, move_in_key, move_on_grid
from matrixgames._tokens.engine.position import NO_MOVE, in_hand
from matrixgames._tokens.engine.scores import FULL_WIDTH, UNBOUNDED
from matrixgames._tokens.engine.worker import (
    CONTRADICTION,
    Frame,
    Worker,
    entry_point,
    fail,
    inner,
    int64,
)

WAYS = 3
TABLED_FROM = 5  # empty squares; with fewer, the table costs more than it saves

# An entry's words. A `FACTS` of 0 marks a free entry.
FACTS, LOWER, UPPER, KEY = range(4)
# The fields of `FACTS`: the move, the search's width, its context, and log2 of its nodes.
# The context is the horizon and, where players may pass, the mover and whether one just did.
MOVE_MASK = 0xFFFF
WIDTH_SHIFT, CONTEXT_SHIFT, WORK_SHIFT = 16, 24, 32

_TURN = 64  # in the context
_AHEAD = 16  # entries whose buckets are being fetched, during an import

_MULTIPLIER = 0x2545F4914F6CDD1D


@inner
def scramble(word: int) -> int:
    word *= _MULTIPLIER
    return (word ^ ((word >> 29) & 0x7FFFFFFFF)) * _MULTIPLIER


@inner
def _width(facts: int) -> int:
    return (facts >> WIDTH_SHIFT) & 255


@inner
def _context(facts: int) -> int:
    return (facts >> CONTEXT_SHIFT) & 255


@inner
def _is_proof(facts: int) -> bool:
    return _width(facts) == FULL_WIDTH and _context(facts) % _TURN == 0


@inner
def _locate(worker: Worker, frame: Frame) -> None:
    """Find the key's bucket, whose first word is its lock, and start to fetch it."""
    hashed = frame.context // _TURN
    for word in range(worker.key_words):
        hashed = scramble(hashed + frame.key[word])
    frame.hash = hashed
    size = 1 + WAYS * (KEY + worker.key_words)
    frame.bucket = size * ((((hashed >> 33) & 0x7FFFFFFF) * worker.buckets) >> 31)
    for word in range(0, size + 7, 8):
        prefetch_word(worker.table, frame.bucket + min(word, size - 1))


@inner
def _find(worker: Worker, frame: Frame, bucket: int) -> tuple[int, bool]:
    """The key's entry and True; failing that, the entry that cost the least work and False."""
    table, cheapest = worker.table, bucket + 1
    for way in range(WAYS):
        entry = bucket + 1 + way * (KEY + worker.key_words)
        facts = atomic_load(table, entry + FACTS)
        difference = _context(facts) ^ frame.context
        for word in range(worker.key_words):
            difference |= atomic_load(table, entry + KEY + word) ^ frame.key[word]
        if facts and not difference:
            return entry, True
        if facts < atomic_load(table, cheapest + FACTS):
            cheapest = entry
    return cheapest, False


@inner
def announce(worker: Worker, frame: Frame, mover: int) -> None:
    """Give the frame this position's key. Other work can hide the wait for its bucket."""
    make_key(worker, frame)
    frame.context = worker.horizon
    if worker.passing and in_hand(worker, mover) and in_hand(worker, 1 - mover):
        frame.context += _TURN * (mover + 2 * worker.passes[worker.empties])
    _locate(worker, frame)


@inner
def probe(worker: Worker, frame: Frame) -> None:
    """Give an announced frame the stored move, and the bounds of a search this wide."""
    frame.lower, frame.upper, frame.best = -UNBOUNDED, UNBOUNDED, NO_MOVE
    table, bucket = worker.table, frame.bucket
    if not try_lock(table, bucket):
        return
    entry, found = _find(worker, frame, bucket)
    facts = atomic_load(table, entry + FACTS)
    if found and _width(facts) >= worker.width:
        frame.lower = bits_to_float(atomic_load(table, entry + LOWER))
        frame.upper = bits_to_float(atomic_load(table, entry + UPPER))
    atomic_store(table, bucket, 0)
    if found:
        frame.best = move_on_grid(worker, frame, facts & MOVE_MASK)


@inner
def _write(
    worker: Worker, frame: Frame, address: int, entry: int, facts: int, lower: float, upper: float
) -> None:
    atomic_store(address, entry + FACTS, facts)
    atomic_store(address, entry + LOWER, float_to_bits(lower))
    atomic_store(address, entry + UPPER, float_to_bits(upper))
    for word in range(worker.key_words):
        atomic_store(address, entry + KEY + word, frame.key[word])


@inner
def _merge(worker: Worker, frame: Frame, facts: int, lower: float, upper: float) -> None:
    table, bucket = worker.table, frame.bucket
    if not try_lock(table, bucket):
        return
    entry, found = _find(worker, frame, bucket)
    old = atomic_load(table, entry + FACTS)
    worker.filled += old == 0
    widening = _width(facts) - _width(old)
    if found and widening == 0:
        old_lower, old_upper = (
            bits_to_float(atomic_load(table, entry + LOWER)),
            bits_to_float(atomic_load(table, entry + UPPER)),
        )
        if old_lower <= upper and lower <= old_upper:
            lower, upper = max(lower, old_lower), min(upper, old_upper)
            facts += max(0, (old >> WORK_SHIFT) - (facts >> WORK_SHIFT)) << WORK_SHIFT
        elif _is_proof(facts):  # only estimates may disagree
            fail(worker, int64(CONTRADICTION))
    if found and (facts & MOVE_MASK) == NO_MOVE:
        facts |= old & MOVE_MASK
    if (not found or widening >= 0) and not worker.fault:
        _write(worker, frame, table, entry, facts, lower, upper)
    atomic_store(table, bucket, 0)


@inner
def remember(worker: Worker, frame: Frame, score: float, move: int, nodes: int) -> None:
    """Store a finished test of the position that `frame` was announced for."""
    facts = move_in_key(frame, move)
    facts |= (worker.width << WIDTH_SHIFT) | (frame.context << CONTEXT_SHIFT)
    facts |= bit_length(nodes) << WORK_SHIFT
    passed = score >= worker.goal[0]
    lower, upper = (score, UNBOUNDED) if passed else (-UNBOUNDED, score)
    _merge(worker, frame, facts, lower, upper)
    if worker.log_room and nodes >= worker.logged_from and _is_proof(facts):
        _write(worker, frame, worker.log, int64(0), facts, lower, upper)
        worker.log += 8 * (KEY + worker.key_words)
        worker.log_room -= 1


@entry_point
def import_entries(workers: Any, entries: Any) -> None:
    """Add entries, one a row, that came from a table of the same game."""
    worker = workers[0]
    for row in range(len(entries) + _AHEAD):
        frame, earlier = worker.frames[row % _AHEAD], row - _AHEAD
        if earlier >= 0 and entries[earlier, FACTS]:
            lower, upper = entries[earlier, LOWER], entries[earlier, UPPER]
            _merge(
                worker, frame, entries[earlier, FACTS], bits_to_float(lower), bits_to_float(upper)
            )
        if row < len(entries) and entries[row, FACTS]:
            for word in range(worker.key_words):
                frame.key[word] = entries[row, KEY + word]
            frame.context = _context(entries[row, FACTS])
            _locate(worker, frame)


@entry_point
def export_entries(buckets: Any, address: int, least_work: int, entries: Any) -> int:
    """Copy out proven entries of at least 2^least_work nodes, while other threads search."""
    count, entry_words = 0, entries.shape[1]
    for number in range(len(buckets)):
        lock = number * buckets.shape[1]
        if not try_lock(address, lock):
            continue
        for way in range(WAYS):
            entry = lock + 1 + way * entry_words
            facts = atomic_load(address, entry + FACTS)
            if _is_proof(facts) and (facts >> WORK_SHIFT) > least_work and count < len(entries):
                for word in range(entry_words):
                    entries[count, word] = atomic_load(address, entry + word)
                count += 1
        atomic_store(address, lock, 0)
    return count
