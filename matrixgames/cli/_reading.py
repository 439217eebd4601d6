"""What `solve`, `chain` and `rate` share: the reader's flags, and a file or standard input."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from matrixgames.cli._common import setting, standard_input

Parsed = TypeVar("Parsed")

LabelsOption = Annotated[str, setting("What has labels: none, rows, columns or both.", "WHICH")]
DecimalOption = Annotated[str | None, setting("The decimal mark: '.' or ','.", "MARK")]
DelimiterOption = Annotated[str | None, setting("Between cells: a mark, tab or space.", "MARK")]
EncodingOption = Annotated[str | None, setting("The text encoding.", "NAME")]
SheetOption = Annotated[str | None, setting("The sheet of a workbook.", "NAME")]
IgnoreOption = Annotated[
    list[str] | None, setting("Leave out this row, column or name; repeatable.", "LABEL")
]
ByOption = Annotated[str | None, setting("The file's lines are: rows or columns.", "WHICH")]


def read_input(
    file: str,
    what: str,
    read: Callable[..., Parsed],
    parse: Callable[..., Parsed],
    **options: Any,
) -> Parsed:
    """`read` the file, or for "-" `parse` standard input. An option that is None is left out."""
    from matrixgames._cells.options import MAX_BYTES

    given = {name: value for name, value in options.items() if value is not None}
    return parse(standard_input(what, MAX_BYTES), **given) if file == "-" else read(file, **given)
