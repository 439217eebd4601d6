"""Programs for other solvers: HiGHS, SciPy, cvxpy and PuLP."""
