"""Supplies options from a phrase table: the best translations of each phrase in a sentence."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from explorer.engine.arrays import Bool, Float64, Int64, ranges
from explorer.engine.decoding.features import ORIENTATIONS, TRANSLATION, Feature
from explorer.engine.decoding.processing import Analysis, Options, Origin, Source
from explorer.engine.decoding.refinements.reordering import OrientationModel
from explorer.engine.decoding.refinements.source_context import CONTEXT_FEATURES, context_features
from explorer.engine.decoding.refinements.sparse_counts import LOOSE_WORDS, RARITY, discounted_log_scores
from explorer.engine.language_model.kneser_ney import discounts
from explorer.engine.phrases.lexical import NULL
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.phrases.tallies import ORIENTATION_COUNTS
from explorer.engine.steps import Progress, Steps

MOST_TRANSLATIONS = 12  # of one source phrase
_ENOUGH = 20  # seen more than once, for the others to be passed over; at least MOST_TRANSLATIONS
_TASK = "Preparing the phrases"


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Chooses a source phrase's best translations when it is first met, so that no one waits for the rest."""

    table: PhraseTable
    discounts: Float64
    _best: dict[int, Int64] = field(default_factory=dict)  # of each crowded phrase, by its first entry

    def of(self, found: Int64) -> tuple[Int64, Int64]:
        """Takes where the entries of (phrases, 2) start and stop. Gives those kept, and how many of each."""
        sizes = found[:, 1] - found[:, 0]
        crowded = sizes > MOST_TRANSLATIONS
        firsts = found[crowded, 0].tolist()
        if new := [n for n, first in enumerate(firsts) if first not in self._best]:
            self._choose(found[crowded][new])
        sizes = np.minimum(sizes, MOST_TRANSLATIONS)
        entries = ranges(found[:, 0], found[:, 0] + sizes)[0]
        if firsts:
            entries[crowded.repeat(sizes)] = np.concatenate([self._best[first] for first in firsts])
        return entries, sizes

    def _choose(self, found: Int64) -> None:
        entries, offsets = ranges(found[:, 0], found[:, 1])
        phrases = np.arange(len(found)).repeat(np.diff(offsets))
        if self.table.sightings is not None:  # A common phrase has thousands that were seen once.
            is_repeated = self.table.sightings[entries] > 1
            kept = is_repeated | (np.bincount(phrases, is_repeated) < _ENOUGH)[phrases]
            entries, phrases = entries[kept], phrases[kept]
        scores = discounted_log_scores(self.table, entries, self.discounts)
        merits = np.einsum("ef,f->e", scores, [feature.weight for feature in TRANSLATION])
        places = phrases.searchsorted(np.arange(len(found)))[:, None] + np.arange(MOST_TRANSLATIONS)
        best = entries[np.lexsort((-merits, phrases))[places]]  # (phrases, MOST_TRANSLATIONS)
        self._best.update(zip(found[:, 0].tolist(), np.sort(best), strict=True))


@dataclass(frozen=True, eq=False)
class PhraseSource:
    table: PhraseTable
    shortlist: Shortlist
    discounts: Float64  # (4,) taken from a count of 0, 1, 2, and 3 or more
    orientations: OrientationModel | None

    @property
    def features(self) -> tuple[Feature, ...]:
        rare = (RARITY,) if self.table.sightings is not None else ()
        loose = (LOOSE_WORDS,) if self.table.has_links else ()
        context = CONTEXT_FEATURES if self.table.context else ()
        return (*TRANSLATION, *rare, *loose, *(ORIENTATIONS if self.orientations else ()), *context)

    def options(self, analysis: Analysis, known: Bool) -> Options:
        table = self.table
        found = table.spans(table.source.vocabulary.encode(analysis.words))
        starts, extra = np.nonzero(found[..., 1] > found[..., 0])
        entries, kept = self.shortlist.of(found[starts, extra])
        spans = np.repeat(np.column_stack((starts, starts + extra + 1)), kept, axis=0)
        targets = table.side(1, entries)
        columns = [discounted_log_scores(table, entries, self.discounts)]
        counts = None if table.sightings is None else table.sightings[entries]
        if counts is not None:
            columns.append(np.divide(1, counts)[:, None])
        if table.has_links:
            columns.append(table.unlinked_words(entries).astype(np.float64)[:, None])
        if self.orientations:
            columns.append(self.orientations.log_probabilities(entries))
        if table.context:
            columns.append(context_features(table, analysis.words, entries, spans))
        return Options(
            spans.astype(np.int32),
            targets,
            tuple(feature.name for feature in self.features),
            np.hstack(columns, dtype=np.float64),
            lambda n: self._origin(entries.item(n), None if counts is None else counts.item(n)),
        )

    def linked_counts(self) -> dict[str, float]:
        """Counts the links of each source word that has any."""
        if not (links := self.table.link_counts):
            return {}
        linked = (links.words != NULL).all(axis=1)
        counts = np.bincount(links.words[linked, 0], links.counts[linked])
        ids = np.flatnonzero(counts)
        return dict(zip(self.table.source.vocabulary.decode(ids), counts[ids].tolist(), strict=True))

    def _origin(self, entry: int, count: float | None) -> Origin:
        links = partial(self.table.links.__getitem__, entry)
        if count is None:
            return Origin("phrase", "A phrase pair.", entry, links)
        seen = "once" if count == 1 else f"{count:,.0f} times"
        return Origin("phrase", f"A phrase pair seen {seen}.", entry, links)


def phrase_source(table: PhraseTable) -> Steps[PhraseSource]:
    """Prepares a table for decoding."""
    yield Progress(_TASK, 0)
    pairs = table.pair_tallies
    taken = discounts(pairs.sightings.astype(np.int64), pairs.uses)
    orientations = OrientationModel(table) if pairs.rows[:, ORIENTATION_COUNTS].any() else None
    return PhraseSource(table, Shortlist(table, taken), taken, orientations)


def undiscounted(source: Source) -> Source:
    """Gives a phrase source its table's own probabilities, for the same translations."""
    return replace(source, discounts=np.zeros(4)) if isinstance(source, PhraseSource) else source
