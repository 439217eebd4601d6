"""The explicit chain of home-row Ludo, built from one player's throws by array arithmetic."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._boards.home_row import arrangements, throws
from matrixgames._model.graph import Graph, gather, offsets
from matrixgames.errors import TooLargeError
from matrixgames.games import HomeRowLudo, HomeRowState


class _States(Sequence[Any]):
    """State numbers have the turn as their leading digit, then a digit for each player's row."""

    def __init__(self, game: HomeRowLudo) -> None:
        self.rows, self.players, self.endings = arrangements(game.pegs), game.players, game.endings
        self.unfinished: int = game.players * len(self.rows) ** game.players

    def __len__(self) -> int:
        return self.unfinished + self.players

    def __getitem__(self, index: Any) -> Any:
        number = range(len(self))[index]
        if isinstance(number, range):
            return [self[each] for each in number]
        if number >= self.unfinished:
            return self.endings[number - self.unfinished]
        rows = []
        for _ in range(self.players):
            number, digit = divmod(number, len(self.rows))
            rows.append(self.rows[digit])
        return HomeRowState(tuple(rows), number)


class _Numbers(Mapping[Any, int]):
    def __init__(self, states: _States) -> None:
        self._states = states

    def __getitem__(self, state: Any) -> int:
        states = self._states
        if state in states.endings:
            return states.unfinished + states.endings.index(state)
        try:
            rows, number = state
            for row in reversed(rows):
                number = number * len(states.rows) + states.rows.index(row)
            if states[number] == state:
                return int(number)
        except (TypeError, ValueError, IndexError):
            pass
        raise KeyError(state)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)


def list_chain(game: HomeRowLudo, max_states: int) -> Graph:
    states = _States(game)
    if len(states) > max_states:
        raise TooLargeError(
            f"{game} has {len(states):,} states, more than max_states={max_states:,}; "
            "markov.home_row_odds needs none listed"
        )
    rows, players = states.rows, game.players
    own = [throws(row, game.pegs) for row in rows]
    own_starts = offsets(np.array([len(each) for each in own]))
    flat = [throw for each in own for throw in each]
    digits = np.array([rows.index(throw.row) if throw.row in rows else -1 for throw in flat])
    passes = np.array([not throw.again for throw in flat])
    faces = np.array([int(throw.chance * 6) for throw in flat], np.int8)

    boards = np.arange(len(rows) ** players)
    counts, targets, codes = [], [], []
    for turn in range(players):
        weight = len(rows) ** turn
        digit = boards // weight % len(rows)
        edges, starts = gather(own_starts, digit)
        counts.append(np.diff(starts))
        others = np.repeat(boards - digit * weight, counts[-1])
        after = others + ((turn + passes) % players * len(boards) + digits * weight)[edges]
        targets.append(
            np.where(digits[edges] < 0, states.unfinished + turn, after).astype(np.int32)
        )
        codes.append(faces[edges])
    all_codes = np.concatenate(codes)
    return Graph(
        states=states,
        numbers=_Numbers(states),
        first_move=np.minimum(np.arange(len(states) + 1), states.unfinished),
        first_edge=offsets(np.concatenate(counts)),
        targets=np.concatenate(targets),
        floats=np.arange(7) / 6,
        spellings=[Fraction(count, 6) for count in range(7)],
        codes=all_codes,
    )
