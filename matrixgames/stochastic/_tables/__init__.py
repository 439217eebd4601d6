"""The compiled, staged solvers of Ur and two-player Ludo, and their table files."""
