"""The model's best translation of a short sentence, by dynamic programming over every order and option.

Nothing is dropped but partial translations that provably cannot beat a score already reached.
"""

import numpy as np

from explorer.engine.decoding.compiled.layout import START_STATE
from explorer.engine.decoding.compiled.scoring import fluency, placement
from explorer.engine.decoding.compiled.search import CompiledSearch
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import CLOSING, EDGES, OPENING
from explorer.engine.kernels import kernel


def exact_search(search: CompiledSearch, reached: float = -np.inf):
    """The best hypothesis and its score. `reached` is that of any hypothesis."""
    scorer, lattice, reached = search.tables, search.lattice, reached / search.scale
    size, options = len(lattice.analysis.units), np.arange(EDGES, lattice.offered)
    fluencies, next_states, placements = _tables(scorer, lattice.offered)
    bits = np.array([(1 << end) - (1 << start) for start, end in lattice.spans[options].tolist()])
    widths, most_insertions = np.diff(lattice.spans[options])[:, 0], (size + 1) // 2

    # The most that the rest can add: every option in its best context.
    sourced = [OPENING, *options[bits > 0]]
    hopes = fluencies.max(axis=0) + placements[sourced].max(axis=0)
    future = np.full(1 << size, hopes[CLOSING])
    for covered in range(len(future) - 2, -1, -1):
        fits = (bits > 0) & (bits & covered == 0)
        future[covered] = (hopes[options[fits]] + future[covered | bits[fits]]).max()
    insertion_hope = hopes[options[bits == 0]].max(initial=0)

    # A node is (covered, state, previous, its parent's number, option); layers go by words and insertions.
    layers = {(0, 0): [(np.array([[0, 0, OPENING, -1, OPENING]]), np.zeros(1))]}
    history, best = np.zeros((0, 2), int), (-np.inf, -1)
    for words, inserted in np.ndindex(size + 1, most_insertions + 1):
        if (words, inserted) not in layers:
            continue
        nodes, scores = map(np.concatenate, zip(*layers.pop((words, inserted)), strict=True))
        falling = np.argsort(-scores, kind="stable")
        keys = (nodes[:, 0] * len(fluencies) + nodes[:, 1]) * lattice.offered + nodes[:, 2]
        kept = falling[np.unique(keys[falling], return_index=True)[1]]
        (covered, states, previous), scores = nodes[kept, :3].T, scores[kept]
        numbers, history = len(history) + np.arange(len(kept)), np.concatenate((history, nodes[kept, 3:]))
        if words == size:
            totals = scores + fluencies[states, CLOSING] + placements[previous, CLOSING]
            best = max(best, (totals.max(), numbers[totals.argmax()]))
        for option, units, width in zip(options, bits, widths, strict=True):
            spare = most_insertions - inserted - (width == 0)
            totals = scores + fluencies[states, option] + placements[previous, option]
            hopeful = totals + future[covered | units] + spare * insertion_hope >= reached - 1e-9
            if spare >= 0 and len(n := np.flatnonzero(hopeful & (covered & units == 0))):
                last = option if width else previous[n]
                columns = covered[n] | units, next_states[states[n], option], last, numbers[n], option
                layer = layers.setdefault((words + width, inserted + (width == 0)), [])
                layer.append((np.column_stack(np.broadcast_arrays(*columns)), totals[n]))

    path, node = [CLOSING], best[1]
    while node >= 0:
        node, option = history[node]
        path.append(option)
    return Hypothesis(lattice, tuple(map(int, path[-2:0:-1]))), best[0] * search.scale


def _tables(scorer, count):
    """Weighted fluency and next state, both (states reached, options); placements (options, options)."""
    numbers, rows = {START_STATE: 0}, []
    for state in (states := [START_STATE]):
        rows.append((np.empty(count), np.empty(count, np.int64)))
        _row(scorer, state, *rows[-1])
        for new in set(rows[-1][1].tolist()) - numbers.keys():
            numbers[new] = len(states)
            states.append(new)
    fluencies, following = map(np.array, zip(*rows, strict=True))
    rising = np.argsort(states)
    _placements(scorer, placements := np.empty((count, count)))
    return fluencies, rising[np.searchsorted(states, following, sorter=rising)], placements


@kernel
def _row(scorer, state, scores, states):
    for option in range(len(scores)):
        scores[option], states[option] = fluency(scorer, state, option)


@kernel
def _placements(scorer, scores):
    for a in range(len(scores)):
        for b in range(len(scores)):
            scores[a, b] = placement(scorer.options, scorer.orientations, scorer.jump_weight, a, b)[0]
