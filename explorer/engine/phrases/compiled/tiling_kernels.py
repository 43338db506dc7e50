"""These kernels do what `greedy.py`, `moves.py` and `e_step.py` do, in arrays that are allocated once.

A box is four numbers a, b, c, d: source words a to b and target words c to d, without the last of each.
"""

from math import exp, inf
from typing import NamedTuple

from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64, UInt8
from explorer.engine.kernels import kernel
from explorer.engine.phrases.joint.distortion import LONGEST_SENTENCE
from explorer.engine.phrases.joint.e_step import NEGLIGIBLE
from explorer.engine.phrases.joint.moves import LEAST_GAIN
from explorer.engine.phrases.joint.tiling import LOG_FILLER

Corners = tuple[int, int, int, int]


class Chunk(NamedTuple):
    """Some sentence pairs come with their candidates, the distortion, and the counts to add to."""

    lengths: Int64  # (pairs, 2)
    offsets: Int64  # (pairs + 1,) each pair's candidates
    boxes: Int32  # (candidates, 4) within their pairs
    log_d: Float64  # as in DistortionTable
    diagonal: bool
    climbing: bool
    counts: Float64  # (candidates,)
    position_counts: Float64  # shaped like log_d


class Scores(NamedTuple):
    """These score any box of the pair in hand, of l by m words, in constant time."""

    log_t: Float64  # (candidates,)
    candidate: Int32  # (l, m, longest, longest) the one with these starts and extra words, or -1
    log_d_before: Float64  # (2 * l, m + 1) for each doubled centre, running sums along the target


class Scratch(NamedTuple):
    tiling: Int32  # (2 * l, 4)
    scores: Float64  # (l,) of its concepts
    weights: Float64  # (l,) of the visited tilings that hold each concept, the summit's being 1
    changed: Bool  # (l,) concepts that a move of this round has replaced
    covered: Bool  # (2, max(l, m)) source and target words that the greedy tiling has placed
    alive: Int32  # (candidates,) those that it may still take
    merits: Float64  # (candidates,)


class Moves(NamedTuple):
    old: Int32  # (most, 2) the rows of the tiling that go; the same row twice in a break
    new: Int32  # (2 * most, 4) two boxes for each move; the second is all 0 in a merge
    gains: Float64  # (most,)


class Summits(NamedTuple):
    """The best tiling of each pair is written here, as `Tilings` will keep it."""

    boxes: UInt8  # (concepts, 4)
    log_t: Float32  # (concepts,)
    shares: Float32  # (concepts,)
    sizes: Int64  # (pairs,)
    scores: Float64  # (pairs,)


@kernel
def tile_pairs(model: Chunk, tables: Scores, work: Scratch, moves: Moves, best: Summits) -> int:
    """Adds to the model's counts, and writes each pair's best tiling. Returns the concepts written."""
    written, log_d_before = 0, tables.log_d_before
    for pair in range(len(model.lengths)):
        n, m = model.lengths[pair, 0], model.lengths[pair, 1]
        first, last = model.offsets[pair], model.offsets[pair + 1]
        if n == 0 or m == 0:
            continue
        for centre in range(1, 2 * n):
            row, column = _first_cell(model.diagonal, centre, n, m)
            for j in range(m):
                log_d_before[centre, j + 1] = log_d_before[centre, j] + model.log_d[row, column + j]
        for x in range(first, last):
            a, b, c, d = _box(model.boxes, x)
            tables.candidate[a, c, b - a - 1, d - c - 1] = x
        size, listed = _tile_greedily(tables, work, model.boxes, first, last, n, m), 0
        while model.climbing:
            listed = _list_moves(tables, work, moves, size)
            grown = _make_best_moves(work, moves, size, listed)
            if grown == 0:
                break
            size = grown
        total = _weigh(work, moves, size, listed)
        for row in range(2 * listed):
            if moves.new[row, 1]:
                _credit(model, tables, moves.gains[row // 2] / total, n, m, _box(moves.new, row))
        for k in range(size):
            box = _box(work.tiling, k)
            _place(best.boxes, written, box)
            x = _credit(model, tables, work.weights[k] / total, n, m, box)
            best.log_t[written] = tables.log_t[x] if x >= 0 else -inf
            best.shares[written] = work.weights[k] / total
            best.scores[pair] += _score(tables, box)
            written += 1
        best.sizes[pair] = size
        for x in range(first, last):
            a, b, c, d = _box(model.boxes, x)
            tables.candidate[a, c, b - a - 1, d - c - 1] = -1
    return written


@kernel
def _first_cell(diagonal: bool, centre: int, n: int, m: int) -> tuple[int, int]:
    """Says where d keeps the factor of the first target word. Those of the others follow it."""
    return (0, LONGEST_SENTENCE - centre * m // (2 * n)) if diagonal else (centre, 0)


@kernel
def _box(boxes: Int32, row: int) -> Corners:
    return boxes[row, 0] + 0, boxes[row, 1] + 0, boxes[row, 2] + 0, boxes[row, 3] + 0  # + 0 widens to int64


@kernel
def _place(boxes: Int32 | UInt8, row: int, box: Corners) -> None:
    boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3] = box


@kernel
def _candidate(tables: Scores, box: Corners) -> int:
    a, b, c, d = box
    fits = max(b - a, d - c) <= tables.candidate.shape[2]
    return tables.candidate[a, c, b - a - 1, d - c - 1] if fits else -1


@kernel
def _score(tables: Scores, box: Corners) -> float:
    a, b, c, d = box
    x, log_t = _candidate(tables, box), LOG_FILLER * (b - a + d - c)
    if x >= 0:
        log_t = max(log_t, tables.log_t[x])
    return float(log_t + tables.log_d_before[a + b, d] - tables.log_d_before[a + b, c])


@kernel
def _tile_greedily(tables: Scores, work: Scratch, boxes: Int32, first: int, last: int, n: int, m: int) -> int:
    for i in range(max(n, m)):
        work.covered[0, i] = work.covered[1, i] = False
    for x in range(first, last):
        a, b, c, d = box = _box(boxes, x)
        work.alive[x - first], work.merits[x] = x, _score(tables, box) / (b - a + d - c)
    size, alive = 0, last - first
    while alive:
        best = work.alive[0] + 0
        for k in range(alive):
            if work.merits[work.alive[k]] > work.merits[best]:
                best = work.alive[k] + 0
        a, b, c, d = box = _box(boxes, best)
        size = _take(work, size, box)
        left = 0
        for k in range(alive):
            e, f, g, h = _box(boxes, work.alive[k] + 0)
            if (f <= a or b <= e) and (h <= c or d <= g):
                work.alive[left] = work.alive[k]
                left += 1
        alive = left
    for attempt in range(2):
        for side in range(2):
            _attach(tables, work, size, side, m if side else n, attempt == 1)
        j = 0
        for i in range(n):
            while j < m and work.covered[1, j]:
                j += 1
            if j < m and not work.covered[0, i]:
                size = _take(work, size, (i, i + 1, j, j + 1))
    return size


@kernel
def _take(work: Scratch, size: int, box: Corners) -> int:
    a, b, c, d = box
    _place(work.tiling, size, box)
    for i in range(a, b):
        work.covered[0, i] = True
    for j in range(c, d):
        work.covered[1, j] = True
    return size + 1


@kernel
def _attach(tables: Scores, work: Scratch, size: int, side: int, length: int, forced: bool) -> None:
    start, tiling = 0, work.tiling
    for stop in range(length + 1):
        if stop < length and not work.covered[side, stop]:
            continue
        best, edge, best_gain = -1, 0, -inf if forced else LOG_FILLER * (stop - start)
        for k in range(size if start < stop else 0):
            for end in range(2 * side, 2 * side + 2):
                near, far = (start, stop) if end % 2 else (stop, start)
                if tiling[k, end] == near:
                    gain = -_score(tables, _box(tiling, k))
                    tiling[k, end] = far
                    gain += _score(tables, _box(tiling, k))
                    tiling[k, end] = near
                    if gain > best_gain:
                        best, edge, best_gain = k, end, gain
        if best >= 0:
            tiling[best, edge] = stop if edge % 2 else start
            for i in range(start, stop):
                work.covered[side, i] = True
        start = stop + 1


@kernel
def _cuts(a: int, b: int, e: int, f: int) -> tuple[int, int, int, int, int]:
    """Spans [a, b) and [e, f) can be cut into [low, x) and [x + gap, high): gives those, and x's range."""
    low, high, gap = min(a, e), max(b, f), max(a, e) - min(b, f)
    return (low, high, gap, min(b, f), min(b, f) + 1) if gap > 0 else (low, high, 0, low + 1, high)


@kernel
def _list_moves(tables: Scores, work: Scratch, moves: Moves, size: int) -> int:
    listed = 0
    for p in range(size):
        work.scores[p] = _score(tables, _box(work.tiling, p))
    for p in range(size):
        a, b, c, d = box = _box(work.tiling, p)
        for q in range(p, size):
            e, f, g, h = _box(work.tiling, q)
            before = work.scores[p] + (work.scores[q] if q > p else 0.0)
            left, right, source_gap, first_x, stop_x = _cuts(a, b, e, f)
            top, bottom, target_gap, first_y, stop_y = _cuts(c, d, g, h)
            if q > p and source_gap == 0 and target_gap == 0:
                merged = (left, right, top, bottom)
                listed = _note(moves, listed, _score(tables, merged) - before, p, q, merged, (0, 0, 0, 0))
            for x in range(first_x, stop_x):
                for y in range(first_y, stop_y):
                    upper, lower = (top, y), (y + target_gap, bottom)
                    for _ in range(2):
                        one = (left, x, upper[0], upper[1])
                        other = (x + source_gap, right, lower[0], lower[1])
                        if one != box and other != box:
                            gain = _score(tables, one) + _score(tables, other) - before
                            listed = _note(moves, listed, gain, p, q, one, other)
                        upper, lower = lower, upper
    return listed


@kernel
def _note(moves: Moves, listed: int, gain: float, p: int, q: int, one: Corners, other: Corners) -> int:
    if gain < NEGLIGIBLE:
        return listed
    moves.gains[listed], moves.old[listed, 0], moves.old[listed, 1] = gain, p, q
    _place(moves.new, 2 * listed, one)
    _place(moves.new, 2 * listed + 1, other)
    return listed + 1


@kernel
def _make_best_moves(work: Scratch, moves: Moves, size: int, listed: int) -> int:
    """Makes the best moves that share no concept. Returns the new size, or 0 if no move gains."""
    changed, grown, made = work.changed, size, False
    for k in range(size):
        changed[k] = False
    while True:
        best, best_gain = -1, LEAST_GAIN
        for x in range(listed):
            if moves.gains[x] > best_gain and not changed[moves.old[x, 0]] and not changed[moves.old[x, 1]]:
                best, best_gain = x, moves.gains[x]
        if best < 0:
            break
        p, q = moves.old[best, 0] + 0, moves.old[best, 1] + 0
        changed[p] = changed[q] = made = True
        if p == q:
            q, grown = grown, grown + 1
        _place(work.tiling, p, _box(moves.new, 2 * best))
        _place(work.tiling, q, _box(moves.new, 2 * best + 1))
    size = 0
    for k in range(grown if made else 0):
        if work.tiling[k, 1]:  # A merge leaves an empty row.
            _place(work.tiling, size, _box(work.tiling, k))
            size += 1
    return size


@kernel
def _weigh(work: Scratch, moves: Moves, size: int, listed: int) -> float:
    """Turns the moves' gains into weights, the summit's being 1, and weighs its concepts. Returns the sum."""
    total, weights = 1.0, moves.gains
    for x in range(listed):
        weights[x] = exp(moves.gains[x])
        total += weights[x]
    for k in range(size):
        work.weights[k] = total
    for x in range(listed):
        p, q = moves.old[x, 0], moves.old[x, 1]
        work.weights[p] -= weights[x]
        if q != p:
            work.weights[q] -= weights[x]
    return total


@kernel
def _credit(model: Chunk, tables: Scores, share: float, n: int, m: int, box: Corners) -> int:
    """Adds a share to a box's counts. Returns its number as a candidate, or -1."""
    a, b, c, d = box
    x = _candidate(tables, box)
    if x >= 0:
        model.counts[x] += share
    row, column = _first_cell(model.diagonal, a + b, n, m)
    for j in range(c, d):
        model.position_counts[row, column + j] += share
    return x
