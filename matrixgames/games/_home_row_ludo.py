"""Home-row Ludo: Ludo without the race. Pegs enter on square A, right before the home row."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from matrixgames._boards.home_row import A, Row, is_full, throws
from matrixgames._boards.ludo_track import COLOURS
from matrixgames._boards.race import ROLL
from matrixgames._runtime.checks import whole_number
from matrixgames.errors import IllegalMoveError, InputError


class HomeRowState(NamedTuple):
    """An unfinished game. A finished one is just its result, such as "red wins"."""

    rows: tuple[Row, ...]
    turn: int

    def __str__(self) -> str:
        rows = ("".join(str(square or "A") for square in row) or "out" for row in self.rows)
        return f"{' '.join(rows)}, {COLOURS[self.turn]} throws"


@dataclass(frozen=True)
class HomeRowLudo:
    """A 6 brings a peg to A and throws again. The first full home row wins. A move is one throw."""

    players: int = 2
    pegs: int = 4

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", whole_number("players", self.players, least=2, most=4))
        object.__setattr__(self, "pegs", whole_number("pegs", self.pegs, least=1, most=4))

    @property
    def endings(self) -> tuple[str, ...]:
        """The finished states, in the players' order."""
        return tuple(f"{colour} wins" for colour in COLOURS[: self.players])

    def initial_state(self) -> HomeRowState:
        return HomeRowState(((),) * self.players, 0)

    def player(self, state: HomeRowState | str) -> int:
        return 0 if isinstance(state, str) else state.turn

    def moves(self, state: HomeRowState | str) -> tuple[str, ...]:
        return () if isinstance(state, str) else (ROLL,)

    def outcomes(
        self, state: HomeRowState | str, move: str
    ) -> list[tuple[HomeRowState | str, Fraction]]:
        if isinstance(state, str) or move != ROLL:
            raise IllegalMoveError(f"{move!r} cannot be played in {state}")
        rows, turn = state
        outcomes: list[tuple[HomeRowState | str, Fraction]] = []
        for row, again, chance in throws(rows[turn], self.pegs):
            after = HomeRowState(
                (*rows[:turn], row, *rows[turn + 1 :]), turn if again else (turn + 1) % self.players
            )
            outcomes.append((self.endings[turn] if is_full(row, self.pegs) else after, chance))
        return outcomes

    def payoffs(self, state: HomeRowState | str) -> tuple[int, ...]:
        return tuple(int(state == ending) for ending in self.endings)

    def position(self, *rows: Iterable[int | str], turn: int = 0) -> HomeRowState | str:
        """The state with pegs on these squares: for each player "A13", ["A", 1, 3] or ""."""
        if len(rows) != self.players:
            raise InputError(f"give {self.players} lists of squares, one a player, not {len(rows)}")
        checked = tuple(map(self._checked_row, COLOURS, rows))
        turn = whole_number("turn", turn, most=self.players - 1)
        winners = [player for player, row in enumerate(checked) if is_full(row, self.pegs)]
        if len(winners) > 1:
            raise InputError("only one player can have a full home row")
        return self.endings[winners[0]] if winners else HomeRowState(checked, turn)

    def _checked_row(self, colour: str, given: Iterable[int | str]) -> Row:
        if not isinstance(given, Iterable):
            raise InputError(
                f"{colour}'s squares must be a list or text such as 'A1', not {given!r}"
            )
        squares = {"A": A} | {str(square): square for square in range(self.pegs + 1)}
        names = [] if given in ("out", "-") else [str(square).upper() for square in given]
        for name in names:
            if name not in squares:
                raise InputError(f"{colour} is on {name!r}; the squares are A and 1 to {self.pegs}")
        row = tuple(sorted({squares[name] for name in names}))
        if len(row) < len(names):
            raise InputError(f"{colour} has two pegs on one square")
        if len(row) > self.pegs:
            raise InputError(f"{colour} is on {len(row)} squares, but pegs is {self.pegs}")
        return row
