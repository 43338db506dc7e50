"""Pharaoh's links: a line for each pair, with `i-j` for a sure link and `i?j` or `ipj` for a possible one.

A link may be followed by a score, which is passed over.

In gold, an empty line is a pair that nobody has annotated, and a lone `-` is one that has no links.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import offsets_of
from explorer.engine.steps import Progress, Steps
from explorer.formats.links.link_file import LinkFile, check_limits
from explorer.formats.text import LineBlock, line_error

_PAIRS_A_STEP = 5000
_NO_LINKS = "-"
_SCORE = re.compile(r":-?[0-9.]++(?:[eE][-+]?[0-9]++)?")  # as in 0-0:0.9
_LINK = rf"[0-9]{{1,9}}[-?pP][0-9]{{1,9}}(?:{_SCORE.pattern})?"
_LINE = re.compile(rf"\s*+(?:{_LINK}(?:\s++|$))*+")


def read_pharaoh(path: Path, blocks: Iterable[LineBlock]) -> Steps[LinkFile]:
    parts, annotated = [], list[bool]()
    for block in blocks:
        for number, line in enumerate(block.lines, block.first):
            if not (_LINE.fullmatch(line) or line.strip() == _NO_LINKS):
                bad = next(word for word in line.split() if not re.fullmatch(_LINK, word))[:40]
                raise line_error(path, number, f"“{bad}” is not a link such as 0-1, 0?1, 0p1 or 0-1:0.9.")
        lines = [line.split() for line in block.lines]
        annotated += map(bool, lines)
        lines = [[] if links == [_NO_LINKS] else links for links in lines]
        # Each link becomes three numbers: its source, whether it is sure, and its target.
        text = _SCORE.sub("", " ".join(map(" ".join, filter(None, lines)))).lower()
        text = text.replace("-", " 1 ").replace("?", " 0 ").replace("p", " 0 ")
        links = np.fromstring(text, np.int32, sep=" ").reshape(-1, 3)
        numbers = block.first + np.arange(len(lines), dtype=np.int32).repeat(list(map(len, lines)))
        if len(links):
            line_of_largest = int(numbers[links.argmax() // 3])
            check_limits(path, line_of_largest, line_of_largest, int(links.max()))
        parts.append((numbers - 1, links[:, ::2].astype(np.int16), links[:, 1] == 1, numbers))
        yield Progress("Reading links", block.fraction)
    columns = map(np.concatenate, zip(*parts, strict=True))
    return LinkFile(path, "Pharaoh", len(annotated), np.flatnonzero(annotated), *columns)


def gold_lines(gold: Gold, pairs: int) -> Iterator[str]:
    """Writes a line for each of a corpus's pairs, so that the file lines up with it."""
    lines = {}
    for row, pair in enumerate(gold.pairs.tolist()):
        marks = dict.fromkeys(gold.possible[row], "?") | dict.fromkeys(gold.sure[row], "-")
        lines[pair] = " ".join(f"{i}{marks[i, j]}{j}" for i, j in sorted(marks)) or _NO_LINKS
    return (lines.get(pair, "") for pair in range(pairs))


def format_links(links: Links) -> Iterator[str]:
    """Writes a line for each pair, counting from 0, source first."""
    for start in range(0, len(links), _PAIRS_A_STEP):
        offsets = links.offsets[start : start + _PAIRS_A_STEP + 1]
        cells = links.cells[offsets[0] : offsets[-1]].T
        # Each position is spelled once, padded with zero bytes that are then dropped.
        positions = range(int(cells.max(initial=0)) + 1)
        halves = [np.array([f"{n}{mark}" for n in positions], "S8") for mark in "- "]
        spelled = np.column_stack([half.take(side) for half, side in zip(halves, cells, strict=True)])
        text = spelled.tobytes().translate(None, b"\0").decode()
        widths = np.strings.str_len(halves[0]).take(cells).sum(axis=0)
        ends = offsets_of(widths)[offsets - offsets[0]].tolist()
        yield from (text[a:b].rstrip() for a, b in pairwise(ends))
