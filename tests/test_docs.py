"""The manual's examples and the example scripts run.

In a page, `pycon` blocks are doctests that share one namespace. In `console` blocks each
`$ matrixgames ...` line runs and must print what follows it, where `...` matches anything.
A block opened with ```csv title="NAME" is first saved under that name. `sh` blocks do not run.
"""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    return any(kind in ("pycon", "console") for kind, _, _ in BLOCK.findall(page.read_text()))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_in_page(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, title, body in BLOCK.findall(page.read_text()):
        if title:
            Path(title).write_text(body)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=FLAGS)
            failed = runner.run(test, out=report.append, clear_globs=False).failed
            assert not failed, "".join(report)
            names = test.globs
        elif kind == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                program, *arguments = shlex.split(command, comments=True)
                assert program == "matrixgames"
                run = cli(*arguments)
                shown = run.out if run.code == 0 else run.err
                matches = doctest.OutputChecker().check_output(expected, shown, FLAGS)
                assert matches if expected.strip() else run.code == 0, f"$ {command}\n{shown}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_sound(link):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not is_sound(link)] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_script(script, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [str(script)])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out.strip()
