"""Reads a file of links, in whichever format its first line shows."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.links.link_file import LinkFile, check_limits
from explorer.formats.links.pharaoh import read_pharaoh
from explorer.formats.text import line_error, stream_blocks

_NAACL_LINE = re.compile(
    r"\s*+([0-9]{1,9})\s++([0-9]{1,9})\s++([0-9]{1,9})(?:\s++([SP]))?(?:\s++[0-9.][0-9.,e+-]*+)?\s*+",
    re.IGNORECASE,
)
_GIZA_HEADING = re.compile(
    r"\s*+# Sentence pair \(([0-9]{1,9})\) source length ([0-9]{1,9}) target length ([0-9]{1,9})\b"
)
_THOT_HEADING = re.compile(r"\s*+# (?:Alignment probability= *+\S++|[0-9][0-9.e+-]*+)\s*+$")
_POSITIONS = re.compile(r"(?<!\S)\(\{((?:\s++[0-9]{1,9})*+)\s*+\}\)(?!\S)")

Lines = Iterator[tuple[int, str]]  # each with its number
# The number of a line, its pair, its links, whether they are sure, and the sentences' lengths if it has them
Entry = tuple[int, int, list[tuple[int, int]], bool, tuple[int, ...]]


def read_links(path: Path) -> Steps[LinkFile]:
    rest = stream_blocks(path)
    if (block := next(rest, None)) is None:
        raise InputError(f"{path}: is empty.")
    blocks, line = chain([block], rest), next(filter(str.strip, block.lines), "")
    is_a3 = _GIZA_HEADING.match(line) or _THOT_HEADING.match(line)
    if not (is_a3 or _NAACL_LINE.fullmatch(line)):
        return (yield from read_pharaoh(path, blocks))
    lengths, links, progress = {}, array("i"), list[Progress]()

    def lines() -> Lines:
        for each in blocks:
            yield from enumerate(each.lines, each.first)
            progress.append(Progress("Reading links", each.fraction))

    for number, pair, cells, is_sure, both in (_a3_entries if is_a3 else _naacl_entries)(path, lines()):
        lengths[pair] = both
        for i, j in cells:
            links.extend((pair, i, j, is_sure, number))
        while progress:
            yield progress.pop(0)
    listed, table = np.array(sorted(lengths)), np.asarray(links, np.int32).reshape(-1, 5)
    columns = table[:, 0], table[:, 1:3].astype(np.int16), table[:, 3] == 1, table[:, 4]
    sizes = np.array([lengths[pair] for pair in listed.tolist()], np.int32) if is_a3 else None
    return LinkFile(path, "GIZA++ A3" if is_a3 else "NAACL", int(listed[-1]) + 1, listed, *columns, sizes)


def _naacl_entries(path: Path, lines: Lines) -> Iterator[Entry]:
    """Reads the HLT-NAACL 2003 task's `pair source target [S|P] [confidence]`, from 1, with 0 for NULL."""
    for number, line in lines:
        if match := _NAACL_LINE.fullmatch(line):
            pair, i, j = map(int, match.group(1, 2, 3))
            check_limits(path, number, pair, max(i, j))
            yield number, pair - 1, [(i - 1, j - 1)] if i and j else [], match[4] not in ("P", "p"), ()
        elif line.strip():
            raise line_error(path, number, "is not a link such as “12 3 4 S” (pair, source, target, S or P).")


def _a3_entries(path: Path, lines: Lines) -> Iterator[Entry]:
    """Reads GIZA++'s three lines for each pair: a heading, the target sentence, and the source sentence.

    In the last, NULL and each word are followed by the positions of their target words, counted from 1.
    Thot writes the same, under a heading that gives only a count or a probability.
    """
    seen: set[int] = set()
    filled = (each for each in lines if each[1].strip())
    for top, heading in filled:
        if not ((giza := _GIZA_HEADING.match(heading)) or _THOT_HEADING.match(heading)):
            raise line_error(path, top, "should begin with “# Sentence pair”.")
        number, target = next(lines, (top, ""))
        number, source = next(filled, (number, ""))
        if not source:
            raise line_error(path, number, "the file ends in the middle of a pair.")
        groups = _POSITIONS.findall(source)
        if giza:
            pair, *lengths = map(int, giza.groups())
        else:
            pair, lengths = len(seen) + 1, [max(len(groups) - 1, 0), len(re.findall(r"[^ \t]+", target))]
        check_limits(path, top if giza else number, pair, max(lengths))
        if pair in seen:
            raise line_error(path, top, f"pair {pair:,} is there twice.")
        seen.add(pair)
        if len(groups) != lengths[0] + 1 or not source.rstrip().endswith("})"):
            cause = f"should have NULL and {lengths[0]} words, each followed by ({{ … }})."
            raise line_error(path, number, cause)
        cells = [(i, int(j) - 1) for i, group in enumerate(groups[1:]) for j in group.split()]
        if outside := [j for _, j in cells if not 0 <= j < lengths[1]]:
            raise line_error(path, number, f"names word {outside[0] + 1} of a sentence of {lengths[1]}.")
        yield number, pair - 1, cells, True, tuple(lengths)
    if missing := min({*range(1, len(seen) + 1)} - seen, default=0):
        raise InputError(f"{path}: lacks pair {missing:,}. If it is one of MGIZA's parts, join them all.")
