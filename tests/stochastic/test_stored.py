import enum
import os
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from matrixgames import InputError, StorageError, stochastic
from matrixgames.games import Gladiators
from matrixgames.stochastic import _generic
from matrixgames.stochastic._keys import state_key
from tests.plain_chance import TableGame, random_game

SAMPLES = Path(__file__).parents[1] / "data" / "formats"


@pytest.mark.parametrize("exact", [False, True])
def test_a_file_answers_as_the_solver_did(exact, tmp_path, monkeypatch):
    game, path = random_game(3, size=30), tmp_path / "game.solution"
    fresh = stochastic.solve(game, exact=exact, path=path)
    monkeypatch.setattr(_generic, "ListedSolver", None)  # no second solving
    for stored in (stochastic.load(path), stochastic.solve(game, exact=exact, path=path)):
        assert (stored.value(), str(stored)) == (fresh.value(), str(fresh))
        assert type(stored.value()) is type(fresh.value())
        for state in game.table:
            assert stored.bounds(state) == fresh.bounds(state)
            assert stored.best_move(state) == fresh.best_move(state)
            assert stored.move_values(state) == pytest.approx(fresh.move_values(state), abs=1e-14)
        with pytest.raises(InputError, match="not a state"):
            stored.value("elsewhere")


def test_a_closer_answer_replaces_the_file_and_a_rougher_one_does_not(tmp_path):
    game, path = random_game(3, size=30), tmp_path / "game.solution"
    stochastic.solve(game, tolerance=0.1, path=path)
    assert stochastic.load(path).error_bound > 1e-9
    stochastic.solve(game, path=path)
    assert 0 < stochastic.load(path).error_bound < 1e-9
    stochastic.solve(game, exact=True, path=path)
    assert type(stochastic.solve(game, path=path).value()) is float
    assert type(stochastic.load(path).value()) is F


def coin(chance=F(1, 2), prize=1, player=0, start=0):
    table = {0: (player, [[(1, 1)], [("w", chance), ("l", 1 - chance)]]), 1: (0, [[(0, 1)]])}
    return TableGame(table, {"w": prize, "l": 0}, start)


@pytest.mark.parametrize("change", [{"chance": F(1, 3)}, {"prize": 2}, {"player": 1}, {"start": 1}])
def test_other_rules_never_use_or_overwrite_the_file(change, tmp_path):
    path = tmp_path / "coin"
    stochastic.solve(coin(), path=path)
    with pytest.raises(StorageError, match="other rules"):
        stochastic.solve(coin(**change), path=path)
    assert stochastic.load(path).value() == pytest.approx(0.5)


def test_foreign_and_damaged_files_are_refused_and_kept(tmp_path):
    path = tmp_path / "coin"
    stochastic.solve(coin(), path=path)
    sound = path.read_bytes()
    flipped = [sound[:n] + bytes([sound[n] ^ 1]) + sound[n + 1 :] for n in range(0, len(sound), 37)]
    for content in [b"my notes", sound[:-9], *flipped]:
        path.write_bytes(content)
        with pytest.raises(StorageError):
            stochastic.load(path)
        with pytest.raises(StorageError):
            stochastic.solve(coin(), path=path)
        assert path.read_bytes() == content
    with pytest.raises(StorageError, match="cannot write"):
        stochastic.solve(coin(), path=tmp_path / "missing" / "coin")


Side = enum.Enum("Side", "HEADS TAILS")


@dataclass(frozen=True)
class Purse:
    coins: frozenset


def test_keys_follow_equality():
    assert state_key((1, 0.5, True)) == state_key((np.int8(1), F(1, 2), 1.0))
    apart = [1, "1", (1,), ((1,),), frozenset([1]), None, b"1", 1.5, Side.HEADS, Side.TAILS]
    apart += [Purse(frozenset("ab")), Purse(frozenset("a")), (1, 2), (12,), ("1,2",)]
    assert len(set(map(state_key, apart))) == len(apart)
    with pytest.raises(InputError, match="__repr__"):
        state_key((1, object()))


def test_keys_are_the_same_in_another_process():
    code = "from matrixgames.stochastic._keys import *; print(state_key(frozenset('abcdef')).hex())"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    shown = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert shown.strip() == state_key(frozenset("fedcba")).hex()


def test_moves_that_are_not_plain_data_load_as_names(tmp_path):
    game = coin()
    game.moves = lambda state: list(Side)[: 2 - state] if state in (0, 1) else []
    game.outcomes = lambda state, move: game.table[state][1][move.value - 1]
    for _ in range(2):
        assert stochastic.solve(game, path=tmp_path / "coin").best_move() is Side.TAILS
    assert stochastic.load(tmp_path / "coin").best_move() == "Side.TAILS"


@pytest.mark.parametrize("name", ["states-v1.solution", "states-exact-v1.solution"])
def test_sample_files_of_version_1(name, tmp_path):
    """Made by solve(Gladiators([1, 2], [4], level_up=False), exact=..., path=...)."""
    stored = stochastic.load(SAMPLES / name)
    assert stored.value() == pytest.approx(7 / 15)
    assert stored.move_values(((2,), (4,), 2)) == pytest.approx({4: 1 / 3})
    (tmp_path / name).write_bytes((SAMPLES / name).read_bytes())
    again = stochastic.solve(Gladiators([1, 2], [4], level_up=False), path=tmp_path / name)
    assert again.value() == pytest.approx(7 / 15)
