"""The records in which the search's kernels work. They lie at raw addresses."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from matrixgames._runtime.raw import record_reader

HISTORY_SIZE, BUSY_SIZE = 2048, 2**14

# Why a kernel returned.
ANSWERED, STOPPED, TABLE_IS_FULL, FAULT, REPETITION, TOO_DEEP, CHANCE = range(7)
SIMULTANEOUS, OTHER_TOTAL, INEXACT, BAD_ESTIMATE = range(7, 11)
# The kinds of number that payoffs have had.
MET_WHOLE, MET_FRACTION, MET_FLOAT = 1, 2, 4


def _record(whole: str, real: str, *arrays: tuple[str, int]) -> np.dtype[Any]:
    fields: list[Any] = [(name, np.int64) for name in whole.split()]
    fields += [(name, np.float64) for name in real.split()]
    return np.dtype(fields + [(name, np.int64, (size,)) for name, size in arrays], align=True)


# The words that threads share. From `BUSY` on they hold the hashes of nodes being searched.
STOP, NODES, NODE_CEILING, ENTRIES, HISTORY = 0, 8, 9, 10, 16
BUSY = HISTORY + 4 * HISTORY_SIZE

WORKER = _record(
    "ctx width shared table buckets most_entries is_shared has_evaluate "
    "strictly horizon "  # of the question
    "status height nodes reported_nodes next_poll new_entries kinds "
    "culprit_tag culprit_payload culprit_move",
    "scale total par score culprit_number",
    ("finishers", 2),
)
"""One thread. With move payoffs, scores count in whole units of `1 / scale`; otherwise it is 0.
The `culprit` is the state, the move's place or the number that stopped the kernel."""

NODE = _record(
    "state_tag state_payload moves_tag moves_payload key hash "
    "place move_hash rank merit "  # of the move that leads here
    "parent anchor ply depth player children child_count mark first_node "
    "is_settled height best_place",
    "gain threshold score",
)
"""`score` and `height` are those of the moves tried so far, and at last the node's answer."""
NODE_BYTES = NODE.itemsize

Worker: TypeAlias = Annotated[Any, WORKER]
Node: TypeAlias = Annotated[Any, NODE]
node_at = record_reader(NODE)
