"""From the games that were played to estimates."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from matrixgames._model.graph import Floats, Indices
from matrixgames._model.numbers import float_payoff
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.numbers import Given
from matrixgames._runtime.statistics import Estimate, estimate_mean, estimate_share
from matrixgames.markov._absorption import MOST_ROWS
from matrixgames.markov._payoffs import move_payoff_sign

UNFINISHED = -1


@dataclass(frozen=True, kw_only=True)
class Simulation(Displayed):
    """Estimates with 95% confidence intervals. None of it is proven."""

    games: int
    probabilities: dict[Any, Estimate]
    """The endings that came up, the most frequent first."""
    unfinished: Estimate
    """The share of games that had not ended after `max_steps`. They pay only their moves."""
    expected_steps: Estimate | None
    """Of the games that ended, if any did."""
    payoffs: tuple[Estimate, ...] | None

    def _tables(self) -> Iterable[Table]:
        rows = [(str(ending), share) for ending, share in self.probabilities.items()][:MOST_ROWS]
        if self.unfinished.mean:
            rows.append(("(unfinished)", self.unfinished))
        if self.expected_steps:
            rows.append(("expected steps", self.expected_steps))
        if Counter(self.payoffs or ()) != Counter(self.probabilities.values()):
            rows += [(f"payoff of player {n}", each) for n, each in enumerate(self.payoffs or ())]
        yield Table(
            [[name, f"{e.mean:.5g}", "{:.5g} to {:.5g}".format(*e.interval)] for name, e in rows],
            ["", "estimate", "95% interval"],
            f"Simulated: {self.games:,} games",
        )


class Tally:
    """Counts games by their endings, which are numbered, and by their lengths."""

    def __init__(self) -> None:
        self.games = 0
        self._endings: Counter[int] = Counter()
        self._lengths: Counter[int] = Counter()
        # A game's gain is the sum of its move payoffs. Taking the first game's off spares digits.
        self._first_gain = self._squared_gains = 0.0
        self._gains: dict[int, float] = {}

    def add(self, endings: Indices, lengths: Indices, gains: Floats | None) -> None:
        """A batch of games, each with its ending or `UNFINISHED`."""
        for counter, seen in ((self._endings, endings), (self._lengths, lengths[endings >= 0])):
            values, counts = np.unique(seen, return_counts=True)
            counter.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        if gains is not None and len(gains):
            self._first_gain = self._first_gain if self.games else float(gains[0])
            gains = gains - self._first_gain
            self._squared_gains += float(np.square(gains).sum())
            values, places = np.unique(endings, return_inverse=True)
            for ending, gain in zip(
                values.tolist(), np.bincount(places, gains).tolist(), strict=True
            ):
                self._gains[ending] = self._gains.get(ending, 0.0) + gain
        self.games += len(endings)

    @property
    def endings(self) -> list[int]:
        return [ending for ending in self._endings if ending != UNFINISHED]

    def summary(
        self, state_of: Callable[[int], Any], columns: Sequence[Sequence[Given]] | None
    ) -> Simulation:
        """`columns` holds each player's payoffs, in the order of `endings`."""
        share = cache(partial(estimate_share, samples=self.games))
        ranked = self._endings.most_common()
        return Simulation(
            games=self.games,
            probabilities={state_of(end): share(n) for end, n in ranked if end != UNFINISHED},
            unfinished=share(self._endings[UNFINISHED]),
            expected_steps=estimate_mean(*_moments(self._lengths)) if self._lengths else None,
            payoffs=tuple(map(self._payoff, range(len(columns)), columns)) if columns else None,
        )

    def _payoff(self, player: int, column: Sequence[Given]) -> Estimate:
        paid = dict(zip(self.endings, map(float_payoff, column), strict=True)) | {UNFINISHED: 0.0}
        counts: Counter[float] = Counter()
        for ending, count in self._endings.items():
            counts[paid[ending]] += count
        sign = move_payoff_sign(player) if self._first_gain or self._squared_gains else 0
        if not sign and set(counts) <= {0, 1}:
            return estimate_share(counts[1], self.games)
        mean, variance, games = _moments(counts)
        if sign:
            gain = math.fsum(self._gains.values()) / games
            products = math.fsum((paid[end] - mean) * each for end, each in self._gains.items())
            squares = self._squared_gains - games * gain * gain + 2 * sign * products
            variance = max(0.0, variance + squares / max(games - 1, 1))
            mean += sign * (self._first_gain + gain)
        return estimate_mean(mean, variance, games)


def _moments(counts: Mapping[Any, int]) -> tuple[float, float, int]:
    """The mean, the sample's variance and its size."""
    samples = sum(counts.values())
    mean = float(sum(Fraction(value) * count for value, count in counts.items()) / samples)
    squares = sum((value - mean) ** 2 * count for value, count in counts.items())
    return mean, squares / max(samples - 1, 1), samples
