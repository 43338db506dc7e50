"""The sketches that several pages use: a table of numbers, a share's sum, and an alignment function."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from explorer.engine.alignment.models.ibm1 import EStep
from explorer.engine.arrays import Float64
from explorer.ui.pictures.numbers import simple_fraction
from explorer.ui.pictures.sketch import LINE, Chalk, Mark, Sketch, Stroke, above, line, width_of
from explorer.ui.pictures.text import RIGHT

Writer = Callable[[float], str]

_PAD = 12
_MOST_TERMS = 4
_LONGEST_WORD = 24


def short(word: str) -> str:
    return word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD - 1] + "…"


def writer(*values: Float64, decimals: int = 4, largest_denominator: int = 99) -> Writer:
    """Writes fractions if all these values are simple ones, so that they can be added up by eye."""

    def fraction(value: float) -> str:
        return simple_fraction(value, largest_denominator, tolerance=1e-8)

    if all(fraction(value) for each in values for value in each.ravel().tolist()):
        return lambda value: fraction(value) or f"{value:.{decimals}f}"
    return lambda value: f"{value:.0f}" if value in (0, 1) else f"{value:.{decimals}f}"


def titled(title: str, is_current: bool, sketch: Sketch) -> Sketch:
    return above(line(title, "probability" if is_current else "muted", bold=True), sketch)


def table(
    name: str,
    words: tuple[Sequence[str], Sequence[str]],
    values: Float64,
    null: bool,
    number: Writer | None,
    sums: Literal["rows", "columns", ""],
    selected: Container[tuple[int, int]] = (),
    widest: str = "0.0000",
) -> Sketch:
    """Draws (given words + 1, produced words) values, whose keys are (name, i, j), with their sums.

    Without a `number`, the cells are still to be filled in.
    """
    labels, headings = ["NULL", *map(short, words[0])], [*map(short, words[1])]
    rows = [*range(1, len(labels)), *[0] * null]
    left, width = width_of(*(labels[i] for i in rows), "sum") + _PAD, width_of(widest) + _PAD
    edges = np.cumsum([left, *(max(width, width_of(word) + _PAD / 2) for word in headings), width]).tolist()

    def box(row: int, j: int) -> QRectF:
        """The labels are in column −1, and the headings in row −1."""
        across = (0, left - _PAD * 0.7) if j < 0 else (edges[j], edges[j + 1] - edges[j])
        return QRectF(across[0], LINE * (row + 1), across[1], LINE)

    ink, top, write = "ink" if number else "muted", max(values.max(), 1), number or (lambda value: "")
    marks: list[Mark] = [Chalk(box(-1, j), word, ink) for j, word in enumerate(headings)]
    for row, i in enumerate(rows):
        marks.append(Chalk(box(row, -1), labels[i], ink if i else "muted", RIGHT))
        for j, value in enumerate(values[i].tolist() if number else [0] * len(headings)):
            cell = Chalk(box(row, j), write(value), "ink" if value else "muted", key=(name, i, j))
            is_framed = bool(number) and (i, j) in selected
            marks.append(replace(cell, fill="probability", depth=value / top, framed=is_framed))
    totals = []
    if sums == "rows":
        marks.append(Chalk(box(-1, len(headings)), "sum", "muted"))
        totals = [(box(row, len(headings)), i, values[i].sum()) for row, i in enumerate(rows)]
    elif sums:
        marks.append(Chalk(box(len(rows), -1), "sum", "muted", RIGHT))
        totals = [(box(len(rows), j), j, value) for j, value in enumerate(values.sum(axis=0))]
    marks += [Chalk(at, write(round(total, 9)), bold=True, key=(name, "sum", n)) for at, n, total in totals]
    return Sketch(edges[-1 if sums == "rows" else -2], LINE * (len(rows) + 1 + (sums == "columns")), marks)


def added_up(terms: list[str], total: str) -> str:
    shown = terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 1], "…"]
    return f"{' + '.join(shown)} = {total}" if len(terms) > 1 else total


def share_sum(step: EStep, i: int, j: int, null: bool, t: Writer, share: Writer) -> str:
    """Writes out one share of an E-step by the shortcut."""
    rivals, weights = [*range(1, len(step.t)), *[0] * null], step.weight[:, j]
    weight, is_weighted = writer(weights), (weights != 1).any()

    def term(row: int) -> str:
        return t(step.t[row, j]) + f" × {weight(weights[row])}" * bool(is_weighted)

    is_brief = len(rivals) * (1 + is_weighted) <= _MOST_TERMS
    below = f"({' + '.join(map(term, rivals))})" if is_brief and len(rivals) > 1 else t(step.normaliser[j])
    return f"{term(i)} ÷ {below} = {share(step.posterior[i, j])}"


def function(
    given: Sequence[str], produced: Sequence[str], a: Sequence[int], color: str, numbered: bool = False
) -> Sketch:
    """Draws an arrow from each produced word, below, to its partner, above. `a` counts from 1; 0 is NULL."""
    has_null, rise = numbered or 0 in a, LINE * (2.6 if numbered else 1.1)
    upper, lower = (dict(enumerate(map(short, words), 1)) for words in (given, produced))
    upper |= {0: "NULL"} if has_null else {}
    step = width_of(*upper.values(), *lower.values()) + _PAD * (1 + numbered)
    top, bottom = LINE * (1 + numbered), LINE * (1 + numbered) + rise

    def box(position: int, y: float) -> QRectF:
        return QRectF(step * (position - (not has_null)), y, step, LINE)

    marks: list[Mark] = []
    for words, y, y_number in ((upper, top - LINE, 0), (lower, bottom, bottom + LINE)):
        for position, word in words.items():
            ink = "ink" if words is lower or position in a else "muted"
            marks.append(Chalk(box(position, y), word, ink, fill="line" * numbered, depth=0.2))
            marks += [Chalk(box(position, y_number), str(position), "muted")] * numbered
    for i, j in enumerate(a, 1):
        apart = (i - np.mean([n for n, partner in enumerate(a, 1) if partner == j])) * _PAD
        start = QPointF(box(i, 0).center().x(), bottom - 3)
        end = QPointF(box(j, 0).center().x() + float(apart), top + 3)
        barbs = [end + QLineF.fromPolar(10, QLineF(end, start).angle() + turn).p2() for turn in (-23, 23)]
        ink = color if j else "muted"
        marks += [Stroke([start, end], ink, 2.2, dashed=not j), Stroke([barbs[0], end, barbs[1]], ink, 2.2)]
    return Sketch(step * (max(len(given), len(produced)) + has_null), bottom + LINE * (1 + numbered), marks)
