"""Any text in printable ASCII, for programs that take nothing else."""

import re
import unicodedata

from matrixgames._runtime.display import cell_text

_SPELLINGS = dict(zip("−–—‐‑⁄×÷‘’“”„«»øØłŁđĐðÐħĦı", '-----/x/\'\'"""""oOlLdDdDhHi', strict=True))
_SPELLINGS |= {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th"}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "→": "->", "←": "<-", "€": "EUR", "£": "GBP"}


def to_ascii(text: str) -> str:
    """Accents go, Greek letters are named, and what is left shows its code: [U+4E2D]."""
    marks = unicodedata.normalize("NFKD", " ".join(text.split()).replace("≠", "!="))
    return "".join(_spelled(mark) for mark in marks if not unicodedata.combining(mark))


def _spelled(mark: str) -> str:
    if mark.isascii():
        return cell_text(mark)
    if greek := re.fullmatch(r"GREEK (\w+) LETTER (?:FINAL )?(\w+)", unicodedata.name(mark, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return name.title() if greek[1] == "CAPITAL" else name
    return _SPELLINGS.get(mark, f"[U+{ord(mark):04X}]")
