"""The exceptions. Those about input are `ValueError`s too."""

__all__ = [
    "CompileError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "MatrixGamesError",
    "MissingExtraError",
    "SolverError",
    "StorageError",
    "TooLargeError",
]


class MatrixGamesError(Exception):
    """The base of every error that the library raises."""


class InputError(MatrixGamesError, ValueError):
    """An argument, a game or a file's content cannot be used; the message says why."""


class MalformedMoveError(InputError):
    """Text that does not spell a move."""


class IllegalMoveError(InputError):
    """A well-formed move that the rules forbid in this position."""


class TooLargeError(InputError):
    """The input is past a stated limit, or the job would not fit this machine."""


class CompileError(InputError):
    """Rules that work in Python cannot run as machine code; the message names the line."""


class StorageError(MatrixGamesError):
    """A file cannot be written, or a stored one is missing, damaged, in use or for another game."""


class SolverError(MatrixGamesError):
    """No answer could be certified, so none is returned."""


class MissingExtraError(MatrixGamesError, ImportError):
    """An optional dependency is not installed."""
