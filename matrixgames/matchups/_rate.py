"""Nash averaging: each name is rated by its result against the equilibrium of all results."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from itertools import compress
from typing import Any

import numpy as np

from matrixgames import lp
from matrixgames._cells.chart import name_key
from matrixgames._runtime import display
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.memory import require_memory
from matrixgames._runtime.numbers import as_simple_fraction, named_rational
from matrixgames._runtime.ticks import ticker
from matrixgames._runtime.typeset import Publishable
from matrixgames.errors import InputError
from matrixgames.matchups._cycles import strongest_cycles
from matrixgames.matchups._estimates import by_strength, redrawn, two_views
from matrixgames.matchups._table import Table
from matrixgames.matchups._tally import some
from matrixgames.progress import ProgressCallback

Intervals = dict[str, tuple[float, float]]

_NOISE, _DIGITS = 1e-9, 13
_TAIL = 0.025
_BYTES_A_SHARE = 32
_MOST_EXACT_NAMES = 30
_MOST_CYCLES, _MOST_UNMET_SHOWN = 5, 10
_MOST_NAMES_FOR_ALL_REDRAWS = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class Ratings(Publishable):
    """Each mapping is by name, the best first. Without counts, those of redraws are None."""

    shares: dict[str, float]
    """How often to play each name: the maximum-entropy equilibrium."""
    ratings: dict[str, float]
    """The expected result against `shares`. It is even for the best, and lower for the others."""
    averages: dict[str, float]
    """The mean result against the other names, each counting alike, as in a league table."""
    share_intervals: Intervals | None
    rating_intervals: Intervals | None
    in_equilibrium: dict[str, float] | None
    """The fraction of the redrawn charts in which the name has a share."""
    cycles: tuple[tuple[str, ...], ...]
    """In each, a name beats the next and the last beats the first."""
    unmet: dict[tuple[str, str], float]
    """The pairs that never met, each with the result that is assumed for its first name."""
    table: Table = dataclass_field(repr=False)
    _advantages: Floats = dataclass_field(repr=False)
    _doubtful_cycles: frozenset[tuple[str, ...]] = dataclass_field(repr=False)

    def against(self, field: Mapping[str, Any] | Iterable[str]) -> dict[str, float]:
        """Each name's expected result against a field, the best reply first.

        The field maps names to weights, or lists the opponents.
        """
        names = self.table.names
        places = {name_key(name): place for place, name in enumerate(names)}
        listed = [field] if isinstance(field, str) else field
        weights = np.zeros(len(names))
        for name, given in listed.items() if hasattr(listed, "items") else ((n, 1) for n in listed):
            if name_key(str(name)) not in places:
                raise InputError(f"there is no name {name!r}; the names are {some(list(names))}")
            weight = named_rational(f"the weight of {name!r}", given)
            if not 0 <= weight < 1e300:
                raise InputError(f"the weight of {name!r} is negative or too large")
            weights[places[name_key(str(name))]] += float(weight)
        if not weights.any():
            raise InputError("the field is empty")
        results = self.table.even + self._advantages @ (weights / weights.sum())
        return {
            names[place]: float(results[place]) for place in np.argsort(-results, kind="stable")
        }

    def _tables(self) -> Iterator[display.Table]:
        yield display.Table([[note] for note in self.table.notes])
        yield self._ranking()
        if self.cycles:
            rows = [
                [
                    " > ".join([*cycle, cycle[0]])
                    + " (may be luck)" * (cycle in self._doubtful_cycles)
                ]
                for cycle in self.cycles
            ]
            yield display.Table(rows, title="Cycles that a ranking hides:")
        if self.unmet:
            pairs = list(self.unmet.items())[:_MOST_UNMET_SHOWN]
            rows = [[f"{a} against {b}", result_text(self.table, x)] for (a, b), x in pairs]
            if len(self.unmet) > len(rows):
                rows.append([f"and {len(self.unmet) - len(rows):,} more pairs", ""])
            title = "Never met, and assumed from their results against the others:"
            yield display.Table(rows, title=title)
        if self.table.games is None:
            advice = " For a chart of rates, give --games N (games=N)." * bool(self.table.even)
            yield display.Table([[f"There are no intervals: the games are not counted.{advice}"]])

    def _ranking(self) -> display.Table:
        def rating(number: float) -> str:
            return result_text(self.table, number)

        rows = []
        for name, share in self.shares.items():
            row = [name, f"{share:.1%}", rating(self.ratings[name])]
            if self.share_intervals and self.rating_intervals and self.in_equilibrium:
                row.insert(2, "{:.1%} to {:.1%}".format(*self.share_intervals[name]))
                row.append(" to ".join(map(rating, self.rating_intervals[name])))
                row.append(f"{self.in_equilibrium[name]:.0%}")
            rows.append([*row, rating(self.averages[name])])
        header = ["name", "share", "rating"]
        if self.share_intervals:
            header = ["name", "share", "95% interval", "rating", "95% interval", "in equilibrium"]
        return display.Table(rows, [*header, "average"])


def result_text(table: Table, result: float) -> str:
    return f"{result:.1%}" if table.even else f"{result + 0.0:.4g}"


def rate(
    table: Table | Any,
    *,
    seed: int | None = None,
    redraws: int | None = None,
    progress: ProgressCallback | None = None,
) -> Ratings:
    """Shares and ratings from a `Table`, or from anything that `Table` takes.

    Where the games are counted, the intervals come from `redraws` charts: by default 1,000, or 200
    for over 100 names. With 0 there are none.
    """
    table = _as_table(table)
    names = table.names
    generator = np.random.default_rng(None if seed is None else whole_number("seed", seed))
    if redraws is None:
        redraws = 1000 if len(names) <= _MOST_NAMES_FOR_ALL_REDRAWS else 200
    redraws = whole_number("redraws", redraws, most=100_000)
    if table.games is not None:
        require_memory(_BYTES_A_SHARE * redraws * len(names), f"keeping {redraws:,} redraws")
    advantages = table._pooled.advantages
    if (is_unmet := np.isnan(advantages)).any():
        advantages = np.where(is_unmet, by_strength(table), advantages)
    shares = _equilibrium(advantages, progress)
    ratings = _against(advantages, shares)
    order = np.lexsort((-shares.round(9), -ratings))

    def by_name(values: Any) -> dict[str, Any]:
        return {names[place]: values[place] for place in order}

    def intervals(drawn: Floats, found: Floats, above: float = _TAIL) -> Intervals:
        """The least intervals that hold the estimate and all but the tails of either view."""
        ends = np.vstack([*np.quantile(drawn, [_TAIL, 1 - above], axis=1), found])
        return by_name(list(zip(ends.min(axis=0).tolist(), ends.max(axis=0).tolist(), strict=True)))

    found = strongest_cycles(_scaled(np.nan_to_num(table._pooled.advantages)), order, _MOST_CYCLES)
    cycles = tuple(tuple(names[place] for place in cycle) for cycle in found)
    share_intervals = rating_intervals = in_equilibrium = None
    held = np.ones(len(cycles))
    if table.games is not None and redraws:
        all_shares, all_ratings, held = _solve_redrawn(
            table, advantages, found, redraws, generator, progress
        )
        # Only a name with a share can exceed its interval, so the tail is measured against those.
        is_played = all_shares > _NOISE
        share_intervals = intervals(all_shares, shares, _TAIL * is_played.mean(axis=(1, 2)).min())
        rating_intervals = intervals(table.even + all_ratings, table.even + ratings)
        in_equilibrium = by_name(is_played.mean(axis=(0, 1)).tolist())
    holes = np.argwhere(np.triu(is_unmet[np.ix_(order, order)]))
    return Ratings(
        shares=by_name(shares.tolist()),
        ratings=by_name((table.even + ratings).tolist()),
        averages=by_name((table.even + advantages.sum(axis=1) / (len(names) - 1)).tolist()),
        share_intervals=share_intervals,
        rating_intervals=rating_intervals,
        in_equilibrium=in_equilibrium,
        cycles=cycles,
        unmet={(names[a], names[b]): table.even + float(advantages[a, b]) for a, b in order[holes]},
        table=table,
        _advantages=advantages,
        _doubtful_cycles=frozenset(compress(cycles, held < 1 - 2 * _TAIL)),
    )


def _as_table(data: Any) -> Table:
    try:
        return data if isinstance(data, Table) else Table(data)
    except InputError as error:
        if "--" in str(error):
            raise type(error)(f"{error}; in Python, matchups.Table takes such options") from None
        raise


def _scaled(advantages: Floats) -> Floats:
    """In a unit that makes the largest about 1, and with ties free of the noise of pooling."""
    scaled = advantages / 10.0 ** math.ceil(math.log10(max(np.abs(advantages).max(), 1e-300)))
    return np.where(scaled.round(_DIGITS), scaled, 0.0)


def _equilibrium(advantages: Floats, progress: ProgressCallback | None) -> Floats:
    """Clones count as one name and split its share, so that they move no other share."""
    scaled = _scaled(advantages)
    _, kept, groups, sizes = np.unique(
        scaled.round(_DIGITS), axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    game: Any = scaled[np.ix_(kept, kept)]
    if len(kept) <= _MOST_EXACT_NAMES:  # rounding 2/3 would break a tie between equilibria
        game = [list(map(as_simple_fraction, row)) for row in game.tolist()]
    shares = np.asarray(lp.max_entropy(game, progress=progress).row_strategy)
    return np.asarray((shares / sizes)[groups.ravel()])


def _against(advantages: Floats, shares: Floats) -> Floats:
    """For a chart or a stack of them. Within rounding of even, a result is even."""
    results = (advantages @ shares[..., None])[..., 0]
    return np.where(results > -_NOISE * np.abs(advantages).max(), 0.0, results)


def _solve_redrawn(
    table: Table,
    advantages: Floats,
    cycles: list[list[int]],
    count: int,
    generator: np.random.Generator,
    progress: ProgressCallback | None,
) -> tuple[Floats, Floats, Floats]:
    """Shares and ratings by view, chart and name, and the fraction of charts that keep each cycle.

    A redrawn chart has only one equilibrium.
    """
    half = -(-count // 2)
    tick, done = ticker(progress, "solving redrawn charts", 2 * half), 0
    shares, ratings = np.empty((2, 2 * half, len(advantages)))
    held = np.zeros(len(cycles))
    for pairs in two_views(table, advantages):
        for stack in redrawn(table, pairs, half, generator):
            part = slice(done, done := done + len(stack))
            shares[part] = lp.solve_many(stack).row_strategies
            ratings[part] = _against(stack, shares[part])
            held += [(stack[:, c, np.roll(c, -1)] > 0).all(axis=1).sum() for c in cycles]
            tick(done)
    return shares.reshape(2, half, -1), ratings.reshape(2, half, -1), held / done
