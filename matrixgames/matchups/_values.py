"""What the cells of a chart, or of a log's column of results, stand for."""

import re
from collections.abc import Collection, Mapping, Sequence
from math import gcd
from statistics import fmean
from typing import NamedTuple

from matrixgames._cells.options import option
from matrixgames._cells.spelling import CellError, is_number, read_payoffs, read_record
from matrixgames.errors import InputError
from matrixgames.matchups._tally import Reading, Tally

SCALES = {"rates": 1, "percents": 100, "tenths": 10}

_DESCRIPTIONS = {
    "rates": "win rates",
    "percents": "per cents",
    "tenths": "scores out of ten",
    "winnings": "winnings",
    "wins": "numbers of wins",
}
_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d*)?(?:e[+-]?\d\d?)?")
_SLASHED = re.compile(
    r"(\d{1,9}(?:[.,]\d{1,9})?) ?%? ?(?:/|of) ?(\d{1,9}(?:[.,]\d{1,9})?) ?%?(?: ?\([\d.,]+ ?%\))?"
)
_WITH_COUNT = re.compile(
    r"(.{1,30}?) ?\((?:n ?= ?)?(\d{1,9}|\d{1,3}(?:,\d{3})+)(?: games?)?\)", re.I
)
_LETTERED = re.compile(r"(?:[\s,/-]*+(?:\d{1,9} ?[wldt]|[wldt] ?\d{1,9})){2,3}", re.IGNORECASE)
_SIGNED = re.compile(r"\+(\d{1,9}) ?(?:=(\d{1,9}) ?[-−](\d{1,9})|[-−](\d{1,9}) ?=(\d{1,9}))")
_AFTER_SCORE = re.compile(r"(?<=\d) ?(?:\(\d+[-–:]\d+\)|\(?(?:a\.?e\.?t\.?|ot|so)\)?)$", re.I)
"""The score at half time, or a mark for extra time."""


class Entry(NamedTuple):
    first: str
    second: str
    text: str
    """The first name's result."""
    games: float | None = None
    copies: int = 1


def is_result(text: str) -> bool:
    return is_number(text) or bool(read_counts(text) or _SLASHED.fullmatch(text) or _counted(text))


def read_numbers(texts: Collection[str], reading: Reading, delimiter: str) -> dict[str, float]:
    has_points = reading.decimal != "," and delimiter != ";"
    if not texts or (has_points and all(map(_PLAIN.fullmatch, texts))):
        return {text: float(text) for text in texts}
    try:
        if wrong := next((text for text in texts if not is_number(text)), None):
            raise InputError(f"{wrong[:40]!r} is not a number")
        exact = read_payoffs(texts, reading.decimal or _evident_mark(texts), delimiter)
        return {text: float(number) for text, number in exact.items()}
    except CellError as error:
        raise type(error.problem)(f"a cell {error.problem}") from None
    except OverflowError:
        raise InputError("a number is beyond the range of floats") from None


def _evident_mark(texts: Collection[str]) -> str | None:
    """A result is never a pair of payoffs, so 6,5 is six and a half."""
    return "," if any(re.fullmatch(r"-?\d+,\d\d?", text) for text in texts) else None


def add_entries(
    tally: Tally,
    entries: Sequence[Entry],
    reading: Reading,
    delimiter: str,
    own: Sequence[str] = (),
) -> str:
    """Add them to the tally, and say what they were. `own` holds the cells of the diagonal."""
    texts = dict.fromkeys(entry.text for entry in entries)
    if wrong := next((text for text in texts if not is_result(text)), None):
        entry = next(entry for entry in entries if entry.text == wrong)
        raise InputError(f"{_named(entry)} is {wrong[:40]!r}, which is no result")
    records = {text: record for text in texts if (record := read_counts(text))}
    slashed = {text: match for text in texts if (match := _SLASHED.fullmatch(text))}
    parts = {t: tuple(float(n.replace(",", ".")) for n in m.groups()) for t, m in slashed.items()}
    plain = [entry for entry in entries if entry.text not in records and entry.text not in parts]
    if parts and not records and not _are_fractions(parts, bool(plain)):
        return _add_slashed(tally, entries, parts, reading)
    if records:
        by_pair = {entry[:2]: records[entry.text] for entry in entries if entry.text in records}
        if reading.kind is None and len(by_pair) == len(entries) and has_return_games(by_pair):
            advice = option("kind", "scores")
            tally.notes.append(f"If each record is the score of one game, give {advice}.")
        return _add_records(tally, entries, _in_order(records, entries), reading, "records")
    return _add_numbers(tally, entries, reading, delimiter, own)


def _named(entry: Entry) -> str:
    return f"the result of {entry.first!r} against {entry.second!r}"


def read_counts(text: str) -> tuple[float, ...] | None:
    """Wins and losses, and perhaps draws. A fourth number marks an order that is certain."""
    if _PLAIN.fullmatch(text):
        return None
    if signed := _SIGNED.fullmatch(text):
        return int(signed[1]), int(signed[3] or signed[4]), int(signed[2] or signed[5]), 0
    if _LETTERED.fullmatch(text):
        counts = zip(
            re.findall("[wld]", text.lower().replace("t", "d")),
            re.findall(r"\d+", text),
            strict=True,
        )
        named = dict(counts)
        return *(int(named.get(letter, 0)) for letter in "wld"), 0
    record = read_record(_AFTER_SCORE.sub("", text))
    return tuple(map(float, record)) if record else None


def _counted(text: str) -> tuple[str, float] | None:
    """The parts of "60% (n=20)"."""
    match = _WITH_COUNT.fullmatch(text) if text.endswith(")") else None
    return (match[1], float(match[2].replace(",", ""))) if match and is_number(match[1]) else None


def _mirror_images(
    cells: dict[str, tuple[float, ...]], entries: Sequence[Entry]
) -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
    given = {entry[:2]: cells[entry.text] for entry in entries if entry.text in cells}
    return [(cell, given[b, a]) for (a, b), cell in given.items() if (b, a) in given]


def may_be_score(text: str) -> bool:
    """Unlike "5-3-2" or "5W 3L", which can only count games."""
    return len(read_counts(text) or ()) == 2


def has_return_games(records: Mapping[tuple[str, str], Sequence[float]]) -> bool:
    """Do the two orders of most pairs differ in their totals, as the scores of a season do?"""
    agree = [sum(r) == sum(records[b, a]) for (a, b), r in records.items() if (b, a) in records]
    return 2 * sum(agree) < len(agree)


def _in_order(
    records: dict[str, tuple[float, ...]], entries: Sequence[Entry]
) -> dict[str, tuple[float, ...]]:
    """Three counts are wins, losses and draws, unless mirror cells show draws in the middle."""
    images = [pair for pair in _mirror_images(records, entries) if len(pair[0]) == 3]
    middle = sum(one == other[::-1] for one, other in images)
    last = sum((one[1], one[0], one[2]) == other for one, other in images)
    if middle <= last:
        return records
    return {text: (r[0], r[2], r[1]) if len(r) == 3 else r for text, r in records.items()}


def _are_fractions(parts: dict[str, tuple[float, ...]], has_others: bool) -> bool:
    """1/2 and 2/3 are plain numbers, unlike 60/40, 7/3 or 12/20."""
    if any(not is_number(text) or "%" in text for text in parts):
        return False
    is_reduced = all(a % 1 == b % 1 == 0 and gcd(int(a), int(b)) == 1 for a, b in parts.values())
    is_proper = all(a < b for a, b in parts.values())
    return is_reduced and (has_others or is_proper) and not _is_split(parts)


def _is_split(parts: dict[str, tuple[float, ...]]) -> bool:
    totals = {a + b for a, b in parts.values()} - {0}
    return any(all(abs(total - whole) <= whole / 50 for total in totals) for whole in (10, 100))


def _add_slashed(
    tally: Tally, entries: Sequence[Entry], parts: dict[str, tuple[float, ...]], reading: Reading
) -> str:
    if _is_split(parts) and reading.kind != "wins":
        return _add_records(tally, entries, parts, Reading("rates"), "splits")
    if any(a > b for a, b in parts.values()):
        return _add_records(tally, entries, parts, reading, "wins/losses")
    records: dict[str, tuple[float, ...]] = {t: (a, b - a) for t, (a, b) in parts.items()}
    return _add_records(tally, entries, records, reading, "wins out of games")


def _add_records(
    tally: Tally,
    entries: Sequence[Entry],
    records: dict[str, tuple[float, ...]],
    reading: Reading,
    what: str,
) -> str:
    if reading.kind == "winnings":
        raise InputError(f"the results are {what}, not winnings")
    tally.is_counted = reading.kind not in SCALES or all(e.games is not None for e in entries)
    for entry in entries:
        if entry.text not in records:
            example = next(iter(records))
            raise InputError(
                f"{_named(entry)} is {entry.text!r}, unlike others such as {example!r}"
            )
        won, lost, drawn = (*records[entry.text], 0)[:3]
        if reading.kind == "scores":
            won, lost, drawn = won > lost, won < lost, won == lost
        if reading.kind not in SCALES:
            tally.add_record(*entry[:2], *(entry.copies * count for count in (won, lost, drawn)))
        elif total := won + lost + drawn:
            tally.add_result(*entry[:2], (won + drawn / 2) / total, _weight(entry, tally))
    if triple := max((text for text in records if len(records[text]) == 3), default=None):
        won, lost, drawn = records[triple]
        tally.notes.append(f"{triple!r} is read as {won:g} won, {lost:g} lost, {drawn:g} drawn.")
    return "scores of single games" if reading.kind == "scores" else what


def _weight(entry: Entry, tally: Tally) -> float:
    return entry.copies * (entry.games if tally.is_counted and entry.games is not None else 1)


def _add_numbers(
    tally: Tally, entries: Sequence[Entry], reading: Reading, delimiter: str, own: Sequence[str]
) -> str:
    entries = [
        entry._replace(text=both[0], games=both[1]) if (both := _counted(entry.text)) else entry
        for entry in entries
    ]
    texts = dict.fromkeys(entry.text for entry in entries)
    signed = ["%" in text for text in texts]
    bare = {text: text.replace("%", "").strip() for text in texts}
    numbers = read_numbers(set(bare.values()), reading, delimiter)
    values = [numbers[bare[entry.text]] for entry in entries]
    kind = reading.kind or _kind(entries, values, any(signed), own)
    if kind == "scores":
        raise InputError("a score takes two numbers, such as 3-1 or two columns")
    if kind == "wins":
        for entry, value in zip(entries, values, strict=True):
            lost = 0 if entry.games is None else entry.games - value
            tally.add_record(*entry[:2], entry.copies * value, entry.copies * lost, 0)
        return _DESCRIPTIONS[kind]
    if kind == "winnings":
        tally.even = 0.0
        tally.is_counted = sum(entry.copies for entry in entries) >= 2 * len(
            {e[:2] for e in entries}
        )
    else:
        tally.is_counted = all(entry.games is not None for entry in entries)
    scale = 100 if any(signed) and kind in SCALES else SCALES.get(kind, 1)
    zeros = {entry[:2] for entry, value in zip(entries, values, strict=True) if not value}
    for entry, value in zip(entries, values, strict=True):
        if kind in SCALES and not 0 <= value <= scale:
            raise InputError(f"{_named(entry)} is {entry.text}, not between 0 and {scale}")
        is_filler = kind in SCALES and not value and entry[1::-1] in zeros and not entry.games
        weight = _weight(entry, tally) if kind in SCALES else entry.copies * (entry.games or 1)
        tally.add_result(*entry[:2], value / scale, 0 if is_filler else weight)
    if kind == "winnings" and any(entry.games for entry in entries):
        tally.is_counted = False  # a mean hides how much single games vary
    return _DESCRIPTIONS[kind]


def _kind(
    entries: Sequence[Entry], values: list[float], is_signed: bool, own: Sequence[str]
) -> str:
    """The scale on which the two orders of a pair add up, or else the only likely one."""
    if min(values, default=0) < 0:
        return "winnings"
    if is_signed:
        return "percents"
    given = {entry[:2]: value for entry, value in zip(entries, values, strict=True)}
    sums = [v + given[b, a] for (a, b), v in given.items() if (b, a) in given and v + given[b, a]]
    highest, is_whole = max(values, default=0), all(2 * value % 1 == 0 for value in values)
    for kind, scale in SCALES.items():
        is_even = bool(own) and all(map(_PLAIN.fullmatch, own)) and float(own[0]) == scale / 2
        slack = scale / (5 if not is_whole else 10 if scale == 100 else 20)
        adds_up = bool(sums) and all(abs(total - scale) <= slack for total in sums)
        if highest <= scale and (is_even or adds_up):
            return kind
    if highest <= 1 and not (is_whole and sums):
        return "rates"
    if not sums and 25 <= fmean(values) <= 75 and highest <= 100:
        return "percents"
    if not sums and 3 <= fmean(values) <= 7 and highest <= 10:
        return "tenths"
    may_be_percents = bool(sums) and min(sums) >= 50 and max(sums) <= 120
    if sums and is_whole and not may_be_percents and (own or len(given) == len(entries)):
        return "wins"
    raise InputError(
        f"the results, from {min(values):g} to {highest:g}, may be of several kinds; give "
        f"{option('kind', 'percents')}, or tenths, wins or winnings"
    )
