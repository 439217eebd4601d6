import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt

from matrixgames import TooLargeError, lp, markov, matchups
from tests.lp.twins import MORRA, SEVENTHS, TEXTBOOK, fractions, games

AWKWARD = ["α_1 & $5 − 10%", "[x](y) *b* a|b", r"\input{z} <i>#", "- 1. `c` ~^"]
LABELLED = lp.PayoffMatrix(MORRA, row_labels=AWKWARD, column_labels=AWKWARD[::-1])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(tmp_path):
    extreme = [[10**5000, 1], [1e-30, Fraction(1, 3)]]
    results = [lp.explain(game, pivots=True) for game in (LABELLED, TEXTBOOK, extreme)]
    results += [lp.solve(LABELLED), lp.solve(extreme, exact=True), lp.solve(np.eye(40) / 10**9)]
    steps = np.triu(np.ones((4, 4))) / [[4], [3], [2], [1]]
    chain = markov.Chain.from_matrix(steps, labels=AWKWARD)
    results += [LABELLED, lp.dominance(TEXTBOOK), lp.optimal_strategies(LABELLED, exact=True)]
    results += [chain.absorption(exact=True), chain.long_run(), matchups.rate([AWKWARD[:2]] * 2)]
    body = "\n".join(result.to_latex() for result in results)
    document = lp.solve([[1]]).to_latex(standalone=True).replace(r"\end{doc", body + r"\end{doc")
    (tmp_path / "game.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "game.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-500:]


def test_formulas_are_set_as_mathematics():
    assert r"$\frac{4}{7} \le  p(\mbox{B}) \le  \frac{3}{5}$" in lp.explain(MORRA).to_latex()


def test_the_markdown_shows_the_same_text():
    found = lp.explain(LABELLED, pivots=True)
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(found.to_markdown())
    texts = [block.children for block in blocks if block.type == "inline"]
    assert {part.type for parts in texts for part in parts} == {"text"}
    expected = []
    for step in found.steps:
        expected += [step.title, *map(str.strip, step.lines), *sum(step.table, ())]
    assert ["".join(part.content for part in parts) for parts in texts] == expected


@settings(max_examples=25)
@given(games(most=4))
def test_each_tableau_follows_from_the_last_by_the_marked_pivot(game):
    found = lp.explain(game / 4, pivots=True)
    *tables, last = (step.table for step in found.pivots if step.table)
    width = sum(game.shape) + 1

    def numbers(table):
        return fractions([[cell.strip("[]") for cell in row[1 : width + 1]] for row in table[1:]])

    for table, following in zip(tables, [*tables[1:], last], strict=True):
        ((i, j),) = np.argwhere([[cell.startswith("[") for cell in row] for row in table]) - 1
        cells = numbers(table)
        ratios = [row[-1] / row[j] for row in cells[:-1] if row[j] > 0]
        assert cells[-1, j] == min(cells[-1, :-1]) and cells[i, -1] / cells[i, j] == min(ratios)
        expected = cells - np.outer(cells[:, j], cells[i] / cells[i, j])
        expected[i] = cells[i] / cells[i, j]
        assert np.array_equal(numbers(following), expected)
    assert min(numbers(last)[-1]) >= 0
    assert found.pivots[-1].lines[0].endswith(f"= {found.solution.value}.")


def test_pivots_are_shown_on_request_and_for_small_games():
    assert "Tableau" not in str(lp.explain(SEVENTHS))
    with pytest.raises(TooLargeError, match="8 × 8"):
        lp.explain(np.eye(9), pivots=True)


def test_the_program_and_its_dual_are_written_out():
    text = str(lp.explain([[3, -1, 5], [-2, 1, 0]], pivots=True))
    assert "II: -1 p(A) + 1 p(B) ≥ v" in text and "A: 3 q(I) - 1 q(II) + 5 q(III) ≤ w" in text
    assert "symmetric" in str(lp.explain(MORRA)) and "symmetric" not in text
