"""Finds the pairs that repeat or contradict another, and those that do not use the glossary's terms."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from unicodedata import normalize

import regex

from explorer.engine.checks.faults import Fault, FaultKind, log_odds_of, quoted
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.inflections import inflections_of, look_alike
from explorer.engine.corpus.kinds import UNSPACED, TokenKind, kind_of

_DUPLICATE, _CONFLICT, _GLOSSARY = map(log_odds_of, (0.02, 0.03, 0.6))  # None is clearly wrong.
_PLURALS = ("s", "x", "es", "e", "n", "en")  # for a language that is not named
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_TAKES_AFFIXES = regex.compile(r"[\p{Hangul}\p{Hebrew}\p{Arabic}]")  # particles, articles and prepositions
_VERB_ENDING = regex.compile(r"(?<=\p{Han})\p{Hiragana}+$|(?<=\p{Hangul})하?다$")  # as dictionaries have it

Words = tuple[str, ...]
Glossary = Sequence[tuple[str, str]]  # terms, each with one translation


def repeat_faults(corpus: Corpus, pairs: Iterable[int], plurals: Container[int]) -> Iterator[Fault]:
    """Yields duplicates, and conflicts: other translations of a source than its commonest, case aside."""
    by_source: dict[str, list[int]] = defaultdict(list)
    times = Counter(corpus.source.lines)
    for pair in pairs:
        if times[source := corpus.source.lines[pair]] > 1 and pair not in plurals:
            by_source[source].append(pair)
    for group in by_source.values():
        firsts: dict[str, int] = {}
        wordings: dict[Words, list[int]] = defaultdict(list)
        for pair in group:
            if (first := firsts.setdefault(corpus.target.lines[pair], pair)) != pair:
                yield Fault(pair, FaultKind.DUPLICATE, _DUPLICATE, f"repeats pair {first + 1}", other=first)
            wordings[tuple(corpus.target.words.words(pair))].append(pair)
        (usual, (other, *_)), *rivals = sorted(wordings.items(), key=lambda each: -len(each[1]))
        detail = f"pair {other + 1} translates the same source as {quoted([corpus.target.lines[other]])}"
        for words, alike in rivals:
            guilty = tuple(n for n, word in enumerate(words) if word not in usual)
            for pair in alike:
                yield Fault(pair, FaultKind.CONFLICT, _CONFLICT, detail, ((), guilty), other)


def glossary_faults(corpus: Corpus, pairs: Iterable[int], terms: Glossary) -> Iterator[Fault]:
    """Yields the terms that lack all their translations. A longer term overrules those within it."""
    if not terms:
        return
    source, target = _TermFinder(corpus.source), _TermFinder(corpus.target)
    translations: dict[Words, dict[Words, str]] = defaultdict(dict)
    for term, translation in terms:
        translations[source.words(term)][target.words(translation)] = translation
    by_start: dict[str, list[Words]] = defaultdict(list)
    for words in filter(None, translations):
        for form in source.forms(words[0]):
            by_start[form].append(words)
    starting = cache(
        lambda token: {term: None for form in source.keys(token) for term in by_start.get(form, ())}
    )
    for pair in pairs:
        tokens, start = corpus.source.tokens.words(pair), 0
        while start < len(tokens):
            sizes = {term: source.size_at(term, tokens, start) for term in starting(tokens[start])}
            span = tuple(range(start, start + max([1, *sizes.values()])))
            found = [term for term, size in sizes.items() if size == len(span)]
            wanted = {words: text for term in found for words, text in translations[term].items()}
            if wanted and not any(target.is_used(each, corpus.target.tokens.words(pair)) for each in wanted):
                term = corpus.source.tokenizer.join([tokens[n] for n in span])
                detail = f"“{term}” should be {quoted(wanted.values())}"
                yield Fault(pair, FaultKind.GLOSSARY, _GLOSSARY, detail, (span, ()))
            start += len(span)


class _TermFinder:
    """Finds terms in one side, in any inflection or compound."""

    def __init__(self, side: Side) -> None:
        self._tokenizer, self._inflections = side.tokenizer, inflections_of(side.language)
        self.keys = cache(self._keys)

    def words(self, term: str) -> Words:
        return tuple(self._tokenizer.split(term))

    def forms(self, word: str) -> frozenset[str]:
        """Gives a term's word as a token must have it. Of an unspaced one, that is its first letter."""
        folded = self._tokenizer.fold(word)
        return frozenset(folded[:1]) if _UNSPACED.match(word) else self._inflections.forms(word) | {folded}

    def _keys(self, token: str) -> frozenset[str]:
        """Gives the forms of the words that a token is, or is compounded of."""
        folded, keys = self._tokenizer.fold(token), set(self.forms(token))
        is_word = kind_of(token) is TokenKind.WORD and not _UNSPACED.match(token)
        for part in token.split("-") if is_word else ():
            keys |= self._inflections.forms(part) | self._inflections.parts(part)
        if "\uac00" <= token < "\ud7a4":  # Korean, which adds particles
            keys.update(folded[:stop] for stop in range(2, len(folded)))
        elif not self._inflections.is_known:
            keys.update(folded.removesuffix(ending) for ending in _PLURALS if len(folded) - len(ending) > 2)
        return frozenset(keys)

    def size_at(self, term: Words, tokens: list[str], start: int) -> int:
        """Counts the tokens that are this term, from `start` on, or gives 0."""
        if _UNSPACED.match(term[0]):
            letters, stops = self._tokenizer.fold("".join(term)), range(start + 1, len(tokens) + 1)
            joined = (self._tokenizer.fold("".join(tokens[start:stop])) for stop in stops[: len(letters)])
            return next((n for n, text in enumerate(joined, 1) if text == letters), 0)
        here = zip(term, tokens[start : start + len(term)], strict=False)
        fitting = sum(bool(self.forms(word) & self.keys(token)) for word, token in here)
        return fitting if fitting == len(term) else 0

    def is_used(self, term: Words, tokens: list[str]) -> bool:
        """Is more lenient than `size_at`, since here a miss is a false alarm."""
        tokens = [token for token in tokens if kind_of(token) is not TokenKind.MARKUP]
        letters, text = (self._tokenizer.fold("".join(each)).replace("-", "") for each in (term, tokens))
        letters = _VERB_ENDING.sub("", letters)
        may_be_joined = self._inflections.has_compounds or len(term) > 1 or not self._inflections.is_known
        is_glued = _UNSPACED.search(letters) or _TAKES_AFFIXES.match(letters)
        if (is_glued or (may_be_joined and len(letters) > 4)) and letters in text:
            return True
        if _UNSPACED.search(letters):
            return False
        # A verb's prefix may stand apart: "ausschalten" is "Schalten Sie es aus".
        prefixes = [each for each in tokens if self._inflections.has_compounds and letters.startswith(each)]
        verbs = [(letters.removeprefix(each),) for each in prefixes if 1 < len(each) < len(letters) - 3]
        runs = ((words, start) for words in (term, *verbs) for start in range(len(tokens) - len(words) + 1))
        return any(all(map(self._is_form, words, tokens[start:])) for words, start in runs)

    def _is_form(self, word: str, token: str) -> bool:
        if token == _ACCENT.sub("", normalize("NFD", word.upper())):  # Capitals may do without accents.
            return True
        if not self._inflections.is_known:
            return look_alike(self._tokenizer.fold(word), self._tokenizer.fold(token))
        stem = self._inflections.stem
        return bool(self.forms(word) & self.keys(token)) or stem(word) == stem(token)
