"""What a picture of a sentence pair shows. Source words are its rows, and target words its columns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from explorer.engine.alignment import settings
from explorer.engine.alignment.links import links
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import corpus_names, is_right_to_left

Cell = links.Cell
NULL = settings.NULL  # (NULL, j) is in the NULL row, and (i, NULL) in the NULL column
Values = NDArray[np.floating]
_FAINTEST = 0.07
_TURNED = dict(zip("()[]{}«»", ")(][}{»«", strict=True))


@dataclass(frozen=True)
class Sentence:
    words: Sequence[str]
    language: str = ""  # the name on its axis
    right_to_left: bool = False

    def word(self, position: int) -> str:
        return "NULL" if position == NULL else self.words[position]

    def label(self, position: int) -> str:
        """A bracket that is drawn alone must be turned by us, to face the right way."""
        word = self.word(position)
        return _TURNED.get(word, word) if self.right_to_left else word


def sentences_of(corpus: Corpus, pair: int) -> tuple[Sentence, Sentence]:
    source, target = (
        Sentence(side.tokens.words(pair), name, is_right_to_left(side.language, side.lines[pair]))
        for side, name in zip((corpus.source, corpus.target), corpus_names(corpus), strict=True)
    )
    return source, target


class Shape(Enum):
    # Glyphs. Several in one cell sit side by side.
    DOT = auto()
    RING = auto()
    EQUALS = auto()
    DIAMOND = auto()
    RIGHT = auto()
    DOWN = auto()
    CROSS = auto()
    PLUS = auto()  # a link that was added
    STRUCK = auto()  # one that was removed: its cell loses its shade
    # These keep to the edge of the cell.
    FRAME = auto()
    CORNER = auto()
    HOLLOW_CORNER = auto()
    RAISED = auto()
    LOWERED = auto()


@dataclass(frozen=True)
class Marks:
    name: str  # for the legend, which leaves out marks without one
    cells: Collection[Cell]
    shape: Shape
    color: str = "ink"  # a field of theme.Colors


@dataclass(frozen=True)
class Box:
    source: range
    target: range
    color: str = "probability"  # a field of theme.Colors
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Matrix:
    source: Sentence
    target: Sentence
    values: Values | None = None  # (source, target), from 0 to 1
    null_row: Values | None = None  # (target,)
    null_column: Values | None = None  # (source,)
    number: Callable[[float], str] | None = None  # writes a value, where cells have room
    marks: Sequence[Marks] = ()
    boxes: Sequence[Box] = ()
    cloud: Sequence[Box] = ()  # thin outlines under the boxes, of which there may be thousands
    scale: str = ""  # says in the legend what the shading stands for
    shows_small: bool = False  # The shading follows the square root, and only nought has none.

    def shade(self, value: float) -> float:
        """Says how deep a cell of this value is filled, from 0 to 1."""
        return _FAINTEST + (1 - _FAINTEST) * value**0.5 if self.shows_small and value > 0 else value

    @property
    def rows(self) -> list[int]:
        return [*range(len(self.source.words)), *([] if self.null_row is None else [NULL])]

    @property
    def columns(self) -> list[int]:
        """From left to right."""
        columns = [*range(len(self.target.words)), *([] if self.null_column is None else [NULL])]
        return columns[::-1] if self.target.right_to_left else columns

    def __contains__(self, cell: Cell) -> bool:
        i, j = cell
        in_rows = self.null_row is not None if i == NULL else 0 <= i < len(self.source.words)
        in_columns = self.null_column is not None if j == NULL else 0 <= j < len(self.target.words)
        return in_rows and in_columns and cell != (NULL, NULL)

    def value(self, cell: Cell) -> float | None:
        i, j = cell
        if i == NULL:
            return None if self.null_row is None else float(self.null_row[j])
        if j == NULL:
            return None if self.null_column is None else float(self.null_column[i])
        return None if self.values is None else float(self.values[i, j])
