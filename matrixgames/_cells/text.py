"""Bytes as text with one kind of line end."""

import codecs
import re
from itertools import islice

from matrixgames.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or next((e for mark, e in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    start = data[:200].rstrip(b"\0")
    if encoding is None and start.count(0) > len(start) // 4:
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            return data.decode(attempt)
        except UnicodeError:
            continue
        except LookupError:
            raise InputError(f"there is no text encoding called {encoding!r}") from None
    raise InputError(
        f"this is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}; "
        "name its encoding with --encoding (encoding=...)"
    )


def tidy(text: str) -> str:
    """One kind of line end, and none of the marks that some editors put around a file."""
    text = re.sub(r"\r\r?\n?", "\n", text.lstrip("\ufeff").rstrip("\0\x1a"))
    for line_end in "\u2028\u0085\f":
        text = text.replace(line_end, "\n")
    if any(chr(code) in text for code in range(9)):
        raise InputError("this is not a table: it holds binary data")
    text = text if text.isascii() else re.sub("[│┃║]", "|", text)
    fences = list(islice(_FENCE.finditer(text), 3)) if "```" in text else []
    if len(fences) == 2:  # a Markdown code block; the line numbers stay
        start, end = fences[0].end(), fences[1].start()
        if re.search(r"[\d{]", text[start:end]) and not _holds_a_row(text[:start] + text[end:]):
            return "\n" * text.count("\n", 0, start) + text[start:end]
    return text


def _holds_a_row(text: str) -> bool:
    return any(re.search(r"\d\W*$", line[-50:]) for line in text.split("\n") if "```" not in line)
