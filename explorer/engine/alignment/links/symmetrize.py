"""Symmetrising combines the two directions' links for a whole corpus, as atools does."""

from typing import Literal

import numpy as np

from explorer.engine.alignment.links.grow_diag import FREE_WORDS
from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Bool, Int16, Int64, UInt8
from explorer.engine.errors import InputError
from explorer.engine.kernels import kernel

_Grown = Literal["grow-diag", "grow-diag-final", "grow-diag-final-and"]
LinkKind = Literal["posterior", "forward", "reverse", "intersect", "union", _Grown]


def symmetrize(forward: Links, reverse: Links, kind: LinkKind) -> Links:
    if len(forward) != len(reverse):
        raise InputError(f"The forward links have {len(forward):,} pairs and the reverse {len(reverse):,}.")
    if kind == "posterior":
        raise InputError("Posterior links need a model's probabilities, and cannot be made from links.")
    if kind in ("forward", "reverse"):
        return forward if kind == "forward" else reverse
    if kind == "intersect":
        return forward.where(forward.shared_with(reverse))
    union = forward.union(reverse)
    if kind == "union":
        return union
    directions = np.stack((union.shared_with(forward), union.shared_with(reverse)))
    kept = directions[0] & directions[1]
    linked = np.zeros((2, int(union.cells.max(initial=0)) + 1), np.uint8)
    _grow(union.cells, union.offsets, directions, FREE_WORDS[kind], kept, linked)
    return union.where(kept)


@kernel
def _grow(cells: Int16, offsets: Int64, directions: Bool, free_words: int, kept: Bool, linked: UInt8) -> None:
    """Does `grow_diag` on the union. `kept` starts as the intersection, and `linked` is scratch."""
    for pair in range(len(offsets) - 1):
        start, stop = offsets[pair], offsets[pair + 1]
        for link in range(start, stop):
            if kept[link]:
                linked[0, cells[link, 0]] = linked[1, cells[link, 1]] = 1
        growing = True
        while growing:
            growing = False
            for link in range(start, stop):
                i, j = cells[link, 0], cells[link, 1]
                if linked[0, i] and linked[1, j]:
                    continue
                other = link
                while other > start and cells[other - 1, 0] >= i - 1:
                    other -= 1
                while other < stop and cells[other, 0] <= i + 1:
                    if kept[other] and abs(cells[other, 1] - j) <= 1:
                        kept[link] = growing = True
                        linked[0, i] = linked[1, j] = 1
                    other += 1
        for direction in range(2):
            for link in range(start, stop):
                i, j = cells[link, 0], cells[link, 1]
                if directions[direction, link] and linked[0, i] + linked[1, j] + free_words <= 2:
                    kept[link] = True
                    linked[0, i] = linked[1, j] = 1
        for link in range(start, stop):
            linked[0, cells[link, 0]] = linked[1, cells[link, 1]] = 0
