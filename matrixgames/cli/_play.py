"""matrixgames play: a game of the user's own, against the engine."""

import sys
from typing import Annotated

import typer

from matrixgames._runtime.checks import positive_number
from matrixgames._runtime.display import cell_text, named
from matrixgames.cli._common import (
    JsonFlag,
    SeedOption,
    ThreadsOption,
    print_json,
    progress_line,
    remark,
)
from matrixgames.cli._game_file import (
    TAKES_PARAMETERS,
    CompileFlag,
    DiscountOption,
    GameArguments,
    MaxStatesOption,
    opened,
    read_discount,
)
from matrixgames.errors import InputError

app = typer.Typer()

_SIDES = {"first": {0}, "second": {1}, "both": {0, 1}, "none": set[int]()}
_TOLERANCE = 1e-6


@app.command(context_settings=TAKES_PARAMETERS)
def play(
    words: GameArguments,
    side: Annotated[str, typer.Option(help="Your side: first, second, both or none.")] = "first",
    hints: Annotated[bool, typer.Option("--hints", help="Always show the moves' values.")] = False,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="For each move of a game too large to solve.")
    ] = 2,
    seed: SeedOption = None,
    discount: DiscountOption = "1",
    compile: CompileFlag = None,
    max_states: MaxStatesOption = None,
    threads: ThreadsOption = None,
    json: JsonFlag = False,
) -> None:
    """Play a game of your own against the engine, with hints and undo. A Python file is run."""
    from matrixgames._play.advisor import Settings, advise
    from matrixgames.cli._match import HELP, Match

    if side.lower() not in _SIDES:
        raise InputError(f"--side must be one of {', '.join(_SIDES)}, not {named(side)}")
    settings = Settings(
        tolerance=_TOLERANCE,
        discount=read_discount(discount),
        seconds=positive_number("--seconds", seconds),
        playing=True,
        max_states=max_states,
        threads=threads,
        compile=compile,
    )
    screen = sys.stderr if json else sys.stdout
    with opened(words) as loaded:
        with progress_line() as progress:
            advisor = advise(loaded.game, settings, progress, remark)
        if advisor.solver == "markov":
            raise InputError(f"nobody has a choice in {loaded.name}: see matrixgames solve")
        match = Match(loaded.game, advisor, _SIDES[side.lower()], hints, seed, screen)
        you = f" You are the {side.lower()} player." if len(match.humans) == 1 else ""
        match.say(f"{cell_text(loaded.name)}.{you}\n{HELP}")
        document = match.play()
    if json:
        print_json(document)
