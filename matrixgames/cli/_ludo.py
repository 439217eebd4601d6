"""matrixgames ludo: each colour's chance in Ludo."""

from typing import Annotated, Any

import typer

from matrixgames.cli._chances import (
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
    listed,
)
from matrixgames.cli._common import ExactFlag, JsonFlag, SeedOption, ThreadsOption, setting
from matrixgames.cli._home_row import show_home_row
from matrixgames.cli._ludo_track import Settings, show_cost, show_ladder, show_track
from matrixgames.cli._tables import BuildFlag, TableOption
from matrixgames.errors import InputError
from matrixgames.games import Ludo

app = typer.Typer()


@app.command()
def ludo(
    players: Annotated[int | None, setting("From 2 to 4. [default: 2]", "N")] = None,
    pegs: Annotated[int | None, setting("Pegs each, from 1 to 4. [default: 4]", "N")] = None,
    position: Annotated[
        str | None, setting("Home row: each player's squares, such as A13,out.", "ROWS")
    ] = None,
    turn: Annotated[int | None, setting("Home row: who throws next; 0 is red.", "N")] = None,
    exact: ExactFlag = False,
    lengths: LengthsOption = None,
    states: StatesFlag = False,
    plot: PlotOption = None,
    graph: GraphOption = None,
    track: Annotated[bool, typer.Option("--track", help="The 40-square game.")] = False,
    start_outside: Annotated[
        bool, typer.Option("--start-outside", help="Track: no peg starts on the board.")
    ] = False,
    strategy: Annotated[
        str | None,
        setting("Track: random, front, rear, hunter or careful; or one a colour.", "NAMES"),
    ] = None,
    cost: Annotated[
        bool, typer.Option("--cost", help="Track: only say what the table would take.")
    ] = False,
    table: TableOption = None,
    build: BuildFlag = False,
    games: Annotated[int | None, setting("Simulate N games.", "N", min=1)] = None,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    json: JsonFlag = False,
) -> None:
    """Ludo: each colour's chance, on a ladder from ten states up to the real game.

    With --players, --pegs or another option of the home-row game, that game alone. With --track,
    the game on the 40-square track: solved where it can be, else simulated.
    """
    parts: dict[str, Any] = {"exact": exact, "lengths": lengths, "states": states}
    parts |= {"plot": plot, "graph": graph}
    home_row_options = _given(position=position, turn=turn, **parts)
    track_options = _given(start_outside=start_outside, strategy=strategy, cost=cost, table=table)
    if track and home_row_options:
        raise InputError(f"{home_row_options[0]} is for the home-row game: leave out --track")
    one_game = bool(home_row_options or _given(players=players, pegs=pegs))
    if not track and (misplaced := track_options + _given(build=build and one_game)):
        raise InputError(f"{misplaced[0]} is for the 40-square game: add --track")
    players, pegs = 2 if players is None else players, 4 if pegs is None else pegs
    settings = Settings(
        strategies=listed(strategy or ""),
        games=games,
        seed=seed,
        threads=threads,
        build=build,
        json=json,
    )
    if track:
        (show_cost if cost else show_track)(Ludo(players, pegs, not start_outside), settings, table)
    elif one_game:
        report = Report(**parts, games=games, seed=seed, json=json)
        show_home_row(report, players, pegs, position, turn or 0)
    else:
        show_ladder(settings)


def _given(**options: object) -> list[str]:
    used = (name for name, value in options.items() if value is not None and value is not False)
    return ["--" + name.replace("_", "-") for name in used]
