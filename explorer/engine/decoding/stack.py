"""Stack decoding builds translations from left to right, and goes on only with the best.

Stack n holds the partial translations of n source words. Without pruning, the search is exact.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from math import inf

from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import CLOSING, OPENING
from explorer.engine.decoding.left_to_right import Partial, PartialScorer
from explorer.engine.decoding.mutations import DELETE, INSERT, NO_UNITS, SWAP
from explorer.engine.decoding.search import Route, Search
from explorer.engine.errors import InputError

USUAL_SIZE = 10  # of a stack
MOST_WORDS = 40
MOST_WORK = 60_000  # hypotheses to score


@dataclass(eq=False)
class Stack:
    """Says what became of each hypothesis that arrived. Each list has the most promising first."""

    kept: list[Partial] = field(default_factory=list)
    recombined: list[tuple[Partial, Partial]] = field(default_factory=list)  # each with its better twin
    pruned: list[Partial] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.kept) + len(self.recombined) + len(self.pruned)


def stack_search(scorer: PartialScorer, size: float) -> Iterator[Stack]:
    """Yields each stack, pruned to `size`, which may be infinite. The last one's first hypothesis wins."""
    words = tuple(range(len(scorer.lattice.analysis.units)))
    if len(words) > MOST_WORDS:
        raise InputError(f"The stack decoder takes up to {MOST_WORDS} words, and this has {len(words):,}.")
    empty = Partial(words, promise=scorer.ahead(words, OPENING))
    arrived: list[list[Partial]] = [[empty], *([] for _ in words)]

    def extend(hypotheses: list[Partial], is_insertion: bool) -> None:
        ways = [
            (old, option)
            for old in hypotheses
            for span in ([NO_UNITS] if is_insertion else scorer.next_spans(old.left))
            for option in scorer.choices.options(span)
        ]
        # Each later stack will take about half as much work, on average. So the refusal comes early.
        if ways and sum(map(len, arrived)) + len(ways) * max(len(ways[0][0].left) / 2, 1) > MOST_WORK:
            raise InputError(f"This would score too many hypotheses. The limit is about {MOST_WORK:,}.")
        for old, option in ways:
            new = scorer.extended(old, option)
            if not new.left:  # The sentence's end is all that is left to score.
                new = new._replace(promise=scorer.extended(new, CLOSING).score)
            arrived[len(words) - len(new.left)].append(new)

    for hypotheses in arrived:
        stack = thinned(hypotheses, scorer, size)
        # An insertion covers no word, so it joins the same stack. The climb allows as many.
        for inserted in range(0 if INSERT.name in scorer.choices.off else (len(words) + 1) // 2):
            if some := [each for each in stack.kept if each.inserted == inserted]:
                extend(some, is_insertion=True)
                stack = thinned(hypotheses, scorer, size)
        yield stack
        extend(stack.kept, is_insertion=False)


def thinned(hypotheses: list[Partial], scorer: PartialScorer, size: float) -> Stack:
    """Recombines the hypotheses that will go on alike, and prunes all but the most promising of the rest."""
    stack, best = Stack(), dict[Hashable, Partial]()
    for each in sorted(hypotheses, key=lambda each: -each.promise):
        twin = best.get(state := scorer.state(each))
        if twin and twin.inserted <= each.inserted:  # Otherwise this one has more insertions to spare.
            stack.recombined.append((each, twin))
            continue
        best[state] = each
        (stack.kept if len(stack.kept) < size and each.promise > -inf else stack.pruned).append(each)
    return stack


class StackSearch(Search):
    """Tries the same options as the climb, under the same switches, and gives them the same scores."""

    switches = (INSERT, DELETE, SWAP)

    def route(self) -> Route:
        *_, last = stack_search(PartialScorer(self.lattice, self.weights, self.off), USUAL_SIZE)
        steps = [Mutation("extend", n, n, (option,)) for n, option in enumerate(last.kept[0].options)]
        return Route("start", "nothing translated", Hypothesis(self.lattice), steps, {})
