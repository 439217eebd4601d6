"""The chain that a policy makes of a game."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from matrixgames._model.graph import Graph
from matrixgames._model.listing import list_states
from matrixgames._model.plain_lister import Catalogue, PlainLister
from matrixgames._model.policy import Players, Policy
from matrixgames._model.registry import specialist
from matrixgames._model.rules import Rules
from matrixgames._runtime.numbers import Given
from matrixgames.markov._payoffs import Payoffs, payoff_columns
from matrixgames.progress import ProgressCallback


def game_chain(
    game: Any, policy: Policy, max_states: int, progress: ProgressCallback | None
) -> tuple[Graph, Payoffs]:
    rules = Rules(game)
    play = Players(rules, policy)
    move_payoffs, move_codes = Catalogue[Given](), list[int]()

    def paid_decision(state: Any) -> Sequence[Any]:
        decision = play.decision(state)
        move_codes.append(move_payoffs.code(play.move_payoff(state, *decision) if decision else 0))
        return decision

    if list_chain := specialist(game, "list_chain"):
        graph = list_chain(game, max_states)
    else:
        decide = paid_decision if rules.has_move_payoff else play.decision
        lister = PlainLister(rules.start(), decide, play.outcomes, play.check, max_states)
        graph = list_states(lister, progress)
    payoffs = Catalogue[tuple[Given, ...]]()
    codes = payoffs.codes(rules.payoffs(graph.states[n]) for n in graph.endings().tolist())
    columns = payoff_columns(payoffs.items, play.count)
    return graph, Payoffs(columns, codes, move_payoffs.items, np.array(move_codes, np.int32))
