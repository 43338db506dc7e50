"""Two pages watch training on the project's corpus: in one pair's matrix, and in plots."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.engine.alignment.explanation import accuracy_by_iteration
from explorer.engine.alignment.history import History
from explorer.engine.alignment.lexicon import convergence
from explorer.engine.alignment.links.evaluation import Accuracy
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Float32
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.steps import Steps
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import GOLD, PINNED, Pin
from explorer.project.em import Histories, pair_to_watch
from explorer.ui.computed import Computed
from explorer.ui.em.scene import EMScene, HalfStep, em_scene, settled_steps, step_labels
from explorer.ui.em.why import WhyPane
from explorer.ui.pages import Page
from explorer.ui.pictures.directions import DIRECTION_COLORS, direction_names, isolated
from explorer.ui.pictures.matrix import NULL
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline
from explorer.ui.widgets.alignment_settings import AlignmentMethod
from explorer.ui.widgets.basics import STRETCH, button, column, explain, panel, row, scrolling
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.pair_list import PairList

MOST_PINS = 12
_WORDS_PLOTTED = 4
_LOG_TICKS = {float(np.log10(m)): number(m) for power in range(7) for m in (10**power, 3 * 10**power)}
_ERROR = "The AER, on the pairs with correct links, of the links that reach the threshold."
_WORD = "The probability t of this word's likeliest translations after each iteration."

Course = tuple[Pin, list[str], Float32]  # a word, its translations, and their (models, translations) t


class Training:
    """This is what the two pages share: the method, the direction, the step and the side panes."""

    def __init__(self, session: Session, owner: QWidget) -> None:
        self.timeline = Timeline(owner, milliseconds_a_step=900)
        self.method, self.pairs = AlignmentMethod(session, frozenset()), PairList(session, owner)
        self.list, self.why = panel(column(self.pairs.search, (self.pairs.table, 1))), WhyPane(session)
        about = "Each direction has its own probabilities, of the right word given the left word."
        self.directions = Choice("Direction", about, lambda: self.method.changed.emit())
        self.again = action(owner, "Iterate Again", self._iterate)
        self.again.setToolTip("Looks at one more iteration. The project stays as it is.")
        self.reset()

    def reset(self) -> None:
        self.histories = Histories()
        self.located: object = None  # the pair and the cell that were last shown
        self.directions.offer(())
        self.pairs.reset()

    def _iterate(self) -> None:
        steps = len(self.timeline.labels)
        self.method.iterate()
        self.timeline.go(steps)


class _TrainingPage(Page[EMScene]):
    activity = "Running EM"
    widths = 260, 280

    def __init__(self, session: Session, training: Training) -> None:
        super().__init__(session)
        self._training, self.timeline = training, training.timeline
        self.left, self.right, self.tools = training.list, training.why, [training.method]
        self.more, self.clears = [training.directions, training.again], [training.why]
        training.method.changed.connect(self.follow)

    def refresh(self) -> None:
        names = direction_names(*corpus_names(self.session.project.corpus))
        self._training.directions.offer(dict(zip(Direction, names, strict=True)))
        if not self._training.pairs.table.columns:
            self._training.pairs.list_pairs()
        self._training.method.refresh()

    def scene_call(self) -> partial[Any]:
        session, shared, settings = self.session, self._training, self._training.method.settings
        if (labels := step_labels(settings)) != self.timeline.labels:
            self.timeline.show_steps(labels, self.timeline.position if self.timeline.labels else 1)
        before, shared.located = shared.located, (session.place.pair, session.place.cell)
        if before is None and not any(shared.located):  # The user has chosen nothing yet.
            session.go(pair=pair_to_watch(session.project.corpus.bitext))
        pair, cell = session.place.pair, session.place.cell
        if (pair, cell) != before and cell and NULL in cell:  # Each direction has only one of the two NULLs.
            shared.directions.choose(Direction(cell.index(NULL)))
        step, direction = HalfStep(self.timeline.position), shared.directions.value
        return partial(em_scene, shared.histories, session.project, settings, pair, cell, step, direction)

    def show_scene(self, scene: EMScene) -> None:
        self._training.why.show_scene(scene)
        if (labels := step_labels(scene.history.settings)) == self.timeline.labels:
            self.timeline.show_steps(labels, self.timeline.position, settled_steps(scene.perplexity))

    def redraw(self) -> None:
        self._training.pairs.locate()
        scene, place = self.scene, self.session.place
        if scene and self.computed.is_awaited and scene.history.settings != self._training.method.settings:
            self.caption.setText("Running EM by this method. The picture is still that of the last one.")
        elif scene and self.computed.is_awaited and scene.pair != place.pair:
            self.caption.setText(f"Running EM for pair {place.pair + 1:,}…")
        elif scene and not self.problem:
            self.caption.setText(self.caption_of(scene))

    def caption_of(self, scene: EMScene) -> str:
        return scene.caption


class PairPage(_TrainingPage):
    name, title = "pair", "One pair"

    def __init__(self, session: Session, training: Training) -> None:
        super().__init__(session, training)
        self.picture = self.matrix = MatrixView("EM matrix")
        self.matrix.chosen.connect(self._choose)
        self.more += self.matrix.zoom_actions()
        self.clears.append(self.matrix)
        self.setLayout(column((self.matrix, 1), self.caption, gap=2))

    def show_scene(self, scene: EMScene) -> None:
        super().show_scene(scene)
        self.matrix.show_matrix(scene.matrix)

    def redraw(self) -> None:
        super().redraw()
        if self.scene and self.is_current:  # Otherwise the cursor may have moved on.
            self.matrix.select(self.scene.cell)

    def _choose(self, cell: tuple[int, int]) -> None:
        if self.scene and self.scene.pair == self.session.place.pair:
            self.session.go(cell=cell)


class PlotsPage(_TrainingPage):
    name, title = "plots", "Plots"

    def __init__(self, session: Session, training: Training) -> None:
        super().__init__(session, training)
        self._accuracies = Computed[list[Accuracy]](session, "Scoring the iterations", self.redraw, keep=2)
        self._courses = Computed[list[Course]](session, "Following words", self.redraw)
        self._perplexity = self._plot("Perplexity", "exp(−log-likelihood per word). Lower is better.")
        self._error = self._plot("Error rate", _ERROR)
        self._order = explain(Plot("Word order"), "Word order", "Where word order alone expects a partner.")
        names = "Selected word", *(f"Pinned word {n + 1}" for n in range(MOST_PINS))
        self._words, self.picture = [self._plot(name, _WORD) for name in names], self._perplexity
        self._pin = button("Pin this word", "Keeps its plot while you select other words.", self._toggle_pin)
        self._grid, self._plots = QGridLayout(), [self._perplexity, self._error, self._order, *self._words]
        foot = row((self.caption, 1), column(self._pin, STRETCH))
        self.setLayout(column((scrolling(plots := panel(self._grid, "paper")), 1), foot, gap=2))
        for plot in self._plots:
            plot.setParent(plots)
            plot.setMinimumHeight(190)

    def caption_of(self, scene: EMScene) -> str:
        text = "Perplexity says among how many words the model is guessing."
        if scene.history.settings.is_published:
            return f"{text} It falls as the likelihood rises, and EM never raises it."
        return f"{text} The refinements may raise it while the links improve."

    def redraw(self) -> None:
        super().redraw()
        shown = self._draw_plots(self.scene) if self.scene else []
        self._pin.setVisible(bool(shown))
        for n, plot in enumerate(shown):  # Two share the height, and an odd one fills the last row.
            across = 2 if len(shown) == 2 or (n == len(shown) - 1 and n % 2 == 0) else 1
            self._grid.addWidget(plot, *divmod(n * (1 + (len(shown) == 2)), 2), 1, across)
        for plot in self._plots:
            plot.setVisible(plot in shown)

    def _draw_plots(self, scene: EMScene) -> list[Plot]:
        project, now, direction = self.session.project, scene.step.model, scene.direction
        perplexity, produced = scene.perplexity[:, direction], scene.cell[1 - direction]
        # The first iteration gains so much that the others would look flat on an even scale.
        is_steep = perplexity.max() > 10 * perplexity.min()
        series = _marked(np.log10(perplexity) if is_steep else perplexity, now, DIRECTION_COLORS[direction])
        self._perplexity.titles = "Iteration", f"Perplexity: {number(perplexity[now], 2)}"
        self._perplexity.show_series(*series, now=now, y_ticks=_LOG_TICKS if is_steep else None)

        places, expected = scene.found.steps[direction].word_order(produced, scene.history.settings.null)
        model, has_order = MODELS[scene.found.model.kind], bool(MODELS[scene.history.settings.model].weighs)
        title = "Where word order expects a partner" if model.weighs else "Word order is ignored so far"
        self._order.titles = f"{model.place.capitalize()}, in {scene.languages[0]} words", title
        self._order.show_series(Series(expected, kind="bars"), x_ticks=dict(enumerate(places)))

        pin, pinned = Pin(direction, scene.words[0]), project[PINNED]
        self._pin.setText("Unpin this word" if pin in pinned else "Pin this word")
        self._pin.setEnabled(self.is_current and (pin in pinned or len(pinned) < MOST_PINS))
        call = partial(_courses, scene.history, (pin, *pinned), scene.word_ids[1 - direction])
        words, courses = self._words[: 1 + len(pinned)], self._courses.ask(call)
        for plot in words:
            plot.clear()
        for plot, (each, names, t) in zip(words, courses or (), strict=False):
            plot.titles = "Iteration", f"Translations of “{isolated(each.word)}”"
            series = [Series(t[:, n], color="muted", name=names[n], width=1.2) for n in range(1, len(names))]
            series += _marked(t[:, 0], now, "probability", names[0]) if names else ()
            plot.show_series(*series, now=now, y_range=(0, float(t.max(initial=0))))

        gold, threshold = project[GOLD], project[LINK_SETTINGS].threshold
        scoring = partial(accuracy_by_iteration, scene.history, gold, threshold) if gold else None
        if rates := [100 * accuracy.aer for accuracy in self._accuracies.ask(scoring) or ()]:
            self._error.titles = "Iteration", f"Error rate (AER): {rates[now]:.1f}%"
            self._error.show_series(*_marked(rates, now, "reference"), now=now, y_range=(0, max(rates)))
        optional = [self._order] * has_order + [self._error] * bool(rates)
        return [self._perplexity, words[0], *optional, *words[1:]]

    def _plot(self, name: str, explanation: str) -> Plot:
        plot = explain(Plot(name), name, explanation)
        plot.clicked.connect(lambda iteration: self.timeline.go(2 * round(iteration)))
        return plot

    def _toggle_pin(self) -> None:
        if scene := self.scene:
            pin, pins = Pin(scene.direction, scene.words[0]), self.session.project[PINNED]
            toggled = tuple(each for each in pins if each != pin) if pin in pins else (*pins, pin)
            self.session.edit(PINNED, toggled, "Unpin a word" if pin in pins else "Pin a word")


def _marked(values: np.ndarray | list[float], now: int, color: str, name: str = "") -> list[Series]:
    """Makes a line with a dot at the present iteration."""
    return [Series(values, color=color, name=name), Series([values[now]], [now], color, "dots")]


def _courses(history: History, pins: tuple[Pin, ...], produced: int) -> Steps[list[Course]]:
    """Follows some words' translations through EM. The first word's begin with `produced`."""
    vocabularies = [words.vocabulary for words in history.words]
    # Words are folded, so none is spelt NULL.
    words = [(pin.direction, vocabularies[pin.direction].index.get(pin.word, NULL)) for pin in pins]
    sides = (np.array([id_ for d, id_ in words if d == side and id_ != NULL], np.int32) for side in Direction)
    models, courses = (yield from history.excerpts(*sides)), []
    for n, (pin, (direction, word)) in enumerate(zip(pins, words, strict=True)):
        ids, t = convergence(models, direction, word, _WORDS_PLOTTED, [] if n else [produced])
        courses.append((pin, vocabularies[1 - direction].decode(ids), t))
    return courses
