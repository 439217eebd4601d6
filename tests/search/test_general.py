import gc
import math
import weakref

import numpy as np
import pytest

from matrixgames import BOTH, InputError, TooLargeError, search
from matrixgames.games import MooseHunt, TokenGame
from matrixgames.search import Limit, _alphabeta, _steps
from tests.search.graphs import Graph, PayingGraph, minimax


class Waiting:
    """The first player can win now, or wait for the other to go back or resign."""

    def initial_state(self):
        return "start"

    def player(self, state):
        return int(state == "waited")

    def moves(self, state):
        return {"start": ["wait", "win"], "waited": ["back", "resign"]}.get(state, [])

    def outcomes(self, state, move):
        return [({"wait": "waited", "back": "start"}.get(move, "won"), 1)]

    def payoffs(self, state):
        return 1, 0


class Noughts:
    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def initial_state(self):
        return "." * 9

    def player(self, state):
        return 1 - state.count(".") % 2

    def moves(self, state):
        return [] if self.payoffs(state)[0] else [n for n in range(9) if state[n] == "."]

    def outcomes(self, state, move):
        return [(state[:move] + "XO"[self.player(state)] + state[move + 1 :], 1)]

    def payoffs(self, state):
        lines = ["".join(state[n] for n in line) for line in self.LINES]
        return (result := ("XXX" in lines) - ("OOO" in lines)), -result


@pytest.mark.parametrize("limit", [Limit(depth=3), Limit(nodes=100), Limit(seconds=9)], ids=repr)
def test_a_proven_win_is_taken(limit):
    found = search.best_move(Waiting(), limit=limit)
    assert (found.move, found.value, found.proven) == ("win", 1, True)
    assert search.match(Waiting(), limit, limit, games=2).records == (("win",),) * 2


@pytest.mark.parametrize("limit", [None, Limit(depth=4), Limit(nodes=500)], ids=repr)
def test_a_win_in_one_is_taken_and_a_lost_game_is_still_defended(limit):
    assert search.best_move(Noughts(), "XO..XO...", limit).move == 8
    assert search.best_move(Noughts(), "XO..X....", limit).move == 8


def test_nodes_count_the_unfinished_depth():
    found = search.best_move(Noughts(), limit=Limit(nodes=500))
    assert 500 <= found.nodes < 510 and not found.proven


def test_an_endless_match_is_cut_off():
    played = search.match(Waiting(), lambda _: "wait", lambda _: "back", games=3, max_moves=10)
    assert (played.unfinished, played.payoffs, len(played.records[0])) == (3, (0, 0, 0), 10)
    assert "unfinished" in str(played)


def test_a_player_and_a_review_can_have_an_evaluation():
    def likes_corner(state):
        return (state[8] == "X") / 2

    engine = search.Engine(Limit(depth=1), likes_corner)
    assert search.match(Noughts(), engine, "random", games=1, seed=0).records[0][0] == 8
    assert search.review(Noughts(), [0], Limit(depth=1), evaluate=likes_corner).moves[0].loss == 0.5


def test_a_match_and_a_review_count_the_moves_payoffs():
    game = PayingGraph(3)
    record = search.match(game, "random", "random", games=1, seed=4)
    swing = sum(
        s.loss if s.player else -s.loss for s in search.review(game, record.records[0]).moves
    )
    assert swing and minimax(game)(0) + swing == record.payoffs[0]


def test_a_sweep_names_a_users_games(tmp_path):
    games = [altered(), altered()]
    games[0].size, games[1].size = 3, 4
    search.sweep([*games, altered(__str__=lambda _: "=1+1")]).write(tmp_path / "sweep.csv")
    rows = (tmp_path / "sweep.csv").read_text().splitlines()
    assert rows[2].startswith("Altered(size=4),") and rows[3].startswith("'=1+1,")


def test_the_evaluation_picks_the_move():
    with pytest.warns(UserWarning, match="cannot use evaluate"):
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


def test_a_search_frees_its_table_at_once_and_stops_when_memory_runs_out(monkeypatch):
    made = []
    monkeypatch.setattr(_steps.TableRoom, "make", lambda room, *_: made.append(weakref.ref(room)))
    gc.disable()
    try:
        search.best_move(Graph(0, 200), memory=1)
        assert made and not made[0]()
    finally:
        gc.enable()
    monkeypatch.setattr(_alphabeta, "available_memory", lambda: 0)
    with pytest.raises(TooLargeError, match="too many moves"):
        search.best_move(altered(moves=lambda _, s: [s + 1] * (s < 999), outcomes=ENDLESS.outcomes))


def altered(**methods):
    return type("Altered", (Graph,), methods)(0)


ENDLESS = altered(moves=lambda self, s: [s + 1], outcomes=lambda self, s, move: [(move, 1)])


@pytest.mark.parametrize(
    ("game", "error", "reason"),
    [
        (MooseHunt(), InputError, "without chance"),
        (altered(moves=lambda self, state: [1 - state]), InputError, "can return to state"),
        (
            ENDLESS,
            TooLargeError,
            "too many moves",
        ),
        (altered(player=lambda self, state: 2), InputError, "not 0, 1 or BOTH"),
        (altered(player=lambda self, state: BOTH), InputError, "at once.*use stochastic.solve"),
        (altered(information_set=lambda self, s, p: 0), InputError, "use extensive.solve"),
        (altered(payoffs=lambda self, state: (state, 0)), InputError, "not constant-sum"),
        (altered(payoffs=lambda self, state: (math.nan, 0)), InputError, "finite numbers"),
        (altered(payoffs=lambda self, state: 1), InputError, "finite numbers"),
        (altered(initial_state=lambda self: [0]), InputError, "not hashable"),
        (altered(outcomes=lambda self, state, move: [([move], 1)]), InputError, "not hashable"),
        (altered(moves=lambda self, state: None), InputError, "must be a sequence"),
        (altered(outcomes=lambda self, state, move: move), InputError, "next state, 1"),
        (altered(outcomes=lambda self, state, move: (move, 1)), InputError, "next state, 1"),
        (altered(outcomes=lambda self, s, move: [(move, 0.5)]), InputError, "sum to 0.5"),
        (Graph, InputError, "not a game"),
    ],
)
def test_a_game_that_search_cannot_take(game, error, reason, monkeypatch):
    monkeypatch.setattr(_alphabeta, "MOST_PLIES", 5000)
    with pytest.raises(error, match=reason):
        search.best_move(game)


@pytest.mark.parametrize("collection", [iter, set, np.array, dict.fromkeys])
def test_moves_may_come_in_any_collection(collection):
    game = altered(moves=lambda self, state: collection(self.edges[state]))
    assert search.best_move(game).value == search.analyze(game)[0].value == minimax(Graph(0))(0)
    assert search.match(game, Limit(), "random", games=3, seed=0).payoff.mean >= minimax(Graph(0))(
        0
    )


def test_moves_may_be_arrays():
    class Pointing(Waiting):
        def moves(self, state):
            return [np.array([name, name]) for name in super().moves(state)]

        def outcomes(self, state, move):
            return super().outcomes(state, move[0])

    found = search.best_move(Pointing(), limit=Limit(depth=3))
    assert (found.move[0], found.value, found.proven) == ("win", 1, True)


def test_a_recursion_in_the_rules_is_not_taken_for_a_long_game():
    class Recursing(Waiting):
        def payoffs(self, state):
            return self.payoffs(state)

    with pytest.raises(RecursionError):
        search.best_move(Recursing(), limit=Limit(depth=2))


def test_totals_are_compared_across_the_moves_of_an_analysis():
    game = altered(moves=lambda self, s: [] if s else [1, 2], payoffs=lambda self, s: (s, 0))
    with pytest.raises(InputError, match="not constant-sum"):
        search.analyze(game)


def test_endless_play_under_a_limit_gets_an_answer():
    def moves(self, state):
        if state > 20:
            raise RecursionError
        return [state + 1]

    nested = altered(moves=moves, outcomes=ENDLESS.outcomes.__func__)
    for game, limit in [(ENDLESS, Limit(nodes=5000, depth=10**30)), (nested, Limit(seconds=60))]:
        found = search.best_move(game, limit=limit)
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
