"""Refined EM is the loop of `em` for both directions at once, with any refinements: what `train` computes."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.em import Iteration, id_pairs
from explorer.engine.alignment.models.m_step import Parameters, add_up
from explorer.engine.alignment.models.refinements import back_off, constraints
from explorer.engine.alignment.models.refinements.agreement import agreed_shares
from explorer.engine.alignment.models.refinements.counts import pruned_cells, pruned_table, thinned
from explorer.engine.alignment.models.refinements.refined_m_step import Mixture
from explorer.engine.alignment.models.refinements.word_order import refined_order
from explorer.engine.alignment.settings import AlignmentSettings, Direction
from explorer.engine.alignment.words import LEVELS, Words
from explorer.engine.arrays import Float64
from explorer.engine.corpus.text import Bitext


def refined_em(
    bitext: Bitext, settings: AlignmentSettings, corrections: Sequence[Correction] = ()
) -> list[list[Iteration]]:
    """Gives each direction's iterations, from the M-step of no counts."""
    every = np.ones(len(bitext), bool)
    rows = np.flatnonzero(thinned(bitext, every) if settings.thinning else every).tolist()
    by_place = {rows.index(each.pair): each for each in corrections if each.pair in rows}
    bitext = bitext.select(rows)
    words = [Words.of(text.vocabulary, text.frequencies) for text in (bitext.source, bitext.target)]
    pairs, models = [id_pairs(bitext, d) for d in Direction], []
    for given, produced in (words, words[::-1]):
        t, _ = _refined_t(np.zeros((len(given) + 1, len(produced))), settings, given, produced, False)
        models.append(Parameters(t, MODELS[settings.kind(0)](settings.null)))

    iterations: list[list[Iteration]] = [[], []]
    for done in range(1, settings.total_iterations + 1):
        corrected = by_place if settings.constraints and done > settings.warm_up else {}
        e_steps = [[models[d].e_step(*pair) for pair in pairs[d]] for d in Direction]
        for (n, correction), d in product(corrected.items(), Direction):
            allowed = constraints.allowed(correction, (len(bitext.source[n]), len(bitext.target[n])), d)
            e_steps[d][n] = models[d].e_step(*pairs[d][n], allowed)
        for d, before in zip(Direction, models, strict=True):
            shares = [
                agreed_shares(step.posterior, opposite.posterior) if settings.agreement else step.posterior
                for step, opposite in zip(e_steps[d], e_steps[1 - d], strict=True)
            ]
            for n, correction in corrected.items():
                counted = constraints.counted(shares[n][1:].T if d else shares[n][1:], correction)
                shares[n] = np.vstack((shares[n][0], counted.T if d else counted))
            if settings.pruning and before.model.is_sharp:
                shares = [pruned_cells(each) for each in shares]
            counts = add_up(before, pairs[d], shares)
            t, mixture = _refined_t(counts, settings, words[d], words[1 - d], before.model.is_sharp)
            if done == settings.warm_up:  # The later model starts with no counts of its own.
                model = refined_order(MODELS[settings.model](settings.null), [], [], mixture)
            else:
                model = refined_order(before.model, [ids for ids, _ in pairs[d]], e_steps[d], mixture)
            models[d] = Parameters(t, model)
            iterations[d].append(Iteration(before, e_steps[d], shares, counts, models[d]))
    return iterations


def _refined_t(
    counts: Float64, settings: AlignmentSettings, given: Words, produced: Words, is_sharp: bool
) -> tuple[Float64, Mixture]:
    """Makes t from (given words + 1, produced words) counts."""
    tables = [
        back_off.pooled(counts[1:], given, produced, level) * (level == 0 or settings.back_off)
        for level in range(LEVELS)
    ]
    mixture = Mixture(settings, given, produced, [table.sum(axis=1) for table in tables], counts[0], is_sharp)
    if settings.pruning:
        tables = [pruned_table(table) for table in tables]
    by_word = [table[np.ix_(given.levels[n], produced.levels[n])] for n, table in enumerate(tables)]
    return mixture.estimate(by_word, given.levels[0], produced.levels[0]).t, mixture
