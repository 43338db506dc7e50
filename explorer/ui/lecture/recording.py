"""A view's steps become pages, which are drawn one by one and written as a PDF or as an animation."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt, QVariantAnimation
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QWidget

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.writing import replacing
from explorer.ui import theme
from explorer.ui.jobs import timer
from explorer.ui.pages import View
from explorer.ui.pictures.canvas import fitted
from explorer.ui.pictures.sketch import TEXT, draw_fitted, font
from explorer.ui.pictures.text import CENTRE, LEFT, RIGHT, Text
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, label, row
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.dialogs import FormDialog, ask_to_save

# A page is a function that draws it. While one is awaited, a number says how far the work has come.
Pages = Generator[Callable[[QPainter, QRectF], object] | float, None, None]
# It passes those numbers on, and ends with a function that writes the file and touches nothing of Qt's.
Drawing = Generator[float, None, Callable[[Path], object]]

_SLIDE = QSizeF(1280, 720)
_FRAME = 1000  # milliseconds
_HEIGHT = 720  # Sizes below are for a slide of this height, which is then scaled.
_MARGIN, _GAP = 32, 14
_LARGEST, _SMALLEST = 26, 15  # sizes of type
# These are fixed, so that the picture does not jump from step to step.
_TITLE_ROOM, _CAPTION_ROOM, _COUNT_ROOM, _SIDE_ROOM = 42, 76, 110, 250
_LEGIBLE = 0.9  # the least scale for a picture that is drawn at the size of text


def draw_page(painter: QPainter, whole: QRectF, view: View) -> None:
    """Draws a view's present step as a slide: its name, its picture and its caption, to fill any screen."""

    def write(
        room: QRectF,
        words: str,
        align: Qt.AlignmentFlag,
        color: str = "ink",
        most: int = _LARGEST,
        bold: bool = False,
    ) -> None:
        """Writes in the largest type in which the whole text fits."""
        for pixels in range(most, _SMALLEST - 1, -1):
            if (text := Text(words, font(bold, pixels / TEXT), room.width(), align)).height <= room.height():
                break
        text.draw(painter, QPointF(room.left(), room.center().y() - text.height / 2), color)

    scale = whole.height() / _HEIGHT
    painter.save()
    painter.fillRect(whole, theme.color("paper"))
    painter.scale(scale, scale)
    page = QRectF(_MARGIN, _MARGIN / 2, whole.width() / scale - 2 * _MARGIN, _HEIGHT - _MARGIN)
    head = QRectF(page.left(), page.top(), page.width() - _COUNT_ROOM, _TITLE_ROOM)
    count = QRectF(head.right(), page.top(), _COUNT_ROOM, _TITLE_ROOM)
    if slide := view.slide():
        room = page.adjusted(0, _TITLE_ROOM + _GAP, 0, -_CAPTION_ROOM - _GAP)
        foot = QRectF(page.left(), page.bottom() - _CAPTION_ROOM, page.width(), _CAPTION_ROOM)
        tall, bounds = page.adjusted(_SIDE_ROOM + _GAP, -8, _MARGIN / 2, 8), slide.picture.figure_bounds()
        if fitted(bounds, room).m11() < min(_LEGIBLE, fitted(bounds, tall).m11()):
            # A long pair needs the whole height, so the words go beside it.
            room, head = tall, QRectF(page.left(), page.top(), _SIDE_ROOM, 3 * _TITLE_ROOM)
            count = QRectF(page.left(), page.bottom() - _TITLE_ROOM, _SIDE_ROOM, _TITLE_ROOM)
            foot = QRectF(head.bottomLeft(), count.topRight())
        draw_fitted(painter, slide.picture, room)
        write(foot, slide.caption, LEFT if room is tall else CENTRE)
    else:
        write(page, view.problem or "There is nothing to show here yet.", CENTRE)
    if has_steps := len((timeline := view.timeline).labels) > 1:
        passed = sum(stop <= timeline.position for stop in timeline.stops)
        write(count, f"{passed} / {len(timeline.stops)}", RIGHT, "muted", _LARGEST * 3 // 4)
    write(head, f"{view.name} · {timeline.label if has_steps else view.page.title}", LEFT, bold=True)
    painter.restore()


def steps_of(view: View, stops: Sequence[int]) -> Pages:
    """Gives a page to each of these steps, once its scene has arrived.

    However it ends, the view is back at the step where it began, unless the user has gone to another.
    """
    page, timeline, jobs = view.page, view.timeline, view.session.jobs
    began = stop = timeline.position
    try:
        for number, stop in enumerate(stops):
            timeline.go(stop)
            while True:
                yield number / len(stops)
                if timeline.position != stop or not view.isVisible() or view.page is not page:
                    raise InputError("The recording was cancelled, because the view changed")
                if (view.is_current and not view.problem) or len(jobs.running) == len(jobs.writing):
                    break
            for animation in view.findChildren(QVariantAnimation):
                animation.setCurrentTime(animation.duration())
            yield partial(draw_page, view=view)
    finally:
        if timeline.position == stop:
            timeline.go(began)


def ask_to_record(
    parent: QWidget,
    title: str,
    name: str,
    then: Callable[[Path, range], object],
    parts: Sequence[str],
    last: int,
) -> None:
    """Asks for a range of the parts, if there are any, and then for the file."""

    def save(*ends: int) -> None:
        kind, chosen = Path(name).suffix, range(min(ends), max(ends) + 1)
        ask_to_save(parent, title, name, lambda path: then(path, chosen), f"{kind[1:].upper()} (*{kind})")

    if not parts:
        return save(0)
    dialog, options = FormDialog(parent, title), dict(enumerate(parts))
    start = Choice("First", "The first one to export.", options=options)
    stop = Choice("Last", "The last one to export.", options=options)
    stop.choose(last)
    go = button("Export…", "Asks where to write them.", dialog.accept, primary=True)
    dialog.arrange([row(label("From"), (start, 1), label("to"), (stop, 1))], [], go)
    dialog.accepted.connect(lambda: save(start.value, stop.value))
    return dialog.open()


def pdf_writer(buffer: QBuffer, inches: QSizeF) -> QPdfWriter:
    """Has the screen's resolution, so that type keeps its size beside everything else."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(round(QApplication.primaryScreen().logicalDotsPerInchX()))
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    return pdf


def as_pdf(pages: Pages, size: QSizeF = _SLIDE) -> Drawing:
    """`size` is in pixels, at 96 an inch."""
    pdf, is_begun = pdf_writer(buffer := QBuffer(), size / 96), False
    with QPainter(pdf) as painter:
        painter.scale(pdf.resolution() / 96, pdf.resolution() / 96)
        for page in pages:
            if not callable(page):
                yield page
                continue
            if is_begun:
                pdf.newPage()
            is_begun = True
            page(painter, QRectF(QPointF(), size))
    return partial(Path.write_bytes, data=bytes(buffer.data().data()))


def as_gif(pages: Pages) -> Drawing:
    image, frames = QImage(_SLIDE.toSize(), QImage.Format.Format_RGBX8888), []
    for page in pages:
        if not callable(page):
            yield page
            continue
        with QPainter(image) as painter:
            page(painter, QRectF(image.rect()))
        frame = Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits()))
        frames.append(frame.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE))
    first, *rest = frames
    durations = [_FRAME] * len(rest) + [3 * _FRAME]  # It rests on the result.
    return partial(first.save, format="GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def record(session: Session, path: Path, pages: Pages, form: Callable[[Pages], Drawing] = as_pdf) -> None:
    """Draws the pages on the window's thread as they come, and then writes the file in a job."""
    drawing, done, writer = form(pages), 0.0, Future[Callable[[Path], object]]()

    def draw() -> None:
        nonlocal done
        try:
            if path in session.jobs.running:
                done = next(drawing)
                return
        except StopIteration as end:
            writer.set_result(end.value)
        except InputError as error:
            session.jobs.cancel(path)
            session.notice.emit(str(error))
        except Exception as error:
            writer.set_exception(error)  # The job fails with it.
        turns.stop()
        turns.deleteLater()
        drawing.close()
        pages.close()

    def write() -> Steps[None]:
        while not wait([writer], 0.05).done:
            yield Progress("Recording the pages", done)
        with replacing(path) as draft:
            writer.result()(draft)

    (turns := timer(session, 2, draw)).start()
    # The job starts now, so that the recording can be cancelled, and closing the window waits for it.
    session.write(path, write())
