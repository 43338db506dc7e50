"""A trained model's E-step on one pair is laid open here, by the plain forms, for the views to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.alignment.lexicon import estimate_of
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.ibm1 import EStep
from explorer.engine.alignment.models.m_step import weighted_e_step
from explorer.engine.alignment.models.refinements import agreement, constraints, evidence, spelling
from explorer.engine.alignment.settings import MAX_LENGTH, MIN_THRESHOLD, Direction
from explorer.engine.arrays import Float32, Float64, Int32
from explorer.engine.corpus.text import Bitext
from explorer.engine.encoder.similarities import NEUTRAL, Similarities, guided
from explorer.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Posteriors:
    """These are both directions' E-steps. Lists are indexed by direction.

    The matrices of `steps` have a row for NULL and each given word. The others are (source length, target
    length), and NULL's values, (produced length,), are apart.
    """

    model: Model
    sentences: tuple[Int32, Int32]  # the source's word ids, and the target's
    steps: list[EStep]
    correction: Correction | None = None  # that constrained them
    similarities: Float32 | None = None  # by the encoder, which guided them

    @cached_property
    def t(self) -> list[Float32]:
        return _by_source_word([step.t for step in self.steps])

    @cached_property
    def t_null(self) -> list[Float32]:
        return [step.t[0].astype(np.float32) for step in self.steps]

    @cached_property
    def links(self) -> list[Float32]:
        return _by_source_word([step.posterior for step in self.steps])

    @cached_property
    def null(self) -> list[Float32]:
        return [step.posterior[0].astype(np.float32) for step in self.steps]

    @cached_property
    def counts(self) -> list[Float32]:
        """The M-step receives these from the pair."""
        counts = [agreement.agreed(*self.links)] * 2 if self.model.settings.agreement else self.links
        return [constraints.counted(each, self.correction) for each in counts] if self.correction else counts

    @cached_property
    def combined(self) -> Float32:
        return agreement.combined(*self.links)

    @cached_property
    def trust(self) -> Float32:
        """Says how far evidence from outside the pair bears each cell out, for `evidence.tempered`."""
        (source, target), (rows, columns) = self.model.words, self.sentences
        alike = spelling.similarities(source, target, rows, columns).astype(np.float32)
        frequencies = source.frequencies[rows, None], target.frequencies[None, columns]
        support = evidence.support(np.sqrt(self.t[0] * self.t[1]), *frequencies, alike)
        supported = (self.combined * support)[self.combined >= MIN_THRESHOLD].sum()
        return evidence.trust(support, float(supported) / max(support.shape), source.usage.tokens)


def posteriors(
    model: Model,
    bitext: Bitext,
    pair: int,
    correction: Correction | None = None,
    similarities: Similarities | None = None,
) -> Posteriors:
    """Runs the E-step of both directions on one pair of the corpus."""
    source, target = bitext.source[pair], bitext.target[pair]
    if not (0 < len(source) <= MAX_LENGTH and 0 < len(target) <= MAX_LENGTH):
        raise InputError(f"Pair {pair + 1:,} is not aligned: each side must have 1 to {MAX_LENGTH:,} words.")
    correction, shape, steps = None if model.is_warming_up else correction, (len(source), len(target)), []
    alike = similarities.of([pair]).reshape(shape) if similarities else None
    for d, (given, produced) in zip(Direction, ((source, target), (target, source)), strict=True):
        t = estimate_of(model, d, given, produced).t
        factor = constraints.allowed(correction, shape, d) if correction else 1.0
        if alike is not None:
            with_null = np.pad(alike.T if d else alike, ((1, 0), (0, 0)), constant_values=NEUTRAL)
            factor = factor * guided(t.astype(np.float32), with_null) / np.maximum(t, 1e-300)
        steps.append(weighted_e_step(model.compiled(d).plain(len(given), len(produced)), t, given, factor))
    return Posteriors(model, (source, target), steps, correction, alike)


def _by_source_word(matrices: list[Float64]) -> list[Float32]:
    forward, reverse = matrices
    return [forward[1:].astype(np.float32), reverse[1:].T.astype(np.float32, order="C")]
