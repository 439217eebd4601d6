"""One thread's position and scratch space, in one record so that a call passes one pointer.

Each side sees the grid as its own matrix game: it mixes over its *choices* (columns for player
one, rows for player two) and must do well on every *line* (the opponent's choices).
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.jit import kernel
from matrixgames._token_board.limits import MAX_SIDE, MAX_TOKENS

Doubles: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Words: TypeAlias = NDArray[np.int64]
Shorts: TypeAlias = NDArray[np.int16]

LANES = 8  # of a vector register, which holds one row or column
SQUARES = MAX_SIDE * MAX_SIDE
MAX_MOVES = SQUARES * (MAX_TOKENS + 1) + 1
KEY_WORDS = -(-SQUARES // 8)

# The move-ordering network's sizes.
UNITS = 32
LINE_FEATURES = 9
CONTEXT_FEATURES = 8
WEIGHT_ROWS = 528

# `Worker.fault`, if not 0: why no answer may be given.
CONTRADICTION, UNSOLVED_LEAF = 1, 2


class Frame:
    """One node on the path from the root."""

    killer_mix: Annotated[Doubles, 2, LANES]  # for each side, the last to cut off at this depth
    rank: Annotated[Doubles, 2, LANES]  # where each row and each column stands in the key
    killer: int  # the move that last did
    estimate: float

    key: Annotated[Words, KEY_WORDS]
    context: int  # what else an entry must match
    hash: int
    bucket: int
    lower: float
    upper: float
    best: int  # the table's move, and then the one that cuts off

    ordering: int  # how the moves were listed
    count: int
    to_try: int  # of those, the number within the search's width
    picked: int
    deferred: int
    busy_slot: int
    ratings: Annotated[Singles, MAX_MOVES]
    moves: Annotated[Shorts, MAX_MOVES]


class Worker:
    """Vectors come first, so that they stay aligned."""

    board: Annotated[Doubles, 2, LANES, LANES]  # [side, line, choice]: that side's winnings
    vacant: Annotated[Doubles, 2, LANES, LANES]  # the same layout: 1 on an empty square
    unit: Annotated[Doubles, LANES, LANES]  # the identity matrix
    is_choice: Annotated[Doubles, 2, LANES]
    killer_mix: Annotated[Doubles, 2, LANES]  # for each side, the last to cut off
    mix: Annotated[Doubles, 2, LANES]  # the latest equilibrium
    tableau: Annotated[Doubles, LANES, LANES]

    # Making a key: see `keys.py`.
    squares: Annotated[Doubles, 2, LANES, LANES]  # laid out as `board`
    marks: Annotated[Doubles, 2, LANES]
    signatures: Annotated[Doubles, LANES]
    lane_numbers: Annotated[Doubles, LANES]

    # The network.
    features: Annotated[Doubles, 2, LINE_FEATURES, LANES]
    counts: Annotated[Doubles, 2, LANES]
    weights: Annotated[Singles, WEIGHT_ROWS, UNITS]
    first_layer: Annotated[Singles, 2 * LANES + 2, UNITS]
    second_layer: Annotated[Singles, 2 * LANES + 2, UNITS]
    line_to_square: Annotated[Singles, 2 * LANES, UNITS]
    square_layer: Annotated[Singles, MAX_SIDE * LANES, UNITS]
    logits: Annotated[Singles, MAX_SIDE * LANES, UNITS]
    context: Annotated[Singles, CONTEXT_FEATURES]
    unit_pairs: int  # not a constant, or LLVM unrolls the loop and copies the weights to the stack
    evaluates: int  # whether the weights also give estimates
    knows_closing: int  # whether they know closed squares, and judge ease: see `ordering.py`
    token_scale: float
    noise: float
    random: int

    # The simplex method.
    basic: Annotated[Words, LANES]
    nonbasic: Annotated[Words, LANES]
    max_pivots: int

    # The rules.
    min_pile: int
    max_pile: int
    least: int  # the smallest pile that has tokens; a player with fewer is out
    passing: int

    # The position.
    choices: Annotated[Words, 2]
    hands: Annotated[Words, 2]
    vacancies: int  # one bit for each empty square
    empties: int
    passes: Annotated[Words, SQUARES + 1]  # by `empties`: those made since the last pile
    level: int  # twice `empties`, less those passes: it falls with every move

    # A player who is alone: see `alone.py`.
    ranked: Annotated[Words, LANES, LANES]  # each line's empty squares, heaviest first
    ranked_count: Annotated[Words, LANES]
    box: Annotated[Words, 2, LANES]  # each line's least and most tokens
    most: Annotated[Words, LANES]  # the latter, as far as the hand reaches
    laid: Annotated[Words, SQUARES]
    lone_move: int

    # The test.
    goal: Annotated[Doubles, 2]  # a side wins the test if its own score reaches its goal
    root: int  # `level` at the root
    width: int  # the moves to try at a node
    horizon: int  # `empties` at which to estimate; 0 plays to the end
    nodes: int
    node_limit: int
    stopped: int
    fault: int

    # What threads share.
    parallel: int
    signals: int  # the address of the stop flag, which the marks on busy moves follow
    table: int  # an address
    buckets: int
    key_words: int
    filled: int

    # What processes share: see `sharing.py`.
    given: int  # if not 0, the root tries only this many moves, which its frame holds
    log: int  # the address for a copy of the next costly entry
    log_room: int  # in entries
    logged_from: int  # nodes

    frames: Annotated[Sequence[Frame], 2 * SQUARES + 1]  # by `level`


def record_type(kind: type) -> np.dtype[Any]:
    """The NumPy record that kernels are given in place of an instance of this class."""
    items: dict[Any, Any] = {int: "i8", float: "f8", Doubles: "f8", Singles: "f4", Words: "i8"}
    items[Shorts] = "i2"
    fields = []
    for name, annotation in kind.__annotations__.items():
        item, *shape = get_args(annotation) or [annotation]
        fields.append(
            (name, items.get(item) or record_type(*get_args(item) or [item]), tuple(shape))
        )
    return np.dtype(fields, align=True)


WORKER = record_type(Worker)

# Kernels that only kernels call: no wrappers and no reference counts, so they compile faster.
inner = kernel(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
entry_point = kernel(_nrt=False, no_cfunc_wrapper=True)
# A literal or a narrow integer as an argument would compile another copy of the callee.
int64 = cast(Callable[[Any], int], np.int64)


@inner
def fail(worker: Worker, fault: int) -> None:
    worker.fault, worker.stopped = fault, True
