"""One step of a translation's story: what changed, what it gained, and what lost to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.decoding.climbing import LEAST_GAIN
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.hypothesis import Edit, Hypothesis
from explorer.engine.decoding.mutations import KINDS
from explorer.engine.decoding.proposals import REPHRASE
from explorer.engine.decoding.search import padded

GLOSS = "gloss"
_MOST_REJECTED = 5


@dataclass(frozen=True, eq=False)
class Step:
    decoder: Decoder
    kind: str  # GLOSS, a kind of mutation, or "lock"
    description: str
    hypothesis: Hypothesis  # after the step
    before: Hypothesis | None
    score: float
    gains: dict[str, float]  # weighted, by feature; a gloss gains its whole score
    changed: tuple[int, ...]  # segments
    by_user: bool = False

    @property
    def text(self) -> str:
        return self.hypothesis.text

    @property
    def gain(self) -> float:
        return sum(self.gains.values())

    @cached_property
    def rejected(self) -> tuple["Rejected", ...]:
        """The best mutations that the search weighed against this one."""
        if self.before is None or self.by_user:
            return ()
        return rejected_at(self.decoder, self.before, self)


@dataclass(frozen=True, eq=False)
class Rejected:
    step: Step
    reason: str


def gloss_step(decoder: Decoder, hypothesis: Hypothesis, description: str) -> Step:
    (weighted,) = weighted_features(decoder, [hypothesis])
    gains = dict(zip(decoder.translator.names, weighted.tolist(), strict=True))
    return Step(decoder, GLOSS, description, hypothesis, None, float(weighted.sum()), gains, ())


def steps_from(
    decoder: Decoder, origin: Hypothesis, edits: Sequence[Edit], in_turn: bool = False, by_user: bool = False
) -> list[Step]:
    """Applies each edit to the origin or, `in_turn`, to the result of the one before."""
    hypotheses = [origin]
    for edit in edits:
        hypotheses.append(hypotheses[-1 if in_turn else 0].edited(edit))
    weighted = weighted_features(decoder, hypotheses)
    steps = []
    for n, edit in enumerate(edits):
        base = n if in_turn else 0
        before, after = hypotheses[base], hypotheses[n + 1]
        gains = dict(zip(decoder.translator.names, (weighted[n + 1] - weighted[base]).tolist(), strict=True))
        changed = tuple(range(edit.start, edit.start + len(edit.options)))
        score = float(weighted[n + 1].sum())
        steps.append(
            Step(decoder, edit.kind, before.describe(edit), after, before, score, gains, changed, by_user)
        )
    return steps


def weighted_features(decoder: Decoder, hypotheses: Sequence[Hypothesis]) -> Float64:
    """(hypotheses, features), for hypotheses over one lattice."""
    features = decoder.search(hypotheses[0].lattice).features(padded([h.path for h in hypotheses]))
    return features[:, decoder.named] * decoder.vector


def rejected_at(decoder: Decoder, hypothesis: Hypothesis, chosen: Step | None) -> tuple[Rejected, ...]:
    """The best mutations that were not taken, each with a text of its own."""
    for trying in (replace(decoder, off=decoder.off | {KINDS[REPHRASE].name}), decoder):
        search = trying.search(hypothesis.lattice, hypothesis.locked)
        mutations, gains = search.neighbours(hypothesis.path)
        if (gains > LEAST_GAIN * search.scale).any():
            break
    seen = {hypothesis.text, chosen.text if chosen else ""}
    edits: list[Edit] = []
    for row in np.argsort(-gains, kind="stable"):
        edit = Edit.of(mutations[row])
        if (text := hypothesis.edited(edit).text) not in seen:
            seen.add(text)
            edits.append(edit)
        if len(edits) == _MOST_REJECTED:
            break
    return tuple(Rejected(step, _reason(step, chosen)) for step in steps_from(decoder, hypothesis, edits))


def main_losses(gains: dict[str, float]) -> str:
    """Names the one or two features that lose most, such as "language model (−2.10)"."""
    worst = sorted((gain, name) for name, gain in gains.items() if gain < 0)[:2]
    major = [(gain, name) for gain, name in worst if gain <= worst[0][0] / 3]
    return " and ".join(f"{name.replace('_', ' ')} (−{-gain:.2f})" for gain, name in major)


def _reason(step: Step, chosen: Step | None) -> str:
    if step.gain < 0:
        return f"It lowers the score by {-step.gain:.2f}, mostly through {main_losses(step.gains)}."
    if step.gain == 0:
        return "It leaves the score as it is."
    if chosen is None or step.gain > chosen.gain + LEAST_GAIN:
        return f"It gains {step.gain:.2f}, but the search has not been run from here."
    return f"It gains {step.gain:.2f}, but the mutation taken gains {chosen.gain:.2f}."
