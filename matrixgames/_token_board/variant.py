"""The options that change the rules: checking them, and naming a game that has them."""

import operator
import reprlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import column_name, row_name
from matrixgames._token_board.limits import MAX_TOKENS
from matrixgames._token_board.notation import as_move, split_moves
from matrixgames._token_board.state import Square, TokenMove, square_name
from matrixgames.errors import InputError, TooLargeError


class Variant(NamedTuple):
    min_pile: int = 1
    max_pile: int | None = None
    passing: bool = False
    first: int = 0
    preset: str = ""

    def is_in(self, hand: int) -> bool:
        """Whether a player with this hand still moves."""
        return hand >= (self.min_pile or 1)

    def turn(self, hands: tuple[int, int], due: int) -> int:
        """Who moves when it is `due`'s turn."""
        return 1 if not self.is_in(hands[0]) else due if self.is_in(hands[1]) else 0

    def amounts(self, hand: int) -> range:
        return range(self.min_pile, min(hand, self.max_pile or hand) + 1)

    def piles(self) -> dict[Square, int]:
        """The preset's signed tokens by square, with 0 on a closed one."""
        return {move[:2]: move.amount for move in map(as_move, self.preset.split())}


STANDARD = Variant()


def check_variant(given: Variant, rows: int, columns: int, tokens: tuple[int, int]) -> Variant:
    least = whole_number("min_pile", given.min_pile, most=MAX_TOKENS)
    most = given.max_pile
    if most is not None and (most := whole_number("max_pile", most, least=1)) < least:
        raise InputError(f"max_pile, {most}, is less than min_pile, {least}, so no move is legal")
    if given.passing not in (False, True):
        raise InputError(f"passing must be True or False, not {reprlib.repr(given.passing)}")
    if given.first not in (0, 1):
        raise InputError(
            f"first must be 0 (player one) or 1 (player two), not {reprlib.repr(given.first)}"
        )
    try:
        piles = _read_preset(given.preset, rows, columns, sum(tokens))
    except InputError as error:
        raise type(error)(f"preset: {error}") from None
    preset = " ".join(
        f"{square_name(*square)}:{f'{pile:+}' if pile else 0}"
        for square, pile in sorted(piles.items())
    )
    return Variant(least, most, bool(given.passing), int(given.first), preset)


def _read_preset(preset: Any, rows: int, columns: int, in_hand: int) -> dict[Square, int]:
    piles: dict[Square, int] = {}
    for move in _listed_piles(preset, rows, columns):
        if reason := off_grid(move, rows, columns):
            raise InputError("a pass is no pile" if move.is_pass else reason)
        if move[:2] in piles:
            raise InputError(f"square {square_name(*move[:2])} is given twice")
        whole_number("a pile", abs(move.amount), most=MAX_TOKENS)
        piles[move[:2]] = move.amount
    if (total := in_hand + sum(map(abs, piles.values()))) > 2 * MAX_TOKENS:
        raise TooLargeError(
            f"the piles and both hands can have at most {2 * MAX_TOKENS} tokens in all, not {total}"
        )
    return piles


def _listed_piles(preset: Any, rows: int, columns: int) -> list[TokenMove]:
    if isinstance(preset, str):
        return list(map(as_move, split_moves(preset)))
    try:
        grid = [list(map(operator.index, line)) for line in preset]
    except TypeError:
        grid = []
    if list(map(len, grid)) != [columns] * rows:
        raise InputError(
            f'expected text such as "A-I:+2 B-II:-1", or {rows} rows of {columns} whole numbers, '
            f"not {reprlib.repr(preset)}"
        )
    cells = (TokenMove(r, c, cell) for r, line in enumerate(grid) for c, cell in enumerate(line))
    return [move for move in cells if move.amount]


def off_grid(move: TokenMove, rows: int, columns: int) -> str | None:
    if not 0 <= move.row < rows:
        name = row_name(move.row) if move.row >= 0 else move.row
        return f"no such row: {name} (the rows are A to {row_name(rows - 1)})"
    if not 0 <= move.column < columns:
        name = column_name(move.column) if move.column >= 0 else move.column
        return f"no such column: {name} (the columns are I to {column_name(columns - 1)})"
    return None


def options_of(game: object) -> dict[str, Any]:
    """The options in which a game differs from the standard rules."""
    given = vars(game)
    return {
        name: given[name]
        for name, usual in STANDARD._asdict().items()
        if isinstance(given.get(name), int | str) and given[name] != usual
    }


def variant_of(game: object) -> Variant:
    return (
        STANDARD if vars(game).keys().isdisjoint(Variant._fields) else Variant(**options_of(game))
    )


def keywords(options: Iterable[tuple[str, object]]) -> str:
    return ", ".join(
        f"{name}={repr(value) if name == 'preset' else reprlib.repr(value)}"
        for name, value in options
    )


def variant_name(game: object) -> str:
    """The options; for a subclass, its name with the public attributes that it adds."""
    if type(game).__module__.startswith("matrixgames."):
        return keywords(options_of(game).items())
    added = keywords(
        (name, value)
        for name, value in vars(game).items()
        if name not in ("rows", "columns", "tokens") and not name.startswith("_")
    )
    return type(game).__name__ + (f"({added})" if added else "")
