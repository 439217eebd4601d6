"""How compiled rules can fail."""

from matrixgames.errors import InputError


class CompileError(InputError):
    """The rules work in Python, but not as machine code."""


class OutgrownError(Exception):
    """Its argument is a state that does not fit the layout. It never reaches the user."""
