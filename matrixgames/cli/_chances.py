"""What the commands for games without choices share: their options and their report."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from matrixgames._model.limits import MAX_LENGTH
from matrixgames._runtime.display import Table
from matrixgames.cli._common import by_name, check_targets, print_json, progress_line, setting
from matrixgames.errors import TooLargeError

if TYPE_CHECKING:
    from matrixgames.markov import Absorption, Chain, LongRun, Simulation
    from matrixgames.progress import ProgressCallback

_MOST_CELLS = 1_000_000


LengthsOption = Annotated[
    int | None, setting("Show the chance of each length up to N.", "N", min=0, max=MAX_LENGTH)
]
StatesFlag = Annotated[bool, typer.Option("--states", help="Show every state's chances.")]
GamesOption = Annotated[int | None, setting("Also simulate N games, as a check.", "N", min=1)]
PlotOption = Annotated[
    Path | None, setting("Save the length distribution: .png, .svg, .pdf.", "FILE")
]
GraphOption = Annotated[
    Path | None, setting("Save the state graph: .dot, .png, .svg, .pdf.", "FILE")
]


def listed(text: str) -> list[str]:
    """Items set apart by commas or spaces."""
    return text.replace(",", " ").split()


@dataclass(frozen=True)
class Report:
    """The parts asked for. Creating it checks the file names, before any long work."""

    exact: bool
    lengths: int | None
    states: bool
    games: int | None
    seed: int | None
    plot: Path | None
    graph: Path | None
    json: bool
    source: str | None = None

    def __post_init__(self) -> None:
        if self._wants_dot:
            check_targets(self.source, {"plot": self.plot}, graph=self.graph)
        else:
            check_targets(self.source, {"plot": self.plot, "graph": self.graph})

    @property
    def _wants_dot(self) -> bool:
        return self.graph is not None and self.graph.suffix.lower() in (".dot", ".gv")

    def show(
        self,
        heading: str,
        result: "Absorption",
        chain: Callable[[], "Chain"],
        extra: dict[str, Any],
        *,
        usual_lengths: bool = False,
        long_run: "LongRun | None" = None,
        simulate: "Callable[[int, ProgressCallback], Simulation] | None" = None,
    ) -> None:
        """`chain` is called only if a part needs the states listed."""
        parts: list[object] = [heading, result]
        document = extra | absorption_document(result)
        if long_run:
            parts.append(long_run)
            document["long_run"] = long_run_document(long_run)
        if self.lengths is not None or usual_lengths:
            by_ending = result.length_distribution_by_ending(self.lengths)
            totals = result.length_distribution(self.lengths)
            document["length_distribution"] = totals
            document["length_distribution_by_ending"] = by_name(by_ending)
            rows = enumerate(zip(totals, *by_ending.values(), strict=True))
            header = ["steps", "chance", *map(str, by_ending)]
            parts.append(Table([[steps, *row] for steps, row in rows if steps or row[0]], header))
        if self.states:
            table = self._states(chain(), result)
            names = list(map(str, result.probabilities))
            document["states"] = [
                {
                    "state": state,
                    "probabilities": dict(zip(names, chances, strict=True)),
                    "expected_visits": _finite(visits),
                }
                for state, *chances, visits in table
            ]
            header = ["state", *names, "visits"]
            if long_run:
                table = [[*row, s] for row, s in zip(table, long_run.shares.values(), strict=True)]
                header.append("share of the time")
            parts.append(Table(table, header))
        if self.games:
            with progress_line() as progress:
                if simulate:
                    simulation = simulate(self.games, progress)
                else:
                    simulation = chain().simulate(
                        games=self.games, seed=self.seed, progress=progress
                    )
            document["simulation"] = simulation_document(simulation)
            parts.append(simulation)
        if self.json:
            print_json(document)
        else:
            print(*parts, sep="\n\n")
        self._save(result, chain)

    def _states(self, chain: "Chain", result: "Absorption") -> list[list[Any]]:
        states, endings = chain.states, list(result.probabilities)
        if len(states) * (len(endings) + 1) > _MOST_CELLS:
            raise TooLargeError(
                f"{len(states):,} states with {len(endings):,} endings are too many for --states; "
                "in Python, see Chain.chances_of"
            )
        with progress_line() as progress:
            columns = [
                chain.chances_of(end, exact=self.exact, progress=progress) for end in endings
            ]
        columns.append(result.expected_visits)
        return [[str(state), *(column[state] for column in columns)] for state in states]

    def _save(self, result: "Absorption", chain: Callable[[], "Chain"]) -> None:
        from matrixgames import plot

        if self.plot:
            plot.length_distribution(result, n=self.lengths, path=self.plot)
        if self._wants_dot:
            chain().to_dot(path=self.graph)
        elif self.graph:
            plot.state_graph(chain(), path=self.graph)


def _finite(number: Any) -> Any:
    """JSON has no infinity."""
    return None if number == math.inf else number


def absorption_document(result: "Absorption") -> dict[str, Any]:
    document = {
        "probabilities": by_name(result.probabilities),
        "never_ends": result.never_ends,
        "expected_steps": _finite(result.expected_steps),
        "variance": _finite(result.variance),
    }
    return document if result.payoffs is None else document | {"payoffs": result.payoffs}


def long_run_document(found: "LongRun") -> dict[str, Any]:
    classes = [
        {"states": list(map(str, states)), "probability": chance}
        for states, chance in found.classes.items()
    ]
    document = {"shares": by_name(found.shares), "classes": classes}
    gain = found.payoff_per_step
    return document if gain is None else document | {"payoff_per_step": gain}


def simulation_document(simulation: "Simulation") -> dict[str, Any]:
    steps = simulation.expected_steps
    return {
        "games": simulation.games,
        "probabilities": by_name(simulation.probabilities),
        "unfinished": simulation.unfinished,
        "expected_steps": steps if steps and steps.samples > 1 else None,
    }
