"""`matrixgames ur`: count, solve, analyze, play and review the Royal Game of Ur."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from matrixgames import stochastic
from matrixgames._boards.ur_state import PLAYERS
from matrixgames._runtime.display import Table
from matrixgames._ur.record import MAX_BYTES, UrRecord, record_text
from matrixgames.cli._common import JsonFlag, ThreadsOption, note, print_json, standard_input
from matrixgames.cli._tables import SMALL, BuildFlag, Solved, TableOption, build, cost_text
from matrixgames.cli._ur_common import (
    PiecesOption,
    RulesOption,
    check_output,
    chosen_game,
    game_json,
    name,
    player_number,
    review_json,
    table_for,
)
from matrixgames.cli._ur_play import play
from matrixgames.errors import InputError
from matrixgames.games import Ur, UrState

commands = typer.Typer(name="ur", help="Solve and play the Royal Game of Ur.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands)


@commands.command()
def count(rules: RulesOption = None, pieces: PiecesOption = None, json: JsonFlag = False) -> None:
    """Count the positions."""
    game = chosen_game(rules, pieces)
    if json:
        print_json({"rules": game.rules, "pieces": game.pieces} | vars(game.count()))
    else:
        print(game.count())


@commands.command()
def solve(
    rules: RulesOption = None,
    pieces: PiecesOption = None,
    table: TableOption = None,
    tolerance: Annotated[float, typer.Option(help="The error to guarantee.")] = 1e-9,
    threads: ThreadsOption = None,
    output: Annotated[
        Path | None, typer.Option(help="Also write a copy; a name in .rgu gets that format.")
    ] = None,
    compact: Annotated[bool, typer.Option("--compact", help="Write the copy in 16 bits.")] = False,
    cost: Annotated[bool, typer.Option("--cost", help="Only say what it would take.")] = False,
    json: JsonFlag = False,
) -> None:
    """Build the table of best play, or resume, check or repair it."""
    if compact and output is None:
        raise InputError("--compact needs --output, the file for the compact copy")
    game = chosen_game(rules, pieces, table)
    path = table or stochastic.table_path(game)
    needs = stochastic.table_cost(game, path=path, threads=threads)
    if cost:
        if json:
            print_json(
                {"rules": game.rules, "pieces": game.pieces, "path": str(path)} | vars(needs)
            )
        else:
            print(f"The table is ready at {path}." if needs.ready else needs)
        return
    check_output(output, path)
    if not needs.ready and (needs.positions > SMALL or needs.stages_done):
        note(f"Solving {name(game)} takes {cost_text(needs)}.")
    solution = build(game, path, tolerance=tolerance, threads=threads)
    if output is not None:
        solution.save(output, compact=compact)
    openings = _rolls(solution, game.initial_state())
    if json:
        print_json(
            game_json(solution)
            | {"value": solution.value(), "bounds": solution.bounds(), "path": str(path)}
            | {"positions": solution.state_count, "rolls": openings}
        )
    else:
        print(solution, _rolls_table(solution, openings, "The opening"), sep="\n\n")
        note(f"The table is at {path}.")


@commands.command()
def analyze(
    first: Annotated[str, typer.Option(help="The first player's steps, such as 3,9.")] = "",
    second: Annotated[str, typer.Option(help="The second player's steps.")] = "",
    first_off: Annotated[int, typer.Option(help="The first player's pieces borne off.")] = 0,
    second_off: Annotated[int, typer.Option(help="The second player's pieces borne off.")] = 0,
    turn: Annotated[str, typer.Option(help="Who is to move: first or second.")] = "first",
    roll: Annotated[int | None, typer.Option(help="The roll. [default: each in turn]")] = None,
    rules: RulesOption = None,
    pieces: PiecesOption = None,
    table: TableOption = None,
    build: BuildFlag = False,
    json: JsonFlag = False,
) -> None:
    """Give every move's chance in a position."""
    steps = _steps("--first", first), _steps("--second", second)
    position = (*steps, first_off, second_off, player_number("--turn", turn), roll)
    game = chosen_game(rules, pieces, table)
    state = game.position(*position)
    least = max(state.off(side) + max(1, len(state.steps(side))) for side in (0, 1))
    solution = table_for(game, table, unasked=build, least_pieces=least)
    state = Ur(game.rules, solution.game.initial_state().pieces).position(*position)
    rolls, value = _rolls(solution, state), solution.value(state)
    if json:
        about = {"value": value, "bounds": solution.bounds(state), "turn": state.turn}
        print_json(game_json(solution) | about | {"rolls": rolls})
        return
    chance = _percent(solution, 1 - value if state.turn else value)
    print(state, f"The {PLAYERS[state.turn]} player's chance is {chance}.", sep="\n\n")
    if rolls:
        print(f"\n{_rolls_table(solution, rolls)}")


commands.command()(play)


@commands.command()
def review(
    file: Annotated[str, typer.Argument(help="The recorded game, or - for standard input.")],
    rules: RulesOption = None,
    pieces: PiecesOption = None,
    table: TableOption = None,
    build: BuildFlag = False,
    json: JsonFlag = False,
) -> None:
    """Give each error's loss in a recorded game, and tell luck from skill."""
    if table is not None and table.expanduser().is_file():
        game = chosen_game(rules, pieces, table)
        rules, pieces = game.rules, game.pieces
    if file == "-":
        text = record_text(standard_input("the game, a turn a line", MAX_BYTES))
        record = UrRecord.parse(text, rules=rules, pieces=pieces)
    else:
        record = UrRecord.read(file, rules=rules, pieces=pieces)
    if not record.turns:
        raise InputError("the record has no turns: write a roll and a move a line, such as 3: 0-3")
    solution = table_for(record.game, table, unasked=build, least_pieces=record.game.pieces)
    judged = stochastic.review(solution, record)
    if json:
        print_json(review_json(solution, judged))
    else:
        print(judged)


def _steps(option: str, text: str) -> list[int]:
    words = re.findall(r"[^\s,;()\[\]]+", text)
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError(f"{option} must list steps, such as 3,9, not {text[:60]!r}")
    return [int(word) for word in words]


def _rolls(solution: Solved, state: UrState) -> list[dict[str, Any]]:
    """The moves for the state's roll or, before the roll, for each."""
    game = solution.game
    if not game.moves(state):
        return []
    rolled = [after for after, _ in game.outcomes(state, "roll")] if state.roll is None else [state]
    return [
        {
            "roll": each.roll,
            "moves": [
                {"move": str(move), "chance": chance}
                for move, chance in solution.move_chances(each).items()
            ],
        }
        for each in rolled
    ]


def _rolls_table(solution: Solved, rolls: list[dict[str, Any]], title: str = "") -> Table:
    rows = []
    for roll in rolls:
        best = roll["moves"][0]["chance"]
        for place, move in enumerate(roll["moves"]):
            loss = _percent(solution, best - move["chance"]) if place else ""
            chance = _percent(solution, move["chance"])
            rows.append(("" if place else roll["roll"], move["move"], chance, loss))
    shown = 4 if any(row[-1] for row in rows) else 3
    return Table([row[:shown] for row in rows], ("roll", "move", "chance", "loss")[:shown], title)


def _percent(solution: Solved, chance: Any) -> str:
    return f"{chance:.4%}" if solution.error_bound < 1e-7 else f"{chance:.2%}"
