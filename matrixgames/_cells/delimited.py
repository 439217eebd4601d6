"""Lines of text as a grid of cells: the delimiter, comments and Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise

from matrixgames._cells.grid import Grid, Row, check_extent
from matrixgames._cells.options import Options, check_cell_count, check_word_count, option
from matrixgames._cells.spelling import (
    CURRENCY,
    SHEET_ERROR,
    is_number,
    is_payoff,
    is_record,
    is_text,
)
from matrixgames.errors import InputError

_DELIMITERS = "\t;|, "
_SAMPLE_LINES, _SAMPLE_WIDTH = 100, 2000
_QUOTED = r'"(?:[^"]++|"")*+"'
_BRACKETED = r"\([^()\n\t|]{0,200}+\)"
_WORD = re.compile(
    rf"{_QUOTED}|(?:[-−]?{CURRENCY} (?=[-−(]?\d))?(?:{_BRACKETED}|[^ \t])++"
    rf"(?: (?:%|{CURRENCY})(?![^ \t]))?"
)
_RULE = re.compile(r"(?=[-=_+|: \t─-╿]*+\Z)(?:.*[-=_─-╿]{3}|[^|]*+\|.*-).*")
_NUMBERED_TITLE = re.compile(
    r"(exercise|problem|question|example|homework|task|table|game|matrix) \d[\d.]*",
    re.IGNORECASE,
)
_SPACE_NOT_IN_NUMBER = re.compile(r"(?<!\d)\u00a0|\u00a0(?!\d{3}(?!\d)|[^\w\s(+−-])")


def split(text: str, options: Options) -> Grid:
    delimiter = options.delimiter
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        text, delimiter = text[declared.end() - 1 :], delimiter or declared[1]
    check_cell_count(max(map(text.count, "\t;|,\n")) // 2)
    if delimiter in (None, "|") and (markdown := _markdown(text)):
        return markdown
    delimiter = delimiter or _likeliest_delimiter(text)
    grid, count, is_measured = Grid([], delimiter), 0, False
    for number, line in _records(text, delimiter):
        check_cell_count(count + line.count(delimiter) // 20)
        check_word_count(line)
        if _is_comment(line, number, delimiter, options):
            continue
        cells = _cells(line, delimiter)
        grid.rows.append(Row(number, cells))
        count += len(cells)
        check_cell_count(count)
        if not is_measured and len(grid.rows) < _SAMPLE_LINES:
            is_measured = check_extent(grid.rows[-3:], text)
    if options.delimiter is None and delimiter in ", ":
        _check_no_split_thousands(grid, text)
    if delimiter == " ":
        _drop_numbered_title(grid)
        _join_numbered_labels(grid, text, options)
    elif options.labels == "auto" and '"' not in text:
        _split_labels_at_colons(grid)
    return grid


def _records(text: str, delimiter: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something, numbered. A quoted cell may run over several."""
    mark = re.escape(delimiter)
    record = re.compile(rf'(?:(?<![^{mark}\n]){_QUOTED}(?![^{mark}\n])|[^"\n]++|")*+\n?')
    number = 1
    for match in record.finditer(text):
        line = match[0].rstrip("\n")
        if line.strip() and not _is_rule(line):
            yield number, line
        number += match[0].count("\n")


def _is_rule(line: str) -> bool:
    """A line that is only drawn, unlike a row of single dashes."""
    return bool(_RULE.fullmatch(line[:_SAMPLE_WIDTH])) and not re.fullmatch(
        r"(?:[ |]|-(?!-))*+", line
    )


def _is_comment(line: str, number: int, delimiter: str, options: Options) -> bool:
    start = line.lstrip()
    if not start.startswith(("#", "//", "% ")):
        return False
    first, *rest = filter(None, _cells(start, delimiter))
    if first == "#" and delimiter != " ":
        return not rest
    is_heading = first[-1] == "#" and all(map(is_text, rest))
    if SHEET_ERROR.fullmatch(first) and first == first.upper() and not is_heading:
        return False
    # "# of cars" and "% share" are labels too, where a delimiter sets them off from payoffs.
    like_label = r"#[^#\s]" if delimiter == " " else r"#[^#\s]|# of |% [^\W\d]"
    words = sum(map(is_text, rest))
    is_like_row = not words if delimiter == " " else 2 * words <= len(rest)
    if not re.match(like_label, start) or not rest or not is_like_row:
        return True
    if is_text(first) and options.labels not in ("rows", "both"):
        raise InputError(
            f"line {number} starts with {first!r}, which may be a comment or a row's label; start "
            f"a comment with // or give {option('labels', 'rows')} or 'both'"
        )
    return False


@cache
def _field_pattern(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    return re.compile(rf" *+(?:({_QUOTED}) *+|((?:{_BRACKETED}|[^{mark}])*+)){mark}")


def _cells(line: str, delimiter: str) -> list[str]:
    if "#" in line:
        line = re.sub(r'(?<=[\d)])\s+#\s[^\d"#]*$', "", line)
    if delimiter == " ":
        return _aligned_cells(_SPACE_NOT_IN_NUMBER.sub(" ", line) if "\u00a0" in line else line)
    if '"' not in line and "(" not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    fields = _field_pattern(delimiter).findall(line + delimiter)
    return [_unquoted(quoted) if quoted else plain.strip() for quoted, plain in fields]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if is_quoted else cell


def _aligned_cells(line: str) -> list[str]:
    """Split at spaces, except within labels. An indented line of text has an empty corner."""
    if line.isascii() and not re.search(r"[^\d\seE.+-]|^\s*[eE]", line):
        return line.split()
    words = _WORD.findall(line)
    corner = [""] if line[0] in " \t" else []
    groups = re.split(r"[ \t]{2,}|\t", line.strip())
    if len(groups) > 1 and all(is_text(g) and re.search(r"[^\W\d]", g) for g in groups):
        return corner + [_unquoted(group) for group in groups]
    cells = [_unquoted(word) for word in words]
    leading = next((index for index, cell in enumerate(cells) if not is_text(cell)), None)
    if leading is None:
        return corner + cells
    return [" ".join(cells[:leading]).removesuffix(" |"), *cells[leading:]] if leading else cells


def _drop_numbered_title(grid: Grid) -> None:
    """Split at spaces, "Exercise 3" looks like a label and a payoff."""
    if len(grid.rows) > 1 and _NUMBERED_TITLE.fullmatch(" ".join(grid.rows[0].cells[:3])):
        title, last = grid.rows[0].cells, grid.rows[-1].cells
        could_be_row = len(title) == len(last) and is_text(last[0])
        if not could_be_row and all(row.cells[:1] != title[:1] for row in grid.rows[1:]):
            del grid.rows[0]


def _join_numbered_labels(grid: Grid, text: str, options: Options) -> None:
    """A line that starts "Plan 1" may have that label, or the label "Plan" and the payoff 1."""
    lines = text.split("\n")
    data = [row for row in grid.rows if row.cells[1:] and is_payoff(row.cells[-1])]
    data = data[1:] if data and is_payoff(data[0].cells[0]) else data  # a header of numbers
    if not data or not all(is_text(row.cells[0]) for row in data):
        return
    numbered = [row for row in data if len(row.cells) > 2 and row.cells[1].isdigit()]
    spaced = [row for row in numbered if _is_spaced_as_label(row, lines[row.number - 1])]
    above = [row for row in grid.rows if row.number < data[0].number][-1:]
    headings = [sum(map(bool, row.cells)) for row in above if lines[row.number - 1][0] == " "]
    firsts, width = [tuple(row.cells[:2]) for row in data], len(data[0].cells)
    repeats = len({word for word, _ in firsts}) < len(set(firsts))
    if len(numbered) == len(data) and (repeats or headings == [width - 2]):
        spaced = data
    elif len(spaced) < len(data):
        numbers = {row.number for row in spaced}
        if len({len(row.cells) - (row.number in numbers) for row in data}) > 1:
            return
    elif options.delimiter or (headings == [width - 1] and len(data) > 1):
        return
    else:
        raise InputError(
            f"{grid.line(data[0])}: {' '.join(firsts[0])!r} may be one label; put such labels in "
            f"quotes, or give {option('delimiter', 'space')} if the number is a payoff"
        )
    for row in spaced:
        row.cells[:2] = [" ".join(row.cells[:2])]


def _split_labels_at_colons(grid: Grid) -> None:
    """Lines such as "Up: 3, -1", where no delimiter stands between the label and the payoffs."""
    rows = [row for row in grid.rows if len(row.cells) > 1]
    if all(":" in row.cells[0] for row in rows):
        parts = [row.cells[0].rpartition(":") for row in rows]
        are_distinct = len({label for label, _, _ in parts}) == len(parts)
        if are_distinct and all(
            is_text(label) and is_payoff(cell.strip()) for label, _, cell in parts
        ):
            for row, (label, _, cell) in zip(rows, parts, strict=True):
                row.cells[:1] = label.strip(), cell.strip()


def _is_spaced_as_label(row: Row, line: str) -> bool:
    """Is the gap before the first number the only narrow one?"""
    groups = re.split(r" {2,}|\t", line.strip())
    return groups[0] == " ".join(row.cells[:2]) and len(groups) == len(row.cells) - 1


def _likeliest_delimiter(text: str) -> str:
    """The one under which most lines are payoffs, perhaps after a label."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        clean = fitting = payoffs = 0
        lines = (line for _, line in _records(text, delimiter) if not line.startswith("# "))
        for line in islice(lines, _SAMPLE_LINES):
            cells = _cells(line[:_SAMPLE_WIDTH], delimiter)
            if len(line) > _SAMPLE_WIDTH:
                cells = cells[:-1]
            found = [is_payoff(c) or is_record(c) for c in cells[1:20] if c.strip("-–—")]
            payoffs += sum(found)
            if found and all(found) and not (delimiter == " " and _swallows_cells(cells[0])):
                fitting += 1
                clean += not is_text(cells[0]) or bool(re.search(r"[^\W\d]", cells[0]))
        return fitting, clean, 0 if fitting else payoffs

    return max((mark for mark in _DELIMITERS if mark in text or mark == ","), key=merit)


def _swallows_cells(label: str) -> bool:
    """Split at spaces, "A, 1, 2" would be the label "A, 1," and one payoff."""
    return is_text(label) and (label[-1] in ",;|" or bool(re.search(r"[,;|] ?-?\d", label)))


def _check_no_split_thousands(grid: Grid, text: str) -> None:
    """1,000 or 1,05 without quotes, or 1 000 among spaces, would otherwise count as two payoffs."""
    name = "comma" if grid.delimiter == "," else "space"
    advice = f"put such numbers in quotes, or give {option('delimiter', name)} if they are two"
    padded = r"0\d\d?(?!\d)" if grid.delimiter == "," else r"0\d\d(?!\d)"
    if re.search(rf"\d{grid.delimiter}{padded}", text):
        for row in grid.rows:
            for index, (before, cell) in enumerate(pairwise(row.cells)):
                if re.match(padded, cell) and re.fullmatch(r"\W*(?!0\d)\d{1,3}", before):
                    joined = before + grid.delimiter + cell
                    raise InputError(
                        f"{grid.place(row, index)}: {joined!r} may be one number; {advice}"
                    )
    if grid.delimiter == " " and len(text) < 100_000:
        lines = text.split("\n")
        data = [row for row in grid.rows if row.cells and is_payoff(row.cells[-1])]
        groups = [re.split(r" {2,}", lines[row.number - 1].strip()) for row in data]
        if len(set(map(len, groups))) == 1 and all(
            g[1:] and all(map(is_number, g[1:])) for g in groups
        ):
            for row, line in zip(data, groups, strict=True):
                for group in line:
                    if re.search(r"\d \d", group) and is_number(group):
                        raise InputError(f"{grid.line(row)}: {group!r} may be one number; {advice}")


def _markdown(text: str) -> Grid | None:
    """The table around a rule such as |---|---|; prose before and after it is left out."""
    if "|" not in text:
        return None
    lines = text.split("\n")
    rules = [
        index
        for index, line in enumerate(lines)
        if index
        and "|" in line
        and "|" in lines[index - 1]
        and _RULE.fullmatch(line[:_SAMPLE_WIDTH])
    ]
    if not rules:
        return None
    check_cell_count(text.count("|") - len(lines))
    header = rules[0] - 1
    for earlier, rule in pairwise(rules):
        if not all(line.strip() for line in lines[earlier:rule]):
            raise InputError(f"line {rule} starts a second table; keep one table in a file")
    bordered = lines[rules[0]].lstrip().startswith("|")
    grid = Grid([], "|", ruled=True)
    for index in range(header, len(lines)):
        line = lines[index].strip()
        is_row = "|" in line or (lines[index - 1].count("|") and line and is_payoff(line))
        if is_row and index != rules[0] and not _is_rule(line):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|") if bordered else line)
            grid.rows.append(Row(index + 1, [_without_markup(cell) for cell in cells]))
    check_cell_count(sum(len(row.cells) for row in grid.rows))
    return grid


def _without_markup(cell: str) -> str:
    cell = cell.strip()
    for mark in ("**", "__", "*", "_", "`", "$"):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)].strip()
    return re.sub(r"\\([|*_$`#-])", r"\1", cell)
