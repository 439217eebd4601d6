"""Probabilities and payoffs as users give them, checked, as floats and as exact numbers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from matrixgames._model.graph import LEAST_CHANCE, Graph
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import Given, as_decimal, as_simple_fraction, plain_number
from matrixgames.errors import InputError

SUM_SLACK = 1e-9
"""How far from 1 the probabilities of a move may sum, for the rounding of floats."""
CONSTANT_SUM_SLACK = 1e-9
"""How far the sums of two endings' payoffs may differ, as a share of the largest number."""


def probability(given: object) -> Given | None:
    number = plain_number(given)
    return number if number is not None and 0 <= number <= 1 + SUM_SLACK else None


def float_chance(chance: Given) -> float:
    return max(float(chance), LEAST_CHANCE) if chance else 0.0


def bad_probability(given: object, where: str) -> InputError:
    number = plain_number(given)
    problem = "not a number" if number is None else "negative" if number < 0 else "above 1"
    shown = named(given) if number is None else number
    return InputError(f"a probability {where} is {shown}, which is {problem}")


def bad_sum(total: object, where: str, advice: str = "") -> InputError:
    return InputError(f"the probabilities {where} sum to {total}, not 1{advice}")


def exact_distribution(chances: Sequence[Any], where: Callable[[], str]) -> list[Fraction]:
    if len(chances) == 1:
        return [Fraction(1)]
    for reading in (as_simple_fraction, as_decimal):
        exact = [reading(chance) for chance in chances]
        if sum(exact) == 1:
            return exact
    total = sum(exact)
    shown = f"1 {'+' if total > 1 else '-'} {float(abs(total - 1)):.2g}"
    raise bad_sum(shown, where(), "; an exact answer needs exact fractions, such as 1/3")


def exact_chances(graph: Graph) -> list[Any]:
    """Each edge's probability as a FLINT rational. Every move's must sum to exactly 1."""
    from flint import fmpq

    codes, starts = graph.codes.tolist(), graph.first_edge.tolist()
    known: dict[tuple[int, ...], list[Any]] = {}
    chances: list[Any] = []
    for move in range(len(starts) - 1):
        pattern = tuple(codes[starts[move] : starts[move + 1]])
        if pattern not in known:
            exact = exact_distribution(
                [graph.spellings[code] for code in pattern],
                lambda move=move: f"in state {named(graph.state_of_move(move))}",  # type: ignore[misc]
            )
            known[pattern] = [fmpq(*chance.as_integer_ratio()) for chance in exact]
        chances += known[pattern]
    return chances


def float_payoff(payoff: Given) -> float:
    if not -1e150 <= payoff <= 1e150:
        raise InputError("a payoff is beyond 1e150, too large for floats; give exact=True")
    return float(payoff)
