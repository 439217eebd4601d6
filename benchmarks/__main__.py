"""Run every benchmark, each in a process of its own: `python -m benchmarks`."""

import os
import platform
import subprocess
import sys
from importlib.metadata import version

NAMES = [
    "matrix_games",
    "matchups",
    "token_game",
    "own_game",
    "games_of_chance",
    "stochastic_games",
    "compiled_chains",
    "hidden_information",
    "ur",
    "explorer",
    "token_matches",
    "token_large",
]
FLAGS = {
    "own_game": ["--full"],
    "stochastic_games": ["--full"],
    "hidden_information": ["--full"],
    "ur": ["--full"],
}

if __name__ == "__main__":
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {packages}", flush=True)
    codes = [
        subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *FLAGS.get(name, ())])
        for name in NAMES
    ]
    sys.exit(any(codes))
