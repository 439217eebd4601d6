"""The top of a test's tree: the positions that were too large for one job."""

from collections.abc import Iterator

from matrixgames._token_board.state import TokenState
from matrixgames._tokens.engine.scores import UNBOUNDED

_LIKELY_LOST = 3  # refuted moves, after which the rest are expected to fail too
_BOLDNESS = 4


class Split:
    """Each of its moves is waiting, in a job, a split of its own, or finished."""

    def __init__(
        self, state: TokenState, moves: list[int], parent: "Split | None" = None, move: int = 0
    ) -> None:
        self.state, self.parent, self.move = state, parent, move
        self.waiting = moves
        self.children: list[Split] = []
        self.jobs = self.finished = self.nodes = 0
        self.score = UNBOUNDED if state.turn else -UNBOUNDED  # the best of the finished moves'
        self.is_decided = False
        self.moves_a_job = len(moves)
        self.patience = 1  # the factor on a job's nodes, for a move that cannot be split

    @property
    def begun(self) -> int:
        return self.jobs + len(self.children)

    @property
    def is_needed(self) -> bool:
        return not self.is_decided and (self.parent is None or self.parent.is_needed)

    def better(self, one: float, other: float) -> float:
        """Of two scores, for the mover."""
        return min(one, other) if self.state.turn else max(one, other)

    def take_moves(self) -> list[int]:
        """For a job."""
        moves, self.waiting = self.waiting[: self.moves_a_job], self.waiting[self.moves_a_job :]
        self.jobs += 1
        return moves

    def safest(self) -> "Split | None":
        """Where, here or below, another job is least likely to be wasted."""
        return min(self._ready(), key=lambda one: one.begun / (one.finished + 1), default=None)

    def deepest_waiting(self) -> "Split | None":
        below = (child.deepest_waiting() for child in self.children)
        return next(filter(None, below), self if self.waiting else None)

    def _ready(self) -> Iterator["Split"]:
        """Young brothers wait: a move goes alone until some are refuted, since it usually wins.

        Below a position that looks lost the mover should win, so it takes more to suggest not.
        """
        for child in self.children:
            yield from child._ready()
        should_win = self.parent is not None and self.parent.finished >= _LIKELY_LOST
        spare = self.finished // _LIKELY_LOST if should_win else self.finished * _BOLDNESS
        if self.waiting and self.begun <= spare:
            yield self
