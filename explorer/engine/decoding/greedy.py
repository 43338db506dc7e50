"""The climb: score every neighbour, move to the best, and stop when none is better (Germann et al. 2001)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.scoring import ByFeature, Scored, scored

LEAST_GAIN = 1e-9  # More than rounding errors, for weights whose sizes sum to 1.

Neighbourhood = Callable[[Hypothesis], Iterable[Mutation]]


@dataclass(frozen=True, eq=False)
class Neighbour:
    """What one mutation makes of a hypothesis."""

    before: Scored
    mutation: Mutation
    after: Scored

    @property
    def gain(self) -> float:
        return self.after.score - self.before.score


@dataclass(frozen=True, eq=False)
class GreedyStep:
    """One look around from a hypothesis."""

    current: Scored
    neighbours: list[Neighbour]  # all that were scored
    best: Neighbour | None  # None at the peak


def neighbour(current: Scored, mutation: Mutation, weights: ByFeature) -> Neighbour:
    return Neighbour(current, mutation, scored(current.hypothesis.mutated(mutation), weights))


def best_of(neighbours: Iterable[Neighbour], weights: ByFeature) -> Neighbour | None:
    """Finds the neighbour that gains most, if any gains. Of equals, the first wins."""
    best, best_gain, rounding = None, 0.0, LEAST_GAIN * sum(map(abs, weights.values()))
    for each in neighbours:
        if each.gain > best_gain + rounding:
            best, best_gain = each, each.gain
    return best


def climb(
    gloss: Hypothesis, weights: ByFeature, neighbourhoods: Sequence[Neighbourhood]
) -> Iterator[GreedyStep]:
    """Yields each step from the gloss to a peak.

    The paper has one neighbourhood. Any further one is tried only where those before it gain nothing.
    """
    current = scored(gloss, weights)
    while True:
        neighbours, best = [], None
        for mutations in neighbourhoods:
            neighbours += [neighbour(current, each, weights) for each in mutations(current.hypothesis)]
            if best := best_of(neighbours, weights):
                break
        yield GreedyStep(current, neighbours, best)
        if best is None:
            return
        current = best.after
