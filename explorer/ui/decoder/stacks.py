"""The Stack decoder page fills the stacks one by one, and sets their winner beside the climb's peak."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from math import inf

from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.explanation.diagnosis import mutations_between
from explorer.engine.decoding.greedy_search import GreedySearch
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.left_to_right import Partial, PartialScorer
from explorer.engine.decoding.stack import Stack, stack_search
from explorer.engine.decoding.story import Step, Story, phrases, tell
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.ui.decoder.field import SentenceField
from explorer.ui.decoder.frames import gain_color, searched_frame, signed
from explorer.ui.decoder.picture import box, still
from explorer.ui.decoder.state import DecoderState
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.pictures.sketch import SMALL, Chalk, Sketch, Stroke, above, beside, paragraph, worked_sum
from explorer.ui.pictures.text import RIGHT
from explorer.ui.pictures.words import Row, Span, Words
from explorer.ui.widgets.basics import column, explain

SIZES = 1, 3, 10, 30, inf
EXTEND, RECOMBINE, PRUNE = range(len(_PHASES := ("extend", "recombine", "prune")))
_ROWS, _CARDS = 7, 5  # the stacks that are drawn at once, and the hypotheses of each
_KEY = "Up to five of a stack are drawn, with a square for each source word, filled once it is translated."
_INKS = "ink", "muted", "loss"  # by the phase that drops a hypothesis
# In a sketch's units: the room beside the cards and between them, and that for a card's parts.
_SIDE, _GAP, _PAD, _FOOT, _SCORE = 140, 24, 6, 26, 66


@dataclass(frozen=True, eq=False)
class Searches:
    lattice: Lattice
    climb: Story
    work: int  # the hypotheses that it scored
    stacks: dict[float, list[Stack]]  # by size, as far as the limit allows
    winners: dict[float, Story]
    refusal: str  # of the larger sizes

    def lead(self, size: float) -> float:
        """Gives the winner's score less that of the climb's peak, as it is shown."""
        return round(_score(self.winners[size].last) - _score(self.climb.last), 2)

    def text(self, hypothesis: Partial, start: int = 0) -> str:
        """Parts the phrases with dots, since two hypotheses may have the same words."""
        return phrases(self.lattice, hypothesis.options[start:]) or "∅"


def both_searches(decoder: Decoder, sentence: str) -> Steps[Searches]:
    climb, stacks, winners, refusal = tell(decoder, sentence), {}, {}, ""
    scorer = PartialScorer(lattice := climb.last.hypothesis.lattice, decoder.all_weights, decoder.off)
    try:
        for n, size in enumerate(SIZES):
            filled = []
            for stack in stack_search(scorer, size):
                yield Progress("Filling the stacks", n / len(SIZES))
                filled.append(stack)
            winner = Step(decoder, Hypothesis(lattice, stack.kept[0].options), "stack", "")
            stacks[size], winners[size] = filled, Story(winner)
    except InputError as error:
        if not stacks:
            raise
        refusal = str(error)
    greedy = decoder.search(lattice)
    assert isinstance(greedy, GreedySearch)
    return Searches(lattice, climb, greedy.work(), stacks, winners, refusal)


class StacksPage(Page[Searches]):
    name, title, activity = "stacks", "Stack decoder", "Searching both ways"
    widths, caption_lines = (270, 0), 3

    def __init__(self, state: DecoderState) -> None:
        super().__init__(state.session)
        self._state, self.stack_size = state, inf
        self._list = Chalkboard("Searches", largest=1)
        explain(self._list, "Searches", "What each finds, and for how much work. Click one to see it.")
        self._list.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.picture = self._board = Chalkboard("Stacks", largest=1.3)
        self.left = self._list.scroller()
        self.setLayout(column(SentenceField(state.session), (self._board.scroller(), 1), self.caption))
        self._list.chosen.connect(self.choose_size)
        self._list.stepped.connect(self._step)

    def scene_call(self) -> partial[Steps[Searches]] | None:
        sentence = self._state.request.sentence
        return partial(both_searches, self._state.decoder, sentence) if sentence else None

    def show_scene(self, scene: Searches) -> None:
        """Opens on the smallest stacks that do best, but not on those of one, which leave no choice."""
        self.stack_size = max(scene.stacks, key=lambda size: (scene.lead(size), size > 1))
        self.timeline.position = len(_PHASES) * len(scene.stacks[self.stack_size]) - 1

    def clear(self) -> None:
        self.timeline.show_steps((), 0)
        self._list.clear()
        self._board.clear()

    def choose_size(self, size: float) -> None:
        if self.scene and size in self.scene.stacks:
            self.stack_size = size
            self.follow()

    def _step(self, by: int) -> None:
        self.choose_size(SIZES[min(max(SIZES.index(self.stack_size) + by, 0), len(SIZES) - 1)])

    def redraw(self) -> None:
        if not (scene := self.scene):
            return
        stacks = scene.stacks[size := self.stack_size]
        labels = [f"Stack {n}: {phase}" for n in range(len(stacks)) for phase in _PHASES]
        lists = (some for stack in stacks for some in (stack.kept, stack.recombined, stack.pruned))
        idle = [n for n, some in enumerate(lists) if not some]
        self.timeline.show_steps([*labels, "Beside the climb"], self.timeline.position, idle)
        self._list.show_sum(_searches(scene, size))
        if self.timeline.at_end:
            self.caption.setText(_verdict(scene, size))
            self._board.show_sketch(partial(_beside_the_climb, scene, size))
            return
        n, phase = divmod(self.timeline.position, len(_PHASES))
        self.caption.setText(_caption(scene, stacks, n, phase))
        self._board.show_sketch(partial(_stacks_sketch, scene, stacks, (n, phase)))


def _score(step: Step) -> float:
    """Rounds a score, so that the differences on show add up."""
    return round(step.score, 2)


def _title(size: float) -> str:
    return f"Stacks of {size}" if size < inf else "No pruning: exact"


def _searches(scene: Searches, chosen: float) -> list[Row]:
    def row(title: str, story: Story, work: int, size: float | None = None) -> Row:
        cells = [Span(title, bold=True)], number(story.last.score, 2)
        is_same = size and story.translation == scene.climb.translation
        note = Span("The same words as the climb" if is_same else story.translation, "" if is_same else "ink")
        color = gain_color(scene.lead(size)) if size and scene.lead(size) else "ink"
        return Row(cells, [note, f"\n{work:,} hypotheses scored"], None, color, False, size == chosen, size)

    found = (row(_title(s), scene.winners[s], sum(map(len, each)), s) for s, each in scene.stacks.items())
    refused = [Row((_title(s), "–"), scene.refusal, color="muted") for s in SIZES if s not in scene.stacks]
    return [row("Greedy climb", scene.climb, scene.work), *found, *refused[-1:]]


def _caption(scene: Searches, stacks: Sequence[Stack], n: int, phase: int) -> str:
    stack, best = stacks[n], stacks[n].kept[0]
    if phase == EXTEND:
        how = f"Each hypothesis that was kept grows by a translation, and {len(stack):,} arrive here."
        start = "The search starts with nothing translated, or with words that translate nothing."
        rest = "an estimate for the words left" if best.left else "the sentence's end"
        terms = f"{number(best.score, 2)} and {signed(best.promise - best.score)} for “{scene.text(best)}”"
        return f"{how if n else start} Each is ranked by its score so far plus {rest}: {terms}. {_KEY}"
    if phase == RECOMBINE:
        rule = "Of two that cover the same words and end alike, the worse can never win, so it is dropped."
        twins = [f"“{scene.text(lost)}” loses to “{scene.text(twin)}”." for lost, twin in _twins(stack)]
        return f"{rule} {twins[0] if twins else '' if stack.recombined else 'Here there are none.'}"
    if not best.left:
        return f"The last stack's best hypothesis wins, and its links lead back to the start. {_KEY}"
    if not stack.pruned:
        return "Nothing is pruned here, so nothing that might win is lost."
    best_pruned = scene.text(stack.pruned[0])
    risk = f"the estimate may be wrong, and “{best_pruned}” might have led to something better"
    return f"Only the best {len(stack.kept)} go on. This saves work, at a risk: {risk}."


def _verdict(scene: Searches, size: float) -> str:
    lead, work = scene.lead(size), sum(map(len, scene.stacks[size]))
    costs = f"The climb scored {scene.work:,} hypotheses, and the stack decoder {work:,}."
    if lead > 0:
        return f"The climb stops {lead:.2f} lower, at a peak from which no single mutation gains. {costs}"
    if lead < 0:
        return f"The climb ends {-lead:.2f} higher, since the stacks pruned the way there. {costs}"
    return f"Both reach the same score{', and these options allow no better' * (size == inf)}. {costs}"


def _beside_the_climb(scene: Searches, size: float, width: float) -> Sketch:
    stories = {"The climb's peak": scene.climb, _title(size): scene.winners[size]}
    peak, winner = (story.last.hypothesis for story in stories.values())
    parts: list[Sketch] = []
    for (title, story), other in zip(stories.items(), (winner, peak), strict=True):
        step = Step(story.decoder, story.last.hypothesis, "", "")  # with no step before it, to mark no change
        differing = [n for n, option in enumerate(step.hypothesis.options) if option not in other.options]
        heading: Words = [Span(title, bold=True), f"   score {number(step.score, 2)}"]
        parts += paragraph(heading, width), still(searched_frame(step), width, differing)
    rows, way = [], accumulate(mutations_between(peak, winner), Step.then, initial=scene.climb.last)
    for old, new in pairwise(way):
        gain = _score(new) - _score(old)
        rows.append(Row((new.description, number(new.score, 2), signed(gain)), color=gain_color(gain)))
    rows.append(Row(("Together", "", signed(scene.lead(size))), is_total=True))
    table = worked_sum(rows, min(width, 800), ("From the peak to the stacks' winner", "Score", "Gain"))
    return above(*parts, *[table] * (len(rows) > 1), gap=4)


def _twins(stack: Stack) -> list[tuple[Partial, Partial]]:
    """Chooses a recombination to draw: the first whose better twin was kept, if there is one."""
    kept = set(stack.kept)
    return [pair for pair in stack.recombined if pair[1] in kept][:1]


def _shown(stack: Stack, winner: Partial) -> list[tuple[Partial, int]]:
    """Chooses the hypotheses to draw, each with the phase that drops it. That of a kept one is EXTEND."""
    twins, pruned = _twins(stack), stack.pruned[:1]
    firsts = [*(twin for _, twin in twins), *stack.kept[:1]]
    wanted = sorted(stack.kept, key=lambda each: (each not in firsts, not _leads(each, winner)))
    shown = [(each, EXTEND) for each in stack.kept if each in wanted[: _CARDS - len(twins) - len(pruned)]]
    for lost, twin in twins:
        shown.insert(shown.index((twin, EXTEND)) + 1, (lost, RECOMBINE))
    return [*shown, *((each, PRUNE) for each in stack.pruned)][:_CARDS]


def _leads(hypothesis: Partial, winner: Partial) -> bool:
    return winner.options[: len(hypothesis.options)] == hypothesis.options


def _stacks_sketch(scene: Searches, stacks: Sequence[Stack], now: tuple[int, int], width: float) -> Sketch:
    """Draws the stacks around `now`, which is a stack and a phase, as rows of cards."""
    whole, winner, is_over = Sketch(width), stacks[-1].kept[0], now == (len(stacks) - 1, PRUNE)
    pitch, feet = (width - 2 * _SIDE + _GAP) / _CARDS, dict[tuple[int, ...], QPointF]()  # by their options
    first = max(min(now[0] + 2, len(stacks)) - _ROWS, 0)
    for n, stack in enumerate(stacks[first : first + _ROWS], first):
        shown = [(each, fate if now >= (n, fate) else EXTEND) for each, fate in _shown(stack, winner)]
        texts = [_words(scene, each, fate, pitch - _GAP - 2 * _PAD) for each, fate in shown]
        top, height = whole.height + _GAP * (n > first), max(text.height for text in texts) + _FOOT
        tray = QRectF(0, top - 4, width, height + 8)
        whole.marks.insert(0, Chalk(tray, fill="selection", depth=n == now[0]))
        whole.place(_margins(stack, n, now, width - 2 * _PAD), _PAD, top)
        whole.height = top + height
        for k, ((each, fate), text) in enumerate(zip(shown, texts, strict=True) if n <= now[0] else ()):
            rect = QRectF(_SIDE - _GAP + k * pitch, top, pitch - _GAP, height)
            color, head = "probability" * (is_over and _leads(each, winner)), QPointF(rect.center().x(), top)
            if n and (foot := feet.get(_parent(each))):
                link = Stroke([foot, head], color or "muted", 3 if color else 1.4, fate > 0, curved=True)
                whole.marks.append(link)
            whole.place(_card(scene, each, fate, color, rect), 0, 0)
            whole.place(text, rect.left() + _PAD, top + 2)
            feet[each.options] = head + QPointF(0, height)
    return whole


def _margins(stack: Stack, n: int, now: tuple[int, int], width: float) -> Sketch:
    """Names a stack on its left, and counts what it has dropped on its right."""
    name: Words = [Span(counted(n, "word"), bold=True), f"\n{len(stack):,} made" * (n <= now[0])]
    recombined = Span(f"{len(stack.recombined):,} recombined" * (now >= (n, RECOMBINE)), "muted")
    ink = "loss" if stack.pruned else "muted"
    pruned = Span(f"\n{len(stack.pruned):,} pruned" * (now >= (n, PRUNE)), ink)
    dropped = paragraph([recombined, pruned], 2 * _SIDE, size=SMALL, leading=1, align=RIGHT)
    return beside(paragraph(name, _SIDE, size=SMALL, leading=1), dropped, gap=width - 3 * _SIDE)


def _parent(hypothesis: Partial) -> tuple[int, ...]:
    """Gives the options that it had in an earlier stack."""
    options = hypothesis.options
    return options[: options.index(hypothesis.previous)] if hypothesis.previous in options else ()


def _words(scene: Searches, hypothesis: Partial, fate: int, width: float) -> Sketch:
    """Writes what a hypothesis has added to its parent, after the parent's last word."""
    earlier = Hypothesis(scene.lattice, parent := _parent(hypothesis)).text.split()
    new = Span(scene.text(hypothesis, len(parent)), _INKS[fate], bold=not fate, struck=fate == PRUNE)
    before = f"{'… ' * (len(earlier) > 1)}{earlier[-1]} " if earlier else ""
    return paragraph([before, new], width, "muted", size=SMALL, leading=1)


def _card(scene: Searches, hypothesis: Partial, fate: int, color: str, rect: QRectF) -> Sketch:
    """Draws a hypothesis's box, with the source words that it covers and its promise."""
    units, score, promise = scene.lattice.analysis.units, hypothesis.score, hypothesis.promise
    left = " ".join(units[n].text for n in hypothesis.left) or "nothing"
    working = f"{number(score, 2)} so far, {signed(promise - score)} to come"
    tip = f"{scene.text(hypothesis)}\nLeft: {left}\n{working}"
    foot = rect.adjusted(_PAD, rect.height() - _FOOT, -_PAD, 0)
    marks = [Chalk(rect, tip=tip), Chalk(foot, number(promise, 2), _INKS[fate], RIGHT, size=SMALL)]
    if fate == RECOMBINE:  # Its better twin stands to its left.
        marks.append(Chalk(rect.adjusted(-_GAP, 0, -rect.width(), 0), "≥", bold=True))
    for n in range(len(units)):
        side = min((foot.width() - _SCORE) / len(units), 15)
        square = QRectF(foot.left() + n * side, foot.top() + 5, side + (side < 8), 15)
        fill = "line" if n in hypothesis.left else "muted" if fate else "probability"
        marks.append(Chalk(square, fill=fill))
    return Sketch(marks=[box(rect, color, fate > 0), *marks])
