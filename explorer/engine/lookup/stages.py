"""Runs look-up's stages from English to French in their order, before the search and after it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from explorer.engine.decoding.processing import Analysis, Processing, Rewrite, Segment, Word
from explorer.engine.lookup import switches
from explorer.engine.lookup.english.chunking import chunk, mark_terms
from explorer.engine.lookup.english.links import link
from explorer.engine.lookup.english.refinements.auxiliaries import group_verbs
from explorer.engine.lookup.english.refinements.clauses import complete_clauses
from explorer.engine.lookup.english.refinements.idioms import mark_uses
from explorer.engine.lookup.english.refinements.reordering import place_pronouns, reorder
from explorer.engine.lookup.english.refinements.word_formation import read_numerals, split_unlisted
from explorer.engine.lookup.english.stemming import use_stems
from explorer.engine.lookup.english.swapping import swap_adjectives
from explorer.engine.lookup.english.tagging import sentences_of, tag
from explorer.engine.lookup.english.units import Sentence
from explorer.engine.lookup.french.conjugation import conjugate
from explorer.engine.lookup.french.contraction import contract, elide
from explorer.engine.lookup.french.draft import Draft
from explorer.engine.lookup.french.duplicates import remove_duplicates
from explorer.engine.lookup.french.options import FrenchOptions
from explorer.engine.lookup.french.refinements.agreement import (
    agree,
    agree_around_verbs,
    place_adjectives,
    use_tu,
)
from explorer.engine.lookup.french.refinements.articles import add_articles, introduce_names
from explorer.engine.lookup.french.refinements.clauses import ask, mark_subjunctives, negate, place_adverbs
from explorer.engine.lookup.french.refinements.government import gather_pronouns, govern
from explorer.engine.switches import Switch

# Each rule changes the sentence in place, and yields a note for each change.
_AFTER: tuple[tuple[Switch, Callable[[Draft], Iterator[str]]], ...] = (
    (switches.GOVERNMENT, govern),
    (switches.CLAUSES, mark_subjunctives),
    (switches.PRONOUNS, gather_pronouns),
    (switches.CONJUGATION, conjugate),
    (switches.AGREEMENT, agree_around_verbs),
    (switches.CLAUSES, place_adverbs),
    (switches.NEGATION, negate),
    (switches.QUESTIONS, ask),
    (switches.DUPLICATES, remove_duplicates),
    (switches.LEADING, place_adjectives),
    (switches.ARTICLES, add_articles),
    (switches.NAMES, introduce_names),
    (switches.AGREEMENT, agree),
    (switches.ELISION, elide),
    (switches.CONTRACTION, contract),
)


class EnglishFrench(Processing):
    """Prepares English for the search and finishes its French, recording the sentence after each stage."""

    switches = (*switches.PAPER, *switches.REFINEMENTS, switches.POLITE)

    def __init__(self, options: FrenchOptions):
        self._options = options

    def before(self, tokens: Sequence[str], off: frozenset[str]) -> Analysis:
        options, rewrites = self._options, []
        sentences = sentences_of(tokens, options.lexicon, options.english)
        grammar = None if switches.FUNCTION_WORDS.name in off else options.function_words
        leads = (lambda _: False) if switches.LEADING.name in off else options.leads

        def run(switch: Switch, rule: Callable[[Sentence], Iterator[str]]) -> None:
            notes = [] if switch.name in off else [note for units in sentences for note in rule(units)]
            if notes:
                rewrites.append(Rewrite(switch.name, _shown(sentences), "\n".join(dict.fromkeys(notes))))

        run(switches.TAGGING, tag)
        run(switches.STEMMING, use_stems)
        for units in sentences:
            mark_terms(units)
        run(switches.WORD_FORMATION, split_unlisted)
        run(switches.NUMERALS, read_numerals)
        run(switches.CHUNKING, lambda units: chunk(units, grammar))
        run(switches.AUXILIARIES, group_verbs)
        for units in sentences:
            link(units)
        run(switches.IDIOMS, mark_uses)
        run(switches.CLAUSES, complete_clauses)
        run(switches.REORDERING, reorder)
        run(switches.SWAP, lambda units: swap_adjectives(units, leads))
        run(switches.PRONOUNS, place_pronouns)
        whole = Sentence(tokens, options.lexicon, options.english)  # for the options and the French grammar
        whole[:], whole.off = chain(*sentences), off
        whole.expressions = [each for units in sentences for each in units.expressions]
        return Analysis(tuple(tokens), _shown(sentences), tuple(rewrites), whole)

    def after(self, analysis: Analysis, segments: Sequence[Segment], off: frozenset[str]) -> list[Rewrite]:
        assert isinstance(analysis.detail, Sentence)
        draft = Draft(analysis.detail, segments, self._options.morphology, switches.POLITE.name not in off)
        rewrites = []
        if draft.texts != [word for segment in segments for word in segment.words]:
            rewrites.append(Rewrite("wording", draft.words(), "Set phrases get back their own wording."))
        rules = [(switch.name, rule) for switch, rule in _AFTER if switch.name not in off]
        for name, rule in rules if draft.polite else [("familiar", use_tu), *rules]:
            if notes := list(rule(draft)):
                rewrites.append(Rewrite(name, draft.words(), "\n".join(notes)))
        return rewrites

    def search_form(self, words: Sequence[str]) -> list[str]:
        return self._options.form(words, self._options.morphology)


def _shown(sentences: list[Sentence]) -> tuple[Word, ...]:
    return tuple(unit.shown() for units in sentences for unit in units)
