"""Shows how a file of links will be read, and lets the user correct that before anything is measured."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Links
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.links.fitting import POOR_AGREEMENT, Fit, agreement, check_fit, likeliest_fit
from explorer.formats.links.link_file import LinkFile
from explorer.formats.links.reading import read_links
from explorer.project.alignment.model import ALIGNMENT
from explorer.ui import theme
from explorer.ui.alignment.sentences import LinkedPair, LinkedSentences
from explorer.ui.computed import Computed
from explorer.ui.pictures.matrix import sentences_of
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, column, label, labelled, panel, readout, scrolling
from explorer.ui.widgets.controls import Choice, spin_box
from explorer.ui.widgets.dialogs import FormDialog, ask_to_open

Then = Callable[[LinkFile, int], object]  # gets the links, from 0 and source first, and their first pair
Proposal = tuple[LinkFile, Fit, Links]  # with the model's links, as evidence
Trial = tuple[LinkFile, str, LinkedPair | None]  # the file as it was read, a verdict, and an example


def import_links(parent: QWidget, session: Session, title: str, then: Then) -> None:
    def propose(path: Path) -> Steps[Proposal]:
        file = yield from read_links(path)
        if not len(file.cells):
            raise InputError(f"{path}: has no links.")
        file, links = file.trimmed() if len(file) < len(project.corpus) else file, project[ALIGNMENT].links()
        return file, likeliest_fit(file, project.corpus.lengths.T, links), links

    def confirm(proposal: Proposal) -> None:
        LinkImportDialog(parent, session, title, then, proposal).open()

    project, start = session.project, partial(session.jobs.start, LinkImportDialog, "Reading links")
    ask_to_open(parent, title, lambda paths: start(propose(paths[0]), confirm))


class LinkImportDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, title: str, then: Then, proposal: Proposal) -> None:
        super().__init__(parent, title)
        (file, fit, links), corpus = proposal, session.project.corpus
        self._path, self._try = file.path, partial(_try, corpus, file, links)
        self._trial: Computed[Trial] = Computed(session, "Checking the links", self._show)
        self._trial.setParent(self)
        why = "The pair of the corpus that the file begins with."
        self._first = spin_box("First pair", why, (1, len(corpus)))
        self._first.setValue(fit.first + 1)
        self._first.valueChanged.connect(self._check)
        why = "The number that the file gives a sentence's first word."
        self._base = Choice("Counts from", why, self._check, {0: "0", 1: "1"})
        self._base.choose(fit.base if file.format == "Pharaoh" else 1)
        self._base.setEnabled(file.format == "Pharaoh")
        why, names = "The language of the first number in each link.", dict(enumerate(corpus_names(corpus)))
        self._order = Choice("First language", why, self._check, names)
        self._order.choose(fit.target_first)
        rows = {
            "Begins at pair": self._first,
            "Counts words from": self._base,
            "First in each link": self._order,
        }
        self._verdict = readout("Verdict", "Whether the links fit the corpus when read this way.")
        self._verdict.setMinimumHeight(3 * self.fontMetrics().height())
        self._example = LinkedSentences("A pair with these links")
        example = panel(column(scrolling(self._example), margin=theme.GAP), "paper")
        example.setMinimumHeight(8 * self.fontMetrics().height())
        about = f"{file.path.name}: {len(file.annotated):,} pairs in {file.format} format."
        self._ok = button("Import", "Uses these links.", self.accept, primary=True)
        self.arrange([label(about, "muted", True), labelled(rows), example, self._verdict], [], self._ok)
        self.setMinimumWidth(600)
        session.opened.connect(self.reject)
        self.accepted.connect(lambda: then(self._read, self._first.value() - 1))
        self.rejected.connect(self._trial.forget)
        self._check()

    def _check(self) -> None:
        fit = Fit(self._first.value() - 1, self._base.value, bool(self._order.value))
        self._trial.ask(partial(self._try, fit), fit)
        self._show()

    def _show(self) -> None:
        if trial := self._trial.value:
            self._read, verdict, example = trial
        else:
            verdict, example = self._trial.problem.replace(str(self._path), self._path.name), None
        self._verdict.setText(verdict)
        self._example.show_pair(example)
        self._ok.setEnabled(bool(trial))


def _try(corpus: Corpus, file: LinkFile, links: Links, fit: Fit) -> Trial:
    file, first = check_fit(file, fit, corpus.lengths.T), fit.first
    shared, total = agreement(file, links, first)
    verdict = f"They cover pairs {first + 1:,} to {first + len(file):,}, "
    verdict += f"and have {(share := shared / max(total, 1)):.0%} of the model's links there."
    if share < POOR_AGREEMENT:
        verdict += " That is very few: check the settings above, and that the text is tokenised the same way."
    # A short pair with many links makes a good example.
    longer_sides = corpus.lengths.max(axis=0)[first:][: len(file)]
    row = int(np.argmax(file.sure.lengths / np.maximum(longer_sides, 9) ** 2))
    correction = Correction(row, tuple(file.sure[row]))
    example = LinkedPair(sentences_of(corpus, first + row), correction, "reference")
    return file, verdict, example if example.cells else None
