"""A penalty kick has no saddle point: the kicker and the keeper must both be unpredictable."""

from matrixgames import lp

# The chance of a goal, by where the ball goes and where the keeper goes.
kick = lp.PayoffMatrix(
    [
        [0.6, 0.9, 0.9],
        [0.8, 0.2, 0.8],
        [0.9, 0.9, 0.7],
    ],
    row_labels=["left", "centre", "right"],
    column_labels=["dives left", "stays", "dives right"],
)

solution = lp.solve(kick, exact=True)
print(kick, solution, sep="\n\n")

print("\nAgainst a keeper who always dives, to either side alike:")
print(lp.best_responses(kick, column_strategy={"dives left": 0.5, "dives right": 0.5}))

print("\nIf the kicker will aim right at most 30% of the time:")
print(lp.solve_constrained(kick, row_constraints=[lp.Constraint("right", at_most=0.3)], exact=True))
