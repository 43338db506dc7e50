"""The filters and orders of the list of pairs. They go by the taught links, as those were when listed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.links.evaluation import Case, classic_cases, disagreement
from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Int64
from explorer.engine.checks.faults import FaultKind
from explorer.engine.steps import drain
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT, COMPARED, CORRECTIONS, EXCLUDED, GOLD
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT, most_instructive
from explorer.project.cleaning.checks import EDITS, KEPT, rejected_by_user, suspect_pairs
from explorer.project.cleaning.edits import edited_pairs
from explorer.project.state import Input, Project, Slot
from explorer.ui.alignment.scene import CASE_NAMES
from explorer.ui.alignment.teaching import Taught
from explorer.ui.widgets.pair_list import Listing
from explorer.ui.widgets.table import Column

T = TypeVar("T")

SCORE = "The score, from 0 to 1, says how well two sentences explain each other. A mistranslation scores low."
_DIFFERENCE = "The share of links that the two alignments do not have in common: 1 − 2|A ∩ B| / (|A| + |B|)."


@dataclass(frozen=True, eq=False)
class Listed:
    """Some pairs to filter or sort, in a job, with all that may take."""

    project: Project
    taught: Taught
    fault: FaultKind | None  # that the suspects must have
    pairs: Int64

    def only(self, ordered: ArrayLike) -> Int64:
        """Keeps those of some pairs that are listed, in the order given."""
        ordered = np.asarray(ordered, np.int64)
        return ordered if ordered is self.pairs else ordered[np.isin(ordered, self.pairs)]

    def by(self, keys: ArrayLike, measure: Column | None = None) -> Listing:
        """Sorts the pairs by a key for each."""
        return Listing(self.pairs[np.argsort(keys, kind="stable")], measure)


@dataclass(frozen=True)
class Rule(Generic[T]):
    """A filter, which gives the pairs to keep, or an order, which gives their Listing."""

    apply: Callable[[Listed], T]
    needs: tuple[Slot, ...] = ()  # It is offered while these have values, and follows them.
    follows: Callable[[Taught], object] = lambda taught: ()  # a result of teaching, or None while awaited


def _with_case(case: Case, of: Listed) -> Int64:
    pairs = of.pairs[of.project[ALIGNMENT].used[of.pairs]]
    cases = classic_cases(of.taught.links(of.project, pairs), of.project.corpus.bitext.select(pairs))
    return pairs[cases & int(case) > 0]


def _by_teaching(of: Listed) -> Listing:
    pairs = of.only(drain(most_instructive(of.taught.linked)))
    return Listing(pairs[~np.isin(pairs, of.project[EXCLUDED])])


def _by_score(of: Listed) -> Listing:
    scores, used = of.project[ALIGNMENT].scores, of.project[ALIGNMENT].used
    column = Column("Score", lambda pair: float(scores[pair]) if used[pair] else None, SCORE, ".2f", 4)
    return of.by(scores[of.pairs], column)


def _by_difference(of: Listed, one: Links, other: Links) -> Listing:
    shares = np.zeros(len(of.project.corpus))
    shares[of.pairs] = disagreement(one, other)
    return of.by(-shares[of.pairs], Column("Differs", shares.item, _DIFFERENCE, ".0%", 4))


def _against(slot: Input[Any], of: Listed) -> Listing:
    """Sorts by the difference from the gold's sure links, or from the compared ones."""
    other = of.project[slot]
    rows, links = np.flatnonzero(np.isin(other.pairs, of.pairs)), other.sure if slot is GOLD else other.links
    of = replace(of, pairs=other.pairs[rows])
    return _by_difference(of, of.taught.links(of.project, of.pairs), links.select(rows))


def _between_directions(of: Listed) -> Listing:
    alignment = of.taught.alignment
    return _by_difference(of, alignment.forward.select(of.pairs), alignment.reverse.select(of.pairs))


ALL_PAIRS, SUSPECT, CHANGED = "All pairs", "Suspect", "Just changed"
FILTERS: dict[str, Rule[ArrayLike]] = {
    ALL_PAIRS: Rule(lambda of: of.pairs),
    SUSPECT: Rule(lambda of: suspect_pairs(of.project, of.fault)),
    **{name: Rule(partial(_with_case, case), (LINK_SETTINGS,)) for case, name in CASE_NAMES.items()},
    "With reference links": Rule(lambda of: gold.pairs if (gold := of.project[GOLD]) else (), (GOLD,)),
    "Corrected": Rule(lambda of: sorted(each.pair for each in of.project[CORRECTIONS]), (CORRECTIONS,)),
    CHANGED: Rule(lambda of: changes.rows if (changes := of.taught.changes) else (), (), lambda t: t.changes),
    "Rejected": Rule(lambda of: rejected_by_user(of.project), (EXCLUDED, KEPT)),
    "Edited": Rule(lambda of: edited_pairs(of.project), (EDITS,)),
    "Not aligned": Rule(lambda of: np.flatnonzero(~of.project[ALIGNMENT].used)),
}
IN_ORDER, TEACHES_MOST, LOWEST_SCORE = "In order", "Most useful to correct", "Lowest score"
AGAINST_COMPARED = "Unlike the other"
ORDERS: dict[str, Rule[Listing]] = {
    IN_ORDER: Rule(lambda of: Listing(of.pairs)),
    TEACHES_MOST: Rule(_by_teaching, (), lambda taught: taught.project.products.get(TAUGHT_ALIGNMENT)),
    LOWEST_SCORE: Rule(_by_score),
    "Shortest": Rule(lambda of: of.by(of.project.corpus.lengths.sum(axis=0)[of.pairs])),
    "Longest": Rule(lambda of: of.by(-of.project.corpus.lengths.sum(axis=0)[of.pairs])),
    "Directions differ": Rule(_between_directions),
    "Unlike the reference": Rule(partial(_against, GOLD), (GOLD, LINK_SETTINGS)),
    AGAINST_COMPARED: Rule(partial(_against, COMPARED), (COMPARED, LINK_SETTINGS)),
}
