"""Unfolding a game's tree by calling its rules in Python."""

import random
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from matrixgames._model.numbers import exact_distribution
from matrixgames._model.rules import ConstantSumRules, checked_outcomes, place_of
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given, as_decimal
from matrixgames._trees.tree import (
    CHANCE,
    NodeTick,
    Tree,
    check_line_of_play,
    different_moves,
)
from matrixgames.errors import InputError
from matrixgames.game import BOTH

_NODES_BETWEEN_TICKS = 4096
FIRST_DEPTH_CHECKED = 64
_LINES_REPLAYED, _MOST_MOVES_REPLAYED = 4, 100


class _Set(NamedTuple):
    number: int
    first_action: int
    player: int
    known: Hashable
    state: Any
    choices: tuple[Any, ...]


class ListedSets:
    """A state with one move is no choice: its set is kept apart from any of the same name."""

    def __init__(self, rules: ConstantSumRules, by_history: bool) -> None:
        self._rules, self._by_history = rules, by_history
        self._know = rules.game.information_set if rules.has_information_sets else _the_state
        self._by_key: dict[Hashable, _Set] = {}
        self.listed: list[_Set] = []
        self.action_count = 0

    def known(self, number: int) -> Hashable:
        return self.listed[number].known

    def choices(self, number: int) -> Sequence[Any]:
        return self.listed[number].choices

    def find(self, state: Any, player: int) -> int | None:
        found = self._by_key.get((player, self._rules.information_set(state, player)))
        return None if found is None else found.number

    def enter(self, state: Any, player: int, choices: tuple[Any, ...]) -> _Set:
        """The state's set. Its choices are these, perhaps in another order."""
        known = self._know(state, player)
        key = (player, known) if len(choices) > 1 else (player, known, choices)
        try:
            found = self._by_key.get(key)
        except TypeError:
            self._rules.information_set(state, player)  # refuses one that is not hashable
            raise _bad_choices(state, choices) from None
        if found is None or self._by_history:
            found = self._add(
                key, _Set(len(self.listed), self.action_count, player, known, state, choices)
            )
        elif found.choices != choices and not _is_reordering(found.choices, choices):
            raise different_moves(player, known, (found.state, found.choices), (state, choices))
        return found

    def _add(self, key: Hashable, new: _Set) -> _Set:
        try:
            if len(set(new.choices)) < len(new.choices):
                raise _bad_choices(new.state, new.choices)
        except TypeError:
            raise _bad_choices(new.state, new.choices) from None
        self._by_key[key] = new
        self.listed.append(new)
        self.action_count += len(new.choices)
        return new

    def check_forced_moves(self) -> None:
        """Refuse a set in which a move is sometimes forced and sometimes one of several."""
        for _, _, player, known, state, choices in self.listed:
            free = self._by_key.get((player, known)) if len(choices) == 1 else None
            if free and choices[0] in free.choices:
                raise different_moves(player, known, (free.state, free.choices), (state, choices))


def _is_reordering(known: Sequence[Any], choices: Sequence[Any]) -> bool:
    try:
        return len(known) == len(choices) and set(known) == set(choices)
    except TypeError:
        return False


def _the_state(state: Any, player: int) -> Any:
    return state


def _bad_choices(state: Any, choices: Sequence[Any]) -> InputError:
    return InputError(
        f"the moves of state {named(state)} are {named(list(choices))}; "
        "they must be hashable, and all different"
    )


class Lister:
    """An edge is the depth, action, chance, gain and state of the node that it leads to, and then
    that node's own edges if it lies within a move, or else None.
    """

    def __init__(self, rules: ConstantSumRules, by_history: bool) -> None:
        self.rules, self.sets = rules, ListedSets(rules, by_history)
        self.edge_count = 0
        self.rounded_chances: InputError | None = None
        self._distributions: dict[tuple[Given, ...], list[Fraction]] = {}

    def edges(self, depth: int, state: Any, moves: Sequence[Any]) -> list[Any]:
        """Those that leave a state in which play goes on. They lead to nodes of this depth."""
        if len(moves) == 1:
            return self._only_move(depth, state, moves[0])
        player = self.rules.player(state)
        if player != BOTH:
            found = self.sets.enter(state, player, tuple(moves))
            return self._moves(depth, found.first_action, state, found.choices)
        rows, columns, pairs = self.rules.table(state, moves)
        own_pair = {tuple(pair): pair for pair in pairs}
        first = self.sets.enter(state, 0, tuple(rows))
        second = self.sets.enter(state, 1, tuple(columns))
        edges = []
        for action, row in enumerate(first.choices, first.first_action):
            line = [own_pair[row, column] for column in second.choices]
            replies = self._moves(depth + 1, second.first_action, state, line)
            edges.append((depth, action, 1, 0, state, replies))
        self.edge_count += len(edges)
        return edges

    def _moves(self, depth: int, action: int, state: Any, moves: Sequence[Any]) -> list[Any]:
        """An edge for each move, whose actions count up from this one."""
        rules, edges = self.rules, list[Any]()
        ask, has_gains = rules.game.outcomes, rules.has_move_payoff
        for move in moves:
            gain = rules.move_payoff(state, move) if has_gains else 0
            outcomes = _checked(ask(state, move), state, move)
            if len(outcomes) == 1:
                edges.append((depth, action, 1, gain, outcomes[0][0], None))
            else:
                draws = self._draws(depth + 1, 0, state, move, outcomes)
                edges.append((depth, action, 1, gain, state, draws))
            action += 1
        self.edge_count += len(edges)
        return edges

    def _only_move(self, depth: int, state: Any, move: Any) -> list[Any]:
        rules = self.rules
        gain = rules.move_payoff(state, move) if rules.has_move_payoff else 0
        outcomes = _checked(rules.game.outcomes(state, move), state, move)
        # Where chance moves, `player` may name anyone or no one.
        if len(outcomes) == 1 and (player := rules.game.player(state)) in (0, 1):
            action = self.sets.enter(state, int(player), (move,)).first_action
            self.edge_count += 1
            return [(depth, action, 1, gain, outcomes[0][0], None)]
        return self._draws(depth, gain, state, move, outcomes)

    def _draws(
        self, depth: int, gain: Given, state: Any, move: Any, outcomes: list[tuple[Any, Given]]
    ) -> list[Any]:
        states, given = zip(*outcomes, strict=True)
        chances = self._distributions.get(given)
        if chances is None:
            try:
                chances = exact_distribution(given, lambda: place_of(state, move))
            except InputError as error:
                self.rounded_chances = self.rounded_chances or error
                total = sum(map(as_decimal, given))
                chances = [as_decimal(chance) / total for chance in given]
            self._distributions[given] = chances
        self.edge_count += len(states)
        return [
            (depth, CHANCE, chance, gain, after, None)
            for after, chance in zip(states, chances, strict=True)
        ]


def _checked(outcomes: Any, state: Any, move: Any) -> Any:
    """Most moves are sure, and take a shorter way through the checks."""
    if type(outcomes) is list and len(outcomes) == 1 and type(outcomes[0]) is tuple:
        try:
            after, chance = outcomes[0]
            hash(after)
        except (TypeError, ValueError):
            chance = None
        if type(chance) is int and chance == 1:
            return outcomes
    return checked_outcomes(outcomes, state, move)


def list_tree(rules: ConstantSumRules, tick: NodeTick, by_history: bool) -> Tree:
    """With `by_history` each visit to a state has sets of its own."""
    lister = Lister(rules, by_history)
    waiting: list[Any] = [(0, CHANCE, 1, 0, rules.start(), None)]
    cells: list[Any] = []
    line: dict[int, Any] = {}
    due, checked_depth = min(_NODES_BETWEEN_TICKS, tick(0)), FIRST_DEPTH_CHECKED
    while waiting:
        depth, action, chance, gain, state, edges = waiting.pop()
        if edges is not None:
            line[depth] = object()  # no state, and unlike any other
        elif moves := rules.moves(state):
            edges = lister.edges(depth + 1, state, moves)
            line[depth] = state
            if lister.edge_count >= due:  # waiting nodes count: they take the most memory
                due = min(lister.edge_count + _NODES_BETWEEN_TICKS, tick(lister.edge_count))
            if depth >= checked_depth:
                checked_depth = check_line_of_play([line[d] for d in range(depth + 1)], depth)
        else:
            value = rules.value(state)
            gain = as_decimal(gain) + as_decimal(value) if gain and value else gain or value
        cells += (depth, action, chance, gain, state)
        if edges:
            waiting += reversed(edges)
    sets = lister.sets
    sets.check_forced_moves()
    if rules.has_information_sets:
        _check_sets_recur(rules, sets)
    return Tree(
        rules=rules,
        depths=np.array(cells[0::5], np.int32),
        actions=np.array(cells[1::5], np.int32),
        chances=cells[2::5],
        gains=cells[3::5],
        states=cells[4::5],
        owners=np.array([each.player for each in sets.listed], np.int8),
        first_action=np.array(
            [*(each.first_action for each in sets.listed), sets.action_count], np.int32
        ),
        sets=sets,
        rounded_chances=lister.rounded_chances,
    )


def _check_sets_recur(rules: ConstantSumRules, sets: ListedSets) -> None:
    """Play a few lines again. Sets that never compare equal would quietly tell a player all."""
    rng = random.Random(0)
    for _ in range(_LINES_REPLAYED):
        state = rules.start()
        for _ in range(_MOST_MOVES_REPLAYED):
            if not (moves := rules.moves(state)):
                break
            mover = rules.player(state) if len(moves) > 1 else None
            for player in 0, 1:
                chooses = mover == player or (
                    mover == BOTH and len(rules.table(state, moves)[player]) > 1
                )
                if chooses and sets.find(state, player) is None:
                    raise InputError(
                        f"the information set {named(rules.information_set(state, player))} of "
                        f"state {named(state)} is a new one when the same line is played again. "
                        "Make it of things that compare by value, such as tuples, enums and "
                        "frozen dataclasses, and leave all dealing and shuffling to outcomes"
                    )
            state = rng.choice(rules.outcomes(state, rng.choice(moves)))[0]
