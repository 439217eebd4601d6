"""matrixgames chain: a transition matrix from a file or standard input."""

from contextlib import suppress
from typing import Annotated, Any

import typer

from matrixgames import markov
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.files import same_file
from matrixgames.cli._chances import (
    GamesOption,
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
)
from matrixgames.cli._common import (
    ExactFlag,
    JsonFlag,
    SeedOption,
    progress_line,
    setting,
    standard_input,
)
from matrixgames.errors import InputError, TooLargeError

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
    if same_file(plot, file) or same_file(graph, file):
        raise InputError(f"saving would overwrite {file}, the file being read")
    matrix = _read(
        file, labels=labels, decimal=decimal, delimiter=delimiter, encoding=encoding, sheet=sheet
    )
    names = matrix.row_labels or matrix.column_labels or ()
    is_position = start is not None and start not in names and start.isdecimal() and len(start) < 20
    chain = markov.Chain.from_matrix(matrix, int(start or 0) if is_position else start or 0)
    heading = f"Read a chain of {len(chain.states):,} states. It starts in: {chain.start}"
    with progress_line() as progress:
        result = chain.absorption(exact=exact, progress=progress)
    report.show(cell_text(heading), result, lambda: chain, {"start": str(chain.start)})


def _read(file: str, **options: Any) -> Any:
    from matrixgames import formats
    from matrixgames._cells.options import MAX_BYTES

    typed = standard_input("the probabilities, a row a line", MAX_BYTES) if file == "-" else None

    def read(labels: str) -> Any:
        given: dict[str, Any] = options | {"labels": labels}
        return formats.read(file, **given) if typed is None else formats.parse(typed, **given)

    def settle_doubt() -> Any:
        """Are numbers on the rim labels or probabilities? Only one reading gives a square."""
        for labels in ("none", "columns", "rows", "both") if options["labels"] == "auto" else ():
            with suppress(InputError):
                if _is_square_and_numbered(matrix := read(labels)):
                    return matrix
        return None

    try:
        matrix = read(options["labels"])
    except InputError as error:
        if not isinstance(error, TooLargeError) and (matrix := settle_doubt()) is not None:
            return matrix
        head, name, rest = str(error).rpartition(file if typed is None else "\0")
        raise type(error)(head + name + rest.replace("payoffs", "probabilities")) from None
    return matrix if len(set(matrix.shape)) == 1 else settle_doubt() or matrix


def _is_square_and_numbered(matrix: Any) -> bool:
    size = matrix.shape[0]
    numberings = [None, *(tuple(map(str, range(first, first + size))) for first in (0, 1))]
    return matrix.shape == (size, size) and all(
        labels in numberings for labels in (matrix.row_labels, matrix.column_labels)
    )
