"""Windows neither cuts nor replaces a file that is mapped. Linux shows what is."""

import os
from pathlib import Path

import pytest

from matrixgames import StorageError, stochastic
from matrixgames._tables import store
from tests.tables.test_storage import GAME, flip, stages_solved, stop_at_stage

MAPS = Path("/proc/self/maps")
pytestmark = pytest.mark.skipif(not MAPS.exists(), reason="needs Linux")


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A table's path, on a system as strict as Windows."""
    checked = []

    def strict(function, name):
        def check(*arguments):
            checked.append(function)
            assert f"{tmp_path}/{name}" not in MAPS.read_text()
            return function(*arguments)

        return check

    monkeypatch.setattr(os, "replace", strict(os.replace, ""))
    monkeypatch.setattr(store, "Writer", strict(store.Writer, "two.table.partial"))  # after a cut
    yield tmp_path / "two.table"
    assert checked


@pytest.mark.parametrize("tolerance", [1e-9, 1e-3])
def test_resuming(path, tolerance):
    stop_at_stage(3, path, tolerance=tolerance)
    assert stages_solved(path)[-1] == 3


@pytest.mark.parametrize("harm", [lambda path: flip(path, 9000), lambda p: os.truncate(p, 9000)])
def test_repairing_while_the_damaged_table_is_still_held(path, harm):
    stages_solved(path)
    harm(path)
    with pytest.raises(StorageError) as held:
        stochastic.load(path).verify()
    assert stages_solved(path) and held.value


def test_refining(path):
    stochastic.solve(GAME, path=path, tolerance=1e-3)
    assert stages_solved(path) == [1, 2, 3]


@pytest.mark.parametrize("suffix", [".table", ".rgu"])
def test_saving_a_table_over_itself(path, suffix):
    path = path.with_suffix(suffix)
    stochastic.solve(GAME).save(path)
    table = stochastic.load(path)
    value = table.value()
    table.save(path, compact=True)
    assert table.value() == value
    assert stochastic.load(path).value() == pytest.approx(value, abs=1e-5)
