"""matrixgames chain: a transition matrix from a file or standard input."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from matrixgames import markov
from matrixgames._display import cell_text
from matrixgames.cli._chances import (
    GamesOption,
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
    setting,
)
from matrixgames.cli._common import ExactFlag, JsonFlag, SeedOption, note
from matrixgames.errors import InputError

app = typer.Typer()


@app.command()
def chain(
    file: Annotated[str, typer.Argument(help="A transition matrix, or - for standard input.")],
    start: Annotated[str | None, setting("A label, or a row's position from 0.", "STATE")] = None,
    exact: ExactFlag = False,
    lengths: LengthsOption = None,
    states: StatesFlag = False,
    games: GamesOption = None,
    seed: SeedOption = None,
    labels: Annotated[
        str, setting("What has labels: none, rows, columns, both.", "WHICH")
    ] = "auto",
    decimal: Annotated[str | None, setting("The decimal mark: '.' or ','.", "MARK")] = None,
    delimiter: Annotated[str | None, setting("Between cells: a mark, tab, space.", "MARK")] = None,
    encoding: Annotated[str | None, setting("The text encoding.", "NAME")] = None,
    sheet: Annotated[str | None, setting("The sheet of a workbook.", "NAME")] = None,
    plot: PlotOption = None,
    graph: GraphOption = None,
    json: JsonFlag = False,
) -> None:
    """How a Markov chain ends. Row i holds the chances of going from state i to each state."""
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
    if any(path and path.resolve() == Path(file).resolve() for path in (plot, graph)):
        raise InputError(f"saving would overwrite {file}, the file being read")
    matrix = _read(
        file, labels=labels, decimal=decimal, delimiter=delimiter, encoding=encoding, sheet=sheet
    )
    names = matrix.row_labels or matrix.column_labels or ()
    is_position = start is not None and start not in names and start.isdecimal() and len(start) < 20
    chain = markov.Chain.from_matrix(matrix, int(start or 0) if is_position else start or 0)
    heading = f"Read a chain of {len(chain.states):,} states. It starts in: {chain.start}"
    result = chain.absorption(exact=exact)
    report.show(cell_text(heading), result, lambda: chain, {"start": str(chain.start)})


def _read(file: str, **options: Any) -> Any:
    from matrixgames import formats
    from matrixgames.formats._options import MAX_BYTES

    try:
        if file != "-":
            return formats.read(file, **options)
        if sys.stdin.isatty():
            note("Type or paste the probabilities, a row a line, then press Ctrl-D.")
        return formats.parse(sys.stdin.buffer.read(MAX_BYTES + 1), **options)
    except InputError as error:
        head, name, rest = str(error).rpartition(file if file != "-" else "\0")
        raise type(error)(head + name + rest.replace("payoffs", "probabilities")) from None
