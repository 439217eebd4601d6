"""NumPy's .npy files."""

import io
import math
import tokenize
import warnings

import numpy as np

from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix


def read_npy(data: bytes) -> PayoffMatrix:
    """The header is checked against the file's size before anything is allocated."""
    file, npy = io.BytesIO(data), np.lib.format
    try:
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, is_by_column, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise InputError("the .npy file's header is damaged") from None
    if dtype.hasobject:
        raise InputError("the array holds pickled objects, which are never loaded; save numbers")
    size = math.prod(shape) * dtype.itemsize
    if min(shape, default=0) < 0 or size > len(data) - file.tell() or dtype.shape:
        raise InputError(
            f"the .npy file is cut short or damaged: its header gives the shape {shape}"
        )
    if not size:
        raise InputError("the payoff matrix is empty")
    cells = np.frombuffer(data, dtype, math.prod(shape), file.tell())
    return PayoffMatrix(cells.reshape(shape, order="F" if is_by_column else "C"))
