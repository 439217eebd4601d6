"""Tables of numbers in their several forms: sparse, dense, rational and whole."""

import math
import sys
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.numbers import Rational, to_rational
from matrixgames.errors import TooLargeError

TableLike: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]

MAX_DENSE_CELLS = 25_000_000
"""The largest sparse matrix that is written out in full for a job that needs it so."""
_MAX_EXACT_BITS = 8 * 2**30


def is_sparse(entries: Any) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and hasattr(entries, "tocsr") and bool(sparse.issparse(entries))


def dense(entries: Any) -> NDArray[Any]:
    if not is_sparse(entries):
        return np.asarray(entries)
    if math.prod(entries.shape) > MAX_DENSE_CELLS:
        raise TooLargeError(
            f"this needs the sparse matrix written out in full, which is done for at most "
            f"{MAX_DENSE_CELLS:,} cells; it has {math.prod(entries.shape):,}"
        )
    return np.asarray(entries.toarray())


def rational_rows(entries: NDArray[Any]) -> list[list[Rational]]:
    if entries.dtype.kind != "f":
        return list(entries.tolist())
    if np.abs(entries).max() < 2.0 ** (np.finfo(entries.dtype).nmant + 1):
        whole = entries.astype(np.int64)
        if (whole == entries).all():
            return list(whole.tolist())
    return [[to_rational(cell) for cell in row] for row in entries]


def stored_value(entry: Any) -> Fraction:
    """An entry, exactly as it is stored: a float is its binary value here."""
    return Fraction(entry.item() if isinstance(entry, np.generic) else entry)


def stored_rows(entries: NDArray[Any]) -> list[list[Rational]]:
    rows: list[list[Any]] = entries.tolist()
    return [list(map(Fraction, row)) for row in rows] if entries.dtype.kind == "f" else rows


def integer_rows(rows: list[list[Rational]]) -> tuple[list[list[int]], int]:
    """The numerators over a common denominator, and that denominator."""
    common, cells = 1, len(rows) * len(rows[0])
    for denominator in {cell.denominator for row in rows for cell in row}:
        common = math.lcm(common, denominator)
        if common.bit_length() * cells > _MAX_EXACT_BITS:
            raise TooLargeError("over their common denominator these payoffs take more than 1 GB")
    return [[c.numerator * (common // c.denominator) for c in row] for row in rows], common
