"""Makes the steps that a user takes, whether they gain or lose. Segments are named by their index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from explorer.engine.decoding.compiled.search import CompiledSearch, mutations_of
from explorer.engine.decoding.features import UNLINKED
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import EDGES
from explorer.engine.decoding.mutations import DELETE, INSERT, SWAP
from explorer.engine.decoding.processing import Option, Options, Origin
from explorer.engine.decoding.refinements.likely_options import LIKELY_OPTIONS
from explorer.engine.decoding.story import Step, Story
from explorer.engine.errors import InputError

LOCK = "lock"


def alternatives(step: Step, segment: int) -> list[Step]:
    """Lists every mutation that replaces a segment or inserts beside it, best first, even if it is off."""
    hypothesis, sides = step.hypothesis, {segment: " (before)", segment + 1: " (after)"}
    search = CompiledSearch(hypothesis.lattice, step.decoder.all_weights, frozenset([LIKELY_OPTIONS.name]))
    records = search.neighbours(hypothesis)
    starts, stops = records["start"] - 1, records["stop"] - 1
    is_insertion, found = starts == stops, dict[tuple[int, ...], Step]()
    is_touching = (starts - is_insertion <= segment) & (segment < stops + is_insertion)
    for mutation in mutations_of(records[is_touching]):
        if (options := hypothesis.mutated(mutation).options) not in found:
            found[options] = step.then(mutation, by_user=True)
            found[options].description += sides[mutation.start] if mutation.start == mutation.stop else ""
    return list(found.values())


def move(step: Step, segment: int, to: int) -> Step:
    """Moves a segment, so that its index becomes `to`."""
    options = step.hypothesis.options
    _require_unlocked(step, segment)
    if to == segment or not 0 <= to < len(options):
        raise InputError("It cannot move there.")
    start, stop = min(segment, to), max(segment, to) + 1
    run, turn = options[start:stop], 1 if segment < to else -1
    return step.then(Mutation(SWAP.name, start, stop, run[turn:] + run[:turn]), by_user=True)


def insert(step: Step, at: int, text: str) -> Step:
    """Inserts typed words. Those that the model would never insert pay as its least likely insertion."""
    start, lattice, words = step.hypothesis, step.hypothesis.lattice, step.decoder.words_of(text)
    if not words:
        raise InputError("Type the word to insert.")
    insertions = [n for n in range(EDGES, lattice.offered) if not lattice.span(n)]
    option = next((n for n in insertions if lattice.words_of(n) == words), len(lattice))
    if option == len(lattice):
        costs = [lattice.segment(n).features.get(UNLINKED.name, 0.0) for n in insertions]
        features = {UNLINKED.name: min(costs)} if any(costs) else {}
        start = _with_option(start, Option(0, 0, tuple(words), features, Origin("user", "You put this in.")))
    return step.then(Mutation(INSERT.name, at, at, (option,)), True, start)


def delete(step: Step, segment: int) -> Step:
    """Deletes a segment word by word, each source word paying for its own deletion."""
    _require_unlocked(step, segment)
    lattice, old = step.hypothesis.lattice, step.hypothesis.segments[segment]
    if not old.words:
        raise InputError("It is deleted already.")
    options, unit, span = [], old.start, lattice.span
    while unit < old.end:
        fitting = (n for n in lattice.deletions if unit == span(n).start < span(n).stop <= old.end)
        if not (deletion := next(fitting, None)):
            raise InputError(f"The model has no way to leave “{lattice.analysis.units[unit].text}” out.")
        options.append(deletion)
        unit = span(deletion).stop
    return step.then(Mutation(DELETE.name, segment, segment + 1, tuple(options)), by_user=True)


def lock(step: Step, segment: int, locked: bool | None = None) -> Step:
    """Locks or unlocks a segment. By default it does whichever changes it."""
    start = step.hypothesis
    option, old = start.options[segment], start.segments[segment]
    locked = option not in start.locked if locked is None else locked
    if locked and old.start == old.end:  # An insertion may stand in several places, so this one gets a copy.
        option, start = len(start.lattice), _with_option(start, old)
    start = replace(start, locked=start.locked | {option} if locked else start.locked - {option})
    made = step.then(Mutation(LOCK, segment, segment + 1, (option,)), True, start)
    made.description = f"{' '.join(old.words) or '∅'} {'locked' if locked else 'unlocked'}"
    return made


def continued(story: Story) -> Story:
    """Searches on from the last step, and undoes none of the user's. Nothing crosses a locked segment."""
    last = story.last.hypothesis
    tests = [_upholding(step, last) for step in story.steps if step.by_user and step.kind != LOCK]
    onward = story.decoder.search(last.lattice).onward(last, lambda each: all(test(each) for test in tests))
    return Story(story.last.through(onward))


def _upholding(step: Step, last: Hypothesis) -> Callable[[Hypothesis], bool]:
    """Makes a test of whether a hypothesis keeps what is left, in `last`, of one of the user's steps.

    What it put in must stay, in its place or order, and the words that it took out must not come back beside
    either of their old neighbours.
    """
    assert step.before
    is_about_place, beside = step.kind in (SWAP.name, INSERT.name), step.kind == INSERT.name
    places = range(step.changed[0] - beside, step.changed[-1] + beside + 1) if step.changed else ()
    changed = [option for n, option in enumerate(step.hypothesis.options) if n in places]
    old, new = (["<", *each.text.split(), ">"] for each in (step.before, step))
    taken_out = [
        " ".join(["", *old[start + shift - 1 : stop + shift], ""])
        for kind, start, stop, *_ in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if kind in ("replace", "delete")
        for shift in (0, 1)
    ]

    def marks(options: Sequence[int]) -> Iterator[int]:
        """Where only places matter, a segment is known by its source, and so may still get other words."""
        for option in options:
            yield from (is_about_place and last.lattice.span(option)) or [~option]

    def is_in(hypothesis: Hypothesis) -> bool:
        rest = marks(hypothesis.options)
        return all(mark in rest for mark in marks(changed))

    def returns(hypothesis: Hypothesis) -> int:
        return sum(map(f" < {hypothesis.text} > ".count, taken_out))

    return lambda each: is_in(each) >= is_in(last) and returns(each) <= returns(last)


def _with_option(hypothesis: Hypothesis, option: Option) -> Hypothesis:
    larger = hypothesis.lattice.extended([Options.of([option])])
    return replace(hypothesis, lattice=replace(larger, offered=hypothesis.lattice.offered))


def _require_unlocked(step: Step, segment: int) -> None:
    if step.hypothesis.segments[segment].locked:
        raise InputError("It is locked. Unlock it first.")
