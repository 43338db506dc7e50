"""Finds where the two sides of a corpus have slipped out of step, from the lengths of their sentences.

A long sentence has a long translation (Gale and Church, 1993). After a line is lost on one side, lengths
agree better with those of a neighbouring line than with those of their own.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32

_NEAR_SHIFTS = (1, -1, 2, -2, 3, -3)  # Larger ones are tried only where the whole corpus suggests them.
_DISCOUNT = 0.7  # A shift must cut the disagreement to this share, so that chance works against it.
# Evidence is in units of the disagreement between the lengths of two unrelated sentences.
_EVIDENT = 7.0
_EVIDENT_IF_EXPECTED = 2.5
_GRAVE_LINES, _GRAVE_SHARE = 200, 0.1


@dataclass(frozen=True)
class Drift:
    """In rows `start` to `stop` - 1, source sentence n is translated by target sentence n + `shift`."""

    start: int
    stop: int
    shift: int
    is_grave: bool  # or else a blemish, such as large corpora have, which does not spoil the rest

    def describe(self, unit: str) -> str:
        distance = f"{abs(self.shift):,} {unit}{'s' * (abs(self.shift) > 1)}"
        return (
            f"The sides drift apart near {unit} {self.start + 1:,}: from there to about {self.stop:,}, "
            f"each translation stands {distance} too {'low' if self.shift > 0 else 'high'}."
        )


def find_drift(source: Int32, target: Int32, expected: int = 0) -> Drift | None:
    """Finds where the clearest drift begins, given the lengths of equally many sentences, (pairs,) each.

    A shift that is `expected`, because one side ends so many lines after the other, needs less evidence.
    """
    has_text = (source > 0) & (target > 0)
    if has_text.sum() < 5:
        return None
    x, y = _log_lengths(source), _log_lengths(target)
    in_place = np.abs(x - y) * has_text
    unrelated = float(np.hypot(x[has_text].std(), y[has_text].std())) + 0.05
    found: dict[Drift, float] = {}
    for shift in dict.fromkeys((expected, *_NEAR_SHIFTS, *_correlated_shifts(x, y))):
        if not 0 < abs(shift) < len(x):
            continue
        rows = slice(max(0, -shift), len(x) - max(0, shift))
        moved = slice(rows.start + shift, rows.stop + shift)
        shifted = np.abs(x[rows] - y[moved])
        # Capped, so that a few very unequal pairs are no evidence.
        gains = np.clip(_DISCOUNT * in_place[rows] - shifted, -unrelated, unrelated)
        start, stop, gain = best_stretch(gains * (has_text[rows] & (target[moved] > 0)))
        start, stop, evidence = rows.start + start, rows.start + stop, gain / unrelated
        least = _EVIDENT_IF_EXPECTED if shift == expected else _EVIDENT
        if evidence > least and _follows(x, y, start, stop, shift):
            is_long = stop - start >= min(_GRAVE_LINES, _GRAVE_SHARE * len(x))
            found[Drift(start, stop, shift, is_long and evidence > 2 * _EVIDENT)] = evidence
    if not found:
        return None
    clearest = max(found, key=found.__getitem__)
    # After a second slip the shift is another, and it is the first that the user must mend first.
    earlier = [each for each in found if each.is_grave and each.stop <= clearest.start + 20]
    return min(earlier, key=lambda each: each.start, default=clearest)


def first_slip(source: Int32, target: Int32) -> int:
    """Finds the row from which sides of unequal length agree better when counted from their ends."""
    count = min(len(source), len(target))
    x, y = _log_lengths(source), _log_lengths(target)
    from_start, from_end = np.abs(x[:count] - y[:count]), np.abs(x[-count:] - y[-count:])
    # Between two slips neither agrees, and the discount makes the first slip the answer.
    return int(np.argmin(np.cumsum(np.append(0.0, from_start - 0.8 * from_end))))


def _follows(x: Float32, y: Float32, start: int, stop: int, shift: int) -> bool:
    """Tells whether the shifted lengths also rise and fall together.

    In a sorted or repetitive list, lengths may be alike far apart for other reasons.
    """
    if stop - start < max(5, min(abs(shift), _GRAVE_LINES)):
        return False
    source, in_place, shifted = map(np.diff, (x[start:stop], y[start:stop], y[start + shift : stop + shift]))
    norm = np.linalg.norm(source)
    before, after = (source @ each / (norm * np.linalg.norm(each) + 1e-6) for each in (in_place, shifted))
    return bool(after > 0.5 and after - before > 0.4)


def _log_lengths(lengths: Int32) -> Float32:
    """Takes logarithms less their mean, so that it does not matter if one language is wordier."""
    logs = np.log(lengths + 5, dtype=np.float32)
    return np.asarray(logs - (logs[lengths > 0].mean() if lengths.any() else 0), np.float32)


def _correlated_shifts(x: Float32, y: Float32) -> list[int]:
    """Finds the two shifts, other than none, at which changes of length are most alike."""
    size = 1 << (len(x) + len(x) // 2).bit_length()
    correlation = np.fft.irfft(np.fft.rfft(np.diff(x), size).conj() * np.fft.rfft(np.diff(y), size))
    best = np.argpartition(correlation[1:], -2)[-2:] + 1
    return [shift if shift < size // 2 else shift - size for shift in best.tolist()]


def best_stretch(gains: Float32 | Float64) -> tuple[int, int, float]:
    """Finds the start, stop and sum of the consecutive gains that add up to most."""
    sums = np.append(0.0, np.cumsum(gains, dtype=np.float64))
    stop = int(np.argmax(sums - np.minimum.accumulate(sums)))
    start = stop - int(np.argmin(sums[stop::-1]))
    return start, stop, float(sums[stop] - sums[start])
