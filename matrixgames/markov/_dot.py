"""A chain's edges with their labels, and the state graph in Graphviz's DOT language."""

from matrixgames._model.graph import Graph, run_numbers
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.numbers import as_simple_fraction
from matrixgames.errors import TooLargeError

MAX_DOT_STATES = 100_000


def labelled_edges(graph: Graph) -> dict[tuple[int, int], str]:
    """One edge for each pair of states, with a short fraction or a decimal."""
    chances: dict[tuple[int, int], float] = {}
    pairs = zip(run_numbers(graph.edge_starts()).tolist(), graph.targets.tolist(), strict=True)
    for pair, chance in zip(pairs, graph.chances.tolist(), strict=True):
        chances[pair] = chances.get(pair, 0) + chance
    return {pair: _label(chance) for pair, chance in chances.items()}


def _label(chance: float) -> str:
    fraction = as_simple_fraction(chance)
    return str(fraction) if fraction.denominator < 100 else f"{chance:.6g}"


def _quoted(state: object) -> str:
    text = cell_text(str(state)).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{text}"'


def dot_text(graph: Graph, start: int) -> str:
    if len(graph) > MAX_DOT_STATES:
        raise TooLargeError(
            f"DOT export takes at most {MAX_DOT_STATES:,} states; this chain has {len(graph):,}"
        )
    endings = set(graph.endings().tolist())
    lines = ["digraph chain {", "  rankdir=LR;"]
    for number, state in enumerate(graph.states):
        style = ", peripheries=2" * (number in endings) + ", style=bold" * (number == start)
        lines.append(f"  {number} [label={_quoted(state)}{style}];")
    for (source, target), label in labelled_edges(graph).items():
        lines.append(f'  {source} -> {target} [label="{label}"];')
    return "\n".join([*lines, "}\n"])
