"""The translation systems, and the weights that each one decodes with."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.memory import training_footprint
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.settings import AlignmentSettings, Kind
from explorer.engine.alignment.training import train
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.explanation.ngram_counts import NgramCounts
from explorer.engine.decoding.processing import Source
from explorer.engine.decoding.sources.phrases import phrase_source
from explorer.engine.decoding.sources.words import WordSource, aligned_words, linked_words
from explorer.engine.decoding.translator import Translator
from explorer.engine.errors import InputError
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Progress, Steps
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.dictionaries import DICTIONARIES, terms_of
from explorer.project.phrases import HEURISTIC_TABLE, IMPORTED_TABLE, JOINT_MODEL
from explorer.project.state import Input, Project, Slot, Stage, Status
from explorer.project.translation.language_model import (
    CASING,
    LANGUAGE_MODEL,
    modelled_text,
    without_excluded,
)
from explorer.project.translation.lookup import DICTIONARY_SOURCES, LOOKUP, lookup_lacks, lookup_text

Weights = dict[str, dict[str, float]]  # by system, then by feature
SwitchedOff = dict[str, tuple[str, ...]]  # the names of switches, by system

_NO_TABLE = "No phrase table has been imported. The Phrases view imports one in Moses's format."

SYSTEM: Input[str] = Input("system", str, "phrases")
WEIGHTS: Input[Weights] = Input("weights", Weights, {})
SWITCHED_OFF: Input[SwitchedOff] = Input("switched_off", SwitchedOff, {})


def _alignment_model(project: Project) -> Steps[Model]:
    return (yield from project.build(ALIGNMENT))[ALIGNMENT].model


@dataclass(frozen=True)
class System:
    """Says where one system's translations come from. Each function takes the project."""

    title: str
    translator: Stage[Translator]
    table: Callable[[Project], PhraseTable | None] | None = None  # if it translates by phrases
    word_model: Callable[[Project], Steps[Model]] = _alignment_model  # the alignment model behind it
    # The text that its language model was estimated from, unless that came ready.
    text: Callable[[Project], Steps[Text | None]] = modelled_text
    lacks: Callable[[Project], str] = lambda project: ""  # what the user must first supply


def _trained(name: str, slot: Slot) -> Stage[Translator]:
    """Makes the stage of a translator, whose phrase table or word table comes from a slot."""

    def build(project: Project) -> Steps[Translator]:
        tables: list[Source]
        if SYSTEMS[name].table:
            table = table_of(project, name)
            words = [linked_words(table, table.link_counts)] if table.link_counts else []
            tables, known = [(yield from phrase_source(table)), *words], table.source.vocabulary
        else:
            tables, known = [project[slot]], project[slot].source
        yield Progress("Preparing the decoder", 0)
        corpus, sources = project.corpus, (*tables, *project[DICTIONARY_SOURCES])
        models, terms = (project[LANGUAGE_MODEL], project[CASING]), terms_of(project[DICTIONARIES], corpus)
        tokenizers = corpus.source.tokenizer, corpus.target.tokenizer
        return Translator(*tokenizers, sources, *models, known=known, terms=terms)

    needs = LANGUAGE_MODEL, CASING, DICTIONARY_SOURCES, slot  # The table takes most memory, so it is last.
    return Stage(f"{name}_translator", Translator, "decoder", lambda _: needs, build, derived=True)


def _textbook(kind: Kind, project: Project) -> Steps[tuple[Alignment, Text]]:
    """Trains a paper's word model, and gives the source text too."""
    bitext = project.corpus.classes
    source, target = (without_excluded(project, side) for side in (bitext.source, bitext.target))
    return (yield from train(Bitext(source, target), AlignmentSettings.textbook(kind))), source


def _word_table(kind: Kind) -> Stage[WordSource]:
    def build(project: Project) -> Steps[WordSource]:
        return aligned_words(*(yield from _textbook(kind, project)))

    def footprint(_: Project, bitext: Bitext) -> tuple[float, float]:
        return training_footprint(bitext, textbook=True)

    title = f"{MODELS[kind].title} word table"
    return Stage(f"{kind}_words", WordSource, title, lambda _: (EXCLUDED,), build, footprint=footprint)


def _by_words(kind: Kind, words: Stage[WordSource]) -> System:
    def model(project: Project) -> Steps[Model]:  # A word table keeps too little of it, so it is rerun.
        return (yield from _textbook(kind, project))[0].model

    return System(f"{MODELS[kind].title} words", _trained(kind, words), word_model=model)


IBM1_WORDS, IBM2_WORDS = _word_table("ibm1"), _word_table("ibm2")
SYSTEMS = {
    "phrases": System("Phrases", _trained("phrases", HEURISTIC_TABLE), lambda p: p[HEURISTIC_TABLE]),
    "joint": System("Joint phrases", _trained("joint", JOINT_MODEL), lambda p: p[JOINT_MODEL].table),
    "ibm1": _by_words("ibm1", IBM1_WORDS),
    "ibm2": _by_words("ibm2", IBM2_WORDS),
    "lookup": System("Dictionary look-up", LOOKUP, text=lookup_text, lacks=lookup_lacks),
    "moses": System(
        "Imported phrases",
        _trained("moses", IMPORTED_TABLE),
        lambda p: p[IMPORTED_TABLE],
        lacks=lambda p: _NO_TABLE if p[IMPORTED_TABLE] is None else "",
    ),
}
TRANSLATORS = {name: system.translator for name, system in SYSTEMS.items()}


def table_of(project: Project, system: str) -> PhraseTable:
    """Gives the phrase table of a system, which must have been built."""
    if (get := SYSTEMS[system].table) is None:
        raise InputError(f"The project's system is {system}, which has no phrase table.")
    if (table := get(project)) is None:
        raise InputError(_NO_TABLE)
    return table


def ngram_counts(project: Project, system: str) -> Steps[NgramCounts | None]:
    """Counts the text of a system's language model. A ready or outdated model has none."""
    stage = TRANSLATORS[system]
    text = (yield from SYSTEMS[system].text(project)) if project.status(stage) is Status.READY else None
    return None if text is None else NgramCounts(project[stage].language_model, text)


def _choose(project: Project) -> Steps[Translator]:
    yield Progress("Preparing the decoder", 1)
    return project[TRANSLATORS[project[SYSTEM]]]


def _needs(project: Project) -> tuple[Slot, ...]:
    return SYSTEM, SWITCHED_OFF, TRANSLATORS[project[SYSTEM]]  # Switches outdate tuning's lists.


TRANSLATOR = Stage("translator", Translator, "decoder", _needs, _choose, derived=True)


def decoder_of(project: Project, system: str | None = None, off: frozenset[str] = frozenset()) -> Decoder:
    """Gives a built system with its weights and switches, by default the chosen one. `off` turns more off."""
    system = system or project[SYSTEM]
    off = off.union(project[SWITCHED_OFF].get(system, ()))
    return Decoder(project[TRANSLATORS[system]], project[WEIGHTS].get(system, {}), off)


def weights_of(project: Project, system: str | None = None) -> dict[str, float]:
    """Gives every feature's weight, the project's or else its default, even if it is switched off."""
    return dict(replace(decoder_of(project, system), off=frozenset()).all_weights)
