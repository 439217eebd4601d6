"""Just the value of a game, in Python and in compiled code."""
