from fractions import Fraction

import pytest

from matrixgames import IllegalMoveError, InputError, search
from matrixgames.games import TokenGame
from matrixgames.search import _players
from tests.tokens.positions import end_of_line, plain, plain_value

GAME = TokenGame(3, 2, 4)
VALUE = Fraction(-2, 7)
PERFECT = search.Limit()


def test_a_match_is_seeded_and_its_records_replay():
    played = search.match(GAME, "random", "greedy", games=30, seed=1)
    assert played == search.match(GAME, "random", "greedy", games=30, seed=1)
    assert played != search.match(GAME, "random", "greedy", games=30, seed=2)
    assert played.payoffs == tuple(
        end_of_line(GAME, GAME.initial_state(), r) for r in played.records
    )
    low, high = played.payoff.interval
    assert (
        low < played.payoff.mean == pytest.approx(sum(played.payoffs) / 30)
        and played.payoff.mean < high
    )


def test_perfect_play_gets_the_value_or_more():
    assert min(search.match(GAME, PERFECT, "random", games=30, seed=0).payoffs) >= VALUE
    assert max(search.match(GAME, "greedy", PERFECT, games=30, seed=0).payoffs) <= VALUE
    varied = search.match(GAME, PERFECT, PERFECT, games=20, random_moves=1, seed=0)
    assert len(set(varied.records)) > 5


def test_a_tournament_ranks_players_over_both_seats():
    players = {
        "mine": lambda state: str(GAME.moves(state)[-1]),
        "random": "random",
        "best": PERFECT,
    }
    result = search.tournament(GAME, players, games=10, seed=0)
    assert next(iter(result.standings)) == "best" and len(result.matches) == 6
    assert sum(estimate.mean for estimate in result.standings.values()) == pytest.approx(0)


def test_a_faulty_player_is_named():
    with pytest.raises(IllegalMoveError, match="player two, move 2: square A-I is taken"):
        search.match(GAME, lambda state: "a1:1", lambda state: (0, 0, 1))
    with pytest.raises(InputError, match="a player is"):
        search.match(GAME, "clever", "random")


@pytest.mark.parametrize("game", [GAME, plain(GAME)], ids=["engine", "generic"])
def test_the_losses_add_up_to_the_result(game):
    for record in search.match(GAME, "random", "random", games=3, seed=3).records:
        steps = search.review(game, record).moves
        assert all(step.proven and step.loss >= 0 for step in steps)
        swing = sum(step.loss if step.player else -step.loss for step in steps)
        assert VALUE + swing == plain_value(GAME, GAME.position(record))


def test_an_unproven_loss_is_marked():
    review = search.review(TokenGame(5, 5, 20), "a1:19", search.Limit(nodes=3000))
    assert not review.moves[0].proven and review.moves[0].loss > 0
    assert "about" in str(review)


def test_a_seeded_engine_has_one_thread_unless_it_is_timed(monkeypatch):
    asked = set()

    def best_move(game, state, limit, evaluate, threads):
        asked.add((limit, threads))
        return search.best_move(game, state, limit)

    monkeypatch.setattr(_players, "best_move", best_move)
    timed = search.Limit(seconds=1)
    search.match(GAME, PERFECT, timed, games=1, seed=0)
    assert asked == {(PERFECT, 1), (timed, None)}


def test_a_lone_payoff_is_the_first_players():
    class Lone(TokenGame):
        def payoffs(self, state):
            return (1,)

    result = search.tournament(Lone(1, 2, 1), {"a": "random", "b": "random"}, games=2)
    assert [estimate.mean for estimate in result.standings.values()] == [0, 0]


def test_a_review_reports_the_moves_priced_so_far():
    reports = []
    review = search.review(GAME, "a1:1 b2:2 c1:1", progress=reports.append)
    assert reports[0].partial is None and reports[-1].partial.moves == review.moves[:2]
