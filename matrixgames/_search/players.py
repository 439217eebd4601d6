"""How the built-in players choose."""

import random
from collections.abc import Callable
from typing import Any

from matrixgames._model.rules import Rules
from matrixgames._runtime.budget import Limit
from matrixgames._search.results import Analysis
from matrixgames.game import Game

PLAYER_NAMES = ("player one", "player two")


def simple_move(
    game: Game[Any, Any],
    state: Any,
    style: str,
    rng: random.Random,
    analyze: Callable[..., Analysis],
) -> Any:
    """The move of the "random" or the "greedy" player. `analyze` is `search.analyze`."""
    if style == "random":
        return rng.choice(Rules(game).moves(state))
    moves = analyze(game, state, Limit(depth=1), book=False, threads=1)
    return rng.choice([found.move for found in moves if found.value == moves[0].value])


def threads_for(limit: Limit, *, seeded: bool) -> int | None:
    """Threads race to one of several best moves, so a game that must repeat has only one."""
    return 1 if seeded and not limit.seconds else None
