"""Which columns of a log hold the names and the results, by their headings and their content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from matrixgames._cells.chart import is_no_result, name_key
from matrixgames._cells.spelling import is_number
from matrixgames.errors import InputError
from matrixgames.matchups._tally import Reading, some
from matrixgames.matchups._values import is_result

DRAWS = {"draw", "draws", "drawn", "drew", "tie", "ties", "tied", "d", "t"}
WINS = {"win", "wins", "won", "winner", "winning", "w", "victories"}
LOSSES = {"loss", "losses", "lost", "lose", "loser", "losing", "l", "defeats"}
FIRST = {"a", "1", "one", "first", "left", "home", "white", "red", "my", "mine", "me", "row", "x"}
SECOND = {"b", "2", "two", "second", "right", "away", "black", "blue", "their", "theirs", "them"}
SECOND |= {"opponent", "opp", "against", "vs", "enemy", "visitor", "column", "y"}

_NAMES = {"player", "p", "team", "model", "deck", "bot", "agent", "fighter", "name", "engine"}
_NAMES |= {"character", "archetype", "hero", "strategy", "id"}
_RATES = {"rate", "winrate", "wr", "pct", "percent", "percentage", "%", "prob", "probability"}
GOALS = {"goals", "points", "pts", "runs", "ft", "fthg", "ftag", "hg", "ag"}
_SCORES = {"score"} | GOALS
_RESULTS = {"result", "outcome", "winner", "ftr", "res", "record", "verdict", "preference"}
_AMOUNTS = {"payoff", "margin", "winnings", "profit", "gain", "value", "reward"} | _SCORES | WINS
_GAMES = {"games", "n", "count", "total", "matches", "played", "battles", "times", "samples"}
_BOOKKEEPING = {"date", "time", "tstamp", "timestamp", "round", "game", "match", "index", "no"}
_BOOKKEEPING |= {"id", "year", "season", "week", "seed", "elo", "rating", "turn", "unnamed"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?-\d\d?-\d{4}.*|\d+([./])\d\d?\1\d+(?: .*)?")
_TITLE_LINES, _MOST_COLUMNS = 50, 200


@dataclass
class Plan:
    start: int
    """The index of the first line of results."""
    headings: list[str]
    """Empty where the log has no header."""
    roles: dict[str, int] = field(default_factory=dict)
    """The column of each of: first, second, result, won, lost, drawn, games."""
    is_dated: bool = False
    wide_titles: int = 0
    """The lines above the log that have cells enough for a game."""

    def title(self, column: int) -> str:
        return self.headings[column] if self.headings and self.headings[column] else str(column + 1)

    def words(self, role: str) -> set[str]:
        return words(self.headings[self.roles[role]]) if self.headings else set()

    def side_of_results(self) -> str | None:
        """The name that their heading mentions, as "home_win" does, or that they stand beside."""
        heading = self.words("result" if "result" in self.roles else "won")
        first, second = self.words("first"), self.words("second")
        sides = ("won", "first"), ("lost", "second")
        is_beside = all(abs(self.roles.get(a, -2) - self.roles[b]) == 1 for a, b in sides)
        if heading & (first - second) or is_beside:
            return "first"
        known = _NAMES | _RATES | _RESULTS | _AMOUNTS | LOSSES | {"is", "did", "by"}
        is_owner = heading <= second | known  # unlike "beat_opponent"
        return "second" if is_owner and heading & (second - first) else None

    def swapped(self) -> "Plan":
        names = {"first": self.roles["second"], "second": self.roles["first"]}
        return replace(self, roles=self.roles | names)


def words(text: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|%", text)}


def plan_log(head: Sequence[list[str]], reading: Reading) -> Plan | None:
    """`head` holds the first lines. None if they are no log."""
    widths = sorted(sum(map(bool, line)) for line in head)
    if not widths or widths[-1] < 2:
        return None
    usual = max(widths[len(widths) // 2], 2)
    lines = list(enumerate(head[:_TITLE_LINES]))
    top = next((i for i, line in lines if _is_header(line, head, reading)), None)
    top = next((i for i, line in lines if sum(map(bool, line)) >= usual), 0) if top is None else top
    width = min(max(map(len, head[top:])), _MOST_COLUMNS)
    padded = [(line + [""] * width)[:width] for line in head[top:]]
    has_header = _is_header(padded[0], padded, reading) or _is_unlike(padded[0], padded[1:])
    plan = Plan(top + has_header, padded[0] if has_header else [])
    plan.wide_titles = sum(sum(map(bool, line)) >= usual for line in head[:top])
    columns = [[line[j] for line in padded[has_header:] if line[j]] for j in range(width)]
    chosen = [_find(plan, name, width) for name in reading.columns]
    pair = chosen[:2] or _name_columns(plan, padded[has_header:], columns, reading)
    if not pair:
        return None
    plan.roles = {"first": pair[0], "second": pair[1]}
    free = [j for j in range(width) if j not in pair and plan.title(j) not in reading.ignore]
    dates = [j for j in free if columns[j] and all(map(_DATE.fullmatch, columns[j]))]
    plan.is_dated, free = bool(dates), [j for j in free if j not in dates]
    if chosen[2:]:
        _assign_results(plan, chosen[2:], columns, is_told=True)
    else:
        _assign_results(
            plan, [j for j in free if columns[j] or plan.headings], columns, is_told=False
        )
    is_bare = len(padded) == 1 and len(plan.roles) == 2 and not chosen
    if is_bare and (sum(map(bool, padded[0])) > 2 or "winner" in words(" ".join(padded[0]))):
        raise InputError("it holds a header, and no results")
    return _settled(plan, bool(chosen))


def _is_header(line: list[str], head: Sequence[list[str]], reading: Reading) -> bool:
    """Does it have two headings that are known to stand over names, and are no names themselves?"""
    if reading.columns and all(name in line for name in reading.columns):
        return not all(map(str.isdigit, reading.columns))
    known = [j for j, cell in enumerate(line) if _is_name_heading(cell) and not is_number(cell)][:2]
    repeated = {line[j] for j in known if line.count(line[j]) > 1}  # two may head the scores too
    if len(repeated) == 1 and words(repeated.pop()) & (FIRST | SECOND):
        return False  # a name such as "Bot 1" plays itself, or wins
    names = {cell for other in head if other != line for j in known for cell in other[j : j + 1]}
    is_new = len(known) > 1 and bool(names) and not names & {line[j] for j in known}
    return is_new and not any(map(is_result, line[known[0] :]))


def _is_name_heading(heading: str) -> bool:
    found = words(heading)
    return bool(found) and found <= _NAMES | FIRST | SECOND | {
        "winner",
        "loser",
        "winning",
        "losing",
    }


def _is_unlike(top: list[str], below: Sequence[list[str]]) -> bool:
    """Is a line all words that never come again?"""
    filled = {cell for cell in top if cell}
    recurs = any(filled.intersection(line) for line in below)
    recurs |= len(filled) < sum(map(bool, top)) <= 3  # a self-play, or the winner's name
    return bool(below) and not recurs and not any(map(is_result, filled))


def _find(plan: Plan, name: str, width: int) -> int:
    keys = [heading.casefold() for heading in plan.headings]
    if name.casefold() in keys:
        return keys.index(name.casefold())
    if re.fullmatch(r"\d{1,3}", name) and 1 <= int(name) <= width:
        return int(name) - 1
    raise InputError(
        f"there is no column {name!r}; the columns are {some([*map(plan.title, range(width))])}"
    )


def _name_columns(
    plan: Plan, lines: Sequence[list[str]], columns: list[list[str]], reading: Reading
) -> tuple[int, int] | None:
    """The two columns that draw on the same names, and seldom on one within a line."""
    values = [set(map(name_key, column)) for column in columns]
    known = [_is_name_heading(heading) for heading in plan.headings or [""] * len(columns)]
    worded = [2 * sum(map(_is_word, column)) > len(column) for column in columns]

    def merit(pair: tuple[int, int]) -> tuple[bool, ...]:
        i, j = pair
        tags = [words(plan.title(column)) for column in pair]
        is_twin = bool(plan.headings) and tags[0] - FIRST - WINS == tags[1] - SECOND - LOSSES
        has_winner = ("winner" in tags[0] | tags[1]) != ("loser" in tags[0] | tags[1])
        is_distinct = 3 * sum(line[i] == line[j] for line in lines) <= len(lines)
        is_known = known[i] and known[j] and not has_winner
        is_shared = bool(values[i] & values[j])
        is_decided = any(
            all(line[k] in (line[i], line[j]) or line[k].lower() in DRAWS for line in lines)
            for k in usable
            if k > j and values[k] - DRAWS
        )
        are_words = worded[i] and worded[j]
        is_plausible = is_decided or (is_shared and is_distinct)
        return is_known, are_words, is_plausible, is_decided, is_shared, is_twin

    usable = [j for j in range(len(columns)) if (known[j] or worded[j]) and columns[j]]
    usable = [j for j in usable if plan.title(j) not in reading.ignore]
    merits = {pair: merit(pair) for pair in combinations(usable[:30], 2)}
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None or not any(merits[best][:2]):
        return None
    for other, found in merits.items():
        if found == merits[best] and all(found[:3]) and not set(other) & set(best):
            one, two = (",".join(map(plan.title, pair)) for pair in (best, other))
            raise InputError(
                f"the names may be in {one} or in {two}; choose with --columns (columns=...)"
            )
    return best


def _is_word(cell: str) -> bool:
    is_date = re.fullmatch(r"\d[\d./:TZ +-]+", cell)
    return not (is_date or is_result(cell)) and (cell.isalpha() or not is_no_result(cell))


def _assign_results(
    plan: Plan, free: list[int], columns: list[list[str]], *, is_told: bool
) -> None:
    tags = {j: words(plan.headings[j]) if plan.headings else set() for j in free}
    others = {j: sum(not (is_number(c) or is_no_result(c)) for c in columns[j]) for j in free}
    numeric = [j for j in free if 2 * others[j] < max(len(columns[j]), 1)]

    def having(wanted: set[str], among: list[int] = numeric) -> list[int]:
        return [j for j in among if tags[j] & wanted and (wanted is _RATES or not tags[j] & _RATES)]

    draws, losses, scores = having(DRAWS, free), having(LOSSES), having(_SCORES)
    wins = [j for j in having(WINS) if j not in draws]
    games = [j for j in having(_GAMES) if j not in (*wins, *losses, *draws, *scores)]
    results = [j for j in having(_RESULTS, free) if j not in draws and columns[j]]
    results.sort(key=lambda j: len(tags[j] - _RESULTS))
    roles = plan.roles
    roles |= {"games": games[0]} if games else {}
    if (plan.words("first") | plan.words("second")) & {"loser", "losing"} and not is_told:
        flags = [*draws, *(j for j in results if any(words(c) & DRAWS for c in columns[j]))]
        roles |= {"drawn": flags[0]} if flags else {}
        roles |= {"games": wins[0]} if wins and not games and tags[wins[0]] <= WINS else {}
        return
    plain = [j for j in free if j not in games and (is_told or not tags[j] & _BOOKKEEPING)]
    amounts = having(_RATES) or having(_AMOUNTS, [j for j in free if columns[j]])
    if len(wins) == 2 or (wins and losses):
        roles["won"], roles["lost"] = (
            _by_side(plan, wins, tags) if not losses else (wins[0], losses[0])
        )
    elif len(wins) == 1 and games and wins[0] not in results:
        roles["won"] = wins[0]
    elif results or (amounts and len(scores) != 2):
        best = (results or amounts)[0]
        twins = [j for j in numeric if j != best and _are_twins(tags[best], tags[j])]
        if twins and tags[best] & (_SCORES | {"result"}):
            roles["won"], roles["lost"] = _by_side(plan, [best, twins[0]], tags)
        else:
            roles["result"] = best
    elif len(scores) == 2:
        roles["won"], roles["lost"] = _by_side(plan, scores, tags)
    elif len(plain) == 1:
        roles["result"] = plain[0]
    elif (is_told or len(plain) == 2) and set(plain) <= set(numeric):
        roles |= dict(zip(("won", "lost", "drawn"), plain, strict=False))
    elif len(worded := [j for j in plain if any(map(_is_word, columns[j]))]) == 1:
        roles["result"] = worded[0]
    elif plain and any(map(is_result, (cell for j in plain for cell in columns[j]))):
        raise InputError(
            f"the results may be in several columns ({some([*map(plan.title, plain)])}); list the "
            "columns of the names and of the results with --columns (columns=...)"
        )
    if draws and "won" in roles and draws[0] in numeric:
        roles["drawn"] = draws[0]


def _are_twins(one: set[str], other: set[str]) -> bool:
    """As the headings "result_1" and "result_2" are."""
    sides = FIRST | SECOND
    return one - sides == other - sides and bool((one - other) and (other - one))


def _by_side(plan: Plan, pair: list[int], tags: dict[int, set[str]]) -> tuple[int, int]:
    """The first name's column and the second's, even where they stand in the other order."""
    first, second = plan.words("first"), plan.words("second")
    one, other = pair
    is_swapped = tags[one] & (second - first) and tags[other] & (first - second)
    return (other, one) if is_swapped else (one, other)


def _settled(plan: Plan, is_told: bool) -> Plan:
    """The results are the first name's. Without a column of them, it must be the winner."""
    roles = plan.roles
    if "result" in roles or "won" in roles:
        if "lost" not in roles and not is_told and plan.side_of_results() == "second":
            return plan.swapped()
        return plan
    if plan.words("first") & LOSSES and plan.words("second") & WINS:
        roles["first"], roles["second"] = roles["second"], roles["first"]
    elif plan.headings and not is_told and not plan.words("first") & WINS:
        pair = ",".join(plan.title(roles[side]) for side in ("first", "second"))
        raise InputError(
            f"the log has the names {pair} but no column of results; if the first name is the "
            f"winner, give --columns {pair} (columns=...)"
        )
    return plan
