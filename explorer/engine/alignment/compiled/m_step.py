"""The M-step gathers the blocks' counts, and makes the next model of them."""

import operator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import PairBlock, over_blocks
from explorer.engine.alignment.compiled.count_table import CountTable, SomeRows, add_together, filled_rows
from explorer.engine.alignment.compiled.e_step import fractional_counts
from explorer.engine.alignment.compiled.ibm import CompiledIbm2
from explorer.engine.alignment.lexicon import estimate_of
from explorer.engine.alignment.model import COMPILED, DirectionCounts, Model
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.refinements.counts import LEAST_COUNT, LEAST_SHARE
from explorer.engine.alignment.settings import AlignmentSettings, Direction, Kind
from explorer.engine.alignment.words import LEVELS, Words
from explorer.engine.arrays import Float32, Float64, offsets_of
from explorer.engine.corpus.text import Bitext
from explorer.engine.steps import Progress, Steps

Counted = tuple[list[DirectionCounts], Float64]  # each direction's counts, and its log-likelihood
_MOST_WAITING = 4_000_000  # entries of the blocks' tables, before they are added together


class Sums(NamedTuple):
    """This is what blocks add up, besides the tables."""

    log_likelihoods: Float64  # (2,)
    distortions: Float32  # (2, …)
    forward_null: Float64  # (target words,)
    reverse_null: Float64  # (source words,)
    by_column: Float64  # (tables, target words) each table's totals

    def plus(self, other: "Sums | None") -> "Sums":
        return Sums._make(map(operator.add, self, other)) if other else self

    def column_totals(self, model: Model, table: int) -> list[Float32]:
        """Pools a table's totals of the target words into those of each level."""
        pooled = [np.bincount(ids, self.by_column[table]).astype(np.float32) for ids in model.words[1].levels]
        return [totals * (level == 0 or model.settings.back_off) for level, totals in enumerate(pooled)]

    def with_tables(self, model: Model, tables: list[list[CountTable]], by_row: list[Float32]) -> Counted:
        """Takes the tables of each direction, or of both under agreement, and the first's totals."""
        totals = tuple(by_row), tuple(self.column_totals(model, -1))
        null = self.forward_null.astype(np.float32), self.reverse_null.astype(np.float32)
        counts = [DirectionCounts(tuple(tables[-d]), totals[d], null[d], self.distortions[d]) for d in (0, 1)]
        return counts, self.log_likelihoods


def count_by_block(model: Model, blocks: list[PairBlock], threads: int | None) -> Steps[Counted]:
    """Runs the E-step, and adds up a table for each direction, or for both under agreement."""
    height, tables, by_row = len(model.words[0]), [], []
    found = over_blocks(partial(_count, model), blocks, threads)
    sums, waiting = next(found)
    for done, (more, parts) in enumerate(found, 2):
        sums = sums.plus(more)
        for own, part in zip(waiting, parts, strict=True):
            own += part
            # Rarely enough for linear time
            if sum(len(each.table) for each in own[1:]) > max(len(own[0].table) // 2, _MOST_WAITING):
                own.append(filled_rows(add_together(own, height), np.arange(height)))
        yield Progress("Counting", done / len(blocks))
    for n, own in enumerate(waiting):
        whole = SomeRows(np.arange(height), add_together(own, height))
        levels, totals = pool_and_prune(model, whole, sums.column_totals(model, n))
        tables.append([each.table for each in levels])
        by_row.append(totals)
    return sums.with_tables(model, tables, by_row[0])


def _count(model: Model, block: PairBlock) -> tuple[Sums, list[list[SomeRows]]]:
    least, width = LEAST_COUNT * (model.settings.pruning and MODELS[model.kind].is_sharp), len(model.words[1])
    distortions = np.zeros((2, *model.estimates[0].distortion.shape), np.float32)
    both, log_likelihoods = fractional_counts(model, block, distortions)
    tables = [block.grouped.add_up(each.cells, width, least) for each in both[: 2 - model.settings.agreement]]
    null = [np.bincount(block.sides[1 - d].ids, both[d].null, len(model.words[1 - d])) for d in Direction]
    by_column = np.array([np.bincount(table.columns, table.counts, width) for table in tables])
    parts = [[filled_rows(table, model.words[0].by_stem)] for table in tables]
    return Sums._make((log_likelihoods, distortions, *null, by_column)), parts


def pool_and_prune(
    model: Model, part: SomeRows, by_column: list[Float32]
) -> tuple[list[SomeRows], list[Float32]]:
    """Makes the rows of words, of stems and of roots, and their totals, from all the words of those roots."""
    (source, target), levels = model.words, [part]
    for level in range(1, LEVELS):
        rows, places = np.unique(source.parents[level - 1][part.rows], return_inverse=True)
        table = CountTable.with_room(len(rows), target.size(level))
        if model.settings.back_off:
            table = part.table.added_up(places, *table.shape, target.parents[level - 1])
        levels.append(part := SomeRows(rows.astype(np.int64), table))
    least = LEAST_SHARE * model.settings.pruning
    return levels, [each.table.prune(least, totals) for each, totals in zip(levels, by_column, strict=True)]


def count_densely(model: Model, bitext: Bitext) -> Counted:
    """Does `count_by_block` for the papers' IBM 1 or 2 in numpy, on all the pairs of one shape at a time."""
    found, log_likelihoods = [], np.zeros(2)
    for d, old in zip(Direction, model.estimates, strict=True):
        (given, produced), order = (bitext.source, bitext.target)[:: 1 - 2 * d], model.compiled(d)
        t = estimate_of(model, d, model.words[d].levels[0], model.words[1 - d].levels[0]).t
        counts, positions = np.zeros_like(t), np.zeros_like(old.distortion)
        for n, m in set(zip(given.lengths.tolist(), produced.lengths.tolist(), strict=True)):
            pairs = np.flatnonzero((given.lengths == n) & (produced.lengths == m))
            rows = np.insert(given.select(pairs).ids.reshape(-1, n, 1) + 1, 0, 0, axis=1)
            cells = rows, produced.select(pairs).ids.reshape(-1, 1, m)
            a = order.plain(n, m).e_step(np.ones((n + 1, m)), rows[0, 1:, 0] - 1).weight
            joint = t[cells] * a / a[not model.settings.null :].sum(axis=0)  # (pairs, n + 1, m)
            np.add.at(counts, cells, shares := joint / joint.sum(axis=1, keepdims=True))
            log_likelihoods[d] += np.log(joint.sum(axis=1)).sum()
            if isinstance(order, CompiledIbm2):
                np.add.at(positions, order.places(n, m), shares.sum(axis=0))
        dense = (counts[1:].T if d else counts[1:]).astype(np.float32)
        offsets, columns = offsets_of(np.count_nonzero(dense, axis=1)), dense.nonzero()[1].astype(np.int32)
        tables = CountTable(offsets, columns, dense[dense > 0], dense.shape[1]), *old.tables[1:]
        totals = dense.sum(axis=1 - d), *old.totals[1:]
        found.append(DirectionCounts(tables, totals, counts[0].astype(np.float32), positions))
    return found, log_likelihoods


def first_model(settings: AlignmentSettings, words: tuple[Words, Words]) -> Model:
    """Makes the model of no counts, in which every word translates alike."""
    tables = tuple(CountTable.with_room(words[0].size(n), words[1].size(n)) for n in range(LEVELS))
    counts = []
    for d in Direction:
        totals = tuple(np.zeros(table.shape[d], np.float32) for table in tables)
        null, distortion = np.zeros(len(words[1 - d]), np.float32), np.zeros((0, 0), np.float32)
        counts.append(DirectionCounts(tables, totals, null, distortion))
    return Model(settings, settings.kind(0), words, (counts[0], counts[1]))


def maximise(model: Model, counts: list[DirectionCounts], kind: Kind, longest: int) -> Model:
    """Makes the model for an E-step of this `kind`. `longest` is the length of the longest sentence."""
    if kind != model.kind:  # A later model starts with no counts of its own.
        counts = [replace(each, distortion=np.zeros(COMPILED[kind].shape(longest), "f4")) for each in counts]
    orders = (COMPILED[kind](counts[d].distortion, model.mixtures[d]) for d in Direction)
    forward, reverse = (replace(counts[d], distortion=order.maximised()) for d, order in enumerate(orders))
    return Model(model.settings, kind, model.words, (forward, reverse), MODELS[model.kind].is_sharp)
