"""Ranks the candidates: a term is common, is translated consistently, holds together, and acts as a noun."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.checks.evidence import Sentences, link_ends
from explorer.engine.checks.terms.candidates import LONGEST, Candidate, LinkedTokens, Sightings, candidates
from explorer.engine.checks.terms.word_classes import word_classes
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.inflections import Headwords, dictionary_forms, look_alike, shared_letters
from explorer.engine.steps import Progress, Remark, Steps

MOST_PAIRS = 200_000  # Beyond them, pairs are taken at even steps.
MOST_TERMS = 5000
_MOST_EXAMPLES, _MOST_RIVALS = 20, 5
_USUAL_FORM = 0.15  # of the count of a phrase's commonest form, for another to stand for it

_Scored = tuple[float, list[Sightings]]  # a phrase's score, and its sightings by translation
_Words = tuple[str, ...]
Positions = tuple[int, int]  # of the first token, and after the last


@dataclass(frozen=True)
class TermExample:
    pair: int
    source: Positions
    target: Positions


@dataclass(frozen=True)
class Rendition:
    """One translation of a term."""

    target: str
    count: int  # of distinct pairs
    examples: tuple[TermExample, ...]  # shortest first


@dataclass(frozen=True)
class Term:
    source: str
    best: Rendition
    rivals: tuple[Rendition, ...]
    score: float

    @property
    def renditions(self) -> tuple[Rendition, ...]:
        return self.best, *self.rivals


def extract_terms(corpus: Corpus, links: Links, most: int = MOST_TERMS) -> Steps[tuple[Term, ...]]:
    """Returns the terms, best first. A pair without links is passed over, and so is a repeat."""
    firsts = {corpus.lines(n): n for n in np.flatnonzero(links.lengths)[::-1].tolist()}
    pairs = sorted(firsts.values())[:: (len(firsts) - 1) // MOST_PAIRS + 1 or 1]
    if len(pairs) < len(firsts):
        yield Remark(f"Terms are counted in {len(pairs):,} of the {len(firsts):,} different pairs.")
    if not pairs:
        return ()
    finder = _Finder(corpus, pairs, links.select(pairs))
    found: list[_Scored] = []
    for size in range(1, LONGEST + 1):
        yield Progress("Finding terms", (size - 1) / LONGEST)
        found += finder.scored(candidates(finder.linked[0], finder.linked[1], size))
    terms: dict[str, Term] = {}
    for score, groups in (yield from _with_forms_merged(finder, found))[:MOST_TERMS]:
        if len(terms) % 200 == 0:
            yield Progress("Wording the terms", len(terms) / most)
        term = finder.term(groups, score)
        terms.setdefault(term.source, term)
        if len(terms) == most:
            break
    return tuple(terms.values())


def _with_forms_merged(finder: "_Finder", found: list[_Scored]) -> Steps[list[_Scored]]:
    """Joins the inflections of each term, with the best score of any, and sorts by that."""
    kept: list[_Scored] = []
    listed: dict[_Words, list[tuple[_Words, int]]] = defaultdict(list)
    for done, (score, groups) in enumerate(sorted(found, key=lambda each: -len(each[1][0]))):
        if done % 1000 == 0:
            yield Progress("Merging the terms' forms", done / len(found))
        words = *finder.lemmas(groups[0], 0), "", *finder.lemmas(groups[0], 1)
        alike = listed[tuple(word[:3] for word in words)]
        place = next((place for each, place in alike if _are_variants(words, each)), None)
        if place is None:
            alike.append((words, len(kept)))
            kept.append((score, groups))
        else:
            kept[place] = max(score, kept[place][0]), kept[place][1] + groups
    return sorted(kept, key=lambda each: -each[0])


def _are_variants(first: _Words, second: _Words) -> bool:
    """Tells a singular from its plural, and the like, of which a glossary wants one."""
    alike = (abs(len(a) - len(b)) <= 2 and look_alike(a, b) for a, b in zip(first, second, strict=True))
    return len(first) == len(second) and all(alike)


class _Finder:
    def __init__(self, corpus: Corpus, pairs: list[int], links: Links) -> None:
        self._texts = texts = [Sentences(side, pairs) for side in corpus.sides]
        self._headwords = list(map(Headwords, corpus.sides))
        ends = link_ends(texts, links)
        self._classes = word_classes(texts, ends)
        is_content = [texts[n].is_full_word & ~self._classes[n].is_function for n in (0, 1)]
        ends = ends[:, is_content[0][ends[0]] & is_content[1][ends[1]]]
        self.linked = [LinkedTokens(texts[n], is_content[n], ends[n], ends[1 - n]) for n in (0, 1)]

    def scored(self, found: list[Candidate]) -> Iterator[_Scored]:
        if not found:
            return
        bests, text = [each.groups[0] for each in found], self._texts[0].words
        spans, sizes = np.concatenate(bests), np.array(list(map(len, bests)))
        nouns = self._classes[0].as_nouns(spans[:, 0], sizes) * self._classes[1].as_nouns(spans[:, 1], sizes)
        for (groups, pairs, occurrences), noun in zip(found, nouns.tolist(), strict=True):
            words, source = self._words(groups[0], 1), self._words(groups[0], 0)
            alike = sum(len(each) for each in groups if _are_variants(words, self._words(each, 1)))
            score = log(1 + pairs) * sqrt(alike / (occurrences + 1)) * sqrt(noun)
            if len(source) > 1:  # It holds together if its rarest word is seldom seen without it.
                score *= 1 + sqrt(occurrences / text.frequencies[text.vocabulary.encode(source)].min())
            is_copy = source == words  # often a name or a keyword, and never news
            yield score * (0.6 if is_copy else 1), groups

    def lemmas(self, group: Sightings, side: int) -> _Words:
        return tuple(self._headwords[side].lemma(word).lower() for word in self._words(group, side))

    def term(self, groups: list[Sightings], score: float) -> Term:
        """Makes a term of the sightings of all its forms, grouped by their form and their translation's."""
        rivals: dict[_Words, list[Sightings]] = {}  # each one's forms, by its lemmas
        for group in sorted(groups, key=len, reverse=True)[: 8 * _MOST_RIVALS]:
            lemmas = self.lemmas(group, 1)
            if alike := next((forms for each, forms in rivals.items() if _are_variants(lemmas, each)), None):
                alike.append(group)
            elif len(group) * 20 >= len(groups[0]) and len(rivals) <= _MOST_RIVALS:
                rivals[lemmas] = [group]
        found: dict[str, tuple[Rendition, str]] = {}
        for forms in rivals.values():
            source, target = self._dictionary_form(forms)
            found.setdefault(target, (self._rendition(target, np.concatenate(forms)), source))
        (best, source), *others = sorted(found.values(), key=lambda each: -each[0].count)
        return Term(source, best, tuple(rendition for rendition, _ in others), score)

    def _words(self, group: Sightings, side: int) -> _Words:
        text = self._texts[side].words
        return tuple(text.vocabulary.decode(text.ids[slice(*group[0, side].tolist())]))

    def _dictionary_form(self, forms: list[Sightings]) -> tuple[str, str]:
        """Words a term and its translation, starting from the least inflected form that occurs."""

        def inflection(form: Sightings) -> int:
            words, lemmas = (each(form, 0) + each(form, 1) for each in (self._words, self.lemmas))
            return sum(len(a) + len(b) - 2 * shared_letters(a, b) for a, b in zip(words, lemmas, strict=True))

        least = _USUAL_FORM * len(forms[0]) * (len(self._words(forms[0], 0)) > 1)
        form = min((each for each in forms if len(each) >= least), key=inflection)
        return dictionary_forms(self._headwords, self._typed(form, 0), self._typed(form, 1))

    def _rendition(self, target: str, group: Sightings) -> Rendition:
        rows, once = np.unique(self._texts[0].pairs[group[::-1, 0, 0]], return_index=True)
        shortest = self._texts[0].words.lengths[rows].argsort(kind="stable")[:_MOST_EXAMPLES]
        return Rendition(target, len(rows), self._examples(group[::-1][once[shortest]]))

    def _examples(self, group: Sightings) -> tuple[TermExample, ...]:
        rows = self._texts[0].pairs[group[:, 0, 0]]
        spans = group - np.column_stack([text.words.offsets[rows] for text in self._texts])[:, :, None]
        return tuple(
            TermExample(self._texts[0].rows[row], tuple(source), tuple(target))
            for row, (source, target) in zip(rows.tolist(), spans.tolist(), strict=True)
        )

    def _typed(self, group: Sightings, n: int) -> str:
        """Gives the text as it is most often typed, where it does not begin a sentence."""
        side, text, starts = self._texts[n].side, self._texts[n].tokens, group[:, n, 0]
        inner = group[starts > text.offsets[self._texts[n].pairs[starts]]]
        group = (inner if len(inner) else group)[:200]
        forms = [text.ids[start:stop].tobytes() for start, stop in group[:, n].tolist()]
        (example,) = self._examples(group[[forms.index(Counter(forms).most_common(1)[0][0])]])
        (start, stop), line = example.target if n else example.source, side.lines[example.pair]
        if (spaced := " ".join(side.tokens.words(example.pair)[start:stop])) in line:  # Spans are slower.
            return spaced
        spans = side.spans(example.pair)
        return " ".join(line[spans[start][0] : spans[stop - 1][1]].split())
