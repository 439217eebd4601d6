"""Iterated removal of dominated actions, decided exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import TableLike
from matrixgames._runtime.display import Table, cell_text
from matrixgames._runtime.labels import COLUMN, ROW, SIDES, Labelled
from matrixgames._runtime.numbers import brief
from matrixgames._runtime.typeset import Publishable
from matrixgames.lp._exact.face import Face
from matrixgames.lp._matrix import PayoffMatrix, as_matrix, labels_of, whole_payoffs
from matrixgames.lp._solve import solve
from matrixgames.progress import Progress, ProgressCallback

Mixture = dict[int, Fraction]


@dataclass(frozen=True, kw_only=True)
class Removal:
    """One dominated action. `by` is what beats it: a weight for each position in a mixture."""

    player: int
    index: int
    by: Mixture
    strict: bool
    reason: str

    def __str__(self) -> str:
        return cell_text(self.reason)


@dataclass(frozen=True, kw_only=True, eq=False)
class Dominance(Labelled, Publishable):
    """The removals in order, the positions of what is left, and the game that those form."""

    removals: tuple[Removal, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    reduced: PayoffMatrix

    def _tables(self) -> Iterator[Table]:
        steps = [[f"{step}. {removal}"] for step, removal in enumerate(self.removals, 1)]
        yield Table(steps or [["No action is dominated."]], title="Dominance")
        if self.removals:
            yield from self.reduced._tables("What is left")


def dominance(
    payoffs: TableLike,
    *,
    weak: bool = False,
    mixed: bool = True,
    progress: ProgressCallback | None = None,
) -> Dominance:
    """Remove dominated actions one at a time until none is left.

    `mixed` lets a mixture dominate. `weak` also removes an action that is never better than
    another or a mixture; that keeps the value but may lose equilibria. The plainest reason goes
    first: strict before weak, then one action before a mixture.
    """
    matrix = as_matrix(payoffs)
    whole, _ = whole_payoffs(matrix)
    fits = max(max(map(abs, row)) for row in whole) < 2**61
    cells = np.array(whole, dtype=np.int64 if fits else object)
    gains = cells, -cells.T
    alive = [list(range(count)) for count in matrix.shape]
    tests = [
        (strict, mix) for strict in (True, False)[: 1 + weak] for mix in (False, True)[: 1 + mixed]
    ]
    # Only the loss of an opposing action can make a cleared action dominated.
    pending = {(test, player) for test in range(len(tests)) for player in (ROW, COLUMN)}
    removals: list[Removal] = []
    while pending:
        test, player = min(pending)
        pending.remove((test, player))
        own = gains[player][np.ix_(alive[player], alive[1 - player])]
        for index in alive[player].copy():
            if progress:
                progress(Progress(message=f"{len(removals):,} actions removed"))
            place = alive[player].index(index)
            found = _dominator(own, place, *tests[test])
            if found:
                others = alive[player][:place] + alive[player][place + 1 :]
                by = {others[position]: weight for position, weight in found.items()}
                removals.append(_removal(matrix, player, index, by, tests[test][0], bool(removals)))
                alive[player], own = others, np.delete(own, place, axis=0)
                pending |= {(other, 1 - player) for other in range(len(tests))}
    names = [[matrix._name(player, index) for index in alive[player]] for player in (ROW, COLUMN)]
    remaining = matrix.entries[np.ix_(alive[ROW], alive[COLUMN])]
    return Dominance(
        removals=tuple(removals),
        rows=tuple(alive[ROW]),
        columns=tuple(alive[COLUMN]),
        reduced=PayoffMatrix(remaining, row_labels=names[ROW], column_labels=names[COLUMN]),
        **labels_of(matrix),
    )


def _dominator(gains: NDArray[Any], place: int, strict: bool, mix: bool) -> Mixture | None:
    """What dominates row `place` of the gains, by position among the other rows."""
    advantage = np.delete(gains, place, axis=0) - gains[place]
    if not len(advantage):
        return None
    if not mix:
        least = advantage.min(axis=1)
        better = least > 0 if strict else (least >= 0) & (advantage.max(axis=1) > 0)
        return {int(better.argmax()): Fraction(1)} if better.any() else None
    if advantage.max(axis=0).min() < strict:  # a best reply to one opposing action
        return None
    solution = solve(advantage, exact=True)
    mixture = tuple(solution.row_strategy)
    if solution.value < 0 or (strict and solution.value == 0):
        return None
    if solution.value == 0:
        face = Face(advantage.tolist(), solution, ROW)
        mixture = face.extremum({~j for j in range(advantage.shape[1])})
        if min(face.positive_variables()) >= 0:
            return None
    return {position: weight for position, weight in enumerate(mixture) if weight}


def _removal(
    matrix: PayoffMatrix, player: int, index: int, by: Mixture, strict: bool, is_later: bool
) -> Removal:
    side, opposing = SIDES[player], ("remaining " if is_later else "") + SIDES[1 - player]
    if len(by) == 1:
        winner = f"{side} {matrix._name(player, next(iter(by)))}"
    else:
        winner = "the mixture " + " + ".join(
            f"{brief(w)} {matrix._name(player, k)}" for k, w in by.items()
        )
    verb, more, less = ("concedes", "less", "more") if player else ("gains", "more", "less")
    how = (
        f"{more} against every {opposing}"
        if strict
        else f"{more} against some {opposing} and never {less}"
    )
    reason = (
        f"{side.title()} {matrix._name(player, index)} is {'strictly' if strict else 'weakly'} "
        f"dominated by {winner}, which {verb} {how}."
    )
    return Removal(player=player, index=index, by=by, strict=strict, reason=reason)
