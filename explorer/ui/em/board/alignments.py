"""Every alignment of a short pair is listed, beside the counts that they add up to and the shortcut's."""

from collections.abc import Sequence
from functools import partial
from math import ceil, log10
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from explorer.engine.alignment.models.em import Iteration
from explorer.engine.alignment.models.enumeration import AllAlignments, all_alignments
from explorer.engine.alignment.models.ibm3 import fertilities
from explorer.ui.em.board.choices import BoardChoices, BoardPage, BoardScene
from explorer.ui.em.board.classroom import BoardLink, BoardSetup, run_of
from explorer.ui.em.board.parts import Writer, added_up, share_sum, short, table, titled, writer
from explorer.ui.em.scene import half_steps
from explorer.ui.pictures import sketch
from explorer.ui.pictures.directions import isolated
from explorer.ui.pictures.sketch import LINE, Chalk, Mark, Sketch, above, beside, largest, line, width_of
from explorer.ui.session import Session
from explorer.ui.widgets.controls import Choice

_ALL_SHOWN, _LIKELIEST = 81, 24  # Of more alignments than the first, only so many are shown.
_WRITTEN_OUT = 16  # alignments, up to which each has its words and its factors
_SHORTCUT = "The shortcut gets the same counts without listing any."
_NO_SHORTCUT = "Fertilities are counted likewise. They tie the links together, so there is no shortcut."


class AlignmentsPage(BoardPage):
    name, title = "alignments", "All alignments"

    def __init__(self, session: Session, choices: BoardChoices) -> None:
        about = "The pair whose alignments are listed."
        pair = Choice("Board's pair", about, lambda n: choices.choose((str(n), 1, 0)))
        super().__init__(session, choices, pair)
        self._pair = pair

    def scene_call(self) -> partial[Any]:
        room = self.choices.setup.classroom
        names = {n: " / ".join(map(" ".join, room.pair(n))) for n in range(len(room.pairs))}
        self._pair.offer(names, self.choices.cell.pair)
        return self.step_through(half_steps(self.choices.setup.labels)[1::2], 1, _scene)


def _scene(setup: BoardSetup, iteration: int, cell: BoardLink) -> BoardScene:
    found = run_of(setup)[iteration]
    listed = all_alignments(found.e_steps[cell.pair].t, setup.null, found.e_steps[cell.pair].factors)
    caption = "A link's count is the sum of p(a | e, f) over the alignments a that have it. "
    caption += _SHORTCUT if found.before.model.has_shortcut else _NO_SHORTCUT
    return BoardScene(caption, partial(_sketch, setup, found, cell, listed))


def _sketch(setup: BoardSetup, found: Iteration, cell: BoardLink, listed: AllAlignments) -> Sketch:
    """The keys begin with "list", "summed", and "shortcut" or "fertility"."""
    room, null = setup.classroom, setup.null
    step, words, link = found.e_steps[cell.pair], room.pair(cell.pair), room.link_at(cell)
    count, model = len(listed.joint), found.before.model
    order = np.arange(count) if count <= _ALL_SHOWN else np.argsort(-listed.joint, kind="stable")
    shown = order[: count if count <= _ALL_SHOWN else _LIKELIEST].tolist()
    t, share = writer(step.t), writer(step.posterior, listed.posterior[shown])
    having = listed.functions[:, cell.j] == cell.i
    terms = [share(p) for p in listed.posterior[order[having[order]][:_LIKELIEST]].tolist()]

    summed = table("summed", words, listed.counts, null, share, "columns", [cell[1:]])
    about = line(f"{link}, in {having.sum():,} of them", "muted")
    working = above(about, line(added_up(terms, share(listed.counts[cell[1:]])), key="summed"))
    parts = [(titled("Summed over the list", True, summed), working)]
    if model.has_shortcut:
        shortcut = table("shortcut", words, step.posterior, null, share, "columns", [cell[1:]])
        about = line(link + ", from t alone" * (not model.weighs), "muted")
        working = above(about, line(share_sum(step, cell.i, cell.j, null, t, share), key="shortcut"))
        parts.append((titled("By the shortcut", True, shortcut), working))
    else:
        phi, phis = fertilities(listed.functions, len(words[0])), range(len(words[1]) + 1)
        counts = np.array([listed.posterior @ (phi == each) for each in phis]).T
        heads = words[0], [f"φ = {each}" for each in phis]
        fertile = table("fertility", heads, counts, null, writer(counts, decimals=2), "", widest="φ = 0")
        parts.append((titled("How many words each produces", True, fertile), Sketch()))
    tall = above(*(above(*each) for each in parts), gap=LINE / 2)
    lowered = Sketch(height=2 * LINE)
    wide = beside(*(beside(left, above(lowered, right), gap=LINE / 2) for left, right in parts))

    headings, rows, total = _rows(listed, words, null, shown, t, share)
    f, e = map(_quoted, words)
    some = f"{len(shown)} likeliest of the " * (len(shown) < count)
    title = line(f"The {some}{count:,} alignment{'s' * (count > 1)} a of f = {f} and e = {e}", bold=True)
    if count > _WRITTEN_OUT:
        names = [f"{j} is {isolated(short(word))}" for j, word in enumerate(["NULL", *words[0]])]
        positions = ", ".join(names[not null :])
        title = above(title, line(f"a gives each word of e a position in f: {positions}.", "muted"))

    def arrangements(blocks: int) -> list[Sketch]:
        numbers, length, marked = range(len(rows)), ceil(len(rows) / blocks), having[shown].tolist()
        parts = (_block(headings, rows, marked, numbers[n : n + length]) for n in numbers[::length])
        listing = above(title, beside(*parts, gap=LINE / 2), line(total, key="total"), gap=4)
        return [above(listing, wide, gap=LINE / 2, centred=True), beside(listing, tall)]

    most = 1 if count <= _WRITTEN_OUT else 6
    return largest(each for blocks in range(1, most + 1) for each in arrangements(blocks))


def _quoted(words: Sequence[str]) -> str:
    text = " ".join(map(short, words))
    return f"“{text}”" if text.isascii() else f"“\u2068{text}\u2069”"


def _rows(
    listed: AllAlignments,
    words: tuple[list[str], list[str]],
    null: bool,
    shown: list[int],
    t: Writer,
    posterior: Writer,
) -> tuple[list[str], list[list[str]], str]:
    is_full, names, produced = len(listed.joint) <= _WRITTEN_OUT, ["NULL", *map(short, words[0])], words[1]
    others = {name: each for name, each in listed.factors.items() if name != "NULL" or null}
    other = writer(*(each[shown] for each in others.values()), decimals=4 if len(others) == 1 else 3)
    # The smallest of them should have two figures, unless it is all but impossible.
    least = max(listed.joint.min(), listed.joint.max() / 100)
    decimals = max(ceil(-log10(least)) + 1, 4)
    sums = listed.joint.sum(keepdims=True)
    joint = writer(listed.joint[shown], sums, decimals=decimals, largest_denominator=999)
    rows = []
    for n, a in zip(shown, listed.functions[shown].tolist(), strict=True):
        factors = " × ".join([*(other(each[n]) for each in others.values()), *map(t, listed.t[n].tolist())])
        first = [*(names[j] for j in a), factors] if is_full else [" ".join(map(str, a))]
        rows.append([*first, "= " * is_full + joint(listed.joint[n]), posterior(listed.posterior[n])])
    factors = " × ".join([*others, *["t"] * len(produced)])
    headings = [*(f"a({isolated(short(word))})" for word in produced), factors] if is_full else ["a"]
    total = (
        f"The p(e, a | f) sum to p(e | f) = {joint(listed.joint.sum())}. Divided by that, they are the "
        f"p(a | e, f), which sum to {posterior(round(listed.posterior.sum(), 9))}."
    )
    return [*headings, "= " * is_full + "p(e, a | f)", "p(a | e, f)"], rows, total


def _block(headings: list[str], rows: list[list[str]], having: list[bool], shown: range) -> Sketch:
    marks, x, height = list[Mark](), 0.0, LINE * (len(shown) + 1)
    for column, heading in enumerate(headings):
        width = width_of(heading, *(row[column] for row in rows)) + LINE / 2
        marks.append(Chalk(QRectF(x, 0, width, LINE), heading, "muted"))
        for place, n in enumerate(shown, 1):
            rect, fill = QRectF(x, LINE * place, width, LINE), "selection" * having[n]
            marks.append(Chalk(rect, rows[n][column], bold=having[n], fill=fill, key=("list", n, column)))
        x += width
    return Sketch(x, height, [*marks, *(sketch.segment(0, y, x, y) for y in (LINE, height))])
