"""What the page asks of any game: the position, the solution's advice there, and a move."""

import random
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, TypeVar

from matrixgames._play.advisor import Advisor
from matrixgames._play.turns import move_of
from matrixgames._runtime.labels import MOST_SHOWN
from matrixgames.explorer._any_game import showing
from matrixgames.explorer._any_game.catalogue import Catalogue, OpenGame
from matrixgames.explorer._any_game.steps import Place, Step, Steps, label
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._lines import follow, listed_lines
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document

MAX_MOVES = 1000
SEATS = ("first", "second", "both")

_MOST_OUTCOMES_LISTED = 60

Choice = TypeVar("Choice")


class Visit:
    """One request's game and position, as far as the person in seat `you` may see it."""

    def __init__(self, game: OpenGame, fields: Fields, channel: Channel) -> None:
        self._game, self._rules, self._fields, self._channel = game, game.rules, fields, channel
        seat = SEATS.index(fields.choice("you", SEATS))
        is_limited = game.rules.has_information_sets and SEATS[seat] != "both"
        self._steps = Steps(game, seat if is_limited else None)
        self._start = self._place = Place(game.rules.start())
        moves = fields.texts("moves", longest=MAX_MOVES)
        for _, place in follow("moves", moves, self._start, self._steps.follow):
            self._place = place
        self._state = self._place.state
        self._is_over = not game.rules.moves(self._state)
        if self._is_over and fields.flag("reveal"):
            self._steps.viewer = None

    def _own_choices(self) -> dict[int, list[Any]]:
        everyones = self._steps.choices(self._state).items()
        return {player: own for player, own in everyones if self._steps.viewer in (None, player)}

    def _forced(self) -> tuple[Any, dict[Any, Any]] | None:
        """The only move and its first outcomes, where all may see them."""
        moves = self._rules.moves(self._state)
        if len(moves) != 1 or self._steps.viewer is not None:
            return None
        outcomes = self._steps.outcomes(self._state, moves[0])
        return moves[0], dict(islice(outcomes.items(), _MOST_OUTCOMES_LISTED))

    def position(self) -> Document:
        loaded, sees_all = self._game.loaded, self._steps.viewer is None
        names = [*getattr(loaded.game, "player_names", ()), "", ""]
        forced = self._forced()
        return {
            "title": label(loaded.name),
            "description": loaded.description,
            "players": [label(names[0] or "First player"), label(names[1] or "Second player")],
            "hides": self._rules.has_information_sets,
            "sees_all": sees_all,
            "has_choices": self._game.survey.has_choices,
            "choices": {
                player: list(map(label, own)) for player, own in self._own_choices().items()
            },
            "forced": forced
            and {
                "move": label(forced[0]),
                "outcomes": [[label(after), shown(p)] for after, p in forced[1].items()],
            },
            "lines": listed_lines(self._fields, self._start, self._steps.follow, longest=MAX_MOVES),
            "python": showing.python(self._game, self._place.steps if sees_all else ()),
            **self._views(),
            **self._scores(),
        }

    def _views(self) -> Document:
        game, state = self._game.loaded.game, self._state
        known = {}
        if self._rules.has_information_sets:
            known = {
                player: showing.own_view(game, state, player) for player in self._own_choices()
            }
        if self._steps.viewer is not None:
            return {"view": known.get(self._steps.viewer), "knows": {}}
        knows = {player: view["text"] for player, view in known.items()}
        return {"view": showing.whole_view(game, state), "knows": knows}

    def _scores(self) -> Document:
        """What the moves have paid so far, and at the end each player's total."""
        rules, discount = self._rules, self._game.settings.discount
        gained: Any = 0
        weight: Any = 1
        for step in self._place.steps:
            gained += weight * rules.move_payoff(step.state, self._steps.move(step))
            weight *= discount
        if not self._is_over:
            is_told = rules.has_move_payoff and self._steps.viewer is None
            return {"gained": shown(gained) if is_told else None, "payoffs": None}
        payoffs: list[Any] = [weight * payoff for payoff in rules.payoffs(self._state)]
        for player, sign in enumerate((1, -1)[: len(payoffs)]):
            payoffs[player] += sign * gained
        return {"gained": None, "payoffs": list(map(shown, payoffs))}

    def advice(self) -> Document:
        state, hides = self._state, self._rules.has_information_sets
        with self._game.advisor(self._channel) as advisor:
            options = {p: self._options(advisor, p, own) for p, own in self._own_choices().items()}
            forced = self._forced()
            is_tabled = forced and advisor.solver == "stochastic"
            return {
                "solver": advisor.solver,
                "notes": self._game.notes,
                "verdict": _verdict(advisor, None if hides else state),
                "options": options,
                "outcomes": [_verdict(advisor, after) for after in forced[1]]
                if forced and is_tabled
                else [],
                "matrix": _matrix(advisor, state),
            }

    def _options(self, advisor: Advisor, player: int, own: list[Any]) -> list[Document | None]:
        """In the order of the choices, so that no button moves when they arrive."""
        found: list[Document | None] = [None] * len(own)
        for option in advisor.options(self._state, player):
            found[own.index(option.choice)] = {
                "probability": shown(option.probability),
                "value": shown(option.value if option.proven else float(option.value)),
                "proven": option.proven,
            }
        return found

    def play(self) -> Document:
        """The choices `first` and `second` and the `outcome` are drawn, unless they are given."""
        if self._is_over:
            raise FieldError("moves", "the game is over")
        fields, viewer = self._fields, self._steps.viewer
        chosen = {
            player: own[fields.whole(SEATS[player], most=len(own) - 1)]
            for player, own in self._own_choices().items()
            if fields.has(SEATS[player])
        }
        steps = [self._step(self._state, chosen)]
        if fields.has("outcome") and (forced := self._forced()):
            steps[0] = steps[0]._replace(outcome=fields.whole("outcome", most=len(forced[1]) - 1))
        while viewer is not None and len(steps) < MAX_MOVES:
            state = self._steps.after(steps[-1])
            if not self._rules.moves(state) or viewer in self._steps.choices(state):
                break
            steps.append(self._step(state, {}))
        return {"move": self._steps.spell(steps)}

    def _step(self, state: Any, chosen: dict[int, Any]) -> Step:
        moves, choosers = self._rules.moves(state), self._steps.choices(state)
        for player in choosers.keys() - chosen.keys():
            with self._game.advisor(self._channel) as advisor:
                chosen[player] = _drawn(advisor.strategy(state, player))
        move = move_of(self._game.two_sided, state, chosen) if choosers else moves[0]
        chances = dict(enumerate(self._steps.outcomes(state, move).values()))
        return Step(state, moves.index(move), _drawn(chances))


def visit(
    catalogue: Catalogue, asked: Callable[[Visit], Document], fields: Fields, channel: Channel
) -> Document:
    name, game = catalogue.find(fields)
    with game.loaded.short_errors():
        return asked(Visit(game, fields, channel)) | {"game": name, "games": catalogue.names}


def _drawn(chances: Mapping[Choice, Any]) -> Choice:
    return random.choices(list(chances), list(map(float, chances.values())))[0]


def _verdict(advisor: Advisor, state: Any) -> Document | None:
    if not (found := advisor.verdict(state)):
        return None
    bounds = (found.lower, found.upper)
    return {
        "value": shown(found.value if found.proven else float(found.value)),
        "bounds": [
            None if end is None or abs(end) == float("inf") else shown(end) for end in bounds
        ],
        "proven": found.proven,
    }


def _matrix(advisor: Advisor, state: Any) -> list[list[Any]] | None:
    """Its rows and columns are the two players' choices, in their order."""
    matrix = advisor.matrix(state)
    if matrix is None or min(matrix.shape) < 2 or max(matrix.shape) > MOST_SHOWN:
        return None
    return [list(map(shown, row)) for row in matrix.entries.tolist()]
