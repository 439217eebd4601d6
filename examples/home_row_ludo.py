"""Home-row Ludo: from ten states to 3,240,000."""

from matrixgames import markov
from matrixgames.games import HomeRowLudo

print("One peg each: red's chance in each of the ten states")
for state, chance in markov.Chain.from_game(HomeRowLudo(2, 1)).values(exact=True).items():
    print(f"  {state!s:24}{chance}")

red, _ = markov.Chain.from_game(HomeRowLudo(2, 4)).absorption(exact=True).payoffs
print(f"\nFour pegs each, 1,800 states: red wins with chance {red}")

print("\nFour colours, from one player's finishing time:")
print(markov.home_row_odds(HomeRowLudo(4, 4)))
