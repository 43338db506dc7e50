import pytest
from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from explorer.ui.pictures.sketch import draw_fitted
from explorer.ui.timeline import Timeline
from explorer.ui.window.main_window import VIEWS


def test_every_view_gives_a_caption_and_a_picture_in_vectors(launch, sample):
    user = launch(sample)
    for name in (view.name for view in VIEWS):
        user.visit(name)
        view = user.window.workspace.view
        slide, buffer, svg = view.slide(), QBuffer(), QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(1600, 900))
        with QPainter(svg) as painter:
            draw_fitted(painter, slide.picture, QRectF(0, 0, 1600, 900))
        assert view.is_current and slide.caption.endswith("."), name
        assert b"<text" in buffer.data().data() and b"<image" not in buffer.data().data(), name


@pytest.mark.usefixtures("qapp")
def test_stepping_passes_over_what_changes_nothing():
    timeline, visited = Timeline(None), []
    timeline.moved.connect(visited.append)
    timeline.show_steps("abcdefg", 0, unchanging={1, 2, 4, 5, 6})
    for move in (
        [timeline.step_forward] * 3 + [lambda: timeline.go(timeline.previous)] * 3 + [lambda: timeline.go(4)]
    ):
        move()
    assert visited == [3, 6, 3, 0, 4]
