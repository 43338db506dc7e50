"""The dynamic programme runs on the band, a tile at a time, so its cost grows with the documents' length."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64, UInt8, offsets_of
from explorer.engine.kernels import kernel
from explorer.engine.parallel import in_parallel
from explorer.engine.sentences.beads import SHAPES, WIDEST, Evidence
from explorer.engine.sentences.search import PAIRED, STATES
from explorer.engine.steps import Progress, Steps

Tile = tuple[range, range]  # the source and the target ends of a rectangle of corners

_KEPT_ROWS = WIDEST + 1
_NEGLIGIBLE = 20.0  # a difference of log probabilities


def best_path_in(band: Sequence[Tile], evidence: Evidence, priors: Float64) -> Steps[Int64]:
    """Finds the best path from the first corner of the first tile to the last of the last.

    Each tile begins on the row after the one before, and shares a column with it.
    """
    shapes = SHAPES[: priors.shape[1]]
    origin = np.array([band[0][0].start, band[0][1].start])
    spans = np.array([(each.start, each.stop) for rows, each in band for _ in rows]) - origin[1]  # (rows, 2)
    offsets = offsets_of(spans[:, 1] - spans[:, 0])
    best = np.empty((_KEPT_ROWS, spans[-1, 1], STATES))
    choices = np.zeros((offsets[-1], STATES), np.uint8)
    row = 0
    for scores in in_parallel(lambda tile: evidence(*tile, shapes), band):
        _advance(np.ascontiguousarray(scores), priors, shapes, row, spans, offsets, best, choices)
        row += len(scores)
        yield Progress("Pairing", row / len(spans))
    i, j, sizes = len(spans) - 1, int(spans[-1, 1]) - 1, shapes.tolist()
    path, state = [(i, j)], int(best[i % _KEPT_ROWS, j].argmax())
    while i > 0 or j > 0:
        k, state = divmod(choices.item(offsets.item(i) + j - spans.item(i, 0), state), STATES)
        i, j = i - sizes[k][0], j - sizes[k][1]
        path.append((i, j))
    return np.asarray(path[::-1] + origin)


def posteriors_in(scores: Float32, priors: Float64) -> Float64:
    """Computes `bead_posteriors`."""
    alpha, beta = np.full((2, *scores.shape[:2], STATES), -np.inf)
    alpha[0, 0, PAIRED] = beta[-1, -1] = 0
    posteriors = np.zeros(scores.shape)
    _forward_backward(np.ascontiguousarray(scores), priors, SHAPES, alpha, beta, posteriors)
    return posteriors


@kernel
def _advance(
    scores: Float32,
    priors: Float64,
    shapes: Int64,
    first_row: int,
    spans: Int64,
    offsets: Int64,
    best: Float64,
    choices: UInt8,
) -> None:
    for i in range(first_row, first_row + len(scores)):
        row, left = i % _KEPT_ROWS, spans[i, 0]
        for j in range(left, spans[i, 1]):
            for state in range(STATES):
                best[row, j, state] = 0.0 if i == 0 and j == 0 and state == PAIRED else -np.inf
            for k in range(len(shapes)):
                i0, j0, after = i - shapes[k, 0], j - shapes[k, 1], min(k, PAIRED)
                if i0 < 0 or j0 < spans[i0, 0] or j0 >= spans[i0, 1]:
                    continue
                row0, score = i0 % _KEPT_ROWS, scores[i - first_row, j - left, k]
                for state in range(STATES):
                    total = best[row0, j0, state] + (priors[state, k] + score)
                    if total > best[row, j, after]:
                        best[row, j, after] = total
                        choices[offsets[i] + j - left, after] = k * STATES + state


@kernel
def _forward_backward(
    scores: Float32, priors: Float64, shapes: Int64, alpha: Float64, beta: Float64, posteriors: Float64
) -> None:
    rows, columns, count = scores.shape
    for i in range(rows):
        for j in range(columns):
            for k in range(count):
                i0, j0, after = i - shapes[k, 0], j - shapes[k, 1], min(k, PAIRED)
                for state in range(STATES if i0 >= 0 and j0 >= 0 else 0):
                    arriving = alpha[i0, j0, state] + priors[state, k] + scores[i, j, k]
                    alpha[i, j, after] = _log_add(alpha[i, j, after], arriving)
    total = _log_add(_log_add(alpha[-1, -1, 0], alpha[-1, -1, 1]), alpha[-1, -1, 2])
    for i in range(rows - 1, -1, -1):
        for j in range(columns - 1, -1, -1):
            for k in range(count):
                i0, j0, after = i - shapes[k, 0], j - shapes[k, 1], min(k, PAIRED)
                for state in range(STATES if i0 >= 0 and j0 >= 0 else 0):
                    leaving = priors[state, k] + scores[i, j, k] + beta[i, j, after]
                    share = alpha[i0, j0, state] + leaving - total
                    if share > -_NEGLIGIBLE:
                        beta[i0, j0, state] = _log_add(beta[i0, j0, state], leaving)
                        posteriors[i, j, k] += np.exp(share)


@kernel
def _log_add(x: float, y: float) -> float:
    high, low = max(x, y), min(x, y)
    return high + float(np.log1p(np.exp(low - high))) if low > high - _NEGLIGIBLE else high
