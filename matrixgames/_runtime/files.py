"""Writing files so that a reader sees the old content or the new, never a part."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from matrixgames.errors import StorageError

PathLike: TypeAlias = str | os.PathLike[str]


def real_path(path: PathLike) -> Path:
    """The file that a name stands for, with `~` and links followed."""
    return Path(os.path.realpath(Path(path).expanduser()))


def same_file(one: PathLike | None, other: PathLike | None) -> bool:
    """Are both given, and names of one file? It need not exist."""
    return one is not None and other is not None and real_path(one) == real_path(other)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error."""
    target = real_path(path)
    draft = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise StorageError(f"cannot write {path}: it is not a regular file")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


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


def cache_folder() -> Path:
    """Where the commands keep what they have computed. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("MATRIXGAMES_CACHE") or user_cache_path("matrixgames"))
