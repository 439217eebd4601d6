"""Moves as the address spells them, and as the list of moves tells them.

Where all is open, a move is its text, with `>2` added for the second of its outcomes. Where
something is hidden, a move of the address runs to the viewer's next choice, and is scrambled so
that nobody reads the cards in it by accident.
"""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from matrixgames._play.turns import choices
from matrixgames._runtime.display import cell_text
from matrixgames.errors import InputError
from matrixgames.explorer._any_game.catalogue import OpenGame
from matrixgames.explorer._work import Document
from matrixgames.game import BOTH

_LONGEST_NAME = 40
_LONGEST_LABEL = 80
_SCRAMBLED = re.compile(r"[0-9a-f]{10}(?:\.[0-9a-f]{10})+")
_OUTCOME_BITS = 20
_ELSEWHERE = "was the address made for other rules?"


class Step(NamedTuple):
    """A move and its outcome, each by its place."""

    state: Any
    move: int
    outcome: int


class Place(NamedTuple):
    """A state, with the steps that led to it."""

    state: Any
    steps: tuple[Step, ...] = ()


def label(thing: object) -> str:
    text = cell_text(" ".join(str(thing).split()))
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


class Steps:
    """`viewer` is the one player whose knowledge may be shown, or None if all may."""

    def __init__(self, game: OpenGame, viewer: int | None) -> None:
        self._game, self._rules, self.viewer = game, game.rules, viewer

    def choices(self, state: Any) -> dict[int, list[Any]]:
        return choices(self._game.two_sided, state) if len(self._rules.moves(state)) > 1 else {}

    def outcomes(self, state: Any, move: Any) -> dict[Any, Any]:
        chances: dict[Any, Any] = {}
        for after, chance in self._rules.outcomes(state, move):
            chances[after] = chances.get(after, 0) + chance
        return chances

    def move(self, step: Step) -> Any:
        return self._rules.moves(step.state)[step.move]

    def after(self, step: Step) -> Any:
        return list(self.outcomes(step.state, self.move(step)))[step.outcome]

    def spell(self, steps: Sequence[Step]) -> str:
        if not self._rules.has_information_sets:
            (step,) = steps
            return self._names(step.state)[step.move] + f">{step.outcome + 1}" * self._is_chance(
                step
            )
        # Equal spellings would tell a viewer that the same things happened twice.
        key = "0" * 10 if self.viewer is None else secrets.token_hex(5)
        numbers = (step.move << _OUTCOME_BITS | step.outcome for step in steps)
        return ".".join([key, *(f"{n ^ _mask(key, i):010x}" for i, n in enumerate(numbers))])

    def follow(self, place: Place, spelled: str) -> tuple[Document, Place]:
        """A move's entry in the list, and the place after it."""
        state, steps = place.state, []
        for move, outcome in self._read(state, spelled):
            step = Step(state, move, outcome)
            try:
                state = self.after(step)
            except IndexError:
                raise InputError(f"the game has no such move; {_ELSEWHERE}") from None
            steps.append(step)
        return {"move": spelled} | self._told(steps), Place(state, (*place.steps, *steps))

    def _read(self, state: Any, spelled: str) -> list[tuple[int, int]]:
        if self._rules.has_information_sets:
            if not _SCRAMBLED.fullmatch(spelled):
                raise InputError(f"the game has no such move; {_ELSEWHERE}")
            key, *parts = spelled.split(".")
            numbers = (int(part, 16) ^ _mask(key, index) for index, part in enumerate(parts))
            return [divmod(number, 1 << _OUTCOME_BITS) for number in numbers]
        name, _, outcome = spelled.partition(">")
        if name not in (names := self._names(state)) or not re.fullmatch(r"|[1-9]\d{0,8}", outcome):
            raise InputError(f"{label(spelled)} is no move here; {_ELSEWHERE}")
        return [(names.index(name), int(outcome or 1) - 1)]

    def _names(self, state: Any) -> list[str]:
        """A move whose text would not find it again goes by its place."""
        texts = [label(move) for move in self._rules.moves(state)]
        counts = Counter(texts)
        return [
            text
            if counts[text] == 1 and 0 < len(text) <= _LONGEST_NAME and not {*"#>"} & {*text}
            else f"#{place}"
            for place, text in enumerate(texts, 1)
        ]

    def _is_chance(self, step: Step) -> bool:
        return len(self.outcomes(step.state, self.move(step))) > 1

    def _told(self, steps: Sequence[Step]) -> Document:
        first = steps[0]
        choosers = list(self.choices(first.state))
        if self.viewer is None:
            player = choosers[0] if len(choosers) == 1 else None
            return {"player": player, "label": ", ".join(map(self._in_words, steps))}
        if self.viewer not in choosers:
            return {"player": None, "label": "unseen"}
        own = self.move(first)[self.viewer] if self._is_for_both(first) else self.move(first)
        return {"player": self.viewer, "label": label(own)}

    def _is_for_both(self, step: Step) -> bool:
        return bool(self.choices(step.state)) and self._rules.game.player(step.state) == BOTH

    def _in_words(self, step: Step) -> str:
        move = self.move(step)
        words = " against ".join(map(label, move)) if self._is_for_both(step) else label(move)
        return f"{words} → {label(self.after(step))}" if self._is_chance(step) else words


def _mask(key: str, index: int) -> int:
    return int.from_bytes(hashlib.blake2b(f"{key}{index}".encode(), digest_size=5).digest())
