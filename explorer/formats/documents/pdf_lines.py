"""Finds the lines of a PDF, which keeps only where each letter is drawn."""

import ctypes
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import hypot
from statistics import median_low
from typing import Any, NamedTuple

import pypdfium2
import regex
from pypdfium2 import raw

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.documents.signs import in_font, lowered, raised
from explorer.formats.text import File, held_bytes

MAX_PAGES = 10_000

_SPACE, _WIDEST_SPACE, _CELL_GAP = 0.15, 0.8, 1.15  # in ems: the size of the type
_PDFIUM = threading.Lock()  # The library must not be entered by two threads.
_FIRST_UNSPACED = "\u0900"  # In the scripts from here on, a gap need not be a space.
_BOLD = regex.compile(rb"(?i)bold|(?:cm|sf)bx|-medi")
_TYPEWRITER = regex.compile(rb"(?i)mono(?!type)|courier|consol|menlo|typewriter|code|(?:cm|sf|ec|tx)tt")
_LIGATURE = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]")  # and other shapes of plain letters
_LABEL = regex.compile(r"\W|\(?(?:\d+|\p{L})(?:\.\d+)*[.)]?")

_Rule = tuple[float, float, float]  # an upright line: its x, its foot and its top


class _Type(NamedTuple):
    size: float
    is_bold: bool
    is_typewriter: bool


class _Letter(NamedTuple):
    text: str
    left: float
    right: float
    y: float  # of its baseline, counting upwards
    type: _Type
    is_spaced: bool  # from the one before


@dataclass(eq=False)
class Line:
    """Holds text on one baseline, with no gap as wide as that between two cells."""

    text: str
    left: float
    right: float
    y: float
    size: float
    letters: Counter[_Type]
    lead: str  # its first words, if only they are bold

    @property
    def is_code(self) -> bool:
        return all(each.is_typewriter for each in self.letters)

    @property
    def is_bold(self) -> bool:
        return all(each.is_bold for each in self.letters)


def read_pages(path: File, notes: list[str]) -> Steps[tuple[list[list[Line]], set[str]]]:
    """Reads each page's lines, and the addresses that words link to. Scanned pages get a note."""
    data = held_bytes(path)
    pages, addresses, scanned, document = [], set(), [], None
    try:
        with _PDFIUM:
            count = len(document := pypdfium2.PdfDocument(data))
        if count > MAX_PAGES:
            raise InputError(f"{path}: has more than the limit of {MAX_PAGES:,} pages.")
        for n in range(count):
            yield Progress("Reading", n / count)
            with _PDFIUM:
                page = document[n]
                rules, pictured = _drawings(page)
                pages.append(_lines(_letters(text := page.get_textpage()), rules))
                scanned += [str(n + 1)] * (pictured > 0.5 and len(pages[-1]) < 4)
                addresses |= set(_addresses(page, text))
                page.close()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == raw.FPDF_ERR_PASSWORD
        cause = "is protected by a password. Save it without one" if is_locked else "is a damaged PDF"
        raise InputError(f"{path}: {cause}.") from error
    finally:
        with _PDFIUM:
            if document is not None:
                document.close()
    if scanned:
        named = ", ".join(scanned[:10]) + f" and {len(scanned) - 10:,} more" * (len(scanned) > 10)
        notes.append(f"Left out. {path}: these pages are pictures, and need OCR if they hold text: {named}.")
    return pages, addresses


def _drawings(page: Any) -> tuple[list[_Rule], float]:
    """Finds a page's upright rules, and the share of it that pictures cover."""
    rules, area = [], 0.0
    for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = each.get_bounds()
        if each.type == raw.FPDF_PAGEOBJ_IMAGE:
            area += (right - left) * (top - bottom)
        elif right - left < 3 and top - bottom > 6:
            rules.append(((left + right) / 2, bottom, top))
    return rules, area / max(page.get_width() * page.get_height(), 1)


def _addresses(page: Any, text: Any) -> Iterator[str]:
    place, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer = ctypes.create_string_buffer(2000)
    while raw.FPDFLink_Enumerate(page, place, ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if 0 < raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer)) <= len(buffer):
            raw.FPDFLink_GetAnnotRect(link, box)
            words = text.get_text_bounded(box.left, box.bottom + 2, box.right, box.top - 2)
            if "/" not in words or " " in words.strip():
                yield letters_of(buffer.value.decode(errors="replace"))


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _letters(text: Any) -> Iterator[_Letter]:
    """Yields a page's letters in the order of writing."""
    box, matrix, name = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    x, y, flags, handle = ctypes.c_double(), ctypes.c_double(), ctypes.c_int(), text.raw
    is_spaced, last = False, None
    for n in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, n)
        if (letter := "-" if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF))) in " \r\n\t\0":
            is_spaced = True
            continue
        if (run := bytes(raw.FPDFText_GetTextObject(handle, n))) != last:
            raw.FPDFText_GetMatrix(handle, n, matrix)
            raw.FPDFText_GetFontInfo(handle, n, name, len(name), flags)
            size = abs(round(raw.FPDFText_GetFontSize(handle, n) * hypot(matrix.c, matrix.d), 1)) or 1
            type_ = _Type(size, bool(_BOLD.search(name.value)), bool(_TYPEWRITER.search(name.value)))
            last = run
            along = hypot(matrix.a, matrix.b) or 1
            cos, sin = matrix.a / along, matrix.b / along  # A table or a whole page may be turned.
        raw.FPDFText_GetLooseCharBox(handle, n, box)
        raw.FPDFText_GetCharOrigin(handle, n, x, y)
        left, right = sorted((box.left * cos + box.bottom * sin, box.right * cos + box.top * sin))
        letter = in_font(letter, "wingdings" * (b"ingdings" in name.value)) if code >> 8 == 0xF0 else letter
        yield _Letter(letter, left, right, y.value * cos - x.value * sin, type_, is_spaced)
        is_spaced = False


def _lines(letters: Iterable[_Letter], rules: list[_Rule]) -> list[Line]:
    rows: list[list[_Letter]] = []
    for letter in letters:
        last = rows[-1][-1] if rows else None
        if not last or abs(letter.y - last.y) > 0.7 * max(letter.type.size, last.type.size):
            rows.append([])
        rows[-1].append(letter)
    return [line for row in rows for line in map(_line, _cells(row, rules)) if line.text]


def _cells(row: list[_Letter], rules: list[_Rule]) -> Iterator[list[_Letter]]:
    """Cuts a row at rules, and at gaps much wider than its spaces, but not after a bullet or a number."""
    em = max(letter.type.size for letter in row)
    gaps = [_gap(*each) / em for each in pairwise(row)]
    space = median_low([gap for gap in gaps if _SPACE < gap < _CELL_GAP] or [_SPACE])
    start, borders = 0, [x for x, foot, top in rules if foot <= row[0].y <= top]
    for n, gap in enumerate(gaps, 1):
        is_wide = gap > _CELL_GAP or (gap > max(_WIDEST_SPACE, 2 * space) and row[n - 1].text not in ".,;:!?")
        is_wide = is_wide and (start > 0 or gap > 3 or not _LABEL.fullmatch("".join(e.text for e in row[:n])))
        if is_wide or (gap > _SPACE and any(row[n - 1].right - 1 < x < row[n].left + 1 for x in borders)):
            yield row[start:n]
            start = n
    yield row[start:]


def _gap(letter: _Letter, following: _Letter) -> float:
    return max(following.left - letter.right, letter.left - following.right)  # Text may run either way.


def _line(letters: list[_Letter]) -> Line:
    types = Counter(letter.type for letter in letters)
    usual = [each.size for each in types if 4 * types[each] >= len(letters)]
    size = max(usual, default=types.most_common(1)[0][0].size)
    y = next(letter.y for letter in letters if letter.type.size == size)

    def level(n: int) -> int:
        height = (letters[n].y - y) / size
        return (height > 0.2) - (height < -0.08) if letters[n].type.size < 0.85 * size else 0

    def written(n: int) -> str:
        before, letter = letters[n - 1], letters[n]
        # The library guesses spaces where there is no room for one, and misses others.
        may_be_space = letter.is_spaced or max(before.text, letter.text) < _FIRST_UNSPACED
        least = _SPACE / 2 if letter.is_spaced else _SPACE
        return " " * (may_be_space and _gap(before, letter) > least * size) + letter.text

    runs = ((height, "".join(map(written, run))) for height, run in groupby(range(len(letters)), level))
    text = "".join(raised(run) if height > 0 else lowered(run) if height else run for height, run in runs)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _LIGATURE.sub(lambda found: plain(found[0]), text)
    bold = next((n for n, letter in enumerate(letters) if not letter.type.is_bold), 0)
    left, right = min(letter.left for letter in letters), max(letter.right for letter in letters)
    return Line(text.strip(), left, right, y, size, types, "".join(map(written, range(bold))).strip())


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
