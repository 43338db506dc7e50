"""Counts beside the probabilities that they become. The bars are on whichever this step has just made."""

from functools import partial

from explorer.ui import theme
from explorer.ui.em.numbers import written
from explorer.ui.em.study import StepStudy
from explorer.ui.widgets.table import Column, Table


class TranslationTable(Table):
    def __init__(self) -> None:
        super().__init__("Translation table")

    def show_study(self, study: StepStudy) -> None:
        entries, (given, produced) = study.entries, study.languages
        number = partial(written, fractions=study.on_board)
        most = max((entry.count or 0 for entry in entries), default=0) or 1
        counting = study.step.is_expectation
        columns = [
            Column(given, lambda n: entries[n].given),
            Column(
                produced if study.on_board else f"From {study.words[0][:14]}", lambda n: entries[n].produced
            ),
            Column(
                "Count",
                lambda n: None if (count := entries[n].count) is None else number(count),
                "The sum of the two words' fractional counts over the whole corpus, in this iteration.",
                "s",
                6,
                (lambda n: (entries[n].count or 0) / most) if counting else None,
            ),
            Column(
                "Old t" if counting else "t",
                lambda n: number(entries[n].t),
                f"The probability of the {produced} word, given the {given} word.",
                "s",
                6,
                None if counting else lambda n: entries[n].t,
                lambda n: theme.colors().muted if counting else None,
            ),
        ]
        self.show_rows(columns, range(len(entries)))
        self.setColumnHidden(0, not study.on_board)  # It would be one word throughout.
        self.choose(next((n for n, e in enumerate(entries) if (e.given, e.produced) == study.words), None))
