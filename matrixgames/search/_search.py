"""`best_move` and `analyze`: check the call, and pick an engine or the general search."""

import reprlib
import warnings
from concurrent.futures import Executor
from typing import Any

from matrixgames._model.registry import specialist
from matrixgames._model.slips import check_repeatable
from matrixgames._runtime.budget import NO_LIMIT, Limit
from matrixgames._runtime.files import PathLike
from matrixgames._search.results import Analysis, Evaluation
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback
from matrixgames.search._deepening import GeneralSearch
from matrixgames.search._steps import Evaluate, SearchRules


def best_move(
    game: Game[Any, Any],
    state: Any = None,
    limit: Limit | None = None,
    book: bool = True,
    *,
    evaluate: Evaluate | None = None,
    threads: int | None = None,
    memory: int | None = None,
    seed: int | None = None,
    path: PathLike | None = None,
    executor: Executor | None = None,
    progress: ProgressCallback | None = None,
) -> Evaluation:
    """The best move in `state` (the start by default) and its value. With no limit: proven.

    `evaluate(state)` estimates the first player's value where a limit cuts play short. `memory`
    caps the table in bytes, and a compiled game uses `threads`. A shipped game that has an engine
    takes the other options: `book` uses the opening book, `seed` varies the move order, `path`
    keeps a checkpoint and resumes from it, and `executor` spreads the proof over its workers.
    """
    options = {
        "threads": threads,
        "memory": memory,
        "seed": seed,
        "path": path,
        "executor": executor,
    }
    searcher, state = _prepare(game, state, limit, book, evaluate, progress, options)
    return searcher.best_move(state)


def analyze(
    game: Game[Any, Any],
    state: Any = None,
    limit: Limit | None = None,
    book: bool = True,
    *,
    evaluate: Evaluate | None = None,
    threads: int | None = None,
    memory: int | None = None,
    seed: int | None = None,
    path: PathLike | None = None,
    executor: Executor | None = None,
    progress: ProgressCallback | None = None,
) -> Analysis:
    """What `best_move` gives, for every move, best first. The limit covers them all together."""
    options = {
        "threads": threads,
        "memory": memory,
        "seed": seed,
        "path": path,
        "executor": executor,
    }
    searcher, state = _prepare(game, state, limit, book, evaluate, progress, options)
    return searcher.analyze(state)


def check_limit(limit: object) -> Limit:
    if limit is not None and not isinstance(limit, Limit):
        raise InputError(f"limit must be a Limit, such as Limit(seconds=2), not {limit!r}")
    return limit or NO_LIMIT


def _prepare(
    game: Game[Any, Any],
    state: Any,
    limit: Limit | None,
    book: bool,
    evaluate: Evaluate | None,
    progress: ProgressCallback | None,
    options: dict[str, Any],
) -> tuple[GeneralSearch, Any]:
    limit = check_limit(limit)
    for name, function in (("evaluate", evaluate), ("progress", progress)):
        if function is not None and not callable(function):
            raise InputError(f"{name} must be a function, not {reprlib.repr(function)}")
    if isinstance(state, Limit):
        raise InputError("the second argument is the state: write limit=Limit(...)")
    if state is not None and (read := specialist(game, "read_state", inherited=True)):
        state = read(game, state)
    if engine := specialist(game, "searcher"):
        if evaluate is None:
            searcher = engine(game, limit, book=book, progress=progress, **options)
            return searcher, game.initial_state() if state is None else state
        warnings.warn(
            f"{type(game).__name__}'s compiled engine cannot use evaluate, so this takes the "
            "general search, which is about a thousand times slower",
            stacklevel=3,
        )

    rules = SearchRules(game, evaluate)
    for name in ("path", "executor"):
        if options[name] is not None:
            raise InputError(
                f"{name} needs the compiled engine of a shipped game: no subclass, and no evaluate"
            )
    state = rules.start(state)
    check_repeatable(game, state)
    return GeneralSearch(rules, limit, options["threads"], options["memory"], progress), state
