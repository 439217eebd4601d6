"""Morton Davis's textbook table has a saddle point, so neither player needs to mix."""

from matrixgames import lp

TABLE = [
    [5, -2, 1],
    [6, 4, 2],
    [0, 7, -1],
]

print("maximin:", lp.maximin(TABLE, exact=True).value)
print("minimax:", lp.minimax(TABLE, exact=True).value)
print("saddle points (row, column):", lp.saddle_points(TABLE))
print()
print(lp.explain(TABLE))
