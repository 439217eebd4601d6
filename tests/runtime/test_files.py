import os
import subprocess
import sys

import pytest

from matrixgames._runtime.files import atomic_write, write_text

KILLED = """
import os, sys
from matrixgames._runtime.files import atomic_write
if sys.argv[2] == "named":
    vars(os).pop("O_TMPFILE", None)
with atomic_write(sys.argv[1]) as file:
    file.write(b"half")
    file.flush()
    os._exit(0)
"""


@pytest.mark.parametrize("drafts", ["named", "nameless"])
def test_a_kill_leaves_nothing_for_good(drafts, tmp_path):
    path, other = tmp_path / "a[1].txt", tmp_path / ".a[1].txt.notes.tmp"
    for each in path, other:
        each.write_text("old")
    subprocess.run([sys.executable, "-c", KILLED, path, drafts], check=True)
    assert path.read_text() == "old"
    if drafts == "nameless" and sys.platform == "linux":
        assert set(tmp_path.iterdir()) == {path, other}
    write_text(path, "new")
    assert set(tmp_path.iterdir()) == {path, other} and path.read_text() == "new"


def test_a_draft_in_use_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with atomic_write(tmp_path / "a") as file:
        write_text(tmp_path / "a", "inner")
        file.write(b"outer")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["outer"]


def test_a_disk_without_links(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    write_text(tmp_path / ("é" * 125), "text")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text"]
