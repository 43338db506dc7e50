"""The one place for colours, type and spacing. A colour means the same thing in every view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from string import Template

import qtawesome
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from explorer.project.resources import ICONS

GAP = 8  # between neighbours, in pixels
MARGIN = 14  # around a pane
USUAL_POINT_SIZE = 10  # what widths in pixels are chosen for


@dataclass(frozen=True)
class Colors:
    """The hues follow Okabe and Ito's palette for colour-blind readers. Back each with a shape or a label."""

    window: str = "#f3f4f6"  # bars and side panes
    paper: str = "#ffffff"  # behind pictures and fields
    line: str = "#d9dde3"
    ink: str = "#1b2330"  # text, and the links that count
    muted: str = "#636d7c"  # secondary text, and what lost or is not chosen
    selection: str = "#dcebf8"  # behind what is selected
    probability: str = "#0072b2"  # probabilities, counts and model scores; also what is current
    forward: str = "#d98a00"  # the source-to-target direction
    reverse: str = "#b5548f"  # the target-to-source direction
    reference: str = "#8a7500"  # what a person gave: gold links, corrections, references, held-out text
    gain: str = "#00855f"  # better, allowed, ready
    loss: str = "#c94f00"  # worse, refused, failed
    warning: str = "#fdf0d0"  # behind what is out of date


LIGHT = Colors()
DARK = Colors(
    window="#1f242c",
    paper="#15191f",
    line="#363e4a",
    ink="#e6eaf0",
    muted="#99a3b2",
    selection="#21405a",
    probability="#56b4e9",
    forward="#f0a92e",
    reverse="#dd8fbb",
    reference="#f0e442",
    gain="#35c79b",
    loss="#ff8347",
    warning="#463a1b",
)
THEMES = {"System": None, "Light": LIGHT, "Dark": DARK}

_ZOOM_STEP = 1.125
_colors = LIGHT
_ink = QColor(LIGHT.ink)  # Icons hold this very object, so changing it recolours them.


def colors() -> Colors:
    return _colors


@contextmanager
def printing() -> Iterator[None]:
    """Has pictures drawn for white paper, whatever the window's theme."""
    global _colors
    shown, _colors = _colors, LIGHT
    try:
        yield
    finally:
        _colors = shown


def text_scale() -> float:
    return QApplication.font().pointSizeF() / USUAL_POINT_SIZE


def color(name: str, opacity: float = 1) -> QColor:
    """Gives a colour by its field of `Colors`, or by its code."""
    found = QColor(getattr(_colors, name, name))
    found.setAlphaF(opacity)
    return found


def pen(name: str, width: float = 1, opacity: float = 1, dashed: bool = False) -> QPen:
    return QPen(color(name, opacity), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)


def font(scale: float = 1, bold: bool = False, base: QFont | None = None) -> QFont:
    """Gives the application's type, or `base`, larger or smaller."""
    made = QFont(base or QApplication.font())
    if made.pixelSize() > 0:
        made.setPixelSize(round(made.pixelSize() * scale))
    else:
        made.setPointSizeF(made.pointSizeF() * scale)
    made.setWeight(QFont.Weight.DemiBold if bold else made.weight())
    return made


def mix(first: str, second: str, share: float) -> QColor:
    """`first`, moved towards `second` by `share`."""
    a, b = color(first), color(second)
    channels = ((a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF()))
    red, green, blue = (x + (y - x) * min(max(share, 0.0), 1.0) for x, y in channels)
    return QColor.fromRgbF(red, green, blue)


def ink_on(fill: QColor) -> QColor:
    """Black or white, whichever reads better."""
    luminance = 0.299 * fill.redF() + 0.587 * fill.greenF() + 0.114 * fill.blueF()
    return QColor(LIGHT.ink if luminance > 0.55 else LIGHT.paper)


def icon(name: str, ink: str = "") -> QIcon:
    """A Material Design icon. Without a colour, it follows the theme."""
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=color(ink) if ink else _ink, color_disabled="#8c95a3"))


def chosen() -> str:
    return str(QSettings().value("theme", "System"))


def choose(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_choices()


def zoom(by: int) -> None:
    """Makes the text a step larger or smaller or, with 0, of the usual size."""
    QSettings().setValue("zoom", by and min(max(_zoom() + by, -1), 6))
    apply_choices()


def apply_choices() -> None:
    """Applies the user's theme and text size, which are remembered between runs."""
    is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    usual = max(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).pointSizeF(), USUAL_POINT_SIZE)
    apply(THEMES.get(chosen()) or (DARK if is_dark else LIGHT), usual * _ZOOM_STEP ** _zoom())


def _zoom() -> int:
    return int(str(QSettings().value("zoom", 0)))


def apply(new: Colors, point_size: float) -> None:
    global _colors
    _colors = new
    _ink.setRgb(QColor(new.ink).rgb())
    usual = QApplication.font()
    usual.setPointSizeF(point_size)
    usual.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # Figures keep even spacing.
    QApplication.setFont(usual)
    QApplication.setPalette(_palette(new))
    for window in QApplication.topLevelWidgets():
        if window.styleSheet():
            window.setStyleSheet("")  # Replacing a sheet restyles each widget once for every ancestor.
            dress(window)


def dress(window: QWidget) -> None:
    """Gives a finished window the style sheet. Under one, a widget is restyled for each new ancestor."""
    points = QApplication.font().pointSizeF()
    sizes = {"small": f"{points * 0.88:.1f}pt", "large": f"{points * 1.35:.1f}pt"}
    sizes |= {"icon": f"{points * 1.8:.0f}px", "box": f"{points * 1.3:.0f}px"}
    inks = asdict(_colors) | {"edge": mix("line", "muted", 0.55).name(), "tick": LIGHT.probability}
    window.setStyleSheet(_SHEET.substitute(inks | sizes, icons=ICONS.as_posix()))


def _palette(c: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.window), QColor(c.window))
    for color, roles in (
        (c.ink, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (c.paper, (role.Base, role.Button, role.ToolTipBase)),
        (c.window, (role.AlternateBase,)),
        (c.muted, (role.PlaceholderText,)),
        (c.selection, (role.Highlight,)),
        (c.probability, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mix(c.muted, c.window, 0.35))
    return palette


# Widgets choose a look with the `role` property.
_SHEET = Template("""
QToolTip { color: $ink; background: $paper; border: 1px solid $line; padding: 5px; }
QMenuBar { background: $window; border-bottom: 1px solid $line; }
QMenu, QFrame[role="popup"] { border: 1px solid $edge; }
QMenu { background: $window; padding: 3px; }
QMenu::item:selected, QMenuBar::item:selected { background: $selection; }
QSplitter::handle { background: $line; }
QScrollArea, QAbstractScrollArea::corner { border: none; background: transparent; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
[role="paper"] { background: $paper; }
QFrame[role="rail"] { border: none; border-right: 1px solid $line; }
QFrame[role="foot"] { border: none; border-top: 1px solid $line; }
QFrame[role="head"] { border: none; border-bottom: 1px solid $line; }
QFrame[role="strip"] { background: $selection; border: none; border-bottom: 1px solid $line; }
QFrame[role="card"] { background: $paper; border: 1px solid $line; border-radius: 8px; }
QFrame[role="banner"] { background: $warning; border: none; border-bottom: 1px solid $line; }
QLabel[role="title"] { font-size: $large; font-weight: 600; }
QLabel[role="large"], QLineEdit[role="large"] { font-size: $large; }
QLabel[role="heading"] {
    color: $muted; font-size: $small; font-weight: 700; padding-top: 4px; qproperty-indent: 0;
}
QLabel[role="muted"] { color: $muted; }
QLabel[role="error"] { color: $loss; }
QLineEdit, QPlainTextEdit, QTableView, QListView, QTextBrowser, QComboBox, QAbstractSpinBox, QPushButton {
    background: $paper; border: 1px solid $line; border-radius: 5px;
}
QLineEdit, QPlainTextEdit, QComboBox { padding: 4px 6px; }
QComboBox { combobox-popup: 0; }
QComboBox QListView { border: 1px solid $edge; border-radius: 0; }
QAbstractSpinBox { padding: 3px 2px 3px 5px; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {
    border: none; width: 18px;
}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow, QHeaderView::down-arrow {
    image: url("$icons/down.svg"); width: 10px; height: 10px;
}
QAbstractSpinBox::up-arrow, QHeaderView::up-arrow { image: url("$icons/up.svg"); width: 10px; height: 10px; }
QCheckBox::indicator {
    background: $paper; border: 1px solid $edge; border-radius: 3px; width: $box; height: $box;
}
QCheckBox::indicator:checked { background: $tick; border-color: $tick; image: url("$icons/check.svg"); }
QCheckBox::indicator:disabled { background: $line; border-color: $line; }
QCheckBox::indicator:focus { border-color: $ink; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: none; padding: 0; }
QPushButton { padding: 5px 12px; }
QPushButton:pressed, QPushButton:checked { background: $selection; }
QPushButton[role="first"] { border-top-right-radius: 0; border-bottom-right-radius: 0; }
QPushButton[role="second"] { border-top-left-radius: 0; border-bottom-left-radius: 0; }
QPushButton::menu-indicator {
    image: url("$icons/down.svg"); width: 10px; height: 10px; subcontrol-position: right center; right: 5px;
}
QPushButton[role="primary"]:enabled, QDialogButtonBox QPushButton:default:enabled {
    background: $probability; border-color: $probability; color: $paper;
}
QPushButton[role="primary"]:focus { border-color: $ink; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 2px 4px; icon-size: $icon; }
QToolButton::menu-indicator { width: 0; }
QToolButton:hover { border-color: $line; }
QLineEdit:focus, QPlainTextEdit:focus, QTableView:focus, QComboBox:focus, QAbstractSpinBox:focus,
QPushButton:focus, QPushButton:hover, QToolButton:focus { border-color: $probability; }
QToolButton:checked, QToolButton:pressed { background: $selection; }
QToolButton[role="fold"] { background: transparent; color: $muted; padding-left: 0; }
QTableView { selection-background-color: $selection; selection-color: $ink; outline: none; }
QHeaderView { background: transparent; }
QHeaderView::section {
    background: transparent; color: $muted; border: none; border-bottom: 1px solid $line;
    padding: 4px; font-size: $small;
}
QTabBar::tab { color: $muted; padding: 6px 10px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $ink; border-bottom-color: $probability; }
QTabBar::tab:disabled { color: $edge; }
QTabBar QToolButton { background: $window; padding: 0; }
QTabBar::scroller { width: 40px; }
QTabBar::tab:focus { background: $selection; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $probability; border-radius: 3px; }
QSlider:horizontal { min-height: 18px; }
QSlider::groove:horizontal { background: $line; height: 4px; border-radius: 2px; }
QSlider::handle:horizontal { background: $probability; width: 14px; margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:focus { background: $ink; }
QSlider::handle:horizontal:disabled { background: $line; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
""")
