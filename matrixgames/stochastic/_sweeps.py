"""Interval iteration: kernels that lower the ceilings of a component of turns."""

import numpy as np

from matrixgames._model.graph import Floats, Indices
from matrixgames.stochastic._bounded import (
    SETTLED,
    STUCK,
    ULP,
    UNFINISHED,
    BoundedGame,
    allocating_kernel,
    as_int64,
    inner_kernel,
    move_ceilings,
    move_gains,
    outer_kernel,
)

_SWEEPS_BETWEEN_STALL_CHECKS = 4
_MOST_STALL_SWEEPS = 24
_MOST_EXTRAPOLATED_STATES = 1_000_000
_SLOW = 0.85
"""A sweep that leaves more than this share of the gap may be held up by stalling."""


@inner_kernel
def sweep(bounded: BoundedGame, members: Indices) -> tuple[float, float, float]:
    """One Gauss-Seidel pass. Returns the widest gap left, and how far each side fell in all."""
    first_move, ceilings = bounded.first_move, bounded.ceilings
    widest = fall0 = fall1 = 0.0
    for member in members:
        state = np.uint32(member)
        before0, before1 = ceilings[state, 0], ceilings[state, 1]
        mover, most, least, choice = np.uint8(bounded.owners[state]), -np.inf, np.inf, 0
        for move in range(first_move[state], first_move[state + 1]):
            own, other, _ = move_ceilings(bounded, as_int64(member), move)
            if mover == 1:
                own, other = other, own
            most = max(most, own)
            if other < least:
                least, choice = other, move
        if most < ceilings[state, mover]:
            ceilings[state, mover] = most
        if least < ceilings[state, 1 - mover]:
            ceilings[state, 1 - mover], bounded.choices[state] = least, choice
        fall0 += before0 - ceilings[state, 0]
        fall1 += before1 - ceilings[state, 1]
        widest = max(widest, ceilings[state, 0] + ceilings[state, 1])
    return widest, fall0, fall1


@outer_kernel
def raise_ceilings(bounded: BoundedGame, members: Indices, sweeps: int) -> bool:
    """Where payoffs add up round a cycle, there is no ceiling to start from. So numbers of at least
    0 are raised, on a coarse grid, until no move rises above them. Returns whether that is done."""
    ceilings, step = bounded.ceilings, 0.0
    for state in members:
        step = max(step, max(ceilings[state, 0], ceilings[state, 1]) * 2.0**-40)
        for move in range(bounded.first_move[state], bounded.first_move[state + 1]):
            step = max(step, max(move_gains(bounded, move)) / 64)
    step = 2.0 ** np.floor(np.log2(step))
    for _ in range(sweeps):
        rose = False
        for place, state in enumerate(members):
            before = ceilings[state, 0], ceilings[state, 1]
            ceilings[state, 0] = ceilings[state, 1] = np.inf
            sweep(bounded, members[place : place + 1])
            for side in range(2):
                needed, ceilings[state, side] = ceilings[state, side], before[side]
                if needed > before[side]:
                    ceilings[state, side], rose = np.ceil(min(needed, 1e200) / step) * step, True
        if not rose:
            return True
    return False


@allocating_kernel
def _extrapolate(
    bounded: BoundedGame, members: Indices, falls: tuple[float, float], goal: float
) -> tuple[float, bool]:
    """Sweep, guess where the falls would end as a geometric series, and sweep again. A side's guess
    stands only if every ceiling that it lowered then falls further, which proves it.

    `falls` are the last sweep's. Returns the widest gap left, and whether a guess stood.
    """
    ceilings, size = bounded.ceilings, len(members)
    proven, guesses, choices = np.empty((size, 2)), np.empty((size, 2)), np.empty(size, np.int64)
    for place, state in enumerate(members):
        proven[place, 0], proven[place, 1] = ceilings[state, 0], ceilings[state, 1]
    widest, fall0, fall1 = sweep(bounded, members)
    if widest <= goal or not (fall0 < falls[0] or fall1 < falls[1]):
        return widest, False
    to_come = (
        fall0 / (falls[0] - fall0) if fall0 < falls[0] else 0.0,
        fall1 / (falls[1] - fall1) if fall1 < falls[1] else 0.0,
    )
    gap = 0.0
    for state in members:
        gap += ceilings[state, 0] + ceilings[state, 1]
    # The two sides should meet. How far they miss tells how far short to stop.
    caution = 2 * abs(1 - (fall0 * to_come[0] + fall1 * to_come[1]) / gap) + goal / (8 * widest)
    caution = min(caution, 0.5)
    for place, state in enumerate(members):
        choices[place] = bounded.choices[state]
        for side in range(2):
            ceiling = ceilings[state, side]
            fall, proven[place, side] = proven[place, side] - ceiling, ceiling
            if caution * fall > 16 * ULP * abs(ceiling):
                ceilings[state, side] -= (1 - caution) * fall * to_come[side]
            guesses[place, side] = ceilings[state, side]
    sweep(bounded, members)
    any_stands = False
    for side in range(2):
        stands = True
        for place, state in enumerate(members):
            guess = guesses[place, side]
            stands &= ceilings[state, side] < guess or guess == proven[place, side]
        any_stands |= stands
        for place in range(0 if stands else size):
            ceilings[members[place], side] = proven[place, side]
            if bounded.owners[members[place]] != side:
                bounded.choices[members[place]] = choices[place]
    widest = 0.0
    for state in members:
        widest = max(widest, ceilings[state, 0] + ceilings[state, 1])
    return widest, any_stands


@allocating_kernel
def _deflate(
    bounded: BoundedGame, members: Indices, side: int, best_exits: Floats
) -> tuple[bool, int]:
    """Lower ceilings that prop each other up in an end component. Returns whether any fell, and
    the sweeps made.

    To get more than 0 a player must get out. So each state's best exit starts at 0 and rises only
    along a path from an exit, no higher than the ceiling of any move on that path. Once nothing
    rises, it is a ceiling too. A move with a payoff counts as an exit. Outside the component,
    `best_exits` is infinite.
    """
    first_move, first_edge, targets = bounded.first_move, bounded.first_edge, bounded.targets
    owners, ceilings, choices = bounded.owners, bounded.ceilings, bounded.choices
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
                offer = np.inf if move_gains(bounded, move) != (0.0, 0.0) else -np.inf
                for edge in range(first_edge[move], first_edge[move + 1]):
                    offer = max(offer, best_exits[targets[edge]])
                both = move_ceilings(bounded, state, move)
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


@outer_kernel
def narrow(
    bounded: BoundedGame,
    members: Indices,
    goal: float,
    sweeps: int,
    best_exits: Floats,
) -> tuple[int, int]:
    """Sweep until no gap is wider than `goal`. Returns how that ended, and the sweeps made."""
    extrapolates = len(members) <= _MOST_EXTRAPOLATED_STATES
    made, widest = 0, np.inf
    next_guess, guess_pause = 2, 1
    next_check = check_pause = _SWEEPS_BETWEEN_STALL_CHECKS
    while made < sweeps:
        earlier, made = widest, made + 1
        widest, fall0, fall1 = sweep(bounded, members)
        fell = fall0 + fall1 > 0
        if widest > goal and (not fell or (made >= next_check and widest > _SLOW * earlier)):
            helped, cost = False, 0
            for side in range(2):
                lowered, spent = _deflate(bounded, members, side, best_exits)
                helped, cost = helped or lowered, cost + spent
            if not (helped or fell):
                return STUCK, made
            check_pause = max(cost, _SWEEPS_BETWEEN_STALL_CHECKS if helped else 2 * check_pause)
            made += cost
            next_check = made + check_pause
        elif widest > goal and extrapolates and made >= next_guess:
            widest, stood = _extrapolate(bounded, members, (fall0, fall1), goal)
            guess_pause = 2 if stood else 2 * guess_pause
            made += 2
            next_guess = made + guess_pause - 1
        if widest <= goal:
            return SETTLED, made
    return UNFINISHED, made
