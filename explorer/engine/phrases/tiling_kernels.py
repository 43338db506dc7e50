"""The joint model's E-step: tile a pair greedily, climb, and count the summit and its neighbours.

A concept is a box: source start and stop, target start and stop. A tiling's score is the sum of its concepts'
scores, so a move's gain depends only on the concepts that it changes.
"""

from math import exp, floor, inf, log
from typing import NamedTuple

from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64
from explorer.engine.kernels import kernel

FLOOR = log(1e-6)  # for each word of a concept that is not a candidate, so that every pair has a tiling
_NEGLIGIBLE = -16.0  # A neighbour this much worse would not change a float32 count.
_TIE = 1e-9


class Workspace(NamedTuple):
    """The model and its counts for some pairs, then room for the one pair in hand."""

    boxes: Int32  # (candidates, 4) within their pairs
    log_t: Float64  # (candidates,)
    counts: Float64  # (candidates,)
    log_d: Float64  # (2 * limit + 1,) distortion, with offset 0 in the middle
    d_counts: Float64  # likewise
    slots: Int32  # (l, m, longest, longest) the candidate with these starts and extra words, or -1
    placing: Float64  # (2 * l, m + 1) for twice a source phrase's centre, running sums of log d
    tiling: Int32  # (2 * l, 4)
    kept: Float64  # (l,) each concept's score while climbing; then the weight of the tilings that hold it
    taken: Bool  # (2, max(l, m)) covered words while tiling; changed concepts while climbing
    alive: Int32  # (candidates,) those that the greedy tiling may still take
    merits: Float64  # (candidates,)
    moves: Int32  # (most, 10) two concepts that go (the same in a break), two boxes that come (one may be 0s)
    gains: Float64  # (most,)


@kernel
def tile_pairs(
    w: Workspace,
    lengths: Int64,
    offsets: Int64,
    climb: bool,
    concepts: Int32,
    log_ts: Float32,
    shares: Float32,
    sizes: Int64,
    scores: Float64,
) -> int:
    """Adds to the workspace's counts, and writes each pair's best tiling. Returns the concepts written."""
    written = 0
    for pair in range(len(sizes)):
        n, m, first, last = lengths[pair, 0], lengths[pair, 1], offsets[pair], offsets[pair + 1]
        if n == 0 or m == 0:
            continue
        for centre in range(1, 2 * n):
            for j in range(m):
                w.placing[centre, j + 1] = w.placing[centre, j] + w.log_d[_offset(w, centre, j, n, m)]
        for x in range(first, last):
            a, c = w.boxes[x, 0], w.boxes[x, 2]
            w.slots[a, c, w.boxes[x, 1] - a - 1, w.boxes[x, 3] - c - 1] = x
        size, moves = _tile_greedily(w, first, last, n, m), 0
        while climb:
            moves = _list_moves(w, size)
            grown = _apply_gains(w, size, moves)
            if grown == 0:
                break
            size = grown
        total = _count(w, size, moves, n, m)
        for k in range(size):
            a, b, c, d = _box(w.tiling, k)
            concepts[written, 0], concepts[written, 1], concepts[written, 2] = a, b, c
            concepts[written, 3], shares[written] = d, w.kept[k] / total
            slot = _slot(w, a, b, c, d)
            log_ts[written] = w.log_t[slot] if slot >= 0 else -inf
            scores[pair] += _score(w, a, b, c, d)
            written += 1
        sizes[pair] = size
        for x in range(first, last):
            a, c = w.boxes[x, 0], w.boxes[x, 2]
            w.slots[a, c, w.boxes[x, 1] - a - 1, w.boxes[x, 3] - c - 1] = -1
    return written


@kernel
def _offset(w: Workspace, centre: int, j: int, n: int, m: int) -> int:
    """How far target word j lies from where the diagonal puts the source phrase's centre."""
    return len(w.log_d) // 2 + j - floor(centre * m / (2 * n))


@kernel
def _box(boxes: Int32, row: int) -> tuple[int, int, int, int]:
    return boxes[row, 0] + 0, boxes[row, 1] + 0, boxes[row, 2] + 0, boxes[row, 3] + 0  # + 0 widens to int64


@kernel
def _place(tiling: Int32, k: int, a: int, b: int, c: int, d: int) -> None:
    tiling[k, 0], tiling[k, 1], tiling[k, 2], tiling[k, 3] = a, b, c, d


@kernel
def _slot(w: Workspace, a: int, b: int, c: int, d: int) -> int:
    return w.slots[a, c, b - a - 1, d - c - 1] if max(b - a, d - c) <= w.slots.shape[2] else -1


@kernel
def _score(w: Workspace, a: int, b: int, c: int, d: int) -> float:
    slot, log_t = _slot(w, a, b, c, d), FLOOR * (b - a + d - c)
    if slot >= 0:
        log_t = max(log_t, w.log_t[slot])
    return float(log_t + w.placing[a + b, d] - w.placing[a + b, c])


@kernel
def _tile_greedily(w: Workspace, first: int, last: int, n: int, m: int) -> int:
    """Takes the candidates that score best for their length, then finds a place for the words left over."""
    for i in range(max(n, m)):
        w.taken[0, i] = w.taken[1, i] = False
    for x in range(first, last):
        a, b, c, d = _box(w.boxes, x)
        w.alive[x - first], w.merits[x] = x, _score(w, a, b, c, d) / (b - a + d - c)
    size, alive = 0, last - first
    while alive:
        best = w.alive[0] + 0
        for k in range(alive):
            if w.merits[w.alive[k]] > w.merits[best]:
                best = w.alive[k] + 0
        a, b, c, d = _box(w.boxes, best)
        size = _take(w, size, a, b, c, d)
        left = 0
        for k in range(alive):
            e, f, g, h = _box(w.boxes, w.alive[k] + 0)
            if (f <= a or b <= e) and (h <= c or d <= g):
                w.alive[left] = w.alive[k]
                left += 1
        alive = left
    for attempt in range(2):
        for side in range(2):
            _attach(w, size, side, m if side else n, attempt == 1)
        j = 0
        for i in range(n):
            while j < m and w.taken[1, j]:
                j += 1
            if j < m and not w.taken[0, i]:
                size = _take(w, size, i, i + 1, j, j + 1)
    return size


@kernel
def _take(w: Workspace, size: int, a: int, b: int, c: int, d: int) -> int:
    _place(w.tiling, size, a, b, c, d)
    for i in range(a, b):
        w.taken[0, i] = True
    for j in range(c, d):
        w.taken[1, j] = True
    return size + 1


@kernel
def _attach(w: Workspace, size: int, side: int, length: int, forced: bool) -> None:
    """Gives each run of uncovered words to a neighbouring concept: unless forced, only where that gains."""
    start = 0
    for stop in range(length + 1):
        if stop < length and not w.taken[side, stop]:
            continue
        best, edge, best_gain = -1, 0, -inf if forced else FLOOR * (stop - start)
        for k in range(size if start < stop else 0):
            for end in range(2 * side, 2 * side + 2):
                near, far = (start, stop) if end % 2 else (stop, start)
                if w.tiling[k, end] == near:
                    gain = -_score(w, *_box(w.tiling, k))
                    w.tiling[k, end] = far
                    gain += _score(w, *_box(w.tiling, k))
                    w.tiling[k, end] = near
                    if gain > best_gain:
                        best, edge, best_gain = k, end, gain
        if best >= 0:
            w.tiling[best, edge] = stop if edge % 2 else start
            for i in range(start, stop):
                w.taken[side, i] = True
        start = stop + 1


@kernel
def _cuts(a: int, b: int, e: int, f: int) -> tuple[int, int, int, int, int]:
    """How spans [a, b) and [e, f) can be cut into [low, x) and [x + gap, high): low, high, gap, x's range."""
    low, high, gap = min(a, e), max(b, f), max(a, e) - min(b, f)
    return (low, high, gap, min(b, f), min(b, f) + 1) if gap > 0 else (low, high, 0, low + 1, high)


@kernel
def _list_moves(w: Workspace, size: int) -> int:
    """Breaks a concept, merges two, or deals two concepts' words afresh, which swaps them or moves words.

    Each move leads to a different tiling.
    """
    count = 0
    for p in range(size):
        w.kept[p] = _score(w, *_box(w.tiling, p))
    for p in range(size):
        a, b, c, d = _box(w.tiling, p)
        for q in range(p, size):
            e, f, g, h = _box(w.tiling, q)
            before = w.kept[p] + (w.kept[q] if q > p else 0.0)
            left, right, source_gap, first_x, stop_x = _cuts(a, b, e, f)
            top, bottom, target_gap, first_y, stop_y = _cuts(c, d, g, h)
            if q > p and source_gap == 0 and target_gap == 0:
                gain = _score(w, left, right, top, bottom) - before
                count = _note(w, count, gain, p, q, (left, right, top, bottom), (0, 0, 0, 0))
            for x in range(first_x, stop_x):
                for y in range(first_y, stop_y):
                    upper, lower = (top, y), (y + target_gap, bottom)
                    for _ in range(2):
                        one = (left, x, upper[0], upper[1])
                        other = (x + source_gap, right, lower[0], lower[1])
                        if one != (a, b, c, d) and other != (a, b, c, d):
                            gain = _score(w, *one) + _score(w, *other) - before
                            count = _note(w, count, gain, p, q, one, other)
                        upper, lower = lower, upper
    return count


@kernel
def _note(
    w: Workspace, count: int, gain: float, p: int, q: int, one: tuple[int, ...], other: tuple[int, ...]
) -> int:
    if gain < _NEGLIGIBLE:
        return count
    w.gains[count], w.moves[count, 0], w.moves[count, 1] = gain, p, q
    for n in range(4):
        w.moves[count, 2 + n], w.moves[count, 6 + n] = one[n], other[n]
    return count + 1


@kernel
def _apply_gains(w: Workspace, size: int, moves: int) -> int:
    """Makes the best moves that share no concept. Returns the new size, or 0 if no move gains."""
    changed, grown, applied = w.taken[0], size, False
    for k in range(size):
        changed[k] = False
    while True:
        best, best_gain = -1, _TIE
        for x in range(moves):
            if w.gains[x] > best_gain and not changed[w.moves[x, 0]] and not changed[w.moves[x, 1]]:
                best, best_gain = x, w.gains[x]
        if best < 0:
            break
        p, q = w.moves[best, 0] + 0, w.moves[best, 1] + 0
        changed[p] = changed[q] = applied = True
        if p == q:
            q, grown = grown, grown + 1
        for n in range(4):
            w.tiling[p, n], w.tiling[q, n] = w.moves[best, 2 + n], w.moves[best, 6 + n]
    size = 0
    for k in range(grown if applied else 0):
        if w.tiling[k, 1]:  # A merge leaves an empty row.
            _place(w.tiling, size, *_box(w.tiling, k))
            size += 1
    return size


@kernel
def _count(w: Workspace, size: int, moves: int, n: int, m: int) -> float:
    """Shares one count among the tiling and its neighbours. Returns their weight, the tiling's being 1."""
    total = 1.0
    for x in range(moves):
        w.gains[x] = exp(w.gains[x])
        total += w.gains[x]
    for k in range(size):
        w.kept[k] = total
    for x in range(moves):
        w.kept[w.moves[x, 0]] -= w.gains[x]
        if w.moves[x, 1] != w.moves[x, 0]:
            w.kept[w.moves[x, 1]] -= w.gains[x]
        for at in range(2, 10 if w.moves[x, 7] else 6, 4):
            a, b, c, d = w.moves[x, at], w.moves[x, at + 1], w.moves[x, at + 2], w.moves[x, at + 3]
            _credit(w, w.gains[x] / total, n, m, a + 0, b + 0, c + 0, d + 0)
    for k in range(size):
        _credit(w, w.kept[k] / total, n, m, *_box(w.tiling, k))
    return total


@kernel
def _credit(w: Workspace, share: float, n: int, m: int, a: int, b: int, c: int, d: int) -> None:
    slot = _slot(w, a, b, c, d)
    if slot >= 0:
        w.counts[slot] += share
    for j in range(c, d):
        w.d_counts[_offset(w, a + b, j, n, m)] += share
