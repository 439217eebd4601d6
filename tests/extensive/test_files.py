import json
import random
from fractions import Fraction

import pytest

from examples.face_down_tokens import FaceDownTokens
from examples.kuhn_poker import KuhnPoker
from matrixgames import InputError, TooLargeError, extensive
from matrixgames.extensive import _read
from tests.conformance import check_conformance
from tests.extensive.twins import Secrets, efg

BLUFF = """EFG 2 R "A \\"bluff\\"" { "Ann" "Bob" } "A comment
of two lines"
c "" 1 "" { "high" 1/4 "low" .75 } 1 "ante" { -1, -1 }
p "" 1 1 "strong" { "bet" "check" } 0
p "" 2 1 "" { "call" "fold" } 0
t "" 2 "" { 4 -2 }
t "" 3 "" { 2 0 }
t "" 3
p "" 1 2 "weak" { "bet" "check" } 0
p "" 2 1 0
t "" 4 "" { -2 4 }
t "" 3 "" { 2 0 }
t "" 5 "" { 0 2.0e0 }
"""


def value(game):
    return extensive.solve(game, exact=True).value


def test_a_file_is_a_game():
    game = extensive.parse(BLUFF)
    check_conformance(game)
    assert (game.title, game.player_names) == ('A "bluff"', ("Ann", "Bob"))
    solution = extensive.solve(game, exact=True)
    assert solution.value == Fraction(-1, 4)
    assert [list(own) for own in solution.strategies] == [["strong", "weak"], ["?, bet"]]
    with pytest.raises(InputError, match="not a state"):
        game.moves(3)


@pytest.mark.parametrize(
    "saved",
    [
        BLUFF.encode("utf-16"),
        BLUFF.replace("\n", "\r\n").encode("utf-8-sig"),
        " ".join(BLUFF.split()),
    ],
)
def test_as_editors_save_it(saved):
    assert value(extensive.parse(saved)) == Fraction(-1, 4)


def test_gambits_own_files(shared_data, tmp_path):
    for name, expected in json.loads((shared_data / "efg" / "expected.json").read_text()).items():
        game = extensive.read(shared_data / "efg" / name)
        if expected["value"] is None:
            with pytest.raises(InputError, match=expected["refuse"]):
                extensive.solve(game)
            continue
        extensive.write(game, tmp_path / name)
        assert value(game) == value(extensive.read(tmp_path / name)) == Fraction(expected["value"])
        assert extensive.solve(game).value == pytest.approx(float(Fraction(expected["value"])))


def test_repeated_and_empty_labels():
    game = efg("""p "n" 1 1 "same" { "" "go" "go" } 0 t "n" 0 t "n" 1 "o" { 1 -1 }
        p "n" 1 2 "same" { "x" "x" } 0 t "n" 2 "o" { 2 -2 } t "n" 3 "o" { 3 -3 }""")
    assert game.moves(game.initial_state()) == ("#1", "go", "go #3")
    solution = extensive.solve(game, exact=True)
    assert solution.strategies[0] == {"same": {"go #3": 1}, "same #2": {"x #2": 1}}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["0.1666666666666667"] * 6, ["1/6"] * 6),
        (["0.3333333333333333", "0.6666666666666667"], ["1/3", "2/3"]),
        (["0.5", "0.166667", "0.166667", "0.166667"], ["1/2", "1/6", "1/6", "1/6"]),
        (["0.333333", "0.666667"], ["0.333333", "0.666667"]),
    ],
)
def test_rounded_probabilities(written, meant):
    draws = " ".join(f'"" {chance}' for chance in written)
    game = efg(f'c "" 1 "" {{ {draws} }} 0' + ' t "" 0' * len(written))
    outcomes = game.outcomes(game.initial_state(), "chance")
    assert [chance for _, chance in outcomes] == list(map(Fraction, meant))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EFG 2", "NFG 1", "formats.read"),
        ("EFG 2", "EFG 3", "expected '2'"),
        (".75", ".7", "line 3: the probabilities sum to 0.95"),
        ('1/4 "low" .75', '-1/4 "low" 5/4', "negative"),
        ('2 1 ""', '3 1 ""', "line 5.*from 1 to 2"),
        ("2 1 0", '2 1 "" { "fold" "call" } 0', "different moves.*line 5.*line 10"),
        ("2 1 0", "2 7 0", "information set 7, which is new"),
        ('t "" 3\n', 't "" 9\n', "outcome 9, which is new"),
        ('5 "" { 0', '3 "" { 0', "line 13: outcome 3 already pays 2, 0"),
        ("{ 4 -2 }", "{ 4,5 -2,5 }", "line 6: expected a payoff for each of 2"),
        ('t "" 3\n', "", "found the end of the file"),
        ('t "" 3\n', 't "" 3 t "" 3\n', "the tree is complete"),
        ('{ "call" "fold" }', "{ }", "no moves"),
    ],
)
def test_faults_are_placed(old, new, message):
    with pytest.raises(InputError, match=message):
        extensive.parse(BLUFF.replace(old, new))


def test_too_many_nodes(monkeypatch):
    monkeypatch.setattr(_read, "MAX_STATES", 8)
    with pytest.raises(TooLargeError, match="at most 8 nodes"):
        extensive.parse(BLUFF)


def test_damaged_files_are_solved_or_refused():
    rng, words, solved = random.Random(0), BLUFF.split(" "), 0
    spare = [*words, '"', "{", "}", "-1", "1/0", "1e999999", "9" * 5000, "nan", "\\", "\0", "٣", ""]
    for _ in range(600):
        damaged = words.copy()
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(damaged))
            damaged[place : place + rng.randint(0, 2)] = [rng.choice(spare)]
        try:
            solution = extensive.solve(extensive.parse(" ".join(damaged)))
        except InputError:
            continue
        assert solution.gap <= 1e-9
        solved += 1
    assert 10 < solved < 500


def test_a_deep_tree(tmp_path):
    quitting = ['t "" 1 "" { -1 1 }', 't "" 2 "" { 1 -1 }']
    stages = (f'p "" {1 + n % 2} {n} "" {{ "quit" "go" }} 0 {quitting[n % 2]}' for n in range(1100))
    game = efg("\n".join([*stages, 't "" 3 "" { 1/3 -1/3 }']))
    extensive.write(game, tmp_path / "deep.efg")
    assert value(extensive.read(tmp_path / "deep.efg")) == Fraction(1, 3)


class OddLabels(Secrets):
    title = 'Poker "à deux"\\'

    def information_set(self, state, player):
        return f'♠  "{super().information_set(state, player)}"\n\\'


GAMES = [KuhnPoker(), FaceDownTokens(1, 2, (2, 1)), OddLabels(1), *map(Secrets, range(5))]


@pytest.mark.parametrize("game", GAMES)
def test_what_is_written_reads_back(game, tmp_path):
    extensive.write(game, tmp_path / "game.efg")
    before, copy = extensive.solve(game, exact=True), extensive.read(tmp_path / "game.efg")
    after = extensive.solve(copy, exact=True)
    assert after.value == before.value and copy.title == getattr(game, "title", type(game).__name__)
    assert [list(own) for own in after.strategies] == [
        list(map(str, own)) for own in before.strategies
    ]


@pytest.mark.parametrize("game", [FaceDownTokens(1, 2, (2, 1)), OddLabels(1, stages=3), Secrets(0)])
def test_gambit_solves_what_is_written(game, tmp_path):
    gambit = pytest.importorskip("pygambit")
    extensive.write(game, tmp_path / "game.efg")
    theirs = gambit.read_efg(str(tmp_path / "game.efg"))
    assert theirs.is_perfect_recall and theirs.is_const_sum
    profile = gambit.nash.lp_solve(theirs, rational=True).equilibrium
    assert profile.payoffs["Player 1"] == value(game)


def test_a_game_in_which_both_can_gain_is_written_too(tmp_path):
    game = efg('p "" 1 1 "" { "share" "keep" } 0 t "" 1 "" { 3 2 } t "" 2 "" { 1 0 }')
    extensive.write(game, tmp_path / "game.efg")
    copy = extensive.read(tmp_path / "game.efg")
    [(shared, _)] = copy.outcomes(copy.initial_state(), "share")
    assert copy.payoffs(shared) == (3, 2)
    with pytest.raises(InputError, match="not constant-sum"):
        extensive.solve(copy)


def test_probabilities_printed_with_an_exponent():
    game = efg(f'c "" 1 "" {{ "" {1 / 30000} "" {29999 / 30000} }} 0 t "" 1 "" {{ 1, -1 }} t "" 0')
    assert value(game) == Fraction(1, 30000)


def test_a_tree_that_cannot_fit_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(_read, "available_memory", lambda: 10**6)
    with pytest.raises(TooLargeError, match="does not fit in memory"):
        efg('t "" 0\n' * 20_000)
