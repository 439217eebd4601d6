"""Use an installed matrixgames from outside the checkout: `use_installed.py PART...`."""

import json
import re
import runpy
import subprocess
import sys
import urllib.parse
import urllib.request
from fractions import Fraction
from pathlib import Path

import numpy as np

import matrixgames
from matrixgames import extensive, games, lp, markov, matchups, search, stochastic

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "matrixgames"]


def example(name):
    return runpy.run_path(str(CHECKOUT / "examples" / f"{name}.py"))


def tables():
    for backend in ("native", "scipy", "cvxpy", "pulp"):
        assert abs(lp.solve([[3, -1], [-2, 1]], backend=backend).value - 1 / 7) < 1e-12
    game = np.random.default_rng(0).integers(-9, 10, (30, 30))
    assert abs(lp.solve(game).value - lp.solve(game, exact=True).value) < 1e-12
    log = [("rock", "scissors", "win"), ("scissors", "paper", "win"), ("paper", "rock", "win")]
    assert abs(matchups.rate(log, seed=0).shares["rock"] - 1 / 3) < 1e-6


def rules():
    connect_four = example("connect_four")["ConnectFour"](4, 4)
    assert search.best_move(matrixgames.compiled(connect_four)).value == 0
    pig = example("pig")["Pig"](20)
    assert abs(stochastic.solve(matrixgames.compiled(pig)).value() - 0.61555855) < 1e-8
    assert abs(stochastic.solve(example("goofspiel")["Goofspiel"](3)).value()) < 1e-9
    kuhn = example("kuhn_poker")["KuhnPoker"]()
    assert extensive.solve(kuhn, exact=True).value == Fraction(-1, 18)
    assert abs(extensive.solve(kuhn, tolerance=1e-3, method="cfr").value + 1 / 18) < 1e-3
    hunt = markov.Chain.from_game(games.MooseHunt())
    assert hunt.absorption(exact=True).payoffs[0] == Fraction(3011, 7776)
    assert abs(hunt.absorption().payoffs[0] - 3011 / 7776) < 1e-12


def shipped():
    assert search.best_move(games.TokenGame()).value == Fraction(-7, 75)
    assert search.best_move(games.TokenGame(tokens=10), book=False).value == Fraction(-1, 31)
    assert abs(stochastic.solve(games.Ur(pieces=2)).value() - 0.5185729074957) < 1e-9


def commands():
    solved = subprocess.check_output([*COMMAND, "solve", "-", "--json"], input=b"5,-2\n6,4")
    assert json.loads(solved)["value"] == 4
    kuhn = [*COMMAND, "solve", CHECKOUT / "examples" / "kuhn_poker.py", "--exact", "--json"]
    assert json.loads(subprocess.check_output(kuhn))["value"] == "-1/18"
    subprocess.check_output([*COMMAND, "solve", "--help"])
    without_extra = subprocess.run([*COMMAND, "chess"], capture_output=True, text=True)
    assert without_extra.returncode == 2 and 'pip install ".[chess]"' in without_extra.stderr


def explorer():
    arguments = ["explore", "--port", "0", "--no-browser"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            page = fetch(url, timeout=60).read().decode()
            files = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page)
            assert files
            for name in files:
                assert fetch(urllib.parse.urljoin(url, name), timeout=60).read()
            for game in ("kuhn_poker", "goofspiel"):
                asked = json.dumps({"game": game, "you": "both"}).encode()
                headers = {"content-type": "application/json"}
                request = urllib.request.Request(f"{url}api/game/position", asked, headers)
                assert json.load(fetch(request, timeout=60))["forced"]
            import python_calamine  # noqa: F401 (the page opens workbooks)
        finally:
            server.terminate()


if __name__ == "__main__":
    package = Path(matrixgames.__file__).parent
    assert package.parent != CHECKOUT and (package / "py.typed").exists()
    for part in sys.argv[1:]:
        globals()[part]()
        print(f"installed package: {part} passed")
