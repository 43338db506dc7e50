"""What goes into and out of the Alignment view."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from explorer.engine.alignment.links.corrections import as_gold
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.steps import Steps
from explorer.formats.alignment_exports import (
    lexicon_lines,
    offset_lines,
    probability_lines,
    score_lines,
    token_lines,
)
from explorer.formats.links.link_file import LinkFile
from explorer.formats.links.pharaoh import format_links, gold_lines
from explorer.formats.writing import write_lines
from explorer.project.alignment.links import LINKS
from explorer.project.alignment.model import ALIGNMENT, COMPARED, CORRECTIONS, EXCLUDED, GOLD, Compared
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT, aligner_of
from explorer.project.state import Input, Project, Stage, Status
from explorer.ui.alignment.import_dialog import import_links
from explorer.ui.alignment.teaching import Taught, as_trained
from explorer.ui.alignment.write_back import ask_to_write_back
from explorer.ui.session import Session
from explorer.ui.widgets.basics import enable
from explorer.ui.widgets.dialogs import action, export, export_lines

T = TypeVar("T")
Writer = Callable[[Project, Path], Steps[None]]

_REMOVABLE: dict[Input[Any], str] = {GOLD: "reference links", COMPARED: "compared links"}


class Files(QObject):
    def __init__(self, view: QWidget, session: Session, compared: Callable[[], object]) -> None:
        """`compared` is called when there are new links to compare with."""
        super().__init__(view)
        self._view, self._session, self._compared, command = view, session, compared, partial(action, view)
        self.write_back = command("Write the Corpus Back…", partial(ask_to_write_back, view, session))
        compare = partial(import_links, view, session, "Import links to compare", self._compare)
        self.comparing = [
            command("Import Reference (Gold) Links…", self.import_gold),
            command("Import Links to Compare…", compare),
            command("Keep These Links to Compare", self._keep),
        ]
        self.removing = {
            slot: command(f"Remove the {name.title()}", partial(session.edit, slot, None, f"Remove {name}"))
            for slot, name in _REMOVABLE.items()
        }
        self._exports = [command(f"Export {what}…", partial(self._export, what)) for what in _EXPORTS]
        self._as_gold = command("Export Corrections as Reference Links…", self._export_corrections)
        menu = QMenu("Export from the Alignment", view)
        menu.addActions([*self._exports, self._as_gold])
        self.file_actions = [*self.comparing[:2], menu.menuAction(), self.write_back]
        session.changed.connect(self._enable)
        self._enable()

    def import_gold(self) -> None:
        title, session = "Import reference links", self._session
        import_links(self._view, session, title, lambda file, at: session.edit(GOLD, file.gold(at), title))

    def _enable(self) -> None:
        project = self._session.project
        enable(project.get(ALIGNMENT), self.write_back, *self.comparing)
        enable(project.status(ALIGNMENT) is Status.READY, *self._exports)
        enable(project[CORRECTIONS], self._as_gold)
        for slot, command in self.removing.items():
            enable(project[slot], command)

    def _export(self, what: str) -> None:
        name, write = _EXPORTS[what]
        title = f"Export {what.lower()}"
        export(self._view, self._session, title, name, partial(write, self._session.project))

    def _export_corrections(self) -> None:
        lines = gold_lines(as_gold(self._session.project[CORRECTIONS]), len(self._session.project.corpus))
        export_lines(self._view, self._session, "Export corrections as reference links", "gold.links", lines)

    def _compare(self, file: LinkFile, first: int) -> None:
        self._set_compared(Compared(file.path.name, np.arange(len(file)) + first, file.possible))

    def _keep(self) -> None:
        def kept() -> Compared:
            name = (settings := project[ALIGNMENT].settings).label(settings.total_iterations)
            return Compared(name, np.arange(len(project.corpus)), Taught(as_trained(project)).links(project))

        project = self._session.project
        self._session.jobs.start(self, "Keeping the links", kept, self._set_compared)

    def _set_compared(self, compared: Compared) -> None:
        self._session.edit(COMPARED, compared, "Compare links")
        self._compared()


def _from(stage: Stage[T], lines: Callable[[Corpus, T], Iterator[str]], blank: str | None = None) -> Writer:
    """Writes lines from a stage's product. An excluded pair may get a `blank` one, which keeps its place."""

    def write(project: Project, path: Path) -> Steps[None]:
        found = lines(project.corpus, (yield from project.build(stage))[stage])
        excluded = {*project[EXCLUDED]}
        if blank is not None:
            found = (blank if pair in excluded else line for pair, line in enumerate(found))
        yield from write_lines(path, found)

    return write


def _write_model(project: Project, path: Path) -> Steps[None]:
    yield from (yield from aligner_of(project)).save(path)


_EXPORTS: dict[str, tuple[str, Writer]] = {
    "Links": ("corpus.links", _from(LINKS, lambda _, final: format_links(final.links))),
    "Links as Character Offsets": ("offsets.txt", _from(LINKS, lambda c, f: offset_lines(c, f.links))),
    "Tokens That Links Count": ("tokens.txt", _from(ALIGNMENT, lambda corpus, _: token_lines(corpus), "|||")),
    "Link Probabilities": (
        "probabilities.txt",
        _from(TAUGHT_ALIGNMENT, lambda _, a: probability_lines(a), ""),
    ),
    "Pair Scores": ("scores.txt", _from(ALIGNMENT, lambda _, alignment: score_lines(alignment))),
    "Lexicon": ("lexicon.tsv", _from(ALIGNMENT, lambda _, alignment: lexicon_lines(alignment.model))),
    "Model": ("alignment.model", _write_model),
}
