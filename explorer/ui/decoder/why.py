"""Says why a step was taken, and why another translation was not found, by what each feature gains."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.explanation.diagnosis import Diagnosis, diagnose
from explorer.engine.decoding.features import group_of, title_of
from explorer.engine.decoding.story import Step
from explorer.project.translation.steering import Request
from explorer.ui.computed import Computed
from explorer.ui.decoder.field import WrappingField
from explorer.ui.decoder.frames import Frame, Phase, by_group, gain_color, signed
from explorer.ui.decoder.state import DecoderScene, DecoderState
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.pictures.words import Row
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, panel, readout, row, say
from explorer.ui.widgets.table import Column, Table

_GLOSS = "The search starts from a gloss: each word or phrase's likeliest translation, in its own place."
_GIVEN = "The search starts from the gloss that the paper gives."
_HINT = "Click a step to see why it was taken, or a word to change it."
_RULES = {
    Phase.ANALYSIS: "A rule prepares the sentence for the search. It has no score.",
    Phase.FINISH: "A rule finishes what the search found. The score stays as it is.",
}
_VERDICTS = {
    "same": "Found",
    "unreachable": "Out of the model's reach",
    "lower": "Not the model's choice",
    "missed": "A search error",
}


class GainBars(Chalkboard):
    """Splits a gain by group of features. A click opens a group."""

    def __init__(self, name: str) -> None:
        super().__init__(name, largest=1)
        explain(self, name, "Each bar is a feature's weight × the change in its value. Click to open one.")
        self._open: set[str] = set()
        self.bars: dict[str, float] = {}
        self.chosen.connect(self._toggle)

    def show_gains(self, gains: Mapping[str, float], decoder: Decoder) -> None:
        self._shown = gains, decoder
        felt = {group_of(name) for name, gain in gains.items() if round(gain, 2)}
        self.bars = {group: gain for group, gain in by_group(gains).items() if group in felt}
        rows, reach = [], max(map(abs, [*self.bars.values(), *gains.values(), 1e-9]))

        def add(title: str, gain: float, key: str | None = None, note: str = "") -> None:
            rows.append(Row((title, signed(gain)), note, gain / reach, gain_color(gain), key=key))

        for group, gain in self.bars.items():
            add(f"{'▾' if group in self._open else '▸'} {group}", gain, group)
            for each in decoder.translator.features if group in self._open else ():
                if group_of(each.name) == group and (own := gains.get(each.name)):
                    product = f"{number(weight := decoder.all_weights[each.name])} × {signed(own / weight)}"
                    add(f"    {title_of(each.name)}", own, note=f"Weight {product}. {each.explanation}")
        self.show_sum(rows)

    def _toggle(self, group: str) -> None:
        self._open ^= {group}
        self.show_gains(*self._shown)


class MutationList(QWidget):
    """Lists mutations that were not made. Choosing one shows its gain by feature, and offers to apply it."""

    def __init__(self, name: str, apply: Callable[[Step], object]) -> None:
        super().__init__()
        self._steps: list[Step] = []
        self.table = Table(name, self._choose, lambda n: apply(self._steps[n]), header=False)
        self.table.setAccessibleDescription("Enter or a double click applies a mutation.")
        self.table.setMinimumHeight(6 * self.fontMetrics().height())
        self.table.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._reason = readout("About the chosen mutation")
        self._bars = GainBars("Gain of the chosen mutation")
        about = "Makes this mutation, even if it loses."
        makes = button("Apply", about, lambda: apply(self._chosen), primary=True)
        self._details = panel(column(row((self._reason, 1), column(makes, STRETCH)), self._bars))
        self.setLayout(column((self.table, 1), self._details))
        self.hide()

    def show_steps(self, steps: list[Step]) -> None:
        def lines(n: int) -> tuple[str, str]:
            step, worst = steps[n], [*by_group(steps[n].gains)][-1].lower()
            return step.description, f"loses on {worst}" if step.gain < 0 else step.kind

        if steps == self._steps:
            return
        self._steps, gains = steps, [step.gain for step in steps]
        columns = [
            Column("Mutation", lambda n: steps[n].description, lines=lines),
            Column("Kind", lambda n: steps[n].kind, is_shown=False),
            Column("Why", lambda n: steps[n].reason, is_shown=False),
            Column("Gain", gains.__getitem__, "In score.", signed, 5, color=lambda n: gain_color(gains[n])),
        ]
        self.table.show_rows(columns, range(len(steps)))
        self.setVisible(bool(steps))
        self._details.hide()

    def _choose(self, n: int) -> None:
        self._chosen = step = self._steps[n]
        self._reason.setText(step.reason or step.description)
        self._bars.show_gains(step.gains, step.decoder)
        self._details.show()


class StepPane(QWidget):
    """Explains the step on show: its gain by feature, and the mutations that lost to it."""

    def __init__(self, state: DecoderState, apply: Callable[[Step], object]) -> None:
        super().__init__()
        self._state = state
        self.rivals = Computed[Sequence[Step]](state.session, "Scoring the other mutations", self.redraw)
        self._title, self._heading = label(role="title", wrap=True), label(role="heading")
        score = "A score is Σ weight × feature, and a gain is the change in it."
        note, remark = readout("What the step did"), label(role="muted", wrap=True)
        figure, heading = explain(label(role="large"), "Score", score), label(role="heading")
        self._labels = note, remark, figure, heading
        self._bars, self._list = GainBars("Gain by feature"), MutationList("Rejected mutations", apply)
        parts = note, remark, heading, self._bars, self._heading, (self._list, 100)
        self.setLayout(column(row((self._title, 1), figure), *parts, STRETCH, gap=4))

    def redraw(self) -> None:
        frame, scene, texts, rivals = self._state.frame, self._state.scene, ("", "", "", ""), None
        self._bars.clear()
        if frame and scene:
            (note, remark, figure, heading), gains = _about(frame, scene)
            self._bars.show_gains(gains, frame.step.decoder)
            texts = note, remark, figure, heading * bool(self._bars.bars)
            if frame.is_mutation or frame.phase is Phase.RESULT:
                rivals = partial(getattr, frame.step if frame.is_mutation else scene.story, "rejected")
        self._title.setText(frame.title if frame else "")
        for widget, text in zip(self._labels, texts, strict=True):
            say(widget, text)
        self._list.show_steps(found := list(self.rivals.ask(rivals) or ()))
        heading = "Rejected" if frame and frame.is_mutation else "Best mutations left"
        self._heading.setText(heading * bool(found))


def _about(frame: Frame, scene: DecoderScene) -> tuple[tuple[str, str, str, str], Mapping[str, float]]:
    """Gives a frame's note, a remark, its figure and the heading of its gains; and then those gains."""
    step, gloss, score = frame.step, scene.story.steps[0], number(frame.step.score, 2)
    if frame.phase in _RULES:
        return (frame.note, _RULES[frame.phase], "", ""), {}
    if frame.phase is Phase.RESULT and step.before:
        note = f"{counted(step.number, 'mutation')} changed the score by {signed(step.score - gloss.score)}."
        return (note, _HINT, score, "Gain over the gloss"), step.scored.gains_over(gloss.scored)
    if step.before:
        course = f"The score goes from {number(step.before.score, 2)} to {score}."
        remark = "Not the search's own choice. " * step.by_user + course
        return (step.description, remark, signed(step.gain), "Gain by feature"), step.gains
    if frame.phase is Phase.RESULT:
        return ("The gloss stands: no mutation gains.", _HINT, score, "Score by feature"), step.gains
    ends = "".join(f"\n{name}: {number(score, 2)}" for name, score in scene.story.starts.items())
    remark = f"Where each gloss leads; the first is shown.{ends}" * (len(scene.story.starts) > 1)
    return (_GIVEN if scene.request.gloss else _GLOSS, remark, score, "Score by feature"), step.gains


class WantedPane(QWidget):
    """Says why the decoder did not give the translation that the user wanted."""

    def __init__(self, state: DecoderState) -> None:
        super().__init__()
        self._state, self._wanted, self._reference, self._request = state, "", "", Request("")
        self._diagnosis = Computed[Diagnosis](state.session, "Looking for that translation", self._draw)
        self.field = WrappingField("The translation you wanted")
        explain(self.field, "Wanted translation", "Type a translation of the sentence, and press Enter.")
        self.field.returned.connect(self._ask)
        ask = button("Why not?", "Says why the decoder did not give this.", self._ask, primary=True)
        self._use_reference = button("Use the reference", "Asks about the reference.", self._ask_reference)
        self._verdict = readout("Verdict", "Where this translation is lost.", "title")
        self._explanation, self._bars = readout("Diagnosis"), GainBars("Yours against the decoder's")
        self._heading = label("How much better or worse yours scores", "heading", wrap=True)
        about = "Shows mutations that lead from the gloss to this translation."
        self._open = button("Show its story", about, lambda: state.session.go(candidate=self._wanted))
        parts = (self._verdict, self._explanation, self._heading, self._bars, row(self._open, STRETCH))
        self._answer = panel(column(*parts, gap=6))
        self._answer.hide()
        hint = label("Find out whether the model or the search is to blame.", "muted", wrap=True)
        buttons = row(ask, self._use_reference, STRETCH)
        self.setLayout(column(hint, self.field, buttons, self._answer, STRETCH))

    def show_scene(self, scene: DecoderScene, reference: str) -> None:
        """Asks the same question again, under new weights or another model, unless the sentence is new."""
        if scene.request.candidate or scene.request.sentence != self._request.sentence:
            self._wanted = scene.request.candidate
            self.field.setPlainText(self._wanted)
        self._request, self._reference = scene.request, reference
        self._use_reference.setVisible(bool(reference))
        self._draw()

    def _ask(self) -> None:
        self._wanted = self.field.text()
        self._draw()

    def _ask_reference(self) -> None:
        self.field.setPlainText(self._reference)
        self._ask()

    def _draw(self) -> None:
        own = self._state.scene and self._state.scene.own
        call = partial(diagnose, own, self._wanted) if own and self._wanted else None
        found = self._diagnosis.ask(call)
        self._answer.setVisible(found is not None)
        if own and found:
            self._verdict.setText(_VERDICTS[found.verdict])
            self._explanation.setText(found.explanation)
            self._bars.show_gains(found.gains, own.decoder)
            self._heading.setVisible(bool(self._bars.bars))
            is_shown = found.verdict == "same" or self._wanted == self._request.candidate
            self._open.setVisible(found.story is not None and not is_shown)
