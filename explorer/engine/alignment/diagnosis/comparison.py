"""Someone's table is read against a corpus: how it splits words, which column is which, and what is NULL."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.alignment.diagnosis.variations import NULL_WORD, Recipe, Run, Slip
from explorer.engine.arrays import Float64, Int64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.errors import InputError

MOST_CELLS = 12_000_000  # which take about 2 GB
_NULL = re.compile(r"[\W_]*(null?|none|nil|eps(ilon)?|ε|∅|empty|[ef]?_?0|-1)?[\W_]*(word|token)?[\W_]*", re.I)
_RELATIVE, _ABSOLUTE = 1e-4, 2e-12  # differences that single precision, or a floor under t, explains


@dataclass(frozen=True, eq=False)
class TTable:
    """Each row has a source word, a target word and t(target | source)."""

    words: tuple[Text, Text]  # one word to a sentence
    t: Float64  # (rows,)
    rounding: Float64  # (rows,) by how much each may differ from the number that was printed


class Comparison:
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
