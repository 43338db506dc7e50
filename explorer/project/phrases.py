"""The phrase tables: the heuristic one, the joint model's, and one that the user brings."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from explorer.engine.alignment.links.symmetrize import symmetrize
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.sampling import seems_swapped
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import dictionary_pairs
from explorer.engine.phrases.compiled.confident_links import WordPairs, find_confident_links
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.confident import ConfidentLinks, LinkSources
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.phrases.context.training import learn_context
from explorer.engine.phrases.extraction import MAX_LENGTH, extract_phrases
from explorer.engine.phrases.joint.distortion import LONGEST_SENTENCE
from explorer.engine.phrases.joint.settings import JointSettings
from explorer.engine.phrases.joint.training import JointModel, train_joint
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Remark, Steps
from explorer.formats.corpus.findings import Tally
from explorer.formats.moses.phrase_table import read_phrase_table
from explorer.project.alignment.links import LINKS
from explorer.project.alignment.model import EXCLUDED
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.memory import machine_memory
from explorer.project.state import Input, Project, Stage


@dataclass(frozen=True)
class ExtractionSettings:
    max_length: int = MAX_LENGTH


EXTRACTION_SETTINGS = Input("extraction_settings", ExtractionSettings, ExtractionSettings())
LINK_SOURCES = Input("link_sources", LinkSources, LinkSources())
CONSTRAINTS = Input("constraints", Constraints, Constraints())
JOINT_SETTINGS = Input("joint_settings", JointSettings, JointSettings())
IMPORTED_TABLE: Input[PhraseTable | None] = Input("imported_table", PhraseTable | None, None)


def load_phrase_table(path: Path, corpus: Corpus) -> Steps[PhraseTable]:
    table = yield from read_phrase_table(path)
    if seems_swapped(corpus, table.source.vocabulary, table.target.vocabulary):
        raise InputError(
            f"{path}: its source seems to be in the corpus's target language. Swap the corpus's sides."
        )
    return table


def untiled_report(project: Project) -> str:
    """Names the pairs that are too long for the joint model. It is empty if there are none."""
    too_long = project.corpus.lengths.max(axis=0) > LONGEST_SENTENCE
    too_long[list(project[EXCLUDED])] = False
    what = f"Left out of the joint model. Pairs with a side longer than {LONGEST_SENTENCE} tokens"
    return Tally.of((np.flatnonzero(too_long) + 1).tolist()).describe(what, "pair") if too_long.any() else ""


def extracted_table(project: Project) -> Steps[PhraseTable]:
    """Makes Koehn's table as it was published, without our model of context."""
    longest = project[EXTRACTION_SETTINGS].max_length
    return extract_phrases(project.corpus.classes, project[LINKS].links, longest, machine_memory())


def _extract(project: Project) -> Steps[PhraseTable]:
    table = yield from extracted_table(project)
    context = yield from learn_context(TokenLinks.of(project.corpus.classes, project[LINKS].links))
    return replace(table, context=context)


def _match_dictionaries(project: Project) -> Steps[WordPairs]:
    corpus = project.corpus
    tokenizers = corpus.source.tokenizer, corpus.target.tokenizer
    pairs = yield from dictionary_pairs(project[DICTIONARIES], *tokenizers)
    return WordPairs.of(corpus.classes, pairs)


def _find_confident_links(project: Project) -> Steps[ConfidentLinks]:
    links = project[LINKS]
    intersection = symmetrize(links.forward, links.reverse, "intersect")
    bitext, matches, on = project.corpus.classes, project[DICTIONARY_MATCHES], project[LINK_SOURCES]
    return find_confident_links(bitext, intersection, links.used, links.corrected, matches, on)


def trained_joint(project: Project) -> Steps[JointModel]:
    """Trains the joint model without our model of context."""
    if report := untiled_report(project):
        yield Remark(report)
    settings = project[CONSTRAINTS], project[JOINT_SETTINGS]
    return (yield from train_joint(project[CONFIDENT_LINKS], *settings, memory=machine_memory()))


def _train_joint(project: Project) -> Steps[JointModel]:
    model = yield from trained_joint(project)
    if not model.constraints.linked:  # Context is learnt from links, which such pairs do not keep to.
        return model
    context = yield from learn_context(project[CONFIDENT_LINKS].tokens)
    return replace(model, table=replace(model.table, context=context))


def _table_footprint(project: Project, bitext: Bitext) -> tuple[float, float]:
    boxes = 1.4 * _spans(bitext, project[EXTRACTION_SETTINGS].max_length)
    return 30 * boxes, 20 * boxes


def _joint_footprint(project: Project, bitext: Bitext) -> tuple[float, float]:
    rules = project[CONSTRAINTS]
    boxes = (1.4 if rules.min_phrase_count == 1 else 0.8) * _spans(bitext, rules.max_length)
    if not rules.linked:  # Every two words are a candidate, to begin with.
        boxes += float(bitext.source.lengths @ bitext.target.lengths)
    return 130 * boxes, 90 * boxes


def _spans(bitext: Bitext, longest: int) -> float:
    """Counts each pair's spans of up to `longest` words, as the geometric mean of its two sides.

    Boxes cannot be counted before there are links, but their number keeps close to a multiple of this.
    """
    lengths = np.stack((bitext.source.lengths, bitext.target.lengths))  # (2, pairs)
    reach = np.minimum(lengths, longest)
    return float(np.sqrt((reach * (lengths - (reach - 1) / 2)).prod(axis=0)).sum())


HEURISTIC_TABLE = Stage(
    "heuristic_table",
    PhraseTable,
    "phrase table",
    lambda _: (LINKS, EXTRACTION_SETTINGS),
    _extract,
    footprint=_table_footprint,
)
DICTIONARY_MATCHES = Stage(
    "dictionary_matches",
    WordPairs,
    "dictionary matches",
    lambda _: (DICTIONARIES,),
    _match_dictionaries,
    derived=True,
)
CONFIDENT_LINKS = Stage(
    "confident_links",
    ConfidentLinks,
    "confident links",
    lambda _: (LINKS, DICTIONARY_MATCHES, LINK_SOURCES),
    _find_confident_links,
    derived=True,
)
JOINT_MODEL = Stage(
    "joint_model",
    JointModel,
    "joint model",
    lambda _: (CONFIDENT_LINKS, CONSTRAINTS, JOINT_SETTINGS),
    _train_joint,
    footprint=_joint_footprint,
)
