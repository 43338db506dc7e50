"""The features of each cell of one pair. None is about any particular language."""

from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.posteriors import Posteriors
from explorer.engine.arrays import Bool, Float64

# Each is there for the cell's source word and for its target word. "Its partner" is the cell's other word.
OF_A_WORD = {
    "picks": "picks this partner",
    "might_pick": "might pick this partner",
    "null": "picks NULL",
    "taken": "has other links",
    "next": "comes before a word linked to this partner",
    "previous": "comes after a word linked to this partner",
    "second_next": "comes two before a word linked to this partner",
    "second_previous": "comes two after a word linked to this partner",
    "next_free": "comes before an unlinked word",
    "previous_free": "comes after an unlinked word",
    "between": "lies between two words linked to this partner",
    "expression": "is in a fixed expression linked to this partner",
    "joins": "picks this partner, which prefers its neighbour",
    "common": "is common",
    "rare": "is rare",
    "link_rate": "is usually linked",
    "long": "is long",
    "punctuation": "is punctuation",
}
OF_A_CELL = {
    "agreed": "Both directions agree",
    "content": "Two uncommon words might be linked",
    "diagonal_next": "The two next words are linked",
    "diagonal_previous": "The two previous words are linked",
    "crossing": "Neighbours are linked crosswise",
    "nearby": "Words a little further on the diagonal are linked",
    "translation": "The words translate each other",
}
ENCODED_OF_A_WORD = {
    "outdone": "is more like another word, by the encoder",
    "matched": "is like some word, by the encoder",
    "next_alike": "comes before a word like this partner",
    "previous_alike": "comes after a word like this partner",
}
ENCODED_OF_A_CELL = {
    "alike": "The encoder finds the words alike",
    "diagonal_alike": "The encoder finds their neighbours alike",
}
SIDES = ("source", "target")


def _described(of_a_word: dict[str, str], of_a_cell: dict[str, str]) -> dict[str, str]:
    words = {f"{s}.{name}": f"The {s} word {does}" for s in SIDES for name, does in of_a_word.items()}
    return words | of_a_cell


WITHOUT_ENCODER = len(_described(OF_A_WORD, OF_A_CELL))  # The encoder's features come after these.
FEATURES = _described(OF_A_WORD, OF_A_CELL) | _described(ENCODED_OF_A_WORD, ENCODED_OF_A_CELL)

TRAITS = 5  # the last of a word's features, which are the same wherever it occurs
REACH = 2  # words; no feature looks further


class Openings(NamedTuple):
    """What must speak for a cell for the second pass to consider it. All others stay unlinked."""

    posteriors: float  # the least sum of its two
    beside: float  # or the least probability that a word of it is unlinked, and its neighbour has the link


NARROW, WIDE = Openings(0.02, 0.3), Openings(0.003, 0.03)


def features(pair: Posteriors, openings: Openings) -> tuple[Float64, Bool]:
    """Describes every cell, (source length, target length, FEATURES), and marks those that are considered."""
    p, found = pair.combined.astype(np.float64), dict[str, Float64]()
    considered = pair.links[0] + pair.links[1] >= openings.posteriors
    for side in (0, 1):
        its = _of_words(pair, _turned(p, side), side)
        beside = np.max([its["next"], its["previous"], its["second_next"], its["second_previous"]], axis=0)
        unlinked = np.maximum(1 - _turned(p, side).sum(axis=0), 0)
        considered |= _turned(beside * unlinked, side) >= openings.beside
        found |= {f"{SIDES[side]}.{name}": _turned(each + 0 * beside, side) for name, each in its.items()}
    found |= {
        "agreed": p,
        "content": 3 * p**0.25 * (1 - found["source.common"]) * (1 - found["target.common"]),
        "diagonal_next": _at(p, 1, 1),
        "diagonal_previous": _at(p, -1, -1),
        "crossing": _at(p, 1, -1) + _at(p, -1, 1),
        "nearby": sum((_at(p, i, j) + _at(p, -i, -j) for i, j in ((1, 2), (2, 1), (2, 2))), 0 * p),
        "translation": (pair.t[0] * pair.t[1]).astype(np.float64) ** 0.125,
    }
    if pair.similarities is not None:
        alike = pair.similarities.astype(np.float64)
        found |= {"alike": 3 * alike, "diagonal_alike": _at(alike, 1, 1) + _at(alike, -1, -1)}
    return np.stack([found[name] for name in FEATURES if name in found], axis=2), considered


def _of_words(pair: Posteriors, p: Float64, side: int) -> dict[str, Float64]:
    """Describes one side's words, which are the columns here: (partners, words), or what broadcasts to it."""
    picks, picked = pair.steps[1 - side].posterior[1:], pair.steps[side].posterior[1:].T
    with_next, with_second = pair.model.words[side].cohesion(pair.sentences[side]).T
    linked = p.sum(axis=0, keepdims=True)
    free, taken = np.maximum(1 - linked, 0), np.minimum(linked - p, 1)
    after, before = _at(p, 0, 1), _at(p, 0, -1)

    # An expression of two or three words starts here, with one linked to the partner and none to another.
    available = (1 - taken) * _at(1 - taken, 0, 1)
    two = with_next * np.maximum(p, after) * available
    three = with_second * np.max([p, after, _at(p, 0, 2)], axis=0) * available * _at(1 - taken, 0, 2)
    expression = np.max([two, _at(two, 0, -1), three, _at(three, 0, -1), _at(three, 0, -2)], axis=0)

    found = {
        "picks": picks,
        "might_pick": picks**0.25,
        "null": pair.steps[1 - side].posterior[0],
        "taken": taken,
        "next": after,
        "previous": before,
        "second_next": _at(p, 0, 2) * _at(free, 0, 1),
        "second_previous": _at(p, 0, -2) * _at(free, 0, -1),
        "next_free": _at(free, 0, 1),
        "previous_free": _at(free, 0, -1),
        "between": after * before,
        "expression": 8 * expression**2 * (1 - p),
        "joins": 3 * picks * (1 - picked) * np.maximum(after, before),
    }
    found |= zip(list(OF_A_WORD)[-TRAITS:], pair.model.traits[side][pair.sentences[side]].T, strict=True)
    if pair.similarities is not None:
        alike = _turned(pair.similarities.astype(np.float64), side)
        best = alike.max(axis=0)
        found |= {"outdone": np.minimum(5 * (best - alike), 1.5), "matched": 2 * best}
        found |= {"next_alike": 2 * _at(alike, 0, 1), "previous_alike": 2 * _at(alike, 0, -1)}
    return found


def _turned(matrix: Float64, side: int) -> Float64:
    return matrix if side else matrix.T


def _at(matrix: Float64, down: int, right: int) -> Float64:
    """Gives each cell the value of a neighbour, or 0 beyond the edge."""
    return np.roll(np.pad(matrix, REACH), (-down, -right), axis=(0, 1))[REACH:-REACH, REACH:-REACH]
