"""Find the value of every move in a position of the standard token game."""

from matrixgames import search
from matrixgames.games import TokenGame

game = TokenGame()
state = game.position("A-I:2 B-II:3 C-III:2 A-II:1 D-IV:3 C-I:2 B-IV:2 D-III:3")
print(state, end="\n\n")

moves = search.analyze(game, state)
print("The five best of", len(moves), "moves:")
for found in moves[:5]:
    print(f"  {found.move}  {found.value}")

print("\nBest play:", *moves[0].line)
for move in moves[0].line:
    state = game.play(state, move)
print(state, game.equilibrium(state), sep="\n\n")
