"""Solving token games with the compiled engine: exact values, limits, the book, checkpoints."""
