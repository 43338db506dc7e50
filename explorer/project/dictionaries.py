"""The project's dictionaries, which supply confident links and translation options."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.own_terms import OwnTerms
from explorer.engine.lookup.dictionary import Dictionary, Entry, winning_pairs
from explorer.engine.steps import Steps
from explorer.formats.dictionaries.glossary import article
from explorer.formats.dictionaries.reading import read_dictionary
from explorer.project.resources import SAMPLE
from explorer.project.state import Input

DICTIONARIES: Input[tuple[Dictionary, ...]] = Input("dictionaries", tuple[Dictionary, ...], ())

OWN_GLOSSARY = "My glossary"  # the name of the one that the user edits in the window
_LOOK_UPS = "Wikipedia look-ups"


def load_dictionary(path: Path, corpus: Corpus) -> Steps[Dictionary]:
    """Reads a dictionary, and turns it to run the way that the corpus does."""
    dictionary = yield from read_dictionary(path, corpus.languages)
    if any(corpus.languages) and any(dictionary.languages):
        return dictionary
    # For want of named languages, it is read whichever way round the corpus knows more of its words.
    indexes = [side.words.vocabulary.index for side in corpus.sides]
    sources, targets = dictionary.sources, dictionary.targets
    straight, crossed = (
        sum(word.lower() in index for words, index in zip(columns, indexes, strict=True) for word in words)
        for columns in ((sources, targets), (targets, sources))
    )
    return dictionary.turned() if crossed > straight else dictionary


def load_glossary(path: Path, corpus: Corpus) -> Steps[Dictionary]:
    """Reads the user's own terms, which win."""
    return replace((yield from load_dictionary(path, corpus)), kind="glossary", wins=True)


def load_all(
    dictionaries: Sequence[Path], glossaries: Sequence[Path], corpus: Corpus
) -> Steps[list[Dictionary]]:
    """Reads dictionaries and glossaries. Namesakes are numbered, so that no folder is named."""
    loaded, seen = [], Counter[str]()
    for paths, load in ((dictionaries, load_dictionary), (glossaries, load_glossary)):
        for path in paths:
            seen[path.name] += 1
            name = path.name + f" ({seen[path.name]})" * (seen[path.name] > 1)
            loaded.append(replace((yield from load(path, corpus)), name=name))
    return loaded


def terms_of(dictionaries: Sequence[Dictionary], corpus: Corpus) -> OwnTerms:
    return OwnTerms(winning_pairs(dictionaries), corpus.source.tokenizer, corpus.target.tokenizer)


def with_dictionary(dictionaries: Sequence[Dictionary], added: Dictionary) -> tuple[Dictionary, ...]:
    """Adds a dictionary, in place of any with the same name."""
    return (*(each for each in dictionaries if each.name != added.name), added)


def with_glossary(
    dictionaries: Sequence[Dictionary], languages: tuple[str, str], entries: Sequence[Entry]
) -> tuple[Dictionary, ...]:
    """Gives the user's own glossary these entries."""
    glossary = replace(Dictionary.of(OWN_GLOSSARY, "glossary", languages, entries), wins=True)
    return tuple(filter(len, with_dictionary(dictionaries, glossary)))


def entries_of(dictionaries: Sequence[Dictionary], name: str) -> list[Entry]:
    return [entry for each in dictionaries if each.name == name for entry in each]


def with_titles(
    dictionaries: Sequence[Dictionary], languages: tuple[str, str], pairs: Sequence[tuple[str, str]]
) -> tuple[Dictionary, ...]:
    """Adds Wikipedia's answers, as (word, title in the target language), to those that it gave before."""
    earlier = entries_of(dictionaries, _LOOK_UPS)
    entries = list(dict.fromkeys([*earlier, *(article(*pair) for pair in pairs)]))
    return with_dictionary(dictionaries, Dictionary.of(_LOOK_UPS, "wikipedia", languages, entries))


def sample_glossary() -> Steps[Dictionary]:
    """It counts as a general dictionary, so that the user's own glossary wins over it."""
    glossary = yield from read_dictionary(SAMPLE / "glossary.tsv", ("en", "fr"))
    return replace(glossary, name="Sample glossary", kind="general")
