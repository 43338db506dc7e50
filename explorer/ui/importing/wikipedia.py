"""Asks Wikipedia for unknown words, each time only after the user has seen them and agreed."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.engine.corpus.languages import language_name
from explorer.engine.errors import InputError
from explorer.project.network.web import host_of
from explorer.project.network.wikipedia import askable, look_up_titles, wikipedia_address
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, explain, label, row
from explorer.ui.widgets.controls import text_field
from explorer.ui.widgets.dialogs import show_error


def ask_wikipedia(
    parent: QWidget, session: Session, words: Iterable[str], then: Callable[[list[tuple[str, str]]], object]
) -> None:
    """Calls back with each word that was found and its title in the target language, if the user agrees."""
    corpus = session.project.corpus
    source, target = corpus.source.language, corpus.target.language
    try:
        host, _ = (host_of(wikipedia_address(language)) for language in (source, target))
    except InputError as error:
        show_error(parent, error)
        return

    def done(found: list[tuple[str, str]]) -> None:
        if found:
            dialog.accept()
            then(found)
        else:
            dialog.show_problem(f"Wikipedia has no article on these words in {language_name(target)}.")

    def send() -> None:
        lines = map(str.strip, listing.toPlainText().split("\n"))
        QSettings().setValue("contact", contact.text())
        dialog.run(look_up_titles(list(lines), source, target, contact.text()), done)

    dialog = JobDialog(parent, session, "Ask Wikipedia")
    notice = (
        f"These words will be sent over the internet to {host}, which will also see your network address. "
        "Nothing else from your text is sent. Delete any that should stay private."
    )
    listing = QPlainTextEdit("\n".join(askable(words)), tabChangesFocus=True)
    explain(listing, "Words to send", "One word or name to a line. Only what stands here is sent.")
    why = "Sent with the words. Wikipedia asks for one, and may refuse or slow others."
    contact = text_field("Contact", why, "Optional: email or web address")
    contact.setText(str(QSettings().value("contact", "")))
    agree = button("Send these words", f"Asks {host} for their articles' other titles.", send, primary=True)
    dialog.lay_out(agree, label(notice, wrap=True), (listing, 1), row(label("Your contact"), (contact, 1)))
    agree.setDefault(False)  # Consent takes more than a stray Enter.
    dialog.resize(480, 380)
    dialog.open()
