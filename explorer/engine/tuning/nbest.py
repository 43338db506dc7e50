"""What a decoder hands to tuning."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64


@dataclass(frozen=True, eq=False)
class NBestLists:
    """Every sentence has at least one candidate translation, and its first is the decoder's own choice."""

    texts: list[str]  # (candidates,)
    features: Float64  # (candidates, features)
    offsets: Int64  # (sentences + 1,)

    @property
    def sentences(self) -> Int64:
        """(candidates,) the sentence that each one translates."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @property
    def firsts(self) -> list[str]:
        return [self.texts[first] for first in self.offsets[:-1].tolist()]
