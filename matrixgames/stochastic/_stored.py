"""The file of an enumerated game's solution. docs/dice-games.md has the layout."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from matrixgames._model.graph import Graph, Indices, gather, offsets, run_numbers
from matrixgames._model.rules import listed_moves
from matrixgames._runtime.container import DamagedError, Writer, read_container
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.numbers import Given, Value
from matrixgames.errors import InputError, StorageError
from matrixgames.game import Game
from matrixgames.stochastic._answers import ExactAnswers, FloatAnswers, GraphSolution, ranking
from matrixgames.stochastic._keys import KEY_BYTES, move_text, read_move, state_key
from matrixgames.stochastic._solution import Solution

KIND = "states"
VERSION = 1

_START = object()


def keep(
    path: PathLike,
    game: Game[Any, Any],
    graph: Graph,
    owners: Indices,
    payoffs: Mapping[int, Given],
    tolerance: float,
    solve: Callable[[], FloatAnswers | ExactAnswers],
) -> Solution[Any, Any]:
    """The solution at `path`, if it is of these very rules and close enough; else a new one."""
    keys = np.frombuffer(b"".join(map(state_key, graph.states)), f"S{KEY_BYTES}")
    order = np.argsort(keys)
    if len(clashes := np.flatnonzero(keys[order[1:]] == keys[order[:-1]])):
        pair = " and ".join(named(graph.states[n]) for n in order[clashes[0] : clashes[0] + 2])
        raise InputError(f"the states {pair} differ, but would be stored alike")
    texts: dict[str, int] = {}
    names = [
        move_text(move) for state in graph.states for move in listed_moves(game.moves(state), state)
    ]
    codes = np.array([texts.setdefault(name, len(texts)) for name in names], np.int32)
    rules = _fingerprint(graph, keys, _hashes(texts)[codes], owners, payoffs)

    if Path(path).expanduser().exists() and Path(path).expanduser().stat().st_size:
        stored = StoredSolution(path, game, [graph.states[number] for number in order.tolist()])
        if stored.rules != rules:
            raise StorageError(f"{path} holds the solution of other rules; delete or rename it")
        if stored.is_exact if tolerance == 0 else 2 * stored.error_bound <= tolerance:
            if stored.is_exact and tolerance:  # floats were asked for; the better file stays
                return GraphSolution(game, graph, owners, solve())
            return stored

    with atomic_write(path) as file:
        answers = solve()
        moves, first_move = gather(graph.first_move, order)
        arrays = {
            "keys": keys[order].view(np.uint8),
            "first_move": first_move,
            "moves": codes[moves],
            "players": owners[order],
            "best": (answers.choices - graph.first_move[:-1])[order].astype(np.int32),
        }
        if isinstance(answers, FloatAnswers):
            arrays |= {"lower": answers.lower[order], "upper": answers.upper[order]}
            arrays["move_values"] = answers.all_move_values()[moves]
        else:
            numbers = [
                *map(answers.value, order.tolist()),
                *map(answers.move_value, moves.tolist()),
            ]
            digits = [f"{n.numerator:x}/{n.denominator:x}".encode() for n in numbers]
            arrays["fractions"] = np.frombuffer(b"".join(digits), np.uint8)
            arrays["first_digit"] = offsets(np.array(list(map(len, digits))))
        writer = Writer(file)
        writer.begin(
            {
                "kind": KIND,
                "version": VERSION,
                "game": type(game).__name__,
                "rules": rules,
                "start": int(np.flatnonzero(order == 0)[0]),
                "error_bound": float(answers.error_bound),
                "moves": list(texts),
            }
        )
        for name, array in arrays.items():
            writer.add(name, array)
        writer.end()
    return GraphSolution(game, graph, owners, answers)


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


def _fingerprint(
    graph: Graph, keys: NDArray[Any], names: Indices, owners: Indices, payoffs: Mapping[int, Given]
) -> str:
    """A hash of all the rules, whatever the order in which the states were met."""

    def spelled(number: Given) -> str:
        return "{:x}/{:x}".format(*number.as_integer_ratio())

    states, sources = keys.view("<u8")[::2], run_numbers(graph.first_move)
    places = np.arange(len(sources)) - graph.first_move[sources]
    moves = _mixed(states[sources], owners[sources], places, names)
    chances = _hashes(map(spelled, graph.spellings))[graph.codes]
    edges = _mixed(moves[run_numbers(graph.first_edge)], states[graph.targets], chances)
    endings = _mixed(states[list(payoffs)], _hashes(map(spelled, payoffs.values())))
    return "".join(f"{int(part.sum()):016x}" for part in (states[:1], edges, endings))


class StoredSolution(Solution[Any, Any]):
    """Without its game, it gives moves as they were stored: plain data, or else their names."""

    def __init__(
        self, path: PathLike, game: Game[Any, Any] | None = None, states: Sequence[Any] = ()
    ) -> None:
        """With the game come its own `states`, in the order of the keys."""
        self._states = states
        header, stored = read_container(path)
        if header.get("kind") != KIND:
            raise StorageError(f"{path} holds the solution of another game; delete or rename it")
        if header.get("version") != VERSION:
            raise StorageError(
                f"{path} has format version {header.get('version')}, "
                f"and this matrixgames reads version {VERSION}"
            )
        self._arrays = {name: array.read().copy() for name, array in stored.items()}
        self.is_exact = "fractions" in stored
        try:
            self._keys = self._arrays["keys"].view(f"S{KEY_BYTES}")
            self.rules, self._start = header["rules"], range(len(self._keys))[header["start"]]
            self._moves = [read_move(text) for text in header["moves"]]
            self._check_arrays()
            error_bound = Fraction(0) if self.is_exact else float(header["error_bound"])
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise DamagedError(f"{os.fspath(path)} is damaged: its parts do not fit") from error
        rules = _StoredRules(self) if game is None else game
        super().__init__(rules, state_count=len(self._keys), error_bound=error_bound)

    def _check_arrays(self) -> None:
        arrays, states, moves = self._arrays, len(self._keys), len(self._arrays["moves"])
        lengths = {"first_move": states + 1, "players": states, "best": states}
        if self.is_exact:
            lengths["first_digit"] = states + moves + 1
        else:
            lengths |= {"lower": states, "upper": states, "move_values": moves}
        if (
            any(len(arrays[name]) != length for name, length in lengths.items())
            or arrays["first_move"][-1] != moves
            or arrays["moves"].max(initial=-1) >= len(self._moves)
            or (arrays["best"] >= np.maximum(np.diff(arrays["first_move"]), 1)).any()
        ):
            raise ValueError

    def _number(self, state: Any) -> int:
        if state is _START:
            return int(self._start)
        key = np.frombuffer(state_key(state), self._keys.dtype)[0]
        number = int(np.searchsorted(self._keys, key))
        if number == len(self._keys) or self._keys[number] != key:
            raise InputError(f"{named(state)} is not a state that can be reached from the start")
        return number

    def _fraction(self, place: int) -> Fraction:
        begin, end = self._arrays["first_digit"][place : place + 2]
        numerator, denominator = self._arrays["fractions"][begin:end].tobytes().split(b"/")
        return Fraction(int(numerator, 16), int(denominator, 16))

    def _bounds(self, state: Any) -> tuple[Value, Value]:
        number = self._number(state)
        if self.is_exact:
            return self._fraction(number), self._fraction(number)
        return self._arrays["lower"].item(number), self._arrays["upper"].item(number)

    def _value(self, state: Any) -> Value:
        lower, upper = self._bounds(state)
        return (lower + upper) / 2

    def _move_numbers(self, state: Any) -> range:
        number = self._number(state)
        return range(*self._arrays["first_move"][number : number + 2])

    def _ranked_moves(self, state: Any) -> list[tuple[Any, Value]]:
        number, moves = self._number(state), self._move_numbers(state)
        if not moves:
            return []
        if self.is_exact:
            worth = [self._fraction(len(self._keys) + move) for move in moves]
        else:
            worth = self._arrays["move_values"][moves].tolist()
        best, mover = self._arrays["best"].item(number), self._arrays["players"].item(number)
        own = self._states[number] if self._states else state
        names = listed_moves(self._game.moves(own), own)
        return ranking(names, worth, best, self._value(state), mover)

    def _is_over(self, state: Any) -> bool:
        return not self._move_numbers(state)

    def _or_start(self, state: Any) -> Any:
        return _START if state is None else state


class _StoredRules:
    """What a file knows of its game."""

    def __init__(self, solution: StoredSolution) -> None:
        self._solution = solution

    def initial_state(self) -> Any:
        return _START

    def moves(self, state: Any) -> list[Any]:
        stored = self._solution
        return [stored._moves[stored._arrays["moves"][n]] for n in stored._move_numbers(state)]

    def _absent(self, *_: Any) -> NoReturn:
        raise InputError("a file holds no rules; use stochastic.solve(game, path=...) for those")

    player = outcomes = payoffs = _absent
