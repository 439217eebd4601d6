"""The moose hunt: one die moves either the moose or the hunter behind it."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from matrixgames._boards.race import ROLL
from matrixgames._runtime.checks import whole_number
from matrixgames.errors import IllegalMoveError, InputError, TooLargeError

HUNTER_WINS, MOOSE_WINS = "hunter wins", "moose wins"
MAX_SPACES = 2000
MAX_FACES = 100


class MooseState(NamedTuple):
    """An unfinished hunt. A finished one is "hunter wins" or "moose wins"."""

    hunter: int
    moose: int

    def __str__(self) -> str:
        return f"hunter {self.hunter}, moose {self.moose}"


@dataclass(frozen=True, kw_only=True)
class MooseHunt:
    """The moose wins on the last space or beyond, the hunter on reaching or passing the moose.

    Each face of the die advances its owner by its number. The hunter is the first player.
    """

    spaces: int = 12
    hunter: int = 1
    moose: int = 7
    moose_faces: Sequence[int] = (1, 2, 3, 4)
    hunter_faces: Sequence[int] = (5, 6)

    def __post_init__(self) -> None:
        for name, least in (("spaces", 3), ("hunter", 1), ("moose", 1)):
            vars(self)[name] = whole_number(name, getattr(self, name), least=least, most=MAX_SPACES)
        for name in ("moose_faces", "hunter_faces"):
            vars(self)[name] = _checked_faces(name, getattr(self, name))
        if not self.hunter < self.moose < self.spaces:
            raise InputError(
                f"the moose (on {self.moose}) must start ahead of the hunter (on {self.hunter}) "
                f"and before the last space ({self.spaces})"
            )
        if not (self.moose_faces or self.hunter_faces):
            raise InputError("the die needs at least one face")

    @cached_property
    def _die(self) -> list[tuple[int, int, Fraction]]:
        """How far the hunter goes, how far the moose goes, and the chance of that."""
        faces = [(0, face) for face in self.moose_faces] + [(face, 0) for face in self.hunter_faces]
        return [(*steps, Fraction(count, len(faces))) for steps, count in Counter(faces).items()]

    def _state(self, hunter: int, moose: int) -> MooseState | str:
        if hunter >= moose:
            return HUNTER_WINS
        return MOOSE_WINS if moose >= self.spaces else MooseState(hunter, moose)

    def initial_state(self) -> MooseState:
        return MooseState(self.hunter, self.moose)

    def player(self, state: MooseState | str) -> int:
        return 0

    def moves(self, state: MooseState | str) -> tuple[str, ...]:
        return () if isinstance(state, str) else (ROLL,)

    def outcomes(
        self, state: MooseState | str, move: str
    ) -> list[tuple[MooseState | str, Fraction]]:
        if isinstance(state, str) or move != ROLL:
            raise IllegalMoveError(f"{move!r} cannot be played in {state}")
        hunter, moose = state
        return [(self._state(hunter + chase, moose + run), p) for chase, run, p in self._die]

    def payoffs(self, state: MooseState | str) -> tuple[int, int]:
        return int(state == HUNTER_WINS), int(state == MOOSE_WINS)


def _checked_faces(name: str, given: object) -> tuple[int, ...]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list of numbers, not {reprlib.repr(given)}")
    faces = tuple(whole_number(f"a face in {name}", face) for face in islice(given, MAX_FACES + 1))
    if len(faces) > MAX_FACES:
        raise TooLargeError(f"{name} can hold at most {MAX_FACES} faces")
    return faces
