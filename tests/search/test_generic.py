import functools
import math
import random

import numpy as np
import pytest

from matrixgames import InputError, TooLargeError, search
from matrixgames.games import MooseHunt, TokenGame
from matrixgames.search import Limit


class Graph:
    """A random game with transpositions, extra turns and ties."""

    def __init__(self, seed, size=40):
        rng = random.Random(seed)
        self.players = [rng.randrange(2) for _ in range(size)]
        self.pays = [rng.randint(-4, 4) for _ in range(size)]
        self.edges = [
            rng.sample(range(node + 1, min(size, node + 9)), rng.randint(node < 5, 3))
            if node < size - 4
            else []
            for node in range(size)
        ]
        self.minimax = functools.cache(self._minimax)

    def initial_state(self):
        return 0

    def player(self, state):
        return self.players[state]

    def moves(self, state):
        return self.edges[state]

    def outcomes(self, state, move):
        return [(move, 1)]

    def payoffs(self, state):
        return self.pays[state], 1 - self.pays[state]

    def _minimax(self, state):
        best = min if self.players[state] else max
        return best(map(self.minimax, self.edges[state]), default=self.pays[state])


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_minimax(seed):
    for game in map(Graph, range(100 * seed, 100 * seed + 100)):
        found = search.best_move(game)
        assert found.proven and found.value == game.minimax(0)
        assert all(game.minimax(state) == found.value for state in found.line)
        assert not game.moves(found.line[-1])
        analysis = search.analyze(game)
        assert [e.value for e in analysis] == [game.minimax(e.move) for e in analysis]
        assert analysis[0].value == found.value


@pytest.mark.parametrize(
    "limit", [Limit(depth=1), Limit(depth=4), Limit(nodes=1), Limit(nodes=60)], ids=repr
)
def test_an_evaluation_never_enters_the_bounds(limit):
    for game in map(Graph, range(200)):
        found = search.best_move(game, None, limit, evaluate=lambda state: state % 7 - 3)
        assert found.lower <= game.minimax(0) <= found.upper
        assert found.lower <= found.value <= found.upper
        assert not found.proven or game.minimax(found.move) == found.value
        for each in search.analyze(game, None, limit):
            assert each.lower <= game.minimax(each.move) <= each.upper


def test_the_evaluation_picks_the_move():
    found = search.best_move(TokenGame(), None, Limit(depth=1), evaluate=lambda s: s.grid[2][1])
    assert (str(found.move), found.value, found.proven, found.upper) == (
        "C-II:16",
        16,
        False,
        math.inf,
    )


def test_a_subclass_gets_its_own_rules():
    class Reversed(TokenGame):
        def payoffs(self, state):
            return super().payoffs(state)[::-1]

    assert search.best_move(TokenGame(1, 2, 2)).value == 2
    assert search.best_move(Reversed(1, 2, 2)).value == -1


def altered(**methods):
    return type("Altered", (Graph,), methods)(0)


@pytest.mark.parametrize(
    ("game", "error", "reason"),
    [
        (MooseHunt(), InputError, "without chance"),
        (altered(moves=lambda self, state: [1 - state]), InputError, "can return to state"),
        (
            altered(moves=lambda self, s: [s + 1], player=lambda self, s: 0),
            TooLargeError,
            "too many moves",
        ),
        (altered(player=lambda self, state: 2), InputError, "not 0, 1 or BOTH"),
        (altered(payoffs=lambda self, state: (state, 0)), InputError, "not constant-sum"),
        (altered(payoffs=lambda self, state: (math.nan, 0)), InputError, "finite numbers"),
        (altered(payoffs=lambda self, state: 1), InputError, "finite numbers"),
        (altered(initial_state=lambda self: [0]), InputError, "not hashable"),
        (altered(outcomes=lambda self, state, move: [([move], 1)]), InputError, "not hashable"),
        (altered(moves=lambda self, state: None), InputError, "must be a sequence"),
        (altered(outcomes=lambda self, state, move: move), InputError, "next_state, 1"),
        (altered(outcomes=lambda self, state, move: (move, 1)), InputError, "next_state, 1"),
        (altered(outcomes=lambda self, s, move: [(move, 0.5)]), InputError, "sum to 0.5"),
        (Graph, InputError, "not a game"),
    ],
)
def test_a_game_that_search_cannot_take(game, error, reason):
    with pytest.raises(error, match=reason):
        search.best_move(game)


@pytest.mark.parametrize("collection", [iter, set, np.array, dict.fromkeys])
def test_moves_may_come_in_any_collection(collection):
    game = altered(moves=lambda self, state: collection(self.edges[state]))
    assert search.best_move(game).value == search.analyze(game)[0].value == Graph(0).minimax(0)
    assert search.match(game, Limit(), "random", games=3, seed=0).payoff.mean >= Graph(0).minimax(0)


def test_totals_are_compared_across_the_moves_of_an_analysis():
    game = altered(moves=lambda self, s: [] if s else [1, 2], payoffs=lambda self, s: (s, 0))
    with pytest.raises(InputError, match="not constant-sum"):
        search.analyze(game)


def test_endless_play_under_a_limit_gets_an_answer():
    def moves(self, state):
        if state > 20:
            raise RecursionError
        return [state + 1]

    found = search.best_move(altered(moves=moves), limit=Limit(seconds=60, depth=10**30))
    assert (found.move, found.proven, found.upper) == (1, False, math.inf)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"evaluate": lambda state: None}, "expected a number"),
        ({"evaluate": lambda state: math.nan}, "expected a number"),
        ({"evaluate": 3}, "evaluate must be a function"),
        ({"progress": True}, "progress must be a function"),
        ({"state": Limit(depth=1)}, "write limit="),
    ],
)
def test_bad_arguments(arguments, reason):
    with pytest.raises(InputError, match=reason):
        search.best_move(Graph(0), limit=Limit(depth=1), **arguments)
