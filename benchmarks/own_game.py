"""A user's Connect Four: compiled, in Python, and in easyAI. `--full` adds larger boards."""

import sys
import time
from functools import partial

import easyAI

import matrixgames
from benchmarks.harness import best_time, capped_time, duration, print_table, ratio, timed
from examples.connect_four import ConnectFour as Bare
from examples.connect_four import OrderedConnectFour as Ordered
from matrixgames import search

SMALL, MIDDLE = (5, 4), (5, 5)
LARGE, LARGER = [(5, 6), (6, 5)], [(7, 4), (7, 5), (8, 4), (6, 6)]
CAP = 30  # seconds, for easyAI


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


def bare_rules(board, limits):
    game = Bare(*board)
    fast, solve = matrixgames.compiled(game), partial(search.best_move, threads=1)
    value, theirs, over = capped_time(partial(by_easy_ai, game), CAP)
    assert solve(fast).value == 0 and not value
    times = {"in Python": best_time(partial(solve, game), repeats=3 if limits else 1)}
    for name, limit in limits.items():
        times[f"in Python, `{name}`"] = best_time(partial(solve, game, limit=limit), repeats=2)
    times["compiled"] = best_time(partial(solve, fast))
    for name, limit in limits.items():
        times[f"compiled, `{name}`"] = best_time(partial(solve, fast, limit=limit))
    rows = [
        (name, duration(ours), over + ratio(theirs, ours), ratio(times["in Python"], ours))
        for name, ours in times.items()
    ]
    print_table(
        "Connect Four {}×{} from the bare rules, on one thread".format(*board),
        ("solver", "time", "against easyAI", "against ours in Python"),
        [("easyAI", over + duration(theirs), "", ""), *rows],
    )


def compiling():
    matrixgames.compiled(type("Warm", (Bare,), {"player": lambda _, state: 0})())
    rows = []
    for name, game in [("bare, 5×4", Bare()), ("bare, 6×5", Bare(6, 5)), ("ordered", Ordered())]:
        start = time.perf_counter()
        matrixgames.compiled(game)
        rows.append((name, duration(time.perf_counter() - start)))
    print_table("Compiling Connect Four, in this order", ("class", "time"), rows)


def ordered_rules(boards):
    search.best_move(matrixgames.compiled(Ordered(*SMALL)))
    rows = []
    for width, height in boards:
        game = matrixgames.compiled(Ordered(width, height))
        found, seconds = timed(partial(search.best_move, game, memory=8 * 10**9))
        nodes = f"{found.nodes:,}"
        rows.append((f"{width}×{height}", found.value, len(found.line), nodes, duration(seconds)))
    header = ("board", "value", "moves of best play", "nodes", "time")
    print_table("A class that orders its own moves, on all cores", header, rows)


def main(is_full=False):
    compiling()
    bare_rules(SMALL, {"Limit(seconds=600)": search.Limit(seconds=600)})
    bare_rules(MIDDLE, {})
    ordered_rules(LARGE + LARGER * is_full)


if __name__ == "__main__":
    main("--full" in sys.argv)
