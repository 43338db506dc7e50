"""The switch between a paper's method and ours. Looking at a method does not choose it for the project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QWidget

from explorer.engine.steps import Steps
from explorer.engine.switches import Switch
from explorer.ui import theme
from explorer.ui.computed import Computed, same
from explorer.ui.pictures.numbers import number
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, panel, readout, row, scrolling
from explorer.ui.widgets.controls import check_box

Switches = frozenset[str]  # the names of the refinements that are on

_KEPT_SCORES = 200
_WIDTH = 30  # of the open list, in line heights
_EFFECT = "The score with it, less the score without it, while the other switches stay as they are."


@dataclass(frozen=True)
class Measure:
    """Scores the method under any switches. Scores are kept for as long as `basis` is equal."""

    metric: str  # "AER" or "BLEU", from 0 to 100
    data: str  # completes "AER on …"
    score: Callable[[Switches], Steps[float]]  # runs in a job
    basis: object  # all that a score depends on, other than the switches and the corpus
    lower_is_better: bool = False
    is_quick: bool = False  # so it need not wait to be asked


class MethodChooser(QWidget):
    """Holds the method that is looked at, `on`, which is the project's until the user looks at another."""

    looked = Signal()  # `on` has changed
    used = Signal(object)  # Switches that the user wants the project to take

    def __init__(
        self, session: Session, use: str, opens_on: Switches | None = None, settings: QWidget | None = None
    ) -> None:
        """`use` labels the act, as in "Use for the links". `settings` stand above the refinements."""
        super().__init__()
        self._opens_on = self._looked_at = opens_on
        self._paper, self._in_use, self._differs, self._is_measuring = "", Switches(), False, False
        self._switches: Sequence[Switch] = ()
        self._measure: Measure | str = ""
        self._scores: Computed[float] = Computed(session, "Measuring", self._draw, _KEPT_SCORES)
        self._papers = button("The paper's method", "Shows it as published.", partial(self.look, Switches()))
        self._our = button("Our method", "Shows it with our refinements.", lambda: self.look(self._ours))
        for choice, role in ((self._papers, "first"), (self._our, "second")):
            choice.setCheckable(True)
            choice.setProperty("role", role)
        details = button("Refinements", "Lists our refinements, with their switches and effects.", self._open)
        about = "You are only looking at this method. This makes it the project's, and can be undone."
        self._use = button(use, about, lambda: self.used.emit(self.on))
        self.setLayout(row(self._use, row(self._papers, self._our, gap=0), details))

        self._rows: dict[str, tuple[QCheckBox, QLabel]] = {}
        self._summary = readout("Scores of the methods")
        self._start = button("Measure", "Runs the method for each switch.", partial(self._run, True), True)
        self._stop = button("Stop", "Keeps what is measured so far.", partial(self._run, False))
        self._list = scrolling(QWidget())
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.popup.setProperty("role", "popup")
        head = row((self._summary, 1), self._start, self._stop)
        self.popup.setLayout(column(*filter(None, [settings]), head, (self._list, 1), margin=theme.MARGIN))
        session.opened.connect(self._reset)

    @property
    def on(self) -> Switches:
        return self._in_use if self._looked_at is None else self._looked_at

    def show_method(
        self,
        paper: str,
        switches: Sequence[Switch],
        in_use: Switches,
        measure: Measure | str = "",
        differs: bool = False,
    ) -> None:
        """Names the published method, its refinements, and those that the project uses.

        A sentence in place of a measure says why there is none. `differs` says that the method on show is
        not the project's for some other reason than its switches.
        """
        if switches != self._switches:
            self._looked_at = self._opens_on if self._switches else self._looked_at
            self._switches = switches
            self._fill()
        if not same(getattr(measure, "basis", None), getattr(self._measure, "basis", None)):
            self._is_measuring = isinstance(measure, Measure) and measure.is_quick and self.popup.isVisible()
        if in_use != self._in_use and in_use == self._looked_at:
            self._looked_at = None  # It follows the project again, through Undo too.
        self._paper, self._in_use, self._measure, self._differs = paper, in_use, measure, differs
        self._draw()

    def look(self, on: Switches) -> None:
        self._looked_at = None if on == self._in_use else on
        self._draw()
        self.looked.emit()

    @property
    def _ours(self) -> Switches:
        """The project's own refinements, or the usual ones if it has none."""
        return self._in_use or frozenset(each.name for each in self._switches if each.is_usual)

    def _reset(self) -> None:
        self._looked_at, self._is_measuring, self._measure = self._opens_on, False, ""

    def _fill(self) -> None:
        rows, self._rows = [], {}
        for each in self._switches:
            switch = check_box(each.title, each.explanation, partial(self._toggle, each.name))
            effect = explain(label(), f"Effect of {each.title}", _EFFECT)
            rows.append(column(row(switch, STRETCH, effect), label(each.explanation, "muted", True), gap=0))
            self._rows[each.name] = switch, effect
        self._list.setWidget(panel(column(*rows, STRETCH)))

    def _toggle(self, name: str, _: bool) -> None:
        self.look(self.on ^ {name})

    def _open(self) -> None:
        window, line = self.window().geometry(), self.fontMetrics().height()
        width = _WIDTH * line
        corner = self.mapToGlobal(QPoint(self.width() - width, self.height() + 2))
        wanted = self.popup.minimumSizeHint().height() + 3 * line * len(self._rows)
        height = min(wanted, window.bottom() - corner.y())
        self.popup.setGeometry(max(corner.x(), window.left()), corner.y(), width, height)
        self.popup.show()
        self._run(self._is_measuring or (isinstance(self._measure, Measure) and self._measure.is_quick))

    def _run(self, is_measuring: bool) -> None:
        self._is_measuring = is_measuring
        if self._scores.problem:
            self._scores.ask(None)
        self._draw()

    def _score(self, on: Switches) -> float | None:
        return self._scores.known((on, self._measure.basis)) if isinstance(self._measure, Measure) else None

    def _draw(self) -> None:
        on, measure = self.on, self._measure
        self._is_measuring &= not self._scores.is_cancelled
        self._papers.setText(self._paper.replace("&", "&&"))
        self._our.setText(f"Ours, {len(on)} of {len(self._rows)}" if on and on != self._ours else "Ours")
        self._papers.setChecked(not on)
        self._our.setChecked(bool(on))
        self._use.setVisible(on != self._in_use or self._differs)
        for name, (switch, effect) in self._rows.items():
            switch.setChecked(name in on)
            effect.setText(self._effect(name))
        wanted = dict.fromkeys([on, Switches(), self._ours, *(on ^ {name} for name in self._rows)])
        missing = [each for each in wanted if self._score(each) is None and isinstance(measure, Measure)]
        if self._is_measuring and missing and isinstance(measure, Measure):
            self._scores.ask(partial(measure.score, missing[0]), (missing[0], measure.basis))
        else:
            self._scores.ask(None)
        self._stop.setVisible(self._scores.is_awaited)
        self._start.setVisible(bool(missing) and not self._scores.is_awaited)
        self._summary.setText(measure if isinstance(measure, str) else self._summarise(measure, len(missing)))

    def _summarise(self, measure: Measure, missing: int) -> str:
        methods = {self.on: "as switched", Switches(): self._paper, self._ours: "ours"}
        scores = {name: self._score(each) for each, name in methods.items()}
        found = ", ".join(f"{name} {score:.1f}" for name, score in scores.items() if score is not None)
        better = "lower" if measure.lower_is_better else "higher"
        left = f"Measuring, with {missing} to go…" if self._scores.is_awaited else self._scores.problem
        what = f"{measure.metric} on {measure.data} ({better} is better)"
        return f"{what}: {found or 'not measured'}. {left}".strip()

    def _effect(self, name: str) -> str:
        with_it, without = self._score(self.on | {name}), self._score(self.on - {name})
        if with_it is None or without is None or isinstance(self._measure, str):
            return ""
        change, metric = round(with_it - without, 1), self._measure.metric
        verdict = "better" if (change < 0) == self._measure.lower_is_better else "worse"
        return f"{number(change, 1, signed=True)} {metric}, {verdict}" if change else "no change"
