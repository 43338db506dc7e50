"""All that the aligner needs of the encoder is how alike each two words of a pair are, a byte for each.

These similarities join t as evidence, and the model's word order then weighs both.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.compiled.blocks import usable
from explorer.engine.arrays import Float32, Int64, UInt8, offsets_of, select_rows
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.text import Text
from explorer.engine.encoder.encoder import Encoder, in_batches, unit
from explorer.engine.steps import Steps

_STEPS = 127  # from a cosine of 0 to one of 1
DAMPING = 2  # The mean of a sentence is taken as if it had so many more pieces, at the origin.
TRUST = 0.4  # the power that t is raised to, NULL's too
SHARPNESS = 20.0
NEUTRAL = 0.19  # a cosine that says nothing for a link or against it


@dataclass(frozen=True, eq=False)
class Similarities:
    encoder: str
    cells: UInt8  # each pair's (source length, target length) matrix, end to end
    offsets: Int64  # (pairs + 1,) a pair that cannot be aligned has no cells

    def of(self, pairs: ArrayLike) -> Float32:
        """Gives the cosines of these pairs' cells, end to end."""
        cells = self.cells[select_rows(self.offsets, pairs)[0]]
        return cells.astype(np.float32) / np.float32(_STEPS) - np.float32(1)


def guided(t: Float32, similarities: Float32 | float = NEUTRAL) -> Float32:
    """Gives what stands for t in the E-step. NULL has no similarity."""
    return np.asarray(t**TRUST * np.exp(SHARPNESS * (similarities - NEUTRAL)), np.float32)


def word_similarities(encoder: Encoder, corpus: Corpus, threads: int | None = None) -> Steps[Similarities]:
    source, target, used = corpus.source.tokens, corpus.target.tokens, usable(corpus.bitext)
    pairs = np.flatnonzero(used)
    work = partial(_compare, encoder, corpus, pairs)
    parts = yield from in_batches(work, (source.lengths + target.lengths)[pairs] // 2, threads)
    offsets = offsets_of(source.lengths * target.lengths * used)
    return Similarities(encoder.name, np.concatenate(parts), offsets)


def _sentences(encoder: Encoder, text: Text) -> Iterator[tuple[Float32, Int64]]:
    """Yields each sentence's (pieces, width) states less their mean, and where its words start.

    What all of a sentence's words share, such as their language and their topic, says nothing about links.
    """
    states, by_token = encoder.word_states(text, encoder.word_layer)
    for first, last in pairwise(text.offsets.tolist()):
        own = states[by_token[first] : by_token[last]]
        yield own - own.sum(axis=0) / (len(own) + DAMPING), by_token[first:last] - by_token[first]


def _cosines(source: tuple[Float32, Int64], target: tuple[Float32, Int64], by_pieces: bool) -> Float32:
    """Compares the means of each two words' pieces: (source words, target words)."""
    (left, rows), (right, columns) = source, target
    cosines = unit(np.add.reduceat(left, rows)) @ unit(np.add.reduceat(right, columns)).T
    if by_pieces:  # The two likest pieces count half, since a word may answer to only part of a compound.
        cosines += np.maximum.reduceat(np.maximum.reduceat(unit(left) @ unit(right).T, rows), columns, axis=1)
        cosines /= 2
    return cosines


def _compare(encoder: Encoder, corpus: Corpus, pairs: Int64, rows: Int64) -> UInt8:
    if not len(rows):
        return np.zeros(0, np.uint8)
    sides = (_sentences(encoder, side.tokens.select(pairs[rows])) for side in (corpus.source, corpus.target))
    cosines = [_cosines(a, b, bool(encoder.tuned)).ravel() for a, b in zip(*sides, strict=True)]
    return np.rint((np.concatenate(cosines) + 1) * _STEPS).astype(np.uint8)
