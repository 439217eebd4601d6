"""Use an installed matrixgames from outside the checkout: `use_installed.py core|explorer`."""

import json
import re
import subprocess
import sys
import urllib.parse
import urllib.request
from fractions import Fraction
from pathlib import Path

import matrixgames
from matrixgames import games, lp, markov, search, stochastic

COMMAND = [sys.executable, "-m", "matrixgames"]


def core():
    package = Path(matrixgames.__file__).parent
    assert package.parent != Path(__file__).parents[1], "this is the checkout"
    assert (package / "py.typed").exists()
    for backend in ("native", "scipy", "cvxpy", "pulp"):
        assert abs(lp.solve([[3, -1], [-2, 1]], backend=backend).value - 1 / 7) < 1e-12
    assert search.best_move(games.TokenGame()).value == Fraction(-7, 75)
    assert search.best_move(games.TokenGame(tokens=10), book=False).value == Fraction(-1, 31)
    hunt = markov.Chain.from_game(games.MooseHunt()).absorption(exact=True)
    assert hunt.payoffs[0] == Fraction(3011, 7776)
    assert abs(stochastic.solve(games.Ur(pieces=2)).value() - 0.5185729074957) < 1e-9
    solved = subprocess.check_output([*COMMAND, "solve", "-", "--json"], input=b"5,-2\n6,4")
    assert json.loads(solved)["value"] == 4
    subprocess.check_output([*COMMAND, "--help"])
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
    {"core": core, "explorer": explorer}[sys.argv[1]]()
    print(f"installed package: {sys.argv[1]} works")
