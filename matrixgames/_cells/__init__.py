"""Saved or pasted tables as grids of text cells, with their labels and numbers."""
