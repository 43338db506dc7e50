"""These kernels trace the upper envelopes and sweep their breakpoints, as `error_surface` does plainly."""

import math

import numpy as np

from explorer.engine.arrays import Float64, Int32, Int64
from explorer.engine.kernels import kernel
from explorer.engine.tuning.compiled.formulas import score_of
from explorer.engine.tuning.error_surface import SAME, ErrorSurface
from explorer.engine.tuning.pool import Point, Pool


def traced_surface(pool: Pool, origin: Point, direction: Float64) -> ErrorSurface:
    """Gives what `error_surface` does, quickly enough to follow a hand on a slider."""
    slopes, offsets = pool.weigh(direction), np.zeros(len(pool) + 1, np.int64)
    starts, (winners, kept) = np.empty(len(slopes)), np.empty((2, len(slopes)), np.int64)
    intercepts, tops = origin.model_scores, origin.winners
    _trace_envelopes(slopes, intercepts, pool.offsets, pool.sizes, tops, kept, starts, winners, offsets)
    starts, winners = starts[: offsets[-1]], winners[: offsets[-1]]
    (edges, scores), totals = np.empty((2, len(starts) + 1)), np.zeros(pool.statistics.shape[1])
    formula, order = pool.metric.formula, starts.argsort()
    count = _sweep(formula, pool.statistics, starts, winners, order, totals, edges, scores)
    return ErrorSurface(edges[: count + 1], scores[:count], origin, slopes, starts, winners, offsets)


@kernel
def _trace_envelopes(
    slopes: Float64, intercepts: Float64, firsts: Int64, sizes: Int64, tops: Int64, kept: Int64,
    starts: Float64, winners: Int64, offsets: Int64,
) -> None:  # fmt: skip
    """Writes the `starts`, `winners` and `offsets` of an `ErrorSurface`. `tops` win at γ = 0."""
    for sentence in range(len(sizes)):
        first, stop, count = firsts[sentence], firsts[sentence] + sizes[sentence], offsets[sentence]
        slope, intercept = slopes[first:stop], intercepts[first:stop]
        line, left = _prune(slope, intercept, tops[sentence] - first, kept)
        starts[count], winners[count] = -math.inf, first + line
        while True:
            # The next winner is the steeper line that crosses first. No other line can win again.
            steeper, following, crossing = 0, line, math.inf
            for n in range(left):
                other = kept[n]
                if slope[other] > slope[line]:
                    kept[steeper] = other
                    steeper += 1
                    at = (intercept[line] - intercept[other]) / (slope[other] - slope[line])
                    if at < crossing or (at == crossing and slope[other] > slope[following]):
                        following, crossing = other, at
            if not math.isfinite(crossing):
                break
            line, left = following, steeper
            if crossing > starts[count]:
                count += 1
                starts[count] = crossing
            winners[count] = first + line
        offsets[sentence + 1] = count + 1


@kernel
def _prune(slope: Float64, intercept: Float64, top: int, kept: Int64) -> tuple[int, int]:
    """Drops the lines that are always under the flattest, the steepest or the top one, which saves sorting.

    Returns the flattest line, and how many lines are kept.
    """
    least, most = slope[0], slope[0]
    for n in range(len(slope)):
        least, most = min(least, slope[n]), max(most, slope[n])
    flattest, flat_intercept, steep_intercept = 0, -math.inf, -math.inf
    for n in range(len(slope)):
        if slope[n] == least and intercept[n] > flat_intercept:
            flattest, flat_intercept = n, intercept[n]
        if slope[n] == most and intercept[n] > steep_intercept:
            steep_intercept = intercept[n]
    count, top_slope, top_intercept = 0, slope[top], intercept[top]
    for n in range(len(slope)):
        run, drop = slope[n] - top_slope, top_intercept - intercept[n]
        over_left = drop * (top_slope - least) <= -run * (top_intercept - flat_intercept)
        over_right = drop * (most - top_slope) <= run * (top_intercept - steep_intercept)
        kept[count] = n
        count += ((run < 0) & over_left) | ((run > 0) & over_right) | (n == top)
    return flattest, count


@kernel
def _sweep(
    formula: int, statistics: Int32, starts: Float64, winners: Int64, order: Int64, totals: Float64,
    edges: Float64, scores: Float64,
) -> int:  # fmt: skip
    """Passes all breakpoints in order, exchanging each loser's statistics for the winner's.

    Writes the left edge and the corpus score of each interval, and returns their number.
    """
    count = 0
    edges[0] = -math.inf
    for n in range(len(order)):
        segment = order[n]
        start, won = starts[segment], statistics[winners[segment]]
        for k in range(len(totals)):
            totals[k] += won[k]
        if start > -math.inf:
            lost = statistics[winners[segment - 1]]
            for k in range(len(totals)):
                totals[k] -= lost[k]
        following = starts[order[n + 1]] if n + 1 < len(order) else math.inf
        if following == math.inf or following - start >= SAME * (abs(following) + 1e-3):
            scores[count] = score_of(formula, totals)
            count += 1
            edges[count] = following
    return count
