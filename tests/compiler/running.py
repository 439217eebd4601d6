"""Calling machine code from a test."""

import numpy as np

from matrixgames._compiler import values
from matrixgames._compiler.heap import Heap
from matrixgames._compiler.program import ENTRY


def run(program, number, a, b):
    context, heap = program.context(2**22), Heap(program.symbols, 0)
    cells = np.array([*heap.encode(a), *heap.encode(b)])
    entry = ENTRY(program.addresses[number])
    entry(context.ctypes.data, cells.ctypes.data)
    if cells[0] == values.FAULT:
        raise RuntimeError(*program.explain(int(cells[1])))
    return program.symbols.decode(*cells[:2].tolist())


def spelled(value):
    """With the types, so that True is not 1, nor 1.0."""
    if isinstance(value, tuple | list):
        return type(value), [spelled(item) for item in value]
    if isinstance(value, frozenset):
        return value
    return repr(value.item() if isinstance(value, np.generic) else value)
