"""Looks up the words and expressions of any language, by their stems where the Hanover tagger knows it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from heapq import nlargest
from importlib.resources import files
from math import log
from typing import Any

from explorer.engine.arrays import Bool
from explorer.engine.corpus.languages import base_language
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.features import UNLINKED, reweighted
from explorer.engine.decoding.processing import Analysis, Option, Options, Origin, unknown
from explorer.engine.lookup.probabilities import DICTIONARY_FEATURES, LONGEST_EXPRESSION, Lexicon, Vote

MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
LONGEST_WORD = 40  # letters; the tagger's time grows with the square of a word's length


@cache
def tagger(language: str) -> Any:
    from HanTa import HanoverTagger

    # By its full path, or the tagger would first try to unpickle a file of that name in the working folder.
    return HanoverTagger.HanoverTagger(str(files("HanTa") / MODELS[language]))


@lru_cache(maxsize=1 << 16)
def stem(word: str, language: str) -> str:
    """Out of context. Words of other languages are left as they are."""
    if language not in MODELS or not word.isalpha() or len(word) > LONGEST_WORD:
        return word
    return str(tagger(language).analyze(word, casesensitive=False)[0]) or word


# The analysis has done the reordering, and only words that may well be dropped have a deletion.
_WEIGHTS = {"language_model": 0.5, "distortion": 1.0, "unlinked": 0.6, "words": 0.6, "phrases": 0.0}
_WEIGHTS |= {"insertions": 0.0, "deletions": -1.0, "unknown": -2.0}
FEATURES = *DICTIONARY_FEATURES, *reweighted(_WEIGHTS)

_FUNCTION_WORDS = 8  # Without a grammar, the target's commonest short words are the ones to insert.
_SHORT = 3  # letters
_SHORT_DROPPED = 0.05


def copied(n: int, text: str) -> Option:
    return Option(n, n + 1, (text,), {}, Origin("copy", "Names, numbers and punctuation pass through."))


def _is_spelled_out(title: Vote) -> bool:
    is_inside = title.source in title.target.split()[1:] or title.target.startswith(f"{title.source} ")
    return is_inside or (title.source.isupper() and " " in title.target)


def for_name(votes: Iterable[Vote]) -> list[Vote]:
    """The entries that may translate a name. London is Londres, but John stays John."""
    named = [each for each in votes if each.source[0].isupper() or each.is_glossary]
    named = [each for each in named if each.entry.part_of_speech in ("name", "noun", "")] or named
    if any("country" in each.entry.sense for each in named):  # France is a surname too.
        named = [each for each in named if "surname" not in each.entry.sense]
    is_person = any(re.search("given name|surname|biblical", each.entry.sense) for each in named)
    # An article's title is often the name in full: "Groupe Samsung" for Samsung.
    named = [each for each in named if not each.is_title or not _is_spelled_out(each)]
    return [each for each in named if each.is_glossary or not (is_person or each.entry.restricted)]


@dataclass(frozen=True, eq=False)
class PlainLookUp:
    """Offers listed translations, and lets the search insert and delete short words."""

    lexicon: Lexicon
    features = FEATURES

    def options(self, analysis: Analysis, known: Bool) -> Options:
        options = list(listed_options(self.lexicon, analysis.tokens, known))
        for n, token in enumerate(analysis.tokens):
            if token.isalpha() and token.islower() and len(token) <= _SHORT:
                options.append(Option(n, n + 1, (), {UNLINKED.name: log(_SHORT_DROPPED)}, Origin("deletion")))
                if not any(option.words and (option.start, option.end) == (n, n + 1) for option in options):
                    options.append(unknown(n, token))
        return Options.of([*options, *self._insertions])

    @cached_property
    def _insertions(self) -> list[Option]:
        counts = self.lexicon.frequencies
        short = [word for word in counts if len(word) <= _SHORT and word.isalpha() and counts[word]]
        commonest = nlargest(_FUNCTION_WORDS, short, key=counts.__getitem__)
        total = sum(counts[word] for word in commonest)
        origin = Origin("insertion", "One of the commonest short words of the target text.")
        return [Option(0, 0, (w,), {UNLINKED.name: log(counts[w] / total)}, origin) for w in commonest]


def listed_options(lexicon: Lexicon, tokens: Sequence[str], known: Bool) -> Iterator[Option]:
    """Offers the translations of every word and expression that holds a word not yet `known`."""
    language = base_language(lexicon.source.language)
    for start in range(len(tokens)):
        for stop in range(start + 1, min(start + LONGEST_EXPRESSION, len(tokens)) + 1):
            run = list(tokens[start:stop])
            if known[start:stop].all() or not any(map(str.isalpha, "".join(run))):
                continue
            votes = list(lexicon.votes(run))
            if not any(each.is_glossary for each in votes):
                stemmed = ([stem(run[0], language), *run[1:]], [*run[:-1], stem(run[-1], language)])
                for words in {fold(" ".join(each)) for each in stemmed} - {fold(" ".join(run))}:
                    votes += lexicon.votes(words.split(" "))
            text = " ".join(run)
            if start and text[0].isupper() and language != "de":  # German gives every noun a capital.
                votes = for_name(votes)
            elif len(run) > 1:  # Most titles are names, whatever words they are made of.
                votes = [e for e in votes if not e.is_title or e.source[1:] == text[1:]]
            candidates = lexicon.candidates(votes, text if start else fold(text), "", lexicon.plain_wording)
            yield from (candidate.option(start, stop) for candidate in candidates)
