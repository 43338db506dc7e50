"""Works out a whole hypothesis's features, and its score: Σ weight × feature."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import log

from explorer.engine.decoding.features import DISTORTION, LANGUAGE_MODEL
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import CLOSING, OPENING, Lattice

ByFeature = Mapping[str, float]  # weights or values; one that is missing is zero


@dataclass(frozen=True, eq=False)
class Scored:
    """A hypothesis with the working of its score."""

    hypothesis: Hypothesis
    features: dict[str, float]
    weighted: dict[str, float]  # weight × feature

    @property
    def score(self) -> float:
        return sum(self.weighted.values())

    def gains_over(self, other: "Scored") -> dict[str, float]:
        """Splits the difference of two scores by feature."""
        return {name: value - other.weighted[name] for name, value in self.weighted.items()}


def scored(hypothesis: Hypothesis, weights: ByFeature) -> Scored:
    """Adds up what the words bring together, what each option brings alone, and what their order brings."""
    lattice = hypothesis.lattice
    features = dict.fromkeys(lattice.columns, 0.0)

    predictions = lattice.language_model.predictions(hypothesis.word_ids)  # each word, and then the end
    features[LANGUAGE_MODEL.name] = log(10) * sum(lattice.look_up(*p).log_probability for p in predictions)

    for segment in hypothesis.segments:
        for name, value in segment.features.items():
            features[name] += value

    features[DISTORTION.name] = -sum(jump(lattice, *join) for join in joins(hypothesis))
    for further in lattice.further_features:
        features |= further(hypothesis)
    weighted = {name: weight * features[name] for name, weight in weights.items()}
    return Scored(hypothesis, features, weighted)


def joins(hypothesis: Hypothesis) -> list[tuple[int, int]]:
    """Pairs each option that has a source with the next, from the sentence's opening to its closing."""
    sourced = [option for option in hypothesis.options if hypothesis.lattice.span(option)]
    return list(pairwise([OPENING, *sourced, CLOSING]))


def jump(lattice: Lattice, previous: int, option: int) -> int:
    """Counts the source words jumped over, to translate one option's source straight after another's."""
    return abs(lattice.span(option).start - lattice.span(previous).stop)
