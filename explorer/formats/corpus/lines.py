"""One pair to a line: two line-aligned files, or `source ||| target`."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import zip_longest

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.errors import InputError
from explorer.formats.corpus.reading import Column, Pair, Reading
from explorer.formats.text import File, cut_lines, line_error

SEPARATOR = "|||"


def read_two_files(source: File, target: File, reading: Reading) -> Iterator[Pair]:
    reading.format, reading.checked_at_the_end = "Two line-aligned files", True
    lengths = array("i"), array("i")

    def lines(path: File, seen: "array[int]") -> Iterator[str]:
        for block in cut_lines(path, reading.chunks(path)):
            seen.extend(map(len, block.lines))
            yield from block.lines

    unmatched, counted = False, True
    try:
        for first, second in zip_longest(lines(source, lengths[0]), lines(target, lengths[1])):
            if first is not None and second is not None:
                yield first, second
            elif (first or second or "").strip():  # Blank lines at the end of one file are no difference.
                unmatched = True
    except InputError:
        if not unmatched:
            raise
        counted = False  # The longer file has run into a limit, but its length is the first fault.
    if unmatched:
        longest = max(map(len, lengths))
        counts = [f"{'at least ' * (not counted and len(n) == longest)}{len(n):,}" for n in lengths]
        raise InputError(
            f"{source} has {counts[0]} lines and {target} has {counts[1]}, "
            f"but each line of one must translate the same line of the other. {_drift(*lengths)}".strip()
        )


def read_separated(
    path: object, lines: Iterable[str], languages: tuple[str, str], reading: Reading
) -> Iterator[Pair]:
    reading.format = f"Pairs separated by {SEPARATOR}"
    columns = [Column(f"Before {SEPARATOR}", languages[0]), Column(f"After {SEPARATOR}", languages[1])]
    source, target = reading.choose(path, columns, (0, 1))
    blanks = 0
    for number, line in enumerate(lines, 1):
        sides = line.split(SEPARATOR)
        if len(sides) == 2:
            for _ in range(blanks):  # They keep their rows, except at the end of the file.
                yield "", ""
            blanks = 0
            yield sides[source].strip(" \t"), sides[target].strip(" \t")
        elif line.strip():
            cause = f"has {len(sides) - 1 or 'no'} “{SEPARATOR}”, and needs one between source and target."
            raise line_error(path, number, cause)
        else:
            blanks += 1


def _drift(first: "array[int]", second: "array[int]") -> str:
    """Finds the line after which the lengths of sentences agree better when counted from the files' ends."""
    count = min(len(first), len(second))
    if not count:
        return ""
    source, target = (np.log(np.asarray(lengths) + 5.0) for lengths in (first, second))
    source -= source.mean() - target.mean()
    from_start: Float64 = np.abs(source[:count] - target[:count])
    from_end: Float64 = np.abs(source[-count:] - target[-count:])
    # Between two slips neither agrees, and the discount makes the first slip the answer.
    agreeing = int(np.argmin(np.cumsum(np.append(0.0, from_start - 0.8 * from_end))))
    if agreeing == count:
        return f"They seem to agree up to line {count:,}, where the shorter ends."
    return f"They seem to drift apart near line {agreeing + 1:,}."
