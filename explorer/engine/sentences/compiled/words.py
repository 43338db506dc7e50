"""Weighs the words of every bead in a tile, sharing the work between beads that overlap."""

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import kernel
from explorer.engine.sentences.beads import WIDEST
from explorer.engine.sentences.refinements.words import WORD_WEIGHT, Explanations


def word_evidence(
    tables: tuple[Explanations, Explanations], rows: range, columns: range, shapes: Int64
) -> Float32:
    """Gives `word_odds` for each bead. Each table explains the other side's words by those of its own."""
    scores = np.zeros((len(rows), len(columns), len(shapes)), np.float32)
    for side, (table, ends, other) in enumerate(zip(tables, (rows, columns), (columns, rows), strict=True)):
        first = max(0, other.start - WIDEST)
        offsets = table.produced.offsets[first : other.stop]
        # Numbered afresh, so that the scratch space is as small as the tile.
        words, tokens = np.unique(table.produced.ids[offsets[0] : offsets[-1]], return_inverse=True)
        places = np.full(len(table.unexplained), -1, np.int32)
        places[words] = np.arange(len(words))
        running = np.zeros((len(ends), len(offsets), WIDEST + 1))
        _explain(
            (table.given.ids, table.given.offsets),
            (table.offsets, table.words, table.strengths),
            (tokens, offsets - offsets[0]),
            places,
            table.unexplained[words],
            ends.start,
            np.empty((len(words), WIDEST + 1), np.float32),
            running,
        )
        _add(running, other.start - first, shapes, side, scores)
    return scores * np.float32(WORD_WEIGHT)


@kernel
def _explain(
    given: tuple[Int32, Int64],
    table: tuple[Int64, Int32, Float32],
    produced: tuple[Int64, Int64],
    places: Int32,
    unexplained: Float32,
    first_end: int,
    odds: Float32,
    running: Float64,
) -> None:
    """Fills running[end, n, a]: the log odds of the first n sentences, given the a that come before `end`."""
    (ids, offsets), (entries, words, strengths), (tokens, sentences) = given, table, produced
    for row in range(len(running)):
        end = first_end + row
        for word in range(len(odds)):
            odds[word, 0] = 0
        for a in range(1, min(WIDEST, end) + 1):
            for token in range(offsets[end - a], offsets[end - a + 1]):
                for entry in range(entries[ids[token]], entries[ids[token] + 1]):
                    if places[words[entry]] >= 0:
                        odds[places[words[entry]], 0] += strengths[entry]
            share = 1 / max(1, offsets[end] - offsets[end - a])
            for word in range(len(odds)):
                odds[word, a] = unexplained[word] + odds[word, 0] * share
            for n in range(len(sentences) - 1):
                total, product = running[row, n, a], 1.0
                for token in range(sentences[n], sentences[n + 1]):
                    product *= odds[tokens[token], a]
                    if not 1e-200 < product < 1e200:
                        total, product = total + np.log(product), 1.0
                running[row, n + 1, a] = total + np.log(product)


@kernel
def _add(running: Float64, first: int, shapes: Int64, side: int, scores: Float32) -> None:
    for i in range(scores.shape[0]):
        for j in range(scores.shape[1]):
            end, n = (j, first + i) if side else (i, first + j)
            for k in range(len(shapes)):
                a, b = shapes[k, side], shapes[k, 1 - side]
                scores[i, j, k] += running[end, n, a] - running[end, max(0, n - b), a]
