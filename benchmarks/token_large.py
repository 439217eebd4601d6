"""Play on large grids, against another checkout: `python -m benchmarks.token_large [FOLDER]`.

FOLDER has the `matrixgames` package to compare with; without it, commit 5ad6a6d is taken from git.
Both engines have one thread. Each random opening is played once from each seat.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import print_table
from matrixgames import search
from matrixgames._runtime.statistics import estimate_mean
from matrixgames.games import TokenGame

BASELINE = "5ad6a6d"
GAMES = TokenGame(5, 5, 25), TokenGame(6, 6, 36)
LATE = 11  # empty squares
PLAYER = """
import json, sys
from matrixgames import games, search
for line in sys.stdin:
    side, tokens, moves, limit = json.loads(line)
    game = games.TokenGame(side, side, tokens)
    found = search.best_move(game, game.position(moves), search.Limit(**limit), threads=1)
    print(json.dumps([str(found.move), float(found.value)]), flush=True)
"""


@contextmanager
def engine(folder):
    """A function that gives the move and the value of the engine in this folder."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PLAYER], cwd=folder, **pipes) as process:

        def ask(game, moves, **limit):
            print(
                json.dumps([game.rows, game.tokens, moves, limit]), file=process.stdin, flush=True
            )
            return json.loads(process.stdout.readline())

        ask(GAMES[0], [], nodes=20_000)  # compiles, before any clock runs
        yield ask


def play(game, moves, players, seconds):
    moves = list(moves)
    while game.moves(state := game.position(moves)):
        moves.append(players[state.turn](game, moves, seconds=seconds)[0])
    return moves


def matches(ours, theirs, pairs, seconds):
    rows, records = [], []
    for game in GAMES:
        rng, gains = random.Random(0), []
        for _ in range(pairs):
            opening = []
            for _ in range(2):
                small = [move for move in game.moves(game.position(opening)) if move.amount <= 3]
                opening.append(str(rng.choice(small)))
            played = [play(game, opening, [ours, theirs][::sign], seconds) for sign in (1, -1)]
            first, second = (float(game.payoffs(game.position(moves))[0]) for moves in played)
            gains.append((first, -second))
            records += [(game, moves) for moves in played]
        means = list(map(statistics.fmean, gains))
        gain = estimate_mean(statistics.fmean(means), statistics.variance(means), pairs)
        seats = (f"{statistics.fmean(seat):+.3f}" for seat in zip(*gains, strict=True))
        interval = "{:+.3f} to {:+.3f}".format(*gain.interval)
        rows.append([game, 2 * pairs, *seats, f"{gain.mean:+.3f}", interval])
    header = ["game", "games", "as player one", "as player two", "mean gain", "95% interval"]
    print_table(f"Against the baseline at {seconds} s a move", header, rows)
    return records


def errors(ours, theirs, records, positions):
    """In positions from those games that are just small enough to prove."""
    rows = []
    for game in GAMES:
        misses = []
        for moves in [moves for played, moves in records if played == game][:positions]:
            moves = moves[: game.rows * game.columns - LATE]
            truth = search.best_move(game, game.position(moves), search.Limit(nodes=2 * 10**6))
            if truth.proven:
                values = (ask(game, moves, nodes=2000)[1] for ask in (theirs, ours))
                misses.append([abs(value - truth.value) for value in values])
        means = (f"{statistics.fmean(each):.3f}" for each in zip(*misses, strict=True))
        rows.append([game, len(misses), *means])
    header = ["game", "positions proven", "the baseline's mean error", "this engine's"]
    print_table("Estimates after 2,000 nodes, against proven values", header, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--pairs", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=0.05)
    parser.add_argument("--positions", type=int, default=10)
    options, root = parser.parse_args(), Path(__file__).parents[1]
    with tempfile.TemporaryDirectory() as folder:
        if not options.folder:
            archive = subprocess.check_output(["git", "archive", BASELINE, "matrixgames"], cwd=root)
            subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        with engine(root) as ours, engine(options.folder or folder) as theirs:
            records = matches(ours, theirs, options.pairs, options.seconds)
            if options.positions:
                errors(ours, theirs, records, options.positions)


if __name__ == "__main__":
    main()
