import ast
import re

import pytest

from tests.surface import SNAPSHOT, surface


def test_the_public_surface_is_the_snapshot():
    kept, now = set(SNAPSHOT.read_text().splitlines()), set(surface())
    assert sorted(kept - now) == [], "gone: if it was never released, run python -m tests.surface"
    assert sorted(now - kept) == [], "new: if it is meant to be public, run python -m tests.surface"


def without_additions(line, released):
    """Today's signature, less the keyword-only options with defaults that a release lacked."""
    if "(" not in line or "(" not in released:
        return line
    old, new = (
        ast.parse(f"def f({re.sub('<.*?>', '...', text.partition('(')[2])}: pass").body[0].args
        for text in (released, line)
    )
    known = {option.arg for option in old.kwonlyargs}
    options = zip(new.kwonlyargs, new.kw_defaults, strict=True)
    kept = [(option, default) for option, default in options if option.arg in known or not default]
    new.kwonlyargs, new.kw_defaults = [option for option, _ in kept], [value for _, value in kept]
    return released if ast.unparse(new) == ast.unparse(old) else line


@pytest.mark.parametrize("version", ["0.1.0"])
def test_all_that_was_released_is_still_there(version):
    now = {line.partition("(")[0]: line for line in SNAPSHOT.read_text().splitlines()}
    released = (SNAPSHOT.parent / "data" / f"surface-{version}.txt").read_text().splitlines()
    assert [
        without_additions(now.get(old.partition("(")[0], ""), old) for old in released
    ] == released


@pytest.mark.parametrize(
    "changed", ["f(a, *, b=2)", "f(a, *, b=1, c)", "f(a)", "f(c, *, b=1)", "f(*, a, b=1)", "f"]
)
def test_only_a_new_option_counts_as_no_change(changed):
    assert without_additions("f(a, *, c=3, b=1)", "f(a, *, b=1)") == "f(a, *, b=1)"
    assert without_additions(changed, "f(a, *, b=1)") == changed
