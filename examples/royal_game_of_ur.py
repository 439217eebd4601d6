"""Solve the Royal Game of Ur with three pieces, and ask the table for advice."""

from matrixgames import stochastic
from matrixgames.games import Ur

game = Ur(pieces=3)
solution = stochastic.solve(game)
print(solution, end="\n\n")

state = game.position(first=[3, 9], second=[11], roll=2)
print(state)
for move, chance in solution.move_chances(state).items():
    print(f"{move!s:>5} wins {chance:.2%}")

print("\nThe full game would take:")
print(stochastic.table_cost(Ur()))
