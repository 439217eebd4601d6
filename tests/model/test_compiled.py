import enum
import functools
import pickle
import random
import subprocess
import sys
from collections import namedtuple

import pytest

from matrixgames import Game, InputError, TooLargeError, compiled
from matrixgames._model import compiled_lister, plain_lister
from matrixgames._model.compiled import machine_of
from matrixgames._model.listing import blocks, game_lister, list_states
from matrixgames._model.rules import ConstantSumRules
from tests.model.games import Bids, Pig, Side, Streak


def graph_of(game, **options):
    return list_states(game_lister(ConstantSumRules(game), **{"max_states": 10**6} | options), None)


def written_out(graph):
    arrays = (graph.first_move, graph.first_edge, graph.targets, graph.players, graph.columns)
    return (
        list(graph.states),
        [array.tolist() for array in arrays],
        [graph.spellings[code] for code in graph.codes],
        [graph.payoffs[code] for code in graph.payoff_codes],
        [graph.move_payoffs[code] for code in graph.move_payoff_codes],
    )


@pytest.mark.parametrize("game", [Pig(12), Bids(), Streak()], ids=lambda game: type(game).__name__)
def test_kernels_list_the_graph_that_python_lists(game, monkeypatch):
    for name in ("_STATES_FOR_A_THREAD", "_STATES_ALONE", "_FIRST_ROOM"):
        monkeypatch.setattr(compiled_lister, name, 4)
    fast, plain = compiled(game), graph_of(game)
    for threads in (1, 3):
        graph = graph_of(fast, threads=threads)
        assert written_out(graph) == written_out(plain)
        assert [graph.number(state) for state in plain.states] == list(range(len(plain)))
    assert not any(state in graph.numbers for state in (None, "x", (0, 0, 0, 2**70), [1], 0.5))


def test_wide_states_end_a_block_early(monkeypatch):
    expected = written_out(graph_of(Pig(12)))
    monkeypatch.setattr(plain_lister, "EDGES_IN_A_BLOCK", 50)
    for name in ("_EDGES_IN_A_BLOCK", "_FIRST_ROOM", "_MOST_ROOM", "_STATES_FOR_A_THREAD"):
        monkeypatch.setattr(compiled_lister, name, 32)
    for game in (Pig(12), compiled(Pig(12))):
        lister = game_lister(ConstantSumRules(game), max_states=10**6)
        assert max(len(block.targets) for block in blocks(lister, None)) < 300
        assert written_out(graph_of(game)) == expected


def test_states_come_back_as_the_users_own():
    last = graph_of(compiled(Bids())).states[-1]
    assert type(last).__name__ == "Hands" and type(last.leader) is Side


def test_tuples_of_one_length_and_enums_on_a_board_keep_their_classes():
    Bidding, Playing = namedtuple("Bidding", "turn cells"), namedtuple("Playing", "turn cells")
    Piece = enum.IntEnum("Piece", "EMPTY X", start=0)

    class Phases(Streak):
        def initial_state(self):
            return Bidding(0, (*[Piece.EMPTY] * 9, Side.LEFT, 1))

        def moves(self, state):
            return range(state.turn < 3)

        def outcomes(self, state, move):
            kind = Playing if isinstance(state, Bidding) else Bidding
            return [(kind(state.turn + 1, state.cells), 1)]

        def payoffs(self, state):
            return (0,)

    assert repr(list(graph_of(compiled(Phases())).states)) == repr(graph_of(Phases()).states)


def test_text_and_the_member_that_equals_it_make_one_state():
    Mark = enum.StrEnum("Mark", {"X": "X"} | {f"N{n}": f"n{n}" for n in range(99)})

    class Marking(Streak):
        def initial_state(self):
            return None, "n98", "X"

        def moves(self, state):
            return [(n, mark) for n in (0, 1) for mark in (Mark.X, "X") if state[n] != mark]

        def outcomes(self, state, move):
            return [((*state[: move[0]], move[1], *state[move[0] + 1 :]), 1)]

        def payoffs(self, state):
            return (1,)

    class TellsThemApart(Marking):
        def moves(self, state):
            return [] if state[2] is Mark.X else [(2, Mark.X)]

        def outcomes(self, state, move):
            return [((None, None, Mark.X), 1)]

    fast, plain = graph_of(compiled(Marking())), graph_of(Marking())
    assert written_out(fast) == written_out(plain) and len(fast.states) == 4
    assert fast.numbers["X", "X", "X"] == fast.numbers[Mark.X, Mark.X, Mark.X] == 3
    with pytest.raises(InputError, match="compiling would change the game"):
        compiled(TellsThemApart())


def test_it_is_the_same_game_and_follows_its_attributes():
    fast = compiled(Pig(5))
    assert isinstance(fast, Game) and fast.goal == 5 and compiled(fast) is fast
    assert pickle.loads(pickle.dumps(fast)).moves((0, 0, 0, 0)) == ("roll", "hold")
    fast.goal = 8
    assert len(graph_of(fast)) == len(graph_of(Pig(8)))
    with pytest.raises(TooLargeError, match="max_states=50 states"):
        graph_of(fast, max_states=50)


def test_a_number_that_outgrows_64_bits_late_in_play_is_caught():
    class Endless(Streak):
        def moves(self, state):
            return [] if state == "out" else [0]

    with pytest.raises(
        InputError, match=r"Streak.outcomes, line \d+ of games.py.*outgrows 64 bits"
    ):
        graph_of(compiled(Endless()))


def test_rules_that_are_not_repeatable_are_refused():
    class Fickle(Pig):
        def payoffs(self, state):
            return (coin := random.random()), 1 - coin

    with pytest.raises(InputError, match=r"Fickle.payoffs, line \d+.*list each outcome") as error:
        compiled(Fickle(5))
    assert len(str(error.value)) < 300


def test_machine_code_that_differs_from_python_is_refused():
    prizes = [1]
    first_prize = functools.cache(lambda: prizes[0])
    prizes[0] += first_prize()

    class Stale(Pig):
        def payoffs(self, state):
            return (first_prize(),)

    with pytest.raises(InputError, match=r"compiling would change the game.*payoffs gives"):
        compiled(Stale(5))


def test_a_state_that_holds_a_float_says_what_to_write():
    game = type("Floats", (Pig,), {"initial_state": lambda _: (0, 9, 0.5, 0)})(5)
    with pytest.raises(InputError, match="whole numbers, text and enums, in tuples, frozensets"):
        compiled(game)


class Trail:
    """Sampled play leaves by the exit, so only kernels meet the rule that builds text."""

    def initial_state(self):
        return "out", 0, frozenset()

    def player(self, state):
        return state[1] % 2

    def moves(self, state):
        return ["exit", "on"] if 0 <= state[1] < 45 else []

    def outcomes(self, state, move):
        name, steps, marks = state
        if move == "exit":
            return [((name, -1 - steps, marks), 1)]
        if steps < 40:
            return [(("far" if steps > 30 else "near", steps + 1, marks), 1)]
        return [((f"{name}é{steps}", steps + 1, marks | {(name[-1], -steps), None}), 1)]

    def payoffs(self, state):
        return (state[1],)


def test_text_and_frozensets_that_grow_late_in_play():
    fast = compiled(Trail())
    assert not machine_of(fast).symbols.spells_text
    graph, plain = graph_of(fast), graph_of(Trail())
    assert written_out(graph) == written_out(plain)
    assert [graph.number(state) for state in plain.states] == list(range(len(plain)))
    assert ("far", 1, frozenset({object()})) not in graph.numbers


def test_a_class_from_the_prompt_with_lp_leaves():
    script = """
import matrixgames as mg
from matrixgames import lp
class Pick:
    def initial_state(self): return 0
    def player(self, n): return 0
    def moves(self, n): return [] if n else [1, 2, 3]
    def outcomes(self, n, move): return [(move, 1)]
    def payoffs(self, n): return (lp.value([[n, -1], [-2, 1]]),)

print(mg.stochastic.solve(mg.compiled(Pick())).value())
"""
    printed = subprocess.check_output([sys.executable, "-"], input=script, text=True)
    assert float(printed) == pytest.approx(1 / 7, abs=1e-12)
