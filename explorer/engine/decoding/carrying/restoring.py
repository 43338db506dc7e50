"""Puts back what was set aside for the search: carried tokens, tags, quotation marks and brackets.

A carried token comes back once, as it was typed, where the search left its stand-in (⟨number⟩). Only a
quantity takes the target's separators, since the English 1,000 would be one in French. A token such as 3.11
may also be a label, of a version or a section, and only its neighbours tell.
"""

from collections.abc import Collection, Sequence

import numpy as np
import regex

from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.corpus.numbers import respelled, separators
from explorer.engine.corpus.paired_marks import (
    APOSTROPHES,
    BRACKETS,
    MarkPair,
    Style,
    any_styles,
    pair_marks,
    quotation_styles,
)
from explorer.engine.decoding.carrying.typed import TypedSentence
from explorer.engine.decoding.processing import Word
from explorer.engine.transfer.enclosures import Enclosure, place
from explorer.engine.transfer.spans import LEAST, LinkedWords

# A program fills these in by their order (%s, {}), or they are a template's statements.
_IN_ORDER = regex.compile(
    r"%(?!%|\d+\$|[(<{]|L?\d+(!|$)|[A-Z_0-9]{2,}%)|\{[}:!%]|\{\{[#/^]|\{\{.?else|<[%?][^=]"
)
# Words that introduce a label, by their stems in the commoner languages. Others are found by their capital.
_LABELLING = regex.compile(
    r"[§#№¶]+|v|nos?\.?|nr\.?|n°|(?:ver|rev|fig|sec|art|chap|ch|para|abs|abb|kap)\.|"
    r"(?:vers[iã]\w+|release|revision|build|firmware|kernel|(?:sub)?sec[ctç]\w{2,5}|chap[it]\w+|cap[ií]t\w+|kapitel"
    r"|paragra\w+|clause|art[ií]\w{3,5}|abschnitt|figur[ea]|table(?:au)?|item|step|rule|annexe?|appendix)s?"
    r"|版本|バージョン|버전|เวอร์ชัน|รุ่น|верси\w+|第"
)
_SEPARATOR = regex.compile(r"[.,'’٫٬\s]")
_JOINING = regex.compile(r"[,&/–-]|and|or|to|through|et|ou|à|und|oder|bis|y|e|o")
_CLOCK = regex.compile(r"[ap]\.?m\.?|o'clock|uhr|節|节|章|版")  # follows a time or a label
_HOUR = regex.compile(r"([01]?\d|2[0-3])\.[0-5]\d")
_WITH_UNIT = regex.compile(
    r"(.*\d)([kKMGT]i?[Bb](?:ps)?|[kMG]?(?:Hz|Wh?)|[kcm]?[mglL]|m?[sVA]|mAh|h|min|[kKMx]|bn)"
)
OPENS, CLOSES = "opens", "closes"  # the tags of the words that are put in here


def fill_slots(words: Sequence[Word], typed: TypedSentence) -> list[Word]:
    """Puts the carried tokens back. A slot with no token goes, and a token with no slot gets one."""
    in_terms = {n for term in typed.terms for n in range(term.start, term.stop)}
    words = [word.spelt(text) for word in words for text in word.text.split(" ")]
    slots = [
        n
        for n, word in enumerate(words)
        if kind_of(word.text).is_carried and not (word.links and in_terms.issuperset(word.links))
    ]
    free, filled = set(typed.carried), dict[int, int]()
    for by_links in (True, False):
        for n in sorted(slots, key=lambda n: len(words[n].links)):  # The least ambiguous choose first.
            kind, near = kind_of(words[n].text), words[n].links if by_links else words[n].source
            fitting = [p for p in near if p in free and typed.tokens[p].kind is kind]
            if fitting and n not in filled:
                filled[n] = fitting[0]
                free.remove(fitting[0])
    is_slot = set(slots)
    placed = [(word, filled.get(n)) for n, word in enumerate(words) if n in filled or n not in is_slot]
    for position in sorted(free):
        earlier = [(max(word.links), n) for n, (word, _) in enumerate(placed) if word.links]
        _, before = max((each for each in earlier if each[0] <= position), default=(0, -1))
        placed.insert(before + 1, (Word("", (position,)), position))

    ordered = order_bound(typed)
    in_order = dict(zip((p for _, p in placed if p in ordered), ordered, strict=True))
    return [word if p is None else _carried(typed, in_order.get(p, p)) for word, p in placed]


def order_bound(typed: TypedSentence) -> list[int]:
    """Gives the positions of the carried tokens that must stay in their order."""
    placeholders = (p for p in typed.carried if typed.tokens[p].kind is TokenKind.PLACEHOLDER)
    tags = (p for p in typed.carried if typed.tokens[p].kind is TokenKind.MARKUP)
    return sorted([*tags, *(p for p in placeholders if _IN_ORDER.match(typed.texts[p]))])


def is_reordered(words: Sequence[Word], bound: Sequence[int]) -> bool:
    """Tells whether the search has changed their order, which would give each the other's place."""
    found = list(dict.fromkeys(p for w in words if kind_of(w.text).is_carried for p in w.links if p in bound))
    return found != sorted(found)


def _carried(typed: TypedSentence, position: int) -> Word:
    return Word(typed.as_typed(position), (position,), typed.tokens[position].kind.value)


def with_separators(words: Sequence[Word], typed: TypedSentence, languages: tuple[str, str]) -> list[Word]:
    """Respells the carried tokens that are quantities. With a language unknown, none is."""
    if not any(_SEPARATOR.search(typed.texts[n]) for n in typed.carried):
        return list(words)  # This spares most runs the loading of the locales.
    labels = _labels(typed, {word.text.lower() for word in words}, languages[0])

    def written(word: Word) -> str:
        with_unit = word.tag == TokenKind.CODE and _WITH_UNIT.fullmatch(word.text)
        if not (with_unit or word.tag == TokenKind.NUMBER) or word.source[0] in labels:
            return word.text
        number, unit = with_unit.groups() if with_unit else (word.text, "")
        return respelled(number, *languages) + unit

    return [word.spelt(written(word)) for word in words]


def _labels(typed: TypedSentence, kept: Collection[str], language: str) -> set[int]:
    """Finds the positions of the numbers that name something. `kept` are the translation's words, folded."""
    texts = ["", "", *typed.texts, ""]
    # Where a point parts thousands, leaving it would change a value, so a capital is not proof enough.
    has_decimal_point = (separators(language) or ("", ""))[1] == "."
    labels = {n for tag in typed.tags if tag.opening.startswith("<code") for n in range(tag.start, tag.stop)}
    for n in typed.carried:
        before, text, after = texts[n + 1 : n + 4]
        if not regex.fullmatch(r"\d+(?:\.\d+)+(?:[-–][\d.]+)?[a-z]?", text):
            continue
        follows_name = before.lower() != before and (n > 1 or before.lower() in kept)
        is_heading = n == 0 and after.istitle()
        if (
            _LABELLING.fullmatch(before.lower())
            or _CLOCK.fullmatch(after.lower())
            or (before.lower() in ("at", "until", "till") and _HOUR.fullmatch(text))
            or (n - 2 in labels and _JOINING.fullmatch(before))
            or (has_decimal_point and (is_heading or follows_name) and not _is_currency(before))
        ):
            labels.add(n)
    return labels


def _is_currency(word: str) -> bool:
    from babel.numbers import is_currency

    return is_currency(word)


def enclose(words: Sequence[Word], enclosures: Sequence[Enclosure], source: Sequence[str]) -> list[Word]:
    links = np.zeros((len(source), len(words)), np.float32)
    for n, word in enumerate(words):
        links[list(word.source), n] = LEAST  # Where a word has no link of its own, its phrase will do.
        links[list(word.links), n] = 1
    marked = list(words)
    for each in reversed(place(enclosures, LinkedWords(source, [word.text for word in words], links))):
        marked.insert(each.gap, Word(each.text, (), CLOSES if each.closes else OPENS))
    return marked


def mend_marks(words: list[Word], typed: TypedSentence, languages: tuple[str, str]) -> list[Word]:
    """Replaces quotation marks and brackets by the source's, unless the search has paired them well."""
    quotes = any_styles(languages[0]), quotation_styles(languages[1])
    words = _less_stray_apostrophes(words, typed, quotes[1])
    for source_styles, styles in ((BRACKETS, BRACKETS), quotes):
        texts = [word.text for word in words]
        wanted, found = pair_marks(typed.texts, source_styles), pair_marks(texts, styles)
        if len(found) >= len(wanted) and all(map(_is_sound, (*wanted, *found))):
            continue
        gone = sorted(n for pair in found for n in pair if n is not None)
        marks = [_restyled(pair, typed.texts, [texts[n] for n in gone[:1]], styles) for pair in wanted]
        kept = [word for n, word in enumerate(words) if n not in gone]
        words = enclose(kept, marks, typed.texts)
    return words


def _less_stray_apostrophes(words: list[Word], typed: TypedSentence, styles: Sequence[Style]) -> list[Word]:
    """Removes an apostrophe that closes nothing, unless it ends a word: boys', po'."""
    texts = ["", *(word.text for word in words)]
    paired = {n for pair in pair_marks(texts, styles) for n in pair}
    lone = [n for n, text in enumerate(texts) if text and text in APOSTROPHES and n not in paired]
    if not lone or sum(text in APOSTROPHES for text in typed.texts) % 2:
        return words
    return [word for n, word in enumerate(words, 1) if n not in lone or texts[n - 1].endswith(("s", "o"))]


def _is_sound(pair: MarkPair) -> bool:
    return pair.opening is not None and pair.closing is not None and pair.closing > pair.opening + 1


def _restyled(pair: MarkPair, source: Sequence[str], chosen: list[str], styles: Sequence[Style]) -> Enclosure:
    """Takes the style that the search began with, or the source's if the language has it, or the usual."""
    opening, closing = ("" if n is None else source[n] for n in pair)
    own = [style for style in styles if opening in (style[0], "") and closing in (style[1], "")]
    begun = [style for style in styles if style[0] in chosen and opening and closing]
    style = (*own, *begun, styles[0])[0] if styles is BRACKETS else (*begun, *own, styles[0])[0]
    start = 0 if pair.opening is None else pair.opening + 1
    stop = len(source) if pair.closing is None else pair.closing
    return Enclosure(opening and style[0], closing and style[1], start, stop, pair)
