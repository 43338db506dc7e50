"""Downloads a public corpus or dictionary. Nothing is sent until a button is pressed."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.engine.corpus.languages import base_language
from explorer.engine.errors import InputError
from explorer.project.network import downloads
from explorer.project.network.downloads import OFFERS, Collection, describe_size
from explorer.project.state import Project
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.importing.opening import open_corpus
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, label, labelled, readout, row
from explorer.ui.widgets.controls import Choice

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
    """Opens the dialog. A corpus goes on through the import dialog."""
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

    dialog, titles = (
        JobDialog(parent, session, "Get data"),
        {kind: each.title for kind, each in OFFERS.items()},
    )
    collection = Choice("Collection", "The corpus or dictionary to download.", list_languages, titles)
    collection.choose(Collection.TATOEBA)
    source = Choice("Source language", "The language to translate from.", describe, letters=12)
    target = Choice("Target language", "The language to translate into.", describe, letters=12)
    facts = {name: readout(name, explanation) for name, explanation in _FACTS.items()}
    ask_size = button("Ask for the size", "Asks the server, and downloads nothing.", check_size)
    fetch = button("Download", "Downloads the data, and opens it.", start, primary=True)
    choices = {"Collection": collection, "Languages": row((source, 1), label("to"), (target, 1))}
    dialog.lay_out(fetch, labelled({**choices, **facts, "Size": row((facts["Size"], 1), ask_size)}), STRETCH)
    dialog.resize(720, 440)
    list_languages()
    dialog.open()
