"""Finds the sides that were left untranslated, or are in another language than the rest."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.arrays import Bool, Float32
from explorer.engine.checks.evidence import PRIOR, Sentences, Sides, is_in_other, rate_by, smoothed
from explorer.engine.checks.faults import ROLES, Fault, FaultKind, arguable, log_odds_of, quoted
from explorer.engine.corpus.corpus import Corpus

_COPIED = 0.9  # of each side's words, for a pair to teach nothing
_TRUST_IN_COPIES = 0.9  # Words that stay as they are come in runs, as in a title or a command.
_COPY_PRIOR = log_odds_of(0.03)  # Given that a pair is a copy, before its words are looked at.
_TRUST_IN_STRANGERS = 0.7  # So do rare words.
_STRANGE = 0.8  # the share of a third language's words that a side does not know
_LEAST_ODDS = log_odds_of(0.1)  # that are reported
_ROUNDS = 3
_SYNTAX = frozenset("[]<>|=")  # of commands


def language_faults(corpus: Corpus, pairs: list[int]) -> tuple[Bool, list[Fault], list[Fault]]:
    """Marks the pairs whose sides have nearly the same words. Gives their faults, and those of the others."""
    sides = [Sentences(side, pairs) for side in corpus.sides]
    shared = [is_in_other(sides[n].words, sides[1 - n].words) for n in (0, 1)]  # 2 × (tokens,)
    is_copy = np.array([corpus.source.lines[n] == corpus.target.lines[n] for n in pairs])
    is_alike = is_copy | _have_same_words(sides, shared)
    untranslated = list(_untranslated(sides, shared[0], is_alike, is_copy))
    return is_alike, untranslated, list(_foreign(sides, shared, is_alike))


def _have_same_words(sides: Sides, shared: list[Bool]) -> Bool:
    is_copy = np.ones(len(sides[0].tokens), np.bool_)
    for side, is_shared in zip(sides, shared, strict=True):
        copied = side.total(is_shared & side.is_word)
        is_copy &= (copied >= _COPIED * side.total(side.is_word)) & (copied > 0)
    # Each language has its own way to cut the same text into tokens.
    for pair in np.flatnonzero(~is_copy & (sides[0].sizes == sides[1].sizes)).tolist():
        is_copy[pair] = "".join(sides[0].words.words(pair)) == "".join(sides[1].words.words(pair))
    return is_copy


def _untranslated(sides: Sides, is_copied: Bool, is_alike: Bool, is_copy: Bool) -> Iterator[Fault]:
    """Yields the copies whose words are translated elsewhere. A name or a command may be meant to stay."""
    source, target = sides
    ids, counted = source.tokens.ids, source.is_word & ~is_alike[source.pairs]
    seen = source.elsewhere(source.tokens, counted)
    cases = [2 * word.isupper() + word.istitle() for word in source.tokens.vocabulary.words]
    usual = rate_by(np.array(cases, np.int32)[ids] * 2 + (seen > 2), is_copied, counted, 0.2)
    stays = smoothed(source.elsewhere(source.tokens, is_copied & counted), seen, usual, 1)
    evidence = -np.log(stays.clip(0.01)) * source.is_full_word
    odds = _COPY_PRIOR + _TRUST_IN_COPIES * source.total(evidence)
    is_guilty = evidence > 1
    for pair in np.flatnonzero(is_alike & (odds >= _LEAST_ODDS)).tolist():
        tokens, words = source.tokens.words(pair), target.words.words(pair)
        if not is_copy[pair] and {*filter(str.isalpha, words)} - {*source.words.words(pair)}:
            continue  # Something was translated.
        is_name = all(token[0].isupper() or not token[0].isalpha() for token in tokens)
        syntax = sum(token[0] in _SYNTAX or token.startswith("--") for token in tokens)
        is_sure = is_copy[pair] and not is_name and syntax < max(2, len(tokens) / 4)
        guilty = source.positions(pair, is_guilty)
        left = {source.words.words(pair)[n] for n in guilty}
        repeated = tuple(n for n, word in enumerate(words) if word in left)
        why = "is a copy of the source" if is_copy[pair] else "has only the source's words"
        sureness = odds[pair] if is_sure else arguable(odds[pair] - 2)
        if sureness >= _LEAST_ODDS:
            row = source.rows[pair]
            yield Fault(row, FaultKind.UNTRANSLATED, sureness, f"the target {why}", (guilty, repeated))


def _foreign(sides: Sides, shared: list[Bool], is_copy: Bool) -> Iterator[Fault]:
    """Yields the sides in a wrong language. The corpus defines its two, so they need not be named."""
    for n, (side, other) in enumerate((sides, sides[::-1])):
        counted = side.is_word & ~shared[n]
        swapped = _other_side_evidence(side, other, ~is_copy) * counted
        strange = _stranger_evidence(side, counted, ~is_copy)
        totals = _TRUST_IN_STRANGERS * np.stack([side.total(swapped), side.total(strange)])
        odds = PRIOR + totals.max(axis=0)
        is_guilty = swapped > 1, strange > 0
        for pair in np.flatnonzero(~is_copy & (odds >= _LEAST_ODDS)).tolist():
            is_strange = int(totals[1, pair] > totals[0, pair])
            guilty = side.positions(pair, is_guilty[is_strange])
            language = "another language" if is_strange else f"the {ROLES[1 - n]}'s language"
            words = quoted([side.tokens.words(pair)[position] for position in guilty])
            detail = f"the {ROLES[n]} seems to be in {language}" + f", with {words}" * bool(words)
            marked = ((), guilty) if n else (guilty, ())
            yield Fault(side.rows[pair], FaultKind.LANGUAGE, odds[pair], detail, marked)


def _other_side_evidence(side: Sentences, other: Sentences, is_trusted: Bool) -> Float32:
    """Compares how often each token's word occurs in the other side with how often it does in its own."""
    own = side.elsewhere(side.words, is_trusted[side.pairs])
    counts = np.bincount(other.words.ids[is_trusted[other.pairs]], minlength=len(other.words.vocabulary) + 1)
    there = counts[other.words.vocabulary.encode(side.words.vocabulary.words)].astype(np.float32)
    ratio = (there[side.words.ids] + 0.3) / (own + 1) * (len(side.pairs) / len(other.pairs))
    return np.asarray(np.log(ratio).clip(-4, 4))


def _stranger_evidence(side: Sentences, counted: Bool, is_trusted: Bool) -> Float32:
    """Weighs the words that no trusted pair has. Pairs in a wrong language cannot vouch for each other."""
    logs = np.log(side.words.frequencies.clip(1), dtype=np.float32)
    commonness = side.total(logs[side.words.ids] * counted) / side.total(counted).clip(1)
    trusted = is_trusted & (commonness >= np.quantile(commonness, 0.2))
    for _ in range(_ROUNDS):
        is_new = side.elsewhere(side.words, trusted[side.pairs]) == 0
        usual = min((np.sum(is_new & counted) + 5) / (np.sum(counted) + 10), _STRANGE)
        if_new, if_known = np.log([_STRANGE / usual, (1 - _STRANGE) / (1 - usual)], dtype=np.float32)
        evidence: Float32 = np.where(is_new, if_new, if_known) * counted
        trusted = is_trusted & (side.total(evidence) < 3)
    return evidence
