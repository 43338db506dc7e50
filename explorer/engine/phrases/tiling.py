"""Tilings of sentence pairs with concepts, and the E-step that finds them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64, UInt8, offsets_of
from explorer.engine.corpus.text import Bitext
from explorer.engine.parallel import over_chunks
from explorer.engine.phrases.constraints import LONGEST_SENTENCE, Candidates
from explorer.engine.phrases.tiling_kernels import Workspace, tile_pairs
from explorer.engine.steps import Steps

OFFSETS = np.arange(-LONGEST_SENTENCE, LONGEST_SENTENCE + 1)  # that the distortion has a probability for
_PAIRS_A_CHUNK = 250


@dataclass(frozen=True)
class Concept:
    source: range
    target: range
    probability: float  # t(source, target), or 0 for a filler, which is not a candidate
    share: float  # of the probability of the tilings visited, that of those which hold it


@dataclass(frozen=True, eq=False)
class Tilings:
    """The best tiling of every pair in one E-step."""

    boxes: UInt8  # (concepts, 4) source start, stop, target start, stop
    log_t: Float32  # (concepts,)
    shares: Float32  # (concepts,)
    offsets: Int64  # (pairs + 1,)
    scores: Float64  # (pairs,) log probability, distortion included

    def __getitem__(self, pair: int) -> list[Concept]:
        rows = slice(self.offsets[pair], self.offsets[pair + 1])
        columns = (self.boxes[rows].tolist(), np.exp(self.log_t[rows]).tolist(), self.shares[rows].tolist())
        concepts = sorted(zip(*columns, strict=True))
        return [Concept(range(a, b), range(c, d), t, share) for (a, b, c, d), t, share in concepts]

    @cached_property
    def words(self) -> int:
        return int(self.boxes[:, 1::2].sum(dtype=np.int64) - self.boxes[:, ::2].sum(dtype=np.int64))

    @property
    def log_probability(self) -> float:
        """For each word of both sides."""
        return float(self.scores.sum()) / max(self.words, 1)

    @property
    def mean_length(self) -> float:
        """Of a concept's phrases."""
        return self.words / max(2 * len(self.boxes), 1)


@dataclass(frozen=True, eq=False)
class Expectation:
    tilings: Tilings
    counts: Float32  # (occurrences,)
    distortion_counts: Float64  # (OFFSETS,)


def expect(
    bitext: Bitext, candidates: Candidates, t: Float64, d: Float64, climb: bool, threads: int | None = None
) -> Steps[Expectation]:
    """`t` is (entries,) and `d` is (OFFSETS,). Without `climb`, only the greedy tilings are visited."""
    found, offsets = candidates.found, candidates.offsets
    counts = np.empty(len(found.boxes), np.float32)
    sizes, scores = np.zeros(len(bitext), np.int64), np.zeros(len(bitext))
    with np.errstate(divide="ignore"):
        log_t, log_d = np.log(t), np.log(d)

    def tile(start: int, stop: int) -> tuple[UInt8, Float32, Float32, Float64]:
        rows, local = slice(offsets[start], offsets[stop]), offsets[start : stop + 1] - offsets[start]
        lengths = candidates.lengths[start:stop]
        corners = np.column_stack([text.offsets[start:stop] for text in (bitext.source, bitext.target)])
        boxes = found.boxes[rows] - corners.astype(np.int32).repeat(2, axis=1).repeat(np.diff(local), axis=0)
        w = _workspace(boxes, log_t[found.entries[rows]], log_d, lengths)
        most = int(lengths.min(axis=1).sum())
        concepts, (log_ts, shares) = np.empty((most, 4), np.int32), np.empty((2, most), np.float32)
        n = tile_pairs(
            w, lengths, local, climb, concepts, log_ts, shares, sizes[start:stop], scores[start:stop]
        )
        counts[rows] = w.counts
        return concepts[:n].astype(np.uint8), log_ts[:n], shares[:n], w.d_counts

    parts = yield from over_chunks("Tiling", tile, len(bitext), _PAIRS_A_CHUNK, threads)
    boxes, log_ts, shares, distortion = zip(*parts or [tile(0, 0)], strict=True)
    tilings = Tilings(
        np.concatenate(boxes), np.concatenate(log_ts), np.concatenate(shares), offsets_of(sizes), scores
    )
    return Expectation(tilings, counts, np.sum(distortion, axis=0))


def _workspace(boxes: Int32, log_t: Float64, log_d: Float64, lengths: Int64) -> Workspace:
    n, m = lengths.max(axis=0, initial=1)
    longest = (boxes[:, 1::2] - boxes[:, ::2]).max(initial=1)
    # A cell of the matrix is the corner of at most two breaks, eight new deals and a few merges.
    most_moves = 16 * n * m
    return Workspace(
        boxes=boxes,
        log_t=log_t,
        counts=np.zeros(len(boxes)),
        log_d=log_d,
        d_counts=np.zeros_like(log_d),
        slots=np.full((n, m, longest, longest), -1, np.int32),
        placing=np.zeros((2 * n, m + 1)),
        tiling=np.zeros((2 * n, 4), np.int32),
        kept=np.zeros(n),
        taken=np.zeros((2, max(n, m)), np.bool_),
        alive=np.empty(len(boxes), np.int32),
        merits=np.empty(len(boxes)),
        moves=np.empty((most_moves, 10), np.int32),
        gains=np.empty(most_moves),
    )
