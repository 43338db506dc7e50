"""Pharaoh's links: a line for each pair, with `i-j` for a sure link and `i?j` or `ipj` for a possible one."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from explorer.engine.alignment.links import Links

_PAIRS_A_STEP = 5000


def format_links(links: Links, possible: Links | None = None) -> Iterator[str]:
    """Counts from 0, source first. `possible` may include the sure links."""
    if possible is None:
        return _format_sure(links)
    return (_format_pair(set(links[pair]), possible[pair]) for pair in range(len(links)))


def _format_sure(links: Links) -> Iterator[str]:
    for start in range(0, len(links), _PAIRS_A_STEP):
        offsets = links.offsets[start : start + _PAIRS_A_STEP + 1]
        cells = links.cells[offsets[0] : offsets[-1]].astype(np.int32)
        # Few cells are distinct, so each is spelled once.
        width = int(cells[:, 1].max(initial=0)) + 1
        codes, which = np.unique(cells[:, 0] * width + cells[:, 1], return_inverse=True)
        spelled = np.array([f"{code // width}-{code % width}" for code in codes.tolist()], object)
        words, ends = spelled[which].tolist(), (offsets - offsets[0]).tolist()
        yield from (" ".join(words[a:b]) for a, b in pairwise(ends))


def _format_pair(sure: set[tuple[int, int]], possible: list[tuple[int, int]]) -> str:
    return " ".join(f"{i}{'-' if (i, j) in sure else '?'}{j}" for i, j in sorted(sure.union(possible)))
