"""What the page is sent agrees with the library, and its Python lines run."""

import base64
import random
import struct
import time
from fractions import Fraction

import pytest

from matrixgames import search, stochastic
from matrixgames.explorer._token_search import position_value
from matrixgames.games import TokenGame, Ur

SMALL = {"rows": "3", "columns": "3", "one": "5", "two": "4"}
FINISHED = {"rows": 2, "columns": 2, "one": 4, "two": 3, "moves": ["a1:3", "a2:2", "b2:1", "b1:1"]}


def run_python(answer):
    names = {}
    exec(answer["python"], names)
    return names


def exact(numbers):
    return [number["exact"] for number in numbers]


def test_a_token_position(ask):
    answer = ask("tokens/position", **SMALL, moves=["b3:4"], typed="a1 2")
    assert answer["moves"] == ["B-III:4", "A-I:2"]
    assert answer["grid"] == [[-2, 0, 0], [0, 0, 4], [0, 0, 0]]
    assert (answer["hands"], answer["turn"], answer["ending"]) == ([1, 2], 0, None)
    assert run_python(answer)["state"] == TokenGame(3, 3, (5, 4)).position("b3:4 a1:2")


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"rows": "7"}, "rows", "at most 6"),
        ({"two": "many"}, "two", "whole number"),
        ({"moves": ["a1:1", "a1:1"]}, "moves", "A-I is taken"),
        ({"typed": "a1:6"}, "typed", "too many tokens"),
    ],
)
def test_bad_token_input_names_its_field(ask, changes, field, words):
    refusal = ask("tokens/position", **SMALL | changes)
    assert refusal["field"] == field
    assert words in refusal["error"]


def test_hints_start_as_estimates_and_end_as_the_librarys_proofs(answers):
    first, *_, last = answers("tokens/analyze", **SMALL, moves=["a1:2"], seconds=60)
    game = TokenGame(3, 3, (5, 4))
    truth = {str(found.move): found.value for found in search.analyze(game, game.position("a1:2"))}
    assert {move["move"]: Fraction(move["exact"]) for move in last["moves"]} == truth
    assert Fraction(last["position"]["exact"]) == min(truth.values())
    assert None in exact(first["moves"])
    for move in first["moves"]:
        assert Fraction(move["lower"]) <= truth[move["move"]] <= Fraction(move["upper"])
        assert move["exact"] in (None, str(truth[move["move"]]))


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_a_positions_value_from_unfinished_searches_is_sound(seed):
    rng, game = random.Random(seed), TokenGame(3, 4, (7, 6))
    state = game.initial_state()
    for _ in range(rng.randrange(1, 4)):
        state = game.play(state, rng.choice([m for m in game.moves(state) if m.amount < 3]))
    found = position_value(state, search.analyze(game, state, search.Limit(nodes=40 << seed)))
    truth = search.best_move(game, state).value
    assert found.lower <= truth <= found.upper
    if found.proven:
        assert found.value == truth == search.best_move(game, game.play(state, found.move)).value


def test_the_review_is_the_librarys(ask):
    moves = ["A-I:4", "B-II:3", "A-II:1", "C-III:1"]
    answer = ask("tokens/review", **SMALL, moves=moves)
    truth = search.review(TokenGame(3, 3, (5, 4)), moves).moves
    assert any(step.loss for step in truth)
    assert exact(move["loss"] for move in answer["moves"]) == [str(step.loss) for step in truth]
    assert exact(answer["values"][1:]) == [str(step.after.value) for step in truth]


@pytest.mark.parametrize("level", ["random", "greedy", "quick", "strong", "best"])
def test_each_level_moves(ask, level):
    game = TokenGame(3, 3, (5, 4))
    after = game.position([ask("tokens/move", **SMALL, level=level)["move"]])
    assert after.turn == 1
    if level in ("strong", "best"):
        assert search.best_move(game, after).value == search.best_move(game).value


def test_a_finished_grid(ask):
    answer = ask("tokens/position", **FINISHED)
    ending = answer["ending"]
    assert (ending["value"]["exact"], ending["saddles"]) == ("1/7", [])
    assert exact(ending["columns"]) == ["3/7", "4/7"]
    assert exact(ending["rows"]) == ["2/7", "5/7"]
    assert run_python(answer)["state"].grid == ((3, -2), (-1, 1))
    assert ask("tokens/pick", **FINISHED, row=0, column=1)["payoff"] == -2


def test_a_saddle_point_is_player_ones_column_and_player_twos_row(ask):
    played = FINISHED | {"moves": ["a2:3", "a1:2", "b2:1", "b1:1"]}
    assert ask("tokens/position", **played)["ending"]["saddles"] == [[1, 1]]
    assert ask("tokens/pick", **played) == {"row": 1, "column": 1, "payoff": 1}


def test_a_matrix_game(ask):
    label = '"""\\ <b>\n1/3'
    answer = ask("matrix/solve", cells=[["-2", "3"], [" 3", "−4"], ["-3", "½"]], rows=[label])
    assert answer["value"]["exact"] == "1/12"
    assert exact(answer["row_strategy"]) == ["7/12", "5/12", "0"]
    assert answer["dominated"] == [{"player": 0, "index": 2, "strict": True}]
    game = run_python(answer)["game"]
    assert game.row_labels == (label, "B", "C")
    assert game.to_fractions()[2] == [-3, Fraction(1, 2)]


def test_decimals_reach_the_explanation_but_not_the_labels(ask):
    answer = ask("matrix/solve", cells=[["1", "0"], ["0", "2"]], rows=["1/4 pot"], decimals=True)
    steps = {step["title"]: step for step in answer["steps"]}
    assert steps["Row strategy"]["table"][1] == ["1/4 pot", "≈0.666667", "≈0.666667"]


@pytest.mark.parametrize(
    ("typed", "value"), [("1.234", "617/500"), ("1,5", "3/2"), ("50%", "1/2"), ("1e3", "1000")]
)
def test_cells_as_people_type_them(ask, typed, value):
    assert ask("matrix/solve", cells=[[typed, "9999"]])["value"]["exact"] == value


@pytest.mark.parametrize(
    ("typed", "words"),
    [("", "is empty"), ("x", "not a finite number"), ("1/0", "zero"), ("1,234", "without a comma")],
)
def test_a_bad_cell_is_named(ask, typed, words):
    refusal = ask("matrix/solve", cells=[["1", "2"], ["3", typed]])
    assert refusal["field"] == "cell-1-1"
    assert refusal["error"].startswith("row B, column II ")
    assert words in refusal["error"]


def test_limits_of_matrices(ask):
    assert "at most 30 rows" in ask("matrix/solve", cells=[["1"]] * 31)["error"]
    assert "300 digits" in ask("matrix/solve", cells=[["1e-200", "1e200"]])["error"]
    assert "this is 31 × 2" in ask("matrix/read", text="5 7\n" * 31)["error"]


def test_reading_text_and_files(ask):
    table = {"cells": [["1.5", "1/3"], ["-2", "0"]], "rows": ["é", "b"], "columns": ["x", "y"]}
    table["notes"] = []
    assert ask("matrix/read", text="\tx\ty\r\né\t1.5\t1/3\r\nb\t-2\t0\r\n") == table
    saved = ";x;y\né;1,5;1/3\nb;-2;0\n".encode("utf-16")
    assert ask("matrix/read", file=base64.b64encode(saved).decode()) == table


def test_a_doubt_names_the_pages_option(ask):
    text = "0,1,2\n5,7,3\n9,4,6\n"
    message = ask("matrix/read", text=text)["error"]
    assert "the option “Labels: columns” for labels" in message
    assert "--" not in message
    assert ask("matrix/read", text=text, labels="columns")["columns"] == ["0", "1", "2"]


def test_an_ur_position_with_its_chances_and_review(ask):
    line = ["4:0-4", "2:4-6", "3:0-3", "1:0-1", "3:3-6", "2:0-2"]
    answer = ask("ur/position", rules="finkel", pieces="2", line=line, played=4, roll="3")
    names = run_python(answer)
    table, state = names["table"], names["state"]
    assert state == Ur(pieces=2).position(first=[1, 6], second=[3], turn=1, roll=3)
    chances = {f"3:{move}": chance for move, chance in table.move_chances(state).items()}
    assert {move["move"]: move["chance"] for move in answer["moves"]} == pytest.approx(chances)
    assert [move["captures"] for move in answer["moves"] if move["target"] == 6] == [True]
    assert answer["review"]["values"][0] == pytest.approx(0.5185729074957, abs=1e-9)
    assert len(answer["review"]["moves"]) == len(line)


def test_rolls_follow_the_rules(ask):
    assert {ask("ur/roll", rules="masters")["roll"] for _ in range(30)} <= {1, 2, 3, 4}
    assert ask("ur/position", rules="masters", pieces=1, played=0, roll=0)["field"] == "roll"


def settled(ask, game):
    while (status := ask("ur/table", **game, action="status")).get("building"):
        time.sleep(0.05)
    return status


def test_a_build_can_be_stopped_and_runs_alone(ask, own_cache):
    game = {"rules": "finkel", "pieces": 5}
    assert ask("ur/table", **game, action="build")["building"]
    assert "being built" in ask("ur/table", rules="blitz", pieces=4, action="build")["error"]
    ask("ur/table", **game, action="stop")
    status = settled(ask, game)
    assert status["stages_done"] < status["stages"]
    assert status["failure"] is None


def test_a_damaged_table_is_offered_for_repair(ask, tables_are_stored):
    game = {"rules": "finkel", "pieces": 2}
    ask("ur/table", **game, action="build")
    assert settled(ask, game) == {"ready": True}
    value = ask("ur/position", **game, played=0)["value"]
    path = stochastic.table_path(Ur(pieces=2))
    # A table holds each chance less a half. This spoils the start's, which only a look-up notices.
    data, stored = path.read_bytes(), struct.pack("<d", value - 0.5)[2:]
    assert stored in data
    path.unlink()
    path.write_bytes(data.replace(stored, bytes(len(stored))))
    answer = ask("ur/position", **game, played=0)
    assert "value" not in answer
    assert "damaged" in answer["table"]["failure"]
    ask("ur/table", **game, action="build")
    assert settled(ask, game) == {"ready": True}
    assert ask("ur/position", **game, played=0)["value"] == pytest.approx(value, abs=1e-9)


MOOSE = {"spaces": 12, "hunter": 1, "moose": 7, "hunter_faces": "5, 6", "moose_faces": "1 2 3 4"}


def test_the_moose_hunt(ask):
    answer = ask("dice/moose", **MOOSE)
    assert exact([*answer["chances"], answer["mean"]]) == ["3011/7776", "4765/7776", "6517/2592"]
    lengths = [0, 1 / 6, 1 / 3, 37 / 108, 175 / 1296, 55 / 2592, 1 / 864]
    assert list(map(sum, answer["lengths"])) == pytest.approx(lengths)
    assert run_python(answer)["odds"].expected_steps == Fraction(6517, 2592)
    assert exact(ask("dice/moose", **MOOSE | {"hunter_faces": ""})["chances"]) == ["0", "1"]
    assert ask("dice/moose", **MOOSE | {"moose": 12})["field"] == "moose"


def test_home_row_ludo(ask):
    answer = ask("dice/ludo", players="2", pegs="1")
    assert exact(answer["chances"]) == ["696/1331", "635/1331"]
    assert sum(map(sum, answer["lengths"])) + answer["longer"] == pytest.approx(1)
    assert run_python(answer)["odds"].payoffs[0] == Fraction(696, 1331)


def test_a_game_of_ur_that_is_too_long_is_refused(ask):
    refusal = ask("ur/position", rules="finkel", pieces=1, line=["0"] * 2001, played=0)
    assert refusal["error"] == "the page takes at most 2,000 turns, not 2,001"
