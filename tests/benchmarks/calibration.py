"""How often links are right, by the probability that they were given.

    python -m tests.benchmarks.calibration

A link is right if the gold has it, as sure or as possible. Each language is left out of the encoder's
tuning and of the second pass, so run tests.benchmarks.encoder_tuning first.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer.engine.alignment.links.corrections import as_corrections
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.second_pass.teaching import Examples, teach
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, AlignmentSettings
from explorer.engine.alignment.training import link_pairs, train
from explorer.engine.arrays import select_rows
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.encoder.similarities import Similarities
from explorer.engine.steps import drain
from tests.benchmarks.second_pass_weights import GoldSet, networks_without
from tests.benchmarks.teaching import NAMES, row

BOUNDS = (DEFAULT_THRESHOLD, 0.5, 0.7, 0.85, 0.95, 1.0)
SMALL, SMALL_CORPORA = 20, 12


def judged(data, pairs, bitext, second):
    """Gives each link's probability and whether it is right, for gold pairs that begin the bitext."""
    found = drain(link_pairs(second, bitext, np.arange(len(pairs))))
    right = found.candidates.select(np.arange(len(pairs))).shared_with(data.possible.select(pairs))
    return np.column_stack((found.probabilities, right))


def whole(data, encoded, trial):
    second = SecondPass(data.alignment.model, {}, data.similarities if encoded else None, trial)
    return judged(data, np.arange(data.reported[-1] + 1), data.corpus.bitext, second)


def taught(data, encoded, trial):
    """Takes the last 30 gold pairs as corrections, and judges the others."""
    second = SecondPass(data.alignment.model, {}, data.similarities if encoded else None, trial)
    examples = Examples.of(second, data.corpus.bitext, as_corrections(data.gold(data.reported[-30:])))
    second = replace(second, taught=drain(teach(second, examples)))
    return judged(data, np.arange(data.reported[-30]), data.corpus.bitext, second)


def small(data, encoded, trial):
    """Trains on each of several runs of gold pairs alone."""
    parts, alike = [], data.similarities
    for pairs in np.arange(SMALL * SMALL_CORPORA).reshape(-1, SMALL):
        bitext = drain(
            tokenize_corpus(*([each[n] for n in pairs] for each in data.lines), tokenized=True)
        ).bitext
        cells, offsets = select_rows(alike.offsets, pairs)
        own = Similarities(alike.encoder, alike.cells[cells], offsets) if encoded else None
        model = drain(train(bitext, AlignmentSettings())).model
        parts.append(judged(data, pairs, bitext, SecondPass(model, {}, own, trial)))
    return np.vstack(parts)


def show(name, links):
    bands = (links[(links[:, 0] > low) & (links[:, 0] <= high), 1] for low, high in pairwise(BOUNDS))
    row(name, *(f"{100 * each.mean():.0f}" if len(each) >= 50 else "" for each in bands))


def report(sets, trials):
    row("Right, % of the links given", *(f"{low} to {high}" for low, high in pairwise(BOUNDS)))
    row(*["---"] * len(BOUNDS))
    large = GoldSet("fr", more=100_000)
    large.similarities = sets["fr"].similarities
    for encoded, how in enumerate(("", ", with the encoder")):
        for name, way in ((f"{SMALL} pairs", small), ("Whole sets", whole), ("30 corrections", taught)):
            found = {each: way(data, encoded, trials.get((each, encoded))) for each, data in sets.items()}
            show(f"{name}, five languages{how}", np.vstack(list(found.values())))
            show(f"{name}, German{how}", found["de"])
        show(f"Hansards, 100,000{how}", whole(large, encoded, trials["fr", encoded]))


if __name__ == "__main__":
    gold_sets = {language: GoldSet(language) for language in NAMES}
    report(gold_sets, networks_without(gold_sets))
