"""The moose hunt: the exact odds, the length of a game, and the fairest start."""

from matrixgames import markov
from matrixgames.games import MooseHunt

chain = markov.Chain.from_game(MooseHunt())
result = chain.absorption(exact=True)
print(result, end="\n\n")
for throws, chance in enumerate(result.length_distribution()):
    if chance:
        print(f"ends on throw {throws}: {chance}")

print("\nThe hunter's chance, by where the moose starts:")
for start in range(2, 12):
    hunter, _ = markov.Chain.from_game(MooseHunt(moose=start)).absorption().payoffs
    print(f"{start:2}  {hunter:.4f}")

print()
print(chain.simulate(games=100_000, seed=1))
