"""Home-row Ludo: Ludo without the race. Pegs enter on square A, right before the home row."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from matrixgames._runtime.checks import whole_number
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.games._ludo import COLOURS, SIX
from matrixgames.games._race import ROLL

Row: TypeAlias = tuple[int, ...]
"""One player's occupied squares, in order: 0 is A, and the home squares count from 1."""

A = 0


class HomeRowState(NamedTuple):
    """An unfinished game. A finished one is just its result, such as "red wins"."""

    rows: tuple[Row, ...]
    turn: int

    def __str__(self) -> str:
        rows = ("".join(str(square or "A") for square in row) or "out" for row in self.rows)
        return f"{' '.join(rows)}, {COLOURS[self.turn]} throws"


class Throw(NamedTuple):
    row: Row
    again: bool
    chance: Fraction


def options(row: Row, pegs: int, face: int) -> list[Row]:
    """The rows that a face lets the player make, by moving the rearmost peg first."""
    waiting = len(row) < pegs
    if face == SIX:
        return [(A, *row)] if waiting and A not in row else []
    movable = [square for square in row if square + face <= pegs and square + face not in row]
    if waiting and A in movable:
        movable = [A]
    return [tuple(sorted({*row, square + face} - {square})) for square in movable]


@cache
def throws(row: Row, pegs: int) -> tuple[Throw, ...]:
    """What one throw can lead to. The few choices are exact ties, so the rearmost peg moves."""
    results: Counter[tuple[Row, bool]] = Counter()
    for face in range(1, SIX + 1):
        after, *_ = [*options(row, pegs, face), row]
        results[after, len(after) > len(row)] += 1
    return tuple(Throw(*result, Fraction(faces, SIX)) for result, faces in results.items())


def is_full(row: Row, pegs: int) -> bool:
    return len(row) == pegs and A not in row


def arrangements(pegs: int) -> list[Row]:
    """One player's unfinished rows, from the empty one."""
    rows = (row for size in range(pegs + 1) for row in combinations(range(pegs + 1), size))
    return [row for row in rows if not is_full(row, pegs)]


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
