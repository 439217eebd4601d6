"""The token engine's work for the page: hints, and its own moves."""

import random
import time
from dataclasses import replace

from matrixgames import search
from matrixgames._search.players import simple_move
from matrixgames._token_board.state import TokenState, is_finished
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._token_findings import ENGINE, positions
from matrixgames.explorer._tokens import read_played
from matrixgames.explorer._warm_up import wait_for_engine
from matrixgames.explorer._work import Channel, Document
from matrixgames.games import TokenGame
from matrixgames.progress import Progress
from matrixgames.search import Analysis, Evaluation, Limit

MAX_SECONDS = 60
LEVELS = {"quick": 0.2, "strong": 2.0, "best": 10.0}  # seconds a move

_SECONDS_TO_SEND = 0.03  # the GIL is left free this long, so that the first values get out


def analyze(fields: Fields, channel: Channel) -> Document:
    """Every move's value: at a glance, then ever better."""
    played = read_played(fields)
    game, state = played.game, played.state
    seconds = fields.whole("seconds", least=1, most=MAX_SECONDS)
    if is_finished(state):
        return {"moves": [], "done": True}
    wait_for_engine(channel)
    start, due = time.monotonic(), 0.0

    def report(progress: Progress) -> None:
        nonlocal due
        channel.check()
        # Values settle, so later reports come less often.
        if (elapsed := time.monotonic() - start) >= due:
            due = elapsed + min(elapsed / 4, 0.5)
            channel.send(
                _analysis(game, state, progress.partial, elapsed) | {"share": elapsed / seconds}
            )

    glance = search.analyze(game, state, Limit(nodes=1), **ENGINE)
    channel.send(_analysis(game, state, glance, 0) | {"share": 0})
    time.sleep(_SECONDS_TO_SEND)
    found = search.analyze(game, state, Limit(seconds=seconds), progress=report, **ENGINE)
    return _analysis(game, state, found, seconds) | {"done": True}


def _analysis(game: TokenGame, state: TokenState, moves: Analysis, seconds: float) -> Document:
    whole = position_value(state, moves)
    positions.add((game, state), seconds, whole)
    return {
        "position": evaluation(whole) | {"line": list(map(str, whole.line))},
        "moves": [evaluation(found) for found in moves],
        "nodes": whole.nodes,
    }


def position_value(state: TokenState, moves: Analysis) -> Evaluation:
    """A position's evaluation from those of all its moves."""
    best = min if state.turn else max
    lower, upper = best(found.lower for found in moves), best(found.upper for found in moves)
    if lower == upper:
        sure = next(found for found in moves if found.lower == found.upper == lower)
        return replace(sure, value=lower, proven=True)
    return replace(moves[0], value=float(moves[0].value), lower=lower, upper=upper, proven=False)


def evaluation(found: Evaluation) -> Document:
    return {
        **shown(found.value if found.proven else float(found.value)),
        "move": found.move and str(found.move),
        "lower": str(found.lower),
        "upper": str(found.upper),
    }


def move(fields: Fields, channel: Channel) -> Document:
    played = read_played(fields)
    game, state = played.game, played.state
    if is_finished(state):
        raise FieldError("moves", "placing is over")
    level = fields.choice("level", ["random", "greedy", *LEVELS])
    if level != "random":
        wait_for_engine(channel)
    if level not in LEVELS:
        return {"move": str(simple_move(game, state, level, random.Random(), search.analyze))}
    limit = Limit(seconds=LEVELS[level])
    found = search.best_move(game, state, limit, progress=channel.check, **ENGINE)
    positions.add((game, state), LEVELS[level], found)
    return {"move": str(found.move)}
