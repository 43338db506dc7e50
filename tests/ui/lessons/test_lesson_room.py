import re
from fractions import Fraction

import pypdfium2
import pytest
import sacrebleu
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.engine.exercises import draw_exercise
from explorer.engine.steps import drain
from explorer.project.lessons.sample import SAMPLE_NAME
from explorer.project.translation import WEIGHTS, decoder_of
from explorer.project.tuning import HELD_OUT
from explorer.ui.lecture.presenter import Presenter
from explorer.ui.lessons.guide import LESSONS
from tests.engine.exercises.student import solve
from tests.ui.driver import choose, choose_files, click, dialog, wait_until
from tests.ui.window.user import User

STEP = "# Mine\n\n## One\n\nWords.\n\n```show\nexample: textbook\npage: EM/blackboard\n{}\n```\n"  # line 10
# What the lessons' words take for granted, as their pictures' captions have it.
SAID = {
    "No link may leave a box": "“bill” – “loi” leaves",
    "Try every small change": "à → de",
    "Climb again": "+ le",
    "A lower peak, for less work": "The climb stops",
    "Move, then take the next weight": "0 errors",
    "The same sentence, tuned": "scores 100.00",
}


class Student(User):
    def __init__(self, user):
        super().__init__(user.window.lesson_window)
        self.guide, self.room = self.window.guide, self.window.room
        self.wait()

    def wait(self):
        super().wait()
        wait_until(lambda: self.guide.is_ready)
        super().wait()

    def go(self, title):
        steps = self["Lesson step"]
        choose(steps, next(text for text in steps.options.values() if text.endswith(title)))
        self.wait()

    def lit(self):
        """Reads the numbers that are lit on a blackboard."""
        return [
            chalk.text
            for board, rect, _ in self.room.spots()
            for chalk in board.keyed.values()
            if board.fitting.mapRect(chalk.rect) == rect
        ]

    def point_at(self, term):
        click(self["Formula"], self["Formula"].centre_of(term))

    def pages_of(self, path):
        choose_files(path)
        self.wait()
        return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


@pytest.fixture
def user(launch):
    return launch(views=["Alignment", "EM", "Phrases"])


@pytest.fixture
def study(launch):
    def study_(name, *views):
        user = launch(views=views)
        user.window.take_lesson(LESSONS[name])
        return Student(user)

    return study_


def open_text(user, tmp_path, text):
    (path := tmp_path / "mine.md").write_text(text, encoding="utf-8")
    user.press("Open a lesson…")
    choose_files(path)


def test_a_student_goes_from_the_overview_through_every_lesson_to_a_gain_on_held_out_text(launch):
    user = launch()
    user.press("Start here: lesson 1")
    student, kinds = Student(user), set()
    for path in LESSONS.values():
        assert student.guide.lesson.path == path
        for number, step in enumerate(student.guide.lesson.steps):
            assert (student.guide.number, student.guide.problem) == (number, ""), step.title
            assert not student.window.workspace.rail.isVisible()
            if exercise := student.guide.exercise:
                kinds.add(step["exercise"])
                answer = solve(exercise)
                student.press(answer) if exercise.choices else student.type("Your answer", str(answer))
                assert student["Verdict"].text() == f"✓ Right: {answer}"
                assert exercise.working[-1] in student["Exercise"].accessibleDescription()
            else:
                assert SAID.get(step.title, "") in student.window.workspace.view.slide().caption
            for term in step.named("term"):
                student.point_at(term)
                assert student.room.lit == term and any(is_lit for *_, is_lit in student.room.spots())
            if step is not student.guide.lesson.steps[-1] or path != LESSONS["tuning"]:
                student.keys("Alt+N") if number % 2 else student.press("Next")
    assert len(kinds) == 5 and not student.bugs

    tuned, caption = student.project, student["Caption"].text()
    held_out, (before, after) = tuned[HELD_OUT], map(float, re.findall(r"\d\d\.\d", caption)[:2])
    for project, said in ((tuned.with_input(WEIGHTS, {}), before), (tuned, after)):
        lines = drain(decoder_of(project).translate(held_out.source.lines))
        bleu = sacrebleu.corpus_bleu(lines, [list(held_out.target.lines)], lowercase=True).score
        assert bleu == pytest.approx(said, abs=0.051)
    assert after > before + 5
    click(student["Next"])
    assert user.window.lesson_window is None and user.window.overview.isVisible()


def test_terms_light_the_selected_cells_numbers_and_the_code_follows_the_step(study):
    student = study("em", "EM")
    student.go("Round two: the circle pays off")
    assert student.lit() == ["2/3", "1/2 ÷ (1/4 + 1/2) = 2/3"]
    student["Formula"].setFocus()
    student.keys("Left")
    assert student.lit() == ["1/4", "1/2"]
    click(student["Blackboard"], student["Blackboard"].centre_of(("2", 1, 0)))
    student.wait()
    assert sorted(student.lit()) == ["1/2", "1/4"] and student["Blackboard"].keyed["2", 1, 0].framed

    student.go("Repeat until it settles")
    student.press("Code")
    for call in ("m_step(", "e_step("):
        (mark,) = student["Source"].extraSelections()
        assert call in mark.cursor.block().text()
        student.press("Step forward")


def test_a_second_wrong_answer_shows_the_working_and_another_question_can_be_drawn(study):
    student = study("em", "EM")
    student.go("Your turn: a share")
    first = student.guide.exercise
    student.type("Your answer", "a half")
    assert "Type a number" in student["Verdict"].text() and not student.guide.is_revealed
    for _ in range(2):
        assert not student.guide.is_revealed
        student.type("Your answer", str(solve(first) + Fraction(1, 2)))
    assert (
        "✗" in student["Verdict"].text() and first.working[0] in student["Exercise"].accessibleDescription()
    )
    student.press("Ask me another")
    assert student.guide.exercise != first and student["Your answer"].isEnabled()


def test_exploring_brings_every_control_and_the_lesson_comes_back_as_it_was(study):
    student = study("tuning", "EM", "Tuning")
    student.type("Candidate 1A", "a hut")
    next(a for a in student["More"].popup.actions() if a.text().startswith("Explore")).trigger()
    student.visit("EM")
    student.press("Back to the lesson")
    assert student["Candidate 1A"].text() == "house small" and not student.window.isWindowModified()


def test_slides_have_a_page_to_a_step_and_to_an_answer_and_show_the_rejected_mutations(study, tmp_path):
    student = study("decoding", "Decoder")
    student.press("Next")
    student.menu("File", "Export Slides")
    pages, steps = student.pages_of(tmp_path / "slides.pdf"), student.guide.lesson.steps
    titles = [step.title for step in steps for _ in range(1 + bool(step["exercise"]))]
    assert len(pages) == len(titles) <= 25 and student.guide.number == 1
    assert all(title.split()[0] in page for title, page in zip(titles, pages, strict=True))
    assert "pour" in pages[titles.index("Try every small change")]
    for step in steps:
        said = " ".join(pages[titles.index(step.title)].split())
        assert all(" ".join(each.value.split()[:3]) in said for each in step.named("term").values())


def test_the_presenter_steps_through_a_lesson_and_shows_an_answer_before_going_on(study):
    student = study("em", "EM")
    student.go("Your turn: a share")
    student.keys("Shift+F5")
    presenter, seen = dialog(Presenter), []
    for _ in range(2):
        QTest.keySequence(presenter, "Right")
        wait_until(lambda: student.guide.is_ready)
        seen.append((student.guide.number, student.guide.is_revealed))
        presenter.grab()
    QTest.keySequence(presenter, "Esc")
    assert seen == [(3, True), (4, False)]


def test_worksheets_come_in_the_variants_asked_for_and_then_their_keys(study, tmp_path):
    student = study("em", "EM")
    student.menu("File", "Export Worksheets")
    student["First"].setCurrentText("Variant 5")
    student["Last"].setCurrentText("Variant 6")
    student.press("Export…")
    choose_files(tmp_path / "sheets.pdf")
    keys = student.pages_of(tmp_path / "keys.pdf")
    sheets = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "sheets.pdf")]
    assert len(sheets) == len(keys) == 4
    for variant, *pages in zip((5, 6), sheets[::2], keys[::2], strict=True):
        sheet, key = ("".join(page.split()) for page in pages)
        answer = f"={solve(draw_exercise('new t', variant, 2))}"
        assert f"Variant{variant}" in sheet and answer in key and answer not in sheet


def test_a_stage_of_the_overview_opens_its_view_of_the_sample(user):
    user.press("Open the Phrases view")
    assert user.project.corpus.name == SAMPLE_NAME and user["Phrase boxes"]
    user.press("Lessons")
    user.press("Back to the project")
    assert user["Phrase boxes"]


def test_a_teachers_lesson_sets_controls_and_its_markup_is_only_text(user, tmp_path):
    markup = '<img src="x.png"> ![a](x.png) [b](y.md)'
    settings = "set Board's model: IBM 2\nset Board's NULL word: on\nstep: IBM 2, 1 of"
    open_text(user, tmp_path, STEP.format(settings).replace("Words.", markup))
    student = Student(user)
    assert student.guide.problem == "" and student["Lesson text"].accessibleDescription() == markup
    timeline = student.window.workspace.view.timeline
    assert timeline.labels[timeline.position].startswith("IBM 2, 1 of")
    assert student["Blackboard"].keyed["t", 0, 0]


@pytest.mark.parametrize(
    ("texts", "is_found_at_once"),
    [
        (
            {
                "Words.": (1, "begins with"),
                "# Mine\n": (1, "from 1 to"),
                "# Mine\n\n## One\n": (3, "needs an example"),
                STEP.format("colour: red"): (10, "no setting"),
                STEP.format("just words"): (10, "looks like"),
                STEP.format("page: EM/cases"): (10, "already"),
                STEP.format("").replace("EM/", "Em/"): (9, "no page"),
                STEP.format("exercise: sums"): (10, "no exercise"),
                STEP.format("controls: why, all"): (10, "no control"),
                STEP.format("pair: first"): (10, "its number"),
                STEP.format("code: ../../__init__.getattr"): (10, "no function"),
                STEP.format("code: alignment.models.em.em\nline: no such"): (11, "No line"),
                STEP.format("term x: Nothing."): (10, "no term"),
                STEP.format("") + "\n$$ \\frac{1 $$\n": (13, "braces"),
                STEP.format("") + "\n$$ \\input{x} $$\n": (13, "unknown command"),
                STEP.format("") + "\n$$ \\term{t}{t} $$\n": (13, "term t: "),
                STEP.format("") + "\n```python\nprint()\n```\n": (13, "no other blocks"),
            },
            True,
        ),
        (
            {
                STEP.format("step: Iteration 99"): (10, "no step"),
                STEP.format("pair: 4"): (10, "3 pairs"),
                STEP.format("select: 1-9 1-1").replace("EM/blackboard", "Phrases/table"): (10, "A box is"),
                STEP.format("select: 9 9 9"): (10, "no cell"),
                STEP.format("set Board's model: IBM 9"): (10, "no choice"),
                STEP.format("term x: Nothing.") + "\n$$ \\term{x}{x} $$\n": (10, "shows nothing"),
            },
            False,
        ),
    ],
)
def test_a_mistake_gets_its_line(user, tmp_path, texts, is_found_at_once):
    for text, (line, cause) in texts.items():
        (path := tmp_path / "mine.md").write_text(text, encoding="utf-8")
        user.window.take_lesson(path)
        QApplication.processEvents()
        said = user.answer("Ok") if is_found_at_once else Student(user).guide.problem
        assert said.startswith(f"mine.md, line {line}: ") and cause in said, text
