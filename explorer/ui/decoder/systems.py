"""The Side by side page sets systems above one another, as Zhang and Bills do look-up, IBM 1 and IBM 2."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.story import Story, tell
from explorer.project.state import Stage
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATORS, decoder_of
from explorer.ui.decoder.field import SentenceField
from explorer.ui.decoder.frames import result_frame, searched_frame
from explorer.ui.decoder.picture import still
from explorer.ui.decoder.state import DecoderState
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import Sketch, above, paragraph
from explorer.ui.pictures.words import Span
from explorer.ui.widgets.basics import STRETCH, column, row
from explorer.ui.widgets.controls import check_box

_THE_PAPERS = ("lookup", "ibm1", "ibm2")
_STEPS = {
    "Glosses": "Each system starts from its own gloss: the likeliest translation of each word.",
    "Translations": "All search by the method on show, and no dictionary helps a trained system out.",
}

Stories = dict[str, Story | str]  # by system's title: its story, or why it has none


def side_by_side(sentence: str, decoders: Mapping[str, Decoder | str]) -> Stories:
    return {
        title: d if isinstance(d, str) else tell(replace(d, translator=d.translator.unaided), sentence)
        for title, d in decoders.items()
    }


class SystemsPage(Page[Stories]):
    name, title, activity = "systems", "Side by side", "Translating side by side"

    def __init__(self, state: DecoderState) -> None:
        super().__init__(state.session)
        self._state = state
        about = "Shows this system, and builds it first."
        self._boxes = {name: check_box(each.title, about, state.follow) for name, each in SYSTEMS.items()}
        for box in self._boxes.values():
            box.setAccessibleName(f"Compare {box.text()}")
        self.picture = self._board = Chalkboard("Systems side by side", largest=1.5)
        boxes = row(*self._boxes.values(), STRETCH)
        self.setLayout(column(SentenceField(state.session), boxes, (self._board.scroller(), 1), self.caption))
        self.reset()

    def reset(self) -> None:
        project = self.session.project
        self.timeline.show_steps(list(_STEPS), 1)
        for name, box in self._boxes.items():
            box.setChecked(name in (*_THE_PAPERS, project[SYSTEM]) and not SYSTEMS[name].lacks(project))

    def stages(self) -> list[Stage[Any]]:
        return [TRANSLATORS[name] for name, lack in self._chosen().items() if not lack]

    def scene_call(self) -> partial[Stories] | None:
        project, sentence, off = self.session.project, self._state.request.sentence, self._state.decoder.off
        chosen = self._chosen().items()
        decoders = {SYSTEMS[n].title: lack or replace(decoder_of(project, n), off=off) for n, lack in chosen}
        return partial(side_by_side, sentence, decoders) if sentence else None

    def redraw(self) -> None:
        self.caption.setText(self.problem or list(_STEPS.values())[self.timeline.position])
        said = (f"{title}: {getattr(s, 'translation', s)}" for title, s in (self.scene or {}).items())
        self._board.setAccessibleDescription(" ".join(said))
        self._board.show_sketch(partial(_sketch, self.scene or {}, self.timeline.at_end))

    def _chosen(self) -> dict[str, str]:
        """Gives the ticked systems, the paper's first, each with what it lacks."""
        names = [name for name in dict.fromkeys((*_THE_PAPERS, *SYSTEMS)) if self._boxes[name].isChecked()]
        return {name: SYSTEMS[name].lacks(self.session.project) for name in names}


def _sketch(stories: Stories, is_finished: bool, width: float) -> Sketch:
    parts = []
    for title, story in stories.items():
        text = story if isinstance(story, str) else story.translation * is_finished
        parts.append(paragraph([Span(title, bold=True), "   ", text], width))
        if isinstance(story, Story):
            parts.append(still(result_frame(story) if is_finished else searched_frame(story.steps[0]), width))
    return above(*parts, gap=6)
