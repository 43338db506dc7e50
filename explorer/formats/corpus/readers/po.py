"""Reads message catalogues in gettext's PO format."""

import gettext
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from explorer.engine.corpus.languages import language_code
from explorer.formats.corpus.detection.file_format import OpenedText
from explorer.formats.corpus.findings import Findings, Unit
from explorer.formats.corpus.readers.units import TranslationUnit, bilingual_unit
from explorer.formats.retyping import retyped_text
from explorer.formats.text import MAX_LINE, compose, declared_encoding, line_error

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*+')
_LINE = re.compile(rf"(msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)?\s*+((?:{_STRING.pattern})*+)")
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9a-fA-F]{1,2})++)|\\(.)")  # bytes, or a letter
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPING = {code: f"\\{code:03o}" for code in (*range(1, 32), 127)} | str.maketrans(
    {control: f"\\{letter}" for letter, control in _CONTROLS.items()}
    | {"\\": "\\\\", '"': '\\"', "\0": " ", "\x04": " "}  # gettext keeps the last two for itself.
)
_SPACES = re.compile(r"[\x00-\x20]+")
_PLURAL_RULE = re.compile(r"\bplural\s*=([^;]+)")
_FORMAT_FLAG = re.compile(r"(no-|)[\w+-]+-format")
_OFTEN = 5  # of the counts up to 1,000. A form that serves fewer may spell its number, as in msgfmt.


class _PoHeader(NamedTuple):
    languages: tuple[str, str] = ("", "")
    charset: str = "utf-8"
    singular: int = 0  # the msgstr[n] that translates msgid
    common: frozenset[int] = frozenset([1])  # those that serve many counts


@dataclass
class _PoEntry:
    line: int
    flags: str
    start: int  # the line after the entry before, so that its comments go with it
    lines: dict[str, tuple[int, int]] = field(default_factory=dict)  # each keyword's first and last
    fields: dict[str, list[str]] = field(default_factory=dict)  # each keyword's strings, still escaped
    size: int = 0

    def raw(self, keyword: str) -> str:
        return "".join(self.fields.get(keyword, ()))

    @property
    def is_complete(self) -> bool:
        return "msgstr" in self.fields or "msgstr[0]" in self.fields


def po_units(text: OpenedText, findings: Findings) -> Iterator[TranslationUnit]:
    path, header, stop = text.path, _PoHeader(), 1
    for entry in _entries(path, text.lines()):
        if not entry.is_complete or "msgid" not in entry.fields:
            raise line_error(path, entry.line, "this entry needs both a msgid and a msgstr.")
        if entry.start > stop:
            findings.note((stop, entry.start, ""))  # obsolete entries
        stop = max(last for _, last in entry.lines.values()) + 1
        place = entry.start, stop, ""
        if not entry.raw("msgid") and "msgctxt" not in entry.fields:
            header = _header(entry.raw("msgstr"))
        elif "fuzzy" in entry.flags:
            findings.note(place)
            findings.leave_out("Entries marked fuzzy, whose translation is a guess", entry.line)
        else:
            yield from _translations(path, entry, header, place)
    findings.note((stop, sys.maxsize, ""))


def _translations(path: object, entry: _PoEntry, header: _PoHeader, place: Unit) -> Iterator[TranslationUnit]:
    """Pairs msgid with its form, and then msgid_plural with each other form."""
    is_plural = "msgid_plural" in entry.fields and "msgstr" not in entry.fields
    others = [n for n in range(10) if is_plural and f"msgstr[{n}]" in entry.fields and n != header.singular]
    forms = [("msgid_plural", n) for n in others or [header.singular] if is_plural]
    message = _text(path, entry, "msgid_plural", header.charset) if is_plural else ""
    is_literal = {*_FORMAT_FLAG.findall(entry.flags)} == {"no-"}
    for keyword, n in [("msgid", header.singular), *forms]:
        keywords = keyword, "msgstr" if "msgstr" in entry.fields else f"msgstr[{n}]"
        source, target = (_text(path, entry, each, header.charset) for each in keywords)
        editors = [partial(_with_string, each, header.charset) for each in keywords]
        plural = ("", False) if is_literal else (message, n not in header.common) if is_plural else None
        yield bilingual_unit(header.languages, (source, target), place, editors)._replace(plural=plural)


def po_string(text: str) -> str:
    """Puts text in quotation marks, with the escapes that gettext has."""
    return f'"{text.translate(_ESCAPING)}"'


def _with_string(keyword: str, charset: str, unit: str, text: str) -> str:
    newline = "\r\n" if "\r\n" in unit else "\n" if "\n" in unit else "\r"
    lines = unit.split(newline)
    entry = next(_entries("The entry", lines))
    # gettext wants a translation to begin and end with the same line breaks as its message.
    old = entry.raw(keyword) or entry.raw("msgid")
    text = retyped_text(_unescaped(old, charset), text) if text else ""
    first, last = entry.lines.get(keyword, (len(lines) + 1, len(lines)))
    lines[first - 1 : last] = [f"{keyword} {po_string(text)}"]
    return newline.join(lines)


def _unescaped(string: str, charset: str) -> str:
    def unescaped(match: re.Match[str]) -> str:
        if match[2]:
            return _CONTROLS.get(match[2], match[2])
        codes = match[1].split("\\")[1:]
        return bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes).decode(charset)

    return _ESCAPE.sub(unescaped, string)


def _text(path: object, entry: _PoEntry, keyword: str, charset: str) -> str:
    """Undoes a string's escapes, and puts it on one line."""
    try:
        text = _unescaped(entry.raw(keyword), charset)
    except UnicodeError:
        raise line_error(path, entry.line, f"this entry's escaped bytes are not valid {charset}.") from None
    return compose(path, entry.line, _SPACES.sub(" ", text).strip(" "))


def _header(text: str) -> _PoHeader:
    lines = (line.partition(":") for line in text.split("\\n"))
    fields = {name.strip().lower(): value.strip() for name, _, value in lines}
    target = fields.get("language", "").partition("@")[0]
    target = target or language_code(fields.get("language-team", "").partition("<")[0]) or ""
    source = fields.get("x-source-language") or "en"  # By gettext's convention, messages are in English.
    header = _PoHeader((source, target), declared_encoding(text) or "utf-8")
    rule = _PLURAL_RULE.search(fields.get("plural-forms", ""))
    try:
        form_of = gettext.c2py(rule[1].strip() if rule else "")
        common = [form for form, count in Counter(map(form_of, range(1001))).items() if count >= _OFTEN]
        return header._replace(singular=form_of(1), common=frozenset(common))
    except (ValueError, SyntaxError, ArithmeticError):
        return header  # Without a valid rule, as in a template, gettext uses English's.


def _entries(path: object, lines: Iterable[str]) -> Iterator[_PoEntry]:
    entry: _PoEntry | None = None
    flags, keyword, start = "", "", 1
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            # The flags before an obsolete entry are its own.
            flags = "" if line.startswith("#~") else flags + line * line.startswith("#,")
            start = number + 1 if line.startswith("#~") else start
            continue
        if not (match := _LINE.fullmatch(line)) or not (match[1] or entry):
            cause = "should be a comment, or a keyword such as msgid with quoted text."
            raise line_error(path, number, cause)
        keyword = match[1] or keyword
        if entry and match[1] in ("msgctxt", "msgid") and (entry.is_complete or keyword in entry.fields):
            yield entry
            entry = None
        if not entry:
            entry, flags = _PoEntry(number, flags, start), ""
        if match[1] in entry.fields:
            raise line_error(path, number, f"this entry has a second {keyword}.")
        entry.fields.setdefault(keyword, []).extend(_STRING.findall(match[2]))
        entry.lines[keyword], start = (entry.lines.get(keyword, (number,))[0], number), number + 1
        entry.size += len(line)
        if entry.size > MAX_LINE:
            raise line_error(path, entry.line, f"this entry is longer than {MAX_LINE:,} characters.")
    if entry:
        yield entry
