"""matrixgames ludo: each colour's chance in Ludo."""

from typing import Annotated

import typer

from matrixgames.cli._chances import (
    GamesOption,
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
    setting,
)
from matrixgames.cli._common import ExactFlag, JsonFlag, SeedOption
from matrixgames.cli._home_row import show_home_row

app = typer.Typer()


@app.command()
def ludo(
    players: Annotated[int, typer.Option(help="From 2 to 4.")] = 2,
    pegs: Annotated[int, typer.Option(help="Pegs for each player, from 1 to 4.")] = 4,
    position: Annotated[
        str | None, setting("Home row: each player's squares, such as A13,out.", "ROWS")
    ] = None,
    turn: Annotated[int, typer.Option(help="Home row: who throws next; 0 is red.")] = 0,
    exact: ExactFlag = False,
    lengths: LengthsOption = None,
    states: StatesFlag = False,
    games: GamesOption = None,
    seed: SeedOption = None,
    plot: PlotOption = None,
    graph: GraphOption = None,
    json: JsonFlag = False,
) -> None:
    """Ludo: each colour's chance of winning the home-row game."""
    report = Report(
        exact=exact,
        lengths=lengths,
        states=states,
        games=games,
        seed=seed,
        plot=plot,
        graph=graph,
        json=json,
    )
    show_home_row(report, players, pegs, position, turn)
