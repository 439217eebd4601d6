"""The value over a game of tokens, and what each move lost.

The estimates of two successive positions differ even when the move between them is perfect, so
their difference is no loss. A move loses only what another move, searched alike, does better.
The values are then backed up from the end, so that each step in the graph is one move's loss.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matrixgames import search
from matrixgames._token_board.state import TokenState
from matrixgames.explorer._fields import Fields
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._token_findings import ENGINE, positions, rivals
from matrixgames.explorer._token_search import evaluation
from matrixgames.explorer._tokens import Played, read_played
from matrixgames.explorer._warm_up import wait_for_engine
from matrixgames.explorer._work import Channel, Document
from matrixgames.game import Number
from matrixgames.games import TokenGame
from matrixgames.search import Evaluation, Limit

_SECONDS = (0.1, 1.0)  # for each position, in a first and a second pass
_SUSPECT = 0.1  # a smaller fall between two estimates is not looked into


def review(fields: Fields, channel: Channel) -> Document:
    """The last position comes first."""
    played = read_played(fields)
    wait_for_engine(channel)
    channel.send(sent := _review(played))
    for seconds in _SECONDS:
        searcher = _Searcher(played.game, seconds, channel)
        for ply in reversed(range(len(played.states))):
            searcher.value(played.states[ply])
            if ply < len(played.moves):
                searcher.look_into(played.states[ply], played.moves[ply])
            if (latest := _review(played)) != sent:
                channel.send(sent := latest)
    return sent | {"done": True}


class _Searcher:
    def __init__(self, game: TokenGame, seconds: float, channel: Channel) -> None:
        self._game, self._seconds = game, seconds
        self._options: dict[str, Any] = ENGINE | {"progress": channel.check}

    def value(self, state: TokenState, seconds: float | None = None) -> Evaluation:
        game, seconds = self._game, seconds or self._seconds
        if not (found := positions.get((game, state), seconds)):
            found = search.best_move(game, state, Limit(seconds=seconds), **self._options)
            positions.add((game, state), seconds, found)
        return found

    def look_into(self, state: TokenState, move: Any) -> None:
        """If the estimate fell with this move, search the best other one."""
        game, sign = self._game, _sign(state.turn)
        before, after = self.value(state), self.value(game.play(state, move))
        if before.proven or sign * (before.value - after.value) < _SUSPECT:
            return
        if rivals.get((game, state, move), self._seconds):
            return
        other = before.move if before.move != move else self._runner_up(state, move)
        if other is None:
            return
        rival = self.value(game.play(state, other))
        value = rival.value
        if after.proven:  # a hopeful estimate is no match for a proof
            value = sign * min(sign * value, sign * self._played_out(game.play(state, other)))
        value = min(max(value, rival.lower), rival.upper)
        rivals.add((game, state, move), self._seconds, replace(rival, move=other, value=value))

    def _runner_up(self, state: TokenState, move: Any) -> Any:
        """A move with the very same value is likely its mirror image, and is passed over."""
        moves = search.analyze(self._game, state, Limit(seconds=self._seconds), **self._options)
        own = next(found.value for found in moves if found.move == move)
        return next((found.move for found in moves if found.value != own), None)

    def _played_out(self, state: TokenState) -> Number:
        while not (found := self.value(state, _SECONDS[0])).proven:
            state = self._game.play(state, found.move)
        return found.value


def _sign(player: int) -> int:
    return -1 if player else 1


def backed_up(
    players: Sequence[int],
    moves: Sequence[Any],
    searched: Sequence[Evaluation | None],
    others: Sequence[Evaluation | None],
) -> list[Evaluation | None]:
    """Each position's value in the light of the whole line. `others` are the moves' rivals."""
    values = list(searched)
    for ply, (player, move) in enumerate(zip(players, moves, strict=True)):
        if (before := values[ply]) and (after := values[ply + 1]):
            if before.proven and before.move == move:
                values[ply + 1] = _narrowed(after, before.lower, before.upper)
            else:
                values[ply + 1] = _secured(after, 1 - player, before)
    for ply in reversed(range(len(moves))):
        before, after, alone = values[ply], values[ply + 1], searched[ply + 1]
        if before and after and alone and not before.proven:
            values[ply] = _revised(before, players[ply], moves[ply], after, alone, others[ply])
    return values


def _revised(
    before: Evaluation,
    player: int,
    move: Any,
    after: Evaluation,
    alone: Evaluation,
    rival: Evaluation | None,
) -> Evaluation:
    """`alone` is `after` as its own search had it, which is what a rival is comparable to."""
    sign, loss = _sign(player), 0.0
    found = _secured(before, player, after)
    if rival:
        found = _secured(found, player, rival)
        loss = max(0.0, min(float(sign * (rival.value - each.value)) for each in (after, alone)))
    if not found.proven:
        found = _narrowed(replace(found, value=after.value + sign * loss), found.lower, found.upper)
    if float(found.value) == float(after.value) and (after.proven or not found.proven):
        return replace(found, move=move, line=(move, *after.line) if after.proven else (move,))
    if rival and (not found.proven or rival.lower == found.value == rival.upper):
        return replace(found, move=rival.move, line=(rival.move,))
    return replace(found, move=None, line=())


def _secured(found: Evaluation, player: int, other: Evaluation) -> Evaluation:
    """`found`, given that it is at least as good for `player` as `other`."""
    if player:
        return _narrowed(found, found.lower, other.upper)
    return _narrowed(found, other.lower, found.upper)


def _narrowed(found: Evaluation, lower: Number, upper: Number) -> Evaluation:
    if found.proven:
        return found
    lower, upper = max(found.lower, lower), min(found.upper, upper)
    if lower == upper:  # its move was a guess, and is not proven with the value
        return replace(
            found, value=lower, lower=lower, upper=upper, proven=True, move=None, line=()
        )
    return replace(
        found, value=float(min(max(found.value, lower), upper)), lower=lower, upper=upper
    )


def _review(played: Played) -> Document:
    game, players = played.game, [state.turn for state in played.states[:-1]]
    searched = [positions.get((game, state)) for state in played.states]
    others = [rivals.get((game, *made)) for made in zip(played.states, played.moves, strict=False)]
    values = backed_up(players, played.moves, searched, others)
    moves = []
    for player, made, before, after in zip(players, played.moves, values, values[1:], strict=False):
        entry: Document = {"move": str(made), "player": player}
        if before and after:
            loss = _sign(player) * (before.value - after.value)
            entry["loss"] = shown(loss if before.proven and after.proven else float(loss))
            entry["better"] = None if before.move in (None, made) else str(before.move)
        moves.append(entry)
    return {
        "values": [v and evaluation(v) | {"line": list(map(str, v.line))} for v in values],
        "moves": moves,
    }
