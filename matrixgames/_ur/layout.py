"""Ur's table: the positions in the order of their index, in stages by pieces borne off."""

from collections.abc import Sequence
from typing import Any

from matrixgames._boards.ur_index import index_of
from matrixgames._tables.layout import Part, Stage
from matrixgames.games import Ur

_BYTES_PER_PAIR = 450  # of two tails and their listed moves


class UrLayout:
    nanoseconds = 400.0

    def __init__(self, game: Ur) -> None:
        self.game = game
        self.identity: dict[str, Any] = {"name": "ur", "rules": game.rules, "pieces": game.pieces}
        self.file_stem = f"ur-{game.rules}-{game.pieces}"
        self.number = game.index
        self._index = index_of(game.rules, game.pieces)
        self.positions = self._index.size
        pairs = self._index.tails.pairs[: game.pieces + 1, : game.pieces + 1].sum()
        self.plan_bytes = _BYTES_PER_PAIR * int(pairs)
        offs = [(more, fewer) for more in range(game.pieces) for fewer in range(more + 1)][::-1]
        starts = [*(self._start(min(off), max(off)) for off in offs), self.positions]
        self.stages: Sequence[Stage] = [
            Stage(
                f"{off[0]}/{off[1]} off", start, stop - start, 2 * game.pieces - 1 - sum(off), off
            )
            for off, start, stop in zip(offs, starts, starts[1:], strict=False)
        ]

    def _start(self, own_off: int, other_off: int) -> int:
        return int(self._index.starts[own_off, other_off, 0, 0])

    def finished(self) -> list[tuple[int, float]]:
        pieces = self.game.pieces
        runs = [(self._start(pieces, pieces), 0.0)]
        for off in reversed(range(pieces)):
            runs += [(self._start(off, pieces), -0.5), (self._start(pieces, off), 0.5)]
        ends = [*(start for start, _ in runs[1:]), self.stages[0].start]
        return [(end, advantage) for end, (_, advantage) in zip(ends, runs, strict=True)]

    def parts(self, stage: Stage) -> list[Part]:
        from matrixgames._ur.sweep import parts

        return parts(self.game, stage)
