"""Shows where the chosen word came from and what could stand in its place, with the tools that steer it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from explorer.engine.decoding.explanation import steering
from explorer.engine.decoding.processing import Segment
from explorer.engine.decoding.refinements.rephrasing import KINDS
from explorer.engine.decoding.story import Step
from explorer.engine.lookup.dictionary import Entry
from explorer.engine.lookup.french.renderings import Rendering
from explorer.ui.computed import Computed
from explorer.ui.decoder.state import DecoderState
from explorer.ui.decoder.sums import path_to, source_of
from explorer.ui.decoder.why import MutationList
from explorer.ui.dictionaries import open_dictionaries
from explorer.ui.widgets.basics import STRETCH, button, column, label, panel, readout, row
from explorer.ui.widgets.controls import Choice, text_field
from explorer.ui.widgets.dialogs import add_keys

_HINT = "Click a word in the picture to see where it came from and what could replace it. Drag it to move it."

Steer = Callable[[Callable[[], Step], int | None], object]  # makes a step, and selects a segment after it


class WordPane(QWidget):
    def __init__(self, state: DecoderState, picture: QWidget, steer: Steer, catch_up: Callable[[], object]):
        """The tools' keys work while `picture` has the focus. `catch_up` waits for the last edit."""
        super().__init__()
        self._session, self._state, self._picture = state.session, state, picture
        self._steer, self._catch_up = steer, catch_up
        self._found: Computed[list[Step]] = Computed(state.session, "Scoring the alternatives", self.redraw)
        self._preferred = KINDS[0].name  # Insertions would bury the other translations.

        self._hint = label(_HINT, "muted", wrap=True)
        self._title = label(role="title", wrap=True)
        self._origin = readout("Origin", "Where this translation came from.", "muted")
        about = "Opens this phrase pair, and the sentences that it came from."
        self._phrases = button("Show in Phrases", about, self._show_phrase)
        about = "Opens the dictionaries at this word's entry. One in your own glossary wins."
        self._dictionaries = button("Dictionaries…", about, self._show_entry)
        self._counts = button("Its counts", "Works out this translation's probability.", self._show_counts)

        def tool(name: str, keys: str, about: str, act: Callable[[], object]) -> QPushButton:
            add_keys(picture, {keys: act})
            return button(name, f"{about} ({keys})", act)

        self._earlier = tool("Move earlier", "Ctrl+Left", "Moves it by one place.", partial(self._shift, -1))
        self._later = tool("Move later", "Ctrl+Right", "Moves it by one place.", partial(self._shift, 1))
        self._delete = tool("Delete", "Del", "Leaves it out.", partial(self._edit, steering.delete))
        about = "The search leaves a locked word where it is."
        self._lock_button = tool("Lock", "L", about, partial(self._edit, steering.lock, 0))
        before = button("Before", "Inserts the typed word before this one.", partial(self._insert, 0))
        after = button("After", "Inserts the typed word after this one.", partial(self._insert, 1))
        self._new = text_field("Word to insert", "Enter inserts it before.", "Insert", on_enter=before.click)
        add_keys(picture, {"Ins": self._new.setFocus})

        self._heading = label(role="heading")
        self._kind = Choice("Kind of mutation", "Which of the alternatives are listed.", self._choose_kind)
        self._alternatives = MutationList("Alternatives", self._apply)
        sources = row(self._counts, self._phrases, self._dictionaries, gap=4)
        moves, edits = row(self._earlier, self._later, gap=4), row(self._delete, self._lock_button, gap=4)
        tools = moves, edits, row((self._new, 1), before, after, gap=4)
        listed = row((self._heading, 1), self._kind), (self._alternatives, 100)
        self._body = panel(column(self._title, self._origin, sources, *tools, *listed, STRETCH, gap=6))
        self._body.hide()
        self.setLayout(column(self._hint, (self._body, 100), STRETCH))

    def redraw(self) -> None:
        step, selected = self._state.frame.step if self._state.frame else None, self._state.selected
        self._hint.setVisible(step is None or selected is None)
        self._body.setVisible(self._hint.isHidden())
        if step is None or selected is None:
            self._found.ask(None)
            return
        segment = step.hypothesis.segments[selected]
        self._title.setText(f"{source_of(step, segment)} → {' '.join(segment.words) or '∅'}")
        self._origin.setText(segment.origin.description)
        self._counts.setVisible(bool(path_to(step, segment)))
        self._phrases.setVisible(segment.origin.kind == "phrase")
        self._dictionaries.setVisible(segment.origin.kind in ("dictionary", "copy"))
        self._earlier.setEnabled(selected > 0)
        self._later.setEnabled(selected < len(step.hypothesis.options) - 1)
        self._delete.setEnabled(bool(segment.words))
        self._lock_button.setText("Unlock" if segment.locked else "Lock")

        steps = self._found.ask(partial(steering.alternatives, step, selected))
        none = "It is locked" if segment.locked else "No alternatives"
        self._heading.setText(none if steps == [] else "Alternatives")
        counts, steps = Counter(step.kind for step in steps or ()), steps or []
        kinds = {kind.name: f"{kind.title} ({counts[kind.name]})" for kind in KINDS if counts[kind.name]}
        kind = self._preferred if self._preferred in kinds else ""
        self._kind.offer({"": f"All kinds ({len(steps)})", **kinds}, kind)
        self._kind.setVisible(bool(steps))
        self._alternatives.show_steps([step for step in steps if kind in ("", step.kind)])

    def _choose_kind(self, kind: str) -> None:
        self._preferred = kind
        self.redraw()

    @property
    def _chosen(self) -> tuple[Step, Segment]:
        assert self._state.frame and self._state.selected is not None  # Or the buttons would be hidden.
        return self._state.frame.step, self._state.frame.segments[self._state.selected]

    def _show_counts(self) -> None:
        self._state.path = path_to(*self._chosen)
        self._session.go(page="counts")

    def _show_phrase(self) -> None:
        step, segment = self._chosen
        source = step.hypothesis.analysis.words[segment.start : segment.end]
        self._session.go(view="Phrases", phrase=(" ".join(source), " ".join(segment.words)))

    def _show_entry(self) -> None:
        detail = self._chosen[1].origin.entry
        entry = detail.entry if isinstance(detail, Rendering) else detail
        entry = entry if isinstance(entry, Entry) else None
        open_dictionaries(self, self._session, source_of(*self._chosen), entry)

    def _apply(self, step: Step) -> None:
        self._steer(lambda: step, None)
        self._picture.setFocus()  # The list is about to be replaced.

    def _edit(self, make: Callable[[Step, int], Step], by: int | None = None) -> None:
        """Steers the word that is selected once earlier edits are on show. The selection moves `by`."""
        self._catch_up()
        frame, selected = self._state.frame, self._state.selected
        if frame and selected is not None:
            self._steer(partial(make, frame.step, selected), None if by is None else selected + by)

    def _shift(self, by: int) -> None:
        self._edit(lambda step, n: steering.move(step, n, n + by), by)

    def _insert(self, after: int) -> None:
        if not (text := self._new.text().strip()):
            self._new.setFocus()
            return
        self._edit(lambda step, n: steering.insert(step, n + after, text), after)
        self._new.clear()
        self._picture.setFocus()  # In the field, the undo key would only bring the text back.
