"""The errors for payoffs that go on for ever, each of which names a cycle."""

from collections.abc import Sequence

import numpy as np

from matrixgames._model.cycles import shortest_cycle
from matrixgames._model.graph import GameGraph, Indices
from matrixgames._runtime.display import named
from matrixgames.errors import InputError
from matrixgames.stochastic._bounded import BoundedGame
from matrixgames.stochastic._moves import Subgame

_ADVICE = "give a discount below 1, or rules that end it"
_MOST_NAMED = 8


def unbounded_total(
    graph: GameGraph, bounded: BoundedGame, moves: Sequence[int] | Indices, player: int
) -> InputError:
    return InputError(
        f"the total of the move payoffs is unbounded: it {'falls' if player else 'grows'} without "
        f"limit round the cycle {paid_cycle(graph, bounded, moves, player)}; {_ADVICE}"
    )


def undefined_total(graph: GameGraph, bounded: BoundedGame, moves: Sequence[int]) -> InputError:
    return InputError(
        "the total of the move payoffs is undefined: it rises and falls for ever if play keeps to "
        f"the cycle {paid_cycle(graph, bounded, moves)}, which nobody gains by leaving; {_ADVICE}"
    )


def paid_cycle(
    graph: GameGraph,
    bounded: BoundedGame,
    moves: Sequence[int] | Indices,
    player: int | None = None,
) -> str | None:
    """Of the cycles that these moves can repeat for ever, a shortest one through the move that pays
    the player, or else either player, most."""
    members = np.unique(np.searchsorted(bounded.first_move, moves, side="right") - 1)
    part = Subgame(bounded, members)
    game = part.moves
    inside = np.flatnonzero(game.end_components(np.isin(part.numbers, moves), part.nodes)[0])
    gains = part.gains[inside].max(axis=1) if player is None else part.gains[inside, player]
    if not gains.any():
        return None
    paying = inside[gains.argmax()]
    start, after = int(game.sources[paying]), int(game.targets[game.first_edge[paying]])
    staying = game.subset(inside)
    cycle, _ = shortest_cycle(staying.edge_starts(part.nodes), staying.targets, start, [after])
    names = [named(graph.states[part.states[node]]) for node in cycle[: _MOST_NAMED + 1]]
    rest = [f"... ({len(cycle) - 1:,} states)"] if len(cycle) > len(names) else []
    return " -> ".join(names + rest)
