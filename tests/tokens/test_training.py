import random

import numpy as np
import pytest

pytestmark = pytest.mark.slow  # its kernels serve no user, and take a while to compile


def test_the_gradient_matches_differences():
    from matrixgames._tokens.engine.storage import new_worker, shipped_weights
    from tools.training.episodes import play_episode
    from tools.training.gradient import SLOPES, accumulate_slopes

    weights, rng = shipped_weights(), random.Random(0)
    samples = np.concatenate([play_episode(weights, 5000, 200, rng) for _ in range(6)])
    slopes = np.zeros(1, SLOPES)
    accumulate_slopes(new_worker(weights), slopes, samples)
    steepest = slopes["weights"][0].copy()
    step = 1e-3 * steepest / np.linalg.norm(steepest)
    up, down = (accumulate_slopes(new_worker(weights + s), slopes, samples) for s in (step, -step))
    assert (up - down) / 2 == pytest.approx(np.sum(steepest * step), rel=0.05)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("ordering", {"episodes": 10, "steps": 50}),
        ("evaluation", {"kinds": 2}),
        ("closing", {"nodes": 10**5, "steps": 50}),
    ],
)
def test_training_writes_weights(name, sizes, tmp_path):
    from matrixgames._tokens.engine.storage import shipped_weights
    from tools.training import __main__ as training

    getattr(training, f"train_{name}")(2, tmp_path / "weights.npy", **sizes)
    weights = np.load(tmp_path / "weights.npy")
    assert weights.shape == shipped_weights().shape and np.isfinite(weights).all()


def test_the_weights_for_closing_save_nodes():
    from matrixgames._runtime.budget import Budget
    from matrixgames._tokens.engine.engine import Engine
    from matrixgames._tokens.engine.scores import at_least
    from matrixgames._tokens.engine.sharing import SharingEngine
    from matrixgames._tokens.engine.storage import shipped_weights
    from matrixgames.games import TokenGame

    game, rng, ours, usual = TokenGame(min_pile=0), random.Random(0), Budget(), Budget()
    for _ in range(40):
        engine, state = SharingEngine(game), game.initial_state()
        for turn in range(6):
            moves = engine.likeliest_moves(state, at_least(0))
            state = game.play(state, rng.choice(moves[: 6 if turn % 2 else 1]))
        other = Engine(game, weights=shipped_weights())
        other.workers[0]["knows_closing"] = False
        verdicts = engine.test(state, at_least(0), ours), other.test(state, at_least(0), usual)
        assert verdicts[0].winner == verdicts[1].winner
    assert ours.nodes < 0.8 * usual.nodes
