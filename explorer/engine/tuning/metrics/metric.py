"""A metric turns sufficient statistics, summed over sentences, into a score out of 100."""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Float64, Int32
from explorer.engine.tuning.compiled import formulas


class Metric(Enum):
    BLEU = "BLEU"
    CHRF = "chrF"
    TER = "TER"

    @property
    def sign(self) -> int:
        """Times a score, higher is better."""
        return -1 if self is Metric.TER else 1

    @property
    def formula(self) -> int:
        return {"BLEU": formulas.BLEU, "chrF": formulas.CHRF, "TER": formulas.TER}[self.value]

    def score(self, statistics: Int32) -> float:
        """The corpus score, from (sentences, statistics)."""
        return float(self.scores(statistics.sum(axis=0, keepdims=True))[0])

    def scores(self, totals: ArrayLike, of_sentences: bool = False) -> Float64:
        """A score for each row. A sentence's BLEU leaves out the orders that it is too short for."""
        totals = np.ascontiguousarray(totals, np.float64)
        formula = formulas.SENTENCE_BLEU if of_sentences and self is Metric.BLEU else self.formula
        scores = np.empty(len(totals))
        formulas.score_rows(formula, totals, scores)
        return scores
