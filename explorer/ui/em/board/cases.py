"""Five classic cases show what an alignment is, each drawn as the function a: i → j, and then by IBM 3."""

from collections.abc import Hashable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.em import id_pairs, in_turn, leading_to, uniform_t
from explorer.engine.alignment.models.ibm1 import EStep
from explorer.engine.alignment.models.ibm3 import Ibm3EStep
from explorer.engine.alignment.settings import TEXTBOOK_WARM_UP, Direction
from explorer.engine.corpus.text import Bitext, Text
from explorer.ui.em.board.choices import BoardScene
from explorer.ui.em.board.parts import function
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.sketch import LINE, Chalk, Mark, Sketch, Stroke, above, beside, line, width_of
from explorer.ui.pictures.text import LEFT, RIGHT
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, row
from explorer.ui.widgets.controls import check_box


class Case(NamedTuple):
    name: str
    given: str
    produced: str
    a: tuple[int, ...]  # each produced word's partner, from 1, with 0 for NULL


# Each has a caption, and then another for IBM 3.
_CASES = {
    Case("One-to-one", "the cat sleeps well", "le chat dort bien", (1, 2, 3, 4)): (
        "An alignment is a function a: each French position i picks one English position j.",
        "IBM 3 first gives each English word a fertility φ: the number of French words that it produces.",
    ),
    Case("Reordering", "the black cat sleeps", "le chat noir dort", (1, 3, 2, 4)): (
        "Links may cross: a(2) is greater than a(3).",
        "Each word is translated where it stands, and then the distortion d gives it its place.",
    ),
    Case("One-to-many", "the potato is hot", "la pomme de terre est chaude", (1, 2, 2, 2, 3, 4)): (
        "Three French words pick “potato”. The converse is impossible, since a function picks only one.",
        "“potato” has fertility 3. Its words could be produced in 3! orders, which all give this alignment.",
    ),
    Case("A dropped word", "the cat is sleeping", "le chat dort", (1, 2, 4)): (
        "No French word picks “is”, so it is dropped in translation.",
        "“is” has fertility 0 here, so it produces nothing.",
    ),
    Case("An inserted word", "we like milk", "nous aimons le lait", (1, 2, 0, 3)): (
        "“le” translates no English word, so it picks NULL, at position 0.",
        "After each real word, NULL may add one, which takes the place that is left over.",
    ),
}
# EM learns from these pairs as well, since the five alone could not tell which word is which.
_MORE_PAIRS = (
    "the cat / le chat, cat / chat, black / noir, well / bien, the soup / la soupe, "
    "the potato / la pomme de terre, potato / pomme de terre, the soup is hot / la soupe est chaude, "
    "Paul sleeps / Paul dort, Paul is sleeping / Paul dort, sleeping / dort, we sleep / nous dormons, "
    "we like Paul / nous aimons Paul, milk / lait, we drink wine / nous buvons le vin, wine / vin"
)
_PAIRS = [(case.given, case.produced) for case in _CASES] + [p.split(" / ") for p in _MORE_PAIRS.split(", ")]
_LEVELS = 0, 3.7, 5.4, 8.7  # in lines: the given words, their copies, their translations, the sentence
_LABELS, _PRODUCTS = 6.4 * LINE, 3.4 * LINE  # widths


class CasesPage(Page[BoardScene]):
    name, title = "cases", "Five cases"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = self.board = Chalkboard(self.title)
        captions = enumerate(_CASES.items())
        self._buttons = [button(case.name, about, partial(self._go, n)) for n, (case, (about, _)) in captions]
        for each in self._buttons:
            each.setCheckable(True)
            each.setAutoExclusive(True)
        about = "Shows how IBM 3's fertilities give rise to this alignment."
        self._explained = check_box("Explain by IBM 3", about, lambda: self._go(self.timeline.position))
        self.setLayout(column(row(*self._buttons, STRETCH, self._explained), (self.board, 1), self.caption))

    def scene_call(self) -> partial[Any]:
        labels = [case.name + how for how in ("", ", by IBM 3") for case in _CASES]
        self.timeline.show_steps(labels, self.timeline.position)
        is_explained, case = divmod(self.timeline.position, len(_CASES))
        self._buttons[case].setChecked(True)
        self._explained.setChecked(bool(is_explained))
        return partial(_scene, case, bool(is_explained))

    def show_scene(self, scene: BoardScene) -> None:
        self.board.show_sketch(scene.sketch())

    def _go(self, case: int) -> None:
        self.timeline.go(case % len(_CASES) + len(_CASES) * self._explained.isChecked())


def _scene(n: int, is_explained: bool) -> BoardScene:
    case, (caption, by_ibm3) = list(_CASES.items())[n]
    if not is_explained:
        return BoardScene(caption, partial(_sketch, case))
    caption = f"{by_ibm3} EM learnt these numbers from {len(_PAIRS)} short pairs, with no links given."
    return BoardScene(caption, partial(_explanation, case, {kind: _trained(kind)[n] for kind in MODELS}))


@cache
def _trained(kind: str) -> list[EStep]:
    """Gives a model's last E-step on each pair."""
    texts = [Text.of(pair[side].split() for pair in _PAIRS) for side in (0, 1)]
    t = uniform_t(*(len(text.vocabulary) for text in texts))
    schedule = dict.fromkeys(leading_to(kind), TEXTBOOK_WARM_UP)
    return in_turn(id_pairs(Bitext(*texts), Direction.FORWARD), t, True, schedule)[-1].e_steps


def _explanation(case: Case, learnt: dict[str, EStep]) -> Sketch:
    """Each model's probability of the case's alignment has the model's name as its key."""
    step = learnt["ibm3"]
    assert isinstance(step, Ibm3EStep)
    a, beliefs = [partner - 1 for partner in case.a], []
    for kind, each in learnt.items():
        belief = line(number(each.probability(a), 2), "probability", True, kind)
        beliefs.append(beside(line(MODELS[kind].title), belief, gap=8))
    among = line(f"Its share among all {len(step.t) ** len(a):,} alignments:", "muted")
    return above(_story(case, step), beside(among, *beliefs, gap=LINE), gap=LINE / 2, centred=True)


def _sketch(case: Case) -> Sketch:
    """The function as it is written has the key "a"."""
    arrows = function(case.given.split(), case.produced.split(), case.a, "probability", numbered=True)
    upper, lower = (line(name, "muted", bold=True) for name in ("English", "French"))
    between = Sketch(height=arrows.height - 4 * LINE)
    labels = above(line("position j", "muted"), upper, between, lower, line("position i", "muted"))
    written = ",  ".join(f"{i} → {j}" for i, j in enumerate(case.a, 1))
    formula = line(f"a: {{{written}}}", bold=True, key="a")
    return above(beside(labels, arrows, gap=LINE / 2), formula, gap=LINE / 2, centred=True)


def _story(case: Case, step: Ibm3EStep) -> Sketch:
    """Tells how IBM 3 makes the alignment: fertilities, then translations, then places.

    The keys are ("fertility", i) and ("n", i) by given position, and ("t", j) and ("d", j) by produced.
    """
    words, produced, a, marks = ["NULL", *case.given.split()], case.produced.split(), case.a, list[Mark]()
    width = width_of(*words, *produced, "3! × 0.00") + LINE / 2
    factors = {name: each.item() for name, each in step.factors(np.array([a]), True).items()}

    def write(x: float, y: float, text: str, ink: str = "ink", key: Hashable = None) -> QRectF:
        """What has no key is a word, and has a tile."""
        rect, fill = QRectF(_LABELS + x * width + 4, y * LINE, width - 8, LINE), "" if key else "line"
        marks.append(Chalk(rect, text, ink, bold=ink == "probability", fill=fill, depth=0.2, key=key))
        return rect

    def join(upper: QRectF, lower: QRectF, i: int) -> None:
        ends = [QPointF(upper.center().x(), upper.bottom()), QPointF(lower.center().x(), lower.top() - 2)]
        marks.append(Stroke(ends, "probability" if i else "muted", 2.2, dashed=not i))

    x, t = 0, step.t[a, range(len(a))]
    for i, word in enumerate(words):
        own = [j for j, partner in enumerate(a) if partner == i]
        phi, middle = len(own), x + max(len(own) - 1, 0) / 2
        write(middle, 0, word, "ink" if i else "muted")
        write(middle, 1, f"φ = {phi}", "muted" if phi == (i > 0) else "probability", ("fertility", i))
        n = step.n[i - 1, phi] if i else factors["NULL"]
        below = write(middle, 2, f"{phi}! × " * (phi > 1) + number(n, 2), key=("n", i))
        for at, j in enumerate(own, x):
            copy = write(at, _LEVELS[1], word, "ink" if i else "muted")
            join(below, copy, i)
            join(copy, write(at, _LEVELS[2], produced[j]), i)
            chosen = write(at, _LEVELS[2] + 1, number(t[j], 2), key=("t", j))
            join(chosen, write(j + 1, _LEVELS[3], produced[j]), i)
            write(j + 1, _LEVELS[3] + 1, number(step.d[i - 1, j], 2) if i else "left over", key=("d", j))
        x += max(phi, 1)

    right = _LABELS + max(x, len(a) + 1) * width
    for y, title, symbol, product in (
        (1, "1. How many words?", "φ! × n(φ | word)", factors["fertility"] * factors["NULL"]),
        (_LEVELS[2], "2. Which words?", "t(word | partner)", t.prod()),
        (_LEVELS[3], "3. Where?", "d(place | partner's)", factors["places"]),
    ):
        head, foot = (QRectF(0, (y + n) * LINE, _LABELS, LINE) for n in (0, 1))
        marks += [Chalk(head, title, bold=True, align=LEFT), Chalk(foot, symbol, "muted", LEFT)]
        value = "× " * (y > 1) + number(round(product, 4))
        marks.append(Chalk(QRectF(right, foot.top(), _PRODUCTS, LINE), value, "ink", RIGHT, True))
    marks.append(Chalk(QRectF(right, LINE, _PRODUCTS, LINE), "product", "muted", RIGHT))
    return Sketch(right + _PRODUCTS, (_LEVELS[-1] + 2) * LINE, marks)
