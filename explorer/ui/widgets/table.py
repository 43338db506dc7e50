"""A table that asks only for the cells on screen, so it stays fluid with millions of rows."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from explorer.engine.corpus.languages import is_right_to_left
from explorer.ui import theme
from explorer.ui.pictures.text import START, Text, laid_out
from explorer.ui.pictures.words import Words
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.controls import Slot

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_Hint: TypeAlias = QTableView.ScrollHint
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DESCENDING = Qt.SortOrder.DescendingOrder
_PAD = 4  # around text that wraps
_ROOT = QModelIndex()
_MOST_ROWS = 20_000_000  # Qt counts a table's height in 32 bits. Exports still have every row.


@dataclass(frozen=True)
class Column:
    """Its functions take a row's id. They close over immutable data, since exports call them from a job."""

    title: str
    value: Callable[[int], object]
    explanation: str = ""
    format: str | Callable[[Any], str] = ""  # such as ".3f" or `number`; a column that has one holds numbers
    digits: int = 0  # its width; 0 shares what the other columns leave
    bar: Callable[[int], float] | None = None  # from 0 to 1, drawn behind the text
    color: Callable[[int], str | None] | None = None
    # Shown in place of the value: texts that wrap, one under another, the first in ink and the rest muted.
    lines: Callable[[int], Sequence[Words]] | None = None
    is_shown: bool = True  # If not, it is only exported.

    @staticmethod
    def of_text(title: str, text: Callable[[int], str], explanation: str = "", digits: int = 0) -> "Column":
        """A column whose text wraps."""
        return Column(title, text, explanation, digits=digits, lines=lambda id_: [text(id_)])


class Table(QTableView):
    most_lines = 30  # of a text that wraps

    chosen = Signal(int)  # the user moved to the row with this id
    opened = Signal(int)  # by double click or Enter
    sort_requested = Signal(int, bool)  # column, descending

    def __init__(
        self,
        name: str,
        on_choice: Slot = None,
        on_open: Slot = None,
        sortable: bool = False,
        header: bool = True,
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._choosing = self._wrapping = False
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Delegate(self))
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        titles = self.horizontalHeader()
        titles.setVisible(header)
        titles.setHighlightSections(False)
        titles.setTextElideMode(Qt.TextElideMode.ElideRight)
        titles.setMinimumSectionSize(1)
        titles.setSectionsClickable(sortable)
        titles.setSortIndicatorShown(sortable)
        titles.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        titles.sortIndicatorChanged.connect(
            lambda n, order: self.sort_requested.emit(n, order == _DESCENDING)
        )
        titles.sectionResized.connect(self._wrap)
        self.verticalScrollBar().valueChanged.connect(self._wrap)
        self.activated.connect(lambda index: self.opened.emit(int(self.ids[index.row()])))
        for signal, slot in ((self.chosen, on_choice), (self.opened, on_open)):
            if slot:
                signal.connect(slot)

    @property
    def columns(self) -> Sequence[Column]:
        return self._model.columns

    @property
    def ids(self) -> NDArray[np.signedinteger]:
        return self._model.ids

    @property
    def current(self) -> int | None:
        index = self.currentIndex()
        return int(self.ids[index.row()]) if index.isValid() else None

    def show_rows(self, columns: Sequence[Column], ids: ArrayLike) -> None:
        self._model.beginResetModel()
        is_narrow = isinstance(ids, np.ndarray) and ids.dtype == np.int32  # A wider copy may take gigabytes.
        self._model.columns, self._model.ids = columns, np.asarray(ids, np.int32 if is_narrow else np.int64)
        self._model.endResetModel()
        self._measure()

    def update_rows(self, columns: Sequence[Column], ids: ArrayLike) -> None:
        """Shows rows, but keeps the selection and the scrolling if they are the ones on show."""
        is_same = len(columns) == len(self.columns) and np.array_equal(ids, self.ids)
        self.change_columns(columns) if is_same else self.show_rows(columns, ids)

    def clear(self) -> None:
        self.show_rows((), [])

    def change_columns(self, columns: Sequence[Column]) -> None:
        """New values for the same rows and columns. The selection and the scrolling stay."""
        self._model.columns = columns
        self._wrap()
        self.viewport().update()

    def choose(self, id_: int | None) -> None:
        """Selects a row, if it is listed, without emitting `chosen`."""
        if id_ != self.current:
            rows = np.flatnonzero(self.ids == id_) if id_ is not None else self.ids[:0]
            self._choosing = True
            self.setCurrentIndex(self._model.index(int(rows[0]), 0) if len(rows) else _ROOT)
            self._choosing = False

    def fit_rows(self, most: int) -> None:
        """Makes the table just as tall as its rows, for a pane that scrolls as a whole."""
        header = 0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height()
        rows = sum(map(self._height_of, range(min(len(self.ids), most)))) or self._least_height
        self.setFixedHeight(header + rows + 2 * self.frameWidth())

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if not self._choosing and not selected.isEmpty():
            self.chosen.emit(int(self.ids[selected.first().top()]))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._wrap()

    def scrollTo(self, index: Index, hint: _Hint = _Hint.EnsureVisible) -> None:
        if index.isValid():
            # Rows near it would otherwise grow as they came into sight, and push it out again.
            for rows in (range(index.row(), -1, -1), range(index.row(), self._model.rowCount())):
                self._fit(rows, self.viewport().height())
        is_far = abs(self.visualRect(index).center().y() - self.height() / 2) > self.height()
        super().scrollTo(index, _Hint.PositionAtCenter if is_far else hint)

    def texts(self, row: int, column: int) -> list[Text]:
        """Lays out a cell that wraps."""
        lines, width = self.columns[column].lines, self.columnWidth(column) - 2 * _PAD
        found = lines(int(self.ids[row])) if lines else ()
        return [laid_out(words, self.font(), width, START, 1, self.most_lines) for words in found if words]

    @property
    def _least_height(self) -> int:
        return self.fontMetrics().height() + 6

    def _height_of(self, row: int) -> int:
        cells = (self.texts(row, n) for n, column in enumerate(self.columns) if column.lines)
        return max([self._least_height, *(ceil(sum(t.height for t in cell)) + 2 * _PAD for cell in cells)])

    def _wrap(self) -> None:
        """Gives the cells in sight the room that they need. The others are measured when they are seen."""
        top, count, metrics = max(self.rowAt(0), 0), self._model.rowCount(), self.fontMetrics()
        rows = range(top, min(top + self.height() // self._least_height + 1, count))
        for n, column in enumerate(self.columns):
            if column.digits and column.format and column.is_shown and not self._wrapping:
                widths = (12 + metrics.horizontalAdvance(self._model.index(r, n).data() or "") for r in rows)
                self.setColumnWidth(n, max([self.columnWidth(n), *widths]))
        self._fit(range(top, count), self.viewport().height() - self.rowViewportPosition(top))

    def _fit(self, rows: range, room: int) -> None:
        if self._wrapping or not any(column.lines for column in self.columns):
            return
        self._wrapping = True
        for row in rows:
            self.setRowHeight(row, height := self._height_of(row))
            if (room := room - height) < 0:
                break
        self.updateGeometries()  # Qt would put this off, and scroll by the old heights meanwhile.
        self._wrapping = False

    def _measure(self) -> None:
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        self._wrapping = True
        self.verticalHeader().setDefaultSectionSize(self._least_height)
        if any(column.lines for column in self.columns):
            self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
            # A bar that came and went would change the width, and with it the need for a bar.
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for number, column in enumerate(self.columns):
            self.setColumnHidden(number, not column.is_shown)
            mode = QHeaderView.ResizeMode.Interactive if column.digits else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(number, mode)
            if column.digits:
                width = metrics.horizontalAdvance("0" * column.digits) + 12
                title = 0 if header.isHidden() else header.sectionSizeHint(number)
                header.resizeSection(number, max(width, title))
        self.updateGeometries()  # The list may now end above the place that it is scrolled to.
        self._wrapping = False
        self._wrap()


class _Model(QAbstractTableModel):
    columns: Sequence[Column] = ()
    ids: NDArray[np.signedinteger] = np.zeros(0, np.int64)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else min(len(self.ids), _MOST_ROWS)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        try:
            return self._cell(self.columns[index.column()], int(self.ids[index.row()]), role)
        except Exception as error:  # Raised through Qt's painting, it would end the process.
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    def _cell(self, column: Column, id_: int, role: int) -> Any:
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            value = column.value(id_)
            # No cell shows more, and laying out a huge line would stall the window.
            text = "" if value is None else _written(value, column.format)[:1000]
            tip = column.explanation if column.format else text
            return text if role == _Role.DisplayRole else tooltip(tip)
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.format else _LEFT
        if role == _Role.ForegroundRole and column.color and (color := column.color(id_)):
            return theme.color(color)
        return column.bar(id_) if role == _Role.UserRole and column.bar else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, object] = {
            _Role.DisplayRole: column.title,
            _Role.ToolTipRole: tooltip(column.explanation),
            _Role.TextAlignmentRole: _RIGHT if column.format else _LEFT,
        }
        return answers.get(role)


def _written(value: object, how: str | Callable[[Any], str]) -> str:
    if callable(how):
        return how(value)
    return format(value, how).replace("-", "−") if how.endswith("f") else format(value, how)


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table = table

    def displayText(self, text: Any, locale: Any) -> str:
        # A right-to-left sentence is embedded, or its full stop would land at the wrong end.
        return f"\u202b{text}\u202c" if is_right_to_left("", text) else str(text)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column = self._table.columns[index.column()]
        if not column.lines:
            super().paint(painter, option, index)
        elif option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.color("selection"))
        texts = self._table.texts(index.row(), index.column())
        top = option.rect.toRectF().center().y() - sum(text.height for text in texts) / 2
        for number, text in enumerate(texts):
            text.draw(painter, QPointF(option.rect.left() + _PAD, top), "muted" if number else "ink")
            top += text.height
        if share := index.data(_Role.UserRole):
            bar = option.rect.adjusted(2, 3, -2, -3)
            bar.setWidth(max(1, round(bar.width() * min(float(share), 1.0))))
            painter.fillRect(bar, theme.color("probability", 0.25))
