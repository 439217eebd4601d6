"""A game that was read from a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Rational
from matrixgames.errors import IllegalMoveError, InputError

_CHANCE_MOVES = ("chance",)


class Node(NamedTuple):
    """A state of a `TreeGame`. It prints as the label of the edge that leads to it."""

    number: int
    line: int
    name: str
    reached_by: str

    def __str__(self) -> str:
        return self.reached_by or "start"

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<node {self.number + 1}{name} on line {self.line}>"


@dataclass(eq=False)
class InformationSet:
    player: int | None
    """None for chance."""
    name: str
    moves: tuple[str, ...]
    chances: Sequence[Rational]

    @cached_property
    def places(self) -> dict[str, int]:
        moves = _CHANCE_MOVES if self.player is None else self.moves
        return {move: place for place, move in enumerate(moves)}


class Branching(NamedTuple):
    node: Node
    information_set: InformationSet | None
    """None at an ending."""
    payoffs: tuple[Rational, ...]
    """With all that was paid on the way here."""
    children: list[Node]


@dataclass(frozen=True, kw_only=True, eq=False)
class TreeGame:
    """A `Game` whose states are a file's nodes, and whose moves are their labels.

    A node of chance has the one move "chance". An information set goes by its name in the file,
    or else by the moves that lead to all of its nodes, with ? for those that its player cannot see.
    """

    title: str
    player_names: tuple[str, ...]
    _branchings: Sequence[Branching] = field(repr=False)

    @property
    def players(self) -> int:
        return len(self.player_names)

    def initial_state(self) -> Node:
        return self._branchings[0].node

    def player(self, state: Node) -> int:
        found = self._at(state).information_set
        return 0 if found is None or found.player is None else found.player

    def moves(self, state: Node) -> tuple[str, ...]:
        found = self._at(state).information_set
        return () if found is None else _CHANCE_MOVES if found.player is None else found.moves

    def outcomes(self, state: Node, move: str) -> list[tuple[Node, Rational]]:
        _, found, _, children = self._at(state)
        if found is None or not isinstance(move, str) or move not in found.places:
            raise IllegalMoveError(f"state {named(state)} has no move {named(move)}")
        if found.player is None:
            return [pair for pair in zip(children, found.chances, strict=True) if pair[1]]
        return [(children[found.places[move]], 1)]

    def payoffs(self, state: Node) -> tuple[Rational, ...]:
        return self._at(state).payoffs

    def information_set(self, state: Node, player: int) -> str | None:
        """None for a player who is not to move: the file does not say what they know."""
        found = self._at(state).information_set
        return found.name if found is not None and found.player == player else None

    def _at(self, state: Node) -> Branching:
        try:
            if (found := self._branchings[state.number]).node == state:
                return found
        except (AttributeError, IndexError, TypeError):
            pass
        raise InputError(f"{named(state)} is not a state of this game")


def distinct(labels: Iterable[str]) -> list[str]:
    """An empty label becomes its place, from 1, and a repeated one gets that added."""
    given = list(labels)
    taken, seen, made = set(given), {""}, []
    for place, label in enumerate(given, 1):
        if label in seen:
            label = f"{label} #{place}".lstrip()
            while label in taken:
                label += "'"
            taken.add(label)
        seen.add(label)
        made.append(label)
    return made
