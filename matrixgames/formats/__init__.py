"""Payoff tables to and from files."""

from matrixgames.formats._read import parse, read
from matrixgames.formats._write import render, write

__all__ = ["parse", "read", "render", "write"]
