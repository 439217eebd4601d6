"""Building and solving programs alike on PuLP 3.3 and 4. Slow to import: do so on use."""

from collections.abc import Iterator, Sequence
from typing import Any

import highspy
import pulp
from scipy import sparse


def add_variable(problem: Any, name: str, *limits: Any, **options: Any) -> Any:
    # PuLP 3.3.0 has only the constructor, and PuLP 4 only the method.
    create = getattr(problem, "add_variable", pulp.LpVariable)
    return create(name, *limits, **options)


def dual(problem: Any, name: str) -> float:
    """The dual value of a constraint in a solved problem."""
    if hasattr(problem, "get_constraint_by_name"):
        return float(problem.get_constraint_by_name(name).pi)
    return float(problem.constraints[name].pi)


def pulp_rows(matrix: Any, variables: Sequence[Any]) -> Iterator[Any]:
    """Each row of the matrix times the variables."""
    rows = sparse.csr_array(matrix)
    for start, end in zip(rows.indptr, rows.indptr[1:], strict=False):
        terms = zip(rows.indices[start:end].tolist(), rows.data[start:end].tolist(), strict=True)
        yield pulp.lpSum([factor * variables[j] for j, factor in terms])


def run_pulp(problem: Any, **options: Any) -> bool:
    """Was an optimum found? HiGHS is asked: PuLP 3 and 4 report that in different ways."""
    problem.solve(pulp.HiGHS(msg=False, **options))
    return bool(problem.solverModel.getModelStatus() == highspy.HighsModelStatus.kOptimal)
