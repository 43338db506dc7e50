"""Says why the decoder did not give the translation that someone wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from explorer.engine.decoding.explanation.forcing import force
from explorer.engine.decoding.greedy import LEAST_GAIN
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.mutations import DELETE, INSERT, RETRANSLATE
from explorer.engine.decoding.refinements.rephrasing import simplest_kind
from explorer.engine.decoding.story import Story, main_losses
from explorer.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Diagnosis:
    verdict: Literal["same", "unreachable", "lower", "missed"]
    explanation: str
    gains: dict[str, float] = field(default_factory=dict)  # wanted minus found: weighted, by feature
    story: Story | None = None  # from the gloss to the wanted translation


def diagnose(story: Story, wanted: str) -> Diagnosis:
    decoder, gloss = story.decoder, story.steps[0]
    words, split = decoder.words_of(wanted), decoder.translator.target.split
    if split(wanted.lower()) == split(story.translation.lower()):
        return Diagnosis("same", "This is the translation that was found.", story=story)
    if words == story.last.text.lower().split(" "):
        return Diagnosis("same", "The search found these words; the later stages change them.", story=story)
    try:
        goal = force(decoder, gloss.hypothesis.lattice, words)
    except InputError as cause:
        return Diagnosis("unreachable", f"The model cannot produce it. {cause}")

    told = Story(gloss.through(mutations_between(gloss.hypothesis, goal), by_user=True))
    gains = told.last.scored.gains_over(story.last.scored)
    gain = sum(gains.values())
    if gain > LEAST_GAIN:
        return Diagnosis("missed", f"The search missed it, though it scores {gain:.2f} higher.", gains, told)
    if gain > -LEAST_GAIN:
        return Diagnosis("lower", "The model scores it the same, so no mutation leads to it.", gains, told)
    explanation = f"The model scores it {-gain:.2f} lower, mostly through {main_losses(gains)}."
    return Diagnosis("lower", explanation, gains, told)


def mutations_between(start: Hypothesis, goal: Hypothesis) -> Iterator[Mutation]:
    """Yields, from left to right, a mutation for each shortest stretch where both cover the same words."""
    old, new, done, units = list(start.options), goal.options, 0, start.units
    while old or done < len(new):
        if old and done < len(new) and old[0] == new[done]:
            old, done = old[1:], done + 1
            continue
        removed, added = (1, 0) if old and not units(old[:1]) else (0, 1)  # An insertion goes by itself.
        while (have := {*units(old[:removed])}) != (want := {*units(new[done : done + added])}):
            removed, added = (removed + 1, added) if want - have else (removed, added + 1)
        options = new[done : done + added]
        kind = simplest_kind(old[:removed], options)
        if not removed:
            kind = INSERT
        elif not added or (kind == RETRANSLATE and start.lattice.is_deletion[options[0]]):
            kind = DELETE
        yield Mutation(kind.name, done, done + removed, options)
        old, done = old[removed:], done + added
