"""Pricing a user's own strategy."""

from typing import Any

import numpy as np

from matrixgames._model.players import checked_player
from matrixgames._model.policy import Policy
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.numbers import Value
from matrixgames._trees.behaviour import behaviour_of
from matrixgames._trees.tree import Tree
from matrixgames._trees.unfold import unfold
from matrixgames.extensive._solution import BestResponse, Played
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback


def exploitability(
    game: Game[Any, Any],
    policy: Policy,
    *,
    exact: bool = False,
    max_states: int | None = None,
    progress: ProgressCallback | None = None,
) -> Value:
    """What the two players together could gain by each replying best: 0 at an equilibrium.

    A policy is a solution, a function or a mapping from states or information sets to a move or
    to {move: probability}, "random", or a list of those with one for each player.
    """
    from matrixgames.extensive._best_response import bounds_of

    lower, upper = bounds_of(*_played(game, policy, (0, 1), exact, max_states, progress))
    return upper - lower


def best_response(
    game: Game[Any, Any],
    policy: Policy,
    player: int,
    *,
    exact: bool = False,
    max_states: int | None = None,
    progress: ProgressCallback | None = None,
) -> BestResponse:
    """How `player` does best when the other follows the policy. Its value is the first player's."""
    from matrixgames.extensive._best_response import respond

    player = checked_player(player)
    tree, behaviour = _played(game, policy, (1 - player,), exact, max_states, progress)
    value, best = respond(tree, behaviour, player)
    behaviour = np.where(tree.owners[tree.set_of_action] == player, 0, behaviour)
    behaviour[best[tree.owners == player]] = 1
    return BestResponse(value=value, player=player, _tree=tree, _behaviour=behaviour)


def _played(
    game: Game[Any, Any],
    policy: Policy,
    players: tuple[int, ...],
    exact: bool,
    max_states: int | None,
    progress: ProgressCallback | None,
) -> tuple[Tree, Any]:
    from matrixgames.extensive._sequence_form import sequence_form

    if isinstance(policy, Played) and policy._tree.rules.game is game and policy._is_exact == exact:
        return policy._tree, policy._behaviour
    # A best response is looked up by state, so it must not depend on the way there.
    rules, by_history = ConstantSumRules(game), len(players) == 2
    tree = unfold(rules, max_states, progress, plainly=True, by_history=by_history)
    if exact and tree.rounded_chances:
        raise tree.rounded_chances
    sequence_form(tree, exact)  # refuses imperfect recall
    return tree, behaviour_of(tree, policy, players, exact)
