"""The commands that align take a file of right links for some pairs."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from explorer.cli.console import with_progress
from explorer.engine.alignment.links.corrections import as_corrections
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.links.pieces import PiecedCorpus
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError
from explorer.formats.links.fitting import Fit, agreement, check_fit, likeliest_fit
from explorer.formats.links.link_file import LinkFile
from explorer.formats.links.reading import read_links

_TELLING = 5  # So many pairs, or links, do not happen by chance.

Corrections = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Right links for some pairs. They are kept, and teach the aligner."),
]
CorrectionsAt = Annotated[
    int | None,
    typer.Option(
        metavar="PAIR",
        min=1,
        help="The pair that the corrections begin at: by default 1. With this, they are taken as they are.",
    ),
]


class CorrectionsFile:
    """A file of corrections, checked twice, since a wrong reading would teach wrong links everywhere."""

    def __init__(self, path: Path, bitext: Bitext, at: int | None, pieced: PiecedCorpus | None) -> None:
        self._file: LinkFile = with_progress(read_links(path)).trimmed()
        self._lengths = np.stack([bitext.source.lengths, bitext.target.lengths], axis=1)
        self._fit = Fit((at or 1) - 1)
        self._is_placed, self._pieced = bool(at), pieced
        gold = check_fit(self._file, self._fit, self._lengths).gold(self._fit.first)
        if not len(gold.pairs):
            raise InputError(f"{path}: has no links.")
        as_given = as_corrections(gold)
        self.sure = {each.pair: each.sure for each in as_given}
        self.corrections = tuple(map(pieced.correction, as_given)) if pieced else as_given  # between words

    @staticmethod
    def read(
        path: Path | None, bitext: Bitext, at: int | None, pieced: PiecedCorpus | None = None
    ) -> "CorrectionsFile | None":
        if at and not path:
            raise InputError("--corrections-at says where --corrections begin, so it needs that too.")
        return CorrectionsFile(path, bitext, at, pieced) if path else None

    def check_against(self, links: Links) -> None:
        """Refuses corrections that agree far better with the model's own links when read in another way."""
        if self._is_placed:
            return
        links = self._pieced.links(links) if self._pieced else links
        likely = likeliest_fit(self._file, self._lengths, links)
        (better, of), (own, own_of) = (
            agreement(self._file.read_as(fit.base, fit.target_first), links, fit.first)
            for fit in (likely, self._fit)
        )
        # Along a diagonal, links that count from 1 agree nearly as well as they stand.
        lacks_zeros = self._file.may_count_from_one and len(self.corrections) >= _TELLING
        if lacks_zeros or (better > 2 * own + _TELLING and better * own_of > 2 * own * of):
            order = "target" if likely.target_first else "source"
            raise InputError(
                f"{self._file.path}: seems to count words from {int(lacks_zeros) or likely.base}, "
                f"put the {order} first, and begin at pair {likely.first + 1:,}. Corrections count from 0, "
                "source first. Add --corrections-at PAIR to say where they begin, and take them as they are."
            )
