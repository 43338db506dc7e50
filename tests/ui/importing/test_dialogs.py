import json
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QMessageBox

from explorer.project import importing
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.ui.importing.corpus_dialog import CorpusDialog
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.importing.online import ask_wikipedia, get_data
from explorer.ui.importing.opening import open_corpus, open_set
from tests.loopback import Reply, opus_zip
from tests.ui.driver import (
    cells,
    choose,
    choose_files,
    click,
    click_row,
    dialog,
    find,
    settle,
    type_into,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("server")


class User:
    """Works the dialog that is open, and waits for what each act sets off."""

    def __init__(self, window, kind):
        self.session, self.dialog = window.session, dialog(kind)
        settle(self.session)

    def __getitem__(self, name):
        return find(self.dialog, name)

    def press(self, name):
        click(self[name])
        settle(self.session)

    def pick(self, name, text):
        choose(find(self.dialog, name, QComboBox), text)
        settle(self.session)

    @property
    def preview(self):
        return [row[1:] for row in cells(self["Preview"])]

    @property
    def problem(self):
        return find(self.dialog, "Problem", QLabel).text()


@pytest.fixture
def opening(window, tmp_path):
    """Writes files, opens the first, and gives the user of the dialog and the list of projects opened."""

    def open_(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        projects = []
        open_corpus(window, window.session, [tmp_path / next(iter(files))], projects.append)
        return User(window, CorpusDialog), projects

    return open_


def test_preview_swap_and_tokenise(opening):
    user, projects = opening({"a.en": "Hello.\nYes, <b>.\n", "a.fr": "Bonjour.\nOui.\n"})
    assert user.preview == [["Hello.", "Bonjour."], ["Yes, <b>.", "Oui."]]
    click_row(user["Preview"], 1)
    assert user["Source tokens"].accessibleDescription().split() == ["Yes", ",", "<b>", "."]
    user.pick("Tokenising", "Tokenised")
    user.press("Swap sides")
    assert user["Target tokens"].accessibleDescription().split() == ["Yes,", "<b>."]
    assert user["Source language"].currentText() == "French"
    user.pick("Target language", "Irish")
    user.press("Open")
    corpus = projects[0].corpus
    assert (corpus.source.lines[0], corpus.source.language, corpus.target.language) == (
        "Bonjour.",
        "fr",
        "ga",
    )
    assert corpus.target.tokens.words(0) == ["Hello."]


def test_ambiguous_columns_the_header_and_the_encoding_are_chosen(opening):
    user, projects = opening({"a.csv": "en;de;ru\nhouse;Haus;дом\n".encode("koi8-r")})
    assert "not clear which columns" in user.problem
    user.pick("Source column", "3")
    user.pick("Target column", "1")
    user.pick("Encoding", "Cyrillic (KOI8")
    assert user.preview == [["дом", "house"]]
    user.press("Header row")
    assert user.preview == [["ru", "en"], ["дом", "house"]]
    user.press("Header row")
    user.pick("Target column", "3")  # The source has it, so the sides change places.
    assert user.preview == [["house", "дом"]] and user["Source language"].value == "en"
    user.press("Swap sides")
    user.pick("Target column", "2")
    user.press("Open")
    assert (projects[0].corpus.source.language, projects[0].corpus.target.language) == ("ru", "de")


def test_the_other_file_is_added(opening, tmp_path):
    user, projects = opening({"one.en": "the house\n", "two.fr": "la maison\n"})
    assert "give the other language's file" in user.problem
    click(user["Add the other file…"])
    choose_files(tmp_path / "two.fr")
    settle(user.session)
    assert user.preview == [["the house", "la maison"]]
    user.press("Cancel")
    assert not projects


def test_one_file_gives_training_tuning_and_test_pairs_and_a_report(opening):
    user, projects = opening({"a.en-fr.tsv": "\tseul\n" + "".join(f"word{n}\tmot{n}\n" for n in range(300))})
    user.pick("Take", "The first")
    type_into(user["Pairs to take"], "100")
    user.press("Set aside")
    type_into(user["Pairs for testing"], "4")
    user.press("Open")
    assert [len(part) for part in (projects[0].corpus, projects[0][DEVELOPMENT], projects[0][HELD_OUT])] == [
        86,
        10,
        4,
    ]
    report = dialog(QMessageBox).text()
    assert "after the first 100" in report and "empty side: 1 (pair 1)" in report


def test_a_late_error_keeps_the_dialog_open(opening):
    user, projects = opening({"a.en-fr.txt": "a ||| b\n" * 10_500 + "broken\n"})
    assert "at least 10,000 pairs" in user["Files"].text()
    user.press("Open")
    assert "a.en-fr.txt, line 10501: has no" in user.problem
    assert not projects


def test_a_corpus_too_large_is_offered_as_a_sample(opening, monkeypatch):
    monkeypatch.setattr(importing, "MAX_SIZE", 1_000_000)
    user, projects = opening({"a.en-fr.txt": "a ||| b\n" * 20_000})
    user.press("Open")
    offered = user["Pairs to take"].value()
    assert f"a sample of {offered:,} pairs" in user.problem
    user.press("Open")
    assert len(projects[0].corpus) == offered


def test_a_set_needs_the_dialog_only_when_something_is_wrong(window, tmp_path):
    sets = []
    for text in ("the house is red.\tla maison est rouge.\n", "la maison est rouge.\tthe house is red.\n"):
        (tmp_path / "dev.tsv").write_text(text)
        open_set(window, window.session, "Load a set", sets.append)
        choose_files(tmp_path / "dev.tsv")
        settle(window.session)
    user = User(window, CorpusDialog)
    assert len(sets) == 1 and "Swap its sides" in user.problem
    user.press("Swap sides")
    user.press("Open")
    sides = [(found.source.language, found.source.tokens.words(0)) for found in sets]
    assert sides == [("en", ["the", "house", "is", "red."])] * 2


def test_get_data_from_terms_to_an_open_corpus(window, server):
    projects, hold = [], threading.Event()
    get_data(window, window.session, projects.append, pytest.fail)
    user = User(window, JobDialog)
    user.pick("Source language", "French")
    assert "two different" in user.problem
    user.pick("Target language", "English")
    assert "CC BY" in user["Licence"].text() and "volunteers" in user["Credit"].text()
    assert not server.requests

    server.replies += [Reply(headers={"Content-Length": 5_000_000}), Reply(status=404)]
    user.press("Ask for the size")
    assert user["Size"].text() == "5.0 MB"
    user.press("Download")
    assert "was not found" in user.problem

    server.replies += [Reply(opus_zip(), hold=hold), Reply(opus_zip())]
    click(user["Download"])
    wait_until(lambda: len(server.requests) == 3)
    assert user["Progress"].isVisible()
    user.press("Cancel")
    hold.set()
    assert window.session.jobs.join(60) and not list(server.cache.glob("*"))

    user.press("Download")
    User(window, CorpusDialog).press("Open")
    assert projects[0].corpus.source.lines == ["La maison.", "Un arbre."]


def test_get_data_hands_a_dictionary_on(window, server):
    paths = []
    server.replies += [Reply(b"# Remarks\nhouse {n} :: Haus {n}\n")]
    get_data(window, window.session, pytest.fail, paths.append)
    user = User(window, JobDialog)
    user.pick("Collection", "Wiktionary")
    user.pick("Target language", "German")
    user.press("Download")
    assert paths == [server.cache / "en-de-enwiktionary.txt"]


def test_wikipedia_gets_only_the_words_that_the_user_agreed_to_send(window, server):
    found = []
    ask_wikipedia(window, window.session, ["Otter", "Secret"], found.extend)
    user = User(window, JobDialog)
    assert user["Words to send"].toPlainText() == "Otter\nSecret"
    QTest.keyClick(user.dialog, Qt.Key.Key_Return)
    user.press("Cancel")
    assert not server.requests

    pages = {"1": {"title": "Otter", "langlinks": [{"lang": "fr", "*": "Loutre"}]}}
    server.replies += [Reply(json.dumps({"query": {"pages": pages}}).encode())]
    ask_wikipedia(window, window.session, ["Otter", "Secret"], found.extend)
    user = User(window, JobDialog)
    user["Words to send"].setPlainText("Otter")
    user.press("Send these words")
    assert found == [("Otter", "Loutre")]
    assert [request.query["titles"] for request in server.requests] == ["Otter"]


def test_languages_that_no_name_gives_are_told_from_the_text(opening):
    row = "The {} files of the user could not be opened.\tL'ouverture des {} fichiers n'a pas été possible.\n"
    user, projects = opening({"messages.tsv": "".join(row.format(n, n) for n in range(2, 30))})
    assert [user[f"{side} language"].value for side in ("Source", "Target")] == ["en", "fr"]
    user.press("Open")
    assert projects[0].corpus.target.tokens.words(0)[:2] == ["L'", "ouverture"]


def test_the_contact_is_sent_and_remembered(window, server):
    for typed in ("me@example.org", ""):
        server.replies += [Reply(b'{"query": {}}')]
        ask_wikipedia(window, window.session, ["Otter"], print)
        asking = dialog(JobDialog)
        QTest.keyClicks(find(asking, "Contact"), typed)
        click(find(asking, "Send these words"))
        settle(window.session)
        click(find(asking, "Cancel"))
    assert ["(me@example.org)" in request.agent for request in server.requests] == [True, True]
