"""Lists candidate translations for tuning: those that would win under other weights than the decoder's."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

import numpy as np

from explorer.engine.arrays import Float64, offsets_of
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.steps import Steps
from explorer.engine.tuning.nbest import NBestLists

_TRIALS = 150  # random weights
_SPREAD = (0.3, 2.0)  # of those, relative to the weights


def nbest_lists(
    decoder: Decoder, lattices: Sequence[Lattice], size: int = 100, seed: int = 0
) -> Steps[NBestLists]:
    """Lists up to `size` candidates a sentence. The decoder's own is first; others may lack capitals."""
    weights, random = decoder.vector, np.random.default_rng(seed)
    spread = np.geomspace(*_SPREAD, _TRIALS)[:, None] * (np.abs(weights) + np.median(np.abs(weights))) / 2
    trials = weights + spread * random.standard_normal(spread.shape)
    lists = yield from decoder.each("Translating", partial(_candidates, decoder, trials, size), lattices)
    return NBestLists(
        [text for texts, _ in lists for text in texts],
        np.concatenate([np.zeros((0, len(weights))), *(features for _, features in lists)]),
        offsets_of([len(texts) for texts, _ in lists]),
    )


def _candidates(decoder: Decoder, trials: Float64, size: int, lattice: Lattice) -> tuple[list[str], Float64]:
    paths, features = decoder.search(lattice).candidates(trials, size)
    best, *others = (tuple(path[path >= EDGES].tolist()) for path in paths)
    translator, typed, words_of = decoder.translator, lattice.analysis.typed, cache(lattice.words_of)
    if translator.processing.switches or (typed and not typed.is_plain):
        texts = [decoder.text_of(Hypothesis(lattice, options)) for options in others]
    else:  # With no rules to run, the words need only be joined.
        texts = [translator.target.join([*chain(*map(words_of, options))]) for options in others]
    return [decoder.text_of(Hypothesis(lattice, best)), *texts], features
