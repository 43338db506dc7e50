"""The corpus is cut into blocks: as many pairs at a time as keep memory small and the look-ups cheap."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.engine.alignment.compiled.count_table import SEGMENT, RowSegments
from explorer.engine.alignment.compiled.lanes import AHEAD, LANES, prefetch
from explorer.engine.alignment.compiled.spelling import compare_tokens
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.memory import block_size
from explorer.engine.alignment.models.refinements import spelling
from explorer.engine.alignment.settings import MAX_LENGTH, Direction
from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Bool, Float32, Int16, Int32, Int64, offsets_of
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.kernels import kernel, uint64
from explorer.engine.parallel import in_parallel

T = TypeVar("T")


class CellValues(NamedTuple):
    """These are one direction's numbers for a block: at first t, which the E-step turns into posteriors."""

    cells: Float32  # (cells + LANES,) with some to spare for the last lanes
    null: Float32  # (produced tokens,)
    offsets: Int64  # (pairs + 1,) where each pair starts in the cells
    given: Int64  # (pairs + 1,) and in the given tokens
    produced: Int64  # (pairs + 1,)
    given_rows: bool  # whether the given words are the rows of a pair's matrix


class LookAlikes(NamedTuple):
    """These are the cells whose two words are spelt alike."""

    cells: Int32  # rising
    kinds: np.ndarray  # (cells,) which two words each has, since few of them differ
    similarities: Float32  # (kinds,)
    bonuses: Float32  # (directions, kinds) what they add to t


@dataclass(frozen=True, eq=False)
class PairBlock:
    """A block's pairs have their (source length, target length) matrices end to end in flat arrays."""

    corpus: Bitext
    pairs: Int64  # rows of the corpus
    words: tuple[Words, Words]
    corrections: tuple[Correction, ...] = ()  # none, or one for each pair, to constrain its counts

    @cached_property
    def sides(self) -> list[Text]:
        both = self.corpus.source, self.corpus.target
        return [Text(text.vocabulary, *copy_rows(text.ids, text.offsets, self.pairs)) for text in both]

    @cached_property
    def offsets(self) -> Int64:
        """Says where each pair's cells start: (pairs + 1,)."""
        return offsets_of(self.sides[0].lengths * self.sides[1].lengths)

    @cached_property
    def segments(self) -> np.ndarray:
        """Finds each source token's target tokens and cells: (source tokens,) of SEGMENT."""
        segments = np.empty(len(self.sides[0].ids), SEGMENT)
        _list_segments(self.sides[0].offsets, self.sides[1].offsets, segments)
        return segments

    @cached_property
    def grouped(self) -> RowSegments:
        """Groups the segments by source word, in the order of `by_stem`."""
        ranks = self.words[0].stem_ranks.take(self.sides[0].ids)
        return RowSegments.of(ranks, self.segments, self.sides[1].ids, len(self.words[0]))

    @cached_property
    def look_alikes(self) -> LookAlikes:
        sides = zip(self.sides, self.words, strict=True)
        source, target = ((text.ids, own.bigrams.take(text.ids), own.letters) for text, own in sides)
        cells, similarities = np.empty(self.offsets[-1], np.int32), np.empty(self.offsets[-1], np.float32)
        cells = cells[: compare_tokens(self.segments, source, target, cells, similarities)].copy()
        ids = self.words_at(self.links_at(cells))
        keys = ids[0].astype(np.int64) << 32 | ids[1]
        _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
        weights = np.array([spelling.weights(self.words[d].frequencies[ids[d][first]]) for d in Direction])
        bonuses = spelling.bonus(weights, similarities[first]).astype(np.float32)
        return LookAlikes(cells, kinds.astype(np.min_scalar_type(len(first))), similarities[first], bonuses)

    def matrices(self, cells: Float32) -> list[Float32]:
        """Gives a view of each pair's part of an array of cells."""
        parts = np.split(cells, self.offsets[1:])[:-1]
        return [part.reshape(rows, -1) for part, rows in zip(parts, self.sides[0].lengths, strict=True)]

    def links_at(self, cells: Int32) -> Links:
        """Turns rising cells into positions in their pairs."""
        links = Links(np.empty((len(cells), 2), np.int16), np.zeros_like(self.offsets))
        _locate_cells(cells, self.offsets, self.sides[1].lengths, links.cells, links.offsets)
        return links

    def words_at(self, links: Links) -> list[Int32]:
        return [text.ids.take(links.tokens(side, text)) for side, text in enumerate(self.sides)]

    def release(self, for_good: bool = False) -> None:
        """Forgets what is quick to find again, and for all blocks would be several times the corpus.

        After the last pass it also forgets the look-alikes, which are slow to find.
        """
        for name in ("sides", "offsets", "segments", "grouped", *(["look_alikes"] if for_good else [])):
            vars(self).pop(name, None)


def over_blocks(work: Callable[[PairBlock], T], blocks: list[PairBlock], threads: int | None) -> Iterator[T]:
    """Yields work(block) in order, and releases each block when its work is done."""

    def visit(block: PairBlock) -> T:
        result = work(block)
        block.release()
        return result

    return in_parallel(visit, blocks, threads)


def usable(bitext: Bitext) -> Bool:
    source, target = bitext.source.lengths, bitext.target.lengths
    return (np.minimum(source, target) > 0) & (np.maximum(source, target) <= MAX_LENGTH)


def blocks_of(
    bitext: Bitext, pairs: Int64, words: tuple[Words, Words], corrections: Sequence[Correction] = ()
) -> list[PairBlock]:
    """Sorts the pairs by shape, so that those which share the HMM's lanes are of about one size.

    The longest need most scratch, so they come first, before results have piled up. Corrected pairs have
    blocks of their own, so that the others pay nothing for them.
    """
    source, target, blocks = bitext.source.lengths, bitext.target.lengths, []
    by_pair, band = {each.pair: each for each in corrections}, source[pairs] // 2
    pairs = pairs[np.lexsort((np.where(band % 2, 1, -1) * target[pairs], -band))]
    for are_corrected in (False, True):
        kept = pairs[np.isin(pairs, list(by_pair)) == are_corrected]
        starts = offsets_of(source[kept] * target[kept])
        cuts = np.flatnonzero(np.diff(starts[:-1] // block_size(int(starts[-1])))) + 1
        for part in filter(len, np.split(kept, cuts)):
            blocks.append(PairBlock(bitext, part, words, tuple(by_pair[n] for n in part if are_corrected)))
    return blocks


def copy_rows(values: np.ndarray, offsets: Int64, rows: Int64) -> tuple[Int32, Int64]:
    """Selects rows of entries of four bytes, with no index for each entry. Gives them with their offsets."""
    starts = offsets[rows]
    places = offsets_of(offsets[rows + 1] - starts)
    _copy_runs(values.ravel().view(np.int32), starts, copy := np.empty(places[-1], np.int32), places)
    return copy, places


@kernel
def _copy_runs(values: Int32, starts: Int64, copy: Int32, places: Int64) -> None:
    for run, start in enumerate(starts):
        for k in range(0, 3 * LANES, LANES):
            prefetch(values, starts[min(run + AHEAD, len(starts) - 1)] + k)
        place = places[run]
        for k in range(places[run + 1] - place):
            copy[uint64(place + k)] = values[uint64(start + k)]


@kernel
def _list_segments(source_offsets: Int64, target_offsets: Int64, segments: np.ndarray) -> None:
    cell = 0
    for pair in range(len(source_offsets) - 1):
        start, length = target_offsets[pair], target_offsets[pair + 1] - target_offsets[pair]
        for segment in segments[source_offsets[pair] : source_offsets[pair + 1]]:
            segment["column"], segment["value"], segment["length"] = start, cell, length
            cell += length


@kernel
def _locate_cells(cells: Int32, cell_offsets: Int64, widths: Int64, links: Int16, offsets: Int64) -> None:
    link = 0
    for pair in range(len(widths)):
        while link < len(cells) and cells[link] < cell_offsets[pair + 1]:
            links[link, 0], links[link, 1] = divmod(cells[link] - cell_offsets[pair], widths[pair])
            link += 1
        offsets[pair + 1] = link
