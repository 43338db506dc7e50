"""Tells the format of a file from its beginning, and refuses the formats that cannot be read."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import PurePosixPath

from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.headings import heading_of_file
from explorer.formats.packaging import PAIR_FIRST
from explorer.formats.table import Dialect, find_dialect, markdown_dialect
from explorer.formats.text import Chunk, File, cut_lines

SEPARATOR = "|||"
SUBTITLE_CUES = re.compile(r"\s*+(?:WEBVTT\b|\d++\s++[\d:,.]++ --> |\[Script Info\])")

_XML_ROOT = re.compile(r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+)*+<(?:!DOCTYPE\s+)?(?:\w+:)?(\w+)", re.DOTALL)
_PO = re.compile(r'\s*+(?:#.*+\s*+)*+(?:msgid|msgctxt)\s*+"')
_JSON_LINES = re.compile(r'\s*+\{ *+"[^"\n]*+" *+:(?!.*(?:\}\t| \|\|\| \{)).*\} *+(?:\n\s*+\{|\s*+\Z)')
# Their lines would pass for sentences, markup and all. Each pattern wants more than a sentence has by chance.
_UNREAD = {
    "JSON": re.compile(r'[\s\[]*(?:\{\s*+"[^"\n]*+"\s*+:.*+|\[\s*+".*+(?<=[\],"]))\s*+(?:[\[\]{}"]|\Z)'),
    "SGML": re.compile(r"\s*+<(?:srcset|refset|tstset)\b", re.IGNORECASE),
}
BIO_LABEL = re.compile(r"O|[BIESLU]-\S+|[BI]")
CONLL_COMMENT = re.compile(rf"#(?=[^\t]*=| [^\t])(?![^=]*\s(?:{BIO_LABEL.pattern})\s*$)(?: |[^\t]*$)")
_CONLL_U = re.compile(r"(?:#.*+\n)*+1(?:-\d)?(?:\t[^\t\n]++){9}\n(?:[12](?:-\d)?\t.*\t_\t|\r?\n)")


class OpenedText:
    """A file whose beginning can be looked at before it is read, which it can be only once."""

    def __init__(self, path: File, chunks: Iterator[Chunk]) -> None:
        self.path, self.suffixes = path, set(PurePosixPath(path.name.lower()).suffixes)
        first = next(chunks, Chunk(""))
        self.head, chunks = first.text, chain([first], chunks)
        self.pieces = (chunk.text for chunk in chunks)  # of any size, for XML, whose lines may be very long
        self._blocks = (block.lines for block in cut_lines(path, chunks))

    @cached_property
    def first_lines(self) -> list[str]:
        return next(self._blocks, [])

    def blocks(self) -> Iterator[list[str]]:
        return chain([self.first_lines], self._blocks)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.blocks())


def format_of(text: OpenedText) -> str:
    """Names the format of a file that should hold both sides."""
    if found := _translators_format(text):
        return found
    if is_conll(text):
        raise InputError(f"{text.path}: is CoNLL, which holds one language. Give the other's file with it.")
    if not {".tsv", ".csv"} & text.suffixes:
        if _JSON_LINES.match("\n".join(text.first_lines[:200])) or {".jsonl", ".ndjson"} & text.suffixes:
            return "JSON Lines"
        _refuse_markup(text, "Save its pairs as JSON Lines, TSV or CSV, and open that.")
    filled = [line for line in text.first_lines[:2000] if line.strip()]
    separated, tabbed = (sum(mark in line for line in filled) for mark in (SEPARATOR, "\t"))
    is_usual = separated * 2 > len(filled) if ".csv" in text.suffixes else separated * 10 >= len(filled)
    is_separated = not filled or (is_usual and separated > tabbed - (".tsv" not in text.suffixes))
    return "Pairs separated by |||" if is_separated and not markdown_dialect(text.first_lines) else "Table"


def is_conll(text: OpenedText) -> bool:
    """Tells a token to a line by its columns. Tokens alone are known by their name, or by their partner."""
    lines = text.head.split("\n", 200)[:200]
    rows = [line.split() for line in lines if line.strip() and not CONLL_COMMENT.match(line)]
    labels = {row[-1] if row[1:] else "" for row in rows}
    is_labelled = len(rows) > 1 and not labels <= {"B", "I"} and all(map(BIO_LABEL.fullmatch, labels))
    is_named = bool({".conll", ".conllu"} & text.suffixes)
    return is_labelled or is_named or bool(_CONLL_U.match(text.head))


def dialect_of(text: OpenedText) -> Dialect:
    """Finds how a table's cells are separated, or refuses a file that holds only one side."""
    has_tabs = any("\t" in line for line in text.first_lines[:2000] if line.strip())
    dialect = find_dialect(text.first_lines) or (Dialect("\t", False) if has_tabs else None)
    # The commas of train.en are those of its sentences.
    is_one_language = ".csv" not in text.suffixes and heading_of_file(text.path.name).language
    if not dialect or (is_one_language and dialect.delimiter != "\t" and not dialect.header_line):
        raise InputError(
            f"{text.path}, line 1: has no “{SEPARATOR}”, tab or column between source and target. "
            "If the file holds one language, give the other language's file with it."
        )
    return dialect


def check_one_side(text: OpenedText) -> None:
    """Refuses a file that should hold a sentence to a line, and is in some other format."""
    if _translators_format(text):
        raise InputError(f"{text.path}: holds both sides of a corpus, so open it on its own.")
    _refuse_markup(text, "Save its text with a sentence to a line, and open that.")


def _translators_format(text: OpenedText) -> str:
    if root := _XML_ROOT.match(text.head):
        if found := {"tmx": "TMX", "xliff": "XLIFF"}.get(root[1].lower()):
            return found
        if root[1].lower() == "html":
            raise InputError(f"{text.path}: is a web page, with the root <html>. {PAIR_FIRST}")
        if text.head.lstrip().startswith(("<?xml", "<!DOCTYPE", "<!doctype")):
            advice = "Only TMX and XLIFF can be read."
            raise InputError(f"{text.path}: is XML with the root <{root[1]}>. {advice}")
    return "gettext PO" if ".po" in text.suffixes or _PO.match("\n".join(text.first_lines)) else ""


def _refuse_markup(text: OpenedText, advice: str) -> None:
    beginning = "\n".join(text.first_lines[:200])
    if SUBTITLE_CUES.match(beginning):
        raise InputError(f"{text.path}: is subtitles. {PAIR_FIRST}")
    for name, pattern in _UNREAD.items():
        if pattern.match(beginning):
            raise InputError(f"{text.path}: is {name}. {advice}")
