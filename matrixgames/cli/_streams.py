"""Standard streams that lack a character, or room."""

import codecs
import errno
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from matrixgames.errors import StorageError

_STAND_INS = {"≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-", "×": "x", "·": "*", "ᵀ": "^T"}
_STAND_INS |= {"→": "->", "←": "<-", "∞": "inf", "⁄": "/", "█": "#", "│": "|"}
_STAND_INS |= dict.fromkeys("−–—─", "-") | dict.fromkeys("“”", '"') | dict.fromkeys("‘’", "'")
_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EPIPE, errno.EBADF)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """The nearest ASCII; for a character that has none, its escape."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    plain = _STAND_INS.get(character) or unicodedata.normalize("NFKC", character)
    if unicodedata.name(character, "").startswith("GREEK SMALL LETTER"):
        plain = unicodedata.name(character).split()[3].lower().replace("lamda", "lambda")
    plain = "".join(_STAND_INS.get(part, part) for part in plain)
    return plain.encode("ascii", "backslashreplace").decode(), error.start + 1


@contextmanager
def forgiving_streams() -> Iterator[None]:
    """Any text can be printed and typed, and output that cannot be written is a `StorageError`."""
    codecs.register_error("spell_out", _spell_out)
    for stream, errors in (
        (sys.stdout, "spell_out"),
        (sys.stderr, "spell_out"),
        (sys.stdin, "replace"),
    ):
        with suppress(AttributeError, OSError, ValueError):
            stream.reconfigure(errors=errors)  # type: ignore[union-attr]
    try:
        try:
            yield
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        if error.filename is not None or error.errno not in _OUTPUT_ERRORS:
            raise
        with suppress(AttributeError, OSError):  # else Python tries again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has seen enough
            sys.exit(1)
        raise StorageError(f"cannot write the output: {error.strerror}") from error
