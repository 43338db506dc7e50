"""Reads links off the posteriors."""

from numba import float32, uint64

from explorer.engine.alignment.block import Layout
from explorer.engine.arrays import Float32, Int16, Int32, Int64
from explorer.engine.kernels import kernel

# Of partners that differ only by rounding, the first wins, and a word wins over NULL.
_CLEARLY = 1.00001


@kernel
def pick_partners(cells: Float32, layout: Layout, null: Float32, picked: Int32) -> None:
    """Finds each produced token's likeliest cell, or -1 for NULL."""
    cell_offsets, given_offsets, produced_offsets, given_rows = layout
    for pair in range(len(cell_offsets) - 1):
        n, start = given_offsets[pair + 1] - given_offsets[pair], produced_offsets[pair]
        m = produced_offsets[pair + 1] - start
        given_step, produced_step = (m, 1) if given_rows else (1, n)
        for j in range(m):
            cell = cell_offsets[pair] + j * produced_step
            most = float32(0)
            for i in range(n):
                most = max(most, cells[uint64(cell + i * given_step)])
            while cells[uint64(cell)] * _CLEARLY < most:
                cell += given_step
            picked[start + j] = cell if null[start + j] <= most * _CLEARLY else -1


@kernel
def locate_cells(cells: Int64, cell_offsets: Int64, widths: Int64, links: Int16, offsets: Int64) -> None:
    """Turns ascending cells of a block into (source position, target position), with each pair's offset."""
    link = 0
    for pair in range(len(widths)):
        while link < len(cells) and cells[link] < cell_offsets[pair + 1]:
            links[link, 0], links[link, 1] = divmod(cells[link] - cell_offsets[pair], widths[pair])
            link += 1
        offsets[pair + 1] = link
