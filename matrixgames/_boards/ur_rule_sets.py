"""The four rule sets of the Royal Game of Ur, with their boards and dice."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

Square: TypeAlias = tuple[int, int]  # row 0 to 2, column from 0

HEAD = 4  # every path begins with this many squares of the player's own


@dataclass(frozen=True)
class RuleSet:
    pieces: int
    path: tuple[Square, ...]
    """The first player's squares, from step 1. The second player's are their mirror image."""
    rosettes: tuple[int, ...]
    safe_rosettes: bool
    capture_rolls_again: bool
    dice: tuple[int, ...]
    """The weights of the rolls 0 to 4."""

    @cached_property
    def paths(self) -> tuple[tuple[Square, ...], tuple[Square, ...]]:
        return self.path, tuple((2 - row, column) for row, column in self.path)

    @cached_property
    def facing(self) -> dict[int, int]:
        """For each shared step, the opponent's number for the same square."""
        own, other = self.paths
        return {
            step: other.index(square) + 1 for step, square in enumerate(own, 1) if square in other
        }

    @property
    def off(self) -> int:
        """The step that bears a piece off."""
        return len(self.path) + 1


def _path(middle: int, *last: Square) -> tuple[Square, ...]:
    return (*((0, HEAD - 1 - n) for n in range(HEAD)), *((1, n) for n in range(middle)), *last)


_SHORT = _path(8, (0, 7), (0, 6))
_LONG = _path(7, (2, 6), (2, 7), (1, 7), (0, 7), (0, 6))
_STRAIGHT = _path(12)
_FOUR_DICE = (1, 4, 6, 4, 1)
_THREE_DICE = (0, 3, 3, 1, 1)  # no mark counts as four

RULE_SETS = {
    "finkel": RuleSet(7, _SHORT, (4, 8, 14), True, False, _FOUR_DICE),
    "blitz": RuleSet(5, _LONG, (4, 8, 12, 16), False, True, _FOUR_DICE),
    "masters": RuleSet(7, _LONG, (4, 8, 12, 16), False, False, _THREE_DICE),
    "aseb": RuleSet(5, _STRAIGHT, (4, 8, 12, 16), True, False, _FOUR_DICE),
}
