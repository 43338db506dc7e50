"""Finds the pairs that are unrelated or cut short, by the words that lack their usual translations.

A word is *answered* if it is linked to a word that it is linked to in other pairs too, or if the other side
has its stem. A pair cannot vouch for itself, as it does in the aligner, where rare words link to anything.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Bool, Float32, Float64, Int64
from explorer.engine.checks.evidence import PRIOR, Sentences, Sides, is_in_other, link_ends, rate_by, smoothed
from explorer.engine.checks.faults import ROLES, SUSPECT, Fault, FaultKind, arguable, log_odds_of, quoted
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.drift import best_stretch
from explorer.engine.corpus.kinds import TokenKind, kind_of

_STEM = 5  # letters
_TRUST = 0.5  # in the sum over both sides' words, which counts each translation twice
_TRUST_IN_ONE_SIDE = 0.8
_LEAST_SHARE = 0.03  # of the rarer word's occurrences, for a link to be a known translation
_LOST, _NOT_LOST = 0.9, 0.12  # how often a word after the cut loses its translation, and a word before it
_KEPT_SHARES = np.linspace(0.15, 0.8, 14)  # of a sentence that is cut short
_GUILTY = 0.7  # the evidence of a word that is marked
_SHIFTS = 1, -1, 2, -2, 3, -3, 4, -4, 5, -5
_CLUSTER, _REACH = 3, 12  # suspects within so many rows, around which a drift is looked for
_MARGIN, _DRIFT = 0.08, 1.2  # by which a shift must answer more of each source, and of a stretch in all
_DRIFTED = log_odds_of(0.95)


class Translations:
    """The stems that are linked in several pairs, and the words that are answered."""

    def __init__(self, sides: Sides, links: Links) -> None:
        self.stems, at = [side.words.mapped(_stem) for side in sides], link_ends(sides, links)
        keys = self.stems[0].ids[at[0]].astype(np.int64) << 32 | self.stems[1].ids[at[1]]
        kinds = _distinct(keys.copy())
        keys = kinds.searchsorted(keys).astype(np.int32)
        counts = np.bincount(_distinct(links.pairs << 32 | keys).astype(np.int32))  # of pairs, for each kind
        ends = kinds >> 32, kinds & 0xFFFFFFFF
        rarer = np.minimum(self.stems[0].frequencies[ends[0]], self.stems[1].frequencies[ends[1]])
        is_known = counts - 1 >= np.maximum(1, _LEAST_SHARE * rarer)
        self.ends = [each[is_known] for each in ends]  # 2 × (translations,) stems
        self.answered = [is_in_other(self.stems[n], self.stems[1 - n]) for n in (0, 1)]  # 2 × (tokens,)
        for answered, places in zip(self.answered, at, strict=True):
            answered[places[is_known[keys]]] = True


def _stem(word: str) -> str:
    """Keeps a word's first letters, without accents, which its other forms and its cognates tend to share."""
    if kind_of(word) is not TokenKind.WORD or word >= "\u0900":  # From there on, marks are vowels.
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))[:_STEM]


def _distinct(keys: Int64) -> Int64:
    keys.sort()  # numpy's `unique` hashes, which is many times slower.
    return np.append(keys[:1], keys[1:][keys[1:] > keys[:-1]])


def meaning_faults(sides: Sides, translations: Translations) -> Iterator[Fault]:
    """Yields the likeliest fault of each suspect pair."""
    missing = [_word_evidence(sides, n, translations) for n in (0, 1)]
    totals = [side.total(each) for side, each in zip(sides, missing, strict=True)]
    odds = _length_evidence(sides)
    odds[0] += _TRUST * (totals[0] + totals[1])
    odds[1] -= 2.0  # It is nearly always the translation that is unfinished.
    for short, long in ((0, 1), (1, 0)):
        lost = _TRUST_IN_ONE_SIDE * _lost_words(sides[long], missing[long])
        odds[1 + short] += lost + _ending(sides[short], sides[long])
    best, total = np.argmax(odds, axis=0), PRIOR + np.logaddexp.reduce(odds, axis=0)
    is_guilty = [each > _GUILTY for each in missing]
    for pair in np.flatnonzero(total >= log_odds_of(SUSPECT)).tolist():
        guilty = [side.positions(pair, each) for side, each in zip(sides, is_guilty, strict=True)]
        kind, detail, long = FaultKind.UNRELATED, "little of one side translates the other", 0
        if best[pair]:
            short, long = best[pair] - 1, 2 - best[pair]
            kind, detail, guilty[short] = FaultKind.CUT_SHORT, f"the {ROLES[short]} stops early", ()
        if words := [sides[long].tokens.words(pair)[n] for n in guilty[long]]:
            detail = f"{detail}, with nothing for {quoted(words)}"
        # Translators add and abridge. If the short side is answered, it is wrong only if it breaks off.
        is_closed = sides[1].is_punctuation[sides[1].tokens.offsets[pair + 1] - 1]
        is_free = (best[pair] == 1 or (best[pair] == 2 and is_closed)) and totals[best[pair] - 1][pair] < 0
        is_free |= best[pair] == 2 and _lacks_only_brackets(sides, pair)
        sureness = arguable(total[pair]) if is_free else total[pair]
        yield Fault(sides[0].rows[pair], kind, float(sureness), detail, (guilty[0], guilty[1]))


def _lacks_only_brackets(sides: Sides, pair: int) -> bool:
    source, target = (side.tokens.words(pair) for side in sides)
    return source[-1] == ")" and "(" in source and "(" not in target and len(target) >= source.index("(") / 3


def drift_faults(corpus: Corpus, suspects: list[int], translations: Translations) -> Iterator[Fault]:
    """Yields the runs of pairs whose sources are translated by a neighbour's target."""
    vocabularies, known = [stems.vocabulary.words for stems in translations.stems], defaultdict(set)
    for source, target in zip(*(each.tolist() for each in translations.ends), strict=True):
        known[vocabularies[0][source]].add(vocabularies[1][target])
    rarity = np.log(len(translations.stems[0]) / (translations.stems[0].frequencies + 1) + 1)
    weights, stem_of = dict(zip(vocabularies[0], rarity.tolist(), strict=True)), cache(_stem)

    def answered(rows: range, shifts: tuple[int, ...]) -> Iterator[list[float]]:
        """Gives the share of each source that each shifted target answers, rare words counting most."""
        targets = cache(
            lambda row: {*map(stem_of, corpus.target.words.words(row))} if 0 <= row < len(corpus) else set()
        )
        for row in rows:
            stems = {each: weights.get(each, 0) for each in map(stem_of, corpus.source.words.words(row))}
            there = [targets(row + shift) for shift in shifts]
            sums = (sum(w for s, w in stems.items() if s in each or known[s] & each) for each in there)
            total = sum(stems.values()) + 3
            yield [each / total for each in sums]

    is_near = np.zeros(len(corpus) + 1, np.int8)
    for first, last in zip(suspects, suspects[_CLUSTER - 1 :], strict=False):
        if last - first < _REACH:
            is_near[max(first - _REACH, 0) : min(last + _REACH, len(corpus))] = 1
    for start, stop in np.flatnonzero(np.diff(is_near, prepend=0)).reshape(-1, 2).tolist():
        shares = np.array(list(answered(range(start, stop), (0, *_SHIFTS))))  # (rows, shifts)
        gains = shares[:, 1:] - shares[:, :1] - _MARGIN
        while True:
            stretches = [(*best_stretch(gains[:, n]), n) for n in range(len(_SHIFTS))]
            first, end, gain, n = max(stretches, key=lambda each: each[2])
            if gain < _DRIFT:
                break
            shift = _SHIFTS[n]
            first, end = max(first + min(shift, 0), 0), min(end + max(shift, 0), len(gains))
            detail = f"the sides are out of step here, by {abs(shift)} pair{'s' * (abs(shift) > 1)}"
            for row in range(first, end):
                is_filled = all(corpus.lines(start + row))
                if is_filled and shares[row, 0] < max(0.5, shares[row, n + 1]) and gains[row, 0] > -2:
                    yield Fault(start + row, FaultKind.UNRELATED, _DRIFTED, detail)
            gains[first:end] = -10  # so that no later stretch takes these rows again


def _word_evidence(sides: Sides, n: int, translations: Translations) -> Float32:
    """Gives the evidence of each token of side n that its translation is not there, (tokens,)."""
    side, other, is_answered = sides[n], sides[1 - n], translations.answered[n]
    stems, others = translations.stems[n], translations.stems[1 - n]
    # In a good pair, it is answered as often as its stem is in other pairs, or else a stem that is as common.
    seen = side.elsewhere(stems, ~side.is_punctuation)
    in_good = rate_by(np.log2(seen + 1).astype(np.int32), is_answered, ~side.is_punctuation, 0.5)
    in_good = smoothed(side.elsewhere(stems, is_answered), seen, in_good, 3).clip(0.02, 0.98)
    del seen

    # By chance, a word is answered as often as a sentence of that length has one of its translations.
    shares = np.append(others.frequencies / len(others.ids), 0)
    share = shares[others.vocabulary.encode(stems.vocabulary.words)]
    np.add.at(share, translations.ends[n], shares[translations.ends[1 - n]])
    by_chance = other.tokens.lengths.astype(np.float32)[side.pairs] * share.astype(np.float32)[stems.ids]
    np.minimum(0.02 - np.expm1(-by_chance), in_good, out=by_chance)
    for probabilities in (by_chance, in_good):
        np.subtract(1, probabilities, out=probabilities, where=~is_answered)
    return np.asarray(np.log(by_chance / in_good) * ~side.is_punctuation)


def _lost_words(long: Sentences, missing: Float32) -> Float64:
    """Gives the evidence that the words after some point have lost their translations, (pairs,)."""

    def lost(share: float) -> Float32:
        return np.log1p(share * np.expm1(missing))

    offsets, gains = long.tokens.offsets, lost(_LOST) - lost(_NOT_LOST)
    sums = np.zeros(len(gains) + 1)  # less the gains before each token
    sums[1:] -= gains
    np.cumsum(sums, out=sums)
    in_order = np.logaddexp.reduceat(sums[:-1], offsets[:-1]) - sums[offsets[1:]]
    del gains, sums
    in_order += long.total(lost(_NOT_LOST)) - np.log(long.tokens.lengths)
    # Where the languages' orders differ, the end of one is all over the other.
    return np.asarray(np.logaddexp(in_order, long.total(lost(0.5))) - np.log(2))


def _ending(short: Sentences, long: Sentences) -> Float64:
    """Gives the evidence of a side's last token, (pairs,). Good sentences seldom end in "the"."""
    last, other_last = short.tokens.offsets[1:] - 1, long.tokens.offsets[1:] - 1
    is_last = np.zeros(len(short.pairs), np.bool_)
    is_last[last] = True
    # First whether it is punctuation, given how the other side ends; then, if it is a word, which.
    is_closed = short.is_punctuation[last]
    other_ending = np.where(long.is_punctuation[other_last], long.words.ids[other_last] + 1, 0)
    in_good = rate_by(other_ending, is_closed, np.ones_like(is_closed), 0.5).clip(0.02, 0.98)
    in_cut = max(_share(short.is_punctuation[~is_last]), 0.02)
    closing = np.where(is_closed, in_cut / in_good, (1 - in_cut) / (1 - in_good))

    usual = _share(is_last[~short.is_punctuation])
    ids = short.words.ids[last]
    own = short.total(short.words.ids == ids[short.pairs])
    final = smoothed(np.bincount(ids)[ids] - 1, short.words.frequencies[ids] - own, usual, 2 / usual)
    word = ((1 - final) / final * usual / (1 - usual)).clip(0.1, 50)
    return np.asarray(np.log(closing) + np.log(word) * ~is_closed)


def _share(hits: Bool) -> float:
    return (int(hits.sum()) + 1) / (len(hits) + 2)


def _length_evidence(sides: Sides) -> list[Float64]:
    """Gives the evidence of the lengths that pairs are unrelated, or lack the end of their source or target.

    The log ratio of a good pair's lengths has heavy tails, and is narrower for longer sentences.
    """
    source, target = (np.log(side.sizes + 1) for side in sides)
    ratios = target - source - np.median(target - source)
    narrowing = np.exp(-(source + target) / 8)
    spread = np.maximum(1.4 * np.median(np.abs(ratios) / narrowing) * narrowing, 0.08)
    densities = [_log_student(ratios, np.maximum(np.hypot(source.std(), target.std()), 2 * spread))]
    for sign in (-1, 1):
        each = [_log_student(sign * ratios - np.log(share), spread) for share in _KEPT_SHARES]
        densities.append(np.logaddexp.reduce(each, axis=0) - np.log(len(each)))
    return [each - _log_student(ratios, spread) for each in densities]


def _log_student(x: Float64, spread: Float64) -> Float64:
    """Student's density with 5 degrees of freedom, up to a constant."""
    return np.asarray(-3 * np.log1p((x / spread) ** 2 / 5) - np.log(spread))
