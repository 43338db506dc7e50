"""A system plugs two things into the search: sources of options, and processing before and after it.

An option is one way to translate some words. Word tables, phrase tables and dictionaries supply them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np

from explorer.engine.arrays import Bool, Float64, Int32, Int64
from explorer.engine.corpus.text import Text
from explorer.engine.decoding.carrying.typed import TypedSentence
from explorer.engine.decoding.features import UNKNOWN, Feature
from explorer.engine.switches import Switch


@dataclass(frozen=True)
class Word:
    text: str
    source: tuple[int, ...] = ()  # positions in the sentence as typed
    tag: str = ""  # such as "verb, past"
    linked: tuple[int, ...] | None = field(default=None, compare=False)  # where a phrase's links narrow that

    @property
    def links(self) -> tuple[int, ...]:
        """Gives the positions that this very word translates."""
        return self.source if self.linked is None else self.linked

    def spelt(self, text: str) -> "Word":
        return self if text == self.text else Word(text, self.source, self.tag, self.linked)


@dataclass(frozen=True)
class Rewrite:
    """The whole sentence after a rule has changed it."""

    stage: str
    words: tuple[Word, ...]
    note: str = ""  # what changed, and why

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class Analysis:
    tokens: tuple[str, ...]  # as typed
    units: tuple[Word, ...]  # what the search translates, in the order that costs no distortion
    rewrites: tuple[Rewrite, ...] = ()
    detail: object = None  # whatever the processing keeps for its sources and its later stages
    # The translator adds these.
    typed: TypedSentence | None = None
    words: tuple[str, ...] = ()  # the units as the tables list them: folded, or as their classes


@dataclass(frozen=True)
class Origin:
    kind: Literal["phrase", "word", "dictionary", "copy", "insertion", "deletion", "user"]
    description: str = ""
    entry: object = None  # a phrase table's row, or a dictionary's entry
    # Gives the (unit, word) pairs that translate each other inside the option, if they are known.
    links: Callable[[], Iterable[tuple[int, int]]] = field(default=tuple, compare=False, repr=False)
    is_own_term: bool = False


@dataclass(frozen=True)
class Option:
    """Translates the units from start to end. With no units it is an insertion; with no words, a deletion."""

    start: int
    end: int
    words: tuple[str, ...]
    features: Mapping[str, float]  # one that is missing is zero
    origin: Origin


def unknown(unit: int, text: str) -> Option:
    """Copies a word that nothing translates."""
    origin = Origin("copy", "No translation is known, so the word is copied.")
    return Option(unit, unit + 1, (text,), {UNKNOWN.name: 1}, origin)


@dataclass(frozen=True, eq=False)
class Options:
    """Options as arrays. A sentence has hundreds, so origins are made only for those that are looked at."""

    spans: Int32  # (options, 2) start and end
    targets: Text  # one "sentence" to an option
    names: tuple[str, ...]
    features: Float64  # (options, names)
    origin: Callable[[int], Origin]

    @staticmethod
    def of(options: Iterable[Option]) -> "Options":
        listed = list(options)
        names = tuple(dict.fromkeys(name for option in listed for name in option.features))
        features = [[option.features.get(name, 0.0) for name in names] for option in listed]
        return Options(
            np.array([(option.start, option.end) for option in listed], np.int32).reshape(-1, 2),
            Text.of(option.words for option in listed),
            names,
            np.array(features, np.float64).reshape(len(listed), len(names)),
            lambda n: listed[n].origin,
        )

    def __len__(self) -> int:
        return len(self.spans)

    def select(self, kept: Int64) -> "Options":
        targets, features = self.targets.select(kept), self.features[kept]
        return Options(self.spans[kept], targets, self.names, features, lambda n: self.origin(int(kept[n])))


@dataclass(frozen=True)
class Segment(Option):
    """An option in its place in a translation."""

    source: tuple[int, ...]  # positions in the sentence as typed
    locked: bool = False


class Source(Protocol):
    @property
    def features(self) -> tuple[Feature, ...]:
        """Those of its options. Listing one of the decoder's own gives it another default weight."""

    def options(self, analysis: Analysis, known: Bool) -> Options:
        """`known` (units,) marks the units that an earlier source translates by themselves."""


class Processing:
    """Does nothing to the text. Subclasses add stages."""

    switches: tuple[Switch, ...] = ()
    notice: str = ""  # what the user should know about this system's limits

    def before(self, tokens: Sequence[str], off: frozenset[str]) -> Analysis:
        return Analysis(tuple(tokens), tuple(Word(token, (n,)) for n, token in enumerate(tokens)))

    def after(self, analysis: Analysis, segments: Sequence[Segment], off: frozenset[str]) -> list[Rewrite]:
        return []

    def search_form(self, words: Sequence[str]) -> list[str]:
        """Folded words of finished text, as the search would have them before `after`."""
        return list(words)


def words_of(segments: Sequence[Segment], with_links: bool = False) -> tuple[Word, ...]:
    """Gives each word its source. `with_links`, it looks up which words inside a phrase translate which."""
    words = []
    for segment in segments:
        is_phrase = len(segment.source) == segment.end - segment.start > 1
        links = list(segment.origin.links()) if with_links and is_phrase else []
        for n, text in enumerate(segment.words):
            linked = tuple(segment.source[i] for i, j in links if j == n) if links else None
            words.append(Word(text, segment.source, linked=linked))
    return tuple(words)
