"""A function's bytecode, with the differences between Python's versions ironed out."""

import dis
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

_IDLE = {
    *("NOP", "RESUME", "PRECALL", "EXTENDED_ARG", "NOT_TAKEN", "CACHE"),
    *("DELETE_FAST", "DELETE_DEREF"),
}
_RENAMED = {
    **dict.fromkeys(["LOAD_FAST_CHECK", "LOAD_FAST_BORROW", "LOAD_CLOSURE"], "LOAD_FAST"),
    **dict.fromkeys(["JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"], "JUMP"),
    **{"LOAD_FAST_AND_CLEAR": "LOAD_FAST", "LOAD_SMALL_INT": "LOAD_CONST", "POP_ITER": "POP_TOP"},
    **{"INTRINSIC_LIST_TO_TUPLE": "LIST_TO_TUPLE", "INTRINSIC_UNARY_POSITIVE": "UNARY_POSITIVE"},
}
_PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
_COMMON_CONSTANTS = {0: AssertionError, 1: NotImplementedError}
"""The others, such as `any`, only select a shortcut. None selects the plain call."""
JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Instruction(NamedTuple):
    name: str
    number: int
    """The argument as it is stored: a count, flags, or a variable's slot."""
    meaning: Any
    """The argument as a constant, a name, an operator, or the place of a jump's target."""
    line: int
    is_jump: bool = False


def instructions(code: CodeType) -> list[Instruction]:
    listed, places, line = list[Instruction](), {}, code.co_firstlineno
    for raw in dis.get_instructions(code):
        places[raw.offset] = len(listed)
        line = (raw.positions and raw.positions.lineno) or line
        for name, number, meaning in _plain_steps(raw, code):
            if name == "SET_FUNCTION_ATTRIBUTE":  # as one more flag of the MAKE_FUNCTION before it
                listed[-1] = listed[-1]._replace(number=listed[-1].number | number)
            else:
                listed.append(Instruction(name, number, meaning, line, raw.opcode in JUMPS))
    return [
        step._replace(meaning=places[step.meaning]) if step.is_jump else step for step in listed
    ]


def _plain_steps(raw: dis.Instruction, code: CodeType) -> Iterator[tuple[str, int, Any]]:
    name, number, meaning = raw.opname, raw.arg or 0, raw.argval
    name = raw.argrepr if name == "CALL_INTRINSIC_1" else name
    name = _RENAMED.get(name, name).replace("_FORWARD", "").replace("_BACKWARD", "")
    if name in _PAIRS:
        yield from zip(_PAIRS[name], divmod(number, 16), meaning, strict=True)
    elif name == "RETURN_CONST":
        yield from [("LOAD_CONST", 0, meaning), ("RETURN_VALUE", 0, None)]
    elif name == "END_FOR":
        yield from [("POP_TOP", 0, None)] * (2 if sys.version_info < (3, 13) else 1)
    elif name == "END_SEND":
        yield from [("SWAP", 2, None), ("POP_TOP", 0, None)]
    elif name in ("BINARY_SLICE", "STORE_SLICE"):
        yield from [("BUILD_SLICE", 2, None), (name.replace("SLICE", "SUBSCR"), 0, None)]
    elif name == "BINARY_OP":
        yield "BINARY_SUBSCR" if raw.argrepr == "[]" else name, 0, raw.argrepr
    elif name in ("FORMAT_VALUE", "CONVERT_VALUE"):  # 1 stands for `!s`
        yield "FORMAT_SIMPLE" if number <= 1 else "FORMAT_WITH_SPEC", 0, None
    elif name == "KW_NAMES":
        yield name, 0, code.co_consts[number]
    elif name == "LOAD_ATTR" and sys.version_info >= (3, 12) and number & 1:
        yield "LOAD_METHOD", 0, meaning
    elif name in ("LOAD_ASSERTION_ERROR", "LOAD_COMMON_CONSTANT"):
        yield "LOAD_CONST", 0, _COMMON_CONSTANTS.get(number)
    elif name not in _IDLE:
        yield name, number, meaning
