"""The state graph in Graphviz's DOT language."""

from collections.abc import Callable, Mapping
from typing import Any

from matrixgames._model.graph import Graph
from matrixgames._runtime.display import cell_text
from matrixgames._runtime.number_text import chance_label
from matrixgames.errors import TooLargeError

MAX_DOT_STATES = 100_000


def dot_text(graph: Graph, start: int, transitions: Callable[[Any], Mapping[Any, Any]]) -> str:
    if len(graph) > MAX_DOT_STATES:
        raise TooLargeError(
            f"DOT export takes at most {MAX_DOT_STATES:,} states; this chain has {len(graph):,}"
        )
    nodes, arrows = [], []
    for number, state in enumerate(graph.states):
        chances = transitions(state)
        text = cell_text(str(state)).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        style = ", peripheries=2" * (not chances) + ", style=bold" * (number == start)
        nodes.append(f'  {number} [label="{text}"{style}];')
        for after, chance in chances.items():
            arrows.append(f'  {number} -> {graph.number(after)} [label="{chance_label(chance)}"];')
    return "\n".join(["digraph chain {", "  rankdir=LR;", *nodes, *arrows, "}\n"])
