"""The values of many games, side by side."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import Any

from matrixgames._model.compiled import plain
from matrixgames._model.registry import specialist
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.budget import NO_LIMIT, Limit
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.files import PathLike
from matrixgames._search.executors import check_executor, finished_soon, result_of, submit
from matrixgames._search.results import Evaluation, bounds_text, value_text
from matrixgames._search.sweeps import name_of, write_sweep
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._search import best_move, check_limit

_NODES_BEFORE_SPLITTING = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Sweep(Displayed):
    """Each game's `Evaluation`, in the order given."""

    evaluations: Mapping[Any, Evaluation]

    def _tables(self) -> Iterable[Table]:
        rows = [
            (
                name_of(game),
                value_text(found),
                bounds_text(found),
                "" if found.move is None else found.move,
                f"{found.nodes:,}",
            )
            for game, found in self.evaluations.items()
        ]
        yield Table(rows, ("game", "value", "proven bounds", "first move", "nodes"))

    def write(self, path: PathLike) -> None:
        """Save as `.csv` or `.json`."""
        write_sweep(self.evaluations, path)


def sweep(
    games: Iterable[Game[Any, Any]],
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
    listed = list(games) if isinstance(games, Iterable) else None
    if listed is None or not all(isinstance(plain(game), Hashable) for game in listed):
        raise InputError(
            "sweep takes a list of games, each of them hashable; a dataclass is with frozen=True"
        )
    pending = list(dict.fromkeys(listed))
    for game in pending:
        ConstantSumRules(game)
    limit, found = check_limit(limit), dict[Game[Any, Any], Evaluation]()

    unfinished: dict[Game[Any, Any], Evaluation] = {}

    def so_far() -> Sweep:
        known = unfinished | found
        return Sweep(evaluations={game: known[game] for game in pending if game in known})

    def report(message: str) -> None:
        if progress:
            partial = so_far() if found or unfinished else None
            progress(
                Progress(message=message, done=len(found), total=len(pending), partial=partial)
            )

    def report_step(game: Game[Any, Any], step: Progress) -> None:
        unfinished[game] = step.partial
        report(f"{name_of(game)}: {step.message}")

    spent: dict[Game[Any, Any], int] = {}
    if executor is not None:
        trial = Limit(nodes=_NODES_BEFORE_SPLITTING) if limit == NO_LIMIT else limit
        limits = {game: trial if specialist(game, "searcher") else limit for game in pending}
        for finished in _side_by_side(limits, book, memory, executor):
            for game, evaluation in finished:
                spent[game] = evaluation.nodes
                is_final = evaluation.proven or limits[game] == limit
                (found if is_final else unfinished)[game] = evaluation
            report("solving side by side")
    for game in pending:
        if game not in found:
            report(name_of(game))
            options: dict[str, Any] = {"threads": threads, "memory": memory}
            options["executor"] = executor if specialist(game, "searcher") else None
            options["progress"] = lambda step, game=game: report_step(game, step)
            evaluation = best_move(game, None, limit, book, **options)
            found[game] = replace(evaluation, nodes=evaluation.nodes + spent.get(game, 0))
    return so_far()


def _solve_on_worker(
    game: Game[Any, Any], limit: Limit, book: bool, memory: int | None
) -> Evaluation:
    return best_move(game, None, limit, book, threads=1, memory=memory)


def _side_by_side(
    limits: dict[Game[Any, Any], Limit], book: bool, memory: int | None, executor: Executor
) -> Iterator[list[tuple[Game[Any, Any], Evaluation]]]:
    """The games that have finished, several times a second."""
    check_executor(executor)
    running: dict[Future[Evaluation], Game[Any, Any]] = {}
    try:
        for game, limit in limits.items():
            running[submit(executor, _solve_on_worker, game, limit, book, memory)] = game
        while running:
            done = finished_soon(running)
            yield [(running.pop(future), result_of(future)) for future in done]
    finally:
        for future in running:
            future.cancel()
