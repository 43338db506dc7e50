"""A trained model remembers the best tiling of every sentence pair at each step of EM."""

from dataclasses import dataclass
from functools import cached_property
from math import exp, inf

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64, UInt8
from explorer.engine.phrases.boxes import PhraseBox
from explorer.engine.phrases.joint.e_step import JointEStep


@dataclass(frozen=True)
class Concept:
    box: PhraseBox
    probability: float  # t(source, target), or 0 for a filler, which is not a candidate
    share: float  # of the probability of the tilings visited, that of those which hold it


def concepts_of(step: JointEStep) -> list[Concept]:
    """Lists the concepts of an E-step's summit in the order of the source, as `Tilings` does."""
    boxes = sorted(step.summit.boxes, key=lambda box: box.source.start)
    return [Concept(box, exp(step.model.log_t.get(box, -inf)), step.shares[box]) for box in boxes]


@dataclass(frozen=True, eq=False)
class Tilings:
    """These are the best tilings that one E-step found, one for each sentence pair."""

    boxes: UInt8  # (concepts, 4) source start, stop, target start, stop
    log_t: Float32  # (concepts,)
    shares: Float32  # (concepts,)
    offsets: Int64  # (pairs + 1,)
    scores: Float64  # (pairs,) log probability, distortion included

    def __getitem__(self, pair: int) -> list[Concept]:
        rows = slice(self.offsets[pair], self.offsets[pair + 1])
        columns = (self.boxes[rows].tolist(), np.exp(self.log_t[rows]).tolist(), self.shares[rows].tolist())
        concepts = sorted(zip(*columns, strict=True))
        return [Concept(PhraseBox.of(*edges), t, share) for edges, t, share in concepts]

    def boxes_of(self, pair: int) -> list[PhraseBox]:
        return [concept.box for concept in self[pair]]

    @cached_property
    def words(self) -> int:
        return int(self.boxes[:, 1::2].sum(dtype=np.int64) - self.boxes[:, ::2].sum(dtype=np.int64))

    @property
    def log_probability(self) -> float:
        """The log probability is averaged over the words of both sides."""
        return float(self.scores.sum()) / max(self.words, 1)

    @property
    def mean_length(self) -> float:
        """A concept's phrases have this many words on average."""
        return self.words / max(2 * len(self.boxes), 1)
