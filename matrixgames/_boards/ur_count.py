"""Counting the positions of Ur, after Joseph Heled."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

from matrixgames._boards.ur_rule_sets import RuleSet
from matrixgames._runtime.display import Displayed, Table


@dataclass(frozen=True, kw_only=True)
class UrCount(Displayed):
    """Numbers of positions. The tables go by the first player's count, then the second's."""

    positions: int
    unfinished: int
    by_on_board: tuple[tuple[int, ...], ...]
    by_borne_off: tuple[tuple[int, ...], ...]

    def _tables(self) -> Iterator[Table]:
        yield Table([("positions", f"{self.positions:,}"), ("unfinished", f"{self.unfinished:,}")])
        for title, counts in (("on the board", self.by_on_board), ("borne off", self.by_borne_off)):
            rows = [(first, *(f"{n:,}" for n in row)) for first, row in enumerate(counts)]
            heading = f"By pieces {title} (rows: first player, columns: second)"
            yield Table(rows, ("", *range(len(counts))), heading)


def count_positions(rules: RuleSet, pieces: int) -> UrCount:
    steps, shared = len(rules.path), len(rules.facing)
    on_board = range(min(pieces, steps) + 1)

    def layouts(first: int, second: int) -> int:
        """With m of the first player's pieces on shared squares, the second has m fewer to use."""
        return sum(
            comb(steps - shared, first - m) * comb(shared, m) * comb(steps - m, second)
            for m in range(first + 1)
        )

    boards = [[layouts(first, second) for second in on_board] for first in on_board]
    # The pieces that are not on the board either wait or are off.
    by_on_board = tuple(
        tuple(boards[g][r] * (pieces - g + 1) * (pieces - r + 1) for r in on_board)
        for g in on_board
    )
    in_play = range(pieces + 1, 0, -1)
    by_borne_off = tuple(
        tuple(sum(sum(row[:second]) for row in boards[:first]) for second in in_play)
        for first in in_play
    )
    return UrCount(
        positions=sum(map(sum, by_on_board)),
        unfinished=sum(sum(row[:-1]) for row in by_borne_off[:-1]),
        by_on_board=by_on_board,
        by_borne_off=by_borne_off,
    )
