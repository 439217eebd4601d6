"""Which column of a transition matrix is which row's state."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product, takewhile
from typing import Any, NamedTuple
from unicodedata import normalize

from matrixgames._runtime.display import named
from matrixgames._runtime.labels import listing
from matrixgames.errors import InputError

_SIDE = re.compile(r"\A\s*(?i:(from)|to)(?:[\s_:.=>→-]+|(?<=[a-z])(?=[A-Z\d]))(?=\S)")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_MOST_NAMED = 6
_MOST_COMPARED = 2500


class Matching(NamedTuple):
    states: list[Any]
    """Those of the rows, and then those that have only a column."""
    of_columns: list[int]
    notes: list[str]


def some(states: Sequence[Any]) -> str:
    return listing([named(state) for state in states[:_MOST_NAMED]], len(states))


def distinct(labels: Sequence[Any]) -> Sequence[Any]:
    try:
        counts = Counter(labels)
    except TypeError as error:
        raise InputError(f"labels must be a list of hashable states ({error})") from None
    if len(counts) < len(labels):
        raise InputError(f"two states are labelled {named(counts.most_common(1)[0][0])}")
    return labels


def side(labels: Sequence[Any] | None) -> str | None:
    """The word "from" or "to", if most labels start with it."""
    found = (_SIDE.match(label) if isinstance(label, str) else None for label in labels or [None])
    words = Counter(match and ("from" if match[1] else "to") for match in found)
    word, count = words.most_common(1)[0]
    return word if 2 * count > words.total() else None


def match_labels(rows: Sequence[Any], columns: Sequence[Any], *, by_name: bool) -> Matching:
    """By name. If no name fits, a square table is matched by position, unless `by_name`."""
    given, is_square = distinct(rows), len(rows) == len(distinct(columns))
    if side(rows) != side(columns):
        by_name |= bool(side(rows) and side(columns))
        rows, columns = distinct(without_side(rows)), distinct(without_side(columns))
    row_of: dict[int, int] = {}
    for spell in (repr, str, _plain):
        _pair_off(list(map(spell, rows)), list(map(spell, columns)), row_of)
    notes = []
    if not row_of and not by_name:
        row_of = next(filter(None, _loose_matches(rows, columns)), {})
        how = "by the parts of their labels that agree"
        if not row_of and is_square:
            row_of, how = {place: place for place in range(len(rows))}, "by position"
        pairs = [f"{named(columns[c])} is {named(rows[r])}" for c, r in sorted(row_of.items())[:3]]
        notes = [
            f"No column is labelled like a row, so they are paired {how}: "
            f"{listing(pairs, len(row_of))}."
        ] * bool(row_of)
    matched = set(row_of.values())
    spare = [column for column in range(len(columns)) if column not in row_of]
    only_columns = [columns[column] for column in spare]
    only_rows = [row for place, row in enumerate(rows) if place not in matched]
    _check_no_misprint(only_rows, only_columns)
    if only_rows and only_columns and not by_name:
        notes.append(f"No column is labelled like {some(only_rows)}, so nothing leads there.")
    if is_square and not spare and all(str(row).lower().startswith("from ") for row in given):
        rows = given  # a phrase names its state as it stands
    row_of |= {column: state for state, column in enumerate(spare, len(rows))}
    return Matching([*rows, *only_columns], [row_of[c] for c in range(len(columns))], notes)


def without_side(labels: Sequence[Any]) -> Sequence[Any]:
    if (word := side(labels)) is None:
        return labels
    return [_SIDE.sub("", each, count=1) if side([each]) == word else each for each in labels]


def _plain(label: object) -> str:
    text = re.sub(r"^(from|to) |(?<=\d)\.0+$", "", normalize("NFKC", str(label)).strip().casefold())
    return re.sub(r"(?<=\w)[\s_.-]+(?=[^\W\d])|(?<=[^\W\d])[\s_.]+", "", text)


def _pair_off(rows: list[str], columns: list[str], row_of: dict[int, int]) -> dict[int, int]:
    """Add the spellings that just one unpaired row and one unpaired column have."""
    taken = set(row_of.values())
    free_rows = {n: text for n, text in enumerate(rows) if n not in taken}
    free_columns = {n: text for n, text in enumerate(columns) if n not in row_of}
    in_rows, in_columns = Counter(free_rows.values()), Counter(free_columns.values())
    places = {text: row for row, text in free_rows.items()}
    for column, text in free_columns.items():
        if in_rows[text] == in_columns[text] == 1:
            row_of[column] = places[text]
    return row_of


def _loose_matches(rows: Sequence[Any], columns: Sequence[Any]) -> Iterator[dict[int, int]]:
    """As of "Rain today" with "Rain tomorrow", and then of "Rain" with "R". All rows must match."""
    shortest = min(len(_plain(label)) for label in (*rows, *columns))
    spellings: list[Callable[[Sequence[Any]], list[str]]] = [
        _without_shared_words,
        lambda labels: [_plain(label)[:shortest] for label in labels],
    ]
    for spell in spellings if len(rows) > 1 else ():
        row_of = _pair_off(spell(rows), spell(columns), {})
        # Numbers that differ by an offset, such as 1, 2, 3 and V0, V1, V2, match only in part.
        yield row_of if len(row_of) == len(rows) else {}


def _without_shared_words(labels: Sequence[Any]) -> list[str]:
    phrases = [_WORD.findall(str(label).casefold()) for label in labels]
    for _ in ("start", "end"):
        shared = takewhile(lambda words: len(set(words)) == 1, zip(*phrases, strict=False))
        count = len(list(shared))
        phrases = [words[count:][::-1] for words in phrases]
    return [" ".join(words) for words in phrases]


def _check_no_misprint(only_rows: list[Any], only_columns: list[Any]) -> None:
    """A misprint would make two states of one: a start, and an ending."""
    if len(only_rows) * len(only_columns) > _MOST_COMPARED:
        return
    for row, column in product(only_rows, only_columns):
        one, other = sorted((_plain(row)[:100], _plain(column)[:100]), key=len)
        is_alike = SequenceMatcher(None, one, other).ratio() >= 0.8 or (
            len(one) > 3 and sorted(one) == sorted(other)
        )
        is_opposite = len(other) > len(one) + 1 and other.endswith(one)
        is_numbered = re.findall(r"\d+|\b\w$", str(row)) != re.findall(r"\d+|\b\w$", str(column))
        if is_alike and not is_opposite and not is_numbered and re.search(r"[^\W\d]", one):
            raise InputError(
                f"nothing leads to {named(row)} and nothing leaves {named(column)}; if they are "
                f"one state, spell them alike, and if not, let {named(column)} lead to itself"
            )
