"""Excel workbooks.

Calamine reads the values. It shows an error as an empty cell and a formula as whatever result was
stored, so those two are looked up in the sheet's XML.
"""

import datetime
import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from matrixgames._cells.grid import Grid, Row
from matrixgames._cells.options import MAX_BYTES, check_cell_count, option
from matrixgames._cells.spelling import MachineNumber, SheetDate, is_payoff, is_record
from matrixgames._runtime.imports import require
from matrixgames.errors import InputError, MatrixGamesError, TooLargeError

_TAG = r"<(?:\w++:)?"
_ADDRESS = r"""\sr=["']([A-Za-z]++)(\d{1,20})"""
_FILLED = re.compile(rf"{_TAG}c(?=\s)[^>]*?{_ADDRESS}[^>]*+(?<!/)>(?!\s*+</)")
_ROW_WITHOUT_ADDRESSES = re.compile(
    rf"""{_TAG}row(?=\s)[^>]*?\sr=["'](\d{{1,20}})[^>]*+>\s*+{_TAG}c\b(?![^>]*?\sr=)"""
)
_FORMULA_OR_ERROR = re.compile(
    rf"""{_TAG}c\b(?=[^>]*?\st=["']e["']|[^>]*+>\s*+{_TAG}f\b)([^>]*+)(?<!/)>"""
    rf"\s*+({_TAG}f\b[^>]*+>(?:[^<]*+</(?:\w++:)?f>)?)?\s*+(?:{_TAG}(v|is)\b[^>]*+>([^<]*+))?"
)
_HIDDEN_LINE = re.compile(rf"""{_TAG}(?:row|col)\s[^>]*?hidden=["'](?:1|true)""")
_LEFT_TO_COMPUTE = re.compile(r"""fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false)""")


class _Sheet(NamedTuple):
    grid: Grid
    uncomputed: str
    """The first formula that has no result, if there is one."""


def read_workbook(data: bytes, sheet: str | None) -> Grid:
    """The sheet of that name, or else the one visible sheet that holds numbers."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sheets, hidden = _read_sheets(data, archive, sheet)
    except (MatrixGamesError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a panic in the reader's Rust code is no Exception
        raise InputError(f"the workbook is damaged: {error}") from None
    tables = [
        name for name, found in sheets.items() if found.uncomputed or _has_numbers(found.grid)
    ]
    if not tables:
        tables = [name for name, found in sheets.items() if len(found.grid.rows) > 1]
    if len(tables) > 1:
        raise InputError(
            f"several sheets hold tables ({', '.join(tables)}); choose with --sheet (sheet=...)"
        )
    if hidden and not tables:
        raise InputError(
            f"no visible sheet holds a table; for a hidden one, give {option('sheet', hidden[0])}"
        )
    grid, uncomputed = sheets[tables[0]] if tables else (Grid([]), "")
    if uncomputed:
        raise InputError(
            f"{uncomputed} that was never computed; open the workbook in a spreadsheet program, "
            "recalculate and save it, or write numbers in place of formulas"
        )
    return grid


def _read_sheets(
    data: bytes, archive: zipfile.ZipFile, wanted: str | None
) -> tuple[dict[str, _Sheet], list[str]]:
    calamine = require("python_calamine", extra="excel", purpose="Reading a workbook")
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("this archive is not an .xlsx workbook; save it as .xlsx or .csv")
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise TooLargeError(f"the workbook unpacks to more than {MAX_BYTES // 2**20} MB")
    listed = list(_listed_sheets(archive))
    names = [name for name, _, _ in listed]
    if wanted is not None and wanted not in names:
        raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(names)}")
    sources = {
        name: archive.read(path).decode(errors="replace")
        for name, path, is_visible in listed
        if (is_visible if wanted is None else name == wanted)
    }
    check_cell_count(sum(map(_span, sources.values())))
    is_stale = bool(_LEFT_TO_COMPUTE.search(archive.read("xl/workbook.xml").decode("latin-1")))
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {
        name: _sheet(workbook.get_sheet_by_name(name).to_python(False), xml, is_stale)
        for name, xml in sources.items()
    }
    return sheets, [name for name in names if wanted is None and name not in sources]


def _listed_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str, bool]]:
    """Each worksheet's name, its path in the archive, and whether it is visible."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        for link in links
        if link.get("Type", "").endswith("/worksheet")
    }
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if link in paths:
            yield sheet.get("name", ""), paths[link], sheet.get("state", "visible") == "visible"


def _span(xml: str) -> int:
    """The cells from A1 to the last that is filled: a small file can span billions."""
    addresses = _FILLED.findall(xml)
    rows = {number for _, number in addresses} | set(_ROW_WITHOUT_ADDRESSES.findall(xml))
    columns = map(_column_number, {letters for letters, _ in addresses})
    return max(columns, default=1) * max(map(int, rows), default=0)


def _column_number(letters: str) -> int:
    return sum((ord(c) - 64) * 26**place for place, c in enumerate(letters[:9].upper()[::-1]))


def _sheet(values: list[list[Any]], xml: str, is_stale: bool) -> _Sheet:
    """`is_stale`: the program that wrote the workbook left its formulas to be computed."""
    rows = [Row(number, list(map(_cell_text, cells))) for number, cells in enumerate(values, 1)]
    grid = Grid(rows, line_word="row", lettered=True)
    empty, zero, has_results = "", "", False
    for attributes, formula, tag, stored in _FORMULA_OR_ERROR.findall(xml):
        address = re.search(_ADDRESS, attributes)
        where = f"row {address[2]}, column {address[1]}" if address else "a cell"
        if stored and re.search(r"""\st=["']e["']""", attributes):
            if not address:
                raise InputError(f"a cell holds the error {html.unescape(stored)}")
            _put(grid, int(address[2]), _column_number(address[1]), html.unescape(stored))
            continue
        written = html.unescape(re.sub("<[^>]*>", "", formula))[:40]
        described = f"{where} holds a formula" + f" (={written})" * bool(written)
        is_empty_text = tag == "is" or (tag and not is_stale and "str" in attributes)
        if formula and not stored and not is_empty_text:
            empty = empty or described
        elif stored == "0" and is_stale:  # what XlsxWriter stores unless it is given a result
            zero = zero or described
        elif formula:
            has_results = True
    if zero and has_results:
        grid.notes.append(f"{zero} with the stored result 0, which may never have been computed")
    if _HIDDEN_LINE.search(xml):
        grid.notes.append("the sheet has hidden rows or columns, which are read like the others")
    return _Sheet(grid, empty or ("" if has_results else zero))


def _put(grid: Grid, row: int, column: int, text: str) -> None:
    grid.rows.extend(Row(number + 1, []) for number in range(len(grid.rows), row))
    cells = grid.rows[row - 1].cells
    cells.extend([""] * (column - len(cells)))
    cells[column - 1] = text


def _has_numbers(grid: Grid) -> bool:
    return any(is_payoff(cell) or is_record(cell) for row in grid.rows for cell in row.cells)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # A spreadsheet shows 15 digits and stores the noise of its sums after them.
        rounded = float(f"{cell:.15g}")
        is_noise = len(f"{rounded:.15g}") < 12 and not float(cell).is_integer()
        return MachineNumber(repr(rounded if is_noise else cell).removesuffix(".0"))
    return SheetDate(cell) if isinstance(cell, datetime.date) else str(cell).strip()
