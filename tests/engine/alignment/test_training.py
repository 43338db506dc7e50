from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from explorer.engine.alignment import history, memory
from explorer.engine.alignment.compiled.blocks import CellValues
from explorer.engine.alignment.compiled.hmm import Trellis
from explorer.engine.alignment.explanation import accuracy_by_iteration, arithmetic, contributors
from explorer.engine.alignment.lexicon import probabilities_of
from explorer.engine.alignment.links.corrections import Correction, Gold
from explorer.engine.alignment.links.evaluation import accuracy_at, evaluate
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.models.jumps import WIDTHS
from explorer.engine.alignment.models.refinements.refined_em import refined_em
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.settings import MAX_LENGTH, AlignmentSettings, Direction
from explorer.engine.alignment.training import LITTLE_EVIDENCE, introduced, link_pairs, train
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark, drain
from explorer.engine.switches import switched_on
from explorer.formats.alignment_exports import lexicon_lines
from explorer.formats.links.reading import read_links
from explorer.formats.text import read_lines
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.file import open_project
from tests.engine.alignment.reference import HOUSES, TEXTBOOK, bitext_of, sample_pairs, trained
from tests.shared_data import DATA, needs_data

DEFAULT = AlignmentSettings()
PAIRS = sample_pairs()


@pytest.fixture(scope="module")
def sample():
    return trained(PAIRS, DEFAULT)


def apply(model, bitext):
    model, bitext = introduced(model, bitext)
    return link_pairs(SecondPass(model), bitext)


def same(a, b):
    return all(
        np.array_equal(x, y)
        for x, y in [
            (a.probabilities, b.probabilities),
            (a.candidates.cells, b.candidates.cells),
            (a.forward.cells, b.forward.cells),
            (a.reverse.cells, b.reverse.cells),
            (a.scores, b.scores),
        ]
    )


def test_a_corpus_typed_at_the_board_aligns_under_the_defaults():
    assert list(trained(TEXTBOOK, DEFAULT)[1].links()) == [[(0, 0), (1, 1)]] * 3
    links = trained(HOUSES, DEFAULT)[1].links()
    assert links[1] == links[3] == [(0, 0), (1, 2), (2, 1)]


@pytest.mark.parametrize("length", [2, 4, 7, 12])
@pytest.mark.parametrize("others", [[], HOUSES])
def test_words_that_always_come_together_are_linked_in_order(length, others):
    pair = " ".join(f"w{n}" for n in range(length)), " ".join(chr(0x430 + n) for n in range(length))
    diagonal = [(n, n) for n in range(length + 1)]
    assert trained([pair] * 500 + others, DEFAULT)[1].links()[0] == diagonal[:-1]
    numbered = [(f"{pair[0]} {n}", f"{pair[1]} {n}") for n in range(500)]
    assert trained(numbered + others, DEFAULT)[1].links()[0] == diagonal


@pytest.mark.parametrize("pairs", [[("the black cat sleeps here .", "le chat dort ici .")], PAIRS[:20]])
def test_many_copies_align_like_one(pairs):
    assert list(trained(pairs * 200, DEFAULT)[1].links()) == list(trained(pairs, DEFAULT)[1].links()) * 200


def test_thinning_copies_keeps_their_proportions():
    model = trained([("a", "x")] * 90 + [("a", "y")] * 10, DEFAULT)[1].model
    assert model.words[1].frequencies.tolist() == [9, 1]


@pytest.mark.parametrize("settings", [DEFAULT, AlignmentSettings.textbook("ibm2")])
def test_an_excluded_pair_teaches_nothing_and_is_aligned_like_new_text(settings):
    secret = "the housekeeper okonkwo", "la gouvernante okonkwo"
    alone = trained(PAIRS[:100], settings)[1]
    bitext, earlier = trained([secret, *PAIRS[:100]], settings)
    alignment = drain(train(bitext, settings, earlier=earlier, excluded=[0]))
    assert alignment.perplexity == pytest.approx(alone.perplexity, rel=1e-3)
    assert (0, 0) in alignment.links()[0]
    assert not any("okonkwo" in line for line in lexicon_lines(alignment.model))

    kept = alignment.model.without_unseen_words()
    assert [set(v.words) for v in kept.vocabularies] == [set(v.words) for v in alone.model.vocabularies]
    assert drain(apply(kept, bitext)).probabilities == pytest.approx(alignment.probabilities, abs=1e-5)
    with pytest.raises(InputError, match="every pair is excluded"):
        trained([secret], settings, excluded=[0])


def test_a_long_pair_alone_in_its_block_gets_the_numbers_that_it_gets_among_others(sample):
    long = [" ".join(pair[side] for pair in PAIRS[:9]) for side in (0, 1)]
    found = [drain(apply(sample[1].model, bitext_of([long] * copies))) for copies in (1, 2, 5, 17)]
    for each in found[1:]:
        assert np.array_equal(each.probabilities, np.tile(found[0].probabilities, len(each.used)))


def test_the_trellis_of_a_longest_pair_takes_one_lane():
    offsets = np.array([0, MAX_LENGTH])
    trellis = Trellis.of(CellValues(None, None, offsets**2, offsets, offsets, True))
    assert trellis.alpha.size < 1.1 * MAX_LENGTH**2


def test_the_likeliest_jump_is_one_ahead():
    jumps = trained(HOUSES, DEFAULT)[1].model.estimates[Direction.FORWARD].distortion
    assert WIDTHS[jumps[1:].sum(axis=0).argmax()] == 1


def test_the_number_of_threads_changes_nothing(monkeypatch):
    monkeypatch.setattr(memory, "_FEWEST_CELLS", 1)
    assert same(*(trained(PAIRS[:14], DEFAULT, threads=threads)[1] for threads in (1, 5)))


def test_the_size_of_the_blocks_changes_only_rounding(monkeypatch):
    whole = trained(PAIRS[:20], DEFAULT)[1]
    monkeypatch.setattr(memory, "_FEWEST_CELLS", 1)
    assert trained(PAIRS[:20], DEFAULT)[1].scores == pytest.approx(whole.scores, abs=2e-3)


def test_going_on_equals_starting_again():
    bitext, earlier = trained(PAIRS[:200], DEFAULT)
    longer = replace(DEFAULT, iterations=DEFAULT.iterations + 1)
    resumed, afresh = drain(train(bitext, longer, earlier=earlier)), drain(train(bitext, longer))
    assert same(resumed, afresh)
    assert np.array_equal(resumed.perplexity, afresh.perplexity)
    assert [resumed.settings.label(k) for k in (0, 1, 7)] == [
        "Start",
        "Our word model, 1 of 3",
        "Our jump model, 4 of 4",
    ]
    other = drain(train(bitext, replace(longer, null=False), earlier=earlier))
    assert same(other, drain(train(bitext, other.settings)))


@pytest.mark.parametrize("settings", [DEFAULT, AlignmentSettings.textbook("ibm2", 2)])
@pytest.mark.parametrize("budget", [0, history.BUDGET])
def test_every_iteration_is_exact_whatever_fits_in_memory(monkeypatch, settings, budget):
    monkeypatch.setattr(history, "BUDGET", budget)
    corrections = (Correction(1, ((0, 1), (1, 0))),)
    bitext, alignment = trained(PAIRS[:25], settings, excluded=[0], corrections=corrections)
    kept = bitext.select(np.arange(1, 25))
    kept = bitext_of([(" ".join(kept.source.words(n)), " ".join(kept.target.words(n))) for n in range(24)])
    plain = refined_em(kept, settings, [replace(corrections[0], pair=0)])
    of_the_pair = drain(alignment.models.about(1))
    assert alignment.models[-1] is alignment.model
    for k in reversed(range(settings.total_iterations)):
        for model in (alignment.models[k], of_the_pair[k]):
            found = posteriors(model, bitext, 1, alignment.models.constraint_on(1))
            for d in Direction:
                np.testing.assert_allclose(found.steps[d].t, plain[d][k].e_steps[0].t, rtol=2e-3, atol=1e-7)


def test_a_history_that_does_not_fit_keeps_only_the_counts_of_a_pair_and_its_neighbours(monkeypatch):
    monkeypatch.setattr(history, "BUDGET", 0)
    models = trained(PAIRS[:100], AlignmentSettings.textbook())[1].models
    whole, excerpt = models[2], drain(models.about(3))[2]
    assert len(excerpt.estimates[0].tables[0]) < len(whole.estimates[0].tables[0]) / 2
    assert not any(list(models.about(pair)) for pair in (3, 2, 4))  # No work is left to report.
    assert list(models.about(99))


def test_a_lengthened_history_adds_nothing_to_the_original():
    models = trained(HOUSES, AlignmentSettings.textbook("ibm1", 2))[1].models
    drain(models.about(0))
    longer = models.lengthened(5)
    assert len(drain(longer.about(0))) == len(drain(longer.perplexity())) == 6
    assert {*models._kept} == {*models.perplexities} == {*models._excerpts[0][1]} == {0, 1, 2}


def test_training_again_with_nothing_changed_changes_nothing():
    settings = AlignmentSettings.textbook("ibm2")
    bitext, earlier = trained(PAIRS[:50], settings)
    again = drain(train(bitext, settings, earlier=earlier, corrections=(Correction(0, ((0, 1),)),)))
    assert same(again, earlier)


def test_no_smoothing_leaves_teaching_and_one_to_many_links_on():
    assert switched_on(replace(DEFAULT, smoothing=False)) == {
        *("agreement", "one_to_many", "constraints", "teaching", "evidence")
    }


def test_only_evidence_from_outside_a_pair_makes_its_links_sure():
    pair = "we saw okonkwo near that bridge", "près du pont nous vîmes okonkwo"
    said = []
    alone = drain(train(bitext_of([pair]), DEFAULT), said.append)
    assert np.delete(alone.matrix(0, (6, 6)), 2, axis=0).max() < 0.5
    assert Remark(LITTLE_EVIDENCE) in said

    strange = "qqa qqb qqc qqd", "zzw zzx zzy zzz"
    bitext, said = bitext_of([strange, ("the house", "la maison"), *PAIRS[:600]]), []
    among_many = drain(train(bitext, DEFAULT), said.append)
    assert among_many.matrix(0, (4, 4)).max() < 0.5 and among_many.matrix(1, (2, 2))[0, 0] > 0.8
    assert Remark(LITTLE_EVIDENCE) not in said
    assert list(among_many.links()) == list(drain(train(bitext, replace(DEFAULT, evidence=False))).links())


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_project_has_every_iteration(version):
    project = drain(open_project(Path(__file__).parents[2] / "project" / "released" / f"{version}.alignment"))
    stored, bitext = project[ALIGNMENT], project.corpus.bitext
    models = replace(stored, bitext=bitext).models
    for k in range(1, len(models)):
        cell = arithmetic(posteriors(models[k - 1], bitext, 0, models.constraint_on(0)), models[k], (0, 0), 0)
        words = int(bitext.source[0][0]), int(bitext.target[0][0])
        given = sum(count for _, count in drain(contributors(models, words, k, Direction.FORWARD)))
        assert given == pytest.approx(cell.count, abs=0.02)
    compared = slice(3) if version == 1 else slice(-1)  # Version 1's HMM had another prior.
    assert drain(models.perplexity())[compared] == pytest.approx(stored.perplexity[compared])


def test_unusable_pairs_keep_their_rows_and_teach_nothing():
    alone = trained(HOUSES, DEFAULT)[1]
    mixed = trained([*HOUSES[:2], ("", "la"), ("the " * (MAX_LENGTH + 1), "rien"), *HOUSES[2:]], DEFAULT)[1]
    assert mixed.used.tolist() == [True, True, False, False, True, True, True, True]
    assert list(mixed.links()) == [*list(alone.links())[:2], [], [], *list(alone.links())[2:]]
    assert mixed.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
    with pytest.raises(InputError, match="Pair 1 is not aligned"):
        posteriors(alone.model, bitext_of([("", "la")]), 0)
    with pytest.raises(InputError, match="nothing to align"):
        trained([("", "la")], DEFAULT)


@pytest.mark.parametrize(
    "settings", [DEFAULT, replace(DEFAULT, null=False), AlignmentSettings.textbook("hmm", 2)]
)
@pytest.mark.parametrize(
    "pair", [("a", "b"), ("x " * 150, "x " * 140), ("a", "b c " * 500), ("a b " * 500, "c")]
)
def test_extreme_pairs_give_finite_numbers(settings, pair):
    alignment = trained([pair], settings)[1]
    assert np.isfinite(alignment.perplexity).all()
    assert ((alignment.probabilities > 0) & (alignment.probabilities < 1.001)).all()
    assert 0 <= alignment.scores[0] <= 1


def test_a_kept_model_gives_the_same_links_whatever_else_is_in_the_text(sample):
    alignment = sample[1]
    again = drain(apply(alignment.model, bitext_of([("zzz yyy", "qqq"), *PAIRS[50:10:-1]])))
    assert list(again.links())[1:] == list(alignment.links().select(np.arange(50, 10, -1)))
    assert np.array_equal(again.scores[1:], alignment.scores[50:10:-1])


def test_unknown_words_are_linked_by_their_spelling_and_their_stems(sample):
    model = sample[1].model
    new = [
        ("the okonkwo report", "le rapport okonkwo"),
        ("housework governmental", "gouvernemental maisonnette"),
    ]
    links = drain(apply(model, bitext_of(new))).links()
    assert links[0] == [(0, 0), (1, 2), (2, 1)]
    assert (1, 0) in links[1]


def test_smoothed_probabilities_sum_to_about_one_at_most(sample):
    bitext, alignment = sample
    everything = np.arange(len(bitext.target.vocabulary), dtype=np.int32)
    for model in alignment.models:
        sums = [
            probabilities_of(model, Direction.FORWARD, word, everything).sum() for word in range(0, 400, 40)
        ]
        assert 0.2 < min(sums) <= max(sums) < 1.1


def test_scores_find_mistranslated_and_untranslated_pairs():
    pairs = list(PAIRS)
    wrong = range(0, len(pairs) - 7, 25)
    for n in wrong:
        pairs[n] = pairs[n][0], PAIRS[n + 7][1]
    pairs[1] = (max((source for source, _ in PAIRS), key=len),) * 2
    scores = trained(pairs, DEFAULT)[1].scores
    assert scores[1] == 0
    assert np.isin(wrong, np.argsort(scores)[: 2 * len(wrong)]).mean() > 0.8


def test_accuracy_by_iteration_ends_at_that_of_the_links():
    _, alignment = trained([*HOUSES, ("", "rien")], DEFAULT)
    sure = Links.of([[], [(0, 0), (1, 2), (2, 1)], [(0, 0), (1, 0)]])
    gold = Gold(np.array([6, 1, 4]), sure, sure)
    history_ = drain(accuracy_by_iteration(alignment.models, gold, 0.35))
    assert (
        history_[-1] == accuracy_at(alignment, gold, 0.35) == evaluate(alignment.links(threshold=0.35), gold)
    )
    assert history_[0].aer > history_[-1].aer == pytest.approx(0.2)


@needs_data
@pytest.mark.parametrize(("language", "most"), [("cs", 0.16), ("ro", 0.33)])
def test_the_error_rate_on_gold_text_alone(language, most):
    folder = DATA / "gold" / f"en-{language}"
    sides = ([line.lower() for line in read_lines(folder / f"gold.{code}")] for code in ("en", language))
    alignment = trained(list(zip(*sides, strict=True)), DEFAULT)[1]
    assert evaluate(alignment.links(), drain(read_links(folder / "gold.links")).gold()).aer < most


def test_the_likelihood_of_a_longest_pair_does_not_overflow():
    _, alignment = trained([("a " * MAX_LENGTH, "x " * MAX_LENGTH)], AlignmentSettings.textbook("ibm1"))
    assert alignment.perplexity == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("settings", [DEFAULT, AlignmentSettings.textbook("ibm2")])
def test_extreme_shapes_give_finite_numbers(settings):
    words = " ".join(f"word{n}" for n in range(MAX_LENGTH))
    extremes = [("the " * MAX_LENGTH, "le " * MAX_LENGTH), (words, words), (words, "le"), ("the", words)]
    _, alignment = trained(PAIRS[:100] + extremes, replace(settings, iterations=1))
    assert np.isfinite(alignment.perplexity).all() and alignment.perplexity.min() > 1
    assert np.isfinite(alignment.scores).all() and np.isfinite(alignment.probabilities).all()
