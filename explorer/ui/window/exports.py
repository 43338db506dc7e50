"""Offers whatever the current view shows: its pictures as figures, its tables as CSV, its steps as pages."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSizeF
from PySide6.QtGui import QImage, QPaintDevice
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from explorer.engine.errors import InputError
from explorer.formats.table import csv_lines
from explorer.formats.writing import replacing
from explorer.ui import theme
from explorer.ui.lecture.recording import as_gif, as_pdf, ask_to_record, pdf_writer, record, steps_of
from explorer.ui.pages import View
from explorer.ui.pictures.canvas import Canvas, painting
from explorer.ui.widgets.dialogs import ask_to_save, export_lines
from explorer.ui.widgets.table import Table

Commands = dict[str, Callable[[], object]]

_MARGIN = 8
_PNG_SCALE, _PNG_LONGEST_SIDE = 4, 8000


def write_figure(picture: Canvas, path: Path) -> None:
    bounds, buffer = picture.figure_bounds(), QBuffer()
    size = bounds.adjusted(0, 0, 2 * _MARGIN, 2 * _MARGIN).size().toSize()
    dpi = picture.logicalDpiX()  # The screen's, so that type keeps its size beside everything else.

    def paint(device: QPaintDevice, scale: float = 1) -> None:
        with painting(device) as painter:
            painter.fillRect(painter.viewport(), theme.color("paper"))
            painter.scale(scale, scale)
            painter.translate(_MARGIN - bounds.left(), _MARGIN - bounds.top())
            painter.setFont(picture.font())
            picture.draw(painter)

    match path.suffix.lower():
        case ".svg":
            svg = QSvgGenerator()
            svg.setOutputDevice(buffer)
            svg.setResolution(dpi)
            svg.setSize(size)
            svg.setViewBox(QRect(QPoint(), size))
            svg.setTitle(picture.accessibleName())
            paint(svg)
        case ".pdf":
            paint(pdf_writer(buffer, QSizeF(size) / dpi))
        case ".png":
            scale = min(_PNG_SCALE, _PNG_LONGEST_SIDE / max(size.width(), size.height()))
            paint(image := QImage(size * scale, QImage.Format.Format_RGB32), scale)
            image.setDotsPerMeterX(round(dpi * scale / 0.0254))
            image.setDotsPerMeterY(image.dotsPerMeterX())
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        case _:
            raise InputError(f"{path.name}: a figure's name must end in .svg, .pdf or .png.")
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def picture_exports(view: View) -> list[Commands]:
    """Gives each picture on show its commands, the largest picture first."""

    def write(picture: Canvas, path: Path) -> None:
        write_figure(picture, path)
        view.session.notice.emit(f"Wrote {path.name}")

    def export(picture: Canvas, kind: str) -> None:
        name, kinds = _file_name(picture, kind.lower()), f"{kind} (*.{kind.lower()})"
        ask_to_save(view, "Export the picture", name, partial(write, picture), kinds)

    pictures = sorted(view.pictures(), key=lambda each: -each.width() * each.height())
    kinds = "SVG", "PDF", "PNG"
    return [
        {f"{p.accessibleName()} as {kind}…": partial(export, p, kind) for kind in kinds} for p in pictures
    ]


def table_exports(view: View) -> Commands:
    def export(table: Table) -> None:
        columns = table.columns
        rows = ([column.value(int(id_)) for column in columns] for id_ in table.ids)
        lines = csv_lines(chain([[column.title for column in columns]], rows))
        export_lines(view, view.session, "Export the table", _file_name(table, "csv"), lines)

    tables = [each for each in view.findChildren(Table) if each.isVisible() and each.columns]
    return {f"{table.accessibleName()}…": partial(export, table) for table in tables}


def export_steps(view: View, kind: str) -> None:
    def start(path: Path, chosen: range) -> None:
        pages = steps_of(view, stops[chosen.start : chosen.stop])
        record(view.session, path, pages, as_gif if kind == "gif" else as_pdf)

    stops = view.timeline.stops or [0]
    labels = [view.timeline.labels[stop] for stop in stops] if len(stops) > 1 else []
    ask_to_record(view, "Export the steps", f"{view.name.lower()}.{kind}", start, labels, len(stops) - 1)


def _file_name(widget: QWidget, suffix: str) -> str:
    return "-".join(re.findall(r"\w+", widget.accessibleName().lower())) + f".{suffix}"
