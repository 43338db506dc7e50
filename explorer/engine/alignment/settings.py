"""What the user can choose about training."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Kind = Literal["ibm1", "ibm2", "hmm"]
KIND_NAMES: dict[Kind, str] = {"ibm1": "IBM 1", "ibm2": "IBM 2", "hmm": "HMM"}

NULL = -1  # as a position, and as a word's id

MAX_LENGTH = 1000  # words; a pair with a longer side is left out
MAX_ITERATIONS = 100
DEFAULT_THRESHOLD = 0.3
MIN_THRESHOLD = 0.05

WARM_UP = 3  # iterations of IBM 1 before a later model
TEXTBOOK_WARM_UP = 5


class Direction(IntEnum):
    """Also the index of the given side in (source, target); the other side is produced."""

    FORWARD = 0  # each target word picks a source word, by t(target | source)
    REVERSE = 1


@dataclass(frozen=True)
class AlignmentSettings:
    model: Kind = "hmm"
    iterations: int = 3  # of that model
    null: bool = True
    agreement: bool = True
    smoothing: bool = True

    @staticmethod
    def textbook(model: Kind = "ibm1", iterations: int = 5, null: bool = True) -> "AlignmentSettings":
        return AlignmentSettings(model, iterations, null, agreement=False, smoothing=False)

    @property
    def warm_up(self) -> int:
        return (
            0 if self.model == "ibm1" else WARM_UP if self.agreement and self.smoothing else TEXTBOOK_WARM_UP
        )

    def kind(self, done: int) -> Kind:
        """The model whose E-step comes after so many iterations."""
        return "ibm1" if done < self.warm_up else self.model
