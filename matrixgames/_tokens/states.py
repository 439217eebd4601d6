"""Which states belong to a game."""

import operator
import reprlib
from collections.abc import Iterable, Sequence

from matrixgames._token_board.state import (
    PLAYER_NAMES,
    Grid,
    Square,
    TokenState,
    VariantState,
    is_finished,
    new_state,
    square_name,
)
from matrixgames._token_board.variant import Variant, variant_of
from matrixgames.errors import InputError
from matrixgames.games import TokenGame


def check_state(game: TokenGame, state: object) -> TokenState:
    """Refuse what play of this game cannot have led to, saying why."""
    if not isinstance(state, TokenState):
        raise InputError(f"{reprlib.repr(state)} is not a state: make one with game.position(...)")
    over = isinstance(state, VariantState) and state.over
    found = state_of(game, state.grid, state.turn, state.closed, state.passed, over)
    if tuple(state.hands) != found.hands:
        raise _refusal(game, f"its grid leaves the hands {found.hands}, not {state.hands}")
    if state.turn != found.turn and not is_finished(found):
        raise _refusal(game, f"with its grid {PLAYER_NAMES[found.turn]} is to move")
    return found


def state_of(
    game: TokenGame,
    rows: Sequence[Sequence[int]],
    turn: int = 0,
    closed: Iterable[Sequence[int]] = (),
    passed: bool = False,
    over: bool = False,
) -> TokenState:
    """The state with this grid. The hands follow from it, and without passing so does the turn."""
    try:
        grid = tuple(tuple(map(operator.index, line)) for line in rows)
    except TypeError:
        raise InputError("a grid holds whole numbers of tokens") from None
    if list(map(len, grid)) != [game.columns] * game.rows:
        raise _refusal(game, f"its grid is not {game.rows}x{game.columns}")
    rules = variant_of(game)
    preset, shut = rules.piles(), {(row, column) for row, column in closed}
    closings = len(shut - preset.keys())
    first, second = _piles_played(game, rules, grid, preset)
    hands = game.tokens[0] - sum(first), game.tokens[1] - sum(second)
    if min(hands) < 0:
        name = PLAYER_NAMES[hands[0] >= 0]
        raise _refusal(game, f"{name} has more tokens on its grid than the game gives")
    if closings and rules.min_pile:
        raise _refusal(game, "it has a closed square, and only min_pile=0 lets a move close one")
    if any(not (0 <= r < game.rows and 0 <= c < game.columns) or grid[r][c] for r, c in shut):
        raise _refusal(game, "a closed square is off its grid, or has tokens")
    if passed and not rules.passing:
        raise _refusal(game, "it follows a pass")
    if not rules.passing:
        moves = len(first) + len(second) + closings
        turn, turns_of_first = (rules.first + moves) % 2, (moves + 1 - rules.first) // 2
        too_many = len(first) > turns_of_first or len(second) > moves - turns_of_first
        if too_many and rules.is_in(min(hands)):
            piles = f"{len(first)} and {len(second)} piles"
            raise _refusal(game, f"turns alternate, but the players have placed {piles}")
    shut |= {square for square, pile in preset.items() if not pile}
    over = (passed and (over or not rules.is_in(min(hands)))) or not rules.is_in(max(hands))
    return new_state(grid, hands, rules.turn(hands, int(turn == 1)), frozenset(shut), passed, over)


def _piles_played(
    game: TokenGame, rules: Variant, grid: Grid, preset: dict[Square, int]
) -> tuple[list[int], list[int]]:
    cells = [cell for line in grid for cell in line]
    for (row, column), pile in preset.items():
        if grid[row][column] != pile:
            raise _refusal(game, f"its square {square_name(row, column)} is not as preset")
        cells[row * game.columns + column] = 0
    if rules.min_pile > 1 or rules.max_pile:
        for pile in map(abs, cells):
            if pile and pile not in rules.amounts(pile):
                raise _refusal(game, f"no move can place its pile of {pile}")
    return [cell for cell in cells if cell > 0], [-cell for cell in cells if cell < 0]


def _refusal(game: TokenGame, reason: str) -> InputError:
    return InputError(
        f"this state does not belong to the game {game}: {reason}. To start from any grid and "
        "hands, make a game of them: TokenGame(rows, columns, hands, preset=grid, first=turn)"
    )
