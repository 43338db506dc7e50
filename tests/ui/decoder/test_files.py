import pytest
from PySide6.QtCore import Qt
from sacrebleu import corpus_bleu, sentence_bleu

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.place import PLACE, Place
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, decoder_of
from explorer.project.tuning import DEVELOPMENT
from explorer.ui.decoder import sentences
from tests.ui.driver import cells, choose_files, click_row

LINES = ["The dog is sleeping.", "", "zebu okra", " The dog is sleeping."]
REFERENCES = ["Le chien dort.", "", "Un zébu et du gombo.", "Le chien est endormi."]


@pytest.fixture
def with_set(open_decoder, translating_project, sentence):
    return open_decoder(translating_project.with_input(PLACE, Place(sentence=sentence)))


@pytest.fixture
def give(user, tmp_path):
    def give_(entry, lines, encoding="utf-8"):
        path = tmp_path / f"{entry.split()[0].lower()}.txt"
        path.write_bytes("\r\n".join(lines).encode(encoding))
        user.tab("Sentences")
        user.menu("Files", entry)
        choose_files(path)
        user.wait()

    return give_


def test_a_file_is_translated_scored_sorted_and_exported(user, give, tmp_path):
    give("Translate a File", LINES, "utf-16")
    expected = drain(decoder_of(user.session.project).translate(LINES))
    assert [row[2] for row in cells(user["Translated lines"])] == expected

    give("Add References", REFERENCES)
    user.pick("Order of lines", "Highest")
    scores = [sentence_bleu(a, [b], lowercase=True).score for a, b in zip(expected, REFERENCES, strict=True)]
    order = sorted(range(len(LINES)), key=lambda n: -scores[n])
    rows = cells(user["Translated lines"])
    assert [(row[0], row[4]) for row in rows] == [(str(n + 1), f"{scores[n]:.0f}") for n in order]

    click_row(user["Translated lines"], order.index(2), 1)
    user.wait()
    user.press("Show its story")
    assert user.translation == expected[2] and REFERENCES[2] in user["Remarks"].accessibleDescription()
    user.key("Story", Qt.Key.Key_PageUp)
    assert user.session.place.sentence == LINES[order[order.index(2) - 1]]
    user.tab("Sentences")
    user.menu("Files", "Export")
    choose_files(tmp_path / "out.txt")
    user.wait()
    assert (tmp_path / "out.txt").read_text("utf-8").splitlines() == expected


def test_chinese_is_scored_as_sacrebleu_scores_it(open_decoder, corpus_of):
    lines = ["I like this book very much.", "He drinks tea every day."]
    learnt, references = ["我很喜欢这本书。", "他每天都喝茶。"], ["我很喜欢这本小说。", "他每天都喝茶水。"]
    training, development = (
        corpus_of(*zip(lines, side, strict=True), languages=("en", "zh"), tokenized=False)
        for side in (learnt, references)
    )
    project = drain(Project(training).with_input(DEVELOPMENT, development).build(TRANSLATOR))
    user = open_decoder(project)
    user.tab("Sentences")
    texts = drain(decoder_of(project).translate(lines))
    scores = [sentence_bleu(a, [b], tokenize="zh").score for a, b in zip(texts, references, strict=True)]
    assert min(scores) > 10
    assert [row[4] for row in cells(user["Translated lines"])] == [f"{score:.0f}" for score in scores]
    assert f"BLEU is {corpus_bleu(texts, [references], tokenize='zh').score:.2f}" in user["Caption"].text()


def test_references_of_another_length_are_refused_with_both_counts(user, give):
    give("Translate a File", LINES)
    give("Add References", REFERENCES[:3])
    assert "3 lines, but translate.txt has 4" in str(user.workspace.errors.pop())
    assert len(user["Translated lines"].ids) == 4


def test_after_a_corrected_link_the_changed_translations_are_listed(with_set):
    user = with_set
    user.type("zebu")
    user.type("The cat is sleeping.")
    user.session.edit(CORRECTIONS, (Correction(0, ((0, 1), (1, 0)), ()),), "Correct")
    user.wait()
    user.press("Rebuild")
    user.tab("Sentences")
    user.pick("Order of lines", "Only those")
    assert [cell.lower() for row in cells(user["Translated lines"]) for cell in row] == [
        "2",
        "zebu",
        "gombo",
        "zébu",
    ]
    assert "The last change altered 1 of them" in user["Caption"].text()

    click_row(user["Translated lines"], 0)
    user.press("Show its story")
    assert user.translation.lower() == "gombo" and "zébu" in user["Remarks"].accessibleDescription().lower()
    user.tab("Sentences")
    user.pick("List", "Development")
    assert "altered 0 of them" in user["Caption"].text()


def test_a_long_file_waits_to_be_translated_again_and_shows_nothing_stale(user, give, monkeypatch):
    monkeypatch.setattr(sentences, "MOST_UNASKED_LINES", 3)
    give("Translate a File", LINES)
    user.refine("Switch: Capitals")
    assert "not translated" in user["Caption"].text() and not cells(user["Translated lines"])
    user.press("Translate")
    assert cells(user["Translated lines"])[2][2].islower()
    user.pick("Order of lines", "Only those")
    assert LINES[3] in [row[1] for row in cells(user["Translated lines"])]


def test_the_file_is_not_translated_until_it_is_on_show(with_set):
    user = with_set
    assert user.view.pages["sentences"].computed.latest is None
    user.tab("Sentences")
    assert "BLEU" in user["Caption"].text()
