"""The `evaluate` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages, reported
from explorer.engine.tuning.bootstrap import SAMPLES
from explorer.engine.tuning.metrics import Metric
from explorer.project.importing import ImportOptions, import_like
from explorer.project.storage.assembly import open_for
from explorer.project.translation import TRANSLATOR
from explorer.project.tuning.evaluation import METRICS, Evaluation, evaluate_system, scorer_for


def evaluate(
    corpus: CorpusPaths,
    paths: Annotated[
        list[Path],
        typer.Option("--project", metavar="FILE", exists=True, dir_okay=False, help="A project. Repeatable."),
    ],
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Prints each project's BLEU and chrF on a test set.

    A paired bootstrap compares each with the first.
    """
    test, found, options = None, list[Evaluation](), ImportOptions(langs, encoding, columns, header)
    for path in paths:
        project = with_progress(open_for(TRANSLATOR, path))
        if test is None:
            test = reported(import_like(project.corpus, corpus, options)).corpus
        found.append(with_progress(evaluate_system(str(path), project, test, found[0] if found else None)))
        del project  # Two need not be in memory at once.
    assert test is not None
    print_lines("\t".join(cells) for cells in _rows(found))
    tokenising = scorer_for(test, Metric.BLEU).tokenising.value
    report(f"{len(test):,} pairs, scored as by sacrebleu -lc --chrf-lowercase -tok {tokenising}.")
    for each in found[1:]:
        verdicts = (
            f"{metric.value} {'could be' if comparison.could_be_chance else 'is unlikely to be'} chance"
            for metric, comparison in each.against_first.items()
        )
        report(f"{each.name}, over {SAMPLES:,} redraws: the difference in {', and in '.join(verdicts)}.")


def _rows(found: list[Evaluation]) -> Iterator[list[str]]:
    names = [metric.value for metric in METRICS]
    compared = [f"{name} {what}" for name in names for what in ("difference", "p")] if found[1:] else []
    yield ["project", *names, *compared]
    for each in found:
        cells = [each.name, *(f"{each.scores[metric]:.2f}" for metric in METRICS)]
        for comparison in each.against_first.values():
            cells += [f"{comparison.difference:+.2f}", f"{comparison.p_value:.4f}"]
        yield cells if each.against_first else cells + [""] * len(compared)
