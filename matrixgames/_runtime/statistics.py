"""Estimates from samples, with their confidence intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A sample mean. `interval` is a 95% confidence interval, not a guarantee."""

    mean: float
    interval: tuple[float, float]
    samples: int

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.mean:.5g} (95% interval {low:.5g} to {high:.5g})"


def estimate_share(hits: int, samples: int) -> Estimate:
    """A probability, with Wilson's interval."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = (hits + z * z / 2) / (samples + z * z)
    radius = z * math.sqrt(hits * (samples - hits) / samples + z * z / 4) / (samples + z * z)
    low = 0.0 if hits == 0 else centre - radius
    high = 1.0 if hits == samples else centre + radius
    return Estimate(mean=hits / samples, interval=(low, high), samples=samples)


def estimate_mean(mean: float, variance: float, samples: int) -> Estimate:
    """A mean, with Student's interval; `variance` is the sample's, divided by `samples - 1`."""
    from scipy.special import stdtrit

    radius = math.inf
    if samples > 1:
        radius = float(stdtrit(samples - 1, (1 + CONFIDENCE) / 2)) * math.sqrt(variance / samples)
    return Estimate(mean=mean, interval=(mean - radius, mean + radius), samples=samples)
