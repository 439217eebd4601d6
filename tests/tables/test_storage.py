import errno
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from matrixgames import InputError, StorageError, TooLargeError, stochastic
from matrixgames._runtime import container as _container
from matrixgames.games import Ludo, Ur

GAME, VALUE = Ur(pieces=2), pytest.approx(0.5185729074957, abs=1e-9)
SAMPLES = Path(__file__).parents[1] / "data" / "formats"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "two.table"


def stages_solved(path, game=GAME, **options):
    """Solve, and say which stages took work."""
    reports = []
    solution = stochastic.solve(game, path=path, progress=reports.append, **options)
    solution.verify()
    assert solution.value() == VALUE
    assert list(path.parent.iterdir()) == [path]
    return sorted({int(r.message.split()[1]) for r in reports if r.message.startswith("stage")})


def stop_at_stage(number, path, **options):
    def stop(report):
        if report.message.startswith(f"stage {number}"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stochastic.solve(GAME, path=path, progress=stop, **options)


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 0x10
    path.write_bytes(data)


def test_the_stored_samples():
    assert stochastic.load(SAMPLES / "ur-v1.table").value() == pytest.approx(0.53004984, abs=1e-8)
    ludo = stochastic.load(SAMPLES / "ludo-compact-v1.table")
    assert ludo.game == Ludo(pegs=1)
    assert abs(ludo.value() - 0.55165738033) <= ludo.error_bound < 1e-5


def test_a_table_is_built_once(path):
    before = stochastic.table_cost(GAME, path=path)
    assert stages_solved(path) == [1, 2, 3]
    assert stages_solved(path) == stages_solved(path, tolerance=1e-3) == []
    assert pickle.loads(pickle.dumps(stochastic.load(path))).value() == VALUE
    assert path.stat().st_size <= before.disk <= 1.01 * path.stat().st_size
    assert not before.ready and stochastic.table_cost(GAME, path=path).ready


def test_a_rough_table_is_refined(path):
    stochastic.solve(GAME, path=path, tolerance=1e-3)
    stop_at_stage(3, path, tolerance=1e-6)
    assert stochastic.load(path).error_bound > 1e-6
    assert stages_solved(path) == [1, 2, 3]


def test_progress_only_rises():
    reports = []
    stochastic.solve(Ur(pieces=3), progress=reports.append)
    done = [report.done for report in reports]
    assert done == sorted(done) and done[-1] == reports[-1].total


def test_resuming_after_an_interrupt(path):
    stop_at_stage(3, path)
    assert stochastic.table_cost(GAME, path=path).stages_done == 2
    with pytest.raises(StorageError, match="not finished"):
        stochastic.load(path)
    assert stages_solved(path) == [3]


def test_resuming_after_a_kill(path):
    stochastic.solve(GAME)  # compiles, for the child to find
    script = (
        "import os, sys; from matrixgames import games, stochastic\n"
        "die = lambda report: report.message.startswith('stage 3') and os._exit(9)\n"
        "stochastic.solve(games.Ur(pieces=2), path=sys.argv[1], progress=die)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert stages_solved(path) == [3]


@pytest.mark.parametrize(("kept", "redone"), [(3, [1, 2, 3]), (40, [1, 2, 3]), (-9, [2, 3])])
def test_resuming_after_a_torn_write(path, kept, redone):
    stop_at_stage(3, path)
    draft = Path(f"{path}.partial")
    draft.write_bytes(draft.read_bytes()[:kept])
    assert stages_solved(path) == redone


def test_only_the_altered_stage_of_a_draft_is_redone(path):
    stop_at_stage(3, path)
    flip(Path(f"{path}.partial"), 1000)
    assert stages_solved(path) == [1, 3]


def test_a_disk_that_fills_up(path, monkeypatch):
    def add(writer, name, array, **notes):
        if name == "0/0 off":
            writer._file.write(b"half a stage")
            raise OSError(errno.ENOSPC, "No space left on device")
        plain(writer, name, array, **notes)

    plain = _container.Writer.add
    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"No space.*resume"):
        patch.setattr(_container.Writer, "add", add)
        stochastic.solve(GAME, path=path)
    assert stages_solved(path) == [3]


def test_too_little_room_is_refused_first(path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"104 kB.*1 kB is free"):
        patch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
        stochastic.solve(GAME, path=path)
    monkeypatch.setattr("matrixgames._runtime.memory.available_memory", lambda: 10**9)
    with pytest.raises(TooLargeError, match=r"of memory, and 1 GB is free"):
        stochastic.solve(Ur(), path=path)
    assert list(path.parent.iterdir()) == []


def test_two_builds_at_once(path):
    def build_again(report):
        if report.message.startswith("stage"):
            with pytest.raises(StorageError, match="another process or thread is building"):
                stochastic.solve(GAME, path=path)
            refused.append(report)

    refused = []
    assert stochastic.solve(GAME, path=path, progress=build_again).value() == VALUE
    assert len(refused) >= 3


def test_a_cut_table(path):
    stochastic.solve(GAME, path=path)
    opened = stochastic.load(path)
    os.truncate(path, 50_000)
    for use in (opened.value, lambda: stochastic.load(path)):
        with pytest.raises(StorageError, match=r"cut short.*Solving again"):
            use()
    assert stages_solved(path) == [3]


def test_an_altered_table(path):
    stochastic.solve(GAME, path=path)
    flip(path, 10_000)
    table = stochastic.load(path)
    with pytest.raises(StorageError, match="checksum"):
        for number in range(1, table.state_count):
            table.value(GAME.position_at(number))
    assert stages_solved(path) == [2]


def test_no_altered_byte_goes_unnoticed(path):
    sample = (SAMPLES / "ur-v1.table").read_bytes()
    edges = [*range(200), *range(len(sample) - 30, len(sample))]
    for position in edges + random.Random(0).sample(range(len(sample)), 50):
        path.write_bytes(sample)
        flip(path, position)
        with pytest.raises(StorageError):
            stochastic.load(path).verify()


def test_other_files_are_left_alone(path):
    stochastic.solve(Ur("blitz", 1), path=path)
    for content, cause in [(path.read_bytes(), "is a table for .*blitz"), (b"notes", "not a")]:
        path.write_bytes(content)
        with pytest.raises(StorageError, match=cause):
            stochastic.solve(GAME, path=path)
        assert path.read_bytes() == content


def test_a_draft_for_other_rules_is_left_alone(path):
    stop_at_stage(3, path)
    with pytest.raises(StorageError, match="is a table for"):
        stochastic.solve(Ludo(pegs=1), path=path)
    assert stages_solved(path) == [3]


def test_paths_that_cannot_serve(tmp_path):
    with pytest.raises(StorageError, match="not a regular file"):
        stochastic.solve(GAME, path=tmp_path)
    with pytest.raises(StorageError, match="cannot write"):
        stochastic.solve(GAME, path=tmp_path / "missing" / "table")
    with pytest.raises(StorageError, match="cannot read"):
        stochastic.load(tmp_path / "missing")
    with pytest.raises(InputError, match="save"):
        stochastic.solve(GAME, path=tmp_path / "new.rgu")


def test_a_compact_copy(path):
    full = stochastic.solve(GAME)
    full.save(path, compact=True)
    compact = stochastic.load(path)
    assert path.stat().st_size < 2.1 * full.state_count
    states = map(GAME.position_at, range(1, full.state_count))
    assert max(abs(compact.value(s) - full.value(s)) for s in states) < compact.error_bound < 8e-6
