"""What is proven and what is estimated of each position met, and the engines that learn more."""

from concurrent.futures import Executor
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

from matrixgames._runtime.budget import Budget, Limit
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.machine import available_cores
from matrixgames._search.executors import check_executor
from matrixgames._token_board.state import TokenState, is_finished
from matrixgames._token_board.variant import variant_of
from matrixgames._tokens.book import Book, shipped_book
from matrixgames._tokens.bounds import Bounds, Claim, Prover, Verdict
from matrixgames._tokens.engine.scores import DEFAULT_MEMORY
from matrixgames._tokens.estimates import ONE_PLY, Beam, Estimate, beam_search, is_large
from matrixgames.games import TokenGame

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine
    from matrixgames._tokens.engine.sharing import SharingEngine

_LEAST_MEMORY = 1 << 20
_MOST_THREADS = 256
_FAR = 0.1


class Positions:
    def __init__(
        self,
        game: TokenGame,
        limit: Limit,
        *,
        book: bool | Book = True,
        threads: int | None = None,
        memory: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        if threads is None:  # one thread makes a search that is limited by nodes repeatable
            threads = 1 if limit.nodes and not limit.seconds else available_cores()
        self._threads = whole_number("threads", threads, least=1, most=_MOST_THREADS)
        memory = DEFAULT_MEMORY if memory is None else memory
        self._options: dict[str, Any] = {
            "memory": whole_number("memory, in bytes,", memory, least=_LEAST_MEMORY),
            "seed": None if seed is None else whole_number("seed", seed),
        }
        self.game = game
        self.book = book if isinstance(book, Book) else shipped_book(game) if book else Book(game)
        self.known: dict[TokenState, Bounds] = {}
        self.estimates: dict[Bounds, Estimate] = {}
        self._plans: dict[Bounds, Claim] = {}
        self._may_learn = not limit.depth  # a depth has its own, stated estimate
        if executor is not None:
            check_executor(executor)
        self._executor = executor
        self.budget = Budget(limit)

    @cached_property
    def engine(self) -> "SharingEngine":
        """Made on first need, so that an answer from the book waits for no compiler."""
        return self._new_engine(threads=self._threads, **self._options)

    @cached_property
    def beam_engine(self) -> "Engine":
        """For estimates that must not sway the order of `engine`'s moves."""
        return self._new_engine(threads=self._threads, **self._lesser_options())

    @cached_property
    def _spare_engine(self) -> "Engine":
        """For the first look at a position, which a report may need while `engine` is busy."""
        return self._new_engine(memory=_LEAST_MEMORY)

    @cached_property
    def _learned_engine(self) -> "Engine":
        return self._new_engine(threads=self._threads, evaluates=True, **self._lesser_options())

    @cached_property
    def _spare_learned_engine(self) -> "Engine":
        return self._new_engine(memory=_LEAST_MEMORY, evaluates=True)

    def _lesser_options(self) -> dict[str, Any]:
        return self._options | {"memory": max(_LEAST_MEMORY, self._options["memory"] // 16)}

    def _new_engine(self, **options: Any) -> "SharingEngine":
        with self.budget.clock_stopped():
            from matrixgames._tokens.engine.engine import warm_up
            from matrixgames._tokens.engine.sharing import SharingEngine

            warm_up()
        return SharingEngine(self.game, **options)

    @cached_property
    def prover(self) -> Prover:
        engine = self.engine
        if self._executor is None:
            return engine
        from matrixgames._tokens.splitting.splitter import Splitter

        with self.budget.clock_stopped():
            return Splitter(self._executor, engine, self._options)

    def bounds(self, state: TokenState) -> Bounds:
        if (known := self.known.get(state)) is None:
            known = self.known[state] = Bounds(state)
            if claim := self.book.find(state):
                known.accept(claim)
        return known

    def is_alone(self, state: TokenState) -> bool:
        return not variant_of(self.game).is_in(min(state.hands))

    def is_learned(self, known: Bounds) -> bool:
        return self._may_learn and is_large(self.game, known.state)

    def plans(self, known: Bounds) -> Claim:
        if known not in self._plans:
            self._plans[known] = self._spare_engine.plans(known.state)
        return self._plans[known]

    def estimate(self, known: Bounds) -> Estimate:
        """Never worse for either side than what is proven, or than a simple plan secures."""
        if known not in self.estimates:
            engine = self._spare_learned_engine if self.is_learned(known) else self._spare_engine
            self.estimates[known] = beam_search(engine, known, 0.0, ONE_PLY, Budget())
        value, move = self.estimates[known]
        if not is_finished(known.state):
            lower, upper, planned = self.plans(known)
            if value >= upper if known.state.turn else value <= lower:
                move = planned
            value = min(max(value, lower), upper)
        return Estimate(min(max(value, known.lower), known.upper), move)

    def improve_estimate(self, known: Bounds, beam: Beam) -> None:
        if is_finished(known.state):
            known.prove(self.engine, self.budget)
        elif not known.proven:
            engine = self._learned_engine if self.is_learned(known) else self.engine
            near = self.estimate(known).value
            self.estimates[known] = beam_search(engine, known, near, beam, self.budget)

    def reported(self, known: Bounds) -> Bounds:
        """The bounds with what simple plans add, and the move to play, which holds the mover's.

        A bound far from the estimate is no reason to prefer the move that happened to prove it.
        """
        if known.proven or is_finished(known.state):
            return known
        (value, favourite), (lower, upper, planned) = self.estimate(known), self.plans(known)
        mover, shown = known.state.turn, copy(known)
        if self.is_learned(known) and known.move != favourite and abs(value - known.secured) > _FAR:
            shown = Bounds(known.state)
            shown.learn(Verdict(1 - mover, known.lower if mover else known.upper, None))
        shown.learn(Verdict(1 - mover, lower if mover else upper, None))
        if planned and planned == favourite:
            shown.learn(Verdict(mover, upper if mover else lower, planned))
        return shown
