"""A search finds a good hypothesis among one sentence's options. Every search serves every system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, NamedTuple

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.scoring import ByFeature, scored
from explorer.engine.switches import Switch


class Route(NamedTuple):
    """The way that a search took. Each step replaces some of a hypothesis's segments, or adds some."""

    kind: str  # of start, such as "gloss"
    description: str  # which of that kind
    start: Hypothesis
    steps: Sequence[Mutation]
    starts: dict[str, float]  # the score reached from each start that was tried


@dataclass(eq=False)
class Search(ABC):
    """Searches one lattice. To add a search, implement `route` and list the class in `decoder.SEARCHES`."""

    lattice: Lattice
    weights: ByFeature
    off: frozenset[str]  # the names of switches
    likelihood: Float64  # (columns,) untuned weights that rank a span's options with no language model

    switches: ClassVar[tuple[Switch, ...]] = ()
    refinements: ClassVar[tuple[Switch, ...]] = ()  # those of the switches that are not its paper's

    @abstractmethod
    def route(self) -> Route: ...

    def best(self) -> Hypothesis:
        """Gives the hypothesis in which the route ends."""
        route = self.route()
        return reduce(Hypothesis.mutated, route.steps, route.start)

    def onward(self, start: Hypothesis, is_allowed: Callable[[Hypothesis], bool]) -> Iterable[Mutation]:
        """Gives the steps that improve a whole hypothesis, through allowed ones only, if this search can."""
        return ()

    def rivals(self, hypothesis: Hypothesis) -> Iterable[Mutation]:
        """Gives the steps that it weighs at a hypothesis, best first."""
        return ()

    def candidates(self, trials: Float64, size: int) -> tuple[Int64, Float64]:
        """Lists up to `size` hypotheses that may win under weights such as `trials` (trials, features).

        Gives their options (candidates, places), padded with the lattice's edges, and their features
        (candidates, features), in the order of the weights. The best comes first.
        """
        best = scored(self.best(), self.weights)
        features = [best.features[name] for name in self.weights]
        return np.array([best.hypothesis.options], np.int64), np.array([features])
