import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.engine.decoding.explanation.steering import alternatives
from explorer.engine.decoding.story import tell
from explorer.engine.steps import drain
from explorer.project.file import open_project, save_project
from explorer.project.place import PLACE
from explorer.project.translation import WEIGHTS, decoder_of
from explorer.project.translation.steering import (
    STEERING,
    TYPED,
    Intervention,
    KeptSegment,
    Steering,
    intervention_of,
    replayed,
)
from tests.ui.driver import cells, click_row, type_into

PICTURE = "Sentence and translation"
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def sentence():
    return "the zebu is small"


def words(user):
    return user.translation.lower().split()


def test_a_losing_alternative_is_applied_and_outlasts_the_search(user):
    own = user.translation
    user.word("small")
    assert cells(user["Alternatives"])[0][3].startswith("−")
    click_row(user["Alternatives"], 0)
    user.press("Apply")
    assert user.translation != own and user["About this story"].text().startswith("Steered: −")
    chosen = user.state.frame.segments[user.state.selected].words
    user.press("Continue the search")
    assert chosen in [segment.words for segment in user.state.frame.segments] and user.translation != own
    user.press("Start again")
    assert user.translation == own and not user.sees("Start again")


def test_a_locked_word_survives_the_search(user):
    user.word("small")
    click_row(user["Alternatives"], 0)
    user.key("Alternatives", Qt.Key.Key_Return)
    chosen = user.state.frame.segments[user.state.selected].words
    user.key(PICTURE, Qt.Key.Key_L)
    user.press("Delete")
    assert "locked" in user.notices[-1]
    user.press("Continue the search")
    assert [segment.words for segment in user.state.frame.segments if segment.locked] == [chosen]


def test_a_word_is_dragged_to_the_end(user):
    picture, left = user[PICTURE], Qt.MouseButton.LeftButton
    end = picture.centre_of(len(user.state.frame.segments) - 1)
    QTest.mousePress(picture, left, pos=user.centre_of("zébu"))
    QTest.mouseMove(picture, end)
    picture.grab()
    QTest.mouseRelease(picture, left, pos=end)
    user.wait()
    assert words(user)[-1] == "zébu"


def test_keys_move_delete_and_undo(user):
    own = words(user)
    user.word("zébu")
    user.key(PICTURE, Qt.Key.Key_Left, CONTROL)
    assert words(user)[:2] == ["zébu", own[0]]
    user.key(PICTURE, Qt.Key.Key_Right)
    user.key(PICTURE, Qt.Key.Key_Delete)
    assert words(user) == own[1:]
    user.undo()
    user.undo()
    assert words(user) == own


def test_a_word_is_inserted_and_can_be_chosen_in_the_finished_sentence(user):
    user.word("zébu")
    type_into(user["Word to insert"], "bleu")
    user.press("After")
    assert words(user)[1:3] == ["zébu", "bleu"]
    user.workspace.transport.last.trigger()
    user.word("bleu")
    user.press("Delete")
    assert "bleu" not in words(user)


def test_steering_switches_and_sentences_are_saved(user, open_decoder, tmp_path):
    user.type("the zebu is small")
    user.word("zébu")
    user.key(PICTURE, Qt.Key.Key_Left, CONTROL)
    user.type("wapiti", "Word to insert")
    user.key(PICTURE, Qt.Key.Key_L)
    user.refine("Switch: Capitals")
    assert user.translation.startswith("wapiti zébu")
    user.press("Use for the project")
    drain(save_project(user.session.project.with_input(PLACE, user.session.place), tmp_path / "saved"))
    later = open_decoder(drain(open_project(tmp_path / "saved")))
    assert (later.translation, later.titles) == (user.translation, user.titles)
    assert later.session.project[TYPED] == ("the zebu is small",)
    assert [segment.words for segment in later.state.frame.segments if segment.locked] == [("wapiti",)]


def test_steering_outlasts_another_sentence_other_weights_and_another_system(user):
    user.word("zébu")
    user.press("Delete")
    steered = user.translation
    user.type("the dog")
    user.type("the zebu is small")
    assert user.translation == steered
    user.session.edit(WEIGHTS, {"phrases": {"distortion": 1.0}}, "Weigh")
    user.wait()
    assert "zébu" not in words(user) and user.state.scene.story.steps[-1].kind == "delete"
    user.pick("System", "IBM 1")
    assert user.state.scene.story.steps[-1].kind == "delete" and user.state.scene.passed_over == 0


def test_a_step_that_no_longer_applies_is_passed_over_and_counted(user):
    own = user.translation
    gone = Intervention(
        "retranslate", None, (KeptSegment((1,), ("zébu",), 0),), (KeptSegment((1,), ("yak",), 0),)
    )
    user.session.edit(STEERING, (Steering(user.state.request, (gone,)),), "Steer")
    user.wait()
    assert user.translation == own and "1 of your steps no longer applies" in user["About this story"].text()


def test_every_alternative_is_replayed_as_it_was_made(translating_project):
    story = tell(decoder_of(translating_project), "My sister wants a red car, and the zebu does not.")
    last = story.last
    steps = [step for n in range(len(last.hypothesis.options)) for step in alternatives(last, n)[::7]]
    assert len({step.kind for step in steps}) > 3
    for step in steps:
        again, _ = replayed(story, [intervention_of(step, None)])
        assert again.steps[-1].hypothesis.options == step.hypothesis.options


@pytest.mark.parametrize("sentence", ["wapiti yak"])
def test_rejected_insertions_say_where_they_would_go(user):
    insertions = [row[0] for row in cells(user["Rejected mutations"]) if row[1] == "insert"]
    places = {"(before “wapiti”)", "(before “yak”)", "(at the end)"}
    assert len(set(insertions)) == len(insertions) > 1
    assert {text[text.index("(") :] for text in insertions} <= places


def test_quick_keys_each_steer_the_story_that_the_last_one_left(user, slow_jobs):
    own = words(user)
    user.word("zébu")
    slow_jobs(0.05)
    for _ in range(len(user.state.frame.segments) - 1 - user.state.selected):
        QTest.keyClick(user[PICTURE], Qt.Key.Key_Right, CONTROL)
    QTest.keyClick(user[PICTURE], Qt.Key.Key_L)
    user.wait()
    assert words(user) == [own[0], *own[2:], "zébu"] and user.state.frame.segments[-1].locked


@pytest.mark.parametrize("act", ["Delete", "Apply", "Start again", "Continue the search"])
def test_nothing_is_steered_by_what_was_chosen_in_the_previous_sentence(user, slow_jobs, act):
    user.word("zébu")
    user.press("Move earlier")
    click_row(user["Alternatives"], 0)
    steering = user.session.project[STEERING]
    slow_jobs(0.05)
    user.session.go(sentence="the dog is small")
    user.press(act)
    assert user.session.project[STEERING] == steering and "chien" in words(user)


def test_stepping_and_turning_pages_change_nothing(user):
    inputs, edits = user.session.project.inputs, user.session.undo_stack.count()
    for page in ("Counts", "Sentences", "Story"):
        user.tab(page)
        for position in range(len(user.view.timeline.labels)):
            user.view.timeline.go(position)
            user.wait()
            user.view.slide().picture.grab()
    assert (user.session.project.inputs, user.session.undo_stack.count()) == (inputs, edits)


@pytest.mark.parametrize("sentence", ["My sister wants a red car."])
def test_a_rejected_mutation_takes_the_place_of_the_one_that_won(user):
    user.step(1)
    rival = cells(user["Rejected mutations"])[0][0]
    click_row(user["Rejected mutations"], 0)
    user.press("Apply")
    assert [step.description for step in user.state.scene.story.steps[1:]] == [rival]


def test_steering_survives_switching_a_mutation_off(user):
    user.word("zébu")
    user.press("Move earlier")
    user.refine(*(f"Switch: {kind}" for kind in ("Swap", "Merge", "Delete", "Insert")), "Rephrase")
    user.press("Continue the search")
    assert words(user)[0] == "zébu"


def test_a_wanted_translation_is_diagnosed(user):
    own = words(user)
    user.tab("Why not")
    user.type("le wapiti est petit", "Wanted translation")
    assert user["Verdict"].text() == "Out of the model's reach" and "wapiti" in user["Diagnosis"].text()

    wanted = " ".join([own[1], own[0], *own[2:]])
    user.type(wanted, "Wanted translation")
    assert user["Verdict"].text() == "Not the model's choice"
    assert sum(user["Yours against the decoder's"].bars.values()) < 0
    user.press("Show its story")
    assert words(user) == wanted.split()


@pytest.mark.parametrize("sentence", ["The old minister has not seen my black cow."])
def test_a_search_error_is_told_from_the_models(user):
    best, steps = user.translation, user.state.scene.story.steps
    assert steps[0].text != steps[-1].text  # Or there is nothing for the search to miss.
    kinds = "Retranslate", "Insert", "Delete", "Swap", "Merge", "Split"
    user.refine(*(f"Switch: {kind}" for kind in kinds), "Rephrase", "Several starts")
    user.tab("Why not")
    user.type(best, "Wanted translation")
    assert user["Verdict"].text() == "A search error"


def test_a_candidate_opens_with_its_story_and_why_it_loses(user):
    user.session.go(sentence="zebu okra", candidate="gombo zébu")
    user.wait()
    assert words(user) == ["gombo", "zébu"] and "lower" in user["Diagnosis"].text()
    user.press("Decoder's own")
    assert words(user) == ["zébu", "gombo"]


def test_a_word_leads_to_its_phrase_pair(user):
    user.word("zébu")
    user.press("Show in Phrases")
    assert (user.session.place.view, user.session.place.phrase) == ("Phrases", ("zebu", "zébu"))
