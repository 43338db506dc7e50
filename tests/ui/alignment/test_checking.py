import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from explorer.api.checking import check
from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.cleaning.checks import CHECKS, EDITS, decision_on
from explorer.project.cleaning.original import ORIGINAL
from explorer.project.cleaning.write_back import write_back
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project, Status
from explorer.ui.alignment.suspect import FaultCard, PairEditor, guilty_words
from explorer.ui.pictures.words import spans_of
from explorer.ui.widgets.dialogs import FormDialog
from tests.made_memory import memory
from tests.ui.driver import choose_files, click, dialog, find, settle

Key = Qt.Key
BAD = [
    (f"Check the <b>mouse</b> after {n} days.", f"Vérifiez la <b>souris</b>\u00a0après {n + 50} jours.")
    for n in (1, 2, 3, 4)
]
GOOD = memory()
ROWS = [f"id{n}\t{source}\t{target}\n" for n, (source, target) in enumerate([*GOOD[:5], *BAD, *GOOD[5:]])]
HEADER = "key\ten\tfr\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    (path := tmp_path_factory.mktemp("memory") / "memory.tsv").write_text(HEADER + "".join(ROWS), "utf-8")
    found = drain(import_corpus([path], ImportOptions(keeps_original=True)))
    return drain(Project(found.corpus, {ORIGINAL: found.original}).build(ALIGNMENT))


@pytest.fixture
def user(user_of, project):
    user = user_of(project)
    user.command("Check the Pairs")
    assert user.listed()[:4] == [5, 6, 7, 8] and user.session.place.pair == 5
    return user


def key(user, which):
    user.view.activateWindow()
    settle(user.session)
    QTest.keyClick(user.pairs, which)
    settle(user.session)


def mend_number(user, number):
    key(user, Key.Key_E)
    field = find(dialog(PairEditor), "Target text")
    for _ in "52 jours.":
        QTest.keyClick(field, Key.Key_Backspace)
    QTest.keyClicks(field, f"{number} jours.")
    QTest.keyClick(field, Key.Key_Return)
    settle(user.session)


def test_the_card_says_what_is_wrong_and_marks_the_guilty_words(user):
    assert user["Faults"].text().startswith("Numbers differ")
    card = user.view.findChild(FaultCard)
    assert find(card, "Checked source").accessibleDescription() == BAD[0][0]
    checks = user.get(CHECKS)
    words = guilty_words(checks.corpus.target, 5, checks.faults[5][0].tokens[1])
    assert [span.text for span in spans_of(words) if span.bold] == ["51"]


def test_going_down_the_list_by_keyboard_writing_back_and_undoing(user, tmp_path):
    listed = user.listed()
    key(user, Key.Key_K)
    key(user, Key.Key_R)
    mend_number(user, 3)
    assert user["Decision"].text().startswith("No fault found. Edited") and user.listed() == listed
    assert user.get(EDITS)[0].target == BAD[2][1].replace("53", "3") and user.get(EXCLUDED) == (6, 7)
    write_back_beside_another_file(user, tmp_path)
    decisions = ["kept", "rejected", "edited"]
    for undone in reversed(range(3)):
        assert [decision_on(user.session.project, pair) for pair in (5, 6, 7)] == decisions
        user.session.undo_stack.undo()
        decisions[undone] = "undecided"
    assert user["Faults"].text().startswith("Numbers differ") and not user.session.undo_stack.canUndo()
    assert user.session.project.status(ALIGNMENT) is Status.READY


def test_a_changed_address_is_named_on_the_card_and_among_the_kinds(user_of, corpus_of):
    pairs = ("Write to help@example.org.", "Écrivez à hlep@example.org."), *GOOD[:20]
    corpus = corpus_of(*pairs, languages=("en", "fr"), tokenized=False)
    user = user_of(drain(Project(corpus).build(ALIGNMENT)))
    user.command("Check the Pairs")
    user.pick("Kind of fault", "Addresses differ (1)")
    assert user.listed() == [0] and user["Faults"].text().startswith("Addresses differ: “help@")


UNIT = '<trans-unit><source>Check <x id="a"/> in <x id="b"/>.</source><target>{}</target></trans-unit>'
XLIFF = '<xliff><file source-language="en" target-language="fr"><body>{}</body></file></xliff>'


@pytest.fixture
def with_codes(user_of, tmp_path):
    others = "".join(
        f"<trans-unit><source>{a}</source><target>{b}</target></trans-unit>" for a, b in BAD[:2] * 2
    )
    text = XLIFF.format(
        UNIT.format('Vérifiez <x id="a"/>.') * 3 + others.replace("<b>", "").replace("</b>", "")
    )
    (path := tmp_path / "memory.xlf").write_text(text, "utf-8")
    found = drain(import_corpus([path], ImportOptions(keeps_original=True)))
    user = user_of(drain(Project(found.corpus, {ORIGINAL: found.original}).build(ALIGNMENT)))
    user.command("Check the Pairs")
    return user


def test_the_list_is_the_command_s_and_a_kind_is_decided_at_once(with_codes, tmp_path):
    user = with_codes
    assert user.listed() == [each.number - 1 for each in check(tmp_path / "memory.xlf")] == [3, 4, 0]
    user.pick("Kind of fault", "Numbers differ (2)")
    key(user, Key.Key_K)
    user.command("Reject All Listed")
    decisions = [decision_on(user.session.project, pair) for pair in range(7)]
    assert decisions == ["undecided"] * 3 + ["kept", "rejected"] * 2


def test_the_user_places_inline_codes_and_they_are_written_there(with_codes, tmp_path):
    with_codes.pick("Kind of fault", "Tags differ (1)")
    key(with_codes, Key.Key_E)
    field = find(editor := dialog(PairEditor), "Target text")
    assert field.text == "Vérifiez <x1/>."
    QTest.keyClicks(field, "<x1/>")
    QTest.keyClick(field, Key.Key_Return)
    assert find(editor, "Problem").text() == "<x1/> is there twice."
    field.selectAll()
    for words, code in (("Dans ", "<x2/>"), (", voir ", "<x1/>")):
        QTest.keyClicks(field, words)
        click(find(editor, code))
    QTest.keyClick(field, Key.Key_Return)
    drain(write_back(with_codes.session.project, [], [tmp_path / "clean.xlf"]))
    assert (tmp_path / "clean.xlf").read_text("utf-8").count(
        UNIT.format('Dans <x id="b"/>, voir <x id="a"/>')
    ) == 3


def write_back_beside_another_file(user, tmp_path):
    (rejected := tmp_path / "memory.rejected.tsv").write_text("mine")
    user.command("Write the Corpus Back…")
    asked = dialog(FormDialog)
    assert find(asked, "Counts").text().endswith("Rejected: 2, of which you rejected 1.")
    click(find(asked, "Write…"))
    choose_files(kept := tmp_path / "memory.clean.tsv")
    box = dialog(QMessageBox)
    assert box.text() == "Replace memory.rejected.tsv?" and rejected.read_text() == "mine"
    click(box.button(QMessageBox.StandardButton.Yes))
    settle(user.session)
    assert kept.read_text("utf-8") == "".join([HEADER, *ROWS[:6], ROWS[7].replace("53", "3"), *ROWS[9:]])
    assert rejected.read_text("utf-8") == HEADER + ROWS[6] + ROWS[8]
