"""The one test that every game passes."""

import pickle
import random

import pytest

from matrixgames import Game


def check_conformance(game, *, players=2, playouts=5, max_steps=20_000):
    """Play seeded random games, checking each promise of the `Game` protocol on the way."""
    assert isinstance(game, Game)
    assert game.initial_state() == game.initial_state()
    rng = random.Random(0)
    totals = set()
    for _ in range(playouts):
        state = game.initial_state()
        for _ in range(max_steps):
            moves = game.moves(state)
            if not moves:
                break
            state = _check_step(game, state, moves, players, rng)
        else:
            pytest.fail(f"random play did not end in {max_steps} steps")
        assert len(game.payoffs(state)) == players
        totals.add(sum(game.payoffs(state)))
    assert len(totals) == 1, "the payoffs are not constant-sum"


def _check_step(game, state, moves, players, rng):
    copy = pickle.loads(pickle.dumps(state))
    assert copy == state and hash(copy) == hash(state)
    assert game.player(state) in range(players)
    assert list(moves) == list(game.moves(copy))
    assert len(set(moves)) == len({str(move) for move in moves}) == len(moves)
    move = rng.choice(moves)
    outcomes = list(game.outcomes(state, move))
    assert outcomes == list(game.outcomes(copy, move))
    assert state == copy, "a move changed the state that it was made in"
    states, chances = zip(*outcomes, strict=True)
    assert min(chances) > 0 and sum(chances) == 1
    return rng.choices(states, [float(chance) for chance in chances])[0]
