"""An encoder turns words into pieces, and the transformer's states of those into vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from explorer.engine.arrays import Float32, Int32, Int64, offsets_of, select_rows
from explorer.engine.corpus.text import Text
from explorer.engine.encoder.transformer import Transformer
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps

T = TypeVar("T")

_BATCH = 600  # words


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    transformer: Transformer
    split: Callable[[list[str]], list[list[int]]]  # each text into the ids of its pieces
    marks: tuple[int, int]  # the pieces that begin and end a sentence
    tuned: Transformer | None = None  # for words only, since the published one was trained for sentences

    @property
    def word_layer(self) -> int:
        """Words are most alike across languages in the middle layers."""
        return max(1, self.transformer.layers // 2)

    def pieces(self, texts: list[str]) -> tuple[Int32, Int64]:
        """Splits texts into flat pieces and their offsets. One with nothing visible stands as an end mark."""
        rows = [row or [self.marks[1]] for row in self.split(texts)]
        return np.fromiter(chain(*rows), np.int32), offsets_of([len(row) for row in rows])

    def states(self, pieces: Int32, offsets: Int64, layers: int, tuned: Transformer | None = None) -> Float32:
        """Gives (pieces, width) states. A sentence too long for the model is read in equal parts."""
        room = self.transformer.longest - 2
        sentences = np.split(pieces, offsets[1:-1])
        parts = [part for each in sentences for part in np.array_split(each, max(1, -(-len(each) // room)))]
        marked = np.concatenate([each for p in parts for each in (self.marks[:1], p, self.marks[1:])])
        bounds = offsets_of([len(part) + 2 for part in parts])
        states = (tuned or self.transformer).states(marked.astype(np.int32), bounds, layers)
        return np.delete(states, np.concatenate((bounds[:-1], bounds[1:] - 1)), axis=0)

    def word_states(self, text: Text, layers: int) -> tuple[Float32, Int64]:
        """Gives the (pieces, width) states of some sentences, and where each token's start: (tokens + 1,)."""
        words, tokens = np.unique(text.ids, return_inverse=True)
        pieces, by_word = self.pieces(text.vocabulary.decode(words))
        positions, by_token = select_rows(by_word, tokens)
        return self.states(pieces[positions], by_token[text.offsets], layers, self.tuned), by_token


def sentence_vectors(encoder: Encoder, lines: Sequence[str], threads: int | None = None) -> Steps[Float32]:
    """Gives (lines, width) unit vectors: the mean of the last layer. Those of translations are close."""
    if not lines:
        return np.zeros((0, encoder.transformer.embeddings(np.zeros(1, np.int32)).shape[1]), np.float32)
    index = {line: n for n, line in enumerate(dict.fromkeys(lines))}
    distinct = list(index)
    sizes = np.array([len(line) // 5 + 2 for line in distinct])
    parts = yield from in_batches(partial(_mean_states, encoder, distinct), sizes, threads)
    return np.concatenate(parts)[[index[line] for line in lines]]


def in_batches(work: Callable[[Int64], T], sizes: Int64, threads: int | None = None) -> Steps[list[T]]:
    """Collects work(rows) for runs of rows, of about a batch of words each."""
    from threadpoolctl import threadpool_limits

    batches = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(np.cumsum(sizes) // _BATCH)) + 1)
    results = []
    yield Progress("Encoding", 0)
    with threadpool_limits(1, "blas"):  # Or else its threads and ours would fight over the cores.
        for result in in_parallel(work, batches, threads):
            results.append(result)
            yield Progress("Encoding", len(results) / len(batches))
    return results


def unit(vectors: Float32) -> Float32:
    scaled: Float32 = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled


def _mean_states(encoder: Encoder, lines: list[str], rows: Int64) -> Float32:
    pieces, offsets = encoder.pieces([lines[row] for row in rows])
    return unit(np.add.reduceat(encoder.states(pieces, offsets, encoder.transformer.layers), offsets[:-1]))
