"""One face for every solver's answer. Every value is the first player's."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, NamedTuple

from matrixgames import extensive, lp, markov, search, stochastic
from matrixgames._model.compiled import is_compiled, plain
from matrixgames._model.limits import MAX_STATES
from matrixgames._model.protocol import METHODS, check_arguments
from matrixgames._model.rules import ConstantSumRules
from matrixgames._play.turns import choices
from matrixgames.errors import CompileError, InputError, SolverError
from matrixgames.game import BOTH, Number
from matrixgames.progress import ProgressCallback


@dataclass(frozen=True, kw_only=True)
class Settings:
    solver: str = "auto"
    exact: bool = False
    tolerance: float = 1e-9
    discount: float | Fraction = 1
    seconds: float | None = None
    """For the answer; when `playing`, for each of a search's moves."""
    playing: bool = False
    max_states: int | None = None
    threads: int | None = None
    compile: bool | None = None
    """By default, where it works and pays."""


class Verdict(NamedTuple):
    value: Number
    lower: Number | None
    upper: Number | None
    """The bounds are proven. They are None where the solver gives none."""
    proven: bool
    """The solver has finished, so the value is more than an estimate."""


class Option(NamedTuple):
    choice: Any
    probability: Number
    """Of being played."""
    value: Number
    proven: bool
    is_simultaneous: bool = False
    """Then the value is against the other's best play, and a tie need not be safe to choose."""
    noise: Number = 0
    """A value as near to 0 as this cannot be told from it."""


class Advisor(ABC):
    """Making one solves the game. `result` is the solver's own answer."""

    solver: str
    result: Any

    def __init__(self, game: Any, settings: Settings, progress: ProgressCallback | None) -> None:
        self.game, self.settings, self.progress = game, settings, progress
        self.result = self._solve()

    @property
    def is_compiled(self) -> bool:
        return is_compiled(self.game)

    @abstractmethod
    def _solve(self) -> Any: ...

    @abstractmethod
    def verdict(self, state: Any = None) -> Verdict | None:
        """Of the start by default. None where the value would give a secret away, or is none."""

    def strategy(self, state: Any, player: int) -> dict[Any, Any]:
        return dict(self.result.strategy(state, player))

    def options(self, state: Any, player: int) -> list[Option]:
        """The player's choices, the best first, judged by only what the player knows."""
        return []

    def matrix(self, state: Any) -> lp.PayoffMatrix | None:
        """Where both choose, and see the state."""
        return None

    def _ranked(
        self, state: Any, player: int, values: dict[Any, Any], proven: bool
    ) -> list[Option]:
        played = self.strategy(state, player)
        options = [Option(c, played.get(c, 0), value, proven) for c, value in values.items()]
        return sorted(options, key=lambda o: (-o.probability, o.value if player else -o.value))


class SearchAdvisor(Advisor):
    """Searches again in each state that it is asked about."""

    solver = "search"

    def _solve(self) -> search.Evaluation:
        self._found: dict[Any, search.Evaluation] = {}
        return self._best(self.game.initial_state())

    def _search(self, method: Any, state: Any) -> Any:
        seconds, evaluate = self.settings.seconds, getattr(self.game, "evaluate", None)
        if seconds:
            check_arguments(self.game, "evaluate")
        try:
            return method(
                self.game,
                state,
                search.Limit(seconds=seconds),
                evaluate=evaluate if seconds and callable(evaluate) else None,
                threads=self.settings.threads,
                progress=self.progress,
            )
        except CompileError:
            if not self._found or not self.is_compiled:
                raise
        self.game = plain(self.game)  # a game in progress must go on
        return self._search(method, state)

    def _best(self, state: Any) -> search.Evaluation:
        if state not in self._found:
            self._found[state] = self._search(search.best_move, state)
        return self._found[state]

    def verdict(self, state: Any = None) -> Verdict:
        found = self.result if state is None else self._best(state)
        return Verdict(found.value, found.lower, found.upper, found.proven)

    def strategy(self, state: Any, player: int) -> dict[Any, Any]:
        return {self._best(state).move: 1} if self.game.player(state) == player else {}

    def options(self, state: Any, player: int) -> list[Option]:
        found = self._search(search.analyze, state)
        self._found[state] = found[0]
        return [Option(f.move, int(f is found[0]), f.value, f.proven) for f in found]


class StochasticAdvisor(Advisor):
    solver = "stochastic"

    def _solve(self) -> stochastic.Solution[Any, Any]:
        settings = self.settings
        return stochastic.solve(
            self.game,
            discount=settings.discount,
            exact=settings.exact,
            tolerance=settings.tolerance,
            max_states=settings.max_states or MAX_STATES,
            threads=settings.threads,
            progress=self.progress,
        )

    def verdict(self, state: Any = None) -> Verdict:
        lower, upper = self.result.bounds(state)
        return Verdict(self.result.value(state), lower, upper, True)

    def options(self, state: Any, player: int) -> list[Option]:
        values = self.result.move_values(state)
        if is_simultaneous := self.game.player(state) == BOTH:
            replies = self.strategy(state, 1 - player).items()
            values = {
                own: sum(
                    p * values[(reply, own) if player else (own, reply)] for reply, p in replies
                )
                for own in choices(ConstantSumRules(self.game), state)[player]
            }
        lower, upper = self.result.bounds(state)
        return [
            option._replace(is_simultaneous=is_simultaneous, noise=upper - lower)
            for option in self._ranked(state, player, values, True)
        ]

    def matrix(self, state: Any) -> lp.PayoffMatrix | None:
        is_simultaneous = self.game.moves(state) and self.game.player(state) == BOTH
        return self.result.matrix(state) if is_simultaneous else None


def without_move_payoffs(game: Any) -> Any:
    """For how play ends, where it may go on paying for ever."""
    return SimpleNamespace(**{name: getattr(game, name) for name in METHODS})


class MarkovAdvisor(Advisor):
    solver = "markov"
    has_total = True

    def _solve(self) -> markov.Absorption:
        most = self.settings.max_states or MAX_STATES
        self.chain = markov.Chain.from_game(self.game, max_states=most, progress=self.progress)
        self._bounded: StochasticAdvisor | None = None
        try:
            found = self.chain.absorption(exact=self.settings.exact, progress=self.progress)
        except InputError as error:
            if "long_run" not in str(error):
                raise
            self.has_total, unpaid = False, without_move_payoffs(self.game)
            chain = markov.Chain.from_game(unpaid, max_states=most, progress=self.progress)
            found = chain.absorption(exact=self.settings.exact, progress=self.progress)
            return replace(found, payoffs=None)
        if not self.settings.exact and found.probabilities and len(found.payoffs or ()) <= 2:
            with suppress(InputError, SolverError):  # a chain's floats come without bounds
                self._bounded = StochasticAdvisor(self.game, self.settings, self.progress)
        return found

    def verdict(self, state: Any = None) -> Verdict | None:
        if not self.has_total:
            return None
        if self._bounded:
            return self._bounded.verdict(state)
        exact = self.settings.exact
        found = self.result if state is None else self.chain.absorption(exact=exact, start=state)
        value = (found.payoffs or (0,))[0]
        return Verdict(value, value, value, True) if exact else Verdict(value, None, None, False)


class ExtensiveAdvisor(Advisor):
    solver = "extensive"

    def _solve(self) -> extensive.Solution:
        settings = self.settings
        return extensive.solve(
            self.game,
            exact=settings.exact,
            tolerance=settings.tolerance,
            limit=search.Limit(seconds=settings.seconds) if settings.seconds else None,
            max_states=settings.max_states,
            progress=self.progress,
        )

    def verdict(self, state: Any = None) -> Verdict | None:
        if state is not None and state != self.game.initial_state():
            return None
        found = self.result
        return Verdict(found.value, found.lower, found.upper, found.gap <= self.settings.tolerance)

    def options(self, state: Any, player: int) -> list[Option]:
        return self._ranked(state, player, self.result.move_values(state, player), False)


ADVISORS: dict[str, type[Advisor]] = {
    "search": SearchAdvisor,
    "markov": MarkovAdvisor,
    "stochastic": StochasticAdvisor,
    "extensive": ExtensiveAdvisor,
}
