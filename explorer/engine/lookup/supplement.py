"""Dictionaries added to a trained system, where they supply the words that its corpus lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from explorer.engine.arrays import Bool
from explorer.engine.decoding.processing import Analysis, Option, Options
from explorer.engine.lookup.any_language import listed_options
from explorer.engine.lookup.english.links import link
from explorer.engine.lookup.english.stemming import use_stems
from explorer.engine.lookup.english.tagging import sentences_of, tag
from explorer.engine.lookup.english.units import Unit
from explorer.engine.lookup.french.morphology import Morphology
from explorer.engine.lookup.french.options import FrenchOptions
from explorer.engine.lookup.french.renderings import Rendering
from explorer.engine.lookup.probabilities import DICTIONARY_FEATURES, Lexicon

_PERSONS = {"i": (0,), "you": (4, 1), "we": (3,)}
_TRANSLATIONS = 4  # of a word, since each has several forms


@dataclass(frozen=True, eq=False)
class Supplement:
    """Offers translations only for the words that no earlier source knows."""

    lexicon: Lexicon
    grammar: FrenchOptions | None  # for English to French, where the words can be inflected
    features = DICTIONARY_FEATURES

    def options(self, analysis: Analysis, known: Bool) -> Options:
        options = list(listed_options(self.lexicon, analysis.tokens, known))
        if self.grammar and not known.all():
            expressions = [option for option in options if option.end - option.start > 1]
            options = [*expressions, *_inflected(self.grammar, analysis.tokens, known)]
        return Options.of(options)


def _inflected(grammar: FrenchOptions, tokens: Sequence[str], known: Bool) -> Iterator[Option]:
    """Offers each word in several forms, since no grammar follows a trained system's search."""
    for units in sentences_of(tokens, grammar.lexicon, grammar.english):
        list(tag(units))  # No story tells these steps, so their notes are dropped.
        lacking = [unit for unit in units if not known[unit.source[0]]]
        link(units)
        list(use_stems(units))
        for unit in lacking:
            for candidate, rendering in grammar.translations(unit)[:_TRANSLATIONS]:
                for rank, words in enumerate(dict.fromkeys(_forms(rendering, unit, grammar.morphology)), 1):
                    option = replace(candidate, doubt=1 / rank).option(unit.source[0], unit.source[0] + 1)
                    yield replace(option, words=words)


def _forms(rendering: Rendering, unit: Unit, morphology: Morphology) -> Iterator[tuple[str, ...]]:
    """Gives the French forms that the English ending allows, the likeliest first."""
    before, (head, *rest) = rendering.written[: rendering.head], rendering.written[rendering.head :]
    subject = unit
    while subject.head and subject.part != "noun":
        subject = subject.head
    if rendering.part == "adjective":
        degree = ("plus",) * (unit.tag in ("AJC", "AJS"))
        for is_same, feminine in ((True, False), (True, True), (False, False)):
            yield (*degree, *before, morphology.adjective(head, feminine, subject.plural == is_same), *rest)
    elif rendering.part == "verb":
        persons = _PERSONS.get(subject.word, (5 if subject.plural else 2,))
        for person in (4, 1) if unit.tense == "imperative" else persons:
            pronouns = [morphology.french.reflexives[person] if word == "se" else word for word in before]
            for form in _verb_forms(head, unit.tense, person, bool(before), morphology):
                words = [*pronouns, *form, *rest]
                if words[0] in ("me", "te", "se") and morphology.elides(words[1]):
                    words[0] = f"{words[0][0]}'"
                yield tuple(words)
    else:
        yield rendering.written


def _verb_forms(verb: str, tense: str, person: int, with_se: bool, morphology: Morphology) -> list[list[str]]:
    if tense == "past":
        auxiliary = "être" if with_se or morphology.takes_etre(verb) else "avoir"
        perfect = [morphology.conjugate(auxiliary, "present", person), morphology.participle(verb)]
        return [perfect, [morphology.conjugate(verb, "imperfect", person)]]
    if tense in ("present", "imperative"):
        return [[morphology.conjugate(verb, tense, person)]]
    # After an auxiliary, which the trained system may translate or not.
    finite = ([morphology.conjugate(verb, each, person)] for each in ("present", "future"))
    return [[verb], *finite, [morphology.participle(verb)]]
