"""Sets pairs aside from training, for tuning and for testing."""

import numpy as np

from explorer.engine.arrays import Int64
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps

MAX_SET_ASIDE_LENGTH = 100  # Longer sentences would slow tuning down, and are often misaligned.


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
    return Corpus(name, _side(corpus.source, pairs), _side(corpus.target, pairs))


def _side(side: Side, pairs: Int64) -> Side:
    """Selects pairs with a vocabulary of their own, so that training never sees the other pairs' words."""
    tokens = side.tokens.select(pairs)
    is_used = tokens.frequencies > 0
    vocabulary = Vocabulary(tokens.vocabulary.decode(np.flatnonzero(is_used)))
    ids = (np.cumsum(is_used, dtype=np.int32) - 1)[tokens.ids]
    lines = [side.lines[n] for n in pairs.tolist()]
    return Side(side.tokenizer, lines, Text(vocabulary, ids, tokens.offsets))
