"""The trained alignment models, and what the user sets beside them to judge or study them."""

from dataclasses import dataclass, replace

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.links.corrections import Correction, Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.memory import training_footprint
from explorer.engine.alignment.settings import MAX_LENGTH, AlignmentSettings, Direction
from explorer.engine.alignment.training import train
from explorer.engine.arrays import Int64
from explorer.engine.steps import Steps
from explorer.project.state import Input, Project, Stage


@dataclass(frozen=True, eq=False)
class Compared:
    """A second alignment, of all the corpus or part of it."""

    name: str
    pairs: Int64  # rising rows of the corpus
    links: Links  # a row for each of those


@dataclass(frozen=True)
class Pin:
    """A word whose translations are followed through EM."""

    direction: Direction
    word: str


ALIGNMENT_SETTINGS: Input[AlignmentSettings] = Input(
    "alignment_settings", AlignmentSettings, AlignmentSettings()
)
EXCLUDED: Input[tuple[int, ...]] = Input("excluded", tuple[int, ...], ())
CORRECTIONS: Input[tuple[Correction, ...]] = Input("corrections", tuple[Correction, ...], ())
# Training uses the corrections of the moment, but a new one does not call for training. Raising this does.
RETRAININGS: Input[int] = Input("retrainings", int, 0)
# These are apart from the dictionaries, so that editing a glossary does not outdate every table.
LINKED_TERMS: Input[tuple[tuple[str, str], ...]] = Input("linked_terms", tuple[tuple[str, str], ...], ())
GOLD: Input[Gold | None] = Input("gold", Gold | None, None)
COMPARED: Input[Compared | None] = Input("compared_links", Compared | None, None)
PINNED: Input[tuple[Pin, ...]] = Input("pinned_words", tuple[Pin, ...], ())


def _align(project: Project) -> Steps[Alignment]:
    bitext, settings, earlier = project.corpus.bitext, project[ALIGNMENT_SETTINGS], project.get(ALIGNMENT)
    return train(bitext, settings, None, earlier, project[EXCLUDED], project[CORRECTIONS])


ALIGNMENT: Stage[Alignment] = Stage(
    "alignment",
    Alignment,
    "alignment",
    lambda _: [ALIGNMENT_SETTINGS, EXCLUDED, RETRAININGS],
    _align,
    opened=lambda project, alignment: replace(alignment, bitext=project.corpus.bitext),
    footprint=lambda _, bitext: training_footprint(bitext),
)


def why_left_out(project: Project, pair: int) -> str:
    """Says why a pair has no links, or nothing if it was aligned."""
    if project[ALIGNMENT].used[pair]:
        return ""
    shorter, longer = sorted(len(side.tokens[pair]) for side in project.corpus.sides)
    cause = f"it has {longer:,} words. The limit is {MAX_LENGTH:,}" if shorter else "one side is empty"
    return f"Pair {pair + 1:,} was left out, because {cause}."
