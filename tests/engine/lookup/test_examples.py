"""The examples of Zhang and Bills, by the paper's method alone, on their own dictionary and text."""

import pytest

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.greedy_search import GreedySearch
from explorer.engine.decoding.story import tell
from explorer.engine.lookup.switches import BEYOND_THE_PAPER
from explorer.engine.steps import drain
from explorer.project.lessons.lookup_examples import EXAMPLES, examples_project
from explorer.project.translation import TRANSLATOR, decoder_of


@pytest.fixture(scope="module")
def decoder():
    return decoder_of(drain(drain(examples_project()).build(TRANSLATOR)))


@pytest.fixture
def story(decoder):
    examples = {example.title: example for example in EXAMPLES}
    return lambda title: tell(decoder, examples[title].sentence, examples[title].gloss)


def stages(rewrites):
    return {rewrite.stage: rewrite for rewrite in rewrites}


def test_chunking(story):
    told = story("Chunking")
    assert [(unit.text, unit.source) for unit in told.analysis.units] == [("someone else", (0, 1))]
    assert told.translation == "quelqu'un d'autre"
    assert "dictionary: someone else" in told.steps[0].hypothesis.segments[0].origin.description


def test_adjective_and_noun(story):
    told = story("Adjective and noun")
    words = stages(told.analysis.rewrites)["adjective-noun swap"].words
    assert [(word.text, word.source) for word in words] == [("organization", (1,)), ("useful", (0,))]
    assert told.translation == "organisation utile"


@pytest.mark.parametrize(
    ("title", "kind", "gloss", "mutated", "translation"),
    [
        ("Retranslation", "retranslate", "le élection durer", "le élection dernier", "l'élection dernier"),
        ("Insertion", "insert", "parlement est", "le parlement est", "le parlement est"),
        (
            "Deletion",
            "delete",
            "le président veut à essayer",
            "le président veut essayer",
            "le président veut essayer",
        ),
    ],
)
def test_the_search_finds_the_mutation_by_score(story, title, kind, gloss, mutated, translation):
    told = story(title)
    start, first = told.steps
    assert (start.text, first.kind, first.text) == (gloss, kind, mutated)
    assert first.score > start.score
    assert told.translation.lower() == translation


def test_without_the_language_model_nothing_calls_for_the_insertion(decoder):
    blind = Decoder(decoder.translator, {"language_model": 0.0}, decoder.off)
    assert [step.kind for step in tell(blind, "parliament is", "parlement est").steps] == ["gloss"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_runs_with_any_one_refinement_and_with_all(decoder, example):
    for off in (frozenset(), *(BEYOND_THE_PAPER - {name} for name in BEYOND_THE_PAPER)):
        assert tell(Decoder(decoder.translator, off=off), example.sentence, example.gloss).translation


def test_conjugation(story):
    told = story("Conjugation")
    assert told.steps[-1].text == "les hommes marcher"
    conjugation = stages(told.after)["conjugation"]
    assert conjugation.text == "les hommes marchent"
    assert "third person plural, to agree with hommes" in conjugation.note


def test_contraction_and_elision(story):
    told = story("Contraction (our sentence)")
    assert "de le" in told.steps[-1].text and "le élection" in told.steps[-1].text
    assert told.translation == "le fin du débat sur l'élection"
    assert [word.source for word in told.after[-1].words if word.text == "du"] == [(2, 3)]


def test_duplicates(sample):
    told = tell(
        decoder_of(sample, off=frozenset({"delete", "rephrase", "retranslate"})),
        "We need some bread.",
        "nous avoir besoin de de le pain .",
    )
    assert stages(told.after)["duplicates"].text == "nous avons besoin de pain ."


def test_the_papers_method_switches_off_only_switches_that_exist(decoder):
    names = {switch.name for switch in (*GreedySearch.switches, *decoder.translator.switches)}
    assert names > BEYOND_THE_PAPER
    assert {kind.name for kind in GreedySearch.switches} - BEYOND_THE_PAPER == {
        "retranslate",
        "insert",
        "delete",
    }
