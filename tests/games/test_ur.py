from collections import Counter
from itertools import combinations, product
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matrixgames import IllegalMoveError, InputError, MalformedMoveError
from matrixgames.games import Ur
from tests.conformance import check_conformance

RULES = ["finkel", "blitz", "masters", "aseb"]


def all_positions(game):
    """By the board's squares alone, without the formula or the index."""
    steps = range(1, len(game.paths[0]) + 1)
    placings = [chosen for n in range(game.pieces + 1) for chosen in combinations(steps, n)]
    for first, second in product(placings, repeat=2):
        if not {game.paths[0][s - 1] for s in first} & {game.paths[1][s - 1] for s in second}:
            spare = (range(game.pieces - len(own) + 1) for own in (first, second))
            yield from ((first, second, *offs) for offs in product(*spare))


def after(game, move, **position):
    state = game.position(**position)
    ((reached, _),) = game.outcomes(state, game.parse_move(state, move))
    return reached


@pytest.mark.parametrize("rules", RULES)
def test_conformance(rules):
    check_conformance(Ur(rules), playouts=2)


def test_the_full_count():
    count = Ur().count()
    assert (count.positions, count.unfinished) == (137_913_936, 137_870_097)
    assert sum(map(sum, count.by_borne_off)) == count.positions


@pytest.mark.parametrize(
    ("rules", "pieces"),
    [*product(RULES, (1, 2)), *(pytest.param(r, 3, marks=pytest.mark.slow) for r in RULES)],
)
def test_count_and_index_match_enumeration(rules, pieces):
    game = Ur(rules, pieces)
    positions, count = list(all_positions(game)), game.count()
    on_board = Counter((len(first), len(second)) for first, second, _, _ in positions)
    off = Counter(position[2:] for position in positions)
    for first, second in product(range(pieces + 1), repeat=2):
        assert count.by_on_board[first][second] == on_board[first, second]
        assert count.by_borne_off[first][second] == off[first, second]
    states = [game.position_at(number) for number in range(count.positions)]
    assert sorted(state[:4] for state in states) == sorted(positions)
    assert [game.index(state) for state in states] == list(range(count.positions))


@given(st.sampled_from(RULES), st.integers(3, 20), st.data())
def test_index_round_trip_in_large_games(rules, pieces, data):
    game = Ur(rules, pieces)
    size = game.count().positions
    number = data.draw(st.integers(1, size - 1))
    state = game.position_at(number)
    swapped = game.position(state.second, state.first, state.second_off, state.first_off, turn=1)
    assert game.index(state) == game.index(swapped) == number
    with pytest.raises(InputError):
        game.position_at(size)


@pytest.mark.parametrize(
    "change",
    [
        {"first": (5,), "second": (5,)},
        {"first": (1, 2, 3)},
        {"first": (3, 3)},
        {"first": (15,)},
        {"first": (0,)},
        {"first": (1, 2), "first_off": 1},
        {"second_off": -1},
        {"turn": 2},
        {"roll": 5},
        {"pieces": 3},
        {"first": None},
    ],
)
def test_an_impossible_state_has_no_index(change):
    game = Ur(pieces=2)
    with pytest.raises(InputError, match="not a state"):
        game.index(game.initial_state()._replace(**change))


def test_captures_rosettes_and_bearing_off():
    finkel, blitz = Ur(), Ur("blitz")
    assert after(finkel, "5-7", first=[5], second=[7], roll=2) == finkel.position([7], turn=1)
    assert after(blitz, "6-8", first=[6], second=[8], roll=2) == blitz.position([8])
    assert after(blitz, "11-13", first=[11], second=[15], roll=2) == blitz.position([13])
    assert after(finkel, "in-4", roll=4) == finkel.position([4])
    assert after(finkel, "13-off", first=[13], roll=2) == finkel.position(first_off=1, turn=1)
    guarded = finkel.position([2, 6, 14], [8], roll=2)
    assert [str(move) for move in finkel.moves(guarded)] == ["2-4"]


@pytest.mark.parametrize("text", ["3-5", " 3 - 5 ", "3", "3–5", "3->5", "3 5", "３-５"])
def test_spellings_of_a_move(text):
    game = Ur()
    assert game.parse_move(game.position([3], roll=2), text) == (3, 5)


def test_bad_moves():
    game = Ur()
    state = game.position([3], roll=2)
    with pytest.raises(MalformedMoveError):
        game.parse_move(state, "forward")
    with pytest.raises(IllegalMoveError, match="0-2, 3-5"):
        game.parse_move(state, "3-6")


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"first": [8], "second": [8]}, "same square"),
        ({"first": [3, 3]}, "two pieces"),
        ({"first": [15]}, "at most 14"),
        ({"first": "39"}, "list of steps"),
        ({"first": [1, 2], "first_off": 6}, "pieces is 7"),
        ({"first_off": 7, "second_off": 7}, "both players"),
    ],
)
def test_bad_positions(position, cause):
    with pytest.raises(InputError, match=cause):
        Ur().position(**position)


@pytest.mark.parametrize("rules", RULES)
def test_a_position_draws_itself(rules):
    state = Ur(rules).position([3, 9], [11], second_off=2, roll=2)
    picture = ElementTree.fromstring(state._repr_svg_())
    assert len(picture.findall("{*}rect")) == 1 + 20
    assert len(picture.findall("{*}circle")) == 3 + 2  # the pieces, and the key
    assert "2 off" in "".join(picture.itertext())
    assert (str(state).count("[X"), str(state).count("[O")) == (2, 1)
