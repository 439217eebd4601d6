"""matrixgames explore: the local web page."""

import sys
import threading
import webbrowser
from typing import Annotated

import typer

from matrixgames._runtime.imports import require
from matrixgames.cli._common import JsonFlag, note, print_json

app = typer.Typer()


@app.command()
def explore(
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
    from matrixgames.explorer._server import Explorer

    explorer = Explorer(port)
    if as_json:
        print_json({"url": explorer.url})
    else:
        print(explorer.url)
    sys.stdout.flush()
    note("The explorer is running. Ctrl-C stops it.")
    if not no_browser:
        # A browser that runs in the terminal would hold up the server that it waits for.
        threading.Thread(target=webbrowser.open, args=(explorer.url,), daemon=True).start()
    explorer.run()
