"""Finds the pairs that hold some words."""

import numpy as np

from explorer.engine.arrays import Bool, Int64
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import fold


def find_pairs(corpus: Corpus, query: str) -> Int64:
    """The pairs that hold every term of the query, each on either side and in any case.

    A term that the corpus lacks matches the words that contain it. `#12` is the twelfth pair.
    """
    query = query.strip()
    if query[:1] == "#" and query[1:].isdecimal() and len(query) < 12:
        return np.arange(len(corpus))[max(int(query[1:]) - 1, 0) : int(query[1:])]
    sides = corpus.source, corpus.target
    found = np.ones(len(corpus), bool)
    for term in dict.fromkeys(query.split()):
        known = [(side.words, ids) for side in sides if (ids := word_ids(side, term))]
        if known:
            found &= np.any(
                [np.all([_holding(text, [id_]) for id_ in ids], axis=0) for text, ids in known], axis=0
            )
        else:
            found &= np.any(
                [_holding(side.words, _containing(side.words, fold(term))) for side in sides], axis=0
            )
        if not found.any():
            break
    return np.flatnonzero(found)


def word_ids(side: Side, term: str) -> list[int]:
    """The words that a term is made of, or none if the side lacks any of them."""
    index = side.words.vocabulary.index
    words = [fold(term)] if fold(term) in index else [fold(token) for token in side.tokenizer.split(term)]
    return [index[word] for word in words] if all(word in index for word in words) else []


def _containing(text: Text, part: str) -> list[int]:
    return [id_ for id_, word in enumerate(text.vocabulary.words) if part in word]


def _holding(text: Text, ids: list[int]) -> Bool:
    """(sentences,) which hold any of these words."""
    wanted, holding = np.zeros(len(text.vocabulary), bool), np.zeros(len(text), bool)
    wanted[ids] = True
    positions = np.flatnonzero(text.ids == ids[0] if len(ids) == 1 else wanted[text.ids])
    holding[np.searchsorted(text.offsets, positions, side="right") - 1] = True
    return holding
