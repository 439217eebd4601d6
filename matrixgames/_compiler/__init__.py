"""Plain Python as machine code, for the rules that users write.

Numba wants one static type for each variable, and so refuses most rules as people write them.
Here every value carries its type at run time (`values`), each bytecode becomes a few LLVM
instructions with a fast path for whole numbers (`flow`, `operators`), and the built-in types
are written in Python and compiled along (`library`). Whatever would not give Python's result is a
*fault*: the code stops, and says where and why. `program.Program` is the way in.
"""
