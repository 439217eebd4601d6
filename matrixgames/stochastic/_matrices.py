"""Kernels for states in which both players choose.

The simplex method only proposes strategies. A ceiling is what the best reply to one of them gets,
rounded up, so it is sound however good the proposal was.
"""

from typing import NamedTuple

import numpy as np

from matrixgames import lp
from matrixgames._model.components import Components
from matrixgames._model.graph import Floats, Indices
from matrixgames._simplex.compiled import Scratch, new_scratch, small_game
from matrixgames.game import BOTH
from matrixgames.stochastic._bounded import (
    SETTLED,
    STUCK,
    ULP,
    UNFINISHED,
    WORK_BETWEEN_RETURNS,
    BoundedGame,
    as_int64,
    inlined_kernel,
    inner_kernel,
    move_ceilings,
    move_gains,
    outer_kernel,
    rounded_up,
)
from matrixgames.stochastic._settle import WORK_FOR_A_CELL, ending_of, solve_turn
from matrixgames.stochastic._sweeps import sweep

_MOST_GUESSES = 200
_LARGEST_IN_FRACTIONS = 100


class Workspace(NamedTuple):
    """One thread's room for a matrix game."""

    cells: Floats
    """Each move's two ceilings, or its own payoff's if it never leaves the state."""
    leaving: Floats
    table: Floats
    """Row by row."""
    mixtures: Floats
    simplex: Scratch


def workspace(first_move: Indices, columns: Indices) -> Workspace:
    """The state with the most rows need not have the most columns."""
    states = np.flatnonzero(columns)
    counts = first_move[states + 1] - first_move[states]
    size = int(counts.max(initial=1))
    lines = int((counts // columns[states] + columns[states]).max(initial=2))
    cells, mixtures = np.empty((size, 2)), np.empty((2, lines))
    return Workspace(cells, np.empty(size), np.empty(size), mixtures, new_scratch(size, lines))


@outer_kernel
def settle_singly(
    bounded: BoundedGame,
    parts: Components,
    queue: Indices,
    allowance: float,
    tolerance: float,
    room: Workspace,
) -> tuple[int, int, float]:
    """As `settle`, but it stops before any component of several states, and takes all others."""
    work = 0
    for place, component in enumerate(queue):
        members = parts.order[parts.starts[component] : parts.starts[component + 1]]
        state = as_int64(members[0])
        if len(members) > 1:
            return place, SETTLED, 0.0
        if bounded.owners[state] == BOTH:
            ending = _solve_matrix(bounded, state, allowance, tolerance, room)
        else:
            ending = solve_turn(bounded, members, tolerance)
        work += WORK_FOR_A_CELL * (bounded.first_move[state + 1] - bounded.first_move[state])
        if ending != SETTLED or work > WORK_BETWEEN_RETURNS:
            return place + 1, ending, allowance
    return len(queue), SETTLED, 0.0


@inner_kernel
def _solve_matrix(
    bounded: BoundedGame, state: int, allowance: float, tolerance: float, room: Workspace
) -> int:
    """For a state whose successors are solved. If it can follow itself, bisect on its value: by
    Everett's theorem, the strategies for any guess prove that guess from one side.

    Returns `STUCK` if the simplex method has clearly done less than floats allow.
    """
    ceilings, reach = bounded.ceilings, 1.0
    ceilings[state, 0] = ceilings[state, 1] = np.inf
    inherited, repeats = _read_cells(bounded, state, room)
    guess, share = 0.0, 0.5
    for _ in range(_MOST_GUESSES):
        fell = _try_strategies(bounded, state, 0.5, guess, repeats, room)
        lower, upper = -ceilings[state, 1], ceilings[state, 0]
        if not repeats or upper - lower <= inherited + allowance:
            break
        if upper - lower == np.inf:
            reach *= 4
            guess = upper - reach if upper < np.inf else max(lower, 0.0) + reach
            continue
        # Where rounding hides which side of the middle the value is on, try beside the middle.
        if not fell and share < 0.5:
            break
        share = 0.5 if fell else 0.75 if share == 0.5 else 0.25
        guess = lower + share * (upper - lower)
    gap, size = ceilings[state, 0] + ceilings[state, 1], abs(ceilings[state, 0])
    if not np.isfinite(gap) or gap <= inherited + max(
        allowance, tolerance / 1000, 256 * ULP * size
    ):
        return ending_of(bounded, state)
    return SETTLED if repeats and gap <= tolerance / 4 else STUCK


def refine_matrix(bounded: BoundedGame, state: int, goal: float, room: Workspace) -> None:
    """Near ties can mislead the simplex method in floats. This proposes in fractions instead."""
    ceilings, (_, repeats) = bounded.ceilings, _read_cells(bounded, state, room)
    for _ in range(_MOST_GUESSES if repeats else 1):
        guess = (ceilings[state, 0] - ceilings[state, 1]) / 2
        m, n = _fill_table(bounded, state, 0.5, guess, room)
        table = room.table[: m * n].reshape(m, n)
        room.mixtures[0, :m], room.mixtures[1, :n] = precise_strategies(table)
        if not _record(bounded, state, m, n, repeats, room) or ceilings[state].sum() <= goal:
            break


def precise_strategies(table: Floats) -> tuple[list[float], list[float]]:
    """Of a large table, fractions would take minutes, and checking them rounds as much."""
    found = lp.solve(table, exact=min(table.shape) <= _LARGEST_IN_FRACTIONS)
    return list(map(float, found.row_strategy)), list(map(float, found.column_strategy))


@outer_kernel
def narrow_mixed(
    bounded: BoundedGame, members: Indices, goal: float, sweeps: int, halvings: int, room: Workspace
) -> int:
    """Sweep a component of turns and matrices. Returns how that ended.

    A state that can follow itself, as after a tie, may take an age to settle one step at a time.
    Each of its ceilings then gets so many `halvings` of the way to the other bound.
    """
    ceilings = bounded.ceilings
    for _ in range(sweeps):
        widest, fell = 0.0, False
        for place, member in enumerate(members):
            state = as_int64(member)
            upper, lower = ceilings[state, 0], -ceilings[state, 1]
            if bounded.owners[state] == BOTH:
                _, repeats = _read_cells(bounded, state, room)
                for side in range(2):
                    sign, floor = 1 - 2 * side, -ceilings[state, 1 - side]
                    aim = ceilings[state, side]
                    for _ in range(1 + halvings if repeats else 1):
                        _try_strategies(bounded, state, 1.0 * side, sign * aim, repeats, room)
                        floor = aim if ceilings[state, side] > aim else floor
                        aim = (floor + ceilings[state, side]) / 2
            else:
                sweep(bounded, members[place : place + 1])
            fell |= ceilings[state, 0] < upper or ceilings[state, 1] < -lower
            widest = max(widest, ceilings[state, 0] + ceilings[state, 1])
        if widest <= goal or not fell:
            return SETTLED if widest <= goal else STUCK
    return UNFINISHED


@outer_kernel
def _read_cells(bounded: BoundedGame, state: int, room: Workspace) -> tuple[float, int]:
    """Returns the widest gap among the cells, and the most edges of one that may stay here."""
    first, widest, repeats = bounded.first_move[state], 0.0, 0
    for cell in range(np.uint64(bounded.first_move[state + 1] - first)):
        move = first + as_int64(cell)
        ceiling0, ceiling1, leaving = move_ceilings(bounded, state, move)
        if leaving == 0:
            ceiling0, ceiling1 = move_gains(bounded, move)
        room.cells[cell, 0], room.cells[cell, 1], room.leaving[cell] = ceiling0, ceiling1, leaving
        widest = max(widest, ceiling0 + ceiling1)
        if leaving < 1 - 2 * ULP:
            repeats = max(repeats, bounded.first_edge[move + 1] - bounded.first_edge[move])
    return widest, repeats


@inner_kernel
def _try_strategies(
    bounded: BoundedGame, state: int, blend: float, guess: float, repeats: int, room: Workspace
) -> bool:
    m, n = _fill_table(bounded, state, blend, guess, room)
    _propose(room.table, m, n, room)
    return _record(bounded, state, m, n, repeats, room)


@inlined_kernel
def _propose(cells: Floats, m: int, n: int, room: Workspace) -> None:
    small_game(cells[: m * n].reshape(m, n), m, n, room.mixtures[0], room.mixtures[1], room.simplex)


@outer_kernel
def _fill_table(
    bounded: BoundedGame, state: int, blend: float, guess: float, room: Workspace
) -> tuple[int, int]:
    """With the gains over `guess`, `blend` of the way from the upper bounds to the lower."""
    cells, n = room.cells, as_int64(bounded.columns[state])
    m = (bounded.first_move[state + 1] - bounded.first_move[state]) // n
    for cell in range(np.uint64(m * n)):
        worth, leaving = (1 - blend) * cells[cell, 0] - blend * cells[cell, 1], room.leaving[cell]
        room.table[cell] = leaving * (worth - guess) if leaving else worth
    return m, n


@outer_kernel
def _record(
    bounded: BoundedGame, state: int, m: int, n: int, repeats: int, room: Workspace
) -> bool:
    """Record each proposed strategy that lowers a ceiling. Returns whether one did."""
    mixtures, first, fell = room.mixtures, bounded.first_move[state], False
    for side in range(2):
        replies, reply_step, choices, choice_step = (n, 1, m, n) if side else (m, n, n, 1)
        most, played = -np.inf, 0
        for choice in range(np.uint64(choices)):
            played += mixtures[1 - side, choice] != 0
        slack = (4 * repeats + 2 * played + 16) * ULP  # a choice that is never made rounds nothing
        for reply in range(replies):
            most = max(most, _reply(room, side, reply * reply_step, choices, choice_step, slack))
        if most < bounded.ceilings[state, side]:
            bounded.ceilings[state, side], fell = most, True
            for reply in range(replies):
                for choice in range(choices):
                    move = np.uint64(first + reply * reply_step + choice * choice_step)
                    bounded.weights[move, 1 - side] = mixtures[1 - side, np.uint64(choice)]
    return fell


@inlined_kernel
def _reply(room: Workspace, side: int, start: int, count: int, step: int, slack: float) -> float:
    """The ceiling of one row or column, played against the other's mixture until play moves on."""
    base = rise = spread = mass = income = turnover = 0.0
    highest = -np.inf
    for choice in range(count):
        cell, weight = np.uint64(start + choice * step), room.mixtures[1 - side, np.uint64(choice)]
        ceiling, leaving = room.cells[cell, np.uint8(side)], room.leaving[cell]
        if leaving == 0:
            income, turnover = income + weight * ceiling, turnover + weight * abs(ceiling)
        elif weight:
            base = base if mass else ceiling
            mass += weight * leaving
            rise += weight * leaving * (ceiling - base)
            spread, highest = max(spread, abs(ceiling - base)), max(highest, ceiling)
    income += turnover * slack
    if mass == 0:
        return income * np.inf if income else 0.0
    mean = min(highest, rounded_up(base, rise, spread, mass * slack + count * 1e-299, 1 / mass))
    return mean + income / mass + (abs(mean) + abs(income / mass)) * slack if income else mean


@outer_kernel
def equilibria(
    first_move: Indices, columns: Indices, payoffs: Floats, weights: Floats, room: Workspace
) -> None:
    """Fill in the weights for a matrix at every state, of these payoffs by move."""
    for state in range(len(columns)):
        first, n = first_move[state], columns[state]
        m = (first_move[state + 1] - first) // n
        _propose(payoffs[first:], m, n, room)
        for cell in range(m * n):
            weights[first + cell, 0] = room.mixtures[0, cell // n]
            weights[first + cell, 1] = room.mixtures[1, cell % n]
