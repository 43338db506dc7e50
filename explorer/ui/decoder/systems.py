"""The Side by side page sets systems above one another, as Zhang and Bills do look-up, IBM 1 and IBM 2."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.story import tell
from explorer.project.state import Stage
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATORS, decoder_of
from explorer.ui.decoder.field import SentenceField
from explorer.ui.decoder.frames import Frame, frames_of, searched_frame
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


@dataclass(frozen=True, eq=False)
class SystemRow:
    title: str
    text: str  # the translation, or why there is none
    frames: tuple[Frame, ...] = ()  # the gloss and the result


def side_by_side(sentence: str, decoders: Sequence[tuple[str, Decoder | str]]) -> list[SystemRow]:
    """Takes each system's title with its decoder, or else with why it has none."""
    rows = []
    for title, decoder in decoders:
        if isinstance(decoder, str):
            rows.append(SystemRow(title, decoder))
            continue
        story = tell(replace(decoder, translator=decoder.translator.unaided), sentence)
        ends = searched_frame(story.steps[0]), frames_of(story)[-1]
        rows.append(SystemRow(title, story.translation, ends))
    return rows


class SystemsPage(Page[list[SystemRow]]):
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

    def scene_call(self) -> partial[list[SystemRow]] | None:
        project, sentence, off = self.session.project, self._state.request.sentence, self._state.decoder.off
        decoders = [
            (SYSTEMS[name].title, lack or replace(decoder_of(project, name), off=off))
            for name, lack in self._chosen().items()
        ]
        return partial(side_by_side, sentence, decoders) if sentence else None

    def redraw(self) -> None:
        self.caption.setText(self.problem or list(_STEPS.values())[self.timeline.position])
        self._board.setAccessibleDescription(" ".join(f"{s.title}: {s.text}" for s in self.scene or ()))
        self._board.show_sketch(partial(_sketch, self.scene or [], self.timeline.position))

    def _chosen(self) -> dict[str, str]:
        """Gives the ticked systems, the paper's first, each with what it lacks."""
        names = [name for name in dict.fromkeys((*_THE_PAPERS, *SYSTEMS)) if self._boxes[name].isChecked()]
        return {name: SYSTEMS[name].lacks(self.session.project) for name in names}


def _sketch(rows: Sequence[SystemRow], position: int, width: float) -> Sketch:
    parts = []
    for each in rows:
        text = each.text if position or not each.frames else ""
        parts.append(paragraph([Span(each.title, bold=True), "   ", text], width))
        parts += [still(frame, width) for frame in each.frames[position : position + 1]]
    return above(*parts, gap=6)
