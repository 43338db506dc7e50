import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QScrollArea

from explorer.engine.decoding.story import tell
from explorer.engine.steps import drain
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, WEIGHTS, decoder_of
from explorer.project.translation.steering import TYPED
from explorer.project.tuning import DEVELOPMENT
from explorer.ui.decoder.frames import frames_of
from explorer.ui.decoder.picture import FOCUS
from explorer.ui.pictures.words import plain
from explorer.ui.window.exports import write_figure
from tests.ui.driver import cells, click_row, type_into, wait_until
from tests.ui.legibility import WORKSPACE, controls, illegible

SENTENCE = "My sister wants a red car."


@pytest.fixture
def sentence():
    return SENTENCE


def test_it_opens_on_a_development_sentence_with_a_story(open_decoder, translating_project):
    user = open_decoder(translating_project)
    assert user["Sentence to translate"].text() in user.session.project[DEVELOPMENT].source.lines
    assert len(user.titles) > 3 and user.translation and not user.state.scene.is_trained_on
    assert len(controls(user.view)) <= 10

    # Only a click that comes through the window puts a button under the mouse, and so clears the focus.
    lines, window = user.session.project[DEVELOPMENT].source.lines, user.workspace.windowHandle()
    following = lines[lines.index(user["Sentence to translate"].text()) + 1]
    user.tab("Sentences")
    click_row(user["Translated lines"], lines.index(following) - 1)
    button = user["Show its story"]
    QTest.mouseMove(window, point := button.mapTo(user.workspace, button.rect().center()))
    QTest.mouseClick(window, Qt.MouseButton.LeftButton, pos=point)
    user.wait()
    assert QApplication.focusWidget() is None
    QTest.keyClick(window, Qt.Key.Key_PageDown)
    user.wait()
    assert user["Sentence to translate"].text() == following


def test_a_training_sentence_says_that_it_is_one(open_decoder, translating_project):
    user = open_decoder(translating_project.with_input(DEVELOPMENT, None))
    assert "in the training text" in user["Remarks"].accessibleDescription()


def test_every_page_shows_a_long_sentence_whole(user):
    user.workspace.resize(*WORKSPACE)
    user.type("My sister wants a red car, and the old man does not want to buy the small house, " * 2)
    user.step(1)
    wait_until(lambda: not user["Sentence and translation"].is_gliding)
    assert not any(
        area.verticalScrollBar().maximum() for area in user.view.page.findChildren(QAbstractScrollArea)
    )
    for page in ("Story", "Counts", "Sentences"):
        user.tab(page)
        assert not illegible(user.view)


@pytest.mark.parametrize("sentence", ["dog"])
def test_a_typed_sentence_shows_the_gloss_and_each_mutation_with_its_gain(user):
    user.type(SENTENCE)
    story = tell(decoder_of(user.session.project), SENTENCE)
    assert user.translation == story.translation
    assert user.titles == [*(step.kind.title() for step in story.steps), "Capitals", "Translation"]

    user.step(1)
    step = story.steps[1]
    assert user["Score"].text() == f"+{step.gain:.2f}"
    assert sum(user["Gain by feature"].bars.values()) == pytest.approx(step.gain, abs=0.05)
    line = user.state.scene.frames[1].line
    assert "".join(span.text for span in line if not span.struck).split() == step.text.split()
    assert "".join(span.text for span in line if not span.bold).split() == story.steps[0].text.split()
    click_row(user["Rejected mutations"], 0)
    assert user["About the chosen mutation"].text() == step.rejected[0].reason
    user.tab("Sentences")
    assert cells(user["Translated lines"]) == [["1", SENTENCE, story.translation]]


def test_the_transport_bar_and_the_arrow_keys_step_through_it(user):
    user.first_step()
    assert user["Sentence and translation"].accessibleDescription().startswith("Gloss: ")
    user.press("Step forward")
    user.key("Story", Qt.Key.Key_Down)
    assert user.state.position == user.workspace.transport.slider.value() == 2


def test_it_translates_while_the_user_types(user):
    type_into(user["Sentence to translate"], "zebu")
    wait_until(lambda: user.translation.lower() == "zébu")


def test_weights_apply_at_once(user):
    before = user.translation
    user.session.edit(WEIGHTS, {"phrases": {"words": -20}}, "Shorten")
    user.wait()
    assert len(user.translation) < len(before)
    assert user.translation == tell(decoder_of(user.session.project), SENTENCE).translation


def test_a_switch_keeps_a_kind_of_mutation_or_a_rule_out_of_the_story(user):
    kind = user.titles[1]
    user.refine(f"Switch: {kind}", "Switch: Capitals")
    assert kind not in user.titles and user.translation.islower()
    assert not decoder_of(user.session.project).off
    user.press("Use for the project")
    assert decoder_of(user.session.project).off == {kind.lower(), "capitals"}
    user.undo()
    assert user.titles[1] == kind and not user.translation.islower()


@pytest.mark.parametrize("sentence", ["dog"])
def test_a_hundred_words_wrap_and_the_change_is_scrolled_into_sight(user, tmp_path):
    size = user.workspace.size()
    user.session.go(sentence=" and ".join([SENTENCE.rstrip(".")] * 25))
    user.wait()
    picture = user["Sentence and translation"]
    for position in (1, 12, 25):
        user.workspace.transport.slider.setValue(position)
        user.wait()
        assert picture.visibleRegion().contains(picture.centre_of(FOCUS))
    assert user.workspace.size() == size
    assert not any(area.horizontalScrollBar().maximum() for area in user.workspace.findChildren(QScrollArea))
    write_figure(user["Story"], tmp_path / "story.svg")
    assert "Translation" in (tmp_path / "story.svg").read_text("utf-8")  # It was scrolled out of sight.


@pytest.mark.parametrize("sentence", ["dog"])
def test_a_paragraph_is_told_sentence_by_sentence(user):
    user.type(f"I have 97 books. {SENTENCE}")
    assert "97" in user.translation and user.titles[0] == "Protect numbers and tags"
    user.key("Sentence of the paragraph", Qt.Key.Key_Up)
    assert user.translation == tell(decoder_of(user.session.project), SENTENCE).translation
    assert user["Sentence to translate"].text().startswith("I have 97")
    assert len(user.session.project[TYPED]) == 1


def test_cancelling_leaves_no_story_of_another_sentence(user):
    user.session.go(sentence="The dog.")
    user.session.cancel()
    assert "cancelled" in user["Caption"].text() and not user.state.scene
    user.session.moved.emit()  # as Resume does
    user.wait()
    assert user.translation == tell(decoder_of(user.session.project), "The dog.").translation


@pytest.mark.parametrize("sentence", ["<s> &amp; <b>x</b>", "\u200b", "שלום עולם", "x" * 500])
def test_odd_text_is_drawn_and_stays_text(user, sentence):
    for position in range(len(user.titles)):
        user.step(position)
        user.key("Sentence and translation", Qt.Key.Key_Right)
        user.workspace.grab()
    assert user.translation == tell(decoder_of(user.session.project), sentence).translation


@pytest.mark.parametrize("sentence", ["dog"])
def test_another_project_starts_afresh(user, corpus_of):
    user.type(SENTENCE)
    corpus = corpus_of(("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book"))
    user.session.open(drain(Project(corpus).build(TRANSLATOR)))
    user.session.go(view="Decoder")
    user.wait()
    assert user["Sentence to translate"].text() == user.session.place.sentence
    assert user.session.place.sentence in corpus.source.lines and not user.sees("The paper's examples")


def test_a_long_sentences_steps_show_each_change_among_its_neighbours(translating_project):
    line = "the dog and the cat and the man and the woman have 97 books and the zebu"
    frames = frames_of(tell(decoder_of(translating_project), line))
    assert plain(frames[0].line).split() == ["have", "97", "⟨number⟩", "books"]
