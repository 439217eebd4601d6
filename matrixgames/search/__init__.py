"""Alpha-beta for games of turns in which both players see everything."""

from matrixgames._runtime.budget import Limit
from matrixgames._search.results import Analysis, Evaluation, ReviewedMove
from matrixgames.search._matches import Match, Tournament, match, tournament
from matrixgames.search._players import Engine
from matrixgames.search._review import Review, review
from matrixgames.search._search import analyze, best_move
from matrixgames.search._sweep import Sweep, sweep

__all__ = [
    "Analysis",
    "Engine",
    "Evaluation",
    "Limit",
    "Match",
    "Review",
    "ReviewedMove",
    "Sweep",
    "Tournament",
    "analyze",
    "best_move",
    "match",
    "review",
    "sweep",
    "tournament",
]
