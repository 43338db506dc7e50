"""Turns a term, in the least inflected form that the corpus has, into its dictionary form."""

import re
from collections import Counter, defaultdict

import numpy as np

from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.inflections import inflections_of
from explorer.engine.corpus.languages import base_language

# The dictionaries do not know a word's class, and give a verb for "sortie", "salida" and "building".
_VERB = re.compile(r"(?:[aei]r|[aeiot]re|ть|ти|ć|m[ae]k)$")
# German articles that show a noun's gender, with the ending that its adjectives take in a dictionary.
_ENDINGS = {"einen": "er", "den": "er", "diesen": "er", "eine": "e", "einer": "e", "zur": "e", "das": "es"}


class Headwords:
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
    keeps_number = (is_plural[0] and " " in source + target) or (
        is_plural[1] and target.islower() and not is_plural[0]
    )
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
