"""The token game's positions, and the secret pick on a finished grid."""

import random
from dataclasses import dataclass
from functools import partial

from matrixgames import lp
from matrixgames._runtime.display import column_name, row_name
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.notation import as_move, split_moves
from matrixgames._token_board.state import TokenMove, TokenState, empty_squares, is_finished
from matrixgames._token_board.variant import keywords, options_of
from matrixgames.explorer._fields import FieldError, Fields, blame
from matrixgames.explorer._lines import follow, listed_lines
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document
from matrixgames.games import TokenGame

_MOST_MOVES = 2 * MAX_SIDE**2 + 2  # with passes
_PASSING = ("no", "yes")
_STARTS = ("one", "two")


@dataclass(frozen=True)
class Played:
    game: TokenGame
    moves: list[TokenMove]
    states: list[TokenState]
    """From the start, so one more than the moves."""

    @property
    def state(self) -> TokenState:
        return self.states[-1]


def _read_game(fields: Fields) -> TokenGame:
    rows, columns = (fields.whole(side, least=1, most=MAX_SIDE) for side in ("rows", "columns"))
    hands = [fields.whole(hand, most=MAX_TOKENS, called="tokens") for hand in ("one", "two")]
    least, most = 1, None
    if fields.has("min_pile"):
        least = fields.whole("min_pile", most=MAX_TOKENS, called="the least pile")
    if fields.has("max_pile"):
        most = fields.whole(
            "max_pile", least=max(1, least), most=MAX_TOKENS, called="the greatest pile"
        )
    passing = fields.has("passing") and fields.choice("passing", _PASSING) == "yes"
    first = _STARTS.index(fields.choice("starts", _STARTS)) if fields.has("starts") else 0
    with blame("preset"):
        return TokenGame(
            rows,
            columns,
            hands,
            min_pile=least,
            max_pile=most,
            passing=passing,
            first=first,
            preset=fields.text("preset"),
        )


def _rules(game: TokenGame) -> Document:
    """The fields that give this game, as an address spells them."""
    sizes = {
        "rows": game.rows,
        "columns": game.columns,
        "one": game.tokens[0],
        "two": game.tokens[1],
    }
    piles = {"min_pile": game.min_pile, "max_pile": game.max_pile or "", "preset": game.preset}
    named = {"passing": _PASSING[game.passing], "starts": _STARTS[game.first]}
    return {name: str(value) for name, value in (sizes | piles | named).items()}


def read_played(fields: Fields) -> Played:
    """The game, its `moves`, and after them any that were `typed`."""
    game = _read_game(fields)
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
    is_list = ":" in text or not any(map(str.isdigit, text))
    return list(map(str, split_moves(text))) if is_list else [text]


def position(fields: Fields, channel: Channel) -> Document:
    played = read_played(fields)
    game, state = played.game, played.state
    return {
        "rows": [row_name(row) for row in range(game.rows)],
        "columns": [column_name(column) for column in range(game.columns)],
        "rules": _rules(game),
        "tokens": game.tokens,
        "grid": state.grid,
        "closed": sorted(state.closed),
        "amounts": sorted({move.amount for move in game.moves(state) if not move.is_pass}),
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
        "is_full": not empty_squares(state),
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
    sizes = {"rows": game.rows, "columns": game.columns, "tokens": tokens}
    lines = [
        "from matrixgames import search",
        "from matrixgames.games import TokenGame",
        "",
        f"game = TokenGame({keywords((sizes | options_of(game)).items())})",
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
