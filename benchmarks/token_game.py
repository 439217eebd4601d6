"""The token engine: `python -m benchmarks.token_game`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks import token_baseline
from benchmarks.harness import best_time, duration, print_table, timed
from matrixgames import search
from matrixgames._runtime.budget import Budget, Limit, OutOfBudgetError
from matrixgames._tokens.bounds import Bounds
from matrixgames._tokens.engine.engine import Engine
from matrixgames.games import TokenGame

KNOWN = Path(__file__).parents[1] / "tests" / "data" / "token-values.json"


def millions(nodes):
    return f"{nodes / 1e6:.3g} M"


def endgames():
    game, rows = TokenGame(), []
    records = [known["moves"] for known in json.loads(KNOWN.read_text())["standard_positions"]]
    token_baseline.value(game.position(records[0]))
    for empties in (5, 6):
        states = [game.position(moves) for moves in records if moves.count(":") == 16 - empties]
        ours = theirs = 0
        for state in states:
            solve = partial(search.best_move, game, state, book=False, threads=1)
            value, seconds = timed(partial(token_baseline.value, state))
            assert abs(value - solve().value) < 1e-9
            ours, theirs = ours + best_time(solve, repeats=5), theirs + seconds
        rows.append(
            [empties, len(states), duration(ours), duration(theirs), f"{theirs / ours:,.0f}×"]
        )
    header = ["empty squares", "positions", "matrixgames", "OpenSpiel + QuantEcon", "ratio"]
    print_table("Token endgames, one thread", header, rows)


def whole_games():
    rows = []
    for tokens in (10, 12, 14, 16):
        solve = partial(search.best_move, TokenGame(tokens=tokens), book=False)
        one, alone = timed(partial(solve, threads=1))
        two, together = timed(partial(solve, threads=2))
        assert one.value == two.value
        work = [millions(one.nodes), millions(one.nodes / alone)]
        times = [duration(alone), duration(together), f"{alone / together:.2f}×"]
        rows.append([tokens, one.value, *work, *times])
    header = ["tokens", "value", "nodes", "nodes a second", "1 thread", "2 threads", "gain"]
    print_table("Whole 4×4 games, no book", header, rows)


def larger_grid():
    rows = []
    for tokens in (6, 8, 10):
        found, seconds = timed(partial(search.best_move, TokenGame(5, 5, tokens), threads=1))
        rows.append([tokens, found.value, millions(found.nodes), duration(seconds)])
    print_table("Whole 5×5 games, one thread", ["tokens", "value", "nodes", "time"], rows)


def variants():
    rows, plain = [], None
    rules = {"max_pile": 3}, {"min_pile": 2}, {"min_pile": 0}, {"passing": True}, {"first": 1}
    for options in [{}, *rules, {"preset": "A-I:+2 B-II:0"}]:
        game, budget = TokenGame(tokens=(16, 14), **options), Budget(Limit(nodes=500_000))
        start = time.process_time()
        with suppress(OutOfBudgetError):
            Bounds(game.initial_state()).prove(Engine(game), budget)
        cost = (time.process_time() - start) / budget.nodes
        plain = plain or cost
        rows.append([game, duration(cost), f"{cost / plain:.2f}×"])
    print_table(
        "The cost of a node in a variant", ["game", "processor time", "against the first"], rows
    )


def start_up():
    solve = "import matrixgames as m; m.search.best_move(m.games.TokenGame({}))"
    commands = {
        "`import matrixgames`": ["-c", "import matrixgames"],
        "`matrixgames solve` on a 2×2, nothing compiled": ["-m", "matrixgames", "solve", "-"],
        "the standard game from the book": ["-c", solve.format("")],
        "first search, compiling": ["-c", solve.format("3, 3, 4")],
        "later searches, from the cache": ["-c", solve.format("3, 3, 4")],
    }
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        run = partial(subprocess.check_output, input=b"3,-1\n-2,1\n", env=env)
        rows = [
            [name, duration(best_time(partial(run, [sys.executable, *words]), repeats=1))]
            for name, words in commands.items()
        ]
    print_table("A new Python process", ["work", "time"], rows)


def main():
    search.best_move(TokenGame(2, 2, 2))
    endgames()
    whole_games()
    larger_grid()
    variants()
    start_up()


if __name__ == "__main__":
    main()
