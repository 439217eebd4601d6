"""matrixgames chain: a transition matrix from a file or standard input."""

import math
from itertools import islice
from typing import Annotated, Any

import typer

from matrixgames import markov
from matrixgames._runtime.display import cell_text, named
from matrixgames.cli._chances import (
    GamesOption,
    GraphOption,
    LengthsOption,
    PlotOption,
    Report,
    StatesFlag,
)
from matrixgames.cli._common import ExactFlag, JsonFlag, SeedOption, note, progress_line, setting
from matrixgames.cli._reading import (
    ByOption,
    DecimalOption,
    DelimiterOption,
    EncodingOption,
    IgnoreOption,
    LabelsOption,
    SheetOption,
    read_input,
)

app = typer.Typer()


@app.command()
def chain(
    file: Annotated[
        str, typer.Argument(help="A matrix or a list of transitions, or - for standard input.")
    ],
    start: Annotated[str | None, setting("A label, or a row's position from 0.", "STATE")] = None,
    exact: ExactFlag = False,
    lengths: LengthsOption = None,
    states: StatesFlag = False,
    games: GamesOption = None,
    seed: SeedOption = None,
    labels: LabelsOption = "auto",
    decimal: DecimalOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    ignore: IgnoreOption = None,
    by: ByOption = None,
    plot: PlotOption = None,
    graph: GraphOption = None,
    json: JsonFlag = False,
) -> None:
    """How a Markov chain ends, or where it spends its time. A row is the state left."""
    report = Report(exact, lengths, states, games, seed, plot, graph, json, file)
    reading: dict[str, Any] = {"labels": labels, "decimal": decimal, "delimiter": delimiter}
    reading |= {"encoding": encoding, "sheet": sheet, "ignore": ignore, "by": by, "start": start}
    chain = read_input(file, "the probabilities", markov.read, markov.parse, **reading)
    try:
        with progress_line() as progress:
            result = chain.absorption(exact=exact, progress=progress)
            endless = result.expected_steps == math.inf
            long_run = chain.long_run(exact=exact, progress=progress) if endless else None
    finally:
        for line in chain.notes:
            note(cell_text(line))
    if start is None and not result.expected_steps and len(chain.states) > 1:
        others = (state for state in chain.states if chain.transitions(state))
        example = "".join(f", such as {named(state)}" for state in islice(others, 1))
        note(f"The first state, {named(chain.start)}, is an ending; give --start another{example}.")
    heading = f"Read a chain of {len(chain.states):,} states. It starts in: {chain.start}"
    extra = {"start": str(chain.start)}
    report.show(cell_text(heading), result, lambda: chain, extra, long_run=long_run)
