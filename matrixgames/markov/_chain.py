"""A Markov chain with a start, however it was described."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from matrixgames._model.graph import ByState, Graph, offsets, run_numbers
from matrixgames._model.limits import MAX_STATES
from matrixgames._model.listing import list_states
from matrixgames._model.numbers import exact_distribution
from matrixgames._model.plain_lister import PlainLister
from matrixgames._model.policy import Policy
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike, write_text
from matrixgames._runtime.numbers import Value
from matrixgames._runtime.ticks import ticker
from matrixgames.errors import InputError
from matrixgames.game import Game, Probability
from matrixgames.markov._absorption import Absorption
from matrixgames.markov._analysis import Analysis
from matrixgames.markov._dot import dot_text
from matrixgames.markov._listing import game_chain
from matrixgames.markov._long_run import LongRun
from matrixgames.markov._payoffs import Payoffs
from matrixgames.markov._simulate import checked_options
from matrixgames.markov._steps import Steps
from matrixgames.markov._tally import Simulation
from matrixgames.progress import ProgressCallback

Result = TypeVar("Result")
_THE_START: Any = type("TheStart", (), {"__repr__": lambda _: "<the start>"})()


class Chain:
    """Make one with `from_function`, `from_matrix` or `from_game`."""

    def __init__(self, graph: Graph, *, start: int = 0, payoffs: Payoffs | None = None) -> None:
        if not isinstance(graph, Graph):
            raise InputError("make a chain with Chain.from_function, from_matrix or from_game")
        self._graph, self._start, self._payoffs = graph, start, payoffs
        self._notes: Sequence[str] = ()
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

        `P` is dense, sparse, a DataFrame, {state: {next state: chance}}, or what `formats.read`
        returns. The states are the labels if there are any, and otherwise 0, 1, ... `start` is a
        label or a row's position. `notes` says what had to be assumed.
        """
        from matrixgames.markov._matrix import matrix_graph, start_number
        from matrixgames.markov._tables import table_cells

        graph, notes = matrix_graph(table_cells(P), labels)
        chain = cls(_absorb_fixed_states(graph), start=start_number(graph, start))
        chain._notes = notes
        return chain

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
        list of moves that are equally likely. Where both choose at once, each has a policy.
        """
        max_states = whole_number("max_states", max_states, least=1)
        graph, payoffs = game_chain(game, policy, max_states, progress)
        return cls(graph, payoffs=payoffs)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading a matrix. An exact answer may add one on rounding."""
        return tuple(self._notes)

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
        return self._solve(exact, progress, partial(Analysis.absorption, start=number))

    def long_run(
        self,
        *,
        exact: bool = False,
        start: Hashable = _THE_START,
        progress: ProgressCallback | None = None,
    ) -> LongRun:
        """Each state's share of the time, and the chance of entering each closed class."""
        number = self._start if start is _THE_START else self._graph.number(start)
        return self._solve(exact, progress, partial(Analysis.long_run, start=number))

    def chances_of(
        self, ending: Hashable, *, exact: bool = False, progress: ProgressCallback | None = None
    ) -> Mapping[Any, Value]:
        """From every state, the chance of ending in this absorbing state."""
        number = self._graph.number(ending)
        if self.transitions(ending):
            raise InputError(f"{named(ending)} is not absorbing; those are {named(self.endings)}")
        job = partial(Analysis.chances_of, ending=number)
        return ByState(self._graph, self._solve(exact, progress, job))

    def values(
        self, *, player: int = 0, exact: bool = False, progress: ProgressCallback | None = None
    ) -> Mapping[Any, Value]:
        """From every state of a game's chain, a player's expected payoff."""
        if self._payoffs is None:
            raise InputError("only a chain from a game has payoffs; see chances_of")
        player = whole_number("player", player, most=len(self._payoffs.columns) - 1)
        job = partial(Analysis.values, payoffs=self._payoffs, player=player)
        return ByState(self._graph, self._solve(exact, progress, job))

    def simulate(
        self,
        *,
        games: int = 10_000,
        seed: int | None = None,
        max_steps: int = 1_000_000,
        progress: ProgressCallback | None = None,
    ) -> Simulation:
        """Play from the start `games` times, to check an answer."""
        from matrixgames.markov._walks import walks

        options = checked_options(games, seed, max_steps)
        tick = ticker(progress, "simulating", games)
        return walks(self._graph, self._start, self._payoffs, *options, tick)

    def to_dot(self, *, path: PathLike | None = None) -> str:
        """The state graph in Graphviz's DOT language, also saved to `path` if one is given."""
        text = dot_text(self._graph, self._start, self.transitions)
        if path is not None:
            write_text(path, text)
        return text

    def _solve(
        self,
        exact: bool,
        progress: ProgressCallback | None,
        job: Callable[..., Result],
    ) -> Result:
        total = 2 * len(self._graph)  # a job passes over the states twice at most
        tick = ticker(progress, "solving exactly" if exact else "solving", total)
        tick(0)
        if (exact := bool(exact)) not in self._analyses:
            self._analyses[exact] = Analysis(self._graph, self._payoffs, exact)
        result = job(self._analyses[exact], tick=tick)
        tick(total)
        return result

    def __repr__(self) -> str:
        sizes = f"{len(self._graph):,} states, {len(self._graph.endings()):,} absorbing"
        return "\n".join([f"<Chain of {sizes}, starting at {named(self.start)}>", *self._notes])


def _absorb_fixed_states(graph: Graph) -> Graph:
    """A state that leads only to itself is absorbing, and so loses its edges."""
    sources = run_numbers(graph.edge_starts())
    leaves = np.zeros(len(graph), np.bool_)
    leaves[sources[graph.targets != sources]] = True
    kept = leaves[sources]
    if (leaves == np.diff(graph.first_move)).all():
        return graph
    return replace(
        graph,
        first_move=offsets(leaves),
        first_edge=offsets(np.diff(graph.edge_starts())[leaves]),
        targets=graph.targets[kept],
        codes=graph.codes[kept],
    )
