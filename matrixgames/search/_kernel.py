"""Null-window alpha-beta for compiled games: `_alphabeta` as a kernel, for several threads.

The contract is `Tester.test`. Nodes lie in the rules' workspace, each with its parent's address,
so a game of any length needs no recursion. Threads share the table and all search the same tree;
each puts off the nodes that another is busy with (ABDADA).
"""

import math

from matrixgames._compiler.values import ATOM, KIND_MASK
from matrixgames._model import native
from matrixgames._model.native import Value
from matrixgames._runtime.atomics import atomic_add, atomic_load, atomic_store
from matrixgames._runtime.raw import load, word_kernel
from matrixgames.search import _records as records
from matrixgames.search._leaves import (
    estimated_score,
    exact_score,
    first_payoff,
    give_up,
    mover,
    must_stop,
)
from matrixgames.search._records import (
    BUSY,
    BUSY_SIZE,
    HISTORY,
    HISTORY_SIZE,
    NODE_BYTES,
    Node,
    Worker,
    node_at,
)
from matrixgames.search._table import NO_PLACE, PROVEN, hash_of, look_up, prefetch_entry, remember
from matrixgames.search._terms import ESTIMATED, LOST, MOST_PLIES, TO_THE_END, UNPROVEN, WON

_LEAST_COST_IN_HISTORY = 32
"""Threads share the history, so that they order moves alike, and write to it seldom."""
_PUT_OFF, _TRIED = 2**40, 2**50
"""Added to a child's rank."""


@word_kernel
def test(worker: Worker, key: int, threshold: float, depth: int) -> None:
    """Of the state packed at the address `key`. The answer is in the worker."""
    ctx = worker.ctx
    at = root = native.reserve(ctx, NODE_BYTES + 8 * worker.width)
    node = node_at(root)
    node.parent, node.ply, node.anchor, node.gain = 0, 0, 0, 0.0
    _look_at(
        worker, node, native.unpack_at(ctx, key, worker.width), threshold, depth, root + NODE_BYTES
    )
    if not (node.is_settled or _recall(worker, node)):
        _expand(worker, at)
    while not must_stop(worker):
        node = node_at(at)
        following = 0 if node.is_settled else _next_child(worker, node)
        if following:
            at = following
            if not _recall(worker, node_at(at)):
                _expand(worker, at)
            continue
        if not node.is_settled:
            _conclude(worker, node, NO_PLACE)
        if at == root:
            worker.score, worker.height = node.score, node.height
            return
        at = node.parent
        cost = worker.nodes - node.first_node
        if _hear(worker, node_at(at), node) and cost >= _LEAST_COST_IN_HISTORY:
            atomic_add(worker.shared, _history_place(node_at(at), node), cost)


@word_kernel
def _look_at(
    worker: Worker, node: Node, state: Value, threshold: float, depth: int, key: int
) -> None:
    """Settle the node if it is an ending or at the horizon, and otherwise pack it at `key`."""
    worker.nodes += 1
    node.state_tag, node.state_payload = state
    node.moves_tag, node.moves_payload = moves = native.moves(worker.ctx, state)
    node.threshold, node.depth, node.first_node = threshold, depth, worker.nodes
    node.is_settled = native.length(moves) == 0 or depth == 0
    if native.length(moves) == 0:
        node.score, node.height = exact_score(worker, first_payoff(worker, state), state), 0
    elif depth == 0:
        unfinished = -math.inf if worker.horizon == LOST else math.inf
        node.score = estimated_score(worker, state) if worker.horizon == ESTIMATED else unfinished
        node.height = UNPROVEN
    else:
        native.pack_at(worker.ctx, state, key, worker.width)
        node.key, node.hash = key, hash_of(key, worker.width)
        prefetch_entry(worker, node.hash, PROVEN)
        if depth != TO_THE_END:
            prefetch_entry(worker, node.hash, _tentative_scope(worker, depth))


@word_kernel
def _tentative_scope(worker: Worker, depth: int) -> int:
    return PROVEN + 1 + worker.horizon + (depth if worker.horizon == ESTIMATED else 0)  # type: ignore[no-any-return]


@word_kernel
def _meets(worker: Worker, score: float, threshold: float) -> bool:
    return score > threshold or (score == threshold and not worker.strictly)


@word_kernel
def _recall(worker: Worker, node: Node) -> bool:
    """Settle the node from the table, if that can be done."""
    depth, threshold = node.depth, node.threshold
    lower, lower_height, upper, upper_height, node.best_place = look_up(
        worker, node.key, node.hash, PROVEN
    )
    node.is_settled, node.first_node = True, worker.nodes
    if _meets(worker, lower, threshold) and (lower_height <= depth or worker.horizon == WON):
        node.score, node.height = lower, lower_height
        return True
    if not _meets(worker, upper, threshold) and (upper_height <= depth or worker.horizon == LOST):
        node.score, node.height = upper, upper_height
        return True
    if depth != TO_THE_END:
        scope, node.height = _tentative_scope(worker, depth), UNPROVEN
        lower, lower_depth, upper, upper_depth, _ = look_up(worker, node.key, node.hash, scope)
        if depth <= lower_depth and _meets(worker, lower, threshold):
            node.score = lower
            return True
        if depth <= upper_depth and not _meets(worker, upper, threshold):
            node.score = upper
            return True
    node.is_settled = False
    return False


@word_kernel
def _expand(worker: Worker, at: int) -> None:
    """Make the children, and settle the node if an ending or a remembered answer does."""
    ctx, node, size = worker.ctx, node_at(at), NODE_BYTES + 8 * worker.width
    state, moves = (node.state_tag, node.state_payload), (node.moves_tag, node.moves_payload)
    count = native.length(moves)
    earlier_best = NO_PLACE if node.depth == TO_THE_END else node.best_place
    node.mark, node.player = native.mark(ctx), mover(worker, state, moves)
    node.children, node.child_count = native.reserve(ctx, size * count), 0
    node.score, node.height = math.inf if node.player else -math.inf, 0
    if node.children == 0 or node.ply > MOST_PLIES:
        give_up(worker, records.TOO_DEEP, state)
        return
    _check_for_repetition(worker, node)
    if worker.is_shared:
        atomic_store(worker.shared, BUSY + (node.hash & (BUSY_SIZE - 1)), node.hash)
    first = 0  # the move that last ended the game well enough
    for place in range(count):
        if _move_hash(native.item(moves, place)) == worker.finishers[node.player]:
            first = place
    for turn in range(count):
        place = first if turn == 0 else turn - (turn <= first)
        address = node.children + size * node.child_count
        child = node_at(address)
        _make_child(worker, node, child, place, address + NODE_BYTES)
        if worker.status != records.ANSWERED:
            return
        if not child.is_settled:
            child.parent, child.ply, child.anchor = at, node.ply + 1, node.anchor
            child.rank = 0 if place == earlier_best else native.length((child.moves_tag, 0))
            child.merit = atomic_load(worker.shared, _history_place(node, child))
            node.child_count += 1
        elif _hear(worker, node, child):
            if child.height == 0:
                worker.finishers[node.player] = child.move_hash
            return
    for index in range(node.child_count):
        child = node_at(node.children + size * index)
        if _recall(worker, child):
            child.rank = _TRIED
            if _hear(worker, node, child):
                return


@word_kernel
def _check_for_repetition(worker: Worker, node: Node) -> None:
    """Against the ancestor at the last power of two, which finds any cycle (Brent)."""
    if node.depth == TO_THE_END and node.anchor:
        difference = 0
        for index in range(worker.width):
            difference |= load(node.anchor, index) ^ load(node.key, index)
        if difference == 0:
            give_up(worker, records.REPETITION, (node.state_tag, node.state_payload))
    if node.ply & (node.ply + 1) == 0:
        node.anchor = node.key


@word_kernel
def _make_child(worker: Worker, node: Node, child: Node, place: int, key: int) -> None:
    ctx, state = worker.ctx, (node.state_tag, node.state_payload)
    move = native.item((node.moves_tag, node.moves_payload), place)
    outcomes = native.outcomes(ctx, state, move)
    if native.length(outcomes) == 0:
        give_up(worker, records.FAULT, state)
        return
    following = native.following(outcomes, 0)
    for index in range(1, native.length(outcomes)):
        if not native.equal(following, native.following(outcomes, index)):
            worker.culprit_move = place
            give_up(worker, records.CHANCE, state)
    child.place, child.move_hash = place, _move_hash(move)
    child.gain = (
        exact_score(worker, native.move_payoff(ctx, state, move), state) if worker.scale else 0.0
    )
    below = node.depth - (node.depth != TO_THE_END)
    _look_at(worker, child, following, node.threshold - child.gain, below, key)


@word_kernel
def _move_hash(move: Value) -> int:
    if move[0] & KIND_MASK <= ATOM:
        return move[1] & (HISTORY_SIZE - 1)
    mixed, parts = 0, native.as_tuple(move)
    for index in range(native.length(parts) if native.has_items(parts) else 0):
        tag, payload = native.item(parts, index)
        mixed = mixed * 37 + (payload if tag & KIND_MASK <= ATOM else 0)
    return mixed & (HISTORY_SIZE - 1)


@word_kernel
def _history_place(node: Node, child: Node) -> int:
    """Searches to the end keep their own history, which estimates would unsettle."""
    return HISTORY + (node.player + 2 * (node.depth == TO_THE_END)) * HISTORY_SIZE + child.move_hash  # type: ignore[no-any-return]


@word_kernel
def _next_child(worker: Worker, node: Node) -> int:
    """The address of the likeliest child that is yet to be tried, or 0."""
    size = NODE_BYTES + 8 * worker.width
    while True:
        chosen, rank, merit, is_eldest = 0, _TRIED, 0, True
        for address in range(node.children, node.children + size * node.child_count, size):
            child = node_at(address)
            is_eldest &= child.rank < _TRIED
            if child.rank < rank or (child.rank == rank < _TRIED and child.merit > merit):
                chosen, rank, merit = address, child.rank, child.merit
        if chosen == 0:
            return 0
        child = node_at(chosen)
        is_busy = (
            worker.is_shared
            and atomic_load(worker.shared, BUSY + (child.hash & (BUSY_SIZE - 1))) == child.hash
        )
        if is_eldest or rank >= _PUT_OFF or not is_busy:
            child.rank = _TRIED
            return chosen
        child.rank += _PUT_OFF


@word_kernel
def _hear(worker: Worker, node: Node, child: Node) -> bool:
    """Take in a child's answer. Says whether that settles the node."""
    score = child.score + child.gain
    if _meets(worker, score, node.threshold) == (node.player == 0):
        node.score, node.height = score, child.height
        _conclude(worker, node, child.place)
        return True
    node.score = min(node.score, score) if node.player else max(node.score, score)
    node.height = max(node.height, child.height)
    return False


@word_kernel
def _conclude(worker: Worker, node: Node, place: int) -> None:
    node.is_settled = True
    node.height += node.height != UNPROVEN
    if worker.is_shared:
        atomic_store(worker.shared, BUSY + (node.hash & (BUSY_SIZE - 1)), 0)
    if worker.status != records.ANSWERED or native.failed(worker.ctx):
        return
    is_proven, nodes = node.height != UNPROVEN, worker.nodes - node.first_node
    reach, score = node.height if is_proven else node.depth, node.score
    is_met = _meets(worker, score, node.threshold)
    news = (score, reach if is_met else -1, score, -1 if is_met else reach, place)
    remember(
        worker,
        node.key,
        node.hash,
        PROVEN if is_proven else _tentative_scope(worker, node.depth),
        news,
        nodes,
    )
    if not is_proven and place != NO_PLACE:
        remember(worker, node.key, node.hash, PROVEN, (score, -1, score, -1, place), nodes)
    native.release(worker.ctx, node.mark)
