"""The search's working memory for one sentence under one set of weights. Not for sharing between threads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.climbing import Scratch, climb, list_neighbours
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.decoding.proposals import DELETE, MERGE_REACH, REPHRASE, SPLITS_A_CUT, SWAP_REACH, Offers
from explorer.engine.decoding.rephrasing import BEAM, PARTIAL, WINDOW
from explorer.engine.decoding.scoring import (
    CLOSING,
    FIXED,
    FLUENCY,
    JUMPS,
    NEW,
    OPTION,
    PLACE,
    RECALLED,
    TO_PREVIOUS,
    Scorer,
    measure,
)
from explorer.engine.language_model.automaton import Records
from explorer.engine.language_model.model import SENTENCE_START

_WIDTH = NEW + max(WINDOW, SWAP_REACH)
_STEPS_A_WORD = 10  # Far more than a climb takes.


@dataclass(frozen=True, eq=False)
class Climb:
    start: Int64  # a path
    mutations: Int64  # (steps, columns)
    end: Int64
    score: float  # under the search's scaled weights


class Search:
    def __init__(self, lattice: Lattice, weights: Float64, kinds: int, locked: Collection[int] = ()) -> None:
        """`weights` (columns,) follow the lattice's. `kinds` has a bit for each kind of mutation allowed."""
        self.lattice, self._kinds = lattice, kinds
        self._size = size = len(lattice.analysis.units)
        self.scale = float(np.abs(weights).sum()) or 1.0
        self.scorer = _scorer(lattice, weights / self.scale, locked)
        self._offers = _offers(lattice, self.scorer.options["estimate"], deletions=bool(kinds >> DELETE & 1))
        bounds = self._offers.bounds
        most = int((bounds[..., 1] - bounds[..., 0]).max(initial=0))
        rows = max(MERGE_REACH * most, SPLITS_A_CUT * bounds.shape[1], SWAP_REACH**2, BEAM)
        self._scratch = Scratch(
            np.zeros((rows, _WIDTH), np.int64),
            np.empty(rows),
            np.zeros((2 * (size + 2), REPHRASE + 1), RECALLED),
            np.empty(WINDOW, np.int64),
            np.empty(1 << WINDOW),
            np.zeros((WINDOW + 1) * BEAM, PARTIAL),
        )

    def climb(self, start: Int64) -> Climb:
        places, log = self._places(start), np.empty((_STEPS_A_WORD * (self._size + 1), _WIDTH), np.int64)
        context = self.lattice.language_model.order - 1
        length, steps = climb(
            self.scorer, self._offers, self._scratch, places, len(start), self._kinds, context, log
        )
        return Climb(start, log[:steps], places["option"][:length].copy(), float(places["total"][length]))

    def neighbours(self, path: Int64) -> tuple[Int64, Float64]:
        """Every mutation of a path, with its gain."""
        room = 150 * len(path)
        while True:
            mutations, gains = np.empty((room, _WIDTH), np.int64), np.empty(room)
            count = list_neighbours(
                self.scorer,
                self._offers,
                self._scratch,
                self._places(path),
                len(path),
                self._kinds,
                mutations,
                gains,
            )
            if count <= room:
                return mutations[:count], gains[:count] * self.scale
            room = count

    def features(self, paths: Int64) -> Float64:
        """(paths, columns) for paths (paths, places), which are padded after their end."""
        features = np.zeros((len(paths), len(self.lattice.columns)))
        measure(self.scorer, self.lattice.features, paths, features)
        return features

    def _places(self, path: Int64) -> Records:
        places = np.zeros(len(path) + 2 * self._size + 2, PLACE)
        places["option"][: len(path)] = path
        places["state"][1] = SENTENCE_START
        return places


def padded(paths: Sequence[Int64], width: int = 0) -> Int64:
    matrix = np.full((len(paths), max(width, *map(len, paths))), CLOSING)
    for row, path in zip(matrix, paths, strict=True):
        row[: len(path)] = path
    return matrix


def _scorer(lattice: Lattice, weights: Float64, locked: Collection[int]) -> Scorer:
    features = lattice.features
    orientations = features[:, TO_PREVIOUS:FIXED] * weights[TO_PREVIOUS:FIXED]
    options = np.zeros(len(lattice), OPTION)
    options["start"], options["end"] = lattice.spans.T
    options["first"], options["last"] = lattice.offsets[:-1], lattice.offsets[1:]
    options["locked"][list(locked)] = True
    options["score"] = score = np.einsum("of,f->o", features[:, FIXED:], weights[FIXED:])
    options["estimate"] = (
        score + features[:, FLUENCY] * weights[FLUENCY] + orientations[:, 0] + orientations[:, 3]
    )
    recalled = np.zeros(1 << min(8 * len(lattice), 1 << 15).bit_length(), RECALLED)
    automaton = lattice.language_model.automaton
    return Scorer(
        options, orientations, lattice.word_ids, *automaton, recalled, weights[FLUENCY], weights[JUMPS]
    )


def _offers(lattice: Lattice, estimates: Float64, deletions: bool) -> Offers:
    offered = np.arange(EDGES, lattice.offered)
    if not deletions:
        offered = offered[~lattice.is_deletion[offered]]
    starts, ends = lattice.spans[offered].T
    size, width = len(lattice.analysis.units), int(np.diff(lattice.spans).max()) + 1
    spans = starts * width + ends - starts
    counts = np.bincount(spans, minlength=size * width)
    stops = np.cumsum(counts)
    bounds = np.column_stack((stops - counts, stops)).reshape(size, width, 2)
    return Offers(offered[np.lexsort((-estimates[offered], spans))], bounds)
