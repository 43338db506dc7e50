"""Constraints decide which boxes the joint model may use (Birch, Callison-Burch and Osborne 2006)."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from explorer.engine.alignment.links.links import Cell
from explorer.engine.phrases.boxes import LinkedPair, Phrase, PhraseBox, PhrasePair, all_boxes
from explorer.engine.phrases.confident import LinkSource
from explorer.engine.phrases.extraction import consistent_boxes

Fault = Literal["too long", "rare phrase", "no link", "link leaves", "rare pair"]


@dataclass(frozen=True)
class Constraints:
    """A candidate must meet all of these. Single words are exempt from the least counts."""

    linked: bool = True  # It holds a confident link, and none leaves it.
    max_length: int = 6
    min_phrase_count: int = 2  # Marcu and Wong's is 5.
    min_pair_count: int = 1


class CorpusFrequencies(NamedTuple):
    """These two counts are all that the constraints ask of the rest of the corpus."""

    of_phrase: Callable[[int, Phrase], int]  # on side 0, the source, or 1
    of_pair: Callable[[PhrasePair], int]  # in boxes that fit the links


class BoxRule(NamedTuple):
    """A rule refuses the boxes that have one fault."""

    fault: Fault
    refuses: Callable[[PhraseBox], object]
    source: LinkSource | None = None  # of the links that may not leave


class Thinning(NamedTuple):
    """A step of applying the constraints holds a rule and the boxes that it leaves. The first has no rule."""

    rule: BoxRule | None
    boxes: list[PhraseBox]


def rules_for(
    pair: LinkedPair,
    constraints: Constraints,
    seen: CorpusFrequencies,
    sources: Mapping[Cell, LinkSource] | None = None,
) -> list[BoxRule]:
    """Lists the rules for one pair's boxes. Given its links' `sources`, each source has a rule of its own."""

    def has_rare_phrase(box: PhraseBox) -> bool:
        least, phrases = constraints.min_phrase_count, enumerate(box.phrases(pair))
        return least > 0 and any(len(p) > 1 and seen.of_phrase(side, p) < least for side, p in phrases)

    def is_rare_pair(box: PhraseBox) -> bool:
        least = constraints.min_pair_count
        return least > 1 and box.length > 1 and seen.of_pair(box.phrases(pair)) < least

    def none_may_leave(source: LinkSource | None) -> BoxRule:
        links = [cell for cell in pair.links if not (sources and source) or source in sources[cell]]
        return BoxRule("link leaves", lambda box: box.links_leaving(links), source)

    rules = [
        BoxRule("too long", lambda box: box.length > constraints.max_length),
        BoxRule("rare phrase", has_rare_phrase),
    ]
    if constraints.linked:
        rules.append(BoxRule("no link", lambda box: not box.links_inside(pair.links)))
        rules += map(none_may_leave, LinkSource if sources else [None])
    return [*rules, BoxRule("rare pair", is_rare_pair)]


def thin_out(pair: LinkedPair, rules: Sequence[BoxRule]) -> list[Thinning]:
    """Applies the rules in turn to all the boxes of a pair. Those left at the end are its candidates."""
    stages = [Thinning(None, all_boxes(pair))]
    for rule in rules:
        stages.append(Thinning(rule, [box for box in stages[-1].boxes if not rule.refuses(box)]))
    return stages


def count_frequencies(pairs: Sequence[LinkedPair], constraints: Constraints) -> CorpusFrequencies:
    """Counts the phrases and the phrase pairs of a few sentence pairs."""
    phrases = Counter(
        (side, tuple(words[start:stop]))
        for pair in pairs
        for side, words in enumerate((pair.source, pair.target))
        for stop in range(len(words) + 1)
        for start in range(stop)
    )
    phrase_pairs = Counter(
        box.phrases(pair)
        for pair in pairs
        for box in (consistent_boxes(pair, constraints.max_length) if constraints.linked else all_boxes(pair))
    )
    return CorpusFrequencies(lambda side, phrase: phrases[side, phrase], phrase_pairs.__getitem__)
