"""The names of rows and columns."""

import numbers
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from matrixgames._runtime.display import Displayed, column_name, row_name
from matrixgames.errors import InputError

Labels: TypeAlias = tuple[str, ...] | None

ROW, COLUMN = 0, 1
SIDES = ("row", "column")
MOST_SHOWN = 30
"""Printed results name no more actions than this for each player."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Labelled(Displayed):
    """A result that keeps the labels of its game; they are None where the game had none."""

    row_labels: Labels = None
    column_labels: Labels = None

    def _labels(self, player: int) -> Labels:
        return self.column_labels if player else self.row_labels

    def _name(self, player: int, index: int) -> str:
        return action_name(self._labels(player), player, index)

    def _names(self, player: int, indices: Sequence[int]) -> str:
        return listing([self._name(player, index) for index in indices[:MOST_SHOWN]], len(indices))


def action_name(labels: Labels, player: int, index: int) -> str:
    """The label, or else a letter for a row and a Roman numeral for a column."""
    return labels[index] if labels else (column_name if player else row_name)(int(index))


def listing(shown: Sequence[str], count: int) -> str:
    rest = [f"and {count - len(shown):,} more"] if count > len(shown) else []
    return ", ".join([*shown, *rest]) or "none"


def checked_labels(given: Iterable[object] | None, count: int, player: int) -> Labels:
    if given is None:
        return None
    if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
        raise InputError(f"{SIDES[player]}_labels must be a list, not {reprlib.repr(given)}")
    labels = tuple(map(str, given))
    if len(labels) != count:
        raise InputError(f"there are {count:,} {SIDES[player]}s but {len(labels):,} labels")
    return labels


def find_actions(keys: Iterable[object], labels: Labels, player: int, count: int) -> list[int]:
    """The positions that labels or positions stand for."""
    side = SIDES[player]
    names = labels or [action_name(None, player, index) for index in range(count)]
    places: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        places.setdefault(name, []).append(index)

    def find(key: object) -> int:
        matches = places.get(str(key), [])
        if isinstance(key, numbers.Integral) and 0 <= int(key) < count:
            if labels and matches and int(key) not in matches:
                raise InputError(
                    f"{key} is the position of one {side} and the label of another; "
                    f"give the label as text, such as {str(key)!r}"
                )
            return int(key)
        if len(matches) > 1:
            raise InputError(f"several {side}s have the label {key!r}; give a position instead")
        if not matches:
            known = listing(names[:MOST_SHOWN], count)
            raise InputError(f"there is no {side} {reprlib.repr(key)}; the {side}s are {known}")
        return matches[0]

    return [find(key) for key in keys]
