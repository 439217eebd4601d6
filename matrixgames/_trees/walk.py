"""The kernel that unfolds a compiled game, depth first. States never leave its workspace.

A node's moves come in the game's own order, and a forced move counts as one of chance.
"""

from typing import Any, NamedTuple

from matrixgames._compiler.values import BOOL
from matrixgames._model import context, native
from matrixgames._model.catalogue import code_of
from matrixgames._model.native import Value
from matrixgames._runtime.jit import kernel
from matrixgames._trees.tree import CHANCE
from matrixgames.game import BOTH

# Why the walk returns. The last three are about the node that was listed last.
GOING_ON, NO_ROOM, OTHER_TOTAL, DEEP, OTHER_MOVES = range(5)
# The counters.
NODES, WAITING, SETS, ACTIONS, FORCED, CODES, CHECKED_DEPTH, FAULTY_SET = range(8)
# A waiting node's words. When its turn comes, the workspace is free from its mark on.
DEPTH, ACTION, TAG, PAYLOAD, MARK = range(5)
# A set's words. `CODE` is that of what its player knows, in that player's catalogue.
OWNER, CODE, FIRST_ACTION, FIRST_NODE = range(4)

_WITHIN_A_MOVE = (-1, 0)
_TOTAL_SLACK = 1e-10


class Tables(NamedTuple):
    counters: Any
    total: Any
    """The one sum of an ending's payoffs that needs no second look."""
    depths: Any
    actions: Any
    chances: Any
    gains: Any
    waiting: Any
    waiting_numbers: Any
    """The chance and the gain of each waiting node."""
    sets: Any
    set_of_code: Any
    """By code and player: one more than the set's number, or 0."""
    forced: Any
    """Rows like those of `sets`, with the code of the only move in place of `FIRST_ACTION`."""
    forced_of_code: Any
    """By code and player: one more than the code of the move that was last forced, or 0."""
    move_codes: Any
    """Of each action."""
    places: Any
    """For each player, the action of each choice at the node in hand."""


@kernel(_nrt=False)
def walk(ctx: int, catalogues: tuple[int, ...], t: Any, most_nodes: int) -> int:
    """List waiting nodes until there are `most_nodes`, or until Python must have a look."""
    counters = t.counters
    while counters[WAITING] and counters[NODES] < most_nodes and not native.failed(ctx):
        node, top = counters[NODES], counters[WAITING] - 1
        depth, state = t.waiting[top, DEPTH], (t.waiting[top, TAG], t.waiting[top, PAYLOAD])
        t.depths[node], t.actions[node] = depth, t.waiting[top, ACTION]
        t.chances[node], t.gains[node] = t.waiting_numbers[top, 0], t.waiting_numbers[top, 1]
        native.release(ctx, t.waiting[top, MARK])
        status, end = GOING_ON, top + 1
        if state != _WITHIN_A_MOVE:
            moves = native.moves(ctx, state)
            if native.length(moves):
                status, end = _expand(ctx, catalogues, t, state, moves, depth + 1, end)
                if status == NO_ROOM:
                    return status
                if status == GOING_ON and depth >= counters[CHECKED_DEPTH]:
                    status = DEEP
            else:
                status = _pay(ctx, t, state, node)
        _replace_by_children(t, top, end, native.mark(ctx))
        counters[NODES], counters[WAITING] = node + 1, end - 1
        if status != GOING_ON:
            return status
    return GOING_ON


@kernel(inline="always")
def _pay(ctx: int, t: Any, state: Value, node: int) -> int:
    payoffs = native.payoffs(ctx, state)
    first, count = native.as_float(native.item(payoffs, 0)), native.length(payoffs)
    total = first + native.as_float(native.item(payoffs, 1)) if count > 1 else 0.0
    t.gains[node] += first
    is_usual = count <= 2 and abs(total - t.total[0]) <= _TOTAL_SLACK * abs(first)
    return GOING_ON if is_usual else OTHER_TOTAL


@kernel(inline="always")
def _replace_by_children(t: Any, top: int, end: int, mark: int) -> None:
    """They lie above it in prefix order. Reversed, the first is on top and it is just beyond."""
    for low in range(top, (top + end) // 2):
        high = top + end - 1 - low
        for word in range(MARK):
            t.waiting[low, word], t.waiting[high, word] = (
                t.waiting[high, word],
                t.waiting[low, word],
            )
        numbers = t.waiting_numbers
        for word in range(2):
            numbers[low, word], numbers[high, word] = numbers[high, word], numbers[low, word]
    for place in range(top, end):
        t.waiting[place, MARK] = mark


@kernel(_nrt=False)
def _expand(
    ctx: int, catalogues: tuple[int, ...], t: Any, state: Value, moves: Value, depth: int, end: int
) -> tuple[int, int]:
    """Add the nodes down to the next states, from `end` on. Gives a status and the new end."""
    count, columns = native.length(moves), 1
    mover = native.player(ctx, state) if count > 1 else CHANCE
    if mover == BOTH:
        moves, columns = native.table(ctx, state, moves)
    for player in range(2):
        if mover in (player, BOTH) and not native.failed(ctx):
            step = 1 if player else columns
            width = columns if player and mover == BOTH else count // columns
            status = _enter(ctx, catalogues, t, state, player, moves, width, step, mover == BOTH)
            if status != GOING_ON:
                return status, end
    for index in range(native.length(moves)):
        move, level = native.item(moves, index), depth
        outcomes = native.outcomes(ctx, state, move)
        gain, draws = native.as_float(native.move_payoff(ctx, state, move)), native.length(outcomes)
        if end + draws + 2 > len(t.waiting):
            return NO_ROOM, end
        if count == 1 and draws == 1:
            # Unchecked: where nobody has a choice, `player` may name anyone or no one.
            tag, owner = native.call_method(ctx, context.PLAYER, state, state)
            is_player = tag <= BOOL and owner in (0, 1) and not native.failed(ctx)
            if is_player and _force(ctx, catalogues, t, state, owner, move) == NO_ROOM:
                return NO_ROOM, end
        action = CHANCE if count == 1 or mover == BOTH else t.places[index, mover]
        if mover == BOTH:
            if index % columns == 0:
                end = _add(t, end, depth, t.places[index // columns, 0], 1.0, 0.0, _WITHIN_A_MOVE)
            action, level = t.places[index % columns, 1], depth + 1
        if draws > 1 and action != CHANCE:
            end = _add(t, end, level, action, 1.0, gain, _WITHIN_A_MOVE)
            action, level, gain = CHANCE, level + 1, 0.0
        total = _sum_of_chances(outcomes)
        for draw in range(draws):
            chance = native.as_float(native.chance(outcomes, draw)) / total
            end = _add(t, end, level, action, chance, gain, native.following(outcomes, draw))
    return GOING_ON, end


@kernel(inline="always")
def _add(
    t: Any, end: int, depth: int, action: int, chance: float, gain: float, state: Value
) -> int:
    t.waiting[end, DEPTH], t.waiting[end, ACTION] = depth, action
    t.waiting[end, TAG], t.waiting[end, PAYLOAD] = state
    t.waiting_numbers[end, 0], t.waiting_numbers[end, 1] = chance, gain
    return end + 1


@kernel(inline="always")
def _sum_of_chances(outcomes: Value) -> float:
    """Compensated (Kahan), so that its error does not grow with their number."""
    total = excess = 0.0
    for draw in range(native.length(outcomes)):
        term = native.as_float(native.chance(outcomes, draw)) - excess
        excess, total = (total + term - total) - term, total + term
    return total


@kernel(_nrt=False)
def _enter(
    ctx: int,
    catalogues: tuple[int, ...],
    t: Any,
    state: Value,
    player: int,
    moves: Value,
    width: int,
    step: int,
    are_pairs: bool,
) -> int:
    """Find or make the player's set, and fill in `places`. Each `step`-th move is a new choice."""
    counters = t.counters
    is_full = counters[SETS] + 2 > len(t.sets) or counters[ACTIONS] + width > len(t.move_codes)
    if is_full or width > len(t.places) or counters[CODES] >= len(t.set_of_code):
        return NO_ROOM
    if width == 1:
        t.places[0, player] = CHANCE
        choice = native.item(native.as_tuple(native.item(moves, 0)), player)
        return _force(ctx, catalogues, t, state, player, choice)
    code = code_of(catalogues[player], ctx, native.information_set(ctx, state, player))
    counters[CODES] = max(counters[CODES], code + 1)
    number = t.set_of_code[code, player] - 1
    is_new = number < 0
    if is_new:
        number = counters[SETS]
        t.set_of_code[code, player] = counters[SETS] = number + 1
        t.sets[number, OWNER], t.sets[number, CODE] = player, code
        t.sets[number, FIRST_NODE] = counters[NODES]
        t.sets[number + 1, FIRST_ACTION] = counters[ACTIONS] = counters[ACTIONS] + width
    first, counters[FAULTY_SET] = t.sets[number, FIRST_ACTION], number
    if t.sets[number + 1, FIRST_ACTION] - first != width:
        return OTHER_MOVES
    is_in_order = not is_new
    for index in range(width):
        move = native.item(moves, index * step)
        choice = native.item(native.as_tuple(move), player) if are_pairs else move
        move_code, action = code_of(catalogues[2], ctx, choice), first + index
        if is_new:
            t.move_codes[action] = move_code
        is_in_order &= t.move_codes[action] == move_code
        if not is_in_order:
            action = first
            while action < first + width and t.move_codes[action] != move_code:
                action += 1
            is_repeated = False
            for earlier in range(index):
                is_repeated |= t.places[earlier, player] == action
            if is_repeated or action == first + width:
                return OTHER_MOVES
        t.places[index, player] = action
    return GOING_ON


@kernel(_nrt=False)
def _force(
    ctx: int, catalogues: tuple[int, ...], t: Any, state: Value, player: int, choice: Value
) -> int:
    """A forced move makes no set. It is noted, to be compared with the sets at the end."""
    counters, row = t.counters, t.counters[FORCED]
    if row >= len(t.forced) or counters[CODES] >= len(t.set_of_code):
        return NO_ROOM
    code = code_of(catalogues[player], ctx, native.information_set(ctx, state, player))
    counters[CODES] = max(counters[CODES], code + 1)
    move_code = code_of(catalogues[2], ctx, choice)
    if t.forced_of_code[code, player] != move_code + 1:
        t.forced_of_code[code, player] = move_code + 1
        t.forced[row, OWNER], t.forced[row, CODE] = player, code
        t.forced[row, FIRST_ACTION], t.forced[row, FIRST_NODE] = move_code, counters[NODES]
        counters[FORCED] = row + 1
    return GOING_ON
