"""The token game of Joost Ronkes Agerbeek."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import FrozenInstanceError, dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from matrixgames._runtime.checks import whole_number
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS
from matrixgames._token_board.notation import allowed_move, as_move, split_moves
from matrixgames._token_board.state import (
    PASS,
    PLAYER_NAMES,
    TokenMove,
    TokenState,
    is_finished,
    marks,
    new_state,
    square_name,
)
from matrixgames._token_board.variant import (
    STANDARD,
    Variant,
    check_variant,
    keywords,
    off_grid,
    options_of,
    variant_name,
    variant_of,
)
from matrixgames.errors import IllegalMoveError, InputError

if TYPE_CHECKING:
    from matrixgames import lp


@dataclass(frozen=True, init=False, eq=False, repr=False)
class TokenGame:
    """Players take turns to put tokens on empty squares, then play the grid as a matrix game.

    `tokens` is each player's number, or a pair. Player one picks a column of the finished grid
    and player two a row; the owner of that square wins its tokens' number from the other.
    """

    rows: int
    columns: int
    tokens: tuple[int, int]
    min_pile: int = field(default=1, kw_only=True)
    """The fewest tokens in a move; 0 closes a square. A player with fewer, or none, is out."""
    max_pile: int | None = field(default=None, kw_only=True)
    passing: bool = field(default=False, kw_only=True)
    """Whether the mover may pass. A second pass in a row, or a lone player's, ends placing."""
    first: int = field(default=0, kw_only=True)
    """Who starts."""
    preset: str = field(default="", kw_only=True)
    """Piles from nobody's hand, and closed squares, as in "A-I:+2 B-II:-1 C-III:0"."""

    _variant = STANDARD

    def __init__(
        self,
        rows: int = 4,
        columns: int = 4,
        tokens: int | Sequence[int] = 16,
        *,
        min_pile: int = 1,
        max_pile: int | None = None,
        passing: bool = False,
        first: int = 0,
        preset: str | Sequence[Sequence[int]] = "",
    ) -> None:
        hands = tuple(tokens) if isinstance(tokens, tuple | list) else (tokens, tokens)
        if len(hands) != 2:
            raise InputError(f"tokens must be a number or a pair, not {reprlib.repr(tokens)}")
        vars(self).update(
            rows=whole_number("rows", rows, least=1, most=MAX_SIDE),
            columns=whole_number("columns", columns, least=1, most=MAX_SIDE),
            tokens=tuple(whole_number("tokens", hand, most=MAX_TOKENS) for hand in hands),
        )
        self._adopt(Variant(min_pile, max_pile, passing, first, cast(str, preset)))

    def __post_init__(self) -> None:
        """For the `__init__` that a dataclass derived from this one is given."""
        self._adopt(variant_of(self))

    def _adopt(self, variant: Variant) -> None:
        """Options left alone are not stored, so a subclass may use their names for its own."""
        if all(map(operator.is_, variant, STANDARD)):
            return
        variant = check_variant(variant, self.rows, self.columns, self.tokens)
        changed = {k: v for k, v in variant._asdict().items() if v != getattr(STANDARD, k)}
        if changed:
            vars(self).update(changed, _variant=variant)

    def __eq__(self, other: object) -> bool:
        """A subclass's own attributes count too, since they may change the rules."""
        return self is other or (type(self) is type(other) and vars(self) == vars(other))

    def __hash__(self) -> int:
        return hash((self.rows, self.columns, self.tokens))

    def __repr__(self) -> str:
        size = {"rows": self.rows, "columns": self.columns, "tokens": self.tokens}
        return f"{type(self).__qualname__}({keywords((size | options_of(self)).items())})"

    def __str__(self) -> str:
        first, second = self.tokens
        hands = f"{first} a side" if first == second else f"{first} against {second}"
        size, variant = f"{self.rows}x{self.columns}, {hands}", variant_name(self)
        if not variant:
            return size
        return f"{size}, {variant}" if type(self) is TokenGame else f"{variant} {size}"

    def initial_state(self) -> TokenState:
        piles = self._variant.piles()
        grid = tuple(
            tuple(piles.get((row, column), 0) for column in range(self.columns))
            for row in range(self.rows)
        )
        closed = frozenset(square for square, pile in piles.items() if not pile)
        turn = self._variant.turn(self.tokens, self._variant.first)
        over = not self._variant.is_in(max(self.tokens))
        return new_state(grid, self.tokens, turn, closed, False, over)

    def player(self, state: TokenState) -> int:
        return state.turn

    def moves(self, state: TokenState) -> list[TokenMove]:
        if is_finished(state):
            return []
        amounts, (closed, _) = self._variant.amounts(state.hands[state.turn]), marks(state)
        return [
            TokenMove(row, column, amount)
            for row, line in enumerate(state.grid)
            for column, cell in enumerate(line)
            if not cell and (row, column) not in closed
            for amount in amounts
        ] + [PASS] * self._variant.passing

    def outcomes(self, state: TokenState, move: TokenMove) -> list[tuple[TokenState, int]]:
        return [(self.play(state, move), 1)]

    def payoffs(self, state: TokenState) -> tuple[Fraction, Fraction]:
        value = Fraction(self.equilibrium(state).value)
        return value, -value

    def equilibrium(self, state: TokenState) -> "lp.Solution":
        """The finished grid, solved exactly: player one mixes columns and player two rows."""
        from matrixgames import lp

        if not is_finished(state) and list(self.moves(state)):  # a subclass may end sooner
            raise InputError("placing is not over, so the grid has no equilibrium yet")
        # `lp.solve` has the row player maximise, so it is given player two's winnings.
        solution = lp.solve([[-cell for cell in line] for line in state.grid], exact=True)
        return replace(solution, value=-solution.value)

    def position(self, moves: str | Iterable[TokenMove | str] = "") -> TokenState:
        """The state after these moves, such as "B-III:4 A-I:2"."""
        state = self.initial_state()
        for number, move in enumerate(split_moves(moves), start=1):
            try:
                state = self._after(state, move)
            except InputError as error:
                raise type(error)(f"move {number}: {error}") from None
        return state

    def play(self, state: TokenState, move: TokenMove | str) -> TokenState:
        """The state after one move. An illegal or malformed move raises, saying why."""
        move = as_move(move)
        if reason := self._objection(state, move):
            raise IllegalMoveError(reason)
        rules, (row, column, amount), mover = self._variant, move, state.turn
        grid, hands, (closed, passed) = state.grid, state.hands, marks(state)
        if move.is_pass:
            over = passed or not rules.is_in(hands[1 - mover])
            return new_state(grid, hands, rules.turn(hands, 1 - mover), closed, True, over)
        line = (*grid[row][:column], -amount if mover else amount, *grid[row][column + 1 :])
        grid = (*grid[:row], line, *grid[row + 1 :])
        hands = (hands[0], hands[1] - amount) if mover else (hands[0] - amount, hands[1])
        closed = closed if amount else closed | {(row, column)}
        over = not rules.is_in(max(hands))
        return new_state(grid, hands, rules.turn(hands, 1 - mover), closed, False, over)

    def _after(self, state: TokenState, move: TokenMove | str) -> TokenState:
        """As `play`, but by the `moves` and `outcomes` that a subclass may have changed."""
        if type(self) is TokenGame:
            return self.play(state, move)
        following, _ = next(iter(self.outcomes(state, allowed_move(self, state, move))))
        return following

    def _objection(self, state: TokenState, move: TokenMove) -> str | None:
        rules, (row, column, amount), hand = self._variant, move, state.hands[state.turn]
        if is_finished(state):
            return "placing is over"
        if move.is_pass:
            return None if rules.passing else "the rules of this game do not allow a pass"
        if reason := off_grid(move, self.rows, self.columns):
            return reason
        if state.grid[row][column]:
            return f"square {square_name(row, column)} is taken"
        if (row, column) in marks(state)[0]:
            return f"square {square_name(row, column)} is closed"
        if amount < rules.min_pile:
            least = "one token" if rules.min_pile == 1 else f"{rules.min_pile} tokens"
            return f"a move places at least {least}, not {amount}"
        if amount > hand:
            return f"too many tokens: {PLAYER_NAMES[state.turn]} has {hand}, not {amount}"
        if rules.max_pile and amount > rules.max_pile:
            return f"too many tokens: max_pile is {rules.max_pile}, not {amount}"
        return None


def _set_attribute(game: TokenGame, name: str, value: object) -> None:
    """Frozen, except that a subclass may keep attributes of its own under an option's name."""
    if type(game) is TokenGame or name in ("rows", "columns", "tokens"):
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    object.__setattr__(game, name, value)


TokenGame.__setattr__ = _set_attribute  # type: ignore[assignment, method-assign]
