"""Excel workbooks."""

import datetime
import io
import re
import zipfile
from typing import Any

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.options import MAX_BYTES, check_cell_count
from matrixgames._cells.spelling import MachineNumber, is_payoff
from matrixgames._runtime.imports import require
from matrixgames.errors import InputError, MatrixGamesError, TooLargeError


def read_workbook(data: bytes, sheet: str | None) -> Grid:
    calamine = require("python_calamine", extra="excel", purpose="Reading a workbook")
    try:
        _check_extent(data)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = workbook.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(f"there is no sheet {sheet!r}; the sheets are {', '.join(names)}")
        sheets = {
            name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in (names if sheet is None else [sheet])
        }
    except (MatrixGamesError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a panic in the reader's Rust code is no Exception
        raise InputError(f"the workbook is damaged: {error}") from None
    tables = [name for name, rows in sheets.items() if _holds_a_table(rows)]
    if len(tables) > 1:
        raise InputError(
            f"several sheets hold numbers ({', '.join(tables)}); choose with --sheet (sheet=...)"
        )
    grid = Grid([], line_word="row", lettered=True)
    for number, cells in enumerate(
        sheets[tables[0]] if tables else next(iter(sheets.values()), []), 1
    ):
        grid.rows.append(Row(number, [_cell_text(cell) for cell in cells]))
        for index, cell in enumerate(cells):
            if (
                isinstance(cell, datetime.date)
                and any(map(is_payoff, grid.rows[-1].cells[1:]))
                and index
            ):
                raise InputError(
                    f"{grid.place(grid.rows[-1], index)} is the date {cell}, which is what a "
                    "spreadsheet makes of a typed fraction; enter it as =1/3 or as '1/3"
                )
    return grid


def _check_extent(data: bytes) -> None:
    """A small workbook can unpack to gigabytes, or span billions of empty cells."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("this archive is not an .xlsx workbook; save it as .xlsx or .csv")
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise TooLargeError(f"the workbook unpacks to more than {MAX_BYTES // 2**20} MB")
        spanned = 0
        for name in archive.namelist():
            if name.endswith(".xml"):
                xml = archive.read(name)
                letters = set(re.findall(rb"""\sr=["']([A-Za-z]+)\d""", xml))
                rows = set(re.findall(rb"""\sr=["'][A-Za-z]*(\d{1,20})""", xml))
                last = max(
                    (column.upper() for column in letters), key=lambda c: (len(c), c), default=b"A"
                )
                columns = sum(
                    (letter - 64) * 26**place for place, letter in enumerate(last[:9][::-1])
                )
                spanned += columns * max(map(int, rows), default=0)
        check_cell_count(spanned)


def _holds_a_table(rows: list[list[Any]]) -> bool:
    return any(is_payoff(_cell_text(cell)) for row in rows for cell in row)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # A spreadsheet shows 15 digits and stores the noise of its sums after them.
        rounded = float(f"{cell:.15g}")
        is_noise = len(f"{rounded:.15g}") < 12 and not float(cell).is_integer()
        return MachineNumber(repr(rounded if is_noise else cell).removesuffix(".0"))
    return str(cell).strip()
