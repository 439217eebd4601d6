"""matrixgames tokens: solve, analyze, review, sweep and verify. `_tokens_play` adds play."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from matrixgames import search
from matrixgames._search.results import as_json
from matrixgames._search.sweeps import sweep_as_json, sweep_format
from matrixgames._token_board.state import TokenState
from matrixgames._tokens.claims import describe_game
from matrixgames.cli import _tokens_options as options
from matrixgames.cli import _tokens_text as text
from matrixgames.cli._common import (
    JsonFlag,
    ThreadsOption,
    check_targets,
    print_json,
)
from matrixgames.cli._tokens_play import play
from matrixgames.cli._tokens_verify import verify
from matrixgames.games import TokenGame

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="The token game: place tokens, then pick a square."
)
app.add_typer(commands, name="tokens")

Checkpoint = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save progress in this file, and resume from it."),
]
_SECONDS_A_REVIEWED_POSITION = 2


def _position_command(find: Callable[..., Any], show: Callable[..., None]) -> Callable[..., None]:
    @options.takes_game
    def command(
        game: TokenGame,
        moves: options.Moves = "",
        no_book: options.NoBook = False,
        seconds: options.Seconds = None,
        nodes: options.Nodes = None,
        depth: options.Depth = None,
        threads: ThreadsOption = None,
        memory: options.Memory = "2GB",
        seed: Annotated[int | None, typer.Option(min=0, help="Vary the move order.")] = None,
        checkpoint: Checkpoint = None,
        scheduler: options.Scheduler = None,
        json: JsonFlag = False,
    ) -> None:
        state = game.position(moves)
        limit = search.Limit(seconds=seconds, nodes=nodes, depth=depth)
        settings: dict[str, Any] = {"threads": threads, "seed": seed, "path": checkpoint}
        settings["memory"] = options.read_memory(memory)
        shown = partial(show, game, state, json=json)
        with options.cluster(scheduler) as settings["executor"]:
            shown(
                text.run_showing_part(
                    partial(find, game, state, limit, not no_book, **settings), shown
                )
            )

    return command


def _show_solution(
    game: TokenGame, state: TokenState, found: search.Evaluation, json: bool
) -> None:
    end = text.line_end(game, state, found.line)
    if json:
        final = {"equilibrium": text.equilibrium_json(game, end)}
        print_json(describe_game(game) | as_json(found) | final)
        return
    print(f"{game}. {text.VIEWPOINT}", state, found, sep="\n\n")
    if end:
        print("", text.equilibrium_text(game, end), sep="\n")


def _show_analysis(game: TokenGame, state: TokenState, found: search.Analysis, json: bool) -> None:
    end = text.line_end(game, state, found[0].line if found else ())
    if json:
        final = {"equilibrium": text.equilibrium_json(game, end)}
        print_json(describe_game(game) | {"moves": list(map(as_json, found))} | final)
        return
    legend = "" if all(move.proven for move in found) else " A ~ marks an estimate."
    parts: list[object] = [f"{game}. {text.VIEWPOINT}{legend}", state]
    if found:
        parts += [*text.analysis_tables(state, found), found[0]]
    if end:
        parts.append(text.equilibrium_text(game, end))
    print(*parts, sep="\n\n")


commands.command("solve", help="The value and best line of a position. With no limit: proven.")(
    _position_command(search.best_move, _show_solution)
)
commands.command("analyze", help="The value of every move. With no limit: proven.")(
    _position_command(search.analyze, _show_analysis)
)
commands.command()(play)
commands.command()(verify)


@commands.command()
@options.takes_game
def review(
    game: TokenGame,
    moves: options.Moves,
    no_book: options.NoBook = False,
    seconds: options.Seconds = _SECONDS_A_REVIEWED_POSITION,
    threads: ThreadsOption = None,
    json: JsonFlag = False,
) -> None:
    """What each move of a game cost. The time limit is for each position."""
    limit = search.Limit(seconds=seconds)
    show = partial(_show_review, game, json=json)
    show(
        text.run_showing_part(
            partial(search.review, game, moves, limit, not no_book, threads=threads), show
        )
    )


def _show_review(game: TokenGame, found: search.Review, json: bool) -> None:
    if not json:
        print(f"{game}. {text.VIEWPOINT}", found, sep="\n\n")
        return
    steps = [
        {"player": step.player, "move": str(step.move), "loss": step.loss, "proven": step.proven}
        | {"before": as_json(step.before), "after": as_json(step.after)}
        for step in found.moves
    ]
    print_json(describe_game(game) | {"moves": steps})


@commands.command()
def sweep(
    grid: Annotated[
        list[str] | None, typer.Option(help="Grids: 4x4 (the default), 2x2,3x3 or 2-4x2-4.")
    ] = None,
    tokens: Annotated[
        list[str] | None, typer.Option(help='Tokens: 1-16 (the default), "4 8 12" or 10-13,10.')
    ] = None,
    min_pile: options.MinPile = "1",
    max_pile: options.MaxPile = "none",
    passing: options.Passing = False,
    first_mover: options.FirstMover = "0",
    preset: Annotated[list[str] | None, typer.Option(help=options.PRESET_HELP)] = None,
    no_book: options.NoBook = False,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    threads: ThreadsOption = None,
    memory: options.Memory = "2GB",
    scheduler: options.Scheduler = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the table: .csv or .json.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the plot: .png, .svg or .pdf.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Solve a range of games. Limits are for each one.

    The rules take ranges and lists too, as in --max-pile 2-4,none; --preset may be repeated.
    """
    from matrixgames.plot import sweep as draw

    sizes = " ".join(grid or ["4x4"]), " ".join(tokens or ["1-16"])
    games = options.read_games(*sizes, min_pile, max_pile, passing, first_mover, preset or [""])
    limit = search.Limit(seconds=seconds, nodes=nodes)
    settings: dict[str, Any] = {"threads": threads, "memory": options.read_memory(memory)}
    if output:
        sweep_format(output)
    check_targets(None, {"plot": plot}, output=output)

    def show(found: search.Sweep) -> None:
        if json:
            print_json(sweep_as_json(found.evaluations))
        else:
            print(text.VIEWPOINT, found, sep="\n\n")

    with options.cluster(scheduler) as settings["executor"]:
        found = text.run_showing_part(
            partial(search.sweep, games, limit, not no_book, **settings), show
        )
    try:
        show(found)
    finally:  # a closed pipe must not cost the files
        if output:
            found.write(output)
        if plot:
            draw(found, path=plot)
