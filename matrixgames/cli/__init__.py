"""The command line. Each command parses, calls the library and shows the result."""

import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from typing import Annotated

import typer

from matrixgames import __version__
from matrixgames._runtime.display import cell_text
from matrixgames.cli._streams import forgiving_streams
from matrixgames.errors import MatrixGamesError, SolverError

__all__ = ["main"]

# The module of each command. Its `app` holds that command, and only the one asked for is imported.
_MODULES = {
    "solve": "_solve",
    "rate": "_rate",
    "play": "_play",
    "tokens": "_tokens",
    "chain": "_chain",
    "moose": "_moose",
    "ludo": "_ludo",
    "chess": "_chess",
    "ur": "_ur",
    "explore": "_explore",
}
_NAMING_OPTIONS = ("--output", "--sheet", "--ignore")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"matrixgames {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Solve matrix games, board games and dice games, and prove the answers."""


def _module_for(arguments: Sequence[str]) -> str | None:
    """`solve` has other options for a game's file than for a payoff table."""
    if not arguments or arguments[0] != "solve":
        return _MODULES.get(arguments[0]) if arguments else None
    from matrixgames._play.loading import is_game_file

    files = (word for before, word in pairwise(arguments) if before not in _NAMING_OPTIONS)
    return "_solve_game" if any(map(is_game_file, files)) else "_solve"


def _application(module: str | None = None) -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [module] if module else _MODULES.values():
        app.add_typer(import_module(f"{__name__}.{name}").app)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 done, 1 not solved, 2 bad input, 130 interrupted."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    sys.set_int_max_str_digits(0)  # exact answers can be long; the readers limit their input
    try:
        with forgiving_streams():
            _application(_module_for(arguments))(arguments, prog_name="matrixgames")
    except MatrixGamesError as error:
        message = "\n".join(map(cell_text, str(error).split("\n")))
        print(f"error: {message}", file=sys.stderr)
        sys.exit(1 if isinstance(error, SolverError) else 2)
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
