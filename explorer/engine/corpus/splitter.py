"""Finds the sentences of a paragraph, by Unicode's rules and what the tokeniser knows.

A full stop after an abbreviation or an initial ends a sentence only before a word that is no name.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import SentenceBreaker

from explorer.engine.corpus.kinds import TokenKind
from explorer.engine.corpus.paired_marks import QUOTES, any_styles, pair_marks
from explorer.engine.corpus.tokenizer import Token, Tokenizer, is_abbreviation, is_listed_abbreviation

MAY_END = regex.compile(r"[\p{Sentence_Terminal};\u037e\u0f0d\n\r\x85\u2028\u2029].*\w", regex.DOTALL)
# A full stop makes a number an ordinal: am 3. Oktober.
DOTTED_ORDINALS = {"cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "no", "sk", "sl", "sr", "tr"}

_LINE_BREAKS = frozenset("\n\r\x85\u2028\u2029")
_MASKS = {TokenKind.MARKUP: " ", TokenKind.EMOJI: " ", TokenKind.NUMBER: "0"}
# Each is shown to Unicode's rules as a mark that they treat rightly.
_STAND_INS = {
    "»": r"(?<=\p{STerm}[\p{Pe}\p{Pf}\p{Pi}\"']?)(?:\[[^\[\]]{1,20}\]|\(\d+\)|[⁰¹²³⁴-⁹*†‡])++",  # a reference
    "(": r"(?<=\s)[—–](?=\s?\p{Lu})",  # a new speaker's dash
    "!": r"\u0f0d",  # Tibetan's stroke
}
_STAND_IN = regex.compile("|".join(f"({each})" for each in _STAND_INS.values()))
_UNMARKED_END = regex.compile(r"(?<=[\p{Thai}\p{Lao}](?<![\dฯ]))\s+(?=[\p{Thai}\p{Lao}])(?![\dๆໆฯ])")
_HANGUL = regex.compile(r"\p{Hangul}")
_SHORTEST_UNMARKED = 12  # characters
_UNSTOPPED = regex.compile(r"(?<!\p{L})\p{L}++(?!\.)")
_NUMBERING = regex.compile(r"(?:\d+|\p{L}|[IVXLC]+|[ivx]+)(?:\.\d+)*\.?")
_LONGEST_ABBREVIATION = 6  # letters


def plain_words(paragraphs: Iterable[str]) -> set[str]:
    """Collects the words that occur without a full stop, and so are no abbreviations."""
    return {word for text in paragraphs for word in _UNSTOPPED.findall(text)}


def split_sentences(text: str, language: str = "", plain: Set[str] = frozenset()) -> list[str]:
    """Cuts a document's paragraph, given the document's `plain_words`.

    Thai and Lao end a sentence with a space, so they are cut at spaces. Pairing joins the pieces again.
    """
    tokenizer, pieces = Tokenizer(language), []
    for tokens in sentences_in(text, tokenizer.tokens(text), tokenizer, plain):
        start, stop = tokens[0].start, tokens[-1].stop
        for space in _UNMARKED_END.finditer(text, start, stop):
            if min(space.start() - start, stop - space.end()) >= _SHORTEST_UNMARKED:
                pieces.append(text[start : space.start()])
                start = space.end()
        pieces.append(text[start:stop])
    return pieces


def is_unsure_end(sentence: str, following: str, language: str, plain: Set[str]) -> bool:
    """Tells whether a sentence's last word may be an abbreviation that no list has."""
    last, first = regex.search(r"(?r)(\p{L}+)\.\Z", sentence), regex.match(r"\w+", following)
    if not last or not first or len(last[1]) > _LONGEST_ABBREVIATION or last[1] in plain:
        return False
    return not _is_no_name(first[0], Tokenizer(language), plain)


def sentences_in(
    text: str, tokens: list[Token], tokenizer: Tokenizer, plain: Set[str] = frozenset()
) -> list[list[Token]]:
    """Groups a text's tokens into sentences. A line break ends a sentence too."""
    if not tokens or not MAY_END.search(text):
        return [tokens] if tokens else []
    texts, starts = [token.text for token in tokens], [token.start for token in tokens]
    cuts, language = [0], tokenizer.base_language
    closing = {pair.closing for pair in pair_marks(texts, any_styles(language)) if pair.opening is not None}
    pieces = SentenceBreaker(_masked(text, tokens), "el" if language == "el" else "en")
    for at in accumulate(map(len, pieces)):
        cut = bisect_left(starts, at)
        while cuts[-1] + 1 < cut < len(tokens) and _opens(tokens, cut - 1, closing):
            cut -= 1
        while cuts[-1] < cut < len(tokens) and texts[cut] in QUOTES and not _opens(tokens, cut, closing):
            cut += 1
        if cuts[-1] < cut < len(tokens):
            is_broken = not _LINE_BREAKS.isdisjoint(text[tokens[cut - 1].stop : tokens[cut].start])
            if is_broken or _ends(tokens, cuts[-1], cut, tokenizer, plain):
                cuts.append(cut)
    return [tokens[start:stop] for start, stop in pairwise([*cuts, len(tokens)])]


def _masked(text: str, tokens: list[Token]) -> str:
    """Hides the full stops and capitals of carried tokens, and the marks that would mislead."""
    masked = list(text)
    for token in tokens:
        if token.kind.is_carried:
            masked[token.start : token.stop] = _MASKS.get(token.kind, "X") * (token.stop - token.start)
    for found in _STAND_IN.finditer(text):
        masked[found.start() : found.end()] = list(_STAND_INS)[found.lastindex - 1] * len(found[0])
    return "".join(masked)


def _opens(tokens: list[Token], n: int, closing: Set[int | None]) -> bool:
    """Tells whether a tag or a mark belongs to what follows, by the side it touches or by its partner."""
    token = tokens[n]
    if token.kind is TokenKind.MARKUP:
        return token.text[1] != "/"
    if token.text not in QUOTES:
        return token.text in "（《【"
    before = tokens[n - 1].stop == token.start
    after = n + 1 < len(tokens) and token.stop == tokens[n + 1].start and tokens[n + 1].text not in ".,;)"
    return after if before != after else n not in closing and token.text not in "»”’」』"


def _ends(tokens: list[Token], start: int, cut: int, tokenizer: Tokenizer, plain: Set[str]) -> bool:
    """Tells whether a sentence ends where Unicode's rules say that it may."""
    *rest, last = sentence = tokens[start:cut]
    language, following = tokenizer.base_language, tokens[cut].text
    is_joined = last.stop == tokens[cut].start
    is_quotative = following in ("と", "って") or (is_joined and _HANGUL.match(following))
    if (last.text in QUOTES or last.text in ")）") and (following.islower() or is_quotative):
        return False  # "Go!" she said.
    if last.text == "." and any(each.text == "।" for each in tokens):
        return False  # Where strokes end sentences, a dot only abbreviates.
    words = [each.text for each in sentence if each.kind is not TokenKind.PUNCTUATION]
    if not words or (last.text.endswith(".") and _NUMBERING.fullmatch("".join(t.text for t in sentence))):
        return False
    if last.text == "." and rest and rest[-1].kind is TokenKind.NUMBER:
        number = rest[-1].text
        if not start and len(words) == 2 and ("." in number or tokens[-1].kind is not TokenKind.PUNCTUATION):
            return False  # Table 3. Prices
        is_ordinal = language in DOTTED_ORDINALS and number.isdecimal() and len(number) <= 2
        return not is_ordinal or tokenizer.fold(following) in plain
    after = [each.text for each in tokens[cut : cut + 4] if each.text not in QUOTES] + [""] * 2
    is_name = after[1].istitle() and after[1][1:].islower() and language != "de"  # J. Le Goff
    if last.text == "." and rest and rest[-1].kind in (TokenKind.WORD, TokenKind.CODE):
        is_shortened = rest[-1].text not in plain and _is_known_abbreviation(rest[-1].text, language)
        return not is_shortened or (_is_no_name(after[0], tokenizer, plain) and not is_name)
    if last.kind is not TokenKind.WORD or not last.text.endswith("."):
        return True
    word, before = last.text[:-1], rest[-1] if rest else last
    if len(word) == 1 and word.isupper() and before.text in ("°", "/"):  # 40 °C
        return True
    is_unit = before.kind is TokenKind.NUMBER  # 230 V, 5 p.m.
    is_title = is_listed_abbreviation(word, language) or (word, language) == ("M", "fr")  # It leads on.
    if not is_unit and (is_title or not word.isupper() or before.text.endswith(".")):
        return False
    return _is_no_name(after[0], tokenizer, plain if len(word) == 1 else frozenset()) and not is_name


def _is_no_name(word: str, tokenizer: Tokenizer, plain: Set[str]) -> bool:
    """Tells whether a word has its capital only because it begins a sentence."""
    folded = tokenizer.fold(word)
    return folded != word and (folded in plain or folded in _function_words(tokenizer.base_language))


@lru_cache(maxsize=1 << 14)
def _is_known_abbreviation(word: str, language: str) -> bool:
    """Asks the longer lists of CLDR and of sentencex, which show only in how they cut a text."""
    from sentencex import segment

    if len(word) > 2 and (
        is_listed_abbreviation(word.title(), language) or is_abbreviation(word.lower(), language)
    ):
        return True  # in another case, or with a dot within: t.ex.
    if not word.isalpha() or word.lower() in _function_words(language):  # The lists have "no" and "Go".
        return False
    text = f"Xx xx {word}. Xx xx."
    return 1 in (len(list(SentenceBreaker(text, f"{language}@ss=standard"))), len(segment(language, text)))


@cache
def _function_words(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    return frozenset(stopwords({"nb": "no", "nn": "no"}.get(language, language)))


def shortened(sentence: list[Token], longest: int) -> Iterator[list[Token]]:
    """Cuts a sentence that is too long, after punctuation if it can, or else at a space."""
    start = 0
    while len(sentence) - start > longest:
        stop = max(
            range(start + longest // 2, start + longest),
            key=lambda n: (sentence[n - 1].text in ".,;:，、；", sentence[n - 1].stop < sentence[n].start, n),
        )
        yield sentence[start:stop]
        start = stop
    yield sentence[start:]
