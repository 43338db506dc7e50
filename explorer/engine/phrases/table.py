"""A phrase table holds scored phrase pairs, whichever model made it.

An entry is no more than its best box in the corpus, and three tallies. Its words, links and scores follow.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.arrays import Bool, Float32, Int32, Int64, UInt8, blocks, ranges
from explorer.engine.corpus.text import Text
from explorer.engine.phrases.compiled.kernels import find_spans
from explorer.engine.phrases.context.network import ContextModel
from explorer.engine.phrases.lexical import NULL, LinkCounts, WordWeight
from explorer.engine.phrases.tallies import Tallies

# The columns of the scores, in Moses's order. P_SOURCE is p(source | target).
P_SOURCE, LEX_SOURCE, P_TARGET, LEX_TARGET = range(4)
SMALLEST_SCORE = 1e-37  # still a normal float32, so that every logarithm is finite


@dataclass(frozen=True, eq=False)
class PerEntry:
    """A phrase table's column is worked out when indexed, like an array. `np.asarray` makes it whole."""

    size: int
    rows: Callable[[Int64], NDArray[Any]]

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        chosen, *within = index if isinstance(index, tuple) else (index,)
        entries = np.arange(*chosen.indices(self.size)) if isinstance(chosen, slice) else np.asarray(chosen)
        entries = np.flatnonzero(entries) if entries.dtype == bool else entries.astype(np.int64, copy=False)
        parts = [self.rows(entries.ravel()[block])[:, *within] for block in blocks(entries.size or 1)]
        values = np.concatenate(parts) if parts[1:] else parts[0]
        return values.reshape(entries.shape + values.shape[1:])[()]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)


@dataclass(frozen=True, eq=False)
class EntryLinks:
    """These are the links within each entry, which are read as `Links` are."""

    rows: Callable[[Int64], Links]

    def __getitem__(self, entry: int) -> list[Cell]:
        return self.select([entry])[0]

    def select(self, entries: ArrayLike) -> Links:
        return self.rows(np.asarray(entries, np.int64))


@dataclass(frozen=True, eq=False)
class CorpusLinks:
    """These are the links of the corpus that a table was made from."""

    links: Links
    # For each side, (tokens,) the logarithm of each word's factor in a lexical weight. No link leaves a
    # phrase pair, so a word has the same factor in every pair that holds it. Empty without lexical weights.
    log_factors: tuple[Float32, ...]
    unlinked_before: tuple[UInt8, ...]  # for each side, (tokens + 1,) a running count, which wraps round


@dataclass(frozen=True, eq=False)
class GivenColumns:
    """These are stored for each entry of a table that came without its corpus."""

    scores: Float32  # (entries, 4)
    links: Links
    examples: Int32 | None  # (entries, 3)


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """Entries are sorted by the word ids of their source phrase, and then of their target phrase."""

    source: Text  # in which the phrases lie: a side of the corpus, or the given phrases, one to a sentence
    target: Text
    starts: Int32  # (entries, 2) of the source and the target phrase, in those texts' tokens
    lengths: UInt8  # (entries, 2)
    pair_tallies: Tallies  # The joint model's counts are fractional.
    source_tallies: Tallies  # of all the pairs with an entry's source phrase
    target_tallies: Tallies
    corpus: CorpusLinks | None  # A table has this or the next.
    given: GivenColumns | None
    link_counts: LinkCounts | None  # of the words in the corpus; an imported table has none
    lexical: bool  # the lexical weights were computed from those
    context: ContextModel | None = None  # learnt from the links of `corpus`

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def counts(self) -> Float32:
        """Gives (entries,) what the probabilities were computed from."""
        return self.pair_tallies.counts(slice(None))

    @property
    def source_counts(self) -> PerEntry:
        return PerEntry(len(self), self.source_tallies.counts)

    @property
    def target_counts(self) -> PerEntry:
        return PerEntry(len(self), self.target_tallies.counts)

    @cached_property
    def sightings(self) -> PerEntry | None:
        """Gives (entries,) how many allowed boxes hold each pair, which says how far to trust it."""
        tallies = self.pair_tallies
        known = (tallies.sightings >= 1).all()
        return PerEntry(len(self), lambda e: tallies.sightings[tallies.numbers[e]]) if known else None

    @property
    def scores(self) -> PerEntry:
        """Gives (entries, 4)."""
        return PerEntry(len(self), lambda e: np.column_stack([self._score(n, e) for n in range(4)]))

    def score(self, column: int) -> PerEntry:
        """Gives (entries,) one of the scores, without working out the others."""
        return PerEntry(len(self), partial(self._score, column))

    @property
    def links(self) -> EntryLinks:
        return EntryLinks(self.given.links.select if self.given else self._links)

    @property
    def examples(self) -> PerEntry:
        """Gives (entries, 3) pair, source start and target start of the occurrence with those links."""
        return PerEntry(len(self), self._examples)

    @property
    def has_examples(self) -> bool:
        """Says whether entries point into the corpus. Those of an imported table do not."""
        return self.given is None or self.given.examples is not None

    @property
    def has_links(self) -> bool:
        return any(part and len(part.links.cells) for part in (self.given, self.corpus))

    @cached_property
    def longest(self) -> int:
        """No phrase has more words than this."""
        return int(self.lengths.max(initial=1))

    def side(self, side: int, entries: ArrayLike) -> Text:
        """Gives the source (0) or target (1) phrases of some entries, one to a sentence."""
        text = self.target if side else self.source
        positions, offsets = self._positions(side, np.asarray(entries, np.int64))
        return Text(text.vocabulary, text.ids[positions], offsets)

    def unlinked_words(self, entries: Int64) -> Int64:
        """Counts the words, on both sides, that have no link within each of some entries."""
        lengths = self.lengths.take(entries, axis=0)
        if not self.corpus:
            links = self.links.select(entries)
            linked = np.zeros((len(links), 2, links.cells.max(initial=0) + 1), np.bool_)
            linked[links.pairs[:, None], (0, 1), links.cells] = True
            return np.asarray(lengths.sum(axis=1, dtype=np.int64) - linked.sum(axis=(1, 2)))
        starts = self.starts.take(entries, axis=0)
        sides = zip(self.corpus.unlinked_before, starts.T, (starts + lengths).T, strict=True)
        source, target = (before[stop] - before[start] for before, start, stop in sides)
        return np.asarray(np.add(source, target, dtype=np.int64))

    def phrases(self, entry: int) -> tuple[Int32, Int32]:
        (i, j), (n, m) = self.starts[entry].tolist(), self.lengths[entry].tolist()
        return self.source.ids[i : i + n], self.target.ids[j : j + m]

    def words(self, entry: int) -> tuple[list[str], list[str]]:
        source, target = self.phrases(entry)
        return self.source.vocabulary.decode(source), self.target.vocabulary.decode(target)

    def word_weight(self, side: int, word: str, given: str | None) -> WordWeight:
        """This is the `LinkRatio` of the corpus that the table was made from."""
        assert self.link_counts
        indexes = self.source.vocabulary.index, self.target.vocabulary.index
        own, other = indexes[side][word], NULL if given is None else indexes[1 - side][given]
        links, total = self.link_counts.between(side, own, other), self.link_counts.total(side, other)
        return WordWeight(given, int(links), int(total))

    def spans(self, sentence: Int32) -> Int64:
        """Finds, as (words, longest, 2), the first and stop entry of the n + 1 words at each position."""
        spans = np.zeros((len(sentence), self.longest, 2), np.int64)
        words = np.ascontiguousarray(sentence, np.int32)
        find_spans(self.source.ids, self.starts, self.lengths, words, spans)
        return spans

    def entries_of(self, source: Sequence[str]) -> range:
        return self._narrowed(range(len(self)), 0, self.source.vocabulary.encode(source))

    def find(self, source: Sequence[str], target: Sequence[str]) -> int | None:
        entries = self._narrowed(self.entries_of(source), 1, self.target.vocabulary.encode(target))
        return entries[0] if entries else None

    def _narrowed(self, entries: range, side: int, phrase: Int32) -> range:
        """Bisects without the kernel, which the window might have to wait for while it compiles."""
        first, stop = (
            bisect(entries, phrase.tolist(), key=lambda entry: self.phrases(entry)[side].tolist())
            for bisect in (bisect_left, bisect_right)
        )
        return entries[first:stop]

    def _positions(self, side: int, entries: Int64) -> tuple[Int64, Int64]:
        starts = self.starts[:, side][entries].astype(np.int64)
        return ranges(starts, starts + self.lengths[:, side][entries])

    def _score(self, column: int, entries: Int64) -> Float32:
        if self.given:
            return np.asarray(self.given.scores[entries, column])
        if column in (P_SOURCE, P_TARGET):
            whole = self.target_tallies if column == P_SOURCE else self.source_tallies
            return self.pair_tallies.counts(entries) / whole.counts(entries)
        if not (self.corpus and self.lexical):
            return np.ones(len(entries), np.float32)
        side = int(column == LEX_TARGET)
        positions, offsets = self._positions(side, entries)
        logarithms = np.add.reduceat(self.corpus.log_factors[side][positions], offsets[:-1], dtype=np.float64)
        return np.asarray(np.maximum(np.exp(logarithms), SMALLEST_SCORE), np.float32)

    def _examples(self, entries: Int64) -> Int32:
        if self.given:
            examples = self.given.examples
            return np.full((len(entries), 3), -1, np.int32) if examples is None else examples[entries]
        i, j = self.starts.take(entries, axis=0).T
        pairs = self.source.sentences_of(i.astype(np.int64))
        within = i - self.source.offsets[pairs], j - self.target.offsets[pairs]
        return np.stack((pairs, *within), axis=1, dtype=np.int32)

    def _links(self, entries: Int64) -> Links:
        assert self.corpus
        examples = self._examples(entries)
        around = self.corpus.links.select(examples[:, 0])
        cells = around.cells - examples[:, 1:].astype(np.int16).repeat(around.lengths, axis=0)
        # As unsigned numbers, the positions before a box lie beyond it too.
        inside: Bool = cells.view(np.uint16) < self.lengths[entries].repeat(around.lengths, axis=0)
        return Links(cells, around.offsets).where(inside[:, 0] & inside[:, 1])
