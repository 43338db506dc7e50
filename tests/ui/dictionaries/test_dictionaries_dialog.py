import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.steps import drain
from explorer.project.alignment.model import LINKED_TERMS
from explorer.project.dictionaries import DICTIONARIES, load_dictionary, sample_glossary
from explorer.project.state import Project
from explorer.ui.dictionaries import DictionariesDialog, open_dictionaries
from explorer.ui.session import Session
from explorer.ui.widgets.table import Table
from tests.ui.driver import cells, choose_files, click, click_row, dialog, find, settle, type_into


@pytest.fixture
def session(qtbot):
    corpus = drain(tokenize_corpus(["the door"], ["la porte"], ("en", "fr")))
    window = QWidget()
    qtbot.addWidget(window)
    session = Session(Project(corpus).with_input(DICTIONARIES, (drain(sample_glossary()),)), window)
    yield session
    session.cancel()
    session.jobs.join(60)


def opened(session, word=""):
    open_dictionaries(session.parent(), session, word)
    settle(session)
    return session.parent().findChild(DictionariesDialog)


def test_a_file_is_added_swapped_and_removed(session, tmp_path):
    (tmp_path / "terms.csv").write_text("<b>wall,mur\n")
    shown = opened(session)
    click(find(shown, "Add file…"))
    choose_files(tmp_path / "terms.csv")
    settle(session)
    assert cells(find(shown, "Dictionaries", Table))[1] == ["terms.csv", "Glossary", "1"]
    assert cells(find(shown, "Entries", Table))[0][:2] == ["<b>wall", "mur"]
    click(find(shown, "Swap sides"))
    assert cells(find(shown, "Entries", Table))[0][:2] == ["mur", "<b>wall"]
    click(find(shown, "Remove"))
    assert [each.name for each in session.project[DICTIONARIES]] == ["Sample glossary"]
    session.undo_stack.undo()
    assert len(cells(find(shown, "Dictionaries", Table))) == 2


def test_a_file_for_other_languages_is_refused(session, tmp_path):
    (tmp_path / "terms.csv").write_text("English,German\nwall,Wand\n")
    click(find(opened(session), "Add file…"))
    choose_files(tmp_path / "terms.csv")
    assert "English-German" in dialog(QMessageBox).text()
    assert len(session.project[DICTIONARIES]) == 1


def test_a_new_entry_is_shown_whatever_was_searched_for(session):
    shown = opened(session, "door")
    type_into(find(shown, "Term"), "otter")
    type_into(find(shown, "Translation"), "loutre", enter=True)
    settle(session)
    assert [row[:2] for row in cells(find(shown, "Entries", Table))] == [["otter", "loutre"]]


def test_the_glossary_is_edited_and_exported(session, tmp_path):
    shown = opened(session, "door")
    entries = find(shown, "Entries", Table)
    assert cells(entries)[0][:2] == ["door", "porte"]
    for translation in ("portail", "=portière"):
        type_into(find(shown, "Term"), "door")
        type_into(find(shown, "Translation"), translation, enter=True)
        settle(session)
    assert [(row[1], row[4]) for row in cells(entries)] == [
        ("=portière", "My glossary"),
        ("porte", "Sample glossary"),
    ]

    click(find(shown, "Export…"))
    choose_files(tmp_path / "mine.csv")
    settle(session)
    again = drain(load_dictionary(tmp_path / "mine.csv", session.project.corpus))
    assert list(again) == list(session.project[DICTIONARIES][1])

    click_row(entries, 1)
    assert not find(shown, "Delete entry").isEnabled()
    click_row(entries, 0)
    click(find(shown, "Delete entry"))
    type_into(find(shown, "Search", QLineEdit), "PORTE")
    settle(session)
    assert cells(entries)[0][:2] == ["door", "porte"]
    assert len(session.project[DICTIONARIES]) == 1


def test_a_glossary_is_made_to_win_and_its_terms_are_linked(session, tmp_path):
    (tmp_path / "terms.csv").write_text("door,porte\n")
    shown = opened(session)
    click(find(shown, "Add file…"))
    choose_files(tmp_path / "terms.csv")
    settle(session)
    assert not find(shown, "Link terms").isEnabled()
    QTest.keyClick(find(shown, "These terms win"), Qt.Key.Key_Space)
    assert cells(find(shown, "Dictionaries", Table))[1][1] == "Your terms"
    click(find(shown, "Link terms"))
    assert session.project[LINKED_TERMS] == (("door", "porte"),)
