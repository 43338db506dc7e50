"""A story tells how one sentence was translated: its analysis, the gloss, each mutation, and the rules.

The kernels only choose the mutations. Every feature, score and gain here comes from the plain form.
"""

from collections.abc import Iterable
from functools import cached_property, partial, reduce
from itertools import pairwise

import numpy as np

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.explanation.forcing import force
from explorer.engine.decoding.features import title_of
from explorer.engine.decoding.gloss import GLOSS
from explorer.engine.decoding.greedy import LEAST_GAIN
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.mutations import INSERT, SWAP
from explorer.engine.decoding.scoring import scored
from explorer.engine.steps import Progress, Steps

_MOST_REJECTED = 5
_TRIED = 40  # sentences, for a first example
_LENGTH = 8  # in tokens: enough for a story, and little enough for one line


class Step:
    """Says what changed, what it gained, and what lost to it. It knows the step before, and so its story."""

    def __init__(
        self, decoder: Decoder, result: Hypothesis, kind: str, description: str, before: "Step | None" = None
    ) -> None:
        self.decoder, self.hypothesis, self.before = decoder, result, before
        self.kind, self.description = kind, description  # the kind of start or of mutation, or "lock"
        self.number: int = before.number + 1 if before else 0
        self.scored = scored(result, decoder.all_weights)
        self.text, self.score = result.text, self.scored.score
        self.gains = self.scored.gains_over(before.scored) if before else self.scored.weighted  # by feature
        self.gain = sum(self.gains.values())
        self.changed: tuple[int, ...] = ()  # segments
        self.by_user = False
        self.reason = ""  # why the search rejected it

    def then(self, mutation: Mutation, by_user: bool = False, start: Hypothesis | None = None) -> "Step":
        """Applies a mutation. `start` is this step's hypothesis with other locks, or a larger lattice."""
        start = start or self.hypothesis
        step = Step(self.decoder, start.mutated(mutation), mutation.kind, _describe(start, mutation), self)
        step.changed = tuple(range(mutation.start, mutation.start + len(mutation.options)))
        step.by_user = by_user
        return step

    def through(self, mutations: Iterable[Mutation], by_user: bool = False) -> "Step":
        """Applies mutations in turn."""
        return reduce(partial(Step.then, by_user=by_user), mutations, self)

    @cached_property
    def rejected(self) -> tuple["Step", ...]:
        """The best mutations that the search weighed against this one."""
        return _rejected(self.before, self) if self.before and not self.by_user else ()


class Story:
    """Tells the steps that lead to the `last`, and the rules that apply to its result."""

    def __init__(self, last: Step, starts: dict[str, float] | None = None) -> None:
        self.last, self.decoder, self.analysis = last, last.decoder, last.hypothesis.analysis
        self.starts = starts or {}  # the score reached from each gloss
        self.steps = [last]  # the gloss, then the mutations
        while before := self.steps[0].before:
            self.steps.insert(0, before)
        self.after, self.translation = self.decoder.translator.finish(last.hypothesis, self.decoder.off)

    @cached_property
    def rejected(self) -> tuple[Step, ...]:
        """The best mutations of the last hypothesis, which show why the search stopped."""
        return _rejected(self.last, None)


def tell(decoder: Decoder, line: str, gloss: str = "") -> Story:
    """Tells how `translate` finds its translation or, given the words of a gloss, the way on from there."""
    lattice = decoder.translator.lattice(line, decoder.off)
    if gloss:
        start = force(decoder, lattice, decoder.words_of(gloss))
        onward = decoder.search(lattice).onward(start, lambda _: True)
        return Story(Step(decoder, start, GLOSS, "as given").through(onward))
    kind, description, start, mutations, starts = decoder.search(lattice).route()
    return Story(Step(decoder, start, kind, description).through(mutations), starts)


def sentences_of(decoder: Decoder, line: str) -> list[str]:
    """Gives the sentences of a line, each of which has a story of its own."""
    return [line[start:stop] for start, stop in decoder.translator.sentences(line)]


def first_sentence(decoder: Decoder, corpus: Corpus) -> Steps[str]:
    """Chooses a first example: a short sentence that comes out right after several kinds of mutation."""
    lengths = corpus.source.tokens.lengths
    misfits = np.where(lengths > 0, np.maximum(abs(lengths - _LENGTH), 1), np.inf)
    merits: dict[int, tuple[bool, float]] = {}
    for n, pair in enumerate(np.argsort(misfits, kind="stable")[:_TRIED].tolist()):
        yield Progress("Choosing an example", n / _TRIED)
        if merits and lengths[pair] > 4 * _LENGTH:
            break
        story = tell(decoder, corpus.source.lines[pair])
        is_right = story.translation.lower() == corpus.target.lines[pair].strip().lower()
        kinds = len({step.kind for last, step in pairwise(story.steps) if step.text != last.text})
        merits[pair] = (lengths[pair] > 0, kinds + 1.5 * is_right)
    return corpus.source.lines[max(merits, key=merits.__getitem__)].strip()


def main_losses(gains: dict[str, float]) -> str:
    """Names the one or two features that lose most, such as "language model (−2.10)"."""
    worst = sorted((gain, name) for name, gain in gains.items() if gain < 0)[:2]
    major = [(gain, name) for gain, name in worst if gain <= worst[0][0] / 3]
    return " and ".join(f"{title_of(name).lower()} (−{-gain:.2f})" for gain, name in major)


def phrases(lattice: Lattice, options: Iterable[int], between: str = " · ") -> str:
    return between.join(" ".join(lattice.words_of(option)) or "∅" for option in options)


def _describe(hypothesis: Hypothesis, mutation: Mutation) -> str:
    _, start, stop, new = mutation
    lattice, old = hypothesis.lattice, hypothesis.options[start:stop]
    if not old:
        return f"+ {phrases(lattice, new)}"
    if not any(map(lattice.words_of, new)):
        return f"− {phrases(lattice, old)}"
    if mutation.kind == SWAP.name:
        for cut in range(1, len(old)):
            if new == old[cut:] + old[:cut]:
                return f"{phrases(lattice, old[:cut], ' ')} ↔ {phrases(lattice, old[cut:], ' ')}"
    return f"{phrases(lattice, old)} → {phrases(lattice, new)}"


def _rejected(origin: Step, chosen: Step | None) -> tuple[Step, ...]:
    """Finds the best mutations that were not taken, each with a text of its own."""
    seen, rivals = {origin.text, chosen.text if chosen else ""}, list[Step]()
    for mutation in origin.decoder.search(origin.hypothesis.lattice).rivals(origin.hypothesis):
        if (text := origin.hypothesis.mutated(mutation).text) not in seen:
            seen.add(text)
            rivals.append(step := origin.then(mutation))
            step.reason = _reason(step, chosen)
            if step.kind == INSERT.name:  # The same word is often tried in several places.
                later = (word for each in origin.hypothesis.segments[mutation.stop :] for word in each.words)
                step.description += next((f" (before “{word}”)" for word in later), " (at the end)")
        if len(rivals) == _MOST_REJECTED:
            break
    return tuple(rivals)


def _reason(step: Step, chosen: Step | None) -> str:
    if step.gain < 0:
        return f"It lowers the score by {-step.gain:.2f}, mostly through {main_losses(step.gains)}."
    if step.gain == 0:
        return "It leaves the score as it is."
    if chosen is None or step.gain > chosen.gain + LEAST_GAIN:
        return f"It gains {step.gain:.2f}, but it would undo a step of yours, or the search has yet to go on."
    return f"It gains {step.gain:.2f}, but the mutation taken gains {chosen.gain:.2f}."
