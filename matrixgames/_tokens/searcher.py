"""One call of `best_move` or `analyze` on the compiled engine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from matrixgames._runtime.budget import NO_LIMIT, Budget, Limit, OutOfBudgetError
from matrixgames._runtime.files import PathLike
from matrixgames._search.results import Analysis, Evaluation, bounds_text, ranked
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares, is_finished
from matrixgames._tokens import principal
from matrixgames._tokens.bounds import Bounds, Claim
from matrixgames._tokens.checkpoint import Checkpoint
from matrixgames._tokens.deepening import deepen, hold_value, look_ahead
from matrixgames._tokens.engine.scores import fraction, holding
from matrixgames._tokens.positions import Positions
from matrixgames._tokens.symmetry import mirrored, representatives
from matrixgames.games import TokenGame
from matrixgames.progress import Progress, ProgressCallback

_ENDGAME = 6  # empty squares


class Searcher(Positions):
    def __init__(
        self,
        game: TokenGame,
        limit: Limit,
        *,
        path: PathLike | None = None,
        progress: ProgressCallback | None = None,
        **options: Any,
    ) -> None:
        super().__init__(game, limit, **options)
        self._limit, self._progress = limit, progress
        unusual = path, options.get("seed"), options.get("executor")
        self._is_plain = limit == NO_LIMIT and unusual == (None, None, None)
        self._checkpoint = None if path is None else Checkpoint(path, self.engine, self.known)
        if self._checkpoint:
            self._checkpoint.resume(self.bounds)

    def best_move(self, state: TokenState) -> Evaluation:
        if found := self._endgame(state):
            return found
        root = self.bounds(state)

        def report() -> Progress:
            found = self._evaluation(root)
            message = f"value from {bounds_text(found)}; {found.nodes:,} nodes"
            return Progress(message=message, partial=found)

        with self._running(report):
            if (depth := self._binding_depth(state)) and not self.is_alone(state):
                look_ahead(self, [root], depth)
            elif self._limit.seconds or self._limit.nodes:
                if (value := self.book.value) is not None:
                    hold_value(self, root, value)
                deepen(self, [root], state.turn, choosing=True)
            elif not root.proven:
                principal.prove(self, root)
            self._prove_line(root)
        return self._evaluation(root)

    def analyze(self, state: TokenState) -> Analysis:
        equivalents = representatives(self.game, state)
        distinct = dict.fromkeys(equivalents.values())
        after = {move: self.bounds(self.game.play(state, move)) for move in distinct}
        children = list(after.values())

        def analysis() -> Analysis:
            found = {same: self._evaluation(child, same) for same, child in after.items()}
            return ranked(
                (_as(move, found[same]) for move, same in equivalents.items()), state.turn
            )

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
        if empty_squares(state) > _ENDGAME or not self._is_plain or self.book.find(state):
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
        depth, piles = self._limit.depth, empty_squares(state)
        if self.game.min_pile:
            piles = min(piles, sum(hand // self.game.min_pile for hand in state.hands))
        return depth if depth and depth < piles and not is_finished(state) else None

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

    def _prove_line(self, known: Bounds) -> None:
        """From a proven position, find a move that keeps the value at each turn."""
        if not known.proven:
            return
        value = known.lower
        while not is_finished(known.state):
            if not (known.move and known.secured == value):
                known.test(self.prover, holding(value, known.state.turn), self.budget)
            known.accept(Claim(value, value, None))
            assert known.move is not None
            known = self.bounds(self.game.play(known.state, known.move))

    def _line(self, known: Bounds) -> Iterator[TokenMove]:
        while known.proven and known.move:
            yield known.move
            known = self.bounds(self.game.play(known.state, known.move))

    def _evaluation(self, known: Bounds, after: TokenMove | None = None) -> Evaluation:
        """Of a position, or of the move `after` which it stands."""
        if is_finished(known.state) and not known.proven:
            known.prove(self._spare_engine, Budget())
        shown = self.reported(known)
        line = (after, *self._line(shown)) if after else tuple(self._line(shown))
        if not line and not is_finished(known.state):
            line = (shown.move or self.estimate(known).move or self.game.moves(known.state)[0],)
        return Evaluation(
            move=line[0] if line else None,
            value=fraction(shown.lower) if shown.proven else self.estimate(known).value,
            lower=fraction(shown.lower),
            upper=fraction(shown.upper),
            proven=shown.proven,
            line=line,
            nodes=self.budget.nodes,
        )


def _as(move: TokenMove, found: Evaluation) -> Evaluation:
    """The evaluation of an equivalent move, as that of this one."""
    if move == found.move:
        return found
    return replace(found, move=move, line=tuple(mirrored(m, move, found.move) for m in found.line))
