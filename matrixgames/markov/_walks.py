"""Compiled random walks on a chain's graph."""

import numpy as np

from matrixgames._model.components import components, in_closed_component, reachable
from matrixgames._model.graph import Flags, Floats, Graph, Indices
from matrixgames._model.numbers import float_payoff
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.ticks import Tick
from matrixgames.markov._payoffs import Payoffs, check_totals_exist
from matrixgames.markov._tally import UNFINISHED, Simulation, Tally

_BATCH = 1 << 18


def walks(
    graph: Graph,
    start: int,
    payoffs: Payoffs | None,
    games: int,
    seed: int | None,
    max_steps: int,
    tick: Tick,
) -> Simulation:
    adjacency = graph.edge_starts(), graph.targets
    closed = in_closed_component(*adjacency, components(*adjacency).labels)
    rewards = np.zeros(0)
    if payoffs and payoffs.move_payoffs:
        check_totals_exist(graph, payoffs, closed & reachable(*adjacency, start))
        rewards = np.array(list(map(float_payoff, payoffs.move_payoffs)))[payoffs.move_codes]
    rng, tally = np.random.default_rng(seed), Tally()
    stops, lengths, gains = np.empty(_BATCH, np.int64), np.empty(_BATCH, np.int64), np.empty(_BATCH)
    chain, walker = (*adjacency, graph.chances, closed, rewards), (start, 0, 0.0)
    while left := games - tally.games:
        draws = rng.random(min(_BATCH, 64 * left + 4096))
        count, walker = _walk(*chain, start, max_steps, walker, draws, stops[:left], lengths, gains)
        ended = graph.first_move[stops[:count]] == graph.first_move[stops[:count] + 1]
        endings = np.where(ended, stops[:count], UNFINISHED)
        tally.add(endings, lengths[:count], gains[:count] if len(rewards) else None)
        tick(tally.games)
    if payoffs is None:
        return tally.summary(graph.states.__getitem__, None)
    codes = payoffs.codes[np.searchsorted(graph.endings(), tally.endings)].tolist()
    columns = [[column[code] for code in codes] for column in payoffs.columns]
    return tally.summary(graph.states.__getitem__, columns)


@kernel
def _walk(
    edge_starts: Indices,
    targets: Indices,
    chances: Floats,
    closed: Flags,
    rewards: Floats,
    start: int,
    max_steps: int,
    walker: tuple[int, int, float],
    draws: Floats,
    stops: Indices,
    lengths: Indices,
    gains: Floats,
) -> tuple[int, tuple[int, int, float]]:
    """Use up the draws. Returns the games finished, and the next one's state, steps and gain."""
    count = 0
    state, steps, gain = walker
    for draw in draws:
        if not closed[state]:
            edge, left = edge_starts[state], draw
            while edge + 1 < edge_starts[state + 1] and left >= chances[edge]:
                left -= chances[edge]
                edge += 1
            if len(rewards):
                gain += rewards[state]
            state, steps = targets[edge], steps + 1
        if closed[state] or steps == max_steps:
            stops[count], lengths[count], gains[count] = state, steps, gain
            count, state, steps, gain = count + 1, start, 0, 0.0
            if count == len(stops):
                break
    return count, (state, steps, gain)
