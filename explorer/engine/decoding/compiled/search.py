"""Sets the kernels up for one sentence under one set of weights, and reads their results back."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Float64, Int64, offsets_of
from explorer.engine.decoding.compiled import layout
from explorer.engine.decoding.compiled.climbing import climb
from explorer.engine.decoding.compiled.layout import MUTATION, ClimbMemory, Offers, ScoringTables
from explorer.engine.decoding.compiled.scoring import measure
from explorer.engine.decoding.features import APART, BY_CLASS, FIXED, FLUENCY, JUMPS, TO_PREVIOUS
from explorer.engine.decoding.greedy import LEAST_GAIN
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import CLOSING, EDGES, OPENING, Lattice
from explorer.engine.decoding.mutations import DELETE, MERGE_REACH, SPLIT_CHOICES, SWAP_REACH
from explorer.engine.decoding.refinements.likely_options import ALWAYS_TRIED, margin_of, option_scores
from explorer.engine.decoding.refinements.rephrasing import KINDS, WINDOW, beam_limits
from explorer.engine.decoding.scoring import ByFeature
from explorer.engine.language_model.compiled.automaton import Records, automaton_of

_STEPS_A_WORD = 10  # Far more than a climb takes.


class GreedyClimb(NamedTuple):
    """The way from a hypothesis to its peak."""

    start: Hypothesis
    mutations: Records  # MUTATION (steps,)
    end: Hypothesis
    score: float


class CompiledSearch:
    """Runs the kernels on one lattice. It holds working memory, so threads cannot share it."""

    def __init__(self, lattice: Lattice, weights: ByFeature, off: frozenset[str]) -> None:
        self.lattice, self._columns = lattice, [lattice.columns[name] for name in weights]
        self._size = size = len(lattice.analysis.units)
        self.scale = sum(map(abs, weights.values())) or 1.0  # The kernels' weights sum to 1.
        self.rounding = LEAST_GAIN * self.scale  # A smaller difference of scores is none.
        weights = {name: each / self.scale for name, each in weights.items()}
        self.tables, margin = _tables(lattice, weights), margin_of(weights, off)
        self._offers = _offers(lattice, self.tables.options["estimate"], off, margin)
        ranks, limits = self._offers.ranks, beam_limits(margin)
        most = int((ranks["last"] - ranks["first"]).max(initial=0))
        rows = max(MERGE_REACH * most, 2 * SPLIT_CHOICES**2 * ranks.shape[1], SWAP_REACH**2, limits.width)
        self._memory = ClimbMemory(
            mutations=np.zeros(rows, MUTATION),
            best=np.empty((2 * (size + 2), len(KINDS)), MUTATION),
            keys=np.zeros((2 * (size + 2), len(KINDS)), np.int64),
            units=np.empty(WINDOW, np.int64),
            future=np.empty(1 << WINDOW),
            beams=np.zeros((WINDOW + 1) * limits.width, layout.PARTIAL),
            limits=limits,
        )

    def climb(self, start: Hypothesis, most_steps: int = 0) -> GreedyClimb:
        places, length = self._places(start)
        log = np.empty(most_steps or _STEPS_A_WORD * (self._size + 1), MUTATION)
        length, steps, _ = climb(self.tables, self._offers, self._memory, places, length, log, log[:0], False)
        end = Hypothesis(start.lattice, tuple(places["option"][1 : length - 1].tolist()), start.locked)
        return GreedyClimb(start, log[:steps], end, float(places["total"][length]) * self.scale)

    def neighbours(self, hypothesis: Hypothesis, always_rephrases: bool = True) -> Records:
        """Lists the mutations of a hypothesis with their gains, as MUTATION (mutations,), best first."""
        room, count = 0, 150 * (len(hypothesis.options) + 2)
        while count > room:
            room, out = count, np.empty(count + 1, MUTATION)  # The first row is the log of one step.
            state = self.tables, self._offers, self._memory, *self._places(hypothesis)
            *_, count = climb(*state, out[:1], listed := out[1:], always_rephrases)
        listed["gain"][:count] *= self.scale
        return listed.take(np.argsort(-listed["gain"][:count], kind="stable"))

    def features(self, paths: Int64) -> Float64:
        """Gives the features (paths, weights) of paths (paths, places), which are padded after their end."""
        features = np.zeros((len(paths), len(self.lattice.columns)))
        measure(self.tables, self.lattice.features, paths, features)
        return features[:, self._columns]

    def _places(self, hypothesis: Hypothesis) -> tuple[Records, int]:
        """Makes a path with room to grow, and gives its length. The kernels are told what it has locked."""
        path, locked = (OPENING, *hypothesis.options, CLOSING), self.tables.options["locked"]
        places = np.zeros(len(path) + 2 * self._size + 2, layout.PLACE)
        places["option"][: len(path)] = path
        places["state"][1] = layout.START_STATE
        locked[:], locked[list(hypothesis.locked)] = False, True
        return places, len(path)


def mutations_of(records: Records) -> Iterator[Mutation]:
    """Reads MUTATION records, whose places count the path's OPENING."""
    for record in records:
        kind, start, stop, added, _, new = record.item()
        yield Mutation(KINDS[kind].name, start - 1, stop - 1, tuple(new[:added].tolist()))


def _tables(lattice: Lattice, weights: ByFeature) -> ScoringTables:
    vector = lattice.by_column(weights)
    orientations = lattice.features[:, TO_PREVIOUS:FIXED] * vector[TO_PREVIOUS:FIXED]
    options = np.zeros(len(lattice), layout.OPTION)
    options["start"], options["end"] = lattice.spans.T
    options["first"], options["last"] = lattice.offsets[:-1], lattice.offsets[1:]
    options["score"], options["estimate"] = option_scores(lattice, weights)
    options["apart"] = lattice.features[:, APART] * vector[APART]
    recalled = np.zeros(1 << min(6 * len(lattice), 1 << 15).bit_length(), layout.RECALLED)
    automaton = automaton_of(lattice.language_model)
    classes = lattice.classes.of_words[lattice.word_ids], lattice.classes.gains
    context = max(lattice.language_model.order - 1, 2)  # Classes look two words back.
    numbers = vector[FLUENCY], vector[BY_CLASS], vector[JUMPS], context
    return ScoringTables(options, orientations, lattice.word_ids, automaton, *classes, recalled, *numbers)


def _offers(lattice: Lattice, estimates: Float64, off: frozenset[str], margin: float) -> Offers:
    """Lists each span's options as `choices_of` does."""
    starts, ends = lattice.spans.T
    ranks = np.empty((len(lattice.analysis.units), (ends - starts).max() + 1), layout.RANKS)
    spans, ranked = starts * (ranks.shape[1] - 1) + ends, np.arange(EDGES, lattice.offered)
    ranked = ranked[~lattice.is_deletion[ranked]] if DELETE.name in off else ranked
    ranked = ranked[np.lexsort((-estimates[ranked], spans[ranked]))]
    spans, estimates = spans[ranked], estimates[ranked]
    firsts = offsets_of(np.bincount(spans, minlength=ranks.size))[:-1]
    best = firsts[spans]  # (ranked,) the place of the best of each one's span
    tried = spans[(np.arange(len(spans)) < best + ALWAYS_TRIED) | (estimates >= estimates[best] - margin)]
    ranks["first"] = firsts.reshape(ranks.shape)
    ranks["last"] = (firsts + np.bincount(tried, minlength=ranks.size)).reshape(ranks.shape)
    return Offers(ranked, ranks, sum(1 << n for n, kind in enumerate(KINDS) if kind.name not in off))
