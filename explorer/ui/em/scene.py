"""The scene is everything that the EM view shows of one pair at one step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from explorer.engine.alignment.compiled.blocks import usable
from explorer.engine.alignment.explanation import Arithmetic, arithmetic
from explorer.engine.alignment.history import History
from explorer.engine.alignment.lexicon import estimate_for, probabilities_of, translations
from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.posteriors import Posteriors, posteriors
from explorer.engine.alignment.settings import AlignmentSettings, Direction
from explorer.engine.arrays import Float64
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.project.em import Histories
from explorer.project.state import Project
from explorer.ui.pictures.directions import direction_matrix, given_first
from explorer.ui.pictures.matrix import NULL, Marks, Matrix, Shape, sentences_of
from explorer.ui.pictures.numbers import brief, number

_BOARD_WORDS = 40  # A vocabulary this small is a classroom's: its whole table is shown, in fractions.
_TRANSLATIONS = 12
_VISIBLE, _VISIBLE_IN_CROWD, _CROWD = 0.02, 0.08, 12  # Marking less would bury the shares of a longer pair.


class HalfStep(int):
    """Half an iteration. Step 0 is the start, and iteration k is steps 2k − 1 and 2k."""

    @property
    def iteration(self) -> int:
        return (self + 1) // 2

    @property
    def is_expectation(self) -> bool:
        return self % 2 == 1

    @property
    def model(self) -> int:
        """Says which parameters are in force."""
        return self // 2


def step_labels(settings: AlignmentSettings) -> list[str]:
    return half_steps(map(settings.label, range(1, settings.total_iterations + 1)))


def half_steps(iterations: Iterable[str]) -> list[str]:
    return ["Start", *(f"{label}: {half}-step" for label in iterations for half in "EM")]


def settled_steps(fit: Float64) -> set[int]:
    """Finds the later half steps that leave the (models, directions) perplexity or likelihood as it was."""
    same = np.isclose(fit[2:], fit[1:-1], rtol=1e-7, atol=0).all(axis=1)
    return {2 * iteration - half for iteration in (np.flatnonzero(same) + 2).tolist() for half in (0, 1)}


@dataclass(frozen=True)
class Entry:
    words: tuple[str, str]  # the given and the produced one
    count: float | None  # None before the first E-step
    t: float


@dataclass(frozen=True, eq=False)
class EMScene:
    history: History
    perplexity: Float64  # (models, 2)
    pair: int
    step: HalfStep
    direction: Direction
    found: Posteriors  # under the parameters in force
    matrix: Matrix  # fractional counts in an E-step, and otherwise t
    cell: Cell
    word_ids: tuple[int, int]  # of the cell's source and target word, or NULL
    arithmetic: Arithmetic | None  # None at the start
    entries: list[Entry]

    @property
    def on_board(self) -> bool:
        return _is_on_board(self.found.model)

    def written(self, value: float) -> str:
        return number(value, digits=4, fractions=self.on_board)

    @property
    def words(self) -> tuple[str, str]:
        """Gives the cell's given and produced word, as the model sees them."""
        source, target = (_word(self.found.model, side, id_) for side, id_ in enumerate(self.word_ids))
        return given_first(self.direction, source, target)

    @property
    def languages(self) -> tuple[str, str]:
        return given_first(self.direction, self.matrix.source.language, self.matrix.target.language)

    @property
    def caption(self) -> str:
        (given, produced), settings = self.languages, self.history.settings
        if not self.step:
            guess = "by its frequency and spelling" if settings.back_off else "as likely as any other"
            return (
                "Start. Nothing is counted yet. So t, the probability of a translation, "
                f"takes each {produced} word {guess}."
            )
        if not self.step.is_expectation:
            return (
                f"M-step. Each {given} word's shares, added up over all pairs and divided by their total, "
                "become its new probabilities of translation, t."
            )
        kept = "Only what both directions agree on counts." if settings.agreement else "Its shares sum to 1."
        return f"E-step. Each {produced} word is shared among the {given} words that it may come from. {kept}"


def em_scene(
    histories: Histories,
    project: Project,
    settings: AlignmentSettings,
    pair: int,
    cell: Cell | None,
    step: HalfStep,
    direction: Direction,
) -> Steps[EMScene]:
    """Runs all of EM for a new pair, so that its other steps then come at once."""
    history, bitext = histories.of(project, settings), project.corpus.bitext
    if not usable(bitext.select(np.array([pair])))[0]:
        raise InputError(f"Pair {pair + 1:,} is left out, because one side is empty or too long.")
    models, perplexity = (yield from history.about(pair)), (yield from history.perplexity())

    def under(model: int) -> Posteriors:
        return posteriors(models[model], bitext, pair, history.constraint_on(pair))

    def matrix_of(found: Posteriors) -> Matrix:
        values, null = (found.counts, found.null) if step.is_expectation else (found.t, found.t_null)
        sentences, nulls = sentences_of(project.corpus, pair), null[direction] if settings.null else None
        return replace(direction_matrix(*sentences, direction, values[direction], nulls), shows_small=True)

    found = under(step.model)
    before = under(step.model - 1) if step.model else found
    matrix = replace(
        matrix := matrix_of(found),
        number=(lambda value: number(value, fractions=True)) if _is_on_board(found.model) else brief,
        marks=_changes(matrix_of(before), matrix, step.is_expectation),
        scale="Share" if step.is_expectation else "Probability t",
    )
    if cell is None or cell not in matrix:
        cell = (0, 0) if _is_on_board(found.model) else _best_learnt(under(len(models) - 1))
    source, target = (NULL if at == NULL else int(found.sentences[side][at]) for side, at in enumerate(cell))
    e_step, ids = found if step.is_expectation else before, (source, target)
    sums = arithmetic(e_step, models[step.iteration], cell, direction) if step else None
    entries = _entries(models, step, direction, *given_first(direction, *ids))
    return EMScene(history, perplexity, pair, step, direction, found, matrix, cell, ids, sums, entries)


def _changes(before: Matrix, after: Matrix, are_shares: bool) -> list[Marks]:
    """Marks the cells that differ from the last iteration's."""
    cells = [cell for cell in product(after.rows, after.columns) if cell in after]
    change = {cell: (after.value(cell) or 0) - (before.value(cell) or 0) for cell in cells}
    least = _VISIBLE_IN_CROWD if are_shares and len(cells) > _CROWD**2 else _VISIBLE
    raised, lowered = ([cell for cell in cells if sign * change[cell] > least] for sign in (1, -1))
    return [
        Marks("Raised", raised, Shape.RAISED, "gain"),
        Marks(f"Lowered, by over {brief(least)} in this iteration", lowered, Shape.LOWERED, "loss"),
    ]


def _best_learnt(last: Posteriors) -> Cell:
    """Finds the cell that ends surest, of those between two words that are not copies."""
    (source, target), (rows, columns) = last.model.words, last.sentences
    differ = (source.letters[rows, None] != target.letters[None, columns]).any(axis=2)
    i, j = np.unravel_index(np.argmax(last.combined * differ), differ.shape)
    return int(i), int(j)


def _entries(
    models: Sequence[Model], step: HalfStep, direction: Direction, word: int, produced: int
) -> list[Entry]:
    """Lists a word's likeliest translations and the selected one, or all of a classroom's table."""
    model, counted, entries = models[step.model], models[max(step.iteration, 1)], []
    listed = {word: [*dict([*translations(counted, direction, word, _TRANSLATIONS), (produced, 0)])]}
    if _is_on_board(model):
        everyone = [*range(len(model.vocabularies[direction])), *[NULL] * model.settings.null]
        listed = {n: sorted(dict(translations(models[1], direction, n, _BOARD_WORDS))) for n in everyone}
    for given, ids in listed.items():
        counts = estimate_for(counted, direction, given, np.array(ids, np.int32)).counts[-1].tolist()
        t = probabilities_of(model, direction, given, np.array(ids, np.int32)).tolist()
        for id_, count, p in zip(ids, counts, t, strict=True):
            words = _word(model, direction, given), _word(model, 1 - direction, id_)
            entries.append(Entry(words, count if step else None, p))
    return entries


def _is_on_board(model: Model) -> bool:
    return max(map(len, model.vocabularies)) <= _BOARD_WORDS


def _word(model: Model, side: int, id_: int) -> str:
    return "NULL" if id_ == NULL else model.vocabularies[side].words[id_]
