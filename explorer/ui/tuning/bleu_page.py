"""BLEU is worked out for one candidate, and for the whole set with that candidate in it."""

import unicodedata

import numpy as np
from PySide6.QtCore import QRectF

from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.metrics.bleu import ORDER, BleuSum, NGramMatches, bleu
from explorer.ui.pictures import sketch
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import LINE, SMALL, Chalk, Sketch, above, flow, paragraph, worked_sum
from explorer.ui.pictures.words import Row, Span
from explorer.ui.tuning.candidates import SentenceTable
from explorer.ui.tuning.page import LinePage, WeightsPane
from explorer.ui.tuning.scene import Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import column

_BAR = 8  # the pitch of the bars under a word
_KEY = "Bars under a word are the 1-, 2-, 3- and 4-gram that begin there: thick if the reference has it."
_PENALTY = "The penalty is exp(1 − r / c) if the length c is under the reference's r, and else 1."
_NO_MATCH = " At →, no match would make BLEU 0, so it counts as half a match, and the next as a quarter."


class BleuPage(LinePage):
    name, title = "bleu", "BLEU"

    def __init__(self, state: TuningState, weights: WeightsPane, sentences: SentenceTable) -> None:
        super().__init__(state, weights, sentences)
        self.picture = self._board = Chalkboard("BLEU worked out", largest=1.3)
        self.clears.append(self._board)
        self.setLayout(column((self._board.scroller(), 1), self.caption))

    def show_selection(self, shown: Selection) -> None:
        """Works it out for the chosen candidate, or else for the winner."""
        pool, sentence, scorer = shown.line.pool, shown.sentence, shown.tuning.scorer
        if pool.metric is not Metric.BLEU:
            self._board.clear()
            self.caption.setText("Choose BLEU as the metric, on the Data page, to see it worked out.")
            return
        matches = scorer.ngram_matches(pool.texts[shown.chosen], sentence)
        own, others = matches.statistics, pool.statistics[np.delete(shown.winners, sentence)].sum(0).tolist()
        whole = np.add(own, others).tolist()
        rows, everyone = _rows(own, others, whole), f"= all {len(pool):,}"
        everyone += ", if it won" * (shown.chosen != shown.winner)
        headings = ["", "This candidate", f"+ {len(pool) - 1:,} other winners", everyone]
        references = [[Span("Reference:  ", "muted"), Span(lines[sentence])] for lines in scorer.references]
        note = _PENALTY + _NO_MATCH * any("→" in cell for row in rows for cell in row.cells)
        self._board.show_sketch(
            lambda width: above(
                *(paragraph(words, width, "reference") for words in references),
                flow([sketch.line("Candidate: ", "muted"), *_words(matches)], width, line_gap=2),
                paragraph(_KEY, width, "muted", size=SMALL),
                worked_sum(rows, width, headings),
                paragraph(note, width, "muted", size=SMALL),
                gap=6,
            )
        )
        self.caption.setText(
            f"This candidate scores {bleu(own, True).score:.2f}, and the set {bleu(whole).score:.2f}. Counts "
            "add up, but scores do not, so MERT adds the sentences' counts and works BLEU out from the sums."
        )


def _words(matches: NGramMatches) -> list[Sketch]:
    words, matched = [], [matches.is_matched(n + 1) for n in range(ORDER)]
    for start, word in enumerate(matches.words):
        is_mark = unicodedata.category(word[0]) == "Mn"  # Thai is counted letter by letter.
        words.append(made := sketch.line("◌" * is_mark + word))
        made.height += ORDER * _BAR
        for n, found in enumerate(each[start] for each in matched if start < len(each)):
            bar = QRectF(0, LINE - 3 + n * _BAR + 2 * (not found), max(made.width, 8), 7 if found else 3.4)
            made.marks.append(Chalk(bar, fill="gain" if found else "loss"))
    return words


def _rows(own: list[int], others: list[int], whole: list[int]) -> list[Row]:
    one, all_ = bleu(own, True), bleu(whole)
    sums = (own, one), (others, None), (whole, all_)
    precisions = [[_precision(counts, n, worked) for counts, worked in sums] for n in range(ORDER)]
    penalties = f"{one.brevity_penalty:.4f}", "", f"{all_.brevity_penalty:.4f}"
    return [
        *(Row([f"Matched {n}-grams", *cells], key="precisions") for n, cells in enumerate(precisions, 1)),
        Row(["Lengths c and r", *(f"{counts[ORDER]:,} and {counts[-1]:,}" for counts, _ in sums)]),
        Row(["Geometric mean", f"{one.mean_precision:.4f}", "", f"{all_.mean_precision:.4f}"]),
        Row(["× brevity penalty", *penalties], key="penalty"),
        Row(["× 100 = BLEU", f"{one.score:.2f}", "", f"{all_.score:.2f}"], is_total=True, key="BLEU"),
    ]


def _precision(statistics: list[int], n: int, worked: BleuSum | None) -> str:
    fraction = f"{statistics[n]:,} / {statistics[ORDER + n]:,}"
    if not worked or n >= len(worked.precisions):
        return fraction
    return f"{fraction} {'=' if statistics[n] else '→'} {worked.precisions[n]:.3f}"
