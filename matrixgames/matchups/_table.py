"""Match results, pooled for each pair of names."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from numbers import Number
from typing import Any

import numpy as np

from matrixgames._cells.chart import find_chart, name_key
from matrixgames._cells.extras import with_last_column_first
from matrixgames._cells.grid import Grid
from matrixgames._cells.load import read_file
from matrixgames._cells.options import Options, check_content
from matrixgames._runtime import display
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.labels import MOST_SHOWN
from matrixgames.errors import InputError, TooLargeError
from matrixgames.matchups._charts import Sides, named_sides, placed_sides, without_blank_zeros
from matrixgames.matchups._columns import plan_log, words
from matrixgames.matchups._lines import Lines, from_content, from_python
from matrixgames.matchups._logs import add_log
from matrixgames.matchups._tally import (
    KINDS,
    MAX_NAMES,
    MOST_EXTRAS,
    Pooled,
    Reading,
    Tally,
    check_name_count,
    some,
)
from matrixgames.matchups._values import Entry, add_entries, may_be_score, read_numbers


@dataclass(frozen=True, eq=False, init=False)
class Table(display.Displayed):
    """A chart or a log, from a DataFrame, an array, nested mappings or a list of lines.

    `names` labels an array. `games` is the number of games behind each pair's rate, or a chart of
    those numbers. The other options are those of `read`.
    """

    names: tuple[str, ...]
    results: Floats
    """The row's mean result against the column, both orders pooled; NaN where they never met."""
    games: Floats | None
    """How many games each pair played, if the results say."""
    even: float
    """The result of an even match: 0.5 for win rates, and 0 for winnings."""
    notes: tuple[str, ...]
    """What was read, and what was left out."""
    _pooled: Pooled = field(repr=False)

    def __init__(
        self,
        data: Any,
        *,
        names: Iterable[object] | None = None,
        kind: str | None = None,
        games: Any = None,
        columns: Collection[str] = (),
        ignore: Collection[str] = (),
        by: str | None = None,
    ) -> None:
        names = None if names is None else list(names)
        reading = _reading(kind, columns, Options(ignore=ignore, by=by))
        if not isinstance(games, Number | None):
            games = from_python(games, names, len(reading.ignore))
        self._fill(from_python(data, names, len(reading.ignore)), reading, games)

    def _fill(self, source: Lines, reading: Reading, games: Any) -> None:
        tally = Tally()
        is_chart, what = _add(tally, source, reading, games)
        pooled = tally.pooled(is_chart=is_chart)
        counts = pooled.weights if tally.is_counted else None
        if games is not None and counts is None:
            raise InputError("--games (games=...) goes with win rates, not with winnings")
        heading = f"Read a {'chart' if is_chart else 'log'} of {what}: {len(tally.names):,} names"
        if counts is not None:
            total = f"{counts.sum() / 2:,.0f}"
            heading += f", {total} game" + "s" * (total != "1")
        vars(self).update(
            names=tuple(tally.names),
            results=pooled.advantages + tally.even,
            games=counts,
            even=tally.even,
            notes=(f"{heading}.", *source.notes, *tally.notes),
            _pooled=pooled,
        )
        for array in (self.results, *pooled):
            array.flags.writeable = False

    def _tables(self) -> Iterator[display.Table]:
        yield display.Table([[note] for note in self.notes])
        names = self.names[:MOST_SHOWN]
        rows = [
            [name, *("" if np.isnan(x) else f"{x:.4g}" for x in row[:MOST_SHOWN])]
            for name, row in zip(names, self.results, strict=False)
        ]
        title = f"The first {MOST_SHOWN} names" if len(names) < len(self.names) else ""
        yield display.Table(rows, ["", *names], title)


def read(
    path: PathLike,
    *,
    kind: str | None = None,
    games: int | None = None,
    columns: Collection[str] = (),
    ignore: Collection[str] = (),
    by: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """The chart or log in a file. The options settle what is ambiguous.

    `kind` is "rates", "percents", "tenths", "winnings", "wins" or "scores". `columns` lists the
    headings of a log's two names, and then of its results. `ignore` lists names and headings to
    leave out. With `by="columns"`, a chart's cell is the result of its column against its row.
    """
    options = Options("auto", decimal, delimiter, encoding, sheet, ignore, by)
    reading = _reading(kind, columns, options)
    return read_file(path, lambda content: _parse(content, options, reading, games))


def parse(
    content: str | bytes,
    *,
    kind: str | None = None,
    games: int | None = None,
    columns: Collection[str] = (),
    ignore: Collection[str] = (),
    by: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Like `read`, for pasted text or for the bytes of a file."""
    check_content(content)
    options = Options("auto", decimal, delimiter, encoding, sheet, ignore, by)
    return _parse(content, options, _reading(kind, columns, options), games)


def _parse(content: str | bytes, options: Options, reading: Reading, games: int | None) -> Table:
    table = object.__new__(Table)
    table._fill(from_content(content, options), reading, games)
    return table


def _reading(kind: str | None, columns: Collection[str], options: Options) -> Reading:
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    listed = columns.split(",") if isinstance(columns, str) else columns
    headings = tuple(str(heading).strip() for heading in listed)
    if len(headings) == 1 or len(headings) > 5 or len(set(headings)) < len(headings):
        raise InputError("columns must list two columns of names, and up to three of results")
    return Reading(kind, headings, tuple(options.ignore), options.by, options.decimal)


def _add(tally: Tally, source: Lines, reading: Reading, games: Any) -> tuple[bool, str]:
    """Returns whether the source is a chart, and what its results are."""
    if not isinstance(games, Lines | None):
        games = whole_number("games", games, least=1, most=10**15)
    _check_width(source.top(), reading)
    _check_ignored(source, reading)
    chart = None if reading.columns else find_chart(source.rows())
    if chart is None and (plan := plan_log(source.head, reading)):
        if games is not None or reading.by == "columns":
            raise InputError("--games and --by go with a chart; give a log a column of games")
        return False, add_log(tally, source, plan, reading)
    entries, own = _chart_entries(tally, source, reading)
    if isinstance(games, Lines):
        counted, _ = _chart_entries(Tally(), games, Reading("wins"))
        numbers = read_numbers({entry.text for entry in counted}, reading, ",")
        counts = {entry[1::-1]: numbers[entry.text] for entry in counted}
        counts |= {entry[:2]: numbers[entry.text] for entry in counted}
        for entry in entries:
            if entry[:2] not in counts:
                raise InputError(f"games has no number for {entry.first!r} and {entry.second!r}")
        entries = [entry._replace(games=counts[entry[:2]]) for entry in entries]
    elif games is not None:
        entries = [entry._replace(games=games) for entry in entries]
    if not entries:
        raise InputError("it holds no result between two different names")
    is_season = any({"home", "away"} <= words(row.cells[0]) for row in source.rows())
    if is_season and reading.kind is None and all(may_be_score(e.text) for e in entries):
        reading = replace(reading, kind="scores")
    what = add_entries(tally, entries, reading, source.delimiter, own)
    return True, f"{what} (the {'column' if reading.by == 'columns' else 'row'}'s)"


def _check_width(top: Lines, reading: Reading) -> None:
    """Refuse a wide chart by its first lines. A log may have any number of columns."""
    width = max((sum(map(bool, line)) for line in top.head), default=0)
    is_wide = width > MAX_NAMES + MOST_EXTRAS and not reading.columns
    if is_wide and (find_chart(top.rows()) or not plan_log(top.head, reading)):
        check_name_count(width)


def _check_ignored(source: Lines, reading: Reading) -> None:
    unknown = set(reading.ignore)
    for line in source.lines() if unknown else ():
        if not (unknown := unknown.difference(str(cell).strip() for cell in line)):
            return
    if unknown:
        raise InputError(
            f"there is no name or heading {some(sorted(map(repr, unknown)))} to ignore"
        )


def _chart_entries(tally: Tally, source: Lines, reading: Reading) -> tuple[list[Entry], list[str]]:
    rows = with_last_column_first(Grid(source.rows()), Options(ignore=reading.ignore)).rows
    chart = find_chart(rows) or find_chart(rows, least=1)
    sides: Sides = (
        named_sides(chart, rows, reading, tally) if chart else placed_sides(rows, reading, tally)
    )
    if source.is_long():
        raise TooLargeError(f"a chart can have at most {MAX_NAMES:,} names")
    ignored = set(map(name_key, reading.ignore))
    names = [name for name in sides.rows | sides.columns if name_key(name) not in ignored]
    for name in names:
        tally.place(name)
    entries, own = sides.entries()
    entries = [e for e in entries if not ignored or not ignored & {*map(name_key, e[:2])}]
    if reading.kind != "wins":
        entries = without_blank_zeros(entries, names, tally)
    if reading.by == "columns":
        entries = [Entry(entry.second, entry.first, entry.text) for entry in entries]
    return entries, own
