"""These kernels do the E-step of `models/ibm1.py` and `models/ibm2.py` for a block of pairs."""

from math import log

from explorer.engine.alignment.compiled.blocks import CellLayout
from explorer.engine.alignment.compiled.lanes import LANES, first, load, spread, store, total
from explorer.engine.arrays import Float32, Float64
from explorer.engine.kernels import float32, kernel, uint64


@kernel
def share_out(cells: Float32, layout: CellLayout, null: Float32, log_sums: Float64, sums: Float32) -> None:
    """Divides each produced word's weights, in `cells` and `null`, by their sum. `sums` is scratch."""
    cell_offsets, given_offsets, produced_offsets, given_rows = layout
    for pair in range(len(log_sums)):
        nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
        n, m, start = given_offsets[pair + 1] - given_offsets[pair], len(nulls), cell_offsets[pair]
        if given_rows:
            for j in range(0, m, LANES):
                lanes = spread(0)
                for i in range(n):
                    lanes += load(cells, start + i * m + j)
                store(sums, j, lanes)
        else:
            for j in range(m):
                lanes = spread(0)
                for i in range(0, n, LANES):
                    lanes += first(load(cells, start + j * n + i), n - i, spread(0))
                sums[j] = total(lanes)

        log_sum, product = 0.0, 1.0
        for j in range(m):
            product *= float(sums[j] + nulls[j])
            if not 1e-200 < product < 1e200:
                log_sum, product = log_sum + log(product), 1.0
            sums[j] = float32(1) / (sums[j] + nulls[j])
            nulls[j] *= sums[j]
        log_sums[pair] = log_sum + log(product)

        if given_rows:
            for i in range(n):
                for j in range(m):
                    cells[uint64(start + i * m + j)] *= sums[j]
        else:
            for j in range(m):
                for i in range(n):
                    cells[uint64(start + j * n + i)] *= sums[j]


@kernel
def visit_positions(
    cells: Float32, layout: CellLayout, null: Float32, positions: Float32, longest: int, counting: bool
) -> None:
    """Multiplies `cells` and `null` by Model 2's a(i | j, n, m) or, if counting, adds them to `positions`.

    `positions` is laid out as `CompiledIbm2` says, for sentences of up to `longest` words.
    """
    cell_offsets, given_offsets, produced_offsets, given_rows = layout
    for pair in range(len(cell_offsets) - 1):
        nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
        n, m = given_offsets[pair + 1] - given_offsets[pair], len(nulls)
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
                    cell = cell_offsets[pair] + j * produced_step + i * given_step
                    if counting:
                        entries[k + 1] += cells[cell]
                    else:
                        cells[cell] *= entries[k + 1] / (stop - start)
