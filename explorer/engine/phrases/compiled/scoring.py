"""The counted boxes of a corpus become a table: each pair's best box, and the tallies behind its scores."""

from collections.abc import Callable, Iterable

import numpy as np

from explorer.engine.arrays import Float32, Int32, Int64, offsets_of
from explorer.engine.parallel import in_parallel, over_chunks
from explorer.engine.phrases.compiled.kernels import add_tallies, tally_boxes, weigh_boxes
from explorer.engine.phrases.compiled.occurrences import Occurrences
from explorer.engine.phrases.compiled.token_links import LinkedText, TokenLinks
from explorer.engine.phrases.lexical import NULL, LinkCounts, word_pair_keys
from explorer.engine.phrases.table import CorpusLinks, PhraseTable
from explorer.engine.phrases.tallies import COUNT, TALLY_WIDTH, Tallies
from explorer.engine.steps import Progress, Steps, as_part, drain

_TASK = "Scoring phrase pairs"
_PASSES = 16  # over the entries, to add up one side's tallies; fewer would take more memory
_FEWEST_PHRASES = 1 << 18  # in a pass


def score_phrases(
    links: TokenLinks, shards: Iterable[Callable[[], Occurrences]], boxes: int, lexical: bool = True
) -> Steps[PhraseTable]:
    """Does what `score_boxes` does for so many `boxes`, which come in shards, by their source phrases."""
    yield Progress(_TASK, 0)
    link_counts, source, target = count_links(links), links.source, links.target
    factors = tuple(in_parallel(lambda side: log_factors(links, link_counts, side), range(2 * lexical)))
    around = source.neighbours, target.neighbours, target.ends

    def score(shard: Callable[[], Occurrences]) -> tuple[Occurrences, Int32, Tallies, Tallies]:
        """Finds each pair's best-linked box, as (4, entries), its tally, and that of its source phrase."""
        found = shard()
        merits = np.ones(len(found.boxes), np.float32) if found.counts is None else found.counts.copy()
        if factors:
            weigh_boxes(found.boxes, factors[0], factors[1], merits)
        rows, best = np.zeros((len(found), TALLY_WIDTH), np.float32), np.empty(len(found), np.int32)
        tally_boxes(found.boxes, found.entries, merits, around, rows, best)
        if found.counts is not None:
            rows[:, COUNT] = found.totals(found.counts)
        pairs = Tallies.of(rows)
        return found, found.boxes.take(best, axis=0).T, pairs, drain(_margins(found.sources, pairs))

    # Room for the worst case costs nothing until it is touched, and is given back.
    starts, lengths = np.empty((boxes, 2), np.int32), np.empty((boxes, 2), np.uint8)
    targets, by_pair, by_source, size, done = np.empty(boxes, np.int32), [], [], 0, 0
    for found, edges, pairs, sources in in_parallel(score, shards):
        rows, size, done = slice(size, size + len(found)), size + len(found), done + len(found.boxes)
        starts[rows], lengths[rows], targets[rows] = edges[::2].T, (edges[1::2] - edges[::2]).T, found.targets
        by_pair.append(pairs)
        by_source.append(sources)
        yield Progress(_TASK, 0.8 * done / max(boxes, 1))
    for array in (starts, lengths):
        array.resize((size, 2), refcheck=False)
    pairs, sources = Tallies.joined(by_pair), Tallies.joined(by_source)
    del by_pair, by_source
    tallies = pairs, sources, (yield from as_part(_margins(targets[:size], pairs), _TASK, 0.8, 1))
    unlinked = tuple(offsets_of(ends[:-1, 1] < 0).astype(np.uint8) for ends in links.ends)
    texts, corpus = (source.text, target.text), CorpusLinks(links.links, factors, unlinked)
    return PhraseTable(*texts, starts, lengths, *tallies, corpus, None, link_counts, lexical)


def _margins(phrases: Int32, pairs: Tallies) -> Steps[Tallies]:
    """Gives each of the (entries,) the sum of the tallies of all that have its phrase."""
    size, numbers = int(phrases.max(initial=0)) + 1, pairs.numbers.astype(np.int32)

    def add_up(first: int, stop: int) -> Tallies:
        sums = np.zeros((stop - first, TALLY_WIDTH))
        add_tallies(phrases, numbers, pairs.rows, first, sums)
        return Tallies.of(sums.astype(np.float32))

    step = max(size // _PASSES + 1, _FEWEST_PHRASES)
    parts = yield from over_chunks(_TASK, add_up, size, step, threads=2)  # Each holds a pass's sums.
    by_phrase = Tallies.joined(parts)
    return Tallies(by_phrase.numbers[phrases], by_phrase.rows)


def count_links(links: TokenLinks) -> LinkCounts:
    source, target = links.source, links.target
    keys = (
        word_pair_keys(source.text.ids[source.positions], target.text.ids[target.positions]),
        word_pair_keys(source.text.ids[_unlinked(links, source)], NULL),
        word_pair_keys(NULL, target.text.ids[_unlinked(links, target)]),
    )
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return LinkCounts(np.column_stack(np.divmod(distinct, 1 << 32)).astype(np.int32) - 1, counts)


def log_factors(links: TokenLinks, counts: LinkCounts, side: int) -> Float32:
    """Gives (tokens,) the logarithms of one side's words' factors, from which all lexical weights come."""
    own, other = (links.target, links.source) if side else (links.source, links.target)
    words, size = own.text.ids, len(own.text.ids)
    weights = counts.weight(side, words[own.positions], other.text.ids[own.partners])
    partners = np.bincount(own.positions, minlength=size)
    factors = np.where(partners, np.bincount(own.positions, weights, size) / np.maximum(partners, 1), 1.0)
    unlinked = _unlinked(links, own)
    factors[unlinked] = counts.weight(side, words[unlinked], np.full(len(unlinked), NULL))
    return np.log(factors).astype(np.float32)


def _unlinked(links: TokenLinks, side: LinkedText) -> Int64:
    """Finds the words that count as linked to NULL: the unlinked ones of pairs that have any link."""
    return np.flatnonzero((side.ends[:-1, 1] < 0) & (links.links.lengths > 0).repeat(side.text.lengths))
