"""The projects that come with the application."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.engine.lookup.switches import BEYOND_THE_PAPER
from explorer.engine.phrases.joint.settings import UNREFINED
from explorer.engine.steps import Steps, drain
from explorer.engine.tuning.settings import OCH
from explorer.formats.dictionaries.reading import read_dictionary
from explorer.formats.links.reading import read_links
from explorer.project.alignment.links import LINK_SETTINGS, LinkSettings
from explorer.project.alignment.model import ALIGNMENT_SETTINGS, GOLD
from explorer.project.dictionaries import DICTIONARIES, sample_glossary
from explorer.project.file import open_project
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.lessons.lookup_examples import examples_project
from explorer.project.lessons.tuning_board import board_lesson
from explorer.project.phrases import HEURISTIC_TABLE, JOINT_MODEL, JOINT_SETTINGS
from explorer.project.place import PLACE, Place
from explorer.project.resources import SAMPLE
from explorer.project.state import Project
from explorer.project.translation import SWITCHED_OFF, SYSTEM, TRANSLATOR, decoder_of
from explorer.project.tuning import DEVELOPMENT, HELD_OUT, TUNING, TUNING_SETTINGS, tune_project

SAMPLE_NAME = "Sample (model-written)"
# These give every view something to show.
SAMPLE_STAGES = (HEURISTIC_TABLE, TRANSLATOR, TUNING, JOINT_MODEL)
BUILT_SAMPLE = SAMPLE / "built.alignment"
# The papers' links: each direction's best alignment, combined as by Koehn et al.
GROWN_LINKS = LinkSettings("grow-diag-final-and")


def sample_project() -> Steps[Project]:
    """Model-written English and French, with nothing built yet."""
    project = Project((yield from _read("train.tsv", SAMPLE_NAME)))
    project = project.with_input(ALIGNMENT_SETTINGS, AlignmentSettings.textbook("ibm2", iterations=3))
    project = project.with_input(LINK_SETTINGS, GROWN_LINKS)
    project = project.with_input(JOINT_SETTINGS, UNREFINED)
    project = project.with_input(GOLD, _sample_gold())
    project = project.with_input(SYSTEM, "lookup")
    project = project.with_input(SWITCHED_OFF, {"lookup": tuple(sorted(BEYOND_THE_PAPER))})
    project = project.with_input(TUNING_SETTINGS, OCH)
    project = project.with_input(DEVELOPMENT, (yield from _read("dev.tsv", "Sample development set")))
    project = project.with_input(HELD_OUT, (yield from _read("test.tsv", "Sample held-out set")))
    # The paper's look-up has no table of function words, and finds them in its dictionary.
    small = yield from read_dictionary(SAMPLE / "small_words.tsv", ("en", "fr"))
    small = replace(small, name="Sample small words (model-written)", kind="general")
    return project.with_input(DICTIONARIES, ((yield from sample_glossary()), small))


def built_sample() -> Steps[Project]:
    """The sample as SAMPLE_STAGES leave it, since building them on a new machine means much compiling."""
    try:
        return replace((yield from open_project(BUILT_SAMPLE)), files={})
    except InputError:  # The stored schema is being changed.
        return (yield from sample_project())


def textbook_project() -> Steps[Project]:
    """Three pairs, set up to give the numbers that textbooks print."""
    settings, place = AlignmentSettings.textbook("ibm1", null=False), Place(view="EM", page="blackboard")
    corpus = yield from _read("textbook.tsv", "Textbook")
    return Project(corpus, {ALIGNMENT_SETTINGS: settings, LINK_SETTINGS: GROWN_LINKS, PLACE: place})


def describe_gold(gold: Gold) -> str:
    """Counts the gold pairs, and says so if they are the sample's, which no person labelled."""
    ours = _sample_gold()
    is_ours = np.array_equal(gold.pairs, ours.pairs) and np.array_equal(gold.sure.cells, ours.sure.cells)
    return f"{len(gold.pairs):,} {'model-labelled ' * is_ours}gold pair{'s' * (len(gold.pairs) != 1)}"


@cache
def _sample_gold() -> Gold:
    return drain(read_links(SAMPLE / "gold.naacl")).gold()


def _read(file: str, name: str) -> Steps[Corpus]:
    imported = yield from import_corpus([SAMPLE / file], ImportOptions(tokenized=False))
    return replace(imported.corpus, name=name)


def _tuned_sample() -> Steps[Project]:
    """Tunes IBM 2's word table by Och's method. The decoder's usual weights do not suit that table."""
    project = yield from (yield from built_sample()).with_input(SYSTEM, "ibm2").build(TRANSLATOR)
    ours = tuple(sorted(each.name for each in decoder_of(project).refinements))
    return (yield from tune_project(project.with_input(SWITCHED_OFF, {"ibm2": ours})))


# A lesson's step names one of these to show.
EXAMPLES: dict[str, Callable[[], Steps[Project]]] = {
    "textbook": textbook_project,
    "sample": built_sample,
    "look-up": examples_project,
    "tuning board": board_lesson,
    "tuned sample": _tuned_sample,
}
