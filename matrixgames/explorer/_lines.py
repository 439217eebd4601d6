"""Playing through the moves of an address: one line, or all of them for the list of moves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias, TypeVar

from matrixgames.errors import InputError
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._work import Document

MAX_LINES = 200

State = TypeVar("State")
Step: TypeAlias = Callable[[State, str], tuple[Document, State]]
"""Makes a move. Its entry in the list has the `move` as the page spells it, and the `player`."""


def follow(
    field: str, moves: Sequence[str], state: State, step: Step[State]
) -> Iterator[tuple[Document, State]]:
    """Each move's entry and the state after it. A refusal says how many moves were legal."""
    for ply, move in enumerate(moves):
        try:
            entry, state = step(state, move)
        except InputError as error:
            where = f"move {ply + 1}: " * (len(moves) > 1)
            raise FieldError(field, f"{where}{error}", legal=ply) from None
        yield entry, state


def listed_lines(
    fields: Fields, start: State, step: Step[State], *, longest: int
) -> list[list[Document]]:
    """The entries of each of the `lines`, as far as it is legal."""
    listed: list[list[Document]] = []
    for line in fields.lists("lines", most=MAX_LINES, longest=longest):
        listed.append([])
        with suppress(FieldError):
            for entry, _ in follow("lines", line, start, step):
                listed[-1].append(entry)
    return listed
