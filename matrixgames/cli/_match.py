"""A game between the user and the engine, on the terminal."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, TextIO

from matrixgames._model.policy import draw
from matrixgames._model.rules import ConstantSumRules, as_pair
from matrixgames._play.advisor import Advisor
from matrixgames._play.endless import endless_states
from matrixgames._play.turns import choices, move_of, state_text, view
from matrixgames._runtime.display import cell_text, named
from matrixgames.cli._common import ask, note, progress_line
from matrixgames.cli._game_file import PLAYERS, number_text, options_table
from matrixgames.cli._typed_moves import TypedMove, meanings, move_names

HELP = "Type a move, or hint, best, undo or quit."

_MOST_MOVES_UNASKED = 10_000
_LOOKS_FOR_AN_END = (20, 100, 1000)
"""After so many moves without a choice of the user's."""


class _Position(NamedTuple):
    state: Any
    moves: tuple[str, ...] = ()
    """Those that the user has seen."""
    gained: Any = 0
    """By the first player, along the way."""
    weight: Any = 1
    """What payoffs still count for, under a discount."""


class _StopError(Exception):
    """The user wants to undo or to quit."""


class Match:
    def __init__(
        self,
        game: Any,
        advisor: "Advisor",
        humans: set[int],
        hints: bool,
        seed: int | None,
        screen: TextIO,
    ) -> None:
        self._rules, self._advisor, self.humans = ConstantSumRules(game), advisor, humans
        self._hints, self._rng = hints, random.Random(seed)
        self._is_open = not self._rules.has_information_sets or not humans
        self.say = partial(print, file=screen, flush=True)

    def play(self) -> dict[str, Any]:
        position, earlier, unasked = _Position(self._rules.start()), list[_Position](), 0
        while unasked < _MOST_MOVES_UNASKED:
            try:
                if not self._rules.moves(position.state):
                    payoffs = self._show_ending(position)
                    if earlier and (ask("Enter ends; undo goes back:") or "").lower() in (
                        "u",
                        "undo",
                    ):
                        raise _StopError("undo")
                    return {"finished": True, "payoffs": payoffs, "moves": position.moves}
                if unasked in _LOOKS_FOR_AN_END and self._is_endless(position.state):
                    self.say("Stopped: play would go on for ever, without a choice of yours.")
                    break
                is_asked = self.humans & choices(self._rules, position.state).keys()
                following = self._step(position)
                earlier += [position] if is_asked else []
                position, unasked = following, 0 if is_asked else unasked + 1
            except _StopError as stop:
                if stop.args == ("quit",):
                    break
                self.say("Taken back." if earlier else "There is nothing to take back.")
                position = earlier.pop() if earlier else position
        else:
            self.say(f"Stopped after {_MOST_MOVES_UNASKED:,} moves without a choice of yours.")
        return {"finished": False, "payoffs": None, "moves": position.moves}

    def _is_endless(self, state: Any) -> bool:
        is_listed = self._advisor.solver == "stochastic"
        return is_listed and state in endless_states(self._advisor, state, self.humans)

    def _step(self, position: _Position) -> _Position:
        rules, state = self._rules, position.state
        choosers = choices(rules, state)
        # The engine commits first, so where both choose it cannot have seen the user's choice.
        chosen = {p: self._engines_choice(state, p) for p in choosers if p not in self.humans}
        for player in sorted(self.humans & choosers.keys()):
            if chosen and self._is_open and len(self.humans) == 1:
                self.say("\nThe engine has made its choice.", end="")
            chosen[player] = self._users_choice(position, player, choosers[player])
        move = move_of(rules, state, chosen)
        outcomes = rules.outcomes(state, move)
        after, gain = draw(outcomes, self._rng), rules.move_payoff(state, move)
        seen = {p: c for p, c in sorted(chosen.items()) if self._is_open or p in self.humans}
        said = [f"{self._name(player)}: {cell_text(choice)}" for player, choice in seen.items()]
        if self._is_open:
            line = "; ".join(said) or cell_text(move) + " (forced)" * (len(outcomes) == 1)
            if len(outcomes) > 1 and "\n" not in (shown := state_text(self._rules.game, after)):
                line += f" → {shown}"
            self.say(line + (f" ({number_text(gain)} to the first player)" if gain else ""))
        elif said:
            self.say("; ".join(said))
        return _Position(
            after,
            (*position.moves, *map(str, [move] if self._is_open else seen.values())),
            position.gained + position.weight * gain,
            position.weight * self._discount,
        )

    @property
    def _discount(self) -> Any:
        discount = self._advisor.settings.discount
        return 1 if discount == 1 else float(discount)

    def _name(self, player: int) -> str:
        if len(self.humans) == 1:
            return "You" if player in self.humans else "The engine"
        return f"The {PLAYERS[player]} player"

    def _engines_choice(self, state: Any, player: int) -> Any:
        with progress_line() as self._advisor.progress:
            return draw(list(self._advisor.strategy(state, player).items()), self._rng)

    def _users_choice(self, position: _Position, player: int, own: Sequence[Any]) -> Any:
        state, names = position.state, move_names(own)
        self.say(f"\n{view(self._rules.game, state, player)}")
        if position.gained and self._is_open:
            self.say(f"So far: {number_text(position.gained)} to the first player")
        if self._hints:
            self._show_hint(state, player)
        who = "Your" if len(self.humans) == 1 else f"The {PLAYERS[player]} player's"
        offer = ", ".join(names[:40]) + ", ..." * (len(names) > 40)
        while (answer := ask(f"{who} move ({offer}):")) is not None:
            meant = meanings(answer, names)
            if len(meant) != 1:
                fault = (
                    "could be " + " or ".join(map(str, meant)) if meant else "is not a move here"
                )
                note(f"{named(answer)} {fault}. {HELP}")
            elif isinstance(meant[0], TypedMove):
                return own[meant[0].place]
            elif meant == ["best"]:
                return self._engines_choice(state, player)
            elif meant == ["hint"]:
                self._show_hint(state, player)
            elif meant == ["help"]:
                self.say(f"{HELP} The moves are {', '.join(names)}.")
            else:
                raise _StopError(meant[0])
        raise _StopError("quit")

    def _show_hint(self, state: Any, player: int) -> None:
        with progress_line() as self._advisor.progress:
            options = self._advisor.options(state, player)
        self.say(options_table(options, "From here on, the best first"))

    def _show_ending(self, position: _Position) -> list[Any]:
        given = self._rules.payoffs(position.state)
        gains = position.gained, -position.gained
        payoffs = [position.weight * end + gain for end, gain in zip(given, gains, strict=False)]
        if self._is_open or callable(getattr(self._rules.game, "render", None)):
            self.say(f"\n{state_text(self._rules.game, position.state)}")
        pair = as_pair(tuple(payoffs))
        if len(payoffs) == 1 and self.humans != {1}:
            self.say(f"\nThe game is over. The first player's payoff is {number_text(pair[0])}.")
            return payoffs
        shares = ", ".join(f"{self._name(p).lower()} {number_text(pair[p])}" for p in (0, 1))
        winner = self._name(int(pair[1] > pair[0]))
        result = "A draw" if pair[0] == pair[1] else f"{winner} win{'s' * (winner != 'You')}"
        self.say(f"\n{result}. Payoffs: {shares}.")
        return payoffs
