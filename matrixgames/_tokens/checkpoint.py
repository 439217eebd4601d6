"""A long solve's file: the bounds so far, and the table's costliest proofs.

Layout: the line `MAGIC`, a line of JSON, the table entries as little-endian 64-bit words, and the
SHA-256 of all that.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matrixgames._runtime.files import PathLike, atomic_write
from matrixgames._token_board.state import TokenState
from matrixgames._tokens import claims
from matrixgames._tokens.inquiry import Claim, Inquiry
from matrixgames._tokens.states import state_of
from matrixgames.errors import StorageError

if TYPE_CHECKING:
    from matrixgames._tokens.engine.engine import Engine

MAGIC, VERSION = b"matrixgames-token-checkpoint\n", 1
SECONDS_BETWEEN_SAVES = 15.0

_DIGEST_BYTES = 32
_LEAST_WORK = 9  # log2 of the nodes below which a proof is cheaper to redo than to keep
_MOST_ENTRIES = 2_000_000


class Checkpoint:
    def __init__(
        self, path: PathLike, engine: "Engine", known: Mapping[TokenState, Inquiry]
    ) -> None:
        self._path, self._engine, self._known = Path(path).expanduser(), engine, known
        self._least_work = _LEAST_WORK
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def resume(self, inquiry: Callable[[TokenState], Inquiry]) -> None:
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
                inquiry(state_of(game, claims.decode_grid(row))).accept(claims.decode_claim(row))
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise self._refusal(f"it is damaged ({error})") from error
        self._engine.restore(entries.astype(np.int64))

    def _read(self) -> tuple[dict[str, Any], bytes]:
        try:
            if not self._path.is_file():
                raise self._refusal("it is not a regular file")
            with self._path.open("rb") as file:
                if file.read(len(MAGIC)) != MAGIC:
                    raise self._refusal("it is not a token-game checkpoint")
                content = file.read()
        except OSError as error:
            raise self._refusal(error.strerror or str(error)) from error
        body, digest = content[:-_DIGEST_BYTES], content[-_DIGEST_BYTES:]
        if hashlib.sha256(MAGIC + body).digest() != digest:
            raise self._refusal("it is damaged (its checksum does not match)")
        line, _, words = body.partition(b"\n")
        header: dict[str, Any] = json.loads(line)
        if header.get("version") != VERSION:
            raise self._refusal(f"its version, {header.get('version')}, needs a newer matrixgames")
        return header, words

    def _refusal(self, reason: str) -> StorageError:
        return StorageError(f"cannot resume from {self._path}: {reason}. The file is left as it is")

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        table = self._engine.table
        while len(entries := table.proofs(self._least_work, _MOST_ENTRIES)) == _MOST_ENTRIES:
            self._least_work += 1
        rows = claims.encode(
            (state.grid, Claim(known.lower, known.upper, known.move))
            for state, known in self._known.items()
        )
        header = {"version": VERSION, **claims.describe_game(self._engine.game), "claims": rows}
        content = MAGIC + json.dumps(header).encode() + b"\n" + entries.astype("<i8").tobytes()
        with atomic_write(self._path) as file:
            file.write(content)
            file.write(hashlib.sha256(content).digest())
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
