"""The search varies one thing at a time, and goes on first from the runs that come nearest the table."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter

import numpy as np

from explorer.engine.alignment.compiled.ibm import LONGEST_TABLED
from explorer.engine.alignment.diagnosis.variations import NULL_WORD, Recipe, Run, Slip, Step, Variation, Way
from explorer.engine.arrays import Float64, Int64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps

MOST_CELLS = 12_000_000  # which take about 2 GB
_NULL = re.compile(r"[\W_]*(null?|none|nil|eps(ilon)?|ε|∅|empty|[ef]?_?0|-1)?[\W_]*(word|token)?[\W_]*", re.I)
_RELATIVE, _ABSOLUTE = 1e-4, 2e-12  # differences that single precision, or a floor under t, explains
MOST_ITERATIONS = 1000
WARM_UPS = (*range(21), 25, 30, 50, 100)  # iterations of IBM 1, from which IBM 2 may start
_NEED_NULL = {Way.EMPTY, Slip.UNSUMMED_NULL, Slip.UNLEARNT_NULL, Slip.GROWING_NULL}
_NEED_POSITIONS = {Way.ONE_LENGTH, Way.SHARED, Slip.NO_LENGTHS, Slip.ROW_POSITIONS}
_SLIPS, _MOST_SLIPS = frozenset(Slip), 2
_WORK, _LEAST_BUDGET, _MOST_BUDGET = 1_000_000_000, 1500, 20_000  # in cells, and in iterations
_SMALL = 1000  # cells
_TERMS = 3  # of a count, that are written out
_distance = attrgetter("distance")


@dataclass(frozen=True, eq=False)
class TTable:
    """Each row has a source word, a target word and t(target | source)."""

    words: tuple[Text, Text]  # one word to a sentence
    t: Float64  # (rows,)
    rounding: Float64  # (rows,) by how much each may differ from the number that was printed


@dataclass(frozen=True)
class Diagnosis:
    is_right: bool
    verdict: str
    details: list[str]
    working: list[tuple[str, ...]]  # of one cell: a row of headings, then a row for each sum


@dataclass(frozen=True)
class Attempt:
    recipe: Recipe
    warm_up: int | None  # None for IBM 1
    iteration: int = 0  # the nearest to the table, or the first that equals it
    distance: float = np.inf
    last: int = 0  # iteration that equals it

    @property
    def has_positions(self) -> bool:
        return self.warm_up is not None

    def __str__(self) -> str:
        start = f"started from iteration {self.warm_up} of IBM 1" if self.warm_up else "started from scratch"
        parts = [f"IBM {1 + self.has_positions} at iteration {self.iteration}", *[start] * self.has_positions]
        parts += ["without NULL"] * (Way.NULL not in self.recipe)
        return ", ".join([*parts, *(way.value for way in Way if way in self.recipe)])


def diagnose(corpus: Corpus, table: TTable) -> Steps[Diagnosis]:
    """Says which model a table equals, or else which slip explains it, with one cell worked out."""
    yield Progress("Checking the table", 0)
    comparison = Comparison(corpus, table)
    search = Search(comparison, corpus)
    found = yield from search.nearest()
    found, *alike = (yield from search.alike(found)) or [found]
    slips = _slips(found)
    notes = ["Its first two columns are the target word and then the source word."] * comparison.is_swapped
    if not (found.distance or slips):
        notes += yield from search.doubts(found)
        return Diagnosis(True, f"The table equals {found}.", notes, [])
    if found.distance:
        found = min((each for each in search.tried.values() if not _slips(each)), key=_distance)
        verdict = "The table equals neither model, and none of the usual slips explains it."
        details = [f"The nearest right table is {found}.", *notes, _hint(comparison, found)]
    else:
        verdict = " ".join(slips)
        details = [f"With {'that slip' if len(slips) == 1 else 'those slips'}, it is {found}.", *notes]
        details += [f"Another slip gives the same table here. {_slips(each)[0]}" for each in alike]
    return Diagnosis(False, verdict, details, _working(comparison, found))


class Comparison:
    """Reads a table against a corpus: how it splits words, which column is which, and what is NULL."""

    def __init__(self, corpus: Corpus, table: TTable) -> None:
        cells = int(corpus.lengths.prod(axis=0).sum())
        if not 0 < cells <= MOST_CELLS:
            raise InputError(
                f"The corpus has {cells:,} cells (source length × target length, over all pairs). "
                f"A check takes from 1 to {MOST_CELLS:,}: try your program on the first thousand pairs."
            )
        self.t, self.cells = table.t, cells
        self.tolerance = table.rounding + _RELATIVE * table.t + _ABSOLUTE
        self._folds: list[Callable[[str], str]] = [side.tokenizer.fold for side in corpus.sides]
        readings = [(bitext, swapped) for bitext in _splits(corpus) for swapped in (False, True)]
        self._typed, self.is_swapped = max(readings, key=lambda each: _overlap(table, *each))
        sides = table.words[:: -1 if self.is_swapped else 1], (self._typed.source, self._typed.target)
        self.words, self.unknown = list[Text](), list[str]()
        for text, typed, fold in zip(*sides, self._folds, strict=True):
            self.words.append(_with_null_named(text, typed.vocabulary.words, fold))
            known = {*map(fold, typed.vocabulary.words), NULL_WORD}
            self.unknown += [word for word in self.words[-1].vocabulary.words if fold(word) not in known]
        if len(self.unknown) > sum(len(text.vocabulary) for text in self.words) / 2:
            raise InputError(
                f"Most of the table's words, such as “{self.unknown[0]}”, are not in the corpus."
            )

    def run(self, recipe: Recipe) -> tuple[Run, Int64]:
        """Lays out a run, and finds each row's entry in it, or −1."""
        typed, folds = self._typed, [str if Slip.CASE in recipe else fold for fold in self._folds]
        run = Run(Bitext(typed.source.mapped(folds[0]), typed.target.mapped(folds[1])), recipe)
        source, target = (
            vocabulary.encode(map(fold, text.vocabulary.words))[text.ids].astype(np.int64)
            for vocabulary, fold, text in zip(run.vocabularies, folds, self.words, strict=True)
        )
        return run, run.find(source, target)

    def excess(self, t: Float64, entries: Int64, recipe: Recipe) -> Float64:
        """Says by how much each row differs from a run's t, beyond its tolerance."""
        never = self.t * (Slip.STALE in recipe and np.unique(self.t[entries < 0]).size == 1)
        return np.maximum(abs(np.where(entries < 0, never, t[entries]) - self.t) - self.tolerance, 0)


def _overlap(table: TTable, bitext: Bitext, swapped: bool) -> float:
    """Measures how far the table's columns have the words of the two sides."""
    sides = zip(table.words[:: -1 if swapped else 1], (bitext.source, bitext.target), strict=True)
    sets = [[{word.lower() for word in text.vocabulary.words} for text in side] for side in sides]
    return sum(len(theirs & ours) / len(theirs) for theirs, ours in sets)


def _with_null_named(text: Text, typed: list[str], fold: Callable[[str], str]) -> Text:
    """Finds NULL as a word that the corpus lacks, and that looks like a name for it."""
    has_case = any(word != fold(word) and not _NULL.fullmatch(word) for word in text.vocabulary.words)
    known = {*map(fold, typed), *typed * has_case}
    return text.mapped(lambda word: NULL_WORD if word not in known and _NULL.fullmatch(word) else word)


def _splits(corpus: Corpus) -> list[Bitext]:
    """Splits the lines as a program might have: at any space, at plain spaces, or by our tokeniser."""
    found = [Bitext(*(Text.of(map(str.split, side.lines)) for side in corpus.sides))]
    for tokenized in (True, False):
        sides = (map(replace(side.tokenizer, tokenized=tokenized).split, side.lines) for side in corpus.sides)
        found.append(Bitext(*map(Text.of, sides)))
    return found


class Search:
    def __init__(self, comparison: Comparison, corpus: Corpus) -> None:
        self._comparison, self._spent = comparison, 0
        self._budget = np.clip(_WORK // comparison.cells, _LEAST_BUDGET, _MOST_BUDGET)
        self._patience = np.clip(200_000 // comparison.cells, 2, 10)  # iterations that come no nearer
        self.tried: dict[tuple[Recipe, bool], Attempt] = {}  # by recipe, and whether it has positions
        idle = {Way.EMPTY: corpus.lengths[0].all(), Way.SHARED: corpus.lengths.max() <= LONGEST_TABLED}
        self._variations: list[Variation] = [*(way for way in Way if not idle.get(way)), *Slip]

    def nearest(self) -> Steps[Attempt]:
        null = frozenset[Variation]([Way.NULL] * (NULL_WORD in self._comparison.words[0].vocabulary.index))
        waiting = {(null, False): 0.0}  # each with the distance of the attempt that led to it
        while waiting and self._spent < self._budget:
            key = min(waiting, key=lambda each: (_rarity(*each), waiting[each]))
            del waiting[key]
            known = {each.distance for (_, positions), each in self.tried.items() if positions == key[1]}
            if not (found := (yield from self._try(*key))).distance:
                return (yield from self._simplest(found))
            if found.distance not in known:  # Otherwise its last variation changes nothing here.
                for other in self._neighbours(*key):
                    waiting[other] = min(found.distance, waiting.get(other, np.inf))
        return min(self.tried.values(), key=_distance)

    def doubts(self, found: Attempt) -> Steps[list[str]]:
        """Says what else the table equals, for lack of digits or of rows."""
        doubts = []
        if found.last > found.iteration:
            last = "any later one" if found.last == MOST_ITERATIONS else f"any up to {found.last}"
            doubts.append(f"Its digits cannot tell that iteration from {last}.")
        if not (yield from self._try(found.recipe ^ {Way.NULL}, found.has_positions)).distance:
            doubts.append(f"These rows come out the same with{'out' * (Way.NULL in found.recipe)} NULL.")
        return doubts

    def alike(self, found: Attempt) -> Steps[list[Attempt]]:
        """Finds all the slips that could stand for the one found, as happens on a very small corpus."""
        if found.distance or len(_slips(found)) != 1 or self._comparison.cells > _SMALL:
            return []
        attempts = []
        for slip in Slip:
            attempts.append((yield from self._try(found.recipe - _SLIPS | {slip}, found.has_positions)))
        return [each for each in attempts if not each.distance]

    def _neighbours(self, recipe: Recipe, positions: bool) -> Iterator[tuple[Recipe, bool]]:
        # NULL comes before the positions, since a table often leaves out its rows.
        for other in (recipe ^ {Way.NULL}, recipe, *(recipe ^ {each} for each in self._variations)):
            is_possible = Way.NULL in other or not other & _NEED_NULL
            key = other, positions or other == recipe
            if is_possible and (key[1] or not other & _NEED_POSITIONS) and key not in self.tried:
                yield from [key] * (len(other & _SLIPS) <= _MOST_SLIPS)

    def _simplest(self, found: Attempt) -> Steps[Attempt]:
        """Drops whatever the table can do without."""
        for each in self._variations[::-1]:
            if each in found.recipe:
                simpler = yield from self._try(found.recipe - {each}, found.has_positions)
                found = found if simpler.distance else simpler
        return found

    def _try(self, recipe: Recipe, positions: bool) -> Steps[Attempt]:
        if (recipe, positions) not in self.tried:
            run, entries = self._comparison.run(recipe)
            best = self.tried.get((recipe, False)) or (yield from self._follow(run, entries, None, False))
            if positions:
                # IBM 2 goes further than IBM 1, so it started no later than where that comes nearest.
                latest, best = best.iteration + self._patience, Attempt(recipe, 0)
                for step in _starts(run, latest):
                    attempt = yield from self._follow(run, entries, step, True)
                    if not (best := min(best, attempt, key=_distance)).distance:
                        break
            self.tried[recipe, positions] = best
        return self.tried[recipe, positions]

    def _follow(self, run: Run, entries: Int64, warm_up: Step | None, positions: bool) -> Steps[Attempt]:
        """Iterates for as long as that comes nearer to the table."""
        best = Attempt(run.recipe, (warm_up.number if warm_up else 0) if positions else None)
        gained = 0
        for step in islice(run.em(warm_up, positions), MOST_ITERATIONS):
            self._spent += 1
            yield Progress("Checking the table", min(self._spent / self._budget, 1))
            distance = float(self._comparison.excess(step.t, entries, run.recipe).sum())
            # On the way to the table, iteration n closes about an nth of the gap, or more.
            gained = step.number if distance <= best.distance * (1 - 0.1 / step.number) else gained
            if distance < best.distance:
                best = replace(best, iteration=step.number, distance=distance)
            best = best if distance else replace(best, last=step.number)
            if step.number >= gained + self._patience:
                break
        return best


def _rarity(recipe: Recipe, positions: bool) -> int:
    """Puts the right ways first, and then the slips that need the fewest other things to be supposed."""
    return len(recipe - {Way.NULL}) + positions if recipe & _SLIPS else 0


def _starts(run: Run, latest: int) -> Iterator[Step | None]:
    """Yields the starts of IBM 2: none, and IBM 1's usual iterations."""
    yield None
    yield from (step for step in islice(run.em(), min(latest, WARM_UPS[-1])) if step.number in WARM_UPS)


def _slips(attempt: Attempt) -> list[str]:
    return [slip.value for slip in Slip if slip in attempt.recipe]


def _hint(comparison: Comparison, nearest: Attempt) -> str:
    if unknown := comparison.unknown:
        lacked = f"{len(unknown):,} of its words, such as “{unknown[0]}”"
        return f"The corpus lacks {lacked}. Split at spaces only."
    if np.ptp(comparison.t) == 0:
        return "All its values are the same, as if t were never updated."
    _, entries, step = _replay(comparison, nearest)
    if (differing := np.count_nonzero(comparison.excess(step.t, entries, nearest.recipe))) < len(entries) / 4:
        return f"It differs from that in only {differing:,} of its {len(entries):,} rows."
    return "Check that your program reads this very corpus, and starts from a uniform t and not a random one."


def _working(comparison: Comparison, found: Attempt) -> list[tuple[str, ...]]:
    """Works out the row that differs most: as the model does, and beside that as the slips do."""
    right = found.recipe - _SLIPS
    recipes = dict.fromkeys((right, found.recipe))
    (run, entries, step), *slipped = (_replay(comparison, replace(found, recipe=each)) for each in recipes)
    excess = comparison.excess(step.t, entries, right)
    row = int(np.argmax(excess * (entries >= 0) if excess[entries >= 0].any() else excess))
    source, target = (text.words(row)[0] or "NULL" for text in comparison.words)
    ours = _sums(run, int(entries[row]), step)
    theirs = next((_sums(run, int(entries[row]), step) for run, entries, step in slipped), [""] * 3)
    if Slip.STALE in found.recipe or not slipped:
        theirs[-1] = f"{comparison.t[row]:.6g}"
    names = "Its first share", "Its count, from all its shares", "t = count ÷ total"
    title = f"t({target} | {source}), iteration {found.iteration}"
    return [(title, f"IBM {1 + found.has_positions}", "Yours"), *zip(names, ours, theirs, strict=True)]


def _replay(comparison: Comparison, attempt: Attempt) -> tuple[Run, Int64, Step]:
    run, entries = comparison.run(attempt.recipe)
    start = next(islice(run.em(), attempt.warm_up - 1, None)) if attempt.warm_up else None
    return run, entries, next(islice(run.em(start, attempt.has_positions), attempt.iteration - 1, None))


def _sums(run: Run, entry: int, step: Step) -> list[str]:
    if not len(cells := np.flatnonzero(run.entries == entry)):
        return ["The words never meet", "0", "0"]
    first, count = cells[0], step.counts[entry]
    share = f"{step.weights[first]:.4g} ÷ {step.normalisers[first]:.4g} = {step.shares[first]:.4g}"
    terms = [f"{each:.4g}" for each in step.shares[cells[:_TERMS]]] + ["…"] * (len(cells) > _TERMS)
    terms += ["the old count"] * (Slip.KEPT_COUNTS in run.recipe)
    return [
        f"{share}, in pair {run.pair_of(first) + 1:,}",
        f"{' + '.join(terms)} = " * (len(terms) > 1) + f"{count:.4g}",
        f"{count:.4g} ÷ {step.totals[entry]:.4g} = {step.t[entry]:.6g}",
    ]
