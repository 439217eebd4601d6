"""matrixgames chess: the value of Monte Carlo chess, and the checks of it."""

from typing import Annotated, Any

import typer

from matrixgames import games as rules
from matrixgames import markov, stochastic
from matrixgames._runtime.display import Table
from matrixgames.cli._chances import listed, simulation_document
from matrixgames.cli._common import (
    ExactFlag,
    JsonFlag,
    SeedOption,
    print_json,
    progress_line,
    setting,
)
from matrixgames.errors import InputError

app = typer.Typer()

_STRATEGY_HELP = "strategy in simulated games: random, aggressive, cautious or bully."


@app.command()
def chess(
    fen: Annotated[str | None, setting("The position; the usual start if left out.", "FEN")] = None,
    powers: Annotated[str, setting("Such as queen=12,white-pawn=2,e1=7.", "LIST")] = "",
    gladiators: Annotated[
        str | None, setting("Two teams of gladiators instead, such as 1,3,5:2,9.", "TEAMS")
    ] = None,
    level_up: Annotated[bool, typer.Option(help="The winner takes on the loser's power.")] = True,
    attack_bonus: Annotated[str, setting("Multiplies an attacker's power.", "FACTOR")] = "1",
    quiet_turns: Annotated[int, typer.Option(help="Quiet turns before the lottery.")] = 50,
    solve: Annotated[
        bool, typer.Option("--solve", help="Solve a small ending with the generic solver.")
    ] = False,
    exact: ExactFlag = False,
    check: Annotated[
        int | None, setting("Check every legal move along N random games.", "N", min=1)
    ] = None,
    games: Annotated[int | None, setting("Simulate N games.", "N", min=1)] = None,
    white: Annotated[str, setting(f"White's {_STRATEGY_HELP}", "NAME")] = "random",
    black: Annotated[str, setting(f"Black's {_STRATEGY_HELP}", "NAME")] = "random",
    seed: SeedOption = None,
    json: JsonFlag = False,
) -> None:
    """Monte Carlo chess: a position's value, the argument for it, and checks by machine."""
    from matrixgames._chess.fairness import is_fair

    game: Any
    if gladiators is None:
        game = rules.MonteCarloChess(
            *([] if fen is None else [fen]),
            powers=_powers(powers),
            level_up=level_up,
            attack_bonus=attack_bonus,  # type: ignore[arg-type]
            quiet_turns=quiet_turns,
        )
        policy: Any = [game.strategy(white), game.strategy(black)]
    elif fen or powers or attack_bonus != "1" or quiet_turns != 50 or {white, black} != {"random"}:
        raise InputError(
            "--gladiators takes no --fen, --powers, --attack-bonus, --quiet-turns or strategies"
        )
    else:
        game, policy = rules.Gladiators(*_teams(gladiators), level_up=level_up), "random"
    if not games and {white, black} != {"random"}:
        raise InputError("--white and --black are for simulated games: add --games N")

    parts: list[object] = []
    document: dict[str, Any] = {"total_powers": game.total_powers(game.initial_state())}
    with progress_line() as progress:
        if is_fair(game):
            parts.append(fair := stochastic.fair_value(game))
            document |= {"value": fair.value, "argument": fair.argument}
        if solve or not (is_fair(game) or check or games):
            solution = stochastic.solve(game, exact=exact, progress=progress)
            moves = {str(move): value for move, value in solution.move_values().items()}
            parts.append(f"Solved state by state:\n{solution}")
            if moves:
                parts.append(Table([*moves.items()], ["move", "value"]))
            document["solution"] = {
                "value": solution.value(),
                "bounds": solution.bounds(),
                "state_count": solution.state_count,
                "move_values": moves,
            }
            document.setdefault("value", solution.value())
        if check:
            checked = stochastic.check_fairness(game, games=check, seed=seed, progress=progress)
            found = checked.counterexample
            parts.append(checked)
            document["check"] = vars(checked) | {
                "counterexample": found and vars(found) | {"state": str(found.state)}
            }
        if games:
            played = markov.simulate(
                game, policy, games=games, seed=seed, max_steps=2**62, progress=progress
            )
            parts.append(played)
            document["simulation"] = simulation_document(played)
    if json:
        print_json(document)
    else:
        print(*parts, sep="\n\n")


def _powers(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in text.split(",") if item.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"--powers takes a list such as queen=12,e1=7, not {text!r}")
    powers = {name.strip(): power.strip() for name, _, power in pairs}
    if len(powers) < len(pairs):
        raise InputError(f"--powers names a piece or a square twice: {text!r}")
    return powers


def _teams(text: str) -> list[Any]:
    teams = [listed(team) for team in text.split(":")]
    if len(teams) != 2 or not all(teams):
        raise InputError(f"--gladiators takes two teams such as 1,3,5:2,9, not {text!r}")
    return teams
