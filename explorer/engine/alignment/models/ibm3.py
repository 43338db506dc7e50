"""IBM Model 3 (Brown et al. 1993) first gives each given word a *fertility* φ: how many words it produces.

Each of those words is followed, with probability p₁, by one from NULL. Then t translates them, and the
distortion d(j | i, l, m) places them. A word's partner now depends on every other word's, so there is no
shortcut. The paper sums over the best alignments that a climb finds; on short pairs we can list them all.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import comb, factorial
from typing import TypeVar

import numpy as np

from explorer.engine.alignment.models.enumeration import all_alignments
from explorer.engine.alignment.models.ibm1 import EStep, Ibm1, OwnTable
from explorer.engine.arrays import Float64, Int32, Int64
from explorer.engine.errors import InputError

Key = TypeVar("Key")

MOST_FERTILE = 8  # and so the longest produced sentence
_FACTORIALS = np.array([factorial(phi) for phi in range(MOST_FERTILE + 1)])


def fertilities(functions: Int64, length: int) -> Int64:
    """Counts the words that NULL and each of l given words produce: (alignments, l + 1)."""
    counts: Int64 = (functions[:, :, None] == np.arange(length + 1)).sum(axis=1)
    return counts


@dataclass(frozen=True, eq=False)
class Ibm3EStep(EStep):
    n: Float64  # (l, MOST_FERTILE + 1) n(φ | given word i)
    d: Float64  # (l, m) d(j | i, l, m)
    p1: float

    def viterbi(self) -> list[int]:
        listed = all_alignments(self.t, bool(self.p1), self.factors)
        return list((listed.functions[listed.joint.argmax()] - 1).tolist())

    def probability(self, a: Sequence[int]) -> float:
        function = np.add([a], 1)
        words = self.t[function[0], np.arange(len(a))].prod()
        return float(np.prod([*self.factors(function, True).values()]) * words / self.normaliser[0])

    def factors(self, functions: Int64, null: bool) -> dict[str, Float64]:
        return factors(functions, self.n, self.d, self.p1)


def factors(functions: Int64, n: Float64, d: Float64, p1: float) -> dict[str, Float64]:
    """Gives the factors of p(produced, a | given) besides t, as in the paper's equation 32."""
    (length, m), phi = d.shape, fertilities(functions, len(d))
    # A word's φ words could be produced in φ! orders, which all give this alignment.
    fertility = _FACTORIALS[phi[:, 1:]] * n[np.arange(length), phi[:, 1:]]
    # k of the m − k real words are followed by a word from NULL, which takes a place that is left over.
    insertion = np.array([comb(m - k, k) * p1**k * (1 - p1) ** max(m - 2 * k, 0) for k in range(m + 1)])
    distortion = np.vstack((np.ones(m), d))[functions, np.arange(m)]
    return {
        "fertility": fertility.prod(axis=1),
        "NULL": insertion[phi[:, 0]],
        "places": distortion.prod(axis=1),
    }


def e_step(t: Float64, n: Float64, d: Float64, p1: float, null: bool) -> Ibm3EStep:
    """Lists every alignment, and gives each link the share of those that have it."""
    listed = all_alignments(t, null, lambda functions, _: factors(functions, n, d, p1))
    likelihood = listed.joint.sum()
    weight = np.divide(listed.counts * likelihood, t, out=np.zeros_like(t), where=t > 0)
    normaliser = np.full(t.shape[1], likelihood)
    return Ibm3EStep(t, weight, normaliser, listed.counts, float(np.log(likelihood)), n, d, p1)


@dataclass(frozen=True, eq=False)
class Ibm3(Ibm1):
    title, learns, weighs, follows = "IBM 3", "fertility", "fertility and place", "ibm2"
    has_shortcut = False

    n: Mapping[int, Float64] = field(default_factory=dict)  # by given word: (MOST_FERTILE + 1,)
    d: Mapping[tuple[int, ...], Float64] = field(default_factory=dict)  # by the shape of a pair's t
    p1: float = 0

    def e_step(self, t: Float64, given: Int32) -> EStep:
        return e_step(t, np.array([self.n[word] for word in given]), self.d[t.shape], self.p1, self.null)

    def taking_over(self, givens: Sequence[Int32], steps: Sequence[EStep]) -> "Ibm3":
        """Starts, as in the paper, from the counts that the earlier model expects."""
        return self.m_step(givens, steps)

    def m_step(self, givens: Sequence[Int32], steps: Sequence[EStep]) -> "Ibm3":
        n: dict[int, Float64] = defaultdict(lambda: np.zeros(MOST_FERTILE + 1))
        d: dict[tuple[int, ...], Float64] = {}
        inserted = real = 0.0
        for given, step in zip(givens, steps, strict=True):
            listed, m = all_alignments(step.t, self.null, step.factors), step.t.shape[1]
            phi = fertilities(listed.functions, len(given))
            # An earlier model may let NULL produce most of the words, which this one cannot.
            if not (posterior := listed.posterior * (2 * phi[:, 0] <= m)).any():
                raise InputError("In IBM 3, NULL cannot produce most of a sentence. Type other values.")
            posterior /= posterior.sum()
            for i, word in enumerate(given.tolist(), 1):
                np.add.at(n[word], phi[:, i], posterior)
            links = np.array([posterior @ (listed.functions == i) for i in range(1, len(given) + 1)])
            d[step.t.shape] = d.get(step.t.shape, 0) + links
            inserted, real = inserted + posterior @ phi[:, 0], real + links.sum()
        return Ibm3(self.null, _normalised(n), _normalised(d), inserted / real)

    def table(self, given: Int32, m: int) -> OwnTable:
        n = np.array([self.n[word][: min(max(m, 2), 3) + 1] for word in given])
        return OwnTable("Fertility n(φ | word)", [*map(str, range(n.shape[1]))], n)


def _normalised(counts: Mapping[Key, Float64]) -> dict[Key, Float64]:
    return {key: c / np.maximum(c.sum(axis=-1, keepdims=True), 1e-300) for key, c in counts.items()}
