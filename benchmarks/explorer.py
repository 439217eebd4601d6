"""How soon the explorer shows values after a move, and how smooth it stays while searching."""

import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.harness import best_time, duration, print_table
from matrixgames import search
from matrixgames.games import TokenGame

MOVES = ["B-III:2", "A-I:3", "C-II:1", "B-II:2", "D-IV:3", "A-III:1"]
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
GAMES = [TokenGame(4, 4, 16), TokenGame(5, 5, 25), TokenGame(6, 6, 64)]

# Makes a move, times the first frame that shows values for the new position, and then watches
# the frames of a second of search.
_MOVE_AND_WATCH = """async ([square, amount]) => {
    const find = (selector) => document.querySelector(selector);
    const frame = () => new Promise(requestAnimationFrame);
    find(`[data-square="${square}"]`).click();
    await frame();
    const start = performance.now();
    find(`[data-amount="${amount}"]`).click();
    do await frame(); while (!(find(`[data-square="${square}"] .token`) && find(".square .score")));
    const shown = performance.now();
    let [last, longest] = [shown, 0];
    while (last < shown + 1000) {
        await frame();
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
    }
    return [(shown - start) / 1000, longest / 1000];
}"""


@contextmanager
def running_explorer() -> Iterator[str]:
    command = [sys.executable, "-m", "matrixgames", "explore", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def library_seconds(game: TokenGame) -> float:
    """The baseline: the same first look at every move, called directly."""

    def glance(played: int) -> float:
        state, limit = game.position(MOVES[:played]), search.Limit(nodes=1)
        return best_time(lambda: search.analyze(game, state, limit, threads=1))

    return statistics.median(glance(played) for played in range(1, len(MOVES) + 1))


def main() -> None:
    from playwright.sync_api import sync_playwright

    baselines = [library_seconds(game) for game in GAMES]
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path, rows = next(filter(None, found), None), []
    with running_explorer() as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        for game, baseline in zip(GAMES, baselines, strict=True):
            sizes = "rows={}&columns={}&one={}&two={}".format(game.rows, game.columns, *game.tokens)
            page.goto(f"{url}#tokens?{sizes}&second=human")
            page.wait_for_selector(".square .score", timeout=180_000)
            page.wait_for_timeout(3000)  # the other views warm up
            timings = [page.evaluate(_MOVE_AND_WATCH, move.split(":")) for move in MOVES]
            waits, frames = zip(*timings, strict=True)
            usual = statistics.median(waits)
            times = map(duration, (baseline, usual, max(waits), max(frames)))
            rows.append([game, *times])
    header = ["game", "library alone", "page, median", "page, slowest", "longest frame"]
    print_table("From a move to its first values", header, rows)


if __name__ == "__main__":
    main()
