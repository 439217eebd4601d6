"""A log: a line for each game, or for each pair of names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from matrixgames._cells.chart import is_no_result, name_key
from matrixgames._cells.options import option
from matrixgames._cells.spelling import is_number, read_record
from matrixgames._runtime.memory import require_memory
from matrixgames.errors import InputError
from matrixgames.matchups._columns import DRAWS, FIRST, GOALS, LOSSES, SECOND, WINS, Plan, words
from matrixgames.matchups._lines import Lines
from matrixgames.matchups._tally import Reading, Tally, check_name_count, some
from matrixgames.matchups._values import (
    Entry,
    add_entries,
    has_return_games,
    is_result,
    may_be_score,
    read_counts,
    read_numbers,
)

_SPELLINGS = (
    dict.fromkeys(["1-0", "true", "yes", ">", "beat", "beats", "def.", "defeats", "victory"], 1.0)
    | dict.fromkeys(["0-1", "false", "no", "<", "lost to", "loses to", "defeat"], 0.0)
    | dict.fromkeys(["1/2-1/2", "½-½", "0.5-0.5", "=", "x", "both", "neither", "equal"], 0.5)
)
_UNPLAYED = re.compile(
    r"p ?[-–:] ?p|ppd|vs\.?|(?:match )?(?:postponed|cancell?ed|abandoned|void|scheduled)", re.I
)
_LINES_BETWEEN_CHECKS, _BYTES_A_LINE = 2**17, 380


class _Line(NamedTuple):
    first: str
    second: str
    result: str = ""
    won: str = ""
    lost: str = ""
    drawn: str = ""
    games: str = ""


def add_log(tally: Tally, source: Lines, plan: Plan, reading: Reading) -> str:
    """Add its lines to the tally, and say what they were."""
    lines = _named_lines(tally, source, plan, set(reading.ignore))
    counts = set(filterfalse(_is_unplayed, {text for line in lines for text in line[3:]}))
    if "won" not in plan.roles:  # a column of draws may hold flags
        counts = set(filterfalse(is_no_result, {line.games for line in lines}))
    numbers = read_numbers(counts, reading, source.delimiter)
    used = ", ".join(map(plan.title, plan.roles.values()))
    unused = [h for j, h in enumerate(plan.headings) if h and j not in plan.roles.values()]
    tally.notes.append(f"Columns used: {used}." + f" Left out: {some(unused)}." * bool(unused))
    has_results = "won" in plan.roles or "result" in plan.roles
    is_unowned = has_results and not reading.columns and plan.side_of_results() is None
    if "won" in plan.roles:
        if is_unowned:
            _check_whose_results({"1"}, plan)
        return _add_counts(tally, _finished(tally, lines), numbers, plan, reading)
    if not has_results:
        _add_games(
            tally, lines, {line: 0.5 if _is_flagged(line.drawn) else 1 for line in lines}, numbers
        )
        return "games, the winner first"
    lines, heading = _finished(tally, lines), plan.words("result")
    if reading.kind is None and "wins" in heading and all(x.result.isdigit() for x in lines):
        reading = replace(reading, kind=None if _has_repeats(lines) else "wins")
    if is_unowned:
        texts = {x.result for x in lines if name_key(x.result) not in map(name_key, x[:2])}
        _check_whose_results(texts, plan)
    are_losses = bool(heading & {"loser", "lost", "loss", "losses"}) and not heading & WINS
    are_losses &= not heading & {"profit", "gain"}
    if (outcomes := _outcomes(lines, plan, reading)) is not None:
        if are_losses:
            outcomes = {line: 1 - outcome for line, outcome in outcomes.items()}
        _add_games(tally, lines, outcomes, numbers)
        return "games"
    if are_losses:
        lines = {x._replace(first=x.second, second=x.first): n for x, n in lines.items()}
    if reading.kind is None and any(map(may_be_score, {line.result for line in lines})):
        records = {line: read_counts(line.result) or () for line in lines}
        reading = replace(reading, kind=_wins_or_scores(lines, records, plan))
    elif reading.kind is None and heading & {"margin", "winnings", "profit", "gain"}:
        reading = replace(reading, kind="winnings")
    entries = [Entry(*line[:3], numbers.get(line.games), copies) for line, copies in lines.items()]
    return add_entries(tally, entries, reading, source.delimiter)


def _named_lines(tally: Tally, source: Lines, plan: Plan, ignore: set[str]) -> dict[_Line, int]:
    """Each distinct line with its number of copies."""
    roles = [role for role in _Line._fields if role in plan.roles]
    header = tuple(plan.headings[plan.roles[role]] for role in roles) if plan.headings else None
    lines: Counter[_Line] = Counter()
    names, keys, nameless = set[str](), set[str](), 0
    counted = source.count([plan.roles[role] for role in roles], plan.start)
    for done, (cells, copies) in enumerate(counted):
        if done % _LINES_BETWEEN_CHECKS == 0:
            require_memory(_BYTES_A_LINE * len(lines), f"a log of {len(lines):,} different lines")
        first, second = cells[:2]
        if not first or not second or (first.lower() in ("draw", "tie") and first == second):
            nameless += copies * any(cells)
        elif cells != header and ignore.isdisjoint(cells[:2]):  # joined files repeat the header
            is_new = first not in names or second not in names
            if is_new and not any(map(_is_unplayed, cells[2:4])):
                names.update(cells[:2])
                keys.update(map(name_key, cells[:2]))
                check_name_count(len(keys))
            lines[_Line(**dict(zip(roles, cells, strict=True)))] += copies
    if plan.wide_titles:
        tally.notes.append(f"Left out lines above the header: {plan.wide_titles}.")
    if nameless:
        tally.notes.append(f"Left out lines without two names: {nameless:,}.")
    return lines


def _finished(tally: Tally, lines: dict[_Line, int]) -> dict[_Line, int]:
    def is_open(line: _Line) -> bool:
        is_blank = line.result.lower() not in _SPELLINGS and _is_unplayed(line.result)
        return is_blank and line.result not in line[:2] and all(map(_is_unplayed, line[3:6]))

    kept = {line: copies for line, copies in lines.items() if not is_open(line)}
    if missing := sum(lines.values()) - sum(kept.values()):
        tally.notes.append(f"Left out lines without a result: {missing:,}.")
    return kept


def _is_unplayed(cell: str) -> bool:
    return is_no_result(cell) or bool(_UNPLAYED.fullmatch(cell))


def _check_whose_results(texts: set[str], plan: Plan) -> None:
    """Under "black,white", 1-0 may be a win for either: games differ in who moves first."""
    first, second = plan.words("first"), plan.words("second")
    if not first & (SECOND - {"blue"}) or second & SECOND:
        return
    for text in texts:
        meaning = _by_word(text, plan)
        names_a_side = meaning is not None and _by_word(text, plan.swapped()) == 1 - meaning
        is_in_order = "home" in second and read_record(text)
        if is_number(text) or not (names_a_side or is_in_order or meaning is None):
            one, other = (plan.title(plan.roles[side]) for side in ("first", "second"))
            raise InputError(
                f"the results may be those of {one} or of {other}; name that one first, with "
                f"--columns {one},{other} or --columns {other},{one} (columns=...)"
            )


def _is_flagged(cell: str) -> bool:
    return cell.lower() in ("1", "1.0", "true", "yes", "y", "x") or bool(words(cell) & DRAWS)


def _add_games(
    tally: Tally, lines: dict[_Line, int], outcomes: dict[_Line, float], numbers: dict[str, float]
) -> None:
    for line, copies in lines.items():
        games, outcome = copies * numbers.get(line.games, 1), outcomes[line]
        tally.add_record(
            *line[:2], games * (outcome == 1), games * (outcome == 0), games * (outcome == 0.5)
        )


def _add_counts(
    tally: Tally, lines: dict[_Line, int], numbers: dict[str, float], plan: Plan, reading: Reading
) -> str:
    kind = reading.kind or ("wins" if "lost" not in plan.roles else None)
    if kind is None:
        records = {line: [numbers.get(text, 0) for text in line[3:5]] for line in lines}
        kind = "wins" if "drawn" in plan.roles else _wins_or_scores(lines, records, plan)
    if kind not in ("wins", "scores", "winnings") or (kind != "wins" and "lost" not in plan.roles):
        held = "wins, scores or winnings" if "lost" in plan.roles else "wins out of games"
        raise InputError(f"these two columns of results hold {held}, not {kind}")
    if kind != "wins":  # a blank count of wins is 0, but a blank score is unknown
        whole = {x: n for x, n in lines.items() if x.won in numbers and x.lost in numbers}
        if halves := sum(lines.values()) - sum(whole.values()):
            tally.notes.append(f"Left out lines with only one score: {halves:,}.")
        lines = whole
    if kind == "winnings":
        tally.even, tally.is_counted = 0.0, _has_repeats(lines)
    for line, copies in lines.items():
        won, lost, drawn = (numbers.get(text, 0) for text in line[3:6])
        if "lost" not in plan.roles:
            lost = numbers.get(line.games, -1) - won - drawn
        elif "drawn" not in plan.roles and kind == "wins":
            drawn = max(numbers.get(line.games, 0) - won - lost, 0)
        if kind == "scores":
            won, lost, drawn = won > lost, won < lost, won == lost
        if kind == "winnings":
            tally.add_result(*line[:2], (won - lost) / 2, copies)
        else:
            tally.add_record(*line[:2], copies * won, copies * lost, copies * drawn)
    return {"wins": "wins and losses", "scores": "scores of single games"}.get(kind, kind)


def _has_repeats(lines: dict[_Line, int]) -> bool:
    return len({line[:2] for line in lines}) < sum(lines.values())


def _wins_or_scores(
    lines: dict[_Line, int], records: Mapping[_Line, Sequence[float]], plan: Plan
) -> str:
    """Is 3-1 four games or one?"""
    heading = plan.words("result" if "result" in plan.roles else "won")
    if heading & (WINS | {"record"}):
        return "wins"
    is_score = "score" in heading or ("result" in heading and "lost" in plan.roles)
    is_fixture = "home" in plan.words("first") | plan.words("second")
    if heading & GOALS or is_fixture or (is_score and (plan.is_dated or _has_repeats(lines))):
        return "scores"
    is_season = plan.is_dated or has_return_games({x[:2]: r for x, r in records.items()})
    if not (is_score or is_season or _has_repeats(lines)):
        return "wins"
    raise InputError(
        f"a result such as 3-1 may count games or be the score of one; "
        f"give {option('kind', 'wins')} or {option('kind', 'scores')}"
    )


def _outcomes(lines: Iterable[_Line], plan: Plan, reading: Reading) -> dict[_Line, float] | None:
    """The first name's 1, 1/2 or 0 in each line, if the results are those of single games."""
    texts = {line.result for line in lines}
    says_winner = "winner" in plan.words("result")
    are_numbers = all(is_number(text) or text.lower() == "x" for text in texts)
    if says_winner or not are_numbers:
        draws = {text for text in texts if _by_word(text, plan) == 0.5}
        keys = {name: name_key(name) for name in {name for line in lines for name in line[:3]}}
        named = {
            line: float(keys[line.result] == keys[line.first])
            for line in lines
            if keys[line.result] in (keys[line.first], keys[line.second])
        }
        if named and all(line in named or line.result in draws for line in lines):
            return {line: named.get(line, 0.5) for line in lines}
    meanings = _by_number(texts, says_winner, reading) if are_numbers else None
    if not are_numbers:
        meanings = {text: found for text in texts if (found := _by_word(text, plan)) is not None}
        for line in lines:
            if line.result not in meanings and not is_result(line.result) and line not in named:
                raise InputError(
                    f"the result of {line.first!r} against {line.second!r} is "
                    f"{line.result[:40]!r}, which is neither of them, nor a word like win or draw"
                )
    if meanings is None or len(meanings) < len(texts):
        return None
    return {line: meanings[line.result] for line in lines}


def _by_word(text: str, plan: Plan) -> float | None:
    """From "tie (bothbad)", "model_b", "H", "white wins", "loss" or "1-0"."""
    plain = re.sub("[–−:]", "-", text.lower())
    found = words(text)
    if plain in _SPELLINGS or plain in DRAWS or re.match(r"(?:tie|draw|both)(?![a-z]|-\d)", plain):
        return _SPELLINGS.get(plain, 0.5)
    first, second = plan.words("first"), plan.words("second")
    known = first | second | FIRST | SECOND | WINS | LOSSES | {"player", "side", "is", "better"}
    if (is_result(text) and text not in ("1", "2")) or (len(plain) > 1 and not found <= known):
        return None
    own = [first - second, second - first]
    if len(plain) == 1 and not found & (first | second):
        own = [{word[0] for word in side & (FIRST | SECOND)} for side in own]
    if not found & (own[0] | own[1]):
        own = [FIRST - {"white", "red"}, SECOND - {"black", "blue"}]
    has_side = [bool(found & side) for side in own]
    if has_side[0] != has_side[1]:
        return float(has_side[0] != bool(found & (LOSSES - {"l"})))
    return float(bool(found & WINS)) if found & (WINS | LOSSES) and len(found) == 1 else None


def _by_number(texts: set[str], says_winner: bool, reading: Reading) -> dict[str, float] | None:
    if len(texts) > 9 or reading.kind not in (None, "rates") or any("%" in t for t in texts):
        return None
    values = read_numbers({text for text in texts if text.lower() != "x"}, reading, ",")
    seen = set(values.values())
    if 2 in seen and seen <= {0, 1, 2} and (says_winner or len(values) < len(texts)):
        meaning = {1: 1.0, 2: 0.0, 0: 0.5}
    elif says_winner and seen <= {-1, 0, 1, 2} and reading.kind is None:
        raise InputError(
            f"under 'winner', 1 may stand for either name; give {option('kind', 'rates')} if it is "
            "the first, and swap the names with --columns (columns=...) too if it is the second"
        )
    elif seen <= {0, 0.5, 1}:
        return {text: values.get(text, 0.5) for text in texts}
    elif seen <= {-1, 0, 1}:
        meaning = {1: 1.0, -1: 0.0, 0: 0.5}
    elif seen <= {0, 1, 2} and reading.kind is None:
        raise InputError(
            "the results 0, 1 and 2 may be points or the winner's seat; head the column 'winner' "
            f"if they are seats, or give {option('kind', 'wins')} if they count wins"
        )
    else:
        return None
    return {text: meaning[int(values[text])] if text in values else 0.5 for text in texts}
