from dataclasses import replace
from math import log

import pytest

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.corpus.corpus import tokenize_side
from explorer.engine.decoding.greedy_search import GreedySearch
from explorer.engine.decoding.story import tell
from explorer.engine.errors import InputError
from explorer.engine.language_model.model import UNMEASURED_ENTROPY
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS, EXCLUDED
from explorer.project.file import open_project, save_project
from explorer.project.state import Project, Status
from explorer.project.translation import (
    IBM1_WORDS,
    SYSTEM,
    TRANSLATOR,
    TRANSLATORS,
    WEIGHTS,
    decoder_of,
    table_of,
    weights_of,
)
from explorer.project.translation.language_model import (
    CASING,
    LANGUAGE_MODEL,
    LM_TEXT,
    READY_MODEL,
    read_lm_text,
)

PAIRS = [
    ("das Haus", "the house"),
    ("das Buch", "the book"),
    ("ein Buch", "a book"),
    ("ein Tisch", "a table"),
]


@pytest.fixture
def project(corpus_of):
    return Project(corpus_of(*PAIRS))


def translated(project, line):
    return drain(decoder_of(drain(project.build(TRANSLATOR))).translate([line]))[0]


@pytest.mark.parametrize("system", ["phrases", "ibm1", "ibm2"])
def test_a_saved_system_translates_as_before_without_training(project, tmp_path, system):
    project = drain(project.with_input(SYSTEM, system).build(TRANSLATOR))
    project = project.with_input(WEIGHTS, {system: {"distortion": 0.75}})
    drain(save_project(project, tmp_path / "saved"))
    opened = drain(open_project(tmp_path / "saved"))
    assert all(stage.derived for stage in opened.to_build(TRANSLATOR))
    before, after = (
        tell(decoder_of(drain(p.build(TRANSLATOR))), "ein Haus").steps[-1] for p in (project, opened)
    )
    assert (after.text, after.score) == ("a house", before.score)


def test_each_system_keeps_its_own_weights(project):
    project = drain(project.build(TRANSLATOR, TRANSLATORS["ibm1"]))
    project = project.with_input(WEIGHTS, {"ibm1": {"words": 9.0}})
    assert weights_of(project, "ibm1")["words"] == 9 != weights_of(project)["words"]
    assert project.status(TRANSLATOR) is Status.READY


@pytest.mark.parametrize("system", ["phrases", "ibm1"])
def test_an_excluded_pair_teaches_no_translation(project, system):
    project = project.with_input(SYSTEM, system)
    assert translated(project, "das Tisch") == "the table"
    assert translated(project.with_input(EXCLUDED, (3,)), "das Tisch") == "the Tisch"


@pytest.mark.parametrize("more", [[], ["a house"]])
def test_what_is_learnt_is_as_if_an_excluded_pair_had_never_been_there(corpus_of, more):
    stages, secret = (LANGUAGE_MODEL, CASING, IBM1_WORDS), ("das Geheimnis", "the Secret Book")
    whole, clean = Project(corpus_of(*PAIRS[:2], secret, *PAIRS[2:])), Project(corpus_of(*PAIRS))
    if more:
        text = drain(tokenize_side(more, clean.corpus.target.tokenizer))
        whole, clean = (each.with_input(LM_TEXT, text) for each in (whole, clean))
    excluded = drain(whole.build(*stages)).with_input(EXCLUDED, (2,))
    assert {excluded.status(stage) for stage in stages} == {Status.OUT_OF_DATE}

    def learnt(project):
        project = drain(project.build(*stages))
        model, casing, table = (project[stage] for stage in stages)
        vocabularies = [each.words for each in (model.vocabulary, table.source, table.target)]
        return vocabularies, model.log_probabilities.tolist(), casing.words, casing.pairs

    assert learnt(excluded) == learnt(clean)


def test_with_every_pair_excluded_the_language_model_knows_no_word(project):
    project = drain(project.with_input(EXCLUDED, (0, 1, 2, 3)).build(LANGUAGE_MODEL, CASING))
    assert project[LANGUAGE_MODEL].vocabulary.words == []


def test_more_text_that_moses_escaped_has_the_corpus_s_words(project, tmp_path):
    (tmp_path / "more").write_text("the house &apos;s table\n", "utf-8")
    more = drain(read_lm_text(project.corpus, [tmp_path / "more"]))
    assert more.tokens.words(0) == ["the", "house", "'s", "table"]


def test_another_tool_s_model_has_its_entropy_estimated(project, corpus_of):
    # Each sentence is one of 20 words, all as likely, and then its end.
    model = drain(
        Project(corpus_of(*[("x", word) for word in "abcdefghijklmnopqrst"] * 200)).build(LANGUAGE_MODEL)
    )
    foreign = replace(model[LANGUAGE_MODEL], entropy=UNMEASURED_ENTROPY)
    built = drain(project.with_input(READY_MODEL, foreign).build(LANGUAGE_MODEL))
    assert built[LANGUAGE_MODEL].entropy == pytest.approx(log(20) / 2, abs=0.05)


def test_more_text_teaches_word_order_and_capitals(project):
    more = drain(
        tokenize_side(["one House a"] * 3 + ["House a", "House a ."] * 40, project.corpus.target.tokenizer)
    )
    project = project.with_input(WEIGHTS, {"phrases": {"language_model": 5}})
    assert translated(project.with_input(LM_TEXT, more), "ein Haus") == "House a"


def test_an_option_knows_its_row_and_has_discounted_counts(project):
    project = drain(project.build(TRANSLATOR))
    option = tell(decoder_of(project), "Buch").steps[0].hypothesis.segments[0]
    assert table_of(project, "phrases").words(option.origin.entry) == (["buch"], ["book"])
    assert option.features["phrase_target"] == pytest.approx(log((2 - 1) / 2))
    assert option.features["rarity"] == 1 / 2


def score_switches(decoder):
    return [s for s in decoder.refinements if s not in (*GreedySearch.switches, *decoder.translator.switches)]


def test_each_refinement_of_the_score_has_a_switch(project):
    project = drain(project.build(TRANSLATOR, TRANSLATORS["ibm1"]))

    def gains(*off):
        return tell(decoder_of(project, off=frozenset(off)), "Buch").steps[0].gains

    def changed_by(switch):
        return {name for name, gain in gains(switch.name).items() if gain != gains()[name]}

    assert {switch.name: changed_by(switch) for switch in score_switches(decoder_of(project))} == {
        "lexicalised reordering": {"monotone_previous", "monotone_next"},
        "doubtful pairs": {"rarity"},
        "source context": {"context_choice", "context_lead_in"},
        "word classes": {"word_classes"},
        "discounted counts": {"phrase_source", "phrase_target"},
        "likely options": set(),
    }
    assert gains("discounted counts")["phrase_target"] == pytest.approx(log(2 / 2))
    assert score_switches(decoder_of(project, "ibm1")) == []


def test_words_without_a_link_inside_their_phrase_are_counted(corpus_of):
    project = Project(corpus_of(("ja doch", "oh yes"))).with_input(
        CORRECTIONS, (Correction(0, ((0, 1),), ()),)
    )
    lattice = drain(project.build(TRANSLATOR))[TRANSLATOR].lattice("ja doch")
    options = [lattice.segment(n) for n in range(2, len(lattice))]
    loose = {(o.end, o.words): o.features.get("loose_words", 0) for o in options if o.origin.kind == "phrase"}
    assert loose == {(1, ("yes",)): 0, (2, ("yes",)): 1, (1, ("oh", "yes")): 1, (2, ("oh", "yes")): 2}


def test_orientations_are_smoothed_towards_those_of_the_phrases_and_of_the_table(project):
    project = drain(project.build(TRANSLATOR))
    lattice = project[TRANSLATOR].lattice("Buch")
    (option,) = (n for n in range(len(lattice)) if lattice.words_of(n) == ["book"])
    expected = 1 / 3
    for monotone in (12, 2, 2):  # Every sighting is monotone: the table's, the phrases', then the pair's.
        expected = (monotone + 2 * expected) / (monotone + 2)
    assert lattice.features[option, lattice.columns["monotone_next"]] == pytest.approx(
        log(expected), rel=1e-4
    )


def test_the_imported_system_asks_for_its_table(project):
    with pytest.raises(InputError, match="No phrase table has been imported"):
        translated(project.with_input(SYSTEM, "moses"), "Haus")
