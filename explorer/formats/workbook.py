"""Reads the sheets of an Excel or OpenDocument workbook as rows of text."""

from collections.abc import Iterator
from datetime import date, time
from typing import Any

from explorer.engine.errors import InputError
from explorer.formats.packaging import opened_zip
from explorer.formats.retyping import on_one_line
from explorer.formats.text import File, compose, unpacked

MAX_UNPACKED = 1_000_000_000  # bytes of XML
MAX_CELLS = 30_000_000  # from A1 to the last that has a value


def read_sheets(path: File, hidden_too: bool = False) -> dict[str, list[list[Any]]]:
    """Returns the values of each visible sheet that has any, from the cell A1, by the sheet's name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with opened_zip(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"{path}: is larger than the limit of {MAX_UNPACKED / 1e9:g} GB, unpacked.")
    try:
        with unpacked(path) as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {
                each.name: _values(path, book.get_sheet_by_name(each.name, load_merged_cells=False))
                for each in book.sheets_metadata
                if (hidden_too or each.visible == SheetVisibleEnum.Visible)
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


def text_rows(path: File, values: list[list[Any]]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(values, 1):
        yield number, [compose(path, number, cell_text(value)) for value in row]


def cell_text(value: object) -> str:
    """Writes a value as a person would have typed it."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else on_one_line(str(value))
