"""Solving a race game of two players in stages, and the files that keep its table."""
