"""Glossaries and lists of Wikipedia titles: tables with a term and its translation in each row."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from explorer.engine.corpus.languages import base_language
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.steps import Progress, Steps
from explorer.formats.corpus.detection.headings import could_be_words, has_mixed_codes, headings, lower_header
from explorer.formats.corpus.detection.sides import in_language
from explorer.formats.dictionaries.wiktionary import PART_OF_SPEECH
from explorer.formats.table import csv_lines, stream_rows
from explorer.formats.text import line_error

_HEADINGS = {
    "source": ("source", "term", "word", "headword", "src", "source term", "terme", "mot"),
    "target": ("target", "translation", "tgt", "target term", "traduction"),
    "part": ("part of speech", "pos", "part_of_speech", "type"),
    "gender": ("gender",),
}
_GENDERS = {"m": "m", "masculine": "m", "f": "f", "feminine": "f", "n": "n", "neuter": "n"}
_GENDERS |= {"mp": "mp", "fp": "fp"}
_ROWS_BEFORE_HEADER = 10
_ROWS_A_STEP = 5000
_NAMESPACE = re.compile(r"(Category|Template|Wikipedia|Portal|Help|Module|File|User|Book|Draft):\S")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_LONGEST_TITLE = 6  # words; longer titles do not turn up in sentences


def read_glossary(path: Path, languages: tuple[str, str]) -> Steps[Dictionary]:
    """Reads a table of terms. Its languages are those of the header, if there is one."""
    rows = (
        (number, [" ".join(cell.replace("’", "'").split()) for cell in cells])
        for number, cells in stream_rows(path)
        if "".join(cells).strip() and not (cells[0].startswith("# ") and len(cells) < 4)
    )
    top = list(islice(rows, _ROWS_BEFORE_HEADER))
    start = next((n for n, (_, cells) in enumerate(top) if sum(map(bool, cells)) > 1), 0)  # after a title
    start = top.index(lower) if (lower := lower_header(top)) else start
    heading: list[str] = []
    if top and (header := _header(top[start][1], languages)):
        (named, columns), heading, start = header, top[start][1], start + 1
    else:
        named, columns = ("", ""), _unheaded_columns([cells for _, cells in top[start:]])
    width = max(len(heading), min((len(cells) for _, cells in top[start:]), default=0))

    entries: list[Entry] = []
    senses: Counter[tuple[str, str]] = Counter()
    for count, (number, cells) in enumerate(chain(top[start:], rows)):
        if count % _ROWS_A_STEP == 0:
            yield Progress(f"Reading {path.name}", count / (count + 20 * _ROWS_A_STEP))
        if len(cells) < 2:
            cause = "expected a term and its translation, with a tab or comma between."
            raise line_error(path, number, cause)
        if heading and any(cells[width:]):
            cause = "has more cells than the header. One that contains the separator needs quotation marks."
            raise line_error(path, number, cause)
        if cells == heading:  # Files were joined.
            continue
        cell = {name: cells[column] for name, column in columns.items() if column < len(cells)}
        if cell.get("source") and cell.get("target"):  # A term that awaits its translation is passed over.
            term, part = cell["source"], _part_of_speech(cell.get("part", ""))
            gender = _GENDERS.get(cell.get("gender", "").lower().rstrip("."), "")
            entries.append(Entry(term, cell["target"], part, gender, "", senses[term, part]))
            senses[term, part] += 1
    has_namespaces = any(_NAMESPACE.match(term) for term, _ in senses)
    if has_namespaces or re.search(r"wikipedia|_wiki\b", path.name.lower()):
        return Dictionary.of(path.name, "wikipedia", named, (yield from _articles(entries)))
    return Dictionary.of(path.name, "glossary", named, entries)


def glossary_lines(dictionary: Dictionary) -> Iterator[str]:
    """Writes CSV that `read_glossary` reads back."""
    names = dictionary.languages if all(dictionary.languages) else ("source", "target")
    return csv_lines(chain([(*names, "part of speech", "gender")], (entry[:4] for entry in dictionary)))


def _header(cells: list[str], languages: tuple[str, str]) -> tuple[tuple[str, str], dict[str, int]] | None:
    columns = {
        name: n for n, cell in enumerate(cells) for name, words in _HEADINGS.items() if cell.lower() in words
    }
    found = headings(cells)
    codes: dict[str, int] = {}
    for n, heading in sorted(enumerate(found), key=lambda each: each[1].role != "source"):
        if heading.language and n not in columns.values():
            codes.setdefault(base_language(heading.language), n)
    for language in filter(None, languages):  # Its own region's column comes before another's.
        fitting = in_language([each.language for each in found], language)
        if own := [n for n in fitting if n not in columns.values()]:
            codes[base_language(language)] = own[0]
    if {*map(base_language, languages)} <= set(codes):
        source, target = map(base_language, languages)
    elif could_be_words(cells, found) or has_mixed_codes(cells):
        return None
    elif len(codes) >= 2:
        source, target = list(codes)[:2]
    else:  # as in "term, translation" or "English, translation"
        missing = [side for side in ("source", "target") if side not in columns]
        columns |= dict(zip(missing, codes.values(), strict=False))
        is_header = len(missing) <= len(codes) or "part of speech" in map(str.lower, cells)
        return (("", ""), columns) if is_header else None
    return (source, target), columns | {"source": codes[source], "target": codes[target]}


def _unheaded_columns(rows: list[list[str]]) -> dict[str, int]:
    """Finds term, translation, part of speech and gender, in that order, unless the cells show another."""
    table = [list(filter(None, column)) for column in zip_longest(*rows)]
    worded = [n for n, cells in enumerate(table) if not all(map(str.isdecimal, cells))]
    parts = [n for n in worded if len(worded) > 2 and all(map(_part_of_speech, table[n]))][:1]
    source, target, *_ = [n for n in worded if n not in parts] if len(worded) > 1 else (0, 1)
    part = parts[0] if parts else target + 1
    return {"source": source, "target": target, "part": part, "gender": max(part, target) + 1}


def _part_of_speech(cell: str) -> str:
    return PART_OF_SPEECH.get(cell.lower().rstrip("."), "")


def _articles(titles: list[Entry]) -> Steps[list[Entry]]:
    entries = []
    for n, (title, translation, *_) in enumerate(titles):
        if n % _ROWS_A_STEP == 0:
            yield Progress("Tidying the titles", n / len(titles))
        is_article = not _NAMESPACE.match(title) and not title.endswith("(disambiguation)")
        if is_article and title.count(" ") < _LONGEST_TITLE:
            entries.append(article(title, translation))
    return entries


def article(title: str, translation: str) -> Entry:
    """Makes the entry for a pair of titles, without the qualifiers that tell namesakes apart."""
    name = _QUALIFIER.sub("", title)
    sense = title[len(name) :].strip(" ()")
    return Entry(name, _QUALIFIER.sub("", translation), sense=sense, restricted=bool(sense))
