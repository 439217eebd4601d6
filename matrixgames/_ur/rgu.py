"""RoyalUr.net's `.rgu` tables: a JSON header, sorted keys and a value for each, all big-endian."""

import json
import reprlib
import struct
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from typing import Any

import numpy as np

from matrixgames._boards.ur_rule_sets import RULE_SETS
from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.container import MappedFile
from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._runtime.memory import require_memory
from matrixgames._tables.cost import require_disk
from matrixgames._tables.layout import Stage
from matrixgames._tables.table import LEVELS, TableSolution, to_levels
from matrixgames._ur.rgu_keys import MOST_PIECES, Integers, RguKeys
from matrixgames.errors import InputError, StorageError
from matrixgames.games import Ur

_SIGNATURE = b"RGU\0"
_INTEGER = struct.Struct(">I")
_KEY_BITS = 32  # the bits above these choose one of the file's maps
_MOST_MAPS = 1024
_CHUNK = 1 << 20
# The struct code, and what stands for a certain win.
_VALUE_TYPES = {"percent16": (">H", LEVELS), "f32": (">f", 100), "f64": (">d", 100)}
_DICE_OF_2024 = ("fourbinary", "threebinary0max")
_BOARDS = {
    "finkel": ("standard", "bell"),
    "blitz": ("standard", "masters"),
    "masters": ("standard", "masters"),
    "aseb": ("aseb", "aseb"),
}


def _settings(rules: str, pieces: object) -> dict[str, object]:
    rule_set = RULE_SETS[rules]
    return {
        "board_shape": _BOARDS[rules][0],
        "paths": _BOARDS[rules][1],
        "dice": "four_binary" if rule_set.dice[0] else "three_binary_0eq4",
        "start_pieces": pieces,
        "safe_rosettes": rule_set.safe_rosettes,
        "rosettes_grant_rolls": True,
        "captures_grant_rolls": rule_set.capture_rolls_again,
    }


def write(table: TableSolution[Any, Any], path: PathLike) -> None:
    game = table.game
    if not isinstance(game, Ur) or game.pieces > MOST_PIECES:
        raise InputError(f"an .rgu file holds Ur with up to {MOST_PIECES} pieces, not {game}")
    count = sum(sum(row[:-1]) for row in game.count().by_borne_off)  # none that the mover has lost
    require_disk(6 * count, path)
    require_memory(10 * count, f"writing {path}")
    entries, filled = np.empty(count, np.int64), 0
    for keys, levels in _entries(table, game):
        entries[filled : filled + len(keys)] = (keys << 16) | levels
        filled += len(keys)
    entries.sort()
    maps = np.arange(int(entries[-1] >> (_KEY_BITS + 16)) + 2)
    sizes = np.diff(entries.searchsorted(maps << (_KEY_BITS + 16)))
    about = {"value_type": "percent16", "game_settings": _settings(game.rules, game.pieces)}
    text = json.dumps(about, separators=(",", ":")).encode()
    with atomic_write(path) as file:
        file.write(_SIGNATURE + _INTEGER.pack(len(text)) + text)
        file.write(b"".join(map(_INTEGER.pack, [len(sizes), *sizes])))
        for shift, kind in ((16, ">u4"), (0, ">u2")):
            for start in range(0, count, _CHUNK):
                file.write((entries[start : start + _CHUNK] >> shift).astype(kind).data)


def _entries(table: TableSolution[Any, Any], game: Ur) -> Iterator[tuple[Integers, Any]]:
    encoding = RguKeys(game)
    for other_off in range(game.pieces):
        for _, keys in encoding.runs(game.pieces, other_off):
            yield keys, LEVELS
    for stage in table._layout.stages:
        levels = to_levels(table._advantages(stage))
        for place, keys in _stage_keys(encoding, stage):
            yield keys, levels[place]


def _stage_keys(encoding: RguKeys, stage: Stage) -> Iterator[tuple[slice, Integers]]:
    for offs in {stage.key, stage.key[::-1]}:
        for start, keys in encoding.runs(*offs):
            yield slice(start - stage.start, start - stage.start + len(keys)), keys


class RguTable(TableSolution[Any, Any]):
    """The format has no checksum and states no guarantee, so the bounds are 0 and 1."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(path).expanduser().absolute()
        self._file = file = MappedFile(path)
        length = self._integer(len(_SIGNATURE))
        if file.data[: len(_SIGNATURE)] != _SIGNATURE:
            raise StorageError(f"{path} has .rgu version {file.data[3]}, and only 0 can be read")
        start = len(_SIGNATURE) + _INTEGER.size
        maps = self._integer(start + length)
        game, (code, self._scale) = self._describe(file.data[start : start + length])
        if not 0 < maps <= _MOST_MAPS:
            raise file.damaged(f"it claims to have {maps:,} maps")
        start += length + _INTEGER.size
        sizes = (self._integer(start + _INTEGER.size * n) for n in range(maps))
        self._firsts = [0, *accumulate(sizes)]
        self._stored = struct.Struct(code)
        self._keys_at = start + _INTEGER.size * maps
        self._values_at = self._keys_at + _INTEGER.size * self._firsts[-1]
        self._end = self._values_at + self._stored.size * self._firsts[-1]
        file.require(self._end)
        if len(file.data) > self._end:
            raise file.damaged("something has been added after its end")
        counted = game.count()
        if not counted.unfinished <= self._firsts[-1] <= counted.positions:
            raise file.damaged(f"{self._firsts[-1]:,} entries do not fit {game}")
        self._encoding = RguKeys(game)
        super().__init__(game, 1.0)

    def _integer(self, position: int) -> int:
        self._file.require(position + _INTEGER.size)
        return int(_INTEGER.unpack_from(self._file.data, position)[0])

    def _describe(self, text: bytes) -> tuple[Ur, tuple[str, int]]:
        try:
            about = json.loads(text)
            given = {
                k: v.lower() if isinstance(v, str) else v for k, v in about["game_settings"].items()
            }
            value_type = _VALUE_TYPES[about.get("value_type", "percent16")]
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise self._file.damaged("its header lacks the rules or a known value type") from error
        if given.get("dice") in _DICE_OF_2024:
            raise StorageError(
                f"{self._file.path} spells its dice as RoyalUr-Java did in 2024 (such as "
                "FourBinary), when its tables had other keys, so it would give wrong values. "
                "Use a later table, or build one with `matrixgames ur solve`"
            )
        for rules, pieces in product(RULE_SETS, range(1, MOST_PIECES + 1)):
            if _settings(rules, pieces).items() <= given.items():
                return Ur(rules, pieces), value_type
        raise StorageError(
            f"{self._file.path} is a table for other rules than {', '.join(RULE_SETS)}: "
            + ", ".join(f"{key} {reprlib.repr(given.get(key))}" for key in _settings("finkel", 7))
        )

    def _advantage(self, number: int, state: Any) -> float:
        self._file.require(self._end)
        which, key = divmod(self._encoding.key(state), 1 << _KEY_BITS)
        first, last = self._map(which)
        data, at = self._file.data, self._keys_at
        wanted = _INTEGER.pack(key)  # big-endian bytes sort as their numbers do
        starts = range(at, self._values_at, _INTEGER.size)
        place = bisect_left(starts, wanted, first, last, key=lambda start: data[start : start + 4])
        if place == last or data[starts[place] : starts[place] + 4] != wanted:
            raise self._file.damaged("a position is missing")
        (stored,) = self._stored.unpack_from(data, self._values_at + place * self._stored.size)
        return float(self._checked(stored / self._scale - 0.5))

    def _advantages(self, stage: Stage) -> Floats:
        self._file.require(self._end)
        count, advantages = self._firsts[-1], np.empty(stage.size)
        stored_keys = np.frombuffer(self._file.data, ">u4", count, self._keys_at)
        stored = np.frombuffer(self._file.data, self._stored.format, count, self._values_at)
        runs = list(_stage_keys(self._encoding, stage))
        for which in range(max(int(keys.max()) >> _KEY_BITS for _, keys in runs) + 1):
            first, last = self._map(which)
            present = stored_keys[first:last].astype(np.uint32)
            for place, keys in runs:
                mine = (keys >> _KEY_BITS) == which
                wanted = keys[mine].astype(np.uint32)
                found = present.searchsorted(wanted)
                if np.any(found == len(present)) or np.any(present[found] != wanted):
                    raise self._file.damaged("a position is missing")
                advantages[place][mine] = stored[first + found].astype(float) / self._scale - 0.5
        self._checked(np.abs(advantages).max())
        return advantages

    def _map(self, which: int) -> tuple[int, int]:
        if which + 1 >= len(self._firsts):
            raise self._file.damaged("a position is missing")
        return self._firsts[which], self._firsts[which + 1]

    def _checked(self, advantage: float) -> float:
        if not abs(advantage) <= 0.5 + 1e-6:
            raise self._file.damaged("a value is not between 0 and 100 per cent")
        return advantage

    def __reduce__(self) -> tuple[Any, ...]:
        return RguTable, (self._path,)


read = RguTable
