"""Gambit's strategic-game files, in the payoff form and in the outcome form."""

from matrixgames._cells.gambit import Scanner, original_labels
from matrixgames._cells.options import check_cell_count
from matrixgames._runtime.numbers import Rational
from matrixgames.errors import InputError
from matrixgames.lp import PayoffMatrix


def read_nfg(text: str) -> PayoffMatrix:
    tokens = Scanner(text)
    for allowed in (["NFG"], ["1"], ["R", "D"]):
        tokens.expect(*allowed)
    tokens.string()
    players = [tokens.string() for _ in tokens.braced()]
    if len(players) != 2:
        kind = "more than two players" if len(players) > 2 else "fewer than two players"
        raise InputError(f"the game has {kind} ({len(players)}); only two-player games are solved")
    sides = [_strategies(tokens) for _ in tokens.braced()]
    if len(sides) != 2 or not all(count for count, _ in sides):
        raise InputError("the file must list at least one strategy for each of its two players")
    (rows, _), (columns, _) = sides
    check_cell_count(rows * columns)
    originals = original_labels(tokens.string() if tokens.at_string() else "")
    row_labels, column_labels = (
        labels and [originals.get(label, label) for label in labels] for _, labels in sides
    )
    if tokens.next == "{":
        outcomes = [(0, 0), *(_outcome(tokens) for _ in tokens.braced())]
        wanted = f"an outcome's number, from 0 to {len(outcomes) - 1}"
        cells = [
            outcomes[tokens.whole(wanted, range(len(outcomes)))] for _ in range(rows * columns)
        ]
    else:
        cells = [(tokens.number(), tokens.number()) for _ in range(rows * columns)]
    tokens.expect("")
    for index, cell in enumerate(cells):
        if sum(cell) != sum(cells[0]):
            raise InputError(
                f"the game is not constant-sum: the payoffs add up to {sum(cells[0])} in row 1, "
                f"column 1, but to {sum(cell)} in row {index % rows + 1}, "
                f"column {index // rows + 1}"
            )
    # The first player's strategy changes fastest.
    payoffs = [[own for own, _ in cells[row::rows]] for row in range(rows)]
    return PayoffMatrix(payoffs, row_labels=row_labels, column_labels=column_labels)


def _strategies(tokens: Scanner) -> tuple[int, list[str] | None]:
    if tokens.next != "{":
        return tokens.whole("a number of strategies", range(1, 10**18)), None
    labels = [tokens.string() for _ in tokens.braced()]
    return len(labels), labels if any(labels) else None


def _outcome(tokens: Scanner) -> tuple[Rational, Rational]:
    tokens.expect("{")
    tokens.string()
    payoffs = tokens.number(), tokens.number()
    tokens.expect("}")
    return payoffs
