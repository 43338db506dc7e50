"""The list of a table's phrase pairs, filtered by confident links."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QWidget

from explorer.engine.arrays import Float32, Int32
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.errors import InputError
from explorer.engine.phrases.boxes import PhrasePair
from explorer.engine.phrases.browsing.confidence import confidences
from explorer.engine.phrases.browsing.listing import EntryFilter, SortKey, TableListing
from explorer.engine.phrases.confident import LinkSources
from explorer.engine.phrases.table import PhraseTable
from explorer.project.alignment.links import LINKS
from explorer.project.phrases import CONFIDENT_LINKS, LINK_SOURCES
from explorer.project.state import Project
from explorer.ui.computed import Computed
from explorer.ui.phrases.box_scene import TableLinks, score_titles, table_links
from explorer.ui.phrases.constraints_page import SOURCE_FIELDS
from explorer.ui.phrases.models import PhraseModel
from explorer.ui.pictures.numbers import number
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, column, explain, label, panel, row
from explorer.ui.widgets.controls import check_box, slider, text_field
from explorer.ui.widgets.more import Fold
from explorer.ui.widgets.settings import Field, Form
from explorer.ui.widgets.table import Column, Table

_NOTCHES = 20
_CONFIDENCE = "The share of a pair's words that confident links hold, over all its occurrences."
_COUNT = "Its boxes; in the joint model, as EM expects them."
_ARROW_ON_TOP = "::up-arrow, ::down-arrow { subcontrol-origin: margin; subcontrol-position: top center; }"
_FILTERS = (
    Field("min_length", "At least, in words", "Of the pair's longer phrase.", (1, 100)),
    Field("max_length", "At most (0 for any)", "Words in the pair's longer phrase.", (0, 100)),
    Field("min_count", "Least count", "Hides pairs that were counted less often."),
    Field("min_probability", "Least probability", "Of the translation, given the source phrase.", (0, 1)),
)


class Listed(NamedTuple):
    table: PhraseTable
    rows: Int32
    confidences: Float32 | None


class EntryList(QWidget):
    changed = Signal()  # a filter, or what it has worked out
    chosen = Signal(object)  # a PhrasePair

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._links: Computed[TableLinks] = Computed(session, "Finding confident links", self.changed.emit)
        self.confidences: Computed[Float32] = Computed(session, "Rating the phrase pairs", self.changed.emit)
        self.listed: Computed[Listed] = Computed(session, "Listing phrase pairs", self._fill)
        self.listed.changed.connect(self.changed)
        about, hint = "Keeps the pairs that hold these words in a row.", "Narrow the list, in either language"
        self._search = text_field("Narrow the list", about, hint, self.changed)
        self._slider = slider("Least confidence", _CONFIDENCE, (0, _NOTCHES), self.changed)
        self._slider.setPageStep(2)
        self._least_text = label()
        self._switches = {f.attribute: check_box(f.label, f.explanation, self._switch) for f in SOURCE_FIELDS}
        self.table = Table("Phrase pairs", self._choose, sortable=True)
        self.table.horizontalHeader().setStyleSheet(_ARROW_ON_TOP)
        self.table.sort_requested.connect(self._sort_by)
        self._form = Form(EntryFilter(), _FILTERS)
        self._form.edited.connect(self._filter)
        self._all_scores = check_box("All four scores", "Adds their columns.", self._fill)
        filters = panel(column(self._form, self._all_scores))
        more = Fold("More filters", "By length, count and probability.", filters)
        self._total = explain(label(role="muted"), "Number of pairs", "")
        least = row(self._least_text, (self._slider, 1))
        switches = label("Links are confident by:", "muted"), row(*self._switches.values(), STRETCH, gap=6)
        sure = column(least, *switches, gap=3)
        self.setLayout(column(self._search, sure, (self.table, 1), column(self._total, more, gap=0)))

    @property
    def least(self) -> float:
        return self._slider.value() / _NOTCHES

    @property
    def is_awaited(self) -> bool:
        return self._links.is_awaited or self.confidences.is_awaited or self.listed.is_awaited

    def reset(self) -> None:
        self._sources: LinkSources | None = None  # The project's, until the user switches one.
        self._sort: tuple[SortKey, bool] = None, True
        self._listing_of = lru_cache(1)(TableListing)  # It keeps its last order.
        self._chosen: PhrasePair | None = None
        self.clear_filters()
        self._fill()

    def clear_filters(self) -> None:
        self._wanted = EntryFilter()
        self._form.show_settings(self._wanted)
        with QSignalBlocker(self):
            self._slider.setValue(0)
            self._search.clear()

    def follow(self, project: Project, model: PhraseModel) -> TableLinks | None:
        """Lists a model's table, and gives its links once they are known."""
        table, sources = model.table(project), self._sources or project[LINK_SOURCES]
        self._least_text.setText(f"Confidence from {self.least:.2f}")
        for name, switch in self._switches.items():
            switch.setChecked(getattr(sources, name))
        if table is None:
            return None
        basis = table, project[LINKS], project[CONFIDENT_LINKS], sources
        links = self._links.ask(partial(table_links, project, model, sources), basis)
        rating = partial(confidences, table, links.own, links.holding) if links else None
        rated = self.confidences.ask(rating, links)
        if rated is not None or not (self.least or self._sort[0] == "confidence"):
            tokenizers, typed = (side.tokenizer for side in project.corpus.sides), self._search.text()
            source, target = (tuple(map(each.classed, each.split(typed))) for each in tokenizers)
            wanted = replace(self._wanted, words=(source, target), min_confidence=self.least)
            self.listed.ask(partial(_list, self._listing_of(table), wanted, *self._sort, rated))
        if self._links.problem:
            raise InputError(self._links.problem)
        # While a switch takes effect, the picture keeps the links that it has.
        latest = self._links.latest
        return latest if latest and latest.table is table else None

    def choose(self, phrases: PhrasePair | None) -> None:
        self._chosen, listed = phrases, self.listed.latest
        self.table.choose(listed.table.find(*phrases) if listed and phrases else None)

    def _switch(self) -> None:
        self._sources = LinkSources(**{name: switch.isChecked() for name, switch in self._switches.items()})
        self.changed.emit()

    def _filter(self, field: Field, value: float) -> None:
        self._wanted = replace(self._wanted, **{field.attribute: value})  # type: ignore[arg-type]
        self.changed.emit()

    def _sort_by(self, number: int, descending: bool) -> None:
        if 0 <= number < len(self._keys):
            self._sort = self._keys[number], descending
            self.changed.emit()

    def _choose(self, entry: int) -> None:
        if listed := self.listed.latest:
            self.chosen.emit(listed.table.words(entry))

    def _fill(self) -> None:
        if self.listed.latest is None:
            self.table.clear()
            return self._total.clear()
        (table, rows, rated), corpus = self.listed.latest, self._session.project.corpus
        all_scores = self._all_scores.isChecked()

        def phrase(side: int, name: str) -> Column:
            about, width = f"The {name} phrase.", 14 * all_scores  # Many columns scroll, and do not crush it.
            return Column.of_text(name, lambda entry: " ".join(table.words(entry)[side]), about, width)

        def sure(entry: int) -> float | None:
            return None if rated is None else float(rated[entry])

        def score(column: int, title: str) -> Column:
            return Column(title, lambda entry: float(table.scores[entry, column]), "", number, 7)

        source, target = map(phrase, (0, 1), corpus_names(corpus))
        columns: dict[SortKey, Column] = {
            "source": source,
            "target": target,
            "count": Column("Count", lambda e: round(float(table.counts[e]), 4) or None, _COUNT, number, 4),
            "confidence": Column("Confidence", sure, _CONFIDENCE, ".2f", 4, lambda entry: sure(entry) or 0),
        }
        columns |= {n: score(n, title) for n, title in score_titles(corpus).items() if all_scores}
        self._keys, header, (key, descending) = list(columns), self.table.horizontalHeader(), self._sort
        header.setSortIndicatorShown(False)  # or every column is widened for it
        self.table.show_rows(list(columns.values()), rows)
        header.setSortIndicatorShown(True)
        with QSignalBlocker(header):
            order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(self._keys.index(key) if key in columns else -1, order)
        self.choose(self._chosen)
        return self._total.setText(f"{len(rows):,} of " * (len(rows) < len(table)) + f"{len(table):,} pairs")


def _list(
    listing: TableListing, wanted: EntryFilter, key: SortKey, descending: bool, rated: Float32 | None
) -> Listed:
    return Listed(listing.table, listing.rows(wanted, key, descending, rated), rated)
