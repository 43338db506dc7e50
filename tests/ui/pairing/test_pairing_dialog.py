import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer import pair
from explorer.engine.sentences.beads import Bead
from explorer.engine.steps import drain
from explorer.project.importing import import_corpus
from explorer.project.lessons.sample import textbook_project
from explorer.ui.importing.corpus_dialog import CorpusDialog
from explorer.ui.pairing.dialog import PairingDialog
from tests.documents import invented, write_docx
from tests.ui.driver import cells, choose_files, click, dialog, find, number, wait_until
from tests.ui.legibility import illegible
from tests.ui.window.user import User

PAIRS = invented(80)


@pytest.fixture
def user(launch):
    return launch(views=["Alignment"])


def documents(folder, pairs=PAIRS):
    return [
        write_docx(folder / f"a.{code}.docx", [p[n] for p in pairs]) for n, code in enumerate(("en", "ru"))
    ]


def pairing_dialog(user):
    opened = dialog(PairingDialog)
    user.wait()
    opened.activateWindow()
    QApplication.processEvents()
    return opened


@pytest.fixture
def pairer(user, tmp_path):
    user.drop(*documents(tmp_path, PAIRS[:12]))
    return pairing_dialog(user)


def found(state):
    return [state.pairing.texts(bead) for bead in state.pairing.beads if bead.is_pair]


def kept(pairer):
    return [each[:2] for each in pairer.state.paired.pairs()]


def choose(user, pairer, side, sentence):
    view = find(pairer, "Documents")
    click(view.viewport(), view.centre_of(side, sentence))
    user.wait()


def test_two_folders_become_a_corpus(user, tmp_path):
    files = documents(tmp_path, PAIRS[:12])
    user.menu("File", "Pair Two Folders")
    for file, name in zip(files, ("one", "other"), strict=True):
        (tmp_path / name).mkdir()
        choose_files(file.rename(tmp_path / name / file.name).parent)
    pairing_dialog(user)
    user.press("Open as a corpus")
    corpus = user.project.corpus
    assert list(zip(corpus.source.lines, corpus.target.lines, strict=True)) == PAIRS[:12]
    assert corpus.target.language == "ru" and not QApplication.activeModalWidget()

    # Pins outlast a change of mind about that project.
    user.drop(*documents(tmp_path, PAIRS[:12]))
    pairer = pairing_dialog(user)
    user.keys("M")
    user.press("Open as a corpus")
    user.answer("Cancel")
    assert pairer.isVisible() and pairer.state.decisions.pins
    user.press("Open as a corpus")
    user.answer("Discard")
    assert len(user.project.corpus) == 11 and not isinstance(QApplication.activeModalWidget(), QMessageBox)


def test_two_documents_are_paired_mended_and_saved(user, tmp_path, cli, slow_jobs):
    user.menu("File", "Pair Two Documents")
    for path in (paths := documents(tmp_path)):
        choose_files(path)
    pairer = pairing_dialog(user)
    assert "Pairs: 80." in user["Summary"].text() and user["Documents"].hasFocus()
    assert number(dict(cells(user["Evidence"]))["Words"]) > 0
    assert pair(*paths) == pairer.state.paired.pairs()
    assert [tuple(line.split("\t")) for line in cli("pair", *paths).out.splitlines()] == kept(pairer) == PAIRS
    drag_along_the_path(user, pairer)
    merge_split_and_undo(user, pairer)
    pair_across_rows(user, pairer)
    find_drop_and_take_back(user, pairer)
    type_ahead(user, pairer, slow_jobs)

    QTest.keyClick(user["Documents"], Qt.Key.Key_Escape)
    assert "not saved" in user.answer("Cancel")
    pairer.close()
    user.answer("Save")
    choose_files(tmp_path / "pairs.tmx")
    user.wait()
    assert not QApplication.activeModalWidget()
    assert len(drain(import_corpus([tmp_path / "pairs.tmx"])).corpus) == 77


def drag_along_the_path(user, pairer):
    axes = user["Path"].axes
    user.drag(user["Path"], *(QPointF(axes.x(n + 0.5), axes.y(n + 0.5)).toPoint() for n in (60, 5)))
    assert pairer.state.row == 5


def merge_split_and_undo(user, pairer):
    state = pairer.state
    choose(user, pairer, 1, 2)
    user.keys("M")
    assert found(state)[2] == tuple(f"{PAIRS[2][n]} {PAIRS[3][n]}" for n in (0, 1))
    assert "You pinned" in user["Verdict"].text()
    user.keys("Down")
    user.press("Split")
    assert found(state) == PAIRS and len(state.decisions.pins) == 2
    user.keys("Ctrl+Z")
    assert len(found(state)) == 79
    user.press("Undo")
    assert found(state) == PAIRS and not state.decisions.pins
    user.press("Redo")
    user.keys("P")
    assert found(state) == PAIRS and not state.decisions.pins


def pair_across_rows(user, pairer):
    """The rest is aligned again around the pin."""
    state = pairer.state
    choose(user, pairer, 0, 2)
    user.press("Pair with…")
    choose(user, pairer, 1, 4)
    assert state.decisions.pins == (Bead((2, 4), (3, 5)),)
    assert (PAIRS[2][0], PAIRS[4][1]) in found(state) and found(state)[-70:] == PAIRS[-70:]
    assert PAIRS[3] not in found(state)
    user.keys("End")
    assert state.cursor == (1, 79) and user["Documents"].centre_of(1, 79).y() < user["Documents"].height()
    click(user["Path"])
    assert 25 < state.row < 55
    user.press("Undo")


def find_drop_and_take_back(user, pairer):
    user.keys("Ctrl+F")
    user.type("Search", PAIRS[60][0][:16].upper())
    assert pairer.state.row == 60 and pairer.isVisible()
    user.keys("Shift+Return")  # No other row has it, so the search comes round again.
    assert pairer.state.row == 60 and pairer.isVisible()
    for keys in ("Esc", "Shift+Down", "Shift+Down", "D"):
        user.keys(keys)
    assert kept(pairer) == PAIRS[:60] + PAIRS[63:] and "Dropped: 3." in user["Summary"].text()
    assert not illegible(pairer)
    user.press("Keep")
    assert kept(pairer) == PAIRS


def type_ahead(user, pairer, slow_jobs):
    """The keys reach the rows that were meant."""
    slow_jobs(0.05)
    for keys in ("Home", "M", "M", "Down", "Down", "Down", "Del"):
        QTest.keySequence(user["Documents"], keys)
    wait_until(lambda: pairer.state.paired.is_dropped.any())
    assert kept(pairer) == [tuple(" ".join(side) for side in zip(*PAIRS[:3], strict=True)), *PAIRS[4:]]
    slow_jobs(0)


def test_files_of_unequal_length_are_offered_pairing(user, tmp_path):
    paths = tmp_path / "a.en", tmp_path / "a.ru"
    for side, path in enumerate(paths):
        path.write_text("\n".join(each[side] for each in PAIRS[side:40]), encoding="utf-8")
    user.drop(*paths)
    click(find(dialog(CorpusDialog), "Pair their sentences…"))
    state = pairing_dialog(user).state
    assert found(state) == PAIRS[1:40]
    # The cursor stays in sight, even in a row that is taller than the window.
    for keys, sentence in (("Shift+End", 39), ("M", 39), ("Home", 0)):
        user.keys(keys)
        assert 0 < user["Documents"].centre_of(0, state.cursor[1]).y() < user["Documents"].height()
        assert state.cursor == (0, sentence)


def test_unrelated_documents_are_named_and_can_be_paired_anyway(user, tmp_path):
    unrelated = [(one[0], other[1]) for one, other in zip(PAIRS[:40], PAIRS[40:], strict=True)]
    user.drop(*documents(tmp_path, unrelated))
    state = pairing_dialog(user).state
    assert "do not seem to be translations" in user["Warning"].text() and not found(state)
    user.press("Pair anyway")
    assert found(state)
    doubts = [row for row, is_doubtful in enumerate(state.pairing.is_doubtful) if is_doubtful and row]
    for keys, row in (("N", doubts[0]), ("N", doubts[1]), ("Shift+N", doubts[0])):
        user.keys(keys)
        assert state.row == row


def crash(user, autosave):
    wait_until(lambda: autosave.is_idle)
    for keep in autosave.hand_over():
        keep.release()
    user.leave()


def test_decisions_and_then_the_corpus_are_recovered_after_a_crash(launch, user, pairer, tmp_path):
    for keys in ("M", "End", "D"):
        user.keys(keys)
    made, autosave = kept(pairer), pairer.autosave
    for path in documents(tmp_path):
        path.unlink()
    for is_pairing in (True, False):
        crash(user, autosave)
        user = launch(views=["Alignment"])
        user.window.begin(None)
        user.answer("Open")
        if is_pairing:
            pairer = pairing_dialog(user)
            assert kept(pairer) == made and made[1:] == PAIRS[2:11] and pairer.is_modified
            user.press("Open as a corpus")
        autosave = user.window.document.autosave
    assert list(zip(user.project.corpus.source.lines, user.project.corpus.target.lines, strict=True)) == made
    user.leave()
    assert not list((tmp_path / "recovery").iterdir())


def test_quitting_from_a_lesson_asks_about_the_pairing(launch, tmp_path):
    user = launch(views=["Alignment", "EM"])
    user.session.open_lesson(textbook_project())
    user.wait()
    lesson = User(user.window.lesson_window)
    lesson.wait()
    user.drop(*documents(tmp_path, PAIRS[:3]))
    pairer = pairing_dialog(user)
    user.keys("M")
    lesson.window.quit()
    assert "these pairs are not saved" in user.answer("Cancel")
    assert user.window.isVisible() and pairer.isVisible()
    user.window.quit()
    user.answer("Discard")
    assert not user.window.isVisible()
    lesson.leave()
