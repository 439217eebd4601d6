"""A game's machine code, checked against its Python on sampled play."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from matrixgames._compiler import values
from matrixgames._compiler.emitter import NEEDS_SPELLING, UnsupportedError
from matrixgames._compiler.heap import Heap
from matrixgames._compiler.library.arrays import matrix_value
from matrixgames._compiler.program import ENTRY, Program
from matrixgames._model import context as words
from matrixgames._model.entries import Entries
from matrixgames._model.graph import Indices
from matrixgames._model.layout import Layout
from matrixgames._model.limits import OutgrownError
from matrixgames._model.protocol import hashable_state
from matrixgames._model.rules import ConstantSumRules, Rules, place_of
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import plain_number
from matrixgames.errors import CompileError, TooLargeError
from matrixgames.game import BOTH

_JOBS = ("moves", "player", "outcomes", "payoffs", "move_payoff", "information_set", "function")
_WORKSPACE_BYTES = 2**26
_SAMPLED_STATES, _LONGEST_SAMPLED_GAME, _SAMPLED_MOVES = 300, 120, 4
_SAMPLED_FROM_A_NEW_STATE = 30


def sample_play(rules: Rules, start: Any, count: int = _SAMPLED_STATES) -> list[Any]:
    """The states of some seeded games, in which every move and every outcome is equally likely."""
    rng, met, state, length = random.Random(0), {start: None}, start, 0
    for _ in range(count):
        moves = rules.moves(state)
        if not moves or length == _LONGEST_SAMPLED_GAME:
            state, length = start, 0
            continue
        state, length = rng.choice(rules.outcomes(state, rng.choice(moves)))[0], length + 1
        met[state] = None
    return list(met)


class Code:
    """The rules, and one more function of a state if that is given."""

    def __init__(
        self,
        rules: Rules,
        function: Callable[[Any], Any] | None,
        examples: Sequence[Any],
        spells_text: bool = False,
    ) -> None:
        self.rules, self.function, self.needs_spelling = rules, function, spells_text
        has = [True] * 4 + [rules.has_move_payoff, rules.has_information_sets, function is not None]
        entries = Entries(rules.game, function)
        names = [name for name, is_there in zip(_JOBS, has, strict=True) if is_there]
        try:
            self.program = Program(
                [getattr(entries, f"call_{name}") for name in names],
                examples,
                spells_text=spells_text,
            )
        except UnsupportedError as error:
            raise CompileError(f"cannot compile the rules: {error}") from None
        addresses = dict(zip(names, self.program.addresses, strict=True))
        self.addresses = [addresses.get(name, 0) for name in _JOBS]
        self.matrix_solver = 0
        if self.program.reaches(matrix_value):
            from matrixgames._model.matrix_leaves import ADDRESS

            self.matrix_solver = ADDRESS

    def is_enough(self) -> bool:
        """For all that has been met since it was written."""
        program = self.program
        return program.knows_all_classes() and program.symbols.spells_text == self.needs_spelling

    def in_python(self, job: int, state: Any, other: Any) -> Any:
        """What the job gives by the checked rules, which raise if the game is at fault."""
        rules = self.rules
        if job == words.PLAYER:
            return rules.game.player(state)
        if job == words.APPLY:
            return self.function(state)  # type: ignore[misc]
        method = getattr(rules, _JOBS[job])
        return method(state) if job in (words.MOVES, words.PAYOFFS) else method(state, other)

    def jobs(self, state: Any) -> Iterator[tuple[int, Any]]:
        """What to check at a state: each job, with its second argument."""
        moves = self.rules.moves(state)
        yield words.MOVES, 0
        if not moves:
            yield words.PAYOFFS, 0
            return
        for move in moves[:: -(-len(moves) // _SAMPLED_MOVES)]:
            yield words.OUTCOMES, move
            if self.rules.has_move_payoff:
                yield words.MOVE_PAYOFF, move
        if len(moves) > 1:
            player = self.rules.given_player(state)
            yield words.PLAYER, 0
            choosers = (0, 1) if player == BOTH else (player,)
            if self.rules.has_information_sets:
                yield from ((words.INFORMATION_SET, chooser) for chooser in choosers)


class Machine:
    """The code, with a layout that fits the examples."""

    def __init__(self, code: Code, examples: Sequence[Any]) -> None:
        self.code, self.symbols, self._examples = code, code.program.symbols, examples
        self._layout = Layout(examples, self.symbols)
        self.width, self.may_repeat = self._layout.width, self._layout.may_repeat
        self.pack, self.unpack = self._layout.pack, self._layout.unpack

    def admit(self, state: Any) -> None:
        """A state from the caller may not fit, or may hold what the code was not written for."""
        self.pack(state)
        Heap(self.symbols, 0).encode(state)
        if not self.code.is_enough():
            raise OutgrownError(state)

    def widened(self, state: Any) -> "Machine":
        """One that also packs this state, and can run its rules."""
        new = sample_play(self.code.rules, state, _SAMPLED_FROM_A_NEW_STATE)
        return checked_machine(self.code, [*self._examples, *new], new)

    def context(self, workspace_bytes: int = _WORKSPACE_BYTES) -> "Context":
        return Context(self, self._layout.table, workspace_bytes)

    def check_against_python(self, states: Sequence[Any]) -> None:
        context, code = self.context(), self.code
        for state in states:
            self._check_function(context, state)
            kept = self.unpack(self.pack(state))
            for job, other in code.jobs(state):
                expected, found = code.in_python(job, state, other), context.call(job, kept, other)
                if job == words.OUTCOMES:
                    found = [tuple(pair) for pair in found if pair[1]]
                if job in (words.MOVES, words.PAYOFFS):
                    expected, found = list(expected), list(found)
                if expected != found:
                    raise _difference(job, state, expected, found)

    def _check_function(self, context: "Context", state: Any) -> None:
        """Where it gives a number: it need not be meant for every state."""
        if self.code.function is None or not self.code.rules.moves(state):
            return
        try:
            expected = self.code.function(state)
        except Exception:
            return
        if plain_number(expected) is not None and expected != (
            found := context.call(words.APPLY, state, 0)
        ):
            raise _difference(words.APPLY, state, expected, found)


def checked_machine(code: Code, examples: Sequence[Any], unchecked: Sequence[Any]) -> Machine:
    """With this code if that will do. Text is spelled out only once a rule turns out to need it."""
    while True:
        machine = Machine(code, examples)
        with suppress(OutgrownError):
            if code.is_enough():
                machine.check_against_python(unchecked)
                return machine
        code, unchecked = Code(code.rules, code.function, examples, code.needs_spelling), examples


def _difference(job: int, state: Any, expected: Any, found: Any) -> CompileError:
    return CompileError(
        f"compiling would change the game: in state {named(state)}, {_JOBS[job]} gives "
        f"{named(expected)} in Python and {named(found)} as machine code; write it more plainly, "
        "from its arguments and constants alone"
    )


class Context:
    """One thread's workspace. Kernels take its `address`, and this object must outlive them."""

    def __init__(self, machine: Machine, layout: Indices, workspace_bytes: int) -> None:
        self._machine, self._code = machine, machine.code
        margin = values.CELL_BYTES * (64 * machine.width + len(layout))  # see native.unpack_at
        self._words = self._code.program.context(workspace_bytes + margin, words.WORDS)
        self._words[values.CEILING] -= margin
        self._words[values.MATRIX_SOLVER] = self._code.matrix_solver
        self._words[words.ENTRIES : words.LAYOUT] = self._code.addresses
        self._words[words.LAYOUT] = layout.ctypes.data
        self.address: int = self._words.ctypes.data

    def decode(self, value: Sequence[int]) -> Any:
        return self._machine.symbols.decode(*map(int, value))

    def clear(self) -> None:
        """Free the whole workspace."""
        self._words[values.TOP] = self._words[values.BOTTOM]

    def call(self, job: int, state: Any, other: Any) -> Any:
        """One method, from Python. It frees the whole workspace."""
        own, bottom = self._words, int(self._words[values.BOTTOM])
        heap = Heap(self._machine.symbols, bottom)
        cells = [*heap.encode(state), *heap.encode(other)]
        own[words.WORDS :][: len(heap.words)] = heap.words
        own[values.TOP] = bottom + 8 * len(heap.words)
        own[words.ARGUMENTS : words.WORDS] = cells
        ENTRY(self._code.addresses[job])(self.address, self.address + 8 * words.ARGUMENTS)
        if own[words.ARGUMENTS] == values.FAULT:
            own[words.FAULT] = own[words.ARGUMENTS + 1]
            raise self._refusal(job, state)
        return self.decode(own[words.ARGUMENTS :][:2])

    def check(self) -> None:
        """Raise for the fault that a kernel met, if there was one: as plain Python would, if so."""
        job = int(self._words[words.FAILED]) - 1
        if job < 0:
            return
        state, other = (self.decode(self._words[words.FAILED_WITH + n :][:2]) for n in (0, 2))
        rules = self._code.rules
        if job == words.PACK:
            raise OutgrownError(hashable_state(state))
        if job == words.CATALOGUE:
            raise TooLargeError(
                f"memory ran out, or {named(state)} holds what is neither a number nor a tuple"
            )
        if job == words.TABLE:
            rules.table(state, rules.moves(state))
        elif job == words.PLAYER and not self._words[words.FAULT]:
            ConstantSumRules(rules.game).player(state)
        elif not self._words[words.FAULT] or self._words[values.LOOPS_LEFT] > 0:
            self._code.in_python(job, state, other)
        raise self._refusal(job, state)

    def _refusal(self, job: int, state: Any) -> Exception:
        where, reason = None, "its result is not of a kind that compiled code takes"
        if self._words[words.FAULT]:
            where, reason = self._code.program.explain(int(self._words[words.FAULT]))
        if reason == NEEDS_SPELLING:
            self._code.needs_spelling = True
            return OutgrownError(state)
        method = (
            _JOBS[job] if job < words.APPLY else "moves" if job > words.APPLY else "the function"
        )
        return CompileError(f"cannot compile {where or method}: {reason} ({place_of(state)})")
