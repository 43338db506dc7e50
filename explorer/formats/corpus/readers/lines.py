"""Reads a pair from each line: of two line-aligned files, or of fast_align's `source ||| target`."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from explorer.engine.arrays import Int32
from explorer.engine.corpus.drift import Drift, find_drift, first_slip
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import SEPARATOR, OpenedText, check_one_side, is_conll
from explorer.formats.corpus.detection.sides import SideCandidate
from explorer.formats.corpus.findings import Findings, Pair
from explorer.formats.corpus.readers.conll import read_conll
from explorer.formats.packaging import PAIR_FIRST, packaging_of
from explorer.formats.retyping import retyped_text
from explorer.formats.text import File, line_error

_RULE = "each line of one must translate the same line of the other"
_EDITORS = retyped_text, retyped_text
_WINDOW = 200_000  # lines that are judged together, so that memory does not grow with the files


def read_separated(text: OpenedText, findings: Findings) -> Iterator[Pair]:
    columns = map(SideCandidate, (f"Before {SEPARATOR}", f"After {SEPARATOR}"), findings.named)
    source, target = findings.choose(text.path, list(columns), (0, 1))
    blanks, editors = 0, (partial(_with_side, source), partial(_with_side, target))
    for number, line in enumerate(text.lines(), 1):
        if findings.is_survey:
            findings.note((number, number + 1, ""), editors)
        if len(sides := line.split(SEPARATOR)) == 2:
            for _ in range(blanks):  # They keep their rows, except at the end of the file.
                yield "", ""
            blanks = 0
            yield sides[source].strip(" \t"), sides[target].strip(" \t")
        elif line.strip():
            cause = f"has {len(sides) - 1 or 'no'} “{SEPARATOR}”, and needs one between source and target."
            raise line_error(text.path, number, cause)
        else:
            blanks += 1


def _with_side(side: int, line: str, text: str) -> str:
    if SEPARATOR in text:
        raise InputError(f"it has a “{SEPARATOR}”, which separates the sides in this format.")
    sides = (line if line.strip() else f" {SEPARATOR} ").split(SEPARATOR)
    sides[side] = retyped_text(sides[side], text) if sides[side].strip() else (f"{text} ", f" {text}")[side]
    return SEPARATOR.join(sides)


def read_two_files(paths: list[File], findings: Findings) -> Iterator[Pair]:
    findings.format = "Two line-aligned files"
    for path in paths:
        if (packaging := packaging_of(path)) != "text":
            kind = f"a {packaging} archive" if packaging in ("zip", "tar") else "a table"
            raise InputError(f"{path}: is {kind}, so open it on its own.")
    first, second = (OpenedText(path, findings.chunks(path)) for path in paths)
    check_one_side(first)
    check_one_side(second)
    return (read_conll if is_conll(first) or is_conll(second) else _read_lines)(first, second, findings)


def _read_lines(one: OpenedText, other: OpenedText, findings: Findings) -> Iterator[Pair]:
    source, target = one.path, other.path
    seen = array("i"), array("i")  # the length of every line

    def lines(text: OpenedText, lengths: "array[int]") -> Iterator[str]:
        for block in text.blocks():
            lengths.extend(map(len, map(str.strip, block)))
            yield from block

    unmatched, counted, done, earlier = False, True, 0, list[Drift]()
    try:
        for first, second in zip_longest(lines(one, seen[0]), lines(other, seen[1])):
            if first is not None and second is not None:
                if findings.is_survey:
                    findings.note((findings.count + 1, findings.count + 2, ""), _EDITORS)
                yield first, second
                if len(seen[0]) > 2 * _WINDOW < len(seen[1]):
                    earlier += drifts_in(seen[0][:_WINDOW], seen[1][:_WINDOW], done)
                    del seen[0][:_WINDOW], seen[1][:_WINDOW]
                    done += _WINDOW
            elif (first or second or "").strip():  # Blank lines at the end of one file are no difference.
                unmatched = True
    except InputError:
        if not unmatched:
            raise
        counted = False  # The longer file has run into a limit, but its length is the first fault.
    lengths = [np.asarray(each, np.int32) for each in seen]
    filled = [np.trim_zeros(each, "b") for each in lengths] if counted else lengths
    # A blank last line may be a missing translation, or may make up the number for a line that was lost.
    surplus, count = len(filled[1]) - len(filled[0]), min(map(len, lengths))
    last = [] if unmatched else drifts_in(seen[0][:count], seen[1][:count], done, surplus)
    if unmatched or any(d.shift == surplus and d.stop + 30 >= done + min(map(len, filled)) for d in last):
        raise _unequal(source, target, filled, counted, done, earlier)
    if drift := max(earlier + last, key=lambda each: each.is_grave, default=None):
        if drift.is_grave:
            cause = f"{source} and {target} are equally long, but {_RULE}."
            raise InputError(f"{cause} {drift.describe('line')} {PAIR_FIRST}")
        findings.remarks.append(drift.describe("line"))


def drifts_in(source: Iterable[int], target: Iterable[int], done: int, expected: int = 0) -> list[Drift]:
    """Finds the clearest drift, if there is one, from the lengths of the lines after the first `done`."""
    drift = find_drift(np.fromiter(source, np.int32), np.fromiter(target, np.int32), expected)
    return [replace(drift, start=drift.start + done, stop=drift.stop + done)] if drift else []


def _unequal(
    source: File, target: File, lengths: list[Int32], counted: bool, done: int, earlier: list[Drift]
) -> InputError:
    """Says how two files differ, from the lengths of their lines after the first `done`."""
    shorter, longer = sorted(map(len, lengths))
    counts = [f"{'at least ' * (not counted and n == longer)}{done + n:,}" for n in map(len, lengths)]
    message = f"{source} has {counts[0]} lines and {target} has {counts[1]}, but {_RULE}."
    if not shorter:
        return InputError(message)
    grave = [each.start for each in earlier if each.is_grave]
    slip = grave[0] if grave else done + first_slip(*lengths)
    agree, drift = f"agree up to line {slip:,}, where the shorter ends", f"drift apart near line {slip + 1:,}"
    return InputError(f"{message} They seem to {agree if slip == done + shorter else drift}. {PAIR_FIRST}")
