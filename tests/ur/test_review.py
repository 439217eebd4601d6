import random

import pytest

from matrixgames import InputError, stochastic
from matrixgames.games import Ludo, Ur, UrRecord

GAME = Ur(pieces=2)


@pytest.fixture(scope="module")
def solution():
    return stochastic.solve(GAME)


def played(solution, seed):
    """Best play against random play."""
    rng, state, turns = random.Random(seed), GAME.initial_state(), []
    while GAME.moves(state):
        state = state._replace(roll=rng.choices(list(GAME.dice), GAME.dice.values())[0])
        move = rng.choice(GAME.moves(state)) if state.turn else solution.best_move(state)
        turns.append((state.roll, move))
        state = GAME.outcomes(state, move)[0][0]
    return UrRecord(GAME, tuple(turns))


@pytest.mark.parametrize("seed", range(5))
def test_luck_and_skill_account_for_the_result(solution, seed):
    review = stochastic.review(solution, str(played(solution, seed)))
    luck, loss = review.luck, review.loss
    assert review.end == 1 - review.winner
    assert review.start + luck[0] - luck[1] - loss[0] + loss[1] == pytest.approx(review.end)
    assert loss[0] == 0 < loss[1]


def test_luck_averages_out(solution):
    lucks = {
        roll: stochastic.review(solution, f"4, {roll} 4" if roll else "4, 0 pass")
        for roll in GAME.dice
    }
    lucks = {roll: review.turns[1].luck for roll, review in lucks.items()}
    assert sum(GAME.dice[roll] * luck for roll, luck in lucks.items()) == pytest.approx(0, abs=2e-9)
    assert lucks[0] < 0 < lucks[4]


def test_a_missed_capture(solution):
    review = stochastic.review(solution, "2, 3, 2 2-4, 1 4-5, 2 0-2")
    turn = review.turns[-1]
    chances = solution.move_chances(turn.state)
    assert (turn.player, turn.best, review.winner) == (1, (3, 5), None)
    assert turn.loss == pytest.approx(chances[3, 5] - chances[0, 2])
    assert "Unfinished after 5 turns" in str(review)


def test_the_table_must_fit_the_game(solution):
    with pytest.raises(InputError, match="the table is for"):
        stochastic.review(solution, UrRecord(Ur()))
    with pytest.raises(InputError, match="needs a table of Ur"):
        stochastic.review(stochastic.solve(Ludo(pegs=1)), "1")
