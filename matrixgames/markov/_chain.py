"""A Markov chain with a start, however it was described."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from matrixgames._model.graph import ByState, Graph, offsets, run_numbers
from matrixgames._model.limits import MAX_STATES
from matrixgames._model.listing import list_states
from matrixgames._model.numbers import exact_distribution
from matrixgames._model.plain_lister import PlainLister, payoffs_of
from matrixgames._model.policy import Players, Policy, Steps
from matrixgames._model.registry import specialist
from matrixgames._model.rules import Rules
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike, write_text
from matrixgames._runtime.numbers import Given, Value
from matrixgames._runtime.ticks import Tick, ticker
from matrixgames.errors import InputError
from matrixgames.game import Game, Probability
from matrixgames.markov._absorption import Absorption
from matrixgames.markov._analysis import Analysis, Payoffs
from matrixgames.markov._dot import dot_text
from matrixgames.markov._simulate import Simulation, simulate_graph
from matrixgames.progress import ProgressCallback

Result = TypeVar("Result")
_THE_START: Any = type("TheStart", (), {"__repr__": lambda _: "<the start>"})()


class Chain:
    """Make one with `from_function`, `from_matrix` or `from_game`."""

    def __init__(self, graph: Graph, *, start: int = 0, payoffs: Payoffs = None) -> None:
        if not isinstance(graph, Graph):
            raise InputError("make a chain with Chain.from_function, from_matrix or from_game")
        self._graph, self._start, self._payoffs = graph, start, payoffs
        self._players = next(map(len, (payoffs or {}).values()), 0)
        self._analyses: dict[bool, Analysis] = {}

    @classmethod
    def from_function(
        cls,
        start: Hashable,
        step: Callable[[Any], Iterable[tuple[Any, Probability]] | None],
        *,
        max_states: int = MAX_STATES,
        progress: ProgressCallback | None = None,
    ) -> "Chain":
        """`step(state)` gives (next state, probability) pairs, and none for an absorbing state."""
        max_states = whole_number("max_states", max_states, least=1)
        steps = Steps(step)
        lister = PlainLister(start, steps.decision, steps.outcomes, steps.check, max_states)
        graph = list_states(lister, progress)
        return cls(_absorb_fixed_states(graph))

    @classmethod
    def from_matrix(
        cls, P: Any, start: Any = 0, *, labels: Iterable[Hashable] | None = None
    ) -> "Chain":
        """Row i of `P` holds the chances of going from state i to each state.

        `P` is dense, sparse, a DataFrame, or what `formats.read` returns. The states are the
        labels if there are any, and otherwise 0, 1, ... `start` is a label or a row's position.
        """
        from matrixgames.markov._matrix import matrix_graph, start_number

        graph = _absorb_fixed_states(matrix_graph(P, labels))
        return cls(graph, start=start_number(graph, start))

    @classmethod
    def from_game(
        cls,
        game: Game[Any, Any],
        policy: Policy = None,
        *,
        max_states: int = MAX_STATES,
        progress: ProgressCallback | None = None,
    ) -> "Chain":
        """A step is a move. Where there are several moves, `policy` chooses.

        A policy is a function or a mapping from states to moves, a solution, "random", or a list of
        those with one for each player. In place of a move it may give {move: probability}, or a
        list of moves that are equally likely.
        """
        max_states = whole_number("max_states", max_states, least=1)
        rules = Rules(game)
        play = Players(game, policy)
        if list_chain := specialist(game, "list_chain"):
            graph = list_chain(game, max_states)
        else:
            lister = PlainLister(
                rules.start(), play.decision, play.outcomes, play.check, max_states
            )
            graph = list_states(lister, progress)
        endings = graph.endings().tolist()
        paid = payoffs_of(rules, (graph.states[number] for number in endings))
        chain = cls(graph, payoffs=dict(zip(endings, paid, strict=True)))
        chain._players = chain._players or play.count
        return chain

    @property
    def states(self) -> Sequence[Any]:
        return self._graph.states

    @property
    def start(self) -> Any:
        return self._graph.states[self._start]

    @property
    def endings(self) -> list[Any]:
        """The absorbing states."""
        return [self._graph.states[number] for number in self._graph.endings().tolist()]

    def transitions(self, state: Hashable, *, exact: bool = False) -> dict[Any, Value]:
        """The chance of each next state. Empty for an absorbing state."""
        graph, number = self._graph, self._graph.number(state)
        edges = slice(*graph.first_edge[graph.first_move[number : number + 2]])
        chances = graph.chances[edges].tolist()
        if exact and chances:
            given = [graph.spellings[code] for code in graph.codes[edges]]
            chances = exact_distribution(given, lambda: f"in state {named(state)}")
        merged: dict[Any, Value] = {}
        for target, chance in zip(graph.targets[edges].tolist(), chances, strict=True):
            merged[graph.states[target]] = merged.get(graph.states[target], 0) + chance
        return merged

    def absorption(
        self,
        *,
        exact: bool = False,
        start: Hashable = _THE_START,
        progress: ProgressCallback | None = None,
    ) -> Absorption:
        """How play ends and how long it takes, from the chain's start or from another state."""
        number = self._start if start is _THE_START else self._graph.number(start)
        return self._solve(exact, progress, lambda solver, tick: solver.absorption(number, tick))

    def chances_of(
        self, ending: Hashable, *, exact: bool = False, progress: ProgressCallback | None = None
    ) -> Mapping[Any, Value]:
        """From every state, the chance of ending in this absorbing state."""
        number = self._graph.number(ending)
        if self.transitions(ending):
            raise InputError(f"{named(ending)} is not absorbing; those are {named(self.endings)}")
        return self._values({number: 1}, exact, progress)

    def values(
        self, *, player: int = 0, exact: bool = False, progress: ProgressCallback | None = None
    ) -> Mapping[Any, Value]:
        """From every state of a game's chain, a player's expected payoff."""
        if self._payoffs is None:
            raise InputError("only a chain from a game has payoffs; see chances_of")
        player = whole_number("player", player, most=self._players - 1 if self._payoffs else None)
        worth = {number: payoffs[player] for number, payoffs in self._payoffs.items()}
        return self._values(worth, exact, progress)

    def simulate(
        self,
        *,
        games: int = 10_000,
        seed: int | None = None,
        max_steps: int = 1_000_000,
        progress: ProgressCallback | None = None,
    ) -> Simulation:
        """Play from the start `games` times, to check an answer."""
        options = games, seed, max_steps, progress
        return simulate_graph(self._graph, self._start, self._payoffs, self._players, *options)

    def to_dot(self, *, path: PathLike | None = None) -> str:
        """The state graph in Graphviz's DOT language, also saved to `path` if one is given."""
        text = dot_text(self._graph, self._start, self.transitions)
        if path is not None:
            write_text(path, text)
        return text

    def _values(
        self, worth: Mapping[int, Given], exact: bool, progress: ProgressCallback | None
    ) -> Mapping[Any, Value]:
        value_at = self._solve(exact, progress, lambda solver, tick: solver.values(worth, tick))
        return ByState(self._graph, value_at)

    def _solve(
        self,
        exact: bool,
        progress: ProgressCallback | None,
        job: Callable[[Analysis, Tick], Result],
    ) -> Result:
        total = 2 * len(self._graph)  # a job passes over the states twice at most
        tick = ticker(progress, "solving exactly" if exact else "solving", total)
        tick(0)
        if (exact := bool(exact)) not in self._analyses:
            self._analyses[exact] = Analysis(self._graph, self._payoffs, self._players, exact)
        result = job(self._analyses[exact], tick)
        tick(total)
        return result

    def __repr__(self) -> str:
        sizes = f"{len(self._graph):,} states, {len(self._graph.endings()):,} absorbing"
        return f"<Chain of {sizes}, starting at {named(self.start)}>"


def _absorb_fixed_states(graph: Graph) -> Graph:
    """A state that leads only to itself is absorbing, and so loses its edges."""
    sources = run_numbers(graph.edge_starts())
    leaves = np.zeros(len(graph), np.bool_)
    leaves[sources[graph.targets != sources]] = True
    kept = leaves[sources]
    if kept.all():
        return graph
    return replace(
        graph,
        first_move=offsets(leaves),
        first_edge=offsets(np.diff(graph.edge_starts())[leaves]),
        targets=graph.targets[kept],
        codes=graph.codes[kept],
    )
