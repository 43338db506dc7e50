"""A bilingual dictionary: one entry for each translation of each sense of a headword."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.engine.arrays import Bool, Int32
from explorer.engine.corpus.tokenizer import Tokenizer, fold
from explorer.engine.steps import Progress, Steps

# A glossary is the user's own and overrules the others. Wikipedia titles serve where nothing else does.
Kind = Literal["glossary", "general", "wikipedia"]

PARTS_OF_SPEECH = (
    *("noun", "verb", "adjective", "adverb", "name", "pronoun", "determiner"),
    *("preposition", "conjunction", "number", "interjection", "phrase"),
)

_ENTRIES_A_STEP = 2000


class Entry(NamedTuple):
    headword: str
    translation: str
    part_of_speech: str = ""  # one of PARTS_OF_SPEECH, or empty where it is not given
    gender: str = ""  # "m", "f" or "n", then "p" for a plural; of whichever side is not English
    sense: str = ""  # the dictionary's description of the meaning
    sense_number: int = 0  # among the headword's senses with this part of speech
    rank: int = 0  # among the translations of this sense
    restricted: bool = False  # marked as slang, dated, regional or the like


@dataclass(frozen=True, eq=False)
class Dictionary:
    name: str
    kind: Kind
    languages: tuple[str, str]  # of the headwords and of the translations; empty where not known
    headwords: list[str]  # These columns are the fields of Entry, and all are (entries,).
    translations: list[str]
    parts_of_speech: list[str]
    genders: list[str]
    senses: list[str]
    sense_numbers: Int32
    ranks: Int32
    restricted: Bool
    backward: bool = False  # the headwords are in the project's target language
    wins: bool = False  # the user's own terms, which are linked and win in translation; others only compete

    @staticmethod
    def of(name: str, kind: Kind, languages: tuple[str, str], entries: Sequence[Entry]) -> "Dictionary":
        *texts, senses, ranks, restricted = ([each[n] for each in entries] for n in range(len(Entry._fields)))
        numbers = np.array(senses, np.int32), np.array(ranks, np.int32), np.array(restricted, np.bool_)
        columns: list[Any] = [*texts, *numbers]
        return Dictionary(name, kind, languages, *columns)

    def __len__(self) -> int:
        return len(self.headwords)

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, n: int) -> Entry:
        texts = self.headwords[n], self.translations[n], self.parts_of_speech[n], self.genders[n]
        place = int(self.sense_numbers[n]), int(self.ranks[n]), bool(self.restricted[n])
        return Entry._make((*texts, self.senses[n], *place))

    @property
    def sources(self) -> list[str]:
        """The column that is in the project's source language."""
        return self.translations if self.backward else self.headwords

    @property
    def targets(self) -> list[str]:
        return self.headwords if self.backward else self.translations

    def turned(self) -> "Dictionary":
        return replace(self, backward=not self.backward)


def search(dictionaries: Sequence[Dictionary], start: str) -> Steps[list[tuple[Dictionary, int]]]:
    """The entries of which either side begins so, with exact matches first."""
    start, found = fold(start), []
    for dictionary in dictionaries:
        for n, (source, target) in enumerate(zip(dictionary.sources, dictionary.targets, strict=True)):
            if n % _ENTRIES_A_STEP == 0:
                yield Progress(f"Searching {dictionary.name}", n / len(dictionary))
            if fold(source).startswith(start) or fold(target).startswith(start):
                order = (fold(source) != start, fold(target) != start, dictionary.kind != "glossary")
                found.append((order, dictionary, n))
    return [(dictionary, n) for _, dictionary, n in sorted(found, key=lambda each: each[0])]


def winning_pairs(dictionaries: Iterable[Dictionary]) -> tuple[tuple[str, str], ...]:
    """The user's own terms, as (source, target)."""
    winning = (each for each in dictionaries if each.wins)
    return tuple(pair for each in winning for pair in zip(each.sources, each.targets, strict=True))


def dictionary_pairs(
    dictionaries: Iterable[Dictionary], source: Tokenizer, target: Tokenizer
) -> Steps[set[tuple[str, str]]]:
    """Every (source, target) that is listed, as folded tokens joined by spaces."""
    pairs: set[tuple[str, str]] = set()
    for dictionary in dictionaries:
        for n, (one, other) in enumerate(zip(dictionary.sources, dictionary.targets, strict=True)):
            if n % _ENTRIES_A_STEP == 0:
                yield Progress(f"Matching {dictionary.name}", n / len(dictionary))
            pairs.add((source.fold(" ".join(source.split(one))), target.fold(" ".join(target.split(other)))))
    return pairs
