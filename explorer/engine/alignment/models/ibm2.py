"""IBM Model 2 (Brown et al. 1993) adds a(i | j, l, m), the probability that word j picks position i."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine.alignment.models.ibm1 import EStep, Ibm1, OwnTable
from explorer.engine.arrays import Float64, Int32

LEAST_PRIOR = 1e-9  # makes lengths that were never seen uniform


def e_step(t: Float64, a: Float64) -> EStep:
    """Shares each produced word among the given words, in proportion to t × a. Both are (l + 1, m)."""
    joint = t * a
    normaliser = joint.sum(axis=0)
    return EStep(t, a, normaliser, joint / normaliser, float(np.log(normaliser).sum()))


def estimate_positions(counts: Float64, null: bool, prior: float = LEAST_PRIOR) -> Float64:
    """Makes the new a from (l + 1, m) posteriors, summed over all the pairs of those lengths."""
    counts = counts + prior
    counts[0] *= null
    a: Float64 = counts / counts.sum(axis=0)
    return a


@dataclass(frozen=True, eq=False)
class Ibm2(Ibm1):
    title, learns, weighs, follows = "IBM 2", "position", "its position", "ibm1"

    a: Mapping[tuple[int, ...], Float64] = field(default_factory=dict)  # by shape; uniform for any other
    prior: float = LEAST_PRIOR

    def e_step(self, t: Float64, given: Int32) -> EStep:
        return e_step(t, self.a.get(t.shape, estimate_positions(np.zeros(t.shape), self.null)))

    def m_step(self, givens: Sequence[Int32], steps: Sequence[EStep]) -> "Ibm2":
        counts: dict[tuple[int, ...], Float64] = {}
        for step in steps:
            counts[step.t.shape] = counts.get(step.t.shape, 0) + step.posterior
        a = {shape: estimate_positions(each, self.null, self.prior) for shape, each in counts.items()}
        return replace(self, a=a)

    def table(self, given: Int32, m: int) -> OwnTable:
        a = self.e_step(np.ones((len(given) + 1, m)), given).weight
        return OwnTable("Positions a(i | j, l, m)", [], a[1:])
