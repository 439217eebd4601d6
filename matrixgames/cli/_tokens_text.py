"""Token-game results as text and as JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from matrixgames._runtime.display import Table, column_name, row_name
from matrixgames._search.executors import ExecutorError
from matrixgames._token_board.state import (
    TokenMove,
    TokenState,
    cell_texts,
    grid_table,
    is_finished,
    square_name,
)
from matrixgames.cli._common import note, progress_line
from matrixgames.games import TokenGame
from matrixgames.progress import Progress
from matrixgames.search import Analysis, Evaluation

Result = TypeVar("Result")

VIEWPOINT = "Values are player one's."
_AMOUNTS_ACROSS = 8


def short_value(found: Evaluation) -> str:
    return str(found.value) if found.proven else f"~{found.value + 0:.2f}"


def line_end(game: TokenGame, state: TokenState, line: Sequence[TokenMove]) -> TokenState | None:
    """The finished grid to which a line leads, if it goes that far."""
    for move in line:
        state = game.play(state, move)
    return state if is_finished(state) else None


def equilibrium_text(game: TokenGame, state: TokenState) -> str:
    solution = game.equilibrium(state)
    rows: list[list[object]] = [
        [row_name(row), *line, chance]
        for row, (line, chance) in enumerate(
            zip(cell_texts(state), solution.row_strategy, strict=True)
        )
    ]
    rows.append(["player one", *solution.column_strategy, ""])
    header = ["", *map(column_name, range(game.columns)), "player two"]
    return str(Table(rows, header, f"Final grid and equilibrium, worth {solution.value}:"))


def equilibrium_json(game: TokenGame, state: TokenState | None) -> dict[str, Any] | None:
    if state is None:
        return None
    solution = game.equilibrium(state)
    return {
        "grid": state.grid,
        "value": solution.value,
        "row_strategy": solution.row_strategy,
        "column_strategy": solution.column_strategy,
    }


def analysis_tables(state: TokenState, analysis: Analysis) -> Iterator[Table]:
    """The grid with each empty square's best amount, and then every amount on every square."""
    squares: dict[tuple[int, int], dict[int, Evaluation]] = {}
    for found in analysis:
        if not found.move.is_pass:
            squares.setdefault(found.move[:2], {})[found.move.amount] = found
    cells = [[f"[{cell}]" for cell in line] for line in cell_texts(state)]
    for (row, column), amounts in squares.items():
        amount, best = next(iter(amounts.items()))
        cells[row][column] = f"{short_value(best)} ({amount})"
    yield grid_table(cells, "Each square's best value (and amount):")

    every_amount = sorted(next(iter(squares.values())))
    for start in range(0, len(every_amount), _AMOUNTS_ACROSS):
        shown = every_amount[start : start + _AMOUNTS_ACROSS]
        rows = [
            [square_name(row, column), *(short_value(amounts[n]) for n in shown)]
            for (row, column), amounts in sorted(squares.items())
        ]
        yield Table(rows, ["amount", *shown])
    for found in analysis:
        if found.move.is_pass:
            yield Table([["pass", short_value(found)]])


def run_showing_part(work: Callable[..., Result], show: Callable[[Result], None]) -> Result:
    """The work's result. After Ctrl-C or the loss of a cluster, shows the result so far."""
    latest = None
    try:
        with progress_line() as display:

            def progress(report: Progress) -> None:
                nonlocal latest
                latest = report.partial
                display(report)

            return work(progress=progress)
    except (KeyboardInterrupt, ExecutorError) as error:
        cause = "The workers cannot go on." if isinstance(error, ExecutorError) else "Interrupted."
        if latest:
            note(f"{cause} This is known so far:")
            show(latest)
        elif isinstance(error, KeyboardInterrupt):
            note(cause)
        raise
