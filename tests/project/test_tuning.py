from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import sacrebleu

from explorer.api.system import TranslationSystem
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark, drain
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.settings import CAUTIOUS, OCH, THOROUGH
from explorer.project.alignment.model import EXCLUDED
from explorer.project.file import open_project, save_project
from explorer.project.state import Built
from explorer.project.translation import WEIGHTS, decoder_of
from explorer.project.tuning import (
    DEVELOPMENT,
    HELD_OUT,
    IMPORTED_SETTINGS,
    METRIC,
    MORE_REFERENCES,
    TUNING,
    TUNING_SETTINGS,
    resume,
    tune_project,
    usable_sets,
)
from explorer.project.tuning.imported_lists import IMPORTED, IMPORTED_TUNING, import_lists
from tests.project.full_project import RELEASED
from tests.tuning_data import sample_part, trained, write_lists


def pairs_of(corpus):
    return list(zip(corpus.source.lines, corpus.target.lines, strict=True))


def set_of(pairs):
    return drain(tokenize_corpus(*map(list, zip(*pairs, strict=True)), ("en", "fr"), name="set"))


@cache
def fresh():
    return pairs_of(sample_part("dev.tsv", 16))


@cache
def tuned():
    return drain(tune_project(trained().with_input(DEVELOPMENT, set_of(fresh()))))


def test_misleading_pairs_are_left_out_and_change_nothing():
    seen = [
        (f" {a.upper()}", b.replace(".", " .").replace(" ", "  ")) for a, b in pairs_of(trained().corpus)[:3]
    ]
    development, told = set_of([*seen, ("yes " * 2500, "oui"), ("Alone.", ""), *fresh()]), []
    held_out = set_of([seen[0], fresh()[0], *pairs_of(sample_part("test.tsv", 4))])
    project = trained().with_input(DEVELOPMENT, development).with_input(HELD_OUT, held_out)
    project = drain(tune_project(project), told.append)
    assert project[WEIGHTS] == tuned()[WEIGHTS] and project[DEVELOPMENT] is development
    assert [step.message for step in told if isinstance(step, Remark)] == [
        "set: left out 1 of 21 pairs, for an empty side.",
        "set: left out 1 of 21 pairs, for having over 250 tokens on a side.",
        "set: left out 3 of 21 pairs, for being in the training corpus.",
        "set: left out 1 of 6 pairs, for being in the training corpus.",
        "set: left out 1 of 6 pairs, for being in the development set.",
    ]


def test_unfit_sets_are_refused():
    seen, copies = pairs_of(trained().corpus)[:30], [(a, a.lower()) for a, _ in fresh()]
    for slot, value, message in (
        (DEVELOPMENT, set_of(seen + fresh()), "Too few pairs remain .16"),
        (HELD_OUT, set_of(seen), "Too few pairs remain .0"),
        (DEVELOPMENT, set_of(copies), "copies of their source"),
        (HELD_OUT, set_of(copies), "copies of their source"),
        (MORE_REFERENCES, ([a for a, _ in fresh()],), "copies of their source"),
    ):
        with pytest.raises(InputError, match=message):
            drain(tune_project(tuned().with_input(slot, value)))


def test_a_pair_that_is_excluded_from_training_may_be_tuned_on():
    pair = next(pair for pair in pairs_of(trained().corpus) if pairs_of(trained().corpus).count(pair) == 1)
    project = trained().with_input(EXCLUDED, (pairs_of(trained().corpus).index(pair),))
    assert usable_sets(project.with_input(DEVELOPMENT, set_of([pair])))[0].rows == [0]


@pytest.mark.parametrize("is_saved", [False, True])
def test_another_metric_scores_the_same_run_again(tmp_path, is_saved):
    before, project = tuned()[TUNING].run, tuned().with_input(METRIC, Metric.CHRF)
    if is_saved:
        drain(save_project(project, tmp_path / "p.alignment"))
        project = drain(open_project(tmp_path / "p.alignment"))
    project = drain(project.build(TUNING))
    tuning, (sources, references) = project[TUNING], zip(*fresh(), strict=True)
    assert len(tuning.run.rounds) == len(before.rounds) > 1
    for round_ in tuning.run.rounds:
        decoder = decoder_of(project.with_input(WEIGHTS, tuning.weights_with(project, round_.weights)))
        expected = sacrebleu.CHRF(lowercase=True).corpus_score(
            drain(decoder.translate(sources)), [references]
        )
        assert round_.score == pytest.approx(expected.score)
    back = drain(project.with_input(METRIC, Metric.BLEU).build(TUNING))[TUNING].run
    for again, round_ in zip(back.rounds[1:], before.rounds[1:], strict=True):
        assert [s.score for s in again.ascent.searches] == [s.score for s in round_.ascent.searches]
        assert again.score == round_.score


def test_the_score_of_a_round_is_that_of_translating_even_for_lines_of_several_sentences():
    pairs = [(f"{a} {c}", f"{b} {d}") for (a, b), (c, d) in zip(fresh()[:8], fresh()[8:], strict=True)]
    project = drain(trained().with_input(DEVELOPMENT, set_of(pairs)).build(TUNING))
    lines, run = drain(decoder_of(project).translate([a for a, _ in pairs])), project[TUNING].run
    assert [run.pool.texts[first] for first in run.pool.offsets[:-1]] == [line.lower() for line in lines]
    expected = sacrebleu.corpus_bleu(lines, [[b for _, b in pairs]], lowercase=True)
    assert run.rounds[0].score == pytest.approx(expected.score)


def test_the_gain_on_unseen_sentences_is_reported_and_without_one_the_weights_stay():
    system = TranslationSystem(trained()).tune(*zip(*fresh(), strict=True))
    assert f"were not fitted to is {system.tuning_gain:+.2f} ±" in system.project[TUNING].verdict(
        system.project
    )
    before, sources = system.weights, [source for source, _ in fresh()]
    system.tune(sources, system.translate(sources))
    assert system.weights == before and system.tuning_gain == 0
    assert (
        system.project[TUNING].verdict(system.project).startswith("The weights stay: there is no clear gain")
    )


def test_both_methods_runs_are_kept_and_saved_exactly(tmp_path):
    project = drain(
        tune_project(tuned().with_input(TUNING_SETTINGS, replace(OCH, rounds=1, candidates=20, restarts=0)))
    )
    drain(save_project(project, tmp_path / "p.alignment"))
    opened = drain(open_project(tmp_path / "p.alignment"))[TUNING]
    for is_plain, run in ((True, project[TUNING].run), (False, tuned()[TUNING].run)):
        again = opened.by(is_plain).run
        assert np.array_equal(again.pool.features, run.pool.features) and again.refinements == run.refinements
        assert again.rounds[1].ascent == run.rounds[1].ascent
    assert opened.by(False).validation(tuned()).gain > 0 and opened.validation(project) is None


def test_a_run_of_another_system_is_not_carried_over():
    changed = tuned().with_input(EXCLUDED, tuple(range(200)))
    unexplained = changed.with_built(Built(TUNING, tuned()[TUNING], None))
    assert [len(drain(each.build(TUNING))[TUNING].run.rounds) for each in (changed, unexplained)] == [1, 1]


def test_a_stored_run_on_training_pairs_goes_on_without_them():
    corpus = trained().corpus
    project = replace(tuned(), corpus=set_of([*pairs_of(corpus), fresh()[0]]))
    _, tuning = drain(resume(project, project[TUNING]))
    assert len(tuning.run.pool) == 15 and len(tuning.run.rounds) == len(tuned()[TUNING].run.rounds)


def test_the_first_releases_settings_get_a_switch_for_each_refinement():
    project = drain(open_project(RELEASED / "1.alignment"))
    assert (project[TUNING_SETTINGS], project[IMPORTED_SETTINGS]) == (CAUTIOUS, THOROUGH)
    assert project[TUNING].by(is_plain=False).run.rounds[1].ascent.searches


def test_an_imported_list_keeps_its_run_under_another_metric(tmp_path):
    nbest, reference = write_lists(tmp_path)
    project = drain(
        trained().with_input(IMPORTED, drain(import_lists(nbest, [reference]))).build(IMPORTED_TUNING)
    )
    tuner, tuning = drain(resume(project, project[IMPORTED_TUNING]))
    run = drain(tuner.next_round(tuning.run, tuning.weights(project)))
    project = project.with_built(project.built(IMPORTED_TUNING, replace(tuning, run=run)))
    again = drain(project.with_input(METRIC, Metric.TER).build(IMPORTED_TUNING))[IMPORTED_TUNING].run
    assert (
        again.pool.metric is Metric.TER
        and again.rounds[1].score == again.pool.at(run.rounds[1].weights).score
    )
