"""The simplex method in floats, for small games, and how their answers allow for rounding."""
