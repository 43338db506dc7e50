"""The right pane: the selected cell's sums, its word's translations, and the pairs that gave its count."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.explanation import Arithmetic, contributors
from explorer.engine.alignment.models import MODELS
from explorer.ui.computed import Computed
from explorer.ui.em.scene import EMScene
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.directions import between, isolated
from explorer.ui.pictures.matrix import NULL
from explorer.ui.pictures.sketch import Sketch, above, flow, fraction, line, paragraph
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, column, readout
from explorer.ui.widgets.more import Tabs
from explorer.ui.widgets.table import Column, Table

_TERMS_WRITTEN_OUT = 4
_TRACING = "Tracing the count"


class Working(NamedTuple):
    """A sum, first in words and then in this pair's own numbers."""

    words: str
    numerator: str
    denominator: str  # empty for a plain product
    result: str

    def __str__(self) -> str:
        return f"{self.numerator}{f' over {self.denominator}' * bool(self.denominator)} = {self.result}"

    def sketch(self, width: float) -> Sketch:
        left = fraction(self.numerator, self.denominator) if self.denominator else line(self.numerator)
        sums = flow([left, line(f"= {self.result}", "probability", bold=True)], width, line_gap=0)
        return above(paragraph(self.words, width), sums, gap=4, centred=True)


class WhyPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: EMScene | None = None
        self._traced: Computed[list[tuple[int, float]]] = Computed(session, _TRACING, self._trace, keep=20)
        self._words = readout("Selected words", "Click a cell for its arithmetic.", "title")
        self._sums, self._table = Chalkboard("Arithmetic", largest=1), Table("Translation table")
        self._sources = Table("Pairs that gave the count", on_open=self._open)
        about = "The word's likeliest translations, or the pairs that gave the two words most of their count."
        self._lists = Tabs("Lists", about, {"Translations": self._table, "Counted in": self._sources})
        self._lists.bar.currentChanged.connect(self._trace)
        back = button("Show in Alignment", "Shows this pair's links.", lambda: session.go(view="Alignment"))
        self.setLayout(column(self._words, self._sums, (self._lists, 1), back, gap=4))

    def clear(self) -> None:
        self.show_scene(None)

    def show_scene(self, scene: EMScene | None) -> None:
        self._scene, sums = scene, workings(scene) if scene else []
        self._words.setText(between(scene.words, "→") if scene else "")
        self._sums.show_sketch(lambda width: above(*(each.sketch(width) for each in sums), gap=8))
        self._sums.setAccessibleDescription("; ".join(map(str, sums)))
        self._list_translations(scene) if scene else self._table.clear()
        self._trace()

    def _list_translations(self, scene: EMScene) -> None:
        entries, (given, produced), is_counting = scene.entries, scene.languages, scene.step.is_expectation
        most = max((entry.count or 0 for entry in entries), default=0) or 1
        counts = "The two words' shares in all pairs, added up in this iteration."
        t = f"The probability of the {produced} word, given the {given} word."
        # The bars are on whichever this step has just made.
        count_bar = (lambda n: (entries[n].count or 0) / most) if is_counting else None
        t_bar = None if is_counting else lambda n: entries[n].t
        columns = [
            Column(given, lambda n: entries[n].words[0], is_shown=scene.on_board),
            Column(produced, lambda n: entries[n].words[1]),
            Column("Count", lambda n: entries[n].count, counts, scene.written, 8, count_bar),
            Column("t so far" if is_counting else "t", lambda n: entries[n].t, t, scene.written, 9, t_bar),
        ]
        self._table.show_rows(columns, range(len(entries)))
        self._table.choose(next((n for n, entry in enumerate(entries) if entry.words == scene.words), None))

    def _trace(self, *_: object) -> None:
        """Repeats much of an E-step, and so runs only while its list is on show."""
        scene, lines, call = self._scene, self._session.project.corpus.source.lines, None
        if scene and scene.step and self._lists.page is self._sources:
            call = partial(contributors, scene.history, scene.word_ids, scene.step.iteration, scene.direction)
        counts = dict(self._traced.ask(call) or ())
        if not (scene and counts):
            return self._sources.clear()
        about = "What this pair gave the two words in this iteration's E-step."
        columns = [
            Column("Pair", lambda pair: pair + 1, format="d", is_shown=False),
            Column.of_text(scene.matrix.source.language, lines.__getitem__, "Double-click a pair to see it."),
            Column("Count", counts.get, about, scene.written, 8),
        ]
        return self._sources.show_rows(columns, list(counts))

    def _open(self, pair: int) -> None:
        """Goes to the same two words in another pair."""
        if scene := self._scene:
            bitext = scene.history.bitext
            sides = zip((bitext.source, bitext.target), scene.word_ids, strict=True)
            i, j = (NULL if id_ == NULL else int(np.argmax(text[pair] == id_)) for text, id_ in sides)
            self._session.go(pair=pair, cell=(i, j))


def workings(scene: EMScene) -> list[Working]:
    if scene.arithmetic is None:
        value = scene.written(scene.matrix.value(scene.cell) or 0)
        return [Working("The first E-step will start from this.", _t(scene), "", value)]
    return (_expectation if scene.step.is_expectation else _maximisation)(scene, scene.arithmetic)


def _t(scene: EMScene) -> str:
    given, produced = map(isolated, scene.words)
    return f"t({produced} | {given})"


def _expectation(scene: EMScene, sums: Arithmetic) -> list[Working]:
    number, settings = scene.written, scene.history.settings
    among = f"over the sum for every {scene.languages[0]} word here{', and NULL' * settings.null}."
    among += " This pair is not counted." * (not scene.history.trained[scene.pair])
    if weight := MODELS[scene.found.model.kind].weighs:
        words = f"Its share is {_t(scene)} times the weight of {weight}, {among}"
        term = f"{number(sums.t)} × {number(sums.weight)}"
        found = [Working(words, term, number(sums.normaliser), number(sums.share))]
    else:
        from_null, *rivals = scene.found.steps[scene.direction].t[:, scene.cell[1 - scene.direction]].tolist()
        rivals += [from_null] * settings.null
        is_brief = scene.on_board and len(rivals) <= _TERMS_WRITTEN_OUT
        below = " + ".join(map(number, rivals if is_brief else [sums.normaliser]))
        found = [Working(f"Its share is {_t(scene)}, {among}", number(sums.t), below, number(sums.share))]
    if NULL in scene.cell:
        return found
    agreed = sums.share * (sums.other_share if settings.agreement else 1)
    if settings.agreement:
        words = "By agreement, it counts as that share times the other direction's."
        found.append(Working(words, f"{number(sums.share)} × {number(sums.other_share)}", "", number(agreed)))
    if scene.found.correction and scene.cell in scene.found.correction.sure:
        words = "You marked this link as right, so it counts in full."
        found.append(Working(words, "count", "", number(sums.pair_count)))
    return found


def _maximisation(scene: EMScene, sums: Arithmetic) -> list[Working]:
    number, given, settings = scene.written, isolated(scene.words[0]), scene.history.settings
    count = number(sums.count) + f" − {number(sums.discount)}" * bool(sums.discount)
    less = ", less a discount," * bool(sums.discount)
    ratio = f"these two words' count{less} over all the counts of “{given}”."
    ratio += " Pruning drops a count that is tiny." * (settings.pruning and not sums.count)
    if sums.own_weight == 1:
        return [Working(f"The new {_t(scene)} is {ratio}", count, number(sums.total), number(sums.relative))]
    lenders = ["stems and frequency"] * settings.back_off + ["spelling"] * settings.spelling
    lender = "frequency" if NULL in scene.cell else ", and from ".join(lenders) or "all words alike"
    if not sums.total:
        words = f"“{given}” has no counts, so all of {_t(scene)} is borrowed from {lender}."
        return [Working(words, number(sums.borrowed), "", number(sums.new_t))]
    words = f"The new {_t(scene)} gives that a weight, and borrows the rest from {lender}."
    mixed = f"{number(sums.own_weight)} × {number(sums.relative)} + {number(sums.borrowed)}"
    own = Working(f"First, {ratio}", count, number(sums.total), number(sums.relative))
    return [own, Working(words, mixed, "", number(sums.new_t))]
