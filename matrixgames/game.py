"""The one protocol that every solver reads."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Protocol, TypeAlias, TypeVar, runtime_checkable

__all__ = ["BOTH", "Game"]

BOTH = -2
"""What `player` gives where both players choose at once."""

Number: TypeAlias = int | float | Fraction
Probability: TypeAlias = Number
State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")


@runtime_checkable
class Game(Protocol[State, Move]):
    """The rules of a game. Any class with these five methods is one.

    States are immutable and hashable. A dice roll is a move with several outcomes, and a state
    with one move is no choice. Turns need not alternate. Every value that a solver reports is
    the first player's, whoever is to move.

    Three additions are optional. A solver either heeds one or says which solver does.

    - `move_payoff(state, move)`: what the first player gains, and the second loses, by this move.
    - `information_set(state, player)`: all that this player knows here, as a hashable value.
    - `player` may give `BOTH`. Then `moves` lists every pair (first's choice, second's choice).
    """

    def initial_state(self) -> State:
        """The state in which play begins."""

    def player(self, state: State, /) -> int:
        """Who is to move; 0 is the first player."""

    def moves(self, state: State, /) -> Sequence[Move]:
        """The legal moves. There are none when the game is over."""

    def outcomes(self, state: State, move: Move, /) -> Iterable[tuple[State, Probability]]:
        """The states that a move can lead to, each with its probability."""

    def payoffs(self, state: State, /) -> Sequence[Number]:
        """What each player gets from a finished game."""
