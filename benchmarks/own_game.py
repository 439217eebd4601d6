"""A user's Connect Four: compiled, in Python, and in easyAI. `--full` adds the larger boards."""

import runpy
import sys
import time
from functools import partial
from pathlib import Path

import easyAI

import matrixgames
from benchmarks.harness import best_time, duration, print_table
from matrixgames import search

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "connect_four.py"))
Bare, Ordered = EXAMPLE["ConnectFour"], EXAMPLE["OrderedConnectFour"]
LARGER = [(6, 5), (7, 4), (5, 6), (8, 4), (6, 6), (7, 5)]


class InEasyAI(easyAI.TwoPlayerGame):
    """The same methods behind easyAI's interface, with its quick undo and its table."""

    def __init__(self, rules):
        self.rules, self.path, self.current_player = rules, [rules.initial_state()], 1
        self.moves = [rules.moves(self.path[0])]

    def possible_moves(self):
        return list(self.moves[-1])

    def make_move(self, move):
        self.path.append(self.rules.outcomes(self.path[-1], move)[0][0])
        self.moves.append(self.rules.moves(self.path[-1]))

    def unmake_move(self, _):
        self.path.pop()
        self.moves.pop()

    def is_over(self):
        return not self.moves[-1]

    def scoring(self):
        return 100 * self.rules.payoffs(self.path[-1])[self.current_player - 1]

    def ttentry(self):
        return self.path[-1]


def by_easy_ai(game):
    solver = easyAI.Negamax(game.width * game.height, tt=easyAI.TranspositionTable())
    solver(InEasyAI(game))
    return solver.alpha


def against_python(width, height):
    game = Bare(width, height)
    fast, solve = matrixgames.compiled(game), partial(search.best_move, threads=1)
    assert solve(fast).value == 0
    repeats = 3 if width * height <= 20 else 1
    works = {
        "easyAI": partial(by_easy_ai, game),
        "in Python": partial(solve, game),
        "in Python, `Limit(seconds=600)`": partial(solve, game, limit=search.Limit(seconds=600)),
        "in Python, `Limit(depth=42)`": partial(solve, game, limit=search.Limit(depth=42)),
        "compiled": partial(solve, fast),
        "compiled, `Limit(seconds=600)`": partial(solve, fast, limit=search.Limit(seconds=600)),
    }
    times = {name: best_time(work, repeats=repeats) for name, work in works.items()}
    rows = [(name, duration(t), f"{times['easyAI'] / t:.3g}×") for name, t in times.items()]
    title = f"Connect Four {width}×{height} from the bare rules, on one thread"
    print_table(title, ("", "time", "against easyAI"), rows)


def compiling():
    rows = []
    for name, game in [("bare, 5×4", Bare()), ("bare, 6×5", Bare(6, 5)), ("ordered", Ordered())]:
        rows.append((name, duration(best_time(partial(matrixgames.compiled, game), repeats=1))))
    print_table("Compiling Connect Four, in this order", ("class", "time"), rows)


def larger_boards():
    rows = []
    for width, height in LARGER:
        game, start = matrixgames.compiled(Ordered(width, height)), time.perf_counter()
        found = search.best_move(game, memory=8 * 10**9)
        took = duration(time.perf_counter() - start)
        rows.append((f"{width}×{height}", found.value, len(found.line), f"{found.nodes:,}", took))
    header = ("board", "value", "moves of best play", "nodes", "time")
    print_table("A class that orders its own moves, on all cores", header, rows)


if __name__ == "__main__":
    matrixgames.compiled(type("Warm", (Bare,), {"player": lambda _, state: 0})())
    compiling()
    against_python(5, 4)
    against_python(5, 5)
    if "--full" in sys.argv:
        larger_boards()
