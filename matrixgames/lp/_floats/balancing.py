"""Dense games whose rows or columns differ widely in scale, which stall the other methods.

Take the value off every payoff, and the game is fair. It stays fair, with the same actions in play,
if rows and columns are then scaled to one size. The value is not known, but what the balanced
game's strategies earn is a Newton step towards it.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import numpy as np

from matrixgames._runtime.arrays import Floats
from matrixgames.lp._floats import interior, screening
from matrixgames.lp._floats.certificate import Candidate, CentredGame, certify
from matrixgames.lp._floats.support import on_support
from matrixgames.lp._waiting import Report

_LEAST_SPREAD = 0.5
"""Of the scales' logarithms, as a standard deviation. With less, balancing does not pay."""
_MOST_HOPELESS = 0.1
"""With more actions that never reach the usual payoff, scales just tell good ones from poor."""
_SAMPLED_LINES = 150
_ROUGH_STEPS, _TRIES, _STEPS_ON_SUPPORT = 12, 4, 3


def candidates(game: CentredGame, report: Report) -> Iterator[Candidate]:
    """None if the game is balanced as it is."""
    sample = game.payoffs[tuple(slice(0, n, 1 + n // _SAMPLED_LINES) for n in game.payoffs.shape)]
    value = float(np.clip(np.median(sample), game.floor, game.ceiling))
    spread = max(np.log(scales).std() for scales in _scales(sample - value))
    hopeless = max((sample.max(axis=1) < value).mean(), (sample.min(axis=0) > value).mean())
    if spread < _LEAST_SPREAD or hopeless > _MOST_HOPELESS:
        return
    low, high = game.floor, game.ceiling
    for _ in range(_ROUGH_STEPS):
        balance = _Balance(game, value)
        rough = screening.rough_answer(balance.game, report)
        guess, value = value, balance.value(Candidate(rough.x, rough.y))
        if abs(value - guess) * balance.leverage < 4 * rough.gap:
            break
        low, high = (guess, high) if value > guess else (low, guess)
        value = value if low < value < high else (low + high) / 2  # far off, Newton overshoots
    balance.move_to(value)
    for _ in range(_TRIES):
        part = balance.game
        tried = chain(screening.candidates(part, report, rough), interior.candidates(part, report))
        found = next((each for each in tried if certify(part, each)), None)
        if found is None:
            return
        support = found.basis or (np.flatnonzero(found.x > 0), np.flatnonzero(found.y > 0))
        for _ in range(_STEPS_ON_SUPPORT):
            balance.move_to(balance.value(found))
            found = on_support(balance.game.payoffs, found, *support)
        yield Candidate(found.x / balance.rows, found.y / balance.columns, found.basis)


class _Balance:
    """A game less a guess at its value, with each row and column divided by its scale."""

    def __init__(self, game: CentredGame, value: float) -> None:
        self._given = game
        self.rows, self.columns = _scales(game.payoffs - value)
        self.move_to(value)
        a, b = 1 / self.rows, 1 / self.columns
        self.leverage = max(a.max() * b.mean(), a.mean() * b.max())
        """The most that an action's worth moves with the guess."""

    def move_to(self, value: float) -> None:
        payoffs = self._given.payoffs - value
        payoffs /= self.rows[:, None]
        payoffs /= self.columns
        self._guess = value
        self.game = replace(self._given, payoffs=payoffs, centre=Fraction(0), unit=Fraction(1))

    def value(self, found: Candidate) -> float:
        """What these strategies for the balanced game come to in the given one."""
        x, y = found.x, found.y
        totals = (x / self.rows).sum() * (y / self.columns).sum()
        earned = self._guess + x @ np.einsum("ij,j->i", self.game.payoffs, y) / totals
        return float(np.clip(np.nan_to_num(earned), self._given.floor, self._given.ceiling))


def _scales(payoffs: Floats) -> tuple[Floats, Floats]:
    """Geometric means of the payoffs that are not zero, which a few penalties hardly move."""
    is_given = payoffs != 0
    logs = np.log(np.abs(payoffs), out=np.zeros(payoffs.shape), where=is_given)
    rows = logs.sum(axis=1) / np.maximum(is_given.sum(axis=1), 1)
    logs -= rows[:, None]
    columns = logs.sum(axis=0, where=is_given) / np.maximum(is_given.sum(axis=0), 1)
    return np.exp(rows), np.exp(columns)
