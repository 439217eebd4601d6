"""Train the network, and write the weights that the package ships.

"ordering" starts from nothing. Each round searches with the current weights, and learns to predict
the moves that won. Later rounds prefer, among winning moves, the one with the cheapest proof. After
each round the nodes that prove the 10-token game are printed: the check that the weights are good.

"evaluation" starts from those weights, and learns by self-play. `benchmarks.token_large` checks it.

"closing", for 4x4 with `min_pile=0`, starts from them too, and learns from its own searches.
`tests/tokens/test_training.py` checks that it needs fewer nodes there.
"""

import argparse
import random
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.budget import Budget, Limit
from matrixgames._runtime.files import atomic_write
from matrixgames._tokens.bounds import Bounds
from matrixgames._tokens.engine import network
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.storage import new_worker, shipped_weights, weights_file
from matrixgames._tokens.engine.worker import UNITS, WEIGHT_ROWS
from matrixgames.games import TokenGame
from tools.training.closing import closing_samples
from tools.training.episodes import play_episode
from tools.training.gradient import SLOPES, accumulate_slopes
from tools.training.self_play import play_games

_BATCH = 256
_EPISODES = 300
_ROUNDS_REMEMBERED = 12
_STEPS = 1000
_RATE = 0.004
_PLAIN_SHARE = 0.15  # of the rounds: those that take any winning move as the label


class Learner:
    """Weights, and Adam's running moments."""

    def __init__(self, weights: NDArray[np.float32], purpose: str = "ordering") -> None:
        self.weights = weights
        self._mean, self._square = np.zeros_like(self.weights), np.ones_like(self.weights) * 1e-3
        self._worker, self._slopes = new_worker(weights, purpose=purpose), np.zeros(1, SLOPES)

    def step(self, batch: NDArray[Any], rate: float) -> float:
        self._worker["weights"], self._slopes["weights"] = self.weights, 0
        loss = accumulate_slopes(self._worker, self._slopes, batch)
        slope = self._slopes["weights"][0] / len(batch) + 1e-6 * self.weights
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.002 * (slope * slope - self._square)
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-5)
        return loss / len(batch)

    def train(self, samples: NDArray[Any], rates: list[float], draws: np.random.Generator) -> float:
        """A step on a drawn batch at each rate. Returns the mean loss of the last ones."""
        losses = [self.step(samples[draws.integers(len(samples), size=_BATCH)], r) for r in rates]
        return float(np.mean(losses[-100:]))

    def save(self, path: Path) -> None:
        with atomic_write(path) as file:
            np.save(file, self.weights.astype(np.float16))


def _nodes_to_prove(weights: NDArray[np.float32]) -> int:
    game, budget = TokenGame(tokens=10), Budget(Limit(nodes=10**8))
    with budget.at_most(3_000_000):
        Bounds(game.initial_state()).prove(Engine(game, weights=weights), budget)
    return budget.nodes


def train_ordering(
    rounds: int, path: Path, *, episodes: int = _EPISODES, steps: int = _STEPS
) -> None:
    rng, draws = random.Random(0), np.random.default_rng(0)
    learner = Learner(draws.normal(0, 0.12, (WEIGHT_ROWS, UNITS)).astype(np.float32))
    learner.weights[network.HAND_TO_AMOUNT :] = 0
    recent: deque[NDArray[Any]] = deque(maxlen=_ROUNDS_REMEMBERED)
    for number in range(rounds):
        share = number / rounds
        relabel_nodes = 0 if share < _PLAIN_SHARE else 1500
        nodes = [30_000] * episodes + [1_000_000] * int(8 * share)
        fresh = np.concatenate(
            [play_episode(learner.weights, n, relabel_nodes, rng) for n in nodes]
        )
        recent.append(fresh)
        samples = np.concatenate(list(recent)[-2 - number // 3 :])
        rate = _RATE * min(1, 1.6 * (1 - share))
        loss = learner.train(samples, [rate * (1 - step / steps) for step in range(steps)], draws)
        learner.save(path)
        print(
            f"round {number + 1}: {len(fresh):,} samples, loss {loss:.3f}, "
            f"{_nodes_to_prove(learner.weights):,} nodes",
            flush=True,
        )


def train_evaluation(rounds: int, path: Path, *, kinds: int = 100) -> None:
    rng, draws = random.Random(0), np.random.default_rng(0)
    learner = Learner(shipped_weights().copy(), "evaluation")
    learner.weights[network.SQUARE_TO_AMOUNT :, network.VALUE_OUTPUT] = 0
    recent: deque[NDArray[Any]] = deque(maxlen=4)
    for number in range(rounds):
        recent.append(fresh := play_games(learner.weights, kinds, rng))
        samples, rate = np.concatenate(recent), 0.6 * _RATE * min(1, 1.5 * (1 - number / rounds))
        loss = learner.train(samples, [rate] * (2 * len(fresh) // _BATCH), draws)
        learner.save(path)
        error = np.median(abs(fresh["value"] - fresh["threshold"]))
        print(
            f"round {number + 1}: loss {loss:.3f}, median correction {error:.3f}",
            flush=True,
        )


def train_closing(rounds: int, path: Path, *, nodes: int = 10**7, steps: int = 2000) -> None:
    rng, draws = random.Random(0), np.random.default_rng(0)
    learner = Learner(shipped_weights().copy(), "closing")
    outputs = learner.weights[network.SQUARE_TO_AMOUNT :]
    outputs[:, network.CLOSING_OUTPUT], outputs[:, network.VALUE_OUTPUT] = outputs[:, 0], 0
    learner.weights[network.HAND_TO_AMOUNT :, network.CLOSING_OUTPUT] -= 2
    recent: deque[NDArray[Any]] = deque(maxlen=40)
    for number in range(rounds):
        recent.append(fresh := closing_samples(learner.weights, nodes, rng))
        samples = np.concatenate(list(recent)[-2 - 2 * number // 3 :])
        rate = _RATE * min(1, 1.6 * (1 - number / rounds))
        loss = learner.train(samples, [rate * (1 - step / steps) for step in range(steps)], draws)
        learner.save(path)
        print(
            f"round {number + 1}: {len(fresh):,} samples, loss {loss:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    trainers: dict[str, tuple[Callable[[int, Path], None], int]] = {
        "ordering": (train_ordering, 60),
        "evaluation": (train_evaluation, 120),
        "closing": (train_closing, 60),
    }
    parser.add_argument("purpose", choices=trainers)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--output", type=Path)
    options = parser.parse_args()
    train, rounds = trainers[options.purpose]
    train(options.rounds or rounds, options.output or weights_file(options.purpose))
