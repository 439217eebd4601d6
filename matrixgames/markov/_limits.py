"""The limit that chains and the generic solver share, importable without NumPy."""

MAX_STATES = 10_000_000
