"""A bead model is a prior for each shape, and the evidence to weigh. It aligns any span of the texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from explorer.engine.arrays import Bool, Float32, Float64, Int64, offsets_of
from explorer.engine.parallel import in_parallel
from explorer.engine.sentences.band import band_around, chain
from explorer.engine.sentences.beads import PAPER_SHAPES, SHAPES, Bead, Evidence
from explorer.engine.sentences.compiled.search import best_path_in, posteriors_in
from explorer.engine.steps import Progress, Steps, as_part

_MARGIN = 6  # sentences, around the anchors
_HOLE = 100  # Where both sides go on for longer with no anchor, lengths alone find the way first.
_PIECE, _CONTEXT = 32, 5  # beads whose probabilities are found together, and those on either side of them


@dataclass(frozen=True, eq=False)
class Stretch:
    """A stretch is a run of beads that follow one another."""

    path: Int64  # (beads + 1, 2) corners
    probabilities: Float64  # (beads,)
    odds: Float64  # (beads,) the log odds that the evidence gives each

    def beads(self) -> list[Bead]:
        corners = [(i, j) for i, j in self.path.tolist()]
        return list(map(Bead, corners, corners[1:]))

    @cached_property
    def shapes(self) -> Int64:
        """How many source and target sentences each bead has: (beads, 2)."""
        return np.diff(self.path, axis=0)

    @cached_property
    def is_pair(self) -> Bool:
        return np.asarray(self.shapes.all(axis=1))

    @staticmethod
    def joined(parts: list["Stretch"]) -> "Stretch":
        return Stretch(
            np.concatenate([parts[0].path[:1], *(part.path[1:] for part in parts)]),
            np.concatenate([part.probabilities for part in parts]),
            np.concatenate([part.odds for part in parts]),
        )


@dataclass(frozen=True, eq=False)
class BeadModel:
    priors: Float64  # (states, shapes) log probabilities
    kinds: dict[str, Evidence]  # by name; there is always "lengths"
    anchors: Int64  # (anchors, 2)
    reach: int  # how many sentences from the diagonal of a hole between them the way is sought

    def evidence(self, rows: range, columns: range, shapes: Int64) -> Float32:
        return reduce(np.add, (each(rows, columns, shapes) for each in self.kinds.values()))

    def explain(self, bead: Bead) -> dict[str, float]:
        """Gives the log odds from each kind of evidence, for a pair of a shape that the model knows."""
        shape = np.subtract(bead.stop, bead.start)[None]
        if not bead.is_pair or not (shape == SHAPES).all(axis=1).any():
            return {}
        rows, columns = (range(end, end + 1) for end in bead.stop)
        return {name: each(rows, columns, shape).item() for name, each in self.kinds.items()}

    def align(self, spans: Sequence[Bead]) -> Steps[list[Stretch]]:
        shares, found = offsets_of([len(span.side(0)) + len(span.side(1)) for span in spans]), []
        for n, span in enumerate(spans):
            found.append((yield from as_part(self._align(span), "Pairing", *shares[n : n + 2] / shares[-1])))
        return found

    def _align(self, span: Bead) -> Steps[Stretch]:
        guide = yield from as_part(self._guide(span), "Pairing", 0, 0.1)
        search = best_path_in(band_around(guide, _MARGIN), self.evidence, self.priors)
        path = yield from as_part(search, "Pairing", 0.1, 0.6)
        pieces = [Stretch(path[:1], np.zeros(0), np.zeros(0))]
        for piece in in_parallel(lambda first: self._weigh(path, first), range(0, len(path) - 1, _PIECE)):
            pieces.append(piece)
            yield Progress("Pairing", min(1, 0.6 + 0.4 * len(pieces) * _PIECE / len(path)))
        return Stretch.joined(pieces)

    def _guide(self, span: Bead) -> Steps[Int64]:
        first, last = np.searchsorted(self.anchors[:, 0], (span.start[0], span.stop[0]))
        anchors = self.anchors[first:last]
        anchors = chain(anchors[(anchors[:, 1] >= span.start[1]) & (anchors[:, 1] < span.stop[1])])
        corners = np.vstack((span.start, anchors, span.stop))
        parts, done = [], 0
        for hole in np.flatnonzero(np.diff(corners, axis=0).min(axis=1) > _HOLE).tolist():
            start, stop = corners[hole], corners[hole + 1]
            diagonal = np.linspace(start, stop, (stop - start).max() + 1).round().astype(np.int64)
            priors = self.priors[:, :PAPER_SHAPES].copy()
            path = yield from best_path_in(band_around(diagonal, self.reach), self.kinds["lengths"], priors)
            parts += [corners[done:hole], np.vstack((path[:-1:8], stop))]
            done = hole + 1
        return np.vstack([*parts, corners[done:]])

    def _weigh(self, path: Int64, first: int) -> Stretch:
        """Finds the probabilities of a piece of the path, among all paths that rejoin it a little way off."""
        start, stop = path[max(0, first - _CONTEXT)], path[min(len(path) - 1, first + _PIECE + _CONTEXT)]
        shapes = SHAPES[: self.priors.shape[1]]
        scores = self.evidence(range(start[0], stop[0] + 1), range(start[1], stop[1] + 1), shapes)
        posteriors = posteriors_in(scores, self.priors)
        # A sentence with no partner is the same bead wherever the other side has got to.
        posteriors[:, :, 0] = posteriors[:, :, 0].sum(axis=1, keepdims=True)
        posteriors[:, :, 1] = posteriors[:, :, 1].sum(axis=0, keepdims=True)
        piece = path[first : first + _PIECE + 1]
        beads = *(piece[1:] - start).T, (np.diff(piece, axis=0)[:, None] == shapes).all(axis=2).argmax(axis=1)
        return Stretch(piece, np.minimum(posteriors[beads], 1), scores[beads].astype(float))
