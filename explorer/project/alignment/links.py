"""The links that later stages use: the model's, with the user's terms, corrections and exclusions."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.alignment.links.links import LinkChanges, Links
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD
from explorer.engine.arrays import Bool
from explorer.engine.steps import Progress, Steps
from explorer.project.alignment.model import CORRECTIONS, EXCLUDED, LINKED_TERMS
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT, TEACHING
from explorer.project.state import Input, Project, Stage


@dataclass(frozen=True)
class LinkSettings:
    kind: LinkKind = "posterior"
    threshold: float = DEFAULT_THRESHOLD


@dataclass(frozen=True, eq=False)
class FinalLinks:
    """Three sets of links. In each, a corrected pair has the user's sure ones, and an unused pair none."""

    links: Links
    forward: Links
    reverse: Links
    used: Bool  # (pairs,) aligned, and not excluded
    corrected: Bool  # (pairs,)


LINK_SETTINGS: Input[LinkSettings] = Input("link_settings", LinkSettings, LinkSettings())


def _finalise(project: Project) -> Steps[FinalLinks]:
    settings, alignment = project[LINK_SETTINGS], project[TAUGHT_ALIGNMENT]
    aligned = yield from replace(project[TEACHING], alignment=alignment).with_terms(project[LINKED_TERMS])
    used, corrected = alignment.used.copy(), np.zeros_like(alignment.used)
    used[list(project[EXCLUDED])] = False
    corrected[[each.pair for each in aligned.corrections]] = True
    sets: list[Links] = []
    for kind in (settings.kind, "forward", "reverse"):
        yield Progress("Choosing links", len(sets) / 3)
        sets.append(aligned.links(kind, settings.threshold).replaced(dict.fromkeys(project[EXCLUDED], ())))
    return FinalLinks(sets[0], sets[1], sets[2], used, corrected)


LINKS: Stage[FinalLinks] = Stage(
    "links",
    FinalLinks,
    "links",
    lambda _: [TEACHING, TAUGHT_ALIGNMENT, LINK_SETTINGS, CORRECTIONS, EXCLUDED, LINKED_TERMS],
    _finalise,
    derived=True,
)


def changes_since(earlier: Project, project: Project) -> Steps[LinkChanges]:
    """Finds the links that changed, but not in the pairs that the user corrected."""
    before, after = (yield from earlier.build(LINKS))[LINKS], (yield from project.build(LINKS))[LINKS]
    others = ~(before.corrected | after.corrected)
    return LinkChanges.between(*(each.links.where(others[each.links.pairs]) for each in (before, after)))
