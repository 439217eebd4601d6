"""`lp.value` as an object that Numba knows, although importing it does not import Numba."""

from functools import update_wrapper
from typing import Any

from matrixgames._runtime.arrays import TableLike
from matrixgames.lp._value import plain


class _Value:
    def __call__(self, payoffs: TableLike) -> float:
        return plain.value(payoffs)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks this of any global that it meets in a function."""
        from matrixgames.lp._value.call import numba_type

        return numba_type()

    def __reduce__(self) -> str:
        return "value"

    def __repr__(self) -> str:
        return "<function matrixgames.lp.value>"


value = _Value()
update_wrapper(value, plain.value, assigned=("__name__", "__qualname__", "__doc__"))
