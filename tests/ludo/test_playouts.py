import numpy as np
import pytest

from matrixgames import InputError, stochastic
from matrixgames._boards.ludo_track import entry, facing
from matrixgames._ludo.playouts import STRATEGIES, _play
from matrixgames.games import Ludo


def dice(state):
    """SplitMix64, as the kernel draws from it."""

    def draw(count):
        nonlocal state
        state = bits = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return ((bits ^ bits >> 31) >> 8) * count >> 56

    return draw


def plain_choice(game, state, strategy, draw):
    moves = game.moves(state)
    if len(moves) == 1 or strategy == "rear":
        return moves[0]
    if strategy == "random":
        return moves[draw(len(moves))]
    others = [player for player in range(game.players) if player != state.turn]
    enemies = {
        facing(game.players, p, step, state.turn) for p in others for step in state.steps[p]
    } - {0}
    reach = {(step + roll - 1) % 40 + 1 for step in enemies for roll in range(1, 7)}
    captures = [move for move in moves if move.target in enemies]
    safe = [move for move in moves if move.target not in reach]
    fleeing = [move for move in safe if move.source in reach]
    liked = {"front": [], "hunter": captures, "careful": captures or fleeing or safe}[strategy]
    return (liked or moves)[-1]


def plain_winner(game, strategies, seed):
    draw, state = dice(seed), game.initial_state()
    while game.moves(state):
        state = state._replace(roll=draw(6) + 1)
        move = plain_choice(game, state, strategies[state.turn], draw)
        state = game.outcomes(state, move)[0][0]
    return game.payoffs(state)


@pytest.mark.parametrize("game", [Ludo(4, 4), Ludo(3, 2, False), Ludo(2, 3)], ids=str)
def test_each_game_goes_as_the_plain_rules_say(game):
    entries = np.array([entry(game.players, player) for player in range(game.players)])
    for seed in range(20):
        numbers = (np.arange(game.players) + seed) % len(STRATEGIES)
        wins = _play(numbers, entries, game.pegs, game.start_on_track, np.uint64(seed), 1)
        assert tuple(wins) == plain_winner(game, [STRATEGIES[n] for n in numbers], seed)


def test_a_seed_repeats_on_any_number_of_threads():
    one, two, other = (
        stochastic.simulate_ludo(Ludo(4, 2), games=10_000, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 2), (2, 1)]
    )
    assert one == two != other
    assert sum(chance.mean for chance in one.chances) == pytest.approx(1)
    assert "An estimate for these strategies" in str(one)


def test_care_beats_chance():
    estimate = stochastic.simulate_ludo(Ludo(), ["random", "careful"], games=2000, seed=0)
    assert estimate.chances[1].interval[0] > 0.6


@pytest.mark.parametrize("strategies", ["best", ["front"] * 3, None])
def test_bad_strategies(strategies):
    with pytest.raises(InputError, match="strategy"):
        stochastic.simulate_ludo(Ludo(players=4), strategies)
