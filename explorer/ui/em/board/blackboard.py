"""The blackboard shows all the pairs and the whole table t, through both halves of an iteration."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np

from explorer.engine.alignment.models.em import Iteration
from explorer.engine.arrays import Float64
from explorer.ui.em.board.choices import BoardPage, BoardScene
from explorer.ui.em.board.classroom import BoardLink, BoardSetup, run_of
from explorer.ui.em.board.parts import Writer, added_up, share_sum, table, titled, writer
from explorer.ui.em.scene import HalfStep, half_steps, settled_steps
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.sketch import LINE, Sketch, above, beside, largest, line

_WORKING = 10 * LINE  # the width of a usual sum
_NARROW = 4  # produced words, up to which there is room for four decimals
_TIED = "fertility ties the links together, so a link's share is summed over every alignment"


class BlackboardPage(BoardPage):
    name, title = "blackboard", "Blackboard"

    def scene_call(self) -> partial[Any]:
        return self.step_through(half_steps(self.choices.setup.labels), 1, _scene)

    def keys_of(self, term: str) -> list[Hashable]:
        cell, room, null = self.choices.cell, self.choices.setup.classroom, self.choices.setup.null
        ids, cells = room.ids_at(cell), room.cells(null)
        rivals = [each for each in cells if (each.pair, each.j) == (cell.pair, cell.j)]
        keys: dict[str, list[Hashable]] = {
            "t": [("t", *ids)],
            "rivals": [("t", *room.ids_at(each)) for each in rivals],
            "share": [(str(cell.pair), cell.i, cell.j), "share"],
            "shares": [(str(each.pair), each.i, each.j) for each in cells if room.ids_at(each) == ids],
            "count": [("counts", *ids), "count"],
            "total": [("counts", "sum", ids[0])],
            "new t": [("new t", *ids), "new t"],
        }
        return keys.get(term, [term])


def _scene(setup: BoardSetup, position: int, cell: BoardLink) -> BoardScene:
    run, step, (given, produced) = run_of(setup), HalfStep(position), setup.classroom.languages
    found = run[max(step.iteration - 1, 0)]
    model = found.before.model
    if not position:
        caption = f"Nothing is counted yet. EM starts from {setup.start} probabilities t."
    elif step.is_expectation:
        how = f"each {produced} word is shared among the {given} words in proportion to t"
        how += f" times the weight of {model.weighs}" * bool(model.weighs)
        how = how if model.has_shortcut else _TIED
        caption = f"In each pair, {how}. The shares of all pairs add up to counts."
    else:
        also = f" The {model.learns} probabilities are counted likewise." * bool(model.weighs)
        caption = f"Each {given} word's counts, divided by their total, are the new t.{also}"
    settled = settled_steps(np.array([[each.log_likelihood] for each in run]))
    return BoardScene(caption, partial(_sketch, setup, found, step, cell), settled)


def _sketch(setup: BoardSetup, found: Iteration, step: HalfStep, cell: BoardLink) -> Sketch:
    """A pair's table is named by its number, and the others are "t", "counts", "new t" and "own"."""
    model, room, null = found.before.model, setup.classroom, setup.null
    (given, produced), words = room.languages, (room.words[0], room.words[1])
    counted, divided = step > 0, step > 0 and not step.is_expectation
    decimals = 4 if len(words[1]) <= _NARROW else 2
    widest = f"{0:.{decimals}f}"
    t, new_t = (writer(model.t, decimals=decimals) for model in (found.before, found.after))
    count = writer(*found.shares, found.counts, found.counts.sum(axis=1), decimals=decimals)
    ids = room.ids_at(cell)
    meetings = [each for each in room.cells(null) if room.ids_at(each) == ids]
    places = [[each[1:] for each in meetings if each.pair == n] for n in range(len(found.shares))]

    def whole(name: str, values: Float64, write: Writer | None) -> Sketch:
        return table(name, words, values, null, write, "rows", [ids], widest)

    filled = count if counted else None
    old = titled(f"1. t({produced} | {given})", not counted, whole("t", found.before.t, t))
    pairs = [
        table(str(n), room.pair(n), shares, null, filled, "columns", places[n], widest)
        for n, shares in enumerate(found.shares)
    ]
    counts = titled("3. Add up the shares", step.is_expectation, whole("counts", found.counts, filled))
    new = whole("new t", found.after.t, new_t if divided else None)
    new = titled("4. M-step: divide by the sum", divided, new)

    e_step, link, both = found.e_steps[cell.pair], room.link_at(cell), found.counts[ids]
    if model.has_shortcut:
        about, share = "its share in", share_sum(e_step, cell.i, cell.j, null, t, count)
    else:
        about, part, total = "its alignments ÷ all those of", e_step.posterior[cell[1:]], e_step.normaliser[0]
        share = f"{number(part * total)} ÷ {number(total)} = {count(part)}"
    added = added_up([count(found.shares[pair][i, j]) for pair, i, j in meetings], count(both))
    ratio = f"{count(both)} ÷ {count(found.counts[ids[0]].sum())} = {new_t(found.after.t[ids])}"
    columns = [
        above(line(f"{link}: {about} pair {cell.pair + 1}", "muted"), line(share * counted, key="share")),
        above(line("its count in all pairs", "muted"), line(added * counted, key="count")),
        above(line("its new t", "muted"), line(ratio * divided, key="new t")),
    ]
    for each in columns:  # The same room at every step, so that little moves.
        each.width = max(each.width, _WORKING)
    after = sum(found.after.e_step(*pair).log_likelihood for pair in room.pairs)
    fit = number(found.log_likelihood, 3) + f" → {number(after, 3)}" * divided
    likelihood = titled("Log-likelihood", False, line(fit, key="fit"))
    likelihood.width = line("−00.000 → −00.000").width
    if own := (found.after.model if divided else model).table(room.pairs[cell.pair][0], len(e_step.t[0])):
        names, values = room.pair(cell.pair), np.insert(own.values, 0, 0, axis=0)  # It has no row for NULL.
        heads = names[0] if len(own.values) == len(names[0]) else ["any"], own.columns or names[1]
        drawn = table("own", heads, values, False, writer(values, decimals=2), "", widest="0.00")
        likelihood = above(titled(own.title, divided, drawn), likelihood, gap=4)

    def arranged(across: int) -> Sketch:
        rows = [beside(*pairs[n : n + across], gap=LINE) for n in range(0, len(pairs), across)]
        shared = titled("2. E-step: share out each word", step.is_expectation, above(*rows, gap=LINE / 3))
        return above(beside(old, shared), beside(counts, new, likelihood), beside(*columns), gap=LINE / 2)

    return largest(map(arranged, range(len(pairs), 0, -1)))
