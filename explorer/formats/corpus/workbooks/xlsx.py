"""Writes back an Excel workbook."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import MultiCellRange

from explorer.formats.corpus.findings import Changes
from explorer.formats.corpus.workbooks.changes import EXCEL, LOST, RowShift, SheetChanges
from explorer.formats.packaging import opened_archive
from explorer.formats.parts import Package, links_of, remove
from explorer.formats.retyping import retyped_text
from explorer.formats.text import MAX_HELD, File
from explorer.formats.xml import xml_safe

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "sqref")
_LISTS = ("mergeCells", "hyperlinks", "dataValidations", "ignoredErrors", "protectedRanges")  # never empty
_FOLLOWERS = ("comments", "threadedComment", "table", "drawing", "vmlDrawing", "chart", "chartEx")  # parts
_OTHER_BOOK = re.compile(r"\[[1-9]")  # in a reference


def changed_xlsx(path: File, changes: Changes, staying: Iterable[str]) -> bytes:
    with opened_archive(path) as archive:
        package, cut = Package(path, archive, MAX_HELD), SheetChanges(path, changes, staying)
        (book,) = package.related("", "officeDocument").values()
        if changes and package.related(book, "powerPivotData"):
            raise package.error(
                "its data model (Power Pivot) would keep a copy of the rejected or edited text. "
                "Delete the model in Excel, or write the pairs in another format, such as TSV."
            )
        parts, used = package.related(book, "worksheet", "chartsheet", "macrosheet", "xlMacrosheet"), set()
        for entry in _named(package[book], "sheet"):
            if part := next(filter(None, map(parts.get, entry.values()[::-1])), None):
                _change_sheet(package, part, entry.get("name"), cut, bool(changes))
                used |= {c.findtext("{*}v") for c in _named(package[part], "c") if c.get("t") == "s"}
        _follow(package[book], "", cut.shift)
        for part in package.related(book, "pivotCacheDefinition").values() if changes else ():
            _forget_pivot_values(package, part, cut)
        for calculation in _named(package[book], "calcPr"):
            calculation.set("fullCalcOnLoad", "1")
        for part in package.related(book, "sharedStrings").values():
            for number, text in enumerate(_named(package[part], "si")):
                if str(number) not in used:  # A dropped row's text must not stay in the file.
                    text[:] = [_child(text, "t")]
        # Excel works out the order of calculation again, and takes one that names a moved cell for damage.
        return package.written(_unlinked(package, book, "calcChain") + _unlinked(package, "", "thumbnail"))


def _change_sheet(package: Package, part: str, name: str, cut: SheetChanges, forgets: bool) -> None:
    for pivot in package.related(part, "pivotTable").values() if forgets else ():
        place = package[pivot].find("{*}location")  # Its filters stand above it, after an empty row.
        cut.blank_pivot(name, place.get("ref"), int(place.get("rowPageCount", -1)) + 1)
    rows = _numbered_rows(package[part])
    for row, texts in cut.texts[name].items():
        for column, text in texts.items():
            _set_text(rows[row], column + 1, retyped_text(str(cut.values(name)[row - 1][column]), text))
    _drop_rows(package[part], rows, name, cut.shift)
    for root in _with_followers(package, part):
        for formula in _named(root, "f") if forgets and root.tag.endswith("chartSpace") else ():
            if not _OTHER_BOOK.search(formula.text or ""):  # A chart reads the cells again when it is opened.
                remove(each for each in formula.itersiblings() if each.tag.endswith(("Cache", "}lvl", "}v")))
        _follow(root, name, cut.shift)
        if forgets:
            _forget_copies(root, cut)


def _forget_copies(root: Any, cut: SheetChanges) -> None:
    """Clears what filters, links and formulas remember. An array formula has results in other cells too."""
    for element in _named(root, "filter", "customFilter", "hyperlink"):
        element.attrib.update({key: LOST for key in ("val", "display") if cut.is_gone(element.get(key))})
    arrays = MultiCellRange([area for each in _named(root, "f") if ":" in (area := each.get("ref", ""))])
    for cell in root.iterfind("{*}sheetData/{*}row/{*}c[@t='str']"):
        is_formula = cell.find("{*}f") is not None
        if cut.quotes_gone(cell.findtext("{*}v")) and (is_formula or cell.get("r") in arrays):
            etree.strip_elements(cell, "{*}v")


def _forget_pivot_values(package: Package, part: str, cut: SheetChanges) -> None:
    """Has a pivot table read its cells again. Its items keep their places, since others count them."""
    cache, sources = package[part], _named(package[part], "worksheetSource", "rangeSet")
    if not sources or any(key.endswith("}id") for key in sources[0].attrib):  # It reads another file.
        return
    for source in sources:
        if source.get("ref"):
            source.set("ref", cut.shift.references(source.get("ref"), source.get("sheet", ""), EXCEL))
    cache.attrib.update({"refreshOnLoad": "1", "missingItemsLimit": "0", "recordCount": "0"})
    for number, item in enumerate(_named(cache, "s")):
        if cut.is_gone(item.get("v")):
            item.set("v", f"{LOST}{number}")
    for records in package.related(part, "pivotCacheRecords").values():
        package[records].clear()


def _numbered_rows(sheet: Any) -> dict[int, Any]:
    """Gives every row and cell its address, and every formula its text, which a file may leave implied."""
    rows, number, shared = {}, 0, dict[str, Any]()
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        rows[number := int(row.get("r", number + 1))], column = row, 0
        for cell in row.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            cell.set("r", address := f"{get_column_letter(column)}{number}")
            if (formula := cell.find("{*}f")) is not None and formula.get("t") == "shared":
                if (key := formula.get("si")) not in shared:
                    shared[key] = Translator(f"={formula.text}", address)
                formula.text = shared[key].translate_formula(address)[1:]
                formula.attrib.clear()
    return rows


def _set_text(row: Any, column: int, text: str) -> None:
    cells = {coordinate_to_tuple(cell.get("r"))[1]: cell for cell in row.iterfind("{*}c")}
    if column not in cells:
        cells[column] = _child(row, "c", r=f"{get_column_letter(column)}{row.get('r')}")
        row.insert(sorted(cells).index(column), cells[column])
    cells[column].set("t", "inlineStr")
    cells[column][:] = [inline := _child(row, "is")]
    inline.append(_child(row, "t", **{"{http://www.w3.org/XML/1998/namespace}space": "preserve"}))
    inline[0].text = xml_safe(text)


def _drop_rows(sheet: Any, rows: dict[int, Any], name: str, shift: RowShift) -> None:
    for merged in _named(sheet, "mergeCell"):  # Only its first cell holds the value.
        first, last = (merged.get("ref").split(":") * 2)[:2]
        (top, _), (bottom, _) = coordinate_to_tuple(first), coordinate_to_tuple(last)
        staying = next((n for n in range(top, bottom + 1) if n in rows and shift.rows(name, n, n)), top)
        for cell in rows[top].iterfind(f"{{*}}c[@r='{first}']") if staying != top and top in rows else ():
            copy, address = deepcopy(cell), first.replace(str(top), str(staying))
            copy.set("r", address)
            cells = {each.get("r"): each for each in rows[staying]} | {address: copy}
            rows[staying][:] = [cells[each] for each in sorted(cells, key=coordinate_to_tuple)]
    for number, row in rows.items():
        if not (moved := shift.rows(name, number, number)):
            row.getparent().remove(row)
        else:
            row.set("r", str(moved[0]))
            for cell in row.iterfind("{*}c"):
                cell.set("r", cell.get("r").replace(str(number), str(moved[0])))


def _with_followers(package: Package, part: str) -> Iterator[Any]:
    yield package[part]
    for each in package.related(part, *_FOLLOWERS).values():
        yield from _with_followers(package, each)


def _follow(root: Any, sheet: str, shift: RowShift) -> None:
    """Moves all that points at rows, and removes what pointed only at dropped ones."""
    for element in _named(root, *_FORMULAS):
        text, cell = element.text or "", element.getparent()
        element.text = shift.references(text, sheet, EXCEL, shift.slip(sheet, _ruled_rows(element)))
        if element.text.count(LOST) > text.count(LOST) and cell.findtext("{*}v"):
            cell.remove(element)  # The cell keeps the value that it showed.
        elif shift.dropped and cell.get("r") and cell.get("t") != "str":
            etree.strip_elements(cell, "{*}v")  # Only Excel would work a stale number out again.
    for element in root.xpath(".//*[@location]"):
        element.set("location", shift.references(element.get("location"), sheet, EXCEL))
    for key in ("ref", "sqref"):
        for element in root.xpath(f"descendant-or-self::*[@{key}][local-name() != 'selection']"):
            moved = shift.references(element.get(key), sheet, EXCEL).replace(LOST, "").strip()
            if moved:
                element.set(key, " ".join(moved.split()))
            elif element is not root:
                element.getparent().remove(element)
    for element in _named(root, *_LISTS):
        element.attrib.pop("count", None)
    remove(element for element in _named(root, *_LISTS) if not len(element))
    for corner in (*root.iterfind(".//{*}from/{*}row"), *root.iterfind(".//{*}to/{*}row")):  # from 0
        corner.text = str((shift.rows(sheet, 1, int(corner.text) + 1) or (1, 1))[1] - 1)
    for page_break in root.iterfind("{*}rowBreaks/{*}brk[@id]"):
        page_break.set("id", str((shift.rows(sheet, 1, int(page_break.get("id"))) or (1, 1))[1]))
    for note in root.findall(".//{*}ClientData/{*}Row"):  # from 0
        if moved_rows := shift.rows(sheet, int(note.text) + 1, int(note.text) + 1):
            note.text = str(moved_rows[0] - 1)
        else:
            remove([note.getparent().getparent()])  # its shape


def _ruled_rows(formula: Any) -> list[tuple[int, int]]:
    """Gives the first and last row of each area that a conditional format or a validation covers."""
    if etree.QName(formula).localname == "sqref" or etree.QName(formula.getparent()).localname == "c":
        return []
    areas = (each.get("sqref") or each.findtext("{*}sqref") for each in formula.iterancestors())
    found = EXCEL.finditer(next(filter(None, areas), ""))
    return [(int(area["top"]), int(area["bottom"] or area["top"])) for area in found]


def _unlinked(package: Package, owner: str, kind: str) -> list[str]:
    """Removes every mention of a part's related parts of one kind, and names them."""
    parts = list(package.related(owner, kind).values())
    remove(link for link in package[links_of(owner)] if link.get("Type", "").endswith(kind))
    remove(entry for entry in package["[Content_Types].xml"] if entry.get("PartName", "")[1:] in parts)
    return parts


def _named(root: Any, *names: str) -> list[Any]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def _child(parent: Any, name: str, **attributes: str) -> Any:
    return parent.makeelement(etree.QName(etree.QName(parent).namespace, name), attributes)
