"""Each model that can be trained on a corpus has a class, which packs its parameters and runs its kernels.

What a model knows beside t is one array, its *distortion*. Its counts have the same shape.
"""

from math import isqrt

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues
from explorer.engine.alignment.compiled.lanes import LANES, first, load, spread, store, total
from explorer.engine.alignment.models.ibm1 import Ibm1
from explorer.engine.alignment.models.ibm2 import Ibm2
from explorer.engine.alignment.models.refinements.refined_m_step import Mixture
from explorer.engine.alignment.models.refinements.word_order import position_prior
from explorer.engine.arrays import Float32, Int32, Int64, offsets_of
from explorer.engine.kernels import float32, kernel, uint64

LONGEST_TABLED = 32  # IBM 2's table grows with the fourth power of this.


class CompiledIbm1:
    """One direction of IBM 1, whose distortion is empty."""

    def __init__(self, distortion: Float32, mixture: Mixture) -> None:
        self.distortion, self.mixture, self.null = distortion, mixture, mixture.settings.null
        self.longest = isqrt(2 * len(distortion))  # the length that IBM 2's table was made for

    @staticmethod
    def shape(longest: int) -> tuple[int, int]:
        """Gives the distortion's shape, for sentences of up to so many words."""
        return 0, 0

    def maximised(self) -> Float32:
        """Takes the distortion for counts, and makes parameters of them."""
        return self.distortion

    def plain(self, given_length: int, produced_length: int) -> Ibm1:
        """Unpacks the plain form, for a pair of these lengths."""
        return Ibm1(self.null)

    def expect(self, values: CellValues, given: Int32, counts: Float32) -> float:
        """Turns t into posteriors, adds to `counts` unless that is empty, and gives the log-likelihood."""
        return _share_out(values) - log_choices(values, self.null)


class CompiledIbm2(CompiledIbm1):
    """a(i | j, l, m) has a row for each (m, j), and in it a stretch for each l: NULL, then the l positions.

    In a sentence longer than the table's longest, neighbouring positions share an entry, evenly.
    """

    @staticmethod
    def shape(longest: int) -> tuple[int, int]:
        longest = min(longest, LONGEST_TABLED)
        rows = longest * (longest + 1) // 2
        return rows, rows + longest

    def maximised(self) -> Float32:
        sizes = np.arange(self.longest) + 2
        starts = offsets_of(sizes)[:-1]
        counts = self.distortion + np.float32(position_prior(self.mixture))
        counts[:, starts] *= self.null
        counts /= np.add.reduceat(counts, starts, axis=1).repeat(sizes, axis=1)
        return counts

    def places(self, n: int, m: int) -> tuple[Int64, Int64]:
        """Finds the entries of a pair's (n + 1, m) cells."""
        bins, rows = min(n, self.longest), min(m, self.longest)
        i, j = -(-np.arange(n + 1)[:, None] * bins // n), np.arange(m) * rows // m
        return rows * (rows - 1) // 2 + j, bins * (bins + 1) // 2 - 1 + i

    def plain(self, given_length: int, produced_length: int) -> Ibm2:
        rows, columns = self.places(given_length, produced_length)
        a = self.distortion[rows, columns] / np.bincount(columns.ravel())[columns]
        return Ibm2(self.null, {a.shape: a})

    def expect(self, values: CellValues, given: Int32, counts: Float32) -> float:
        _visit_positions(values, self.distortion, self.longest, False)
        log_likelihood = _share_out(values)
        if len(counts):
            _visit_positions(values, counts, self.longest, True)
        return log_likelihood


def log_choices(values: CellValues, null: bool) -> float:
    """Gives the logarithm of the number of a block's alignments, of which IBM 1 finds each as likely."""
    return float((np.diff(values.produced) * np.log(np.diff(values.given) + null)).sum())


def _share_out(values: CellValues) -> float:
    """Divides each produced word's weights by their sum, and adds up the logarithms of those sums."""
    scales = np.empty(len(values.null) + LANES, np.float32)
    _normalise(values, scales)
    return -float(np.log(scales[:-LANES]).sum(dtype=np.float64))


@kernel
def _normalise(values: CellValues, scales: Float32) -> None:
    cells, null, offsets, given, produced, given_rows = values
    for pair in range(len(offsets) - 1):
        nulls, sums = null[produced[pair] : produced[pair + 1]], scales[produced[pair] :]
        n, m, start = given[pair + 1] - given[pair], len(nulls), offsets[pair]
        for j in range(0, m, LANES if given_rows else 1):
            lanes = spread(0)
            if given_rows:
                for i in range(n):
                    lanes += load(cells, start + i * m + j)
                store(sums, j, lanes)
            else:
                for i in range(0, n, LANES):
                    lanes += first(load(cells, start + j * n + i), n - i, spread(0))
                sums[j] = total(lanes)
        for j in range(m):
            sums[j] = float32(1) / (sums[j] + nulls[j])
            nulls[j] *= sums[j]
        height, width = (n, m) if given_rows else (m, n)
        for i in range(height):
            for j in range(width):
                cells[uint64(start + i * width + j)] *= sums[j] if given_rows else sums[i]


@kernel
def _visit_positions(values: CellValues, positions: Float32, longest: int, counting: bool) -> None:
    """Multiplies the values by Model 2's a(i | j, n, m) or, if counting, adds them to `positions`."""
    cells, null, offsets, given, produced, given_rows = values
    for pair in range(len(offsets) - 1):
        nulls = null[produced[pair] : produced[pair + 1]]
        n, m = given[pair + 1] - given[pair], len(nulls)
        given_step, produced_step = (m, 1) if given_rows else (1, n)
        bins, rows = min(n, longest), min(m, longest)
        for j in range(m):
            entries = positions[rows * (rows - 1) // 2 + j * rows // m, bins * (bins + 1) // 2 - 1 :]
            if counting:
                entries[0] += nulls[j]
            else:
                nulls[j] *= entries[0]
            for k in range(bins):
                start, stop = (k, k + 1) if n == bins else (k * n // bins, (k + 1) * n // bins)
                for i in range(start, stop):
                    cell = offsets[pair] + j * produced_step + i * given_step
                    if counting:
                        entries[k + 1] += cells[cell]
                    else:
                        cells[cell] *= entries[k + 1] / (stop - start)
