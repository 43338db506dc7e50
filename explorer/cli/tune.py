"""The `tune` command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages, reported
from explorer.cli.mert import Locks, MetricOption, Seed, known_locks
from explorer.cli.project_argument import ProjectPath
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.tuning.run import Run
from explorer.project import tuning
from explorer.project.file import open_project, save_project
from explorer.project.importing import ImportOptions, import_like
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR
from explorer.project.tuning.imported_lists import read_references
from explorer.project.tuning.sets import references_for

_REFERENCE = "Another reference for each sentence. Repeatable."
_HELD_OUT = "A corpus to score after each round, never tuned on. Twice for two files."


def tune(
    corpus: CorpusPaths,
    path: ProjectPath,
    seed: Seed = None,
    metric: MetricOption = None,
    rounds: Annotated[int | None, typer.Option(min=1, help="The most rounds.")] = None,
    reference: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=_REFERENCE)] = None,
    held_out: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=_HELD_OUT)] = None,
    lock: Locks = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Tunes a project's weights on a development set, by MERT. Options left out keep the project's values."""
    project, options = with_progress(open_project(path)), ImportOptions(langs, encoding, columns, header)
    development = reported(import_like(project.corpus, corpus, options)).corpus
    test = reported(import_like(project.corpus, held_out, options)).corpus if held_out else None
    more = tuple(read_references(each, len(development), corpus[0].name) for each in reference or ())
    project, replaced = _with_sets(project, development, more, test)
    settings, locks = project[tuning.TUNING_SETTINGS], project[tuning.LOCKED]
    project = project.with_input(tuning.METRIC, metric or project[tuning.METRIC])
    project = project.with_input(tuning.TUNING_SETTINGS, replace(settings, rounds=rounds or settings.rounds))
    project = with_progress(project.build(TRANSLATOR))
    project = project.with_input(tuning.LOCKED, (*locks, *known_locks(lock, project[TRANSLATOR].names)))
    if locks:
        report(f"Locked in the project: {', '.join(locks)}")

    project = with_progress(tuning.tune_project(project, seed), _report_step)
    with_progress(save_project(project.with_input(tuning.LOCKED, locks), path))
    for what in replaced:
        report(f"The project no longer has {what}.")
    report(project[tuning.TUNING].verdict(project))


def _with_sets(
    project: Project, development: Corpus, more: tuple[list[str], ...], held_out: Corpus | None
) -> tuple[Project, list[str]]:
    """Gives the project these sets, and names whatever of its own they displace."""
    earlier, replaced = project[tuning.MORE_REFERENCES], []
    carried = references_for(development, project[tuning.DEVELOPMENT], earlier)
    if dropped := len(earlier) - sum(lines in (more or carried) for lines in carried):
        why = "which --reference replaced" if carried else "which were for other sentences"
        replaced.append(f"{dropped} of its files of further references, {why}")
    elif carried and not more:
        report(f"Further references in the project: {len(carried)} for each sentence")
    for slot, new in ((tuning.DEVELOPMENT, development), (tuning.HELD_OUT, held_out)):
        old, kind = project[slot], slot.name.replace("_", "-")
        if old and new and (old.source.lines, old.target.lines) != (new.source.lines, new.target.lines):
            replaced.append(f"its earlier {kind} set, {old.name} ({len(old):,} pairs)")
        project = project if new is None else project.with_input(slot, new)
    return project.with_input(tuning.MORE_REFERENCES, more or carried), replaced


def _report_step(run: object) -> None:
    if isinstance(run, Run):
        last, metric = run.rounds[-1], run.pool.metric.value
        listed = last.ascent and last.ascent.end.score
        scores = {"in the n-best lists": listed, "decoded": last.score, "held out": last.held_out}
        told = ", ".join(f"{score:.2f} {where}" for where, score in scores.items() if score is not None)
        report(f"Round {len(run.rounds) - 1}: {metric} {told}; {len(run.pool.texts):,} candidates")
