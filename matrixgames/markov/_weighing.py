"""From the graph of a whole game to the chain of a policy, with no Python object for each state."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames._model.components import reachable
from matrixgames._model.graph import (
    Flags,
    Floats,
    GameGraph,
    Graph,
    Indices,
    offsets,
    run_numbers,
    run_sums,
)
from matrixgames._runtime.numbers import Given, as_decimal, as_simple_fraction
from matrixgames.game import BOTH
from matrixgames.markov._payoffs import Payoffs, payoff_columns


def random_chain(graph: GameGraph, players: int) -> tuple[Graph, Payoffs]:
    """Every move is equally likely. Nothing is rounded."""
    counts = np.diff(graph.first_move)
    is_there = np.bincount(counts) > 0
    is_there[0] = False
    divisors, ranks = np.flatnonzero(is_there), np.cumsum(is_there) - 1
    codes = graph.codes
    if len(divisors) > 1:
        codes = codes + np.repeat(ranks[counts] * len(graph.floats), np.diff(graph.edge_starts()))
    spellings = _Quotients(graph.spellings, divisors.tolist())
    chain = _merged(graph, codes, spellings, np.tile(graph.floats, len(divisors)))
    return chain, _payoffs(graph, players, *_mean_move_payoffs(graph))


def solved_chain(
    graph: GameGraph, strategies: Sequence[Floats], players: int
) -> tuple[Graph, Payoffs]:
    """For each player, the weight of their part in each move, against their other choices."""
    owners = np.repeat(graph.players, np.diff(graph.first_move))
    has_choice = np.repeat(np.diff(graph.first_move) > 1, np.diff(graph.first_move))
    weights = np.ones(len(owners))
    for player, strategy in enumerate(strategies):
        own = has_choice & ((owners == player) | (owners == BOTH))
        weights[own] *= strategy[own]
    graph, is_kept = _reached_by(graph, weights > 0)
    if ((weights := weights[is_kept]) == 1).all():
        return random_chain(graph, players)
    weights /= np.repeat(run_sums(weights, graph.first_move), np.diff(graph.first_move))
    chances = graph.chances * np.repeat(weights, np.diff(graph.first_edge))
    means, codes = np.zeros(0), graph.move_payoff_codes
    if len(codes):
        paid = np.array(list(map(float, graph.move_payoffs)))[codes]
        means, codes = np.unique(run_sums(paid * weights, graph.first_move), return_inverse=True)
    chain = _merged(graph, np.arange(len(chances)), chances, chances)
    return chain, _payoffs(graph, players, means.tolist(), codes)


def _merged(graph: GameGraph, codes: Indices, spellings: Any, floats: Floats) -> Graph:
    """Each state's moves as one."""
    goes_on, starts = np.diff(graph.first_move) > 0, graph.edge_starts()
    return Graph(
        states=graph.states,
        numbers=graph.numbers,
        first_move=offsets(goes_on),
        first_edge=np.append(starts[:-1][goes_on], starts[-1]),
        targets=graph.targets,
        codes=codes,
        spellings=spellings,
        floats=floats,
    )


def _payoffs(graph: GameGraph, players: int, means: Sequence[Given], codes: Indices) -> Payoffs:
    used, ending_codes = np.unique(graph.payoff_codes, return_inverse=True)
    columns = payoff_columns([graph.payoffs[code] for code in used.tolist()], players)
    return Payoffs(columns, ending_codes, means, codes)


def _mean_move_payoffs(graph: GameGraph) -> tuple[Sequence[Given], Indices]:
    """The distinct means, and each state's code. The sums are of whole numbers."""
    if not len(graph.move_payoff_codes):
        return (), graph.move_payoff_codes
    payoffs = list(map(as_decimal, graph.move_payoffs))
    scale = math.lcm(*(payoff.denominator for payoff in payoffs))
    whole, counts = [int(payoff * scale) for payoff in payoffs], np.diff(graph.first_move)
    base = int(counts.max()) + 1
    kind = np.int64 if max(map(abs, whole)) * base * base < 2**62 else object
    sums = np.zeros(len(graph), kind)
    paid = np.array(whole, kind)[graph.move_payoff_codes]
    sums[counts > 0] = np.add.reduceat(paid, graph.first_move[:-1][counts > 0])
    keys, codes = np.unique(sums * base + np.maximum(counts, 1), return_inverse=True)
    return [Fraction(key // base, scale * (key % base)) for key in keys.tolist()], codes


def _reached_by(graph: GameGraph, is_played: Flags) -> tuple[GameGraph, Flags]:
    """The part that these moves reach from the start, and which moves it has."""
    move_counts, edge_counts = np.diff(graph.first_move), np.diff(graph.first_edge)
    edge_starts = offsets(edge_counts * is_played)[graph.first_move]
    reached = reachable(edge_starts, graph.targets[np.repeat(is_played, edge_counts)], 0)
    moves = is_played & reached[run_numbers(graph.first_move)]
    edges, states = np.repeat(moves, edge_counts), _Subset(graph, reached)
    paying = graph.move_payoff_codes
    part = replace(
        graph,
        states=states,
        numbers=_Renumbered(states),
        first_move=offsets(np.diff(offsets(moves)[graph.first_move])[reached]),
        first_edge=offsets(edge_counts[moves]),
        targets=states.new_numbers[graph.targets[edges]],
        codes=graph.codes[edges],
        players=graph.players[reached],
        columns=graph.columns[reached],
        payoff_codes=graph.payoff_codes[reached[move_counts == 0]],
        move_payoff_codes=paying[moves] if len(paying) else paying,
    )
    return part, moves


class _Quotients(Sequence[Fraction]):
    """Each probability over the first divisor, then each over the second, and so on."""

    def __init__(self, chances: Any, divisors: list[int]) -> None:
        self._chances, self._divisors = chances, divisors

    def __len__(self) -> int:
        return len(self._chances) * len(self._divisors)

    def __getitem__(self, code: Any) -> Any:
        rank, place = divmod(int(code), len(self._chances))
        chance, divisor = self._chances[place], self._divisors[rank]
        return chance if divisor == 1 else as_simple_fraction(chance) / divisor


class _Subset(Sequence[Any]):
    def __init__(self, graph: Graph, is_member: Flags) -> None:
        self._states, self._members = graph.states, np.flatnonzero(is_member)
        self.old_numbers = graph.numbers
        self.new_numbers = np.where(is_member, np.cumsum(is_member) - 1, -1).astype(np.int32)

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self._states[number] for number in self._members[place].tolist()]
        return self._states[int(self._members[place])]

    def __contains__(self, state: object) -> bool:
        return state in _Renumbered(self)


class _Renumbered(Mapping[Any, int]):
    def __init__(self, states: _Subset) -> None:
        self._states = states

    def __getitem__(self, state: Any) -> int:
        if (number := self._states.new_numbers[self._states.old_numbers[state]]) < 0:
            raise KeyError(state)
        return int(number)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)
