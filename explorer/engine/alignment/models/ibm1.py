"""IBM Model 1 (Brown et al. 1993) aligns by the words alone: every position is as likely as any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from explorer.engine.arrays import Float64, Int32, Int64

NULL = -1  # as a position, and as a word's id
CLEARLY = 1.00001  # Of partners that differ only by rounding, the first wins, and a word wins over NULL.


@dataclass(frozen=True, eq=False)
class EStep:
    """This is the E-step on one pair. In every model, posterior = t × weight / normaliser.

    An alignment function a names one partner for each produced word: a position from 0, or NULL.
    """

    t: Float64  # (l + 1, m) t(produced word j | given word i)
    weight: Float64  # (l + 1, m) what word order says for each cell
    normaliser: Float64  # (m,)
    posterior: Float64  # (l + 1, m) p(a_j = i | both sentences); each column sums to 1
    log_likelihood: float  # log p(produced sentence | given sentence)

    def viterbi(self) -> list[int]:
        """Finds the likeliest alignment function. In IBM 1 and 2, each word picks by itself."""
        null, words = self.posterior[0], self.posterior[1:]
        most = words.max(axis=0)
        best = np.where(null > most * CLEARLY, NULL, (words * CLEARLY >= most).argmax(axis=0))
        return list(best.tolist())

    def probability(self, a: Sequence[int]) -> float:
        """Gives p(a | both sentences). Times the pair's likelihood, it is p(produced, a | given)."""
        return float(self.posterior[np.add(a, 1), np.arange(len(a))].prod())

    def factors(self, functions: Int64, null: bool) -> dict[str, Float64]:
        """Names the factors of p(produced, a | given) besides t. `functions` (alignments, m) count from 1."""
        a = self.weight / self.weight[not null :].sum(axis=0)
        return {"positions": a[functions, np.arange(functions.shape[1])].prod(axis=1)}

    def word_order(self, j: int, null: bool) -> tuple[list[str], Float64]:
        """Says where word order alone expects word j's partner: the places, and their probabilities."""
        weights = self.weight[:, j]
        return [str(i) for i in range(1, len(weights))], weights[1:] / weights[not null :].sum()


class OwnTable(NamedTuple):
    """This is what a model knows beside t, as far as it concerns one pair."""

    title: str
    columns: list[str]  # none where they are the produced words
    values: Float64  # a row for each given word, or one row for all


def e_step(t: Float64, null: bool = True) -> EStep:
    """Shares each produced word among the given words, in proportion to t."""
    normaliser = t.sum(axis=0)
    posterior = t / normaliser
    partners = len(t) - 1 + null  # each is picked with probability 1 / partners, which cancels above
    log_likelihood = np.log(normaliser / partners).sum()
    return EStep(t, np.ones_like(t), normaliser, posterior, float(log_likelihood))


@dataclass(frozen=True, eq=False)
class Ibm1:
    """IBM 1 as an object. A later model extends it with what it knows beside t, at first nothing."""

    title: ClassVar[str] = "IBM 1"
    learns: ClassVar[str] = "word"
    weighs: ClassVar[str] = ""  # what an E-step's weight stands for
    place: ClassVar[str] = "position"  # what an E-step's `word_order` lists
    follows: ClassVar[str] = ""  # the model that it starts from
    has_shortcut: ClassVar[bool] = True  # or else its E-step lists every alignment
    is_sharp: ClassVar[bool] = False  # whether its counts can be read as numbers of links

    null: bool = True

    def e_step(self, t: Float64, given: Int32) -> EStep:
        """Runs the E-step on a pair, from its (l + 1, m) t and its (l,) given words."""
        return e_step(t, self.null)

    def m_step(self, givens: Sequence[Int32], steps: Sequence[EStep]) -> "Ibm1":
        """Estimates what the model knows beside t, from each pair's given words and E-step."""
        return self

    def taking_over(self, givens: Sequence[Int32], steps: Sequence[EStep]) -> "Ibm1":
        """Takes whatever it needs, beside t, from the last E-step of the model that it follows."""
        return self

    def table(self, given: Int32, m: int) -> OwnTable | None:
        return None
