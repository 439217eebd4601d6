"""Samples for training: positions that searches met, each with the move that won its test."""

import random
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.engine import table
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.scores import above, at_least
from matrixgames.games import TokenGame
from tools.training.gradient import SAMPLE
from tools.training.labels import relabel

_NOISE = 0.7
_MEMORY = 1 << 26
_CANDIDATES = 6
_NODES_OF_A_SURE_SAMPLE = 400  # cheaper proofs are plentiful, and only some are kept


def _random_game(rng: random.Random) -> TokenGame:
    if rng.random() < 0.8:
        rows, columns, tokens = 4, 4, rng.choice([10, 12, 14, 16, 16, 16, 18, rng.randint(6, 20)])
    else:
        rows, columns = rng.randint(3, MAX_SIDE), rng.randint(3, MAX_SIDE)
        tokens = rng.choice([rng.randint(6, 30), rng.randint(6, MAX_TOKENS)])
    other = tokens if rng.random() < 0.8 else tokens + rng.randint(-3, 3)
    return TokenGame(rows, columns, (tokens, min(other, MAX_TOKENS)))


def _random_move(game: TokenGame, state: TokenState, rng: random.Random) -> TokenMove:
    """A move with a modest amount, since the others are soon refuted."""
    hand, empties = state.hands[state.turn], empty_squares(state)
    amount = min(hand, 1 + int(rng.expovariate(empties / (2.2 * hand))))
    return rng.choice(game.moves(state))._replace(amount=amount)


def _opening(engine: Engine, threshold: float, empties: int, rng: random.Random) -> TokenState:
    """Play down to `empties` as a proof does: one side chooses well, the other tries anything."""
    game, prover = engine.game, rng.randrange(2)
    state = game.initial_state()
    for _ in range(game.rows * game.columns - empties):
        move = _random_move(game, state, rng)
        if state.turn == prover:
            with suppress(OutOfBudgetError):
                budget = Budget(Limit(nodes=5000))
                move = engine.test(state, threshold, budget, width=2).move or move
        following = game.play(state, move)
        if not all(following.hands):
            break
        state = following
    return state


def _balanced_threshold(engine: Engine, state: TokenState) -> float:
    """Roughly the position's value, where tests are hardest."""
    threshold, step = 0.0, max(engine.game.tokens) / 32
    with suppress(OutOfBudgetError):
        budget = Budget(Limit(nodes=20_000))
        for _ in range(5):
            verdict = engine.test(state, at_least(threshold), budget, width=3)
            threshold, step = threshold + step * (1 - 2 * verdict.winner), step / 2
    return threshold


def table_samples(
    engine: Engine, threshold: float, rng: random.Random
) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """Some of the table's proofs, and their nodes. A `value` is 1 if the mover won, or else -1."""
    game, entries = engine.game, engine.table.proofs(1, 1 << 20)
    nodes = 2.0 ** (entries[:, table.FACTS] >> table.WORK_SHIFT)
    draws = np.random.default_rng(rng.getrandbits(32)).random(len(entries))
    kept = draws < (nodes / _NODES_OF_A_SURE_SAMPLE) ** 0.6
    entries = entries[kept]
    cells = entries[:, table.KEY :].copy().view(np.int8)[:, : game.rows * game.columns]
    samples = np.zeros(len(entries), SAMPLE)
    samples["cells"][:, : game.rows, : game.columns] = cells.reshape(-1, game.rows, game.columns)
    samples["shape"], samples["tokens"] = (game.rows, game.columns), game.tokens
    samples["mover"] = np.count_nonzero(cells, axis=1) % 2
    samples["move"] = entries[:, table.FACTS] & table.MOVE_MASK
    samples["threshold"] = threshold
    first_won = entries[:, table.LOWER].view(np.float64) >= threshold
    samples["value"] = np.where(first_won != samples["mover"], 1, -1)
    return samples, nodes[kept]


def play_episode(
    weights: NDArray[np.float32], nodes: int, relabel_nodes: int, rng: random.Random
) -> NDArray[Any]:
    """The samples from one search of at most `nodes`, in a random game and position."""
    game = _random_game(rng)
    seed = rng.getrandbits(20)
    engine = Engine(game, memory=_MEMORY, seed=seed, noise=_NOISE, weights=weights)
    threshold = rng.choice([above(0), at_least(0), *(-rng.uniform(0, 0.12) for _ in range(6))])
    squares = game.rows * game.columns
    empties = rng.randint(8, squares if squares <= 16 or rng.random() < 0.3 else 14)
    state = _opening(engine, threshold, empties, rng)
    if game.rows != 4 or game.columns != 4 or rng.random() < 0.3:
        threshold = at_least(_balanced_threshold(engine, state))
    with suppress(OutOfBudgetError):
        engine.test(state, threshold, Budget(Limit(nodes=nodes)))
    found = table_samples(engine, threshold, rng)[0]
    samples: NDArray[Any] = found[found["move"] != 0]
    if relabel_nodes:
        judge = Engine(game, memory=1 << 14, seed=seed, weights=weights)
        relabel(judge.workers[0], judge.table.buckets.ravel(), samples, _CANDIDATES, relabel_nodes)
    return samples
