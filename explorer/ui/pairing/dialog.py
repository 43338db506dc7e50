"""The pairing dialog reads two documents, lets the user mend their pairs, and saves or opens the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLayout, QLineEdit, QPushButton, QWidget

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.corpus.writing import check_suffix
from explorer.project.alignment.encoder import fetch_encoder, is_installed
from explorer.project.pairing import (
    Decisions,
    PairedDocuments,
    PairingOptions,
    pair_documents,
    read_documents,
)
from explorer.project.state import Project
from explorer.project.storage.recovery import PairingWork, keep_pairing
from explorer.ui import theme
from explorer.ui.importing.corpus_dialog import LanguageChoice
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.pairing.path_pane import PathPane
from explorer.ui.pairing.side_by_side import SideBySide
from explorer.ui.pairing.state import PairingState
from explorer.ui.session import Session
from explorer.ui.widgets.basics import (
    STRETCH,
    ShortLabel,
    button,
    column,
    enable,
    explain,
    panel,
    readout,
    row,
    tooltip,
)
from explorer.ui.widgets.controls import check_box, text_field
from explorer.ui.widgets.dialogs import action, add_keys, ask, ask_to_save
from explorer.ui.window.autosave import Autosave

_KINDS = "Pairs (*.tmx *.tsv *.csv *.xlsx *.xlf *.po *.jsonl)"
_SEEKING = "Click this sentence's translation on the other side, or go to it and press Enter. Esc gives up."
_FIRST_HINT = "Merging, splitting and pairing pin what they make. Shift chooses a run of rows."


class PairingDialog(JobDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        paths: list[Path],
        options: PairingOptions,
        then: Callable[[Project], object],
        recovered: PairingWork | None = None,
    ) -> None:
        super().__init__(parent, session, "Pair two documents")
        self._paths, self._options, self._then, self._recovered = paths, options, then, recovered
        self._saved = None if recovered else Decisions()  # the decisions that are safe in a file
        self._opening: Corpus | None = None
        self._window = parent.window()
        self._projects_autosave: Autosave = session.findChildren(Autosave)[0]
        self.autosave = Autosave(self, self._projects_autosave.root, self._keep)
        self.state = state = PairingState(self, session.jobs)
        self._documents = SideBySide(state)
        self._hint = explain(ShortLabel(role="muted"), "Hint", "What the last edit did, or what to do next.")
        self._warning, insist = readout("Warning", "What was left out."), partial(state.decide, anyway=True)
        self._anyway = button("Pair anyway", "Pairs these documents all the same.", insist)
        self._banner = panel(row((self._warning, 1), self._anyway, margin=theme.GAP), "banner")
        self._save = button("Save the pairs…", "Writes TMX, XLIFF, PO or a table.", self._ask_to_save)
        primary = button("Open as a corpus", "Makes a project of the pairs.", self._open_corpus, primary=True)
        middle = column(self._headings(), (self._documents, 1), self._tools(), self._hint)
        body = row((middle, 1), PathPane(state), gap=theme.MARGIN)
        self.lay_out(primary, self._settings(), self._banner, (body, 1), foot=[self._save])
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(parent.size().expandedTo(self.minimumSizeHint()))
        state.changed.connect(self._show)
        state.moved.connect(self._enable)
        state.told.connect(self._hint.setText)
        state.decided.connect(self.autosave.schedule)
        self.autosave.failed.connect(self.show_problem)
        session.opened.connect(self._close_if_opened)
        self.finished.connect(state.stop)
        self.finished.connect(self.autosave.discard)
        self._window.installEventFilter(self)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.autosave.flush)
        self._read()

    @property
    def is_modified(self) -> bool:
        return self.state.decisions != self._saved

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Asks before the window behind closes, as it does when the user quits from another."""
        if event.type() != QEvent.Type.Close or watched is not self._window or not self.isVisible():
            return False
        if is_held := self.is_modified:
            event.ignore()
            self.activateWindow()
        self.reject(self._window.close if is_held else lambda: None)
        return is_held

    def reject(self, then: Callable[[], object] = lambda: None) -> None:
        """Closes, once the user's decisions are saved or let go."""

        def close() -> None:
            self.done(self.DialogCode.Rejected)
            then()

        again = partial(self.reject, then)
        if self.session.jobs.writing:
            self.session.jobs.after_writing(again)
        elif self.is_modified:
            save = {"Save": partial(self._ask_to_save, again)} if self.state.paired else {}
            text = "Your changes to these pairs are not saved. Save the pairs first?"
            ask(self, text, {**save, "Discard": close}, "Save" if save else "Cancel")
        else:
            close()

    def _keep(self, kept: PairingWork | None, folder: Path) -> Steps[PairingWork]:
        state, uses_encoder = self.state, self._encoder.isChecked()
        work = self._recovered or PairingWork(state.shown.documents, uses_encoder, state.decisions)
        return keep_pairing(work, kept, folder)

    def _settings(self) -> QLayout:
        why, is_on = "Takes each line as it stands.", self._options.by_line
        self._by_line = check_box("A sentence to a line", why, lambda on: self._read(by_line=on), is_on)
        why = "Also compares meanings, more slowly. The first time, it downloads 480 MB."
        is_on = bool(self._recovered and self._recovered.uses_encoder)
        self._encoder = check_box("Use the encoder", why, lambda: self._read(), is_on)
        if not is_installed():
            self._encoder.hide()
        self._swap = button("Swap sides", "Makes the target the source.", self._flip)
        self._summary = readout("Summary", "What was paired.", "muted")
        switches = self._by_line, self._encoder, self._swap
        return row((self._summary, 1), self._search(), *switches, gap=theme.MARGIN)

    def _search(self) -> QLineEdit:
        def find(step: int) -> None:
            self.state.in_turn(partial(self.state.find, box.text(), step))

        about = "Enter goes on, and Shift+Enter back."
        box = text_field("Search", about, "Search both sides", lambda: find(0))
        box.setMinimumWidth(round(220 * theme.text_scale()))
        for enter in ("Return", "Enter"):
            add_keys(box, {enter: partial(find, 1), f"Shift+{enter}": partial(find, -1)})
        add_keys(box, dict.fromkeys(("Esc", "Down"), self._documents.setFocus))
        add_keys(self, {"Ctrl+F": partial(box.setFocus, Qt.FocusReason.ShortcutFocusReason)})
        return box

    def _headings(self) -> QLayout:
        why = "Chooses the rules for finding sentences, and is written in the saved file."
        self._names = [ShortLabel(role="heading") for _ in range(2)]
        self._languages = LanguageChoice(why, self._name_languages)
        halves = (row((name, 1), box) for name, box in zip(self._names, self._languages.boxes, strict=True))
        return row(*((half, 1) for half in halves), gap=3 * theme.MARGIN)

    def _tools(self) -> QLayout:
        state = self.state
        back, on = partial(state.go_to_doubt, -1), partial(state.go_to_doubt, 1)
        self._buttons: dict[str, QPushButton] = {}
        for name, icon, key, explanation, command in (
            ("Previous doubt", "chevron-up", "Shift+N", "Goes back to a doubtful place.", back),
            ("Next doubt", "chevron-down", "N", "Goes on to a doubtful place.", on),
            ("Pin", "pin-outline", "P", "Keeps this row as it is, or lets it go.", state.toggle_pin),
            ("Merge", "call-merge", "M", "Joins the chosen rows, or this and the next.", state.merge),
            ("Split", "content-cut", "S", "Cuts this row at the chosen sentence.", state.split),
            ("Pair with…", "link-variant", "W", "Pairs this sentence with the one you click.", state.seek),
            ("Drop", "close", "D", "Leaves the chosen rows out, or takes them back.", state.toggle_drop),
            ("Undo", "undo", "Ctrl+Z", "Takes back the last change.", state.undo),
            ("Redo", "redo", "Ctrl+Shift+Z", "Makes it again.", state.redo),
        ):
            keys = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            act = partial(state.in_turn, command)
            made = self._buttons[name] = button(name, f"{explanation} ({keys})", act)
            made.setIcon(theme.icon(icon))
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The arrow keys stay with the documents.
            self.addAction(action(self, name, act, key))
        buttons = list(self._buttons.values())
        return row(*buttons[:2], STRETCH, *buttons[2:-2], STRETCH, *buttons[-2:], gap=theme.GAP // 2)

    def _read(self, **changes: Any) -> None:
        def done(paired: PairedDocuments) -> None:
            self._recovered = None
            self.state.show(paired)
            self._hint.setText(_FIRST_HINT)
            self._documents.setFocus()

        self._options = replace(self._options, **changes)
        if not self._recovered:
            self._saved = Decisions()
            self.autosave.discard()
        self.state.show(None)
        self.run(_paired(self._paths, self._options, self._encoder.isChecked(), self._recovered), done)

    def _flip(self) -> None:
        self._paths = self._paths[::-1]
        self._read(languages=self._languages.codes[::-1])

    def _has_decisions(self) -> bool:
        """Tells whether reading again would lose work, since other sentences would not fit it."""
        return bool(self._recovered or self.state.decisions.pins or self.state.decisions.dropped)

    def _name_languages(self) -> None:
        change = self.state.decide if self.state.paired and self._has_decisions() else self._read
        change(languages=self._languages.codes)

    def _show(self) -> None:
        paired = self.state.paired
        self._languages.show(paired.languages if paired else self._options.languages or ("", ""))
        self._summary.setText(paired.summary() if paired else "")
        warnings = paired.warnings() if paired else []
        more = f" (And {len(warnings) - 2} more.)" * (len(warnings) > 2)
        self._warning.setText("\n".join(warnings[:2]) + more)
        self._warning.setToolTip(tooltip("\n".join(warnings)))
        self._banner.setVisible(bool(warnings))
        self._anyway.setVisible(bool(paired and paired.pairing.unrelated))
        self._enable()

    def _enable(self) -> None:
        state, paired, buttons = self.state, self.state.paired, self._buttons
        files = paired.documents.files[state.pairing.part_of(state.bead)] if paired else self._paths
        for name, path in zip(self._names, files, strict=True):
            name.setText(path.name)
        enable(paired, *buttons.values(), self._save)
        enable(not self._has_decisions(), self._by_line, self._encoder, self._swap)
        if not paired:
            return
        enable(paired.is_doubtful.any(), buttons["Previous doubt"], buttons["Next doubt"])
        enable(state.rows.start + 1 < len(state.pairing.beads), buttons["Merge"])
        enable(state.pairing.found.shapes[state.row].sum() > 1, buttons["Split"])
        enable(state.behind, buttons["Undo"])
        enable(state.ahead, buttons["Redo"])
        is_pinned = state.bead in state.decisions.pins
        for text, opposite, is_done in (("Pin", "Unpin", is_pinned), ("Drop", "Keep", state.is_dropped)):
            buttons[text].setText(opposite if is_done else text)
            buttons[text].setAccessibleName(opposite if is_done else text)
        if state.seeking or self._hint.text() == _SEEKING:
            self._hint.setText(_SEEKING if state.seeking else "")

    def _ask_to_save(self, then: Callable[[], object] = lambda: None) -> None:
        def write(path: Path) -> None:
            check_suffix(path)
            if any(path.resolve() == file.resolve() for file in chain(*self.state.shown.documents.files)):
                raise InputError(f"{path}: is one of the documents, and would be lost. Name another file.")
            steps, written = self.state.shown.write(path), partial(done, path, self.state.shown.decisions)
            self.session.jobs.start(path, f"Writing {path.name}", steps, written, on_error=self.fail)

        def done(path: Path, decisions: Decisions, _: None) -> None:
            self._saved = decisions
            if not self.is_modified:
                self.autosave.discard()
            self._hint.setText(f"Wrote {path.name}.")
            then()

        name = f"{self._paths[0].name.partition('.')[0]}.tmx"
        self.state.in_turn(partial(ask_to_save, self, "Save the pairs", name, write, _KINDS))

    def _open_corpus(self) -> None:
        def done(corpus: Corpus) -> None:
            self._opening = corpus
            self._then(Project(corpus))

        if self.state.paired:
            self.state.in_turn(lambda: self.run(self.state.shown.corpus(), done))
        else:  # Reading failed or was stopped.
            self._read()

    def _close_if_opened(self) -> None:
        """Stays open until then, since the user may yet choose to keep the project that is there."""
        if self.session.project.corpus is self._opening:
            self._projects_autosave.inherit(self.autosave.hand_over())
            self.accept()


def _paired(
    paths: list[Path], options: PairingOptions, uses_encoder: bool, work: PairingWork | None
) -> Steps[PairedDocuments]:
    documents = work.documents if work else (yield from read_documents(paths[0], paths[1], options))
    encoder, decisions = (yield from fetch_encoder(uses_encoder)), work.decisions if work else Decisions()
    return (yield from pair_documents(documents, encoder=encoder, decisions=decisions))
