"""The deck that wins most often need not be the one to play."""

import numpy as np

from matrixgames import matchups

# Swarm crushes the two weak decks, and loses narrowly to each of the three strong ones.
decks = ["Owl", "Fox", "Elk", "Swarm", "Snail", "Slug"]
chances = {
    ("Owl", "Fox"): 0.6,
    ("Fox", "Elk"): 0.7,
    ("Elk", "Owl"): 0.65,
    ("Snail", "Slug"): 0.5,
    **{(strong, "Swarm"): 0.57 for strong in decks[:3]},
    **{(strong, weak): 0.6 for strong in decks[:3] for weak in decks[4:]},
    **{("Swarm", weak): 0.95 for weak in decks[4:]},
}
generator = np.random.default_rng(0)
log = [
    (a, b) if generator.random() < chance else (b, a)
    for (a, b), chance in chances.items()
    for _ in range(500)
]

result = matchups.rate(log, seed=0)
print(result)

best, rate = next(iter(result.against(decks).items()))
print(f"\nAgainst all decks alike, {best} is best: it wins {rate:.0%}.")
print(f"Against the equilibrium it wins {result.ratings[best]:.0%}.")
