"""Monte Carlo chess: strategy is worth nothing, until one rule changes. Needs the chess extra."""

from matrixgames import markov, stochastic
from matrixgames.games import Gladiators, MonteCarloChess

game = MonteCarloChess(powers={"white queen": 20})
print(stochastic.fair_value(game), end="\n\n")
print(stochastic.check_fairness(game, games=1, seed=1), end="\n\n")

policy = [game.strategy("bully"), game.strategy("aggressive")]
print("Bully against aggressive:", markov.simulate(game, policy, games=40, seed=1).payoffs[0])

gladiators = stochastic.solve(Gladiators([1, 3, 5], [2, 9]), exact=True)
print("Gladiators 1, 3, 5 beat 2, 9, by the generic solver:", gladiators.value())

for level_up in (True, False):
    ending = MonteCarloChess("8/8/8/2pk4/3K4/8/8/8 w", quiet_turns=1, level_up=level_up)
    values = stochastic.solve(ending, exact=True).move_values()
    print(f"\nKing against king and pawn, level_up={level_up}:")
    print(", ".join(f"{move} {value}" for move, value in values.items()))
