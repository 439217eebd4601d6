"""The tokens and labels of Gambit's .nfg and .efg files."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, urlencode

from matrixgames._runtime.numbers import Rational, parse_rational
from matrixgames._runtime.transliteration import to_ascii
from matrixgames.errors import InputError

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s{}",]++', re.DOTALL)
_ORIGINALS = "matrixgames labels: "


class SafeLabels:
    """Labels as Gambit takes them: ASCII, single inner spaces, no backslash.

    Labels that differ stay different. The file's comment keeps the original of each changed one.
    """

    def __init__(self, labels: Iterable[str]) -> None:
        plain = {label: " ".join(to_ascii(label).replace("\\", "/").split()) for label in labels}
        self._changed: dict[str, str] = {}
        taken, copies = set(plain), dict.fromkeys(plain.values(), 1)
        for label, stem in plain.items():
            if stem != label:
                written = stem
                while written in taken or not written:
                    copies[stem] += 1
                    written = f"{stem}_{copies[stem]}"
                taken.add(written)
                self._changed[label] = written

    def quoted(self, label: str) -> str:
        return '"' + self._changed.get(label, label).replace('"', '\\"') + '"'

    def comment(self) -> str:
        """In quotes; empty if no label was changed."""
        pairs = [(written, label) for label, written in self._changed.items()]
        return f'"{_ORIGINALS}{urlencode(pairs, errors="replace")}"' if pairs else '""'


def original_labels(comment: str) -> dict[str, str]:
    """What `SafeLabels` was given, by what it wrote."""
    return dict(parse_qsl(comment.partition(_ORIGINALS)[2]))


class Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._matches = text, _TOKEN.finditer(text)
        self._position, self.next = 0, ""
        self._counted, self._line = 0, 1
        self.take()

    def take(self) -> str:
        taken, match = self.next, next(self._matches, None)
        self.next = match[0] if match else ""
        self._position = match.start() if match else len(self._text.rstrip())
        return taken

    def line(self) -> int:
        """That of the next token."""
        self._line += self._text.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def place(self) -> str:
        line_start = self._text.rfind("\n", 0, self._position) + 1
        return f"line {self.line()}, column {self._position - line_start + 1}"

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

    def number(self, wanted: str = "a payoff") -> Rational:
        if not self.next:
            raise self.unexpected(wanted)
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
