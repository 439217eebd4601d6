"""Listing every state that play can reach. The loop is lean: the rules' own time should rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from types import GeneratorType
from typing import Any

import numpy as np

from matrixgames._model.graph import Floats, Graph, Indices, offsets
from matrixgames._model.numbers import (
    SUM_SLACK,
    bad_probability,
    float_chance,
    probability,
    scale_to_one,
)
from matrixgames._runtime.display import named
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.ticks import check_progress
from matrixgames.errors import InputError, TooLargeError
from matrixgames.game import Game
from matrixgames.progress import Progress, ProgressCallback

_BATCH = 4096
_BYTES_TO_SOLVE_A_STATE = 100
_BYTES_TO_SOLVE_AN_EDGE = 24
_MOST_STATES = 2**31 - 1
_USUAL_ITERABLES = frozenset({list, tuple, GeneratorType})
_METHODS = ("initial_state", "player", "moves", "outcomes", "payoffs")


def check_game(game: object) -> None:
    if isinstance(game, type):
        raise InputError(f"give a game, not its class: {game.__name__}()")
    if not isinstance(game, Game):
        missing = ", ".join(name for name in _METHODS if getattr(game, name, None) is None)
        raise InputError(f"{named(game)} is not a Game: it lacks {missing}")


def listed_moves(moves: object, state: object) -> Sequence[Any]:
    if not isinstance(moves, Iterable):
        raise InputError(
            f"the moves of state {named(state)} are {named(moves)}; "
            "they must be a sequence, which is empty when the game is over"
        )
    # A set's order differs from one process to the next, and moves are known by their places.
    return sorted(moves, key=repr) if isinstance(moves, set | frozenset) else list(moves)


def outcome_pairs(outcomes: object, state: object) -> Iterable[Any]:
    if isinstance(outcomes, Mapping):
        return outcomes.items()
    if not isinstance(outcomes, Iterable):
        raise InputError(
            f"the outcomes in state {named(state)} are {named(outcomes)}; "
            "they must be (state, probability) pairs"
        )
    return outcomes


def bad_outcome(outcome: Any, state: object) -> InputError:
    if isinstance(outcome, tuple | list) and len(outcome) == 2:
        return _unhashable(outcome[0], f", which follows {named(state)},")
    return InputError(
        f"an outcome in state {named(state)} is {named(outcome)}, not a (state, probability) pair"
    )


def check_start(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise _unhashable(state) from None


def _unhashable(state: object, origin: str = "") -> InputError:
    return InputError(
        f"the state {named(state)}{origin} is not hashable; "
        "use tuples, frozensets or frozen dataclasses, not lists, sets or dicts"
    )


def explore(
    start: Any,
    moves: Callable[[Any], Any],
    outcomes: Callable[[Any, Any], Any],
    *,
    max_states: int,
    progress: ProgressCallback | None,
) -> Graph:
    """The graph of the states that can follow `start`, which is state 0."""
    check_progress(progress)
    explorer = _Explorer(start, moves, outcomes, min(max_states, _MOST_STATES))
    done = 0
    while done < len(explorer.states):
        done = explorer.expand(done)
        if progress:
            progress(Progress(message=f"listing states: {len(explorer.states):,}", done=done))
        if done < len(explorer.states):
            explorer.check_memory()
    return explorer.graph()


class _Explorer:
    def __init__(
        self,
        start: Any,
        moves: Callable[[Any], Any],
        outcomes: Callable[[Any, Any], Any],
        max_states: int,
    ) -> None:
        self._moves, self._outcomes, self._max_states = moves, outcomes, max_states
        check_start(start)
        self.states, self._numbers = [start], {start: 0}
        self._spellings: list[Given] = []
        self._code_of: dict[object, tuple[int, float]] = {}
        self._batches: list[tuple[Indices, Indices, Indices, Floats, Indices]] = []
        self._edges = 0
        self._free_memory = 0

    def expand(self, first: int) -> int:
        """List the edges of a batch of states. Returns how many states are then done."""
        states, numbers, limit = self.states, self._numbers, self._max_states
        moves_of, outcomes_of, number_of = self._moves, self._outcomes, numbers.get
        move_counts, edge_starts = [], [0]
        targets: list[int] = []
        given: list[Any] = []
        for place in range(first, first + _BATCH):
            if place == len(states):
                break
            state = states[place]
            moves = moves_of(state)
            if type(moves) is not tuple and type(moves) is not list:
                moves = listed_moves(moves, state)
            move_counts.append(len(moves))
            for move in moves:
                outcomes = outcomes_of(state, move)
                if type(outcomes) not in _USUAL_ITERABLES:
                    outcomes = outcome_pairs(outcomes, state)
                for outcome in outcomes:
                    try:
                        after, chance = outcome
                        number = number_of(after)
                    except (TypeError, ValueError):
                        raise bad_outcome(outcome, state) from None
                    if number is None:
                        if not chance and chance == 0:
                            continue
                        number = numbers[after] = len(states)
                        if number >= limit:
                            raise self._too_many(after)
                        states.append(after)
                    targets.append(number)
                    given.append(chance)
                edge_starts.append(len(targets))
        self._store(first, np.array(move_counts), np.array(edge_starts), targets, given)
        return first + len(move_counts)

    def _store(
        self,
        first: int,
        move_counts: Indices,
        starts: Indices,
        targets: list[int],
        given: list[Any],
    ) -> None:
        def where(move: int) -> str:
            first_move = offsets(move_counts)
            place = int(np.searchsorted(first_move, move, side="right")) - 1
            state = self.states[first + place]
            if move_counts[place] == 1:
                return f"in state {named(state)}"
            choice = listed_moves(self._moves(state), state)[move - first_move[place]]
            return f"of move {named(choice)} in state {named(state)}"

        # Most games hand out the same few objects, which are then read once.
        identities = np.fromiter(map(id, given), np.uintp, len(given))
        _, examples, kinds = np.unique(identities, return_index=True, return_inverse=True)
        entries = [self._entry(given[edge]) for edge in examples.tolist()]
        if None in entries:
            edge = min(edge for edge, entry in zip(examples, entries, strict=True) if not entry)
            move = int(np.searchsorted(starts, edge, side="right")) - 1
            raise bad_probability(given[edge], where(move))
        table = np.array(entries, np.float64).reshape(-1, 2)
        codes, chances = table[:, 0].astype(np.int32)[kinds], table[:, 1][kinds]
        scale_to_one(chances, starts, SUM_SLACK, where)
        possible = chances > 0
        edge_counts = np.diff(offsets(possible)[starts])
        reached = np.array(targets, np.int32)[possible]
        self._edges += len(reached)
        self._batches.append(
            (move_counts, edge_counts, reached, chances[possible], codes[possible])
        )

    def _entry(self, given: Any) -> tuple[int, float] | None:
        """The code and the float of a probability, or None if it is not one."""
        kind = type(given)
        key = given.as_integer_ratio() if kind is Fraction else given if kind is float else None
        if (entry := self._code_of.get(key)) is not None:
            return entry
        chance = probability(given)
        if chance is None:
            return None
        key = chance if isinstance(chance, float) else chance.as_integer_ratio()
        if key not in self._code_of:
            self._code_of[key] = len(self._spellings), float_chance(chance)
            self._spellings.append(chance)
        return self._code_of[key]

    def _too_many(self, state: object) -> TooLargeError:
        by_identity = type(state).__hash__ is object.__hash__
        advice = (
            f"{type(state).__name__} has no __eq__ and __hash__, so equal states count apart"
            if by_identity
            else "raise max_states, or estimate with markov.simulate"
        )
        return TooLargeError(
            f"there are more than max_states={self._max_states:,} states "
            f"(the next is {named(state)}); {advice}"
        )

    def check_memory(self) -> None:
        """Leave room to solve, and for another batch: states that hold a history grow fast."""
        free, earlier = available_memory(), self._free_memory
        self._free_memory = free
        needed = _BYTES_TO_SOLVE_A_STATE * len(self.states) + _BYTES_TO_SOLVE_AN_EDGE * self._edges
        if max(needed, 2 * (earlier - free)) > free:
            raise TooLargeError(
                f"memory runs out after {len(self.states):,} states "
                f"(the last is {named(self.states[-1])}); estimate with markov.simulate"
            )

    def graph(self) -> Graph:
        moves, edges, targets, chances, codes = map(
            np.concatenate, zip(*self._batches, strict=True)
        )
        return Graph(
            states=self.states,
            numbers=self._numbers,
            first_move=offsets(moves),
            first_edge=offsets(edges),
            targets=targets,
            chances=chances,
            spellings=self._spellings,
            codes=codes,
        )
