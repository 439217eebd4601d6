"""Ludo with one peg each has no choices: probability is pushed through its chain to the end.

Four players have eleven million states, too many to list, so the steps are made on the fly. What
has not yet reached the end bounds the error.
"""

import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matrixgames._boards.ludo_track import COLOURS, SIX, TRACK, advances, facing
from matrixgames._runtime.checks import positive_number
from matrixgames._runtime.display import Displayed, Table, bound_text
from matrixgames._runtime.jit import kernel
from matrixgames.errors import InputError
from matrixgames.games import Ludo
from matrixgames.progress import Progress, ProgressCallback

LEAST_TOLERANCE = 1e-11
_STEPS = TRACK + 1  # waiting, or on the track
_SLAB = _STEPS**2  # the cells whose wins are summed together
# A state's probability is rounded under 64 times on its way in and out; a win, as its slab adds up.
_VISIT_ROUNDING = 64 * 2.0**-53
_WIN_ROUNDING = SIX * _SLAB * 2.0**-53


@dataclass(frozen=True, kw_only=True)
class LudoChances(Displayed):
    """Each colour's chance of winning, in the order of play, to within `error_bound`."""

    chances: tuple[float, ...]
    error_bound: float

    def _tables(self) -> Iterator[Table]:
        rows = list(zip(COLOURS, self.chances, strict=False))
        yield Table([*rows, ("guaranteed error bound", bound_text(self.error_bound))])


def ludo_chances(
    game: Ludo, *, tolerance: float = 1e-9, progress: ProgressCallback | None = None
) -> LudoChances:
    """The chances in full-track Ludo with one peg each, for two to four players."""
    if type(game) is not Ludo or game.pegs != 1:
        raise InputError(f"only Ludo with one peg has no choices, not {reprlib.repr(game)}")
    if (tolerance := positive_number("tolerance", tolerance)) < LEAST_TOLERANCE:
        raise InputError(f"tolerance must be at least {LEAST_TOLERANCE:g}, not {tolerance:g}")
    players = range(game.players)
    targets = np.zeros((_STEPS, SIX), np.int64)
    for step, face in np.ndindex(targets.shape):
        for move in advances((step,) if step else (), 1, face + 1):
            targets[step, face] = move.target
    facings = np.array(
        [
            [[facing(game.players, p, s, other) for other in players] for s in range(_STEPS)]
            for p in players
        ]
    )
    strides = _STEPS ** np.arange(game.players)[::-1]
    mass = np.zeros((_STEPS**game.players, game.players))
    mass[strides.sum() if game.start_on_track else 0, 0] = 1.0
    chances, rounding, error = np.zeros(game.players), _WIN_ROUNDING, 1.0
    while error > min(tolerance, 0.5):
        wins = np.zeros((len(mass) // _SLAB, game.players))
        rounding += _VISIT_ROUNDING * (1 + _push(mass, wins, targets, facings, tuple(strides)))
        chances += [math.fsum(column) for column in wins.T.tolist()]
        left = max(0.0, 1 - math.fsum(chances))
        error = left * (1 - 1 / game.players) + 2 * rounding  # once it is shared out evenly
        if progress is not None:
            digits, wanted = -math.log10(error), -math.log10(min(tolerance, 0.5))
            progress(Progress(message=f"{game}", done=min(digits, wanted), total=wanted))
    return LudoChances(chances=tuple((chances + left / game.players).tolist()), error_bound=error)


@kernel
def _push(
    mass: NDArray[np.float64],
    wins: NDArray[np.float64],
    targets: NDArray[np.int64],
    facings: NDArray[np.int64],
    strides: tuple[int, ...],
) -> float:
    """Move each state's probability on; only captures send any back. Returns how much was moved.

    A cell is the players' steps, as digits in base 41, and `mass` has a column for each turn.
    """
    players = len(strides)
    steps, visits = np.zeros(players, np.int64), np.zeros(players)
    # A six that moves nothing is rolled again, which leaves five faces.
    faces = np.array([SIX - (row[SIX - 1] == 0) for row in targets])
    passes = np.array([np.sum(row[: SIX - 1] == 0) for row in targets]) / faces
    moved = 0.0
    for cell in range(len(mass)):
        arriving, circling = 0.0, 1.0
        for turn in range(players):
            steps[turn] = cell // strides[turn] % _STEPS
            visits[turn] = mass[cell, turn]
            arriving = (arriving + visits[turn]) * passes[steps[turn]]
            circling *= passes[steps[turn]]
        arriving /= 1 - circling  # at the first player, from passes in any number of rounds
        for turn in range(players):
            step, here = steps[turn], visits[turn] + arriving
            if here == 0:
                continue
            mass[cell, turn], arriving, share = 0.0, here * passes[step], here / faces[step]
            moved += here
            for face in range(SIX):
                target = targets[step, face]
                if target > TRACK:
                    wins[cell // _SLAB, turn] += share
                elif target:
                    after = cell + (target - step) * strides[turn]
                    for other in range(players):
                        if steps[other] == facings[turn, target, other]:
                            after -= steps[other] * strides[other]
                    mass[after, turn if face == SIX - 1 else (turn + 1) % players] += share
    return moved
