"""`lp.value` for a game's machine code, which calls it by address."""

import math

import numpy as np
from numba import carray, types

from matrixgames import lp
from matrixgames._runtime.intrinsics import bits_to_float
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.raw import load, pointer, store


@kernel
def _value(cells: int, rows: int, columns: int) -> float:
    """NaN where `lp.value` would raise. The cells are floats, which it closes up in place."""
    for index in range(rows * columns):
        store(cells, index, load(cells, 2 * index + 1))
        if not math.isfinite(bits_to_float(load(cells, index))):
            return math.nan
    try:
        return lp.value(carray(pointer(cells), (rows, columns), np.float64))
    except Exception:
        return math.nan


_compiled = _value.get_compile_result(types.float64(*[types.int64] * 3))  # type: ignore[attr-defined]
ADDRESS = int(types.CompileResultWAP(_compiled).address)
