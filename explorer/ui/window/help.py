"""The manual opens inside the application, with no network, and leads on to the code that it names."""

from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors.index import anchors_plugin
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFontDatabase, QImage, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QToolButton, QWidget

from explorer.project.resources import MANUAL, PACKAGE
from explorer.ui import theme
from explorer.ui.widgets.basics import column, explain, row
from explorer.ui.widgets.controls import text_field
from explorer.ui.widgets.dialogs import action

_GROUPS = {"views": "View: ", "methods": "Method: ", "docs": ""}
_STYLE = """
table {{ border-collapse: collapse; margin-bottom: 8px; }}
th, td {{ border: 1px solid {line}; padding: 5px; text-align: left; }}
code, pre {{ font-family: '{fixed}'; font-size: {points:.1f}pt; }}
"""


class Help(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window, windowTitle="Help — Alignment Explorer")
        self.page = MANUAL
        self._pages = sorted(MANUAL.rglob("*.md"), key=lambda p: (list(_GROUPS).index(p.parent.name), p))
        self.contents = explain(QListWidget(), "Contents", "The manual's pages.")
        self.contents.addItems([_GROUPS[page.parent.name] + _title(page) for page in self._pages])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 3 * theme.GAP)
        self.contents.currentRowChanged.connect(self._choose)
        self.text = explain(_Reader(openExternalLinks=True), "Manual", "")
        self.text.sourceChanged.connect(self._locate)
        self._search = text_field("Find", "Enter finds the next.", "Find in this page", on_enter=self._find)
        back = explain(QToolButton(), "Back", "Goes to the page before.")
        back.setIcon(theme.icon("arrow-left"))
        back.clicked.connect(self.text.backward)
        reading = column(row(back, (self._search, 1)), (self.text, 1))
        self.setLayout(row(self.contents, (reading, 1), margin=theme.GAP))
        key = QKeySequence.StandardKey
        self.addAction(action(self, "Back", self.text.backward, key.Back))
        self.addAction(action(self, "Find", self._search.setFocus, key.Find))
        self.addAction(action(self, "Close", self.close, key.Close, "Esc"))
        self.resize(round(1060 * theme.text_scale()), 680)

    def open_at(self, page: Path) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.text.setSource(QUrl.fromLocalFile(page))
        self.text.setFocus()

    def _choose(self, number: int) -> None:
        if number >= 0 and self._pages[number] != self.page:
            self.text.setSource(QUrl.fromLocalFile(self._pages[number]))

    def _locate(self, url: QUrl) -> None:
        self.page = _file_at(url)
        self.contents.setCurrentRow(self._pages.index(self.page) if self.page in self._pages else -1)

    def _find(self) -> None:
        if not self.text.find(self._search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self._search.text())


class _Reader(QTextBrowser):
    """Shows every file as HTML, since Qt's own Markdown has no anchors and takes no style."""

    def doSetSource(self, name: QUrl | str, type: object = None) -> None:
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        style = _STYLE.format(line=theme.colors().line, fixed=fixed, points=0.95 * self.font().pointSizeF())
        self.document().setDefaultStyleSheet(style)
        self.document().setDocumentMargin(theme.MARGIN)
        super().doSetSource(self.source().resolved(name), QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, type: int, name: QUrl | str) -> str | QImage:
        if type != QTextDocument.ResourceType.ImageResource:
            self._page = _file_at(QUrl(name))
            return str(MarkdownIt("default").use(anchors_plugin, max_level=4).render(_markdown(self._page)))
        width = round((self.viewport().width() - 4 * theme.MARGIN) * self.devicePixelRatio())
        image = QImage(self._page.parent / QUrl(name).path())
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(self.devicePixelRatio())
        return image


def _file_at(url: QUrl) -> Path:
    """In a wheel, the manual lies inside the package and not beside it, so links to the code overshoot."""
    file = Path(url.toLocalFile())
    return file if file.exists() else PACKAGE / url.path().rpartition("/explorer/")[2]


def _markdown(page: Path) -> str:
    if page.is_dir():
        names = sorted(each.name for each in page.iterdir() if not each.name.startswith("_"))
        return f"# {page.name}/\n\n" + "\n".join(f"- [`{name}`]({page.name}/{name})" for name in names)
    text = page.read_text(encoding="utf-8")
    return text if page.suffix == ".md" else f"# `{page.name}`\n\n`````\n{text}\n`````"


def _title(page: Path) -> str:
    title = page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    return title.removeprefix("The ").removesuffix(" view") if page.parent.name == "views" else title
