"""A translator turns a line into a lattice of options, and the search's result into finished text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from explorer.engine.corpus.casing import Casing
from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.corpus.own_terms import OwnTerms
from explorer.engine.corpus.splitter import DOTTED_ORDINALS, MAY_END, sentences_in, shortened
from explorer.engine.corpus.text import Vocabulary
from explorer.engine.corpus.tokenizer import Span, Token, Tokenizer
from explorer.engine.decoding.carrying.restoring import enclose, fill_slots, mend_marks, with_separators
from explorer.engine.decoding.carrying.screening import Screen
from explorer.engine.decoding.carrying.typed import TypedSentence, is_plain_text, read_sentence
from explorer.engine.decoding.carrying.typesetting import between_sentences, capitalised, typeset
from explorer.engine.decoding.features import CONTEXTUAL, COUNTS, DISTORTION, LANGUAGE_MODEL, WORDS, Feature
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.processing import (
    Analysis,
    Option,
    Options,
    Origin,
    Processing,
    Rewrite,
    Source,
    Word,
    unknown,
    words_of,
)
from explorer.engine.decoding.refinements.reordering import reordering_features
from explorer.engine.decoding.refinements.sparse_counts import CLASS_FLUENCY, DISCOUNTING, class_features
from explorer.engine.decoding.refinements.word_parts import WORD_PARTS, WordParts, in_parts
from explorer.engine.decoding.sources.phrases import PhraseSource, undiscounted
from explorer.engine.decoding.sources.words import WordSource
from explorer.engine.errors import InputError
from explorer.engine.language_model.model import LanguageModel
from explorer.engine.language_model.word_classes import ClassModel, one_class
from explorer.engine.switches import Switch

MAX_TOKENS = 2000
_LONGEST = 400  # tokens of a sentence that is translated whole; a longer one is cut
CAPITALS = Switch("capitals", "Gives words their usual capitals, and those that follow the source's.")
CARRYING = "carrying"  # the kind of both steps that protect numbers and tags
_CARRIED = Origin("word", "This is carried through as it was typed.")


@dataclass(frozen=True, eq=False)
class Translator:
    source: Tokenizer
    target: Tokenizer
    sources: tuple[Source, ...]
    language_model: LanguageModel
    casing: Casing
    processing: Processing = field(default_factory=Processing)
    known: Vocabulary | None = None  # the source words of its table
    terms: OwnTerms | None = None
    paper: str = "Germann et al."  # whose method it is, with the refinements off
    beyond_the_paper: frozenset[str] = frozenset()  # switches that are refinements in this system only

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        """Lists the features. The first source to list one sets its default weight."""
        # The more a word costs in the language model, the more it must earn, or translations fall short.
        words = replace(WORDS, weight=round(LANGUAGE_MODEL.weight * (self.language_model.entropy - 0.8), 2))
        own = (LANGUAGE_MODEL, CLASS_FLUENCY, DISTORTION, words, *COUNTS)
        listed: dict[str, Feature] = {}
        for feature in (*(feature for source in self.sources for feature in source.features), *own):
            listed.setdefault(feature.name, feature)
        first = listed.pop(LANGUAGE_MODEL.name), listed.pop(CLASS_FLUENCY.name)
        return (*(first if self._classes.size > 1 else first[:1]), *listed.values())

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def switches(self) -> tuple[Switch, ...]:
        return (*self.processing.switches, *((WORD_PARTS,) if self._word_parts else ()), CAPITALS)

    @cached_property
    def columns(self) -> dict[str, int]:
        """Where the search keeps each feature."""
        return {name: n for n, name in enumerate(dict.fromkeys((*CONTEXTUAL, *self.names)))}

    @cached_property
    def unaided(self) -> "Translator":
        """The same system without the dictionaries and terms that help its tables out."""
        tables = tuple(source for source in self.sources if source not in self._dictionaries)
        return replace(self, sources=tables, terms=None) if tables else self

    def sentences(self, line: str) -> list[Span]:
        """Cuts a line into the pieces that are translated one by one. Only spaces lie between them."""
        if len(line) <= _LONGEST and not MAY_END.search(line):
            return [(0, len(line))]
        tokens = self.source.tokens(line)
        pieces = [p for each in sentences_in(line, tokens, self.source) for p in shortened(each, _LONGEST)]
        starts = [0, *(piece[0].start for piece in pieces[1:])]
        return list(zip(starts, [*(piece[-1].stop for piece in pieces[:-1]), len(line)], strict=True))

    def joined(self, line: str, spans: Sequence[Span], translations: Sequence[str]) -> str:
        """Makes one line of the translations of a line's `sentences`."""
        pieces = [translations[0]]
        for ((start, stop), (following, _)), text in zip(pairwise(spans), translations[1:], strict=True):
            gap = between_sentences(line[start:stop], line[stop:following], pieces[-1])
            pieces += " " if self.target.tokenized else gap, text
        return "".join(pieces)

    def lattice(self, line: str, off: frozenset[str] = frozenset()) -> Lattice:
        """Analyses a sentence and gathers its options. A unit that no source translates is copied."""
        return self._gathered(self._analysed(line, off), off)

    def lattices(self, lines: Sequence[str], off: frozenset[str] = frozenset()) -> list[Lattice]:
        """Gives each line's `lattice`. Tables take about as long over many lines as over one."""
        analyses = [self._analysed(line, off) for line in lines]
        is_special = any(not each.units or (each.typed and each.typed.terms) for each in analyses)
        if is_special or self._dictionaries:
            return [self._gathered(analysis, off) for analysis in analyses]
        # No table has the empty word, so no phrase reaches from one sentence into the next.
        units = tuple(unit for analysis in analyses for unit in (*analysis.units, Word("")))
        words = tuple(word for analysis in analyses for word in (*analysis.words, ""))
        return list(self._gathered(Analysis((), units, words=words), off).cut(analyses))

    def _gathered(self, analysis: Analysis, off: frozenset[str]) -> Lattice:
        screen, known = Screen(analysis, self.target), np.zeros(len(analysis.units), bool)
        batches = []
        sources = map(undiscounted, self.sources) if DISCOUNTING.name in off else self.sources
        for source in sources if analysis.units else ():
            batches.append(screen.passed(source.options(analysis, known & ~screen.in_term)))
            starts, ends = batches[-1].spans.T
            known[starts[ends - starts == 1]] = True
        lacking = np.flatnonzero(~known & ~screen.in_term).tolist()
        if own := [*screen.term_options(batches), *(_copy(analysis, n) for n in lacking)]:
            batches.append(Options.of(own))
        models = self.language_model, self._classes, (class_features, reordering_features)
        return Lattice.empty(analysis, self.columns, *models).extended(batches)

    def finish(self, hypothesis: Hypothesis, off: frozenset[str]) -> tuple[list[Rewrite], str]:
        """Runs the rules that follow the search, and gives their changes and the text that comes out."""
        typed, segments = hypothesis.analysis.typed, hypothesis.segments
        rewrites = self.processing.after(hypothesis.analysis, segments, off)
        assert typed
        words = list(rewrites[-1].words if rewrites else words_of(segments, with_links=not typed.is_plain))

        def record(stage: str, new: list[Word], note: str) -> list[Word]:
            if [word.text for word in new] != [word.text for word in words]:
                rewrites.append(Rewrite(stage, tuple(new), note))
            return new

        is_plain = typed.is_plain and is_plain_text(word.text for word in words)
        if not is_plain:
            carried = ", ".join(map(typed.as_typed, typed.carried))
            note = f"Put back as typed: {carried}" if carried else "What the source lacks is taken out."
            words = record(CARRYING, fill_slots(words, typed), note)
            respelt = with_separators(words, typed, (self.source.language, self.target.language))
            words = record("numbers", respelt, "A quantity takes the target language's separators.")
        if not (is_plain or self.target.tokenized):
            mended = mend_marks(words, typed, (self.source.base_language, self.target.base_language))
            words = record("paired marks", mended, "Quotation marks and brackets pair up as the source's do.")
        if typed.tags:
            tagged = enclose(words, typed.tags, typed.texts)
            words = record("tags", tagged, "Tags go around the translation of the words that they enclosed.")
        if CAPITALS.name not in off:
            cased = list(zip(words, capitalised(words, typed, self.casing, self.target), strict=True))
            note = ", ".join(f"{word.text} → {text}" for word, text in cased if word.text != text)
            words = record(CAPITALS.name, [word.spelt(text) for word, text in cased], note)
        return rewrites, typeset(words, typed, self.target)

    def text_of(self, hypothesis: Hypothesis, off: frozenset[str]) -> str:
        """Gives the text that `finish` gives. Plain words need only their capitals and spaces."""
        lattice, typed = hypothesis.lattice, hypothesis.analysis.typed
        texts = [word for option in hypothesis.options for word in lattice.words_of(option)]
        has_rules = type(self.processing) is not Processing
        if has_rules or not (typed and typed.is_plain and is_plain_text(texts)):
            return self.finish(hypothesis, off)[1]
        if CAPITALS.name not in off:
            texts = capitalised(list(map(Word, texts)), typed, self.casing, self.target)
        return self.target.join(texts)

    def _analysed(self, line: str, off: frozenset[str]) -> Analysis:
        tokens = self.source.tokens(line)
        if len(tokens) > MAX_TOKENS:
            length = f"{len(tokens):,} tokens, and the limit is {MAX_TOKENS:,}"
            raise InputError(f"The sentence that begins “{line[:40]}” has {length}.")
        if self.source.tokenized:
            tokens = [part for token in tokens for part in self._parts(line, token, token is tokens[-1])]
        typed = read_sentence(line, tokens, self.terms)
        analysis = self.processing.before(shown := list(map(self._stand_in, typed.tokens)), off)
        words = tuple(self._word(unit.text) for unit in analysis.units)
        rewrites = (*_carrying(typed, shown), *analysis.rewrites)
        analysis = replace(analysis, tokens=typed.texts, rewrites=rewrites, typed=typed, words=words)
        return analysis if WORD_PARTS.name in off else self._with_word_parts(analysis)

    def _stand_in(self, token: Token) -> str:
        """Gives a carried token's class, which each step before the search shows. A grammar reads numbers."""
        is_read = token.kind is TokenKind.NUMBER and self.processing.switches
        is_protected = token.kind.is_carried and self.source.version > 1 and not is_read
        return token.kind.symbol if is_protected else token.text

    def _with_word_parts(self, analysis: Analysis) -> Analysis:
        """Reads unknown words by their parts, unless a dictionary has them whole."""
        found = self._word_parts.found_in(analysis) if self._word_parts else {}
        for source in self._dictionaries if found else ():
            known = np.array([n not in found for n in range(len(analysis.units))])
            spans = source.options(analysis, known).spans.tolist()
            found = {n: parts for n, parts in found.items() if not any(a <= n < b for a, b in spans)}
        return in_parts(analysis, found) if found else analysis

    @cached_property
    def _classes(self) -> ClassModel:
        """Gives a phrase system its word classes. In the others all words are of one class."""
        model, has_phrases = self.language_model, any(isinstance(s, PhraseSource) for s in self.sources)
        return model.classes if model.classes and has_phrases else one_class(int(model.offsets[1]))

    @cached_property
    def _dictionaries(self) -> list[Source]:
        return [source for source in self.sources if not isinstance(source, PhraseSource | WordSource)]

    @cached_property
    def _word_parts(self) -> WordParts | None:
        """Learns words' parts, if a phrase table that was trained here says which are known."""
        for source in self.sources:
            if isinstance(source, PhraseSource) and (counts := source.linked_counts()):
                return WordParts(counts, source.table.target.vocabulary.index, self.source.base_language)
        return None

    def _parts(self, line: str, token: Token, is_last: bool) -> list[Token]:
        """Splits an unknown piece such as "book." further, so that a system of tokens takes raw text."""
        is_whole = token.kind is not TokenKind.WORD or token.text.replace("-", "").isalnum()
        if token.kind is TokenKind.NUMBER and token.text.endswith("."):
            dotted = [each.base_language in DOTTED_ORDINALS for each in (self.source, self.target)]
            if dotted[0] and not is_last:  # 3. Mai is 3 May.
                return [token if dotted[1] else token._replace(text=token.text[:-1], stop=token.stop - 1)]
        elif not self.known or is_whole or self.source.classed(token.text) in self.known.index:
            return [token]
        parts = replace(self.source, tokenized=False).tokens(line[token.start : token.stop])
        return [part._replace(start=token.start + part.start, stop=token.start + part.stop) for part in parts]

    def _word(self, text: str) -> str:
        """Spells a unit as the tables do, which capitals can hide: STRASSE is straße."""
        word = self.source.classed(text)
        if len(text) > 1 and text.isupper() and self.known and word not in self.known.index:
            return self._by_capitals.get(text, word)
        return word

    @cached_property
    def _by_capitals(self) -> dict[str, str]:
        words = reversed(self.known.words) if self.known else ()
        return {self.source.upper(word): word for word in words if not word.isascii()}


def _copy(analysis: Analysis, n: int) -> Option:
    text = analysis.units[n].text
    carried = Option(n, n + 1, (analysis.words[n],), {}, _CARRIED)
    return carried if kind_of(text).is_carried else unknown(n, text)


def _carrying(typed: TypedSentence, shown: Sequence[str]) -> list[Rewrite]:
    """Makes the story's first step, if anything is set aside."""
    notes = [f"{typed.as_typed(n)} is protected as {typed.tokens[n].kind.symbol}" for n in typed.carried]
    notes += [f"{tag.opening} and {tag.closing} are lifted out until the end" for tag in typed.tags]
    notes += [f"{each} stays at its end of the sentence" for each in map(str.strip, typed.margins) if each]
    words = (Word(text, (n,)) for n, text in enumerate(shown))
    return [Rewrite(CARRYING, tuple(words), "\n".join(notes))] if notes else []
