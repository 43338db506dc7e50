"""Works out what a file of links leaves unsaid: what it counts from, its order, and which pairs it covers.

A wrong guess gives a plausible but wrong error rate. So the evidence here only ever refuses a reading, or
proposes one for the user to confirm.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Int64
from explorer.engine.errors import InputError
from explorer.formats.links.link_file import LinkFile
from explorer.formats.text import line_error

POOR_AGREEMENT = 0.4  # Even a weak aligner shares more of its links with the gold.
_SAMPLE = 2000  # pairs are evidence enough
_PLACES_TRIED = 200


class Fit(NamedTuple):
    """One way to lay a file of links over a corpus."""

    first: int = 0  # the corpus row of the file's first pair
    base: int = 0  # the number of a sentence's first word
    target_first: bool = False


def check_fit(file: LinkFile, fit: Fit, lengths: Int64) -> LinkFile:
    """Reads a file as `fit` says, and refuses links outside the sentences, whose `lengths` are (pairs, 2)."""
    file = file.within(room := len(lengths) - fit.first)
    if len(file) > room:
        start = f"from pair {fit.first + 1:,} on, " if fit.first else ""
        raise InputError(f"{file.path}: has {len(file):,} pairs, but {start}the corpus has {room:,}.")
    if not (problem := _misfit(read := file.read_as(fit.base, fit.target_first), lengths[fit.first :])):
        return read
    for base, target_first in _readings(file):
        if not _misfit(file.read_as(base, target_first), lengths[fit.first :]):
            way = f"counted from {base}, with the {'target' if target_first else 'source'} first"
            raise InputError(f"{problem} It would fit if it {way}.")
    raise problem


def agreement(file: LinkFile, links: Links, first: int = 0) -> tuple[int, int]:
    """Counts how many of `links` the file has too, and of how many, in a sample of its pairs."""
    pairs = np.flatnonzero(file.possible.lengths)
    pairs = pairs[:: len(pairs) // _SAMPLE + 1]
    shared = links.select(pairs + first).shared_with(file.possible.select(pairs))
    return int(shared.sum()), len(shared)


def likeliest_fit(file: LinkFile, lengths: Int64, links: Links) -> Fit:
    """Finds the reading and place that keep every link in range and agree best with `links`."""
    file = file.within(len(lengths))
    shares = {Fit(): -1.0}
    for reading in _readings(file):
        read = file.read_as(*reading)
        for first in _places(read, lengths):
            shared, total = agreement(read, links, first)
            # Of equally good fits, the first wins, and the plainest come first.
            shares[Fit(first, *reading)] = shared / (total + len(read.sure.cells[: 20 * _SAMPLE]) + 1)
    return max(shares, key=shares.__getitem__)


def _readings(file: LinkFile) -> list[tuple[int, bool]]:
    return list(product((1, 0) if file.may_count_from_one else (0,), (False, True)))


def _places(file: LinkFile, lengths: Int64) -> list[int]:
    """Lists the rows at which the file could begin: the start and the end, then the tightest fits."""
    last = len(lengths) - len(file)
    needed = np.zeros((len(file), 2), np.int64)
    for side in range(2):
        np.maximum.at(needed[:, side], file.pairs, file.cells[:, side].astype(np.int64) + 1)
    places, slack = np.arange(last + 1), np.zeros(max(last + 1, 0), np.int64)
    for pair in np.argsort(-needed.sum(axis=1), kind="stable")[:50].tolist():
        source, target = (lengths[places + pair] - needed[pair]).T
        fits = (source >= 0) & (target >= 0)
        places, slack = places[fits], (slack + source + target)[fits]
    tried = [0, last, *places[np.argsort(slack, kind="stable")[:_PLACES_TRIED]].tolist()] if last >= 0 else []
    return [first for first in dict.fromkeys(tried) if not _misfit(file, lengths[first:])]


def _misfit(file: LinkFile, lengths: Int64) -> InputError | None:
    """Names the first pair or link that does not fit sentences of these lengths."""
    stated = lengths[: len(file)] if file.lengths is None else file.lengths
    for pair in np.flatnonzero((stated != lengths[: len(file)]).any(axis=1)):
        has, should = (" and ".join(map(str, both)) for both in (stated[pair], lengths[pair]))
        return InputError(f"{file.path}: pair {pair + 1:,} has {has} words here, but should have {should}.")
    for link in np.flatnonzero((file.cells >= lengths[file.pairs]).any(axis=1)):
        (i, j), (source, target) = file.cells[link] + 1, lengths[file.pairs[link]]
        cause = f"it joins words {i} and {j} of sentences of {source} and {target} words"
        return line_error(file.path, file.lines[link], f"a link is out of range: {cause}.")
    return None
