"""A long solve's file: the bounds so far, and the table's costliest proofs.

It is a container with one array, the table's entries. Version 1 had a layout of its own.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matrixgames._runtime.container import MappedFile, Reader, write_container
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.ticks import Throttle
from matrixgames._token_board.state import TokenState
from matrixgames._token_board.variant import options_of
from matrixgames._tokens import claims
from matrixgames._tokens.bounds import Bounds, Claim
from matrixgames.errors import StorageError

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine

KIND, VERSION = "token-checkpoint", 2
SECONDS_BETWEEN_SAVES = 15.0

_VERSION_1 = b"matrixgames-token-checkpoint\n"
_QUICK_SAVE = 0.4  # seconds
_LEAST_WORK = 9  # log2 of the nodes below which a proof is cheaper to redo than to keep
_MOST_ENTRIES = 2_000_000


class Checkpoint:
    def __init__(
        self, path: PathLike, engine: "Engine", known: Mapping[TokenState, Bounds]
    ) -> None:
        self._path, self._engine, self._known = Path(path).expanduser(), engine, known
        self._least_work = _LEAST_WORK
        self._throttle = Throttle(SECONDS_BETWEEN_SAVES)

    def resume(self, bounds: Callable[[TokenState], Bounds]) -> None:
        """Take in the file if there is one; else make it, so that a bad path fails early."""
        import numpy as np

        if not os.path.lexists(self._path):
            self.save()
            return
        game = self._engine.game
        header, words = self._read()
        try:
            stored = claims.decode_game(header)
            if stored != game:
                raise self._refusal(f"it is for the game {stored}, not {game}")
            entries = np.frombuffer(words, "<i8").reshape(-1, self._engine.table.entry_words)
            for row in header["claims"]:
                bounds(claims.decode_state(game, row)).accept(claims.decode_claim(row))
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise self._refusal(f"it is damaged ({error})") from error
        self._engine.restore_stored(entries.astype(np.int64))

    def _read(self) -> tuple[dict[str, Any], bytes]:
        try:
            with closing(MappedFile(self._path)) as file:
                if file.data[: len(_VERSION_1)] == _VERSION_1:
                    return _read_version_1(file)
                reader = Reader(file) if file.is_container() else None
                if reader is None or reader.header.get("kind") != KIND:
                    raise StorageError("it is not a token-game checkpoint")
                if (version := reader.header.get("version")) != VERSION:
                    raise StorageError(f"its version, {version}, needs a newer matrixgames")
                return reader.header, b"".join(array.read().tobytes() for array in reader)
        except StorageError as error:
            raise self._refusal(str(error).replace(str(self._path), "it")) from error

    def _refusal(self, reason: str) -> StorageError:
        return StorageError(f"cannot resume from {self._path}: {reason}. The file is left as it is")

    def save_if_due(self) -> None:
        self._throttle(self._save_and_wait)

    def _save_and_wait(self) -> None:
        """A large table is slow to look through, so it is saved less often."""
        start = time.monotonic()
        self.save()
        slowness = max(1, (time.monotonic() - start) / _QUICK_SAVE)
        self._throttle = Throttle(SECONDS_BETWEEN_SAVES * slowness)

    def save(self) -> None:
        table = self._engine.table
        while len(entries := table.proofs(self._least_work, _MOST_ENTRIES)) == _MOST_ENTRIES:
            self._least_work += 1
        rows = claims.encode(
            (state.grid, Claim(known.lower, known.upper, known.move))
            for state, known in self._known.items()
        )
        if options_of(self._engine.game):
            for row, state in zip(rows, self._known, strict=True):
                row += claims.encode_variant(state)
        header = {"kind": KIND, "version": VERSION, **claims.describe_game(self._engine.game)}
        write_container(self._path, header | {"claims": rows}, {"entries": entries})


def _read_version_1(file: MappedFile) -> tuple[dict[str, Any], bytes]:
    """A line that names the format, a line of JSON, the entries, and the SHA-256 of all that."""
    content, digest = file.data[:-32], file.data[-32:]
    if hashlib.sha256(content).digest() != digest:
        raise file.damaged("its checksum does not match")
    _, header, words = content.split(b"\n", 2)
    return json.loads(header), words
