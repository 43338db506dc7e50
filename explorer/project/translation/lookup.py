"""The look-up system, and the dictionaries' part in the trained ones."""

from dataclasses import dataclass, replace

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import base_language, corpus_names
from explorer.engine.corpus.text import Text
from explorer.engine.decoding.processing import Processing, Source
from explorer.engine.decoding.translator import Translator
from explorer.engine.errors import InputError
from explorer.engine.language_model.kneser_ney import estimate
from explorer.engine.language_model.model import LanguageModel
from explorer.engine.lookup.any_language import PlainLookUp, stem
from explorer.engine.lookup.french.morphology import Morphology
from explorer.engine.lookup.french.options import FrenchOptions
from explorer.engine.lookup.french.search_form import SearchForm, search_form, search_text, spelled_out
from explorer.engine.lookup.probabilities import Lexicon
from explorer.engine.lookup.stages import EnglishFrench
from explorer.engine.lookup.supplement import Supplement
from explorer.engine.lookup.switches import BEYOND_THE_PAPER
from explorer.engine.steps import Steps
from explorer.formats.dictionaries.word_lists import read_french_lexicon, read_word_lists
from explorer.project.dictionaries import DICTIONARIES, terms_of
from explorer.project.resources import GRAMMAR
from explorer.project.state import Input, Project, Slot, Stage
from explorer.project.translation.language_model import (
    CASING,
    LANGUAGE_MODEL,
    READY_MODEL,
    TARGET_TEXT,
    modelled_text,
    target_tokens,
)

# The paper's glosses hold inflected words ("parlement est"), so for its examples the search sees them too.
INFLECTED_SEARCH: Input[bool] = Input("inflected_search", bool, False)


@dataclass(frozen=True, eq=False)
class SearchModel:
    """What look-up learns from French text, once that is in the form that the search uses."""

    language_model: LanguageModel
    frequencies: dict[str, int]


def has_grammar(corpus: Corpus) -> bool:
    return tuple(map(base_language, corpus.languages)) == ("en", "fr")


def french_morphology() -> Morphology:
    return read_french_lexicon(read_word_lists(GRAMMAR).french)


def _french_options(lexicon: Lexicon, form: SearchForm) -> FrenchOptions:
    return FrenchOptions(lexicon, french_morphology(), read_word_lists(GRAMMAR), form)


def _target_words(project: Project) -> Text:
    return target_tokens(project).mapped(project.corpus.target.tokenizer.fold)


def _frequencies(text: Text) -> dict[str, int]:
    return dict(zip(text.vocabulary.words, text.frequencies.tolist(), strict=True))


def _form(project: Project) -> SearchForm:
    return spelled_out if project[INFLECTED_SEARCH] else search_form


def lookup_text(project: Project) -> Steps[Text | None]:
    """Gives the text of look-up's language model. French is put into the form that the search uses."""
    if has_grammar(project.corpus):
        return search_text(_target_words(project), french_morphology(), _form(project))
    return modelled_text(project)


def lookup_lacks(project: Project) -> str:
    return "" if project[DICTIONARIES] else "Look-up needs a dictionary. Add one under Model ▸ Dictionaries."


def _estimate(project: Project) -> Steps[SearchModel]:
    text = yield from search_text(_target_words(project), french_morphology(), _form(project))
    return SearchModel((yield from estimate(text)), _frequencies(text))


_NEEDS = (*TARGET_TEXT, INFLECTED_SEARCH)
SEARCH_MODEL = Stage(
    "lookup_language_model", SearchModel, "look-up language model", lambda _: _NEEDS, _estimate
)


def _lexicon(project: Project, frequencies: dict[str, int]) -> Steps[Lexicon]:
    lexicon = Lexicon(project.corpus.source.tokenizer, project.corpus.target.tokenizer, frequencies)
    stem("word", base_language(lexicon.source.language))  # Load the tagger now, and not in each thread.
    for dictionary in project[DICTIONARIES]:
        yield from lexicon.add(dictionary)
    return lexicon


def _lookup(project: Project) -> Steps[Translator]:
    if lack := lookup_lacks(project):
        raise InputError(f"{lack.removesuffix('.')}, or with --dictionary.")
    source: Source
    casing = project[CASING]
    if has_grammar(project.corpus):
        model = project[SEARCH_MODEL].language_model
        lexicon = yield from _lexicon(project, project[SEARCH_MODEL].frequencies)
        source = _french_options(lexicon, _form(project))
        processing: Processing = EnglishFrench(source)
        # Entries have their own capitals. The corpus would make any white house the Maison Blanche.
        names = {word: cased for word, cased in casing.words.items() if not source.morphology.readings(word)}
        casing = replace(casing, words=names, pairs={})
        if project[READY_MODEL]:
            processing.notice = (
                "Look-up into French scores words before they are inflected, which a ready language model "
                "cannot do. It uses a model of the corpus's French text instead."
            )
    else:
        model, processing = project[LANGUAGE_MODEL], Processing()
        source = PlainLookUp((yield from _lexicon(project, _frequencies(_target_words(project)))))
        processing.notice = (
            "The rules of grammar are for English to French. From {} to {}, look-up works without them: "
            "words come out as the dictionary lists them, and are not inflected."
        ).format(*corpus_names(project.corpus))
    terms = terms_of(project[DICTIONARIES], project.corpus)
    translator = Translator(terms.source, terms.target, (source,), model, casing, processing, terms=terms)
    return replace(translator, paper="Zhang and Bills", beyond_the_paper=BEYOND_THE_PAPER)


def _lookup_needs(project: Project) -> tuple[Slot, ...]:
    if not project[DICTIONARIES]:  # Say so before any model is built.
        return (DICTIONARIES,)
    return DICTIONARIES, READY_MODEL, CASING, SEARCH_MODEL if has_grammar(project.corpus) else LANGUAGE_MODEL


def _dictionary_sources(project: Project) -> Steps[tuple[Source, ...]]:
    if not project[DICTIONARIES]:
        return ()
    lexicon = yield from _lexicon(project, _frequencies(_target_words(project)))
    grammar = _french_options(lexicon, search_form) if has_grammar(project.corpus) else None
    return (Supplement(lexicon, grammar),)


LOOKUP = Stage("lookup_translator", Translator, "decoder", _lookup_needs, _lookup, derived=True)
DICTIONARY_SOURCES: Stage[tuple[Source, ...]] = Stage(
    "dictionary_sources",
    tuple[Source, ...],
    "dictionary index",
    lambda _: (DICTIONARIES, *TARGET_TEXT),
    _dictionary_sources,
    derived=True,
)
