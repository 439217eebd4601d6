"""Expanding states by calling Python. The loop is lean: the rules' own time should rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import takewhile
from typing import Any, Generic, NoReturn, TypeVar

import numpy as np

from matrixgames._model.graph import GameGraph, Graph, Indices, offsets, run_sums
from matrixgames._model.limits import MOST_NUMBERED_STATES
from matrixgames._model.numbers import SUM_SLACK, float_chance, probability
from matrixgames._model.protocol import hashable_state
from matrixgames._model.rules import USUAL_ITERABLES, Rules, listed_moves, outcome_pairs, place_of
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given
from matrixgames.errors import InputError, TooLargeError
from matrixgames.game import BOTH

Block = TypeVar("Block", bound=Graph)
Item = TypeVar("Item")

EDGES_IN_A_BLOCK = 2**18
"""Memory and the count of states are checked between blocks, so wide states end one early."""


class Catalogue(Generic[Item]):
    """Gives each distinct number, or tuple of numbers, a code. 1 and 1.0 are distinct."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._codes: dict[object, int] = {}

    def code(self, item: Any) -> int:
        key: object = item
        if type(item) is Fraction:  # hashing Fractions is slow
            key = item.as_integer_ratio()
        elif type(item) is tuple:
            key = (item, *map(type, item))
        elif type(item) is float:
            key = (item,)
        if (code := self._codes.setdefault(key, len(self.items))) == len(self.items):
            self.items.append(item)
        return code

    def codes(self, items: Iterable[Item]) -> Indices:
        return np.fromiter(map(self.code, items), np.int32)


class _Lister(Generic[Block]):
    """`outcomes` is unchecked. `check(state, move)` raises for faulty outcomes."""

    block_size = 4096

    def __init__(
        self,
        start: Any,
        moves: Callable[[Any], Any],
        outcomes: Callable[[Any, Any], Any],
        check: Callable[[Any, Any], object],
        max_states: int,
    ) -> None:
        self._moves, self._outcomes, self._check = moves, outcomes, check
        self._max_states = min(max_states, MOST_NUMBERED_STATES)
        self.states, self.numbers = [hashable_state(start)], {start: 0}
        self._spellings = Catalogue[Given]()
        self._floats = np.zeros(0)
        self._targets: list[int] = []
        """Of the block that is being listed."""

    def expand(self, numbers: Indices) -> Block:
        return self._block([self.states[number] for number in numbers.tolist()])

    def explore(self, first: int) -> Block:
        def has_room(number: int) -> bool:
            return number < len(self.states) and len(self._targets) < EDGES_IN_A_BLOCK

        numbers = takewhile(has_room, range(first, first + self.block_size))
        return self._block(map(self.states.__getitem__, numbers))

    def _block(self, states: Iterable[Any]) -> Block:
        raise NotImplementedError

    def _edges(self, waiting: Iterable[Any], moves_of: Callable[[Any], Sequence[Any]]) -> Graph:
        known, numbers, limit = self.states, self.numbers, self._max_states
        outcomes_of, number_of = self._outcomes, numbers.get
        states, moves = list[Any](), list[Sequence[Any]]()
        edge_starts, targets, given = [0], list[int](), list[Any]()
        self._targets = targets
        for state in waiting:
            states.append(state)
            moves.append(own_moves := moves_of(state))
            for move in own_moves:
                outcomes = outcomes_of(state, move)
                if type(outcomes) not in USUAL_ITERABLES:
                    outcomes = outcome_pairs(outcomes, state, move)
                for outcome in outcomes:
                    try:
                        after, chance = outcome
                        number = number_of(after)
                    except (TypeError, ValueError):
                        self._refuse(state, move)
                    if number is None:
                        if not chance and chance == 0:
                            continue
                        number = numbers[after] = len(known)
                        if number >= limit:
                            raise too_many_states(after, limit)
                        known.append(after)
                    targets.append(number)
                    given.append(chance)
                edge_starts.append(len(targets))

        first_move, starts = offsets(np.array([len(own) for own in moves])), np.array(edge_starts)
        codes = self._codes(given)
        chances = np.append(self._floats, np.nan)[codes]
        for move in np.flatnonzero(~(np.abs(run_sums(chances, starts) - 1) <= SUM_SLACK)):
            place = int(np.searchsorted(first_move, move, side="right")) - 1
            self._refuse(states[place], moves[place][move - first_move[place]])
        possible = chances > 0
        return Graph(
            states=known,
            numbers=numbers,
            first_move=first_move,
            first_edge=offsets(possible)[starts],
            targets=np.array(targets, np.int32)[possible],
            codes=codes[possible],
            spellings=self._spellings.items,
            floats=self._floats,
        )

    def _codes(self, given: list[Any]) -> Indices:
        """Of probabilities, and -1 for anything else. An object that recurs is read once."""
        identities = np.fromiter(map(id, given), np.uintp, len(given))
        _, examples, kinds = np.unique(identities, return_index=True, return_inverse=True)
        chances = (probability(given[edge]) for edge in examples.tolist())
        codes = [-1 if chance is None else self._spellings.code(chance) for chance in chances]
        if new := self._spellings.items[len(self._floats) :]:
            self._floats = np.append(self._floats, [float_chance(chance) for chance in new])
        return np.array(codes, np.int32)[kinds]

    def _refuse(self, state: Any, move: Any) -> NoReturn:
        self._check(state, move)
        raise InputError(f"the outcomes {place_of(state, move)} change from one call to the next")


class PlainLister(_Lister[Graph]):
    def _block(self, states: Iterable[Any]) -> Graph:
        return self._edges(states, self._moves)


class GameLister(_Lister[GameGraph]):
    def __init__(self, rules: Rules, max_states: int) -> None:
        game = rules.game
        super().__init__(rules.start(), game.moves, game.outcomes, rules.outcomes, max_states)
        self._rules = rules
        self._payoffs, self._move_payoffs = Catalogue[tuple[Given, ...]](), Catalogue[Given]()

    def _block(self, states: Iterable[Any]) -> GameGraph:
        rules, moves_of, player_of = self._rules, self._moves, self._rules.player
        players, columns = list[int](), dict[int, int]()
        payoffs, move_payoffs = list[tuple[Given, ...]](), list[Given]()

        def noted_moves(state: Any) -> Sequence[Any]:
            moves = moves_of(state)
            if type(moves) is not tuple and type(moves) is not list:
                moves = listed_moves(moves, state)
            players.append(player := player_of(state) if len(moves) > 1 else 0)
            if player == BOTH:
                _, seconds, moves = rules.table(state, moves)
                columns[len(players) - 1] = len(seconds)
            elif not moves:
                payoffs.append(rules.payoffs(state))
            if rules.has_move_payoff:
                move_payoffs.extend([rules.move_payoff(state, move) for move in moves])
            return moves  # type: ignore[no-any-return]

        graph = self._edges(states, noted_moves)
        column_counts = np.zeros(len(graph), np.int16)
        column_counts[list(columns)] = list(columns.values())
        return GameGraph(
            **vars(graph),
            players=np.array(players, np.int8),
            columns=column_counts,
            payoff_codes=self._payoffs.codes(payoffs),
            payoffs=self._payoffs.items,
            move_payoff_codes=self._move_payoffs.codes(move_payoffs),
            move_payoffs=self._move_payoffs.items,
        )


def too_many_states(state: object, max_states: int) -> TooLargeError:
    advice = "raise max_states, or estimate with markov.simulate"
    if type(state).__hash__ is object.__hash__:
        advice = f"{type(state).__name__} has no __eq__ and __hash__, so equal states count apart"
    return TooLargeError(
        f"there are more than max_states={max_states:,} states "
        f"(the next is {named(state)}); {advice}"
    )


@contextmanager
def told_if_memory_ends(states: Sequence[Any]) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise out_of_memory(states) from None


def out_of_memory(states: Sequence[Any]) -> TooLargeError:
    return TooLargeError(
        f"memory runs out after {len(states):,} states "
        f"(the last is {named(states[-1])}); estimate with markov.simulate"
    )
