"""Searching under a limit: ever better estimates, in turns with ever longer tries at a proof."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from matrixgames._runtime.budget import Budget
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares
from matrixgames._tokens.book import LIVE_NODES
from matrixgames._tokens.bounds import Bounds, Prover, Verdict
from matrixgames._tokens.engine.scores import FULL_WIDTH, holding
from matrixgames._tokens.estimates import Beam, widening_beams
from matrixgames._tokens.positions import Positions
from matrixgames.games import TokenGame

_FIRST_TRY = 200  # nodes
_SHARE_IF_LARGE = 0.5  # nodes for proofs, for each one spent on estimates
_NODES_TO_HOLD_THE_VALUE = 20 * LIVE_NODES


class _BestEstimateFirst(NamedTuple):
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


def hold_value(positions: Positions, root: Bounds, value: float) -> None:
    """After one cheap estimate, find a move that does no worse than the game's known value."""
    threshold = holding(value, root.state.turn)
    if not root.answer(threshold):
        positions.improve_estimate(root, Beam(3, empty_squares(root.state)))
        with positions.budget.at_most(_NODES_TO_HOLD_THE_VALUE):
            root.test(positions.prover, threshold, positions.budget)


def deepen(positions: Positions, roots: Sequence[Bounds], mover: int, *, choosing: bool) -> None:
    """Work on the roots in turn, the best for `mover` first, until all are proven.

    When `choosing` a move, the estimates' favourite is preferred once it holds the proven bound.
    """
    budget, nodes = positions.budget, _FIRST_TRY
    is_learned = any(map(positions.is_learned, roots))
    for beam in itertools.chain(widening_beams(roots[0].state, is_learned), itertools.repeat(None)):
        unproven = [known for known in roots if not known.proven]
        if not unproven:
            return
        unproven.sort(key=lambda known: positions.estimate(known).value, reverse=mover == 0)
        start = budget.nodes
        if beam:
            for known in unproven:
                if not positions.is_alone(known.state):
                    positions.improve_estimate(known, beam)
        share = _SHARE_IF_LARGE if is_learned else 2
        nodes = max(2 * nodes, int(share * (budget.nodes - start)) // len(unproven))
        for known in unproven:
            with budget.at_most(nodes):
                _try_proof(positions, known, choosing=choosing)


def _try_proof(positions: Positions, known: Bounds, *, choosing: bool) -> None:
    prover, budget, estimate = positions.prover, positions.budget, positions.estimate(known)
    if choosing and estimate.move:
        prover = preferring = _BestEstimateFirst(positions.game, prover, estimate.move)
        if known.move not in (None, estimate.move):
            threshold = holding(known.secured, known.state.turn)
            if verdict := preferring.test_favourite(known.state, threshold, budget):
                known.learn(verdict)
    known.close_in(prover, estimate.value, budget)
    known.prove(prover, budget)


def look_ahead(positions: Positions, roots: Sequence[Bounds], depth: int) -> None:
    """Estimate by trying every move, one move deeper at a time."""
    for moves_ahead in range(min(1, depth), depth + 1):
        for known in roots:
            positions.improve_estimate(known, Beam(FULL_WIDTH, moves_ahead))
