"""These kernels count TER's edits (Snover et al. 2006): insertions, deletions, substitutions and shifts.

The fewest edits are too hard to find, so TER is defined by a greedy search. Its limits and its order of
preference are those of tercom and sacrebleu, whose figures would otherwise differ from ours.
"""

import math

import numpy as np

from explorer.engine.arrays import Int32, Int64, UInt8
from explorer.engine.corpus.text import Text
from explorer.engine.errors import InputError
from explorer.engine.kernels import kernel

LONGEST_SENTENCE = 2000  # words

_LONGEST_BLOCK = 10
_FARTHEST = 50  # that a block is shifted
_MOST_SHIFTS_TRIED = 1000
_BEAM = 25
_UNREACHED = 1 << 28
_PAIRED, _EXTRA, _MISSING = range(3)


def count_edits(translations: Text, references: Text, rows: Int64) -> Int32:
    """(translations,) edits that turn each into the reference in `rows` (translations,)."""
    longest = int(max(translations.lengths.max(initial=0), references.lengths.max(initial=0)))
    if longest > LONGEST_SENTENCE:
        raise InputError(f"TER takes sentences of up to {LONGEST_SENTENCE:,} words, and one has {longest:,}.")
    moves, scratch = np.empty((longest + 1, longest + 1), np.uint8), np.empty((6, longest + 1), np.int32)
    edits = np.empty(len(translations), np.int32)
    words = translations.ids.copy()  # They are shifted in place.
    _count_all(words, translations.offsets, references.ids, references.offsets, rows, moves, scratch, edits)
    return edits


@kernel
def _count_all(
    ids: Int32, offsets: Int64, reference_ids: Int32, reference_offsets: Int64, rows: Int64,
    moves: UInt8, scratch: Int32, edits: Int32,
) -> None:  # fmt: skip
    for n in range(len(edits)):
        reference = reference_ids[reference_offsets[rows[n]] : reference_offsets[rows[n] + 1]]
        edits[n] = _count(ids[offsets[n] : offsets[n + 1]], reference, moves, scratch)


@kernel
def _count(words: Int32, reference: Int32, moves: UInt8, scratch: Int32) -> int:
    """Makes the shift that saves most edits, until none saves any."""
    costs, shifted = scratch[0], scratch[1][: len(words)]
    gaps, word_is_right, reference_is_met = scratch[2], scratch[3], scratch[4]
    shifts, tried = 0, 0
    while True:
        distance = _distance(words, reference, moves, costs, scratch[5])
        _trace(words, reference, moves, gaps, word_is_right, reference_is_met)
        best = (0, 0, 0, 0)  # edits saved, then the longest block, the earliest start and the earliest gap
        for start in range(len(words)):
            for goal in range(max(0, start - _FARTHEST), min(len(reference), start + _FARTHEST + 1)):
                is_right, is_met = 1, 1
                for length in range(1, min(_LONGEST_BLOCK, len(words) - start, len(reference) - goal) + 1):
                    if words[start + length - 1] != reference[goal + length - 1]:
                        break
                    is_right &= word_is_right[start + length - 1]
                    is_met &= reference_is_met[goal + length - 1]
                    if is_right or is_met or start < gaps[goal + 1] <= start + length:
                        continue
                    for place in range(goal, goal + length + 1):
                        if place == goal or gaps[place] != gaps[place - 1]:
                            tried += 1
                            if tried >= _MOST_SHIFTS_TRIED:
                                return shifts + distance
                            gap = gaps[place] + 0  # as a 64-bit integer, like the rest of `best`
                            _shift(words, start, length, gap, shifted)
                            saved = distance - _distance(shifted, reference, moves, costs, scratch[5])
                            if (saved, length, -start, -gap) > best:
                                best = (saved, length, -start, -gap)
        if best[0] <= 0:
            return shifts + distance
        _shift(words, -best[2], best[1], -best[3], shifted)
        for position in range(len(words)):
            words[position] = shifted[position]
        shifts += 1


@kernel
def _shift(words: Int32, start: int, length: int, gap: int, shifted: Int32) -> None:
    new_start = gap - length if gap > start + length else min(gap, len(words) - length)
    for position in range(len(words)):
        if new_start <= position < new_start + length:
            shifted[position] = words[start + position - new_start]
        else:
            other = position if position < new_start else position - length
            shifted[position] = words[other if other < start else other + length]


@kernel
def _distance(words: Int32, reference: Int32, moves: UInt8, costs: Int32, above: Int32) -> int:
    """Levenshtein's distance within a beam around the diagonal. `moves` says how each cell was reached."""
    width = len(reference) + 1
    slope = len(reference) / max(len(words), 1)
    beam = math.ceil(slope / 2 + _BEAM) if slope / 2 > _BEAM else _BEAM
    for j in range(width):
        costs[j], moves[0, j] = j, _MISSING
    low, high = 0, width
    for i in range(1, len(words) + 1):
        costs, above, above_low, above_high = above, costs, low, high
        diagonal = int(i * slope)
        low, high = max(0, diagonal - beam), width if i == len(words) else min(width, diagonal + beam)
        for j in range(low, high):
            cost, move = _UNREACHED, _EXTRA
            if above_low < j <= above_high:
                cost, move = above[j - 1] + (words[i - 1] != reference[j - 1]), _PAIRED
            if j < above_high and above[j] + 1 < cost:
                cost, move = above[j] + 1, _EXTRA
            if j > low and costs[j - 1] + 1 < cost:
                cost, move = costs[j - 1] + 1, _MISSING
            costs[j], moves[i, j] = cost, move
    return int(costs[width - 1])


@kernel
def _trace(
    words: Int32, reference: Int32, moves: UInt8, gaps: Int32, word_is_right: Int32, reference_is_met: Int32
) -> None:
    """gaps[j] is how many words the alignment has used once it has used j reference words."""
    i, j = len(words), len(reference)
    gaps[0] = 0
    while i > 0 or j > 0:
        move = moves[i, j]
        is_match = move == _PAIRED and words[i - 1] == reference[j - 1]
        if move != _EXTRA:
            gaps[j], reference_is_met[j - 1] = i, is_match
            j -= 1
        if move != _MISSING:
            word_is_right[i - 1] = is_match
            i -= 1
