"""The two dialogs that go online, for public data or for unknown words. Each waits for the user to agree."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.engine.corpus.languages import base_language, language_name
from explorer.engine.errors import InputError
from explorer.project.network import downloads
from explorer.project.network.downloads import OFFERS, Collection, describe_size
from explorer.project.network.web import host_of
from explorer.project.network.wikipedia import askable, look_up_titles, wikipedia_address
from explorer.project.state import Project
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.importing.opening import open_corpus
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, explain, label, labelled, readout, row
from explorer.ui.widgets.controls import Choice, text_field
from explorer.ui.widgets.dialogs import show_error

_FACTS = {
    "About": "What the collection holds.",
    "Licence": "The terms on which it may be used.",
    "Credit": "Whom to name when you publish work that uses it.",
    "From": "The address that will be asked.",
    "Kept in": "The download is kept, and is not fetched again.",
    "Size": "The size of the download.",
}


def get_data(
    parent: QWidget,
    session: Session,
    on_project: Callable[[Project], object],
    on_dictionary: Callable[[Path], object],
) -> None:
    """Downloads a public corpus or dictionary. A corpus goes on through the import dialog."""
    download: downloads.Download | None = None

    def list_languages() -> None:
        languages = downloads.languages_of(collection.value)
        for box, own, usual in zip(
            (source, target), session.project.corpus.languages, ("en", "fr"), strict=True
        ):
            code = box.value or base_language(own)
            box.offer(languages, code if code in languages else usual)
        describe()

    def describe() -> None:
        nonlocal download
        download, offer = None, OFFERS[collection.value]
        texts = {"About": offer.description, "Licence": offer.licence, "Credit": offer.credit}
        dialog.show_problem("")
        try:
            download = downloads.plan_download(collection.value, source.value, target.value)
            for name, place in (("From", download.address), ("Kept in", str(download.path.parent))):
                texts[name] = place.replace("/", "/\u200b")  # Zero-width spaces let it wrap.
        except InputError as error:
            dialog.fail(error)
        kept = download.path.stat() if download and download.path.is_file() else None
        texts["Size"] = f"{describe_size(kept.st_size)}, already downloaded" if kept else "Not known yet"
        for name, fact in facts.items():
            fact.setText(texts.get(name, ""))
        ask_size.setEnabled(bool(download) and not kept)
        fetch.setText("Open" if kept else "Download")

    def check_size() -> None:
        assert download
        dialog.run(downloads.download_size(download), facts["Size"].setText)

    def fetched(path: Path) -> None:
        if collection.value is Collection.WIKTIONARY:
            on_dictionary(path)
        else:
            open_corpus(parent, session, [path], on_project, (source.value, target.value))

    def start() -> None:
        if download:
            dialog.run(downloads.fetch(download), fetched, closes=True)

    dialog = JobDialog(parent, session, "Get data")
    titles = {kind: each.title for kind, each in OFFERS.items()}
    collection = Choice("Collection", "The corpus or dictionary to download.", list_languages, titles)
    collection.choose(Collection.TATOEBA)
    source = Choice("Source language", "The language to translate from.", describe, letters=12)
    target = Choice("Target language", "The language to translate into.", describe, letters=12)
    facts = {name: readout(name, explanation) for name, explanation in _FACTS.items()}
    ask_size = button("Ask for the size", "Asks the server, and downloads nothing.", check_size)
    fetch = button("Download", "Downloads the data, and opens it.", start, primary=True)
    both, size = row((source, 1), label("to"), (target, 1)), row((facts["Size"], 1), ask_size)
    form = labelled({"Collection": collection, "Languages": both, **facts, "Size": size})
    dialog.lay_out(fetch, form, STRETCH)
    dialog.resize(720, 440)
    list_languages()
    dialog.open()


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
