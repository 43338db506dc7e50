import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.place import PLACE, Place
from explorer.project.resources import SAMPLE
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR
from explorer.project.tuning import DEVELOPMENT
from explorer.ui.decoder.view import DecoderView
from explorer.ui.pictures.sketch import Chalk
from explorer.ui.widgets.method import MethodChooser
from tests.ui.driver import click, find, settle


class User:
    """Works the Decoder view, and waits for what each act sets off."""

    def __init__(self, workspace):
        self.workspace, self.session = workspace, workspace.session
        self.view = workspace.views["Decoder"]
        self.state = self.view.state
        self.notices = []
        self.session.notice.connect(self.notices.append)

    def __getitem__(self, name):
        return find(self.workspace, name)

    def sees(self, name):
        return any(w.accessibleName() == name and w.isVisible() for w in self.workspace.findChildren(QWidget))

    @property
    def translation(self):
        return self["Translation"].text()

    @property
    def titles(self):
        return [frame.title for frame in self.state.scene.frames]

    def wait(self):
        settle(self.session)

    def type(self, text, field="Sentence to translate"):
        self[field].setFocus()
        self[field].selectAll()
        QApplication.sendEvent(
            self[field], QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, text)
        )
        QTest.keyClick(self[field], Qt.Key.Key_Return)
        self.wait()

    def press(self, name):
        click(self[name], QPoint(8, self[name].height() // 2))
        self.wait()

    def key(self, name, key, modifier=Qt.KeyboardModifier.NoModifier):
        self[name].setFocus()
        QTest.keyClick(self[name], key, modifier)
        self.wait()

    def undo(self):
        self.session.undo_stack.undo()
        self.wait()

    def tab(self, title):
        for bar in [self[name] for name in ("Page", "Explanations") if self.sees(name)]:
            for n in range(bar.count()):
                if bar.tabText(n).startswith(title):
                    click(bar, bar.tabRect(n).center())
        self.wait()

    def pick(self, name, text):
        box = find(self.workspace, name, QComboBox)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.workspace.activateWindow()
        self.wait()

    def refine(self, *titles):
        """Turns refinements or parts of the method on or off, in the method chooser."""
        chooser = next(each for each in self.workspace.findChildren(MethodChooser) if each.isVisible())
        click(find(chooser, "Refinements"))
        for title in titles:
            box = find(chooser.popup, title)
            click(box, QPoint(8, box.height() // 2))
        self.wait()
        chooser.popup.close()
        self.workspace.activateWindow()
        return chooser

    def menu(self, name, text):
        entries = [
            own
            for each in self[name].menu().actions()
            for own in (each.menu().actions() if each.menu() else [each])
        ]
        next(entry for entry in entries if entry.text().startswith(text)).trigger()
        self.wait()

    def first_step(self):
        self.workspace.transport.first.trigger()
        self.wait()

    def centre_of(self, text):
        """Finds the first chip that holds a word, or else that source word."""
        picture = self["Sentence and translation"]
        keyed = [mark for mark in picture.sketch.marks if isinstance(mark, Chalk) and mark.key is not None]
        holding = [mark.rect for mark in keyed if text in mark.text.split(" ")]
        chips = [rect for rect in holding if rect.height() == max(each.height() for each in holding)]
        return picture.fitting.map(chips[0].center()).toPoint()

    def word(self, text):
        click(self["Sentence and translation"], self.centre_of(text))
        self.wait()

    def step(self, position):
        click(self["Story"], self["Story"].centre_of(position))
        self.wait()


@pytest.fixture(scope="session")
def translating_project(corpus_of):
    """Part of the sample. Its first pair has two words that no other has, linked by a correction."""

    def read(name, count, *first):
        pairs = [line.split("\t") for line in (SAMPLE / name).read_text("utf-8").splitlines()[1 : count + 1]]
        return corpus_of(*first, *pairs, languages=("en", "fr"), tokenized=False)

    project = Project(read("train.tsv", 2000, ("zebu okra", "zébu gombo")))
    project = project.with_input(CORRECTIONS, (Correction(0, ((0, 0), (1, 1)), ()),))
    return drain(project.with_input(DEVELOPMENT, read("dev.tsv", 8)).build(TRANSLATOR))


@pytest.fixture
def open_decoder(open_views):
    return lambda project, *others: User(open_views(project, DecoderView, *others))


@pytest.fixture
def sentence():
    """The one on show at first. A module may choose another."""
    return "The dog is sleeping."


@pytest.fixture
def user(open_decoder, translating_project, sentence):
    """Has no development set, on which opening the list of refinements would measure each."""
    project = translating_project.with_input(DEVELOPMENT, None)
    return open_decoder(project.with_input(PLACE, Place(sentence=sentence)))
