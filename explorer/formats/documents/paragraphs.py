"""A paragraph is any run of text that a sentence cannot leave, such as a heading, an item or a cell."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from explorer.engine.sentences.prose import Break, spaced

ENDED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:][\s\p{Pe}\p{Pf}\p{Pi}\"']*")  # matches at a line's end
BULLET = regex.compile(r"\s*(?:[-*+–—·]\s+|[•◦▪■□●○‣►➢✓\p{Co}]\s*)(?=\S)")
NUMBERED = regex.compile(r"\s*\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]\s")

_UNSEEN = regex.compile(r"[\u00ad\ufeff\ufffe\uffff\p{Cs}]")
_SPACES = regex.compile(r"[ \p{Cc}\u2028\u2029]+")
_LEGIBLE = regex.compile(r"[\p{L}\p{N}]")
_WORD = regex.compile(r"\p{L}+")
_COMPOUND = regex.compile(r"\p{L}+-\p{L}+")
_HYPHENATED = regex.compile(r"(?r)(\p{L}+)[-\u2010\u00ad]")
_CUT_ADDRESS = regex.compile(r"(?r)[/@]\S*[/.?_=]")
_REST_OF_ADDRESS = regex.compile(r"[a-z\d][\w-]*[/.=]\w")


class Paragraph(NamedTuple):
    text: str
    kind: Break


def one_line(text: str) -> str:
    """Makes every run of spaces and control characters one space. No-break spaces stay within the text."""
    return str(_SPACES.sub(" ", _UNSEEN.sub("", text))).strip()


def paragraph_of(lines: Iterable[str], kind: Break) -> list[Paragraph]:
    """Joins lines into a paragraph, or into none if they are only a rule or an ornament."""
    text = unicodedata.normalize("NFC", spaced(map(one_line, lines)))
    return [Paragraph(text, kind)] if _LEGIBLE.search(text) else []


def broken_paragraph(lines: Iterable[str], kind: Break) -> list[Paragraph]:
    """Ends a paragraph at each forced line break, as in an address, unless the text goes on in lower case."""
    runs: list[list[str]] = []
    for line in lines:
        if not (runs and line.lstrip()[:1].islower()):
            runs.append([])
        runs[-1] += line.split("\n")
    return [paragraph for run in runs for paragraph in paragraph_of(run, kind)]


class Hyphens:
    """Rejoins the words and addresses that a document breaks, as it spells them elsewhere."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "\n".join(lines).lower()
        self._known = {*_WORD.findall(text), *_COMPOUND.findall(text, overlapped=True)}
        breaks = regex.findall(r"(?<!\p{L})(\p{L}++)[-\u2010\u00ad]\n\s*(\p{L}+)", text)
        # A word that occurs only once follows the document's habit.
        self._is_habit = sum((a + b in self._known) - (f"{a}-{b}" in self._known) for a, b in breaks) > 0

    def rejoined(self, lines: Iterable[str]) -> list[str]:
        joined = [""]
        for line in map(str.strip, lines):
            if (start := _HYPHENATED.match(joined[-1])) and (rest := _WORD.match(line)):
                a, b = start[1].lower(), rest[0].lower()
                is_usual = self._is_habit and rest[0].islower() and f"{a}-{b}" not in self._known
                joined[-1] = joined[-1][: -1 if a + b in self._known or is_usual else None] + line
            elif _CUT_ADDRESS.match(joined[-1]) and _REST_OF_ADDRESS.match(line):
                joined[-1] += line
            else:
                joined.append(line)
        return joined
