"""Compares what translation should carry over: placeholders, tags, addresses, numbers and the encoding."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import product
from math import log

from explorer.engine.checks.faults import (
    ROLES,
    Difference,
    Fault,
    FaultKind,
    Piece,
    log_odds_of,
    quoted,
    unmatched,
)
from explorer.engine.checks.placeholders import PluralForm, placeholder_difference, true_placeholders
from explorer.engine.checks.quantities import number_difference
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.kinds import CARRIED, TokenKind

# The probability that a pair is wrong.
_TAG, _ADDRESS_CHANGED, _ADDRESS_ON_ONE_SIDE = 0.9, 0.7, 0.4  # An address may be that of a translated page.
_CUSTOM = 3  # pairs with the very same difference, beyond which it is more and more likely to be meant
_GARBLED = log_odds_of(0.97)
_MAY_BE_CODE = re.compile(r"[{%$<\[@/&:.](?:(?<![:.])\S|[a-z_]{2}|(?<=\{))")  # quick, since CARRIED is slow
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

_Lines = tuple[str, str]
_Keyed = list[tuple[str, Piece]]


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
        found[FaultKind.PLACEHOLDERS] = placeholder_difference(lines, placeholders, may_spell)
        first, second = (_tags(side[TokenKind.MARKUP], tags) for side in (source, target))
        found[FaultKind.TAGS] = _difference(first, second, _TAG, _TAG)
        first, second = (_addresses(side[TokenKind.ADDRESS]) for side in (source, target))
        found[FaultKind.ADDRESSES] = _difference(first, second, _ADDRESS_CHANGED, _ADDRESS_ON_ONE_SIDE)
        texts = {piece.text for side in (source, target) for pieces in side.values() for piece in pieces}
        lines = _blanked(lines[0], source), _blanked(lines[1], target)
    if _DIGIT.search(lines[0]) or _DIGIT.search(lines[1]):
        found[FaultKind.NUMBERS] = number_difference(lines, languages)
        texts.update(re.findall(r"\d+", lines[0]))
    return {kind: each for kind, each in found.items() if each}, texts


def _pieces(line: str, other: str, language: str) -> dict[TokenKind, list[Piece]]:
    pieces = defaultdict[TokenKind, list[Piece]](list)
    for match in CARRIED.finditer(line):
        kind = TokenKind(str(match.lastgroup))
        if kind in (TokenKind.PLACEHOLDER, TokenKind.MARKUP):
            pieces[kind].append(Piece.of(match))
            pieces[TokenKind.ADDRESS] += map(Piece.of, _LINK.finditer(line, *match.span()))
        elif kind in (TokenKind.ADDRESS, TokenKind.CODE) and _WEB_ADDRESS.search(match[0]):
            pieces[TokenKind.ADDRESS].append(Piece.of(match))
    pieces[TokenKind.PLACEHOLDER] = true_placeholders(line, pieces[TokenKind.PLACEHOLDER], other, language)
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


def _addresses(pieces: list[Piece]) -> _Keyed:
    """Keys addresses of the web and of e-mail, without any language's code in them."""
    return [(_FREE_IN_ADDRESS.sub("", piece.text.lower()), piece) for piece in pieces]


def _difference(source: _Keyed, target: _Keyed, if_changed: float, if_one_sided: float) -> Difference | None:
    lost, added = unmatched(source, target), unmatched(target, source)
    return Difference(if_changed if lost and added else if_one_sided, lost, added) if lost or added else None
