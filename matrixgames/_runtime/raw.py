"""Memory and functions at raw addresses, for one thread. Kernels only; nothing is checked."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.registry import cpu_target

from matrixgames._runtime.atomics import word_pointer
from matrixgames._runtime.intrinsics import POINTER, WORD, append, instruction
from matrixgames._runtime.jit import COMPILING, kernel, needs_compiler

Function = TypeVar("Function", bound=Callable[..., Any])

_int = types.int64
_TYPES = {int: _int, float: types.float64, bool: types.boolean, None: types.none}


def word_kernel(function: Function) -> Function:
    """A kernel on numbers, tuples and records, which allocates nothing and may call itself.

    Its types are those of its annotations, a record's being `Annotated[Any, dtype]`. So it is
    compiled once, whatever literals it is passed.
    """

    def numba_type(annotation: Any) -> Any:
        if get_origin(annotation) is Annotated:
            return from_dtype(get_args(annotation)[1])
        parts = list(map(numba_type, get_args(annotation)))
        return types.Tuple(parts) if parts else _TYPES[annotation]

    dispatcher: Any = kernel(_nrt=False)(function)
    if COMPILING:
        *arguments, result = map(numba_type, function.__annotations__.values())
        compile_for = dispatcher.compile
        dispatcher.compile = lambda _=None: compile_for(result(*arguments))
    return cast(Function, dispatcher)


def record_reader(dtype: Any) -> Callable[[int], Any]:
    """A function that gives the record at an address."""
    kind = from_dtype(dtype)

    def emit(builder: Any, address: Any) -> Any:
        return builder.inttoptr(address, cpu_target.target_context.get_value_type(kind))

    @instruction(kind(_int), emit)
    def record_at(address: int) -> Any:
        needs_compiler()

    return record_at


def _emit_load(builder: Any, address: Any, index: Any) -> Any:
    return builder.load(word_pointer(builder, address, index), typ=WORD)


def _emit_store(builder: Any, address: Any, index: Any, word: Any) -> None:
    append(builder, ir.StoreInstr, word, word_pointer(builder, address, index)).align = 8


def emit_call(builder: Any, function: Any, *words: Any, result: Any = ir.VoidType()) -> Any:  # noqa: B008
    """Call the C function at an address."""
    kind = ir.FunctionType(result, [WORD] * len(words))
    pointer = builder.inttoptr(function, POINTER)  # opaque, so llvmlite must be told its kind
    callee = SimpleNamespace(type=POINTER, function_type=kind, get_reference=pointer.get_reference)
    return builder.call(callee, words)


def _emit_resize(builder: Any, address: Any, count: Any) -> Any:
    kind = ir.FunctionType(POINTER, [POINTER, WORD])
    realloc = cgutils.get_or_insert_function(builder.module, kind, "realloc")
    moved = builder.call(realloc, [builder.inttoptr(address, POINTER), builder.mul(count, WORD(8))])
    return append(builder, ir.CastInstr, "ptrtoint", moved, WORD)


def _emit_free(builder: Any, address: Any) -> None:
    free = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(ir.VoidType(), [POINTER]), "free"
    )
    builder.call(free, [builder.inttoptr(address, POINTER)])


@instruction(_int(_int, _int), _emit_load)
def load(address: int, index: int) -> int:
    """The 64-bit word that is `index` words after the address."""
    needs_compiler()


@instruction(types.none(_int, _int, _int), _emit_store)
def store(address: int, index: int, word: int) -> None:
    needs_compiler()


@instruction(types.none(_int, _int, _int), emit_call)
def call(function: int, first: int, second: int) -> None:
    needs_compiler()


@instruction(types.float64(_int, _int, _int, _int), partial(emit_call, result=ir.DoubleType()))
def call_for_float(function: int, first: int, second: int, third: int) -> float:
    needs_compiler()


@instruction(_int(_int, _int), _emit_resize)
def resize(address: int, count: int) -> int:
    """C's `realloc`, to `count` words. 0 is no memory."""
    needs_compiler()


@instruction(types.none(_int), _emit_free)
def free(address: int) -> None:
    needs_compiler()


@instruction(types.voidptr(_int), lambda b, address: b.inttoptr(address, cgutils.voidptr_t))
def pointer(address: int) -> object:
    """For `numba.carray`."""
    needs_compiler()
