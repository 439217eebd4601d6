"""Ludo on the 40-square track: best play, a chain without choices, and the real game simulated."""

from matrixgames import stochastic
from matrixgames.games import Ludo

print(stochastic.solve(Ludo(players=2, pegs=2)), end="\n\n")
print(stochastic.ludo_chances(Ludo(players=3, pegs=1)), end="\n\n")

strategies = ["careful", "hunter", "front", "random"]
print(stochastic.simulate_ludo(Ludo(players=4, pegs=4), strategies, games=20_000, seed=1))
