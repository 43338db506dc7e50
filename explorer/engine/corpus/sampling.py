"""Samples of a corpus: pairs set aside from training, and lines that show how it is written and runs."""

import re

import numpy as np

from explorer.engine.arrays import Int64
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.text import UNKNOWN, Vocabulary
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps

JUDGED_LINES = 200
MAX_SET_ASIDE_LENGTH = 100  # Longer sentences would slow tuning down, and are often misaligned.

# French puts a space before ! and ?, so those marks say nothing.
_LOOSE_MARK = re.compile(r" [.,。，、،।](?= |$)", re.MULTILINE)
_ATTACHED_MARK = re.compile(r"\w[.,،।](?= |$)|\w[。，、]", re.MULTILINE)


def set_aside(
    corpus: Corpus, development: int, held_out: int, seed: int
) -> Steps[tuple[Corpus, Corpus | None, Corpus | None]]:
    """Returns training, development and held-out pairs. No source sentence is in two of them."""
    source, lengths = corpus.source.words, corpus.lengths
    is_usable = lengths.min(axis=0) > 0
    suitable = np.flatnonzero(is_usable & (lengths.max(axis=0) <= MAX_SET_ASIDE_LENGTH))
    chosen: dict[bytes, int] = {}
    for done, pair in enumerate(np.random.default_rng(seed).permutation(suitable)):
        if len(chosen) == development + held_out:
            break
        chosen.setdefault(source[pair].tobytes(), int(pair))
        if done % 20_000 == 0:
            yield Progress("Setting pairs aside", 0.0)
    is_kept = np.ones(len(corpus), np.bool_)
    for pair in range(len(corpus)):
        is_kept[pair] = source[pair].tobytes() not in chosen
        if pair % 20_000 == 0:
            yield Progress("Setting pairs aside", pair / len(corpus))
    if len(chosen) < development + held_out or not (is_kept & is_usable).any():
        raise InputError(
            f"There are too few different sentences to set {development + held_out:,} aside "
            "and train on the rest. Set fewer aside."
        )
    aside = np.array(list(chosen.values()), np.int64)
    return (
        _part(corpus, np.flatnonzero(is_kept), corpus.name),
        _part(corpus, np.sort(aside[:development]), f"{corpus.name} (tuning)") if development else None,
        _part(corpus, np.sort(aside[development:]), f"{corpus.name} (test)") if held_out else None,
    )


def _part(corpus: Corpus, pairs: Int64, name: str) -> Corpus:
    return Corpus(name, corpus.source.select(pairs), corpus.target.select(pairs))


def looks_tokenized(*sides: list[str]) -> bool:
    """Tells whether full stops and commas mostly stand apart, on each side that has any."""
    counts = list(map(_marks, sides))
    return any(loose for loose, _ in counts) and all(loose >= attached for loose, attached in counts)


def looks_raw(*sides: list[str]) -> bool:
    """Tells whether full stops and commas mostly touch a word, on every side."""
    return all(loose < attached for loose, attached in map(_marks, sides))


def _marks(lines: list[str]) -> tuple[int, int]:
    text = "\n".join(line[:1000] for line in lines[:JUDGED_LINES])
    return len(_LOOSE_MARK.findall(text)), len(_ATTACHED_MARK.findall(text))


def known_tokens(corpus: Corpus, source: Vocabulary, target: Vocabulary) -> int:
    """Counts the corpus's tokens that are in their side's vocabulary."""
    return _known(corpus.source, source) + _known(corpus.target, target)


def _known(side: Side, vocabulary: Vocabulary) -> int:
    return int(side.words.frequencies[vocabulary.encode(side.words.vocabulary.words) != UNKNOWN].sum())


def seems_swapped(corpus: Corpus, source: Vocabulary, target: Vocabulary) -> bool:
    """Tells whether the corpus's source is written in the words of `target`, and its target in `source`'s."""
    counts = _telling_tokens(corpus.source, source, target), _telling_tokens(corpus.target, target, source)
    straight, crossed = map(sum, zip(*counts, strict=True))
    return all(other > own for own, other in counts) and crossed > 2 * straight + 2


def _telling_tokens(side: Side, own: Vocabulary, other: Vocabulary) -> tuple[int, int]:
    """Counts the tokens that only `own` has, and that only `other` has.

    Words in both say nothing, and a large vocabulary has most of the other language's common words.
    """
    in_own, in_other = (each.encode(side.words.vocabulary.words) != UNKNOWN for each in (own, other))
    frequencies = side.words.frequencies
    return int(frequencies[in_own & ~in_other].sum()), int(frequencies[in_other & ~in_own].sum())
