"""The home-row part of matrixgames ludo."""

from __future__ import annotations

from functools import cache

from matrixgames import games, markov
from matrixgames.cli._chances import Report, listed
from matrixgames.progress import ProgressCallback


def show_home_row(report: Report, players: int, pegs: int, position: str | None, turn: int) -> None:
    game = games.HomeRowLudo(players, pegs)
    start = game.position(*([""] * players if position is None else listed(position)), turn=turn)
    result = markov.home_row_odds(game, start, exact=report.exact)

    def simulate(count: int, progress: ProgressCallback) -> markov.Simulation:
        return markov.simulate(game, start=start, games=count, seed=report.seed, progress=progress)

    report.show(
        f"Home-row Ludo, {players} players with {pegs} peg{'s' * (pegs > 1)} each, from: {start}. "
        "A step is a throw.",
        result,
        cache(lambda: markov.Chain.from_game(game)),
        {"players": players, "pegs": pegs},
        simulate=simulate,
    )
