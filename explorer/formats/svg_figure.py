"""An alignment matrix as SVG, for the command line, which has no Qt to draw with."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from explorer.engine.alignment.links.links import Cell
from explorer.engine.arrays import Float32
from explorer.formats.xml import xml_text

_CELL, _TYPE, _GAP = 28, 14, 8  # in pixels


def figure_lines(
    source: Sequence[str], target: Sequence[str], links: Sequence[Cell], probabilities: Float32 | None = None
) -> Iterator[str]:
    """Draws a pair with a row for each source word. `probabilities`, (source, target), shade the cells."""
    slanted = round(0.71 * _widest(target))  # how far a label at 45° reaches, up and to the right
    left, top = _widest(source) + 2 * _GAP, slanted + 3 * _GAP
    width, height = left + _CELL * len(target) + slanted + _GAP, top + _CELL * len(source) + _GAP
    shades = np.zeros((len(source), len(target))) if probabilities is None else probabilities
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{_TYPE}" fill="#1b2330">'
    )
    yield f'<rect width="{width}" height="{height}" fill="#fff"/>'
    for i, word in enumerate(source):
        y = top + _CELL * i + _CELL // 2 + _TYPE // 3
        yield f'<text x="{left - _GAP}" y="{y}" text-anchor="end">{xml_text(word)}</text>'
    for j, word in enumerate(target):
        place = f"translate({left + _CELL * j + _CELL // 2} {top - _GAP}) rotate(-45)"
        yield f'<text transform="{place}">{xml_text(word)}</text>'
    for i, j in product(range(len(source)), range(len(target))):
        yield (
            f'<rect x="{left + _CELL * j}" y="{top + _CELL * i}" width="{_CELL}" height="{_CELL}" '
            f'fill="#0072b2" fill-opacity="{shades[i, j]:.2f}" stroke="#d9dde3"/>'
        )
    for i, j in links:
        centre = f'cx="{left + _CELL * j + _CELL // 2}" cy="{top + _CELL * i + _CELL // 2}"'
        yield f'<circle {centre} r="5.5" stroke="#fff" stroke-width="1.5"/>'
    yield "</svg>"


def _widest(words: Sequence[str]) -> int:
    """Estimates the widest word's width generously, since the viewer chooses the font."""
    ems = (
        sum(1.0 if c.isupper() or unicodedata.east_asian_width(c) in "WF" else 0.65 for c in w) for w in words
    )
    return round(_TYPE * max(ems, default=0))
