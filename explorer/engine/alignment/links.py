"""The links of a whole corpus."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Int16, Int64, offsets_of, select_rows


@dataclass(frozen=True, eq=False)
class Links:
    cells: Int16  # (links, 2): source position, target position; from 0, and sorted within a pair
    offsets: Int64  # (pairs + 1,)

    @staticmethod
    def of(pairs: Iterable[Iterable[tuple[int, int]]]) -> "Links":
        rows = [sorted(set(links)) for links in pairs]
        cells = np.array([link for row in rows for link in row], np.int16).reshape(-1, 2)
        return Links(cells, offsets_of([len(row) for row in rows]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        if not 0 <= pair < len(self):
            raise IndexError(pair)
        return [(i, j) for i, j in self.cells[self.offsets[pair] : self.offsets[pair + 1]].tolist()]

    def select(self, pairs: ArrayLike) -> "Links":
        positions, offsets = select_rows(self.offsets, pairs)
        return Links(self.cells[positions], offsets)
