"""Limits that other packages state too, importable without NumPy."""

MAX_STATES = 10_000_000
MAX_LENGTH = 1_000_000
MOST_NUMBERED_STATES = 2**31 - 1


class OutgrownError(Exception):
    """Its argument is a compiled game's state that does not fit the packing. No user sees it."""
