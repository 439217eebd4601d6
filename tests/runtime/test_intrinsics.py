import os
import random
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np

from matrixgames._runtime import atomics, intrinsics


def bits(word):
    return (
        intrinsics.count_bits(word),
        intrinsics.bit_length(word),
        intrinsics.lowest_bit(word),
        intrinsics.highest_bit(word | 1),
        intrinsics.float_to_bits(intrinsics.bits_to_float(word >> 12)),
    )


def test_the_instructions_agree_with_their_python():
    compiled, rng = numba.njit(bits), random.Random(0)
    for word in [0, 1, 2**63 - 1, *(rng.getrandbits(63) >> n for n in range(63))]:
        assert compiled(word) == bits(word)
    assert compiled(-8)[:4] == bits(-8)[:4] == (61, 64, 3, 63)


def test_atomics():
    @numba.njit
    def use(at):
        atomics.prefetch_word(at, 0)
        atomics.atomic_store(at, 1, atomics.atomic_add(at, 2, 5) + atomics.atomic_load(at, 2))
        return atomics.try_lock(at, 0), atomics.try_lock(at, 0)

    words = np.array([0, 0, 3, 4])
    assert use(words.ctypes.data) == (True, False)
    assert words.tolist() == [1, 11, 8, 4]


def test_no_typed_pointers():
    sources = Path(intrinsics.__file__).parents[1].rglob("*.py")
    assert [path.name for path in sources if b"as_pointer(" in path.read_bytes()] == []


def test_without_the_compiler_a_solver_works_or_says_why_not():
    script = """
from matrixgames import SolverError, games, search, stochastic
print(round(stochastic.solve(games.MooseHunt()).error_bound, 6))
for solve, game in [
    (search.best_move, games.TokenGame(2, 2, 3)),
    (stochastic.solve, games.Ur(pieces=1)),
    (stochastic.solve, games.Ludo(pegs=1)),
]:
    try:
        solve(game)
    except SolverError as error:
        print("NUMBA_DISABLE_JIT" in str(error))
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.split() == ["0.0", "True", "True", "True"]
