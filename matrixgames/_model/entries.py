"""The ways into a game's machine code. This is compiled with the rules, and not run as Python."""

from typing import Any

from matrixgames._compiler.library.sequences import cells_of


class Entries:
    """In the order of `context`. Each takes two arguments, and gives any list as a tuple."""

    def __init__(self, game: Any, function: Any) -> None:
        self.game_rules, self.extra_function = game, function

    def call_moves(self, state: Any, _: Any) -> Any:
        given = self.game_rules.moves(state)
        if isinstance(given, (set, frozenset)) and len(given) > 1:
            raise TypeError("a set has no fixed order; return sorted(...) of it")
        return cells_of(given)

    def call_player(self, state: Any, _: Any) -> Any:
        return self.game_rules.player(state)

    def call_outcomes(self, state: Any, move: Any) -> Any:
        given = self.game_rules.outcomes(state, move)
        return cells_of(given.items() if isinstance(given, dict) else given)

    def call_payoffs(self, state: Any, _: Any) -> Any:
        given = self.game_rules.payoffs(state)
        if isinstance(given, (set, frozenset)):
            raise TypeError("the payoffs are a set; return a tuple")
        return cells_of([given[n] for n in range(len(given))] if isinstance(given, dict) else given)

    def call_move_payoff(self, state: Any, move: Any) -> Any:
        return self.game_rules.move_payoff(state, move)

    def call_information_set(self, state: Any, player: Any) -> Any:
        return self.game_rules.information_set(state, player)

    def call_function(self, state: Any, _: Any) -> Any:
        return self.extra_function(state)
