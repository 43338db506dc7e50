"""A system plugs two things into the search: sources of options, and processing before and after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from explorer.engine.arrays import Bool
from explorer.engine.decoding.carrying.typed import TypedSentence
from explorer.engine.decoding.features import Feature
from explorer.engine.decoding.options import Option, Options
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
class Segment:
    """An option in its place in a translation."""

    option: Option
    source: tuple[int, ...]  # positions in the sentence as typed
    locked: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return self.option.words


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
        is_phrase = len(segment.source) == segment.option.end - segment.option.start > 1
        links = list(segment.option.origin.links()) if with_links and is_phrase else []
        for n, text in enumerate(segment.words):
            linked = tuple(segment.source[i] for i, j in links if j == n) if links else None
            words.append(Word(text, segment.source, linked=linked))
    return tuple(words)
