"""Makes whole translations out of one and its mutations, as candidates for tuning."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.compiled.layout import REPHRASE
from explorer.engine.decoding.compiled.search import CompiledSearch
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import CLOSING, OPENING
from explorer.engine.kernels import kernel
from explorer.engine.language_model.compiled.automaton import Records

_OF_A_KIND = 60  # mutations to combine


def variations(search: CompiledSearch, found: Sequence[Hypothesis], trials: Float64, size: int) -> Int64:
    """Makes up to `size` paths, padded with CLOSING: those found, and then mutations of the first.

    Each of the `trials` (trials, weights) gives the set of mutations that gains most. Single ones follow.
    """
    width = max(len(each.options) for each in found) + 3 * len(found[0].analysis.units) + 3  # room to grow
    paths = np.full((len(found), width), CLOSING)
    for row, each in zip(paths, found, strict=True):
        row[: len(each.options) + 1] = OPENING, *each.options
    if size == 1:
        return paths[:1]
    path, mutations = paths[0, : len(found[0].options) + 2], search.neighbours(found[0])
    kept = np.concatenate([np.flatnonzero(mutations["kind"] == n)[:_OF_A_KIND] for n in range(REPHRASE + 1)])
    mutations = mutations.take(kept[np.argsort(mutations["start"][kept], kind="stable")])

    def applied(chosen: Int64) -> Int64:
        paths = np.full((len(chosen), width), CLOSING)
        _apply_chosen(path, mutations, chosen, paths)
        return paths

    alone, together = (np.full((rows, len(path)), -1) for rows in (len(kept) + 1, len(trials)))
    alone[np.arange(len(kept)), mutations["start"]] = np.arange(len(kept))
    features = search.features(singles := applied(alone))
    # Not by BLAS, whose threads would spin while they wait for the next sentence.
    gains = np.einsum("tf,fm->tm", trials, (features[:-1] - features[-1]).T.copy())
    _choose_together(mutations, gains, np.empty(len(path) + 1), together)
    varied = _distinct(paths, applied(together))[: size * 2 // 3]
    return _distinct(varied, singles[np.argsort(-mutations["gain"], kind="stable")[:size]])[:size]


def _distinct(*some: Int64) -> Int64:
    paths = np.concatenate(some)
    rows: list[Any] = paths.view(np.dtype((np.void, paths.shape[1] * paths.itemsize))).ravel().tolist()
    return np.frombuffer(bytearray().join(dict.fromkeys(rows)), np.int64).reshape(-1, paths.shape[1])


@kernel
def _apply_chosen(path: Int64, mutations: Records, chosen: Int64, out: Int64) -> None:
    """Writes one path for each row of chosen (paths, places), which names the mutation at a place, or -1."""
    for n in range(len(chosen)):
        at, length, inserted = 0, 0, -1
        while at < len(path):
            row = chosen[n, at]
            if row < 0 or inserted == at:
                out[n, length] = path[at]
                at, length = at + 1, length + 1
                continue
            for new in range(mutations[row].added):
                out[n, length] = mutations[row].new[new]
                length += 1
            if mutations[row].stop == at:
                inserted = at
            at = mutations[row].stop


@kernel
def _choose_together(mutations: Records, gains: Float64, best: Float64, chosen: Int64) -> None:
    """Chooses, for each row of gains (paths, mutations), those that gain most together and do not overlap.

    The mutations are sorted by where they start. `best` (places + 1,) is scratch.
    """
    for n in range(len(gains)):
        row = len(mutations) - 1
        best[len(best) - 1] = 0.0
        for at in range(len(best) - 2, -1, -1):
            best[at] = best[at + 1]
            while row >= 0 and mutations[row].start == at:
                total = gains[n, row] + best[max(mutations[row].stop, at + 1)]
                if total > best[at]:
                    best[at], chosen[n, at] = total, row
                row -= 1
