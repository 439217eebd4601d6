"""Writing files so that a reader sees the old content or the new, never a part."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias
from weakref import WeakValueDictionary

from matrixgames._runtime.locks import try_lock
from matrixgames.errors import StorageError

PathLike: TypeAlias = str | os.PathLike[str]

MAPPED_FILES: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""All that this process has mapped. Each can `leave(status)` a file that is to be replaced."""

_MOST_NEIGHBOURS = 2000  # to look through for leftovers, lest a crowded folder slow every write


def real_path(path: PathLike) -> Path:
    """The file that a name stands for, with `~` and links followed."""
    return Path(os.path.realpath(Path(path).expanduser()))


def same_file(one: PathLike | None, other: PathLike | None) -> bool:
    """Are both given, and names of one file? It need not exist."""
    return one is not None and other is not None and real_path(one) == real_path(other)


@contextmanager
def writing(path: PathLike, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}{advice}") from error


def replace(draft: Path, target: Path) -> None:
    """Windows replaces no file that is mapped, so whoever still reads it takes a copy first."""
    with suppress(FileNotFoundError):
        status = target.stat()
        for reference in MAPPED_FILES.valuerefs():
            if mapped := reference():
                mapped.leave(status)
    draft.replace(target)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error.

    On Linux it has no name until then, so a kill leaves nothing. Elsewhere the next write to `path`
    removes what a kill has left.
    """
    target = real_path(path)
    prefix = f".{target.name.encode(errors='replace')[:200].decode(errors='ignore')}."
    draft = target.parent / f"{prefix}{secrets.token_hex(4)}.tmp"
    try:
        with writing(path):
            if target.exists() and not target.is_file():
                raise StorageError(f"cannot write {path}: it is not a regular file")
            _remove_abandoned_drafts(target.parent, prefix)
            nameless = _open_nameless(target.parent)
            with nameless or draft.open("xb") as file:
                with suppress(OSError):
                    try_lock(file)
                yield file
                file.flush()
                os.fsync(file.fileno())
                if nameless:
                    _give_name(nameless, draft)
                with suppress(FileNotFoundError):
                    draft.chmod(target.stat().st_mode)
                if sys.platform == "win32":  # which renames no open file
                    file.close()
                replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _open_nameless(folder: Path) -> BinaryIO | None:
    with suppress(AttributeError, OSError):
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return None


def _give_name(file: BinaryIO, name: Path) -> None:
    try:
        # Only with a `src_dir_fd`, which an absolute path ignores, does Python follow the link.
        os.link(f"/proc/self/fd/{file.fileno()}", name, src_dir_fd=file.fileno())
    except OSError:
        file.seek(0)
        with name.open("xb") as copy:
            shutil.copyfileobj(file, copy)
            copy.flush()
            os.fsync(copy.fileno())


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """A draft that is still being written is locked."""
    is_draft = re.compile(re.escape(prefix) + r"[0-9a-f]{8}\.tmp").fullmatch
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in islice(entries, _MOST_NEIGHBOURS):
            if is_draft(entry.name) and entry.is_file(follow_symlinks=False):
                with suppress(OSError):
                    with Path(entry).open("r+b") as file:
                        is_abandoned = try_lock(file)
                    if is_abandoned:
                        Path(entry).unlink()


def check_writable(path: PathLike) -> None:
    """Refuse, before any long work, a file that plainly cannot be written."""
    target = real_path(path)
    if os.path.isdir(target):  # noqa: PTH112 (which, unlike Path's, never raises)
        raise StorageError(f"cannot write {path}: it is a folder")
    if not os.access(target.parent, os.W_OK):
        raise StorageError(f"cannot write {path}: its folder is missing or read-only")


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def no_formula(text: str) -> str:
    """For a CSV file: behind an apostrophe where a spreadsheet would run it as a formula."""
    return "'" + text if re.match(r"'*[=+@-]", text) else text


def cache_folder() -> Path:
    """Where the commands keep what they have computed. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("MATRIXGAMES_CACHE") or user_cache_path("matrixgames"))
