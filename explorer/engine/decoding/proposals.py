"""Lists the simple mutations that start at one place on a path."""

from typing import NamedTuple

from explorer.engine.arrays import Int64
from explorer.engine.decoding.scoring import COUNT, KIND, NEW, START, STOP
from explorer.engine.kernels import kernel
from explorer.engine.language_model.automaton import Records

RETRANSLATE, INSERT, DELETE, SWAP, MERGE, SPLIT, REPHRASE = range(7)

SWAP_REACH = 5  # segments in the two runs that change places
MERGE_REACH = 4  # segments
SPLIT_CHOICES = 3  # translations of each part
SPLITS_A_CUT = 2 * SPLIT_CHOICES**2


class Offers(NamedTuple):
    """The options of each span, most promising first. Insertions are those of the empty span at 0."""

    ranked: Int64  # (options,)
    bounds: Int64  # (units, longest + 1, 2) where those of a start and a length lie in `ranked`


@kernel
def reach(kind: int) -> int:
    """How many segments a simple mutation can replace."""
    return SWAP_REACH if kind == SWAP else MERGE_REACH if kind == MERGE else 0 if kind == INSERT else 1


@kernel
def propose(
    options: Records, offers: Offers, path: Records, limit: int, kind: int, at: int, kinds: int, out: Int64
) -> int:
    """Writes mutations within path[at:limit] as the rows of `out`, and counts them.

    `kinds` has a bit for each kind that is switched on.
    """
    if kind == SWAP:
        rows = _swaps(path, at, limit, out)
    elif kind == SPLIT:
        rows = _splits(options, offers, path, at, limit, kinds, out)
    else:
        rows = _replacements(options, offers, path, at, limit, kind, out)
    for row in range(rows):
        out[row, KIND], out[row, START] = kind, at
    return rows


@kernel
def _replacements(
    options: Records, offers: Offers, path: Records, at: int, limit: int, kind: int, out: Int64
) -> int:
    """One option takes the place of no segment (insert), one (retranslate, delete) or several (merge)."""
    rows = 0
    for stop in range(at + (2 if kind == MERGE else reach(kind)), limit + 1):
        start, end, covered = len(offers.bounds), 0, 0
        for place in range(at, stop):
            old = options[path[place].option]
            if old.end > old.start:
                start, end, covered = min(start, old.start), max(end, old.end), covered + old.end - old.start
        if covered == 0:
            start = 0
            if kind == DELETE:  # An inserted word simply goes.
                out[0, STOP], out[0, COUNT] = stop, 0
                return 1
        if covered != end - start or covered >= offers.bounds.shape[1] or (kind == MERGE and covered == 0):
            continue
        for rank in range(offers.bounds[start, covered, 0], offers.bounds[start, covered, 1]):
            option = offers.ranked[rank]
            is_deletion = options[option].first == options[option].last
            if is_deletion == (kind == DELETE) and option != path[at].option:
                out[rows, STOP], out[rows, COUNT], out[rows, NEW] = stop, 1, option
                rows += 1
    return rows


@kernel
def _swaps(path: Records, at: int, limit: int, out: Int64) -> int:
    rows = 0
    for size in range(2, limit - at + 1):
        for turn in range(1, size):
            out[rows, STOP], out[rows, COUNT] = at + size, size
            for n in range(size):
                out[rows, NEW + n] = path[at + (n + turn) % size].option
            rows += 1
    return rows


@kernel
def _splits(
    options: Records, offers: Offers, path: Records, at: int, limit: int, kinds: int, out: Int64
) -> int:
    rows = 0
    start, end = options[path[at].option].start, options[path[at].option].end
    for cut in range(start + 1, end if limit > at else 0):
        left, right = offers.bounds[start, cut - start, 0], offers.bounds[cut, end - cut, 0]
        for i in range(left, min(left + SPLIT_CHOICES, offers.bounds[start, cut - start, 1])):
            for j in range(right, min(right + SPLIT_CHOICES, offers.bounds[cut, end - cut, 1])):
                for swapped in range(1 + (kinds >> SWAP & 1)):
                    out[rows, STOP], out[rows, COUNT] = at + 1, 2
                    out[rows, NEW + swapped], out[rows, NEW + 1 - swapped] = (
                        offers.ranked[i],
                        offers.ranked[j],
                    )
                    rows += 1
    return rows
