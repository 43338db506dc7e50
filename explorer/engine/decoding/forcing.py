"""Finds how the model would best produce given words."""

from collections.abc import Sequence
from heapq import nlargest

import numpy as np

from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.decoding.scoring import OPENING, Scorer, placement
from explorer.engine.decoding.step import weighted_features
from explorer.engine.errors import InputError

_WORK = 3000  # partial translations to keep, over all positions
_LEAST_BEAM = 20
_UNDELETABLE = -1e4  # The score of leaving out a word that has no deletion; only for ranking.

Partial = tuple[
    float, int, int, tuple[int, ...]
]  # score, covered units as bits, last option with a source, options


class Unreachable(InputError):
    def __init__(self, cause: str, missing: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.missing = tuple(missing)


def force(decoder: Decoder, lattice: Lattice, words: Sequence[str]) -> Hypothesis:
    """A beam search along the words. The language model is left out, since all ways share its score."""
    scorer = decoder.search(lattice).scorer
    deletions = _best_deletions(lattice, scorer)
    # Every unit starts out deleted, so that partial translations which cover different units compare fairly.
    dropped = np.full(len(lattice.analysis.units), _UNDELETABLE)
    for option in deletions.values():
        start, end = lattice.spans[option]
        dropped[start:end] = scorer.options["estimate"][option] / (end - start)

    width = max(_LEAST_BEAM, _WORK // (len(words) + 1))
    beams: list[dict[tuple[int, int], Partial]] = [{} for _ in range(len(words) + 1)]
    beams[0][0, OPENING] = (0.0, 0, OPENING, ())
    for position, options in enumerate(_matches(lattice, words)):
        partials = nlargest(width, beams[position].values())
        for option in options:
            start, end = lattice.spans[option].tolist()
            units, saved = (1 << end) - (1 << start), float(dropped[start:end].sum())
            beam = beams[position + len(lattice.words_of(option))]
            for score, covered, previous, path in partials:
                if not covered & units:
                    gain, last = placement(
                        scorer.options, scorer.orientations, scorer.jump_weight, previous, option
                    )
                    new = (score + gain - saved, covered | units, last, (*path, option))
                    beam[new[1:3]] = max(new, beam.get(new[1:3], new))
    doubt = " Only the likeliest ways were tried." if max(map(len, beams)) > width else ""
    if not beams[-1]:
        stuck = words[max(position for position, beam in enumerate(beams) if beam)]
        raise Unreachable(
            f"No source word is left for “{stuck}”: those that give it are needed earlier.{doubt}", [stuck]
        )

    finished = [_with_deletions(lattice, path, deletions) for *_, path in nlargest(width, beams[-1].values())]
    whole = [hypothesis for hypothesis, kept in finished if not kept]
    if not whole:
        listed = ", ".join(f"“{lattice.analysis.units[unit].text}”" for unit in finished[0][1])
        raise Unreachable(f"Nothing in it translates {listed}, which the model cannot leave out.{doubt}")
    return whole[int(weighted_features(decoder, whole).sum(axis=1).argmax())]


def _matches(lattice: Lattice, words: Sequence[str]) -> list[list[int]]:
    """For each position, the options whose words stand there."""
    giving: dict[tuple[str, ...], list[int]] = {}
    for option in range(EDGES, lattice.offered):
        giving.setdefault(tuple(map(fold, lattice.words_of(option))), []).append(option)
    longest = max(map(len, giving), default=0)
    matches: list[list[int]] = []
    missing, supplied = [], 0
    for start, word in enumerate(words):
        matches.append([])
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            if options := giving.get(tuple(words[start:end])):
                matches[-1] += options
                supplied = max(supplied, end)
        if supplied <= start and word not in missing:
            missing.append(word)
    if missing:
        listed = ", ".join(f"“{word}”" for word in missing)
        inside = any(word in phrase for phrase in giving for word in missing)
        where = " between these neighbours" if inside else ""
        raise Unreachable(f"No option for this sentence gives {listed}{where}.", missing)
    return matches


def _best_deletions(lattice: Lattice, scorer: Scorer) -> dict[int, int]:
    """By the unit where they start: the shortest, and of those the best."""
    options = (np.flatnonzero(lattice.is_deletion[EDGES : lattice.offered]) + EDGES).tolist()
    options.sort(key=lambda option: (-lattice.spans[option, 1], scorer.options["score"][option]))
    return {int(lattice.spans[option, 0]): option for option in options}


def _with_deletions(
    lattice: Lattice, path: tuple[int, ...], deletions: dict[int, int]
) -> tuple[Hypothesis, list[int]]:
    """Deletes each uncovered unit after its left neighbour. Also gives those that cannot be deleted."""
    spans = lattice.spans
    free = set(range(len(lattice.analysis.units))).difference(*(range(*spans[option]) for option in path))
    options = []
    for option in (OPENING, *path):
        options.append(option)
        start, unit = spans[option]
        while unit > start and unit in deletions and free.issuperset(range(*spans[deletions[unit]])):
            options.append(deletions[unit])
            free -= set(range(*spans[deletions[unit]]))
            unit = spans[deletions[unit], 1]
    kept = sorted(free - set(deletions)) or sorted(free)
    return Hypothesis(lattice, tuple(options[1:])), kept
