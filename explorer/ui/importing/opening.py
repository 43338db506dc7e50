"""The two ways in for parallel text: a new project's corpus, and a set to tune or test it on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.sides import in_order, with_partner
from explorer.formats.documents.reading import are_documents
from explorer.project.cleaning.original import ORIGINAL
from explorer.project.importing import Imported, ImportOptions, import_like, options_like
from explorer.project.memory import memory_needed
from explorer.project.pairing import PairingOptions
from explorer.project.state import Project
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.ui.importing.corpus_dialog import CorpusDialog
from explorer.ui.pairing.dialog import PairingDialog
from explorer.ui.session import Session
from explorer.ui.widgets.dialogs import ask_to_open, inform


def open_corpus(
    parent: QWidget,
    session: Session,
    paths: list[Path],
    then: Callable[[Project], object],
    languages: tuple[str, str] | None = None,
) -> None:
    def done(imported: Imported) -> None:
        project = Project(imported.corpus).with_input(DEVELOPMENT, imported.development)
        then(project.with_input(HELD_OUT, imported.held_out).with_input(ORIGINAL, imported.original))
        memory = f" Aligning them takes about {memory_needed(imported.corpus) / 1e9:.1f} GB of memory."
        _report(parent, session, imported, memory)

    def pair(documents: list[Path], chosen: ImportOptions) -> None:
        known = PairingOptions(chosen.languages, chosen.encoding)
        PairingDialog(parent, session, documents, known, then).open()

    paths, options = in_order(with_partner(paths), languages), ImportOptions(languages, keeps_original=True)
    if are_documents(paths):
        pair(paths, options)
    else:
        CorpusDialog(parent, session, "Open a corpus", paths, options, done, pair).open()


def choose_documents(
    parent: QWidget, session: Session, then: Callable[[Project], object], folders: bool = False
) -> None:
    """Asks for a document and then its translation, or for two folders, and pairs them."""

    def ask(which: str, chosen: Callable[[list[Path]], object]) -> None:
        ask_to_open(parent, f"The {which}{'s: a folder' * folders}", chosen, folder=folders)

    def pair(source: list[Path], target: list[Path]) -> None:
        PairingDialog(parent, session, source + target, PairingOptions(), then).open()

    ask("original", lambda source: ask("translation", partial(pair, source)))


def open_set(parent: QWidget, session: Session, title: str, then: Callable[[Corpus], object]) -> None:
    """Asks for files, and reads them like the open corpus. The dialog appears only if that fails."""
    corpus = session.project.corpus
    options = options_like(corpus)

    def done(imported: Imported) -> None:
        if session.project.corpus is corpus:
            then(imported.corpus)
            _report(parent, session, imported)

    def chosen(paths: list[Path]) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, InputError):
                session.jobs.failed.emit(error)
                return
            dialog = CorpusDialog(parent, session, title, paths, options, done)
            dialog.open()
            dialog.fail(error)

        paths = in_order(with_partner(paths), options.languages)
        session.jobs.start(title, title, import_like(corpus, paths), done, on_error=failed)

    ask_to_open(parent, title, chosen, several=True)


def _report(parent: QWidget, session: Session, imported: Imported, more: str = "") -> None:
    summary = f"Read {len(imported.corpus):,} pairs from {imported.corpus.name}.{more}"
    session.notice.emit(summary)
    if imported.report:
        inform(parent, "\n\n".join([summary, *imported.report]))
