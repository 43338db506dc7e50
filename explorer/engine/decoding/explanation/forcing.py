"""Forced decoding finds how the model would best produce given words."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import EDGES, OPENING, Lattice
from explorer.engine.decoding.left_to_right import PartialScorer
from explorer.engine.decoding.scoring import scored
from explorer.engine.errors import InputError

_WORK = 3000  # partial translations to keep, over all positions
_LEAST_BEAM = 20
_ANY_LANGUAGE = Tokenizer()
_UNDELETABLE = -1e4  # Ranks leaving out a word that has no deletion, for weights whose sizes sum to 1.


class _Prefix(NamedTuple):
    """A way to produce the first words."""

    score: float
    covered: int  # a bit for each source unit
    previous: int  # the last option with a source
    options: tuple[int, ...]


def force(decoder: Decoder, lattice: Lattice, words: Sequence[str]) -> Hypothesis:
    """Runs a beam search along the words, without the language model, whose score all ways share."""
    scorer, span = PartialScorer(lattice, decoder.all_weights, decoder.off), lattice.span
    # Each unit where deletions start gets the shortest, and of those the best.
    ranked = sorted(lattice.deletions, key=lambda option: (-span(option).stop, scorer.own[option]))
    deletions = {span(option).start: option for option in ranked}
    # Every unit starts out deleted, so that partial translations which cover different units compare fairly.
    dropped = np.full(len(lattice.analysis.units), _UNDELETABLE * (np.abs(decoder.vector).sum() or 1))
    for option in deletions.values():
        dropped[span(option)] = scorer.estimates[option] / len(span(option))

    width = max(_LEAST_BEAM, _WORK // (len(words) + 1))
    beams: list[dict[tuple[int, int], _Prefix]] = [{} for _ in range(len(words) + 1)]
    beams[0][0, OPENING] = _Prefix(0.0, 0, OPENING, ())
    for position, options in enumerate(_matches(lattice, words)):
        prefixes = nlargest(width, beams[position].values())
        for option in options:
            units, spared = sum(1 << unit for unit in span(option)), float(dropped[span(option)].sum())
            beam = beams[position + len(lattice.words_of(option))]
            for score, covered, previous, path in prefixes:
                if not covered & units:
                    gain, last = scorer.placed(previous, option) - spared, option if units else previous
                    new = _Prefix(score + gain, covered | units, last, (*path, option))
                    beam[new.covered, last] = max(new, beam.get((new.covered, last), new))
    doubt = " Only the likeliest ways were tried." if max(map(len, beams)) > width else ""
    if not beams[-1]:
        stuck = words[max(position for position, beam in enumerate(beams) if beam)]
        why = "those that give it are needed earlier"
        raise InputError(f"No source word is left for “{stuck}”: {why}.{doubt}")

    finished = [_with_deletions(lattice, path, deletions) for *_, path in nlargest(width, beams[-1].values())]
    whole = [hypothesis for hypothesis, kept in finished if not kept]
    if not whole:
        listed = ", ".join(f"“{lattice.analysis.units[unit].text}”" for unit in finished[0][1])
        raise InputError(f"Nothing in it translates {listed}, which the model cannot leave out.{doubt}")
    return max(whole, key=lambda hypothesis: scored(hypothesis, scorer.weights).score)


def _compared(words: Sequence[str]) -> tuple[str, ...]:
    """Puts numbers into their class, since look-up's options hold them as typed."""
    return tuple(map(_ANY_LANGUAGE.classed, words))


def _matches(lattice: Lattice, words: Sequence[str]) -> list[list[int]]:
    """Lists, for each position, the options whose words stand there."""
    giving: dict[tuple[str, ...], list[int]] = {}
    for option in range(EDGES, lattice.offered):
        giving.setdefault(_compared(lattice.words_of(option)), []).append(option)
    longest = max(map(len, giving), default=0)
    matches: list[list[int]] = []
    missing, supplied = [], 0
    for start, word in enumerate(words):
        matches.append([])
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            if options := giving.get(_compared(words[start:end])):
                matches[-1] += options
                supplied = max(supplied, end)
        if supplied <= start and word not in missing:
            missing.append(word)
    if missing:
        listed = ", ".join(f"“{word}”" for word in missing)
        inside = any(word in phrase for phrase in giving for word in missing)
        where = " between these neighbours" if inside else ""
        raise InputError(f"No option for this sentence gives {listed}{where}.")
    return matches


def _with_deletions(
    lattice: Lattice, path: tuple[int, ...], deletions: dict[int, int]
) -> tuple[Hypothesis, list[int]]:
    """Deletes each uncovered unit after its left neighbour. Also gives those that cannot be deleted."""
    span, options = lattice.span, []
    free = set(range(len(lattice.analysis.units))).difference(*map(span, path))
    for option in (OPENING, *path):
        options.append(option)
        while (last := span(options[-1])) and (gone := deletions.get(last.stop)) and free >= {*span(gone)}:
            options.append(gone)
            free -= set(span(options[-1]))
    kept = sorted(free - set(deletions)) or sorted(free)
    return Hypothesis(lattice, tuple(options[1:])), kept
