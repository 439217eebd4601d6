"""Match results: how often the intervals hold the truth, and the time that a long log takes.

python -m benchmarks.matchups [coverage speed]
"""

import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import best_time, duration, print_table, timed
from matrixgames import matchups

LEAGUES, LOG_LENGTH = 100, 1_000_000
# Names, games a pair, the chance that a pair never meets, and the spread of strengths in log odds.
SETTINGS = [
    (3, 20, 0, 0.3),
    (8, 10, 0, 0.3),
    (8, 100, 0, 0.3),
    (8, 1000, 0, 0.3),
    (8, 100, 0.2, 0.3),
    (20, 30, 0, 0.1),
    (20, 30, 0, 1),
    (20, 300, 0.2, 0.3),
    (50, 20, 0, 0.3),
]


def true_rates(generator, size, spread):
    """Log odds are a difference of strengths plus a term of the pair's own."""
    strengths, own = (
        generator.normal(0, spread, size),
        np.triu(generator.normal(0, 0.5, (size, size)), 1),
    )
    return 1 / (1 + np.exp(strengths - strengths[:, None] + own.T - own))


def play(generator, rates, names, games, missing):
    lines = [("a", "b", "wins", "losses")]
    for (i, a), (j, b) in combinations(enumerate(names), 2):
        played = games * (generator.random() >= missing)
        lines.append((a, b, won := generator.binomial(played, rates[i, j]), played - won))
    return lines


def coverage_row(size, games, missing, spread):
    generator, names, checks = np.random.default_rng(0), [f"n{i}" for i in range(size)], []
    for seed in range(LEAGUES):
        rates = true_rates(generator, size, spread)
        truth = matchups.rate(matchups.Table(rates, names=names))
        found = matchups.rate(play(generator, rates, names, games, missing), seed=seed)
        for name in names:
            share, rating = found.share_intervals[name], found.rating_intervals[name]
            holds_share = share[0] - 1e-9 <= truth.shares[name] <= share[1] + 1e-9
            holds_rating = rating[0] - 1e-9 <= truth.ratings[name] <= rating[1] + 1e-9
            checks.append((holds_share, holds_rating, truth.shares[name] > 0))
    shares, ratings, is_played = np.array(checks).T
    held = shares, shares[is_played], ratings, ratings[~is_played]
    return [size, games, f"{missing:.0%}", spread, *(f"{part.mean():.1%}" for part in held)]


def coverage():
    header = ["names", "games a pair", "never met", "spread", "shares", "those above 0"]
    rows = [coverage_row(*setting) for setting in SETTINGS]
    print_table("Coverage of the 95% intervals", [*header, "ratings", "those below even"], rows)


def arena_log(size, games):
    generator = np.random.default_rng(0)
    rates, names = true_rates(generator, size, 0.5), np.array([f"model-{i}" for i in range(size)])
    first = generator.integers(size, size=games)
    second = (first + generator.integers(1, size, games)) % size
    winner = np.where(generator.random(games) < rates[first, second], "model_a", "model_b")
    winner = np.where(generator.random(games) < 0.2, "tie", winner)
    columns = {"tstamp": np.arange(games), "model_a": names[first], "model_b": names[second]}
    return pd.DataFrame(columns | {"winner": winner})


def speed_row(size, path):
    arena_log(size, LOG_LENGTH).to_csv(path, index=False)
    table, reading = timed(lambda: matchups.read(path))
    command = [sys.executable, "-m", "matrixgames", "rate", path]
    works = (
        lambda: pd.read_csv(path).value_counts(["model_a", "model_b", "winner"]),
        lambda: matchups.rate(table),
        lambda: subprocess.run(command, check=True, capture_output=True),
    )
    counting, rating, whole = (best_time(work, repeats=1) for work in works)
    return [size, *map(duration, (counting, reading, rating, whole))]


def speed():
    with tempfile.TemporaryDirectory() as folder:
        rows = [speed_row(size, Path(folder) / "log.csv") for size in (20, 200)]
    header = ["names", "pandas, reading and counting", "`read`", "`rate`", "the whole command"]
    print_table(f"A log of {LOG_LENGTH:,} games", header, rows)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["coverage", "speed"]:
        {"coverage": coverage, "speed": speed}[name]()
