"""A listing searches, filters and sorts a table of millions of entries."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal
from unicodedata import normalize

import numpy as np

from explorer.engine.arrays import Bool, Float32, Int16, Int32, blocks, offsets_of
from explorer.engine.corpus.search import find_phrase
from explorer.engine.corpus.text import Text
from explorer.engine.phrases.boxes import Phrase
from explorer.engine.phrases.compiled.inventory import dictionary_order, ranks_of, sorted_by, take_inventory
from explorer.engine.phrases.confident import is_word
from explorer.engine.phrases.table import P_TARGET, PhraseTable
from explorer.engine.phrases.tallies import COUNT
from explorer.engine.steps import drain

# A number is a column of the scores. None puts exact matches first, or else phrases, and then goes by count.
SortKey = Literal["source", "target", "count", "confidence"] | int | None


@dataclass(frozen=True)
class EntryFilter:
    # Either phrase holds its side's words, in a row. The last may be unfinished.
    words: tuple[Phrase, Phrase] = ((), ())
    min_length: int = 1  # of the longer phrase
    max_length: int = 0  # 0 for any
    min_count: float = 0.0
    min_probability: float = 0.0  # p(target | source)
    min_confidence: float = 0.0


@dataclass(frozen=True, eq=False)
class TableListing:
    table: PhraseTable
    _orders: dict[tuple[SortKey, bool], Int32] = field(default_factory=dict)

    def rows(
        self, wanted: EntryFilter, key: SortKey, descending: bool, confidences: Float32 | None = None
    ) -> Int32:
        """Lists the entries that pass, in order. Without (entries,) `confidences`, all are as confident."""
        by = ("count", True) if key in (None, "confidence") else (key, descending)
        if (order := self._orders.get(by)) is None:
            self._orders.clear()  # Each takes a quarter of the table's memory.
            order = self._orders[by] = self._order(*by)
        passing, first = self._passing(wanted), self._are_phrases
        if confidences is not None:
            passing &= confidences >= np.float32(wanted.min_confidence)
        if any(wanted.words):
            holds, first = self._matching(wanted.words)
            passing &= holds
        rows = order[passing[order]]
        if key == "confidence" and confidences is not None:
            return rows[_order_of(confidences[rows], descending)]
        return np.concatenate((rows[first[rows]], rows[~first[rows]])) if key is None else rows

    def _passing(self, wanted: EntryFilter) -> Bool:
        table, passing = self.table, np.ones(len(self.table), np.bool_)
        if wanted.min_length > 1 or wanted.max_length:
            lengths = np.maximum(*table.lengths.T)
            passing &= (lengths >= wanted.min_length) & (lengths <= (wanted.max_length or table.longest))
        if wanted.min_count:
            passing &= table.counts >= wanted.min_count
        if wanted.min_probability:
            passing &= self._probabilities >= wanted.min_probability
        return passing

    def _matching(self, phrases: tuple[Phrase, Phrase]) -> tuple[Bool, Bool]:
        """Marks the (entries,) that hold the words on either side, and those that have no others there."""
        table, (holds, is_exact) = self.table, np.zeros((2, len(self.table)), np.bool_)
        for side, (text, words) in enumerate(zip((table.source, table.target), phrases, strict=True)):
            if words:
                lengths = table.lengths[:, side]
                here = _words_to_hold(text, words, table.longest)[table.starts[:, side]] <= lengths
                holds |= here
                is_exact |= here & (lengths == len(words))
        return holds, is_exact

    @cached_property
    def _are_phrases(self) -> Bool:
        """Marks the (entries,) that have several words on both sides, and no punctuation."""
        table, marked = self.table, np.ones(len(self.table), np.bool_)
        for side, text in enumerate((table.source, table.target)):
            is_mark = np.array([not is_word(word) for word in text.vocabulary.words], np.bool_)
            marks_before = offsets_of(is_mark[text.ids]).astype(np.uint8)  # Only differences matter.
            for block in blocks(len(table)):
                starts, lengths = table.starts[block, side], table.lengths[block, side]
                marked[block] &= (lengths > 1) & (marks_before[starts + lengths] == marks_before[starts])
        return marked

    @cached_property
    def _probabilities(self) -> Float32:
        return np.asarray(self.table.score(P_TARGET))

    def _order(self, key: SortKey, descending: bool) -> Int32:
        if key == "count":  # There are so few that one pass sorts them.
            counts, numbers = self.table.pair_tallies.rows[:, COUNT], self.table.pair_tallies.numbers
            ranks = np.unique(-counts if descending else counts, return_inverse=True)[1]
            return sorted_by(ranks.astype(np.int32)[numbers])
        if isinstance(key, int):
            scores = self._probabilities if key == P_TARGET else np.asarray(self.table.score(key))
            return _order_of(scores, descending)
        return _order_of(_alphabetical_ranks(self.table, int(key == "target")), descending)


def _words_to_hold(text: Text, words: tuple[str, ...], longest: int) -> Int16:
    """Gives, for (tokens,), how long a phrase from there must be to hold the words, or else too long."""
    needed = np.full(len(text.ids), longest + 1, np.int16)
    found = find_phrase(text, words, open_ended=True)[1]
    for before in reversed(range(longest - len(words) + 1)):
        needed[found[found >= before] - before] = before + len(words)
    return needed


def _order_of(values: Float32 | Int32, descending: bool) -> Int32:
    """Positive numbers sort as their bits do, which takes two passes of a counting sort."""
    bits = ~values.view(np.int32) if descending else values.view(np.int32)
    return sorted_by(bits >> 16 & 0xFFFF, sorted_by(bits & 0xFFFF))


def _alphabetical_ranks(table: PhraseTable, side: int) -> Int32:
    """Ranks each entry's phrase. Accents are taken apart, so that é sorts between e and f."""
    text, starts = table.target if side else table.source, table.starts[:, side]
    spellings = [normalize("NFD", word) for word in text.vocabulary.words]
    ranks = ranks_of(np.array(sorted(range(len(spellings)), key=spellings.__getitem__), np.int32))
    text = replace(text, ids=ranks[text.ids])
    if table.given:
        order = drain(dictionary_order(text.ids, text.offsets[:-1], text.lengths))
        return ranks_of(order).repeat(text.lengths)[starts]
    return drain(take_inventory(text, table.longest))[starts, table.lengths[:, side] - 1]
