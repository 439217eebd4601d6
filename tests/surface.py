"""The public surface, a line for each thing that a program can rely on.

After adding to it, run `python -m tests.surface` to rewrite the snapshot.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import os
import re
import shlex
import tempfile
from pathlib import Path

import typer

import matrixgames
from matrixgames import cli

SNAPSHOT = Path(__file__).with_name("public_surface.txt")
PACKAGES = ["", ".formats", ".games", ".lp", ".markov", ".plot", ".search", ".stochastic"]
PACKAGES += [".extensive", ".matchups"]
SPECIALISTS = {"_tables", "_tokens", "_ur", "_ludo", "_chess"}
GAME = """
from matrixgames.games import MooseHunt, TokenGame, Ur
chain, turns, dice = MooseHunt(), TokenGame(1, 2, 2), Ur(pieces=2)
class Cycle(MooseHunt):
    def outcomes(self, state, move): return [(state, 1)]
    def move_payoff(self, state, move): return 0
cycle = Cycle()
"""
FILES = {
    "game.py": GAME,
    "game.efg": 'EFG 2 R "" { "A" "B" } p "" 1 1 "" { "a" "b" } 0 t "" 1 "" { 1 -1 } t "" 0',
    "game.csv": "3,-1\n-2,1\n-3,-3\n",
    "chain.csv": "1/2,1/2\n0,1\n",
    "cycle.csv": "0,1\n1,0\n",
    "log.csv": "winner,loser\nOwl,Fox\nFox,Elk\n",
    "ur.txt": "pieces: 2\n2: 0-2\n3: 0-3\n2: 2-4\n",
}
CHAIN_FLAGS = "--lengths 2 --states --games 5 --seed 1"
VARIANT = "--min-pile 0 --max-pile 1 --passing --first-mover 1 --preset A-I:+1"
ENDING = "--fen '8/8/8/2pk4/3K4/8/8/8 w' --quiet-turns 1"
# Between them, these commands print every JSON key.
COMMANDS = {
    "solve": ["game.csv --explain"],
    "rate": ["log.csv --field Owl --redraws 2"],
    "solve game.py:chain": [""],
    "solve game.py:cycle": [""],
    "solve game.py:turns": ["--best-play"],
    "solve game.py:dice": [""],
    "solve game.efg": [""],
    "play game.efg": ["--side none"],
    "tokens solve": ["--grid 2x2 --tokens 2", f"--grid 2x2 --tokens 2 {VARIANT}"],
    "tokens analyze": ["--grid 2x2 --tokens 2"],
    "tokens play": ["--grid 2x2 --tokens 2 --first engine"],
    "tokens review": ["--grid 2x2 --tokens 2 --moves a1:1"],
    "tokens sweep": ["--grid 2x2 --tokens 2"],
    "tokens verify": ["--sample 0", "--independent --grid 2x2 --tokens 2"],
    "chain": [f"chain.csv {CHAIN_FLAGS}", "cycle.csv"],
    "moose": [CHAIN_FLAGS],
    "ludo": [
        "--games 10",
        f"--pegs 1 {CHAIN_FLAGS}",
        "--track --pegs 1",
        "--track --pegs 1 --cost",
        "--track --players 4 --games 10",
    ],
    "chess": [
        f"{ENDING} --solve --check 1 --games 2",
        f"{ENDING} --no-level-up --check 9 --seed 1",
    ],
    "ur count": [""],
    "ur solve": ["--pieces 2", "--pieces 2 --cost"],
    "ur analyze": ["--pieces 2"],
    "ur review": ["ur.txt"],
}
# Their keys are states or moves.
MAPPINGS = {"probabilities", "length_distribution_by_ending", "move_values", "by"}
MAPPINGS |= {"shares", "ratings", "share_intervals", "rating_intervals", "in_equilibrium"}
MAPPINGS |= {"averages", "against_field", "strategy", "strategies[]", "final_payoffs"}


def signature(function):
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name != "self"]
    return str(inspect.Signature([p for p in bare if not p.name.startswith("_")]))


def members(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    own = [base for base in kind.__mro__ if base.__module__.startswith("matrixgames")]
    names = {f.name for f in fields} | {name for base in own for name in vars(base)}
    names |= {name for base in own for name in inspect.get_annotations(base)}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(kind, name, None)
        yield name + (signature(member) if callable(member) else "")


def library():
    for package in (importlib.import_module("matrixgames" + name) for name in PACKAGES):
        for name in package.__all__:
            thing, path = getattr(package, name), f"{package.__name__}.{name}"
            if inspect.isclass(thing):
                is_error = issubclass(thing, Exception)
                bases = f"({', '.join(base.__name__ for base in thing.__bases__)})"
                yield path + (bases if is_error else signature(thing))
                yield from (f"{path}.{member}" for member in members(thing))
            else:
                yield path + (signature(thing) if callable(thing) else "")


def flags(command=None, path="matrixgames"):
    command = command or typer.main.get_command(cli._application())
    for parameter in command.params:
        spellings = " ".join([*parameter.opts, *parameter.secondary_opts])
        yield f"{path} {spellings if spellings.startswith('-') else 'file'}"
    for name, below in getattr(command, "commands", {}).items():
        yield from flags(below, f"{path} {name}")


def game_file_flags():
    command = typer.main.get_command(cli._application("_solve_game")).commands["solve"]
    return flags(command, "matrixgames solve FILE.py")


def conventions():
    """What the library looks for on a user's game, and in the environment."""
    for file in Path(matrixgames.__file__).parent.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        if not SPECIALISTS.intersection(file.parts):
            for name in re.findall(r'(?:get|has)attr\([\w.]*game, "([a-z]\w*)"', source):
                yield f"a game may have {name}"
        yield from (f"a game may have {name}" for name in re.findall(r'"(_repr_\w+_)"', source))
        yield from (f"environment {name}" for name in re.findall(r'"(MATRIXGAMES_\w+)"', source))


def key_paths(document, path=""):
    if isinstance(document, list):
        for item in document:
            yield from key_paths(item, path + "[]")
    elif isinstance(document, dict):
        for key, item in document.items():
            is_mapping = path.rpartition(".")[2] in MAPPINGS or path.endswith("strategies[].*")
            inner = f"{path}.{'*' if is_mapping else key}"
            yield inner
            yield from key_paths(item, inner)


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text)
        for command, runs in COMMANDS.items():
            for arguments in runs:
                with (
                    contextlib.redirect_stdout(io.StringIO()) as out,
                    contextlib.suppress(SystemExit),
                ):
                    cli.main(shlex.split(f"{command} {arguments} --json"))
                for key in key_paths(json.loads(out.getvalue())):
                    yield f"matrixgames {command} --json {key}"


def surface():
    return sorted({*library(), *flags(), *game_file_flags(), *conventions(), *json_keys()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MATRIXGAMES_CACHE"]:
        SNAPSHOT.write_text("\n".join(surface()) + "\n")
