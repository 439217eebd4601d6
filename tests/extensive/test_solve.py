from enum import Enum
from fractions import Fraction

import pytest

from examples.face_down_tokens import FaceDownTokens
from examples.kuhn_poker import Hand, KuhnPoker
from examples.leduc_poker import LeducPoker
from examples.liars_dice import LiarsDice
from matrixgames import BOTH, InputError, TooLargeError, extensive, lp, search
from matrixgames.extensive import _program
from matrixgames.extensive._plans import best_reply, plan_of, uniform
from matrixgames.extensive._regret import SelfPlay
from matrixgames.extensive._sequence_form import sequence_form
from matrixgames.extensive._support import best_within_support
from tests.extensive.endgames import BasicEndgame, HiddenEndgame
from tests.extensive.twins import (
    CHANCE,
    Secrets,
    choices,
    efg,
    expected,
    plain_bounds,
    plain_value,
    states,
)

LEDUC = -0.085606424078


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (HiddenEndgame(), Fraction(-1, 4)),
        (BasicEndgame(), Fraction(-1, 2)),
        (KuhnPoker(), Fraction(-1, 18)),
        (LiarsDice(sides=3), Fraction(1, 9)),
    ],
)
def test_known_values(game, value):
    assert extensive.solve(game, exact=True).bounds == (value, value)
    solution = extensive.solve(game)
    assert solution.lower <= value <= solution.upper and solution.gap < 1e-12


@pytest.mark.parametrize("tolerance", [1e-9, 1e-3])
def test_leduc_never_folds_a_pair(tolerance):
    solution = extensive.solve(LeducPoker(), tolerance=tolerance)
    assert solution.lower - 1e-12 <= LEDUC <= solution.upper + 1e-12
    assert solution.gap <= tolerance
    assert list(map(len, solution.strategies)) == [468, 468]
    for known, mixture in (pair for own in solution.strategies for pair in own.items()):
        ranks = [word[0] for word in known.split() if word[0] in "JQK"]
        assert sum(mixture.values()) == pytest.approx(1)
        assert ranks[1:] != ranks[:1] or mixture.get("fold", 0) < tolerance


def test_the_short_cut_keeps_to_the_actions_played():
    game = LiarsDice(sides=3)
    form = sequence_form(extensive.solve(game)._tree)
    play = SelfPlay(form.sides, list(map(uniform, form.sides)))
    for _ in range(30):
        play.play_round()
    assert best_within_support(form, play.average(), 10, print) is None
    x, y = map(plan_of, form.sides, best_within_support(form, play.average(), form.size, print))
    gains = best_reply(form.sides[0], y)[0][0], best_reply(form.sides[1], x)[0][0]
    assert [gain * form.scale for gain in gains] == pytest.approx([1 / 9, -1 / 9], abs=1e-12)


@pytest.mark.slow
def test_larger_games_exactly():
    assert extensive.solve(LiarsDice(), exact=True).value == Fraction(-7, 258)
    assert extensive.solve(LiarsDice()).bounds == pytest.approx((-7 / 258,) * 2, abs=1e-9)
    assert extensive.solve(LeducPoker(), exact=True).value == pytest.approx(LEDUC, abs=1e-12)


@pytest.mark.parametrize("seed", range(11, 19))
def test_against_every_pure_strategy(seed):
    game = Secrets(seed, stages=3)
    value, solution = plain_value(game), extensive.solve(game, exact=True)
    assert solution.bounds == plain_bounds(game, solution.strategy) == (value, value)
    assert lp.solve(extensive.payoff_matrix(game), exact=True).value == value
    for options in {"method": "lp", "tolerance": 1e-9}, {"method": "cfr", "tolerance": 1e-4}:
        solution = extensive.solve(game, **options)
        assert solution.lower <= value <= solution.upper
        assert solution.gap <= options["tolerance"]
        assert solution.bounds == pytest.approx(plain_bounds(game, solution.strategy), abs=1e-11)


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_simplex_needs_no_guess(seed, monkeypatch):
    game = Secrets(seed, stages=4)
    value = extensive.solve(game, exact=True).value
    monkeypatch.setattr(_program.SequenceProgram, "solve", lambda *_: None)
    assert extensive.solve(game, exact=True).value == value


@pytest.mark.parametrize("seed", range(4, 10))
def test_payoffs_that_floats_cannot_tell_apart(seed):
    class Nearly(Secrets):
        def payoffs(self, state):
            return (super().payoffs(state)[0] + Fraction(self.number("fine", state), 10**30),)

    game = Nearly(seed, stages=3, size=1)
    assert extensive.solve(game, exact=True).value == plain_value(game)


def test_fractions_take_over_where_floats_cannot_prove_the_tolerance():
    game = efg("""p "" 1 1 "" { "a" "b" } 0
        p "" 2 1 "" { "x" "y" } 0 t "" 1 "" { 2e19 -2e19 } t "" 2 "" { -1e19 1e19 }
        p "" 2 1 0 t "" 3 "" { -2e19 2e19 }
        t "" 4 "" { 10000000000000000002 -10000000000000000002 }""")
    value, solution = extensive.solve(game, exact=True).value, extensive.solve(game)
    assert solution.lower < value < solution.upper and solution.gap < 1e-15
    assert type(solution.value) is float and solution.value == pytest.approx(2 / 3)


def test_payoffs_beyond_floats():
    game = efg('p "" 1 1 "" { "a" "b" } 0 t "" 1 "" { 1e400 } t "" 2 "" { 1 }', '"A"')
    assert extensive.solve(game, exact=True).value == 10**400
    with pytest.raises(InputError, match="exact=True"):
        extensive.solve(game)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_with_nothing_hidden_every_state_is_played_best(seed, exact):
    game = Secrets(seed, stages=6, kinds=(0, 1, 0, 1, CHANCE), shown=1)
    solution = extensive.solve(game, exact=exact)

    def best(state):
        values = [
            sum(p * (game.move_payoff(state, m) + best(s)) for s, p in game.outcomes(state, m))
            for m in game.moves(state)
        ]
        value = (min if game.player(state) else max)(values) if values else game.payoffs(state)[0]
        assert expected(game, solution.strategy, solution.strategy, state) == pytest.approx(value)
        return value

    best(game.initial_state())


def test_a_blunder_is_met_with_the_right_mixture():
    game = efg("""p "" 1 1 "start" { "stay" "blunder" } 0 t "" 1 "" { 9 -9 }
        p "" 1 2 "hide" { "a" "b" } 0
        p "" 2 1 "guess" { "x" "y" } 0 t "" 2 "" { 2 -2 } t "" 3 "" { 0 0 }
        p "" 2 1 0 t "" 3 t "" 4 "" { 1 -1 }""")
    first, second = extensive.solve(game, exact=True).strategies
    assert first == {"start": {"stay": 1}, "hide": {"a": Fraction(1, 3), "b": Fraction(2, 3)}}
    assert second == {"guess": {"x": Fraction(1, 3), "y": Fraction(2, 3)}}


def test_secrecy_helps_whoever_has_it():
    values = [
        extensive.solve(FaceDownTokens(hiding=hiding), exact=True).value for hiding in [(), (0,)]
    ]
    assert values == [0, Fraction(1, 4)]


def test_strategy_in_every_kind_of_state():
    game = Secrets(3, stages=5)
    solution = extensive.solve(game, exact=True)
    assert BOTH in game.kinds
    for state in filter(game.moves, states(game)):
        for player in 0, 1:
            mixture = solution.strategy(state, player)
            if own := choices(game, state, player):
                assert set(mixture) <= set(own) and sum(mixture.values()) == 1
            elif game.player(state) != player:
                assert mixture == {}
    kuhn = extensive.solve(KuhnPoker())
    assert kuhn.strategy(None, 0) == {"deal": 1}
    assert kuhn.strategy(Hand(("jack", "king"), ("check", "check")), 0) == {}
    with pytest.raises(InputError, match="no play of the game leads to"):
        kuhn.strategy(Hand(("ace", "king")), 0)
    with pytest.raises(InputError, match="0 or 1"):
        kuhn.strategy(None, 2)


def test_move_values_use_only_what_the_player_knows():
    solution = extensive.solve(HiddenEndgame())
    for card in 1, -1:
        assert solution.move_values((card, "bet"), 1) == pytest.approx({"call": 1, "fold": 1})
    assert list(solution.move_values((1,), 0).items()) == [("bet", pytest.approx(2)), ("check", 1)]
    assert solution.move_values((1,), 1) == {}


def test_a_stopped_solve_gives_its_bounds():
    game, limit = LeducPoker(), search.Limit(seconds=1e-6)
    for method in "auto", "lp":
        solution = extensive.solve(game, limit=limit, method=method)
        assert solution.lower < LEDUC < solution.upper and solution.gap > 1e-9
    assert extensive.exploitability(game, solution) == solution.gap

    def interrupt(report):
        if report.partial:
            assert report.partial.lower < LEDUC < report.partial.upper
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        extensive.solve(game, method="cfr", progress=interrupt)
    assert "proven to lie from" in stop.value.__notes__[0]


def test_the_table():
    solution = extensive.solve(HiddenEndgame(), exact=True)
    text = str(solution)
    assert "| call: 1/2, fold: 1/2" in solution.to_markdown() and solution.to_latex().isascii()
    assert "-1/4" in text and "bet: 1/6, check: 5/6" in text and "call: 1/2, fold: 1/2" in text


def test_enums_go_by_their_names():
    class Named(HiddenEndgame):
        def information_set(self, state, player):
            return () if player else (Card(state[0]),)

    assert "(WINNER,)  bet" in str(extensive.solve(Named()))


class Card(Enum):
    WINNER, LOSER = 1, -1


def test_payoff_matrix():
    matrix = extensive.payoff_matrix(HiddenEndgame())
    assert matrix.column_labels == ("call", "fold")
    assert matrix.row_labels[1] == "(1,): bet; (-1,): check"
    assert matrix.to_fractions() == [[-1.5, 1], [0, -0.5], [-2, 1], [-0.5, -0.5]]
    assert extensive.payoff_matrix(KuhnPoker()).shape == (27, 64)
    with pytest.raises(TooLargeError, match="strategies a side"):
        extensive.payoff_matrix(LiarsDice(sides=3))
