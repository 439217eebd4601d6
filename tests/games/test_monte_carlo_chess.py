import random
from fractions import Fraction as F

import chess
import pytest

from matrixgames import IllegalMoveError, InputError, TooLargeError, markov, stochastic
from matrixgames.games import Gladiators, MonteCarloChess
from tests.conformance import check_conformance

CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


def after(fen, move, **options):
    game = MonteCarloChess(fen, **options)
    outcomes = game.outcomes(game.initial_state(), move)
    return [(state if isinstance(state, str) else state.fen(), p) for state, p in outcomes]


def test_conformance():
    check_conformance(MonteCarloChess(), playouts=2)
    check_conformance(Gladiators())


@pytest.mark.parametrize(
    "fen", [chess.STARTING_FEN, "r3k2r/pppppppp/8/1P4P1/1p4p1/8/PPPPPPPP/R3K2R w KQkq - 0 1"]
)
def test_play_follows_python_chess_while_attackers_win(fen):
    game, rng = MonteCarloChess(fen), random.Random(0)
    for _ in range(12):
        board, state = chess.Board(fen), game.initial_state()
        while board.king(True) is not None and board.king(False) is not None and board.ply() < 70:
            theirs = {move.uci() for move in board.pseudo_legal_moves}
            assert theirs <= set(game.moves(state)) <= theirs | {"e1g1", "e1c1", "e8g8", "e8c8"}
            move = chess.Move.from_uci(rng.choice(sorted(theirs)))
            castles = board.is_castling(move)
            state = game.outcomes(state, move.uci())[0][0]
            board.push(move)
            board.halfmove_clock *= not castles
            assert (
                state.fen().split()[:5]
                == chess.Board(board.fen(en_passant="xfen")).fen(en_passant="xfen").split()[:5]
            )


def test_castling_ignores_attacks_and_restarts_the_count():
    assert after("3rrr2/8/8/8/8/8/8/R3K2R w KQ - 9 1", "e1c1") == [
        ("3rrr2/8/8/8/8/8/8/2KR3R b - - 0 1", 1)
    ]
    with pytest.raises(IllegalMoveError):
        after("4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1", "e1c1")


def test_a_rook_that_holds_its_square_may_still_castle():
    assert after(CASTLES, "a1a8", powers={"a8": 15}) == [
        ("R3k2r/8/8/8/8/8/8/4K2R b Kk - 0 1", F(1, 4)),
        ("r3k2r/8/8/8/8/8/8/4K2R b Kkq - 0 1", F(3, 4)),
    ]


def test_en_passant_is_a_fight():
    assert after("k7/8/8/3pP3/8/8/8/K7 w - d6 0 1", "e5d6", powers={"black pawn": 2}) == [
        ("k7/8/3P4/8/8/8/8/K7 b - - 0 1", F(1, 3)),
        ("k7/8/8/3p4/8/8/8/K7 b - - 0 1", F(2, 3)),
    ]


def test_promotion_keeps_the_power_and_the_king_is_no_more_than_a_piece():
    game = MonteCarloChess("k6n/1P6/8/8/8/8/8/8 w - - 0 1")
    ((promoted, _),) = game.outcomes(game.initial_state(), "b7b8q")
    assert ("b8", "Q", 1) in promoted.pieces
    (won, chance), (lost, _) = game.outcomes(game.initial_state(), "b7a8n")
    assert (won.pieces, chance, lost) == ((("a8", "N", 5), ("h8", "n", 3)), F(1, 5), "black wins")


def test_the_lottery():
    lottery = [("white wins", F(1, 6)), ("black wins", F(5, 6))]
    assert after("k7/8/8/p7/P7/8/8/8 w - - 0 1", "lottery") == lottery
    assert after("r7/8/8/8/8/8/7P/8 w - - 50 1", "lottery") == lottery
    assert after("r7/8/8/8/8/8/7P/8 b - - 49 1", "a8a7") == [("8/r7/8/8/8/8/7P/8 w - - 50 1", 1)]


def test_value_of_any_position():
    assert stochastic.fair_value(MonteCarloChess()).value == F(1, 2)
    game = MonteCarloChess(powers={"Q": 10, "white queen": 0.5, chess.PAWN: 2, "e8": "9/2"})
    result = stochastic.fair_value(game)
    assert result.total_powers == (F(85, 2), F(105, 2))
    assert list(result.move_values.values()) == [F(17, 38)] * 20
    position = game.position("k7/8/8/8/8/8/8/Q7 b", powers={"a8": 1})
    assert stochastic.fair_value(game, position).value == F(1, 3)
    assert MonteCarloChess(powers={"K": 1, "k": 2}).total_powers(
        game.position("K7/8/8/8/8/8/8/8")
    ) == (1, 0)


def test_every_legal_move_keeps_the_expectation():
    checked = stochastic.check_fairness(MonteCarloChess(powers={"d1": 0.3}), games=2, seed=1)
    assert checked.counterexample is None and checked.moves > 5000


@pytest.mark.parametrize(
    ("fen", "value"),
    [
        ("8/8/8/3k4/8/3N4/8/8 w", F(3, 7)),
        ("8/8/8/pp6/8/PP6/8/8 b", F(1, 2)),
        ("8/8/8/2p5/3p4/8/2P5/8 w", F(1, 3)),
    ],
)
def test_the_generic_solver_finds_the_same(fen, value):
    game = MonteCarloChess(fen, quiet_turns=1 if "P" in fen else 6)
    solution = stochastic.solve(game, exact=True)
    assert solution.value() == value and solution.state_count > 50
    assert set(solution.move_values().values()) == {value}


@pytest.mark.slow
def test_king_against_knight_with_all_fifty_turns():
    lower, upper = stochastic.solve(MonteCarloChess("k7/8/8/8/8/8/8/7N w")).bounds()
    assert lower <= F(3, 7) <= upper


def test_gladiators():
    assert stochastic.solve(Gladiators([1, 3, 5], [2, 9]), exact=True).value() == F(9, 20)
    rng = random.Random(0)
    for _ in range(10):
        game = Gladiators(*(rng.choices(range(1, 30), k=rng.randint(1, 3)) for _ in range(2)))
        assert stochastic.solve(game, exact=True).value() == stochastic.fair_value(game).value


def test_simulated_strategies_agree():
    game = MonteCarloChess("1n2k3/2pp4/8/8/8/8/3PP3/3QK3 w", quiet_turns=6)
    for names in (("bully", "aggressive"), ("cautious", "random")):
        played = markov.simulate(game, list(map(game.strategy, names)), games=300, seed=1)
        low, high = played.payoffs[0].interval
        assert low < stochastic.fair_value(game).value == F(5, 8) < high


@pytest.mark.parametrize("rule", [{"level_up": False}, {"attack_bonus": 2}])
def test_under_an_unfair_rule_strategy_matters(rule):
    game = MonteCarloChess("8/8/8/2pk4/3K4/8/8/8 w", quiet_turns=1, **rule)
    assert len(set(stochastic.solve(game, exact=True).move_values().values())) > 1
    found = stochastic.check_fairness(game, seed=0).counterexample
    assert found.before == F(4, 9) != found.after
    with pytest.raises(InputError, match="standard rules"):
        stochastic.fair_value(game)


def test_the_whole_game_is_refused_at_once():
    with pytest.raises(TooLargeError, match="fair_value"):
        stochastic.solve(MonteCarloChess())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fen": "chess"}, "FEN"),
        ({"fen": "8/8/8/8/8/8/8/8"}, "no pieces"),
        ({"fen": "P6k/8/8/8/8/8/8/8"}, "pawn on a8"),
        ({"fen": "k7/8/8/4P3/8/8/8/8 w - d6"}, "en passant"),
        ({"powers": {"queen": 0}}, "positive"),
        ({"powers": {"queen": "1e999999999"}}, "positive"),
        ({"powers": {"dragon": 1}}, "dragon"),
        ({"powers": {"e4": 1}}, "e4"),
        ({"level_up": "no"}, "level_up"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(InputError, match=message):
        MonteCarloChess(**options)
