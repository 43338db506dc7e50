"""A story as the pictures show it: one frame for each rule and mutation, and one for the result."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from itertools import groupby, islice

from explorer.engine.corpus.kinds import kind_of
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.features import group_of, title_of
from explorer.engine.decoding.processing import Rewrite, Segment, Word
from explorer.engine.decoding.story import Step, Story
from explorer.engine.decoding.translator import CARRYING
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.words import Span, Words, changes, compared

_SHORT = 12  # words of a sentence that each row of the story repeats whole
_GLOSS = "The search starts from this gloss, which translates each word or phrase in its place."
_RESULT = "The finished translation, with each word joined to the source words that it stands for."


class Phase(Enum):
    ANALYSIS = "Analysis"
    SEARCH = "Search"
    FINISH = "Finish"
    RESULT = "Result"


@dataclass(frozen=True)
class Chip:
    """Neighbouring words that stand for the same source words. One with no words marks a deletion."""

    words: tuple[str, ...]
    source: tuple[int, ...]  # positions in the sentence as typed
    segment: int | None  # in the hypothesis that the frame steers
    changed: bool = False
    caption: str = ""
    replaced: str = ""  # what stood for the same source words a frame earlier
    locked: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words) or "∅"


_CARRYING = {Phase.ANALYSIS: "Protect numbers and tags", Phase.FINISH: "Put numbers and tags back"}


@dataclass(frozen=True, eq=False)
class Frame:
    phase: Phase
    title: str
    note: str
    caption: str
    step: Step  # the search's latest; before the search, its gloss
    texts: tuple[str, str]  # the sentence before it and after it
    compose: Callable[[], tuple[Chip, ...]]  # called once the frame is seen: a long story has too many

    @cached_property
    def chips(self) -> tuple[Chip, ...]:
        return self.compose()

    @cached_property
    def line(self) -> Words:
        """Marks what changed: in a short sentence whole, and otherwise with a word to each side."""
        before, after = self.texts
        spans, is_long = compared(before, after), after.count(" ") >= _SHORT
        if before == after and (is_long or self.is_mutation):  # A merge, split or lock may change no word.
            return self.note
        for n, span in enumerate(spans if is_long else ()):
            if not span.color and len(words := span.text.split(" ")) > 4:
                ends = " ".join(words[:2]) * (n > 0), " ".join(words[-2:]) * (n < len(spans) - 1)
                spans[n] = Span("  |  ".join(filter(None, ends)))
        return spans

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.step.hypothesis.analysis.tokens

    @property
    def segments(self) -> tuple[Segment, ...]:
        return self.step.hypothesis.segments

    @property
    def is_mutation(self) -> bool:
        return self.phase is Phase.SEARCH and self.step.number > 0

    @property
    def label(self) -> str:
        if self.is_mutation:
            return f"Mutation {self.step.number}: {self.title.lower()}, {signed(self.step.gain)}"
        return self.title


def frames_of(story: Story) -> list[Frame]:
    def rules(phase: Phase, step: Step, words: Sequence[Word], made: Sequence[Rewrite]) -> Iterator[Frame]:
        for rewrite in made:
            # Before the search, losing its capital is not worth marking.
            before, after = (" ".join(word.text for word in each) for each in (words, rewrite.words))
            texts = (fold(before), fold(after)) if phase is Phase.ANALYSIS else (before, after)
            title = _CARRYING[phase] if rewrite.stage == CARRYING else title_of(rewrite.stage)
            note = rewrite.note.replace("\n", "; ")
            caption = note if note and "→" not in note else f"{purposes.get(rewrite.stage, '')} {note}"
            compose = partial(_rewritten, phase, words, rewrite.words, texts, step)
            yield Frame(phase, title, rewrite.note, caption.strip(), step, texts, compose)
            words = rewrite.words

    purposes = {switch.name: switch.explanation for switch in story.decoder.translator.switches}
    typed, found = [Word(token, (n,)) for n, token in enumerate(story.analysis.tokens)], story.last.hypothesis
    return [
        *rules(Phase.ANALYSIS, story.steps[0], typed, story.analysis.rewrites),
        *map(searched_frame, story.steps),
        *rules(Phase.FINISH, story.last, found.words, story.after),
        result_frame(story),
    ]


def result_frame(story: Story) -> Frame:
    found = story.last.hypothesis
    compose = partial(_grouped, story.after[-1].words if story.after else found.words, (), found.segments)
    return Frame(Phase.RESULT, "Translation", "", _RESULT, story.last, (story.translation,) * 2, compose)


def searched_frame(step: Step) -> Frame:
    groups = by_group(step.gains).items()
    gains = ", ".join(f"{group.lower()} {signed(gain)}" for group, gain in groups if round(gain, 2))
    caption = f"{step.description}   ({gains or 'no change in the score'})" if step.before else _GLOSS
    title, texts = title_of(step.kind), ((step.before or step).text, step.text)
    return Frame(Phase.SEARCH, title, step.description, caption, step, texts, partial(_searched, step))


def is_unknown(segment: Segment) -> bool:
    """Says whether a word was copied for want of a translation, unlike punctuation and numbers."""
    words = (word for word in segment.words if not kind_of(word).is_carried)
    return segment.origin.kind == "copy" and any(map(str.isalpha, "".join(words)))


def by_group(gains: Mapping[str, float]) -> dict[str, float]:
    """Adds up the gains of each group of features, and puts the greatest first."""
    sums: dict[str, float] = {}
    for name, gain in gains.items():
        sums[group_of(name)] = sums.get(group_of(name), 0) + gain
    return dict(sorted(sums.items(), key=lambda group: -group[1]))


def signed(gain: float) -> str:
    return number(gain, 2, signed=True)


def gain_color(gain: float) -> str:
    return "muted" if not round(gain, 2) else "gain" if gain > 0 else "loss"


def _searched(step: Step) -> tuple[Chip, ...]:
    before = (step.before or step).hypothesis.words
    return tuple(
        _with_replaced(Chip(s.words, s.source, n, n in step.changed, _caption(s), locked=s.locked), before)
        for n, s in enumerate(step.hypothesis.segments)
    )


def _rewritten(
    phase: Phase, before: Sequence[Word], after: Sequence[Word], texts: tuple[str, str], step: Step
) -> tuple[Chip, ...]:
    stretches = changes(*texts)

    def changed(words: Sequence[Word], side: int) -> list[int]:
        marks = iter([each[0] != each[1] for each in stretches for letter in each[side] if letter != " "])
        return [n for n, word in enumerate(words) if any([*islice(marks, len(word.text.replace(" ", "")))])]

    chips = _grouped(after, changed(after, 1), step.hypothesis.segments)
    if phase is Phase.ANALYSIS:  # The source words above are what was replaced.
        return chips
    gone = [before[n] for n in changed(before, 0)]
    return tuple(_with_replaced(chip, gone) for chip in chips)


def _grouped(words: Sequence[Word], new: Sequence[int], segments: Sequence[Segment]) -> tuple[Chip, ...]:
    """Makes chips of words, and finds the segment of each. The words at the `new` places have changed."""
    translating = {position: n for n, segment in enumerate(segments) for position in segment.source}
    inserted = [n for n, segment in enumerate(segments) if not segment.source]
    chips: list[Chip] = []
    previous = -1
    for source, run in groupby(range(len(words)), lambda n: words[n].source):
        together = list(run)
        for group in [together] if source else [[n] for n in together]:
            texts = tuple(words[n].text for n in group)
            if source:
                owners = [translating[position] for position in source if position in translating]
                segment = next((n for n in owners if segments[n].words), None)
            else:  # Grammar may have changed an inserted word, so its place says more than its spelling.
                nearby = [n for n in inserted if n == previous + 1 or fold(texts[0]) in segments[n].words]
                segment = min(nearby, key=lambda n: abs(n - previous - 0.75), default=None)
            owner = None if segment is None else segments[segment]
            caption = words[group[0]].tag or (_caption(owner) if owner else "")
            changed = any(n in new for n in group)
            chips.append(Chip(texts, source, segment, changed, caption, "", bool(owner and owner.locked)))
            previous = previous if segment is None else segment
    return tuple(chips)


def _with_replaced(chip: Chip, before: Sequence[Word]) -> Chip:
    if not chip.changed:
        return chip
    old = " ".join(word.text for word in before if set(word.source) & set(chip.source))
    # After a split, the old words are the whole phrase's, and these are still among them.
    return chip if f" {chip.text} " in f" {old} " else replace(chip, replaced=old)


def _caption(segment: Segment) -> str:
    if not segment.source:
        return "inserted"
    if not segment.words:
        return "deleted"
    return "copied" if is_unknown(segment) else ""
