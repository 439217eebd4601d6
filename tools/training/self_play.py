"""Samples for the weights that evaluate: games that they play against themselves on large grids.

At each turn a few moves are drawn from the network's own ratings and evaluated one move ahead. The
best is the sample's move. Its value is the lambda-return of TD learning, which starts from the
exact value of the last few moves.
"""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._token_board.limits import MAX_TOKENS
from matrixgames._tokens.engine.alone import solve_alone
from matrixgames._tokens.engine.endgame import exact_score
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.evaluation import learned_value
from matrixgames._tokens.engine.guarantee import estimate
from matrixgames._tokens.engine.ordering import list_rated_moves, select_next_best
from matrixgames._tokens.engine.plans import best_plan
from matrixgames._tokens.engine.position import (
    NO_MOVE,
    PILE,
    in_hand,
    make_move,
    pile_of,
    set_position,
    undo_move,
)
from matrixgames._tokens.engine.scores import FULL_WIDTH, LEARNED_FROM, UNBOUNDED
from matrixgames._tokens.engine.table import scramble
from matrixgames._tokens.engine.worker import SQUARES, Frame, Worker, entry_point, inner, int64
from matrixgames.games import TokenGame
from tools.training.gradient import SAMPLE

_CANDIDATES = 7
_LAMBDA = 0.8
_EXPLORING = 16  # one move in so many is any of the rated ones
_ENDGAME_NODES = 3000
_LONE_NODES, _LONE_STEP = 400, 0.05
_GAMES_OF_A_KIND = 20


@inner
def _lone_value(worker: Worker, mover: int, enough: float) -> float:
    """The lone mover's own value, from below, as far as `enough` or a few nodes allow."""
    value = best_plan(worker, mover, mover)
    worker.nodes, worker.node_limit, worker.stopped = 0, _LONE_NODES, False
    while value < enough:
        worker.goal[mover] = value + _LONE_STEP
        worker.goal[1 - mover] = np.nextafter(-worker.goal[mover], np.inf)
        score = (1 - 2 * mover) * solve_alone(worker, mover)
        if worker.stopped or score < worker.goal[mover]:
            return value + _LONE_STEP * (3 if worker.stopped else 0.5)
        value = score
    return value


@inner
def _after(worker: Worker, mover: int, move: int, to_beat: float) -> float:
    """The mover's own value of a move. It may be too high if it is below `to_beat`."""
    make_move(worker, mover, move)
    if in_hand(worker, mover):
        value = (1 - 2 * mover) * learned_value(worker, 1 - mover, estimate(worker))
    else:
        value = -_lone_value(worker, 1 - mover, -to_beat)
    undo_move(worker, mover, move)
    return value


@inner
def _choose(worker: Worker, frame: Frame, mover: int) -> tuple[int, float]:
    """The best of a few drawn moves, and its value."""
    frame.best, frame.estimate = NO_MOVE, estimate(worker)
    frame.count = list_rated_moves(worker, frame, mover)
    sign, chosen, best = 1 - 2 * mover, int64(0), -UNBOUNDED
    for rank in range(min(frame.count, _CANDIDATES)):
        select_next_best(frame, rank)
        value = _after(worker, mover, int64(frame.moves[rank]), best)
        if value > best:
            chosen, best = int64(frame.moves[rank]), value
    return chosen, sign * best


@entry_point
def _play(players: Any, solvers: Any, cells: Any, tokens: tuple[int, int], samples: Any) -> int:
    """Play on from `cells`. Returns the number of samples. `threshold` holds the played value."""
    worker, solver, mover, count = players[0], solvers[0], int64(0), 0
    set_position(worker, cells, tokens[0], tokens[1], int64(0))
    while worker.empties >= LEARNED_FROM and in_hand(worker, 1 - mover):
        sample, frame = samples[count], worker.frames[worker.level]
        for row in range(cells.shape[0]):
            for column in range(cells.shape[1]):
                sample.cells[row, column] = cells[row, column]
        move, value = _choose(worker, frame, mover)
        sample.mover, sample.move, sample.value = mover, move, value
        worker.random += 1
        draw = scramble(worker.random) >> 20
        if draw % _EXPLORING == 0:
            rank = (draw // _EXPLORING) % min(frame.count, 60 if draw & 1024 else 9999)
            for index in range(_CANDIDATES, min(rank + 1, 60)):
                select_next_best(frame, index)
            move = int64(frame.moves[rank])
            value = (1 - 2 * mover) * _after(worker, mover, move, -UNBOUNDED)
        sample.threshold = value
        make_move(worker, mover, move)
        cells[(move % PILE) >> 3, move & 7] = (1 - 2 * mover) * pile_of(move)
        mover, count = 1 - mover, count + 1

    set_position(solver, cells, tokens[0], tokens[1], int64(0))
    solver.width, solver.horizon = FULL_WIDTH, 0
    solver.nodes, solver.node_limit, solver.stopped = 0, _ENDGAME_NODES, False
    outcome = exact_score(solver, mover) if worker.empties < LEARNED_FROM else 0.0
    if solver.stopped or worker.empties >= LEARNED_FROM:
        outcome = samples[count - 1].threshold
    weight = 1.0
    for index in range(count - 1, -1, -1):
        sample = samples[index]
        sample.value += weight * (outcome - sample.threshold)
        outcome, weight = sample.value, _LAMBDA
    return count


def _random_game(rng: random.Random) -> TokenGame:
    if rng.random() < 0.5:
        side = rng.randint(5, 6)
        return TokenGame(side, side, side * side)
    rows, columns = rng.choice(
        [(5, 5), (6, 6), (5, 6), (6, 5), (4, 5), (5, 4), (4, 6), (6, 4), (3, 6), (6, 3)]
    )
    first = rng.randint(8, MAX_TOKENS)
    second = first if rng.random() < 0.6 else first + round(rng.gauss(0, first / 4))
    return TokenGame(rows, columns, (first, min(max(second, 1), MAX_TOKENS)))


def play_games(weights: NDArray[np.float32], kinds: int, rng: random.Random) -> NDArray[Any]:
    """The samples from a few games each of so many kinds."""
    found = []
    for _ in range(kinds):
        game = _random_game(rng)
        player = Engine(
            game,
            memory=1 << 14,
            seed=rng.getrandbits(20),
            noise=1.0,
            weights=weights,
            evaluates=True,
        )
        solver = Engine(game, memory=1 << 16)
        samples, count = np.zeros(_GAMES_OF_A_KIND * SQUARES, SAMPLE), 0
        samples["shape"], samples["tokens"] = (game.rows, game.columns), game.tokens
        for _ in range(_GAMES_OF_A_KIND):
            cells = np.zeros((game.rows, game.columns), np.int64)
            count += _play(
                player.workers[0], solver.workers[0], cells, game.tokens, samples[count:]
            )
        found.append(samples[:count])
    return np.concatenate(found)
