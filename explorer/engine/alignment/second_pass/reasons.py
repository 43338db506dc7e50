"""The second pass on one pair in plain numpy, with what each feature added to each cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.models.refinements.evidence import TAUGHT_TRUST, tempered
from explorer.engine.alignment.posteriors import Posteriors, posteriors
from explorer.engine.alignment.second_pass import network
from explorer.engine.alignment.second_pass.features import FEATURES, SIDES, features
from explorer.engine.alignment.second_pass.network import CONSTANT, HABITS, PAIR, SecondPass
from explorer.engine.arrays import Bool, Float64
from explorer.engine.corpus.text import Bitext

_HABIT_TEXTS = {
    "linked": "How often you link “{}”",
    "joins_next": "How often you link “{}” as you do the word after it",
    "joins_previous": "How often you link “{}” as you do the word before it",
}


@dataclass(frozen=True)
class Reason:
    name: str
    text: str  # plain text, which may hold the user's words
    value: float  # of the feature
    added: float  # to the log-odds, in all
    taught: float  # the part of that which is due to corrections


@dataclass(frozen=True)
class CellVerdict:
    """Why a cell has its probability: logistic(start + what the reasons added), if it was considered."""

    posterior: float  # the two directions', combined
    considered: bool
    start: float  # the posterior's log-odds
    reasons: list[Reason]  # any doubt for lack of evidence, then the weightiest first
    probability: float


@dataclass(frozen=True, eq=False)
class PairDecision:
    second: SecondPass
    bitext: Bitext
    pair: int

    @cached_property
    def posteriors(self) -> Posteriors:
        """The first pass's posteriors, with any encoder's evidence in their weights."""
        return posteriors(self.second.model, self.bitext, self.pair, similarities=self.second.similarities)

    @cached_property
    def features(self) -> tuple[Float64, Bool]:
        return features(self.posteriors, self.second.openings)

    @property
    def considered(self) -> Bool:
        return self.features[1] & (not self.second.is_idle)

    def verdict(self, cell: Cell) -> CellVerdict:
        second, posterior = self.second, float(self.posteriors.combined[cell])
        start = float(network.first_opinion(np.array(posterior)))
        if not self.considered[cell]:
            alone = float(tempered(posterior, self.posteriors.trust[cell])) if second.doubts else posterior
            return CellVerdict(posterior, False, start, [], alone * second.is_idle)
        reasons = sorted((each for each in self._reasons(cell) if each.added), key=lambda r: -abs(r.added))
        log_odds = start + sum(each.added for each in reasons)
        probability = float(network.logistic(np.array(log_odds)))
        for name, text, applies, trust in (
            ("evidence", "Little evidence from other pairs", second.doubts, self.posteriors.trust[cell]),
            ("caution", "What corrections teach is not certain", second.doubts_teaching, TAUGHT_TRUST),
        ):
            if applies and (less := float(tempered(probability, trust))) < probability - 1e-6:
                added = float(np.log(less / (1 - less))) - log_odds
                reasons.insert(0, Reason(name, text, 1, added, 0))
                probability, log_odds = less, log_odds + added
        return CellVerdict(posterior, True, start, reasons, probability)

    def _reasons(self, cell: Cell) -> list[Reason]:
        second, x = self.second, self.features[0][cell]
        values, names = np.append(x, 1), [*second.names, CONSTANT]
        terms = np.column_stack((values, second.network.added(x), second.by_feature * values)).tolist()
        reasons = [
            Reason(name, FEATURES.get(name, "Any cell"), value, own + taught, taught)
            for name, (value, own, taught) in zip(names, terms, strict=True)
        ]
        words = self.bitext.source.words(self.pair)[cell[0]], self.bitext.target.words(self.pair)[cell[1]]
        terms = [("\t".join((PAIR, *words)), "How often you link “{}” to “{}”".format(*words), 1.0)]
        for side, word in enumerate(words):
            for habit, value in zip(HABITS, network.habit_values(x[None], side)[0].tolist(), strict=True):
                terms.append((f"{SIDES[side]}.{habit}\t{word}", _HABIT_TEXTS[habit].format(word), value))
        for name, text, value in terms:
            added = second.taught.get(name, 0.0) * value
            reasons.append(Reason(name, text, value, added, added))
        return reasons
