"""Finds the boxes that hold a phrase pair, and says which constraints a refused box breaks."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from explorer.engine.arrays import Bool, Int64, ranges
from explorer.engine.corpus.search import find_phrase
from explorer.engine.phrases.boxes import LinkedPair, Phrase, PhraseBox, PhrasePair
from explorer.engine.phrases.compiled.candidates import tiled_pairs
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.confident import ConfidentLinks
from explorer.engine.phrases.constraints import Constraints, CorpusFrequencies, rules_for


def find_occurrences(
    links: TokenLinks, used: Bool, phrases: Sequence[Sequence[str]], consistent: bool = True
) -> Int64:
    """Finds (occurrences, 5) pairs, each with a box's four edges; by default, those that fit the links."""
    sides = links.source, links.target
    (pairs, i), (target_pairs, j) = (find_phrase(s.text, p) for s, p in zip(sides, phrases, strict=True))
    pairs, i = pairs[used[pairs]], i[used[pairs]]
    partners, offsets = ranges(*(np.searchsorted(target_pairs, pairs, end) for end in ("left", "right")))
    pairs, starts = pairs.repeat(np.diff(offsets)), (i.repeat(np.diff(offsets)), j[partners])
    fits = np.ones(len(pairs), np.bool_)
    for side in (0, 1) if consistent else ():
        ends = sides[side].ends[starts[side][:, None] + np.arange(len(phrases[side]))]
        low, high, other = ends[..., 0].min(axis=1), ends[..., 1].max(axis=1), starts[1 - side]
        fits &= (high >= 0) & (low >= other) & (high < other + len(phrases[1 - side]))
    i, j = (start - side.text.offsets[pairs] for start, side in zip(starts, sides, strict=True))
    return np.column_stack((pairs, i, i + len(phrases[0]), j, j + len(phrases[1])))[fits]


def frequencies_in(confident: ConfidentLinks, constraints: Constraints) -> CorpusFrequencies:
    """Does what `count_frequencies` does for a whole corpus, looking up only what is asked for."""
    texts, tiled = (confident.bitext.source, confident.bitext.target), tiled_pairs(confident)

    @cache
    def of_phrase(side: int, phrase: Phrase) -> int:
        return int(confident.used[find_phrase(texts[side], phrase)[0]].sum())

    def of_pair(phrases: PhrasePair) -> int:
        return len(find_occurrences(confident.tokens, tiled, phrases, constraints.linked))

    return CorpusFrequencies(of_phrase, of_pair)


def objections_to(box: PhraseBox, pair: LinkedPair, rules: Constraints, seen: CorpusFrequencies) -> list[str]:
    """Says why a box is refused. One that is allowed meets no objection."""
    faults = {rule.fault for rule in rules_for(pair, rules, seen) if rule.refuses(box)}
    objections = []
    if "too long" in faults:
        objections.append(f"Too long: {box.length} words, and the limit is {rules.max_length}.")
    if "no link" in faults:
        objections.append("It holds no link.")
    if "link leaves" in faults:
        (i, j), *others = box.links_leaving(pair.links)
        more = f", and so {'does' if len(others) == 1 else 'do'} {len(others)} more" if others else ""
        objections.append(f"The link “{pair.source[i]}” – “{pair.target[j]}” leaves the box{more}.")
    for side, phrase in enumerate(box.phrases(pair) if "rare phrase" in faults else ()):
        count, least = seen.of_phrase(side, phrase), rules.min_phrase_count
        if 1 < len(phrase) <= rules.max_length and count < least:
            objections.append(_too_rare(f"“{' '.join(phrase)}”", count, least))
    if faults == {"rare pair"}:  # A box with another fault was never counted.
        objections.append(_too_rare("the pair", seen.of_pair(box.phrases(pair)), rules.min_pair_count))
    return objections


def _too_rare(what: str, count: int, least: int) -> str:
    return f"Too rare: {what} occurs {'once' if count == 1 else f'{count} times'}, and needs {least}."
