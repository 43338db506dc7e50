"""The records and working memory that the search's kernels share.

Kernels hold a hypothesis as a path: its options in target order, between OPENING and CLOSING.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64, UInt8
from explorer.engine.decoding.mutations import SWAP_REACH
from explorer.engine.decoding.refinements.rephrasing import WINDOW, BeamLimits
from explorer.engine.language_model.compiled.automaton import Automaton, Records
from explorer.engine.language_model.model import SENTENCE_START

RETRANSLATE, INSERT, DELETE, SWAP, MERGE, SPLIT, REPHRASE = range(7)  # positions in `rephrasing.KINDS`
# A state is the language model's, followed by this many bits for the classes of the last two words.
CLASS_BITS = 16
START_STATE = SENTENCE_START << CLASS_BITS
MOST_NEW = max(WINDOW, SWAP_REACH)  # options in one mutation


def _record(integers: str, reals: str = "", *more: tuple[str, type, int]) -> np.dtype[np.void]:
    numbers = [(name, np.int64) for name in integers.split()] + [(name, np.float64) for name in reals.split()]
    return np.dtype([*numbers, *more])


# `start` and `end` bound its source units, and `first` and `last` its words. Scores are `option_scores`,
# and what it adds if its source does not follow the previous one's.
OPTION = _record("start end first last locked", "score estimate apart")
# A place on a path: its option, and the language model's state, the last option with a source
# and the score, all before it.
PLACE = _record("option state previous", "total")
# Replaces path[start:stop] by new[:added].
MUTATION = _record("kind start stop added", "gain", ("new", np.int64, MOST_NEW))
# Where one span's options lie among the ranked ones.
RANKS = _record("first last")
# What the language models made of an option after a state: its weighted fluency, and the next state.
RECALLED = _record("option before state", "fluency")
# A `Partial`. `covered` has a bit for each of the window's units, and `parent` is in the beams.
PARTIAL = _record("covered state previous option parent", "score promise")


class ScoringTables(NamedTuple):
    """All that is needed to score paths through one lattice."""

    options: Records  # OPTION (options,)
    orientations: Float64  # (options, 6) weighted: three to the previous option, then three to the next
    words: Int64  # (words,) the language model's ids
    automaton: Automaton
    classes: UInt8  # (words,)
    class_gains: Float32  # (classes, classes, classes)
    recalled: Records  # RECALLED (a power of two,)
    fluency_weight: float
    class_weight: float
    jump_weight: float
    context: int  # how many words back the language models look


class Offers(NamedTuple):
    """The options of each span, most promising first. Insertions are those of the empty span at 0."""

    ranked: Int64  # (options,)
    ranks: Records  # RANKS (units, longest + 1), by a span's start and length
    kinds: int  # has a bit for each kind of mutation that is switched on


class ClimbMemory(NamedTuple):
    """The arrays that a climb works in."""

    mutations: Records  # MUTATION (rows,) those of one kind at one place
    best: Records  # MUTATION (2 * (units + 2), kinds) the best of those, counted from its place
    keys: Int64  # (2 * (units + 2), kinds) Each holds while this is the hash of its surroundings.
    units: Int64  # (WINDOW,) the source positions of a window to rephrase
    future: Float64  # (2 ** WINDOW,) for each set of those that is covered, an estimate for the rest
    beams: Records  # PARTIAL ((WINDOW + 1) * the beams' width,)
    limits: BeamLimits
