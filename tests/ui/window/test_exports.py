import csv
from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QTableView, QWidget

from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.sketch import draw_fitted
from explorer.ui.window.exports import write_figure
from explorer.ui.window.main_window import VIEWS
from tests.ui.driver import choose_files, wait_until

VIEW_NAMES = [view.name for view in VIEWS]


def export(user, path, *menu):
    user.menu("File", *menu)
    choose_files(path)
    wait_until(path.exists)
    user.wait()
    return path


def test_the_matrix_is_exported_with_its_words_as_text(launch, sample, tmp_path):
    user = launch(sample, views=["Alignment"])
    path = export(user, tmp_path / "matrix.svg", "Export Picture", "Alignment matrix as SVG")
    assert {"government", "gouvernement"} <= {
        text.strip() for text in ElementTree.parse(path).getroot().itertext()
    }


def test_every_view_gives_figures_and_a_slide_and_every_control_has_a_name(launch, sample, tmp_path):
    user = launch(sample)
    controls = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QTableView, Canvas)
    for view in VIEW_NAMES:
        user.visit(view)
        shown = [widget for widget in user.window.workspace.findChildren(QWidget) if widget.isVisible()]
        pictures = [widget for widget in shown if isinstance(widget, Canvas)]
        assert pictures
        for picture in pictures:
            for suffix in ("svg", "pdf", "png"):
                write_figure(picture, tmp_path / f"figure.{suffix}")
            assert len(list(ElementTree.parse(tmp_path / "figure.svg").iter())) > 10
            assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
            assert Image.open(tmp_path / "figure.png").getcolors(8) is None  # It has more colours than that.
        own = [w for w in shown if isinstance(w, controls) and not w.objectName().startswith("qt_")]
        assert [w for w in own if not w.accessibleName() and not w.inherits("QScrollBar")] == []
        slide, buffer, svg = user.window.workspace.view.slide(), QBuffer(), QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(1600, 900))
        with QPainter(svg) as painter:
            draw_fitted(painter, slide.picture, QRectF(0, 0, 1600, 900))
        assert user.window.workspace.view.is_current and slide.caption.endswith("."), view
        assert b"<text" in buffer.data().data() and b"<image" not in buffer.data().data(), view


def test_a_table_is_exported_whole(launch, sample, tmp_path):
    user = launch(sample, views=["Phrases"])
    user.visit("Phrases")
    user.type("Narrow the list", "government")
    wait_until(lambda: len(user["Phrase pairs"].ids) < 5000)
    path = export(user, tmp_path / "phrases.csv", "Export Table", "Phrase pairs")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:2] == ["English", "French"] and len(rows) == len(user["Phrase pairs"].ids)
    assert rows[0][:2] == ["government", "gouvernement"] and 0 < float(rows[0][3]) <= 1


@pytest.mark.parametrize("view", ["EM", "Decoder"])
def test_a_run_is_exported_with_a_frame_for_each_step(launch, sample, view, tmp_path):
    user = launch(sample, views=[view])
    user.visit(view)
    timeline = user.window.workspace.transport.timeline
    position = timeline.position
    user.menu("File", "Export Animation")
    user.press("Export…")
    choose_files(tmp_path / "run.gif")
    user.wait()
    with Image.open(tmp_path / "run.gif") as film:
        assert film.n_frames == len(timeline.stops) > 2
    assert timeline.position == position


def test_the_theme_and_the_text_size_are_remembered(launch):
    user = launch(views=["Alignment"])
    size = user.window.menuBar().font().pointSizeF()
    user.menu("View", "Theme", "Dark")
    user.menu("View", "Larger Text")
    assert user.window.close()
    theme.apply(theme.LIGHT, size)
    user = launch(views=["Alignment"])
    assert theme.colors() is theme.DARK and user.window.menuBar().font().pointSizeF() > size
    theme.apply(theme.LIGHT, size)
