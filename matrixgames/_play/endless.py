"""Whether the engine's play goes on for ever, as far as the nearby states show."""

from collections import defaultdict
from collections.abc import Set
from itertools import product
from typing import Any

from matrixgames._model.rules import ConstantSumRules
from matrixgames._play.answers import Advisor
from matrixgames._play.turns import choices, move_of

_MOST_OUTCOMES = 5000


def endless_states(advisor: Advisor, start: Any, humans: Set[int] = frozenset()) -> set[Any]:
    """States after `start` from which play reaches no ending and no human's choice.

    Some may be missed: a state that is too far off to be looked at counts as a way out.
    """
    rules, work = ConstantSumRules(advisor.game), 0
    states, ways_out, sources = [start], [], defaultdict[Any, list[Any]](list, {start: []})
    for state in states:
        goes_on = work < _MOST_OUTCOMES and rules.moves(state)
        if not goes_on or humans & (choosers := choices(rules, state)).keys():
            ways_out.append(state)
            continue
        for chosen in product(*(advisor.strategy(state, player) for player in choosers)):
            move = move_of(rules, state, dict(zip(choosers, chosen, strict=True)))
            for after, _ in rules.outcomes(state, move):
                states += [after] * (after not in sources)
                sources[after].append(state)
                work += 1
    for state in ways_out:
        ways_out += sources.pop(state, ())
    return set(sources)
