"""Reading the file of a listed game's solution. docs/formats.md has the layout."""

import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.container import DamagedError, read_container
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.numbers import Value
from matrixgames.errors import InputError, StorageError
from matrixgames.game import BOTH, Game
from matrixgames.stochastic._keys import KEY_BYTES, read_move, state_key
from matrixgames.stochastic._numbered import Answers, NumberedSolution, unreachable

KIND = "states"
VERSION = 2


class _Start:
    def __repr__(self) -> str:
        return "<start>"

    def __reduce__(self) -> str:
        return "_START"


_START = _Start()


class StoredSolution(NumberedSolution):
    """Without its game, it gives moves as they were stored: plain data, or else their names."""

    def __init__(
        self,
        path: PathLike,
        game: Game[Any, Any] | None = None,
        state_at: Callable[[int], Any] | None = None,
    ) -> None:
        """With the game come its own states, by their places among the keys."""
        header, stored = read_container(path)
        if header.get("kind") != KIND:
            raise StorageError(f"{path} holds the solution of another game; delete or rename it")
        if header.get("version") not in range(1, VERSION + 1):
            raise StorageError(
                f"{path} has format version {header.get('version')}, "
                f"and this matrixgames reads versions up to {VERSION}"
            )
        arrays = {name: array.read().copy() for name, array in stored.items()}
        self.is_exact, self._state_at = "fractions" in stored, state_at
        try:
            self._keys, self._codes = arrays["keys"].view(f"S{KEY_BYTES}"), arrays["moves"]
            self.rules, self._start = header["rules"], range(len(self._keys))[header["start"]]
            self._names = [read_move(text) for text in header["moves"]]
            answers = _StoredAnswers(arrays, len(self._keys), float(header["error_bound"]))
            if self._codes.max(initial=-1) >= len(self._names):
                raise ValueError
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise DamagedError(f"{os.fspath(path)} is damaged: its parts do not fit") from error
        super().__init__(_StoredRules(self) if game is None else game, [_START], {}, answers)

    def _find(self, state: Any) -> int:
        if state is _START:
            return int(self._start)
        key = np.frombuffer(state_key(state), self._keys.dtype)[0]
        number = int(np.searchsorted(self._keys, key))
        if number == len(self._keys) or self._keys[number] != key:
            raise unreachable(state)
        return number

    def _listed(self, state: Any) -> Any:
        return self._state_at(self._number(state)) if self._state_at else state

    def _player(self, state: Any) -> int:
        if self._state_at:
            return super()._player(state)
        return int(self._answers.players[self._number(state)])

    def stored_moves(self, state: Any) -> list[Any]:
        begin, end = self._answers.first_move[self._number(state) :][:2]
        return [self._names[code] for code in self._codes[begin:end]]


class _StoredAnswers(Answers):
    def __init__(self, arrays: Mapping[str, NDArray[Any]], states: int, error_bound: float) -> None:
        self._arrays, self._is_exact = arrays, "fractions" in arrays
        self.players, self.first_move = arrays["players"], arrays["first_move"]
        self.error_bound = Fraction(0) if self._is_exact else error_bound
        moves, counts = len(arrays["moves"]), np.diff(self.first_move)
        weights = 2 * moves if ((self.players == BOTH) & (counts > 1)).any() else 0
        lengths = {"first_move": states + 1, "players": states, "best": states}
        if self._is_exact:
            lengths["first_digit"] = states + moves + weights + 1
        else:
            lengths |= {"lower": states, "upper": states, "move_values": moves, "weights": weights}
        if (
            any(len(arrays.get(name, ())) != length for name, length in lengths.items())
            or self.first_move[-1] != moves
            or (arrays["best"] >= np.maximum(counts, 1)).any()
        ):
            raise ValueError

    def _fraction(self, place: int) -> Fraction:
        begin, end = self._arrays["first_digit"][place : place + 2]
        numerator, denominator = self._arrays["fractions"][begin:end].tobytes().split(b"/")
        return Fraction(int(numerator, 16), int(denominator, 16))

    def bounds(self, state: int) -> tuple[Value, Value]:
        if self._is_exact:
            return self._fraction(state), self._fraction(state)
        return self._arrays["lower"].item(state), self._arrays["upper"].item(state)

    def best_place(self, state: int) -> int:
        return int(self._arrays["best"][state])

    def move_values(self, state: int) -> list[Value]:
        moves = range(*self.first_move[state : state + 2])
        if self._is_exact:
            return [self._fraction(len(self.players) + move) for move in moves]
        return list(self._arrays["move_values"][moves].tolist())

    def weights(self, state: int, player: int) -> list[Value]:
        places = [2 * move + player for move in range(*self.first_move[state : state + 2])]
        if self._is_exact:
            first = len(self.players) + int(self.first_move[-1])
            return [self._fraction(first + place) for place in places]
        return list(self._arrays["weights"][places].tolist())


class _StoredRules:
    """What a file knows of its game."""

    def __init__(self, solution: StoredSolution) -> None:
        self._solution = solution

    def initial_state(self) -> Any:
        return _START

    def moves(self, state: Any) -> list[Any]:
        return self._solution.stored_moves(state)

    def _absent(self, *_: Any) -> NoReturn:
        raise InputError("a file holds no rules; use stochastic.solve(game, path=...) for those")

    player = outcomes = payoffs = _absent
