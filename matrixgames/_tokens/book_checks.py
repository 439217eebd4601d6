"""Checking a book by proving its claims again, on the engine that made them."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._token_board.state import Grid, TokenState, empty_squares, is_finished
from matrixgames._tokens.book import LIVE_NODES, Book
from matrixgames._tokens.bounds import Bounds, Claim
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.scores import fraction, holding
from matrixgames._tokens.symmetry import canonical, distinct_moves
from matrixgames.games import TokenGame
from matrixgames.progress import Progress, ProgressCallback

_SAMPLED_FROM_MOVE = 3  # claims about earlier positions take up to minutes each
_HANDOVERS_PER_CLAIM = 10
_LEEWAY = 3  # on LIVE_NODES: the move order depends a little on the processor's rounding


def unanswered(book: Book, seat: int) -> Iterator[TokenState]:
    """Each position that `seat` can meet by following the book, and that has no answer in it.

    An answer that is added while a position is yielded is followed in its turn.
    """
    game, value = book.game, book.value
    assert value is not None
    seen: set[Grid] = set()
    waiting = [game.initial_state()]

    def answer(state: TokenState) -> Claim | None:
        claim = book.find(state)
        holds = claim and claim.move and (claim.upper <= value if seat else claim.lower >= value)
        return claim if holds else None

    while waiting:
        state = waiting.pop()
        if is_finished(state) or not state.hands[seat]:
            continue
        if state.turn != seat:
            waiting += [game.play(state, reply) for reply in distinct_moves(game, state)]
        elif (grid := canonical(state.grid).grid) not in seen:
            seen.add(grid)
            if not answer(state):
                yield state
            if (claim := answer(state)) and claim.move:
                waiting.append(game.play(state, claim.move))


def is_live(game: TokenGame, state: TokenState, value: float, nodes: int = LIVE_NODES) -> bool:
    """Whether a search from an empty table finds, within `nodes`, a move that holds `value`."""
    with suppress(OutOfBudgetError):
        verdict = Engine(game).test(state, holding(value, state.turn), Budget(Limit(nodes=nodes)))
        return verdict.winner == state.turn
    return False


def is_true(engine: Engine, state: TokenState, claim: Claim, budget: Budget) -> bool:
    """Prove both bounds again, the mover's by way of the claim's move."""
    for player, bound in enumerate((claim.lower, claim.upper)):
        start = state
        if player == state.turn and claim.move:
            start = engine.game.play(state, claim.move)
        threshold = holding(bound, player)
        verdict = Bounds(start).answer(threshold) or engine.test(start, threshold, budget)
        if verdict.winner != player:
            return False
    return True


@dataclass(frozen=True, kw_only=True)
class BookReport:
    claims: int
    claims_proven: int
    handovers: int
    handovers_searched: int
    faults: tuple[str, ...]


def verify(
    books: list[Book],
    *,
    sample: int | None,
    threads: int = 1,
    seed: int | None = None,
    progress: ProgressCallback = lambda report: None,
) -> BookReport:
    """Walk each book, then check `sample` of the claims and ten times as many handovers, or all."""
    faults: list[str] = []
    handovers: list[tuple[Book, TokenState]] = []
    for book in books:
        if book.value is None:
            faults.append(f"{book.game}: the book lacks the game's value")
        elif book.handovers:
            progress(Progress(message=f"following every line of {book.game}"))
            reached = [(book, state) for seat in range(2) for state in unanswered(book, seat)]
            if len(reached) != book.handovers:
                faults.append(
                    f"{book.game}: play leaves the book in {len(reached):,} positions, "
                    f"but it was built to hand over in {book.handovers:,}"
                )
            handovers += reached
    claims = [(book.game, state, claim) for book in books for state, claim in book]
    totals = len(claims), len(handovers)
    if sample is not None:
        rng = random.Random(seed)
        claims = [
            (g, s, claim) for g, s, claim in claims if _moves_made(g, s) >= _SAMPLED_FROM_MOVE
        ]
        claims = rng.sample(claims, min(sample, len(claims)))
        handovers = rng.sample(handovers, min(_HANDOVERS_PER_CLAIM * sample, len(handovers)))

    def so_far() -> BookReport:
        return BookReport(
            claims=totals[0],
            claims_proven=min(done, len(claims)),
            handovers=totals[1],
            handovers_searched=max(0, done - len(claims)),
            faults=tuple(faults),
        )

    def report() -> None:
        message = "proving claims again" if done < len(claims) else "searching where the book ends"
        total = len(claims) + len(handovers)
        progress(Progress(message=message, done=done, total=total, partial=so_far()))

    engine, budget, done = None, Budget(), 0
    budget.report = report
    claims.sort(key=lambda item: (str(item[0]), empty_squares(item[1])))
    for game, state, claim in claims:
        report()
        if engine is None or engine.game != game:
            engine = Engine(game, threads=threads, seed=seed)
        if not is_true(engine, state, claim, budget):
            bounds = f"{fraction(claim.lower)} to {fraction(claim.upper)}"
            faults.append(f"{game}: {state.grid} is not worth {bounds} with move {claim.move}")
        done += 1
    for book, state in handovers:
        report()
        if not is_live(book.game, state, book.value or 0.0, _LEEWAY * LIVE_NODES):
            faults.append(f"{book.game}: no answer to {state.grid}, and live search finds none")
        done += 1
    return so_far()


def _moves_made(game: TokenGame, state: TokenState) -> int:
    return game.rows * game.columns - empty_squares(state)
