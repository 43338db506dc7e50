"""All the boxes of a sentence pair thin out rule by rule, beside those of the corpus and the controls."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from itertools import compress
from math import log
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.corpus.languages import corpus_names
from explorer.engine.errors import InputError
from explorer.engine.phrases.boxes import LinkedPair, PhraseBox
from explorer.engine.phrases.confident import LinkSource
from explorer.engine.phrases.constraints import rules_for, thin_out
from explorer.project.alignment.links import LINKS
from explorer.project.phrases import CONFIDENT_LINKS, CONSTRAINTS, EXTRACTION_SETTINGS, LINK_SOURCES
from explorer.project.state import Project, Stage
from explorer.ui.computed import Computed
from explorer.ui.phrases.choices import Choices, MatrixPage
from explorer.ui.phrases.models import LINK_SOURCE_MARKS, PhraseModel, source_marks, written
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.matrix import Box, Marks, Matrix, Shape, sentences_of
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.words import Row
from explorer.ui.widgets.basics import STRETCH, column, label, panel
from explorer.ui.widgets.more import Fold
from explorer.ui.widgets.settings import Field, SettingsForm

_MOST_BOXES = 700_000  # 40 words a side
_MOST_DRAWN = 2500
_LINKED = "A pair must hold a confident link, and none may leave it. Off gives the unconstrained model."
_PHRASE_COUNT = "How often a phrase of several words must occur in its own language."
_PAIR_COUNT = "How often a pair must occur as an allowed box. Pairs of single words always pass."
_FIELDS = (
    Field("linked", "Keep to confident links", _LINKED),
    _LONGEST := Field("max_length", "Longest phrase", "The most words on either side of a pair.", (1, 10)),
    Field("min_phrase_count", "Least phrase count", _PHRASE_COUNT, (1, 1000)),
    Field("min_pair_count", "Least pair count", _PAIR_COUNT, (1, 1000)),
)
SOURCE_FIELDS = (
    Field("intersection", "Both directions", "Links that the forward and the reverse alignment share."),
    Field("identical", "Identical words", "Words spelled the same on both sides, such as names and numbers."),
    Field("dictionary", "Dictionary", "Word pairs that one of the project's dictionaries lists."),
)
# A step's title and its rule, by the source of the links or else by the fault. They take the Constraints.
_WORDINGS: dict[LinkSource | str, tuple[str, str]] = {
    "too long": ("At most {max_length} words", "Neither phrase may have more than {max_length} words."),
    "rare phrase": (
        "Phrases seen {min_phrase_count}+ times",
        "A phrase of several words must occur {min_phrase_count} times or more in the corpus.",
    ),
    LinkSource.INTERSECTION: (
        "Links of both directions",
        "No link that both alignments share may leave a box.",
    ),
    LinkSource.IDENTICAL: ("+ identical words", "Words that are spelled alike are linked too."),
    LinkSource.DICTIONARY: ("+ dictionary", "Words that the dictionary pairs are linked too."),
    LinkSource.CORRECTION: ("Your corrections", "No link that you gave may leave a box."),
    "link leaves": ("No link leaves", "No word inside a box may be linked to one outside."),
    "no link": ("Holds a link", "A box must hold a link."),
    "rare pair": (
        "Pairs seen {min_pair_count}+ times",
        "A pair of phrases must have at least {min_pair_count} allowed boxes.",
    ),
}


class Step(NamedTuple):
    title: str
    boxes: int  # that are left
    matrix: Matrix  # with those, and one that this step refuses
    caption: str


class ConstraintsPage(MatrixPage[list[Step]]):
    name, title = "constraints", "Constraints"
    activity = "Trying the constraints"
    widths = 270, 300

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices, MatrixView("Candidate boxes"), "Boxes left")
        session, self.timeline.milliseconds_a_step = self.session, 1500
        self.tools.remove(choices.method)  # No refinement changes the candidates.
        self.sums.chosen.connect(self.timeline.go)
        self.left = self.sums.scroller()
        self._counted: Computed[dict[str, int]] = Computed(session, "Counting the boxes", self.redraw)
        self._funnel = Chalkboard("Funnel", largest=1)
        heading = label("The model's confident links", "heading")
        sources = SettingsForm(session, LINK_SOURCES, SOURCE_FIELDS)
        self._joint = panel(column(SettingsForm(session, CONSTRAINTS, _FIELDS), heading, sources))
        self._extraction = SettingsForm(session, EXTRACTION_SETTINGS, [_LONGEST])
        settings = panel(column(self._joint, self._extraction))
        fold = Fold("Change the constraints", "The boxes are counted again at once.", settings)
        self.right = panel(column(fold, self._funnel, STRETCH))

    def stages(self) -> Sequence[Stage[Any]]:
        """Boxes are counted without training, so that they follow the constraints at once."""
        return () if self.choices.model.has_em else super().stages()

    def keys_of(self, term: str) -> list[Hashable]:
        return [self.timeline.position] if term == "left" else super().keys_of(term)

    def is_offered(self) -> bool:
        return bool(self.choices.model.stages)

    def scene_call(self) -> partial[Any]:
        project, model, pair = self.session.project, self.choices.model, self.choices.pair
        basis = model.table(project), project[CONFIDENT_LINKS], model.constraints(project)
        self._counted.ask(partial(model.funnel, project), basis)
        return partial(_thinning_steps, project, model, pair)

    def show_scene(self, scene: list[Step]) -> None:
        same = {n for n in range(1, len(scene)) if scene[n].boxes == scene[n - 1].boxes}
        self.timeline.show_steps([step.title for step in scene], self.timeline.position, unchanging=same)

    def redraw(self) -> None:
        has_em, counted = self.choices.model.has_em, _funnel_rows(self._counted.latest or {})
        self._joint.setVisible(has_em)
        self._extraction.setVisible(not has_em)
        self._funnel.show_sum([Row(["Boxes of the whole corpus"], self._counted.problem), *counted])
        self._funnel.setEnabled(not self._counted.is_awaited)  # The last stays, faded, until the next comes.
        if steps := self.scene:
            now = self.timeline.position
            self.matrix.show_matrix(steps[now].matrix)
            self.caption.setText(steps[now].caption)
            rows = _funnel_rows({step.title: step.boxes for step in steps}, now)
            self.sums.show_sum([Row(["Boxes of this pair"], "Bars are logarithmic."), *rows])


def _thinning_steps(project: Project, model: PhraseModel, pair: int) -> list[Step]:
    linked, sources = model.linked_pair(project, pair), model.sources(project, pair)
    n, m = (length * (length + 1) // 2 for length in linked.lengths)
    if not (project[LINKS].used[pair] and n and m):
        raise InputError("This sentence pair was left out of training.")
    if n * m > _MOST_BOXES:
        raise InputError(f"This pair has {n * m:,} boxes, too many to draw. Choose a shorter one.")
    constraints, sentences = model.constraints(project), sentences_of(project.corpus, pair)
    least = {"rare phrase": constraints.min_phrase_count, "rare pair": constraints.min_pair_count}
    rules = rules_for(linked, constraints, model.frequencies(project), sources)
    marks = source_marks(sources) or [Marks("Link", linked.links, Shape.DOT)]
    # Rules that are switched off are left out. A box must hold a link once all the sources are in.
    rules = [r for r in rules if least.get(r.fault, 2) > 1]
    rules = [r for r in rules if not r.source or any(r.source in by for by in sources.values())]
    rules.sort(key=lambda rule: {"no link": 1, "rare pair": 2}.get(rule.fault, 0))
    stages = [stage.boxes for stage in thin_out(linked, rules)]

    def step(title: str, caption: str, left: list[PhraseBox], marks: list[Marks], *refused: Box) -> Step:
        every = len(left) // _MOST_DRAWN + 1
        matrix = Matrix(*sentences, marks=marks, boxes=refused, cloud=[Box(*each) for each in left[::every]])
        return Step(title, len(left), matrix, caption + f" One box in {every:,} is drawn." * (every > 1))

    (source, target), outcome = corpus_names(project.corpus), "candidates" if model.has_em else "extracted"
    caption = f"A box is any run of {source} words with any run of {target} words: "
    caption += f"{n:,} × {m:,} = {n * m:,} possible phrase pairs."
    steps = [step("All possible boxes", caption, stages[0], [])]
    for number, (rule, left) in enumerate(zip(rules, stages[1:], strict=True), 1):
        to_come = {LINK_SOURCE_MARKS[r.source][0] for r in rules[number:] if r.source}
        links_apply = any(r.fault == "link leaves" for r in rules[:number])
        shown, refused = [each for each in marks if links_apply and each.name not in to_come], []
        title, caption = (text.format_map(vars(constraints)) for text in _WORDINGS[rule.source or rule.fault])
        if gone := set(stages[number - 1]).difference(left):
            box = _plainest(gone, linked)
            refused = [Box(*box, "loss", dashed=True)]
            example = f"such as “{written(box.phrases(linked))}”" if box.words <= 8 else "like the dashed one"
            caption += f" That removes {len(gone):,}, {example}."
            if rule.fault == "link leaves":
                cells = {cell for each in shown for cell in each.cells}
                shown.append(Marks("", box.links_leaving(cells), Shape.FRAME, "loss"))
        else:
            caption += " That removes none."
        if len(left) == len(stages[-1]):
            caption += f" The {len(left):,} that are left are {outcome}."
        steps.append(step(title, caption, left, shown, *refused))
    return steps


def _funnel_rows(counts: Mapping[str, int], now: int | None = None) -> list[Row]:
    """Gives falling counts logarithmic bars, since the last few would not be seen otherwise."""
    most = max([1, *counts.values()])
    return [
        Row(
            [title, f"{count:,}"],
            bar=log(1 + count) / log(1 + most),
            color="muted" if now is not None and n > now else "ink",
            is_current=n == now,
            key=None if now is None else n,
        )
        for n, (title, count) in enumerate(counts.items())
    ]


def _plainest(boxes: set[PhraseBox], pair: LinkedPair) -> PhraseBox:
    """Picks the refused box that looks most like a real phrase pair."""

    def oddness(box: PhraseBox) -> tuple[int, ...]:
        faults = len(box.links_leaving(pair.links)) + (not box.links_inside(pair.links))
        skew = abs(len(box.source) - len(box.target))
        return faults, abs(box.words - 4), skew, box.source[0], box.target[0]

    lengths = np.array([box.length for box in boxes])
    return min(compress(boxes, lengths <= lengths.min() + 1), key=oddness)
