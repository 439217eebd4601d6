"""Exact values for components in which both players choose."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from matrixgames import lp
from matrixgames._model.exact_linear import Rational
from matrixgames._runtime.numbers import to_flint, to_fraction
from matrixgames._runtime.ticks import Tick
from matrixgames.errors import SolverError
from matrixgames.game import BOTH
from matrixgames.stochastic._moves import Subgame
from matrixgames.stochastic._rational import ExactSolver

Mixtures: TypeAlias = tuple[list[Rational], list[Rational]]

_DENOMINATORS = (10**2, 10**4, 10**6)


class UncheckedError(SolverError):
    """No guess passed the check. `state` is where that shows."""

    def __init__(self, state: int, fault: str) -> None:
        super().__init__(fault)
        self.state = state


def solve_matrices(solver: ExactSolver, members: list[int], tick: Tick) -> dict[int, Mixtures]:
    """Each state's strategies. With a cycle, values are guessed from the floats, then checked."""
    if not solver.is_cyclic(members):
        solver.values[members[0]], mixtures = _equilibrium(_table(solver, members[0]))
        return {members[0]: mixtures}
    part = Subgame(solver.bounded, np.array(members))
    stalled: list[int] = []
    for rounded in _guesses(solver, part, tick):
        proven = {}
        for state in members:
            table, value = _table(solver, state), solver.values[state]
            holds = [min(_margins(table, value, rounded[state], side)) >= 0 for side in (0, 1)]
            found, (x, y) = (value, rounded[state]) if all(holds) else _equilibrium(table)
            if found != value:
                break
            proven[state] = (
                rounded[state][0] if holds[0] else x,
                rounded[state][1] if holds[1] else y,
            )
        else:
            stalled = _stalls(solver, part, proven, 0) or _stalls(solver, part, proven, 1)
            if not stalled:
                for state, (x, y) in proven.items():
                    if solver.graph.players[state] != BOTH:
                        solver.choices[state] = solver.moves(state)[max(x.index(1), y.index(1))]
                return proven
    if stalled:
        raise UncheckedError(
            stalled[0],
            "every best strategy that was found lets the opponent stall there with profit, so its "
            "value may be attained by no strategy",
        )
    upper, depth = np.nan_to_num(part.ceilings[: part.size], posinf=0, neginf=0).T
    misses = [abs(x - float(_simple(x, _DENOMINATORS[1]))) for x in ((upper - depth) / 2).tolist()]
    raise UncheckedError(
        members[int(np.argmax(misses))],
        "no simple fractions solve the matrices on its cycles, so its value may be irrational, or "
        "attained by no strategy",
    )


def _table(solver: ExactSolver, state: int) -> list[list[Rational]]:
    """A turn is a matrix of one column or of one row."""
    cells, player = list(map(solver.move_value, solver.moves(state))), solver.graph.players[state]
    n = int(solver.graph.columns[state]) if player == BOTH else len(cells) if player else 1
    return [cells[start : start + n] for start in range(0, len(cells), n)]


def _equilibrium(table: list[list[Rational]]) -> tuple[Rational, Mixtures]:
    found = lp.solve([list(map(to_fraction, row)) for row in table], exact=True)
    x, y = ([to_flint(p) for p in own] for own in (found.row_strategy, found.column_strategy))
    return to_flint(found.value), (x, y)


def _margins(
    table: list[list[Rational]], value: Rational, mixtures: Mixtures, player: int
) -> list[Rational]:
    """What the player's mixture gets beyond the value against each of the other's choices."""
    lines = table if player else zip(*table, strict=True)
    means = (
        sum(p * cell for p, cell in zip(mixtures[player], line, strict=True)) for line in lines
    )
    return [(mean - value) * (1 - 2 * player) for mean in means]


def _guesses(solver: ExactSolver, part: Subgame, tick: Tick) -> Iterator[dict[int, Mixtures]]:
    """Sets the solver's values to those of the rounded strategies, and to the rounded values."""
    members = part.states[: part.size].tolist()
    weights = [part.weights(solver.bounded, player) for player in (0, 1)]
    ceilings = part.ceilings[: part.size]
    for denominator in _DENOMINATORS if np.isfinite(ceilings).all() else ():
        rounded, play = {}, {}
        for node, state in enumerate(members):
            begin, end, n = *part.first_move[node : node + 2], part.columns[node]
            floats = weights[0][begin:end:n], weights[1][begin : begin + n]
            x, y = ([_simple(p, denominator) for p in own.tolist()] for own in floats)
            if not (any(x) and any(y)):
                break
            x, y = ([p / sum(own) for p in own] for own in (x, y))
            joint = zip(solver.moves(state), (p * q for p in x for q in y), strict=True)
            rounded[state], play[state] = (x, y), {move: p for move, p in joint if p}
        else:
            if not solver.evaluate(play, tick):
                yield rounded
            for state, value in zip(members, (ceilings @ [0.5, -0.5]).tolist(), strict=True):
                solver.values[state] = _simple(value, denominator)
            yield rounded


def _simple(number: float, denominator: int) -> Rational:
    return to_flint(Fraction(number).limit_denominator(denominator))


def _stalls(
    solver: ExactSolver, part: Subgame, strategies: dict[int, Mixtures], player: int
) -> list[int]:
    """Where the player is ahead, and replies that keep the value can go on for ever."""
    support, keeps, is_ahead = [], [], []
    for state, mixtures in strategies.items():
        value = solver.values[state]
        support += [
            bool(pair[player]) for pair in ((p, q) for p in mixtures[0] for q in mixtures[1])
        ]
        keeps += [not margin for margin in _margins(_table(solver, state), value, mixtures, player)]
        is_ahead.append(value * (1 - 2 * player) > 0)
    replies = part.blend(1 - player, np.array(support, np.float64), part.replies(1 - player))
    profits = np.array(is_ahead)[replies.sources]
    stalls = replies.end_components_with(np.array(keeps), profits, part.nodes) & profits
    return list(part.states[replies.sources[stalls]].tolist())
