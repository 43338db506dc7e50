"""A step's words and exercises are drawn alike on the screen, on slides and on worksheets."""

from collections.abc import Iterable
from functools import partial
from itertools import accumulate, cycle, islice, product
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from explorer.engine.errors import InputError
from explorer.engine.exercises import Exercise, draw_exercise
from explorer.formats.lesson import Lesson, LessonStep, Run
from explorer.ui import theme
from explorer.ui.lecture.recording import Pages, as_pdf, ask_to_record, record
from explorer.ui.lessons.guide import Guide
from explorer.ui.pictures.canvas import fitted
from explorer.ui.pictures.formula import formula, term_alone
from explorer.ui.pictures.sketch import (
    LINE,
    SMALL,
    Chalk,
    Mark,
    Sketch,
    above,
    beside,
    draw_fitted,
    inset,
    line,
    paragraph,
    segment,
    width_of,
)
from explorer.ui.pictures.text import LEFT
from explorer.ui.pictures.words import Span
from explorer.ui.widgets.dialogs import ask_to_save

_A4 = QSizeF(794, 1123)  # in pixels, at 96 an inch
_SLIDE, _BODY, _FORMULA = 1216, 625, 380  # the width of a slide, its height under the title, and a column
_SHEET = 1000  # the width of a worksheet, in a sketch's units
_MOST_VARIANTS = 500
_ON_A_SHEET, _LEAST = 2, 4  # exercises
_LARGER = 1.14  # than other text in the window, since it is read at length
_ROW, _PLOT = 1.25 * LINE, (9 * LINE, 5 * LINE)


def prose(paragraphs: Iterable[list[Run]], width: float, color: str = "ink", size: float = 1) -> Sketch:
    spans = ([Span(run.text, bold=run.is_bold, italic=run.is_italic) for run in each] for each in paragraphs)
    return above(*(paragraph(each, width, color, size=size, leading=1.15) for each in spans), gap=LINE / 3)


def step_words(step: LessonStep, width: float) -> Sketch:
    parts = prose(step.paragraphs, width, size=_LARGER), prose(step.tasks, width, "probability", _LARGER)
    return above(paragraph(step.title, width, bold=True, size=1.35), *parts, gap=LINE / 3)


def typeset(step: LessonStep, width: float, lit: str | None = None) -> Sketch:
    """Centres the step's formula, if it has one."""
    parts = [formula(step.formula.value, width, lit)] if step.formula else []
    return above(Sketch(width), *parts, centred=True)


def meanings(step: LessonStep, width: float) -> list[Sketch]:
    """Lists the formula's terms with what they mean, for a page on which nobody can point at them."""
    latex = step.formula.value if step.formula else ""
    terms = {name: term_alone(latex, name, width / 3) for name in step.named("term")}
    return [
        beside(term, paragraph(step[f"term {name}"], width - term.width - 8, size=0.8), gap=8)
        for name, term in terms.items()
    ]


def givens(exercise: Exercise, is_revealed: bool) -> Sketch:
    """Draws the exercise's table, whose cells have their places as keys."""
    widths = [width_of(*exercise.rows), *(width_of(name, "−0.0") for name in exercise.columns)]
    edges = [0, *accumulate(width + LINE * 0.7 for width in widths)]

    def cell(i: int, j: int) -> QRectF:
        return QRectF(edges[j + 1], _ROW * (i + 1), edges[j + 2] - edges[j + 1], _ROW)

    marks: list[Mark] = [Chalk(cell(-1, j), name) for j, name in enumerate(exercise.columns)]
    for i, (name, row) in enumerate(zip(exercise.rows, exercise.table, strict=True)):
        marks.append(Chalk(cell(i, -1), name, align=LEFT))
        for j, text in enumerate(row):
            depth, framed = 0.4 * ((i, j) in exercise.box), is_revealed and (i, j) in exercise.decisive
            marks.append(Chalk(cell(i, j), text, fill="probability", depth=depth, framed=framed, key=(i, j)))
    return Sketch(edges[-1], _ROW * (len(exercise.rows) + 1), marks)


def working(exercise: Exercise, width: float) -> Sketch:
    plot = [_lines(exercise)] if exercise.lines else []
    room = width - sum(each.width + LINE for each in plot)
    steps = [*exercise.working, *[f"The answer is “{exercise.answer}”."] * bool(exercise.choices)]
    return beside(above(*(paragraph(each, room, "probability") for each in steps), gap=6), *plot, gap=LINE)


def exercise_sketch(exercise: Exercise, is_revealed: bool, width: float) -> Sketch:
    """Keeps the working's room free, so that nothing moves when it is shown."""
    worked, question = working(exercise, width), paragraph(exercise.question, width, bold=True)
    parts = paragraph(exercise.given, width), givens(exercise, is_revealed), question
    return above(*parts, worked if is_revealed else Sketch(width, worked.height), gap=LINE / 2, centred=True)


def _lines(exercise: Exercise) -> Sketch:
    """Plots the candidates' scores from 0 to twice the answer."""
    (width, height), right = _PLOT, 2 * float(exercise.answer)
    ends = [(intercept, intercept + slope * right) for intercept, slope in exercise.lines]
    low, high = min(start for start, _ in ends), max(stop for _, stop in ends)
    plot = Sketch(width, height)
    above_it: float = -LINE  # where the last name went, so that names keep apart
    for scores, name in sorted(zip(ends, exercise.rows, strict=True), reverse=True):
        start, stop = (height * (high - score) / (high - low) for score in scores)
        above_it = max(start, above_it + 18)
        plot.marks.append(segment(LINE / 2, start, width - LINE / 2, stop, "probability", 2))
        plot.marks.append(Chalk(QRectF(-LINE / 4, above_it - 9, LINE / 2, 18), name[0], size=0.8))
    plot.marks.append(segment(width / 2, 0, width / 2, height, "ink", dashed=True))
    return above(plot, line(f"λ₂ = {exercise.answer}"), centred=True)


def export_slides(parent: QWidget, guide: Guide) -> None:
    session, title = guide.workspace.session, "Export the slides"
    ask_to_save(parent, title, "slides.pdf", lambda path: record(session, path, slides(guide)), "PDF (*.pdf)")


def export_worksheets(parent: QWidget, guide: Guide) -> None:
    """The keys get a file of their own, so that they are not handed out by mistake."""

    def write(chosen: range, is_key: bool, path: Path) -> None:
        assert guide.lesson
        pages = worksheets(guide.lesson, chosen, is_key)
        record(guide.workspace.session, path, pages, partial(as_pdf, size=_A4))

    def write_both(path: Path, chosen: range) -> None:
        write(chosen, False, path)
        name = f"{path.stem}-keys.pdf"
        ask_to_save(parent, "Export their answer keys", name, partial(write, chosen, True), "PDF (*.pdf)")

    names = [f"Variant {number + 1}" for number in range(_MOST_VARIANTS)]
    ask_to_record(parent, "Export worksheets", "worksheets.pdf", write_both, names, last=3)


def draw_step(painter: QPainter, whole: QRectF, guide: Guide) -> None:
    """Sets the words and the formula beside the picture, or over it if the picture is then larger."""
    assert guide.lesson
    step, view, width = guide.step, guide.workspace.view, _SLIDE - _FORMULA - LINE
    maths = typeset(step, _FORMULA)
    body = above(prose(step.paragraphs, _FORMULA, size=SMALL), maths, *meanings(step, _FORMULA), gap=6)
    if exercise := guide.exercise:
        body = beside(body, exercise_sketch(exercise, guide.is_revealed, width), gap=LINE)
    elif guide.is_ready and (slide := view.slide()):
        # A page's own slide also has what its side panes show.
        has_sides = "why" in step["controls"] or "list" in step["controls"]
        picture = slide.picture if has_sides else view.page.picture or slide.picture
        words = prose(step.paragraphs, width if step.formula else _SLIDE, size=0.95)
        terms = beside(*meanings(step, _SLIDE / max(len(step.named("term")), 1) - LINE / 2), gap=LINE / 2)
        head = above(beside(words, maths, gap=LINE, centred=True), terms, gap=6) if step.formula else words
        rooms = QRectF(0, 0, width, _BODY), QRectF(0, 0, _SLIDE, max(_BODY - head.height, 200))
        bounds = picture.figure_bounds()
        room = max(rooms, key=lambda each: fitted(bounds, each.adjusted(0, 0, 0, -LINE)).m11())
        said = "" if "Caption" in step["hide"] else slide.caption
        caption = paragraph(said, room.width(), "muted", size=SMALL)
        shown = above(inset(picture, room.width(), room.height() - caption.height), caption, gap=6)
        body = beside(body, shown, gap=LINE) if room is rooms[0] else above(head, shown, gap=6)
    title = paragraph(step.title, _SLIDE - 3 * LINE, bold=True, size=1.5)
    title.place(line(f"{guide.number + 1} / {len(guide.lesson.steps)}", "muted"), _SLIDE - 2.2 * LINE, 0)
    page = above(title, body, gap=8)
    page.height = max(page.height, title.height + _BODY + 20)
    painter.fillRect(whole, theme.color("paper"))
    draw_fitted(painter, page, whole - QMarginsF(2, 1, 2, 1) * whole.height() / 45)


def slides(guide: Guide) -> Pages:
    """Gives a page to each step, and a second to an exercise's answer. It ends on the step where it began."""
    lesson, began, number = guide.lesson, guide.number, 0
    assert lesson
    try:
        for number, step in enumerate(lesson.steps):
            guide.go(number)
            while not guide.is_ready:
                yield number / len(lesson.steps)
            for _ in range(1 + bool(step["exercise"])):
                if guide.problem or guide.lesson is not lesson or guide.number != number:
                    raise InputError(guide.problem or "The slides were cancelled, because the step changed")
                yield partial(draw_step, guide=guide)
                guide.reveal()
    finally:
        if guide.lesson is lesson and guide.number == number:
            guide.go(began)


def worksheets(lesson: Lesson, variants: range, is_key: bool) -> Pages:
    """Gives each variant's sheets, or their keys. A variant's number is the seed of its exercises."""
    steps = [step for step in lesson.steps if step["exercise"]]
    numbered = list(enumerate(islice(cycle(steps), max(len(steps), _LEAST)), 1))
    sheets = [numbered[n : n + _ON_A_SHEET] for n in range(0, len(numbered), _ON_A_SHEET)]

    def draw(variant: int, page: int, painter: QPainter, whole: QRectF) -> None:
        with theme.printing():
            note = f"Variant {variant}, page {page + 1} of {len(sheets)}.  "
            note += "Answer key" if is_key else "Name: " + "_" * 40
            head = above(paragraph(lesson.title, _SHEET, bold=True, size=1.5), line(note, "muted"), gap=8)
            tasks = (_task(n, s, draw_exercise(s["exercise"], variant, n), is_key) for n, s in sheets[page])
            sheet = above(head, *tasks, gap=LINE)
            sheet.height = max(sheet.height, _SHEET * 1.45)
            draw_fitted(painter, sheet, whole.adjusted(56, 56, -56, -56))

    for variant, page in product(variants, range(len(sheets))):
        yield variants.index(variant) / len(variants)
        yield partial(draw, variant + 1, page)


def _task(number: int, step: LessonStep, exercise: Exercise, is_key: bool) -> Sketch:
    choices = "     ".join(f"☐ {each}" for each in exercise.choices)
    worked = working(exercise, _SHEET)
    given = paragraph(f"{number}.  {exercise.given}", _SHEET), givens(exercise, is_key), typeset(step, _SHEET)
    question = paragraph(f"{exercise.question}\n{choices}".strip(), _SHEET, bold=True)
    answer = worked if is_key else Sketch(_SHEET, max(worked.height, 6 * LINE))
    return above(*given, question, answer, gap=LINE / 2, centred=True)
