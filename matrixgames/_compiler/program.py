"""Compiling some functions, and all that they reach, into one piece of machine code."""

import ctypes
import linecache
from collections.abc import Callable, Sequence, Sized
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from matrixgames._compiler import values
from matrixgames._compiler.dispatch import Dispatch
from matrixgames._compiler.emitter import (
    LINE_SHIFT,
    LOOKALIKES,
    NUMPY,
    SHARED_TEXT,
    Emitter,
    Place,
    UnsupportedError,
    Value,
)
from matrixgames._compiler.functions import Translator
from matrixgames._compiler.heap import Heap
from matrixgames._compiler.library.mappings import index_constants
from matrixgames._compiler.library.registry import INLINED
from matrixgames._compiler.operands import Routine, Worklist
from matrixgames._compiler.symbols import Symbols

_MOST_LOOPS = 2**26
ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)


class Program:
    """`addresses[i]` is that of `void entry(context, cells)`, which calls `functions[i]` with the
    first two cells and leaves its result in the first. Attributes and tables are data, not code.
    """

    def __init__(
        self,
        functions: Sequence[Callable[[Any, Any], Any]],
        examples: Sequence[Any] = (),
        *,
        spells_text: bool = False,
    ) -> None:
        """`examples` hold the classes of the arguments."""
        self._work = work = Worklist(Symbols(spells_text))
        self.symbols = work.symbols
        Heap(self.symbols, 0).encode(tuple(examples))
        self._sites: dict[str | Place, int] = {}
        entries = [self._entry(n, f) for n, f in enumerate([*functions, index_constants])]
        self._engine = _machine_code(self._module(entries))
        self.addresses = [self._engine.get_function_address(each.name) for each in entries]
        self._kinds = self._kinds_met()
        self._image = self._constants(0)[0].words
        self._memory = np.zeros(len(self._image) + 1, np.int64)
        heap, self._table, dicts = self._constants(self._memory.ctypes.data)
        self._memory[:-1] = heap.words
        context, cells = self.context(2**20), np.array([*dicts, 0, 0])
        ENTRY(self.addresses.pop())(context.ctypes.data, cells.ctypes.data)
        if cells[0] == values.FAULT:
            raise UnsupportedError("a dict or a set has a key that cannot be compiled")

    def _entry(self, number: int, function: Any) -> Emitter:
        emit = Emitter(f"body{number}", 2, self._sites)
        emit.do(f"store i64 {_MOST_LOOPS}, ptr {emit.context(values.LOOPS_LEFT)}")
        emit.finish(Dispatch(self._work, emit).known(function, emit.parameters))
        return emit

    def _module(self, entries: list[Emitter]) -> str:
        """In rounds: code brings constants, which bring classes, whose methods are more code."""
        work, written, extent = self._work, list[Emitter](), None
        translated = 0
        while extent != (extent := self._extent()):
            while translated < len(work.routines):
                written += self._translate(list(work.routines.values())[translated])
                translated += 1
            self._constants(0)
            dispatchers: list[Emitter] = []
            while len(dispatchers) < len(work.dispatchers):
                name, count, body = list(work.dispatchers.values())[len(dispatchers)]
                dispatchers.append(emit := Emitter(name, count, self._sites))
                emit.finish(body(emit))
        functions = [*entries, *written, *dispatchers]
        declarations = sorted({line for emit in functions for line in emit.declarations})
        texts = [emit.text() for emit in functions]
        for emit in entries:
            texts.append(_ENTRY_TEXT.format(body=emit.name))
            emit.name += ".entry"
        if any(own.python is np.ndarray for own in work.symbols.classes.by_key.values()):
            work.symbols.lookalikes.add(NUMPY)
        flags = [
            f"@{name} = internal constant i1 {int(name in work.symbols.lookalikes)}"
            for name in LOOKALIKES
        ]
        return "\n".join([SHARED_TEXT, *flags, *declarations, *texts])

    def _extent(self) -> list[int]:
        work, symbols = self._work, self.symbols
        growing: tuple[Sized, ...] = (
            work.routines,
            work.constants,
            symbols.atoms,
            symbols.functions,
            symbols.attributes,
        )
        return [*map(len, growing), *(len(own.fields) for own in symbols.classes.by_key.values())]

    def _translate(self, routine: Routine) -> list[Emitter]:
        emit = Emitter(routine.name, len(routine.signature.parameters), self._sites)
        emit.is_inlined = routine.code in INLINED
        translator = Translator(self._work, emit, routine)
        translator.translate()
        if not translator.is_generator:
            return [emit]
        # Calling a generator function only makes its frame.
        key = values.GENERATOR | (len(self._work.generators) << values.CLASS_SHIFT)
        emit.name = self._work.generators[key] = f"{routine.name}.resume"
        maker = Emitter(routine.name, len(emit.parameters), self._sites)
        emit.parameters = []
        frame = maker.allocate(translator.cell_count)
        for place, value in enumerate([Value(0, "%closure"), *maker.parameters]):
            maker.store(maker.cell(frame, place), value)
        maker.finish(Value(key, frame))
        return [emit, maker]

    def _constants(self, base: int) -> tuple[Heap, int, tuple[int, int]]:
        heap = Heap(self.symbols, base)
        table = heap.add_cells([heap.encode(thing) for _, thing in self._work.constants.values()])
        return heap, table[1], heap.add_cells(heap.tables)

    def reaches(self, function: Any) -> bool:
        return function in self._work.routines

    def _kinds_met(self) -> int:
        return len(self.symbols.classes.by_key) + len(self.symbols.lookalikes)

    def knows_all_classes(self) -> bool:
        """False once `symbols` has met a class that the code was not written for."""
        return self._kinds_met() == self._kinds

    def is_current(self) -> bool:
        """Are the globals, attributes and tables that it read still the same?"""
        unchanged = all(
            (now := fetch()) is then or (type(now) is type(then) and callable(now) and now == then)
            for fetch, then in self._work.reads
        )
        return unchanged and self.knows_all_classes() and self._constants(0)[0].words == self._image

    def context(self, workspace_bytes: int, own_words: int = values.CONTEXT_WORDS) -> Any:
        """A thread's context, with its workspace after `own_words`. Unused pages cost nothing."""
        words = np.empty(own_words + workspace_bytes // 8, np.int64)
        words[:own_words] = 0
        words[values.TOP] = words[values.BOTTOM] = words.ctypes.data + 8 * own_words
        words[values.CEILING] = words[values.BOTTOM] + workspace_bytes
        words[values.CONSTANTS] = self._table
        return words

    def explain(self, fault: int) -> tuple[str | None, str]:
        """From a fault's payload: where in the user's code it happened, and why."""
        sites: list[Any] = [None, *self._sites]
        place, reason = (sites[number] for number in divmod(fault, 1 << LINE_SHIFT))
        if place is None:
            return None, reason
        source = linecache.getline(place.file, place.line).strip()
        where = f"{place.function}, line {place.line} of {Path(place.file).name}"
        return f"{where} (`{source}`)" if source else where, reason


_ENTRY_TEXT = """
define void @{body}.entry(ptr %context, ptr %cells) nounwind {{
  %given = load [4 x i64], ptr %cells
  %a = extractvalue [4 x i64] %given, 0
  %b = extractvalue [4 x i64] %given, 1
  %c = extractvalue [4 x i64] %given, 2
  %d = extractvalue [4 x i64] %given, 3
  %result = call {{i64, i64}} @{body}(ptr %context, i64 0, i64 0, i64 %a, i64 %b, i64 %c, i64 %d)
  store {{i64, i64}} %result, ptr %cells
  ret void
}}"""


@lru_cache(maxsize=32)
def _machine_code(text: str) -> Any:
    """The same class with other numbers gives the same text."""
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=2,
        jit=True,
    )
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(target, tuning)
    builder.getModulePassManager().run(module, builder)
    engine = llvm.create_mcjit_compiler(module, target)
    engine.finalize_object()
    return engine
