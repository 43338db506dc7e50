"""The grammar of every view: a list on the left, the picture in the middle, and why on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter

from explorer.ui import theme
from explorer.ui.widgets.basics import panel


class Panes(QSplitter):
    def __init__(self, left: QLayout, middle: QLayout, right: QLayout, widths: tuple[int, int] = (280, 290)):
        super().__init__(handleWidth=1, childrenCollapsible=False)
        for layout in (left, middle, right):
            layout.setContentsMargins(*[theme.MARGIN] * 4)
        why = QScrollArea(widgetResizable=True)
        why.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        why.setWidget(panel(right))
        for pane in (panel(left), panel(middle, "paper"), why):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)
        self.setSizes([widths[0], 600, widths[1]])
