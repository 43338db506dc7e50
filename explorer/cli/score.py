"""Scores links against gold links."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, report
from explorer.cli.corpus_arguments import reported
from explorer.cli.link_arguments import Bases, Orders, read_both, reconcile
from explorer.engine.alignment.links.evaluation import evaluate
from explorer.engine.errors import InputError
from explorer.formats.links.fitting import POOR_AGREEMENT, Fit, check_fit
from explorer.formats.links.link_file import LinkFile
from explorer.project.importing import ImportOptions, import_corpus


def score(
    links: Annotated[Path, typer.Argument(help="The links to score.")],
    gold: Annotated[Path, typer.Argument(help="The gold links, sure and possible.")],
    at: Annotated[
        str | None,
        typer.Option(metavar="start|end|PAIR", help="Where the gold's pairs lie, if LINKS has more pairs."),
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(
            help="The tokenised text of LINKS, to check every link's range. Give it twice for two files."
        ),
    ] = None,
    bases: Bases = None,
    order: Orders = None,
) -> None:
    """Prints the alignment error rate, precision and recall.

    Files are Pharaoh, NAACL or GIZA++ A3.
    """
    scored, reference = read_both(links, gold, bases)
    scored, reference = scored.extended(len(reference)), reference.within(len(scored))
    reference = reference.trimmed() if at else reference
    first = _first_pair(scored, reference, at)
    reference = reconcile(scored, reference, bases, order, first)
    if corpus:
        lengths = reported(import_corpus(corpus, ImportOptions(tokenized=True))).corpus.lengths.T
        check_fit(scored, Fit(), lengths)
        check_fit(reference, Fit(first), lengths)
    if not len(reference.cells):
        raise InputError(f"{gold}: has no links.")
    truth = reference.gold(first)
    if len(truth.pairs) < len(scored):
        report(f"Scored the {len(truth.pairs):,} of {len(scored):,} pairs that have gold links.")
    accuracy = evaluate(scored.possible, truth)
    if reference.is_sure.all() and not scored.is_sure.all():
        report(f"Only {links} has possible links. If it is the gold, name it second.")
    elif accuracy.precision < POOR_AGREEMENT:
        report(
            "Few links agree. Check that the files hold the same pairs, line for line, in the same tokens."
        )
    print_lines(f"{name} {getattr(accuracy, name.lower()):.2%}" for name in ("AER", "precision", "recall"))


def _first_pair(scored: LinkFile, gold: LinkFile, at: str | None) -> int:
    spare = len(scored) - len(gold)
    counts = f"{scored.path} has {len(scored):,} pairs and {gold.path} has {len(gold):,}."
    if spare < 0:
        raise InputError(counts)
    if at is None and len(scored.within(len(gold))) > len(gold):
        raise InputError(f"{counts} If the gold covers only some, add --at start, --at end or --at PAIR.")
    if at in (None, "start", "end"):
        return spare if at == "end" else 0
    if not (at and at.isdecimal() and len(at) < 10 and 1 <= int(at) <= spare + 1):
        raise InputError(f"{counts} So --at takes start, end, or a pair from 1 to {spare + 1:,}.")
    return int(at) - 1
