"""The concordance looks up what is typed, in either language: its translations, and their sentences."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.phrases.concordance import Concordance, Occurrence, concordance_of
from explorer.project.alignment.links import LINKS
from explorer.ui.pages import Page
from explorer.ui.pictures.words import MATCH, Span, marked
from explorer.ui.session import Session
from explorer.ui.widgets.basics import column, readout, row
from explorer.ui.widgets.controls import Choice, show_value, text_field
from explorer.ui.widgets.table import Column, Table

_MATCH = replace(MATCH, color="ink")  # on the muted side too
_COMMON = 100  # words


class FindPage(Page[Concordance]):
    name, title, activity = "find", "Find", "Looking up"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        about = "Lists its translations, and the sentence pairs that hold it."
        hint = "Type a word or phrase, in either language"
        self._field = text_field("Find a word or phrase", about, hint, self.follow)
        self._language = Choice("Language", "The language of what you type.", self.follow)
        self._total = readout("Number of occurrences", role="muted")
        self._translations = Table("Translations", self._list)
        self._sentences = Table("Sentences", self._visit, self._open, header=False)
        lists = row((column((self._translations, 1), self._total), 2), (self._sentences, 5))
        self.setLayout(column(row((self._field, 1), self._language), (lists, 1), self.caption))
        self.setFocusProxy(self._field)
        self.clears = [self._translations, self._sentences, self._total]
        self.reset()

    def reset(self) -> None:
        self._listed: Concordance | None = None
        self._is_new, (source, target) = True, corpus_names(self.session.project.corpus)
        self._language.offer({None: "Either language", 0: source, 1: target}, None)

    def refresh(self) -> None:
        if self._is_new:  # It opens on the longest of the commonest words.
            self._is_new, text = False, self.session.project.corpus.bitext.source
            common = text.vocabulary.decode(np.argsort(-text.frequencies, kind="stable")[:_COMMON])
            show_value(self._field, max(common, key=len, default=""))
            self._field.selectAll()

    def scene_call(self) -> partial[Any] | None:
        project, typed, side = self.session.project, self._field.text().strip(), self._language.value
        call = partial(concordance_of, project.corpus, project[LINKS].links, typed, side, open_ended=True)
        return call if typed else None

    def show_scene(self, scene: Concordance) -> None:
        if scene is self._listed and len(self._translations.ids):  # The user keeps their place.
            return
        self._listed, names, total = scene, corpus_names(scene.corpus), len(scene)
        texts = ["(all translations)", *(each.text for each in scene.translations)]
        counts = [total, *(len(each.rows) for each in scene.translations)]
        about = "How often the links give it."
        times = Column("Times", counts.__getitem__, about, ",", 6, lambda n: counts[n] / total)
        columns = [Column.of_text(f"In {names[1 - scene.side]}", texts.__getitem__), times]
        self._translations.show_rows(columns, range(len(texts) if total else 0))
        self._translations.choose(0)
        said, unlinked = f"{total:,} in the {names[scene.side]} text", total - sum(counts[1:])
        said += f", {unlinked:,} of them linked to no word" * bool(unlinked)
        self._total.setText(said if total else "It does not occur.")
        self._list(0)

    def redraw(self) -> None:
        self.caption.setText(self.problem or "Double-click a sentence pair to see or correct its links.")

    def _list(self, number: int) -> None:
        if (found := self.scene) is not None:
            rows = found.translations[number - 1].rows if number else np.arange(len(found))
            self._sentences.show_rows(sentence_columns(found.corpus, found.occurrence), rows)

    def _visit(self, row: int) -> None:
        if self.scene:
            self.session.go(pair=self.scene.occurrence(row).pair)

    def _open(self, row: int) -> None:
        if self.scene:
            show_in_alignment(self.session, self.scene.occurrence(row))


def sentence_columns(corpus: Corpus, occurrence: Callable[[int], Occurrence]) -> list[Column]:
    """Lists whole sentence pairs, wrapped and as typed, with each row's occurrence marked on both sides."""

    def lines(row: int) -> list[list[Span]]:
        pair, source, target = occurrence(row)
        return [_marked(corpus.source, pair, source), _marked(corpus.target, pair, target)]

    source, target = corpus_names(corpus)
    return [
        Column(source, lambda n: corpus.source.lines[occurrence(n).pair], lines=lines),
        Column(target, lambda n: corpus.target.lines[occurrence(n).pair], is_shown=False),
        Column("Pair", lambda n: occurrence(n).pair + 1, format=",", is_shown=False),
    ]


def show_in_alignment(session: Session, at: Occurrence) -> None:
    cell = (at.source[0][0], at.target[0][0]) if at.source and at.target else None
    session.go(view="Alignment", pair=at.pair, cell=cell)


def _marked(side: Side, pair: int, runs: Iterable[range]) -> list[Span]:
    spans = side.spans(pair)
    return marked(side.lines[pair], [(spans[run[0]][0], spans[run[-1]][1]) for run in runs if run], _MATCH)
