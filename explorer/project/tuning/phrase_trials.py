"""Birch, Callison-Burch and Osborne's experiment is repeated on a project's own data."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

import numpy as np

from explorer.engine.corpus.corpus import Corpus, tokenize_corpus
from explorer.engine.errors import InputError
from explorer.engine.phrases.confident import LinkSources
from explorer.engine.phrases.joint.settings import JointSettings
from explorer.engine.steps import Steps, as_part
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.settings import TuningSettings
from explorer.project.alignment.links import LINKS
from explorer.project.alignment.model import EXCLUDED
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.phrases import (
    CONSTRAINTS,
    DICTIONARY_MATCHES,
    EXTRACTION_SETTINGS,
    HEURISTIC_TABLE,
    JOINT_MODEL,
    JOINT_SETTINGS,
    LINK_SOURCES,
    extracted_table,
    trained_joint,
)
from explorer.project.state import Input, Project, Stage
from explorer.project.translation import SWITCHED_OFF, SYSTEM, WEIGHTS, table_of
from explorer.project.translation.language_model import CASING, LANGUAGE_MODEL
from explorer.project.tuning import (
    DEVELOPMENT,
    HELD_OUT,
    LOCKED,
    METRIC,
    MORE_REFERENCES,
    TUNING_SETTINGS,
    tune_project,
)
from explorer.project.tuning.evaluation import evaluate_system
from explorer.project.tuning.sets import MOST_TOKENS, held_out_pairs, usable_pairs

MOST_TUNED, MOST_TESTED, FEWEST = 300, 1000, 10  # pairs
_BRIEFLY = TuningSettings(rounds=4, candidates=50)
_TASK = "Comparing the phrase tables"
_TABLES: dict[str, tuple[Stage[Any], Callable[[Project], Steps[object]]]] = {
    "phrases": (HEURISTIC_TABLE, extracted_table),
    "joint": (JOINT_MODEL, trained_joint),
}


@dataclass(frozen=True, eq=False)
class TrialData:
    """All the tables are made from one project's links, are tuned on the same pairs, and judged on others."""

    project: Project
    development: Corpus
    test: Corpus


@dataclass(frozen=True)
class TableTrial:
    """This is one row of the paper's table."""

    name: str
    entries: int
    seconds: float  # of making the table from the links
    bleu: float
    p_value: float | None  # of the change from the row above
    interval: tuple[float, ...]  # that holds the change in 95 % of resampled test sets


@dataclass(frozen=True)
class TableComparison:
    settings: JointSettings
    basis: int  # the `trial_basis` of the project that it was made from
    sentences: int  # that were scored
    rows: tuple[TableTrial, ...]


# There is one for each method. This is no stage, since rebuilding a project should not repeat an experiment.
COMPARISONS: Input[tuple[TableComparison, ...]] = Input("phrase_comparisons", tuple[TableComparison, ...], ())


def origin_of_pairs(project: Project) -> str:
    """Says where the pairs to tune on and to judge by come from."""
    sets = {"development": project[DEVELOPMENT], "held-out": project[HELD_OUT]}
    given = [name for name, each in sets.items() if each is not None]
    named = f"the {' and '.join(given)} set{'s' * (len(given) > 1)}"
    return named if given else "a held-out part of the corpus"


def trial_basis(project: Project) -> int:
    """Gives a checksum of the links, constraints and sentences behind a comparison, which can be saved."""
    sets = [(s.source.lines, s.target.lines) for s in (project[DEVELOPMENT], project[HELD_OUT]) if s]
    dictionaries = [each.name for each in project[DICTIONARIES]]
    described = project[CONSTRAINTS], project[EXTRACTION_SETTINGS], dictionaries, sets
    return crc32(repr(described).encode(), crc32(project[LINKS].links.cells.tobytes()))


def prepare_trials(project: Project) -> Steps[TrialData]:
    """A single set is split in two. Without any, a tenth of the corpus is held out of training."""
    given, other = project[DEVELOPMENT] or project[HELD_OUT], project[DEVELOPMENT] and project[HELD_OUT]
    if given:
        rows: Sequence[int] = usable_pairs(project, given).rows
    else:
        given, rows = project.corpus, _rows_to_hold_out(project)
        project = project.with_input(EXCLUDED, tuple(sorted({*project[EXCLUDED], *rows})))
    if other and (tested := held_out_pairs(project, other, given).rows):
        tuned = _spread(rows, MOST_TUNED)
    elif len(rows) < FEWEST:
        raise InputError(f"Comparing tables takes a set of {FEWEST} pairs or more.")
    else:
        tuned = _spread(rows, min(len(rows) // 3, MOST_TUNED))
        other, tested = given, sorted(set(rows).difference(tuned))
    development = yield from _part(given, tuned)
    test = yield from _part(other, _spread(tested, MOST_TESTED))
    afresh = (WEIGHTS, SWITCHED_OFF, DEVELOPMENT, HELD_OUT, MORE_REFERENCES, METRIC, LOCKED)
    inputs = {slot: value for slot, value in project.inputs.items() if slot not in afresh}
    project = replace(project, inputs=inputs)
    project = yield from project.build(LINKS, DICTIONARY_MATCHES, LANGUAGE_MODEL, CASING)
    return TrialData(project.with_input(TUNING_SETTINGS, _BRIEFLY), development, test)


def with_table(project: Project, system: str) -> Steps[tuple[Project, float]]:
    """Makes a system's table afresh, without source context, and times that.

    The dictionaries give it links, but no translations.
    """
    stage, make = _TABLES[system]
    project = yield from project.build(*(slot for slot in stage.needs(project) if isinstance(slot, Stage)))
    started = time.perf_counter()
    product = yield from make(project)
    alone = project.with_input(SYSTEM, system).with_input(DICTIONARIES, ())
    return alone.with_built(alone.built(stage, product)), time.perf_counter() - started


def compare_tables(project: Project) -> Steps[TableComparison]:
    """Yields the comparison as each row is added. Without a dictionary, there is no row for one."""
    project = yield from project.build(LINKS)
    data = yield from as_part(prepare_trials(project), _TASK, 0, 0.2)
    few = Project((yield from _part(project.corpus, range(min(len(project.corpus), 20)))))
    for system in _TABLES:  # No row pays for compiling.
        yield from as_part(with_table(few, system), _TASK, 0.2, 0.2)

    def joint(lexical: bool, identical: bool = False, dictionary: bool = False) -> Project:
        settings = replace(project[JOINT_SETTINGS], lexical_weights=lexical)
        sources = LinkSources(intersection=True, identical=identical, dictionary=dictionary)
        return data.project.with_input(JOINT_SETTINGS, settings).with_input(LINK_SOURCES, sources)

    # A source of links changes little, and tuning again would drown that in its own noise.
    rows = [
        ("Joint", joint(False), "joint", True),
        ("+ lexical weights", joint(True), "joint", True),
        ("+ identical words", joint(True, True), "joint", False),
        *([("+ dictionary", joint(True, True, True), "joint", False)] if project[DICTIONARIES] else []),
        ("Heuristic", data.project, "phrases", True),
    ]
    comparison = TableComparison(project[JOINT_SETTINGS], trial_basis(project), len(data.test), ())
    weights, above = WEIGHTS.default, None
    for n, (name, tried, system, is_tuned) in enumerate(rows):
        start, tuning, scoring, stop = (0.2 + 0.8 * (n + k) / len(rows) for k in (0, 0.2, 0.7, 1))
        tried, seconds = yield from as_part(with_table(tried, system), _TASK, start, tuning)
        if is_tuned:
            steps = tune_project(tried.with_input(DEVELOPMENT, data.development))
            tried = yield from as_part(steps, _TASK, tuning, scoring)
            weights = tried[WEIGHTS]
        evaluating = evaluate_system(name, tried.with_input(WEIGHTS, weights), data.test, above)
        above = yield from as_part(evaluating, _TASK, scoring, stop)
        change = above.against_first.get(Metric.BLEU)
        chance = (change.p_value, change.interval) if change else (None, ())
        row = TableTrial(name, len(table_of(tried, system)), seconds, above.scores[Metric.BLEU], *chance)
        yield (comparison := replace(comparison, rows=(*comparison.rows, row)))
    return comparison


def _rows_to_hold_out(project: Project) -> Sequence[int]:
    """Takes only sentences that occur once, since a repeat would be known by heart."""
    corpus, excluded = project.corpus, set(project[EXCLUDED])
    sources = [line.casefold() for line in corpus.source.lines]
    times = Counter(sources)
    usable = np.flatnonzero(((corpus.lengths > 0) & (corpus.lengths <= MOST_TOKENS)).all(axis=0)).tolist()
    rows = [n for n in usable if times[sources[n]] == 1 and n not in excluded]
    if len(rows) // 10 < FEWEST:
        raise InputError(
            f"Holding pairs out takes a corpus of {10 * FEWEST} different sentences or more. "
            "Load a development set in the Tuning view."
        )
    return _spread(rows, min(len(rows) // 10, MOST_TUNED + MOST_TESTED))


def _spread(rows: Sequence[int], most: int) -> Sequence[int]:
    return rows if len(rows) <= most else [rows[n * len(rows) // most] for n in range(most)]


def _part(corpus: Corpus, rows: Sequence[int]) -> Steps[Corpus]:
    source, target = ([side.lines[row] for row in rows] for side in corpus.sides)
    return tokenize_corpus(source, target, corpus.languages, corpus.target.tokenizer.tokenized, corpus.name)
