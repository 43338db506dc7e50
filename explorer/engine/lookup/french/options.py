"""Offers the search the French translations of each unit of an analysed English sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

from explorer.engine.arrays import Bool
from explorer.engine.corpus.kinds import kind_of
from explorer.engine.corpus.numbers import spelt
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.features import UNLINKED
from explorer.engine.decoding.processing import Analysis, Option, Options, Origin, unknown
from explorer.engine.lookup import switches
from explorer.engine.lookup.any_language import FEATURES, copied, for_name
from explorer.engine.lookup.english.tagging import stem_as
from explorer.engine.lookup.english.units import Expression, Sentence, Unit, at
from explorer.engine.lookup.french.morphology import RARE, Morphology
from explorer.engine.lookup.french.renderings import Renderer, Rendering
from explorer.engine.lookup.french.search_form import SearchForm
from explorer.engine.lookup.probabilities import (
    DICTIONARY,
    Candidate,
    FunctionWordOrigin,
    Lexicon,
    Vote,
    Wording,
)
from explorer.engine.lookup.word_lists import FrenchWords, Odds, WordLists

Translation = tuple[Candidate, Rendering]

_GRAMMAR = "The grammar's function words"
_DROPPED = {"AVP": 0.3, "PRP": 0.05}  # p(no translation), by tag
_COMMA_DROPPED = 0.05
_GOVERNED_DROPPED = 0.9  # for a preposition whose pronoun has gone before the verb
_FAMILIAR = re.compile(r"\b(tu|te|toi|ton|ta|tes)\b|\bt'")
_ADVERB_ENDINGS = ("ily$", "y"), ("ly$", ""), ("y$", "e"), ("ally$", "")
_UNFIT = 0.3
_UNCOMMON = 0.6  # for a word that is not taught in primary school
_OBSCURE = 0.3  # for one that the French lexicon lacks


class FrenchOptions:
    """Looks units up in the dictionaries or the table of function words, and writes them in search form."""

    features = FEATURES

    def __init__(self, lexicon: Lexicon, morphology: Morphology, lists: WordLists, form: SearchForm):
        self.lexicon, self.morphology, self.form = lexicon, morphology, form
        self.english, self.french, self.function_words = lists.english, lists.french, lists.function_words
        self._renderer = Renderer(morphology, lexicon.target, form)

    def options(self, analysis: Analysis, known: Bool) -> Options:
        units = analysis.detail
        assert isinstance(units, Sentence)
        options = [option for n in range(len(units)) for option in self._unit_options(units, n)]
        for expression in units.expressions:
            if not any(unit.role == "feeling" or self._is_in_glossary(unit) for unit in expression.units):
                options += self._expression_options(expression, units)
        for text, probability in self.function_words.insertions.items():
            origin = Origin("insertion", _GRAMMAR)
            options.append(Option(0, 0, tuple(text.split()), {UNLINKED.name: log(probability)}, origin))
        return Options.of(options)

    def translations(self, unit: Unit, off: frozenset[str] = frozenset()) -> list[Translation]:
        """What the dictionaries have for a unit, the likeliest first."""
        if unit.word in self.english.collectives:
            unit = replace(unit, plural=False)
        votes = list(self.lexicon.votes(unit.text.split(" ")))
        if not any(each.source.islower() for each in votes) and unit.text.islower():
            spellings = {re.sub(one, other, unit.text) for one, other in self.english.spellings} - {unit.text}
            votes += [each for word in sorted(spellings) for each in self.lexicon.votes([word])]
        if unit.word != fold(unit.text):  # "Glasses" and "tired" are also listed as they stand.
            wanted = "adjective" if unit.tense == "participle" else unit.part
            as_typed = self.lexicon.votes(unit.word.split(" "))
            is_same = [v for v in as_typed if v.entry.part_of_speech in (wanted, "") and wanted != "verb"]
            votes += is_same if votes else as_typed
        elif unit.part == "adjective" and unit.word.endswith("ed"):
            verbs = self.lexicon.votes([stem_as(unit.word, "VVN")])
            votes += [each for each in verbs if each.entry.part_of_speech == "verb"]
            unit = replace(unit, tense="participle")
        votes = [each for each in votes if each.dictionary.wins or unit.allows(each.target)]
        return self._ranked(for_name(votes) if unit.part == "name" else votes, unit, off)

    def leads(self, adjective: Unit) -> bool:
        """Whether an adjective's likeliest translation stands before its noun."""
        listed = self._function_word(adjective)
        likeliest = list(listed)[:1] or [" ".join(each.words) for each, _ in self.translations(adjective)[:1]]
        always = adjective.word in self.english.leading_adjectives or adjective.word[0].isdigit()
        return always or any(map(self.morphology.leads, likeliest))

    def _ranked(self, votes: Sequence[Vote], unit: Unit, off: frozenset[str]) -> list[Translation]:
        part = "adjective" if unit.tense == "participle" else unit.part
        renderings = {vote: self._renderer.of_vote(vote, unit) for vote in votes}

        def wording(vote: Vote) -> Wording:
            rendering, listed = renderings[vote], vote.entry.part_of_speech
            if {listed, part} == {"noun", "name"} and vote.source[0].isupper():
                listed = part
            elif listed in ("verb", ""):
                listed = rendering.part or "phrase" * bool(listed)
            if switches.FIT.name in off:
                return Wording(rendering.words, listed)
            fit = self._fit(vote, rendering, unit) * self._familiarity(vote, rendering)
            return Wording(rendering.words, listed, fit)

        candidates = self.lexicon.candidates(votes, unit.text, part, wording)
        return [(candidate, renderings[candidate.vote]) for candidate in candidates]

    def _familiarity(self, vote: Vote, rendering: Rendering) -> float:
        """Doubts a word that the lexicon calls rare, since a small corpus has not seen most common ones."""
        if vote.is_glossary or rendering.part not in ("noun", "verb", "adjective"):
            return 1.0
        rarity = self.morphology.rarity(rendering.written[rendering.head])
        return _OBSCURE if rarity is None else _UNCOMMON if rarity == RARE else 1.0

    def _fit(self, vote: Vote, rendering: Rendering, unit: Unit) -> float:
        if unit.part == "preposition" and rendering.words[-1:] == ("que",):
            return _UNFIT**2  # It needs a clause.
        if rendering.part == "noun":
            # Nothing in "friend" calls for "amie", nor in the plural of "man" for the collective "gens".
            noun, lemma = vote.target, self.morphology.lemma(vote.target, "noun")
            is_collective = self.morphology.is_plural(noun) and unit.plural and fold(vote.source) != unit.word
            is_feminine = noun != lemma and self.morphology.gender(noun) != self.morphology.gender(lemma)
            # "People" has no ending, and is not "peuples".
            is_multiplied = unit.word in self.english.counted and not self.morphology.is_plural(noun)
            return _UNFIT**2 if is_multiplied else _UNFIT if is_collective or is_feminine else 1.0
        if rendering.part != "verb" or len(rendering.written) > rendering.head + 1:
            return 1.0
        uses = self.morphology.uses(rendering.written[rendering.head])
        if unit.has_object and (rendering.head or {"tdir", "tind"}.isdisjoint(uses)):
            return _UNFIT
        return _UNFIT if unit.lacks_object and not rendering.head and "intr" not in uses else 1.0

    def _adverbs_from_adjectives(self, unit: Unit, off: frozenset[str]) -> list[Translation]:
        """Translates an unlisted adverb in -ly as its adjective, with -ment."""
        if unit.part != "adverb" or not unit.word.endswith("ly"):
            return []
        stems = (re.sub(ending, stem, unit.word) for ending, stem in _ADVERB_ENDINGS)
        stem = next((each for each in stems if self.lexicon.lists(each)), unit.word)
        adverbs = []
        for candidate, rendering in self.translations(Unit.implied(stem, "adjective"), off):
            if rendering.part == "adjective" and len(rendering.written) == 1:
                words = (self.morphology.adverb(rendering.written[0]),)
                adverb = replace(candidate, count=candidate.count._replace(words=words))
                adverbs.append((adverb, Rendering(words, words, entry=rendering.entry)))
        return adverbs

    def _listed_options(self, units: Sentence, n: int) -> Iterator[Option]:
        """Offers those of a unit's translations that its neighbours allow."""
        unit, before, off = units[n], at(units, n - 1), units.off
        if unit.part == "name" and "name" in (before.part, at(units, n + 1).part):
            is_common = any(vote.source.islower() for vote in self.lexicon.votes([unit.text]))
            if is_common and switches.NAMES.name not in off and not self._is_in_glossary(unit):
                return  # It is part of a longer name, as in "Bush House".
        found = self.translations(unit, off)
        if not found and switches.WORD_FORMATION.name not in off:
            found = self._adverbs_from_adjectives(unit, off)
        if not unit.plural and before.part not in ("determiner", "adjective"):
            # With no article, "German" is the language, "allemand", and not the person, "Allemand".
            offered = {candidate.words for candidate, _ in found}
            persons = {words for words in offered if tuple(map(fold, words)) in offered - {words}}
            found = [each for each in found if each[0].words not in persons]
        for candidate, rendering in found:
            if rendering.part != "verb" or candidate.vote.entry.part_of_speech != "adjective":
                yield candidate.option(n, n + 1, rendering)
            elif before.stem == "be":  # "Hungry" is "avoir faim" only together with its verb.
                yield candidate.option(n - 1, n + 1, rendering)

    def _is_in_glossary(self, unit: Unit) -> bool:
        is_listed = any(map(self.lexicon.in_glossary, (unit.text, unit.word)))
        return is_listed and any(candidate.vote.is_glossary for candidate, _ in self.translations(unit))

    def _function_word(self, unit: Unit) -> Odds:
        is_grammatical = unit.stem in self.english.grammatical_nouns or unit.role in ("age", "feeling")
        is_content = unit.part in ("noun", "name") and not is_grammatical
        role = "" if unit.conjuncts else unit.role  # "Lui et elle" are not subject pronouns.
        keys = ((word, use) for use in (role, unit.part, "any") for word in (fold(unit.text), unit.word))
        listed = next(filter(None, map(self.function_words.odds.get, keys)), None)
        if is_content or not listed or self._is_in_glossary(unit):
            return {}
        return {text: odds for text, odds in listed.items() if unit.allows(text)}

    def _unit_options(self, units: Sentence, n: int) -> Iterator[Option]:
        unit, before, after, off = units[n], at(units, n - 1), at(units, n + 1), units.off
        listed = self._function_word(unit)
        shares = {text: odds / sum(listed.values()) for text, odds in listed.items()}
        if unit.value is not None and not self._is_in_glossary(unit):
            dropped, words = 0.0, tuple(spelt(unit.value, "fr").replace("-et-", " et ").split())
            yield Option(n, n + 1, words, {}, Origin("word", f"The numeral {unit.value}, in French words."))
        elif listed and switches.FUNCTION_WORDS.name not in off:
            dropped = shares.get("", 0.0)
            for text in (each for each in listed if each and _suits(each, units, n, self.french)):
                rendering = self._renderer.of_function_word(text, unit)
                about = f"{_GRAMMAR}: {unit.text} → {text}"
                origin = FunctionWordOrigin("dictionary", about, rendering, odds=listed, chosen=text)
                yield Option(n, n + 1, rendering.words, {DICTIONARY.name: log(shares[text])}, origin)
        elif not any(map(str.isalpha, unit.text)) or kind_of(unit.text).is_carried:
            dropped = _COMMA_DROPPED * (unit.text == ",")
            yield copied(n, unit.text)
        else:
            is_needed = self._is_in_glossary(unit) or before.stem == "be" or " " in unit.word
            dropped = 0.0 if is_needed else _DROPPED.get(unit.tag, shares.get("", 0.0))
            yield from (options := list(self._listed_options(units, n)))
            if all(option.start < n for option in options):
                yield copied(n, unit.text) if unit.part == "name" else unknown(n, unit.as_typed)
        is_nominal = before.part in ("noun", "adjective") or before.tense == "participle"
        if unit.role == "governed":
            dropped = _GOVERNED_DROPPED
        elif unit.part == "preposition" and unit.role not in ("infinitive", "compound"):
            # Only a verb can make it needless. Before a name or a number, the language model cannot judge.
            verb = units.behind(n)
            dropped *= verb.part == "verb" and verb.stem != "be" and after.part not in ("name", "number")
        elif unit.role == "infinitive" and (is_nominal or before.word in self.english.indefinites):
            dropped = 0.0
        if dropped:
            yield Option(n, n + 1, (), {UNLINKED.name: log(dropped)}, Origin("deletion", _GRAMMAR))

    def _expression_options(self, expression: Expression, units: Sentence) -> Iterator[Option]:
        """Offers an expression, if the reordering has left nothing else among its units."""
        is_verb = expression.part == "verb"
        found = [units.index(each) for each in expression.units if each in units]
        if not found or (is_verb and len(found) < len(expression.units)):
            return
        start, stop = min(found), max(found) + 1
        own = {n for unit in expression.units for n in unit.source}
        if any(u not in expression.units and not own.issuperset(u.source) for u in units[start:stop]):
            return
        head = expression.units[0 if is_verb else -1]
        whole = Unit(" ".join(expression.words), part=expression.part, tense=head.tense * is_verb)
        whole.plural = head.plural and fold(expression.words[-1]) != head.word
        votes = [v for v in self.lexicon.votes(expression.words) if v.entry.part_of_speech == expression.part]
        # The grammar cannot turn a set phrase's tu into vous.
        votes = [each for each in votes if each.is_usual and not _FAMILIAR.search(each.target)]
        for candidate, rendering in self._ranked(votes, whole, units.off):
            if head.stem == "be" and rendering.words[0] == "faire" and not _may_be_weather(head):
                continue
            if expression.part == "name" and head.as_typed.islower():
                candidate = replace(candidate, doubt=_UNFIT**2)
            if not is_verb or rendering.part in ("verb", "adjective"):
                yield candidate.option(start, stop, rendering)


def _suits(word: str, units: Sentence, n: int, french: FrenchWords) -> bool:
    """Says whether a French word may translate unit n. A small language model would put it anywhere."""
    unit, before, after = units[n], at(units, n - 1), at(units, n + 1)
    match unit.stem, word:
        case _, "ce" if unit.part == "pronoun":
            return _may_be_ce(units, n)
        case "be", "faire":
            return _may_be_weather(unit)
        case "when", "où":
            return before.part == "noun"
        case "than", "de":
            return after.part == "number" or after.word in ("a", "half") or after.tense == "infinitive"
        case "than", "que" if after.part == "number" and before.word in ("more", "less", "fewer"):
            return False
        case "to", _ if unit.role == "infinitive" and before.word in units.english.indefinites:
            return word in ("à", "pour")
        case "as", "que":
            return any(each.word in ("as", "so", "same", "such") for each in units[max(n - 6, 0) : n])
        case "as", "aussi":
            return after.part in ("adjective", "adverb", "determiner")
        case "more", "encore" | "davantage":
            return after.part not in ("adjective", "adverb")
        case "so", "si" | "tellement":
            return after.part not in ("pronoun", "name", "punctuation") and after.tag not in ("AT0", "DPS")
    return word not in french.quantities or unit.part != "determiner" or unit.head is None  # A noun needs de.


def _may_be_weather(verb: Unit) -> bool:
    return verb.head is None or verb.head.part != "noun" or verb.head.stem == "weather"


def _may_be_ce(units: Sequence[Unit], n: int) -> bool:
    """Only before être, and for a person only in "c'est un médecin"."""
    rest = [unit for unit in units[n + 1 : n + 6] if unit.part != "adverb"]
    is_named = at(rest, 1).part == "determiner" and at(rest, 1).plural == units[n].plural
    return at(rest, 0).stem == "be" and (is_named or units[n].word not in ("he", "she", "they"))
