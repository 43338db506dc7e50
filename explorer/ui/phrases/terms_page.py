"""Lists the corpus's terms, to be ticked and reworded for a glossary."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from explorer.engine.checks.terms.extraction import Rendition, Term
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.phrases.concordance import Occurrence
from explorer.engine.steps import Steps
from explorer.formats.dictionaries.term_lists import check_term_list
from explorer.project.cleaning.terms import (
    TERMS,
    TICKED_TERMS,
    TermPair,
    terms_to_show,
    toggled,
    with_ticked_terms,
    write_terms,
)
from explorer.project.dictionaries import DICTIONARIES, OWN_GLOSSARY
from explorer.project.state import Stage
from explorer.ui.pages import Page
from explorer.ui.phrases.find_page import sentence_columns, show_in_alignment
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, enable, explain, label, panel, readout, row
from explorer.ui.widgets.controls import text_field
from explorer.ui.widgets.dialogs import export
from explorer.ui.widgets.table import Column, Table

_KINDS = {"TSV": "Tab-separated (*.tsv)", "TBX": "TermBase eXchange (*.tbx)"}
_NO_TERM = Term("", Rendition("", 0, ()), (), 0)


class TickTable(Table):
    """A row is ticked by Space, Enter, or a click in the first column."""

    def __init__(self, name: str, on_choice: Callable[[int], None], tick: Callable[[int], None]) -> None:
        super().__init__(name, on_choice)
        self._tick = tick
        self.pressed.connect(lambda index: tick(int(self.ids[index.row()])) if index.column() == 0 else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.current is not None:
            self._tick(self.current)


class TermsPage(Page[None]):
    name, title, widths = "terms", "Terms", (440, 270)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._search = text_field("Search terms", "In either language.", "Search terms", self._list)
        self._table = TickTable("Terms", self._choose, self._tick_term)
        self._total = explain(label(role="muted"), "Number of terms", "")
        about = "Ticks the listed terms or, if they all are, unticks them."
        foot = row((self._total, 1), button("Tick all", about, self._tick_all))
        self.left = panel(column(self._search, (self._table, 1), foot))

        self._title, self._about = readout("Term", role="title"), readout("About the term", role="muted")
        self._rivals = TickTable("Translations of the term", self._choose_rival, self._tick_rival)
        self._examples = Table("Examples of the term", header=False)
        self._examples.opened.connect(lambda n: show_in_alignment(session, self._occurrences[n]))
        self.setLayout(column(self._title, self._rivals, self._about, (self._examples, 1), margin=8))

        names = "Source wording", "Target wording"
        self._fields = [text_field(name, "Enter ticks it.", on_enter=self._reword) for name in names]
        reword = button("Tick this wording", "It takes the place of the chosen one.", self._reword)
        self._count = explain(label(role="heading"), "Ticked terms", "")
        about = "The project's translations will use the ticked terms."
        exports = (button(f"Export {k}…", "Writes the ticked terms.", partial(self._save, k)) for k in _KINDS)
        self._uses = [button("Add to glossary", about, self._adopt, primary=True), *exports]
        hint = label("Click a box or press Space to tick a term, or any of its translations.", "muted", True)
        wording = label("Edit the term", "heading"), *self._fields, reword
        self.right = panel(column(*wording, self._count, hint, *self._uses, STRETCH))
        self.reset()

    def stages(self) -> Sequence[Stage[Any]]:
        return (TERMS,)

    def reset(self) -> None:
        self._terms: list[Term] = []
        self._term, self._rendition = _NO_TERM, 0  # the chosen ones
        self._search.clear()

    def refresh(self) -> None:
        self._terms = terms_to_show(self.session.project)
        same = [term for term in self._terms if term.source == self._term.source]
        self._term = (same or self._terms or [_NO_TERM])[0]
        self._count.setText(f"{len(self._ticked):,} ticked")
        enable(self._ticked, *self._uses)
        self._list()
        self._choose_rival(self._rendition)

    @property
    def _ticked(self) -> tuple[TermPair, ...]:
        return self.session.project[TICKED_TERMS]

    def _list(self) -> None:
        terms, ticked, wanted = self._terms, set(self._ticked), self._search.text().strip().casefold()

        def kept(n: int) -> Rendition:
            """Gives the translation that is ticked, or else the best."""
            found = (each for each in terms[n].renditions if (terms[n].source, each.target) in ticked)
            return next(found, terms[n].best)

        source, target = corpus_names(self.session.project.corpus)
        columns = [
            _ticks(lambda n: (terms[n].source, kept(n).target) in ticked),
            Column.of_text(source, lambda n: terms[n].source),
            Column.of_text(target, lambda n: kept(n).target),
            Column("Pairs", lambda n: kept(n).count or None, "The different pairs that hold it.", ",", 5),
        ]
        rows = [n for n, t in enumerate(terms) if wanted in f"{t.source}\n{t.best.target}".casefold()]
        self._table.update_rows(columns, rows)
        self._table.choose(next((n for n in rows if terms[n] is self._term), None))
        self._total.setText(f"{len(rows):,} of " * bool(wanted) + f"{len(terms):,} terms")

    def _choose(self, number: int) -> None:
        self._term = self._terms[number]
        self._choose_rival(0)

    def _choose_rival(self, number: int) -> None:
        """Shows the chosen term with its translations, and the examples of one."""
        term, ticked, found = self._term, set(self._ticked), self._term.renditions
        self._rendition = min(number, len(found) - 1)
        chosen, total = found[self._rendition], sum(each.count for each in found) or 1
        columns = [
            _ticks(lambda n: (term.source, found[n].target) in ticked),
            Column("Translation", lambda n: found[n].target),
            Column("Pairs", lambda n: found[n].count or None, "", ",", 12, lambda n: found[n].count / total),
        ]
        self._rivals.update_rows(columns, range(len(found) * bool(self._terms)))
        self._rivals.fit_rows(7)
        self._rivals.choose(self._rendition)
        self._title.setText(term.source or "No terms were found")
        if not self._terms:
            self._about.setText("A term must occur in two different pairs, with the same translation.")
        elif chosen.count:
            self._about.setText(f"Pairs with “{chosen.target}”, shortest first. Enter shows one's links.")
        else:
            self._about.setText("You ticked this wording. It is not among those found in the corpus.")
        listed = [Occurrence(at.pair, (range(*at.source),), (range(*at.target),)) for at in chosen.examples]
        self._occurrences, corpus = listed, self.session.project.corpus
        self._examples.show_rows(sentence_columns(corpus, listed.__getitem__), range(len(listed)))
        for field, text in zip(self._fields, (term.source, chosen.target), strict=True):
            field.setText(text)

    def _tick_term(self, number: int) -> None:
        self._tick([self._terms[number]], f"“{self._terms[number].source}”")

    def _tick_rival(self, number: int) -> None:
        target = self._term.renditions[number].target
        self._edit(toggled(self._ticked, (self._term.source, target)), f"“{target}”")

    def _tick_all(self) -> None:
        self._tick([self._terms[n] for n in self._table.ids], "the listed terms")

    def _tick(self, terms: list[Term], what: str) -> None:
        """Ticks some terms' best translations or, if each has a tick, unticks them."""
        ticked, sources = self._ticked, {term.source for term in terms}
        done = {source for source, _ in ticked}
        new = tuple((term.source, term.best.target) for term in terms if term.source not in done)
        self._edit(ticked + new if new else tuple(each for each in ticked if each[0] not in sources), what)

    def _reword(self) -> None:
        source, target = (" ".join(field.text().split()) for field in self._fields)
        if source and target:
            replaced = (source, target), (self._term.source, self._term.renditions[self._rendition].target)
            ticked = (*(each for each in self._ticked if each not in replaced), (source, target))
            self.session.edit(TICKED_TERMS, ticked, f"Reword “{source}”")
            self._term = replace(self._term, source=source)
            self.refresh()
            self._choose_rival([each.target for each in self._term.renditions].index(target))

    def _edit(self, ticked: tuple[TermPair, ...], what: str) -> None:
        verb = "Tick" if len(ticked) > len(self._ticked) else "Untick"
        self.session.edit(TICKED_TERMS, ticked, f"{verb} {what}")

    def _save(self, kind: str) -> None:
        corpus, ticked = self.session.project.corpus, self._ticked

        def write(path: Path) -> Steps[None]:
            check_term_list(path, corpus.languages)
            return write_terms(path, ticked, corpus)

        export(self, self.session, "Export the ticked terms", f"terms.{kind.lower()}", write, _KINDS[kind])

    def _adopt(self) -> None:
        self.session.edit(DICTIONARIES, with_ticked_terms(self.session.project), "Add terms to the glossary")
        self.session.notice.emit(f"The ticked terms are in “{OWN_GLOSSARY}”")


def _ticks(is_ticked: Callable[[int], bool]) -> Column:
    def color(n: int) -> str:
        return "probability" if is_ticked(n) else "muted"

    return Column("✓", lambda n: "☑" if is_ticked(n) else "☐", "For the glossary.", digits=2, color=color)
