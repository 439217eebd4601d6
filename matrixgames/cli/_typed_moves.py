"""What a player means by a line: a move, in any reasonable spelling, or a command."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from matrixgames._runtime.display import cell_text

_COMMANDS = {"hint": "hint", "?": "hint", "best": "best", "undo": "undo", "quit": "quit"}
_COMMANDS |= {"exit": "quit", "help": "help", "": "help"}
_ENUM_MEMBER = re.compile(r"<\w+\.(\w+): [^<>]*>|^[^\W\d]\w*\.([^\W\d]\w*)$")


class TypedMove(NamedTuple):
    place: int
    name: str

    def __str__(self) -> str:
        return self.name


def move_names(own: Sequence[Any]) -> list[str]:
    """Moves that read alike, or like a memory address, are numbered."""
    names = [cell_text(choice) for choice in own]
    if len(set(names)) < len(names) or any(not name or " at 0x" in name for name in names):
        return [f"#{number} {name}".strip() for number, name in enumerate(names, 1)]
    return names


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return re.findall(r"[^\s,()\[\]{}'\"]+", plain)


def _short_words(name: str) -> list[str]:
    """With a member of an enum by its own name."""
    return _words(_ENUM_MEMBER.sub(lambda found: found[1] or found[2], name))


def meanings(answer: str, names: Sequence[str]) -> list[Any]:
    """The moves or commands that a line may mean: in full, else loosely, else by their start."""
    moves, typed = [TypedMove(*each) for each in enumerate(names)], _words(answer)
    word = " ".join(typed).removeprefix("/")
    is_start = word.isalpha() and not answer.startswith("/")
    readings: list[list[Any]] = [
        [move for move in moves if move.name == answer],
        [move for move in moves if typed and _words(move.name) == typed],
        [move for move in moves if typed and _short_words(move.name) == typed],
        [move for move in moves if answer[:1] == "#" and move.name.split()[0] == answer],
        [_COMMANDS[word]] if word in _COMMANDS else [],
        [m for m in moves if is_start and " ".join(_short_words(m.name)).startswith(word)],
        [name for name in ("hint", "best", "undo", "quit") if word and name.startswith(word)],
    ]
    return next(filter(None, readings), [])
