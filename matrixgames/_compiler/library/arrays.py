"""As much of NumPy as it takes to hold a table or build a payoff matrix, and `lp.value`."""

from typing import Any

import numpy as np

from matrixgames import lp
from matrixgames._compiler.library.numbers import is_real, is_sequence
from matrixgames._compiler.library.registry import stands_for, takes_names
from matrixgames._compiler.library.sequences import backwards, cells_of
from matrixgames._compiler.primitives import (
    blank_tuple,
    float_equal,
    kind_of,
    put,
    solve_matrix,
    will_change,
)
from matrixgames._compiler.values import BOOL, FLOAT


@stands_for(np.ndarray)
class Array:
    """Of int64 or float64. Views share `flat`: item (i, j) is at `start + i * steps[0] + ...`."""

    __slots__ = ("flat_items", "start", "shape", "steps", "is_float")  # noqa: RUF023
    __reversed__ = backwards

    def __init__(self, items: Any, start: int, shape: Any, steps: Any, is_float: Any) -> None:
        self.flat_items, self.start, self.shape = items, start, shape
        self.steps, self.is_float = steps, is_float

    def _place(self, index: Any) -> Any:
        place = self.start
        for axis in range(len(index)):
            if kind_of(index[axis]) == BOOL:
                raise TypeError("NumPy takes a bool index as a mask; put int() round it")
            place += range(self.shape[axis])[index[axis]] * self.steps[axis]
        return place

    def __getitem__(self, index: Any) -> Any:
        index = index if isinstance(index, tuple) else (index,)
        place, taken = self._place(index), len(index)
        if taken == len(self.shape):
            return self.flat_items[place]
        return Array(self.flat_items, place, self.shape[taken:], self.steps[taken:], self.is_float)

    def __setitem__(self, index: Any, number: Any) -> None:
        index = index if isinstance(index, tuple) else (index,)
        if len(index) != len(self.shape):
            raise TypeError("compiled rules set an array's entries one at a time")
        entry = float(number) if self.is_float else int(number)
        put(will_change(self.flat_items), self._place(index), entry)

    def __len__(self) -> Any:
        return self.shape[0]

    def __iter__(self) -> Any:
        return [self[place] for place in range(len(self))]

    def __contains__(self, number: Any) -> Any:
        return number in _entries(self)

    def __eq__(self, other: Any) -> Any:
        raise TypeError("compiled rules compare an array's entries one at a time")

    def __bool__(self) -> Any:
        raise TypeError("compiled rules test an array's entries one at a time")

    def __neg__(self) -> Any:
        return _shaped([-number for number in _entries(self)], self.shape, self.is_float)

    @property
    def T(self) -> Any:
        return Array(self.flat_items, self.start, self.shape[::-1], self.steps[::-1], self.is_float)

    def transpose(self) -> Any:
        return self.T

    def reshape(self, *shape: Any) -> Any:
        shape = tuple(shape[0]) if is_sequence(shape[0]) else shape
        size = len(self.flat_items)
        if -1 in shape:
            shape = tuple([size // -_size(shape) if each == -1 else each for each in shape])
        if self.steps != _steps(self.shape) or not _size(self.shape) == _size(shape) == size:
            raise ValueError("only a whole array can be reshaped, and to the same size")
        return Array(self.flat_items, 0, shape, _steps(shape), self.is_float)

    def copy(self) -> Any:
        return _shaped(_entries(self), self.shape, self.is_float)

    def tolist(self) -> Any:
        return [part.tolist() if len(self.shape) > 1 else part for part in self]


def _size(shape: Any) -> Any:
    return shape[0] * _size(shape[1:]) if shape else 1


def _steps(shape: Any) -> Any:
    return tuple([_size(shape[axis + 1 :]) for axis in range(len(shape))])


def _is_nested(value: Any) -> Any:
    return is_sequence(value) or isinstance(value, np.ndarray)


def _shape_of(nested: Any) -> Any:
    if not _is_nested(nested):
        return ()
    return (len(nested), *_shape_of(nested[0])) if len(nested) else (0,)


def _gather(nested: Any, shape: Any, entries: Any) -> None:
    if len(nested) != shape[0]:
        raise ValueError("the rows differ in length")
    for part in nested:
        if len(shape) > 1:
            _gather(part, shape[1:], entries)
        else:
            entries.append(part)


def _entries(nested: Any) -> Any:
    entries: Any = []
    _gather(nested, _shape_of(nested), entries)
    return entries


def _shaped(entries: Any, shape: Any, is_float: Any) -> Array:
    items = cells_of([float(number) if is_float else int(number) for number in entries])
    return Array(items, 0, shape, _steps(shape), is_float)


def _means_float(dtype: Any) -> bool:
    if dtype is float or dtype is np.float64:
        return True
    if dtype is int or dtype is np.int64:
        return False
    raise TypeError("a compiled array's dtype is int or float")


@stands_for(np.array)
@takes_names
def _array(nested: Any, /, dtype: Any = None) -> Array:
    entries = _entries(nested)
    if dtype is not None:
        return _shaped(entries, _shape_of(nested), _means_float(dtype))
    if not all(is_real(number) for number in entries) or all(kind_of(n) == BOOL for n in entries):
        raise TypeError("a compiled array holds whole numbers or floats; give a dtype")
    return _shaped(entries, _shape_of(nested), any(kind_of(n) == FLOAT for n in entries))


@stands_for(np.asarray)
def _as_array(nested: Any) -> Any:
    return nested if isinstance(nested, np.ndarray) else np.array(nested)


@stands_for(np.zeros, np.empty)
@takes_names
def _zeros(shape: Any, dtype: Any = float) -> Array:
    shape = tuple(shape) if is_sequence(shape) else (shape,)
    return _shaped((0,) * _size(shape), shape, _means_float(dtype))


@stands_for(np.transpose)
def _transpose(nested: Any) -> Any:
    return np.asarray(nested).T


@stands_for(lp.value)
def matrix_value(payoffs: Any) -> Any:
    rows, columns = len(payoffs), len(payoffs[0])
    floats = blank_tuple(rows * columns)
    for row in range(rows):
        entries = payoffs[row]
        if len(entries) != columns:
            raise ValueError("the rows differ in length")
        for column in range(columns):
            put(floats, row * columns + column, float(entries[column]))
    value = solve_matrix(floats, rows, columns)
    if not float_equal(value, value):
        raise ValueError("lp.value cannot certify this matrix")
    return value
