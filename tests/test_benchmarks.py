"""The benchmarks' runner fills its page, and a slow peer is stopped."""

import time

import pytest

from benchmarks import __main__ as runner
from benchmarks.harness import capped_time

TABLE = "### Speed\n\n| a | b |\n| --- | --- |\n| 1 | \\2 |"
SCRIPTS = {
    "broken": f"print({TABLE!r}); raise SystemExit(1)",
    "silent": "",
    "sound": f"print('warming up'); print({TABLE!r})",
}


def test_a_failed_section_keeps_its_tables_and_the_rest_are_written(tmp_path, monkeypatch):
    (tmp_path / "benchmarks").mkdir()
    for name, script in SCRIPTS.items():
        (tmp_path / "benchmarks" / f"{name}.py").write_text(script)
    page, block = tmp_path / "page.md", "Method.\n<!-- {} -->\n\n{}\n\n<!-- end -->\n".format
    page.write_text("".join(block(name, "old") for name in ["machine", *SCRIPTS]))
    monkeypatch.setattr(runner, "ROOT", tmp_path)
    monkeypatch.setattr(runner, "PAGE", page)
    monkeypatch.setattr(runner, "machine", lambda: "here")

    assert runner.main(["sound"]) == 0 and "Speed" not in page.read_text()
    assert runner.main(["--write"]) == "Failed, and not written: broken silent"
    blocks = {"machine": "here", "broken": "old", "silent": "old", "sound": TABLE}
    assert page.read_text() == "".join(map(block, blocks, blocks.values()))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_only_a_slow_peer_is_marked_over():
    assert capped_time(lambda: 7, 60)[::2] == (7, "")
    assert capped_time(lambda: time.sleep(60), 0.01) == (None, 0.01, "over ")
    with pytest.raises(EOFError):
        capped_time(lambda: 1 / 0, 60)
