"""A listed game in floats, with what is proven of it so far.

`ceilings[s, 0]` is at least the value of state s, and `ceilings[s, 1]` at least its negative: the
most that each player can get. Every rounding goes upward. A player's strategy is recorded only when
it lowers the opponent's ceiling, so the recorded strategies achieve the bounds: one that merely
stalls never lowers anything.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from matrixgames._model.graph import Floats, GameGraph, Indices
from matrixgames._model.numbers import float_chance
from matrixgames._runtime.jit import kernel
from matrixgames._runtime.numbers import Given, float_above, to_rational
from matrixgames.game import BOTH

ULP = 2.0**-52
SETTLED, STUCK, UNFINISHED, UNBOUNDED = range(4)
WORK_BETWEEN_RETURNS = 30_000_000
"""Edges that a kernel visits before Python may report, or notice Ctrl-C."""

# Kernels that only others call need no wrappers, which are slow to compile for so many arrays; and
# reference counting would cost as much as the sums.
_INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
outer_kernel = kernel(_nrt=False, no_cfunc_wrapper=True)
inner_kernel = kernel(_nrt=False, **_INNER)
inlined_kernel = kernel(_nrt=False, forceinline=True, **_INNER)
allocating_kernel = kernel(_nrt=True, **_INNER)
as_int64: Any = np.int64
"""For arguments: a kernel is compiled again for each other type."""


class BoundedGame(NamedTuple):
    first_move: Indices
    first_edge: Indices
    targets: Indices
    codes: Indices
    chances: Floats
    """By code. A move's are divided by their sum."""
    owners: Indices
    columns: Indices
    gain_codes: Indices
    gains: Floats
    """By code, the ceilings of a move's own payoff."""
    discount: float
    leak: float
    """1 − discount."""
    ceilings: Floats
    choices: Indices
    """Each turn's recorded move, counted over the whole game."""
    weights: Floats
    """Where both choose, for each move: the recorded probabilities of its row and of its column."""


class Stakes:
    """The ceilings of a game's distinct payoffs, in units of `unit`."""

    def __init__(self, graph: GameGraph, discount: Fraction, unit: Given = 1) -> None:
        self.payoffs = _ceilings((payoffs[0] for payoffs in graph.payoffs), unit)
        self.gains = _ceilings(graph.move_payoffs, unit)
        self.discount, self.leak = float(discount), float_chance(1 - discount)

    def bounded(self, graph: GameGraph, ceilings: Floats | None = None) -> BoundedGame:
        """The game, of which only the endings are known. `ceilings` may have further rows."""
        ceilings = np.empty((len(graph), 2)) if ceilings is None else ceilings
        ceilings[: len(graph)] = np.inf
        ceilings[graph.endings()] = self.payoffs[graph.payoff_codes]
        pairs = len(graph.first_edge) - 1 if (graph.players == BOTH).any() else 0
        return BoundedGame(
            *(graph.first_move, graph.first_edge, graph.targets, graph.codes, graph.floats),
            *(graph.players, graph.columns, graph.move_payoff_codes, self.gains),
            *(self.discount, self.leak, ceilings, graph.first_move[:-1].copy()),
            np.zeros((pairs, 2)),
        )


def largest_payoff(graph: GameGraph) -> Given:
    payoffs = [0, *(payoffs[0] for payoffs in graph.payoffs), *graph.move_payoffs]
    return max(max(payoffs), -min(payoffs))


def _ceilings(payoffs: Iterable[Given], unit: Given) -> Floats:
    """A float counts as its shortest decimal spelling, so that bounds hold the exact answer."""
    exact = (to_rational(payoff) / Fraction(unit) for payoff in payoffs)
    return np.array([(float_above(each), float_above(-each)) for each in exact]).reshape(-1, 2)


def widest_gap(ceilings: Floats) -> float:
    """Infinite if any ceiling is."""
    parts = (ceilings[start : start + 2**16] for start in range(0, len(ceilings), 2**16))
    return max(float((p[:, 0] + p[:, 1]).max()) if np.isfinite(p).all() else np.inf for p in parts)


@inlined_kernel
def rounded_up(base: float, rise: float, spread: float, slack: float, weight: float) -> float:
    """At least `base + rise * weight`, where `rise` may be off by `spread * slack`."""
    mean = base + (rise + spread * slack + 1e-300) * weight
    return mean + abs(mean) * ULP if spread else base


@inlined_kernel
def _sum_above(a: float, b: float) -> float:
    """Exact where it can be, by Knuth's two-sum."""
    total = a + b
    part = total - a
    return total + abs(total) * ULP if (a - (total - part)) + (b - part) > 0 else total


@inlined_kernel
def _repeated(gain: float, after: float, onward: float, leaving: float, slack: float) -> float:
    """At least `(gain + onward * after) / leaving`."""
    if leaving == 0 or (gain == 0 and after == 0):
        return gain * np.inf if gain else 0.0
    now, later = gain / leaving, after * (onward / leaving)
    return now + later + ((abs(now) + abs(later)) * slack + 1e-300)


@inlined_kernel
def move_gains(bounded: BoundedGame, move: int) -> tuple[float, float]:
    if len(bounded.gain_codes) == 0:
        return 0.0, 0.0
    code = np.uint32(bounded.gain_codes[np.uint64(move)])
    return bounded.gains[code, 0], bounded.gains[code, 1]


@inlined_kernel
def move_ceilings(bounded: BoundedGame, state: int, move: int) -> tuple[float, float, float]:
    """Both ceilings of a move that is repeated until it leaves the state, and its chance to leave.

    Discounting is a chance of leaving for an ending worth 0. The slack covers a few roundings in
    each term, and chances too small for a float. Unsigned indices are faster.
    """
    targets, codes, chances = bounded.targets, bounded.codes, bounded.chances
    ceilings = bounded.ceilings
    begin, end = bounded.first_edge[np.uint64(move)], bounded.first_edge[np.uint64(move + 1)]
    terms, mean0, mean1, mass, staying = end - begin, 0.0, 0.0, 0.0, 0.0
    while begin < end and targets[np.uint64(begin)] == state:
        staying += chances[codes[begin]]
        begin += 1
    if begin < end:
        first = np.uint32(targets[np.uint64(begin)])
        mean0, mean1 = ceilings[first, 0], ceilings[first, 1]
        mass = chances[np.uint32(codes[np.uint64(begin)])]
    if begin + 1 < end:
        rise0 = rise1 = spread0 = spread1 = 0.0
        for edge in range(np.uint64(begin + 1), np.uint64(end)):
            target, chance = np.uint32(targets[edge]), chances[np.uint32(codes[edge])]
            if target == state:
                staying += chance
                continue
            step0, step1 = ceilings[target, 0] - mean0, ceilings[target, 1] - mean1
            mass += chance
            rise0, rise1 = rise0 + chance * step0, rise1 + chance * step1
            spread0, spread1 = max(spread0, abs(step0)), max(spread1, abs(step1))
        slack, weight = mass * (terms + 8) * ULP + terms * 1e-299, 1 / mass
        mean0 = rounded_up(mean0, rise0, spread0, slack, weight)
        mean1 = rounded_up(mean1, rise1, spread1, slack, weight)

    gain0, gain1 = move_gains(bounded, move)
    onward = bounded.discount * (mass / (mass + staying) if staying else 1.0)
    if bounded.leak == 0 and gain0 == 0 and gain1 == 0:
        return mean0, mean1, onward
    if bounded.leak == 0 and staying == 0:
        return _sum_above(gain0, mean0), _sum_above(gain1, mean1), 1.0
    leaving, slack = bounded.leak + onward, (2 * terms + 8 if staying else 4) * ULP
    return (
        _repeated(gain0, mean0, onward, leaving, slack),
        _repeated(gain1, mean1, onward, leaving, slack),
        leaving,
    )
