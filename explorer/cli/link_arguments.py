"""Reads two files of links so that they count alike, or says why they seem not to."""

from math import sqrt
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from explorer.cli.console import with_progress
from explorer.engine.errors import InputError
from explorer.formats.links.fitting import Fit, agreement, check_fit
from explorer.formats.links.link_file import LinkFile
from explorer.formats.links.reading import read_links

_TELLING = 10  # So many pairs without a link at a first word do not happen by chance.

Bases = Annotated[
    tuple[int, int] | None,
    typer.Option(metavar="A B", help="What the two files count words from, 0 or 1, if they are Pharaoh's."),
]
Orders = Annotated[
    Literal["same", "opposite"] | None,
    typer.Option(help="Whether the second file has its languages in the order of the first."),
]


def read_both(one: Path, other: Path, bases: Bases) -> tuple[LinkFile, LinkFile]:
    if bases and not set(bases) <= {0, 1}:
        raise InputError("--bases takes 0 or 1 for each file.")
    a, b = bases or (0, 0)
    return with_progress(read_links(one)).read_as(a), with_progress(read_links(other)).read_as(b)


def reconcile(one: LinkFile, other: LinkFile, bases: Bases, order: Orders, first: int = 0) -> LinkFile:
    """Puts `other` in the order of `one`, at whose pair `first` it begins. What the user states holds."""
    swapped = other.read_as(target_first=True)
    if bases is None and one.may_count_from_one != other.may_count_from_one:
        _refuse_mixed_bases(one, other, first)
    seems_reversed = order is None and _agrees_far_better(swapped, other, one, first)
    # GIZA++ gives the sentences' lengths, which tell its directions apart and bound the other file's links.
    if order is None and one.lengths is not None and other.lengths is not None:
        as_given, as_swapped = (np.array_equal(one.lengths, other.lengths[:, ::step]) for step in (1, -1))
        order = "opposite" if seems_reversed or (as_swapped and not as_given) else "same"
    elif seems_reversed:
        raise InputError(
            f"{other.path} seems to be reversed: it agrees far better with {one.path} when source and "
            "target change places. Add --order opposite if so, or --order same if not."
        )
    other = swapped if order == "opposite" else other
    for bounding, bounded, offset in ((one, other, first), (other, one, 0)):
        if bounding.lengths is not None and len(bounding.lengths) >= offset + len(bounded):
            check_fit(bounded, Fit(offset), bounding.lengths.astype(np.int64))
    return other


def _agrees_far_better(candidate: LinkFile, given: LinkFile, one: LinkFile, first: int) -> bool:
    """Tells whether a reading shares more links with `one` than the given reading, by more than chance."""
    (better, total), (worse, _) = (agreement(each, one.possible, first) for each in (candidate, given))
    gain = better - worse
    return gain >= max(2, 0.2 * better) and (gain > 3 * sqrt(better + worse) or better >= 0.75 * total)


def _refuse_mixed_bases(one: LinkFile, other: LinkFile, first: int) -> None:
    def shared(a: int, b: int) -> int:
        links = one.read_as(a).possible
        return max(agreement(other.read_as(b, swap), links, first)[0] for swap in (False, True))

    a, b = int(one.may_count_from_one), int(other.may_count_from_one)
    suspect = one if a else other
    if shared(a, b) > shared(0, 0) or np.count_nonzero(suspect.possible.lengths) >= _TELLING:
        raise InputError(
            f"{suspect.path} seems to be 1-based: no link in it has a 0. "
            f"Add --bases {a} {b} if it counts words from 1, or --bases 0 0 if not."
        )
