"""Interval iteration: kernels that lower a ceiling on what each player can get, and never too far.

`ceilings[s, 0]` is at least the value of state s, and `ceilings[s, 1]` at least its negative. Every
rounding goes upward. A player's move is recorded only when it lowers the opponent's ceiling, so the
recorded moves achieve the bounds: a move that merely stalls never lowers anything.
"""

from typing import NamedTuple

import numpy as np

from matrixgames._model.graph import Floats, Indices
from matrixgames._runtime.jit import kernel

ULP = 2.0**-52
SETTLED, STUCK, UNFINISHED = 0, 1, 2

WORK_BETWEEN_RETURNS = 30_000_000
_WORK_FOR_A_COMPONENT = 1_000_000
_SWEEPS_BETWEEN_STALL_CHECKS = 4
_MOST_STALL_SWEEPS = 24
_SLOW = 0.85
"""A sweep that leaves more than this share of the gap may be held up by stalling."""


class BoundedGame(NamedTuple):
    """A listed game, with what is proven of it so far."""

    first_move: Indices
    first_edge: Indices
    targets: Indices
    chances: Floats
    owners: Indices
    ceilings: Floats
    choices: Indices
    """Each state's recorded move, counted over the whole game."""


@kernel(inline="always")
def _rounded_up(base: float, rise: float, spread: float, slack: float, weight: float) -> float:
    """At least `base + rise * weight`, where `rise` may be off by `spread * slack`."""
    mean = base + (rise + spread * slack + 1e-300) * weight
    return mean + abs(mean) * ULP if spread else base


@kernel(inline="always")
def move_ceilings(
    targets: Indices, chances: Floats, ceilings: Floats, state: int, begin: int, end: int
) -> tuple[float, float]:
    """Both ceilings of a move that is repeated until it leaves the state.

    The slack covers a few roundings in each term, and chances too small for a float.
    """
    while begin < end and targets[begin] == state:
        begin += 1
    if begin == end:
        return 0.0, 0.0
    first = np.uint32(targets[begin])
    base0, base1, mass = ceilings[first, 0], ceilings[first, 1], chances[begin]
    if begin + 1 == end:
        return base0, base1
    rise0 = rise1 = spread0 = spread1 = 0.0
    for edge in range(np.uint64(begin + 1), np.uint64(end)):
        target = np.uint32(targets[edge])
        if target != state:
            chance = chances[edge]
            step0, step1 = ceilings[target, 0] - base0, ceilings[target, 1] - base1
            mass += chance
            rise0, rise1 = rise0 + chance * step0, rise1 + chance * step1
            spread0, spread1 = max(spread0, abs(step0)), max(spread1, abs(step1))
    terms = end - begin
    slack, weight = mass * (terms + 8) * ULP + terms * 1e-299, 1 / mass
    return (
        _rounded_up(base0, rise0, spread0, slack, weight),
        _rounded_up(base1, rise1, spread1, slack, weight),
    )


@kernel(_nrt=False)  # without reference counting, which would cost as much as the sums
def _sweep(bounded: BoundedGame, members: Indices) -> tuple[float, bool]:
    """One Gauss-Seidel pass. Returns the widest gap left, and whether any ceiling fell."""
    first_move, first_edge, targets, chances, owners, ceilings, choices = bounded
    widest, fell = 0.0, False
    for member in members:
        state, mover = np.uint32(member), np.uint8(owners[member])  # unsigned indices are faster
        most, least, choice = -np.inf, np.inf, 0
        for move in range(first_move[state], first_move[state + 1]):
            begin, end = first_edge[np.uint64(move)], first_edge[np.uint64(move + 1)]
            own, other = move_ceilings(targets, chances, ceilings, member, begin, end)
            if mover == 1:
                own, other = other, own
            most = max(most, own)
            if other < least:
                least, choice = other, move
        if most < ceilings[state, mover]:
            ceilings[state, mover], fell = most, True
        if least < ceilings[state, 1 - mover]:
            ceilings[state, 1 - mover], choices[state], fell = least, choice, True
        widest = max(widest, ceilings[state, 0] + ceilings[state, 1])
    return widest, fell


@kernel(_nrt=False)
def _cover_ties(bounded: BoundedGame, state: int, widest: float) -> None:
    """Loosen the mover's bound until every move that may be the best secures it, as long as the gap
    stays within `widest`. No other state may rest on this one's ceilings yet."""
    first_move, first_edge, targets, chances, owners, ceilings, _ = bounded
    mover = owners[state]
    secured = -ceilings[state, 1 - mover]
    for move in range(first_move[state], first_move[state + 1]):
        begin, end = first_edge[move], first_edge[move + 1]
        own, other = move_ceilings(targets, chances, ceilings, state, begin, end)
        if mover == 1:
            own, other = other, own
        if own >= secured and ceilings[state, mover] + other <= widest:
            ceilings[state, 1 - mover] = max(ceilings[state, 1 - mover], other)


@kernel
def _deflate(
    bounded: BoundedGame, members: Indices, side: int, best_exits: Floats
) -> tuple[bool, int]:
    """Lower ceilings that prop each other up in an end component. Returns whether any fell, and
    the sweeps made.

    To get more than 0 a player must get out. So each state's best exit starts at 0 and rises only
    along a path from an exit, no higher than the ceiling of any move on that path. Once nothing
    rises, it is a ceiling too. Outside the component, `best_exits` is infinite.
    """
    first_move, first_edge, targets, chances, owners, ceilings, choices = bounded
    size = len(members)
    moves = np.empty(size, np.int64)
    for state in members:
        best_exits[state] = min(0.0, ceilings[state, side])
    rose, sweeps = True, 0
    while rose and sweeps < _MOST_STALL_SWEEPS:
        rose, sweeps = False, sweeps + 1
        for step in range(size):
            place = step if sweeps % 2 else size - 1 - step
            state = members[place]
            is_attacker = owners[state] == side
            best = -np.inf if is_attacker else np.inf
            for move in range(first_move[state], first_move[state + 1]):
                begin, end = first_edge[move], first_edge[move + 1]
                offer = -np.inf
                for edge in range(begin, end):
                    offer = max(offer, best_exits[targets[edge]])
                both = move_ceilings(targets, chances, ceilings, state, begin, end)
                offer = min(offer, both[1] if side else both[0])
                if offer > best if is_attacker else offer < best:
                    best, moves[place] = offer, move
            best = min(best, ceilings[state, side])
            if best > best_exits[state]:
                best_exits[state], rose = best, True
    fell = False
    for place in range(size):
        state = members[place]
        if not rose and best_exits[state] < ceilings[state, side]:
            ceilings[state, side], fell = best_exits[state], True
            if owners[state] != side:
                choices[state] = moves[place]
        best_exits[state] = np.inf
    return fell, sweeps


@kernel
def narrow(
    bounded: BoundedGame, members: Indices, goal: float, sweeps: int, best_exits: Floats
) -> tuple[int, int]:
    """Sweep until no gap is wider than `goal`. Returns how that ended, and the sweeps made."""
    made, wait = 0, _SWEEPS_BETWEEN_STALL_CHECKS
    while made < sweeps:
        widest, earlier, fell = np.inf, np.inf, True
        for _ in range(min(wait, sweeps - made)):
            earlier, made = widest, made + 1
            widest, fell = _sweep(bounded, members)
            if widest <= goal:
                return SETTLED, made
            if not fell:
                break
        if widest > _SLOW * earlier or not fell:
            helped, cost = False, 0
            for side in range(2):
                lowered, spent = _deflate(bounded, members, side, best_exits)
                helped, cost = helped or lowered, cost + spent
            if not (helped or fell):
                return STUCK, made
            made += cost
            wait = max(cost, _SWEEPS_BETWEEN_STALL_CHECKS if helped else 2 * wait)
    return UNFINISHED, made


@kernel
def settle(
    bounded: BoundedGame,
    order: Indices,
    starts: Indices,
    labels: Indices,
    first: int,
    allowance: float,
    widest_for_ties: float,
    best_exits: Floats,
) -> tuple[int, int, float]:
    """Solve components from `first` on, each to within `allowance` of its exits' widest gap.

    Returns early with the last component that it worked on, how that ended, and its goal.
    """
    first_move, first_edge, targets, _, _, ceilings, _ = bounded
    work = 0
    for component in range(first, len(starts) - 1):
        members = order[starts[component] : starts[component + 1]]
        inherited = top0 = top1 = 0.0
        edges = 0
        for state in members:
            for edge in range(first_edge[first_move[state]], first_edge[first_move[state + 1]]):
                target = targets[edge]
                edges += 1
                if labels[target] != component:
                    top0, top1 = max(top0, ceilings[target, 0]), max(top1, ceilings[target, 1])
                    inherited = max(inherited, ceilings[target, 0] + ceilings[target, 1])
        if edges == 0:
            continue
        for state in members:
            ceilings[state, 0], ceilings[state, 1] = top0, top1
        goal = inherited + allowance if len(members) > 1 else np.inf
        ending, sweeps = narrow(
            bounded, members, goal, 1 + _WORK_FOR_A_COMPONENT // edges, best_exits
        )
        if len(members) == 1:
            _cover_ties(bounded, members[0], widest_for_ties)
        work += sweeps * edges
        if ending != SETTLED or work > WORK_BETWEEN_RETURNS:
            return component, ending, goal
    return len(starts) - 2, SETTLED, 0.0
