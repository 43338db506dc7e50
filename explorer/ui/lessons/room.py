"""The room puts a step's words and formula beside the live picture. With no lesson, it is just the views."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QFontDatabase, QPaintEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QTextEdit, QWidget

from explorer.engine.errors import InputError
from explorer.ui import theme
from explorer.ui.jobs import timer
from explorer.ui.lessons.guide import LESSONS, Guide, line_with, listed, source_of
from explorer.ui.lessons.handouts import (
    exercise_sketch,
    export_slides,
    export_worksheets,
    step_words,
    typeset,
)
from explorer.ui.pictures.canvas import painting
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import SMALL, Sketch, above, paragraph
from explorer.ui.pictures.words import Span
from explorer.ui.widgets.basics import (
    STRETCH,
    button,
    column,
    enable,
    explain,
    label,
    panel,
    readout,
    row,
    say,
    scrolling,
    show,
)
from explorer.ui.widgets.controls import Choice, text_field
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.more import MoreButton
from explorer.ui.window.workspace import Activity

_WIDTH = 370  # of the words, at the usual text size
_MOST_CHOICES, _LINES_OF_CODE = 4, 12
_OWN_WINDOW = "This is a lesson, in a window of its own. Your project stays as you left it."
_EXPLORING = "Here are all the controls. What you change is kept only if you save it."
_HINT = "Point at a tinted part of the formula to find it in the picture."


class LessonRoom(QWidget):
    def __init__(self, guide: Guide, take_lesson: Callable[[Path], object]) -> None:
        super().__init__()
        self.guide, self._workspace, self._take_lesson = guide, guide.workspace, take_lesson
        self.lit, self._is_exploring, self._shown = "", False, object()
        self._note = label(wrap=True)
        self._return = button("Back to the lesson", "Goes on with the lesson.", self._explore, primary=True)
        self._close = button("Close the lesson", "Goes back to your project.", lambda: self.window().close())
        self.strip = panel(row((self._note, 1), self._return, self._close, margin=(theme.MARGIN, 2)), "strip")
        self._pane, self._code = self._make_pane(), _CodePane()
        self._sheet, self._spotlight = _ExerciseSheet(guide), _Spotlight(self)
        self._stack, stage = QStackedWidget(), QGridLayout()
        for part in (self._workspace, self._sheet):
            self._stack.addWidget(part)
        for layer in (self._stack, self._spotlight):
            stage.addWidget(layer, 0, 0)
        body = row(self._pane, (column((stage, 1), self._code, gap=0), 1), gap=0)
        self.setLayout(column(self.strip, (body, 1), gap=0))
        # The picture holds still while a step is set up, unless that takes long.
        self._thaw = timer(self, 400, lambda: self._stack.setUpdatesEnabled(True), once=True)
        guide.changed.connect(self._follow)
        self._workspace.session.moved.connect(self._notice_leaving)
        self._workspace.changed.connect(self._mark)
        self._follow()

    @property
    def is_guiding(self) -> bool:
        return self.guide.lesson is not None and not self._is_exploring

    def spots(self) -> list[tuple[QWidget, QRectF, bool]]:
        """Finds the parts of the picture that the step hides, and then those of the term that is lit."""
        guide, view, board = self.guide, self._workspace.view, self._sheet.board
        if not (self.is_guiding and guide.is_ready):
            return []
        if exercise := guide.exercise:
            return [(board, rect, True) for rect in board.rects_of(exercise.terms.get(self.lit, ()))]
        hidden = [(*spot, False) for name in listed(guide.step["hide"]) for spot in view.parts_called(name)]
        return [*hidden, *((*spot, True) for spot in view.rects_of(self.lit))]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            QTimer.singleShot(0, self, self._follow)

    def _make_pane(self) -> QWidget:
        guide = self.guide
        self._lesson, self._problem = label(role="heading", wrap=True), label(role="error", wrap=True)
        self._steps = Choice("Lesson step", "Goes to any step of the lesson.", guide.go, letters=1)
        self._words, self._formula = Chalkboard("Lesson text", largest=1), Chalkboard("Formula", largest=1)
        self._formula.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._formula.hovered.connect(self._light)
        self._formula.chosen.connect(self._light)
        self._formula.stepped.connect(self._light_next)
        self._back = button("Previous", "Goes a step back (Alt+P).", lambda: guide.go(guide.number - 1))
        self._next = button("Next", "Goes on (Alt+N).", self._go_on, primary=True)
        for each, keys in ((self._back, "Alt+P"), (self._next, "Alt+N")):
            each.addAction(action(each, each.text(), each.click, keys))
        self._show_code = button("Code", "Shows the source that does this step.", self._mark)
        self._show_code.setCheckable(True)
        self.worksheets = action(self, "Export Worksheets…", partial(export_worksheets, self, guide))
        self.slides = action(self, "Export Slides…", partial(export_slides, self, guide))
        explore = action(self, "Explore with All the Controls", self._explore)
        commands = explore, self.slides, self.worksheets, action(self, "Close the Lesson", self._close.click)
        more = MoreButton("More", "Slides, worksheets and the whole view.", *commands)
        text = scrolling(panel(column(self._words, self._formula, self._problem, STRETCH)))
        foot = row(more, self._show_code, STRETCH, self._back, self._next)
        return panel(column(self._lesson, self._steps, (text, 1), foot, margin=theme.MARGIN), "rail")

    def _follow(self) -> None:
        guide, lesson = self.guide, self.guide.lesson
        self._is_exploring &= lesson is not None and guide.is_ready
        self._pane.setVisible(self.is_guiding)
        self._pane.setFixedWidth(round(_WIDTH * min(theme.text_scale(), 1.4)))
        self._note.setText(_EXPLORING if lesson else _OWN_WINDOW)
        show(lesson, self._return, self.slides, self.worksheets)
        self.strip.setVisible(self._is_exploring if lesson else self.strip.isVisibleTo(self))
        self._workspace.show_only(listed(guide.step["controls"]) if self.is_guiding else None)
        is_live = not self.is_guiding or guide.has_example
        self._stack.setCurrentWidget(self._workspace if is_live else self._sheet)
        if guide.is_ready or not guide.has_example:
            self._stack.setUpdatesEnabled(guide.is_ready or not self.isVisible())
            self._thaw.start()
        if lesson:
            step, count = guide.step, len(lesson.steps)
            if step is not self._shown:
                # In an exercise, a lit term is a hint, and so waits to be asked for.
                self._shown, self.lit = step, "" if step["exercise"] else next(iter(step.named("term")), "")
            self._lesson.setText(lesson.title)
            titles = {n: f"{n + 1} of {count}: {each.title}" for n, each in enumerate(lesson.steps)}
            self._steps.offer(titles, guide.number)
            self._words.show_sketch(partial(step_words, step))
            paragraphs = ("".join(run.text for run in runs) for runs in step.paragraphs)
            self._words.setAccessibleDescription(" ".join(paragraphs))
            self._problem.setText(guide.problem)
            self._back.setEnabled(guide.number > 0)
            ending = "Next lesson" if self._sequel else "Finish"
            self._next.setText("Next" if guide.number + 1 < count else ending)
            show(step["code"], self._show_code)
            self.worksheets.setEnabled(any(each["exercise"] for each in lesson.steps))
            self._sheet.show_exercise()
            self._light(self.lit)
        self._mark()

    def _light(self, term: str | None) -> None:
        def sketch(width: float) -> Sketch:
            said = paragraph([Span(meaning, fill="reference")], width, leading=1.2)
            hint = "" if [*step.named("term")] in ([], [lit]) else _HINT
            return above(typeset(step, width, lit), said, paragraph(hint, width, "muted", size=SMALL), gap=6)

        if self.guide.lesson:  # The pointer also leaves the formula as it is hidden.
            self.lit = lit = term or self.lit
            step, meaning = self.guide.step, self.guide.step[f"term {lit}"]
            show(step.formula, self._formula)
            self._formula.setAccessibleDescription(meaning)
            self._formula.show_sketch(sketch)
            self._spotlight.update()

    def _light_next(self, by: int) -> None:
        if terms := list(self.guide.step.named("term")):
            self._light(terms[([*terms, ""].index(self.lit) + by) % len(terms)])

    def _mark(self) -> None:
        """Marks the line of code for the picture's present step, and the lit term's numbers."""
        step, now = self.guide.step if self.is_guiding else None, self._workspace.view.timeline.label
        show(step and step["code"] and self._show_code.isChecked(), self._code)
        if step and not self._code.isHidden():
            lines = (each.value for when, each in step.named("line").items() if when and when in now)
            self._code.show_code(step["code"], next(lines, step["line"]))
        self._spotlight.setVisible(step is not None)
        self._spotlight.update()

    @property
    def _sequel(self) -> Path | None:
        return dict(pairwise(LESSONS.values())).get(self.guide.lesson.path) if self.guide.lesson else None

    def _go_on(self) -> None:
        if self.guide.lesson and self.guide.number + 1 < len(self.guide.lesson.steps):
            self.guide.go(self.guide.number + 1)
        else:
            self._take_lesson(self._sequel) if self._sequel else self._close.click()

    def _explore(self) -> None:
        self._is_exploring = not self._is_exploring and len(self._workspace.session.project.corpus) > 0
        self._follow() if self._is_exploring else self.guide.go(self.guide.number)

    def _notice_leaving(self) -> None:
        """A student who goes to another view needs the controls there, and a way back."""
        is_live = self.is_guiding and self.guide.is_ready and self.guide.has_example
        if is_live and not self.guide.step["page"].startswith(self._workspace.session.place.view):
            self._explore()


class _ExerciseSheet(QWidget):
    """It stands in the picture's place during an exercise, and while an example is being prepared."""

    def __init__(self, guide: Guide) -> None:
        super().__init__()
        self._guide, self.board, self._has_tried = guide, Chalkboard("Exercise", largest=1.5), False
        self.board.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        about = "A fraction such as 1/4, or a decimal to two places."
        self._field = text_field("Your answer", about, "such as 1/4 or 0.25", on_enter=self._answer)
        self._check = button("Check", "Marks your answer, and shows the working.", self._answer, primary=True)
        self._choices = [button("", "", partial(self._answer, n)) for n in range(_MOST_CHOICES)]
        self._verdict = readout("Verdict", role="large")
        self._reveal = button("Show the working", "Gives the answer away.", guide.reveal)
        again = button("Ask me another", "Draws another question of this kind.", guide.draw_again)
        answering = label("Your answer:"), self._field, self._check, *self._choices
        self._answers = panel(column(self._verdict, row(*answering, STRETCH, self._reveal, again)))
        parts = (self.board, 1), self._answers, Activity(guide.workspace.session, guide.workspace.cancel)
        self.setLayout(column(panel(column(*parts, margin=theme.MARGIN), "paper")))

    def show_exercise(self) -> None:
        guide, exercise = self._guide, self._guide.exercise
        show(exercise, self._answers)
        if exercise is None:
            self.board.show_words("Preparing the example…" * (not guide.is_ready), "muted")
            return
        self.board.show_sketch(partial(exercise_sketch, exercise, guide.is_revealed))
        working = exercise.working if guide.is_revealed else ()
        self.board.setAccessibleDescription(" ".join([exercise.question, *working]))
        for n, each in enumerate(self._choices):
            choice = exercise.choices[n] if n < len(exercise.choices) else ""
            say(explain(each, choice, ""), choice)
        show(not exercise.choices, self._field, self._check)
        enable(not guide.is_revealed, self._field, self._check, self._reveal, *self._choices)
        if not guide.is_revealed:
            self._has_tried = False
            self._say(" ", "ink")
            self._field.clear()
            self._field.setFocus()

    def _answer(self, choice: int | None = None) -> None:
        """A first wrong answer gets a hint and another try."""
        exercise = self._guide.exercise
        text = (self._field if choice is None else self._choices[choice]).text()
        assert exercise
        try:
            is_right, slip = exercise.mark(text)
        except InputError as error:
            return self._say(str(error), "ink")
        if not (is_right or self._has_tried):
            self._has_tried = True
            self._field.selectAll()
            return self._say(f"✗ Not “{text}”. {slip} Try once more.", "loss")
        verdict = f"✓ Right: {text}" if is_right else f"✗ Not “{text}”. Follow the working above."
        self._say(verdict, "gain" if is_right else "loss")
        return self._guide.reveal()

    def _say(self, verdict: str, color: str) -> None:
        self._verdict.setText(verdict)
        self._verdict.setStyleSheet(f"color: {theme.color(color).name()}; font-weight: 600")


class _Spotlight(QWidget):
    """It lies over the picture, lights the numbers that a term stands for, and veils what comes later."""

    def __init__(self, room: LessonRoom) -> None:
        super().__init__()
        self._room = room
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            for widget, rect, is_lit in self._room.spots():
                ground = "paper" if self._room.guide.workspace.view.page.isAncestorOf(widget) else "window"
                painter.setPen(theme.pen("reference", 2) if is_lit else Qt.PenStyle.NoPen)
                painter.setBrush(theme.color("reference", 0.12) if is_lit else theme.color(ground))
                corner, seen = self.mapFromGlobal(widget.mapToGlobal(QPoint())), widget.visibleRegion()
                painter.setClipRect(seen.boundingRect().translated(corner).adjusted(-4, -4, 4, 4))
                painter.drawRoundedRect(rect.translated(corner).adjusted(-3, 0, 3, 0), 4, 4)


class _CodePane(QTextEdit):
    """Shows a plain form's real source, with the present line marked."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, lineWrapMode=QTextEdit.LineWrapMode.NoWrap)
        explain(self, "Source", "The application's own source for this step.")
        self._shown: object = None

    def show_code(self, name: str, marked: str) -> None:
        from pygments import formatters, highlight, lexers

        if self._shown == (shown := (name, marked, theme.colors(), self.font().pointSizeF())):
            return
        self._shown, lines = shown, source_of(name)
        style = "github-dark" if theme.colors() is theme.DARK else "xcode"
        formatter = formatters.HtmlFormatter(style=style, noclasses=True, nowrap=True)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        html = highlight("\n".join(lines), lexers.PythonLexer(), formatter)
        self.setHtml(f"<pre style='font-family: {family}'>{html}</pre>")
        pitch, number = self.fontMetrics().lineSpacing(), line_with(lines, marked) if marked else 0
        self.setFixedHeight((_LINES_OF_CODE + 1) * pitch)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self.document().findBlockByNumber(number))
        mark.format.setBackground(theme.color("reference", 0.25))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([mark] * bool(marked))
        self.verticalScrollBar().setValue(pitch * (number - _LINES_OF_CODE + 3))
