"""A language's dictionary forms, stems and compounds, from simplemma and Snowball."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import takewhile

import numpy as np

from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.languages import base_language, language_name

_LEMMATISED_AS = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs", "fil": "tl"}
_STEMMED_AS = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
_COMPOUNDING = ("de", "nl", "af", "lb", "sv", "da", "no", "nb", "nn", "is", "fi", "et", "hu")
_JOINTS = ("", "s", "e", "n", "en", "es")  # between a compound's parts
_SHORTEST_PART = 3
# The dictionaries do not know a word's class, and give a verb for "sortie", "salida" and "building".
_VERB = re.compile(r"(?:[aei]r|[aeiot]re|ть|ти|ć|m[ae]k)$")
# German articles that show a noun's gender, with the ending that its adjectives take in a dictionary.
_ENDINGS = {"einen": "er", "den": "er", "diesen": "er", "eine": "e", "einer": "e", "zur": "e", "das": "es"}


class Inflections:
    def __init__(self, language: str) -> None:
        import Stemmer
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code = base_language(language)
        self._code = listed if (listed := _LEMMATISED_AS.get(code, code)) in SUPPORTED_LANGUAGES else ""
        name = language_name(_STEMMED_AS.get(code, code)).lower()
        # Without its cache, a stemmer can be shared by threads.
        self._stemmer = Stemmer.Stemmer(name, 0) if name in Stemmer.algorithms() else None
        self.has_compounds = code in _COMPOUNDING
        self.is_known = bool(self._code or self._stemmer)
        self.lemma = lru_cache(maxsize=1 << 17)(self._lemma)

    def _lemma(self, word: str) -> str:
        """Gives the dictionary form, or the word itself where that is not known."""
        from simplemma import lemmatize

        return lemmatize(word, self._code, low_memory=True) if self._code and word.isalpha() else word

    def stem(self, word: str) -> str:
        return str(self._stemmer.stemWord(word.lower())) if self._stemmer else word.lower()

    def forms(self, word: str) -> frozenset[str]:
        """Gives a word and its dictionary forms, in lower case. A capital may make it another word."""
        return frozenset(each.lower() for each in (word, self.lemma(word), self.lemma(word.lower())))

    def parts(self, word: str) -> set[str]:
        """Gives the forms of the words that a compound begins or ends with: Öl, of Motoröl and Ölfilter."""
        from simplemma import is_known

        def is_word(part: str) -> bool:
            return len(part) >= _SHORTEST_PART and is_known(part.title(), self._code, low_memory=True)

        found: set[str] = set()
        for cut in range(2, len(word) - 1) if self.has_compounds and self._code and len(word) < 50 else ():
            heads = [word[: cut - len(joint)] for joint in _JOINTS if word[:cut].endswith(joint)]
            if is_word(word[cut:]):
                found.update(*(self.forms(head.title()) for head in heads if len(head) > 1))
            if any(map(is_word, heads)):
                found |= self.forms(word[cut:].title())
        return found


inflections_of = cache(Inflections)


class Headwords:
    """Turns a side's terms, in the least inflected forms that it has, into their dictionary forms."""

    def __init__(self, side: Side) -> None:
        self.lemma = inflections_of(side.language).lemma
        self._is_german = base_language(side.language) == "de"
        self._is_french = base_language(side.language) == "fr"
        self._endings = _adjective_endings(side) if self._is_german else {}

    def is_inflected(self, term: str) -> bool:
        return self._noun(last := term.rpartition(" ")[2]) != last

    def of(self, term: str, keeps_number: bool) -> str:
        """Looks one word up. A phrase stays, since its words must agree, but German ones are made to."""
        *before, last = term.split(" ")
        noun = last if keeps_number else self._noun(last)
        if not before:
            return noun
        are_adjectives = all(self.lemma(w).islower() and re.search("e[mnrs]?$", w) for w in before)
        endings = Counter(e=1) if noun != self._noun(last) else self._endings.get(noun.rpartition("-")[2])
        if not (self._is_german and are_adjectives and last[0].isupper() and endings):
            return term
        return " ".join([*(re.sub("e[mnrs]?$", endings.most_common(1)[0][0], w) for w in before), noun])

    def _noun(self, word: str) -> str:
        """Gives a noun's dictionary form. A name stays, and so does a noun that would be taken for a verb."""
        start, hyphen, noun = word.rpartition("-")
        lemma = self.lemma(noun) if "ß" in noun else self.lemma(noun).replace("ß", "ss")  # as spelt today
        if self._is_french and lemma != noun and noun.endswith(("e", "es")):
            lemma = noun.removesuffix("s")  # A feminine noun would be taken for an adjective: vue is not vu.
        is_verb = noun.endswith(("ing", "ed")) or (_VERB.search(lemma) and not noun.startswith(lemma))
        is_name = noun != noun.lower() and not self._is_german
        return word if is_verb or is_name or lemma.islower() != noun.islower() else start + hyphen + lemma


def dictionary_forms(headwords: list[Headwords], source: str, target: str) -> tuple[str, str]:
    """Makes both sides singular, or else neither: data is "données", and human rights "Menschenrechte"."""
    sides = list(zip(headwords, (source, target), strict=True))
    is_plural = [each.is_inflected(text) and text.endswith("s") for each, text in sides]
    is_plural_in_target = is_plural[1] and target.islower() and not is_plural[0]
    keeps_number = (is_plural[0] and " " in source + target) or is_plural_in_target
    first, second = (each.of(text, keeps_number) for each, text in sides)
    return first, second


def _adjective_endings(side: Side) -> dict[str, Counter[str]]:
    """Counts what the articles before each noun say of its gender."""
    found, words, ids = defaultdict[str, Counter[str]](Counter), side.tokens.vocabulary.words, side.tokens.ids
    for article, ending in _ENDINGS.items():
        places = np.flatnonzero(side.words.ids == side.words.vocabulary.encode([article])[0])
        for at in places[:20_000].tolist():
            following = (words[id_] for id_ in ids[at + 1 : at + 3].tolist())
            found[next((w for w in following if w[0].isupper()), "").rpartition("-")[2]][ending] += 1
    return dict(found)


def shared_letters(first: str, second: str) -> int:
    """Counts the letters with which two words both begin."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def look_alike(first: str, second: str) -> bool:
    """Tells whether two words differ only as inflections tend to: in a short ending, after a longer stem."""
    shared = shared_letters(first, second)
    return first == second or (shared >= 3 and max(len(first), len(second)) - shared <= min(shared - 2, 4))
