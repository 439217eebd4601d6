"""Writing a listed game's solution to a file, unless the file has it already."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.graph import GameGraph, Indices, gather, offsets, run_numbers
from matrixgames._model.players import lone_mover
from matrixgames._model.rules import Rules
from matrixgames._runtime.container import Writer
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.ticks import ticker
from matrixgames.errors import InputError, StorageError
from matrixgames.game import BOTH
from matrixgames.progress import ProgressCallback
from matrixgames.stochastic._answers import FloatAnswers, mean_values
from matrixgames.stochastic._keys import KEY_BYTES, move_text, pair_text, state_key
from matrixgames.stochastic._numbered import Answers, NumberedSolution
from matrixgames.stochastic._solution import Solution
from matrixgames.stochastic._stored import KIND, VERSION, StoredSolution


def keep(
    path: PathLike,
    rules: Rules,
    graph: GameGraph,
    discount: Fraction,
    tolerance: float,
    solve: Callable[[], Answers],
    progress: ProgressCallback | None,
) -> Solution[Any, Any]:
    """The solution at `path`, if it is of these very rules and close enough; else a new one."""
    keys, players, codes, texts = _names(rules, graph, progress)
    order = np.argsort(keys)
    if len(clashes := np.flatnonzero(keys[order[1:]] == keys[order[:-1]])):
        pair = " and ".join(named(graph.states[n]) for n in order[clashes[0] : clashes[0] + 2])
        raise InputError(f"the states {pair} differ, but would be stored alike")
    fingerprint = _fingerprint(graph, keys, _hashes(texts)[codes], discount)

    if Path(path).expanduser().exists() and Path(path).expanduser().stat().st_size:
        stored = StoredSolution(path, rules.game, partial(_state_at, graph.states, order))
        if stored.rules != fingerprint:
            raise StorageError(
                f"{path} holds the solution of other rules, or for another discount; "
                "delete or rename it"
            )
        if stored.is_exact if tolerance == 0 else 2 * stored.error_bound <= tolerance:
            if stored.is_exact and tolerance:  # floats were asked for; the better file stays
                return NumberedSolution(rules.game, graph.states, graph.numbers, solve())
            return stored

    with atomic_write(path) as file:
        answers, writer = solve(), Writer(file)
        writer.begin(
            {
                "kind": KIND,
                "version": VERSION,
                "game": type(rules.game).__name__,
                "rules": fingerprint,
                "start": int(np.flatnonzero(order == 0)[0]),
                "error_bound": float(answers.error_bound),
                "moves": texts,
            }
        )
        moves, first_move = gather(graph.first_move, order)
        writer.add("keys", keys[order].view(np.uint8))
        writer.add("first_move", first_move)
        writer.add("moves", codes[moves])
        writer.add("players", players[order])
        for name, array in _numbers(answers, order, moves).items():
            writer.add(name, array)
        writer.end()
    return NumberedSolution(rules.game, graph.states, graph.numbers, answers)


def _state_at(states: Sequence[Any], order: Indices, place: int) -> Any:
    return states[int(order[place])]


def _names(
    rules: Rules, graph: GameGraph, progress: ProgressCallback | None
) -> tuple[NDArray[Any], Indices, Indices, list[str]]:
    """Each state's key and mover, and each move's place among the distinct texts."""
    keys, players, codes = (
        bytearray(),
        graph.players.copy(),
        np.empty(graph.first_move[-1], np.int32),
    )
    texts, done, tick = dict[str, int](), 0, ticker(progress, "naming states", len(graph))
    for number, state in enumerate(graph.states):
        tick(number + 1)
        keys += state_key(state)
        moves, text_of = rules.moves(state), move_text
        if len(moves) == 1:
            players[number] = lone_mover(rules.game, state, moves[0]) or 0
        if players[number] == BOTH:
            moves, text_of = rules.table(state, moves).moves, pair_text
        for move in moves:
            codes[done] = texts.setdefault(text_of(move), len(texts))
            done += 1
    return np.frombuffer(keys, f"S{KEY_BYTES}"), players, codes, list(texts)


def _numbers(answers: Answers, order: Indices, moves: Indices) -> dict[str, NDArray[Any]]:
    if isinstance(answers, FloatAnswers):
        bounded = answers.bounded
        return {
            "best": (bounded.choices - bounded.first_move[:-1])[order].astype(np.int32),
            "lower": 0.0 - bounded.ceilings[order, 1],
            "upper": bounded.ceilings[order, 0] + 0.0,
            "move_values": mean_values(bounded, 0, len(moves))[moves],
            "weights": bounded.weights[moves] if len(bounded.weights) else bounded.weights,
        }

    def weights(state: int) -> Iterable[Any]:
        if answers.players[state] != BOTH:
            return [0, 0] * answers.move_count(state)
        return chain(*zip(answers.weights(state, 0), answers.weights(state, 1), strict=True))

    states = order.tolist()
    numbers: list[Any] = [*map(answers.value, states), *chain(*map(answers.move_values, states))]
    if (answers.players == BOTH).any():
        numbers += chain(*map(weights, states))
    digits = [f"{n.numerator:x}/{n.denominator:x}".encode() for n in numbers]
    return {
        "best": np.array(list(map(answers.best_place, states)), np.int32),
        "fractions": np.frombuffer(b"".join(digits), np.uint8),
        "first_digit": offsets(np.array(list(map(len, digits)))),
    }


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _mixed(*columns: NDArray[Any]) -> NDArray[np.uint64]:
    """A hash of each row, by the finaliser of SplitMix64."""
    mix = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mix += column.astype(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mix = (mix ^ (mix >> np.uint64(shift))) * np.uint64(factor)
    return mix


def _fingerprint(graph: GameGraph, keys: NDArray[Any], names: Indices, discount: Fraction) -> str:
    """A hash of all the rules, whatever the order in which the states were met."""

    def spelled(number: Given) -> str:
        return "{:x}/{:x}".format(*number.as_integer_ratio())

    states, sources = keys.view("<u8")[::2], run_numbers(graph.first_move)
    places = np.arange(len(sources)) - graph.first_move[sources]
    moves = _mixed(states[sources], graph.players[sources], places, names)
    chances = _hashes(map(spelled, graph.spellings))[graph.codes]
    edges = _mixed(moves[run_numbers(graph.first_edge)], states[graph.targets], chances)
    payoffs = _hashes(spelled(payoffs[0]) for payoffs in graph.payoffs)[graph.payoff_codes]
    parts = [states[:1], edges, _mixed(states[graph.endings()], payoffs)]
    if any(graph.move_payoffs):
        gains = _hashes(map(spelled, graph.move_payoffs))[graph.move_payoff_codes]
        parts.append(_mixed(moves, gains))
    if discount != 1:
        parts.append(_hashes([spelled(discount)]))
    return "".join(f"{int(part.sum()):016x}" for part in parts)
