"""The reader's options and limits."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from matrixgames._runtime.memory import require_memory
from matrixgames.errors import InputError, TooLargeError

LabelChoice: TypeAlias = Literal["auto", "none", "rows", "columns", "both"]

MAX_BYTES = 256 * 2**20
MAX_CELLS = 10_000_000

_LEAST_BYTES_A_CELL = 32
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    labels: LabelChoice = "auto"
    decimal: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    ignore: Collection[str] = ()
    by: str | None = None

    def __post_init__(self) -> None:
        if self.labels not in get_args(LabelChoice):
            choices = ", ".join(get_args(LabelChoice))
            raise InputError(f"labels must be one of {choices}, not {self.labels!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.by not in (None, "rows", "columns"):
            raise InputError(f"by must be 'rows' or 'columns', not {self.by!r}")
        is_list = isinstance(self.ignore, Collection) and not isinstance(self.ignore, str)
        vars(self)["ignore"] = tuple(map(str, self.ignore if is_list else [self.ignore]))
        if self.delimiter is not None:
            mark = _NAMED_DELIMITERS.get(str(self.delimiter), str(self.delimiter))
            if len(mark) != 1 or mark.isalnum() or mark in '"\r\n().+-':
                raise InputError(
                    f"delimiter must be one punctuation mark, 'tab' or 'space', not {mark!r}"
                )
            vars(self)["delimiter"] = mark


def option(name: str, value: str) -> str:
    """How a message names the setting that settles a doubt, for a shell and for Python."""
    return f"--{name} {value if value.isalpha() else repr(value)} ({name}={value!r})"


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"a file can be at most {MAX_BYTES // 2**20} MB")


def check_content(content: str | bytes) -> None:
    if not isinstance(content, str | bytes):
        raise InputError(f"content must be text or bytes, not a {type(content).__name__}")
    check_size(len(content))


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLargeError(
            f"the table has more than {MAX_CELLS:,} cells; save one of this size as .npy"
        )


def check_table_fits(cells: int) -> None:
    """`check_cell_count`, and that there is memory for it. Too slow to call for each line."""
    check_cell_count(cells)
    require_memory(_LEAST_BYTES_A_CELL * cells, f"reading a table of about {cells:,} cells")


def check_word_count(text: str) -> None:
    """Refuse a long run of numbers before it is split up. A payoff takes at most two words."""
    if len(text) > 4 * MAX_CELLS:
        check_cell_count(
            sum(1000 for _ in re.finditer(r"(?:[\s,;]*+[^\s,;]++){1,1000}+", text)) // 2
        )
