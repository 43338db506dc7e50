"""An alignment is what training gives: the model, and the links of every pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.history import History
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.links.symmetrize import LinkKind, symmetrize
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, AlignmentSettings
from explorer.engine.arrays import Bool, Float32, Float64, select_rows
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Alignment:
    settings: AlignmentSettings
    model: Model
    perplexity: Float64  # (iterations + 1, 2) per produced word, in each direction
    used: Bool  # (pairs,) False where a side is empty or too long
    trained: Bool  # (pairs,) those that gave the counts; the other used ones are aligned like new text
    forward: Links  # each target word's likeliest source word
    reverse: Links
    candidates: Links  # the cells whose probability, after any second pass, reaches MIN_THRESHOLD
    probabilities: Float32  # (candidates,)
    scores: Float32  # (pairs,) from 0 to 1; low where the sentences do not translate each other
    corrections: tuple[Correction, ...] = ()  # those that constrained EM
    # If any did, the model that EM gives without them, which still makes the errors that they teach about
    unconstrained: Model | None = None
    # False if an earlier version trained it. Its EM may differ a little, so `models` all come from today's.
    is_reproducible: bool = True
    bitext: Bitext | None = None  # that it was trained on; a file does not hold it again

    @cached_property
    def models(self) -> History:
        """These are the model at the start, and after each iteration. Each is worked out when asked for."""
        if self.bitext is None:
            raise InputError("Earlier iterations cannot be worked out without the text that was trained on.")
        history = History(self.bitext, self.settings, self.trained, self.corrections)
        if self.is_reproducible:
            history.resume(self.model, self.perplexity)
        return history

    def matrix(self, pair: int, shape: tuple[int, int]) -> Float32:
        """Gives the probabilities that a pair's links are chosen by, with 0 for those under MIN_THRESHOLD."""
        found, rows = np.zeros(shape, np.float32), slice(*self.candidates.offsets[pair : pair + 2])
        found[tuple(self.candidates.cells[rows].T)] = self.probabilities[rows]
        return found

    def links(
        self,
        kind: LinkKind = "posterior",
        threshold: float = DEFAULT_THRESHOLD,
        pairs: ArrayLike | None = None,
    ) -> Links:
        """Gives the links of all pairs, or a row for each of those given."""
        if kind != "posterior":
            forward, reverse = (x if pairs is None else x.select(pairs) for x in (self.forward, self.reverse))
            return symmetrize(forward, reverse, kind)
        if pairs is None:
            return self.candidates.where(self.probabilities >= threshold)
        positions, _ = select_rows(self.candidates.offsets, pairs)
        return self.candidates.select(pairs).where(self.probabilities[positions] >= threshold)
