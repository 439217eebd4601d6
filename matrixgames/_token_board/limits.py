"""The largest game. `_tokens/engine/scores.py` shows that the engine is exact up to it."""

MAX_SIDE = 6
MAX_TOKENS = 64
