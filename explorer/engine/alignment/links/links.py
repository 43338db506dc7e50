"""The links of a whole corpus are kept in one flat array."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Bool, Int16, Int64, blocks, offsets_of, select_rows
from explorer.engine.corpus.text import Text

Cell = tuple[int, int]  # source position, target position


@dataclass(frozen=True, eq=False)
class Links:
    cells: Int16  # (links, 2): source position, target position; from 0, and sorted within a pair
    offsets: Int64  # (pairs + 1,)

    @staticmethod
    def of(pairs: Iterable[Iterable[Cell]]) -> "Links":
        rows = [sorted(set(links)) for links in pairs]
        cells = np.array([link for row in rows for link in row], np.int16).reshape(-1, 2)
        return Links(cells, offsets_of([len(row) for row in rows]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[Cell]:
        if not 0 <= pair < len(self):
            raise IndexError(pair)
        return [(i, j) for i, j in self.cells[self.offsets[pair] : self.offsets[pair + 1]].tolist()]

    def select(self, pairs: ArrayLike) -> "Links":
        positions, offsets = select_rows(self.offsets, pairs)
        return Links(self.cells.take(positions, axis=0), offsets)

    @staticmethod
    def joined(parts: Sequence["Links"]) -> "Links":
        cells = np.concatenate([np.zeros((0, 2), np.int16), *(part.cells for part in parts)])
        lengths = np.concatenate([np.zeros(0, np.int64), *(part.lengths for part in parts)])
        return Links(cells, offsets_of(lengths))

    @property
    def lengths(self) -> Int64:
        return np.diff(self.offsets)

    @property
    def pairs(self) -> Int64:
        """Gives the pair of each link: (links,)."""
        return np.arange(len(self)).repeat(self.lengths)

    def tokens(self, side: int, text: Text) -> Int64:
        """Finds each link's token in the text of one side: (links,)."""
        return text.offsets[:-1].repeat(self.lengths) + self.cells[:, side]

    def where(self, kept: Bool) -> "Links":
        positions = np.flatnonzero(kept)
        return Links(self.cells.take(positions, axis=0), np.searchsorted(positions, self.offsets))

    def shared_with(self, other: "Links") -> Bool:
        """Marks the links that the other has too: (links,)."""
        mine, theirs = self._keys(), np.append(other._keys(), -1)
        shared = np.empty(len(mine), np.bool_)
        for block in blocks(len(mine)):
            shared[block] = theirs[np.searchsorted(theirs[:-1], mine[block])] == mine[block]
        return shared

    def union(self, other: "Links") -> "Links":
        keys = np.sort(np.concatenate((self._keys(), other._keys()[~other.shared_with(self)])))
        cells = np.stack((keys >> 16 & 0xFFFF, keys & 0xFFFF), axis=1, dtype=np.int16)
        return Links(cells, np.searchsorted(keys, np.arange(len(self) + 1) << 32))

    def replaced(self, pairs: Mapping[int, Iterable[Cell]]) -> "Links":
        if not pairs:
            return self
        rows = np.arange(len(self))
        rows[list(pairs)] = len(self) + np.arange(len(pairs))
        return Links.joined([self, Links.of(pairs.values())]).select(rows)

    def _keys(self) -> Int64:
        keys = self.pairs
        for side in (0, 1):  # In place, since a large corpus has gigabytes of them.
            keys <<= 16
            keys |= self.cells[:, side]
        return keys


@dataclass(frozen=True, eq=False)
class LinkChanges:
    """How two versions of the same pairs' links differ."""

    added: Links  # a row for each of the rows that were compared
    removed: Links

    @staticmethod
    def between(before: Links, after: Links) -> "LinkChanges":
        return LinkChanges(after.where(~after.shared_with(before)), before.where(~before.shared_with(after)))

    @property
    def count(self) -> int:
        return len(self.added.cells) + len(self.removed.cells)

    @property
    def rows(self) -> Int64:
        """Lists the rows that changed, those that changed most first."""
        counts = self.added.lengths + self.removed.lengths
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
