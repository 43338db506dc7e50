"""The whole story of one translation: analysis, gloss, mutations and rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.forcing import force
from explorer.engine.decoding.hypothesis import Edit, Hypothesis
from explorer.engine.decoding.processing import Analysis, Rewrite
from explorer.engine.decoding.step import Rejected, Step, gloss_step, rejected_at, steps_from


@dataclass(frozen=True, eq=False)
class Story:
    decoder: Decoder
    steps: tuple[Step, ...]  # the gloss, then the mutations
    after: tuple[Rewrite, ...]
    translation: str
    starts: dict[str, float] = field(default_factory=dict)  # the score reached from each gloss

    @property
    def analysis(self) -> Analysis:
        return self.steps[0].hypothesis.analysis

    @cached_property
    def rejected(self) -> tuple[Rejected, ...]:
        """The best mutations of the last hypothesis, which show why the search stopped."""
        return rejected_at(self.decoder, self.steps[-1].hypothesis, None)


def tell(decoder: Decoder, line: str, gloss: str = "") -> Story:
    """The climb that `translate` keeps or, given the words of a gloss, the climb from there."""
    lattice = decoder.translator.lattice(line, decoder.off)
    if gloss:
        start = force(decoder, lattice, decoder.words_of(gloss))
        return continued(decoder, [gloss_step(decoder, start, "as given")])
    search = decoder.search(lattice)
    climbs = decoder.climbs(search)
    (name, winner), *_ = climbs.items()
    start = Hypothesis(lattice, tuple(winner.start[1:-1].tolist()))
    mutations = steps_from(decoder, start, [Edit.of(row) for row in winner.mutations], in_turn=True)
    starts = {name: climb.score * search.scale for name, climb in climbs.items()}
    return replace(story_of(decoder, [gloss_step(decoder, start, name), *mutations]), starts=starts)


def story_of(decoder: Decoder, steps: Sequence[Step]) -> Story:
    """These steps as they stand, followed by the rules that apply to their result."""
    last = steps[-1].hypothesis
    after, translation = decoder.translator.finish(last.lattice, last.segments, decoder.off)
    return Story(decoder, tuple(steps), tuple(after), translation)


def continued(decoder: Decoder, steps: Sequence[Step]) -> Story:
    """Climbs on from the last step. Locked segments keep their words, and nothing crosses them."""
    last = steps[-1].hypothesis
    climb = decoder.search(last.lattice, last.locked).climb(last.path)
    return story_of(
        decoder, [*steps, *steps_from(decoder, last, [Edit.of(row) for row in climb.mutations], in_turn=True)]
    )
