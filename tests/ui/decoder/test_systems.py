import json

import pytest

from explorer.engine.corpus.text import Text
from explorer.engine.decoding.story import tell
from explorer.engine.language_model.kneser_ney import estimate
from explorer.engine.steps import drain
from explorer.formats.moses.arpa import arpa_lines
from explorer.project.dictionaries import DICTIONARIES, sample_glossary
from explorer.project.place import PLACE, Place
from explorer.project.translation import SYSTEM, TRANSLATOR, decoder_of
from explorer.project.translation.language_model import LM_TEXT, READY_MODEL
from explorer.ui.dictionaries import DictionariesDialog
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.widgets.table import Table
from tests.loopback import Reply
from tests.ui.driver import cells, choose_files, click, dialog, find

SENTENCE = "My sister wants a red car."


@pytest.fixture(scope="module")
def with_glossary(translating_project):
    return drain(translating_project.with_input(DICTIONARIES, (drain(sample_glossary()),)).build(TRANSLATOR))


def test_looking_at_a_system_or_a_method_is_not_choosing_it(user):
    user.type(SENTENCE)
    own, inputs = user.translation, user.session.project.inputs
    user.press("The paper's method")
    assert user.state.decoder.off == {each.name for each in user.state.decoder.refinements}
    user.pick("System", "IBM 1")
    other = tell(decoder_of(user.session.project, "ibm1"), SENTENCE).translation
    assert user.translation == other != own
    assert user.session.project.inputs == inputs and not user.session.project.out_of_date

    user.press("Use for the project")
    assert user.session.project[SYSTEM] == "ibm1" and not user.sees("Use for the project")
    user.undo()
    assert user["System"].currentText() == "Phrases" and user["The paper's method"].isChecked()
    user.press("Our method")
    assert user.translation == own and not user.sees("Use for the project")


def test_a_system_that_cannot_be_built_says_why_and_can_be_left(user):
    own = user.translation
    user.pick("System", "Imported")
    assert "No phrase table" in str(user.workspace.errors.pop())
    assert "No phrase table" in user.view.placeholder.explanation.text() and not user.sees("Story")
    user.pick("System", "Phrases")
    assert user.translation == own


@pytest.mark.parametrize("sentence", ["zebu okra"])
def test_more_text_teaches_the_language_model(user, tmp_path):
    score = user.state.frame.step.score
    (tmp_path / "more.txt").write_text("zébu gombo\n" * 50, "utf-8")
    user.menu("More", "Learn from More Text")
    choose_files(tmp_path / "more.txt")
    user.wait()
    assert user.state.frame.step.score > score
    user.menu("More", "Remove the Added Text (50 lines)")
    assert user.session.project[LM_TEXT] is None and user.state.frame.step.score == pytest.approx(score)


@pytest.mark.parametrize("sentence", ["zebu okra"])
def test_a_ready_model_replaces_the_learnt_one(user, tmp_path):
    model = drain(estimate(Text.of([["gombo", "zébu"]] * 50)))
    (tmp_path / "model.arpa").write_text("\n".join(arpa_lines(model)) + "\n", "utf-8")
    score = user.state.frame.step.score
    user.menu("More", "Use a Ready ARPA Model")
    choose_files(tmp_path / "model.arpa")
    user.wait()
    step = user.state.frame.step
    assert step.decoder.translator.language_model is user.session.project[READY_MODEL] and step.score != score


def test_a_word_from_look_up_shows_its_entry_and_an_inflected_one_leads_to_it(open_decoder, with_glossary):
    user = open_decoder(with_glossary.with_input(PLACE, Place(sentence="the last election")))
    user.pick("System", "Dictionary")
    assert user.translation == "la dernière élection"
    user.word("election")
    assert "Sample glossary" in user["Origin"].text()

    user.type("I do not buy cars.")
    struck = {chip.replaced for frame in user.state.scene.frames for chip in frame.chips if chip.text == "n'"}
    assert struck == {"ne", ""}  # Not "pas", though it stands for the same source word.

    user.type("the men walk")
    user.word("hommes")
    click(find(find(user.workspace, "Origin").parent(), "Dictionaries…"))
    user.wait()
    entries = find(dialog(DictionariesDialog), "Entries", Table)
    assert cells(entries)[entries.current][:2] == ["man", "homme"]


@pytest.mark.parametrize("sentence", ["the otter"])
def test_wikipedia_supplies_an_unknown_word_after_consent(user, server):
    assert "otter" in user["About this story"].text()
    pages = {"1": {"title": "Otter", "langlinks": [{"lang": "fr", "*": "Loutre"}]}}
    answer = {"normalized": [{"from": "otter", "to": "Otter"}], "pages": pages}
    server.replies += [Reply(json.dumps({"query": answer}).encode())]
    user.press("Ask Wikipedia…")
    assert not server.requests
    click(find(dialog(JobDialog), "Send these words"))
    user.wait()
    assert "loutre" in user.translation.lower() and not user.sees("Ask Wikipedia…")
