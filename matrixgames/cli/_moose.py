"""matrixgames moose: the odds of the moose hunt."""

from typing import Annotated

import typer

from matrixgames import games as rules
from matrixgames import markov
from matrixgames.cli._chances import (
    GamesOption,
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
    listed,
)
from matrixgames.cli._common import ExactFlag, JsonFlag, SeedOption, progress_line
from matrixgames.errors import InputError

app = typer.Typer()

_LONG_BOARD = 40


@app.command()
def moose(
    spaces: Annotated[int, typer.Option(help="The length of the board.")] = 12,
    hunter: Annotated[int, typer.Option(help="The hunter's starting space.")] = 1,
    moose: Annotated[int, typer.Option(help="The moose's starting space.")] = 7,
    moose_faces: Annotated[str, typer.Option(help="The faces that move the moose.")] = "1,2,3,4",
    hunter_faces: Annotated[str, typer.Option(help="The faces that move the hunter.")] = "5,6",
    exact: ExactFlag = False,
    lengths: LengthsOption = None,
    states: StatesFlag = False,
    games: GamesOption = None,
    seed: SeedOption = None,
    plot: PlotOption = None,
    graph: GraphOption = None,
    json: JsonFlag = False,
) -> None:
    """The moose hunt: who wins, and after how many throws."""
    report = Report(exact, lengths, states, games, seed, plot, graph, json)
    game = rules.MooseHunt(
        spaces=spaces,
        hunter=hunter,
        moose=moose,
        moose_faces=_faces("--moose-faces", moose_faces),
        hunter_faces=_faces("--hunter-faces", hunter_faces),
    )
    with progress_line() as progress:
        chain = markov.Chain.from_game(game, progress=progress)
        result = chain.absorption(exact=exact, progress=progress)
    report.show(
        f"Moose hunt on {spaces} spaces, hunter on {hunter}, moose on {moose}. A step is a throw.",
        result,
        lambda: chain,
        {},
        usual_lengths=spaces <= _LONG_BOARD and 0 not in (*game.moose_faces, *game.hunter_faces),
    )


def _faces(option: str, text: str) -> list[int]:
    try:
        return [int(face) for face in listed(text)]
    except ValueError:
        raise InputError(f"{option} takes whole numbers such as 1,2,3, not {text!r}") from None
