"""Behaviour strategies as users see them."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from matrixgames._model.players import checked_player, lone_mover
from matrixgames._runtime.display import Table, bound_text, cell_text, named
from matrixgames._runtime.number_text import chance_label, number_cells
from matrixgames._runtime.numbers import Value, to_fraction
from matrixgames._runtime.typeset import Publishable
from matrixgames._trees.tree import PLAYER_NAMES, Tree
from matrixgames.errors import InputError
from matrixgames.game import BOTH

MOST_SHOWN = 40
_LEAST_SHOWN = 1e-4


@dataclass(frozen=True, kw_only=True, eq=False)
class Played(Publishable):
    """A probability for each of a tree's actions."""

    _tree: Tree = field(repr=False)
    _behaviour: Any = field(repr=False)

    def strategy(self, state: Any, player: int) -> dict[Any, Value]:
        """The moves that the player makes, or the choices where both choose, and how often.

        It depends only on what the player knows. It is empty if the player is not to move.
        """
        number, choices = self._place(state, player)
        if number is None:
            return dict.fromkeys(choices, Fraction(1) if self._is_exact else 1.0)
        return self._mixture(number)

    @property
    def _is_exact(self) -> bool:
        return bool(self._behaviour.dtype == object)

    def _place(self, state: Any, player: int) -> tuple[int | None, list[Any]]:
        """The player's set, if they have a choice, and their moves."""
        player = checked_player(player)
        rules = self._tree.rules
        state = rules.start(state)
        moves = list(rules.moves(state))
        if not moves:
            return None, []
        mover = rules.player(state) if moves[1:] else lone_mover(rules.game, state, moves[0])
        if mover not in (player, BOTH):
            return None, []
        choices = rules.table(state, moves)[player] if mover == BOTH else moves
        if len(choices) == 1:
            return None, choices
        number = self._tree.sets.find(state, player)
        if number is None:
            raise InputError(
                f"no play of the game leads to state {named(state)}, or to one like it"
            )
        return number, choices

    def _mixture(self, number: int) -> dict[Any, Value]:
        begin, end = self._tree.first_action[number : number + 2]
        pairs = zip(self._tree.sets.choices(number), self._behaviour[begin:end], strict=True)
        return {move: to_fraction(p) if self._is_exact else float(p) for move, p in pairs if p}

    def _sets_of(self, player: int) -> Any:
        return np.flatnonzero((self._tree.owners == player) & (self._tree.widths > 1))

    def _by_set(self, player: int) -> dict[Hashable, dict[Any, Value]]:
        return {self._tree.sets.known(n): self._mixture(n) for n in self._sets_of(player).tolist()}

    def _strategy_tables(self, player: int) -> Iterator[Table]:
        """Of a large strategy, the sets nearest to the start."""
        numbers, title = self._sets_of(player), PLAYER_NAMES[player]
        if len(numbers) > MOST_SHOWN:
            title += f" (the {MOST_SHOWN} earliest of {len(numbers):,} information sets)"
            depths = self._tree.set_depths[numbers]
            numbers = numbers[np.argsort(depths, kind="stable")[:MOST_SHOWN]]
        rows = [
            [self._tree.set_label(number), _mixture_text(self._mixture(number))]
            for number in numbers.tolist()
        ]
        if rows:
            yield Table(rows, ["knows", "plays"], title, flush_left=True)

    def _value_row(self, value: Value) -> list[object]:
        cells = number_cells(value, self._is_exact)
        shown = cell_text(cells[-1])
        if shown != cell_text(cells[0]):
            shown += f" ≈ {cell_text(cells[0])}"
        return ["value to the first player", shown]


def _mixture_text(mixture: dict[Any, Value]) -> str:
    if len(mixture) == 1:
        return str(*mixture)
    shown = [
        f"{move}: {chance_label(chance)}"
        for move, chance in mixture.items()
        if chance >= _LEAST_SHOWN or isinstance(chance, Fraction)
    ]
    return ", ".join(shown + ["rarely others"] * (len(shown) < len(mixture)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution(Played):
    """A behaviour strategy for each player. Every value is the first player's.

    The first player's strategy secures `lower` against any reply, and the second's concedes at
    most `upper`. So the game's value lies between the two, as does `value`, which is what the
    strategies give against each other.
    """

    value: Value
    lower: Value
    upper: Value

    @property
    def bounds(self) -> tuple[Value, Value]:
        return self.lower, self.upper

    @property
    def gap(self) -> Value:
        return self.upper - self.lower

    @cached_property
    def strategies(self) -> tuple[dict[Hashable, dict[Any, Value]], ...]:
        """For each player, {information set: {move: probability}} wherever they have a choice."""
        return self._by_set(0), self._by_set(1)

    def move_values(self, state: Any, player: int) -> dict[Any, float]:
        """What the first player can expect from here on after each of this player's choices.

        It is an estimate from what the player knows, with the best choice first, if both then
        follow the solution. It is empty where the player has no choice.
        """
        number, _ = self._place(state, player)
        if number is None:
            return {}
        begin, end = self._tree.first_action[number : number + 2]
        pairs = zip(self._tree.sets.choices(number), self._values[begin:end].tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: pair[1], reverse=player == 0))

    @cached_property
    def _values(self) -> Any:
        from matrixgames.extensive._beliefs import action_values

        return action_values(self._tree, self._behaviour.astype(float))

    def _tables(self) -> Iterator[Table]:
        gap = bound_text(self.gap) if self.gap else 0
        yield Table([self._value_row(self.value), ["gap", gap]], flush_left=True)
        for player in 0, 1:
            yield from self._strategy_tables(player)


@dataclass(frozen=True, kw_only=True, eq=False)
class BestResponse(Played):
    """One player's best reply to a policy. As a policy itself, it plays that one for the other.

    `value` is what the first player then gets.
    """

    value: Value
    player: int

    @cached_property
    def moves(self) -> dict[Hashable, Any]:
        """The move to make in each information set."""
        return {known: next(iter(only)) for known, only in self._by_set(self.player).items()}

    def _tables(self) -> Iterator[Table]:
        yield Table([self._value_row(self.value)], flush_left=True)
        yield from self._strategy_tables(self.player)
