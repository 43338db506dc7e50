"""How a sentence ends is evidence, to a degree that is learnt from the documents.

A bead seldom runs over the end of a paragraph, often over a semicolon, and its two sides tend to end alike.
"""

from dataclasses import dataclass

import numpy as np
import regex

from explorer.engine.arrays import Float32, Float64, Int64
from explorer.engine.sentences.beads import sums_before
from explorer.engine.sentences.prose import Break, Prose

# The ways in which a sentence can end within a paragraph. The last is no kind of Break.
_FULL_STOP, _CLAUSE, _NO_MARK = int(Break.SENTENCE), int(Break.CLAUSE), len(Break)
_KINDS = len(Break) + 1
_ENDING = regex.compile(
    r"(?r)(?:(\p{Sentence_Terminal}|…)|(\p{Terminal_Punctuation}))[\s\p{Pe}\p{Pf}\p{Pi}\"']*\Z"
)
_TRUST = 10  # The expectations count as so many boundaries.


def boundary_kinds(prose: Prose) -> Int64:
    """Classes the place before each sentence, and that after the last: (sentences + 1,)."""
    kinds = [int(Break.PARAGRAPH)]
    for sentence, following, after in zip(
        prose.sentences, [*prose.sentences[1:], ""], prose.breaks, strict=True
    ):
        ending = _ENDING.match(sentence[-12:])
        within = _NO_MARK if not ending else _CLAUSE if ending[2] or following[:1].islower() else _FULL_STOP
        kinds.append(after or within)
    return np.array(kinds)


@dataclass(frozen=True, eq=False)
class BoundaryOdds:
    kinds: tuple[Int64, Int64]
    ending: Float32  # (kinds, kinds) the log odds of a pair's ending so
    inside: tuple[Float64, Float64]  # (sentences + 1,) running log odds of boundaries within a bead

    @staticmethod
    def of(kinds: tuple[Int64, Int64], starts: Int64, stops: Int64) -> "BoundaryOdds":
        """Learns from some pairs, given by their corners. There may be none."""
        usual = [
            (np.bincount(each[1:], minlength=_KINDS) + 0.1) / (len(each) + 0.1 * _KINDS) for each in kinds
        ]
        is_block = (np.arange(_KINDS) > _FULL_STOP) & (np.arange(_KINDS) < _CLAUSE)
        alike = np.diag(np.minimum(*usual))
        expected = alike / 2 + np.outer(*usual) * (1 - alike.sum() / 2)
        counts = np.zeros((_KINDS, _KINDS))
        np.add.at(counts, (kinds[0][stops[:, 0]], kinds[1][stops[:, 1]]), 1)
        ending = _log_odds(counts, expected, np.outer(*usual), 5 * _TRUST)
        inside = []
        for side, each in enumerate(kinds):
            marks = np.bincount(starts[:, side] + 1, minlength=len(each) + 1)
            marks -= np.bincount(stops[:, side], minlength=len(each) + 1)
            crossed = np.bincount(each[np.cumsum(marks)[:-1] > 0], minlength=_KINDS)
            odds = _log_odds(crossed, usual[side] * np.where(is_block, 0.1, 1), usual[side], _TRUST)
            inside.append(np.append(0, np.cumsum(odds[each[:-1]])))
        return BoundaryOdds(kinds, ending.astype(np.float32), (inside[0], inside[1]))

    def __call__(self, rows: range, columns: range, shapes: Int64) -> Float32:
        source, target = (
            sums_before(self.inside[side], ends, np.maximum(shapes[:, side] - 1, 0))
            for side, ends in enumerate((rows, columns))
        )
        ending = self.ending[np.ix_(self.kinds[0][rows], self.kinds[1][columns])]
        return np.asarray(ending[:, :, None] * shapes.all(axis=1) + source[:, None] + target[None])


def _log_odds(counts: Float64 | Int64, expected: Float64, usual: Float64, trust: float) -> Float64:
    return np.asarray(np.log((counts + trust * expected) / (counts.sum() + trust) / usual))
