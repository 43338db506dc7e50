"""Adds and removes dictionaries, searches them, and edits the user's glossary. Each change can be undone."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from explorer.engine.corpus.languages import corpus_names
from explorer.engine.lookup.dictionary import PARTS_OF_SPEECH, Dictionary, Entry, search, winning_pairs
from explorer.formats.dictionaries.glossary import glossary_lines
from explorer.project.alignment.model import LINKED_TERMS
from explorer.project.dictionaries import (
    DICTIONARIES,
    OWN_GLOSSARY,
    entries_of,
    load_dictionary,
    with_dictionary,
    with_glossary,
)
from explorer.ui import theme
from explorer.ui.computed import Computed
from explorer.ui.importing.online import get_data
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, enable, label, row
from explorer.ui.widgets.controls import Choice, check_box, text_field
from explorer.ui.widgets.dialogs import ask_to_open, export_lines, show_error
from explorer.ui.widgets.table import Column, Table

Row = tuple[Dictionary, int]  # an entry, by its place in its dictionary

_PARTS = {part: part or "any part" for part in ("", *PARTS_OF_SPEECH)}
_GENDERS = {"": "any gender", "m": "masculine", "f": "feminine", "n": "neuter"}
_KINDS = {"glossary": "Glossary", "general": "General", "wikipedia": "Titles"}
_PRECEDENCE = (
    "Your terms win over everything. Other glossaries win only over a general dictionary. "
    "Titles serve only for words that nothing else lists."
)
_NONE_YET = "Add a glossary (TSV or CSV), a Wiktionary extract or Wikipedia titles, or download one."
_NO_DICTIONARY = Dictionary.of("", "general", ("", ""), ())


def open_dictionaries(parent: QWidget, session: Session, word: str = "", entry: Entry | None = None) -> None:
    """Offers `word` for the glossary. Shows `entry`, whose headword may differ, or else searches for it."""
    DictionariesDialog(parent, session, word, entry).open()


def add_dictionary(parent: QWidget, session: Session, path: Path) -> None:
    """Reads a file in the background, and adds it to the project."""

    def add(dictionary: Dictionary) -> None:
        dictionaries = with_dictionary(session.project[DICTIONARIES], dictionary)
        session.edit(DICTIONARIES, dictionaries, f"Add {path.name}")
        session.notice.emit(f"Added {path.name}: {len(dictionary):,} entries")

    steps, refuse = load_dictionary(path, session.project.corpus), partial(show_error, parent)
    session.jobs.start((DICTIONARIES, path), f"Reading {path.name}", steps, add, on_error=refuse)


class EntryForm(QWidget):
    def __init__(self, languages: tuple[str, str], word: str, on_entry: Callable[[Entry], object]) -> None:
        super().__init__()
        self._on_entry = on_entry
        self._add = button("Add entry", "Adds it, in place of the word's earlier entry.", self._submit, True)
        self._texts = (
            text_field("Term", "A word or an expression, in its dictionary form.", languages[0]),
            text_field("Translation", "Its translation, in the dictionary form too.", languages[1]),
        )
        self._choices = (
            Choice("Part of speech", "Limits the entry to one use of the word.", options=_PARTS),
            Choice("Gender", "For a noun that the French lexicon lacks or gives both.", options=_GENDERS),
        )
        self.setLayout(row(*((field, 1) for field in self._texts), *self._choices, self._add))
        self._texts[0].setText(word)
        self.setFocusProxy(self._texts[1])
        self._add.setEnabled(False)
        for field in self._texts:
            field.textChanged.connect(lambda: enable(all(map(_tidy, self._texts)), self._add))
            field.returnPressed.connect(self._add.click)

    def _submit(self) -> None:
        (term, translation), (part, gender) = self._texts, self._choices
        entry = Entry(_tidy(term), _tidy(translation), part.value, gender.value)
        for field, choice in zip(self._texts, self._choices, strict=True):
            field.clear()
            choice.choose("")
        term.setFocus()
        self._on_entry(entry)


def _tidy(field: QLineEdit) -> str:
    return unicodedata.normalize("NFC", " ".join(field.text().replace("’", "'").split()))


class DictionariesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, word: str, entry: Entry | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Dictionaries")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._languages = session, session.project.corpus.languages
        self._names = corpus_names(session.project.corpus)
        self._dictionaries: tuple[Dictionary, ...] = session.project[DICTIONARIES]
        self._row: Callable[[int], Row]  # gives each row of the entries on show
        self._found: Computed[list[Row]] = Computed(session, "Searching", self._list_entries)
        self._found.setParent(self)
        self._sought = entry  # to choose among the next search's results

        self._list, self._entries = Table("Dictionaries", self._browse), Table("Entries", self._enable)
        self._status = label(role="muted", wrap=True)
        about = "Lists the entries that begin with this, in either language."
        self._search = text_field("Search", about, "Search all dictionaries", self._list_entries)
        form = EntryForm(self._names, word, self._add_entry)
        add = partial(add_dictionary, parent.window(), session)  # The reading goes on if this is closed.
        choose = partial(
            ask_to_open, self, "Add dictionaries", lambda paths: [*map(add, paths)], several=True
        )
        download = partial(get_data, self, session, session.replace_requested.emit, add)
        self._remove = button("Remove", "Takes the chosen dictionary out of the project.", self._drop)
        self._swap = button("Swap sides", "For a file that was read the wrong way round.", self._turn)
        self._delete = button("Delete entry", "Deletes the chosen entry of your glossary.", self._drop_entry)
        self._export = button("Export…", "Saves your glossary as CSV.", self._save_glossary)
        self._wins = check_box("These terms win", "Every system uses the chosen glossary's terms.", self._win)
        about = "Links your terms in the corpus, for the tables to learn from."
        self._link = button("Link terms", about, self._link_terms)
        files = row(
            button("Add file…", _NONE_YET, choose),
            button("Download…", "Gets a Wiktionary extract for these languages.", download),
            *(self._swap, self._remove, STRETCH),
        )
        terms = row(self._wins, STRETCH, self._link)
        left = column(label("Dictionaries", "heading"), (self._list, 1), terms, self._status, files)
        right = column(
            *(label("Entries", "heading"), self._search, (self._entries, 1)),
            *(label(OWN_GLOSSARY, "heading"), form),
            row(self._delete, self._export, STRETCH, button("Close", "Closes this dialog.", self.accept)),
        )
        self.setLayout(row((left, 2), (right, 3), margin=2 * theme.GAP, gap=3 * theme.GAP))
        self.resize(1120, 560)

        session.changed.connect(self._update)
        session.jobs.changed.connect(self._enable)
        session.opened.connect(self.reject)
        self.finished.connect(self._found.forget)
        QShortcut(QKeySequence.StandardKey.Undo, self, session.undo_stack.undo)
        self._search.setText(entry.headword if entry else word)
        self._list_dictionaries()
        (form if word else self._search).setFocus()

    @property
    def _chosen(self) -> Dictionary:
        return self._dictionaries[self._list.current or 0] if self._dictionaries else _NO_DICTIONARY

    @property
    def _own_entry(self) -> int | None:
        """The chosen entry's place in the user's glossary, if it is from there."""
        if self._entries.current is None:
            return None
        dictionary, n = self._row(self._entries.current)
        return n if dictionary.name == OWN_GLOSSARY and dictionary in self._dictionaries else None

    def _update(self) -> None:
        if self._session.project[DICTIONARIES] is not self._dictionaries:
            self._list_dictionaries()
        self._enable()

    def _list_dictionaries(self) -> None:
        before, listed = self._dictionaries, self._session.project[DICTIONARIES]
        self._dictionaries = listed
        kinds = ["Your terms" if each.wins else _KINDS[each.kind] for each in listed]
        columns = (
            Column("Name", lambda n: listed[n].name),
            Column("Kind", kinds.__getitem__, _PRECEDENCE, digits=10),
            Column("Entries", lambda n: len(listed[n]), "Pairs of a word and one translation.", ",", 8),
        )
        self._list.show_rows(columns, range(len(listed)))
        self._list.choose(next((n for n, each in enumerate(listed) if each not in before), 0))
        self._list_entries()

    def _browse(self) -> None:
        self._search.clear() if self._search.text() else self._list_entries()

    def _list_entries(self) -> None:
        chosen, text = self._chosen, self._search.text().strip()
        rows = self._found.ask(partial(search, self._dictionaries, text) if text else None)
        if not text:
            self._show(lambda n: (chosen, n), len(chosen))
        elif rows is not None:
            self._show(rows.__getitem__, len(rows))
            if sought := self._sought:
                self._entries.choose(next((k for k, (each, n) in enumerate(rows) if each[n] == sought), None))
                self._sought = None
        self._enable()

    def _show(self, row_of: Callable[[int], Row], count: int) -> None:
        def cell(title: str, value: Callable[[Dictionary, int], str], digits: int = 0) -> Column:
            return Column(title, lambda n: value(*row_of(n)), digits=digits)

        columns = [
            cell(self._names[0], lambda each, n: each.sources[n]),
            cell(self._names[1], lambda each, n: each.targets[n]),
            cell("Grammar", lambda each, n: f"{each.parts_of_speech[n]} {each.genders[n]}".strip(), 11),
            cell("Sense", lambda each, n: each.senses[n]),
            cell("Dictionary", lambda each, _: each.name),
        ]
        self._row = row_of
        self._entries.show_rows(columns if self._search.text().strip() else columns[:-1], range(count))

    def _enable(self) -> None:
        chosen, titles = self._chosen, (job.title for job in self._session.jobs.running.values())
        usual = _PRECEDENCE if self._dictionaries else _NONE_YET
        self._status.setText(next((f"{title}…" for title in titles if title.startswith("Reading")), usual))
        self._wins.setChecked(chosen.wins)
        enable(chosen.kind == "glossary" and chosen.name != OWN_GLOSSARY, self._wins)
        enable(winning_pairs(self._dictionaries) != self._session.project[LINKED_TERMS], self._link)
        enable(self._dictionaries, self._remove)
        enable(self._dictionaries and chosen.name != OWN_GLOSSARY, self._swap)
        enable(self._own_entry is not None, self._delete)
        enable(any(each.name == OWN_GLOSSARY for each in self._dictionaries), self._export)

    def _drop(self) -> None:
        self._replace_chosen(f"Remove {self._chosen.name}")

    def _turn(self) -> None:
        self._replace_chosen(f"Swap the sides of {self._chosen.name}", self._chosen.turned())

    def _win(self, wins: bool) -> None:
        description = f"Let {self._chosen.name} {'win' if wins else 'only compete'}"
        self._replace_chosen(description, replace(self._chosen, wins=wins))

    def _replace_chosen(self, description: str, *others: Dictionary) -> None:
        listed, n = self._dictionaries, self._dictionaries.index(self._chosen)
        self._session.edit(DICTIONARIES, (*listed[:n], *others, *listed[n + 1 :]), description)

    def _link_terms(self) -> None:
        self._session.edit(LINKED_TERMS, winning_pairs(self._dictionaries), "Link the terms")

    def _add_entry(self, entry: Entry) -> None:
        """It takes the place of any other translation that the glossary had for the word."""
        others = [each for each in entries_of(self._dictionaries, OWN_GLOSSARY) if each[:3:2] != entry[:3:2]]
        dictionaries = with_glossary(self._dictionaries, self._languages, [*others, entry])
        self._session.edit(DICTIONARIES, dictionaries, f"Add “{entry.headword}” to the glossary")
        self._sought = entry
        self._search.setText(entry.headword)  # An earlier search would hide it.

    def _drop_entry(self) -> None:
        if (n := self._own_entry) is not None:
            entries = entries_of(self._dictionaries, OWN_GLOSSARY)
            dictionaries = with_glossary(self._dictionaries, self._languages, entries[:n] + entries[n + 1 :])
            description = f"Delete “{entries[n].headword}” from the glossary"
            self._session.edit(DICTIONARIES, dictionaries, description)

    def _save_glossary(self) -> None:
        (glossary,) = (each for each in self._dictionaries if each.name == OWN_GLOSSARY)
        export_lines(self, self._session, "Export the glossary", "glossary.csv", glossary_lines(glossary))
