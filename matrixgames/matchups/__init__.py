"""Charts and logs of match results: what to play, who is best, and how sure that is."""

from matrixgames.matchups._rate import Ratings, rate
from matrixgames.matchups._table import Table, parse, read

__all__ = ["Ratings", "Table", "parse", "rate", "read"]
