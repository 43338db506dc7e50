"""Reads TSV, CSV, Markdown tables and spreadsheets: finds the header, and the two columns of sentences."""

import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise

from explorer.engine.corpus.languages import standard_code
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import OpenedText, dialect_of
from explorer.formats.corpus.detection.headings import could_be_words, header_of, headings, named_columns
from explorer.formats.corpus.detection.sides import SideCandidate
from explorer.formats.corpus.findings import Findings, Pair, Unit
from explorer.formats.table import SHEET, Dialect, Row, read_sheets, split_rows, text_rows, with_cell
from explorer.formats.text import File, line_error

MAX_COLUMNS = 20_000  # more than a spreadsheet has
_SAMPLE_ROWS, _TITLE_ROWS = 200, 10
_NOT_A_SENTENCE = re.compile(r"[\W\d_]+|\S*[\d_]\S*|https?://\S+|CC[- ]BY.*|true|false", re.IGNORECASE)
_SCORE = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
# hunalign joins sentences with ~~~, and <p> stands for the start of a paragraph, as if it were a sentence.
_HUNALIGN_MARKS = re.compile(r"(?:^<p>(?= ~~~ |$)| ~~~ <p>(?= ~~~ |$)| ~~~ )+")
_FORMATS = {"\t": "Tab-separated text", ",": "CSV", ";": "CSV with semicolons"}


def read_table(text: OpenedText, findings: Findings) -> Iterator[Pair]:
    dialect = dialect_of(text)
    name = _FORMATS.get(dialect.delimiter, f"Columns separated by {dialect.delimiter}")
    findings.format = "Markdown table" if dialect.header_line else name
    return _pairs(text.path, split_rows(text.path, text.lines(), dialect), dialect, findings)


def read_spreadsheet(path: File, findings: Findings) -> Iterator[Pair]:
    """Reads the sheet with the most cells, and all that begin with the same row, which is their header."""
    findings.format = "Spreadsheet"
    sheets = read_sheets(path)
    tops = {name: [*filter(None, next(filter(any, rows), []))] for name, rows in sheets.items()}
    largest = max(sheets, key=lambda name: sum(sum(map(bool, row)) for row in sheets[name]), default="")
    if others := [f"“{name}”" for name in sheets if tops[name] != tops[largest]]:
        what = f"Sheets that do not begin with the same row as “{largest}”"
        findings.remarks.append(f"Left out. {what}: {', '.join(others)}.")
    for name, values in sheets.items():
        if tops[name] == tops[largest]:
            label = f"{path}, sheet “{name}”" if len(sheets) > 1 else path
            yield from _pairs(label, text_rows(path, values), SHEET, findings, name)


def _pairs(
    path: object, rows: Iterator[Row], dialect: Dialect, findings: Findings, sheet: str = ""
) -> Iterator[Pair]:
    """Finds the table among the rows, and yields its pairs."""
    sample = _sample(rows)
    if not (filled := [row for row in sample if any(row[1])]):
        return
    for number, cells in filled:
        if any(cells[MAX_COLUMNS:]):
            raise line_error(path, number, f"has more than the limit of {MAX_COLUMNS:,} columns.")
        del cells[MAX_COLUMNS:]
    header, options = None, findings.options
    if options.header is not False and dialect.header_line:
        header = next((row for row in sample if row[0] == dialect.header_line), None)
    elif options.header is not False:
        header = header_of(filled, _TITLE_ROWS, bool(options.header), [options.languages, options.columns])
    if header and options.header is None and could_be_words(header[1], headings(header[1])):
        findings.leave_out("A first row that seems to be language codes", header[0])
    findings.has_header = header is not None
    start = header[0] + 1 if header else _after_title(filled)
    body = [cells for number, cells in filled if number >= start and len(cells) > bool(dialect.header_line)]
    widths = Counter(len(cells) for cells in body if len(cells) > 1)
    width = len(header[1]) if header else max(widths, key=widths.__getitem__, default=2)
    is_hunalign = not header and dialect.delimiter == "\t" and _is_hunalign(body)
    columns, usual = columns_of(header[1] if header else None, body, width, findings.named)
    source, target = findings.choose(path, columns, (0, 1) if is_hunalign and len(usual) != 2 else usual)
    if not options.columns:
        _refuse_numbering(path, body, source, target)
    needed = max(source, target) + 1
    # With nothing above the first pair, line n is pair n, as in two files, so empty rows keep their places.
    keeps_places, blanks = start == 1 and not dialect.header_line, deque[Unit]()
    others = [n for n, column in enumerate(columns) if column.language and n not in (source, target)]
    editors = [partial(with_cell, dialect, column) for column in (source, target)]

    for (number, cells), (stop, _) in pairwise(chain(sample, rows, [(sys.maxsize, [])])):
        if number < start:
            if any(cells) and not (header and number == header[0]):
                findings.leave_out("Title lines above the table", number)
        elif (is_empty := not any(cells)) and keeps_places:
            blanks.append((number, stop, sheet))
            findings.note(blanks[-1])
        elif is_empty:
            findings.leave_out("Empty rows", number)
        elif header and cells == header[1]:
            findings.leave_out("Repeats of the header", number)
        elif dialect.header_line and len(cells) == 1:
            findings.leave_out("Text outside the table", number)
        elif len(cells) < needed or ((is_wide := any(cells[width:])) and not options.columns):
            raise line_error(path, number, _misshapen(len(cells), width, dialect))
        else:
            if is_wide:
                findings.leave_out("Cells beyond the last column", number)
            while blanks:
                findings.note(blanks.popleft(), editors)
                yield "", ""
            if findings.is_survey:
                findings.note((number, stop, sheet), editors)
            pair = cells[source], cells[target]
            if is_hunalign:
                pair = _unmarked(pair[0]), _unmarked(pair[1])
            if others and not all(pair) and any(cells[n] for n in others if n < len(cells)):
                findings.awaiting.append(findings.count)
            yield pair


def _unmarked(cell: str) -> str:
    return _HUNALIGN_MARKS.sub(" ", cell).strip(" ")


def _is_hunalign(body: list[list[str]]) -> bool:
    """Tells hunalign's rows by their marks, and by the score that follows the two sides."""
    filled = [list(filter(None, cells)) for cells in body]
    scored = sum(len(cells) > 1 and bool(_SCORE.fullmatch(cells[-1])) for cells in filled)
    has_marks = any("~~~" in cell or cell == "<p>" for cells in filled for cell in cells)
    return (has_marks and scored * 2 > len(body)) or any(cells[:2] == ["<p>", "<p>"] for cells in filled)


def _sample(rows: Iterator[Row]) -> list[Row]:
    """Takes the first rows, without holding many huge ones."""
    sample, size = [], 0
    for row in islice(rows, 50 * _SAMPLE_ROWS):
        sample.append(row)
        size += 1000 * any(row[1]) + sum(map(len, row[1])) // 100 + len(row[1])
        if size > 1000 * _SAMPLE_ROWS:
            break
    return sample


def _after_title(rows: list[Row]) -> int:
    """Finds the first line below a title, which fills one cell and has a gap below it or a # before it."""
    for (above, title), (below, cells) in pairwise(rows[:_TITLE_ROWS]):
        if any(title[1:]):
            break
        if any(cells[1:]) and (below > above + 1 or title[0].startswith("#")):
            return below
    return 1


def columns_of(
    header: list[str] | None, body: list[list[str]], width: int, languages: tuple[str, str]
) -> tuple[list[SideCandidate], list[int]]:
    """Returns the columns, and those that seem to be sides."""
    found = headings(header or [""] * width)
    values = [[cells[n] for cells in body if n < len(cells) and cells[n]] for n in range(width)]
    sides = named_columns(found) or [n for n in range(width) if values[n] or width == 2]
    if len(sides) > 2:
        sides = [n for n in sides if found[n].language or _holds_sentences(values[n], len(body))]
    codes = [heading.language for heading in found]
    if len(sides) == 2 and not any(codes):
        # Each side may have a column that holds its language's code, as in Tatoeba's own export.
        labels = [code for cells in values if len({*cells}) == 1 and (code := standard_code(cells[0]))]
        labelled = dict(zip(sorted(sides), labels, strict=True)) if len({*labels}) == len(labels) == 2 else {}
        for n, language in zip(sides, languages, strict=True):
            codes[n] = language or labelled.get(n, "")
    names = header or [column[0] if column else "" for column in values]
    return list(map(SideCandidate, names, codes)), sides


def _holds_sentences(values: list[str], rows: int) -> bool:
    """Tells a column of sentences from numbers, keys, credits, recurring labels and occasional notes."""
    sentences = [value for value in values if not _NOT_A_SENTENCE.fullmatch(value[:100])]
    return len(sentences) * 2 > rows and len(set(sentences)) * 3 > len(sentences)


def _refuse_numbering(path: object, body: list[list[str]], source: int, target: int) -> None:
    numbering = [n for n in (source, target) if all(n < len(row) and row[n].isdecimal() for row in body)]
    if len(numbering) == 1 and len(body) > 2:
        raise InputError(
            f"{path}: column {numbering[0] + 1} holds only numbers, so one language seems to be missing. "
            f"If they are text, choose it (on the command line, --columns {source + 1} {target + 1})."
        )


def _misshapen(cells: int, width: int, dialect: Dialect) -> str:
    mark = "tab" if dialect.delimiter == "\t" else f"“{dialect.delimiter}”"
    if cells == 1:
        return f"has no {mark} between source and target."
    advice = f" A cell that contains {mark} needs quotation marks." * (dialect.quoted and cells > width)
    return f"has {cells} columns where the table has {width}.{advice}"
