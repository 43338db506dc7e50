"""Withholds the options that would lose or invent a carried token, or pass over one of the user's terms."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from explorer.engine.arrays import Bool, Int64
from explorer.engine.corpus.kinds import kind_of
from explorer.engine.corpus.own_terms import TermMatch
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.processing import Analysis, Option, Options, Origin

_TERM = Origin("word", "Your glossary's term.", is_own_term=True)
_REST_OF_TERM = Origin("deletion", "The first word of your glossary's term has all of its translation.")
_UNSIGNED = -1
_SIGNATURES: WeakKeyDictionary[Vocabulary, Int64] = WeakKeyDictionary()


class Screen:
    def __init__(self, analysis: Analysis, target: Tokenizer) -> None:
        self._target = target
        self._totals = np.cumsum([0, *(_signature(unit.text) for unit in analysis.units)])  # (units + 1,)
        self.terms = list(_term_units(analysis))
        self.in_term = np.zeros(len(analysis.units), bool)
        for term in self.terms:
            self.in_term[term.start : term.stop] = True

    def passed(self, options: Options) -> Options:
        starts, ends = options.spans.T
        kept: Bool = _signatures(options.targets) == self._totals[ends] - self._totals[starts]
        for term in self.terms:
            for n in np.flatnonzero(kept & (starts < term.stop) & (ends > term.start)).tolist():
                kept[n] = starts[n] <= term.start and ends[n] >= term.stop and self._has(options, n, term)
        return options if kept.all() else options.select(np.flatnonzero(kept))

    def term_options(self, offered: Sequence[Options]) -> Iterator[Option]:
        """Offers each term as it is listed, unless the dictionaries have offered it, perhaps inflected."""
        for start, end, translations in self.terms:
            exact = ((b, n) for b in offered for n in np.flatnonzero((b.spans == (start, end)).all(axis=1)))
            if not any(batch.origin(int(n)).is_own_term for batch, n in exact):
                yield from (Option(start, end, words, {}, _TERM) for words in translations)
            if end - start > 1:  # The word-by-word gloss needs an option for each unit.
                yield Option(start, start + 1, translations[0], {}, _TERM)
                yield from (Option(n, n + 1, (), {}, _REST_OF_TERM) for n in range(start + 1, end))

    def _has(self, options: Options, n: int, term: TermMatch) -> bool:
        words = self._target.fold(f" {' '.join(options.targets.words(n))} ")
        has_it = any(self._target.fold(f" {' '.join(each)} ") in words for each in term.translations)
        return has_it or options.origin(n).is_own_term


def _term_units(analysis: Analysis) -> Iterator[TermMatch]:
    """Gives each term its place among the units. One that look-up has parted is left to its dictionaries."""
    for match in analysis.typed.terms if analysis.typed else ():
        positions = set(range(match.start, match.stop))
        units = [n for n, unit in enumerate(analysis.units) if positions.intersection(unit.source)]
        run = analysis.units[units[0] : units[-1] + 1] if units else ()
        if {position for unit in run for position in unit.source} == positions:
            yield match._replace(start=units[0], stop=units[-1] + 1)


@lru_cache(maxsize=1 << 16)
def _signature(text: str) -> int:
    """Gives a number whose sum over some words tells their carried kinds, and the digits in the rest."""
    if text.isalpha():
        return 0
    if " " in text:
        return sum(map(_signature, text.split(" ")))
    kind = kind_of(text)
    return crc32((kind if kind.is_carried else " ".join(re.findall(r"\d+", text))).encode())


def _signatures(text: Text) -> Int64:
    """Sums the signatures (sentences,), working out each word's when it is first met."""
    if (known := _SIGNATURES.get(text.vocabulary)) is None:
        known = _SIGNATURES[text.vocabulary] = np.full(len(text.vocabulary), _UNSIGNED)
    new = text.ids[known[text.ids] == _UNSIGNED]
    known[new] = list(map(_signature, text.vocabulary.decode(new)))
    totals: Int64 = np.concatenate(([0], known[text.ids].cumsum()))[text.offsets]
    return totals[1:] - totals[:-1]
