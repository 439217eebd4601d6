"""The token game's positions, and the secret pick on a finished grid."""

import random
from dataclasses import dataclass
from functools import partial

from matrixgames import lp
from matrixgames._runtime.display import column_name, row_name
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.notation import as_move, split_moves
from matrixgames._token_board.state import TokenMove, TokenState, is_finished
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._lines import follow, listed_lines
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document
from matrixgames.games import TokenGame

_MOST_MOVES = 2 * MAX_SIDE**2


@dataclass(frozen=True)
class Played:
    game: TokenGame
    moves: list[TokenMove]
    states: list[TokenState]
    """From the start, so one more than the moves."""

    @property
    def state(self) -> TokenState:
        return self.states[-1]


def read_played(fields: Fields) -> Played:
    """The game, its `moves`, and after them any that were `typed`."""
    rows, columns = (fields.whole(side, least=1, most=MAX_SIDE) for side in ("rows", "columns"))
    hands = [fields.whole(hand, most=MAX_TOKENS, called="tokens") for hand in ("one", "two")]
    game = TokenGame(rows, columns, hands)
    played = Played(game, [], [game.initial_state()])
    for field, moves in (
        ("moves", fields.texts("moves", longest=_MOST_MOVES)),
        ("typed", _typed_moves(fields.text("typed"))),
    ):
        for entry, state in follow(field, moves, played.state, partial(_step, game)):
            played.states.append(state)
            played.moves.append(as_move(entry["move"]))
    return played


def _step(game: TokenGame, state: TokenState, move: str) -> tuple[Document, TokenState]:
    after = game.play(state, move)
    return {"move": str(as_move(move)), "player": state.turn}, after


def _typed_moves(text: str) -> list[str]:
    """One move may have a space for its colon; a list of them may not."""
    return list(map(str, split_moves(text))) if ":" in text or not text.strip() else [text]


def position(fields: Fields, channel: Channel) -> Document:
    played = read_played(fields)
    game, state = played.game, played.state
    return {
        "rows": [row_name(row) for row in range(game.rows)],
        "columns": [column_name(column) for column in range(game.columns)],
        "tokens": game.tokens,
        "grid": state.grid,
        "hands": state.hands,
        "turn": state.turn,
        "moves": list(map(str, played.moves)),
        "movers": [each.turn for each in played.states[:-1]],
        "lines": listed_lines(fields, played.states[0], partial(_step, game), longest=_MOST_MOVES),
        "last": played.moves[-1][:2] if played.moves else None,
        "ending": _ending(game, state) if is_finished(state) else None,
        "python": _python(played),
    }


def _ending(game: TokenGame, state: TokenState) -> Document:
    solution = game.equilibrium(state)
    return {
        "value": shown(solution.value),
        "rows": list(map(shown, solution.row_strategy)),
        "columns": list(map(shown, solution.column_strategy)),
        "saddles": lp.saddle_points([[-cell for cell in line] for line in state.grid]),
    }


def pick(fields: Fields, channel: Channel) -> Document:
    """Play the grid once. A side that has not picked draws from its equilibrium strategy."""
    played = read_played(fields)
    if not is_finished(played.state):
        raise FieldError("moves", "placing is not over")
    solution = played.game.equilibrium(played.state)
    row, column = (
        fields.whole(side, most=len(strategy) - 1)
        if fields.has(side)
        else random.choices(range(len(strategy)), list(map(float, strategy)))[0]
        for side, strategy in (("row", solution.row_strategy), ("column", solution.column_strategy))
    )
    return {"row": row, "column": column, "payoff": played.state.grid[row][column]}


def _python(played: Played) -> str:
    game = played.game
    tokens = game.tokens[0] if len(set(game.tokens)) == 1 else game.tokens
    lines = [
        "from matrixgames import search",
        "from matrixgames.games import TokenGame",
        "",
        f"game = TokenGame(rows={game.rows}, columns={game.columns}, tokens={tokens})",
        f'moves = "{" ".join(map(str, played.moves))}"',
        "state = game.position(moves)",
        "print(state)",
        "print(game.equilibrium(state))"
        if is_finished(played.state)
        else "print(search.analyze(game, state, search.Limit(seconds=10)))",
    ]
    if played.moves:
        lines.append("print(search.review(game, moves, search.Limit(seconds=1)))")
    return "\n".join(lines) + "\n"
