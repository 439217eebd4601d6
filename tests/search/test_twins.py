"""The search, in Python and compiled, against plain minimax."""

import math
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from matrixgames import compiled, search
from matrixgames.search import Limit, _compiled
from tests.search.graphs import Graph, PayingGraph, minimax, moves_to_force

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "connect_four.py"))


@pytest.fixture(params=["python", "compiled"])
def games(request):
    """`games(kind, count, **options)`: pairs of a game and the form of it that is searched."""

    def make(kind, count, **options):
        if request.param == "python":
            return [(game, game) for game in (kind(seed, **options) for seed in range(count // 2))]
        listed = [kind(seed, **options) for seed in range(count // 12)]
        return [(game, compiled(game)) for game in listed]

    return make


@pytest.mark.parametrize(
    ("kind", "unit"), [(Graph, 1), (Graph, Fraction(1, 3)), (PayingGraph, Fraction(1, 3))]
)
def test_proofs_agree_with_minimax(games, kind, unit):
    for game, searched in games(kind, 100, unit=unit):
        value = minimax(game)
        for state in range(0, 12, 4):
            found = search.best_move(searched, state, memory=2000)
            assert found.proven and found.value == value(state)
            assert type(found.value) is not float
            for move in found.line:
                assert value.of_move(state, move) == value(state)
                state = move
            assert not game.moves(state)
        analysis = search.analyze(searched)
        assert [e.value for e in analysis] == [value.of_move(0, e.move) for e in analysis]
        assert analysis[0].value == value(0)


@pytest.mark.parametrize(
    ("kind", "options"), [(Graph, {"back": 4}), (PayingGraph, {}), (PayingGraph, {"chance": True})]
)
def test_a_depth_gives_the_estimate_and_the_bounds_of_minimax(games, kind, options):
    for game, searched in games(kind, 60, **options):
        estimate = minimax(game, game.evaluate)
        lower, upper = minimax(game, lambda _: -math.inf), minimax(game, lambda _: math.inf)
        for depth in (1, 2, 5, 9, 30):
            found = search.best_move(searched, None, Limit(depth=depth), evaluate=game.evaluate)
            assert found.lower <= upper(0, 60) and lower(0, 60) <= found.upper
            assert lower(0, depth) - 1e-12 <= found.lower and found.upper <= upper(0, depth) + 1e-12
            assert found.proven or lower(0, depth) < upper(0, depth)
            worth = estimate.of_move(0, found.move, 60 if found.proven else depth)
            assert found.value == pytest.approx(worth, abs=1e-12)
            assert found.proven or found.value == pytest.approx(estimate(0, depth), abs=1e-12)


@pytest.mark.parametrize("chance", [False, True])
def test_bounds_hold_wherever_the_search_stops(games, chance):
    for game, searched in games(PayingGraph, 24, chance=chance):
        value = minimax(game)
        for nodes in (1, 20, 60, 200, 10**6):
            found = search.best_move(searched, None, Limit(nodes=nodes), evaluate=game.evaluate)
            assert found.lower <= value(0) <= found.upper
            assert found.lower - 1e-12 <= found.value <= found.upper + 1e-12
            assert value.of_move(0, found.move) == found.value or not found.proven
            for each in search.analyze(searched, None, Limit(nodes=nodes)):
                assert each.lower <= value.of_move(0, each.move) <= each.upper
        assert found.proven


def test_the_leader_hurries_and_the_other_delays(games):
    for game, searched in games(Graph, 60, top=1):
        value = minimax(game)
        for state in (s for s in range(0, 30, 3) if game.moves(s) and value(s)):
            leader, worth = int(value(state) < 0), value(state)
            equals = [move for move in game.moves(state) if value(move) == worth]
            lengths = {move: moves_to_force(game, leader, worth, move) for move in equals}
            wanted = (min if leader == game.player(state) else max)(lengths.values())
            found = search.best_move(searched, state)
            assert (lengths[found.move], len(found.line)) == (wanted, wanted + 1)
            assert lengths[search.analyze(searched, state)[0].move] == wanted


@pytest.mark.parametrize("limit", [Limit(depth=6), Limit(nodes=500)], ids=repr)
def test_following_the_proven_move_collects_the_proven_value(games, limit):
    followed = 0
    for _, searched in games(Graph, 100, size=16, back=6, top=1):
        start = search.best_move(searched, None, limit)
        if start.proven:
            played = search.match(searched, limit, limit, games=1, seed=0)
            assert played.payoffs == (start.value,)
            assert not played.unfinished or not start.value
            followed += 1
    assert followed


def test_threads_and_a_small_table_prove_the_same(monkeypatch):
    monkeypatch.setattr(_compiled, "_FIRST_BUCKETS", 16)
    game = compiled(EXAMPLE["ConnectFour"](5, 4))
    state = game.outcomes(game.initial_state(), 0)[0][0]
    alone = search.best_move(game, state, threads=1)
    for options in ({"threads": 3}, {"threads": 2, "memory": 200_000}):
        found = search.best_move(game, state, **options)
        assert (found.value, len(found.line)) == (alone.value, len(alone.line)) == (-1, 19)


@pytest.mark.parametrize("name", ["ConnectFour", "OrderedConnectFour"])
def test_connect_four_is_a_draw_on_4x4(name):
    assert search.best_move(EXAMPLE[name](4, 4)).value == 0


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "value"), [(5, 5, 0), (7, 4, 0), (6, 6, -1)])
def test_larger_connect_four(width, height, value):
    assert search.best_move(compiled(EXAMPLE["OrderedConnectFour"](width, height))).value == value


@pytest.mark.parametrize("form", [lambda game: game, compiled], ids=["python", "compiled"])
def test_a_game_thousands_of_moves_long(form):
    class Stones(Graph):
        def initial_state(self):
            return 3001, 0

        def player(self, state):
            return state[1]

        def moves(self, state):
            return [take for take in (1, 2) if take <= state[0]]

        def outcomes(self, state, take):
            return [((state[0] - take, 1 - state[1]), 1)]

        def payoffs(self, state):
            return (1, 0) if state[1] else (0, 1)

    found = search.best_move(form(Stones(0)))
    assert (found.value, found.move, len(found.line)) == (1, 1, 2001)
