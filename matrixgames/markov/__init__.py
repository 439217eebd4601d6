"""Games without choices: Markov chains, solved in floats or exactly, or simulated."""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports

if TYPE_CHECKING:
    from matrixgames._ludo.home_row import home_row_odds
    from matrixgames._runtime.statistics import Estimate
    from matrixgames.markov._absorption import Absorption
    from matrixgames.markov._chain import Chain
    from matrixgames.markov._long_run import LongRun
    from matrixgames.markov._read import parse, read
    from matrixgames.markov._simulate import simulate
    from matrixgames.markov._tally import Simulation

__all__ = [
    "Absorption",
    "Chain",
    "Estimate",
    "LongRun",
    "Simulation",
    "home_row_odds",
    "parse",
    "read",
    "simulate",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "._absorption": ["Absorption"],
            "._chain": ["Chain"],
            "matrixgames._ludo.home_row": ["home_row_odds"],
            "._long_run": ["LongRun"],
            "._read": ["parse", "read"],
            "._simulate": ["simulate"],
            "._tally": ["Estimate", "Simulation"],
        },
    )
