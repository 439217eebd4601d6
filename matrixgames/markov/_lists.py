"""Files that name both states of each transition: one a line, or as nested JSON."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from unicodedata import normalize

from matrixgames._cells.delimited import split
from matrixgames._cells.grid import Grid, Layout, Row
from matrixgames._cells.load import without_comments
from matrixgames._cells.options import Options, check_cell_count
from matrixgames._cells.spelling import MachineNumber, is_number, is_text
from matrixgames.errors import InputError
from matrixgames.markov._tables import Cells, listed_cells

_HEADINGS = [
    re.compile(rf"(?:{words})(?:[ _-]?(?:state|node|id))?", re.IGNORECASE)
    for words in (
        "from|source|src|origin|start|current|state|i|row",
        "to|target|dst|dest|destination|end|next|j|col|column",
        r"(?:transition[ _])?(?:p|pr|prob|probability|chance|weight|value|share)(?: ?\(?%\)?)?",
    )
]
_ARROW = re.compile(r"-+>|=>|→")
_WORD = re.compile(r'"[^"]*"|\S+')
_TARGET_AND_CHANCE = re.compile(
    r"(.*?[^\s:=,;|])[\s:=,;|]++[(\[]?(?:p ?= ?)?([-.\d][-\d.,/eE]*+ ?%?)[)\]]?[\s;,]*+"
)
_LONGEST_LINE = 1000
_MOST_TITLES = 5
_MOST_COLUMNS = 8


class _Nested(Grid):
    def place(self, row: Row, index: int) -> str:
        return f"the chance from {row.cells[0]!r} to {row.cells[1]!r}"


def text_as_list(text: str, options: Options) -> Grid | None:
    """The grid that the text has if it is a list. A table's reader expects one label a line."""
    if nested := _nested_json(without_comments(text)):
        return nested
    if options.delimiter not in (None, " ") or re.match(r"\s*[\[{(]|\"?sep=", text):
        return None
    if worded := _worded_lines(text):
        return worded
    lines = [line for line in text[-_LONGEST_LINE:].split("\n") if line.strip()]
    for mark in "\t;|,":
        if any(2 <= line.count(mark) <= _MOST_COLUMNS for line in lines[-3:]):
            with suppress(InputError):
                return split(text, replace(options, delimiter=mark))
    return None


def _worded_lines(text: str) -> Grid | None:
    """Lines such as "a -> b: 0.5" or "a b 0.5"."""
    check_cell_count(text.count("\n"))
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(("#", "//")):
            continue
        if cells := _three_parts(line) if len(line) < _LONGEST_LINE else None:
            rows.append(Row(number, [cell.strip().strip('"') for cell in cells]))
        elif number > _MOST_TITLES or any(
            row.cells[1:] and is_number(row.cells[2]) for row in rows
        ):
            return None
        else:
            rows.append(Row(number, [line]))
    return Grid(rows, " ") if any(row.cells[1:] for row in rows) else None


def _three_parts(line: str) -> Sequence[str] | None:
    source, *rest = _ARROW.split(line, maxsplit=1)
    if rest:
        found = _TARGET_AND_CHANCE.fullmatch(rest[0])
        return found and (source, found[1], found[2])
    words = _WORD.findall(line.replace(" %", "%"))
    is_delimited = any(re.search(r"[,;|]", word) and word[0] != '"' for word in words[:2])
    return words if len(words) == 3 and not is_delimited and "\t" not in line else None


def _nested_json(text: str) -> Grid | None:
    """{"state": {"next state": probability}}, perhaps under the key "transitions"."""
    if not text.lstrip().startswith("{"):
        return None
    try:
        document = json.loads(
            text, parse_int=MachineNumber, parse_float=MachineNumber, object_pairs_hook=tuple
        )
    except (ValueError, RecursionError):
        return None
    members = dict(document)
    inner = members.get("transitions")
    document = inner if isinstance(inner, tuple) else document
    if not document or not all(row is None or _are_pairs(row) for _, row in document):
        return None
    if isinstance(start := members.get("start"), str):
        document = sorted(document, key=lambda member: member[0] != start)
    rows = [
        Row(number, [state, after, chance if isinstance(chance, str) else str(chance or 0)])
        for number, (state, row) in enumerate(document, 1)
        for after, chance in row or [(state, 0)]
    ]
    return _Nested(rows, ",")


def _are_pairs(row: object) -> bool:
    """An object, or a list such as [["next state", 0.5], ...]."""
    if type(row) is not list:
        return type(row) is tuple
    return all(type(pair) is list and len(pair) == 2 and type(pair[0]) is str for pair in row)


def transition_list(grid: Grid, options: Options, *, if_evident: bool) -> Cells | None:
    """The grid's lines as transitions, if they have that shape.

    It is evident unless they are few and all numbers, as a small matrix is too.
    """
    rows = [row for row in grid.rows if any(row.cells)]
    if isinstance(grid, _Nested):
        return _transitions(grid, rows, [0, 1, 2], options)
    if any(grid.labels or ()):
        return None
    if rows[1:] and rows[-1].number > rows[-2].number + 1 and _is_remark(_filled(rows[-1])):
        rows.pop()
    for index, row in enumerate(rows[:-1][:_MOST_TITLES]):
        could_be_matrix = len(rows) == index + 4 and all(map(is_number, rows[-1].cells))
        if (places := _named_columns(row.cells)) and not (if_evident and could_be_matrix):
            return _transitions(grid, rows[index + 1 :], places, options)
    first = next((n for n, row in enumerate(rows) if _is_transition(row)), len(rows))
    titles, rows = rows[:first], rows[first:]
    is_table = any(_filled(row)[2:] and any(map(is_number, row.cells)) for row in titles)
    if is_table or not rows or any(len(_filled(row)) != 3 for row in rows):
        return None
    places = [place for place, cell in enumerate(rows[0].cells) if cell]
    states = [_filled(row)[:2] for row in rows]
    if any(_filled(row)[1:] and row.cells[places[0] :][:1] == [""] for row in titles + rows):
        return None  # a matrix's corner, or its blank for 0
    if not any(is_text(target) for _, target in states):
        is_evident = len(rows) > 4 and not any(_filled(row)[1:] for row in titles)
        if (if_evident and not is_evident) or not all(map(str.isdecimal, chain(*states))):
            return None
    for row in titles:
        words = _ARROW.sub(" ", " ".join(row.cells)).replace(":", " ").split()
        are_alike = words[1:] and words[0].isdecimal() == words[1].isdecimal()
        if are_alike and words[1] in chain(*states) and (len(words) <= 3 or row.cells[1:]):
            raise InputError(f"{grid.line(row)} names a transition, but not its probability")
    return _transitions(grid, rows, places, options)


def _is_remark(cells: list[str]) -> bool:
    return len(cells) == 1 and len(cells[0].split()) > 2 and not _ARROW.search(cells[0])


def _is_transition(row: Row) -> bool:
    return len(_filled(row)) == 3 and is_number(_filled(row)[2])


def _transitions(grid: Grid, rows: list[Row], places: list[int], options: Options) -> Cells:
    for row in rows:
        for place in places:
            if not "".join(row.cells[place : place + 1]):
                raise InputError(f"{grid.place(row, place)} is empty")
    source, target, chance = places
    cut = [Row(row.number, row.cells[: chance + 1]) for row in rows]
    numbers = Layout(grid, cut, chance, chance + 1).numbers(options.decimal)
    cells = listed_cells(
        (normalize("NFC", row.cells[source]), normalize("NFC", row.cells[target]), number)
        for row, (number,) in zip(rows, numbers, strict=True)
    )
    texts = [row.cells[chance] for row, (number,) in zip(rows, numbers, strict=True) if number]
    # The keys of a JSON object may be a matrix's columns, as pandas saves them.
    return replace(cells, shown=texts.__getitem__, is_directed=not isinstance(grid, _Nested))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _named_columns(header: list[str]) -> list[int] | None:
    """Where the state, the next state and the probability are, if the header names each."""
    found = [[n for n, cell in enumerate(header) if kind.fullmatch(cell)] for kind in _HEADINGS]
    words = {header[places[0]].lower() for places in found if places}
    could_be_states = bool(words & {"start", "end", "i", "j"}) and len(header) > 3
    is_clear = all(len(places) == 1 for places in found) and not could_be_states
    return [places[0] for places in found] if is_clear else None
