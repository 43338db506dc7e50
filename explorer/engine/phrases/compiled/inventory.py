"""An inventory numbers every phrase of a text in dictionary order."""

import numpy as np

from explorer.engine.arrays import Int32, Int64, UInt8
from explorer.engine.corpus.text import Text
from explorer.engine.errors import InputError
from explorer.engine.phrases.compiled.kernels import number_prefixes, sort_by_key
from explorer.engine.steps import Progress, Steps

_LONGEST = 255  # A table keeps a length in a byte.


def take_inventory(text: Text, longest: int) -> Steps[Int32]:
    """Numbers, as (tokens, longest), the phrase of n + 1 words from each token, or -1 past its sentence."""
    return number_phrases(text.ids, np.arange(len(text.ids), dtype=np.int32), reach_of(text, longest))


def number_phrases(words: Int32, starts: Int32, reach: UInt8) -> Steps[Int32]:
    """Makes the inventory of the phrases within (starts,) reach."""
    order = yield from dictionary_order(words, starts, reach)
    ids = np.full((len(starts), reach.max(initial=0)), -1, np.int32)
    number_prefixes(words, starts, reach, order, ids)
    return ids


def reach_of(text: Text, longest: int) -> UInt8:
    """Gives the length of the longest phrase that starts at each of the (tokens,)."""
    if min(longest, text.lengths.max(initial=0)) > _LONGEST:
        raise InputError(f"A phrase may have up to {_LONGEST} words, and {longest:,} were asked for.")
    remaining = np.repeat(text.offsets[1:], text.lengths) - np.arange(len(text.ids))
    return np.asarray(np.minimum(remaining, longest), np.uint8)


def dictionary_order(words: Int32, starts: Int32 | Int64, lengths: UInt8 | Int64) -> Steps[Int32]:
    """Sorts the numbers of some spans word by word. A phrase comes before its continuations."""
    order, longest = None, int(lengths.max(initial=1))
    for extra in reversed(range(longest)):
        yield Progress("Counting phrases", 1 - (extra + 1) / longest)
        order = sorted_by(np.where(lengths > extra, words.take(starts + extra, mode="clip") + 1, 0), order)
    return np.asarray(order)


def sorted_by(keys: Int32, order: Int32 | None = None) -> Int32:
    """Sorts the items' numbers by their keys, in linear time. Ties keep their `order`."""
    order = np.arange(len(keys), dtype=np.int32) if order is None else order
    result = np.empty_like(order)
    sort_by_key(keys, np.zeros(int(keys.max(initial=0)) + 2, np.int32), order, result)
    return result


def ranks_of(order: Int32) -> Int32:
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks
