"""A model is both directions' parameters after some iteration, kept as the counts that they come from."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

import numpy as np

from explorer.engine.alignment.compiled.count_table import CountTable
from explorer.engine.alignment.compiled.hmm import CompiledHmm
from explorer.engine.alignment.compiled.ibm import CompiledIbm1, CompiledIbm2
from explorer.engine.alignment.compiled.look_up import RowLoader, WordFactors
from explorer.engine.alignment.models.refinements.refined_m_step import Mixture
from explorer.engine.alignment.settings import AlignmentSettings, Direction, Kind
from explorer.engine.alignment.words import LEVELS, Words, at_ids
from explorer.engine.arrays import Float32, Int32
from explorer.engine.corpus.text import Vocabulary

COMPILED: dict[Kind, type[CompiledIbm1]] = {"ibm1": CompiledIbm1, "ibm2": CompiledIbm2, "hmm": CompiledHmm}


@dataclass(frozen=True, eq=False)
class DirectionCounts:
    """This is what the M-step keeps for one direction."""

    tables: tuple[CountTable, ...]  # of pairs of words, of stems and of roots; only words without back-off
    totals: tuple[Float32, ...]  # (given words or stems,) for each table, before anything was dropped from it
    null_counts: Float32  # (produced words,)
    distortion: Float32  # the HMM's jumps, (JUMP_CLASSES, BUCKETS), or IBM 2's position table
    null_elsewhere: float = 0  # NULL's counts of the words that `Model.for_text` left out


@dataclass(frozen=True, eq=False)
class Model:
    settings: AlignmentSettings
    kind: Kind  # of the E-step that these parameters are for
    words: tuple[Words, Words]
    estimates: tuple[DirectionCounts, DirectionCounts]  # under agreement, their tables are the same
    after_hmm: bool = False  # the counts are an HMM's, so that they can be read as numbers of links

    def __post_init__(self) -> None:
        """Checks that a model from a file fits together, since kernels check no bounds."""
        sizes = [tuple(words.size(level) for words in self.words) for level in range(LEVELS)]
        for direction, each in enumerate(self.estimates):
            longest = max(1, isqrt(2 * len(each.distortion)))
            if not (
                [table.shape for table in each.tables] == sizes
                and all(table.is_sound() for table in each.tables)
                and [len(totals) for totals in each.totals] == [size[direction] for size in sizes]
                and len(each.null_counts) == sizes[0][1 - direction]
                and each.distortion.shape == COMPILED[self.kind].shape(longest)
                and self.words[direction].is_sound()
            ):
                raise ValueError("The parts of the alignment model do not fit together.")

    @property
    def vocabularies(self) -> tuple[Vocabulary, Vocabulary]:
        return self.words[0].vocabulary, self.words[1].vocabulary

    @cached_property
    def mixtures(self) -> list[Mixture]:
        """For each direction, a mixture turns its counts into t."""
        return [
            Mixture(self.settings, *words, own.totals, own.null_counts, self.after_hmm, own.null_elsewhere)
            for words, own in zip((self.words, self.words[::-1]), self.estimates, strict=True)
        ]

    @cached_property
    def factors(self) -> tuple[WordFactors, WordFactors]:
        return WordFactors.of(0, self.mixtures), WordFactors.of(1, self.mixtures)

    def row_loader(self, direction: Direction) -> RowLoader:
        tables = tuple(table.arrays for table in self.estimates[direction].tables)
        scratch = np.zeros((LEVELS, len(self.words[1])), np.float32), np.full(LEVELS, -1, np.int32)
        return RowLoader(tables, self.mixtures[direction].discount, *self.factors, *scratch)

    def compiled(self, direction: Direction) -> CompiledIbm1:
        return COMPILED[self.kind](self.estimates[direction].distortion, self.mixtures[direction])

    @property
    def is_warming_up(self) -> bool:
        return self.kind != self.settings.model

    @property
    def links_one_to_many(self) -> bool:
        """The second pass's network knows only the posteriors of an HMM trained by agreement."""
        return self.settings.one_to_many and self.settings.agreement and self.after_hmm

    @cached_property
    def traits(self) -> list[Float32]:
        """Says how common, rare, often linked and long each word is, and if it is punctuation: (words, 5)."""
        found = []
        for words, mixture in zip(self.words, self.mixtures, strict=True):
            seen, length = np.maximum(words.frequencies, 1), (words.letters != 0).sum(axis=1)
            common, long = np.log1p(2000 * seen / words.usage.tokens) / 5, np.minimum(length / 8, 1)
            is_word = np.strings.isalnum(np.ascontiguousarray(words.letters[:, 0]).view("U1"))
            found.append(np.stack((common, seen**-0.5, mixture.link_rates, long, ~is_word), 1, dtype="f4"))
        return found

    def for_text(self, source: Vocabulary, target: Vocabulary) -> "Model":
        """Gives a model with ids for these words, which says of them what this one would.

        If any is unseen, it keeps only these, so that the time does not grow with the model.
        """
        sides = zip(self.vocabularies, (source, target), strict=True)
        unseen = (word not in old.index for old, new in sides for word in new.words)
        return self._only(source, target) if source and target and any(unseen) else self

    def without_unseen_words(self) -> "Model":
        """Gives the same model for use apart from its corpus, with no word that it was not trained on."""
        seen = (Vocabulary(each.vocabulary.decode(np.flatnonzero(each.frequencies))) for each in self.words)
        return self if all(words.frequencies.all() for words in self.words) else self._only(*seen)

    def excerpt(self, source: Int32, target: Int32) -> "Model":
        """Keeps only the counts of some given words. Whatever it says of those words is exact."""

        def of(direction: Direction, ids: Int32) -> DirectionCounts:
            levels = zip(self.estimates[direction].tables, self.words[direction].levels[:, ids], strict=True)
            tables = (table.where(np.isin(table.ids(direction), own, kind="table")) for table, own in levels)
            return replace(self.estimates[direction], tables=tuple(tables))

        return replace(self, estimates=(of(Direction.FORWARD, source), of(Direction.REVERSE, target)))

    def _only(self, source: Vocabulary, target: Vocabulary) -> "Model":
        (first, rows), (second, columns) = self.words[0].only(source), self.words[1].only(target)
        ids, distinct = (rows, columns), self.estimates[: 2 - self.settings.agreement]
        tables = [tuple(map(CountTable.part, each.tables, *ids)) for each in distinct]

        def of(d: Direction, old: DirectionCounts) -> DirectionCounts:
            null, totals = at_ids(old.null_counts, ids[1 - d][0]), tuple(map(at_ids, old.totals, ids[d]))
            elsewhere = self.mixtures[d].null_total - float(null.sum(dtype=np.float64))
            return DirectionCounts(tables[-d], totals, null, old.distortion, elsewhere)

        forward, reverse = map(of, Direction, self.estimates)
        return replace(self, words=(first, second), estimates=(forward, reverse))
