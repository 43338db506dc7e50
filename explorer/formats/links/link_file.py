"""The links of a file in any format, each with its line, so that a bad one can be pointed at."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Bool, Int16, Int32, Int64, offsets_of
from explorer.formats.text import line_error

MAX_POSITION = 32_000  # of a word in its sentence
MAX_PAIR = 50_000_000


@dataclass(frozen=True, eq=False)
class LinkFile:
    path: Path
    format: Literal["Pharaoh", "NAACL", "GIZA++ A3"]
    count: int  # of pairs
    annotated: Int64  # the pairs that it speaks of. An empty line of Pharaoh's says nothing.
    pairs: Int32  # (links,)
    cells: Int16  # (links, 2); from 0 where the format says what it counts from
    is_sure: Bool  # (links,)
    lines: Int32  # (links,)
    lengths: Int32 | None = None  # (pairs, 2) of the sentences, where the format holds them

    def __len__(self) -> int:
        return self.count

    @property
    def may_count_from_one(self) -> bool:
        return self.format == "Pharaoh" and len(self.cells) > 0 and bool(self.cells.min() > 0)

    @cached_property
    def sure(self) -> Links:
        return self.possible if self.is_sure.all() else self._sorted(self.is_sure)

    @cached_property
    def possible(self) -> Links:
        """All the links, the sure ones included."""
        return self._sorted(slice(None))

    def read_as(self, base: int = 0, target_first: bool = False) -> "LinkFile":
        """Returns the same links, counted from 0 and source first."""
        file = self
        if base and self.format == "Pharaoh":
            if (zero := np.flatnonzero((self.cells == 0).any(axis=1))).size:
                raise line_error(self.path, self.lines[zero[0]], "has a 0, so it does not count from 1.")
            file = replace(file, cells=file.cells - np.int16(1))
        if target_first:
            lengths = None if file.lengths is None else file.lengths[:, ::-1]
            file = replace(file, cells=file.cells[:, ::-1], lengths=lengths)
        return file

    def extended(self, count: int) -> "LinkFile":
        """Covers all of `count` pairs. A NAACL file says nothing of those that have no links."""
        return replace(self, count=max(count, self.count)) if self.format == "NAACL" else self

    def within(self, count: int) -> "LinkFile":
        """Drops empty lines beyond `count` pairs, which editors add to the end of a file."""
        return replace(self, count=count) if self.annotated.max(initial=-1) < count < self.count else self

    def trimmed(self) -> "LinkFile":
        """Drops all the empty last lines, for a file that covers only some of a corpus's pairs."""
        return self.within(int(self.annotated.max(initial=-1)) + 1)

    def gold(self, first: int = 0) -> Gold:
        """Makes gold of the annotated pairs. `first` is the corpus row of the file's first pair."""
        pairs = self.annotated
        return Gold(pairs + first, self.sure.select(pairs), self.possible.select(pairs))

    def _sorted(self, chosen: Bool | slice) -> Links:
        cells = self.cells[chosen].astype(np.int32)
        keys = np.sort(self.pairs[chosen].astype(np.int64) << 32 | (cells[:, 0] << 16 | cells[:, 1]))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        ordered = np.stack([(keys >> 16).astype(np.int16), keys.astype(np.int16)], axis=1)
        return Links(ordered, offsets_of(np.bincount(keys >> 32, minlength=len(self))))


def check_limits(path: Path, line: int, pair: int, position: int) -> None:
    if not 1 <= pair <= MAX_PAIR:
        raise line_error(path, line, f"names pair {pair:,}, but pairs count from 1 to {MAX_PAIR:,}.")
    if position > MAX_POSITION:
        raise line_error(path, line, f"names word {position:,}, past the limit of {MAX_POSITION:,}.")
