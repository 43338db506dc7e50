"""Writes lists of terms as TSV, CSV or TBX, and reads TBX of the 2008 and the 2019 standard."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from explorer.engine.corpus.inline_codes import without_codes
from explorer.engine.corpus.languages import base_language, standard_code
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.steps import Progress, Steps
from explorer.formats.corpus.detection.sides import in_language
from explorer.formats.corpus.readers.segments import InlineCodes
from explorer.formats.corpus.writing import header_for
from explorer.formats.dictionaries.wiktionary import PART_OF_SPEECH
from explorer.formats.table import csv_lines, guarded
from explorer.formats.text import stream_chunks
from explorer.formats.xml import stream_units, xml_attribute, xml_text

_ENTRIES_A_STEP = 2000
_OTHER_FORMATS = re.compile(r"\.(?:xls[xm]?|ods|docx|tmx|xlf|xliff|po|jsonl?)")
_HOW = "(on the command line, with --langs)"
_NOT_TO_BE_USED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def term_list_lines(
    path: Path, terms: Sequence[tuple[str, str]], languages: tuple[str, str]
) -> Iterator[str]:
    check_term_list(path, languages)
    suffixes = Path(path.name.lower()).suffixes
    if ".tbx" in suffixes:
        return _tbx_lines(terms, languages)
    header = header_for(languages)
    rows = [["source", "target"] if "(" in "".join(header) else header, *terms]
    if ".csv" in suffixes:
        return csv_lines(rows)
    return ("\t".join(str(guarded(cell)) for cell in row) for row in rows)


def check_term_list(path: Path, languages: tuple[str, str]) -> None:
    if _OTHER_FORMATS.fullmatch(path.suffix.lower()):
        raise InputError(f"{path}: a glossary is written as .tsv, .csv or .tbx. Excel opens the first two.")
    if ".tbx" in Path(path.name.lower()).suffixes and not (all(languages) and languages[0] != languages[1]):
        raise InputError(f"{path}: TBX needs the two languages. Name them {_HOW}.")


def read_tbx(path: Path, languages: tuple[str, str]) -> Steps[Dictionary]:
    """Pairs each term of an entry with each of its translations, except those marked as not to be used."""
    concepts: list[dict[str, list[tuple[str, str]]]] = []  # by language, each term and its part of speech
    chunks = (chunk.text for chunk in stream_chunks(path))
    for unit in stream_units(path, chunks, ("termEntry", "conceptEntry")):
        if len(concepts) % _ENTRIES_A_STEP == 0:
            yield Progress(f"Reading {path.name}", len(concepts) / (len(concepts) + 20 * _ENTRIES_A_STEP))
        concepts.append({})
        for section in (*unit.element.findall("langSet"), *unit.element.findall("langSec")):
            terms = concepts[-1].setdefault(standard_code(code := section.get("xml:lang", "")) or code, [])
            terms += _terms(path, unit.line, section)
    source, target = _sides(path, list(dict.fromkeys(code for each in concepts for code in each)), languages)
    entries = [
        Entry(term, translation, part, rank=rank)
        for concept in concepts
        for term, part in (each for code in source for each in concept.get(code, ()))
        for rank, (translation, _) in enumerate(each for code in target for each in concept.get(code, ()))
    ]
    return Dictionary.of(path.name, "glossary", (base_language(source[0]), base_language(target[0])), entries)


def _terms(path: Path, line: int, section: Element) -> Iterator[tuple[str, str]]:
    for group in section:
        notes = {each.get("type", each.tag): (each.text or "").strip().lower() for each in group.iter()}
        status = notes.get("administrativeStatus") or notes.get("normativeAuthorization", "")
        term = without_codes(InlineCodes(group).line(path, line, group.find(".//term")))
        if term and not status.startswith(_NOT_TO_BE_USED):
            yield term, PART_OF_SPEECH.get(notes.get("partOfSpeech") or notes.get("pos", ""), "")


def _sides(path: Path, codes: list[str], wanted: tuple[str, str]) -> list[list[str]]:
    """Finds the file's codes for each side: those of its region and script, and the bare language."""
    sides = [
        [code for n, code in enumerate(codes) if n in in_language(codes, each) or code == base_language(each)]
        for each in wanted
    ]
    if all(sides) and sides[0] != sides[1]:
        return sides
    is_other_script = any(
        not side and base_language(each) in map(base_language, codes)
        for side, each in zip(sides, wanted, strict=True)
    )
    if len(codes) == 2 and not is_other_script:
        return [[code] for code in codes]
    raise InputError(
        f"{path}: it is not clear which of its languages to take ({', '.join(codes) or 'it has none'}). "
        f"Name two of them as the corpus's {_HOW}."
    )


def _tbx_lines(terms: Sequence[tuple[str, str]], languages: tuple[str, str]) -> Iterator[str]:
    """Writes the 2008 standard, which more tools read."""
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<martif type="TBX" xml:lang={xml_attribute(languages[0])}>'
    yield "  <martifHeader>"
    yield "    <fileDesc><sourceDesc><p>Alignment Explorer</p></sourceDesc></fileDesc>"
    yield "  </martifHeader>"
    yield "  <text><body>"
    for number, texts in enumerate(terms, 1):
        yield f'    <termEntry id="t{number}">'
        for code, text in zip(languages, texts, strict=True):
            term = f"<tig><term>{xml_text(text)}</term></tig>"
            yield f"      <langSet xml:lang={xml_attribute(code)}>{term}</langSet>"
        yield "    </termEntry>"
    yield "  </body></text>"
    yield "</martif>"
