"""Confirming a game's value with `checker.py`, to which the engine gives only hints."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from matrixgames._runtime.budget import Budget
from matrixgames._runtime.display import Displayed, Table
from matrixgames._runtime.threads import run_threads
from matrixgames._token_board.state import coded_grid
from matrixgames._tokens import checker
from matrixgames._tokens.engine.engine import Engine
from matrixgames._tokens.engine.hints import ADVISER, advice_function
from matrixgames._tokens.engine.scores import DEFAULT_MEMORY, holding
from matrixgames._tokens.engine.storage import aligned_zeros
from matrixgames.errors import TooLargeError
from matrixgames.games import TokenGame
from matrixgames.progress import Progress, ProgressCallback

_SIDES = "least", "most"
_LEAST_SLOTS = 1 << 12


@dataclass(frozen=True, kw_only=True)
class Confirmation(Displayed):
    value: Fraction
    confirmed: tuple[bool | None, ...]
    """Whether the value is at least this, and at most; None while that is not finished."""
    positions: tuple[int, ...]

    @property
    def faults(self) -> list[str]:
        return [
            f"it is not confirmed that the value is at {side} {self.value}"
            for side, confirmed in zip(_SIDES, self.confirmed, strict=True)
            if confirmed is False
        ]

    def _tables(self) -> Iterable[Table]:
        words = {True: "confirmed", False: "NOT confirmed", None: "not finished"}
        rows = [
            (f"at {side} {self.value}", words[confirmed], f"{positions:,}")
            for side, confirmed, positions in zip(
                _SIDES, self.confirmed, self.positions, strict=True
            )
        ]
        yield Table(rows, ("player one's value is", "the checker says", "positions"))


def new_check(game: TokenGame, player: int, bound: Fraction) -> checker.Check:
    closed = coded_grid(game.initial_state(), "closed")
    grid = [[0 if isinstance(cell, str) else cell or None for cell in line] for line in closed]
    rules: dict[str, Any] = {
        "min_pile": game.min_pile,
        "max_pile": game.max_pile,
        "passing": game.passing,
    }
    try:
        return checker.Check(grid, game.tokens, game.first, player, bound, **rules)
    except OverflowError:
        raise TooLargeError("no token game's value has so many digits") from None


def confirm(
    game: TokenGame,
    value: Fraction,
    *,
    threads: int = 1,
    memory: int = DEFAULT_MEMORY,
    seed: int | None = None,
    progress: ProgressCallback = lambda report: None,
) -> Confirmation:
    """For each bound the engine fills its table, and the checker then asks it for hints."""
    checks = [new_check(game, player, value) for player in range(2)]
    engines = [Engine(game, threads=threads, memory=memory // 2, seed=seed) for _ in checks]
    confirmed: list[bool | None] = [None, None]
    budget = Budget()

    def so_far() -> Confirmation:
        positions = tuple(check.positions for check in checks)
        return Confirmation(value=value, confirmed=tuple(confirmed), positions=positions)

    def report() -> None:
        checked = sum(check.positions for check in checks)
        work = (
            f"checked {checked:,} positions"
            if checked
            else f"finding hints: {budget.nodes:,} nodes"
        )
        progress(Progress(message=work, partial=so_far()))

    def run(players: Iterable[int]) -> None:
        for player in players:
            adviser = aligned_zeros(1, ADVISER)
            adviser["worker"], adviser["prover"] = engines[player].workers[0], player
            slots = max(_LEAST_SLOTS, min(engines[player].table.capacity, memory // 80))
            confirmed[player] = checks[player].run(advise, adviser["letter"][0], slots)

    def stop() -> None:
        for engine in engines:
            engine.stop()

    budget.report = report
    report()
    for player, engine in enumerate(engines):
        engine.test(game.initial_state(), holding(float(value), player), budget)
        engine.ready_to_advise(budget)
    advise = advice_function()
    shares = [[0], [1]] if threads > 1 else [[0, 1]]
    run_threads([partial(run, players) for players in shares], report, stop)
    return so_far()
