"""A small corpus, typed in as at the board."""

from typing import get_args

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.settings import AlignmentSettings, Kind
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.languages import language_code, language_name
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT_SETTINGS
from explorer.project.lessons.sample import GROWN_LINKS
from explorer.project.place import PLACE, Place
from explorer.project.state import Project
from explorer.ui.em.board.classroom import Classroom
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, explain, label, row
from explorer.ui.widgets.controls import Choice, check_box, text_field

_SEPARATORS = "|||", "\t", " / ", "/"  # The first that a line has is the one that it means.
_FORM = "One pair on each line, with a slash between the two sentences."
_EXAMPLE = "the house / la maison\nthe blue house / la maison bleue"
_ITERATIONS = 10
_MOST_PAIRS_OFFERED = 30


class TypedCorpusDialog(JobDialog):
    """What is typed here is kept between runs, so no lesson that is closed or replaced takes it along."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Type a corpus")
        editor = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self._text = explain(editor, "Typed pairs", _FORM)
        about = "Its name or code, for the axes. It may be left empty."
        self._languages = [text_field(name, about, name) for name in ("Left language", "Right language")]
        models = {kind: MODELS[kind].title for kind in get_args(Kind)}
        self._model = Choice("Model", "The textbook's model, with no refinements.", None, models)
        self._null = check_box("NULL word", "Lets a word come from no word at all.")
        self._kept = {  # by their names in the settings: a control, and its property
            "pairs": (self._text, "plainText"),
            **{f"language{n}": (field, "text") for n, field in enumerate(self._languages)},
            "model": (self._model, "currentText"),
            "null": (self._null, "checked"),
        }
        for name, (control, part) in self._kept.items():
            control.setProperty(part, QSettings().value(f"typed/{name}", control.property(part)))
        run = button("Run EM", "Opens these pairs as a lesson, beside your project.", self._run, primary=True)
        offer = button("Use the open corpus", "Fills in the pairs that this window has.", self._fill_in)
        head = row((label(_FORM, "muted"), 1), offer)
        self.lay_out(run, head, row(*self._languages), (self._text, 1), foot=[self._model, self._null])
        offer.setVisible(is_small := len(session.project.corpus) <= _MOST_PAIRS_OFFERED)
        if is_small and not self._text.toPlainText():
            self._fill_in()
        self._text.document().setModified(False)
        self._text.setFocus()
        self.resize(620, 380)

    def done(self, result: int) -> None:
        if result or self._text.document().isModified():
            for name, (control, part) in self._kept.items():
                QSettings().setValue(f"typed/{name}", control.property(part))
        super().done(result)

    def _fill_in(self) -> None:
        corpus = self.session.project.corpus
        pairs = map(corpus.lines, range(len(corpus)))
        self._text.selectAll()  # Unlike setting the text, inserting can be undone.
        self._text.insertPlainText("".join(f"{s} {'|||' if '/' in s + t else '/'} {t}\n" for s, t in pairs))
        for field, language in zip(self._languages, corpus.languages, strict=True):
            field.setText(language_name(language))

    def _run(self) -> None:
        settings = AlignmentSettings.textbook(self._model.value, _ITERATIONS, self._null.isChecked())
        languages = [field.text().strip() for field in self._languages]
        self.run(_typed_project(self._text.toPlainText(), languages, settings), self._show)

    def _show(self, project: Project) -> None:
        self.accept()
        self.session.open_lesson(project)


def _typed_project(text: str, languages: list[str], settings: AlignmentSettings) -> Steps[Project]:
    pairs = [_pair(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not pairs:
        raise InputError("Type at least one pair, such as “the house / la maison”.")
    (sources, targets), (left, right) = map(list, zip(*pairs, strict=True)), map(_code, languages)
    corpus = yield from tokenize_corpus(sources, targets, (left, right), name="Typed pairs")
    place = Place(view="EM", page="blackboard" if Classroom.of(Project(corpus)) else "")
    return Project(corpus, {ALIGNMENT_SETTINGS: settings, LINK_SETTINGS: GROWN_LINKS, PLACE: place})


def _pair(number: int, line: str) -> list[str]:
    separator = next((separator for separator in _SEPARATORS if separator in line.strip()), "/")
    sides = [side.strip() for side in line.strip().split(separator)]
    if len(sides) != 2 or not all(sides):
        raise InputError(
            f"Line {number} should be two sentences with one slash, or else one |||, between them."
        )
    return sides


def _code(name: str) -> str:
    if name and not language_code(name):
        raise InputError(
            f"“{name}” is not a language that is known here. Leave it empty, or give a code such as fr."
        )
    return language_code(name) or ""
