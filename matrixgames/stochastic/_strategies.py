"""Strategy iteration in floats, for states among which sweeps would crawl."""

from collections.abc import Callable

import numpy as np

from matrixgames._model.graph import Flags, Indices
from matrixgames.stochastic._best_reply import SLACK_A_STEP, best_reply
from matrixgames.stochastic._bounded import ULP, BoundedGame
from matrixgames.stochastic._moves import Subgame

_MOST_ROUNDS = 300
_TIE = 1e-12


def tighten(bounded: BoundedGame, members: Indices, goal: float, tick: Callable[[], None]) -> None:
    """Replace the members' ceilings and moves by better ones, where such can be proven."""
    part = Subgame(bounded, members)
    shift = bounded.first_move[members] - part.first_move[:-1]
    sides = [_Defender(part, n, bounded.choices[members] - shift, tick) for n in (0, 1)]
    with np.errstate(all="ignore"):
        for done in range(1, _MOST_ROUNDS):
            changed = [side.improve() for side in sides]
            if (sides[0].ceilings + sides[1].ceilings).max() <= goal:
                break
            if done.bit_count() == 1:
                changed += [sides[n].learn_from(sides[1 - n]) for n in (0, 1)]
            if not any(changed):
                break
    for number, side in enumerate(sides):
        bounded.ceilings[members, number] = side.ceilings[: len(members)]
        bounded.choices[members[side.defends]] = (side.choices + shift)[side.defends]


class _Defender:
    """The player who wants one side's ceilings low. `choices` always achieve `ceilings`."""

    def __init__(self, part: Subgame, side: int, choices: Indices, tick: Callable[[], None]):
        self._game, self._tick, self._tried = part.paying(side), tick, set[int]()
        self.defends, self.choices = part.owners != side, choices
        self.ceilings = part.ceilings[:, side]
        self._values = np.nan_to_num(self.ceilings, posinf=0)
        self._drift, self._rounding = self._game.drift(self._values)

    @property
    def _scale(self) -> float:
        return float(max(np.abs(self._values).max(), np.abs(self._game.gains).max()))

    def _adopt(self, choices: Indices) -> bool:
        """Take a strategy that is new, and proven to be no worse."""
        game, key = self._game, hash(choices[self.defends].tobytes())
        if key in self._tried:
            return False
        self._tried.add(key)
        allowed = ~self.defends[game.sources]
        allowed[choices[self.defends]] = True
        moves = game.subset(np.flatnonzero(allowed))
        reply = best_reply(moves, self._values, self._scale, self._tick)
        if reply is None:
            return False
        values, correction = reply
        proven = np.nextafter(values + correction, np.inf)
        proven[len(choices) :] = self.ceilings[len(choices) :]
        if choices is self.choices:
            proven = np.minimum(proven, self.ceilings)
        elif (proven - self.ceilings).mean() > 2 * ULP * self._scale:
            return False
        coarse, self._rounding = game.drift(values)
        self._values, self._drift = values, coarse + game.drift(correction, paid=False)[0]
        self.ceilings, self.choices = proven, choices
        return True

    def improve(self) -> bool:
        """Switch to moves that gain at once, or else to stalling, which looks like a tie."""
        if not self._tried:
            if not self._adopt(self.choices) and np.isinf(self.ceilings).any():
                ways = self._game.ways_out(np.ones(len(self._drift), np.bool_), len(self._values))
                self._adopt(np.where(ways < 0, self.choices, ways))
            return True
        drift, choices = self._drift, self.choices
        lowest = self._game.best(-drift)
        margin = 4 * (self._rounding[lowest] + self._rounding[choices] + SLACK_A_STEP * self._scale)
        switches = self.defends & (drift[lowest] < drift[choices] - margin)
        if switches.any() and self._adopt(np.where(switches, lowest, choices)):
            return True
        stays, escapes = self._ways_out()
        switches = self.defends & (escapes < 0) & self._attackers_lead() & ~stays[choices]
        stalling = self._game.best(stays.astype(np.float64))
        return self._adopt(np.where(switches & stays[stalling], stalling, choices))

    def learn_from(self, other: "_Defender") -> bool:
        """Try the best reply to the opponent. It is often right where switching needs an age."""
        _, escapes = other._ways_out()
        return self._adopt(np.where(escapes < 0, self._game.best(other._drift), escapes))

    def _attackers_lead(self) -> Flags:
        return np.asarray(self._values[: len(self.defends)] > _TIE * self._scale)

    def _ways_out(self) -> tuple[Flags, Indices]:
        """Among moves that keep a value above 0: those by which the defender can stall for good,
        and for each state where that is not possible, a move that leads out."""
        game, size = self._game, len(self.defends)
        ties = (np.abs(self._drift) <= _TIE * self._scale) & (game.gains == 0)
        lives = np.zeros(len(self._values), np.int64)
        own_ties = np.maximum(np.bincount(game.sources[ties], minlength=size), 1)
        lives[:size] = np.where(self.defends, own_ties, 1) * self._attackers_lead()
        stays, escapes = game.attract(ties, lives)
        return stays, escapes[:size]
