"""Message catalogues in gettext's PO format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from explorer.engine.corpus.languages import language_code
from explorer.formats.corpus.reading import Pair, Reading, pairs_of_units, unit_of
from explorer.formats.text import MAX_LINE, line_error

_LINE = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)?\s*"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\(.)")
_SPACES = re.compile(r"[ \t\r]+")


@dataclass
class _Entry:
    line: int
    is_fuzzy: bool
    fields: dict[str, list[str]] = field(default_factory=dict)
    size: int = 0

    def raw(self, keyword: str) -> str:
        return "".join(self.fields.get(keyword, ()))

    def text(self, keyword: str) -> str:
        unescaped = _ESCAPE.sub(lambda match: " " if match[1] in "abfnrtv" else match[1], self.raw(keyword))
        return _SPACES.sub(" ", unescaped).strip(" ")

    @property
    def is_complete(self) -> bool:
        return "msgstr" in self.fields or "msgstr[0]" in self.fields


def read_po(path: object, lines: Iterable[str], reading: Reading) -> Iterator[Pair]:
    reading.format = "gettext PO"
    return pairs_of_units(path, _units(path, lines, reading), reading)


def _units(path: object, lines: Iterable[str], reading: Reading) -> Iterator[dict[str, str]]:
    languages = "", ""
    for entry in _entries(path, lines):
        if not entry.is_complete or "msgid" not in entry.fields:
            raise line_error(path, entry.line, "this entry needs both a msgid and a msgstr.")
        if not entry.raw("msgid"):
            languages = _languages(entry.raw("msgstr"))
        elif entry.is_fuzzy:
            reading.leave_out("Entries marked fuzzy, whose translation is a guess", entry.line)
        else:
            yield unit_of(languages, entry.text("msgid"), entry.text("msgstr") or entry.text("msgstr[0]"))
            if "msgid_plural" in entry.fields and "msgstr[1]" in entry.fields:
                yield unit_of(languages, entry.text("msgid_plural"), entry.text("msgstr[1]"))


def _languages(header: str) -> tuple[str, str]:
    fields = {name: value for name, _, value in (line.partition(":") for line in header.split("\\n"))}
    target = fields.get("Language", "").partition("@")[0].strip()
    target = target or language_code(fields.get("Language-Team", "").partition("<")[0]) or ""
    # By gettext's convention, messages are written in English.
    return fields.get("X-Source-Language", "").strip() or "en", target


def _entries(path: object, lines: Iterable[str]) -> Iterator[_Entry]:
    entry: _Entry | None = None
    is_fuzzy, keyword = False, ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            # The flags before an obsolete entry are its own.
            is_fuzzy = not line.startswith("#~") and (is_fuzzy or (line[:2] == "#," and "fuzzy" in line))
            continue
        if not (match := _LINE.fullmatch(line)) or not (match[1] or entry):
            raise line_error(
                path, number, "should be a comment, or a keyword such as msgid with quoted text."
            )
        keyword = match[1] or keyword
        if entry and match[1] in ("msgctxt", "msgid") and (entry.is_complete or keyword in entry.fields):
            yield entry
            entry = None
        if not entry:
            entry, is_fuzzy = _Entry(number, is_fuzzy), False
        if match[1] in entry.fields:
            raise line_error(path, number, f"this entry has a second {keyword}.")
        entry.fields.setdefault(keyword, []).append(match[2])
        entry.size += len(line)
        if entry.size > MAX_LINE:
            raise line_error(path, entry.line, f"this entry is longer than {MAX_LINE:,} characters.")
    if entry:
        yield entry
