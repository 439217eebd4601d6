"""The values of many token games, side by side."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from matrixgames._runtime.budget import NO_LIMIT, Limit
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.files import PathLike, write_text
from matrixgames._tokens.claims import describe_game
from matrixgames._tokens.splitting import check_executor, finished_soon, result_of, submit
from matrixgames.errors import InputError
from matrixgames.games._tokens import TokenGame
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._results import Evaluation, as_json, bounds_text, value_text
from matrixgames.search._search import best_move, check_limit

_NODES_BEFORE_SPLITTING = 10_000_000
_CSV_COLUMNS = (
    *("rows", "columns", "first_tokens", "second_tokens"),
    *("decimal", "value", "lower", "upper", "proven", "move", "nodes"),
)


@dataclass(frozen=True, kw_only=True)
class Sweep(Displayed):
    """Each game's `Evaluation`, in the order given."""

    evaluations: Mapping[TokenGame, Evaluation]

    def _tables(self) -> Iterable[Table]:
        rows = [
            (game, value_text(found), bounds_text(found), found.move or "", f"{found.nodes:,}")
            for game, found in self.evaluations.items()
        ]
        yield Table(rows, ("game", "value", "proven bounds", "first move", "nodes"))

    def write(self, path: PathLike) -> None:
        """Save as `.csv` or `.json`."""
        if sweep_format(path) == ".json":
            write_text(path, json.dumps(sweep_as_json(self), indent=2) + "\n")
            return
        text = io.StringIO()
        writer = csv.DictWriter(text, _CSV_COLUMNS, extrasaction="ignore")
        writer.writeheader()
        for row, found in zip(sweep_as_json(self)["games"], self.evaluations.values(), strict=True):
            first, second = row["tokens"]
            extra = {"first_tokens": first, "second_tokens": second, "decimal": float(found.value)}
            writer.writerow(row | extra)
        write_text(path, text.getvalue())


def sweep_format(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in (".csv", ".json"):
        raise InputError(f"cannot save a sweep as {path}: end the name in .csv or .json")
    return extension


def sweep_as_json(found: Sweep) -> dict[str, Any]:
    return {"games": [describe_game(game) | as_json(e) for game, e in found.evaluations.items()]}


def sweep(
    games: Iterable[TokenGame],
    limit: Limit | None = None,
    book: bool = True,
    *,
    threads: int | None = None,
    memory: int | None = None,
    executor: Executor | None = None,
    progress: ProgressCallback | None = None,
) -> Sweep:
    """Solve each game from its start; `limit` is for each one.

    With an executor the games run side by side. Those that prove too large for one task are then
    split, one after another.
    """
    listed = list(games) if isinstance(games, Iterable) else [None]
    if not all(isinstance(game, TokenGame) for game in listed):
        raise InputError("sweep takes a list of games, each a TokenGame")
    pending = list(dict.fromkeys(game for game in listed if game))
    limit, found = check_limit(limit), dict[TokenGame, Evaluation]()

    unfinished: dict[TokenGame, Evaluation] = {}

    def so_far() -> Sweep:
        known = unfinished | found
        return Sweep(evaluations={game: known[game] for game in pending if game in known})

    def report(message: str) -> None:
        if progress:
            partial = so_far() if found or unfinished else None
            progress(
                Progress(message=message, done=len(found), total=len(pending), partial=partial)
            )

    def report_step(game: TokenGame, step: Progress) -> None:
        unfinished[game] = step.partial
        report(f"{game}: {step.message}")

    spent: dict[TokenGame, int] = {}
    if executor is not None:
        trial = Limit(nodes=_NODES_BEFORE_SPLITTING) if limit == NO_LIMIT else limit
        limits = {game: trial if _can_split(game) else limit for game in pending}
        for finished in _side_by_side(limits, book, memory, executor):
            for game, evaluation in finished:
                spent[game] = evaluation.nodes
                is_final = evaluation.proven or limits[game] == limit
                (found if is_final else unfinished)[game] = evaluation
            report("solving side by side")
    for game in pending:
        if game not in found:
            report(str(game))
            options: dict[str, Any] = {"threads": threads, "memory": memory, "executor": executor}
            options["progress"] = lambda step, game=game: report_step(game, step)
            evaluation = best_move(game, None, limit, book, **options)
            found[game] = replace(evaluation, nodes=evaluation.nodes + spent.get(game, 0))
    return so_far()


def _can_split(game: TokenGame) -> bool:
    return type(game) is TokenGame


def _solve_on_worker(game: TokenGame, limit: Limit, book: bool, memory: int | None) -> Evaluation:
    return best_move(game, None, limit, book, threads=1, memory=memory)


def _side_by_side(
    limits: dict[TokenGame, Limit], book: bool, memory: int | None, executor: Executor
) -> Iterator[list[tuple[TokenGame, Evaluation]]]:
    """The games that have finished, several times a second."""
    check_executor(executor)
    running: dict[Future[Evaluation], TokenGame] = {}
    try:
        for game, limit in limits.items():
            running[submit(executor, _solve_on_worker, game, limit, book, memory)] = game
        while running:
            done = finished_soon(running)
            yield [(running.pop(future), result_of(future)) for future in done]
    finally:
        for future in running:
            future.cancel()
