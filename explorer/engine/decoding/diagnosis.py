"""Why the decoder did not give the translation that someone wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from explorer.engine.decoding.climbing import LEAST_GAIN
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.forcing import Unreachable, force
from explorer.engine.decoding.hypothesis import Edit, Hypothesis
from explorer.engine.decoding.mutations import KINDS
from explorer.engine.decoding.proposals import DELETE, INSERT, RETRANSLATE
from explorer.engine.decoding.rephrasing import classify
from explorer.engine.decoding.step import gloss_step, main_losses, steps_from, weighted_features
from explorer.engine.decoding.story import Story, story_of


@dataclass(frozen=True, eq=False)
class Diagnosis:
    verdict: Literal["same", "unreachable", "lower", "missed"]
    explanation: str
    missing: tuple[str, ...] = ()
    gains: dict[str, float] = field(default_factory=dict)  # wanted minus found: weighted, by feature
    story: Story | None = None  # from the gloss to the wanted translation


def diagnose(decoder: Decoder, story: Story, wanted: str) -> Diagnosis:
    found, words = story.steps[-1].hypothesis, decoder.words_of(wanted)
    split = decoder.translator.target.split
    if split(wanted.lower()) == split(story.translation.lower()):
        return Diagnosis("same", "This is the translation that was found.", story=story)
    if words == found.text.lower().split(" "):
        return Diagnosis(
            "same", "The search found these words; the stages after it make the difference.", story=story
        )
    try:
        goal = force(decoder, found.lattice, words)
    except Unreachable as cause:
        return Diagnosis("unreachable", f"The model cannot produce it. {cause}", cause.missing)

    ours, theirs = weighted_features(decoder, [found, goal])
    gains = dict(zip(decoder.translator.names, (theirs - ours).tolist(), strict=True))
    gain, gloss = sum(gains.values()), story.steps[0]
    start = replace(gloss.hypothesis, lattice=found.lattice)
    way = steps_from(decoder, start, list(_edits(start, goal)), in_turn=True, by_user=True)
    told = story_of(decoder, [gloss_step(decoder, start, gloss.description), *way])
    if gain > LEAST_GAIN:
        return Diagnosis(
            "missed", f"The search missed it: the model scores it {gain:.2f} higher.", (), gains, told
        )
    if gain > -LEAST_GAIN:
        return Diagnosis(
            "lower", "The model scores it the same, so no mutation leads to it.", (), gains, told
        )
    explanation = f"The model scores it {-gain:.2f} lower, mostly through {main_losses(gains)}."
    return Diagnosis("lower", explanation, (), gains, told)


def _edits(start: Hypothesis, goal: Hypothesis) -> Iterator[Edit]:
    """From left to right, one edit for each shortest stretch in which both cover the same source words."""
    spans = start.lattice.spans.tolist()
    old, new, done = list(start.options), goal.options, 0

    def units(options: list[int] | tuple[int, ...]) -> set[int]:
        return {unit for option in options for unit in range(*spans[option])}

    while old or done < len(new):
        removed, added = 0, 0
        if old and done < len(new) and old[0] == new[done]:
            old, done = old[1:], done + 1
            continue
        if old and not units(old[:1]):
            removed = 1
        else:
            added = 1
        while (have := units(old[:removed])) != (want := units(new[done : done + added])):
            removed, added = (removed + 1, added) if want - have else (removed, added + 1)
        options = new[done : done + added]
        kind = classify(removed, added, len(set(options) & set(old[:removed])))
        if not removed:
            kind = INSERT
        elif not added or (kind == RETRANSLATE and start.lattice.is_deletion[options[0]]):
            kind = DELETE
        yield Edit(KINDS[kind].name, done, done + removed, options)
        old, done = old[removed:], done + added
