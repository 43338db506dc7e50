"""One direction's links as an alignment function, with its probability."""

from dataclasses import replace

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.settings import NULL, Direction
from explorer.ui.alignment.browser import PairBrowser
from explorer.ui.alignment.pages import MatrixPage
from explorer.ui.alignment.scene import AlignmentScene
from explorer.ui.alignment.sentences import LinkedPair
from explorer.ui.alignment.state import AlignmentState
from explorer.ui.pictures.directions import DIRECTION_COLORS, cell_of, direction_matrix, given_first
from explorer.ui.pictures.matrix import Marks, Shape
from explorer.ui.pictures.numbers import number
from explorer.ui.widgets.basics import button, column, label, panel, readout
from explorer.ui.widgets.table import Column, Table


class FunctionPage(MatrixPage):
    """Changing the function is an experiment, which corrects nothing."""

    name, title = "forward", "Forward"
    direction: Direction = Direction.FORWARD
    widths = 250, 300

    def __init__(self, state: AlignmentState, browser: PairBrowser) -> None:
        super().__init__(state, browser, None)
        self._tried: dict[int, int] = {}  # the given words that the user chose for some produced words
        self._start: object = None  # the pair and the function that the experiment began with
        self._formula, self._meaning = label(role="muted", wrap=True), label(role="muted", wrap=True)
        why = "The probability of this alignment with the sentences, over the sum for all alignments."
        self._probability = readout("Probability of the alignment", why, "title")
        self._comparison = label(wrap=True)
        self._back = button("Back to the likeliest", "Puts every link where the model has it.", self._restore)
        self._table = Table("Alignment function", lambda word: state.choose(self._cells[word]))
        self.clears.append(self._table)
        self.parts.removeWidget(self.caption)
        above = self.caption, self._formula, self._probability, self._comparison, self._back
        heading = label("Alignment function a: i → j", "heading")
        self.right = panel(column(*above, heading, self._meaning, (self._table, 1)))
        self.matrix.activated.connect(self._try_link)
        self.matrix.dragged.connect(lambda start, end: self._try_link(end))
        self.sentences.joined.connect(self._try_link)

    def redraw(self) -> None:
        scene, direction = self.scene, self.direction
        if (start := scene and (scene.pair, scene.likeliest)) != self._start:
            self._start, self._tried = start, {}
        if scene:
            function = [self._tried.get(word, partner) for word, partner in enumerate(scene.likeliest)]
            self._cells = [cell_of(direction, word, partner) for word, partner in enumerate(function)]
            sentences = (scene.source, scene.target)
            found = scene.posteriors
            color = DIRECTION_COLORS[direction]
            matrix = direction_matrix(*sentences, direction, found.links[direction], found.null[direction])
            marks = Marks("Alignment function", self._cells, Shape.RIGHT if direction else Shape.DOWN, color)
            links = Correction(scene.pair, tuple(cell for cell in self._cells if NULL not in cell))
            self.show_both(replace(matrix, marks=[marks]), LinkedPair(sentences, links, color))
            self._explain(scene, function)

    def _explain(self, scene: AlignmentScene, function: list[int]) -> None:
        direction, cell = self.direction, self.state.cell
        given, produced = given_first(direction, scene.source, scene.target)
        e_step = scene.posteriors.steps[direction]
        probability, best = e_step.probability(function), e_step.probability(scene.likeliest)
        self._formula.setText(f"p(a | {given.language} sentence, {produced.language} sentence)")
        self._probability.setText(number(probability))
        if function == scene.likeliest:
            self._comparison.setText("No alignment is likelier than this one.")
        elif probability > 0:
            times = number(ratio, 1) if (ratio := best / probability) < 1e6 else f"{ratio:.2g}"
            self._comparison.setText(f"The likeliest is {times} times as likely.")
        else:
            self._comparison.setText("The model gives this alignment no chance.")
        self._back.setEnabled(function != scene.likeliest)
        meaning = f"{produced.language} word i comes from {given.language} word j. Word 0 is NULL."
        self._meaning.setText(meaning)
        columns = [
            Column.of_text(produced.language, produced.word),
            Column("i → j", lambda i: f"{i + 1} → {function[i] + 1}", "Positions count from 1.", digits=7),
            Column.of_text(given.language, lambda i: given.word(function[i])),
        ]
        self._table.show_rows(columns, range(len(function)))
        self._table.choose(given_first(direction, *cell)[1] if cell else None)

    def _restore(self) -> None:
        self._tried = {}
        self.follow()

    def _try_link(self, cell: Cell) -> None:
        given, produced = given_first(self.direction, *cell)
        if produced != NULL:  # It is produced by no word.
            self._tried[produced] = given
        self.state.choose(cell)
        self.follow()


class ReverseFunctionPage(FunctionPage):
    name, title = "reverse", "Reverse"
    direction = Direction.REVERSE
