"""Limits that other packages state too, importable without NumPy."""

MAX_STATES = 10_000_000
MAX_LENGTH = 1_000_000
MOST_NUMBERED_STATES = 2**31 - 1
MOST_PLAYERS = 127
MOST_CHOICES = 2**15 - 1


class OutgrownError(Exception):
    """Its argument is a compiled game's state that its machine cannot take. No user sees it."""
