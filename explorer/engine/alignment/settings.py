"""The settings say which model is trained, for how long, and with which refinements."""

from dataclasses import InitVar, dataclass
from enum import IntEnum
from typing import Literal

from explorer.engine.alignment.models import MODELS, ibm1
from explorer.engine.switches import refinement, refinements_of, switched_on, with_only

Kind = Literal["ibm1", "ibm2", "hmm"]  # the models that have kernels, and so can be trained on a corpus
NULL = ibm1.NULL

MAX_LENGTH = 1000  # words; a pair with a longer side is left out
MAX_ITERATIONS = 100
DEFAULT_THRESHOLD = 0.3
MIN_THRESHOLD = 0.05

FIRST_MODEL: Kind = "ibm1"
WARM_UP = 3  # iterations of it before a later model
TEXTBOOK_WARM_UP = 5


class Direction(IntEnum):
    """A direction is also the index of its given side in (source, target); the other side is produced."""

    FORWARD = 0  # each target word picks a source word, by t(target | source)
    REVERSE = 1


# The refinements of how counts become probabilities
SMOOTHING = (
    *("back_off", "spelling", "discount", "link_rate", "word_jumps"),
    *("null_prior", "order_prior", "pruning", "thinning"),
)


@dataclass(frozen=True)
class AlignmentSettings:
    """The defaults are the most accurate. The refinements are in `models/refinements/` and `second_pass/`.

    `smoothing=False` switches off those of SMOOTHING, and `smoothing=True` switches on all but agreement.
    """

    model: Kind = "hmm"
    iterations: int = 3  # of that model
    null: bool = True
    agreement: bool = refinement(
        "Trains both directions together: a link counts as far as both believe in it."
    )
    smoothing: InitVar[bool | None] = None
    back_off: bool = refinement(
        "Lets a rare word borrow the counts of words that begin like it.", "Stem back-off"
    )
    spelling: bool = refinement(
        "Favours words that are spelt alike: names, numbers and cognates.", "Spelling similarity"
    )
    discount: bool = refinement(
        "Takes most of a small count away, so a rare word cannot collect links.", "Discounting"
    )
    link_rate: bool = refinement("Makes a word that is seldom linked a less likely partner.")
    word_jumps: bool = refinement(
        "Gives each common word its own distribution of jumps.", "Word-dependent jumps"
    )
    null_prior: bool = refinement("Keeps what NULL produces near the words' frequencies.", "NULL prior")
    order_prior: bool = refinement(
        "Keeps a small corpus from ruling a jump or a position out.", "Word-order prior"
    )
    pruning: bool = refinement("Drops tiny counts, which saves time and memory.")
    thinning: bool = refinement(
        "Trains on a corpus that repeats every pair as if it did not.", "Thinning copies"
    )
    one_to_many: bool = refinement(
        "Decides each link again, so that a word can get several.", "One-to-many links"
    )
    constraints: bool = refinement(
        "Counts only the alignments that fit a corrected pair.", "Corrections constrain EM"
    )
    teaching: bool = refinement(
        "Learns your conventions from the corrected pairs, for all the others.", "Corrections teach"
    )
    evidence: bool = refinement(
        "Keeps a link that only word order speaks for from seeming sure.", "Doubt without evidence"
    )

    def __post_init__(self, smoothing: bool | None) -> None:
        if smoothing is not None:
            others = {each.name for each in refinements_of(self)} - {"agreement"}
            for name in others if smoothing else SMOOTHING:
                object.__setattr__(self, name, smoothing)

    @staticmethod
    def textbook(model: Kind = "ibm1", iterations: int = 5, null: bool = True) -> "AlignmentSettings":
        """Gives a paper's model as published, with no refinement."""
        return with_only(AlignmentSettings(model, iterations, null), ())

    @staticmethod
    def usual(model: Kind = "hmm") -> "AlignmentSettings":
        """Gives what a model's name means by itself: ours for the default, and otherwise the paper's."""
        ours = AlignmentSettings()
        return ours if model == ours.model else AlignmentSettings.textbook(model)

    @property
    def is_published(self) -> bool:
        return not switched_on(self)

    @property
    def warm_up(self) -> int:
        """A later model starts from so many iterations of IBM 1."""
        if self.model == FIRST_MODEL:
            return 0
        return WARM_UP if self.agreement and self.back_off else TEXTBOOK_WARM_UP

    @property
    def total_iterations(self) -> int:
        return self.warm_up + self.iterations

    def kind(self, done: int) -> Kind:
        """Names the model whose E-step comes after so many iterations."""
        return FIRST_MODEL if done < self.warm_up else self.model

    def title(self, kind: Kind) -> str:
        """Names a model: as its paper does only while no refinement changes it."""
        return MODELS[kind].title if self.is_published else f"Our {MODELS[kind].learns} model"

    def label(self, iteration: int) -> str:
        if iteration == 0:
            return "Start"
        if iteration <= self.warm_up:
            return f"{self.title(FIRST_MODEL)}, {iteration} of {self.warm_up}"
        return f"{self.title(self.model)}, {iteration - self.warm_up} of {self.iterations}"
