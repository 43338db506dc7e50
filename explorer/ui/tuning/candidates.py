"""Lists of translations: the sentences' winners, one sentence's candidates, and what changes at a step."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.words import Span, Words, changes, compared
from explorer.ui.tuning.scene import Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import button, column, readout
from explorer.ui.widgets.table import Column, Table

_MODEL_SCORE = "The decoder's score: Σ weight × feature. The highest wins."
_OWN_SCORE = "This translation alone against its references. The set's score is not the mean of these."
_MARKS = Span("◆ ", "muted"), Span("▲ ", "gain"), Span("▼ ", "loss")  # by the sign of the gain


class SentenceTable(Table):
    """Rows keep their places while the weight moves along one line, and those that change are marked."""

    def __init__(self, state: TuningState) -> None:
        super().__init__("Development sentences", state.choose_sentence, sortable=True)
        self._sorted_for: object = None
        self.sort_requested.connect(state.changed)

    def show_selection(self, shown: Selection) -> None:
        line, pool, winners = shown.line, shown.line.pool, shown.winners
        first, scores = line.surface.origin.winners, line.sentence_scores(winners)
        gains = np.sign(pool.metric.sign * (scores - line.sentence_scores(first))).astype(int)

        def words(n: int) -> list[Words]:
            mark = _MARKS[gains[n]] if winners[n] != first[n] else ""
            return [[Span(f"{n + 1}  ", "muted"), mark, pool.texts[winners[n]]]]

        about = "▲ better, ▼ worse or ◆ only different, since the weight moved."
        columns = [
            Column("Winner", lambda n: pool.texts[winners[n]], about, lines=words),
            Column(pool.metric.value, scores.__getitem__, _OWN_SCORE, ".0f", 3),
        ]
        order, header, scrolled = self.ids, self.horizontalHeader(), self.verticalScrollBar().value()
        by, descends = header.sortIndicatorSection(), header.sortIndicatorOrder().value
        if self._sorted_for != (line, by, descends) or not len(order):
            self._sorted_for = line, by, descends
            order = np.argsort(scores * (by > 0), kind="stable")[:: -1 if descends else 1]
        self.update_rows(columns, order)
        self.verticalScrollBar().setValue(scrolled)
        # The text needs the room, so the heading gets none for a sorting arrow until it has one.
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("BLEU") + (30 if by > 0 else 14))
        self.choose(shown.sentence)


class CandidatePanel(QWidget):
    """Lists a sentence's candidates by how they differ from the winner, and one candidate's features."""

    def __init__(self, state: TuningState) -> None:
        super().__init__()
        self._session, self._place = state.session, dict[str, str]()  # of the candidate, in the Decoder
        self._candidates = Table("Candidates", state.choose_candidate, self._open)
        self._features = Table("Features of the candidate")
        self._show = button("Show in Decoder", "Shows the mutations that lead to this candidate.", self._open)
        for table in (self._candidates, self._features):
            table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column((self._candidates, 1), (self._features, 1), self._show, gap=4))

    def clear(self) -> None:
        self._candidates.clear()
        self._features.clear()

    def show_selection(self, shown: Selection) -> None:
        """Shows the features of the chosen candidate, or else of the winner."""
        line, pool, winner, chosen = shown.line, shown.line.pool, shown.winner, shown.chosen
        candidates, first = pool.candidates(shown.sentence), pool.offsets[shown.sentence]
        models, scores = line.model_scores(candidates, shown.position), line.sentence_scores(candidates)

        def words(n: int) -> list[Words]:
            stretches = changes(pool.texts[winner], pool.texts[n])
            differing = [compared(old.strip(), new.strip()) for old, new in stretches if old != new]
            spans = [span for each in differing for span in (Span(" · ", "muted"), *each)][1:]
            return [spans or [Span("the winner" if n == winner else "the same words", "muted")]]

        columns = [
            Column("Changes", pool.texts.__getitem__, "How it differs from the winner.", lines=words),
            Column("Model", lambda n: models[n - first], _MODEL_SCORE, ".2f", 7),
            Column(pool.metric.value, lambda n: scores[n - first], _OWN_SCORE, ".0f", 3),
        ]
        self._candidates.update_rows(columns, candidates[np.argsort(-models, kind="stable")])
        self._candidates.choose(chosen)
        self._place = {"sentence": shown.source, "candidate": pool.texts[chosen]}
        self._show.setVisible(shown.tuning.has_decoder)

        values = pool.features[:, chosen]
        parts = line.weights_at(shown.position) * (values - pool.features[:, winner] * (chosen != winner))
        title, about = "Weighted", "Weight × value: its part of the model score."
        if chosen != winner:
            title, about = "Lead", "Weight × (its value − the winner's value): what it gains or loses here."
        columns = [
            Column.of_text("Feature", line.titles.__getitem__),
            Column("Value", values.__getitem__, "The candidate's value for the feature.", "z.2f", 7),
            Column(title, parts.__getitem__, about, "+z.2f", 7),
        ]
        self._features.show_rows(columns, np.argsort(-np.abs(parts), kind="stable"))

    def _open(self) -> None:
        if self._place.get("sentence"):
            self._session.go(view="Decoder", **self._place)


class ChangedWinners(QWidget):
    def __init__(self, state: TuningState) -> None:
        super().__init__()
        self._table = Table("Changed winners", state.choose_sentence)
        self._summary = readout("The chosen step")
        self.setLayout(column(self._summary, (self._table, 1)))

    def clear(self) -> None:
        self._table.clear()
        self._summary.setText("Click a step in either lower plot to see whose winner changes there.")

    def show_selection(self, shown: Selection) -> None:
        line, edge = shown.line, shown.edge
        if edge is None:
            self.clear()
            return
        sentences, losers, winners = line.surface.flips(edge)
        texts, metric, scores = line.pool.texts, line.pool.metric.value, line.surface.scores
        pairs = dict(zip(sentences.tolist(), zip(losers, winners, strict=True), strict=True))
        gains = dict(zip(pairs, line.sentence_scores(winners) - line.sentence_scores(losers), strict=True))
        who = "one sentence gets" if len(pairs) == 1 else f"{len(pairs):,} sentences get"
        self._summary.setText(
            f"At {number(line.edges[edge], digits=5)}, {who} another winner, and the set's {metric} goes "
            f"from {scores[edge - 1]:.2f} to {scores[edge]:.2f}."
        )

        def words(n: int) -> list[Words]:
            old, new = pairs[n]
            same = f"The same words, but {line.difference(new, old)}" * (texts[old] == texts[new])
            return [[Span(f"{n + 1}  ", "muted"), *compared(texts[old], texts[new])], same]

        columns = [
            Column("Old and new", lambda n: " → ".join(texts[each] for each in pairs[n]), lines=words),
            Column(metric, gains.__getitem__, "The change in the sentence's own score.", "+z.1f", 6),
        ]
        self._table.show_rows(columns, sentences)
        self._table.choose(shown.sentence)
