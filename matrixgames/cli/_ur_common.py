"""What the Ur commands share: their options, and finding or offering the table that they need."""

from pathlib import Path
from typing import Annotated, Any, cast

import typer

from matrixgames import stochastic
from matrixgames._boards.ur_state import PLAYERS
from matrixgames._runtime.files import check_writable, same_file
from matrixgames.cli._common import ask, note
from matrixgames.cli._tables import SMALL, Solved, build, cost_text
from matrixgames.errors import InputError, StorageError
from matrixgames.games import Ur

RulesOption = Annotated[
    str | None, typer.Option(help="finkel, blitz, masters or aseb. [default: finkel]")
]
PiecesOption = Annotated[
    int | None, typer.Option(help="Pieces a side. [default: the rule set's own number]")
]
_MOST_OFFERED = 7  # pieces


def chosen_game(rules: str | None, pieces: int | None, table: Path | None = None) -> Ur:
    """The game that the options name. A table that is there supplies what they leave out."""
    if table is None or None not in (rules, pieces) or not _has_content(table):
        return Ur("finkel" if rules is None else rules, pieces)
    stored = _opened(table).game
    return Ur(stored.rules if rules is None else rules, stored.pieces if pieces is None else pieces)


def name(game: Ur) -> str:
    return f"{game.rules} with {game.pieces} piece{'s' * (game.pieces > 1)}"


def player_number(option: str, given: str) -> int:
    words = {"first": 0, "second": 1, "0": 0, "1": 1}
    if (word := given.strip().lower()) not in words:
        raise InputError(f"{option} must be {' or '.join(PLAYERS)}, not {given!r}")
    return words[word]


def check_output(output: Path | None, table: Path) -> None:
    if output is not None:
        check_writable(output)
    if same_file(output, table):
        raise InputError(f"--output would overwrite {table}, the table itself")


def table_for(game: Ur, table: Path | None, *, unasked: bool, least_pieces: int) -> Solved:
    """The game's table or, if the user prefers, one with no fewer than `least_pieces`."""
    if table is not None and _has_content(table):
        solution = _opened(table)
        if solution.game != game:
            raise StorageError(f"{table} is a table for {name(solution.game)}, not {name(game)}")
        return cast(Solved, solution)
    path = table or stochastic.table_path(game)
    cost = stochastic.table_cost(game, path=path)
    if cost.ready:
        return cast(Solved, _opened(path))
    if table is not None and not unasked:
        stochastic.load(table)  # a mistyped name is an error, not an order to build
    note(f"There is no complete table for {name(game)} at {path}.")
    note(f"Building it takes {cost_text(cost)}.")
    if table is None and cost.positions <= SMALL:
        try:
            return build(game, path)
        except StorageError as refusal:
            note(f"Keeping it in memory: {refusal}")
            return build(game, None)
    if unasked:
        return build(game, path)
    chosen = _offer(game, range(least_pieces, min(game.pieces, _MOST_OFFERED + 1))[::-1])
    return (
        build(game, path)
        if chosen == game
        else table_for(chosen, None, unasked=True, least_pieces=1)
    )


def _offer(game: Ur, listed: range) -> Ur:
    for pieces in listed:
        smaller = Ur(game.rules, pieces)
        cost = stochastic.table_cost(smaller, path=stochastic.table_path(smaller))
        note(f"  {name(smaller)}: {'ready' if cost.ready else cost_text(cost)}")
    choices = "yes, no, or a smaller number of pieces" if listed else "yes or no"
    while (answer := (ask(f"Build it? Type {choices}:") or "no").lower()) not in ("n", "no"):
        if answer in ("y", "yes", str(game.pieces)):
            return game
        if answer in map(str, listed):
            return Ur(game.rules, int(answer))
    raise InputError(
        "there is no table: add --build, or run "
        f"matrixgames ur solve --rules {game.rules} --pieces {game.pieces}"
    )


def _has_content(table: Path) -> bool:
    try:
        return table.expanduser().stat().st_size > 0
    except OSError:
        return False


def _opened(table: Path) -> Any:
    solution = stochastic.load(table)
    if not isinstance(solution, stochastic.TableSolution) or not isinstance(solution.game, Ur):
        raise StorageError(f"{table} is not a table of Ur")
    return solution


def game_json(solution: Solved) -> dict[str, object]:
    game = cast(Ur, solution.game)
    return {"rules": game.rules, "pieces": game.pieces, "error_bound": solution.error_bound}


def review_json(solution: Solved, review: "stochastic.Review") -> dict[str, object]:
    turns = [
        {key: value for key, value in vars(turn).items() if key != "state"}
        | {"move": str(turn.move), "best": str(turn.best)}
        for turn in review.turns
    ]
    return game_json(solution) | vars(review) | {"turns": turns}
