"""Peter Winkler's gladiators, from whom Monte Carlo chess descends."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import NamedTuple

from matrixgames._runtime.checks import true_or_false
from matrixgames.errors import IllegalMoveError, InputError
from matrixgames.games._fights import Power, checked_power, odds

FIRST_WINS, SECOND_WINS = "first team wins", "second team wins"


class GladiatorState(NamedTuple):
    """The teams' powers, and whom the first team has sent in if the second is to answer."""

    first: tuple[Power, ...]
    second: tuple[Power, ...]
    sent: Power | None


@dataclass(frozen=True)
class Gladiators:
    """The first team sends in a gladiator, then the second. A move is that gladiator's power.

    Power a beats power b with probability a / (a + b). With `level_up` the winner takes on the
    loser's power. The team with a gladiator left wins.
    """

    first: Sequence[Power | float] = (1, 3, 5)
    second: Sequence[Power | float] = (2, 9)
    _: KW_ONLY
    level_up: bool = True

    def __post_init__(self) -> None:
        for name in ("first", "second"):
            team = getattr(self, name)
            is_list = isinstance(team, Iterable) and not isinstance(team, str | bytes)
            powers = sorted(checked_power("a power", each) for each in team) if is_list else []
            if not powers:
                raise InputError(f"{name} must be a list of one or more powers")
            vars(self)[name] = tuple(powers)
        vars(self)["level_up"] = true_or_false("level_up", self.level_up)

    def initial_state(self) -> GladiatorState:
        return GladiatorState(vars(self)["first"], vars(self)["second"], None)

    def player(self, state: GladiatorState | str) -> int:
        return int(not isinstance(state, str) and state.sent is not None)

    def moves(self, state: GladiatorState | str) -> tuple[Power, ...]:
        if isinstance(state, str):
            return ()
        return tuple(dict.fromkeys(state.first if state.sent is None else state.second))

    def outcomes(
        self, state: GladiatorState | str, move: Power
    ) -> list[tuple[GladiatorState | str, Fraction | int]]:
        if isinstance(state, str) or move not in self.moves(state):
            raise IllegalMoveError(f"{move!r} cannot be played in {state}")
        if state.sent is None:
            return [(state._replace(sent=move), 1)]
        first, second = list(state.first), list(state.second)
        first.remove(state.sent)
        second.remove(move)
        gain = state.sent + move
        winning = tuple(sorted([*first, gain if self.level_up else state.sent]))
        losing = tuple(sorted([*second, gain if self.level_up else move]))
        win, loss = odds(state.sent, move)
        return [
            (GladiatorState(winning, tuple(second), None) if second else FIRST_WINS, win),
            (GladiatorState(tuple(first), losing, None) if first else SECOND_WINS, loss),
        ]

    def payoffs(self, state: GladiatorState | str) -> tuple[int, int]:
        return int(state == FIRST_WINS), int(state == SECOND_WINS)

    def total_powers(self, state: GladiatorState | str) -> tuple[Power, Power]:
        """Each team's power in all. A finished game counts as its payoffs."""
        if isinstance(state, str):
            return self.payoffs(state)
        return sum(state.first), sum(state.second)
