"""The `tune` command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages, read_corpus_like
from explorer.cli.project_argument import ProjectPath
from explorer.cli.tuning_options import Locks, MetricOption, Seed, locked_among
from explorer.engine.tuning.loop import Run
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.settings import TuningSettings
from explorer.project.file import open_project, save_project
from explorer.project.imported_lists import read_references
from explorer.project.translation import TRANSLATOR
from explorer.project.tuning import (
    DEVELOPMENT,
    HELD_OUT,
    LOCKED,
    METRIC,
    MORE_REFERENCES,
    TUNING,
    TUNING_SETTINGS,
    check_set,
    overlap_warning,
    tune_project,
)


def tune(
    corpus: CorpusPaths,
    path: ProjectPath,
    seed: Seed = 0,
    metric: MetricOption = Metric.BLEU,
    rounds: Annotated[int, typer.Option(min=1, help="The most rounds.")] = TuningSettings.rounds,
    reference: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another reference for each sentence. Repeatable."),
    ] = None,
    held_out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A corpus to score after each round, never tuned on. Twice for two files."
        ),
    ] = None,
    lock: Locks = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Tunes a project's weights on a development set, by MERT."""
    project = with_progress(open_project(path))
    development, *others = (
        read_corpus_like(
            project.corpus, paths, languages=langs, encoding=encoding, columns=columns, header=header
        )
        for paths in (corpus, held_out)
        if paths
    )
    check_set(development)
    if warning := overlap_warning(project.corpus, development):
        report(warning)
    more = tuple(read_references(each, len(development), corpus[0].name) for each in reference or ())
    project = project.with_input(DEVELOPMENT, development).with_input(MORE_REFERENCES, more)
    project = project.with_input(HELD_OUT, others[0] if others else project[HELD_OUT]).with_input(
        METRIC, metric
    )
    project = project.with_input(TUNING_SETTINGS, replace(project[TUNING_SETTINGS], rounds=rounds))
    project = with_progress(project.build(TRANSLATOR))
    locked_among(project[TRANSLATOR].names, lock)
    locks = project[LOCKED]
    if locks:
        report(f"Locked in the project: {', '.join(locks)}")

    project = with_progress(
        tune_project(project.with_input(LOCKED, (*locks, *(lock or ()))), seed), _report_round
    )
    with_progress(save_project(project.with_input(LOCKED, locks), path))
    run = project[TUNING].run
    report(f"Kept the weights of round {run.rounds.index(run.best)}: {metric.value} {run.best.score:.2f}")


def _report_round(run: object) -> None:
    if isinstance(run, Run):
        last = run.rounds[-1]
        scores = {
            "on the lists": last.climb and last.climb.end.score,
            "decoded": last.score,
            "held out": last.held_out,
        }
        told = ", ".join(f"{score:.2f} {where}" for where, score in scores.items() if score is not None)
        report(
            f"Round {len(run.rounds) - 1}: {run.pool.metric.value} {told}; {len(run.pool.texts):,} candidates"
        )
