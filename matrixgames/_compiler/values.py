"""How machine code holds a Python value: a tag and a payload, 64 bits each, together one cell.

    tag bits 0-3     the kind
    tag bits 4-15    which class or function; with the kind, the value's *key*
    tag bits 16-31   a range's step
    tag bits 32-63   the length of a tuple, a record or a range

The payload is the number itself, an atom's number, or the address of the value's cells.
"""

INT, BOOL, FLOAT = 0, 1, 2
ATOM = 3
"""None, a member of an enum, or text in a program that only compares text. Equal atoms have one
payload: a member of an enum of text has its text's, and is told apart by the class in its key."""
TUPLE = 4
RECORD = 5
"""A frozen dataclass, a frozenset, or text in a program that spells it out."""
LIST = 6
"""Its first cell is a tuple of its items."""
RANGE, GENERATOR, OBJECT, FUNCTION = 7, 8, 9, 10
OPAQUE = 11
"""An unset variable, or a constant that has no machine form. Any use of it is a fault."""
EXHAUSTED, FAULT = 12, 13
"""What a finished generator and a failed function return. A fault's payload numbers its reason,
and from bit 32 on the innermost line of the user's code that it has passed."""

KIND_MASK, KEY_MASK = 0xF, 0xFFFF
CLASS_SHIFT, STEP_SHIFT, LENGTH_SHIFT = 4, 16, 32
FRACTION = OBJECT | (1 << CLASS_SHIFT)
"""Its cells are the numerator and the denominator."""
NONE, EMPTY_TEXT = 0, 1
"""The atoms that are false."""
CELL_BYTES = 16

# A thread's context is a row of words. Values are made in its workspace, from the bottom up.
TOP, BOTTOM, CEILING, CONSTANTS, LOOPS_LEFT, MATRIX_SOLVER, CONTEXT_WORDS = range(7)
