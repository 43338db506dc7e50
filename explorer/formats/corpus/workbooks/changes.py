"""What changes in a workbook. The rows below a dropped one move up, and every reference must follow them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, reduce
from typing import Any, NamedTuple

from explorer.formats.corpus.findings import Changes
from explorer.formats.table import read_sheets
from explorer.formats.text import File

LOST = "#REF!"  # as spreadsheets write a reference to cells that are gone
_SHORTEST, _LONGEST = 4, 100  # Less text turns up inside other text by chance, and more may be cut short.

_NAME = r"'(?:[^']|'')+'|\w[\w{}]*"
_TEXT = r'"(?:[^"]|"")*"'
# Sheet!A1, Sheet!A1:B2 or Sheet!1:2, but nothing in a string, a table's brackets or another workbook.
EXCEL = re.compile(
    rf"{_TEXT}|\[[^\]]*\](?:[\w.]*![\w$:]+)?|(?<![\w.$])(?:(?P<sheet>{_NAME.format('.')})!)?"
    r"(?:\$?[A-Z]{1,3}|(?=\$?\d+:\$?\d))\$?(?P<top>\d+)"
    r"(?::(?:(?P=sheet)!)?(?:\$?[A-Z]{1,3})?\$?(?P<bottom>\d+))?(?![\w(!])"
)
# .A1, $Sheet.A1:.B2 or Sheet.A1:Sheet.B2
OPEN_DOCUMENT = re.compile(
    rf"{_TEXT}|(?<![\w#$'])\$?(?P<sheet>{_NAME.format('')})?\.\$?[A-Z]+\$?(?P<top>\d+)"
    rf"(?::\$?(?:{_NAME.format('')})?\.\$?[A-Z]+\$?(?P<bottom>\d+))?"
)


class RowShift(NamedTuple):
    dropped: dict[str, list[int]]  # by sheet, in lower case: its rows from 1, rising

    def rows(self, sheet: str, top: int, bottom: int) -> tuple[int, int] | None:
        """Gives the new place of what is left of some rows, or None if they are all dropped."""
        dropped = self.dropped.get(sheet.lower(), [])
        top, bottom = top - bisect_left(dropped, top), bottom - bisect_right(dropped, bottom)
        return (top, bottom) if top <= bottom else None

    def slip(self, sheet: str, areas: list[tuple[int, int]]) -> int:
        """Gives how far the first row that stays is below the first row of some areas."""
        rows = (row for top, bottom in sorted(areas) for row in range(top, bottom + 1))
        return next((row - min(areas)[0] for row in rows if self.rows(sheet, row, row)), 0)

    def references(self, text: str, own_sheet: str, notation: re.Pattern[str], slip: int = 0) -> str:
        """Moves the references in a formula or an address. One that names no sheet is to its own.

        A rule's formula is written for its first cell. If that goes, its relative rows first `slip` down.
        """

        def moved(found: re.Match[str]) -> str:
            if not found["top"]:
                return found[0]
            ends = [end for end in ("top", "bottom") if found[end]]
            old = [int(found[end]) + slip * (text[found.start(end) - 1] != "$") for end in ends]
            if not (rows := self.rows(sheet_of(found) or own_sheet, min(old), max(old))):
                return LOST
            result, at = "", found.start()
            for end, row in zip(ends, sorted(rows, reverse=old[0] > old[-1]), strict=False):
                result, at = f"{result}{text[at : found.start(end)]}{row}", found.end(end)
            return result

        return notation.sub(moved, text) if self.dropped else text


def sheet_of(reference: re.Match[str]) -> str:
    return (reference["sheet"] or "").removeprefix("'").removesuffix("'").replace("''", "'")


class SheetChanges:
    """The rows that a workbook loses, and the cells that get new text."""

    def __init__(self, path: File, changes: Changes, staying: Iterable[str]) -> None:
        """`staying` is the text of the pairs, less what is dropped or edited."""
        self._staying = cache(lambda: set(map(_as_copied, staying)))
        self._sheets, self.shift = {sheet for _, _, sheet in changes}, RowShift({})
        self.values = cache(lambda sheet: read_sheets(path, sheet).get(sheet, []))
        self.texts = defaultdict[str, dict[int, dict[int, str]]](dict)  # by sheet, row from 1, column from 0
        for (row, _, sheet), edit in sorted(changes.items()):
            if edit:
                self.texts[sheet][row] = edit({})
            else:
                self.shift.dropped.setdefault(sheet.lower(), []).append(row)

    def is_gone(self, text: object) -> bool:
        """Tells whether text is leaving its column altogether, so that no copy of it may stay in the file."""
        return isinstance(text, str) and _as_copied(text)[:_LONGEST] in self._gone

    def quotes_gone(self, text: object) -> bool:
        """Tells whether text that a spreadsheet worked out has in it any that is gone."""
        if not isinstance(text, str) or (copy := _as_copied(text)) in self._staying():
            return False
        heads, tails = self._heads, (copy[n : n + _LONGEST] for n in range(len(copy)))
        return copy in self._gone or any(
            tail.startswith(heads[at - 1]) for tail in tails if (at := bisect_right(heads, tail))
        )

    def blank_pivot(self, sheet: str, area: str, above: int = 0) -> None:
        """Empties the cells of a pivot table, or in the rows just above it, that show text that is gone."""
        corners = re.findall(r"([A-Z]+)\$?(\d+)(?=:|$)", area)
        columns = [reduce(lambda n, letter: 26 * n + ord(letter) - 64, name, 0) for name, _ in corners]
        for number, row in enumerate(self.values(sheet)[: int(corners[-1][1])], 1):
            for column, value in enumerate(row[columns[0] - 1 : columns[-1]], columns[0] - 1):
                if number >= int(corners[0][1]) - above and self.quotes_gone(value):
                    self.texts[sheet].setdefault(number, {})[column] = ""

    @cached_property
    def _gone(self) -> set[str]:
        leaving, staying = set[tuple[str, int, Any]](), set[tuple[str, int, Any]]()
        for sheet in self._sheets:
            for number, row in enumerate(self.values(sheet), 1):
                stays, edited = self.shift.rows(sheet, number, number), self.texts[sheet].get(number, ())
                for column, value in enumerate(row):
                    (staying if stays and column not in edited else leaving).add((sheet, column, value))
        texts = (_as_copied(value) for _, _, value in leaving - staying if isinstance(value, str))
        return {text[:_LONGEST] for text in texts if text}

    @cached_property
    def _heads(self) -> list[str]:
        """The text that is gone, sorted. None begins with another, so that bisection finds any prefix."""
        heads: list[str] = []
        for text in sorted(self._gone):
            if len(text) >= _SHORTEST and not text.startswith(tuple(heads[-1:])):
                heads.append(text)
        return heads


def _as_copied(text: str) -> str:
    """Keeps what a copy is sure to share. It may differ in case and spaces, or have _x000a_ for LF."""
    return re.sub(r"_x00\w\w_|\s", "", unicodedata.normalize("NFC", text).casefold())
