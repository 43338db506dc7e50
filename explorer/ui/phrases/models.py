"""Each phrase model that the view can show is an object, which says where its table and its links are."""

from collections.abc import Sequence
from typing import Any

from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.phrases.boxes import LinkedPair
from explorer.engine.phrases.browsing.verdict import frequencies_in
from explorer.engine.phrases.compiled.candidates import find_candidates
from explorer.engine.phrases.confident import LinkSource
from explorer.engine.phrases.constraints import Constraints, CorpusFrequencies
from explorer.engine.phrases.joint.settings import SMALLEST_COUNT
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Steps
from explorer.project.alignment.links import LINKS
from explorer.project.memory import machine_memory
from explorer.project.phrases import (
    CONFIDENT_LINKS,
    CONSTRAINTS,
    EXTRACTION_SETTINGS,
    HEURISTIC_TABLE,
    IMPORTED_TABLE,
    JOINT_MODEL,
)
from explorer.project.state import Project, Stage, Status
from explorer.ui.pictures.matrix import Marks, Shape

LINK_SOURCE_MARKS = {
    LinkSource.INTERSECTION: ("Both directions", Shape.DOT, "ink"),
    LinkSource.IDENTICAL: ("Identical words", Shape.EQUALS, "ink"),
    LinkSource.DICTIONARY: ("Dictionary", Shape.RING, "ink"),
    LinkSource.CORRECTION: ("Correction", Shape.DIAMOND, "reference"),
}


class PhraseModel:
    """A model's boxes keep to the project's links, unless it says otherwise."""

    name: str
    system: str  # that translates with it
    stages: tuple[Stage[Any], ...] = ()  # none for a table that was made elsewhere
    counting = ""  # says what a pair's count is
    has_em = False

    def table(self, project: Project) -> PhraseTable | None:
        raise NotImplementedError

    def links(self, project: Project) -> Links:
        return project[LINKS].links

    def sources(self, project: Project, pair: int) -> dict[Cell, LinkSource]:
        """Says where each of a pair's links comes from, if the model tells them apart."""
        return {}

    def constraints(self, project: Project) -> Constraints:
        """Extraction keeps to the joint model's constraints, without their least counts."""
        return Constraints(True, project[EXTRACTION_SETTINGS].max_length, 0, 0)

    def frequencies(self, project: Project) -> CorpusFrequencies:
        return frequencies_in(project[CONFIDENT_LINKS], self.constraints(project))

    def funnel(self, project: Project) -> Steps[dict[str, int]]:
        """Counts the boxes of the whole corpus that are left after each constraint."""
        yield None
        return {}

    def linked_pair(self, project: Project, pair: int) -> LinkedPair:
        bitext = project.corpus.classes
        return LinkedPair(bitext.source.words(pair), bitext.target.words(pair), self.links(project)[pair])


class _Joint(PhraseModel):
    name, system, stages, has_em = "Joint model", "joint", (JOINT_MODEL,), True
    counting = "What EM expects, over all its boxes."

    def table(self, project: Project) -> PhraseTable | None:
        return model.table if (model := project.get(JOINT_MODEL)) else None

    def links(self, project: Project) -> Links:
        return project[CONFIDENT_LINKS].links

    def sources(self, project: Project, pair: int) -> dict[Cell, LinkSource]:
        return project[CONFIDENT_LINKS].of_pair(pair)

    def constraints(self, project: Project) -> Constraints:
        return project[CONSTRAINTS]

    def funnel(self, project: Project) -> Steps[dict[str, int]]:
        rules = project[CONSTRAINTS]
        candidates = yield from find_candidates(project[CONFIDENT_LINKS], rules, machine_memory())
        funnel = candidates.funnel
        boxes = {"All possible boxes": funnel.possible, f"At most {rules.max_length} words": funnel.short}
        if rules.min_phrase_count > 1:
            boxes[f"Phrases seen {rules.min_phrase_count}+ times"] = funnel.frequent_phrases
        if rules.linked:
            boxes["Fit the confident links"] = funnel.consistent
        if rules.min_pair_count > 1:
            boxes[f"Pairs seen {rules.min_pair_count}+ times"] = len(candidates.found.boxes)
        boxes["Different pairs in them"] = len(candidates.found)
        if project.status(JOINT_MODEL) is Status.READY:
            boxes[f"Table: count of {SMALLEST_COUNT}+"] = len(project[JOINT_MODEL].table)
        return boxes


class _Heuristic(PhraseModel):
    name, system, stages = "Heuristic table", "phrases", (HEURISTIC_TABLE,)
    counting = "One for each of its boxes."

    def table(self, project: Project) -> PhraseTable | None:
        return project.get(HEURISTIC_TABLE)

    def funnel(self, project: Project) -> Steps[dict[str, int]]:
        yield None
        table, bitext = project[HEURISTIC_TABLE], project.corpus.classes
        n, m = (text.lengths[project[LINKS].used].astype(int) for text in (bitext.source, bitext.target))
        return {
            "All possible boxes": int((n * (n + 1) // 2) @ (m * (m + 1) // 2)),
            "Extracted": round(table.counts.sum(dtype=float)),
            "Table: different pairs": len(table),
        }


class _Imported(PhraseModel):
    name, system = "Imported table", "moses"

    def table(self, project: Project) -> PhraseTable | None:
        return project[IMPORTED_TABLE]


MODELS = JOINT, _, IMPORTED = _Joint(), _Heuristic(), _Imported()


def written(phrases: Sequence[Sequence[str]]) -> str:
    return " ↔ ".join(map(" ".join, phrases))


def source_marks(links: dict[Cell, LinkSource]) -> list[Marks]:
    """Marks confident links with a shape for each of their sources."""
    marks = (
        Marks(name, [cell for cell, sources in links.items() if source in sources], shape, color)
        for source, (name, shape, color) in LINK_SOURCE_MARKS.items()
    )
    return [mark for mark in marks if mark.cells]
