"""Most of a phrase's translations are too unlikely to win in any context, so the search passes them by."""

from collections.abc import Mapping
from math import inf

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.decoding.features import FIXED, FLUENCY, IN_ORDER, LANGUAGE_MODEL, PHRASE_SOURCE
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.decoding.mutations import DELETE, Choices
from explorer.engine.switches import Switch

LIKELY_OPTIONS = Switch("likely options", "Saves time by not trying a phrase's least promising translations.")
ALWAYS_TRIED = 3  # of a span's options
MARGIN = 4.5  # Context seldom favours one option over another by more than this, in log probability.


def margin_of(weights: Mapping[str, float], off: frozenset[str]) -> float:
    """Says how far behind the best an option may be. Word tables and dictionaries leave more to context."""
    is_on = PHRASE_SOURCE.name in weights and LIKELY_OPTIONS.name not in off
    return MARGIN * abs(weights[LANGUAGE_MODEL.name]) if is_on else inf


def option_scores(lattice: Lattice, weights: Mapping[str, float]) -> tuple[Float64, Float64]:
    """Gives what the features that each option brings alone are worth (options,), and an estimate (options,).

    The estimate adds its words as scored by themselves, and its source as taken in order.
    """
    features, vector = lattice.features, lattice.by_column(weights)
    own = np.einsum("of,f->o", features[:, FIXED:], vector[FIXED:])
    return own, sum((features[:, column] * vector[column] for column in (FLUENCY, *IN_ORDER)), own)


def choices_of(lattice: Lattice, weights: Mapping[str, float], off: frozenset[str]) -> Choices:
    """Ranks each span's options by their estimates, and leaves out those far behind the best."""
    estimates, margin = option_scores(lattice, weights)[1], margin_of(weights, off)
    by_span: dict[range, list[int]] = {}
    for option in (np.argsort(-estimates[EDGES : lattice.offered], kind="stable") + EDGES).tolist():
        if not (lattice.is_deletion[option] and DELETE.name in off):
            better = by_span.setdefault(lattice.span(option), [])
            if len(better) < ALWAYS_TRIED or estimates[option] >= estimates[better[0]] - margin:
                better.append(option)
    return Choices(lattice, by_span, off)
