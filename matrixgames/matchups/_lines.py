"""Files, DataFrames and Python's containers as lines of cells, which a long log streams."""

import csv
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from matrixgames import formats
from matrixgames._cells.doubts import check_orientation
from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.load import text_grid, unpack, without_comments
from matrixgames._cells.options import Options, check_cell_count
from matrixgames._cells.spelling import MachineNumber, SheetDate
from matrixgames._runtime.display import named
from matrixgames._runtime.memory import require_memory
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix
from matrixgames.matchups._notations import are_sentences, is_pgn, pgn_lines, sentence_cells
from matrixgames.matchups._tally import MAX_NAMES, MOST_EXTRAS, check_name_count

_HEAD = MAX_NAMES + MOST_EXTRAS
"""Enough lines for the largest chart."""
_SAMPLE = 100
_LARGEST_BATCH = 2**20
_BYTES_A_MEMBER = 24
_GAP = r"(?:\s|//.*|#.*)*+"  # with comments
_BETWEEN_OBJECTS = re.compile(_GAP)
_TWO_JSON_LINES = re.compile(rf'{_GAP}\{{(?=\s*["}}]).*\}}[ \t]*\n{_GAP}\{{')


@dataclass
class Lines:
    lines: Callable[[], Iterable[Sequence[Any]]]
    """Each call starts from the top."""
    delimiter: str = ","
    notes: list[str] = field(default_factory=list)

    @cached_property
    def head(self) -> list[list[str]]:
        head: list[list[str]] = []
        for line in islice(self.lines(), _HEAD):
            check_cell_count((len(head) + 1) * len(line))
            head.append(list(map(_text, line)))
        return head

    def rows(self) -> list[Row]:
        """Those of `head` that hold something."""
        return [Row(number, cells) for number, cells in enumerate(self.head, 1) if any(cells)]

    def top(self) -> "Lines":
        """Just enough lines to tell a chart from a log."""
        return Lines(lambda: islice(self.lines(), _SAMPLE), self.delimiter)

    def is_long(self) -> bool:
        return any(any(map(_text, line)) for line in islice(self.lines(), _HEAD, None))

    def count(self, columns: list[int], start: int) -> Iterator[tuple[tuple[str, ...], int]]:
        """How often each filling of these columns occurs, from the line `start` on.

        A filling may come again: they are counted in batches, so that faults are soon found.
        """
        pick, width = itemgetter(*columns), max(columns) + 1
        padding = [""] * width
        lines = islice(self.lines(), start, None)
        fillings = (pick(x if len(x) >= width else [*x, *padding]) for x in lines)
        size = _HEAD
        while counts := _counted(fillings, size):
            yield from ((tuple(map(_text, cells)), copies) for cells, copies in counts.items())
            size = min(8 * size, _LARGEST_BATCH)


def _counted(fillings: Iterator[tuple[Any, ...]], enough: int) -> Counter[tuple[Any, ...]]:
    """The next ones, until `enough` of them are distinct."""
    counts: Counter[tuple[Any, ...]] = Counter()
    while len(counts) < enough and (part := list(islice(fillings, _HEAD))):
        try:
            counts.update(part)
        except TypeError:
            raise InputError("a name or a result is a list or an object") from None
    return counts


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell if isinstance(cell, MachineNumber | SheetDate) else cell.strip()
    if isinstance(cell, float | np.floating):
        return MachineNumber(str(cell).removesuffix(".0")) if cell == cell else ""
    if cell is None or cell is np.ma.masked or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    return str(cell)[:200]


def from_content(content: str | bytes, options: Options) -> Lines:
    if isinstance(content, bytes) and content.startswith(b"\x93NUMPY"):
        return from_python(formats.parse(content))
    if isinstance(content, bytes) and content.startswith(b"PAR1"):
        raise InputError(
            "this is a Parquet file; load it with pandas and give it to matchups.Table"
        )
    text = unpack(content, options)
    if isinstance(text, Grid):
        return _from_grid(text, options)
    if _TWO_JSON_LINES.match(text):
        return _from_records(lambda: _json_lines(text))
    if records := _json_records(text):
        return _from_records(lambda: records)
    if is_pgn(text):
        return Lines(lambda: pgn_lines(text))
    sample = [
        line for line in without_comments(text[:1_000_000]).split("\n", 500)[:_SAMPLE] if line
    ]
    delimiter = options.delimiter or _delimiter(sample)
    if delimiter is None and are_sentences(sample):
        return Lines(lambda: (sentence_cells(x[0]) for x in re.finditer(r"(?m)^(?!#).+", text)))
    is_notation = re.match(r"\s*(?:\w+ *= *)?(?:\[\s*[\[{(\"']|[{(])", "".join(sample[:2]))
    if delimiter in (None, "|", " ") or is_notation or "\\begin{" in text[:10_000]:
        if delimiter in (None, " ") and not is_notation and _are_words(sample):
            return _from_delimited(text, " ")
        return _from_grid(text_grid(text, options), options)
    return _from_delimited(text, delimiter or ",")


def _delimiter(sample: list[str]) -> str | None:
    """The first mark that most lines have. Commas between digits alone may be decimal."""
    bare = [re.sub(r'"[^"]*+"', "", line) for line in sample if not line.startswith("#")]
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in bare) > len(bare):
            is_decimal = mark == "," and not any(re.search(r"(?<!\d),|,(?!\d)", x) for x in bare)
            return None if is_decimal and any(" " in line.strip() for line in bare) else mark
    return "|" if any(line.count("|") > 1 for line in bare) else None


def _are_words(sample: list[str]) -> bool:
    """Is it a log with spaces between its cells: two words in each line, or more?"""
    return all(len(re.findall(r"(?<!\S)\"?[^\W\d]", line)) > 1 for line in sample[-3:])


def _from_delimited(text: str, delimiter: str) -> Lines:
    comments = ("#" if delimiter == " " else "# ", "//", "sep=")

    def lines() -> Iterator[list[str]]:
        pieces = map(itemgetter(0), re.finditer(r".*\n?", text))
        try:
            for cells in csv.reader(
                pieces, delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                if cells and not cells[0].startswith(comments):
                    yield cells
        except csv.Error as error:
            raise InputError(f"a quote is misplaced or a cell too long: {error}") from None

    return Lines(lines, delimiter)


def _from_grid(grid: Grid, options: Options) -> Lines:
    check_orientation(grid, options)
    lines = [row.cells for row in grid.rows]
    down, across = grid.labels or (None, None)
    if down:
        lines = [[label, *cells] for label, cells in zip(down, lines, strict=False)]
    if across:
        lines.insert(0, [""] * bool(down) + list(across))
    notes = [f"{note[0].upper()}{note[1:]}." for note in grid.notes]
    return Lines(lambda: lines, grid.delimiter, notes)


def _json_records(text: str) -> list[Mapping[Any, Any]] | None:
    """A list of objects. Other JSON, and its faults, are left to the grid."""
    if not re.match(r"\s*\[\s*\{", text):
        return None
    require_memory(_BYTES_A_MEMBER * text.count('":'), "a JSON list of this length")
    try:
        records: list[Any] = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return records if all(isinstance(record, dict) for record in records) else None


def _json_lines(text: str) -> Iterator[Mapping[Any, Any]]:
    decode, end = json.JSONDecoder().raw_decode, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        try:
            record, end = decode(text, gap.end())
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            number = text.count("\n", 0, gap.end()) + 1
            raise InputError(f"line {number} is not a valid JSON object")
        yield record


def _from_records(records: Callable[[], Iterable[Mapping[Any, Any]]]) -> Lines:
    keys = list(dict.fromkeys(chain.from_iterable(islice(records(), _HEAD))))
    return Lines(lambda: chain([keys], ([*map(record.get, keys)] for record in records())))


def from_python(data: Any, names: Iterable[object] | None = None, spare: int = 0) -> Lines:
    """`spare` is how many of a chart's names may yet be left out."""
    shape = getattr(data, "shape", ())
    is_bare = isinstance(data, np.ndarray) and data.dtype.kind in "biuf"
    check_name_count(min(shape) if len(shape) == 2 else 0, spare if is_bare else MOST_EXTRAS)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(data, pandas.Series):
        data = data.to_frame(data.name or "result")
    if pandas and isinstance(data, pandas.DataFrame) and names is None:
        return _from_frame(data)
    if hasattr(data, "iter_rows") and names is None:
        return Lines(lambda: chain([data.columns], data.iter_rows()))
    if isinstance(data, PayoffMatrix):
        labels = (data.row_labels, data.column_labels) if names is None else (names, names)
        rows = [Row(1, list(map(_text, row))) for row in np.asarray(data)]
        return _from_grid(Grid(rows, labels=labels), Options())  # type: ignore[arg-type]
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise InputError(
            f"a table of results is a chart or a log, not {named(data)}; "
            "matchups.read reads a file, and matchups.parse text"
        )
    if type(data) is np.ndarray and data.ndim == 2 and names is None:
        return Lines(lambda: data)
    lines = list(data.to_numpy() if hasattr(data, "to_numpy") else data)
    if lines and all(isinstance(line, Mapping) for line in lines):
        return _from_records(lambda: lines)
    if not all(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, lines))):
        raise InputError("each line of a table of results must be a list or a tuple")
    if names is not None:
        given = list(names)
        check_name_count(len(given), spare)
        if any(len(line) != len(given) for line in [lines, *lines]):
            raise InputError(f"with {len(given):,} names, a chart has as many rows and columns")
        lines = [["", *given], *([name, *line] for name, line in zip(given, lines, strict=True))]
    return Lines(lambda: lines)


def _from_frame(frame: Any) -> Lines:
    """An index that only counts the rows is no column, unless the columns count as well."""
    counts = frame.index.nlevels == 1 and frame.index.dtype.kind in "iu"
    has_index = not counts or set(frame.index[:_HEAD]) == set(frame.columns)
    levels = range(frame.index.nlevels if has_index else 0)
    header = [*(frame.index.names[level] for level in levels), *frame.columns]
    columns = [frame.index.get_level_values(level) for level in levels]
    columns += [frame.iloc[:, j] for j in range(frame.shape[1])]
    is_headed = has_index or list(frame.columns) != list(range(frame.shape[1]))
    cells = [column.to_numpy() for column in columns]
    return Lines(lambda: chain([header] * is_headed, zip(*cells, strict=True)))


def _from_mapping(data: Mapping[Any, Any]) -> Lines:
    """`{(a, b): result}`, `{a: {b: result}}`, or a log's columns by their headings."""
    if all(isinstance(key, tuple) for key in data):
        spread = {key: x if isinstance(x, tuple | list) else [x] for key, x in data.items()}
        return from_python([(*key, *results) for key, results in spread.items()])
    if all(isinstance(row, Mapping) for row in data.values()):
        names = list(dict.fromkeys(chain(data, *data.values())))
        check_name_count(len(names), MOST_EXTRAS)
        cells = [[data.get(a, {}).get(b) for b in names] for a in names]
        return from_python(cells, names, MOST_EXTRAS)
    lengths = {len(x) if hasattr(x, "__len__") else -1 for x in data.values()}
    if len(lengths) > 1 or -1 in lengths:
        raise InputError("a mapping must hold a mapping for each name, or columns of one length")
    return Lines(lambda: chain([list(data)], zip(*data.values(), strict=True)))
