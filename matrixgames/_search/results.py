"""What a search found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matrixgames._runtime.display import Displayed, Table, cell_text
from matrixgames.game import Number


@dataclass(frozen=True, kw_only=True)
class Evaluation(Displayed):
    """A move and its value to the first player, whoever makes it."""

    move: Any
    """None when the game is over."""
    value: Number
    """Exact if `proven`; otherwise an estimate, as a float."""
    lower: Number
    upper: Number
    """The true value is proven to lie from `lower` to `upper`."""
    proven: bool
    line: tuple[Any, ...]
    """`move`, and after it best play as far as that is proven."""
    nodes: int

    def _tables(self) -> Iterable[Table]:
        rows = [("value", value_text(self))]
        if not self.proven:
            rows.append(("proven bounds", bounds_text(self)))
        if self.move is not None:
            rows.append(("best move" if self.proven else "move", str(self.move)))
        if len(self.line) > 1:
            rows.append(("line", line_text(self.line)))
        yield Table([*rows, ("nodes", f"{self.nodes:,}")], flush_left=True)


class Analysis(Displayed, tuple[Evaluation, ...]):
    """One `Evaluation` for each move, best first."""

    __slots__ = ()

    def _tables(self) -> Iterable[Table]:
        rows = [(str(found.move), value_text(found), bounds_text(found)) for found in self]
        yield Table(rows, ("move", "value", "proven bounds"))


@dataclass(frozen=True, kw_only=True)
class ReviewedMove:
    player: int
    move: Any
    before: Evaluation
    """Of the position in which the move was made, with the best move."""
    after: Evaluation
    loss: Number
    """What the mover gave up: exact if `proven`, and otherwise an estimate."""
    proven: bool


def price(
    player: int, move: Any, before: Evaluation, after: Evaluation, gain: Number = 0
) -> ReviewedMove:
    """`gain` is the move's own payoff."""
    loss = (gain + after.value - before.value) * (1 if player else -1)
    proven = before.proven and (after.proven or move == before.move)
    if move == before.move or loss <= 0:
        loss = before.value - before.value if proven else 0  # a zero of the values' own type
    return ReviewedMove(
        player=player,
        move=move,
        before=before,
        after=after,
        loss=loss if proven else float(loss),
        proven=proven,
    )


def ranked(evaluations: Iterable[Evaluation], player: int) -> Analysis:
    """Best first for `player`; among equals, the surest."""
    if player:
        return Analysis(sorted(evaluations, key=lambda found: (float(found.value), found.upper)))
    return Analysis(sorted(evaluations, key=lambda found: (-float(found.value), -found.lower)))


def value_text(found: Evaluation) -> str:
    return f"{cell_text(found.value)} (proven)" if found.proven else f"about {found.value + 0:.3g}"


def bounds_text(found: Evaluation) -> str:
    return f"{cell_text(found.lower)} to {cell_text(found.upper)}"


def line_text(moves: Iterable[object]) -> str:
    return " ".join(map(str, moves))


def as_json(found: Evaluation) -> dict[str, Any]:
    """Exact numbers as strings such as "-1/31"; an estimate as a number."""
    return {
        "move": None if found.move is None else str(found.move),
        "value": str(found.value) if found.proven else found.value,
        "lower": str(found.lower),
        "upper": str(found.upper),
        "proven": found.proven,
        "line": list(map(str, found.line)),
        "nodes": found.nodes,
    }
