"""The E-step of a corpus hands chunks of sentence pairs to the tiling kernel."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64, offsets_of
from explorer.engine.parallel import in_parallel
from explorer.engine.phrases.boxes import PhraseBox
from explorer.engine.phrases.compiled.candidates import Candidates
from explorer.engine.phrases.compiled.tiling_kernels import Chunk, Moves, Scores, Scratch, Summits, tile_pairs
from explorer.engine.phrases.joint.distortion import DistortionTable
from explorer.engine.phrases.joint.history import Tilings
from explorer.engine.phrases.joint.tiling import TilingModel
from explorer.engine.steps import Progress, Steps

_PAIRS_A_CHUNK = 250


@dataclass(frozen=True, eq=False)
class JointParameters:
    """One E-step tiles the corpus under these t and d."""

    candidates: Candidates
    log_t: Float64  # (entries,)
    distortion: DistortionTable

    def of_pair(self, pair: int) -> TilingModel:
        """Gives one sentence pair's part, for the plain E-step."""
        boxes, log_t = self.of_pairs(pair, pair + 1)
        spans = (PhraseBox.of(*edges) for edges in boxes.tolist())
        n, m = self.candidates.lengths[pair].tolist()
        return TilingModel((n, m), dict(zip(spans, log_t.tolist(), strict=True)), self.distortion)

    def of_pairs(self, start: int, stop: int) -> tuple[Int32, Float64]:
        """Gives some pairs' (candidates, 4) boxes, each within its own pair, and their log t."""
        found, offsets = self.candidates.found, self.candidates.offsets[start : stop + 1]
        rows, corners = slice(offsets[0], offsets[-1]), self.candidates.corners[start:stop]
        boxes = found.boxes[rows] - corners.repeat(2, axis=1).repeat(np.diff(offsets), axis=0)
        return boxes, self.log_t[found.entries[rows]]


def corpus_e_step(parameters: JointParameters, climbing: bool) -> Steps[tuple[Tilings, Float32, Float64]]:
    """Does what `e_step` does for every pair. Gives the tilings, (occurrences,) counts, and those of d."""
    candidates, distortion = parameters.candidates, parameters.distortion
    offsets, pairs = candidates.offsets, len(candidates.lengths)
    counts, position_counts = np.empty(offsets[-1], np.float32), np.zeros_like(distortion.d)
    sizes, scores = np.zeros(pairs, np.int64), np.zeros(pairs)

    def tile(start: int) -> tuple[Summits, Float64]:
        stop = min(start + _PAIRS_A_CHUNK, pairs)
        lengths, (boxes, log_t) = candidates.lengths[start:stop], parameters.of_pairs(start, stop)
        own = offsets[start : stop + 1] - offsets[start]
        box_counts, d_counts = np.zeros(len(boxes)), np.zeros_like(distortion.d)
        model = Chunk(
            lengths, own, boxes, distortion.log_d, distortion.diagonal, climbing, box_counts, d_counts
        )
        most = int(lengths.min(axis=1).sum())
        concepts, (log_ts, shares) = np.empty((most, 4), np.uint8), np.empty((2, most), np.float32)
        best = Summits(concepts, log_ts, shares, sizes[start:stop], scores[start:stop])
        n = tile_pairs(model, *_room(boxes, log_t, lengths), best)
        counts[offsets[start] : offsets[stop]] = box_counts
        return best._replace(boxes=concepts[:n], log_t=log_ts[:n], shares=shares[:n]), d_counts

    parts, starts = [], range(0, max(pairs, 1), _PAIRS_A_CHUNK)
    for best, d_counts in in_parallel(tile, starts):
        parts.append(best)
        position_counts += d_counts
        yield Progress("Tiling", len(parts) / len(starts))
    boxes, log_t, shares, _, _ = map(np.concatenate, zip(*parts, strict=True))
    return Tilings(boxes, log_t, shares, offsets_of(sizes), scores), counts, position_counts


def _room(boxes: Int32, log_t: Float64, lengths: Int64) -> tuple[Scores, Scratch, Moves]:
    """Allocates what the kernel needs for the largest of these pairs."""
    n, m = lengths.max(axis=0, initial=1)
    longest = (boxes[:, 1::2] - boxes[:, ::2]).max(initial=1)
    tables = Scores(log_t, np.full((n, m, longest, longest), -1, np.int32), np.zeros((2 * n, m + 1)))
    scratch = Scratch(
        tiling=np.zeros((2 * n, 4), np.int32),
        scores=np.zeros(n),
        weights=np.zeros(n),
        changed=np.zeros(n, np.bool_),
        covered=np.zeros((2, max(n, m)), np.bool_),
        alive=np.empty(len(boxes), np.int32),
        merits=np.empty(len(boxes)),
    )
    # A cell of the matrix is the corner of at most two breaks, eight new deals and a few merges.
    most = 16 * n * m
    moves = Moves(np.empty((most, 2), np.int32), np.empty((2 * most, 4), np.int32), np.empty(most))
    return tables, scratch, moves
