"""The pages of one pair: its links as a matrix, and its sentences to correct."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.settings import Direction
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.alignment.teaching import USES_ENCODER
from explorer.project.cleaning.checks import CHECKS
from explorer.project.state import Project
from explorer.ui.alignment.browser import PairBrowser, give_commands
from explorer.ui.alignment.scene import AlignmentScene, correction_of
from explorer.ui.alignment.sentences import LinkedPair, LinkedSentences
from explorer.ui.alignment.state import AlignmentState
from explorer.ui.alignment.suspect import FaultCard
from explorer.ui.alignment.why.link_panel import KEYS
from explorer.ui.pages import Page
from explorer.ui.pictures.matrix import NULL, Marks, Matrix, Shape
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.numbers import number
from explorer.ui.widgets.basics import column, scrolling, tooltip
from explorer.ui.widgets.dialogs import action, add_keys

_LAYERS = {
    "links": "Show the Links",
    "forward": "Show Each Column's Likeliest Row",
    "reverse": "Show Each Row's Likeliest Column",
    "gold": "Show the Reference Links",
    "compared": "Show the Compared Links",
}
_CORRECTING = (
    "Click a word, then its partners in the other sentence, to link or unlink them. "
    "D goes to the next doubtful link (dashed), and Space changes it. Enter confirms the pair and goes on."
)


class PairPage(Page[AlignmentScene]):
    """A page of the pair at the user's place."""

    activity = "Aligning the pair"
    widths = 250, 265
    direction: Direction | None = None  # the one that is read as a function

    def __init__(self, state: AlignmentState, browser: PairBrowser, right: QWidget | None) -> None:
        super().__init__(state.session)
        self.state, self.left, self.right, self.tools = state, browser, right, [state.method]
        self._taught: tuple[object, Project] | None = None  # what the scene's links come from
        self.caption.setProperty("role", "muted")

    def subject(self) -> object:
        return self.session.place.pair

    def catch_up(self) -> None:
        self.state.pairs.catch_up()
        super().catch_up()

    def scene_call(self) -> partial[AlignmentScene]:
        project, taught, pair = self.state.project, self.state.taught.project, self.session.place.pair
        basis = pair, taught[ALIGNMENT], taught[USES_ENCODER], project[LINK_SETTINGS]
        # While the user corrects a pair, what that teaches must not change the picture under their hands.
        if not (self._taught and self._taught[0] == basis and correction_of(project, pair)):
            self._taught = basis, taught
        return partial(AlignmentScene, project, self._taught[1], pair, self.direction)

    def reset(self) -> None:
        self._taught = None

    def linked_pair(self, scene: AlignmentScene) -> LinkedPair:
        is_corrected = correction_of(self.session.project, scene.pair)
        return LinkedPair(
            (scene.source, scene.target),
            scene.current_links(self.session.project),
            "reference" if is_corrected else "probability",
            scene.links,
            {i for i, _ in scene.doubtful},
            None if is_corrected else scene.probabilities,
        )

    def add_keys(self, picture: QWidget) -> None:
        """Gives a picture the page's keys. A direction alone has none that edit."""
        state, command = self.state, partial(action, self)
        edits = [
            command("Next Doubtful Link", state.next_doubt, "D"),
            command("Previous Doubtful Link", partial(state.next_doubt, -1), "Shift+D"),
            *(command(c.value.title(), partial(state.set_certainty, c), key) for key, c in KEYS.items()),
            command("Confirm and Go On", state.confirm, "Return", "Enter"),
        ]
        back = command("Previous Pair", partial(state.pairs.step, -1), "PgUp")
        on = command("Next Pair", partial(state.pairs.step, 1), "PgDown")
        give_commands(picture, [*(edits if self.direction is None else ()), back, on])
        self.setFocusProxy(picture)


class CorrectingPage(PairPage):
    name, title = "correct", "Correct"

    def __init__(self, state: AlignmentState, browser: PairBrowser, right: QWidget) -> None:
        super().__init__(state, browser, right)
        self.picture = self.sentences = LinkedSentences("Sentences to correct", correcting=True)
        self.sentences.cell_chosen.connect(state.choose)
        self.sentences.joined.connect(state.toggle_link)
        self.sentences.landed.connect(self.session.notice)
        self.add_keys(self.sentences)
        moves = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1), "Space": (0, 0)}
        add_keys(self.sentences, {key: partial(self._move, *move) for key, move in moves.items()})
        add_keys(self.sentences, {"Esc": partial(state.choose, None)})
        self.setLayout(column(self.caption, (self.sentences.scroller(), 1)))

    def show_scene(self, scene: AlignmentScene) -> None:
        self.caption.setText(_CORRECTING)

    def redraw(self) -> None:
        self.sentences.show_pair(self.linked_pair(self.scene) if self.scene else None, self.state.cell)

    def _move(self, down: int, across: int) -> None:
        """Goes down from word to word, or across the other sentence. With neither, it changes the link."""
        state, scene, pair, cell = self.state, self.scene, self.sentences.pair, self.state.cell
        if not (pair and scene):
            return
        if down or not cell or cell[0] == NULL:
            i = (cell[0] + down if cell and cell[0] != NULL else min(down, 0)) % len(scene.source.words)
            state.choose(next(iter(pair.partners((0, i))), (i, scene.likeliest_partner(i))))
        elif across:
            j = cell[1] + (-across if scene.target.right_to_left else across)
            state.choose((cell[0], j % len(scene.target.words)))
        else:
            state.toggle_link(cell)


class MatrixPage(PairPage):
    """A matrix above the two sentences, which point at the same words."""

    def __init__(self, state: AlignmentState, browser: PairBrowser, right: QWidget | None) -> None:
        super().__init__(state, browser, right)
        self.picture = self.matrix = MatrixView("Alignment matrix")
        self.sentences = LinkedSentences("Linked sentences")
        self.strip = scrolling(self.sentences)
        self.matrix.chosen.connect(state.choose)
        self.matrix.hovered.connect(self._point)
        self.sentences.cell_chosen.connect(state.choose)
        self.sentences.landed.connect(self.session.notice)
        self.sentences.cell_hovered.connect(self.matrix.hover)
        self.add_keys(self.matrix)
        self.clears = [self.matrix, self.sentences]
        self.more = [*self.matrix.zoom_actions()]
        self.parts = column(self.caption, (self.matrix, 1), self.strip, gap=4)
        self.setLayout(self.parts)

    def show_both(self, matrix: Matrix, pair: LinkedPair) -> None:
        shown = self.matrix.matrix  # Selecting another cell need not lay it out again.
        if not (shown and shown.values is matrix.values and shown.marks == matrix.marks):
            self.matrix.show_matrix(replace(matrix, scale="Probability", number=_written))
        self.matrix.select(self.state.cell)
        self.sentences.show_pair(pair, self.matrix.selected)
        self._fit_strip()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_strip()

    def _fit_strip(self) -> None:
        """Gives the sentences the height that they need, but lets them scroll if then the matrix need not."""
        line, rows = self.fontMetrics().height(), len(self.scene.source.words) if self.scene else 0
        spare = self.height() - round((0.56 * rows + 7) * line)  # The labels and the legend take 7 lines.
        most = spare if spare > 3 * line else self.height() // 4
        self.strip.setFixedHeight(min(self.sentences.heightForWidth(self.width()), most))

    def _point(self, cell: Cell | None) -> None:
        self.sentences.hover(cell)
        matrix, scene, lines = self.matrix.matrix, self.scene, []
        if cell and matrix and scene:
            value = f": {matrix.value(cell):.3f}" * (NULL not in cell or self.direction is not None)
            lines = [f"{matrix.source.word(cell[0])} ↔ {matrix.target.word(cell[1])}{value}"]
            for sentence, spans, at in zip((matrix.source, matrix.target), scene.spans, cell, strict=True):
                lines += ["{}: characters {}–{}".format(sentence.language, *spans[at])] * (at != NULL)
        self.matrix.setToolTip(tooltip("\n".join(lines)))


class LinksPage(MatrixPage):
    name, title = "links", "Links"

    def __init__(self, state: AlignmentState, browser: PairBrowser, right: QWidget) -> None:
        super().__init__(state, browser, right)
        self._browser, self._card = browser, FaultCard(browser.on_card)
        self.parts.insertWidget(0, self._card)
        self._layers = {
            name: action(self, text, self.follow, checked=name not in ("forward", "reverse"))
            for name, text in _LAYERS.items()
        }
        self.more = [*self._layers.values(), *self.more]
        self.matrix.activated.connect(state.toggle_link)
        self.matrix.dragged.connect(state.move_link)
        self.sentences.joined.connect(state.toggle_link)

    def redraw(self) -> None:
        project, scene = self.session.project, self.scene
        is_checking = self._browser.is_checking and CHECKS in project.products
        self._card.setVisible(is_checking)
        # Otherwise the legend says it all.
        self.caption.setVisible(not scene or (scene.is_guessed and not is_checking))
        self.strip.setVisible(not is_checking)
        if is_checking:
            self._card.show_pair(project, self.session.place.pair)
        if scene:
            pair = self.linked_pair(scene)
            layers = self._marks(scene, pair)
            marks = [m for name in layers if self._layers[name].isChecked() for m in layers[name] if m.cells]
            # NULL's probabilities belong to one direction each, so here its cells only mark unlinked words.
            row_of_null, column_of_null = (np.zeros(len(each.words)) for each in (scene.target, scene.source))
            matrix = Matrix(scene.source, scene.target, scene.probabilities, row_of_null, column_of_null)
            self.show_both(replace(matrix, marks=marks), pair)

    def _marks(self, scene: AlignmentScene, pair: LinkedPair) -> dict[str, list[Marks]]:
        links, changes = pair.links, self.state.taught.changes
        name, color = ("Your link", "reference") if pair.color == "reference" else ("Link", "ink")
        unlinked = [pair.cell_of((s, n)) for s in (0, 1) for n in range(len(pair.sentences[s].words))]
        own = [
            Marks(name, [c for c in links.sure if c in scene.links], Shape.DOT, color),
            Marks("Added", [c for c in links.sure if c not in scene.links], Shape.PLUS, "gain"),
            Marks("Removed", [c for c in scene.links if c not in pair.cells], Shape.STRUCK, "loss"),
            Marks("Possible", links.possible, Shape.RING, "reference"),
            Marks("No link", [cell for cell in unlinked if NULL in cell], Shape.CROSS, "muted"),
            Marks("Just learnt", changes.added[scene.pair] if changes else [], Shape.FRAME, "gain"),
            Marks("Just dropped", changes.removed[scene.pair] if changes else [], Shape.STRUCK, "loss"),
        ]
        possible = Marks("Reference, possible", scene.possible_gold, Shape.HOLLOW_CORNER, "reference")
        return {
            "links": own,
            "forward": [Marks("Column's likeliest", scene.forward, Shape.DOWN, "forward")],
            "reverse": [Marks("Row's likeliest", scene.reverse, Shape.RIGHT, "reverse")],
            "gold": [Marks("Reference", scene.sure_gold, Shape.CORNER, "reference"), possible],
            "compared": [Marks("Compared", scene.compared, Shape.DIAMOND, "muted")],
        }


def _written(probability: float) -> str:
    return number(probability, 2) if probability >= 0.05 else ""
