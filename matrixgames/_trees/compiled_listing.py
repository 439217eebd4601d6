"""Unfolding a compiled game's tree. Python makes room for the kernel, and words its faults."""

from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any, NoReturn

import numpy as np

from matrixgames._compiler.heap import Heap
from matrixgames._model import native
from matrixgames._model.catalogue import ValueCatalogue, code_of
from matrixgames._model.compiled import machine_of
from matrixgames._model.rules import ConstantSumRules, as_pair
from matrixgames._runtime.display import named
from matrixgames._trees import walk
from matrixgames._trees.listing import FIRST_DEPTH_CHECKED, Lister
from matrixgames._trees.tree import CHANCE, NodeTick, Sets, Tree, Whole, check_line_of_play
from matrixgames._trees.walk import ACTIONS, CHECKED_DEPTH, NODES, SETS, WAITING, Tables
from matrixgames.errors import CompileError, TooLargeError

_FIRST_ROOM, _USUAL_ROOM = 2**10, 2**19
_WORKSPACE_BYTES = 2**26
"""It holds the moves and states of one line of play."""


class _Replayed(Sequence[Any]):
    """The nodes' states are not kept. One is found again by following its line of play."""

    def __init__(self, rules: ConstantSumRules, depths: Whole) -> None:
        self._rules, self._depths = rules, depths

    def __len__(self) -> int:
        return len(self._depths)

    def __getitem__(self, node: Any) -> Any:
        return self.line_to(node)[-1]

    def line_to(self, node: int) -> list[Any]:
        back = self._depths[node::-1]
        # What no later node lies above is an ancestor, or an elder sibling of one.
        places = np.bincount(back[back == np.minimum.accumulate(back)])[1:] - 1
        lister, line, edges = Lister(self._rules, True), [self._rules.start()], None
        for place in places.tolist():
            edges = edges or lister.edges(0, line[-1], self._rules.moves(line[-1]))
            *_, state, edges = edges[place]
            if edges is None:
                line.append(state)
        return line


class CompiledSets:
    def __init__(self, rules: ConstantSumRules, tables: Tables) -> None:
        self._rules, self._sets = rules, tables.sets
        self._set_of_code, self._move_codes = tables.set_of_code, tables.move_codes
        self._machine, self._lock = machine_of(rules.game), Lock()
        self.context = self._machine.context(_WORKSPACE_BYTES)
        self.catalogues = [ValueCatalogue(self._machine) for _ in range(3)]
        """Of what each player knows, and of the moves."""

    def __reduce__(self) -> tuple[Any, ...]:
        """The catalogues lie outside Python, so a copy lists the game again."""
        return _sets_listed_again, (self._rules.game,)

    def known(self, number: int) -> Hashable:
        owner, code = self._sets[number, [walk.OWNER, walk.CODE]].tolist()
        return self.catalogues[owner][code]  # type: ignore[no-any-return]

    def choices(self, number: int) -> Sequence[Any]:
        begin, end = self._sets[number : number + 2, walk.FIRST_ACTION]
        return [self.catalogues[2][code] for code in self._move_codes[begin:end].tolist()]

    def find(self, state: Any, player: int) -> int | None:
        with self._lock:
            value, _kept = self.encode(self._rules.information_set(state, player))
            code = code_of(self.catalogues[player].address, self.context.address, value)
            self.context.check()
        number = self._set_of_code[code, player] if code < len(self._set_of_code) else 0
        return int(number) - 1 if number else None

    def encode(self, thing: Any) -> tuple[native.Value, Any]:
        """As kernels take it, and the memory that must be kept for as long."""
        trial = Heap(self._machine.symbols, 0)
        trial.encode(thing)
        memory = np.zeros(len(trial.words), np.int64)
        heap = Heap(self._machine.symbols, memory.ctypes.data)
        value = heap.encode(thing)
        memory[:] = heap.words
        return value, memory


def list_compiled_tree(rules: ConstantSumRules, tick: NodeTick) -> Tree:
    t = Tables(
        counters=np.zeros(8, np.int64),
        total=np.full(1, np.nan),
        depths=np.zeros(0, np.int32),
        actions=np.zeros(0, np.int32),
        chances=np.zeros(0),
        gains=np.zeros(0),
        waiting=np.zeros((1, 5), np.int64),
        waiting_numbers=np.array([[1.0, 0.0]]),
        sets=np.zeros((0, 4), np.int32),
        set_of_code=np.zeros((0, 2), np.int32),
        forced=np.zeros((0, 4), np.int32),
        forced_of_code=np.zeros((0, 2), np.int32),
        move_codes=np.zeros(0, np.int32),
        places=np.zeros((0, 2), np.int32),
    )
    sets, states = CompiledSets(rules, t), _Replayed(rules, t.depths)
    ctx, catalogues = sets.context.address, tuple(each.address for each in sets.catalogues)
    start, _kept = sets.encode(rules.start())
    t.waiting[0] = 0, CHANCE, *start, (bottom := native.mark(ctx))
    t.counters[[WAITING, CHECKED_DEPTH]] = 1, FIRST_DEPTH_CHECKED
    room = _FIRST_ROOM
    while t.counters[WAITING]:
        count = int(t.counters[NODES])
        most = min(count + room, tick(count))
        _make_room(t, room)
        status = walk.walk(ctx, catalogues, t, most)
        if native.failed(ctx) and t.waiting[:, walk.MARK].max() - bottom > 0.99 * _WORKSPACE_BYTES:
            raise TooLargeError(
                f"a line of play goes on past {t.depths.max():,} moves, more than compiled rules "
                "have room for; every line must end, so limit the number of turns"
            )
        sets.context.check()
        if status > walk.NO_ROOM:
            _look_at_last_node(status, t, rules, sets, states)
        elif room < _USUAL_ROOM or t.counters[NODES] == count:
            room *= 2
    for table in t.depths, t.actions, t.chances, t.gains:
        table.resize(t.counters[NODES], refcheck=False)
    _check_forced_moves(t, rules, states)
    count = t.counters[SETS]
    return Tree(
        rules=rules,
        depths=t.depths,
        actions=t.actions,
        chances=t.chances,
        gains=t.gains,
        states=states,
        owners=t.sets[:count, walk.OWNER].astype(np.int8),
        first_action=t.sets[: count + 1, walk.FIRST_ACTION].copy(),
        sets=sets,
    )


def _sets_listed_again(game: Any) -> Sets:
    return list_compiled_tree(ConstantSumRules(game), lambda nodes: nodes + _USUAL_ROOM).sets


def _make_room(t: Tables, room: int) -> None:
    groups = {
        NODES: (t.depths, t.actions, t.chances, t.gains),
        WAITING: (t.waiting, t.waiting_numbers, t.places),
        SETS: (t.sets,),
        walk.FORCED: (t.forced,),
        walk.CODES: (t.set_of_code, t.forced_of_code),
        ACTIONS: (t.move_codes,),
    }
    for counter, tables in groups.items():
        used = int(t.counters[counter])
        for table in tables:
            if len(table) < used + room:
                table.resize((used + room + used // 8, *table.shape[1:]), refcheck=False)


def _look_at_last_node(
    status: int, t: Tables, rules: ConstantSumRules, sets: CompiledSets, states: _Replayed
) -> None:
    """The plain rules and the plain lister raise, in their own words, if the game is at fault."""
    node = int(t.counters[NODES]) - 1
    state = sets.context.decode(t.waiting[t.counters[WAITING], [walk.TAG, walk.PAYLOAD]])
    if status == walk.OTHER_TOTAL:
        total = sum(as_pair(rules.payoffs(state)))
        if np.isnan(t.total[0]):
            t.total[0] = total
    elif status == walk.DEEP:
        t.counters[CHECKED_DEPTH] = check_line_of_play(states.line_to(node), int(t.depths[node]))
    else:
        _refuse_moves(rules, states[t.sets[t.counters[walk.FAULTY_SET], walk.FIRST_NODE]], state)


def _check_forced_moves(t: Tables, rules: ConstantSumRules, states: _Replayed) -> None:
    """Refuse a set in which a move is sometimes forced and sometimes one of several."""
    forced = t.forced[: t.counters[walk.FORCED]]
    numbers = t.set_of_code[forced[:, walk.CODE], forced[:, walk.OWNER]] - 1
    for row in np.flatnonzero(numbers >= 0):
        free, following = t.sets[numbers[row] : numbers[row] + 2]
        choices = t.move_codes[free[walk.FIRST_ACTION] : following[walk.FIRST_ACTION]]
        if forced[row, walk.FIRST_ACTION] in choices:
            nodes = free[walk.FIRST_NODE], forced[row, walk.FIRST_NODE]
            _refuse_moves(rules, states[nodes[0]], states[nodes[1]])


def _refuse_moves(rules: ConstantSumRules, first: Any, second: Any) -> NoReturn:
    lister = Lister(rules, False)
    for state in first, second:
        lister.edges(0, state, rules.moves(state))
    lister.sets.check_forced_moves()
    raise CompileError(f"compiling would change the moves of state {named(second)}")
