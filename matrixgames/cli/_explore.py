"""matrixgames explore: the local web page."""

import sys
import threading
import webbrowser
from typing import Annotated

import typer

from matrixgames._model.rules import Rules
from matrixgames._play.survey import Survey
from matrixgames._runtime.imports import require
from matrixgames.cli._common import JsonFlag, note, print_json
from matrixgames.cli._game_file import TAKES_PARAMETERS, DiscountOption, opened, read_discount

app = typer.Typer()


@app.command(context_settings=TAKES_PARAMETERS)
def explore(
    file: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE.py[:NAME] | FILE.efg [PARAMETER=VALUE]...]",
            help="A game of your own to open: a class and its parameters, or a Gambit tree.",
        ),
    ] = None,
    discount: DiscountOption = "1",
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="The port; 0 takes any. [default: 8765, or the next free one]"
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Explore the games in a local web page."""
    for module in ("starlette", "uvicorn"):
        require(module, extra="explorer", purpose="The explorer")
    from matrixgames.explorer.server import Explorer

    game = None
    if file:
        with opened(file) as game:
            Survey(Rules(game.game))  # so that a fault near the start is told here and now
    explorer = Explorer(port, game, read_discount(discount))
    url = explorer.url + "#game?game=own" * bool(game)
    if as_json:
        print_json({"url": url})
    else:
        print(url)
    sys.stdout.flush()
    note("The explorer is running. Ctrl-C stops it.")
    if not no_browser:
        # A browser that runs in the terminal would hold up the server that it waits for.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    explorer.run()
