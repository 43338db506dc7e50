"""A parallel corpus: the lines as the user gave them, their tokens, and the words that the models see."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Int64, offsets_of
from explorer.engine.corpus.compiled.numbering import split_at_spaces
from explorer.engine.corpus.text import Bitext, Text, Vocabulary
from explorer.engine.corpus.tokenizer import Span, Tokenizer, spans_of
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps, as_part

_LINES_A_STEP = 5000


@dataclass(frozen=True, eq=False)
class Side:
    tokenizer: Tokenizer
    lines: list[str]
    tokens: Text  # as written

    @cached_property
    def words(self) -> Text:
        """The tokens with their case folded."""
        return self.tokens.mapped(self.tokenizer.fold)

    @cached_property
    def classes(self) -> Text:
        """The words, with each carried token as its class."""
        return self.tokens.mapped(self.tokenizer.classed)

    def spans(self, row: int) -> list[Span]:
        """Gives where each token of a line stands in it."""
        return spans_of(self.tokens.words(row), self.lines[row])

    def select(self, rows: Int64) -> "Side":
        """Selects rows with a vocabulary of their own, so that training never sees the others' words."""
        tokens = self.tokens.select(rows)
        is_used = tokens.frequencies > 0
        vocabulary = Vocabulary(tokens.vocabulary.decode(np.flatnonzero(is_used)))
        ids = (np.cumsum(is_used, dtype=np.int32) - 1)[tokens.ids]
        return Side(self.tokenizer, [self.lines[n] for n in rows], Text(vocabulary, ids, tokens.offsets))

    def retyped(self, lines: Mapping[int, str]) -> "Side":
        """Gives some rows new text. A word that no line has any more leaves the vocabulary."""
        new, rows = _split(list(lines.values()), self.tokenizer), np.arange(len(self.tokens))
        rows[list(lines)] = len(rows) + np.arange(len(lines))
        both = Text(
            Vocabulary(self.tokens.vocabulary.words + new.vocabulary.words),
            np.concatenate((self.tokens.ids, new.ids + len(self.tokens.vocabulary))),
            offsets_of(np.concatenate((self.tokens.lengths, new.lengths))),
        ).select(rows)
        used, first = np.unique(both.ids, return_index=True)
        used = used[first.argsort()]  # in order of appearance, as if the corpus had been read so
        words, renumbered = Text.of([both.vocabulary.decode(used)]), np.zeros(len(both.vocabulary), np.int32)
        renumbered[used] = words.ids
        tokens = Text(words.vocabulary, renumbered[both.ids], both.offsets)
        return Side(self.tokenizer, [lines.get(n, line) for n, line in enumerate(self.lines)], tokens)

    @property
    def language(self) -> str:
        return self.tokenizer.language


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    source: Side
    target: Side

    def __len__(self) -> int:
        return len(self.source.tokens)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.source, self.target

    @property
    def languages(self) -> tuple[str, str]:
        return self.source.language, self.target.language

    @property
    def lengths(self) -> Int64:
        """(2, pairs) the number of tokens in each side."""
        return np.stack([side.tokens.lengths for side in self.sides])

    def lines(self, pair: int) -> tuple[str, str]:
        return self.source.lines[pair], self.target.lines[pair]

    def retyped(self, lines: Mapping[int, tuple[str, str]]) -> "Corpus":
        """Gives some pairs new text."""
        sides = (side.retyped({row: lines[row][n] for row in lines}) for n, side in enumerate(self.sides))
        return Corpus(self.name, *sides)

    def folded(self) -> "Corpus":
        """Keeps only what the aligner sees, which is a quarter of the memory: no lines, and no case."""
        return Corpus(self.name, *(Side(side.tokenizer, [], side.words) for side in self.sides))

    @cached_property
    def bitext(self) -> Bitext:
        """What the aligner sees. It needs the numbers themselves, to tell which is which."""
        return Bitext(self.source.words, self.target.words)

    @cached_property
    def classes(self) -> Bitext:
        """What the translation models see, so that what they learn of one number holds for all."""
        return Bitext(self.source.classes, self.target.classes)


def tokenize_side(lines: list[str], tokenizer: Tokenizer) -> Steps[Side]:
    index: dict[str, int] = {}
    ids, lengths = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
    step = _LINES_A_STEP * (10 if tokenizer.tokenized else 1)
    for start in range(0, len(lines), step):
        yield Progress("Tokenising", start / len(lines))
        part = _split(lines[start : start + step], tokenizer)
        renumbered = [index.setdefault(word, len(index)) for word in part.vocabulary.words]
        ids.append(np.array(renumbered, np.int32)[part.ids])
        lengths.append(part.lengths)
    tokens = Text(Vocabulary(list(index)), np.concatenate(ids), offsets_of(np.concatenate(lengths)))
    return Side(tokenizer, lines, tokens)


def _split(lines: list[str], tokenizer: Tokenizer) -> Text:
    return split_at_spaces(lines) if tokenizer.tokenized else Text.of(map(tokenizer.split, lines))


def tokenize_corpus(
    source: list[str],
    target: list[str],
    languages: tuple[str, str] = ("", ""),
    tokenized: bool = False,
    name: str = "",
) -> Steps[Corpus]:
    if len(source) != len(target):
        raise InputError(f"The source has {len(source):,} sentences and the target has {len(target):,}.")
    sides = []
    for half, (lines, language) in enumerate(zip((source, target), languages, strict=True)):
        steps = tokenize_side(lines, Tokenizer(language, tokenized))
        sides.append((yield from as_part(steps, "Tokenising", half / 2, (half + 1) / 2)))
    return Corpus(name, *sides)
