import csv
import dataclasses
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from matrixgames import IllegalMoveError, InputError, StorageError, search
from matrixgames.games import TokenGame, TokenState
from tests.conformance import check_conformance
from tests.tokens.brute_force import brute_value, random_variant
from tests.tokens.positions import end_of_line

MIXED = TokenGame(3, 3, (7, 6), min_pile=0, max_pile=3, passing=True, first=1, preset="c3:0 a1:1")


@pytest.mark.parametrize(
    ("size", "options", "value"),
    [
        ((3, 2, (7, 6)), {"max_pile": 2}, "0"),
        ((3, 2, (7, 6)), {"passing": True}, "0"),
        ((3, 2, (7, 6)), {"preset": "A-I:+2 B-II:-1"}, "1/13"),
        ((3, 2, (7, 6)), {"preset": [[2, 0], [0, -1], [0, 0]]}, "1/13"),
        ((3, 3, (6, 3)), {"min_pile": 2}, "4/7"),
        ((3, 3, (6, 3)), {"passing": True}, "1/3"),
        ((3, 3, (6, 3)), {"first": 1}, "3/5"),
        ((4, 4, 16), {"passing": True}, "0"),
    ],
)
def test_known_variants(size, options, value):
    assert search.best_move(TokenGame(*size, **options)).value == Fraction(value)


def check_against_brute_force(rng, empties, most_tokens):
    game = random_variant(rng, empties, most_tokens, largest_side=rng.choice([3, 3, 4]))
    state = game.initial_state()
    if game.passing and game.moves(state) and rng.random() < 0.3:
        state = game.play(state, "pass")
    value = brute_value(game, state)
    for seed in (None, 1):  # a seed avoids the endgame's short cut
        found = search.best_move(game, state, seed=seed)
        assert found.value == value == end_of_line(game, state, found.line), game
    assert not found.line or search.analyze(game, state)[0].value == value
    cut_short = search.best_move(game, state, search.Limit(nodes=40))
    assert cut_short.lower <= value <= cut_short.upper


@pytest.mark.parametrize("seed", range(3))
def test_variants_agree_with_brute_force(seed):
    rng = random.Random(seed)
    for _ in range(20):
        check_against_brute_force(rng, rng.randint(0, 4), 4)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_larger_variants_agree_with_brute_force(seed):
    rng = random.Random(seed)
    for _ in range(25):
        empties = rng.randint(3, 7)
        check_against_brute_force(rng, empties, 10 - empties)


def test_conformance():
    check_conformance(MIXED)


def test_passes_and_closed_squares_are_part_of_the_state():
    state = MIXED.position("b2:0 pass")
    assert (state.closed, state.passed, state.turn) == ({(1, 1), (2, 2)}, True, 1)
    assert state != MIXED.position("b2:0") and pickle.loads(pickle.dumps(state)) == state
    assert str(state).count("x") == 2 and "after a pass" in state._repr_svg_()
    assert (
        MIXED.moves(MIXED.play(state, "pass"))
        == []
        != MIXED.moves(MIXED.position("pass a2:1 pass"))
    )


@pytest.mark.parametrize(
    ("game", "moves", "reason"),
    [
        (MIXED, "c3:1", "C-III is closed"),
        (MIXED, "a2:4", "max_pile is 3"),
        (MIXED, "pass pass a2:1", "placing is over"),
        (TokenGame(), "pass", "do not allow a pass"),
        (TokenGame(min_pile=3), "a1:2", "at least 3 tokens"),
        (TokenGame(tokens=5, min_pile=3), "a1:3 a2:3 a3:2", "placing is over"),
    ],
)
def test_an_illegal_move_says_why(game, moves, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        game.position(moves)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"min_pile": 3, "max_pile": 2}, "no move is legal"),
        ({"min_pile": True}, "whole number"),
        ({"max_pile": 0}, "at least 1"),
        ({"passing": "no"}, "True or False"),
        ({"first": 2}, "first must be 0"),
        ({"preset": "a1:1 A-I:-1"}, "preset: square A-I is given twice"),
        ({"preset": "e1:1"}, "preset: no such row"),
        ({"preset": "a1:-65"}, "at most 64"),
        ({"preset": "a1:50 a2:50"}, "128 tokens in all, not 132"),
        ({"preset": [[1, 2]]}, "4 rows of 4"),
    ],
)
def test_an_impossible_game_says_why(options, reason):
    with pytest.raises(InputError, match=reason):
        TokenGame(**options)


@pytest.mark.parametrize(
    ("options", "state", "reason"),
    [
        ({}, TokenState(((1, 0), (0, 0)), (3, 3), 1), r"leaves the hands \(2, 3\)"),
        ({}, TokenState(((1, 0), (0, 0)), (2, 3), 0), "player two is to move"),
        ({}, TokenState(((1, 1), (0, 0)), (1, 3), 0), "placed 2 and 0 piles"),
        ({}, TokenState(((4, 0), (0, 0)), (0, 3), 1), "player one has more tokens"),
        ({}, TokenGame(2, 2, 3, passing=True).position("pass"), "follows a pass"),
        ({}, TokenGame(2, 2, 3, min_pile=0).position("a1:0"), "closed square"),
        ({"max_pile": 1}, TokenState(((2, 0), (0, 0)), (1, 3), 1), "pile of 2"),
        ({"preset": "a1:1"}, TokenGame(2, 2, 3).initial_state(), "A-I is not as preset"),
    ],
)
def test_an_impossible_state_says_why(options, state, reason):
    with pytest.raises(InputError, match=reason):
        search.best_move(TokenGame(2, 2, 3, **options), state)


def test_a_variant_is_a_game_of_its_own():
    assert dataclasses.replace(MIXED, rows=3) == MIXED == eval(repr(MIXED))
    assert dataclasses.replace(MIXED, first=0) != MIXED
    assert TokenGame(min_pile=1, preset=" ") == TokenGame()
    assert search.best_move(TokenGame(tokens=4, first=1)).nodes > 0  # not from the book


def test_a_subclass_keeps_its_own_use_of_an_options_name():
    class Own(TokenGame):
        max_pile = 2

        def __init__(self):
            super().__init__(1, 2, 3)
            self.passing = "never"

        def moves(self, state):
            return [move for move in super().moves(state) if move.amount <= self.max_pile]

    assert search.best_move(Own()).value == 2


def test_checkpoints_and_executors(tmp_path, monkeypatch):
    monkeypatch.setattr("matrixgames._tokens.splitting.splitter.LOCAL_NODES", 20)
    monkeypatch.setattr("matrixgames._tokens.splitting.splitter.MOST_JOB_NODES", 200)
    state, path = MIXED.position("pass"), tmp_path / "solve"
    whole = search.best_move(MIXED, state)
    with ThreadPoolExecutor(2) as pool:
        assert search.best_move(MIXED, state, executor=pool, path=path).value == whole.value
    resumed = search.best_move(MIXED, state, path=path)
    assert (resumed.value, resumed.nodes) == (whole.value, 0)
    with pytest.raises(StorageError, match="it is for the game 3x3, 7 against 6, min_pile=0"):
        search.best_move(dataclasses.replace(MIXED, first=0), path=path)


def test_every_command_takes_the_options(cli, tmp_path):
    game = "--grid", "3x3", "--tokens", "7,6", "--min-pile", 0, "--max-pile", 3, "--passing"
    game += "--first-mover", 1, "--preset", "A-I:+1 C-III:0"
    found = cli("tokens", "solve", *game, "--json").json
    assert found["value"] == str(search.best_move(MIXED).value) and found["max_pile"] == 3
    assert "\npass " in cli("tokens", "analyze", *game).out
    assert cli("tokens", "review", *game, "--moves", "pass pass", "--json").json["moves"][1][
        "proven"
    ]
    assert (
        "Final grid"
        in cli("tokens", "play", *game, "--second", "human", stdin="pass\npass\n1\n1\n").out
    )
    assert len(search.match(MIXED, "greedy", search.Limit(), games=2).payoffs) == 2

    rules = "--max-pile", "2,none", "--first", "0-1", "--output", tmp_path / "s.csv"
    cli("tokens", "sweep", "--grid", "3x2", "--tokens", "7,6", *rules)
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert [(row["max_pile"], row["value"]) for row in rows[::2]] == [("2", "0"), ("", "-3/11")]
