"""`matrixgames ur play`: a game against the table."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, cast

import typer

from matrixgames import stochastic
from matrixgames._boards.race import RaceMove
from matrixgames._boards.ur_state import MARKS, PLAYERS
from matrixgames._runtime.files import write_text
from matrixgames._ur.record import UrRecord
from matrixgames.cli._common import JsonFlag, SeedOption, ask, note, print_json
from matrixgames.cli._tables import BuildFlag, Solved, TableOption
from matrixgames.cli._ur_common import (
    PiecesOption,
    RulesOption,
    check_output,
    chosen_game,
    name,
    player_number,
    review_json,
    table_for,
)
from matrixgames.errors import IllegalMoveError, MalformedMoveError
from matrixgames.games import Ur, UrState

_HELP = "Type a move, such as 3-7 or just 3; or hint, best or quit. Step 0 is a waiting piece."


def play(
    side: Annotated[str, typer.Option(help="Your side: first or second.")] = "first",
    hints: Annotated[bool, typer.Option("--hints", help="Always show the moves' chances.")] = False,
    seed: SeedOption = None,
    output: Annotated[Path | None, typer.Option(help="Record the game in this file.")] = None,
    rules: RulesOption = None,
    pieces: PiecesOption = None,
    table: TableOption = None,
    build: BuildFlag = False,
    json: JsonFlag = False,
) -> None:
    """Play against perfect play, with hints, and get a review."""
    human = player_number("--side", side)
    wanted = chosen_game(rules, pieces, table)
    check_output(output, table or stochastic.table_path(wanted))
    solution = table_for(wanted, table, unasked=build, least_pieces=1)
    game, dice = cast(Ur, solution.game), random.Random(seed)
    say: Callable[[str], object] = note if json else print
    say(f"You are {MARKS[human]}, the {PLAYERS[human]} player, in {name(game)}.\n{_HELP}")
    state, record = game.initial_state(), UrRecord(game)
    while game.moves(state):
        (roll,) = dice.choices(list(game.dice), list(map(float, game.dice.values())))
        state = state._replace(roll=roll)
        move: RaceMove | None = solution.best_move(state)
        if state.turn == human and len(game.moves(state)) > 1:
            say(f"\n{state}")
            move = _ask_move(solution, state, hints, say)
        if move is None:
            break
        say(f"{'You roll' if state.turn == human else 'The table rolls'} {roll}: {move}")
        state = game.outcomes(state, move)[0][0]
        record = UrRecord(game, (*record.turns, (roll, move)))
        if output is not None:
            write_text(output, str(record))
    review = stochastic.review(solution, record)
    if review.winner is not None:
        say(f"\n{state}\n\n{'You win.' if review.winner == human else 'You lose.'}")
    if json:
        print_json(review_json(solution, review))
    else:
        print(f"\n{review}")


def _ask_move(
    solution: Solved, state: UrState, hints: bool, say: Callable[[str], object]
) -> RaceMove | None:
    """The player's choice, or None to stop."""
    game = cast(Ur, solution.game)
    chances = solution.move_chances(state)
    hint = "Your chances: " + ", ".join(f"{move} {p:.2%}" for move, p in chances.items())
    if hints:
        say(hint)
    while (answer := ask(f"Your move ({', '.join(map(str, game.moves(state)))}):")) is not None:
        word = answer.lower()
        if word in ("q", "quit", "exit"):
            break
        if word in ("b", "best"):
            return cast(RaceMove, solution.best_move(state))
        if word in ("h", "hint", "?"):
            say(hint)
        elif word in ("", "help"):
            say(_HELP)
        else:
            try:
                return game.parse_move(state, answer)
            except (IllegalMoveError, MalformedMoveError) as error:
                note(str(error))
    return None
