"""Tables: as scripts write them, as spreadsheets save them, as Markdown draws them, and in workbooks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, time
from itertools import chain, pairwise
from typing import Any, NamedTuple

from explorer.engine.errors import InputError
from explorer.formats.packaging import is_workbook, opened_archive
from explorer.formats.retyping import on_one_line, retyped_text
from explorer.formats.text import MAX_LINE, File, compose, line_error, stream_blocks, unpacked

MAX_UNPACKED = 1_000_000_000  # bytes of a workbook's XML
MAX_CELLS = 30_000_000  # from A1 to the last that has a value

Row = tuple[int, list[str]]  # the number of its first line, and its cells

_ANNOUNCEMENT = re.compile(r'"?sep=(.)"?')  # a first line that tells Excel the delimiter
_RULE = re.compile(r"\s*+\|?\s*+:?-++:?\s*+(?:[|+]\s*+:?-++:?\s*+)++\|?\s*+")  # |---|---|, under a header
_BAR = re.compile(r"(?<!\\)\|")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
# An apostrophe keeps a spreadsheet from running text as a formula. Text that has one already gets another.
_FORMULA = re.compile(r"'*+[-=+@\t\r].", re.DOTALL)


class Dialect(NamedTuple):
    """How a table's lines are cut into cells."""

    delimiter: str
    quoted: bool  # or else quotation marks are text
    header_line: int = 0  # in Markdown, which marks its header; 0 in any other table


SHEET = Dialect("", False)  # A spreadsheet's cells need no cutting.


def stream_rows(path: File, encoding: str | None = None) -> Iterator[Row]:
    """Yields the rows of a file that holds a table, in any dialect, or of a spreadsheet's longest sheet."""
    if is_workbook(path):
        yield from text_rows(path, max(read_sheets(path).values(), key=len, default=[]))
        return
    blocks = stream_blocks(path, encoding)
    if first := next(blocks, None):
        lines = chain(first.lines, (line for block in blocks for line in block.lines))
        dialect = find_dialect(first.lines) or Dialect("\t", False)
        for number, cells in split_rows(path, lines, dialect):
            if len(cells) > 1 or not dialect.header_line:
                yield number, cells if dialect.quoted else list(map(unguarded, cells))


def read_sheets(path: File, named: str = "") -> dict[str, list[list[Any]]]:
    """Returns the values of each visible sheet that has any, or of the one `named`, from the cell A1."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with opened_archive(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"{path}: is larger than the limit of {MAX_UNPACKED / 1e9:g} GB, unpacked.")
    try:
        with unpacked(path) as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {
                each.name: _values(path, book.get_sheet_by_name(each.name, load_merged_cells=False))
                for each in book.sheets_metadata
                if (each.name == named if named else each.visible == SheetVisibleEnum.Visible)
                and each.typ == SheetTypeEnum.WorkSheet
            }
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a spreadsheet: {error}.") from error
    return {name: rows for name, rows in sheets.items() if rows}


def _values(path: File, sheet: Any) -> list[list[Any]]:
    row, column = sheet.end or (0, 0)
    if (row + 1) * (column + 1) > MAX_CELLS:
        raise InputError(
            f"{path}: the sheet “{sheet.name}” reaches row {row + 1:,} and column {column + 1:,}, "
            f"which is past the limit of {MAX_CELLS:,} cells."
        )
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    return values


def text_rows(path: File, values: list[list[Any]]) -> Iterator[Row]:
    for number, row in enumerate(values, 1):
        yield number, [compose(path, number, cell_text(value)) for value in row]


def cell_text(value: object) -> str:
    """Writes a value as a person would have typed it."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else on_one_line(str(value))


def find_dialect(lines: list[str]) -> Dialect | None:
    """Works out the dialect from the first lines of a file, or gives None if they have no columns."""
    if markdown := markdown_dialect(lines):
        return markdown
    if lines and (announced := _ANNOUNCEMENT.fullmatch(lines[0])):
        return Dialect(announced[1], True)
    sample = [line for line in lines[:2000] if line.strip(" ")]
    tabs = sum("\t" in line for line in sample) / max(1, len(sample))
    # Sentences are full of commas and seldom have the others, so a comma wins only by being more regular.
    regularity = {"\t": tabs * 2} | {mark: _regularity(sample, mark) for mark in ";|,"}
    delimiter = max(regularity, key=regularity.__getitem__)
    if regularity[delimiter] < 0.5:
        return None
    return Dialect(delimiter, delimiter != "\t" or _is_quoted(lines))


def markdown_dialect(lines: list[str]) -> Dialect | None:
    """Finds a Markdown table by the rule under its header, unless another kind of table has begun above."""
    for number, (line, below) in enumerate(pairwise(lines[:200]), 1):
        if "|" in line and _RULE.fullmatch(below):
            return Dialect("|", False, number)
        if "\t" in line or "|||" in line:
            break
    return None


def is_misread_unquoted(lines: list[str]) -> bool:
    """Tells whether tab-separated lines would be taken for quoted ones, wherever reading pauses in them."""
    return any(_is_quoted(lines[:count]) for count in {min(len(lines), 2**n) for n in range(8, 17)})


def split_rows(path: object, lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    """Cuts lines into cells, without the spaces around them. A line break within one becomes a space."""
    if dialect.header_line:
        yield from _markdown_rows(path, lines)
        return
    if not dialect.quoted:
        for number, line in enumerate(lines, 1):
            yield number, [cell.strip(" ") for cell in line.split(dialect.delimiter)]
        return
    reader, number = _reader(lines, dialect.delimiter, strict=True), 1
    try:
        for cells in reader:
            if number > 1 or not _ANNOUNCEMENT.fullmatch(dialect.delimiter.join(cells)):
                yield number, [_plain(cell) for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        cause = 'a cell that begins with " must end with one, and any " within it must be doubled.'
        if "field limit" in str(error):
            cause = f'a cell runs past the limit of {MAX_LINE:,} characters. Is a closing " missing?'
        raise line_error(path, number, cause) from error


def with_cell(dialect: Dialect, column: int, row: Any, text: str) -> Any:
    """Puts text in one cell of a row, and leaves the others as they were typed."""
    if dialect is SHEET:
        return row | {column: text}  # A sheet's row is given as its changes.
    mark = re.escape(dialect.delimiter)
    if dialect.header_line:
        cells, text = _BAR.split(row), text.replace("|", "\\|")
        column += row.lstrip(" \t").startswith("|")
    elif dialect.quoted:
        cells = re.findall(rf'( *"(?:[^"]|"")*+" *|[^{mark}]*){mark}', row + dialect.delimiter)
    else:
        cells = row.split(dialect.delimiter)
    cells += [""] * (column + 1 - len(cells))
    old = cells[column]
    if not dialect.quoted:
        cells[column] = retyped_text(old, text)
    else:
        was_quoted = old.lstrip(" ").startswith('"')
        old = old.strip(" ")[1:-1].replace('""', '"') if was_quoted else old
        text = retyped_text(unguarded(old), text)
        # A cell that was a formula already is the user's own.
        text = text if guarded(old) != old and unguarded(old) == old else str(guarded(text))
        needs_quotes = was_quoted or '"' in text or dialect.delimiter in text
        cells[column] = quoted(text) if needs_quotes else text
    return dialect.delimiter.join(cells)


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Writes CSV for spreadsheets, in which text stays text."""
    for number, row in enumerate(rows):
        csv.writer(line := io.StringIO()).writerow(map(guarded, row))
        mark = "" if number else "\ufeff"  # Without it, Excel does not read UTF-8.
        yield mark + line.getvalue().removesuffix("\r\n")


def quoted(cell: object) -> str:
    return '"' + str(cell).replace('"', '""') + '"'


def guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(cell: str) -> str:
    """Removes the apostrophe that keeps a cell from being run as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _markdown_rows(path: object, lines: Iterable[str]) -> Iterator[Row]:
    """Yields the rows without the rules. A line outside the tables is a row of one cell."""
    header: list[str] = []
    is_inside = False
    for number, (line, below) in enumerate(pairwise(chain(lines, [""])), 1):
        if _RULE.fullmatch(line):
            continue
        inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip(" \t"))
        cells = [cell.replace("\\|", "|").strip(" \t") for cell in _BAR.split(inner)]
        is_header = not is_inside and len(cells) > 1 and bool(_RULE.fullmatch(below))
        if is_header:
            cells = [cell.strip("*_`") for cell in cells]
            if cells != (header := header or cells):
                raise line_error(path, number, "begins a table with other headings. Give each its own file.")
        is_inside = is_header or (is_inside and "|" in line)
        yield number, cells + [""] * (len(header) - len(cells)) if is_inside else [line.strip()]


def _plain(cell: str) -> str:
    cell = unguarded(cell)
    if "\n" not in cell:
        return cell.strip(" \t")
    return " ".join(filter(None, (line.strip(" \t") for line in cell.split("\n"))))


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> "csv._reader":  # type: ignore[name-defined]
    csv.field_size_limit(MAX_LINE)
    ended = (line.replace("\r", " ").rstrip(" ") + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(lines: list[str], delimiter: str) -> float:
    """Measures the share of rows that have the commonest number of cells, if that is two or more."""
    try:
        rows = list(_reader(lines, delimiter, strict=False))
    except csv.Error:
        return 0.0
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    # The wrong delimiter leaves the quotation marks of cells in the text.
    leftovers = sum(any(cell.endswith('"') and cell.count('"') % 2 for cell in cells) for cells in rows)
    return (max(widths.values()) - leftovers / 4) / len(rows) if widths else 0.0


def _is_quoted(lines: list[str]) -> bool:
    """Tells whether the quotation marks of tab-separated text are a spreadsheet's or the sentences' own."""
    text = "\n".join(lines)
    cells, bare = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if not cells or '"' in bare.rpartition("\n")[0] or ('"' in bare and len(lines) < 100):
        return False
    has_escapes = any('""' in cell or "\n" in cell for cell in cells)
    is_always = not re.search(r"[^\W\d]", bare)
    is_for_commas = "," not in bare and all("," in cell for cell in cells)
    return has_escapes or (len(cells) > 2 and (is_always or is_for_commas))
