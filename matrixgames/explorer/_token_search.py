"""The token engine's work for the page: hints, its own moves, and the value over a game."""

import random
import threading
import time
from dataclasses import replace
from typing import Any

from matrixgames import search
from matrixgames._search.players import simple_move
from matrixgames._search.results import price
from matrixgames._token_board.state import TokenState, is_finished
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._tokens import Played, read_played
from matrixgames.explorer._warm_up import wait_for_engine
from matrixgames.explorer._work import Channel, Document
from matrixgames.progress import Progress
from matrixgames.search import Analysis, Evaluation, Limit

MAX_SECONDS = 60
MEMORY = 128 << 20  # for each search
LEVELS = {"quick": 0.2, "strong": 2.0, "best": 10.0}  # seconds a move

_REVIEW_SECONDS = (0.1, 1.0)  # for each position, in a first and a second pass
_SECONDS_TO_SEND = 0.03  # the GIL is left free this long, so that the first values get out
_MOST_REMEMBERED = 5000
_ENGINE: dict[str, Any] = {"threads": 1, "memory": MEMORY}


class _Findings:
    """The best evaluation yet of each position, so that a new move costs the graph one search."""

    def __init__(self) -> None:
        self._found: dict[TokenState, tuple[float, Evaluation]] = {}
        self._lock = threading.Lock()

    def get(self, state: TokenState, seconds: float = 0) -> Evaluation | None:
        """One that is proven, or had at least this long."""
        spent, found = self._found.get(state, (0, None))
        return found if found and (found.proven or spent >= seconds) else None

    def add(self, state: TokenState, seconds: float, found: Evaluation) -> None:
        with self._lock:
            if not self.get(state, float("inf") if found.proven else seconds):
                self._found[state] = seconds, found
            if len(self._found) > _MOST_REMEMBERED:
                del self._found[next(iter(self._found))]


_findings = _Findings()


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
            channel.send(_analysis(state, progress.partial) | {"share": elapsed / seconds})

    glance = search.analyze(game, state, Limit(nodes=1), **_ENGINE)
    channel.send(_analysis(state, glance) | {"share": 0})
    time.sleep(_SECONDS_TO_SEND)
    found = search.analyze(game, state, Limit(seconds=seconds), progress=report, **_ENGINE)
    return _analysis(state, found) | {"done": True}


def _analysis(state: TokenState, moves: Analysis) -> Document:
    whole = position_value(state, moves)
    if whole.proven:
        _findings.add(state, 0, whole)
    return {
        "position": _evaluation(whole) | {"line": list(map(str, whole.line))},
        "moves": [_evaluation(found) for found in moves],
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


def _evaluation(found: Evaluation) -> Document:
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
    found = search.best_move(game, state, limit, progress=channel.check, **_ENGINE)
    _findings.add(state, LEVELS[level], found)
    return {"move": str(found.move)}


def review(fields: Fields, channel: Channel) -> Document:
    """The value of each position in a line, and what each move lost. The last comes first."""
    played = read_played(fields)
    wait_for_engine(channel)
    channel.send(_review(played))
    for seconds in _REVIEW_SECONDS:
        for state in reversed(played.states):
            if not _findings.get(state, seconds):
                limit = Limit(seconds=seconds)
                found = search.best_move(
                    played.game, state, limit, progress=channel.check, **_ENGINE
                )
                _findings.add(state, seconds, found)
                channel.send(_review(played))
    return _review(played) | {"done": True}


def _review(played: Played) -> Document:
    values = [_findings.get(state) for state in played.states]
    moves = []
    for state, made, before, after in zip(
        played.states, played.moves, values, values[1:], strict=False
    ):
        entry: Document = {"move": str(made), "player": state.turn}
        if before and after:
            priced = price(state.turn, made, before, after)
            entry |= {"loss": shown(priced.loss), "better": str(before.move)}
        moves.append(entry)
    return {
        "values": [v and _evaluation(v) | {"line": list(map(str, v.line))} for v in values],
        "moves": moves,
    }
