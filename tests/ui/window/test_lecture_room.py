import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.project.resources import MANUAL, PACKAGE
from explorer.project.state import Project
from explorer.ui.lecture.presenter import Presenter
from explorer.ui.window.help import Help
from explorer.ui.window.main_window import VIEWS
from tests.ui.driver import choose_files, click, dialog, settle


def test_a_clicker_steps_the_presenter_and_leaving_keeps_the_step(launch, sample):
    def press(key):
        QTest.keySequence(presenter, key)
        settle(user.session)
        return timeline.position, presenter.grab().toImage()

    user = launch(sample, views=["EM"])
    user.visit("EM")
    user.keys("Shift+F5")
    presenter, timeline = dialog(Presenter), user.window.workspace.transport.timeline
    first, second, third = press("Home"), press("PgDown"), press("Right")
    assert presenter.isFullScreen() and [first[0], second[0], third[0]] == timeline.stops[:3]
    assert first[1] != second[1] != third[1] and press("PgUp") == second
    assert press("B")[1].pixelColor(5, 5).name() == "#000000" and press("PgDown") == second
    QTest.keySequence(presenter, "Esc")
    assert not presenter.isVisible() and timeline.position == second[0]


def test_every_view_s_steps_from_the_second_are_exported_with_a_page_to_a_step(launch, sample, tmp_path):
    user = launch(sample)
    for view in VIEWS:
        user.visit(view.name)
        stops = user.window.workspace.transport.timeline.stops
        user.menu("File", "Export Steps as PDF")
        if len(stops) > 1:
            user["First"].setCurrentIndex(1)
            user.press("Export…")
        choose_files(path := tmp_path / f"{view.name}.pdf")
        user.wait()
        pdf = path.read_bytes()
        assert len(re.findall(rb"/Type /Page\b", pdf)) == max(len(stops) - 1, 1) and b"/FontFile" in pdf


def test_help_opens_at_the_view_s_page_and_leads_to_the_code_and_back(launch, corpus_of):
    user = launch(Project(corpus_of(("a", "b"))))
    for view in VIEWS:
        user.visit(view.name)
        user.keys("F1")
        help_ = dialog(Help)
        assert help_.page == MANUAL / "views" / f"{view.name.lower()}.md"
        assert view.name in help_.text.toPlainText().partition("\n")[0]
        for picture in re.findall('<img src="(.*?)"', help_.text.toHtml()):
            assert (
                help_.text.document().resource(QTextDocument.ResourceType.ImageResource, picture).width()
                > 500
            )
        help_.close()
    help_.show()
    help_.text.setSource(QUrl("../architecture.md#decisions"))
    assert help_.text.verticalScrollBar().value() > 0
    help_.text.setSource(QUrl("../explorer/engine/alignment/models/ibm1.py"))
    assert "def e_step" in help_.text.toPlainText()
    click(next(w for w in QApplication.allWidgets() if w.window() is help_ and w.accessibleName() == "Back"))
    assert help_.page == MANUAL / "architecture.md" and help_.contents.currentItem().text() == "Architecture"
    # In a wheel the manual lies one folder deeper, and a link to a folder lists it.
    help_.text.setSource(QUrl("../explorer/explorer/formats/stored"))
    help_.text.setSource(QUrl("stored/archive.py"))
    assert help_.page == PACKAGE / "formats" / "stored" / "archive.py"
