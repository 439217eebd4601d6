"""Ludo (Mensch ärgere dich nicht) on the 40-square track."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from matrixgames._boards.ludo_track import LAST, SIX, TRACK, advances, facing
from matrixgames._boards.race import PASS, ROLL, Advance, RaceMove, checked_steps, moved, without
from matrixgames._runtime.checks import true_or_false, whole_number
from matrixgames.errors import IllegalMoveError, InputError

_ONE_FACE = Fraction(1, SIX)


class LudoState(NamedTuple):
    """The steps that each player's pegs stand on; the rest wait. `roll` is None before the roll."""

    steps: tuple[tuple[int, ...], ...]
    turn: int
    roll: int | None


def all_home(steps: tuple[int, ...], pegs: int) -> bool:
    return len(steps) == pegs and steps[0] > TRACK


@dataclass(frozen=True)
class Ludo:
    """The full game. A turn is the move "roll", then a peg's move or, if there is none, "pass"."""

    players: int = 2
    pegs: int = 4
    start_on_track: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", whole_number("players", self.players, least=2, most=4))
        object.__setattr__(self, "pegs", whole_number("pegs", self.pegs, least=1, most=4))
        on_track = true_or_false("start_on_track", self.start_on_track)
        object.__setattr__(self, "start_on_track", on_track)

    def initial_state(self) -> LudoState:
        return LudoState(((1,) if self.start_on_track else (),) * self.players, 0, None)

    def player(self, state: LudoState) -> int:
        return state.turn

    def moves(self, state: LudoState) -> tuple[RaceMove, ...]:
        if any(all_home(steps, self.pegs) for steps in state.steps):
            return ()
        if state.roll is None:
            return (ROLL,)
        return advances(state.steps[state.turn], self.pegs, state.roll) or (PASS,)

    def outcomes(self, state: LudoState, move: RaceMove) -> list[tuple[LudoState, Fraction | int]]:
        if move not in self.moves(state):
            raise IllegalMoveError(f"{move} cannot be played in {state}")
        steps, mover, roll = state
        if move == ROLL:
            return [(LudoState(steps, mover, face), _ONE_FACE) for face in range(1, SIX + 1)]
        if move != PASS:
            advance = Advance(*move)
            steps = tuple(
                moved(own, advance)
                if player == mover
                else without(own, facing(self.players, mover, advance.target, player))
                for player, own in enumerate(steps)
            )
        return [(LudoState(steps, mover if roll == SIX else (mover + 1) % self.players, None), 1)]

    def payoffs(self, state: LudoState) -> tuple[int, ...]:
        return tuple(int(all_home(steps, self.pegs)) for steps in state.steps)

    def position(self, *steps: Iterable[int], turn: int = 0, roll: int | None = None) -> LudoState:
        """The state with pegs on these steps, one list for each player; the rest wait."""
        if len(steps) != self.players:
            raise InputError(f"give {self.players} lists of steps, one a player, not {len(steps)}")
        state = LudoState(
            tuple(checked_steps(f"player {n}", own, LAST) for n, own in enumerate(steps)),
            whole_number("turn", turn, most=self.players - 1),
            None if roll is None else whole_number("roll", roll, least=1, most=SIX),
        )
        for player, own in enumerate(state.steps):
            if len(own) > self.pegs:
                raise InputError(f"player {player} is on {len(own)} steps, but pegs is {self.pegs}")
            for other in range(player):
                for step in own:
                    if (theirs := facing(self.players, player, step, other)) in state.steps[other]:
                        raise InputError(
                            f"player {other}'s step {theirs} and player {player}'s step {step} "
                            "are the same square"
                        )
        if sum(self.payoffs(state)) > 1:
            raise InputError("only one player can have all pegs at home")
        return state
