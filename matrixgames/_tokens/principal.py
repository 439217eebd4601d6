"""Proving a large position's value with few tests, by principal variation search.

A test costs most near the value, and little of it serves at another threshold. So instead of
closing in from the root, follow the line that beam searches like best, solve its end, and on the
way back test at each turn whether another move does better. Estimates only choose what is tested.
"""

from matrixgames._token_board.state import empty_squares
from matrixgames._tokens.bounds import Bounds, Verdict, simplest_score
from matrixgames._tokens.engine.scores import UNBOUNDED, above, at_least, holding
from matrixgames._tokens.estimates import Beam, Estimate, beam_search
from matrixgames._tokens.positions import Positions

_EASY = 30_000  # nodes, within which a position is simply proven
_SMALL = 8  # empty squares, likewise
_NARROW_WIDTH = 4
_WIDTH_FOR_A_TOKEN = 0.35  # in either hand
_FAR = 0.5  # from the estimate, where tests are cheap
_RIVALS = 3  # moves at each turn of the line that may be given a reply


def prove(positions: Positions, root: Bounds) -> None:
    prover, budget = positions.prover, positions.budget
    if positions.game.passing or not positions.game.min_pile:  # copying makes a draw likely
        for threshold in (at_least(0), above(0)):
            if not root.answer(threshold):
                root.test(prover, threshold, budget)
    if not root.proven and not _is_easy(positions, root):
        value = _estimate(positions, root, _NARROW_WIDTH).value
        if value:  # a draw takes just two tests
            for near in (value - _FAR, value + _FAR):
                if not root.answer(threshold := at_least(simplest_score(near - 0.1, near + 0.1))):
                    root.test(prover, threshold, budget)
            _narrow(positions, root, -UNBOUNDED, UNBOUNDED, 0)
    root.prove(prover, budget)


def _is_easy(positions: Positions, known: Bounds) -> bool:
    if empty_squares(known.state) <= _SMALL or positions.is_alone(known.state):
        return True
    with positions.budget.at_most(_EASY):
        known.prove(positions.engine, positions.budget)
    return known.proven


def _narrow(positions: Positions, known: Bounds, low: float, high: float, ply: int) -> None:
    """Prove the value, or that it is at most `low` or at least `high`."""
    state, prover, budget = known.state, positions.prover, positions.budget

    def is_settled() -> bool:
        return max(low, known.lower) >= min(high, known.upper)

    if is_settled():
        return
    if _is_easy(positions, known):
        known.prove(prover, budget)
        return
    # Beams are cheaper further on, and can be wider.
    width = round(_WIDTH_FOR_A_TOKEN * sum(state.hands)) + 2 * min(ply, 2)
    is_resumed = known.move and positions.game.play(state, known.move) in positions.known
    move = known.move if is_resumed else _estimate(positions, known, width).move
    while not is_settled():
        if move:
            after = positions.bounds(positions.game.play(state, move))
            _narrow(positions, after, max(low, known.lower), min(high, known.upper), ply + 1)
            known.learn(Verdict(state.turn, after.upper if state.turn else after.lower, move))
        if not is_settled():
            to_beat = min(high, known.upper) if state.turn else max(low, known.lower)
            better = holding(to_beat, 1 - state.turn)
            _suggest_replies(positions, known, better, width)
            move = known.test(prover, better, budget).move


def _suggest_replies(positions: Positions, known: Bounds, threshold: float, width: int) -> None:
    """Most of a test goes into a few moves nearly as good, and a poor reply to one costs dearly."""
    engine, budget = positions.engine, positions.budget
    for move in engine.likeliest_moves(known.state, threshold)[:_RIVALS]:
        rival = positions.bounds(positions.game.play(known.state, move))
        if not rival.answer(threshold):
            with budget.at_most(width**5):
                rival.test(positions.prover, threshold, budget)
        if not rival.answer(threshold) and (reply := _estimate(positions, rival, width).move):
            engine.suggest(rival.state, reply)


def _estimate(positions: Positions, known: Bounds, width: int) -> Estimate:
    """Narrow beams first, since each tells the next where to look."""
    found, empties = Estimate(0.0, None), empty_squares(known.state)
    for beam_width in sorted({2, max(2, width // 2), max(2, width)}):
        beam = Beam(beam_width, empties)
        found = beam_search(positions.beam_engine, known, found.value, beam, positions.budget)
        positions.estimates[known] = found  # for reports
    return found
