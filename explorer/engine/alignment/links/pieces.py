"""Turns links between words into links between the pieces that spaces separate, as fast_align counts them."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.alignment.links.terms import PART_OF_TAG
from explorer.engine.arrays import Bool, Int32, Int64, offsets_of
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class PiecedSide:
    """A side's words, found inside each of its pieces."""

    words: Side
    pieces: Int32  # (tokens,) the position of each token's piece
    is_word: Bool  # (tokens,) not punctuation
    is_attached: Bool  # (tokens,) punctuation in a piece that has a word

    @staticmethod
    def of(side: Side, tokenized: bool) -> "PiecedSide":
        """Splits each distinct piece of a side that was cut at spaces, unless its pieces are tokens."""
        tokenizer, pieces = replace(side.tokenizer, tokenized=tokenized), side.tokens
        parts = Text.of(_split(piece, tokenizer) for piece in pieces.vocabulary.words)
        is_word = np.array([kind_of(w) is not TokenKind.PUNCTUATION for w in parts.vocabulary.words], bool)
        has_word = np.diff(offsets_of(is_word[parts.ids])[parts.offsets]) > 0
        found = parts.select(pieces.ids)  # a row for each piece of the text
        positions = np.arange(len(pieces.ids)) - pieces.offsets[:-1].repeat(pieces.lengths)
        return PiecedSide(
            Side(tokenizer, side.lines, Text(parts.vocabulary, found.ids, found.offsets[pieces.offsets])),
            positions.astype(np.int32).repeat(found.lengths),
            is_word[found.ids],
            has_word[pieces.ids].repeat(found.lengths) & ~is_word[found.ids],
        )

    def heads(self, pair: int, piece: int) -> list[int]:
        """Finds the positions of a piece's tokens, but for punctuation that is attached to a word."""
        tokens = slice(*self.words.tokens.offsets[pair : pair + 2])
        return np.flatnonzero((self.pieces[tokens] == piece) & ~self.is_attached[tokens]).tolist()

    def attached(self, pair: int) -> list[int]:
        return np.flatnonzero(self.is_attached[slice(*self.words.tokens.offsets[pair : pair + 2])]).tolist()


@dataclass(frozen=True, eq=False)
class PiecedCorpus:
    source: PiecedSide
    target: PiecedSide

    @property
    def words(self) -> Corpus:
        return Corpus("", self.source.words, self.target.words)

    def links(self, links: Links) -> Links:
        """Links two pieces if any of their words are linked."""
        return self._projected(links, np.arange(len(links.cells)))[0]

    def alignment(self, alignment: Alignment) -> Alignment:
        """Gives each two pieces the probability of the likeliest link between their words."""
        falling = np.argsort(-alignment.probabilities, kind="stable")
        candidates, chosen = self._projected(alignment.candidates, falling)
        return replace(alignment, candidates=candidates, probabilities=alignment.probabilities[chosen])

    def correction(self, of_pieces: Correction) -> Correction:
        """Turns right links between pieces into links between their words, sure where each piece has one."""
        pair, sure, possible = of_pieces.pair, list[Cell](), list[Cell]()
        for cell in of_pieces.sure + of_pieces.possible:
            cells = list(product(self.source.heads(pair, cell[0]), self.target.heads(pair, cell[1])))
            (sure if len(cells) == 1 and cell in of_pieces.sure else possible).extend(cells)
        # Links between pieces cannot say where punctuation belongs.
        possible += product(self.source.attached(pair), self.target.attached(pair))
        return Correction(pair, tuple(sure), tuple(possible))

    def _projected(self, links: Links, order: Int64) -> tuple[Links, Int64]:
        """Also gives the link behind each new one: of several, the first in this order."""
        pairs, source, target = links.pairs[order], self.source, self.target
        i, j = links.tokens(0, source.words.tokens)[order], links.tokens(1, target.words.tokens)[order]
        # Their full stops do not make the last words of two sentences translate each other.
        is_apart = ~(source.is_word[i] | source.is_attached[i]) | ~(target.is_word[j] | target.is_attached[j])
        kept = np.flatnonzero((source.is_word[i] & target.is_word[j]) | is_apart)
        cells = np.column_stack((source.pieces[i[kept]], target.pieces[j[kept]])).astype(np.int64)
        _, first = np.unique(pairs[kept] << 32 | cells[:, 0] << 16 | cells[:, 1], return_index=True)
        offsets = offsets_of(np.bincount(pairs[kept[first]], minlength=len(links)))
        return Links(cells[first].astype(np.int16), offsets), order[kept[first]]


def _split(piece: str, tokenizer: Tokenizer) -> list[str]:
    parts = [piece] if piece.isalpha() or tokenizer.tokenized else PART_OF_TAG.split(piece)
    return [token for n, part in enumerate(parts) for token in ([part] if n % 2 else tokenizer.split(part))]
