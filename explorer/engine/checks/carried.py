"""Compares what translation should carry over: placeholders, tags, addresses, numbers and the encoding."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from math import log

from explorer.engine.checks.faults import (
    ARGUABLE,
    ROLES,
    Difference,
    Fault,
    FaultKind,
    Piece,
    PluralForm,
    log_odds_of,
    quoted,
)
from explorer.engine.checks.quantities import number_difference
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.kinds import TokenKind, carried_pattern
from explorer.engine.corpus.numbers import locale_of

# The probability that a pair is wrong.
_PLACEHOLDER = 0.98
_TAG, _ADDRESS_CHANGED, _ADDRESS_ON_ONE_SIDE = 0.9, 0.7, 0.4  # An address may be that of a translated page.
_CUSTOM = 3  # pairs with the very same difference, beyond which it is more and more likely to be meant
_GARBLED = log_odds_of(0.97)
_MAY_BE_CODE = re.compile(r"[{%$<\[@/&:.](?:(?<![:.])\S|[a-z_]{2}|(?<=\{))")  # a quick first look
_DIGIT = re.compile(r"\d")
_BARE_TAG = re.compile(r"<[^\W\d][\w:.-]*>")
_TAG_NAME = re.compile(r"[<\[]/?[\w:.-]*")
_CLOSING_TAG = re.compile(r"</([\w:.-]+)")
_UNCLOSED_TAGS = ("br", "hr", "p", "li", "wbr")
# The paths of files are left out, since they are often translated.
_WEB_ADDRESS = re.compile(r"://|^www\.|\w@\w|^[\w.-]+\.(?:[a-z]{2,}[/?]|(?:com|org|net|edu|gov)$)")
_LINK = re.compile(r"""(?:(?<=\bhref=["'])|(?<=\bsrc=["']))[^"']+""")
_BEYOND_MENDING = r"\ufffd|[À-ÖØ-öø-ÿ]{5}"  # lost letters, or another alphabet read as Latin-1
_MAY_BE_GARBLED = re.compile(r"[\x80-\u045f\ufffd](?:[^\0-~]|(?<=[ÂÃ\ufffd]))")
_FREE_IN_ADDRESS = re.compile(
    r"^https?://(?:www\.)?|^www\.|/$|(?<![\w.-])[a-z]{2}(?:[-_][a-z]{2,4})?(?:[/.]|$)"
)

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

_Lines = tuple[str, str]
_Keyed = list[tuple[str, Piece]]
_Slot = tuple[str, str]  # which argument fills a placeholder, and what type it must have


def carried_faults(corpus: Corpus, pairs: Iterable[int], forms: Mapping[int, PluralForm]) -> Iterator[Fault]:
    """Yields each pair's differences. One that the corpus makes again and again counts for less."""
    words = " ".join([*corpus.source.tokens.vocabulary.words, *corpus.target.tokens.vocabulary.words])
    tags = {*_UNCLOSED_TAGS, *_CLOSING_TAG.findall(words.lower())}
    found, agreeing = [], Counter[str]()
    for pair in pairs:
        (source, target), form = corpus.lines(pair), forms.get(pair)
        may_spell, message = (form.is_rare, form.message or source) if form else (False, source)
        differences, pieces = _differences((message, target), corpus.languages, tags, may_spell)
        if differences and may_spell and message != source:  # The form for one may follow the singular.
            own, _ = _differences((source, target), corpus.languages, tags, may_spell)
            differences = {kind: each for kind, each in differences.items() if kind in own}
        if form and not form.message:
            differences.pop(FaultKind.PLACEHOLDERS, None)
        found += [(pair, kind, each, message == source) for kind, each in differences.items()]
        if pieces and not differences:
            agreeing.update(pieces)
    times = Counter(difference.texts for _, _, difference, _ in found)
    for pair, kind, difference, is_own in found:
        agreed = min(agreeing[text] for texts in difference.texts for text in texts)
        custom = max(times[difference.texts] / (_CUSTOM + agreed), 1)
        log_odds = log_odds_of(difference.probability) - 2 * log(custom)
        lost = _positions(corpus.source, pair, difference.lost * is_own)
        added = _positions(corpus.target, pair, difference.added)
        yield Fault(pair, kind, log_odds, difference.detail, (lost, added))


def encoding_faults(corpus: Corpus, pairs: Iterable[int]) -> Iterator[Fault]:
    """Yields the sides that were decoded in the wrong encoding, as in "Ã©tÃ©", or have lost letters."""
    from ftfy import fix_encoding
    from ftfy.chardata import UTF8_DETECTOR_RE

    sides = corpus.sides
    for pair, n in product(pairs, (0, 1)):
        line, other = sides[n].lines[pair], sides[1 - n].lines[pair]
        is_lost = "????" in line and "?" not in other  # The encoding had no such letters.
        if not is_lost and (line.isascii() or not _MAY_BE_GARBLED.search(line)):
            continue
        mended = set((fix_encoding(line) if UTF8_DETECTOR_RE.search(line) else line).split())
        words = [word for word in map(Piece.of, re.finditer(r"[^ ]+", line)) if word.text not in other]
        signs = r"\?" if is_lost else _BEYOND_MENDING
        if pieces := [word for word in words if {*word.text.split()} - mended or re.search(signs, word.text)]:
            guilty, detail = _positions(sides[n], pair, pieces), quoted([each.text for each in pieces])
            marked = ((), guilty) if n else (guilty, ())
            yield Fault(pair, FaultKind.ENCODING, _GARBLED, f"the {ROLES[n]} has {detail}", marked)


def _positions(side: Side, pair: int, pieces: list[Piece]) -> tuple[int, ...]:
    """Finds the tokens that some pieces of a line touch."""
    spans = enumerate(side.spans(pair) if pieces else ())
    return tuple(n for n, (start, stop) in spans if any(p.start < stop and start < p.stop for p in pieces))


def _differences(
    lines: _Lines, languages: tuple[str, str], tags: Container[str], may_spell: bool
) -> tuple[dict[FaultKind, Difference], set[str]]:
    """Gives a pair's differences by kind, and the texts that were compared."""
    found: dict[FaultKind, Difference | None] = {}
    texts: set[str] = set()
    if _MAY_BE_CODE.search(lines[0]) or _MAY_BE_CODE.search(lines[1]):
        source, target = (_pieces(lines[n], lines[1 - n], languages[n]) for n in (0, 1))
        placeholders = source[TokenKind.PLACEHOLDER], target[TokenKind.PLACEHOLDER]
        found[FaultKind.PLACEHOLDERS] = _placeholder_difference(lines, placeholders, may_spell)
        first, second = (_tags(side[TokenKind.MARKUP], tags) for side in (source, target))
        found[FaultKind.TAGS] = _difference(first, second, _TAG, _TAG)
        first, second = (
            [(_FREE_IN_ADDRESS.sub("", piece.text.lower()), piece) for piece in side[TokenKind.ADDRESS]]
            for side in (source, target)
        )
        found[FaultKind.ADDRESSES] = _difference(first, second, _ADDRESS_CHANGED, _ADDRESS_ON_ONE_SIDE)
        texts = {piece.text for side in (source, target) for pieces in side.values() for piece in pieces}
        lines = _blanked(lines[0], source), _blanked(lines[1], target)
    if _DIGIT.search(lines[0]) or _DIGIT.search(lines[1]):
        found[FaultKind.NUMBERS] = number_difference(lines, languages)
        texts.update(re.findall(r"\d+", lines[0]))
    return {kind: each for kind, each in found.items() if each}, texts


def _pieces(line: str, other: str, language: str) -> dict[TokenKind, list[Piece]]:
    pieces = defaultdict[TokenKind, list[Piece]](list)
    for match in carried_pattern().finditer(line):
        kind = TokenKind(str(match.lastgroup))
        if kind in (TokenKind.PLACEHOLDER, TokenKind.MARKUP):
            pieces[kind].append(Piece.of(match))
            pieces[TokenKind.ADDRESS] += map(Piece.of, _LINK.finditer(line, *match.span()))
        elif kind in (TokenKind.ADDRESS, TokenKind.CODE) and _WEB_ADDRESS.search(match[0]):
            pieces[TokenKind.ADDRESS].append(Piece.of(match))
    pieces[TokenKind.PLACEHOLDER] = _true_placeholders(line, pieces[TokenKind.PLACEHOLDER], other, language)
    return pieces


def _blanked(line: str, pieces: dict[TokenKind, list[Piece]]) -> str:
    """Hides what has been compared already, so that its digits are not taken for numbers."""
    characters = list(line)
    for start, stop, text in (piece for each in pieces.values() for piece in each):
        characters[start:stop] = "\0" * len(text)
    return "".join(characters)


def _tags(pieces: list[Piece], names: Container[str]) -> _Keyed:
    """Keys tags by name. An entity is free, and so is a word such as <file>, which is never closed."""
    found: _Keyed = []
    for piece in pieces:
        name = _TAG_NAME.match(piece.text.lower())
        if name and (name[0][1:] in names or not _BARE_TAG.fullmatch(piece.text)):
            is_early = "/" in name[0] and all(key != name[0].replace("/", "") for key, _ in found)
            found.append((name[0] + " before it opens" * is_early, piece))
    return found


def _difference(source: _Keyed, target: _Keyed, if_changed: float, if_one_sided: float) -> Difference | None:
    lost, added = _unmatched(source, target), _unmatched(target, source)
    return Difference(if_changed if lost and added else if_one_sided, lost, added) if lost or added else None


def _unmatched(pieces: _Keyed, others: _Keyed) -> list[Piece]:
    """Gives the pieces whose keys the others do not have as often."""
    left, found = Counter(key for key, _ in others), []
    for key, piece in pieces:
        left[key] -= 1
        if left[key] < 0:
            found.append(piece)
    return found


def _true_placeholders(line: str, found: list[Piece], other: str, language: str) -> list[Piece]:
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


def _placeholder_difference(
    lines: _Lines, found: Sequence[list[Piece]], may_spell: bool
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
    lost, added = _unmatched(types[0], types[1]), _unmatched(types[1], types[0])
    if lost or added:
        is_quoted = all(p.text[0] in "$:" and _AFTER_QUOTE.search(lines[0], 0, p.start) for p in lost)
        return Difference(ARGUABLE if lost and added and is_quoted else _PLACEHOLDER, lost, added)
    lost, added = ([a[slot] for slot in a if slot not in b] for a, b in ((source, target), (target, source)))
    return Difference(_PLACEHOLDER, lost, added, ", but they are filled in order")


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
