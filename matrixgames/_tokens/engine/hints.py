"""The engine as the adviser of `checker.py`, which trusts nothing that is done here."""

import ctypes
from functools import cache
from typing import Annotated, Any

import numba

from matrixgames._runtime.atomics import atomic_load
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.vectors import load, store
from matrixgames._tokens import checker
from matrixgames._tokens.engine.alphabeta import search
from matrixgames._tokens.engine.guarantee import estimate, guarantee
from matrixgames._tokens.engine.ordering import weightiest_square
from matrixgames._tokens.engine.picker import STOP
from matrixgames._tokens.engine.position import (
    CLOSED,
    NO_MOVE,
    PASSING,
    PILE,
    in_hand,
    is_over,
    largest_pile,
    make_move,
    pile_of,
    set_position,
)
from matrixgames._tokens.engine.simplex import solve_grid
from matrixgames._tokens.engine.worker import (
    Doubles,
    Words,
    Worker,
    inner,
    int64,
    record_type,
)

_SIDE = checker.SIDE


class Adviser:
    letter: Annotated[Words, checker.LETTER]  # first, so that its address is the record's
    worker: Worker
    cells: Annotated[Words, _SIDE, _SIDE]
    prover: int


ADVISER = record_type(Adviser)


@inner
def _read_letter(adviser: Adviser) -> None:
    """Turn the checker's grid back, and set the position."""
    worker, letter, prover = adviser.worker, adviser.letter, adviser.prover
    cells = adviser.cells[: worker.choices[1], : worker.choices[0]]
    first, second = letter[checker.HANDS + prover], letter[checker.HANDS + 1 - prover]
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = letter[
                checker.CELLS + (_SIDE * column + row if prover else _SIDE * row + column)
            ]
            pile = 0 if cell == checker.EMPTY else -cell if prover else cell
            cells[row, column] = pile if cell else CLOSED
            first, second = first + max(pile, 0), second - min(pile, 0)
    set_position(worker, cells, first, second, letter[checker.PASSES])


@inner
def _adopt(worker: Worker, prover: int, mover: int, mixes: Doubles) -> bool:
    """Make this the killer mix, if it decides the position."""
    if guarantee(worker, prover, mover, mixes) < worker.goal[prover]:
        return False
    store(worker.killer_mix, load(mixes, prover), prover)
    store(worker.frames[worker.level].killer_mix, load(mixes, prover), prover)
    return True


@inner
def _hint(worker: Worker, prover: int, mover: int) -> int:
    """A move, where the checker will need one. Leaves the likeliest mix as the killer."""
    frame, move = worker.frames[worker.level], NO_MOVE
    if worker.empties == 1 and not is_over(worker):
        move = weightiest_square(worker) + PILE * largest_pile(worker, mover)
        make_move(worker, mover, move)
    if is_over(worker):
        solve_grid(worker, 1.0, 0.0)
        store(worker.killer_mix, load(worker.mix, prover), prover)
        return move
    if _adopt(worker, prover, mover, frame.killer_mix):
        return NO_MOVE
    estimate(worker)
    if _adopt(worker, prover, mover, worker.mix):
        return NO_MOVE
    if mover != prover:
        return NO_MOVE if in_hand(worker, prover) else weightiest_square(worker)
    return frame.best if _wins(worker, prover) else NO_MOVE


@inner
def _wins(worker: Worker, mover: int) -> bool:
    return bool((1 - 2 * mover) * search(worker, mover) >= worker.goal[mover])


@kernel
def _advise(address: Any) -> None:
    adviser = numba.carray(address, 1, ADVISER)[0]
    worker, letter, prover = adviser.worker, adviser.letter, int64(adviser.prover)
    if atomic_load(worker.signals, STOP) or worker.fault:  # no hint, so the check soon gives up
        letter[checker.SQUARE] = _SIDE * _SIDE
        return
    _read_letter(adviser)
    move = _hint(worker, prover, prover ^ letter[checker.MOVER])
    row, column = (move >> 3) & 7, move & 7
    square = _SIDE * column + row if prover else _SIDE * row + column
    letter[checker.SQUARE] = checker.PASS if move == PASSING else square
    letter[checker.PILE] = pile_of(move)
    for choice in range(_SIDE):
        letter[checker.MIX + choice] = worker.killer_mix[prover, choice]


@cache
def _compiled() -> Any:
    signature, plain = numba.void(numba.types.voidptr), _advise.py_func  # type: ignore[attr-defined]
    try:
        return numba.cfunc(signature, cache=True)(plain)
    except RuntimeError:  # no cache folder is writable
        return numba.cfunc(signature)(plain)


def advice_function() -> Any:
    """The C function that answers the letter of an `Adviser`, given its address."""
    return ctypes.CFUNCTYPE(None, ctypes.c_int64)(_compiled().address)
