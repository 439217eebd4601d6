"""The full-track part of matrixgames ludo, and the ladder of ever larger games."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matrixgames import games, markov, stochastic
from matrixgames._boards.ludo_track import COLOURS
from matrixgames._runtime.display import Table, bound_text
from matrixgames.cli._common import ask, note, print_json, progress_line
from matrixgames.cli._tables import SMALL, build, cost_text
from matrixgames.errors import InputError
from matrixgames.games import Ludo

HOME_ROW_RUNGS = ((2, 1), (2, 4), (4, 4))  # players and pegs
TRACK_RUNGS = ((2, 1), (3, 1), (4, 1), (2, 2), (2, 3), (2, 4), (4, 4))
_MOST_SOLVED_PEGS = 3
_LADDER_TOLERANCE = 1e-7
_GAMES = 100_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    strategies: list[str]
    games: int | None
    seed: int | None
    threads: int | None
    build: bool
    json: bool


def show_track(game: Ludo, settings: Settings, table: Path | None) -> None:
    simulated = settings.strategies or settings.games or not _is_solvable(game)
    if (table is not None or settings.build) and (simulated or game.players > 2):
        flag = "--build" if table is None else "--table"
        raise InputError(f"{flag} is for best play: two players with up to three pegs")
    if not simulated and game.players == 2 and not settings.build:
        _offer_table(game, table)
    rung, shown = _simulated(game, settings) if simulated else _solved(game, settings, table, 1e-9)
    if settings.json:
        print_json(rung)
    else:
        pegs = f"{game.pegs} peg{'s' * (game.pegs > 1)}"
        print(f"Ludo on the track, {game.players} players with {pegs} each.\n\n{shown}")


def show_cost(game: Ludo, settings: Settings, table: Path | None) -> None:
    path = table or stochastic.table_path(game)
    cost = stochastic.table_cost(game, path=path, threads=settings.threads)
    if settings.json:
        print_json({"players": game.players, "pegs": game.pegs, "path": str(path)} | vars(cost))
    else:
        print(f"The table is ready at {path}." if cost.ready else cost)


def show_ladder(settings: Settings) -> None:
    rungs = [_home_row(*size) for size in HOME_ROW_RUNGS]
    remarks = []
    for game in (Ludo(*size) for size in TRACK_RUNGS):
        if not _is_solvable(game):
            rungs.append(_simulated(game, settings)[0])
        elif settings.build or (missing := _missing_table(game, None)) is None:
            rungs.append(_solved(game, settings, None, _LADDER_TOLERANCE)[0])
        else:
            rungs.append(_rung(game, "not built", None))
            remarks.append(f"With --build, {game.pegs} pegs are solved too: {missing}.")
    if settings.json:
        print_json({"ladder": rungs})
        return
    header = ("game", "players", "pegs", "method", *COLOURS)
    print(Table([_row(rung) for rung in rungs], header, "Each colour's chance of winning"))
    estimate = rungs[-1]
    radius = max(high - low for rung in rungs for low, high in rung.get("intervals", ())) / 2
    print(
        f"\nThe estimates are for the strategy {estimate['strategies'][0]!r}, not for best play: "
        f"{estimate['games']:,} games each, 95% intervals within ±{radius:.4f}.",
        *remarks,
        sep="\n",
    )


def _is_solvable(game: Ludo) -> bool:
    return game.pegs <= (_MOST_SOLVED_PEGS if game.players == 2 else 1)


def _missing_table(game: Ludo, table: Path | None) -> str | None:
    """What the table costs, if it is needed, not there, and too large to build unasked."""
    if game.players > 2:
        return None
    cost = stochastic.table_cost(game, path=table or stochastic.table_path(game))
    return None if cost.ready or cost.positions <= SMALL else cost_text(cost)


def _offer_table(game: Ludo, table: Path | None) -> None:
    if (missing := _missing_table(game, table)) is not None:
        note(f"There is no complete table at {table or stochastic.table_path(game)}.")
        note(f"Building it takes {missing}.")
        if (ask("Build it? Type yes or no:") or "").lower() not in ("y", "yes"):
            raise InputError("there is no table: add --build, or --strategy for an estimate")


def _rung(game: Any, method: str, chances: object, **more: object) -> dict[str, Any]:
    on_track = isinstance(game, Ludo)
    return {
        "game": "track" if on_track else "home row",
        "players": game.players,
        "pegs": game.pegs,
        **({"start_on_track": game.start_on_track} if on_track else {}),
        "method": method,
        "chances": chances,
        **more,
    }


def _home_row(players: int, pegs: int) -> dict[str, Any]:
    game = games.HomeRowLudo(players, pegs)
    return _rung(game, "chain", list(markov.home_row_odds(game).probabilities.values()))


def _solved(
    game: Ludo, settings: Settings, table: Path | None, tolerance: float
) -> tuple[dict[str, Any], object]:
    if game.players > 2:
        with progress_line() as progress:
            found = stochastic.ludo_chances(game, tolerance=tolerance, progress=progress)
        return _rung(game, "chain", found.chances, error_bound=found.error_bound), found
    if table is None and stochastic.table_cost(game).positions > SMALL:
        table = stochastic.table_path(game)
    ready = table is not None and stochastic.table_cost(game, path=table).ready
    if table is not None and ready and not settings.build:
        solution = stochastic.load(table)
    else:
        solution = build(game, table, threads=settings.threads)
    chances = solution.value(), 1 - solution.value()
    bound = ("guaranteed error bound", bound_text(solution.error_bound))
    shown = Table([*zip(COLOURS, chances, strict=False), bound], title="Under best play")
    return _rung(game, "best play", chances, error_bound=solution.error_bound), shown


def _simulated(game: Ludo, settings: Settings) -> tuple[dict[str, Any], object]:
    with progress_line() as progress:
        found = stochastic.simulate_ludo(
            game,
            settings.strategies or "careful",
            games=settings.games or _GAMES,
            seed=settings.seed,
            threads=settings.threads,
            progress=progress,
        )
    means, intervals = zip(*((each.mean, each.interval) for each in found.chances), strict=True)
    details = {"intervals": intervals, "strategies": found.strategies, "games": found.games}
    return _rung(game, "estimate", means, **details), found


def _row(rung: dict[str, Any]) -> list[object]:
    digits = 3 if rung["method"] == "estimate" else 6
    chances = [f"{chance:.{digits}f}".ljust(8) for chance in rung["chances"] or ()]
    blanks = [""] * (len(COLOURS) - len(chances))
    return [rung["game"], rung["players"], rung["pegs"], rung["method"], *chances, *blanks]
