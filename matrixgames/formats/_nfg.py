"""Gambit's strategic-game files, in the payoff form and in the outcome form."""

import re
from collections.abc import Iterator

from matrixgames._runtime.numbers import Rational, parse_rational
from matrixgames.errors import InputError
from matrixgames.formats._options import check_cell_count
from matrixgames.lp import PayoffMatrix

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s{}",]++', re.DOTALL)


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._matches = text, _TOKEN.finditer(text)
        self._position, self.next = 0, ""
        self.take()

    def take(self) -> str:
        taken, match = self.next, next(self._matches, None)
        self.next = match[0] if match else ""
        self._position = match.start() if match else len(self._text.rstrip())
        return taken

    def place(self) -> str:
        line_start = self._text.rfind("\n", 0, self._position) + 1
        line = self._text.count("\n", 0, line_start) + 1
        return f"line {line}, column {self._position - line_start + 1}"

    def unexpected(self, wanted: str) -> InputError:
        found = repr(self.next[:30]) if self.next else "the end of the file"
        return InputError(f"{self.place()}: expected {wanted}, found {found}")

    def expect(self, *allowed: str) -> None:
        if self.next not in allowed:
            raise self.unexpected(
                " or ".join(repr(token) if token else "no more" for token in allowed)
            )
        self.take()

    def at_string(self) -> bool:
        return len(self.next) > 1 and self.next[0] == '"'

    def string(self) -> str:
        if not self.at_string():
            raise self.unexpected("a name in quotes")
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def number(self) -> Rational:
        if not self.next:
            raise self.unexpected("a payoff")
        try:
            number = parse_rational(self.next)
        except InputError as error:
            raise type(error)(f"{self.place()} {error}") from None
        self.take()
        return number

    def whole(self, wanted: str, allowed: range) -> int:
        if not re.fullmatch(r"\d{1,18}", self.next) or int(self.next) not in allowed:
            raise self.unexpected(wanted)
        return int(self.take())

    def braced(self) -> Iterator[None]:
        """Yields once for each item between braces; the caller takes the item."""
        self.expect("{")
        while self.next != "}":
            yield
        self.take()


def read_nfg(text: str) -> PayoffMatrix:
    tokens = _Tokens(text)
    for allowed in (["NFG"], ["1"], ["R", "D"]):
        tokens.expect(*allowed)
    tokens.string()
    players = [tokens.string() for _ in tokens.braced()]
    if len(players) != 2:
        kind = "more than two players" if len(players) > 2 else "fewer than two players"
        raise InputError(f"the game has {kind} ({len(players)}); only two-player games are solved")
    sides = [_strategies(tokens) for _ in tokens.braced()]
    if len(sides) != 2 or not all(count for count, _ in sides):
        raise InputError("the file must list at least one strategy for each of its two players")
    (rows, row_labels), (columns, column_labels) = sides
    check_cell_count(rows * columns)
    if tokens.at_string():
        tokens.string()
    if tokens.next == "{":
        outcomes = [(0, 0), *(_outcome(tokens) for _ in tokens.braced())]
        wanted = f"an outcome's number, from 0 to {len(outcomes) - 1}"
        cells = [
            outcomes[tokens.whole(wanted, range(len(outcomes)))] for _ in range(rows * columns)
        ]
    else:
        cells = [(tokens.number(), tokens.number()) for _ in range(rows * columns)]
    tokens.expect("")
    for index, cell in enumerate(cells):
        if sum(cell) != sum(cells[0]):
            raise InputError(
                f"the game is not constant-sum: the payoffs add up to {sum(cells[0])} in row 1, "
                f"column 1, but to {sum(cell)} in row {index % rows + 1}, "
                f"column {index // rows + 1}"
            )
    # The first player's strategy changes fastest.
    payoffs = [[own for own, _ in cells[row::rows]] for row in range(rows)]
    return PayoffMatrix(payoffs, row_labels=row_labels, column_labels=column_labels)


def _strategies(tokens: _Tokens) -> tuple[int, list[str] | None]:
    if tokens.next != "{":
        return tokens.whole("a number of strategies", range(1, 10**18)), None
    labels = [tokens.string() for _ in tokens.braced()]
    return len(labels), labels if any(labels) else None


def _outcome(tokens: _Tokens) -> tuple[Rational, Rational]:
    tokens.expect("{")
    tokens.string()
    payoffs = tokens.number(), tokens.number()
    tokens.expect("}")
    return payoffs
