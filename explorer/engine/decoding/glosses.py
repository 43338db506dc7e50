"""Where the search starts: the likeliest translations in source order, chosen without the language model."""

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.decoding.scoring import CLOSING, OPENING

WORD_BY_WORD, LONGEST_PHRASES = "word by word", "longest phrases"


def glosses(lattice: Lattice, likelihood: Float64) -> dict[str, Int64]:
    """The starting paths, by name. `likelihood` (options,) chooses among a span's options."""
    size = len(lattice.analysis.units)
    starts, ends = lattice.spans[EDGES : lattice.offered].T
    deleting = lattice.is_deletion[EDGES : lattice.offered]
    rising = np.lexsort((-np.arange(len(starts)), likelihood[EDGES : lattice.offered], ~deleting))
    spans = zip(starts[rising].tolist(), ends[rising].tolist(), strict=True)
    best = dict(zip(spans, (rising + EDGES).tolist(), strict=True))
    furthest = dict(sorted(best.keys()))
    longest, start = [], 0
    while start < size:
        longest.append(best[start, furthest[start]])
        start = furthest[start]
    paths = {WORD_BY_WORD: [best[n, n + 1] for n in range(size)], LONGEST_PHRASES: longest}
    return {name: np.array([OPENING, *options, CLOSING]) for name, options in paths.items()}
