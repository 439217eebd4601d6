"""Logs that are no tables: games in PGN, and results as people type them."""

import re
from collections.abc import Iterator

_TAG = re.compile(r'\[(\w+) +"((?:[^"\\\n]|\\.)*+)" *\]')
_TAG_SECTION = re.compile(rf"(?:{_TAG.pattern}[ \t]*+\n?)++")
_PGN_COLUMNS = ["White", "Black", "Result"]

_LEAD = r"(?:(?:\d[\d./-]{5,10}|\d\d?:\d\d|\d{1,3}\))[,:]? ++){0,2}+"
_NAME = r"(?=[\d. ]{0,9}[^\W\d])\S{1,60}?(?: (?![-–:]? ?\d+[-–:]\d)\S{1,60}?){0,7}?"
_SCORE = r"(?P<score>1/2-1/2|[\d½]{1,9} ?[-–:] ?[\d½]{1,9}|P-P)"
_REMARK = r"(?: +\([^()]*\))?"
_SENTENCES = [
    re.compile(f"{_LEAD}(?P<first>{_NAME}){middle}(?P<second>{_NAME}){end}{_REMARK}")
    for middle, end in (
        (f" +{_SCORE} +", ""),
        (r" +(?:vs?\.?|[-–]) +", f":? +{_SCORE}"),
        (r" (?P<score>beats?|defeats|def\.|lost to|loses to) ", ""),
    )
]
_LONGEST_SENTENCE = 200


def is_pgn(text: str) -> bool:
    section = _TAG_SECTION.search(text[:10_000])
    return section is not None and set(_PGN_COLUMNS) <= dict(_TAG.findall(section[0])).keys()


def pgn_lines(text: str) -> Iterator[list[str]]:
    """A header, then each game's players and result. PGN calls an unknown player "?"."""
    yield _PGN_COLUMNS
    for section in _TAG_SECTION.finditer(text):
        tags = dict(_TAG.findall(section[0]))
        cells = (tags.get(column, "?") for column in _PGN_COLUMNS)
        yield ["" if cell == "?" else re.sub(r"\\(.)", r"\1", cell) for cell in cells]


def are_sentences(sample: list[str]) -> bool:
    """Are most lines like "Man City 2-1 Luton", with some name on either side?"""
    games = [cells for cells in map(sentence_cells, sample) if cells[1:]]
    firsts, seconds = ({cells[side] for cells in games} for side in (0, 1))
    return 2 * len(games) > len(sample) and bool(firsts & seconds)


def sentence_cells(line: str) -> list[str]:
    """The two names and the result, or else the whole line."""
    line = line.replace("\u00a0", " ").strip()
    for pattern in _SENTENCES if len(line) <= _LONGEST_SENTENCE else ():
        if match := pattern.fullmatch(line):
            return list(match.group("first", "second", "score"))
    return [line]
