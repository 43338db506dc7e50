"""The grammar of every view: a list on the left, the picture in the middle, and why on the right."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSplitter, QWidget

from explorer.ui import theme
from explorer.ui.widgets.basics import STRETCH, column, label, panel, row, scrolling

_USUAL_WIDTH = 1190  # of the three together, in a window of 1280 pixels


class Panes(QSplitter):
    def __init__(self, left: Sequence[QWidget], middle: Sequence[QWidget], right: Sequence[QWidget]) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._usual = 0, 0  # of the side panes, at the usual text size
        self.widths: tuple[int, int] | None = None  # likewise, once the user has dragged them
        self._has_list = self._wants_list = True
        self.list, picture, self._why = (
            panel(column(*((part, 1) for part in parts), margin=theme.MARGIN), role)
            for parts, role in ((left, ""), (middle, "paper"), (right, ""))
        )
        self._scroller = scrolling(self._why)
        for pane in (self.list, picture, self._scroller):
            self.addWidget(pane)
        self._why.installEventFilter(self)
        self.splitterMoved.connect(self._remember)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # The right pane's contents, or their font, changed.
            self.arrange()
        return False

    def show_sides(self, left: bool, right: bool, widths: tuple[int, int]) -> None:
        """Shows the side panes that a page has. Widths that the user has dragged them to stay."""
        self._has_list, self._usual = left, widths
        self._scroller.setVisible(right)
        self.show_list(self._wants_list)

    def show_list(self, is_wanted: bool) -> None:
        self._wants_list = is_wanted
        self.list.setVisible(is_wanted and self._has_list)
        self.arrange()

    def arrange(self) -> None:
        """The right pane widens for its contents, up to a point, rather than scroll sideways."""
        left, right = (round(width * self._scale) for width in self.widths or self._usual)
        needed = self._why.minimumSizeHint().width() + self._scroller.verticalScrollBar().sizeHint().width()
        left = max(left, self.list.minimumSizeHint().width()) * self.list.isVisibleTo(self)
        right = max(right, min(needed, self.width() // 3)) * self._scroller.isVisibleTo(self)
        self.setSizes([left, self.width() - left - right - 2 * self.handleWidth(), right])

    @property
    def _scale(self) -> float:
        """The side panes grow with the text, as far as the window has room to spare."""
        return min(theme.text_scale(), max(self.width() / _USUAL_WIDTH, 1))

    def _remember(self) -> None:
        left, _, right = (round(size / self._scale) for size in self.sizes())
        before = self.widths or self._usual
        self.widths = left or before[0], right or before[1]


class Placeholder(QFrame):
    """Stands where there is nothing to show: it says what is missing, over the button that supplies it."""

    def __init__(self, supply: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "paper")
        texts = self.title, self.explanation = label("", "title", wrap=True), label("", "muted", wrap=True)
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(STRETCH, *texts, row(STRETCH, supply, STRETCH), STRETCH, gap=14)
        self.setLayout(row(STRETCH, (words, 2), STRETCH, margin=theme.MARGIN))
