"""A sentence pair is tiled at each step of EM, and a concept's share is summed over the rival tilings."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import floor
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from explorer.engine.corpus.languages import corpus_names
from explorer.engine.errors import InputError
from explorer.engine.phrases.boxes import LinkedPair, PhrasePair
from explorer.engine.phrases.compiled.tilings import JointParameters
from explorer.engine.phrases.joint.e_step import VisitedTiling, e_step
from explorer.engine.phrases.joint.history import Concept, Tilings, concepts_of
from explorer.engine.phrases.joint.training import recover_parameters
from explorer.project.phrases import CONFIDENT_LINKS, CONSTRAINTS, JOINT_MODEL, JOINT_SETTINGS
from explorer.project.state import Project
from explorer.ui.computed import Computed
from explorer.ui.phrases.choices import Choices, MatrixPage
from explorer.ui.phrases.models import JOINT, source_marks, written
from explorer.ui.pictures.matrix import Box, Matrix, sentences_of
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.pictures.sketch import Chalk, Sketch, beside, line
from explorer.ui.pictures.words import Row, Span
from explorer.ui.widgets.basics import STRETCH, column, label, panel, readout
from explorer.ui.widgets.more import Fold
from explorer.ui.widgets.table import Column, Table

_MINIATURE = 64  # in a sketch's units
_SHADE = 0.4  # light enough for the links to show
_MOST_NAMED = 2  # tilings with the concept, and as many without
_LEAST_NAMED = 0.0005
_MOVES = {"break": "Broken", "merge": "Merged", "swap": "Swapped", "move words": "Shifted"}
_PRODUCT = "The product of its concepts' probabilities, and of one distortion factor a target word."
_T = "The concept's joint probability t in this step: its count ÷ the count of all concepts."
_SHARE = "EM's count here: of the probability of the tilings visited, the part with this concept."


@dataclass(frozen=True, eq=False)
class TilingScene:
    history: Sequence[Tilings]
    pair: int
    step: int
    words: LinkedPair
    matrix: Matrix  # with a box for each concept
    concepts: list[Concept]
    chosen: int  # the concept whose share is worked out
    visited: list[list[VisitedTiling]]  # with that concept, and without; empty until EM is retraced
    summary: str
    caption: str

    def phrases(self, concept: int) -> PhrasePair:
        return self.concepts[concept].box.phrases(self.words)


class TilingPage(MatrixPage[TilingScene]):
    name, title = "em", "EM"
    activity = "Tiling the pair"
    widths = 310, 285

    def __init__(self, choices: Choices, open_pair: Callable[[PhrasePair], None]) -> None:
        super().__init__(choices, MatrixView("Tiling"), "Share of the concept")
        session, self.timeline.milliseconds_a_step = self.session, 1500
        self._parameters = Computed[list[JointParameters]](session, "Retracing EM", self.follow, keep=1)
        self.matrix.chosen.connect(lambda cell: self._choose_word(cell[0]))
        self._hint = label(role="muted", wrap=True)
        self.right = panel(column(self.sums, self._hint, STRETCH))
        self._table = Table("Concepts", self._choose)
        self._table.opened.connect(lambda n: open_pair(self.scene.phrases(n)) if self.scene else None)
        self._summary = readout("Probability of the tiling", _PRODUCT, "muted")
        self._plot = Plot("Log probability by iteration", "Iteration", "Log probability of a word")
        self._plot.setFixedHeight(150)
        self._length = readout("Mean length", "EM drifts towards longer ones.", "muted")
        corpus = panel(column(self._plot, self._length))
        fold = Fold("The whole corpus", "How EM changes all the tilings.", corpus)
        self.left = panel(column((self._table, 1), self._summary, fold, gap=4))
        self.clears += [self._table, self._plot, self._summary, self._length, self._hint]
        self.awaits.append(self._parameters)
        self.reset()

    def reset(self) -> None:
        self._word: dict[int, int] = {}  # a source word of the concept to work out, under its sentence pair

    def is_offered(self) -> bool:
        return self.choices.model.has_em

    def scene_call(self) -> partial[Any]:
        project, pair = self.choices.project(), self.choices.pair
        tilings = [each.boxes_of(pair) for each in project[JOINT_MODEL].history]
        later = range(1, len(tilings))
        titles = ["Greedy tiling from the first counts", *(f"Iteration {n} of {len(later)}" for n in later)]
        same = {n for n in later if tilings[n] == tilings[n - 1]}
        self.timeline.show_steps(titles, self.timeline.position, unchanging=same)
        # The E-step needs t and d, which a model does not keep.
        given = project[CONFIDENT_LINKS], project[CONSTRAINTS], project[JOINT_SETTINGS]
        recovering = None if project.to_build(JOINT_MODEL) else partial(recover_parameters, *given)
        parameters, step = self._parameters.ask(recovering, project[JOINT_MODEL]), self.timeline.position
        own = parameters[step] if parameters else None
        return partial(_tiling_scene, project, pair, step, own, self._word.get(pair))

    def show_scene(self, scene: TilingScene) -> None:
        self.matrix.show_matrix(scene.matrix)
        self.sums.show_sum(_share(scene) if scene.visited else [])
        waiting = "A concept's share is worked out here once the model is up to date and EM is retraced."
        self._hint.setText("Click another concept for its share." if scene.visited else waiting)
        self._summary.setText(scene.summary)
        self._plot.show_series(Series([tilings.log_probability for tilings in scene.history]), now=scene.step)
        mean = scene.history[scene.step].mean_length
        self._length.setText(f"A concept's phrases have {mean:.2f} words on average.")

        def lines(n: int) -> list[list[Span]]:
            ink = scene.matrix.boxes[n].color.replace("probability", "ink")
            return [[Span(" ".join(phrase), ink)] for phrase in scene.phrases(n)]

        concepts, languages = scene.concepts, ", ".join(corpus_names(self.session.project.corpus))
        about, short = "Enter shows the pair's scores.", partial(number, digits=2)
        columns = [
            Column(languages, lambda n: written(scene.phrases(n)), about, lines=lines),
            Column("Probability", lambda n: concepts[n].probability or None, _T, short, 7),
            Column("Share", lambda n: concepts[n].share, _SHARE, ".2f", 4),
        ]
        self._table.show_rows(columns, range(len(concepts)))
        self._table.choose(scene.chosen)

    def _choose_word(self, word: int) -> None:
        if self.scene:  # The word is of the sentences that are drawn, whatever others are on their way.
            self._word = {self.scene.pair: word}
            self.follow()

    def _choose(self, row: int) -> None:
        if self.scene:
            self.matrix.select(None)
            self._choose_word(self.scene.concepts[row].box.source[0])


def _tiling_scene(
    project: Project, pair: int, step: int, parameters: JointParameters | None, word: int | None
) -> TilingScene:
    """Works the E-step out from t and d. Until those are recovered, the model's record of it serves."""
    history, words = project[JOINT_MODEL].history, JOINT.linked_pair(project, pair)
    concepts, score = history[step][pair], history[step].scores[pair]
    if not concepts:
        raise InputError("This sentence pair was left out of training.")
    if worked := parameters and e_step(parameters.of_pair(pair), climbing=step > 0):
        concepts, score = concepts_of(worked), worked.summit.log_probability
    word = _most_in_doubt(history, pair) if word is None else word
    chosen, box = next((n, each.box) for n, each in enumerate(concepts) if word in each.box.source)

    earlier, boxes = history[max(step - 1, 0)].boxes_of(pair), []
    for concept in concepts:
        color = "muted" if not concept.probability else "probability" if concept.box in earlier else "gain"
        boxes.append(Box(*concept.box, color, dashed=not concept.probability))
    values, marks = np.zeros(words.lengths, np.float32), source_marks(JOINT.sources(project, pair))
    values[np.ix_(*box)] = _SHADE
    matrix = Matrix(*sentences_of(project.corpus, pair), values, marks=marks, boxes=boxes)

    summary, caption = f"Log probability of this tiling: {score:.1f}".replace("-", "−"), _caption(step, boxes)
    if worked and step:
        summary += f"\nMoves from the greedy tiling: {sum(map(len, worked.climb))}"
    visited = [worked.holding(box), [t for t in worked.visited if box not in t.boxes]] if worked else []
    return TilingScene(history, pair, step, words, matrix, concepts, chosen, visited, summary, caption)


def _most_in_doubt(history: Sequence[Tilings], pair: int) -> int:
    """Finds the source word to follow through the steps: that whose concepts have the least shares."""
    doubts: dict[int, float] = defaultdict(float)
    for concept in (concept for tilings in history for concept in tilings[pair]):
        for word in concept.box.source:
            doubts[word] += 1 - concept.share if concept.probability else -1
    return max(doubts, key=doubts.__getitem__)


def _caption(step: int, boxes: Sequence[Box]) -> str:
    caption = "EM starts by tiling the pair greedily with concepts: phrase pairs that cover each word once."
    if step:
        new = sum(box.color == "gain" for box in boxes)
        change = f"{new} concept{'s are' if new > 1 else ' is'} new (green)" if new else "no concept is new"
        caption = f"The tiling climbs until no move gains: {change}."
        caption += " The shaded one's share is the probability of the tilings that hold it."
    return caption + " Dashed boxes are fillers, not candidates." * any(box.dashed for box in boxes)


def _share(scene: TilingScene) -> list[Row]:
    """Adds up the tilings with the chosen concept, and those without. Unlikely ones are lumped together."""
    halves, size = scene.visited, sum(map(len, scene.visited))
    named = [[t for t in half[:_MOST_NAMED] if t.posterior >= _LEAST_NAMED] for half in halves]
    groups = [[*([t] for t in some), half[len(some) :]] for half, some in zip(halves, named, strict=True)]
    rounded = iter(_thousandths([sum(t.posterior for t in group) for half in groups for group in half]))
    note = f"{len(halves[0]):,} of the {size:,} tilings visited hold it."
    rows = [Row([written(scene.phrases(scene.chosen))], note if size > 1 else "Only one tiling is visited.")]
    for half, title, color in zip(groups, ("Its share", "Without it"), ("probability", "muted"), strict=True):
        parts = [next(rounded) / 1000 for _ in half]
        rows += [_rival(scene, tiling, parts[n]) for n, (tiling,) in enumerate(half[:-1])]
        if others := half[-1]:
            rows.append(Row([counted(len(others), "other"), f"{parts[-1]:.3f}"], color="muted"))
        if any(half):
            rows.append(Row([title, f"{sum(parts):.3f}"], color=color, is_total=True, key=title.lower()))
    return rows


def _rival(scene: TilingScene, tiling: VisitedTiling, share: float) -> Row:
    """Shows a tiling in miniature, with what it changes in the best one."""
    new, title = (tiling.move.new, _MOVES[tiling.move.kind]) if tiling.move else ((), "Best tiling")
    down, across = (_MINIATURE / length for length in scene.words.lengths)
    sketch = Sketch(_MINIATURE, _MINIATURE)
    sketch.marks.append(Chalk(QRectF(0, 0, _MINIATURE, _MINIATURE), fill="line", depth=0.3))
    for box in tiling.boxes:
        (source, target), is_chosen = box, box == scene.concepts[scene.chosen].box
        color, depth = ("probability", 1.0) if is_chosen else ("loss", 1.0) if box in new else ("muted", 0.5)
        rect = QRectF(target.start * across, source.start * down, len(target) * across, len(source) * down)
        sketch.marks.append(Chalk(rect.adjusted(-0.7, -0.7, 0.7, 0.7), fill=color, depth=depth))
    note = ";  ".join(written(box.phrases(scene.words)) for box in new)
    return Row([beside(sketch, line(title), gap=10, centred=True), f"{share:.3f}"], note)


def _thousandths(shares: Sequence[float]) -> list[int]:
    """Rounds shares of one so that they still add up to it."""
    rounded, positive = [floor(1000 * share) for share in shares], np.flatnonzero(shares).tolist()
    for n in sorted(positive, key=lambda n: rounded[n] - 1000 * shares[n])[: 1000 - sum(rounded)]:
        rounded[n] += 1
    return rounded
