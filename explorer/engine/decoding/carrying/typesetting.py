"""Gives a translation its capitals and spaces: as the target language has them, and symbols as typed."""

from collections.abc import Sequence

import regex

from explorer.engine.corpus.casing import SENTENCE_ENDS, Casing
from explorer.engine.corpus.kinds import UNSPACED, TokenKind, kind_of
from explorer.engine.corpus.paired_marks import QUOTES
from explorer.engine.corpus.spacing import FULL_WIDTH, spaces_before
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.carrying.restoring import CLOSES, OPENS
from explorer.engine.decoding.carrying.typed import TypedSentence
from explorer.engine.decoding.processing import Word

_SILENT = (TokenKind.PUNCTUATION, TokenKind.MARKUP, TokenKind.EMOJI)  # A sentence begins after these.


def capitalised(words: Sequence[Word], typed: TypedSentence, casing: Casing, target: Tokenizer) -> list[str]:
    """Gives words their usual capitals, and then those that follow the source."""
    carried = {n: kind for n, word in enumerate(words) if (kind := kind_of(word.text)).is_carried}
    # Stand-ins keep carried tokens as they are.
    stand_ins = {n: "*" if kind in _SILENT else "0" for n, kind in carried.items()}
    masked = [stand_ins.get(n, word.text) for n, word in enumerate(words)]
    is_folded = target.tokenized and not casing.capitalises_sentences  # So is the rest of that pipeline.
    cased = casing.restore(masked, target, False if is_folded else _begins_with_capital(typed))
    if not is_folded and not all(text[1:] == text[1:].lower() for text in typed.texts):
        cased = _following(cased, words, typed, casing, target)
    return [words[n].text if n in carried else text for n, text in enumerate(cased)]


def _begins_with_capital(typed: TypedSentence) -> bool | None:
    """Gives None where the source does not say, as in a script without capitals."""
    first = next((token for token in typed.tokens if token.kind not in _SILENT), None)
    if first and first.kind.is_carried:
        return None if typed.texts[-1] in SENTENCE_ENDS else False
    if first is None or first.text[0].lower() == first.text[0].upper():
        return None
    return not first.text.islower()


def _following(
    cased: list[str], words: Sequence[Word], typed: TypedSentence, casing: Casing, target: Tokenizer
) -> list[str]:
    """What translates shouted words is shouted, and a word that stays the same keeps its inner capitals."""
    spoken = {n: token.text for n, token in enumerate(typed.tokens) if token.kind is TokenKind.WORD}
    capitals = {n for n, text in spoken.items() if len(text) > 1 and text.isupper()}
    shouted = {n for n in capitals if spoken[n] not in casing.acronyms}
    if shouted and all(text.isupper() for text in spoken.values()):
        return list(map(target.upper, cased))
    spellings = {target.fold(text): text for text in spoken.values() if text[1:] != text[1:].lower()}
    short = {n for n in shouted if len(spoken[n]) <= 3}  # US is an acronym too, if it gives a name.

    def following(word: Word, text: str) -> str:
        is_name = word.text in casing.words and short.issuperset(word.links)
        if word.links and shouted.issuperset(word.links) and not is_name:
            return target.upper(text)
        return spellings.get(target.fold(text), text)

    return list(map(following, words, cased))


_PROSE = regex.compile(r"[\p{Terminal_Punctuation}%…¿¡]+")  # The language spaces these, at a word's end.
_UNSPACED = regex.compile(rf"[{UNSPACED}]|{FULL_WIDTH}")
_FULL_WIDTH = regex.compile(FULL_WIDTH)


def typeset(words: Sequence[Word], typed: TypedSentence, target: Tokenizer) -> str:
    before, after = typed.margins
    if target.tokenized:
        return " ".join(filter(None, [before.strip(), *(word.text for word in words), after.strip()]))
    inner = [word for word in words if word.tag not in (OPENS, CLOSES)]
    spaces = spaces_before([word.text for word in inner], target.base_language)
    kept = [] if typed.is_plain else [_kept(word, typed) for word in inner]
    for n in range(1, len(kept)):
        if (kept[n - 1], kept[n]) != (None, None):
            space = _typed_space(typed, kept[n - 1], kept[n])
            spaces[n] = spaces[n] if space is None else space

    # Tags and marks cling to the words inside them, and the space between those words goes outside.
    pieces, waiting, is_due = [], iter(spaces), True
    for word in words:
        if is_due and word.tag != CLOSES:
            pieces.append(next(waiting, ""))
        is_french = target.base_language == "fr" and word.tag in (OPENS, CLOSES)
        pieces.append({"«": "« ", "»": " »"}.get(word.text, word.text) if is_french else word.text)
        is_due = is_due if word.tag == CLOSES else word.tag != OPENS
    return "".join([before, *pieces, after])


def between_sentences(typed_before: str, gap: str, translated_before: str) -> str:
    """Gives the space between two translated sentences, from the one between their sources."""
    if gap == " " and _FULL_WIDTH.match(translated_before[-1:]):
        return ""
    if not gap and _UNSPACED.search(typed_before[-2:]) and not _UNSPACED.search(translated_before[-2:]):
        return " "
    return gap


def _kept(word: Word, typed: TypedSentence) -> int | None:
    """Finds the source token that a word is a copy of, with whatever separators."""
    if word.tag in (TokenKind.NUMBER, TokenKind.CODE) and kind_of(word.text).is_carried:
        return word.source[0]
    return next((p for p in (*word.links, *word.source) if typed.as_typed(p) == word.text), None)


def _typed_space(typed: TypedSentence, left: int | None, right: int | None) -> str | None:
    """Gives the space that the source had beside a symbol (u=rw, _Save) or inside %d.%d, if it applies."""
    if any(p is not None and _is_prose(typed, p) for p in (left, right)):
        return None
    if left is not None and right == left + 1:
        return _gap(typed, left)
    if left is not None and _is_symbol(typed, left) and (gap := _gap(typed, left)) is not None:
        return gap
    if right and typed.texts[right] == "(" and _gap(typed, right - 1) == "":  # file(s)
        return ""
    return _gap(typed, right - 1) if right is not None and _is_symbol(typed, right) else None


def _gap(typed: TypedSentence, left: int) -> str | None:
    """Gives what stood after a token, unless a script without spaces or a tag decided that."""
    texts = typed.texts
    if not 0 <= left < len(texts) - 1 or _UNSPACED.search(texts[left][-1] + texts[left + 1][0]):
        return None
    gap = typed.line[typed.tokens[left].stop : typed.tokens[left + 1].start]
    return None if any(map(str.isalnum, gap)) else gap


def _is_symbol(typed: TypedSentence, position: int) -> bool:
    kind, text = typed.tokens[position].kind, typed.texts[position]
    return kind is TokenKind.PUNCTUATION and text not in "()[]" and not _PROSE.fullmatch(text)


def _is_prose(typed: TypedSentence, position: int) -> bool:
    text = typed.texts[position]
    if text in QUOTES or not _PROSE.fullmatch(text):
        return text in QUOTES
    return _gap(typed, position) != "" or bool(_PROSE.fullmatch(typed.texts[position + 1]))
