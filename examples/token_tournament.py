"""Try your own token player against the engine, and review a game that it played."""

from matrixgames import search
from matrixgames.games import TokenGame

game = TokenGame(3, 3, 9)


def two_at_a_time(state):
    return max(game.moves(state), key=lambda move: move.amount == 2)


players = {"mine": two_at_a_time, "random": "random", "engine": search.Limit(nodes=50_000)}
result = search.tournament(game, players, games=10, seed=1)
print(result, end="\n\n")
print(search.review(game, result.matches["mine", "engine"].records[0]))
