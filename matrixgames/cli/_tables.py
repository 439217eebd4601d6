"""What the commands of Ur and Ludo share: building a table, and saying first what it costs."""

from pathlib import Path
from typing import Annotated, Any, TypeAlias, cast

import typer

from matrixgames import stochastic
from matrixgames.cli._common import note, progress_line
from matrixgames.game import Game
from matrixgames.progress import Progress

Solved: TypeAlias = "stochastic.TableSolution[Any, Any]"
TableOption = Annotated[
    Path | None, typer.Option(help="The table's file. [default: in your cache folder]")
]
BuildFlag = Annotated[bool, typer.Option("--build", help="Build a missing table without asking.")]
SMALL = 1_000_000  # positions: a table that is built in less time than asking would take


def cost_text(cost: "stochastic.TableCost") -> str:
    from matrixgames._runtime.memory import size_text
    from matrixgames._tables.cost import time_text

    done = f" ({cost.stages_done} of {cost.stages} stages are done)" if cost.stages_done else ""
    return (
        f"{time_text(cost.seconds)}, {size_text(cost.memory)} of memory and "
        f"{size_text(cost.disk)} of disk{done}"
    )


def build(
    game: Game[Any, Any], path: Path | None, *, tolerance: float = 1e-9, threads: int | None = None
) -> Solved:
    with progress_line() as show:

        def report(progress: Progress) -> None:
            if progress.total is None:
                note(progress.message)
            else:
                show(progress)

        try:
            solution = stochastic.solve(
                game, tolerance=tolerance, path=path, threads=threads, progress=report
            )
        except KeyboardInterrupt:
            if path is not None:
                note("Stopped. The finished stages are kept: run the command again to resume.")
            raise
    return cast(Solved, solution)
