import math
import random
from fractions import Fraction as F

import pytest

from matrixgames import markov, stochastic
from tests.plain_chance import TableGame

both_modes = pytest.mark.parametrize("exact", [False, True])


def sure(*targets):
    return [[(target, 1)] for target in targets]


class WinOrLose(TableGame):
    def payoffs(self, state):
        return self.endings[state], 1 - self.endings[state]


def maze(seed, size=40):
    rng = random.Random(seed)
    targets = [*range(size), "won", "won", "lost", "lost", "drawn"]
    table = {n: (rng.randrange(2), sure(*rng.choices(targets, k=3))) for n in range(size)}
    table["start"] = 0, [[(n, F(1, size)) for n in range(size)]]
    return TableGame(table, {"won": 1, "lost": -1, "drawn": 0}, "start")


def distances_to_win(game, winner):
    """By retrograde analysis."""
    known, depth = {"lost" if winner else "won": 0}, 0
    while fresh := [
        state
        for state, (player, moves) in game.table.items()
        if state not in known
        and state != "start"
        and (any if player == winner else all)(move[0][0] in known for move in moves)
    ]:
        depth += 1
        known |= dict.fromkeys(fresh, depth)
    return known


@both_modes
def test_following_the_proven_move_collects_the_proven_value_in_the_right_time(exact):
    for seed in range(15):
        game = maze(seed)
        solution = stochastic.solve(game, exact=exact)
        distances = distances_to_win(game, 0) | distances_to_win(game, 1)
        for start in range(40):
            state, made = start, 0
            while state in game.table and made < 50:
                [(state, _)], made = game.outcomes(state, solution.best_move(state)), made + 1
            assert game.endings.get(state, 0) == solution.value(start)
            assert made == distances[start] if start in distances else solution.value(start) == 0


@both_modes
@pytest.mark.parametrize("chance", [F(1, 3), F(2, 3)])
@pytest.mark.parametrize("player", [0, 1])
def test_the_side_with_more_than_half_hurries(player, chance, exact):
    """The slow way has a cycle, so its value is known to the tolerance only."""
    quick = [("won", chance), ("lost", 1 - chance)]
    again = [("back", F(1, 2)), ("won", chance / 2), ("lost", (1 - chance) / 2)]
    for moves in ([quick, again], [again, quick]):
        table = {"quick": (0, [quick]), "slow": (0, [again]), "back": (0, sure("slow"))}
        table["start"] = player, sure(*("quick" if move is quick else "slow" for move in moves))
        game = WinOrLose(table, {"won": 1, "lost": 0}, "start")
        is_ahead = (chance > 0.5) == (player == 0)
        move = stochastic.solve(game, exact=exact).best_move()
        assert moves[move] is (quick if is_ahead else again)


@both_modes
def test_nobody_delays_so_that_the_opponent_can_stall_with_profit(exact):
    coin = [("won", F(1, 3)), ("lost", F(2, 3))]
    game = WinOrLose({0: (0, [*sure(1), coin]), 1: (1, [coin, *sure(0)])}, {"won": 1, "lost": 0})
    assert stochastic.solve(game, exact=exact).best_move() == 1


@both_modes
def test_a_lost_player_holds_out_for_ever_if_that_costs_nothing(exact):
    game = WinOrLose({0: (0, sure("lost", 1)), 1: (0, sure("lost", 0))}, {"lost": 0})
    played = markov.Chain.from_game(game, stochastic.solve(game, exact=exact)).absorption()
    assert played.expected_steps == math.inf


@both_modes
def test_a_lone_player_takes_the_quickest_end(exact):
    game = TableGame({0: (0, sure(1, "end", 1)), 1: (0, sure("end"))}, {"end": -2})
    game.payoffs = lambda state: [-2]
    assert stochastic.solve(game, exact=exact).best_move() == 1
