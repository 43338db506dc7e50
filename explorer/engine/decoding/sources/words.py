"""Supplies options for single words: their translations, leaving them out, and words to put in."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.lexicon import word_table
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64, offsets_of, select_rows
from explorer.engine.corpus.text import UNKNOWN, Text, Vocabulary
from explorer.engine.decoding.features import LEXICAL_SOURCE, LEXICAL_TARGET, UNLINKED, Feature, reweighted
from explorer.engine.decoding.processing import Analysis, Options, Origin
from explorer.engine.phrases.lexical import NULL, LinkCounts
from explorer.engine.phrases.table import PhraseTable

MOST_TRANSLATIONS = 20
MOST_INSERTIONS = 12
LEAST_T = 1e-4
_FEATURES = (LEXICAL_SOURCE, LEXICAL_TARGET, UNLINKED)
# Without phrase scores and lexicalised reordering beside them, the other features must weigh differently.
_ALONE = reweighted({"lexical_source": 0.45, "lexical_target": 0.45, "unlinked": 0.35})
_ALONE += reweighted({"distortion": 0.35, "phrases": 0.5, "deletions": -3.5})
_DELETION = Origin("deletion", "This word often has no link in the training text.")
_INSERTION = Origin("insertion", "One of the words that most often have no link in the training text.")


@dataclass(frozen=True, eq=False)
class WordSource:
    source: Vocabulary
    target: Vocabulary
    offsets: Int64  # (source words + 1,) into the translations
    translations: Int32
    probabilities: Float32  # (translations, 2): t(source | target), t(target | source)
    unlinked: Float32  # (source words,) p(no link | word)
    insertions: Int32  # target words
    insertion_probabilities: Float32  # t(word | NULL)
    backs_up_phrases: bool = False
    # EM's expected count of each source word and of each target word, as the given one. Format 1 lacks them.
    totals: tuple[Float32, ...] | None = None

    @property
    def features(self) -> tuple[Feature, ...]:
        return _FEATURES if self.backs_up_phrases else _ALONE

    def options(self, analysis: Analysis, known: Bool) -> Options:
        """Translates only what earlier sources do not. A word that nothing translates is never deleted."""
        ids = self.source.encode(analysis.words)
        lacking = np.flatnonzero((ids != UNKNOWN) & ~known)
        entries, offsets = select_rows(self.offsets, ids[lacking])
        translated = np.repeat(lacking, np.diff(offsets))
        deletable = known & (ids != UNKNOWN)
        deletable[translated] = True
        deleted = np.flatnonzero(deletable)

        sizes = len(entries), len(deleted), len(self.insertions)
        starts = np.concatenate((translated, deleted, np.zeros(sizes[2], np.int64)))
        spans = np.column_stack((starts, starts + np.repeat([1, 1, 0], sizes))).astype(np.int32)
        words = np.concatenate((self.translations[entries], self.insertions))
        features = np.zeros((len(spans), 3))
        features[: sizes[0], :2] = np.log(self.probabilities[entries])
        unlinked = np.concatenate((self.unlinked[ids[deleted]], self.insertion_probabilities))
        features[sizes[0] :, 2] = np.log(unlinked)

        def origin(n: int) -> Origin:
            if n >= sizes[0]:
                return _DELETION if n < sizes[0] + sizes[1] else _INSERTION
            return Origin("word", f"From the word table, with t = {self.probabilities[entries[n], 1]:.3g}.")

        targets = Text(self.target, words, offsets_of(np.repeat([1, 0, 1], sizes)))
        return Options(spans, targets, tuple(feature.name for feature in _FEATURES), features, origin)


def _word_source(
    vocabularies: tuple[Vocabulary, Vocabulary],
    pairs: Int32,
    probabilities: Float64,
    unlinked: Float64,
    null: Float64,
) -> WordSource:
    """Keeps the best of word pairs (pairs, 2) and of the target words, whose t(word | NULL) is `null`."""
    falling = np.lexsort((-probabilities[:, 1] * np.sqrt(probabilities[:, 0]), pairs[:, 0]))
    sizes = np.bincount(pairs[:, 0], minlength=len(vocabularies[0]))
    kept = falling[np.arange(len(pairs)) - offsets_of(sizes)[pairs[falling, 0]] < MOST_TRANSLATIONS]
    insertions = np.argsort(-null, kind="stable")[: min(MOST_INSERTIONS, np.count_nonzero(null))]
    return WordSource(
        *vocabularies,
        offsets_of(np.minimum(sizes, MOST_TRANSLATIONS)),
        pairs[kept, 1],
        probabilities[kept].astype(np.float32),
        unlinked.astype(np.float32),
        insertions.astype(np.int32),
        null[insertions].astype(np.float32),
    )


def linked_words(table: PhraseTable, links: LinkCounts) -> WordSource:
    """Makes a word table from a phrase table's links, for words that have no phrase of their own."""
    source, target = links.words.T
    size = len(table.source.vocabulary)
    linked = (source != NULL) & (target != NULL)
    totals = np.column_stack((links.total(0, target), links.total(1, source)))
    probabilities = links.counts[:, None] / totals
    null = np.zeros(len(table.target.vocabulary))
    null[target[source == NULL]] = probabilities[source == NULL, 1]
    dropped = np.bincount(source[target == NULL], links.counts[target == NULL], size)
    seen = np.bincount(source[source != NULL], links.counts[source != NULL], size)
    vocabularies, unlinked = (table.source.vocabulary, table.target.vocabulary), _share(dropped, seen)
    words = _word_source(vocabularies, links.words[linked], probabilities[linked], unlinked, null)
    return replace(words, backs_up_phrases=True)


def aligned_words(alignment: Alignment, source: Text) -> WordSource:
    """Joins the two word tables of an alignment model, which was trained on this source text."""
    model = alignment.model
    forward, reverse = (word_table(model, direction, LEAST_T) for direction in Direction)
    sources, targets = (np.arange(len(t.offsets) - 1).repeat(np.diff(t.offsets)) for t in (forward, reverse))
    size = len(model.vocabularies[1])
    keys = sources * size + forward.words, reverse.words.astype(np.int64) * size + targets
    _, in_forward, in_reverse = np.intersect1d(*keys, assume_unique=True, return_indices=True)
    backward = np.full(len(sources), LEAST_T)
    backward[in_forward] = reverse.probabilities[in_reverse]

    links = alignment.forward
    linked = np.zeros(len(source.ids), bool)
    linked[source.offsets[links.pairs] + links.cells[:, 0]] = True
    used = np.repeat(alignment.used, source.lengths)
    dropped, seen = (np.bincount(source.ids, at, len(source.vocabulary)) for at in (used & ~linked, used))
    pairs = np.column_stack((sources, forward.words)).astype(np.int32)
    probabilities = np.column_stack((backward, forward.probabilities))
    null = forward.null.astype(np.float64)
    words = _word_source(model.vocabularies, pairs, probabilities, _share(dropped, seen), null)
    tables = enumerate(model.estimates[direction].tables[0] for direction in Direction)
    totals = (np.bincount(table.ids(side), table.counts, table.shape[side]) for side, table in tables)
    return replace(words, totals=tuple(each.astype(np.float32) for each in totals))


def _share(dropped: ArrayLike, seen: ArrayLike) -> Float64:
    """Estimates p(no link | word), so that no word is safe from deletion and no rare one goes lightly."""
    return np.asarray(np.add(dropped, 0.05) / np.add(seen, 5), np.float64)
