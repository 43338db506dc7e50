"""The Story page follows one sentence from its gloss through each mutation, and lets the user steer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt

from explorer.engine.decoding.explanation import steering
from explorer.engine.decoding.story import Step, Story
from explorer.engine.errors import InputError
from explorer.project.dictionaries import DICTIONARIES, with_titles
from explorer.project.lessons.lookup_examples import examples_of
from explorer.project.translation import TRANSLATORS
from explorer.project.translation.steering import RESUME, TYPED, Intervention, intervention_of
from explorer.ui.decoder.field import SentenceField
from explorer.ui.decoder.frames import Frame, Phase, gain_color, is_unknown, signed
from explorer.ui.decoder.picture import FOCUS, NO_SEGMENT, SentencePicture, reveal, still
from explorer.ui.decoder.state import DecoderScene, DecoderState
from explorer.ui.decoder.why import StepPane, WantedPane
from explorer.ui.decoder.word_pane import WordPane
from explorer.ui.importing.online import ask_wikipedia
from explorer.ui.pages import Page, Slide
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.pictures.sketch import above, worked_sum
from explorer.ui.pictures.words import Row, Span, Words, compared
from explorer.ui.widgets.basics import button, column, explain, panel, readout, row, scrolling, show
from explorer.ui.widgets.controls import Choice, spin_box
from explorer.ui.widgets.more import Tabs

_MOST_TYPED = 200
_MOST_NAMED = 6  # unknown words
_MOST_ROWS = 80  # of a story, around the step on show
_SLIDE = 1250  # its width in a sketch's units, at which its type is as large as the picture's
_TRAINED_ON = "This sentence is in the training text, so the system has seen its translation."


class StoryPage(Page[DecoderScene]):
    name, title, activity = "story", "Story", "Translating"
    widths = 250, 285

    def __init__(self, state: DecoderState, reference_of: Callable[[str], str]) -> None:
        super().__init__(session := state.session)
        self.state, self._reference_of = state, reference_of
        self._entered = ""  # a sentence to keep, once it has proved fit to translate
        self.timeline.milliseconds_a_step = 1200

        self._examples = Choice("The paper's examples", "Each shows one step.", state.turn_to, letters=1)
        self._steps = explain(Chalkboard("Story", largest=1), "Story", "Every step, with its gain in score.")
        self._steps.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._plot = Plot("Score by mutation", y="Score")
        self._plot.setFixedHeight(7 * self.fontMetrics().height())
        self._steps_area = self._steps.scroller()
        self.left = panel(column(self._examples, (self._steps_area, 1), self._plot))

        self.field = SentenceField(session)
        about = "A paragraph is translated sentence by sentence."
        self._part = spin_box("Sentence of the paragraph", about, (1, 1), self._go_to, prefix="Sentence ")
        self._translation = readout("Translation", "The finished translation. Select it to copy it.", "title")
        self._remarks = Chalkboard("Remarks", largest=1)
        self.picture = self._sentence = SentencePicture("Sentence and translation")
        self._area = self._sentence.scroller()
        self._message = readout("About this story")
        about = "Lets the decoder go on from the step on show. It undoes none of your steps."
        self._continue = button("Continue the search", about, self._resume, primary=True)
        self._again = button("Start again", "Takes back all your steps, not just the last.", self._restart)
        self._own = button("Decoder's own", "Shows what the decoder finds.", lambda: session.go(candidate=""))
        about = "Looks these words up online, once you have agreed to send them."
        self._wikipedia = button("Ask Wikipedia…", about, self._look_up)
        bar = row((self._message, 1), self._again, self._continue, self._own, self._wikipedia, gap=4)
        head = row((self.field, 1), self._part)
        parts = head, self.caption, self._translation, self._remarks, (self._area, 1), bar
        self.setLayout(column(*parts, gap=4))

        self._step, self._wanted = StepPane(state, lambda step: self.steer(lambda: step)), WantedPane(state)
        self._word = WordPane(state, self._sentence, self.steer, self.catch_up)
        tabs = {"Step": self._step, "Word": self._word, "Why not this?": self._wanted}
        self._why = Tabs("Explanations", "About the step, a word, or another translation.", tabs)
        self.right = scrolling(self._why)
        self.awaits = [self._step.rivals]

        self._step.rivals.changed.connect(self.changed)
        self.timeline.moved.connect(self._turn_to_step)
        self.field.entered.connect(self._enter)
        self._steps.chosen.connect(self.timeline.go)
        self._steps.stepped.connect(lambda by: self.timeline.go(state.position + by))
        self._plot.clicked.connect(lambda step: self.timeline.go(state.position_of(max(round(step), 0))))
        self._sentence.chosen.connect(self._select)
        self._sentence.dragged.connect(self._drag)

    def subject(self) -> object:
        return self.state.decoder, self.state.request, self.state.interventions

    def scene_call(self) -> partial[DecoderScene] | None:
        return self.state.story_call()

    def reset(self) -> None:
        self._entered = ""
        self._why.show_page(self._step)

    def refresh(self) -> None:
        self._examples.offer({each.sentence: each.title for each in examples_of(self.session.project)})
        show(self._examples.options, self._examples)

    def show_scene(self, scene: DecoderScene) -> None:
        is_new = not self.state.scene or scene.request != self.state.scene.request
        if is_new and (scene.request.candidate or self._why.page is self._word):
            self._why.show_page(self._wanted if scene.request.candidate else self._step)
        self.state.take(scene)
        self._translation.setText(scene.story.translation)
        self._sentence.show_story(scene.frames)
        reference = self._reference_of(scene.request.sentence)
        self._remarks.show_words(self._remarks_on(scene, reference), "muted")
        self._wanted.show_scene(scene, reference)

    def clear(self) -> None:
        self.state.take(None)
        self._translation.clear()
        self._remarks.show_words("")
        self._sentence.show_story(())

    def redraw(self) -> None:
        state, scene, count = self.state, self.scene, len(self.state.sentences)
        with QSignalBlocker(self._part):
            self._part.setMaximum(count)
            self._part.setValue(state.part + 1)
        self._part.setSuffix(f" of {count:,}")
        self._part.setVisible(count > 1)
        self._examples.choose(self.session.place.sentence)
        self.caption.setVisible(bool(self.caption.text()))
        state.take(scene)

        frames = scene.frames if scene else ()
        self.timeline.show_steps([frame.label for frame in frames], state.position)
        first = max(state.position - _MOST_ROWS // 2, 0) if len(frames) > _MOST_ROWS else 0
        shown = enumerate(frames[first : first + _MOST_ROWS], first)
        self._steps.show_sum([_row(frame, n, n == state.position) for n, frame in shown])
        self._plot.setVisible(scene is not None and len(scene.story.steps) > 1)
        if scene and (frame := state.frame):
            self._sentence.show_frame(frame, state.selected)
            self._plot_scores(scene.story.steps, frame)
            reveal(self._area, self._sentence, FOCUS)
            reveal(self._steps_area, self._steps, state.position)
        self._describe(scene)
        self._step.redraw()
        self._word.redraw()
        self._keep_entered()

    def slide(self) -> Slide | None:
        frame, example = self.state.frame, self.state.example
        if frame is None:
            return None
        caption = example.credit if example and frame.phase is Phase.RESULT else frame.caption
        if not (rivals := self._step.rivals.value):
            return Slide(self._sentence, caption)
        rows = [
            Row((s.description, s.kind, signed(s.gain)), color=gain_color(s.gain), is_current=s is frame.step)
            for s in (*[frame.step] * frame.is_mutation, *rivals[:3])
        ]
        title = "Taken, and the best that were rejected" if frame.is_mutation else "The best mutations left"
        table = worked_sum(rows, 720, (title, "Kind", "Gain"), texts=2)
        return self.slide_of(above(still(frame, _SLIDE, is_centred=True), table, centred=True), caption)

    def steer(self, make: Callable[[], Step], select: int | None = None) -> None:
        """Has the story go on with a step of the user's, and end there."""
        self.catch_up()
        try:
            step, scene = make(), self.computed.value
            if not (scene and step.before and step.before in scene.story.steps):
                raise InputError("The story has changed since you chose that, so nothing was done.")
            self.state.intervene(intervention_of(step, self._after(step.before)), select)
        except InputError as error:
            self.session.notice.emit(str(error))

    def _resume(self) -> None:
        self.catch_up()
        if self.state.frame and self.state.interventions:
            self.state.intervene(Intervention(RESUME, self._after(self.state.frame.step)))

    def _after(self, step: Step) -> int | None:
        return None if self.scene and step is self.scene.story.last else step.number + 1

    def _restart(self) -> None:
        if self.scene and self.scene.request == self.state.request:
            self.state.keep_steering((), "Start the translation again")

    def _drag(self, segment: int, to: int) -> None:
        if frame := self.state.frame:
            self.steer(partial(steering.move, frame.step, segment, to), to)

    def _select(self, segment: int | None) -> None:
        self.state.selected = None if segment == NO_SEGMENT else segment
        if self.state.selected is not None:
            self._why.show_page(self._word)
        self.redraw()

    def _turn_to_step(self, position: int) -> None:
        self.state.go(position)
        if self._why.page is self._word and self.state.selected is None:
            self._why.show_page(self._step)

    def _go_to(self, part: int) -> None:
        self.state.part = part - 1
        self.follow()

    def _enter(self) -> None:
        self._entered = self.session.place.sentence
        self._keep_entered()

    def _keep_entered(self) -> None:
        if self.computed.value and self._entered == self.session.place.sentence:
            typed, sentence, self._entered = self.session.project[TYPED], self._entered, ""
            if sentence not in typed:
                self.session.edit(TYPED, (sentence, *typed[: _MOST_TYPED - 1]), "Add a sentence")

    def _remarks_on(self, scene: DecoderScene, reference: str) -> Words:
        decoder, own, example = scene.own.decoder, scene.own.translation, self.state.example
        off = [s.name for s in decoder.switches if s.name in decoder.off and s not in decoder.refinements]
        reference = "the same" if reference == own else reference
        remarks: list[list[Span | str]] = [
            [Span("Reference: ", "reference"), reference] * bool(reference),
            ["Changed: ", *compared(scene.before, own)] * (scene.before != own),
            [example.credit] if example else [_TRAINED_ON] * scene.is_trained_on,
            [f"Switched off: {', '.join(off)}"] * bool(off),
            [notice] if (notice := decoder.translator.processing.notice) else [],
        ]
        return [part for remark in remarks if remark for part in ("\n", *remark)][1:]

    def _plot_scores(self, steps: Sequence[Step], frame: Frame) -> None:
        reached = 0 if frame.phase is Phase.ANALYSIS else frame.step.number + 1
        scores, own = [step.score for step in steps], [n for n, step in enumerate(steps) if step.by_user]
        self._plot.show_series(
            Series(scores, color="line"),
            Series(scores[:reached]),
            Series(scores[:reached], kind="dots"),
            Series([scores[n] for n in own], own, "reference", "diamonds"),
            y_ticks={score: number(score, 1) for score in (min(scores), max(scores))},
        )

    def _describe(self, scene: DecoderScene | None) -> None:
        """Says when the story is not simply the decoder's own, and offers what can be done about that."""
        is_steered, diagnosis = bool(scene and scene.interventions), scene and scene.diagnosis
        self._message.setText(message := _message(scene) if scene else "")
        show(is_steered, self._again, self._continue)
        show(diagnosis and diagnosis.story, self._own)
        show(message and not (is_steered or diagnosis), self._wikipedia)

    def _look_up(self) -> None:
        session = self.session

        def add(pairs: list[tuple[str, str]]) -> None:
            if pairs:
                added = with_titles(session.project[DICTIONARIES], session.project.corpus.languages, pairs)
                session.edit(DICTIONARIES, added, "Add Wikipedia's titles")
                session.build(TRANSLATORS[self.state.system])

        self.catch_up()
        if self.scene and (words := _unknown_words(self.scene.story)):
            ask_wikipedia(self, session, words, add)


def _row(frame: Frame, position: int, is_current: bool) -> Row:
    is_rule, by_user = frame.phase in (Phase.ANALYSIS, Phase.FINISH), frame.is_mutation and frame.step.by_user
    title = Span(frame.title + " (yours)" * by_user, "reference" * by_user, bold=not is_rule)
    figure = signed(frame.step.gain) if frame.is_mutation else "" if is_rule else number(frame.step.score, 2)
    color = gain_color(frame.step.gain) if frame.is_mutation else "ink"
    return Row(([title], figure), frame.line, color=color, is_current=is_current, key=position)


def _message(scene: DecoderScene) -> str:
    last, diagnosis, count = scene.story.last, scene.diagnosis, scene.passed_over
    lead = f"{signed(last.score - scene.own.last.score)} against the decoder's own."
    if scene.interventions:
        is_resumed = scene.interventions[-1].kind == RESUME
        stuck = " No more can be gained without undoing your steps." * is_resumed
        lost = f" {count} of your steps no longer {'applies' if count == 1 else 'apply'}." * bool(count)
        return f"Steered: {lead}{stuck}{lost}"
    if diagnosis and diagnosis.story is None:
        return "That candidate could not be retraced, so this is the decoder's own story."
    if diagnosis:
        return "This candidate wins." if diagnosis.verdict == "same" else f"A candidate: {lead}"
    unknown = _unknown_words(scene.story)
    more = f", and {len(unknown) - _MOST_NAMED} more" * (len(unknown) > _MOST_NAMED)
    return f"No translation known: {', '.join(unknown[:_MOST_NAMED])}{more}" if unknown else ""


def _unknown_words(story: Story) -> list[str]:
    segments, tokens = story.last.hypothesis.segments, story.analysis.tokens
    unknown = (segment.source for segment in segments if is_unknown(segment))
    return list(dict.fromkeys(" ".join(tokens[position] for position in source) for source in unknown))
