"""A versioned file of named arrays, mapped into memory and checked at every read.

After the signature comes a chain of JSON records: the header, one for each array, and `null` to end
the file. Each array follows its record, and a checksum for each of its blocks follows the array.
docs/formats.md has the layout.
"""

import json
import mmap
import os
import stat
import struct
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.files import MAPPED_FILES, PathLike, atomic_write
from matrixgames._runtime.machine import available_memory
from matrixgames.errors import StorageError

SIGNATURE = b"MGTABLE"
VERSION = 1
BLOCK = 1024  # bytes under one checksum: few enough to check again at each look-up

_RECORD = struct.Struct("<II")  # the length and the checksum of the JSON
_CHECKSUM = struct.Struct("<I")
_START = len(SIGNATURE) + 1


class DamagedError(StorageError):
    """The file was ours, but has been cut or altered."""


def stored_size(data_bytes: int) -> int:
    """The bytes that an array takes with its checksums."""
    return data_bytes + _CHECKSUM.size * -(-data_bytes // BLOCK)


def _checksums(data: memoryview, seed: int) -> NDArray[np.uint32]:
    """Seeded by the record and the block's place, so that a block fits nowhere else."""
    starts = range(0, len(data), BLOCK)
    sums = (zlib.crc32(data[start : start + BLOCK], seed + start // BLOCK) for start in starts)
    return np.fromiter(sums, "<u4", len(starts))


class Writer:
    """Writes at the file's position. `chain` is the checksum of the record before."""

    def __init__(self, file: BinaryIO, chain: int = 0) -> None:
        self._file = file
        self._chain = chain

    def begin(self, header: Mapping[str, Any]) -> None:
        self._file.write(SIGNATURE + bytes([VERSION]))
        self._record(dict(header))

    def add(self, name: str, array: NDArray[Any], **notes: Any) -> None:
        flat = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel()
        self._record({"name": name, "dtype": flat.dtype.str, "length": len(flat), **notes})
        data = flat.view(np.uint8).data
        self._file.write(data)
        self._file.write(_checksums(data, self._chain).data)

    def end(self) -> None:
        self._record(None)

    def _record(self, content: object) -> None:
        text = json.dumps(content, allow_nan=False).encode()
        text += b" " * (-(self._file.tell() + len(text)) % 8)  # aligns the array that follows
        self._chain = zlib.crc32(text, self._chain)
        self._file.write(_RECORD.pack(len(text), self._chain) + text)


def write_container(
    path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Store a JSON header and flat arrays of numbers, atomically."""
    with atomic_write(path) as file:
        writer = Writer(file)
        writer.begin(header)
        for name, array in arrays.items():
            writer.add(name, array)
        writer.end()


class MappedFile:
    """A file's bytes, read on demand."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self.data: mmap.mmap | bytes
        try:
            location = Path(path).expanduser()
            status = location.stat()
            if not stat.S_ISREG(status.st_mode):
                raise StorageError(f"cannot read {path}: it is not a regular file")
            if status.st_size == 0:
                raise DamagedError(f"{path} is empty")
            with location.open("rb") as file:
                self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise StorageError(f"cannot read {path}: {reason}") from error
        self._status, MAPPED_FILES[id(self)] = status, self

    def require(self, size: int) -> None:
        """Reading past the end of a file that was cut while mapped would kill the process."""
        if self._size() < size:
            raise self.damaged("it is cut short")

    def _size(self) -> int:
        data = self.data
        return len(data) if isinstance(data, bytes) else min(len(data), data.size())

    def leave(self, replaced: os.stat_result) -> None:
        """If this is the file that is to be replaced, go on with a copy in memory, if one fits."""
        if os.path.samestat(replaced, self._status) and 2 * self._size() < available_memory():
            self.data = self.data[: self._size()]

    def is_container(self) -> bool:
        return SIGNATURE.startswith(self.data[: len(SIGNATURE)])

    def close(self) -> None:
        """Windows neither cuts nor replaces a mapped file. The mapping ends with its last view."""
        self.data = b""

    def damaged(self, how: str) -> DamagedError:
        return DamagedError(f"{os.fspath(self.path)} is damaged: {how}")


class StoredArray:
    """One array of a container. `notes` is its record."""

    def __init__(self, file: MappedFile, notes: dict[str, Any], start: int, chain: int) -> None:
        self._file, self.notes, self._start, self.chain = file, notes, start, chain
        self.dtype = np.dtype(notes["dtype"])
        self._length: int = notes["length"]
        if self.dtype.kind not in "biuf" or not isinstance(self._length, int) or self._length < 0:
            raise ValueError("not an array of numbers")
        self._stop = start + self._length * self.dtype.itemsize
        self.end = start + stored_size(self._stop - start)

    def __len__(self) -> int:
        return self._length

    def item(self, index: int) -> Any:
        """One number, in about a microsecond."""
        if not 0 <= index < self._length:
            raise IndexError(index)
        self._file.require(self.end)
        number, place = divmod(index, BLOCK // self.dtype.itemsize)
        start = self._start + number * BLOCK
        block = self._file.data[start : min(start + BLOCK, self._stop)]
        (expected,) = _CHECKSUM.unpack_from(self._file.data, self._stop + _CHECKSUM.size * number)
        if zlib.crc32(block, self.chain + number) != expected:
            raise self._altered()
        return np.frombuffer(block, self.dtype).item(place)

    def read(self) -> NDArray[Any]:
        """The whole array, checked, as a read-only view of the file."""
        self._file.require(self.end)
        with memoryview(self._file.data) as data:  # an error must not keep the file mapped
            found = _checksums(data[self._start : self._stop], self.chain)
        if found.tobytes() != self._file.data[self._stop : self.end]:
            raise self._altered()
        return np.frombuffer(self._file.data, self.dtype, self._length, self._start)

    def _altered(self) -> DamagedError:
        return self._file.damaged(f"the checksum of {self.notes['name']!r} does not match")


class Reader:
    """Reads the header at once, and then the arrays in order for as far as the file is sound."""

    def __init__(self, source: PathLike | MappedFile) -> None:
        self.file = source if isinstance(source, MappedFile) else MappedFile(source)
        path = self.file.path
        if not self.file.is_container():
            raise StorageError(f"{path} is not a matrixgames table")
        self.file.require(_START)
        if (version := self.file.data[_START - 1]) != VERSION:
            raise StorageError(
                f"{path} has format version {version}, and this matrixgames reads version {VERSION}"
            )
        self.position, self.chain = _START, 0
        self.header: dict[str, Any] = self._record()
        if not isinstance(self.header, dict):
            raise self.file.damaged("it has no header")

    def __iter__(self) -> Iterator[StoredArray]:
        while (notes := self._record()) is not None:
            try:
                array = StoredArray(self.file, notes, self.position, self.chain)
                str.encode(notes["name"])
            except (KeyError, TypeError, ValueError) as error:
                raise self.file.damaged("an array's record makes no sense") from error
            self.file.require(array.end)
            self.position = array.end
            yield array
        if self.position != len(self.file.data):
            raise self.file.damaged("something has been added after its end")

    def _record(self) -> Any:
        start = self.position + _RECORD.size
        self.file.require(start)
        length, expected = _RECORD.unpack_from(self.file.data, self.position)
        self.file.require(start + length)
        text = self.file.data[start : start + length]
        if zlib.crc32(text, self.chain) != expected:
            raise self.file.damaged("the checksum of a record does not match")
        self.position, self.chain = start + length, expected
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise self.file.damaged("a record is not JSON") from error


def read_container(path: PathLike) -> tuple[dict[str, Any], dict[str, StoredArray]]:
    """The header and the arrays by name. No array's content is read yet."""
    reader = Reader(path)
    return reader.header, {array.notes["name"]: array for array in reader}
