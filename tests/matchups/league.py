"""One small league, and the ways in which it can be written down."""

import io

import numpy as np
import pandas as pd
import pytest

NAMES = ["Owl", "Fox", "Elk"]
WINS = np.array([[10, 12, 7], [8, 10, 14], [13, 6, 10]])
RATES = WINS / 20
PAIRS = [("Owl", "Fox", 12, 8), ("Owl", "Elk", 7, 13), ("Fox", "Elk", 14, 6)]
FRAME = pd.DataFrame(RATES, NAMES, NAMES)
# Two draws stand for a win and a loss.
GAMES = [
    (a, b, result) if turn % 3 else (b, a, 1 - result)
    for a, b, won, lost in PAIRS
    for turn, result in enumerate([1] * (won - 1) + [0.5] * 2 + [0] * (lost - 1))
]
DECIDED = [pair for a, b, won, lost in PAIRS for pair in [(a, b)] * won + [(b, a)] * lost]


def chart(spell, diagonal=None, mark=",", keep=lambda i, j: True):
    def cell(i, j):
        return diagonal if i == j and diagonal is not None else spell(WINS[i, j]) * keep(i, j)

    rows = [[name, *(cell(i, j) for j in range(3))] for i, name in enumerate(NAMES)]
    return "\n".join(mark.join(row) for row in [["", *NAMES], *rows])


def percent(wins):
    return str(5 * wins)


def log(header, spell, lines=GAMES):
    return "\n".join([header, *(spell(*line) for line in lines)]).strip()


def by_result(header, won, drawn, lost):
    words = {1: won, 0.5: drawn, 0: lost}
    return log(header, lambda a, b, result: f"{a},{b}," + words[result].format(a=a, b=b))


def workbook(frame, **options):
    file = io.BytesIO()
    frame.to_excel(file, **options)
    return file.getvalue()


def check(table, games, names=NAMES):
    assert sorted(table.names) == sorted(names), table.notes
    order = np.ix_(*[[table.names.index(name) for name in names]] * 2)
    assert table.results[order] == pytest.approx(RATES), table.notes
    counts = table.games if table.games is None else table.games.tolist()
    assert counts == (games and (games - games * np.eye(3)).tolist()), table.notes
