"""Writes back an OpenDocument spreadsheet."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import accumulate
from typing import Any

from explorer.formats.corpus.findings import Changes
from explorer.formats.corpus.workbooks.changes import LOST, OPEN_DOCUMENT, RowShift, SheetChanges, sheet_of
from explorer.formats.packaging import opened_archive
from explorer.formats.parts import Package, remove
from explorer.formats.text import MAX_HELD, File
from explorer.formats.xml import xml_safe

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_REFERRING = ("formula", "expression", "condition", "address", "ranges")  # how such attributes' names end
_SHOWS_CELLS = "//@*[local-name() = 'values-cell-range-address'][not(starts-with(., 'local-table'))]"


def changed_ods(path: File, changes: Changes, staying: Iterable[str]) -> bytes:
    with opened_archive(path) as archive:
        package, cut = Package(path, archive, MAX_HELD), SheetChanges(path, changes, staying)
        parts = [name for name in archive.namelist() if name.rpartition("/")[2] == "content.xml"]
        pictures = _forget_copies(package, parts, cut) if changes else []
        for table in package["content.xml"].iter(f"{_TABLE}table"):
            name = table.get(f"{_TABLE}name")
            edited, dropped = cut.texts[name], cut.shift.dropped.get(name.lower(), [])
            rows = _singled_out(list(table.iter(f"{_TABLE}table-row")), "rows", [*edited, *dropped], 1)
            for number, texts in edited.items():
                for column, cell in _singled_out(list(rows[number]), "columns", list(texts), 0).items():
                    _set_paragraph(cell, texts[column])
            remove(rows[number] for number in dropped)
        for element in (each for part in parts for each in package[part].iter("{*}*")):
            _follow(element, cut.shift)
        for cell in _worked_out(package["content.xml"]) if changes else ():
            if cut.quotes_gone("".join(text for p in cell.iterfind(f"{_TEXT}p") for text in p.itertext())):
                _clear(cell, "value", "value-type")
        return package.written(without=pictures)


def _forget_copies(package: Package, parts: list[str], cut: SheetChanges) -> list[str]:
    """Clears what filters, pivot tables and charts keep of the cells, and names the pictures of them."""
    for condition in package["content.xml"].iter("{*}filter-condition", "{*}filter-set-item"):
        if cut.is_gone(condition.get(f"{_TABLE}value")):
            condition.set(f"{_TABLE}value", LOST)
    for pivot in package["content.xml"].iter(f"{_TABLE}data-pilot-table"):
        if area := OPEN_DOCUMENT.search(pivot.get(f"{_TABLE}target-range-address", "")):
            cut.blank_pivot(sheet_of(area), area[0])
        remove(each for each in pivot.iter("{*}data-pilot-member") if cut.is_gone(each.get(f"{_TABLE}name")))
    pictures = ["Thumbnails/thumbnail.png"]
    for part in parts:
        if part != "content.xml" and package[part].xpath(_SHOWS_CELLS):
            remove(package[part].iter(f"{_TABLE}table"))
            pictures.append(f"ObjectReplacements/{part.removesuffix('/content.xml')}")
    remove(entry for entry in package["META-INF/manifest.xml"] if {*entry.values()} & {*pictures})
    return [name for name in pictures if name in package]


def _worked_out(content: Any) -> Iterator[Any]:
    """Yields the cells that show a formula's results. Those of an array have the formula in their first."""
    yield from content.findall(f".//*[@{_TABLE}formula]")
    for first in content.findall(f".//*[@{_TABLE}formula][@{_TABLE}number-matrix-rows-spanned]"):
        height, width = _count(first, "matrix-rows-spanned"), _count(first, "matrix-columns-spanned")
        left = sum(_count(cell, "columns-repeated") for cell in first.itersiblings(preceding=True))
        row = first.getparent()
        while row is not None and height > 0:
            starts = accumulate((_count(cell, "columns-repeated") for cell in row), initial=0)
            yield from (cell for cell, start in zip(row, starts, strict=False) if 0 <= start - left < width)
            row, height = row.getnext(), height - _count(row, "rows-repeated")


def _count(element: Any, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _follow(element: Any, shift: RowShift) -> None:
    """A rule or a name is written for its base cell, and may stand outside the sheets."""
    base_key = next((key for key in element.attrib if key.endswith("base-cell-address")), "")
    base = OPEN_DOCUMENT.search(element.get(base_key)) if base_key else None
    for key, text in element.items():
        if key.endswith(_REFERRING) or (base and key.endswith("}value")):
            tables = (table.get(f"{_TABLE}name") for table in element.iterancestors(f"{_TABLE}table"))
            own = sheet_of(base) if base else next(tables, "")
            slip = shift.slip(own, [(int(base["top"]), sys.maxsize)]) if base else 0
            text = re.sub(r"\$(?=\d+$)", "", text) if key == base_key and slip else text
            element.set(key, moved := shift.references(text, own, OPEN_DOCUMENT, slip))
            if key.endswith("formula") and moved.count(LOST) > text.count(LOST):
                del element.attrib[key]  # The cell keeps the value that it showed.


def _singled_out(elements: list[Any], axis: str, wanted: list[int], start: int) -> dict[int, Any]:
    """Finds rows or cells, counted from `start`. One element may stand for several, and is then split."""
    repeated, found, wanted = f"{_TABLE}number-{axis}-repeated", {}, sorted(wanted)
    for element in elements:
        stop = start + int(element.get(repeated, 1))
        inside = wanted[bisect_left(wanted, start) : bisect_left(wanted, stop)]
        edges = sorted({start, stop, *inside, *(position + 1 for position in inside)})
        for n in range(len(edges) - 1 if inside else 0):
            if n:
                element.addnext(deepcopy(element))
                element = element.getnext()
            element.set(repeated, str(edges[n + 1] - edges[n]))
            found[edges[n]] = element
        start = stop
    return {position: found[position] for position in wanted}


def _clear(cell: Any, *endings: str) -> None:
    """Removes a cell's text, and the attributes whose names end in these ways."""
    for name in list(cell.attrib):
        if name.endswith(endings):
            del cell.attrib[name]
    remove(cell.findall(f"{_TEXT}p"))


def _set_paragraph(cell: Any, text: str) -> None:
    _clear(cell, "value", "value-type", "formula")
    cell.set(f"{_OFFICE}value-type", "string")
    cell.append(paragraph := cell.makeelement(f"{_TEXT}p"))
    paragraph.text = xml_safe(text)
