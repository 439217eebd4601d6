import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from matrixgames import StorageError, search
from matrixgames.games import TokenGame

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "token-checkpoint-1.checkpoint"
SAMPLE_GAME = TokenGame(tokens=(8, 6))


VERSIONS = pytest.mark.parametrize("sample", [SAMPLE, SAMPLE.with_stem("token-checkpoint-2")])


@VERSIONS
def test_every_version_opens(sample, tmp_path):
    path = shutil.copy(sample, tmp_path)
    kept = search.best_move(SAMPLE_GAME, limit=search.Limit(nodes=1), path=path)
    assert -1 < kept.lower < kept.upper < 1
    assert search.best_move(SAMPLE_GAME, path=path).value == Fraction(1, 5)


def test_a_killed_solve_resumes_with_little_lost(tmp_path):
    game, path = TokenGame(tokens=10), tmp_path / "solve"
    whole = search.best_move(game, book=False, threads=1)
    script = f"""
import time
from matrixgames import games, search
from matrixgames._runtime import ticks
from matrixgames._tokens import checkpoint
checkpoint.SECONDS_BETWEEN_SAVES = 0
ticks.SECONDS_BETWEEN_REPORTS = 0
def hang(report):
    if report.partial.nodes > {whole.nodes // 2}:
        print(flush=True)
        time.sleep(60)
game = games.TokenGame(tokens=10)
search.best_move(game, book=False, threads=1, path={str(path)!r}, progress=hang)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as solver:
        assert solver.stdout.readline()
        solver.kill()
    resumed = search.best_move(game, book=False, threads=1, path=path)
    assert resumed.value == whole.value
    assert resumed.nodes < 0.8 * whole.nodes
    assert search.best_move(game, book=False, path=path).nodes == 0


def test_another_games_checkpoint_is_refused_by_name(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path)
    with pytest.raises(StorageError, match=f"{SAMPLE.name}: it is for the game 4x4, 8 against 6"):
        search.best_move(TokenGame(tokens=8), path=path)
    assert Path(path).read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-1],
        lambda content: content[:40],
        lambda content: content + b"\n",
        lambda content: content.replace(b'"rows": 4', b'"rows": 3'),
        lambda content: content[:-50] + bytes([content[-50] ^ 1]) + content[-49:],
        lambda content: b"my thesis",
    ],
)
@VERSIONS
def test_a_damaged_checkpoint_is_refused_and_kept(damage, sample, tmp_path):
    path, content = tmp_path / "harmed", damage(sample.read_bytes())
    path.write_bytes(content)
    with pytest.raises(StorageError, match=r"harmed: it is (damaged|not a token)"):
        search.best_move(SAMPLE_GAME, path=path)
    assert path.read_bytes() == content


def test_a_bad_path_fails_before_the_work(tmp_path):
    for path in (tmp_path, tmp_path / "no" / "folder", tmp_path / ("x" * 300)):
        with pytest.raises(StorageError):
            search.best_move(TokenGame(5, 5, 25), path=path)
