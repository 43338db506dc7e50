"""Systems, or sets of weights, are scored on one set, and each is compared with the first."""

from dataclasses import dataclass

from explorer.engine.arrays import Float64, Int32
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import base_language
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark, Steps, as_part
from explorer.engine.tuning.bootstrap import Comparison, paired_bootstrap
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.project.alignment.model import EXCLUDED
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, decoder_of
from explorer.project.tuning import DEVELOPMENT, Tuning, decoding, usable_sets
from explorer.project.tuning.sets import UsablePairs, rows_also_in

METRICS = (Metric.BLEU, Metric.CHRF)


@dataclass(frozen=True, eq=False)
class Evaluation:
    name: str
    scores: dict[Metric, float]
    statistics: dict[Metric, Int32]  # (sentences, statistics)
    against_first: dict[Metric, Comparison]  # empty for the first


def scorer_for(test: Corpus, metric: Metric) -> Scorer:
    return Scorer(metric, [test.target.lines], test.target.tokenizer.tokenized, test.target.language)


def evaluate_system(
    name: str, project: Project, test: Corpus, first: Evaluation | None = None
) -> Steps[Evaluation]:
    """Translates all of a set with a project's chosen system and weights, and builds what that needs."""
    _check_languages(name, project, test)
    yield from _familiar(name, project, test)
    project = yield from project.build(TRANSLATOR)
    lines = yield from as_part(decoder_of(project).translate(test.source.lines), f"Translating: {name}", 0, 1)
    statistics = {metric: scorer_for(test, metric).line_statistics(lines) for metric in METRICS}
    comparisons = {}
    for metric, theirs in first.statistics.items() if first else ():
        comparisons[metric] = yield from paired_bootstrap(metric, theirs, statistics[metric])
    return Evaluation(name, {m: m.score(each) for m, each in statistics.items()}, statistics, comparisons)


def compare_weights(project: Project, tuning: Tuning, *both: Float64) -> Steps[tuple[Comparison, str]]:
    """Compares two sets of weights on the fairest text at hand, and says which that is."""
    pool, statistics = tuning.run.pool, []
    if not tuning.has_decoder:
        statistics = [pool.statistics[pool.at(weights).winners] for weights in both]
        return (yield from paired_bootstrap(pool.metric, *statistics)), "the n-best lists"
    development, held_out = usable_sets(project)
    pairs = held_out if held_out and held_out.rows else development
    decode = yield from decoding((yield from project.build(TRANSLATOR)), pairs.sources)
    for weights in both:
        statistics.append(pairs.scorer(pool.metric).line_statistics((yield from decode(weights, 1)).firsts))
    where = "the held-out set" if pairs is held_out else "the development set"
    return (yield from paired_bootstrap(pool.metric, *statistics)), where


def _check_languages(name: str, project: Project, test: Corpus) -> None:
    own, wanted = ([*map(base_language, corpus.languages)] for corpus in (project.corpus, test))
    if any(a and b and a != b for a, b in zip(own, wanted, strict=True)):
        raise InputError(f"{name} translates {' to '.join(own)}, and the set is {' to '.join(wanted)}.")


def _familiar(name: str, project: Project, test: Corpus) -> list[Remark]:
    """Says which pairs the system has seen. They are scored all the same, as sacrebleu would score them."""
    pairs = UsablePairs(test, [test.target.lines], list(range(len(test))))
    seen = {"training corpus": rows_also_in(pairs, project.corpus, set(project[EXCLUDED]))}
    if (development := project[DEVELOPMENT]) is not None:
        seen["development set"] = rows_also_in(pairs, development)
    return [
        Remark(f"{name}: {len(rows):,} of the {len(test):,} pairs are in its {where}, which may flatter it.")
        for where, rows in seen.items()
        if rows
    ]
