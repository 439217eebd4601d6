"""A compiled game's methods, for kernels. `ctx` is a `Context.address`.

States, moves, numbers and lists are `Value`s, which live in the context's workspace until a
`release`. A fault is sticky: after it every list is empty, so a kernel need only test `failed` now
and then, and Python calls `Context.check` for the error.
"""

import math
from typing import TypeAlias

from matrixgames._compiler import values
from matrixgames._compiler.values import (
    ATOM,
    BOOL,
    CELL_BYTES,
    FLOAT,
    FRACTION,
    INT,
    KIND_MASK,
    LENGTH_SHIFT,
    LIST,
    RECORD,
    TUPLE,
)
from matrixgames._model import context
from matrixgames._model.context import ARGUMENTS, ENTRIES, FAILED, FAILED_WITH, LAYOUT
from matrixgames._model.graph import Indices
from matrixgames._model.limits import MOST_CHOICES, MOST_PLAYERS
from matrixgames._model.numbers import SUM_SLACK
from matrixgames._model.packing import DOES_NOT_FIT, pack_value, unpack_value
from matrixgames._runtime.intrinsics import bits_to_float
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.raw import call, load, store, word_kernel
from matrixgames.game import BOTH

Value: TypeAlias = tuple[int, int]

_NOTHING = (TUPLE, 0)
_ZERO = (INT, 0)


@word_kernel
def _put(cells: int, index: int, value: Value) -> None:
    store(cells, 2 * index, value[0])
    store(cells, 2 * index + 1, value[1])


@word_kernel
def failed(ctx: int) -> bool:
    return load(ctx, FAILED) != 0


@word_kernel
def fail(ctx: int, job: int, state: Value, other: Value) -> Value:
    if not failed(ctx):
        store(ctx, FAILED, job + 1)
        _put(ctx + 8 * FAILED_WITH, 0, state)
        _put(ctx + 8 * FAILED_WITH, 1, other)
    return _NOTHING


@word_kernel
def mark(ctx: int) -> int:
    return load(ctx, values.TOP)


@word_kernel
def release(ctx: int, mark: int) -> None:
    """Free the values made since the mark; but after a fault keep them, for its message."""
    if not failed(ctx):
        store(ctx, values.TOP, mark)


@word_kernel
def reserve(ctx: int, size: int) -> int:
    """The address of `size` bytes of the workspace, or 0 if there are not so many."""
    address = mark(ctx)
    if address + size > load(ctx, values.CEILING):
        return 0
    store(ctx, values.TOP, address + size)
    return address


@word_kernel
def length(items: Value) -> int:
    return items[0] >> LENGTH_SHIFT


@word_kernel
def item(items: Value, index: int) -> Value:
    return load(items[1], 2 * index), load(items[1], 2 * index + 1)


@word_kernel
def as_tuple(value: Value) -> Value:
    """A list's items; any other value as it is."""
    return item(value, 0) if value[0] == LIST else value


@word_kernel
def has_items(value: Value) -> bool:
    return value[0] & KIND_MASK == TUPLE or value[0] & KIND_MASK == RECORD


@word_kernel
def _is_pair(value: Value) -> bool:
    return value[0] & KIND_MASK == TUPLE and length(value) == 2


@word_kernel
def as_float(number: Value) -> float:
    """NaN for what is no number."""
    tag, payload = number
    if tag <= BOOL:
        return float(payload)
    if tag == FRACTION:
        return item(number, 0)[1] / item(number, 1)[1]
    return bits_to_float(payload) if tag == FLOAT else math.nan


@word_kernel
def equal(first: Value, second: Value) -> bool:
    if first[0] <= BOOL and second[0] <= BOOL:
        return first[1] == second[1]
    one, other = as_tuple(first), as_tuple(second)
    kind = one[0] & KIND_MASK
    if kind == ATOM:
        return other[0] & KIND_MASK == ATOM and one[1] == other[1]
    if not has_items(one):
        return one == other or as_float(one) == as_float(other)
    is_alike = one[0] == other[0] if kind == RECORD else other[0] & KIND_MASK == TUPLE
    if not is_alike or length(one) != length(other):
        return False
    for index in range(length(one)):  # noqa: SIM110
        if not equal(item(one, index), item(other, index)):
            return False
    return True


@word_kernel
def call_method(ctx: int, method: int, state: Value, other: Value) -> Value:
    """Its result is unchecked."""
    if failed(ctx):
        return _NOTHING
    cells = ctx + 8 * ARGUMENTS
    _put(cells, 0, state)
    _put(cells, 1, other)
    call(load(ctx, ENTRIES + method), ctx, cells)
    if load(cells, 0) == values.FAULT:
        store(ctx, context.FAULT, load(cells, 1))
        return fail(ctx, method, state, other)
    return load(cells, 0), load(cells, 1)


@word_kernel
def moves(ctx: int, state: Value) -> Value:
    return call_method(ctx, context.MOVES, state, _ZERO)


@word_kernel
def any_player(ctx: int, state: Value) -> int:
    tag, number = call_method(ctx, context.PLAYER, state, _ZERO)
    if tag > BOOL or not (0 <= number < MOST_PLAYERS or number == BOTH):
        return fail(ctx, context.PLAYER, state, _ZERO)[1]
    return number


@word_kernel
def player(ctx: int, state: Value) -> int:
    """0, 1 or `BOTH`."""
    number = any_player(ctx, state)
    return number if number < 2 else fail(ctx, context.PLAYER, state, _ZERO)[1]


@word_kernel
def following(outcomes: Value, index: int) -> Value:
    return item(as_tuple(item(outcomes, index)), 0)


@word_kernel
def chance(outcomes: Value, index: int) -> Value:
    return item(as_tuple(item(outcomes, index)), 1)


@word_kernel
def outcomes(ctx: int, state: Value, move: Value) -> Value:
    """Those that are possible, for `following` and `chance`."""
    given = call_method(ctx, context.OUTCOMES, state, move)
    total, possible = 0.0, 0
    for index in range(length(given)):
        is_pair = _is_pair(as_tuple(item(given, index)))
        size = as_float(chance(given, index)) if is_pair else math.nan
        total += size if size >= 0 else math.nan
        possible += size > 0
    if not abs(total - 1) <= SUM_SLACK:
        return fail(ctx, context.OUTCOMES, state, move)
    if possible == length(given):
        return given
    cells, kept = reserve(ctx, CELL_BYTES * possible), 0
    if not cells:
        return fail(ctx, context.OUTCOMES, state, move)
    for index in range(length(given)):
        if as_float(chance(given, index)) > 0:
            _put(cells, kept, item(given, index))
            kept += 1
    return TUPLE | (kept << LENGTH_SHIFT), cells


@word_kernel
def payoffs(ctx: int, state: Value) -> Value:
    """One finite number or more. After a fault, a single 0."""
    given = call_method(ctx, context.PAYOFFS, state, _ZERO)
    is_valid = length(given) > 0
    for index in range(length(given)):
        is_valid &= math.isfinite(as_float(item(given, index)))
    if is_valid:
        return given
    fail(ctx, context.PAYOFFS, state, _ZERO)
    _put(ctx + 8 * ARGUMENTS, 0, _ZERO)
    return TUPLE | (1 << LENGTH_SHIFT), ctx + 8 * ARGUMENTS


@word_kernel
def has_move_payoff(ctx: int) -> bool:
    return load(ctx, ENTRIES + context.MOVE_PAYOFF) != 0


@word_kernel
def move_payoff(ctx: int, state: Value, move: Value) -> Value:
    if has_move_payoff(ctx):
        given = call_method(ctx, context.MOVE_PAYOFF, state, move)
        if math.isfinite(as_float(given)):
            return given
        fail(ctx, context.MOVE_PAYOFF, state, move)
    return _ZERO


@word_kernel
def information_set(ctx: int, state: Value, player: int) -> Value:
    """The state itself, in a game that hides nothing."""
    if load(ctx, ENTRIES + context.INFORMATION_SET) == 0:
        return state
    return call_method(ctx, context.INFORMATION_SET, state, (INT, player))


@word_kernel
def apply(ctx: int, state: Value) -> Value:
    """The function that was compiled along with the rules."""
    return call_method(ctx, context.APPLY, state, _ZERO)


@word_kernel
def _place_among(choices: int, count: int, choice: Value, guess: int) -> int:
    """Where the choice is among these cells; `count` if it is new, and then it is added."""
    if guess < count and equal(item((TUPLE, choices), guess), choice):
        return guess
    for place in range(count):
        if equal(item((TUPLE, choices), place), choice):
            return place
    _put(choices, count, choice)
    return count


@word_kernel
def table(ctx: int, state: Value, moves: Value) -> tuple[Value, int]:
    """Where both choose: the moves row by row, and the number of columns."""
    count = length(moves)
    size = CELL_BYTES * count
    ordered = reserve(ctx, 4 * size)
    rows, columns, places = ordered + size, ordered + 2 * size, ordered + 3 * size
    row_count = column_count = row = column = 0
    for index in range(count):
        pair = as_tuple(item(moves, index))
        if not ordered or not _is_pair(pair):
            return fail(ctx, context.TABLE, state, _ZERO), 1
        row = _place_among(rows, row_count, item(pair, 0), row)
        guess = column + 1 if column + 1 < column_count else 0
        column = _place_among(columns, column_count, item(pair, 1), guess)
        row_count, column_count = max(row_count, row + 1), max(column_count, column + 1)
        _put(places, index, (row, column))
        _put(ordered, index, (values.OPAQUE, 0))
    if row_count * column_count != count or column_count > MOST_CHOICES:
        return fail(ctx, context.TABLE, state, _ZERO), 1
    for index in range(count):
        row, column = item((TUPLE, places), index)
        if load(ordered, 2 * (row * column_count + column)) != values.OPAQUE:
            return fail(ctx, context.TABLE, state, _ZERO), 1
        _put(ordered, row * column_count + column, item(moves, index))
    return (TUPLE | (count << LENGTH_SHIFT), ordered), max(column_count, 1)


@word_kernel
def pack_at(ctx: int, state: Value, words: int, width: int) -> None:
    for index in range(width):
        store(words, index, 0)
    layout = load(ctx, LAYOUT)
    if pack_value(layout, layout, state[0], state[1], words, 0) == DOES_NOT_FIT:
        fail(ctx, context.PACK, state, _ZERO)


@word_kernel
def unpack_at(ctx: int, words: int, width: int) -> Value:
    """The workspace has a margin beyond its ceiling, which holds any one state."""
    cell, layout = ctx + 8 * ARGUMENTS, load(ctx, LAYOUT)
    if mark(ctx) <= load(ctx, values.CEILING):
        store(ctx, values.TOP, unpack_value(layout, layout, words, 0, cell, mark(ctx))[1])
    if mark(ctx) > load(ctx, values.CEILING):
        return fail(ctx, context.CATALOGUE, _ZERO, _ZERO)
    return load(cell, 0), load(cell, 1)


@kernel
def pack(ctx: int, state: Value, words: Indices) -> None:
    """Into a contiguous array of the machine's width."""
    pack_at(ctx, state, words.ctypes.data, len(words))


@kernel
def unpack(ctx: int, words: Indices) -> Value:
    return unpack_at(ctx, words.ctypes.data, len(words))
