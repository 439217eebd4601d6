"""One call of `best_move` or `analyze` on the compiled engine."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from matrixgames._runtime.budget import NO_LIMIT, Budget, Limit, OutOfBudgetError
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.machine import available_cores
from matrixgames._search.results import Analysis, Evaluation, bounds_text, ranked
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares, is_finished
from matrixgames._tokens.book import Book, shipped_book
from matrixgames._tokens.checkpoint import Checkpoint
from matrixgames._tokens.deepening import deepen, hold_value, look_ahead
from matrixgames._tokens.engine.terms import DEFAULT_MEMORY, fraction, holding
from matrixgames._tokens.guessing import GLANCE, Effort, Guess, guess
from matrixgames._tokens.inquiry import Claim, Inquiry, Prover
from matrixgames._tokens.splitting import Splitter
from matrixgames._tokens.symmetry import mirrored, representatives
from matrixgames.games import TokenGame
from matrixgames.progress import Progress, ProgressCallback

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine

_LEAST_MEMORY = 1 << 20
_MOST_THREADS = 256
_ENDGAME = 6  # empty squares


class TokenStudy:
    """What is proven and what is estimated of each position met, and the means to learn more."""

    def __init__(
        self,
        game: TokenGame,
        limit: Limit,
        *,
        book: bool | Book = True,
        threads: int | None = None,
        memory: int | None = None,
        seed: int | None = None,
        path: PathLike | None = None,
        executor: Executor | None = None,
        progress: ProgressCallback | None = None,
    ) -> None:
        if threads is None:  # one thread makes a search that is limited by nodes repeatable
            threads = 1 if limit.nodes and not limit.seconds else available_cores()
        self._threads = whole_number("threads", threads, least=1, most=_MOST_THREADS)
        memory = DEFAULT_MEMORY if memory is None else memory
        self._options: dict[str, Any] = {
            "memory": whole_number("memory, in bytes,", memory, least=_LEAST_MEMORY),
            "seed": None if seed is None else whole_number("seed", seed),
        }
        self.game, self._limit, self._progress = game, limit, progress
        self._book = book if isinstance(book, Book) else shipped_book(game) if book else Book(game)
        self._is_plain = limit == NO_LIMIT and seed is None and path is None and executor is None
        self._known: dict[TokenState, Inquiry] = {}
        self._estimates: dict[Inquiry, Guess] = {}
        self._splitter = None
        if executor is not None:
            self._splitter = Splitter(game, executor, self.inquiry, self._options)
        self.budget = Budget(limit)
        self._checkpoint = None if path is None else Checkpoint(path, self.engine, self._known)
        if self._checkpoint:
            self._checkpoint.resume(self.inquiry)

    @cached_property
    def engine(self) -> "Engine":
        """Made on first need, so that an answer from the book waits for no compiler."""
        return self._new_engine(threads=self._threads, **self._options)

    @cached_property
    def _glancer(self) -> "Engine":
        """For the first look at a position, which a report may need while `engine` is busy."""
        return self._new_engine(memory=_LEAST_MEMORY)

    def _new_engine(self, **options: Any) -> "Engine":
        with self.budget.clock_stopped():
            from matrixgames._tokens.engine.engine import Engine, warm_up

            warm_up()
        return Engine(self.game, **options)

    @property
    def prover(self) -> Prover:
        return self._splitter or self.engine

    def inquiry(self, state: TokenState) -> Inquiry:
        if (known := self._known.get(state)) is None:
            known = self._known[state] = Inquiry(state)
            if claim := self._book.find(state):
                known.accept(claim)
        return known

    def estimate(self, known: Inquiry) -> Guess:
        if known not in self._estimates:
            self._estimates[known] = guess(self._glancer, known, 0.0, GLANCE, Budget())
        value, move = self._estimates[known]
        return Guess(min(max(value, known.lower), known.upper), move)

    def improve_estimate(self, known: Inquiry, effort: Effort) -> None:
        if is_finished(known.state):
            known.prove(self.engine, self.budget)
        elif not known.proven:
            near = self.estimate(known).value
            self._estimates[known] = guess(self.engine, known, near, effort, self.budget)

    def best_move(self, state: TokenState) -> Evaluation:
        if found := self._endgame(state):
            return found
        root = self.inquiry(state)

        def report() -> Progress:
            found = self._evaluation(root)
            message = f"value from {bounds_text(found)}; {found.nodes:,} nodes"
            return Progress(message=message, partial=found)

        with self._running(report):
            if depth := self._binding_depth(state):
                look_ahead(self, [root], depth)
            elif self._limit.seconds or self._limit.nodes:
                if (value := self._book.value) is not None:
                    hold_value(self, root, value)
                deepen(self, [root], state.turn, choosing=True)
            elif not root.proven:
                root.prove(self.prover, self.budget)
            self._prove_line(root)
        return self._evaluation(root)

    def analyze(self, state: TokenState) -> Analysis:
        twins = representatives(self.game, state)
        after = {twin: self.inquiry(self.game.play(state, twin)) for twin in twins.values()}
        children = list(after.values())

        def analysis() -> Analysis:
            found = {twin: self._evaluation(child, twin) for twin, child in after.items()}
            return ranked((_as(move, found[twin]) for move, twin in twins.items()), state.turn)

        def report() -> Progress:
            done, total = sum(child.proven for child in children), len(children)
            message = f"{done} of {total} distinct moves proven; {self.budget.nodes:,} nodes"
            return Progress(message=message, done=done, total=total, partial=analysis())

        with self._running(report):
            if depth := self._binding_depth(state):
                look_ahead(self, children, depth - 1)
            elif children:
                deepen(self, children, state.turn, choosing=False)
            for child in children:
                self._prove_line(child)
        return analysis()

    def _endgame(self, state: TokenState) -> Evaluation | None:
        """A short cut for the last few moves, when no option has a say in them."""
        if empty_squares(state) > _ENDGAME or not self._is_plain or self._book.find(state):
            return None
        from matrixgames._tokens.engine.engine import endgame_engine

        if (solved := endgame_engine(self.game).solve_endgame(state, self.budget)) is None:
            return None
        value, line = fraction(solved[0]), solved[1]
        return Evaluation(
            move=line[0] if line else None,
            value=value,
            lower=value,
            upper=value,
            proven=True,
            line=line,
            nodes=self.budget.nodes,
        )

    def _binding_depth(self, state: TokenState) -> int | None:
        """The limit on depth, unless the game must end within it."""
        depth = self._limit.depth
        return depth if depth and depth < min(empty_squares(state), sum(state.hands)) else None

    @contextmanager
    def _running(self, report: Callable[[], Progress]) -> Iterator[None]:
        def now_and_then() -> None:
            if self._checkpoint:
                self._checkpoint.save_if_due()
            if self._progress:
                self._progress(report())

        self.budget.report = now_and_then
        try:
            with suppress(OutOfBudgetError):
                yield
        finally:
            self.budget.report = lambda: None  # leaves no cycle to keep the table alive
            if self._checkpoint:
                self._checkpoint.save()

    def _prove_line(self, known: Inquiry) -> None:
        """From a proven position, find a move that keeps the value at each turn."""
        if not known.proven:
            return
        value = known.lower
        while not is_finished(known.state):
            if not (known.move and known.secured == value):
                known.test(self.prover, holding(value, known.state.turn), self.budget)
            known.accept(Claim(value, value, None))
            assert known.move is not None
            known = self.inquiry(self.game.play(known.state, known.move))

    def _line(self, known: Inquiry) -> Iterator[TokenMove]:
        while known.proven and known.move:
            yield known.move
            known = self.inquiry(self.game.play(known.state, known.move))

    def _evaluation(self, known: Inquiry, after: TokenMove | None = None) -> Evaluation:
        """Of a position, or of the move `after` which it stands."""
        if is_finished(known.state) and not known.proven:
            known.prove(self._glancer, Budget())
        line = (after, *self._line(known)) if after else tuple(self._line(known))
        if not line and not is_finished(known.state):
            line = (known.move or self.estimate(known).move or self.game.moves(known.state)[0],)
        return Evaluation(
            move=line[0] if line else None,
            value=fraction(known.lower) if known.proven else self.estimate(known).value,
            lower=fraction(known.lower),
            upper=fraction(known.upper),
            proven=known.proven,
            line=line,
            nodes=self.budget.nodes,
        )


def _as(move: TokenMove, found: Evaluation) -> Evaluation:
    """The evaluation of a move's twin, as that of the move."""
    if move == found.move:
        return found
    return replace(found, move=move, line=tuple(mirrored(m, move, found.move) for m in found.line))
