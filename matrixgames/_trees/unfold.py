"""A game's tree, listed in the quickest way that serves."""

from matrixgames._model.compiled import is_compiled
from matrixgames._model.limits import MAX_STATES
from matrixgames._model.rules import ConstantSumRules
from matrixgames._model.slips import check_repeatable
from matrixgames._runtime.checks import whole_number
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.ticks import Throttle, check_progress
from matrixgames._trees.listing import list_tree
from matrixgames._trees.tree import Tree
from matrixgames.errors import TooLargeError
from matrixgames.progress import Progress, ProgressCallback

MAX_COMPILED_NODES = 1_000_000_000
_LEAST_MEMORY = 2**27
_SOLVING_BYTES_A_NODE = 32


def unfold(
    rules: ConstantSumRules,
    max_states: int | None,
    progress: ProgressCallback | None,
    *,
    plainly: bool,
    by_history: bool = True,
    for_what: str = "max_states",
) -> Tree:
    """`plainly` asks for exact numbers and every node's state, even of a compiled game.

    With `by_history`, a game that hides nothing gets new sets on each way to a state.
    """
    check_progress(progress)
    check_repeatable(rules.game)
    in_kernel = is_compiled(rules.game) and rules.has_information_sets and not plainly
    most = MAX_COMPILED_NODES if in_kernel else MAX_STATES
    if max_states is not None:
        most = whole_number("max_states", max_states, least=1)
        most = min(most, MAX_COMPILED_NODES)
    throttle = Throttle(at_once=True)

    def tick(nodes: int) -> int:
        if nodes >= most:
            raise TooLargeError(
                f"the game's tree has more than {most:,} nodes, the most that {for_what} allows"
            )
        if nodes and available_memory() < _LEAST_MEMORY + nodes * _SOLVING_BYTES_A_NODE:
            raise TooLargeError(
                f"the game's tree does not fit in memory: it has over {nodes:,} nodes"
            )
        if progress:
            throttle(progress, Progress(message="listing the game's tree", done=nodes))
        return most

    if in_kernel:
        from matrixgames._trees.compiled_listing import list_compiled_tree

        return list_compiled_tree(rules, tick)
    return list_tree(rules, tick, by_history and not rules.has_information_sets)
