"""Searching under a limit: ever better estimates, in turns with ever longer tries at a proof."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.book import LIVE_NODES
from matrixgames._tokens.engine.terms import FULL_WIDTH, Verdict, holding
from matrixgames._tokens.guessing import Effort, rising_efforts
from matrixgames._tokens.inquiry import Inquiry, Prover
from matrixgames.games import TokenGame

if TYPE_CHECKING:
    from matrixgames._tokens.study import TokenStudy

_FIRST_TRY = 200  # nodes
_NODES_TO_HOLD_THE_VALUE = 20 * LIVE_NODES


class _FavouriteFirst(NamedTuple):
    """Credits a won test to the move with the best estimate, whenever that move wins it."""

    game: TokenGame
    prover: Prover
    favourite: TokenMove

    def test_favourite(self, state: TokenState, threshold: float, budget: Budget) -> Verdict | None:
        verdict = self.prover.test(self.game.play(state, self.favourite), threshold, budget)
        return verdict._replace(move=self.favourite) if verdict.winner == state.turn else None

    def test(self, state: TokenState, threshold: float, budget: Budget) -> Verdict:
        verdict = self.test_favourite(state, threshold, budget)
        return verdict or self.prover.test(state, threshold, budget)


def hold_value(study: "TokenStudy", root: Inquiry, value: float) -> None:
    """After one cheap estimate, find a move that does no worse than the game's known value."""
    threshold = holding(value, root.state.turn)
    if not root.answer(threshold):
        study.improve_estimate(root, Effort(3, empty_squares(root.state)))
        with study.budget.at_most(_NODES_TO_HOLD_THE_VALUE):
            root.test(study.prover, threshold, study.budget)


def deepen(
    study: "TokenStudy", positions: Sequence[Inquiry], mover: int, *, choosing: bool
) -> None:
    """Work on the positions in turn, the best for `mover` first, until all are proven.

    When `choosing` a move, the estimates' favourite is preferred once it holds the proven bound.
    """
    budget, nodes = study.budget, _FIRST_TRY
    for effort in itertools.chain(rising_efforts(positions[0].state), itertools.repeat(None)):
        unproven = [known for known in positions if not known.proven]
        if not unproven:
            return
        unproven.sort(key=lambda known: study.estimate(known).value, reverse=mover == 0)
        start = budget.nodes
        if effort:
            for known in unproven:
                study.improve_estimate(known, effort)
        nodes = max(2 * nodes, 2 * (budget.nodes - start) // len(unproven))
        for known in unproven:
            with budget.at_most(nodes):
                _try_proof(study, known, choosing=choosing)


def _try_proof(study: "TokenStudy", known: Inquiry, *, choosing: bool) -> None:
    prover, budget, estimate = study.prover, study.budget, study.estimate(known)
    if choosing and estimate.move:
        prover = preferring = _FavouriteFirst(study.game, prover, estimate.move)
        if known.move not in (None, estimate.move):
            threshold = holding(known.secured, known.state.turn)
            if verdict := preferring.test_favourite(known.state, threshold, budget):
                known.learn(verdict)
    known.close_in(prover, estimate.value, budget)
    known.prove(prover, budget)


def look_ahead(study: "TokenStudy", positions: Sequence[Inquiry], depth: int) -> None:
    """Estimate by trying every move, one move deeper at a time."""
    for moves_ahead in range(min(1, depth), depth + 1):
        for known in positions:
            study.improve_estimate(known, Effort(FULL_WIDTH, moves_ahead))
