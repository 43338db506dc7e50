"""The `mert` command, with the options that `tune` shares."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from explorer.cli.console import print_lines, report, with_progress
from explorer.engine.errors import InputError
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.metrics.tokenising import Tokenising
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.refinements import refined_optimise
from explorer.engine.tuning.settings import CAUTIOUS, THOROUGH
from explorer.formats.moses.nbest import weight_lines
from explorer.formats.writing import check_outputs, write_lines
from explorer.project.tuning.imported_lists import import_lists

Seed = Annotated[int | None, typer.Option(metavar="N", min=0, help="The same seed gives the same weights.")]
MetricOption = Annotated[Metric | None, typer.Option(case_sensitive=False, help="What to optimise.")]
Locks = Annotated[
    list[str] | None, typer.Option(metavar="FEATURE", help="Leave this weight as it is. Repeatable.")
]

_RESTARTS = f"Further ascents, from random starts: {THOROUGH.restarts}, or none if cautious."
_CAUTIOUS = "Search as `tune` does: lower on this list, but better on other text."
_TOKENIZED = "Whether BLEU takes the text as tokens. By default, detected."
_SCORED_AS = {
    Tokenising.AT_SPACES: "tokens",
    Tokenising.WORDS: "raw text",
    Tokenising.CHINESE: "raw Chinese",
    Tokenising.CHARACTERS: "characters",
}


def mert(
    nbest: Annotated[Path, typer.Argument(metavar="NBEST", help="An n-best list in Moses's format.")],
    references: Annotated[
        list[Path], typer.Argument(metavar="REFERENCE...", help="Each has one translation a line.")
    ],
    seed: Seed = None,
    best: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each sentence's winning candidate.")
    ] = None,
    metric: MetricOption = None,
    restarts: Annotated[int | None, typer.Option(min=0, help=_RESTARTS)] = None,
    cautious: Annotated[bool, typer.Option("--cautious", help=_CAUTIOUS)] = False,
    lock: Locks = None,
    tokenized: Annotated[bool | None, typer.Option("--tokenized/--raw", help=_TOKENIZED)] = None,
) -> None:
    """Tunes weights on another decoder's n-best list."""
    check_outputs([best], [nbest, *references])
    imported = with_progress(import_lists(nbest, references, tokenized))
    metric = metric or Metric.BLEU
    file, scorer = imported.file, imported.scorer(metric)
    locked = np.isin(file.names, known_locks(lock, file.names))
    pool = with_progress(merge(None, file.lists, scorer))
    settings = CAUTIOUS if cautious else THOROUGH
    settings = replace(settings, seed=seed or 0, restarts=settings.restarts if restarts is None else restarts)
    ascent = with_progress(refined_optimise(pool, file.weights, locked, settings))
    weights = ascent.result(locked)
    if best:
        with_progress(write_lines(best, (pool.texts[winner] for winner in pool.at(weights).winners)))
    report(
        f"{len(pool):,} sentences, {len(pool.texts):,} candidates, {len(file.names)} features; "
        f"scored as {_SCORED_AS[scorer.tokenising]}, ignoring case."
    )
    if found := ascent.validation:
        report(
            f"On sentences that were left out, the weights gain {found.gain:+.2f} ± {found.error:.2f}."
            if found.share
            else "No gain held on sentences that were left out, so the weights stay."
        )
    before = scorer.corpus_score(file.lists.firsts)
    report(f"{metric.value} {ascent.end.score:.2f}, from {before:.2f} for the first candidates.")
    print_lines(weight_lines(dict(zip(file.names, weights.tolist(), strict=True))))


def known_locks(locks: Locks, names: Sequence[str]) -> list[str]:
    if unknown := [lock for lock in locks or () if lock not in names]:
        raise InputError(f"There is no feature called “{unknown[0]}”. There are: {', '.join(names)}.")
    return locks or []
