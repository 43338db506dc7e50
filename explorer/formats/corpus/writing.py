"""Writes new sentence pairs in the format that a file's suffix names. Each reads back as the same pairs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import groupby, islice, repeat
from pathlib import Path

from explorer import __version__
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.corpus.detection.headings import could_be_words, headings, lower_header, named_columns
from explorer.formats.corpus.readers.po import po_string
from explorer.formats.documents.paragraphs import one_line
from explorer.formats.table import csv_lines, guarded, is_misread_unquoted, quoted
from explorer.formats.text import suffix_of
from explorer.formats.writing import replacing, write_lines
from explorer.formats.xml import xml_attribute, xml_safe, xml_text

_UNNAMED = "qaa", "qab"  # ISO 639's codes for private use
_UNDETERMINED, _ROLES = "und", ("source", "target")

Units = Iterable[tuple[int, str, tuple[str, str]]]  # each pair's number, its document and its text


def check_suffix(path: Path) -> str:
    """Returns the suffix that names the format."""
    # Only a suffix in lower case compresses.
    suffix = (suffix_of(path.name) if path.suffix.islower() else path.suffix.lower()) or ".tsv"
    if suffix not in _WRITERS and path.suffix.lower() != ".xlsx":
        known = ", ".join([*_WRITERS, ".xlsx"])
        raise InputError(f"{path}: its suffix must name a format that can be written: {known}.")
    return suffix


def write_pairs(path: Path, corpus: Corpus, documents: Sequence[str] = ()) -> Steps[None]:
    """`documents` names the one that each pair came from, which every format but the tables records."""
    suffix = check_suffix(path)
    if suffix == ".xlsx":
        return _workbook(path, corpus)
    units = zip(range(1, len(corpus) + 1), documents or repeat(""), _pairs(corpus), strict=False)
    return write_lines(path, _WRITERS[suffix](corpus, units))


def tsv_lines(corpus: Corpus) -> Iterator[str]:
    """Writes a header, then the text as the user gave it, except that a tab in a sentence becomes a space."""
    rows = [[cell.replace("\t", " ") for cell in row] for row in _rows(corpus)]
    # Only in quoted cells is the apostrophe that guards a formula known for what it is.
    has_formula = any(guarded(cell) != cell for row in rows for cell in row)
    if has_formula or is_misread_unquoted(list(islice(map("\t".join, rows), 50_000))):
        return ("\t".join(quoted(guarded(cell)) for cell in row) for row in rows)
    return map("\t".join, rows)


def header_for(languages: tuple[str, str]) -> list[str]:
    """Heads two columns with their codes, or also with their roles if the codes might pass for a pair."""
    found = headings(list(languages))
    if named_columns(found) == [0, 1] and not could_be_words(list(languages), found):
        return list(languages)
    return [f"{role} ({code})" if code else role for role, code in zip(_ROLES, languages, strict=True)]


def _rows(corpus: Corpus) -> Iterator[Sequence[str]]:
    """The header says more than usual where a pair, such as "English, Français", would pass for it."""
    header, first = header_for(corpus.languages), [(2, list(pair)) for pair in islice(_pairs(corpus), 1)]
    if (header[0], header[1]) in _pairs(corpus) or lower_header([(1, header), *first]):
        header = [f"{r} ({code or _UNDETERMINED})" for r, code in zip(_ROLES, corpus.languages, strict=True)]
    yield header
    yield from _pairs(corpus)


def _pairs(corpus: Corpus) -> Iterator[tuple[str, str]]:
    return zip(corpus.source.lines, corpus.target.lines, strict=True)


def _codes(corpus: Corpus, otherwise: tuple[str, str]) -> tuple[str, str]:
    source, target = corpus.languages
    return source or otherwise[0], (target if target != source else "") or otherwise[1]


def _tmx(corpus: Corpus, units: Units) -> Iterator[str]:
    codes = [xml_attribute(code) for code in _codes(corpus, _UNNAMED)]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">'
    yield (
        f'  <header creationtool="Alignment Explorer" creationtoolversion="{__version__}" segtype="sentence"'
        f' o-tmf="Alignment Explorer" adminlang="en" srclang={codes[0]} datatype="plaintext"/>\n  <body>'
    )
    for number, document, pair in units:
        yield f'    <tu tuid="{number}">'
        if document:
            yield f'      <prop type="x-document">{xml_text(document)}</prop>'
        for code, text in zip(codes, pair, strict=True):
            yield f"      <tuv xml:lang={code}><seg>{xml_text(text)}</seg></tuv>"
        yield "    </tu>"
    yield "  </body>\n</tmx>"


def _xliff(corpus: Corpus, units: Units) -> Iterator[str]:
    languages = "source-language={} target-language={}".format(*map(xml_attribute, _codes(corpus, _UNNAMED)))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    for document, own in groupby(units, lambda unit: unit[1]):
        yield f'  <file original={xml_attribute(document or "pairs")} datatype="plaintext" {languages}>'
        yield "    <body>"
        for number, _, (source, target) in own:
            yield f'      <trans-unit id="{number}">\n        <source>{xml_text(source)}</source>'
            yield f'        <target state="translated">{xml_text(target)}</target>\n      </trans-unit>'
        yield "    </body>\n  </file>"
    yield "</xliff>"


def _po(corpus: Corpus, units: Units) -> Iterator[str]:
    def entry(**fields: str) -> Iterator[str]:
        yield from (f"{name} {po_string(text)}" for name, text in fields.items())

    source, target = (code.replace("-", "_") for code in corpus.languages)
    languages = f"Language: {target}\nX-Source-Language: {source}\n"
    yield from entry(msgid="", msgstr=f"Content-Type: text/plain; charset=UTF-8\n{languages}")
    for number, document, (source, target) in units:
        yield f"\n#. {one_line(document)}" if document else ""
        yield from entry(msgctxt=str(number), msgid=source, msgstr=target)  # A sentence may recur.


def _json_lines(corpus: Corpus, units: Units) -> Iterator[str]:
    codes = _codes(corpus, _ROLES)
    for _, document, pair in units:
        named = {"document": document} if document else {}
        yield json.dumps({"translation": dict(zip(codes, pair, strict=True)), **named}, ensure_ascii=False)


def _workbook(path: Path, corpus: Corpus) -> Steps[None]:
    from xlsxwriter import Workbook

    if len(corpus) >= 2**20 or any(len(text) >= 2**15 for pair in _pairs(corpus) for text in pair):
        raise InputError(f"{path}: a sheet holds 1,048,575 pairs, of 32,767 characters a side. Write TSV.")
    # It is made in memory, so that a full disk fails in one place.
    sheet = (book := Workbook(made := BytesIO(), {"in_memory": True})).add_worksheet()
    sheet.set_column(0, 1, 80)
    for row, texts in enumerate(_rows(corpus)):
        for column, text in enumerate(texts):
            sheet.write_string(row, column, xml_safe(text))
        yield None
    book.close()
    with replacing(path) as draft:
        draft.write_bytes(made.getvalue())


_WRITERS: dict[str, Callable[[Corpus, Units], Iterator[str]]] = {
    ".tmx": _tmx,
    **dict.fromkeys((".tsv", ".txt"), lambda corpus, _: tsv_lines(corpus)),
    ".csv": lambda corpus, _: csv_lines(_rows(corpus)),
    **dict.fromkeys((".xlf", ".xliff"), _xliff),
    ".po": _po,
    ".jsonl": _json_lines,
}
