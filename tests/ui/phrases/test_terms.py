import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.cleaning.terms import TERMS, TICKED_TERMS, listed_terms
from explorer.project.dictionaries import DICTIONARIES, OWN_GLOSSARY, entries_of, load_glossary
from explorer.project.state import Project
from explorer.ui.phrases.view import PhrasesView
from tests.ui.driver import choose_files, click, click_row, find, settle, type_into

NOUNS = [("house", "maison")] * 3 + [("houses", "maisons")] + [("house", "chambre")] * 2
NOUNS += [("gardens", "jardins")] * 3


@pytest.fixture(scope="module")
def project(corpus_of):
    pairs = [(f"the {source} {n}", f"la {target} {n}") for n, (source, target) in enumerate(NOUNS)]
    links = tuple(Correction(n, ((0, 0), (1, 1), (2, 2)), ()) for n in range(len(pairs)))
    return drain(Project(corpus_of(*pairs, languages=("en", "fr")), {CORRECTIONS: links}).build(TERMS))


@pytest.fixture
def window(open_views, project):
    window = open_views(project, PhrasesView)
    window.session.go(page="terms")
    settle(window.session)
    return window


def table(window, name):
    return find(window.findChild(PhrasesView).pages["terms"].left if name == "Terms" else window, name)


def rows(window, name="Terms"):
    found = table(window, name)
    return [[column.value(id_) for column in found.columns] for id_ in found.ids.tolist()]


def choose(window, source, column=1):
    click_row(table(window, "Terms"), [row[1] for row in rows(window)].index(source), column)


def tick(window, name="Terms"):
    QTest.keyClick(table(window, name), Qt.Key.Key_Space)


def test_the_list_is_the_command_s_and_a_term_shows_its_rivals_and_their_examples(window, project):
    assert [row[1:] for row in rows(window)] == [list(term[:3]) for term in drain(listed_terms(project, 9))]
    assert sorted(rows(window)) == [["☐", "garden", "jardin", 3], ["☐", "house", "maison", 3]]

    choose(window, "house")
    assert rows(window, "Translations of the term") == [["☐", "maison", 3], ["☐", "chambre", 2]]
    click_row(find(window, "Translations of the term"), 1, 1)
    assert [row[2] for row in rows(window, "Examples of the term")] == [5, 6]
    lines = find(window, "Examples of the term").texts(1, 0)
    assert [[span.text for span in text.spans if span.bold] for text in lines] == [["house"], ["chambre"]]
    tick(window, "Translations of the term")
    assert ["☑", "house", "chambre", 2] in rows(window)
    tick(window)
    assert window.session.project[TICKED_TERMS] == ()


def test_terms_are_ticked_by_mouse_and_keyboard_and_undone(window):
    click_row(table(window, "Terms"), 0, 0)
    QTest.keyClick(table(window, "Terms"), Qt.Key.Key_Down)
    tick(window)
    assert [row[0] for row in rows(window)] == ["☑", "☑"] and find(
        window, "Ticked terms"
    ).text() == "2 ticked"
    window.session.undo_stack.undo()
    assert [row[0] for row in rows(window)] == ["☑", "☐"]
    window.session.undo_stack.undo()
    assert not find(window, "Add to glossary").isEnabled()
    type_into(find(window, "Search terms"), "JARD")
    for expected in ((("garden", "jardin"),), ()):
        click(find(window, "Tick all"))
        assert window.session.project[TICKED_TERMS] == expected

    # A ticked term that is no longer found can be unticked.
    type_into(find(window, "Search terms"), "")
    window.session.edit(TICKED_TERMS, (("shed", "remise"), ("house", "logis")), "Tick")
    assert rows(window)[0] == ["☑", "shed", "remise", None] and ["☑", "house", "logis", None] in rows(window)
    for source in ("shed", "house"):
        choose(window, source, 0)
    assert window.session.project[TICKED_TERMS] == () and len(rows(window)) == 2


def test_a_term_is_reworded_exported_and_made_the_glossary(window, tmp_path):
    choose(window, "garden", 0)
    type_into(field := find(window, "Target wording"), "potager")
    QTest.keyClick(field, Qt.Key.Key_Return)
    written = []
    for kind in ("TSV", "TBX"):
        click(find(window, f"Export {kind}…"))
        choose_files(path := tmp_path / f"terms.{kind.lower()}")
        settle(window.session)
        written.append(drain(load_glossary(path, window.session.project.corpus)))
    click(find(window, "Add to glossary"))
    for entries in (*written, entries_of(window.session.project[DICTIONARIES], OWN_GLOSSARY)):
        assert [(entry.headword, entry.translation) for entry in entries] == [("garden", "potager")]
