"""EM trains a model in one direction, as in the papers: an E-step on every pair, then an M-step, repeated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.ibm1 import EStep, Ibm1
from explorer.engine.alignment.models.m_step import IdPair, Parameters, add_up, m_step, rows_of
from explorer.engine.alignment.settings import FIRST_MODEL, AlignmentSettings, Direction
from explorer.engine.arrays import Float64
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Iteration:
    """This is all that one iteration works out, in the order that it does."""

    before: Parameters
    e_steps: list[EStep]  # one for each pair
    shares: list[Float64]  # (l + 1, m) each pair's fractional counts
    counts: Float64  # (given words + 1, produced words)
    after: Parameters

    @property
    def log_likelihood(self) -> float:
        """The corpus has this likelihood under the parameters `before`."""
        return sum(step.log_likelihood for step in self.e_steps)


def em(pairs: Sequence[IdPair], start: Parameters, iterations: int) -> list[Iteration]:
    """Runs EM on one model. It climbs from wherever it starts, and only IBM 1 has but one maximum."""
    before, run = start, []
    for _ in range(iterations):
        e_steps = [before.e_step(given, produced) for given, produced in pairs]
        shares = [step.posterior for step in e_steps]
        counts = add_up(before, pairs, shares)
        after = m_step(before, pairs, e_steps, counts)
        run.append(Iteration(before, e_steps, shares, counts, after))
        before = after
    return run


def in_turn(pairs: Sequence[IdPair], t: Float64, null: bool, schedule: Mapping[str, int]) -> list[Iteration]:
    """Runs some models, each for so many iterations and from where the last one ends.

    The first starts from any (given words + 1, produced words) t.
    """
    t, run = starting_from(t, pairs, null).t, list[Iteration]()
    for name, iterations in schedule.items():
        model = MODELS[name](null)
        if run:
            t, model = run[-1].after.t, model.taking_over([given for given, _ in pairs], run[-1].e_steps)
        run += em(pairs, Parameters(t, model), iterations)
    return run


def leading_to(name: str) -> list[str]:
    """Lists the models that are trained before one, and then that one."""
    return [*leading_to(MODELS[name].follows), name] if name else []


def scheduled_em(pairs: Sequence[IdPair], t: Float64, settings: AlignmentSettings) -> list[Iteration]:
    """Runs IBM 1 and then the settings' model, as training does."""
    return in_turn(
        pairs, t, settings.null, {FIRST_MODEL: settings.warm_up, settings.model: settings.iterations}
    )


def uniform_t(given_words: int, produced_words: int) -> Float64:
    """Makes the usual start, in which every word translates alike."""
    return np.full((given_words + 1, produced_words), 1 / produced_words)


def random_t(given_words: int, produced_words: int, *seed: int) -> Float64:
    """Draws each given word's probabilities, so that all are as likely as any others."""
    return np.random.default_rng(seed).dirichlet(np.ones(produced_words), given_words + 1)


def id_pairs(bitext: Bitext, direction: Direction) -> list[IdPair]:
    """Lists a corpus's pairs with the given sentence first."""
    sides = bitext.source, bitext.target
    return [(sides[direction][n], sides[1 - direction][n]) for n in range(len(bitext))]


def starting_from(t: Float64, pairs: Sequence[IdPair], null: bool) -> Parameters:
    """Makes IBM 1 of a t, unless EM could not start from it."""
    if not (np.isfinite(t) & (t >= 0)).all():
        raise InputError("Every starting value of t must be a number that is not negative.")
    t = np.vstack((t[0] * null, t[1:]))
    for number, (given, produced) in enumerate(pairs, 1):
        if not t[np.ix_(rows_of(given), produced)].any(axis=0).all():
            raise InputError(f"Pair {number:,} is impossible: one of its words has t = 0 from every partner.")
    return Parameters(t, Ibm1(null))
