"""CSV for spreadsheets, in which text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    start = "\ufeff"  # Without it, Excel does not read UTF-8.
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_inert, row))
        yield start + line.getvalue().removesuffix("\r\n")
        start = ""


def _inert(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and len(value) > 1 and value.startswith(_FORMULA_STARTS)
        else value
    )
