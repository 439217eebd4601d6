import json
import pickle
import random
import struct
from pathlib import Path

import numpy as np
import pytest

from matrixgames import InputError, StorageError, stochastic
from matrixgames._ur.rgu_keys import RguKeys
from matrixgames.games import Ludo, Ur

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "ur-v0.rgu"
STEP = 1 / 65535


def parts(path):
    """The header, the keys and the values of a file with one map."""
    data = Path(path).read_bytes()
    (length,) = struct.unpack_from(">I", data, 4)
    maps, count = struct.unpack_from(">II", data, 8 + length)
    assert (data[:4], maps, len(data)) == (b"RGU\0", 1, 16 + length + 6 * count)
    keys = np.frombuffer(data, ">u4", count, 16 + length)
    return json.loads(data[8 : 8 + length]), keys, np.frombuffer(data[-2 * count :], ">u2")


def write(path, about, keys, values):
    text = json.dumps(about).encode()
    sizes = struct.pack(">II", 1, len(keys))
    head = b"RGU\0" + struct.pack(">I", len(text)) + text + sizes
    path.write_bytes(head + keys.tobytes() + values.tobytes())
    return path


def test_every_entry_of_royalur_nets_table(shared_data, tmp_path):
    game, their_path = Ur(pieces=2), shared_data / "ur" / "finkel2p.rgu"
    ours, theirs = stochastic.solve(game), stochastic.load(their_path)
    for state in map(game.position_at, range(1, ours.state_count)):
        assert abs(theirs.value(state) - ours.value(state)) < 0.51 * STEP
    ours.save(tmp_path / "ours.rgu")
    (about, keys, values), their = parts(tmp_path / "ours.rgu"), parts(their_path)
    assert about.items() <= their[0].items()
    assert np.array_equal(keys, their[1])
    assert np.abs(values.astype(int) - their[2]).max() <= 1


def test_the_stored_sample_proves_nothing():
    table = pickle.loads(pickle.dumps(stochastic.load(SAMPLE)))
    assert table.value() == pytest.approx(0.5300498, abs=STEP)
    assert table.bounds() == (0, 1) and "none" in str(table)


def test_keys_of_the_full_games():
    finkel, masters = Ur(), Ur("masters")
    assert RguKeys(finkel).key(finkel.initial_state()) == 7 << 28 | 7 << 25
    state = finkel.position(first=[4, 12], second=[13])
    assert RguKeys(finkel).key(state) == 5 << 28 | 6 << 25 | 1 << 19 | 2 << 6 | 1 << 5
    # Two segments of six squares, in ten bits each; step 5 leads the higher.
    state = masters.position(first=[5], second=[1])
    assert RguKeys(masters).key(state) == 6 << 31 | 6 << 28 | 2 * 3**5 << 14 | 1 << 3


@pytest.mark.parametrize("rules", ["finkel", "blitz", "masters", "aseb"])
def test_round_trip(rules, tmp_path):
    game = Ur(rules, 2)
    solution = stochastic.solve(game, tolerance=1e-6)
    solution.save(tmp_path / "a.RGU")
    stored = stochastic.load(tmp_path / "a.RGU")
    stored.save(tmp_path / "b.table")
    copy = stochastic.load(tmp_path / "b.table")
    assert stored.game == game and copy.error_bound == 1
    for state in map(game.position_at, random.Random(0).sample(range(1, stored.state_count), 500)):
        assert copy.value(state) == stored.value(state)
        assert stored.value(state) == pytest.approx(solution.value(state), abs=0.51 * STEP)


@pytest.mark.slow
def test_keys_of_over_32_bits(tmp_path):
    game = Ur("blitz", 4)
    solution = stochastic.solve(game, tolerance=1e-6)
    solution.save(tmp_path / "a.rgu")
    stored = stochastic.load(tmp_path / "a.rgu")
    stored.verify()
    assert RguKeys(game).key(game.initial_state()) >> 32
    for state in map(game.position_at, random.Random(0).sample(range(1, stored.state_count), 5000)):
        assert stored.value(state) == pytest.approx(solution.value(state), abs=0.51 * STEP)


@pytest.mark.parametrize(("name", "kind"), [("f32", ">f4"), ("f64", ">f8")])
def test_floating_point_values(name, kind, tmp_path):
    about, keys, values = parts(SAMPLE)
    about["value_type"] = name
    path = write(tmp_path / "a.rgu", about, keys, (values * STEP * 100).astype(kind))
    assert stochastic.load(path).value() == pytest.approx(stochastic.load(SAMPLE).value())
    write(path, about, keys, np.full(len(keys), np.nan, kind))
    with pytest.raises(StorageError, match="not between 0 and 100"):
        stochastic.load(path).value()


def test_damage_and_other_rules(tmp_path):
    data, path = SAMPLE.read_bytes(), tmp_path / "a.rgu"
    for content in [*(data[:size] for size in range(0, len(data), 37)), data + b"x"]:
        path.write_bytes(content)
        with pytest.raises(StorageError):
            stochastic.load(path)
    about, keys, values = parts(SAMPLE)
    with pytest.raises(StorageError, match="position is missing"):
        stochastic.load(write(path, about, np.zeros_like(keys), values)).value()
    about["game_settings"]["paths"] = "murray"
    with pytest.raises(StorageError, match=r"other rules.*murray"):
        stochastic.load(write(path, about, keys, values))
    with pytest.raises(InputError, match="holds Ur"):
        stochastic.solve(Ludo(pegs=1)).save(path)


@pytest.mark.parametrize("dice", ["FourBinary", "ThreeBinary0Max"])
def test_tables_of_2024_are_refused_for_their_keys(dice, tmp_path):
    about, keys, values = parts(SAMPLE)
    about["game_settings"] |= {"board_shape": "Standard", "paths": "Bell", "dice": dice}
    with pytest.raises(StorageError, match=r"2024.*FourBinary.*other keys"):
        stochastic.load(write(tmp_path / "a.rgu", about, keys, values))
