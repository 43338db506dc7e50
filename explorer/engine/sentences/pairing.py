"""A pairing is the beads of two texts, as the model finds them around those that the user has pinned."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from operator import le

import numpy as np

from explorer.engine.arrays import Bool, Float32
from explorer.engine.corpus.text import Bitext
from explorer.engine.sentences.beads import Bead, Corner
from explorer.engine.sentences.model import BeadModel, Stretch
from explorer.engine.sentences.prose import Prose
from explorer.engine.sentences.training import REFINED, PairingSettings, train_beads
from explorer.engine.steps import Steps

SURE = 0.95  # A less probable bead is doubtful.

_JUDGED = 8  # Fewer sentences than this say too little about whether they are translations.
_MOST_CHANCE = 3.5  # log odds a sentence, which unrelated texts of any length stay below


@dataclass(frozen=True, eq=False)
class Pairing:
    sides: tuple[Prose, Prose]
    parts: tuple[Bead, ...]  # the sentences of each pair of documents
    model: BeadModel
    found: Stretch
    unrelated: frozenset[int] = frozenset()  # parts that seem not to be translations, and are left unpaired
    pins: tuple[Bead, ...] = ()  # in order
    # A span between pins is aligned once, for this pairing and all that are edited from it.
    aligned: dict[Bead, Stretch] = field(default_factory=dict)

    @cached_property
    def beads(self) -> list[Bead]:
        return self.found.beads()

    @cached_property
    def is_doubtful(self) -> Bool:
        """Marks the beads that have a likely rival, and the pairs whose sides seem not to agree."""
        return np.asarray((self.found.probabilities < SURE) | (self.found.odds < 0))

    def texts(self, bead: Bead) -> tuple[str, str]:
        return self.sides[0].text(bead.side(0)), self.sides[1].text(bead.side(1))

    def bead_at(self, side: int, sentence: int) -> int:
        return int(np.searchsorted(self.found.path[:, side], sentence, "right")) - 1

    def part_of(self, bead: Bead) -> int:
        return bisect_right(self.parts, bead.start, key=lambda part: part.start) - 1

    def with_pins(self, pins: Iterable[Bead]) -> Steps["Pairing"]:
        """Aligns everything again around some pins, which must not cross."""
        pins = tuple(sorted(pins))
        spans = [Bead(*each) for each in pairwise(_corners(self.parts, pins))]
        known = self.aligned | {pin: _certain([pin.start, pin.stop]) for pin in pins}
        for span in spans if self.unrelated else ():
            if span not in pins and self.part_of(span) in self.unrelated:
                known[span] = _unpaired(span)
        new = [span for span in spans if span not in known]
        self.aligned.update(found := dict(zip(new, (yield from self.model.align(new)), strict=True)))
        known |= found
        return replace(self, pins=pins, found=Stretch.joined([known[span] for span in spans]))

    def halves(self, bead: Bead, side: int, at: int) -> list[Bead]:
        """Cuts a bead before a sentence of one side, and where the evidence is best on the other."""
        cuts = range(bead.start[1 - side], bead.stop[1 - side] + 1)
        corners = [(cut, at) if side else (at, cut) for cut in cuts]
        ways = [[Bead(bead.start, each), Bead(each, bead.stop)] for each in corners if each not in bead]

        def merit(halves: list[Bead]) -> tuple[int, float]:
            return sum(h.is_pair for h in halves), sum(sum(self.model.explain(h).values()) for h in halves)

        return max(ways, key=merit, default=[bead])


def pair_prose(
    sides: tuple[Prose, Prose],
    words: Bitext,
    seams: Sequence[Corner] = (),
    settings: PairingSettings = REFINED,
    vectors: tuple[Float32, Float32] | None = None,
) -> Steps[Pairing]:
    """Pairs two texts. At `seams`, one document ends and the next begins on both sides."""
    parts = tuple(Bead(*each) for each in pairwise([(0, 0), *seams, (len(sides[0]), len(sides[1]))]))
    model = yield from train_beads(sides, words, parts, settings, vectors)
    found = yield from model.align(parts)
    can_judge = settings.fitting and settings.spelling and settings.learnt_words
    unrelated = frozenset(n for n, each in enumerate(found) if can_judge and _seems_unrelated(each, sides))
    aligned = dict(zip(parts, found, strict=True))
    return (yield from Pairing(sides, parts, model, found[0], unrelated, (), aligned).with_pins(()))


def pinning(pins: Iterable[Bead], new: Sequence[Bead]) -> tuple[Bead, ...]:
    """Adds some pins, in place of any that cross them."""
    return tuple(sorted([*(pin for pin in pins if not any(_crosses(pin, each) for each in new)), *new]))


def _seems_unrelated(found: Stretch, sides: tuple[Prose, Prose]) -> bool:
    """Compares the likeness that was found with what a search finds in any two texts of that length.

    A bead that recurs, such as a form's "Yes", tells nothing new, and counts once.
    """
    texts = ((sides[0].text(bead.side(0)), sides[1].text(bead.side(1))) for bead in found.beads())
    distinct = list({each: n for n, each in enumerate(texts)}.values())
    steps = found.shapes[distinct]
    shorter, pairs, odds = steps.sum(axis=0).min(), steps.all(axis=1).sum(), found.odds[distinct].sum()
    by_chance = min(_MOST_CHANCE, 0.45 * np.log(max(shorter, 1)))
    share_a_part = pairs >= _JUDGED and odds > 2 * _MOST_CHANCE * pairs
    return bool(shorter >= _JUDGED and odds < by_chance * shorter and not share_a_part)


def _corners(parts: Sequence[Bead], pins: Sequence[Bead]) -> list[Corner]:
    """Lists the places that the path must go through. A pin overrules a seam."""
    seams = [stop for _, stop in parts if not any(_crosses(pin, Bead(stop, stop)) for pin in pins)]
    return sorted({(0, 0), *seams, *(corner for pin in pins for corner in pin)})


def _crosses(one: Bead, other: Bead) -> bool:
    return not any(all(map(le, a.stop, b.start)) for a, b in ((one, other), (other, one)))


def _certain(corners: list[Corner]) -> Stretch:
    return Stretch(np.array(corners), np.ones(len(corners) - 1), np.zeros(len(corners) - 1))


def _unpaired(span: Bead) -> Stretch:
    down = [(i, span.start[1]) for i in span.side(0)]
    return _certain([*down, *((span.stop[0], j) for j in span.side(1)), span.stop])
