"""Compares the placeholders of a pair's sides by what they do when they are filled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from explorer.engine.checks.faults import ARGUABLE, Difference, Piece, unmatched
from explorer.engine.corpus.numbers import locale_of

_WRONG = 0.98
_PRINTF = re.compile(
    r"%(?:(?P<number>\d+)\$|[(<](?P<name>[\w.]+)[)>])?(?:[-+#0',]|I(?!64))*"
    r"(?P<sizes>(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?)?)?)"
    r"(?P<type>(?:hh?|ll?|[Lqjzt]|I64)?[diouxXeEfFgGcs]|[pr@])(?![A-Z_0-9]*(?<=[A-Z]{2})%)"
)
_SAME_TYPE = str.maketrans("ioxXeEFgGr", "duuufffffs")
_DATE_PART = re.compile(r"%[-_0^#]?[EO]?[aAbBcCdDeFgGhHIjklmMpPrRsSTuUVwWxXyYzZ]")
_DAY_AND_MONTH = re.compile(r"%-?m[-/.]%-?d|%-?d[-/.]%-?m")
_ARGUMENT = re.compile(r"\{\s*([\w.\[\]-]*)\s*(?=[}:!,|])|\{|\}")
_AFTER_NUMBER = re.compile(r"(?<![%$\d])\d+(\s?)$")
_AFTER_QUOTE = re.compile(r"[\"'“”„«‘[]\s?$")  # A manual quotes "$NAME" as an example, and may translate it.

_Slot = tuple[str, str]  # which argument fills a placeholder, and what type it must have


@dataclass(frozen=True)
class PluralForm:
    """A pair that is not filled like its source. All of a message's forms are filled like its plural."""

    pair: int
    message: str  # the plural, or empty if the catalogue says that nothing is filled in: no-c-format
    is_rare: bool  # It serves few counts, and so may spell its number.


def true_placeholders(line: str, found: list[Piece], other: str, language: str) -> list[Piece]:
    """Drops the percentages and prices that look like placeholders: %15, 20%-os, 100%ig and 5 $US."""
    pieces = []
    for piece in found:
        if whole := _PRINTF.match(line, piece.start) or _DATE_PART.match(line, piece.start):
            piece = max(piece, Piece.of(whole), key=lambda each: each.stop)
        if piece.text[1:].isdecimal():
            locale = locale_of(language)
            leads = locale and locale.percent_formats[None].pattern.startswith("%")
            is_amount = bool(leads or re.search(r"(?<![%\d])\d+\s?(?:[%％٪](?!\d)|per ?cent)", other))
        else:
            number = _AFTER_NUMBER.search(line, max(piece.start - 20, 0), piece.start)
            goes_on = line[piece.stop : piece.stop + 1].isalpha() or piece.text[0] == "$"
            is_amount = bool(number and piece.text[0] in "%$" and (goes_on or not number[1]))
        is_literal = piece.text == "%%" or piece.text[0] == "\\" or "{<" in piece.text  # as in usage lines
        if not is_literal and (not is_amount or re.search(rf"{re.escape(piece.text)}(?!\d)", other)):
            pieces.append(piece)
    return pieces


def placeholder_difference(
    lines: tuple[str, str], found: tuple[list[Piece], list[Piece]], may_spell: bool
) -> Difference | None:
    """Finds the arguments that are lost, added, or taken as another type. Widths and flags are free."""
    texts = {piece.text for piece in found[0]} - {"%m"}
    is_date = any(_DATE_PART.fullmatch(text) and not _PRINTF.fullmatch(text) for text in texts)
    if (is_date or _DAY_AND_MONTH.search(lines[0])) and _DATE_PART.search(lines[1]):
        # Each language has its own way to write a date.
        found = ([p for p in found[0] if p.text[0] != "%"], [p for p in found[1] if p.text[0] != "%"])
    source, target = (dict(_slots(pieces)) for pieces in found)
    omitted = {piece for slot, piece in source.items() if slot not in target}
    if target.keys() <= source.keys() and len(omitted) <= may_spell:
        return None
    types = [[(type_ or name, piece) for (name, type_), piece in each.items()] for each in (source, target)]
    lost, added = unmatched(types[0], types[1]), unmatched(types[1], types[0])
    if lost or added:
        is_quoted = all(p.text[0] in "$:" and _AFTER_QUOTE.search(lines[0], 0, p.start) for p in lost)
        return Difference(ARGUABLE if lost and added and is_quoted else _WRONG, lost, added)
    lost, added = ([a[slot] for slot in a if slot not in b] for a, b in ((source, target), (target, source)))
    return Difference(_WRONG, lost, added, ", but they are filled in order")


def _slots(pieces: list[Piece]) -> Iterator[tuple[_Slot, Piece]]:
    in_order, in_braces = map(str, count(1)), map(str, count(0))
    for piece in pieces:
        if printf := _PRINTF.match(piece.text):
            for number in re.findall(r"\*(\d*)", printf["sizes"]):  # A width may be an argument too.
                yield (number or next(in_order), "d"), piece
            type_ = printf["type"].translate(_SAME_TYPE).replace("lf", "f")
            yield (printf["number"] or printf["name"] or next(in_order), type_), piece
        elif piece.text[0] == "{" and not piece.text.startswith(("{{", "{%")):
            depth = 0
            for brace in _ARGUMENT.finditer(piece.text):  # In ICU, text and arguments nest by turns.
                depth += -1 if brace[0] == "}" else 1
                if depth % 2 and brace[1] is not None:
                    yield (f"{{{brace[1] or next(in_braces)}}}", ""), piece
        else:
            name = re.sub(r"^\$\{(\w+)\}$", r"$\1", "".join(piece.text.split()))
            yield (re.sub(r"^%(?:L(?=\d)|\d+\$)", "%", name), ""), piece
