from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.decoding.explanation import steering
from explorer.engine.decoding.explanation.diagnosis import diagnose
from explorer.engine.decoding.story import Step, Story, tell
from explorer.engine.errors import InputError
from tests.engine.decoding.toys import french, random_decoder

DECODER = french()
ONE_START = replace(DECODER, off=frozenset({"several starts"}))


def told(story):
    return [(step.kind, step.description) for step in story.steps[1:]]


def last(line):
    return tell(DECODER, line).last


def afresh(step):
    """Starts a story where a step ends, so that the search has no step of the user's to uphold."""
    return Step(DECODER, step.hypothesis, "gloss", "")


def continued(step):
    return steering.continued(Story(step))


@pytest.mark.parametrize(
    ("line", "gloss", "mutations"),
    [
        ("the car", "le voiture", [("retranslate", "le → la")]),
        ("parliament wants", "parlement veut", [("insert", "+ le")]),
        ("the dog wants to try", "le chien veut à essayer", [("delete", "− à")]),
        ("red car", "rouge voiture", [("swap", "rouge ↔ voiture")]),
        ("hot dog", "chaud chien", [("merge", "chaud · chien → saucisse")]),
    ],
)
def test_each_mutation_is_found_by_its_score(line, gloss, mutations):
    assert told(tell(DECODER, line, gloss))[:1] == mutations


def test_a_phrase_splits_where_its_parts_score_higher():
    story = tell(replace(ONE_START, weights={"phrases": 9, "distortion": 9}), "hot dog")
    assert (story.steps[0].text, told(story)[0]) == ("saucisse", ("split", "saucisse → chaud · chien"))


def test_the_gloss_ignores_the_language_model_and_copies_unknown_words():
    gloss = tell(DECODER, "the red car Zoë").steps[0]
    assert (gloss.kind, gloss.text) == ("gloss", "le rouge voiture Zoë")
    assert gloss.hypothesis.segments[-1].origin.kind == "copy"


def test_steps_account_for_the_score_and_say_why_rivals_lost():
    story = tell(DECODER, "the red car")
    assert story.translation == "la voiture rouge"
    assert [word.source for word in story.steps[-1].hypothesis.words] == [(0,), (2,), (1,)]
    assert sum(step.gain for step in story.steps) == pytest.approx(story.steps[-1].score)
    for step in story.steps[1:]:
        assert step.rejected
        assert all(rival.gain <= step.gain and rival.text != step.text for rival in step.rejected)
    assert "lowers the score" in story.rejected[0].reason
    assert "language model" in story.rejected[0].reason


def test_the_search_goes_on_around_a_losing_mutation():
    story = tell(DECODER, "the red car")
    choices = steering.alternatives(story.last, 1)
    assert [step.gain for step in choices] == sorted((step.gain for step in choices), reverse=True)
    (wagon,) = (step for step in choices if step.text == "la wagon rouge")
    assert wagon.gain < 0
    assert Story(wagon).translation == "la wagon rouge"
    assert "wagon" in continued(wagon).translation

    locked = steering.lock(afresh(wagon), 1)
    assert "wagon" in continued(locked).translation
    with pytest.raises(InputError, match="locked"):
        steering.delete(locked, 1)
    unlocked = steering.lock(locked, 1, False)
    assert continued(unlocked).translation == "la voiture rouge"


@pytest.mark.parametrize(
    ("line", "steer", "text"),
    [
        ("parliament wants", lambda s: steering.delete(s, 0), "parlement veut"),
        ("the red car", lambda s: steering.move(s, 2, 1), "rouge voiture"),
        ("the red car", lambda s: steering.insert(s, 3, "le"), "rouge le"),
    ],
)
def test_the_search_undoes_no_deletion_move_or_insertion(line, steer, text):
    story = tell(DECODER, line)
    later = continued(steer(story.last))
    assert text in later.translation
    assert story.translation not in [step.text for step in later.steps[len(story.steps) :]]


def test_the_search_still_mends_what_the_user_left_alone():
    gloss = tell(DECODER, "the red car").steps[0]
    chosen = next(s for s in steering.alternatives(gloss, 2) if s.text == "le rouge wagon")
    later = continued(chosen)
    assert "wagon" in later.translation and later.steps[-1].score > chosen.score


def test_moving_inserting_and_deleting():
    start = last("the red car")
    assert steering.move(start, 0, 2).text == "voiture rouge la"
    assert steering.move(start, 2, 0).text == "rouge la voiture"
    inserted = steering.insert(start, 1, "Très belle")
    assert (inserted.text, inserted.changed, inserted.by_user) == ("la très belle voiture rouge", (1,), True)
    assert steering.delete(inserted, 1).gain == pytest.approx(-inserted.gain)
    with pytest.raises(InputError, match="no way to leave “red” out"):
        steering.delete(start, 2)


def test_locking_one_insertion_leaves_its_twin_free():
    first = steering.insert(last("the red car"), 1, "le")
    second = steering.insert(first, 4, "le")
    locked = steering.lock(afresh(second), 4)
    assert continued(locked).translation == "la voiture rouge le"


@pytest.mark.parametrize(
    ("wanted", "verdict", "words"),
    [
        ("La voiture rouge", "same", "was found"),
        ("la voiture bleue", "unreachable", "“bleue”"),
        ("la voiture", "unreachable", "Nothing in it translates “red”"),
        ("la voiture rouge rouge", "unreachable", "No source word is left for “rouge”"),
        ("", "unreachable", "cannot leave out"),
        ("la wagon rouge", "lower", "language model"),
    ],
)
def test_diagnosis(wanted, verdict, words):
    diagnosis = diagnose(tell(DECODER, "the red car"), wanted)
    assert diagnosis.verdict == verdict
    assert words in diagnosis.explanation


def test_a_search_that_cannot_swap_misses_the_better_order():
    decoder = replace(DECODER, off=frozenset({"swap"}))
    diagnosis = diagnose(tell(decoder, "the red car"), "la voiture rouge")
    assert diagnosis.verdict == "missed"
    assert told(diagnosis.story) == [("retranslate", "le → la"), ("swap", "rouge ↔ voiture")]


@given(st.integers(0, 10_000), st.integers(1, 6), st.data())
def test_whatever_the_search_visits_can_be_reached_again(seed, length, data):
    decoder, line = random_decoder(seed, length)
    story = tell(decoder, line)
    wanted = data.draw(st.sampled_from([*story.steps, *story.rejected]))
    diagnosis = diagnose(story, wanted.text)
    reached = diagnosis.story.steps[-1]
    assert reached.text == wanted.text
    assert reached.score == pytest.approx(story.steps[-1].score + sum(diagnosis.gains.values()))
    if all(segment.words for segment in wanted.hypothesis.segments):
        assert reached.score >= wanted.score - 1e-6
