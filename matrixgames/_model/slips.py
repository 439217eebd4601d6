"""Slips in a user's rules that no single answer shows, found by one short seeded game."""

import copy
import dataclasses
import difflib
import enum
import numbers
import random
import time
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from matrixgames._model.compiled import plain
from matrixgames._model.rules import NO_MOVE, Rules, place_of
from matrixgames._runtime.display import named
from matrixgames.errors import InputError

_MOST_MOVES, _MOST_SECONDS = 24, 0.01
_OPTIONAL_METHODS = ("move_payoff", "information_set", "evaluate", "render")
_PASSED: weakref.WeakSet[type] = weakref.WeakSet()
_ADVICE = (
    "Rules answer from their arguments alone: build a new state rather than change one, keep all "
    "that changes in the state and not in self, and list every roll in outcomes rather than "
    "call random"
)


def check_repeatable(game: Any, state: Any = None) -> None:
    """Refuse rules that answer one question in two ways, which would void any proof.

    A class that has passed is not asked again. Other faults are left to the solver to tell.
    """
    game, fault = plain(game), None
    if type(game) not in _PASSED:
        with suppress(Exception):
            rules = Rules(game)
            fault = next(_faults(rules, rules.start(state)), None)
            if fault is None:
                _PASSED.add(type(game))
    if fault:
        raise InputError(fault)


def _faults(rules: Rules, state: Any) -> Iterator[str]:
    rng, deadline = random.Random(0), time.thread_time() + _MOST_SECONDS
    asked: list[tuple[Any, Any, dict[str, Any]]] = []
    while not asked or (len(asked) < _MOST_MOVES and time.thread_time() < deadline):
        moves, name, mark = rules.moves(state), named(state), hash(state)
        move = rng.choice(moves) if moves else NO_MOVE
        if moves and _lacks_its_probability(rules, state, move):
            yield (
                f"the outcomes {place_of(state, move)} list a state without its probability; "
                "a move without chance gives [(next state, 1)]"
            )
        asked.append((state, move, answers := _answers(rules, state, move)))
        if hash(state) != mark:
            yield f"the rules change the state {name} into {named(state)}. {_ADVICE}"
        yield from _differences(rules, *asked[-1])
        if not moves:
            break
        state = rng.choice(answers["outcomes"])[0]
    for question in reversed(asked):
        yield from _differences(rules, *question)


def _answers(rules: Rules, state: Any, move: Any) -> dict[str, Any]:
    answers: dict[str, Any] = {"moves": list(rules.moves(state))}
    if move is NO_MOVE:
        return answers | {"payoffs": rules.payoffs(state)}
    if len(answers["moves"]) > 1:
        answers["player"] = rules.player(state)
    answers["move_payoff"] = rules.move_payoff(state, move)
    return answers | {"outcomes": rules.outcomes(state, move)}


def _differences(rules: Rules, state: Any, move: Any, before: dict[str, Any]) -> Iterator[str]:
    for (method, old), new in zip(before.items(), _answers(rules, state, move).values()):  # noqa: B905
        if old != new and _is_value(old) and not (isinstance(old, list) and _is_shuffle(old, new)):
            where = place_of(state, move if method in ("outcomes", "move_payoff") else NO_MOVE)
            yield (
                f"the rules give {named(old)} and then {named(new)} for the {method} {where}. "
                + _ADVICE
            )


def _is_shuffle(one: Sequence[Any], other: Sequence[Any]) -> bool:
    """Moves need not be hashable, and for those the count alone is compared."""
    try:
        return Counter(one) == Counter(other)
    except TypeError:
        return len(one) == len(other)


def _is_value(thing: Any) -> bool:
    """Would it equal another that is built alike? A function, a plain object or NaN would not."""
    if thing is None or isinstance(thing, enum.Enum):
        return True
    kind: Any = type(thing)
    if kind.__eq__ is object.__eq__ or callable(thing):
        return False
    if isinstance(thing, numbers.Number | str):
        return bool(thing == thing)
    if isinstance(thing, tuple | list | frozenset):
        return all(map(_is_value, thing))
    if dataclasses.is_dataclass(thing):
        compared = (field.name for field in dataclasses.fields(thing) if field.compare)
        return all(_is_value(getattr(thing, name)) for name in compared)
    return _equals_its_copy(thing)


def _equals_its_copy(thing: object) -> bool:
    return bool(copy.deepcopy(thing) == thing)


def _lacks_its_probability(rules: Rules, state: Any, move: Any) -> bool:
    """`[(board, turn)]` reads as a pair, but leads to a mere board, which the rules cannot take."""
    if not (type(state) is tuple and len(state) == 2):
        return False
    given = rules.game.outcomes(state, move)
    if not (type(given) is list and given and type(given[0]) is tuple):
        return False
    after = given[0][0]
    if type(after) is not type(state[0]) or (isinstance(after, tuple) and len(after) == 2):
        return False
    try:
        rules.moves(after)
    except Exception:
        return True
    return False


def doubts(game: Any) -> Iterator[str]:
    """What is allowed, but seldom meant."""
    names = [name for name in dir(type(game)) if name not in _OPTIONAL_METHODS]
    for method in _OPTIONAL_METHODS:
        for near in difflib.get_close_matches(method, names, 1, 0.8) * (not hasattr(game, method)):
            yield f"no solver calls {near}: is it meant to be {method}?"
    with suppress(Exception):
        if not _equals_its_copy(start := game.initial_state()):
            yield (
                f"a copy of the state {named(start)} is not equal to it, so a position that "
                "recurs is solved again: use tuples or @dataclass(frozen=True)"
            )
