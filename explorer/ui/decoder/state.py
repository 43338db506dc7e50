"""Holds what the Decoder's pages share: the system and method that are looked at, the story, and its step."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.explanation.diagnosis import Diagnosis, diagnose
from explorer.engine.decoding.story import Story, sentences_of, tell
from explorer.engine.steps import drain
from explorer.project.lessons.lookup_examples import Example, examples_of
from explorer.project.translation import SWITCHED_OFF, SYSTEM, TRANSLATORS, decoder_of
from explorer.project.translation.steering import RESUME, STEERING, Intervention, Request, Steering, replayed
from explorer.ui.decoder.frames import Frame, Phase, frames_of
from explorer.ui.session import Session


@dataclass(frozen=True, eq=False)
class DecoderScene:
    """One story as the view shows it: told by the decoder, then steered by the user."""

    request: Request
    story: Story
    frames: Sequence[Frame]
    own: Story  # what the decoder does when left alone
    diagnosis: Diagnosis | None  # of the candidate
    interventions: Sequence[Intervention]
    passed_over: int  # how many of them no longer apply
    before: str  # the translation before the last change to the decoder
    is_trained_on: bool


def decoder_scene(
    decoder: Decoder,
    request: Request,
    interventions: Sequence[Intervention],
    line: str,
    corpus: Corpus,
    replaced: Decoder | None,
    earlier: DecoderScene | None,
) -> DecoderScene:
    """Tells the story of a sentence of a line.

    `replaced` is the decoder before the last change, and `earlier` only spares work.
    """
    if earlier and earlier.own.decoder is decoder and earlier.request == request:
        if earlier.interventions == interventions:
            return earlier
        own, diagnosis = earlier.own, earlier.diagnosis
    else:
        own = tell(decoder, request.sentence, request.gloss)
        diagnosis = diagnose(own, request.candidate) if request.candidate else None
    story, passed_over = replayed((diagnosis and diagnosis.story) or own, interventions)
    before = own.translation
    if replaced and not request.gloss:
        (before,) = drain(replaced.translate([request.sentence]))
    is_trained_on = line.strip() in map(str.strip, corpus.source.lines)
    steered = interventions, passed_over
    return DecoderScene(request, story, frames_of(story), own, diagnosis, *steered, before, is_trained_on)


class DecoderState:
    def __init__(self, session: Session, follow: Callable[[], object]) -> None:
        """`follow` draws the view again."""
        self.session, self.follow = session, follow
        self.reset()
        session.changed.connect(self._note_first_decoder)

    def reset(self) -> None:
        self._system: str | None = None  # if another than the project's is looked at
        self._off: dict[str, frozenset[str]] = {}  # likewise other switches, by system
        self._decoder: Decoder | None = None
        self.replaced: Decoder | None = None  # the one before the last change
        self._paragraph: tuple[str, list[str]] = "", [""]  # the latest line, and its sentences
        self.part = 0  # which of them is on show
        self.scene: DecoderScene | None = None
        self.position = 0  # among its frames
        self.selected: int | None = None  # a segment of that frame
        self.path: tuple[Hashable, ...] = ()  # the rows that are open on the Counts page
        self._to_select: tuple[Intervention, int | None] | None = None  # once that act is on show

    @property
    def system(self) -> str:
        return self._system or self.session.project[SYSTEM]

    @property
    def is_built(self) -> bool:
        return TRANSLATORS[self.system] in self.session.project.products

    @property
    def decoder(self) -> Decoder:
        """The one that is looked at. It stays the same object until something about it changes."""
        own, last = decoder_of(self.session.project, self.system), self._decoder
        new = replace(own, off=self._off.get(self.system, own.off))
        if last and last == new:
            return last
        self._decoder, self.replaced = new, last
        return new

    def look_at_system(self, system: str) -> None:
        self._system = None if system == self.session.project[SYSTEM] else system
        self.session.build(TRANSLATORS[system])

    def look_with(self, off: frozenset[str]) -> None:
        self._off[self.system] = off
        if off == decoder_of(self.session.project, self.system).off:
            del self._off[self.system]  # It follows the project again.
        self.follow()

    def use(self) -> None:
        """Makes the system and the switches on show the project's."""
        system, switched = self.system, {**self.session.project[SWITCHED_OFF]}
        switched[system] = tuple(sorted(self.decoder.off))
        self._system, self._off = None, {name: off for name, off in self._off.items() if name != system}
        kept = {name: off for name, off in switched.items() if off}
        self.session.edit_together({SYSTEM: system, SWITCHED_OFF: kept}, "Change how the project translates")

    @property
    def example(self) -> Example | None:
        """The paper's example that is on show, in their lesson."""
        project, sentence = self.session.project, self.session.place.sentence
        examples = examples_of(project) if self.system == project[SYSTEM] else ()
        return next((example for example in examples if example.sentence == sentence), None)

    @property
    def sentences(self) -> list[str]:
        """The line's sentences, each with its own story. Tuning's candidates are of the whole line."""
        place = self.session.place
        if (key := place.candidate + place.sentence) != self._paragraph[0]:
            parts = [place.sentence] if place.candidate else sentences_of(self.decoder, place.sentence)
            self._paragraph, self.part = (key, parts), 0
        return self._paragraph[1]

    @property
    def request(self) -> Request:
        sentences, example = self.sentences, self.example
        return Request(sentences[self.part], self.session.place.candidate, example.gloss if example else "")

    @property
    def interventions(self) -> tuple[Intervention, ...]:
        request = self.request
        return next((s.interventions for s in self.session.project[STEERING] if s.request == request), ())

    @property
    def frame(self) -> Frame | None:
        return self.scene.frames[self.position] if self.scene else None

    def story_call(self) -> partial[DecoderScene] | None:
        story = self.decoder, self.request, self.interventions
        where = self.session.place.sentence, self.session.project.corpus
        call = partial(decoder_scene, *story, *where, replaced=self.replaced, earlier=self.scene)
        return call if self.request.sentence else None

    def take(self, scene: DecoderScene | None) -> None:
        """Opens a new story at its end or, if the user has just made a step, at that."""
        if scene is self.scene:
            return
        self.scene, self.position, self.selected = scene, len(scene.frames) - 1 if scene else 0, None
        act, segment = self._to_select or (None, None)
        if scene and act in scene.interventions[-1:]:
            self._to_select = None
            self.position = max(n for n, frame in enumerate(scene.frames) if frame.phase is Phase.SEARCH)
            self.selected = next(iter(scene.story.last.changed), None) if segment is None else segment

    def turn_to(self, sentence: str) -> None:
        self.session.go(sentence=sentence, candidate="")

    def go(self, position: int) -> None:
        if self.scene and self.frame and self.scene.frames[position].step is not self.frame.step:
            self.selected = None
        self.position = position

    def position_of(self, step: int) -> int:
        """Finds the frame of one of the search's steps."""
        return len(self.scene.story.analysis.rewrites) + step if self.scene else 0

    def intervene(self, act: Intervention, select: int | None = None) -> None:
        self._to_select = None if act.kind == RESUME else (act, select)
        self.keep_steering((*self.interventions, act), "Steer the translation")

    def keep_steering(self, interventions: tuple[Intervention, ...], description: str) -> None:
        others = tuple(each for each in self.session.project[STEERING] if each.request != self.request)
        own = (Steering(self.request, interventions),) if interventions else ()
        self.session.edit(STEERING, others + own, description)

    def _note_first_decoder(self) -> None:
        """Notes it even while the view is hidden, to compare a rebuilt one with."""
        if self._decoder is None and self.is_built:
            self._decoder = self.decoder
