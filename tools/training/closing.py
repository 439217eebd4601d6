"""Samples for the weights of 4x4 with `min_pile=0`, from searches that they guide themselves.

A sample's value is the mover's ease: above 0 if they won the test, and further from 0 the fewer
nodes its proof took.
"""

import random
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._token_board.state import TokenState
from matrixgames._tokens.engine.position import CLOSED
from matrixgames._tokens.engine.scores import above, at_least
from matrixgames._tokens.engine.sharing import SharingEngine
from matrixgames.games import TokenGame
from tools.training.episodes import table_samples

_NOISE = 0.5
_MEMORY = 1 << 25
_MOST_NODES = 600_000


def _opening(engine: SharingEngine, threshold: float, rng: random.Random) -> TokenState:
    """As in a proof's costly parts: one side plays its favourite, the other any likely move."""
    state, prover = engine.game.initial_state(), int(rng.random() < 0.25)
    for _ in range(rng.randint(3, 8)):
        if not (moves := engine.likeliest_moves(state, threshold)):
            break
        rank = int(rng.expovariate(2 if state.turn == prover else 0.15))
        state = engine.game.play(state, moves[rank % len(moves)])
    return state


def _episode(weights: NDArray[np.float32], rng: random.Random) -> tuple[NDArray[Any], int]:
    game = TokenGame(tokens=rng.choice([16, 16, rng.randint(6, 18)]), min_pile=0)
    seed = rng.getrandbits(20)
    engine = SharingEngine(game, memory=_MEMORY, seed=seed, noise=_NOISE, weights=weights)
    threshold = rng.choice([*[at_least(0)] * 10, above(0), rng.uniform(-0.4, 0.2)])
    budget = Budget(Limit(nodes=rng.choice([_MOST_NODES // 20, _MOST_NODES // 5, _MOST_NODES])))
    with suppress(OutOfBudgetError):
        engine.test(_opening(engine, threshold, rng), threshold, budget)
    samples, nodes = table_samples(engine, threshold, rng)
    cells = samples["cells"][:, :4, :4].reshape(-1, 16).astype(int)
    hardest = 2 * np.count_nonzero(cells == 0, axis=1)  # log2 of the nodes, roughly
    samples["value"] *= 0.5 + np.maximum(hardest - np.log2(nodes), 0) / 5
    cells[cells == CLOSED] = 0
    both_in = (cells.clip(0).sum(1) < game.tokens[0]) & ((-cells).clip(0).sum(1) < game.tokens[1])
    return samples[both_in], budget.nodes


def closing_samples(weights: NDArray[np.float32], nodes: int, rng: random.Random) -> NDArray[Any]:
    """From episodes of so many nodes in all."""
    found = []
    while nodes > 0:
        samples, spent = _episode(weights, rng)
        found.append(samples)
        nodes -= spent + 1000
    return np.concatenate(found)
