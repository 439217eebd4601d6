"""A lock on an open file. It ends with the process, however that ends."""

import sys
from contextlib import suppress
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    def try_lock(file: BinaryIO) -> bool:
        file.seek(1 << 42)  # a locked byte cannot be read, so take one past any table's end
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        finally:
            file.seek(0)
        return True

    def unlock(file: BinaryIO) -> None:
        file.close()

else:
    import fcntl

    def try_lock(file: BinaryIO) -> bool:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def unlock(file: BinaryIO) -> None:
        """A child forked meanwhile shares the lock, so closing is not enough."""
        with suppress(OSError):
            file.flush()
        fcntl.flock(file, fcntl.LOCK_UN)
