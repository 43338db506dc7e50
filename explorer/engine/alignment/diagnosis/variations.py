"""IBM 1 and 2 run here on all the cells of a corpus at once, in the ways that people write them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from explorer.engine.alignment.compiled.ibm import LONGEST_TABLED
from explorer.engine.arrays import Float64, Int64, select_rows
from explorer.engine.corpus.text import Bitext, Text, Vocabulary

NULL_WORD = ""  # No token is empty.


class Way(Enum):
    """These are right ways of writing the models. Each value goes on from "IBM 1 at iteration 3, …"."""

    NULL = "with NULL"
    COMPANIONS = "starting each word's t evenly over the words that it meets"
    EMPTY = "counting the pairs whose source is empty"
    ONE_LENGTH = "with positions a(i | j, l) that leave out the target's length"
    SHARED = f"with neighbouring positions sharing an entry beyond {LONGEST_TABLED} words, as in align"


class Slip(Enum):
    """These are the usual mistakes, the commonest first."""

    REVERSED = "The direction is reversed: this is t(source | target). Swap the two languages."
    CASE = "Case is kept, so that “The” and “the” count as two words. Put the text in lower case."
    TARGET_TOTAL = "The wrong total: a count is divided by the target word's total, not the source word's."
    NO_NORMALISER = "There is no normaliser: a share is t itself, not t over the sum for all its rivals."
    REPEATS = "Repeated words are counted once in a sentence. Each occurrence should count."
    TARGET_REPEATS = "Repeated target words are counted once in a sentence. Each should add a whole count."
    SOURCE_REPEATS = "Repeated source words are counted once in a sentence. Each should get its own share."
    KEPT_COUNTS = "The counts are not reset to 0 between iterations."
    ROW_NORMALISER = "The wrong normaliser: it sums t over the pair's target words, not its source words."
    GRAND_TOTAL = "The wrong total: a count is divided by the sum of all counts, not the source word's."
    FREQUENCY = "The wrong total: a count is divided by the source word's frequency, not by its counts."
    NO_TOTAL = "There is no total: the counts are not divided by the source word's sum of them."
    TARGET_NULL = "NULL is added to the target sentence. Only the source should have it."
    UNSUMMED_NULL = "NULL takes a share, but is left out of the normaliser."
    UNLEARNT_NULL = "NULL is in the normaliser, but its t is never updated."
    GROWING_NULL = "NULL is added to the sentences again in each iteration."
    STALE = "Words that never meet keep their starting t, which should become 0."
    NO_LENGTHS = "The positions a(i | j) ignore the lengths of the sentences."
    ROW_POSITIONS = "The wrong total for positions: a(i | j, l, m) sums to 1 over j, not over i."


Variation = Way | Slip
Recipe = frozenset[Variation]


@dataclass(frozen=True, eq=False)
class Step:
    """This is what one iteration works out. An *entry* is two words that meet in some pair."""

    number: int
    weights: Float64  # (cells,) t, or t × a
    normalisers: Float64  # (cells,)
    shares: Float64  # (cells,)
    counts: Float64  # (entries,)
    totals: Float64  # (entries,)
    t: Float64  # (entries,)


class Run:
    """Lays out a corpus, whose words are as the recipe wants them, for EM by that recipe."""

    def __init__(self, bitext: Bitext, recipe: Recipe) -> None:
        self.recipe, self.is_reversed = recipe, Slip.REVERSED in recipe
        given, produced = (bitext.source, bitext.target)[:: -1 if self.is_reversed else 1]
        self._pairs = np.flatnonzero((produced.lengths > 0) & ((given.lengths > 0) | (Way.EMPTY in recipe)))
        self._given = given = _with_null(given.select(self._pairs), Way.NULL in recipe)
        self._produced = produced = _with_null(produced.select(self._pairs), Slip.TARGET_NULL in recipe)
        self.vocabularies = (given.vocabulary, produced.vocabulary)[:: -1 if self.is_reversed else 1]

        self._owners = np.arange(len(produced)).repeat(produced.lengths)  # each produced token's pair
        self._columns = np.arange(len(self._owners)).repeat(given.lengths[self._owners])  # each cell's token
        keys = given.ids.astype(np.int64)[self._rows] * len(produced.vocabulary) + produced.ids[self._columns]
        self._keys, self.entries = np.unique(keys, return_inverse=True)  # each cell's entry
        self._given_words, self._produced_words = np.divmod(self._keys, len(produced.vocabulary))
        self._is_null = (self._given_words == len(given.vocabulary) - 1)[self.entries]

    @property
    def _rows(self) -> Int64:
        """Finds each cell's given token."""
        return select_rows(self._given.offsets, self._owners)[0]

    def find(self, source: Int64, target: Int64) -> Int64:
        """Finds the entries of some pairs of words, with −1 for those that are unknown or never meet."""
        given, produced = (target, source) if self.is_reversed else (source, target)
        keys = np.where((given < 0) | (produced < 0), -1, given * len(self._produced.vocabulary) + produced)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, places, -1)

    def pair_of(self, cell: int) -> int:
        return int(self._pairs[self._owners[self._columns[cell]]])

    def em(self, warm_up: Step | None = None, positions: bool = False) -> Iterator[Step]:
        """Runs IBM 1 for ever, or with `positions` IBM 2, from the start or from a step of IBM 1."""
        recipe, entries, given = self.recipe, self.entries, self._given_words
        uniform = np.full(len(given), 1 / np.count_nonzero(np.bincount(self._produced.ids)))
        start = 1 / np.bincount(given)[given] if Way.COMPANIONS in recipe else uniform
        t, counts, number = warm_up.t if warm_up else start, np.zeros(len(given)), 0
        a = self._new_positions(None) if positions else 1.0

        rivals, counted = self._rows if Slip.ROW_NORMALISER in recipe else self._columns, np.ones(1)
        if recipe & {Slip.REPEATS, Slip.TARGET_REPEATS} and Slip.ROW_NORMALISER not in recipe:
            rivals = _first_alike(self._produced)[rivals]  # so that they have one count between them
        if recipe & {Slip.REPEATS, Slip.SOURCE_REPEATS}:
            counted = 1.0 * (_first_alike(self._given)[self._rows] == self._rows)
        while True:
            number += 1
            weights = t[entries] * (a * counted)
            if Slip.GROWING_NULL in recipe:
                weights[self._is_null] *= number
            normalisers = _sums(rivals, weights * ~self._is_null if Slip.UNSUMMED_NULL in recipe else weights)
            normalisers = np.ones(len(entries)) if Slip.NO_NORMALISER in recipe else normalisers
            shares = _over(weights, normalisers)
            counts = np.bincount(entries, shares) + counts * (Slip.KEPT_COUNTS in recipe)
            totals = self._totals(counts)
            t = _over(counts, totals)
            if Slip.UNLEARNT_NULL in recipe:
                t = np.where(given == len(self._given.vocabulary) - 1, start, t)
            yield Step(number, weights, normalisers, shares, counts, totals, t)
            a = self._new_positions(shares) if positions else a

    def _totals(self, counts: Float64) -> Float64:
        if Slip.TARGET_TOTAL in self.recipe:
            return _sums(self._produced_words, counts)
        if Slip.FREQUENCY in self.recipe:
            return self._given.frequencies[self._given_words].astype(np.float64)
        if self.recipe & {Slip.GRAND_TOTAL, Slip.NO_TOTAL}:
            return np.full(len(counts), counts.sum() if Slip.GRAND_TOTAL in self.recipe else 1.0)
        return _sums(self._given_words, counts)

    def _new_positions(self, shares: Float64 | None) -> Float64:
        """Estimates each cell's a(i | j, l, m). Without shares, all positions are alike."""
        entries, conditions, sharing = self._positions
        if shares is None:
            return 1 / sharing / _sums(self._columns, 1 / sharing)
        return _over(_sums(entries, shares), _sums(conditions, shares)) / sharing

    @cached_property
    def _positions(self) -> tuple[Int64, Int64, Int64]:
        """Numbers each cell's (i, j, l, m) and its (j, l, m), and counts the positions that share its i."""
        recipe, null, owners = self.recipe, Way.NULL in self.recipe, self._owners[self._columns]
        i = self._rows - self._given.offsets[owners] - null
        j = self._columns - self._produced.offsets[owners]
        length, m = self._given.lengths[owners] - null, self._produced.lengths[owners]
        sharing = np.ones_like(i)
        if Way.SHARED in recipe:
            bins, rows = np.clip(length, 1, LONGEST_TABLED), np.minimum(m, LONGEST_TABLED)
            i, j = ((i + 1) * bins - 1) // np.maximum(length, 1), j * rows // m
            sharing = np.where(self._is_null, 1, (i + 1) * length // bins - i * length // bins)
            length, m = bins, rows
        size = int(max(length.max(), m.max())) + 2
        lengths = (length * size + m * (Way.ONE_LENGTH not in recipe)) * (Slip.NO_LENGTHS not in recipe)
        condition = lengths * size + (i + 1 if Slip.ROW_POSITIONS in recipe else j)
        _, entries = np.unique((lengths * size + j) * size + i, return_inverse=True)
        return entries, np.unique(condition, return_inverse=True)[1], sharing


def _with_null(text: Text, null: bool) -> Text:
    """Makes NULL the vocabulary's last word and, if it is used, each sentence's first."""
    ids = np.insert(text.ids, text.offsets[:-1], len(text.vocabulary)) if null else text.ids
    vocabulary = Vocabulary([*text.vocabulary.words, NULL_WORD])
    return Text(vocabulary, ids, text.offsets + null * np.arange(len(text) + 1))


def _first_alike(text: Text) -> Int64:
    """Finds, for each token, where its word first stands in its sentence."""
    keys = np.arange(len(text)).repeat(text.lengths) * len(text.vocabulary) + text.ids
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return first[alike]


def _sums(groups: Int64, values: Float64) -> Float64:
    """Gives each value the sum of its group."""
    return np.bincount(groups, values).astype(np.float64, copy=False)[groups]


def _over(values: Float64, sums: Float64) -> Float64:
    return np.divide(values, quotients := np.maximum(sums, 1e-100), out=quotients)
