"""The boxes of a corpus are found, and grouped by the pair of phrases that they hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Bool, Float32, Float64, Int32, blocks, offsets_of
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError
from explorer.engine.parallel import in_parallel
from explorer.engine.phrases.compiled.inventory import number_phrases, reach_of, sorted_by
from explorer.engine.phrases.compiled.kernels import (
    Reaches,
    write_all_boxes,
    write_consistent_boxes,
    write_pair_keys,
)
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.steps import drain

_TOKENS_A_SHARD = 1 << 14  # Its boxes then fit in the processor's cache, unless one word fills it.
_USUAL_ROOM = 20  # boxes for each token, which spares counting them first
_MOST_BOXES = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Some boxes are numbered by their phrase pair, in dictionary order. Its length is that of the pairs."""

    boxes: Int32  # (occurrences, 4) source start, stop, target start, stop; in the order of the corpus
    entries: Int32  # (occurrences,) the number of each one's phrase pair
    sources: Int32  # (entries,) a number for the source phrase, which holds only here
    targets: Int32  # (entries,) that of the target phrase in its inventory
    counts: Float32 | None = None  # (occurrences,) if they do not count once each

    def __len__(self) -> int:
        return len(self.sources)

    @staticmethod
    def of(boxes: Int32, starts: Int32, sources: Int32, targets: Int32) -> "Occurrences":
        """Groups boxes by the two sides' inventories. The source's has a row for each of the `starts`."""
        write_pair_keys(boxes, starts, sources, targets, keys := np.empty(len(boxes), np.int64))
        keys, entries = np.unique(keys, return_inverse=True)
        sources = np.cumsum(np.diff(keys >> 32, prepend=-1) > 0, dtype=np.int32) - 1
        return Occurrences(boxes, entries.astype(np.int32), sources, keys.astype(np.int32))

    def totals(self, weights: ArrayLike = 1.0) -> Float64:
        """Sums the occurrences' weights into (entries,)."""
        totals, each = np.zeros(len(self)), np.broadcast_to(weights, len(self.entries))
        for block in blocks(len(each)):
            np.add.at(totals, self.entries[block], each[block].astype(np.float64))
        return totals

    def keeping(self, kept: Bool, counts: Float32 | None = None) -> "Occurrences":
        """Keeps some entries, which are numbered afresh, with their occurrences and those ones' `counts`."""
        chosen, numbers = kept[self.entries], np.cumsum(kept, dtype=np.int32) - 1
        entries, counts = numbers[self.entries[chosen]], None if counts is None else counts[chosen]
        return Occurrences(self.boxes[chosen], entries, self.sources[kept], self.targets[kept], counts)


def reaches_of(bitext: Bitext, longest: int) -> Reaches:
    return reach_of(bitext.source, longest), reach_of(bitext.target, longest)


@dataclass(frozen=True, eq=False)
class BoxFinder:
    """Finds the boxes within reach: if `linked`, those that hold a link and that no link leaves."""

    links: TokenLinks
    reaches: Reaches
    linked: bool = True

    def count(self, bytes_a_box: int, memory: float) -> int:
        """Counts the boxes, and refuses them if they would not fit in `memory` bytes."""
        starts, no_room = np.arange(len(self.reaches[0]), dtype=np.int32), np.empty((0, 4), np.int32)
        count = sum(in_parallel(lambda block: self._write(starts[block], no_room), blocks(len(starts))))
        if count > (most := min(memory / bytes_a_box, _MOST_BOXES)):
            raise InputError(
                f"This corpus holds {count:,} occurrences of phrase pairs, which would take about "
                f"{count * bytes_a_box / 1e9:.1f} GB of memory. About {most / count:.0%} of them would fit: "
                "use a sample of the corpus, shorter phrases, or in the joint model higher least counts."
            )
        return count

    def starting_at(self, starts: Int32, room: int | None = None) -> Int32:
        """Lists, as (boxes, 4), those that start at some source positions. `room` is a guess at how many."""
        boxes = np.empty((_USUAL_ROOM * len(starts) if room is None else room, 4), np.int32)
        if (size := self._write(starts, boxes)) > len(boxes):
            self._write(starts, boxes := np.empty((size, 4), np.int32))
        return boxes[:size]

    def shards(self, targets: Int32) -> Iterator[Callable[[], Occurrences]]:
        """Takes the target's inventory. Gives the work of each shard, which has all the boxes of some words.

        A shard numbers its own source phrases, which saves the memory of their inventory.
        """
        text = self.links.source.text

        def group(starts: Int32) -> Occurrences:
            sources = drain(number_phrases(text.ids, starts, self.reaches[0][starts]))
            return Occurrences.of(self.starting_at(starts), starts, sources, targets)

        shard_of = (offsets_of(text.frequencies) // _TOKENS_A_SHARD).astype(np.int32)[text.ids]
        sizes = np.bincount(shard_of)
        return (partial(group, s) for s in np.split(sorted_by(shard_of), np.cumsum(sizes[sizes > 0])[:-1]))

    def _write(self, starts: Int32, boxes: Int32) -> int:
        if self.linked:
            return write_consistent_boxes(starts, self.links.ends, self.reaches, self._longest, boxes)
        pairs = self.links.source.text.sentences_of(starts.astype(np.int64))
        return write_all_boxes(starts, pairs, self.links.target.text.offsets, self.reaches, boxes)

    @cached_property
    def _longest(self) -> int:
        return int(self.reaches[1].max(initial=0))
