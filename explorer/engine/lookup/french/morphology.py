"""French inflection, in both directions, over a lexicon in which each word names its table of endings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, cast

from explorer.engine.lookup.word_lists import FrenchWords

_Table = dict[str, Any]  # of the lexicon's JSON

_TENSES = {
    "present": "p",
    "imperfect": "i",
    "future": "f",
    "conditional": "c",
    "subjunctive": "s",
    "imperative": "ip",
}
_REGULAR_VERB = "parler"
RARE = 9  # The lexicon gives common words the school year, from 1 to 6, in which they are learnt.
_VOWEL = re.compile(r"[aeiouàâäéèêëîïôöùûüœæ]|y($|[^aeiou]|eux)")


class WordForm(NamedTuple):
    """One thing that a written word can be."""

    part: str  # "noun", "adjective", "verb" (finite), "infinitive" or "participle"
    lemma: str
    rarity: int


class Morphology:
    """Inflects French words, and finds the lemmas of inflected ones."""

    def __init__(self, words: _Table, conjugations: _Table, declensions: _Table, french: FrenchWords):
        self.french = french
        self._words, self._conjugations, self._declensions = words, conjugations, declensions
        self._reformed = {w.replace("î", "i").replace("û", "u"): w for w in words if re.search("[îû].", w)}
        self._endings: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for form, *rest in dict.fromkeys(self._all_endings()):
            self._endings[form].append((rest[0], rest[1], rest[2]))
        self.readings = lru_cache(maxsize=1 << 17)(self._readings)

    def spelling(self, word: str) -> str:
        """One spelling for each word: with the ligature, and with the circumflex that was dropped in 1990."""
        word = word if word in self._words else self._reformed.get(word, word)
        return word.replace("oeu", "œu").replace("oeil", "œil")

    def knows(self, word: str, part: str) -> bool:
        return any(reading.part == part for reading in self.readings(word))

    def lemma(self, word: str, part: str) -> str:
        return next((reading.lemma for reading in self.readings(word) if reading.part == part), word)

    def rarity(self, word: str) -> int | None:
        """From 0 to RARE, or None for a word that the lexicon lacks."""
        return min((reading.rarity for reading in self.readings(word)), default=None)

    def gender(self, noun: str) -> str:
        """`m` or `f`, or nothing where the noun has both or is not known."""
        lemma = self.lemma(noun, "noun")
        gender: str = self._entry(lemma, "N").get("g", "")
        if gender == "x" and noun not in (lemma, self.decline(lemma, "N", False, True)):
            return "f"
        return gender.replace("x", "")

    def plural(self, noun: str) -> str:
        lemma = self.lemma(noun, "noun")
        if not self._entry(lemma, "N"):
            return noun if noun.endswith(("s", "x", "z")) or not noun[-1:].islower() else noun + "s"
        plural = self.decline(lemma, "N", self.gender(noun) == "f", True)
        return self._compound_plural(noun) if plural == noun and "-" in noun else plural

    def is_plural(self, noun: str) -> bool:
        """Whether the word can only be a plural."""
        readings = [reading.lemma for reading in self.readings(noun) if reading.part == "noun"]
        rows = self._declensions.get(self._entry(noun, "N").get("tab", ""), {}).get("declension", ())
        has_singular = any(row.get("n") != "p" for row in rows)
        return bool(readings) and not has_singular and noun.endswith(("s", "x"))

    def adjective(self, word: str, feminine: bool, plural: bool) -> str:
        if self._entry(word, "A"):
            return self.decline(word, "A", feminine, plural)
        if self.knows(word, "participle"):
            return self.participle(self.lemma(word, "participle"), feminine, plural)
        if feminine:
            word = re.sub("(?<=[éiutdln])$", "e", re.sub("if$", "ive", re.sub("eux$", "euse", word)))
        return word + "s" if plural and not word.endswith(("s", "x", "z")) else word

    def adverb(self, adjective: str) -> str:
        """Gives the regular adverb in -ment."""
        if adjective.endswith(("ant", "ent")) and adjective != "lent":
            return f"{adjective[:-2]}mment"
        return f"{adjective if adjective[-1] in 'eéiu' else self.adjective(adjective, True, False)}ment"

    def decline(self, lemma: str, part: str, feminine: bool, plural: bool) -> str:
        """Inflects a noun (`part` N) or an adjective (A). A word that lacks the form is left as it is."""
        table = self._declensions.get(self._entry(lemma, part).get("tab", ""), {"declension": ()})
        rows = [row for row in table["declension"] if row.get("n", "x") in ("x", "p" if plural else "s")]
        rows.sort(key=lambda row: row.get("g") != ("f" if feminine else "m"))
        return self._with_ending(lemma, table, rows[0]["val"]) if rows else lemma

    def conjugate(self, verb: str, tense: str, person: int) -> str:
        """Gives a verb's simple tense. `person` runs from 0 for je to 5 for ils."""
        if usual := self.french.usual_forms.get(verb, {}).get(_TENSES[tense]):
            return usual[person] or verb
        table = self._conjugation(verb)
        endings = table["t"].get(_TENSES[tense]) or [None] * 6
        if tense == "imperative" and endings[person] is None:
            return self.conjugate(verb, "present", person)
        # Impersonal verbs have only the third person.
        ending = endings[person] if endings[person] is not None else endings[2]
        return verb if ending is None else self._with_ending(verb, table, ending)

    def participle(self, verb: str, feminine: bool = False, plural: bool = False) -> str:
        table = self._conjugation(verb)
        endings = table["t"].get("pp") or [None]
        ending = endings[(feminine + 2 * plural) % len(endings)] or endings[0]
        if plural and len(endings) == 4 and all(endings):  # The tables' plurals have slips, as for partir.
            ending = endings[feminine].replace("û", "u").removesuffix("s") + "s"
        return verb if ending is None else self._with_ending(verb, table, ending)

    def present_participle(self, verb: str) -> str:
        table = self._conjugation(verb)
        return self._with_ending(verb, table, table["t"]["pr"]) if table["t"].get("pr") else verb

    def takes_etre(self, verb: str, has_object: bool = False) -> bool:
        if verb in self.french.etre_without_object:
            return not has_object
        return bool(self._entry(verb, "V").get("aux") == "êt")

    def uses(self, verb: str) -> list[str]:
        """Lists what a verb can have: a direct object (tdir), an indirect one (tind), none (intr), or se."""
        return list(self._entry(verb, "V").get("pat", ("tdir", "tind", "intr")))

    def leads(self, adjective: str) -> bool:
        """Whether an adjective stands before its noun."""
        is_listed = self._entry(adjective, "A").get("pos") == "pre"
        is_ordinal = adjective.endswith("ième") or adjective[0].isdigit()
        is_usual = is_listed and adjective not in self.french.seldom_leading
        return is_usual or is_ordinal or adjective in self.french.also_leading

    def elides(self, word: str) -> bool:
        """Whether a word begins with a vowel or a mute h."""
        folded = word.lower().partition("-")[0]
        if folded in self.french.no_elision:
            return False
        if not folded.startswith("h"):
            return bool(_VOWEL.match(folded))
        lemmas = [word, folded, *(reading.lemma for reading in self.readings(folded))]
        entries = [self._entry(lemma, part) for lemma in lemmas for part in ("N", "A", "V", "Adv")]
        # Words that the lexicon lacks are mostly foreign, and their h is aspirated; Greek ones are not.
        known = any(entries) or folded.startswith(("hy", "hé", "hom"))
        return known and not any(entry.get("h") for entry in entries)

    def _compound_plural(self, noun: str) -> str:
        """The lexicon has only endings, so it lacks "choux-fleurs" and "arcs-en-ciel"."""
        first, *rest = noun.split("-")
        parts = {reading.part for reading in self.readings(first)}
        if first in ("après", "avant", "sous") or "verb" in parts or parts.isdisjoint(("noun", "adjective")):
            return noun  # as in "porte-monnaie"
        first = self.plural(first) if "noun" in parts else self.adjective(first, False, True)
        return "-".join([first, *(map(self.plural, rest) if len(rest) == 1 else rest)])

    def _entry(self, lemma: str, part: str) -> dict[str, Any]:
        return cast(_Table, self._words.get(lemma.replace("œ", "oe"), {}).get(part, {}))

    def _conjugation(self, verb: str) -> dict[str, Any]:
        entry = self._entry(verb, "V") or self._entry(_REGULAR_VERB if verb.endswith("er") else "", "V")
        return cast(_Table, self._conjugations.get(entry.get("tab", ""), {"t": {}}))

    @staticmethod
    def _with_ending(lemma: str, table: dict[str, Any], ending: str | list[str]) -> str:
        form = lemma.replace("œ", "oe").removesuffix(table["ending"])
        form += ending if isinstance(ending, str) else ending[0]
        return form.replace("oe", "œ") if "œ" in lemma else form

    def _all_endings(self) -> Iterator[tuple[str, str, str, str]]:
        """(a form's ending, the lemma's ending, the table, the part of speech)"""
        for name, table in self._conjugations.items():
            for tense, endings in table["t"].items():
                part = {"b": "infinitive", "pp": "participle"}.get(tense, "verb")
                for ending in endings if isinstance(endings, list) else [endings]:
                    if isinstance(ending, str) and tense != "si":  # The imperfect subjunctive only misleads.
                        yield ending, table["ending"], name, part
        for name, table in self._declensions.items():
            for row in table["declension"]:
                yield from ((row["val"], table["ending"], name, part) for part in ("noun", "adjective"))

    def _readings(self, word: str) -> tuple[WordForm, ...]:
        """Gives all that a written word can be, the commonest first."""
        plain = word.replace("œ", "oe")
        usual = self.french.usual_forms.items()
        found = [WordForm("verb", verb, 0) for verb, tenses in usual if word in chain(*tenses.values())]
        for cut in range(len(plain), max(len(plain) - 14, -1), -1):
            for ending, table, part in self._endings.get(plain[cut:], ()):
                lemma = plain[:cut] + ending
                entry = self._entry(lemma, {"noun": "N", "adjective": "A"}.get(part, "V"))
                if entry.get("tab") == table:
                    is_commonest = lemma in self.french.commonest_verbs and part != "noun"
                    rarity = 0 if is_commonest else entry.get("niveau", RARE)
                    found.append(WordForm(part, self.spelling(lemma), rarity))
        return tuple(sorted(dict.fromkeys(found), key=lambda each: (each.lemma != word, each.rarity)))
