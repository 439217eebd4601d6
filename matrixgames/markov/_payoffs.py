"""What a game's chain pays: at its endings, and along the way."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matrixgames._model.cycles import shortest_cycle
from matrixgames._model.graph import Flags, Graph, Indices
from matrixgames._model.rules import as_pair
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given
from matrixgames.errors import InputError

_LONGEST_CYCLE_SHOWN = 8


class Payoffs(NamedTuple):
    """Few payoffs are distinct, so each is kept once."""

    columns: Sequence[Sequence[Given]]
    """The i-th ending pays player p `columns[p][codes[i]]`."""
    codes: Indices
    move_payoffs: Sequence[Given] = ()
    """Empty if the game has no `move_payoff`."""
    move_codes: Indices = np.zeros(0, np.int32)
    """The move from state s is expected to pay `move_payoffs[move_codes[s]]`; an ending's is 0."""


def payoff_columns(payoffs: Sequence[tuple[Given, ...]], players: int) -> list[Sequence[Given]]:
    """Each player's payoffs, ending by ending. `players` counts only if there is no ending."""
    if len(set(map(len, payoffs))) > 1:
        payoffs = list(map(as_pair, payoffs))
    return list(zip(*payoffs, strict=True)) or [()] * players


def move_payoff_sign(player: int) -> int:
    """The first player gains a move's payoff, and the second loses it."""
    return (1, -1, 0)[min(player, 2)]


def check_totals_exist(graph: Graph, payoffs: Payoffs | None, recurrent: Flags) -> None:
    """No move may pay in a state that play returns to for ever."""
    if payoffs is None or not payoffs.move_payoffs:
        return
    signs = np.array([(each > 0) - (each < 0) for each in payoffs.move_payoffs])
    signs = signs[payoffs.move_codes] * recurrent
    if not signs.any():
        return
    paying = int(np.flatnonzero(signs)[0])
    starts = graph.edge_starts()
    steps = graph.targets[starts[paying] : starts[paying + 1]].tolist()
    cycle, members = shortest_cycle(starts, graph.targets, paying, steps)
    names = [named(graph.states[state]) for state in cycle[: _LONGEST_CYCLE_SHOWN + 1]]
    if len(cycle) > len(names):
        names[-1] = f"... ({len(cycle) - 1:,} moves in all)"
    is_mixed = (signs[members] == -signs[paying]).any()
    raise InputError(
        f"the total payoff is unbounded{' or undefined' * bool(is_mixed)}: play can go on for "
        f"ever, and the first move of the cycle {' -> '.join(names)} pays "
        f"{payoffs.move_payoffs[payoffs.move_codes[paying]]} each time; "
        "Chain.long_run gives the payoff per step"
    )
