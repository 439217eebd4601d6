"""Who chooses in a state, among what, and what they may be shown."""

from collections.abc import Mapping
from typing import Any

from matrixgames._model.protocol import check_arguments
from matrixgames._model.rules import ConstantSumRules
from matrixgames._runtime.display import cell_text
from matrixgames.game import BOTH

_MOST_STATES_BEFORE_A_CHOICE = 5000


def choices(rules: ConstantSumRules, state: Any) -> dict[int, list[Any]]:
    """For each player who has more than one."""
    moves = list(rules.moves(state))
    if len(moves) < 2:
        return {}
    if (player := rules.player(state)) != BOTH:
        return {player: moves}
    sides = rules.table(state, moves)[:2]
    return {player: own for player, own in enumerate(sides) if len(own) > 1}


def first_choices(rules: ConstantSumRules) -> list[tuple[Any, int]]:
    """The states that offer a choice after the fewest moves, each with who chooses."""
    states = met = {rules.start(): None}
    while states and len(met) < _MOST_STATES_BEFORE_A_CHOICE:
        if found := [(state, player) for state in states for player in choices(rules, state)]:
            return found
        outcomes = (rules.outcomes(state, move) for state in states for move in rules.moves(state))
        states = {after: None for each in outcomes for after, _ in each if after not in met}
        met = met | states
    return []


def move_of(rules: ConstantSumRules, state: Any, chosen: Mapping[int, Any]) -> Any:
    """The move that the players' choices make up."""
    moves = rules.moves(state)
    if not chosen or rules.player(state) != BOTH:
        return next(iter(chosen.values() or moves))
    rows, columns, pairs = rules.table(state, moves)
    row, column = rows.index(chosen.get(0, rows[0])), columns.index(chosen.get(1, columns[0]))
    return pairs[row * len(columns) + column]


def view(game: Any, state: Any, player: int) -> str:
    """The state as text; where something is hidden, only what this player knows at a choice."""
    if callable(getattr(game, "information_set", None)):
        return _printable(game.information_set(state, player))
    return state_text(game, state)


def state_text(game: Any, state: Any) -> str:
    check_arguments(game, "render")
    return _printable(game.render(state) if callable(getattr(game, "render", None)) else state)


def _printable(shown: object) -> str:
    return "\n".join(map(cell_text, str(shown).expandtabs().strip("\n").split("\n")))
