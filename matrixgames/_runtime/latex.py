"""Text and numbers as LaTeX that compiles without any package. Users' text stays text."""

import re
import unicodedata

from matrixgames._runtime.display import cell_text
from matrixgames._runtime.numbers import Rational, spell
from matrixgames._runtime.transliteration import to_ascii

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_MATHEMATICS = (
    {letter: "\\" + to_ascii(letter) for letter in _GREEK}
    | {"−": "-", "≈": r"\approx", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∞": r"\infty"}
    | {"→": r"\to", "←": r"\gets", "↑": r"\uparrow", "↓": r"\downarrow", "′": "'"}
    | {"×": r"\times", "±": r"\pm", "·": r"\cdot", "∈": r"\in", "∅": r"\emptyset"}
    | {"♠": r"\spadesuit", "♥": r"\heartsuit", "♦": r"\diamondsuit", "♣": r"\clubsuit"}
    | {digit: f"_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_SPELLINGS = (
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {mark: rf"\ensuremath{{{command}}}" for mark, command in _MATHEMATICS.items()}
)
_ESCAPES = str.maketrans(_SPELLINGS)
_MARKS = {spelling: mark for mark, spelling in _SPELLINGS.items()}
_ESCAPED = re.compile("|".join(map(re.escape, _MARKS)))
_NOT_IN_DEFAULT_FONTS = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ"
_BEYOND_PDFLATEX = re.compile(
    rf"((?:[{_NOT_IN_DEFAULT_FONTS}]|[^ -ſȘșȚț–—‘’“”†‡•…€{''.join(_MATHEMATICS)}])+)"
)


def latex_text(text: object) -> str:
    """For text mode. Floats get ten digits."""
    parts = _BEYOND_PDFLATEX.split(unicodedata.normalize("NFC", cell_text(text)))
    return "".join(
        _with_fallback(part) if index % 2 else part.translate(_ESCAPES)
        for index, part in enumerate(parts)
    )


def without_escapes(latex: str) -> str:
    """The text that `latex_text` was given."""
    latex = re.sub(r"\{\\ifdefined\\Umathchar ([^\\]+)\\else .*?\\fi\}", r"\1", latex)
    return _ESCAPED.sub(lambda match: _MARKS[match[0]], latex)


def latex_number(number: Rational | float) -> str:
    """For mathematics mode: exact, or a float to ten digits."""
    return latex_spelling(cell_text(number) if isinstance(number, float) else spell(number))


def latex_spelling(text: str) -> str:
    """A number that is already spelled, for mathematics mode."""
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def _with_fallback(text: str) -> str:
    """The text itself in XeTeX and LuaTeX, or if it is Cyrillic and that is set up; else ASCII."""
    fallback = to_ascii(text).translate(_ESCAPES)
    if re.fullmatch("[Ё-џҐґ]+", text):
        fallback = rf"\ifdefined\cyrzh {text}\else {fallback}\fi"
    return rf"{{\ifdefined\Umathchar {text}\else {fallback}\fi}}"
