"""The corpus as a list to search. The pair that is chosen is the session's."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Int64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.phrases.concordance import Concordance, Translation, concordance_of
from explorer.ui.computed import Computed
from explorer.ui.pictures.numbers import counted
from explorer.ui.pictures.words import Span, Words, marked
from explorer.ui.session import Session
from explorer.ui.widgets.basics import label
from explorer.ui.widgets.controls import show_value, text_field
from explorer.ui.widgets.table import Column, Table

_LINES, _LINES_OF_A_MATCH = 2, 12  # of a sentence in a row


@dataclass(frozen=True, eq=False)
class Listing:
    pairs: Int64
    measure: Column | None = None
    concordance: Concordance | None = None  # of what was searched for
    translation: int = 0  # from 1, the one of its translations that the pairs have


class PairList(QObject):
    """A searchable list of pairs. Its owner lays out `search`, `table`, `count` and any `translations`."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.struck: Container[int] = ()
        self.retyped: Mapping[int, tuple[str, str]] = {}  # shown in place of the corpus's lines
        self.remark: Callable[[int], tuple[str, str]] | None = None  # a third line, and its colour
        self._arrange: Callable[[Int64], Listing] = Listing
        self._links: Callable[[], Links] | None = None
        self._key: object = None
        self._go_to_first = False
        self._listing: Computed[Listing] = Computed(session, "Listing the pairs", self._show)
        about = "Lists the pairs that hold a word or phrase, in either language. #12 is the twelfth pair."
        self.search = text_field("Search pairs", about, "Search, or #number", lambda: self._relist())
        self.search.returnPressed.connect(self._next_match)
        self.search.setMaxLength(300)
        self.translations = Table("Translations", self._relist, header=False)
        self.destroyed.connect(self.translations.deleteLater)  # It has no parent unless it is laid out.
        self.table = Table("Sentence pairs", lambda pair: session.go(pair=pair))
        self.count = label(role="muted")

    def reset(self) -> None:
        show_value(self.search, "")
        self._go_to_first = False
        self.table.clear()
        self.translations.clear()

    def list_pairs(
        self,
        arrange: Callable[[Int64], Listing] = Listing,
        links: Callable[[], Links] | None = None,
        key: object = None,
    ) -> None:
        """Lists the pairs found, as `arrange` filters and sorts them, with translations by some `links`.

        Both are called in a job, unless a `key` says that they would give what they gave.
        """
        self._arrange, self._links, self._key = arrange, links, key or object()
        self._relist(self.translations.current or 0)

    def go_to_first_when_listed(self) -> None:
        self._go_to_first = True

    def catch_up(self) -> None:
        """Waits for a list that will take the user to another pair."""
        if self._go_to_first:
            self._listing.wait()

    def locate(self) -> None:
        self.table.choose(self._session.place.pair)

    def step(self, rows: int) -> None:
        self.catch_up()
        self.locate()
        if count := len(self.table.ids):
            index = self.table.currentIndex()
            row = min(max(index.row() + rows, 0), count - 1) if index.isValid() else 0
            self._session.go(pair=int(self.table.ids[row]))

    def _next_match(self) -> None:
        self.go_to_first_when_listed() if self._listing.is_awaited else self.step(1)

    def _relist(self, translation: int = 0) -> None:
        corpus, query = self._session.project.corpus, self.search.text().strip()
        call = partial(_list, corpus, query, translation, self._arrange, self._links)
        if self._listing.ask(call, (query, translation, self._key)) and self._go_to_first:
            self._show()

    def _show(self) -> None:
        if (listing := self._listing.value) is None:
            return
        corpus, found = self._session.project.corpus, listing.concordance
        source, target = corpus_names(corpus)
        columns = [
            Column("Pair", lambda pair: pair + 1, "Its line in the corpus.", "d", len(str(len(corpus)))),
            Column(source, corpus.source.lines.__getitem__, lines=partial(self._lines, corpus, listing)),
            Column(target, corpus.target.lines.__getitem__, is_shown=False),
        ]
        self.table.most_lines = _LINES_OF_A_MATCH if found else _LINES
        self.table.horizontalHeader().setVisible(listing.measure is not None)
        self.table.show_rows([*columns, *filter(None, [listing.measure])], listing.pairs)
        self._show_translations(found, listing.translation)
        goes_to_first, self._go_to_first = self._go_to_first, False
        if goes_to_first and len(listing.pairs):
            self._session.go(pair=int(listing.pairs[0]))
        self.table.scrollToTop()
        self.locate()
        some = f"{len(listing.pairs):,} of " * (len(listing.pairs) != len(corpus))
        self.count.setText(some + counted(len(corpus), "pair"))

    def _show_translations(self, found: Concordance | None, chosen: int) -> None:
        rows = [Translation("(all translations)", [*range(len(found))]), *found.translations] if found else []
        columns = [
            Column("Translation", lambda n: rows[n].text),
            Column("Times", lambda n: len(rows[n].rows), "How often the links give it.", ",", 6),
        ]
        self.translations.show_rows(columns, range(len(rows)))
        self.translations.choose(chosen)
        self.translations.fit_rows(4)
        if self.translations.parentWidget():
            self.translations.setVisible(len(rows) > 1)

    def _lines(self, corpus: Corpus, listing: Listing, pair: int) -> list[Words]:
        found, texts = listing.concordance, self.retyped.get(pair) or corpus.lines(pair)
        lines: list[Words] = [[Span(text, struck=pair in self.struck)] for text in texts]
        if found and pair not in self.retyped and pair not in self.struck:
            here = list(found.occurrences(Translation("", np.flatnonzero(found.pairs == pair).tolist())))
            for n, side in enumerate(corpus.sides):
                spans, runs = side.spans(pair), (run for o in here for run in (o.source, o.target)[n])
                lines[n] = marked(texts[n], [(spans[run[0]][0], spans[run[-1]][1]) for run in runs])
        return [*lines, [Span(*self.remark(pair))]] if self.remark else lines


def _list(
    corpus: Corpus,
    query: str,
    translation: int,
    arrange: Callable[[Int64], Listing],
    links: Callable[[], Links] | None,
) -> Listing:
    pairs = np.arange(len(corpus))
    if query[:1] == "#" and query[1:].isdecimal() and len(query) < 12:
        return arrange(pairs[max(int(query[1:]) - 1, 0) : int(query[1:])])
    if not query:
        return arrange(pairs)
    none = Links(np.zeros((0, 2), np.int16), np.zeros(len(corpus) + 1, np.int64))
    found = concordance_of(corpus, links() if links else none, query, open_ended=True)
    translation *= translation <= len(found.translations)
    pairs = found.pairs[found.translations[translation - 1].rows] if translation else found.pairs
    return replace(arrange(np.unique(pairs)), concordance=found, translation=translation)
