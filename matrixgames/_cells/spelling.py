"""Numbers as people write them. Whether "1,234" is a thousand is decided for a whole table."""

import re
import reprlib
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from matrixgames._cells.options import option
from matrixgames._runtime.numbers import MAX_DIGITS, Rational, parse_rational
from matrixgames.errors import InputError, TooLargeError


class MachineNumber(str):
    """The text of a number that a file stores as a number: its point is a decimal point."""

    __slots__ = ()


class SheetDate(str):
    """The text of a cell that a workbook stores as a date."""

    __slots__ = ()


class CellError(Exception):
    """What is wrong with a cell's text; the caller knows where that text is."""

    def __init__(self, text: str, problem: InputError) -> None:
        self.text, self.problem = text, problem


CURRENCY = r"(?:(?:US|[ACR])?\$|[¢-¥₠-₿฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|kr\.?|zł|Kč)"
LONGEST_CELL = 5 * MAX_DIGITS

_SAME_MARKS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u2007", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff")
    | {"⁄": "/", "∕": "/", "’": "'", "＋": "+", "．": ".", "％": "%"}
    | {
        glyph: " " + unicodedata.normalize("NFKD", glyph).replace("⁄", "/")
        for glyph in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
    }
)
_PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_SAVED_FLOAT = re.compile(r"-?\d\.\d{18}e[+-]\d{2,3}")
_DRESSED = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{CURRENCY})? ?(?P<open>\()? ?(?P<inner>{CURRENCY})? ?"
    r"(?P<late_sign>[+-]?) ?(?P<digits>[.,]?\d(?:[\d.,'_ /]|(?<=[\d.])[eE][+-]?(?=\d))*?)"
    rf" ?(?P<unit>%|{CURRENCY})? ?(?P<close>\))? ?(?P<after>%|{CURRENCY})?(?P<last_sign>-?)"
)
_UNSIGNED = {
    point: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<mark>[{group}'_ ])(?:\d{{3}}(?P=mark))*\d{{3}}"
        rf"|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
        rf"(?:{re.escape(point)}(?P<part>\d+|(?<=\.)))?(?P<power>[eE][+-]?\d+)?"
    )
    for point, group in ((".", ","), (",", r"\."))
}
_MIXED_FRACTION = re.compile(r"(\d+) (\d{1,2}/\d+)")
SHEET_ERROR = re.compile(
    r"#[¡¿]?[\w/.]{2,12}[!?]|#(?:n/[abcd]|nv|н/д|getting_data)|err:\d{3}|#{4,}", re.IGNORECASE
)
_NOT_A_VALUE = re.compile(
    rf"[+-]?(?:nan|inf|infinity|∞)|n/?a|<na>|null|\?+|[-–—]+|\.+|…|##+|true|false|{SHEET_ERROR.pattern}",
    re.IGNORECASE,
)
_COUNT = r"(?:\d{1,9}(?:[.,]\d{1,3}|½)?|½)"
_RATE = r"[\d.,]{1,20} ?%?"
_RECORD = re.compile(
    rf"(?P<first>{_RATE} ?\()?({_COUNT}) ?[-:] ?({_COUNT})(?: ?[-:] ?({_COUNT}))?"
    rf"(?(first)\)|(?: ?\({_RATE}\)| [\d.,]{{1,20}} ?%)?)"
)


class Spelled(NamedTuple):
    negative: bool
    digits: str
    unit: str


def _undress(text: str) -> Spelled | None:
    """Take off the sign, the parentheses of accounts, and the currency or per cent sign."""
    if len(text) > LONGEST_CELL:
        return None
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    match = _DRESSED.fullmatch(" ".join(text.translate(_SAME_MARKS).removeprefix("'").split()))
    if not match or bool(match["open"]) != bool(match["close"]):
        return None
    signs = match["sign"] + match["late_sign"] + match["last_sign"]
    units = [unit for unit in match.group("before", "inner", "unit", "after") if unit]
    if len(signs) + bool(match["open"]) > 1 or len(units) > 1:
        return None
    return Spelled(signs == "-" or bool(match["open"]), match["digits"], "".join(units))


def _standard_digits(digits: str, point: str) -> str | None:
    """The spelling that `parse_rational` reads, if the digits make sense with this decimal mark."""
    parts = []
    for part in digits.split("/"):
        match = _UNSIGNED[point].fullmatch(part.strip())
        if not match or not (match["whole"] or match["part"]):
            return None
        whole = re.sub(r"\D", "", match["whole"])
        decimals = f".{match['part']}" if match["part"] else ""
        parts.append(whole + decimals + (match["power"] or ""))
    return "/".join(parts) if len(parts) <= 2 else None


def _value(text: str, point: str) -> Rational | None:
    if isinstance(text, MachineNumber) or (point == "." and _PLAIN.fullmatch(text)):
        # NumPy's savetxt spells 0.1 as 1.000000000000000056e-01.
        is_float = _SAVED_FLOAT.fullmatch(text) and f"{float(text):.18e}" == text
        return parse_rational(repr(float(text)) if is_float else text)
    spelled = _undress(text)
    if spelled is None:
        return None
    if mixed := _MIXED_FRACTION.fullmatch(spelled.digits):
        size = parse_rational(mixed[1]) + parse_rational(mixed[2])
    elif standard := _standard_digits(spelled.digits, point):
        size = parse_rational(standard)
    else:
        return None
    size = Fraction(size, 100) if spelled.unit == "%" else size
    return -size if spelled.negative else size


def is_number(text: str) -> bool:
    if _PLAIN.fullmatch(text):
        return True
    spelled = _undress(text)
    return spelled is not None and bool(
        _MIXED_FRACTION.fullmatch(spelled.digits)
        or any(_standard_digits(spelled.digits, point) for point in ".,")
    )


def pair_parts(text: str) -> list[str] | None:
    """The two payoffs of "(3, -3)", "3;-3" or "[3, -3]"."""
    inside = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
    for separator in (";", ", ", ","):
        parts = [part.strip() for part in inside.split(separator, 2)]
        if len(parts) == 2 and all(map(is_number, parts)):
            return parts
    return None


def is_payoff(text: str) -> bool:
    return is_number(text) or pair_parts(text) is not None


def read_record(text: str) -> tuple[Fraction, ...] | None:
    """The two or three counts of "8-2", "8:2", "4½–1½", "8-2-1" or "12-8 (60%)"."""
    plain = re.sub("[−–—‑]", "-", " ".join(text[:100].split())).removeprefix("'")
    match = _RECORD.fullmatch(plain.replace("1/2-1/2", "½-½"))
    if not match:
        return None
    counts = (count.replace("½", ".5").replace(",", ".") for count in match.groups()[1:] if count)
    return tuple(map(Fraction, counts))


def is_record(text: str) -> bool:
    return read_record(text) is not None


def is_text(text: str) -> bool:
    """Could this be a label? An empty cell, a payoff and "NaN" could not."""
    return bool(text) and not is_payoff(text) and not _NOT_A_VALUE.fullmatch(text)


def read_payoffs(
    texts: Collection[str], decimal: str | None, delimiter: str
) -> dict[str, Rational]:
    """The first player's payoff for each distinct text, given in the order of the file."""
    if not _are_pairs(texts, decimal):
        return _read_numbers({text: text for text in texts}, decimal, delimiter)
    pairs = {text: pair_parts(text) or [] for text in texts}
    for text, parts in pairs.items():
        if not parts:
            other = next(other for other in texts if pairs[other])
            raise _refusal(text, f"but other cells hold a pair of payoffs, such as {other!r}")
    values = _read_numbers({p: text for text in texts for p in pairs[text]}, decimal, delimiter)
    first = next(iter(texts))
    for text, parts in pairs.items():
        if sum(map(values.__getitem__, parts)) != sum(map(values.__getitem__, pairs[first])):
            advice = ""
            if decimal is None and all(map(is_number, texts)):
                advice = f"; if these are negative numbers, give {option('decimal', ',')} or '.'"
            raise _refusal(
                text,
                f"whose sum differs from that of {first!r}: the game is not constant-sum{advice}",
            )
    return {text: values[parts[0]] for text, parts in pairs.items()}


def _are_pairs(texts: Collection[str], decimal: str | None) -> bool:
    """Cells such as 6,4 are in doubt if, as pairs, they make a constant-sum or symmetric game."""
    if any(not is_number(text) and pair_parts(text) for text in texts):
        return True
    if decimal == "," or not all(map(pair_parts, texts)):
        return False
    if decimal == ".":
        spellings = map(_undress, texts)
        return not all(spelled and _standard_digits(spelled.digits, ".") for spelled in spellings)
    if all(text.startswith("(") for text in texts):
        return True
    if len(texts) > 1 and all(
        re.fullmatch(r"(?!-0)-?\d{1,9},(?:0|[1-9]\d?)", text) for text in texts
    ):
        pairs = {tuple(map(int, text.split(","))) for text in texts}
        if len(set(map(sum, pairs))) == 1 or pairs == {pair[::-1] for pair in pairs}:
            raise _refusal(
                next(iter(texts)),
                f"which may be one number or both players' payoffs; give {option('decimal', ',')} "
                f"for numbers, or {option('decimal', '.')} for pairs",
            )
    return False


def _read_numbers(
    cells: dict[str, str], decimal: str | None, delimiter: str
) -> dict[str, Rational]:
    """`cells` gives, for the text of each number, the cell to blame."""
    typed = {text: cell for text, cell in cells.items() if not isinstance(text, MachineNumber)}
    _check_one_currency(typed)
    point = decimal or _decimal_mark(typed, delimiter)
    values = {}
    for text, cell in cells.items():
        try:
            value = _value(text, point)
        except InputError as problem:
            raise CellError(cell, problem) from None
        if value is None and len(text) > LONGEST_CELL:
            raise CellError(cell, TooLargeError(f"has more than {MAX_DIGITS:,} digits"))
        if value is None:
            mark = f" with {point!r} as the decimal mark" if is_number(text) else ""
            raise _refusal(cell, f"not a finite number{mark}")
        values[text] = value
    return values


def _check_one_currency(cells: dict[str, str]) -> None:
    seen = ""
    for text, cell in cells.items():
        spelled = None if _PLAIN.fullmatch(text) else _undress(text)
        if spelled and spelled.unit not in ("", "%"):
            if seen not in ("", spelled.unit):
                raise _refusal(cell, f"but other payoffs are in {seen}; use one currency")
            seen = spelled.unit


def _decimal_mark(cells: dict[str, str], delimiter: str) -> str:
    """The mark that the first telling cell shows. Cells such as 1,234 and 1.234 tell nothing."""
    doubtful: dict[str, Spelled] = {}
    for text in cells:
        if ("." in text or "," in text) and (spelled := _undress(text)):
            points = [point for point in ".," if _standard_digits(spelled.digits, point)]
            if len(points) == 1:
                return points[0]
            if points:
                doubtful[text] = spelled
    if not doubtful or any(spelled.unit in ("$", "£") for spelled in doubtful.values()):
        return "."
    # A program that prints three decimals prints them everywhere; other programs drop last zeros.
    unpadded = any("." not in text for text in cells)
    for text, spelled in doubtful.items():
        if "," in text:
            is_clear = delimiter == ","
        else:
            looks_grouped = delimiter != "," and unpadded and spelled.digits.endswith("0")
            is_clear = delimiter != ";" and spelled.unit in ("", "%") and not looks_grouped
        if not is_clear:
            raise _refusal(
                cells[text],
                "which may have decimals or a thousands separator; name the decimal mark with "
                f"{option('decimal', '.')} or {option('decimal', ',')}",
            )
    return "."


def _refusal(text: str, reason: str) -> CellError:
    return CellError(text, InputError(f"is {reprlib.repr(str(text))}, {reason}"))
