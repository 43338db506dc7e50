"""Why this step: its gain by feature, and the mutations that lost to it."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from explorer.engine.decoding.step import Rejected, Step
from explorer.engine.decoding.story import Story
from explorer.ui.decoder.frames import Frame, Phase
from explorer.ui.decoder.gain_bars import GainBars, score_text, signed
from explorer.ui.decoder.mutation_list import MutationList
from explorer.ui.decoder.narrator import Narrator
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, column, explain, label, row

_GLOSS = "The search starts here: the likeliest translation of each word or phrase, with no language model."
_GIVEN = "The search starts from the gloss that the paper gives."
_RULES = {
    Phase.ANALYSIS: "A rule prepares the sentence for the search. It has no score.",
    Phase.FINISH: "A rule finishes what the search found. The score stays as it is.",
}


class StepPane(QWidget):
    def __init__(self, session: Session, narrator: Narrator) -> None:
        super().__init__()
        self._session, self._narrator = session, narrator
        self._frame: Frame | None = None
        self._rivals_follow: Sequence[Step] = ()
        self._title, self._number = label(role="title"), label(role="large")
        self._title.setMinimumWidth(1)
        self._note = explain(label(wrap=True), "What the step did", "")
        self._remark = label(role="muted", wrap=True)
        self._bars_heading, self._rivals_heading = label(role="heading"), label(role="heading")
        self._bars = GainBars("Gain by feature")
        self._rivals = MutationList("Rejected mutations", most_rows=5)
        parts = (self._note, self._remark, self._bars_heading, self._bars, self._rivals_heading, self._rivals)
        self.setLayout(column(row((self._title, 1), self._number), *parts, STRETCH, gap=6))
        self._rivals.applied.connect(lambda step: narrator.steer(self._rivals_follow, lambda _: step))
        narrator.changed.connect(self._follow)

    def restyle(self) -> None:
        self._frame = None
        self._follow()

    def _follow(self) -> None:
        frame, telling = self._narrator.frame, self._narrator.telling
        if frame is self._frame:
            return
        self._frame = frame
        self._title.setText(frame.title if frame else "")
        if frame is None or telling is None:
            self._describe("", "")
            self._explain()
        elif frame.phase in _RULES:
            self._describe(frame.note, _RULES[frame.phase])
            self._explain()
        elif frame.phase is Phase.RESULT:
            self._show_result(telling.story)
        elif frame.is_mutation:
            step, self._rivals_follow = frame.step, frame.steps[:-1]
            course = f"The score goes from {score_text(frame.steps[-2].score)} to {score_text(step.score)}."
            self._describe(frame.note, f"Not the search's own choice. {course}" if step.by_user else course)
            self._explain(signed(step.gain), "Gain by feature", step.gains, "Rejected", lambda: step.rejected)
        else:
            starts = telling.story.starts
            ends = "".join(f"\n{name}: {score_text(score)}" for name, score in starts.items())
            remark = f"Where each gloss leads; the first is shown.{ends}" if len(starts) > 1 else ""
            self._describe(_GIVEN if self._narrator.request.gloss else _GLOSS, remark)
            self._explain(score_text(frame.step.score), "Score by feature", frame.step.gains)

    def _show_result(self, story: Story) -> None:
        gloss, *mutations = self._rivals_follow = story.steps
        gains: Counter[str] = Counter()
        for step in mutations:
            gains.update(step.gains)
        score, count = story.steps[-1].score, len(mutations)
        note = f"{count} mutation{'s' * (count != 1)}, {signed(score - gloss.score)} on the gloss."
        self._describe(note if mutations else "The gloss stands: no mutation was made.", "")
        heading, bars = (
            ("Gain over the gloss", dict(gains)) if mutations else ("Score by feature", gloss.gains)
        )
        self._explain(score_text(score), heading, bars, "Best mutations left", lambda: story.rejected)

    def _describe(self, note: str, remark: str) -> None:
        for widget, text in ((self._note, note), (self._remark, remark)):
            widget.setText(text)
            widget.setVisible(bool(text))

    def _explain(
        self,
        number: str = "",
        bars_heading: str = "",
        gains: dict[str, float] | None = None,
        rivals_heading: str = "",
        find_rivals: Callable[[], Sequence[Rejected]] | None = None,
    ) -> None:
        def show_rivals(rivals: Sequence[Rejected]) -> None:
            self._rivals.show_steps([r.step for r in rivals], [r.reason for r in rivals], best)
            self._rivals_heading.setText(rivals_heading if rivals else "")

        best = self._frame.step.gain if self._frame and self._frame.is_mutation else 0
        features = self._frame.step.decoder.translator.features if self._frame else ()
        self._number.setText(number)
        explain(self._number, "Score", f"{bars_heading}, summed: Σ weight × feature.")
        self._bars.show_gains(gains or {}, features)
        self._bars_heading.setText(bars_heading if self._bars.bars else "")
        self._bars.setVisible(bool(self._bars.bars))
        show_rivals(())
        self._session.jobs.cancel(self)
        if find_rivals:
            self._session.jobs.call(self, "Scoring the other mutations", find_rivals, show_rivals)
