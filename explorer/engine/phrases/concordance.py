"""A concordance lists the sentence pairs that hold a phrase, by the translation that the links give it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Int64, ranges
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.search import find_phrase, find_typed
from explorer.engine.corpus.text import Text
from explorer.engine.phrases.confident import is_word

_LONGEST_FILLING = 2  # unlinked words that a translation takes in between its linked ones
_TRUSTED = 8  # of the commonest translations may replace rarer ones,
_RARER = 4  # if they are this many times as common


class Occurrence(NamedTuple):
    """A sentence pair, with some runs of words marked on each side."""

    pair: int
    source: tuple[range, ...]
    target: tuple[range, ...]


class Translation(NamedTuple):
    text: str  # as it is most often typed; one in two parts has … between them
    rows: list[int]  # of the concordance


@dataclass(frozen=True, eq=False)
class Concordance:
    corpus: Corpus
    side: int  # of the phrase: 0 for the source, 1 for the target
    pairs: Int64  # (rows,)
    phrases: Int64  # (rows, 2) start and stop in the sentence
    partners: Int64  # (rows, 4) starts and stops of the translation's two parts, which may be empty
    translations: list[Translation]  # commonest first; a phrase that has no link is in none

    def __len__(self) -> int:
        return len(self.pairs)

    def occurrence(self, row: int) -> Occurrence:
        marked = _runs(self.phrases[row]), _runs(self.partners[row])
        return Occurrence(int(self.pairs[row]), marked[self.side], marked[1 - self.side])

    def occurrences(self, translation: Translation | None = None) -> Iterator[Occurrence]:
        """Goes through those with one translation, or through all, in the order of the corpus."""
        return map(self.occurrence, translation.rows if translation else range(len(self)))


def concordance_of(
    corpus: Corpus, links: Links, typed: str, side: int | None = None, open_ended: bool = False
) -> Concordance:
    """Looks a word or phrase up on one side, or else on the side that has it more often.

    If `open_ended`, a last word that is not known stands for all the words that begin with it.
    """
    found = {n: find_typed(corpus.sides[n], typed, open_ended) for n in (0, 1) if side in (n, None)}
    side = max(found, key=lambda n: len(found[n]))
    own, other = corpus.sides[side], corpus.sides[1 - side]
    pairs = own.words.sentences_of(found[side][:, 0])
    phrases, before = found[side] - own.words.offsets[pairs, None], other.words.offsets[pairs, None]
    with_marks = not all(map(is_word, own.tokenizer.split(typed)))
    partners = _linked_words(links.select(pairs), side, phrases, other.words, before[:, 0], with_marks)
    _prefer_common(other.words, partners)
    spellings = _spellings(other.tokens, partners)
    translations = []
    for rows in _by_translation(other.words, partners):
        usual = Counter(map(spellings.__getitem__, rows)).most_common(1)[0][0]
        row = next(row for row in rows if spellings[row] == usual)
        translations.append(Translation(_as_typed(other, pairs[row], partners[row] - before[row]), rows))
    return Concordance(corpus, side, pairs, phrases, partners - before, translations)


def _linked_words(
    links: Links, side: int, phrases: Int64, other: Text, before: Int64, with_marks: bool
) -> Int64:
    """Finds the (rows, 4) parts of `other` from each phrase's first partner to its last.

    `links` has a row for each phrase. The parts are split at the widest stretch that is none of the
    translation, as in "ne … pas". Punctuation counts only `with_marks`.
    """
    rows, here = links.pairs, links.cells[:, side]
    there = before[rows] + links.cells[:, 1 - side]
    linked_before = np.cumsum(np.bincount(there, minlength=len(other.ids)) > 0)
    inside = (phrases[rows, 0] <= here) & (here < phrases[rows, 1])
    rows, there = np.divmod(np.unique(rows[inside] << 32 | there[inside]), 1 << 32)
    if not with_marks:
        ids, numbers = np.unique(other.ids[there], return_inverse=True)
        kept = np.array(list(map(is_word, other.vocabulary.decode(ids))), np.bool_)[numbers]
        rows, there = rows[kept], there[kept]

    parts = before[:, None].repeat(4, axis=1)
    is_first, is_last = np.diff(rows, prepend=-1) != 0, np.diff(rows, append=-1) != 0
    parts[rows[is_first], 0], parts[rows[is_last], 1:] = there[is_first], there[is_last, None] + 1
    between = np.diff(there) - 1
    is_taken = np.diff(linked_before[there]) > 1  # A word between is linked to something else.
    gaps = np.flatnonzero(~is_last[:-1] & (is_taken | (between > _LONGEST_FILLING)))
    gaps = gaps[np.argsort(-between[gaps], kind="stable")]
    split, widest = np.unique(rows[gaps], return_index=True)
    parts[split, 1], parts[split, 2] = there[gaps[widest]] + 1, there[gaps[widest] + 1]
    return parts


def _prefer_common(text: Text, parts: Int64) -> None:
    """Replaces a rare translation by a common one that overlaps it in its sentence.

    A missing link leaves a fragment, and a stray one adds a word. The other occurrences show what is whole.
    """
    translations, counts = _by_translation(text, parts), np.zeros(len(parts), np.int64)
    for rows in translations:
        counts[rows] = len(rows)
    for rows in translations[:_TRUSTED]:
        start, stop, _, end = parts[rows[0]]
        if stop == end and counts[rows[0]] == len(rows):  # It is in one part, and was not replaced itself.
            starts = find_phrase(text, text.vocabulary.decode(text.ids[start:stop]))[1]
            rare = np.flatnonzero((counts > 0) & (counts * _RARER <= len(rows)))
            nearest = starts.searchsorted(parts[rare, 0] - (stop - start), "right")
            starts = np.append(starts, len(text.ids))[nearest]
            overlaps = starts < parts[rare, 3]
            parts[rare[overlaps]] = starts[overlaps, None] + (stop - start) * np.array([0, 1, 1, 1])
            counts[rare[overlaps]] = len(rows) + 1


def _by_translation(text: Text, parts: Int64) -> list[list[int]]:
    """Groups the rows that have a translation by its words, with the largest group first."""
    groups: dict[object, list[int]] = defaultdict(list)
    for row, spelling in enumerate(_spellings(text, parts)):
        if any(spelling):
            groups[spelling].append(row)
    return sorted(groups.values(), key=len, reverse=True)


def _spellings(text: Text, parts: Int64) -> list[tuple[bytes, bytes]]:
    """Gives the ids of each row's two parts as bytes, which are quick to cut and to compare."""
    positions, offsets = ranges(parts[:, ::2].ravel(), parts[:, 1::2].ravel())
    ids, cuts = text.ids[positions].tobytes(), (offsets * text.ids.itemsize).tolist()
    return [(ids[a:b], ids[b:c]) for a, b, c in zip(cuts[:-1:2], cuts[1::2], cuts[2::2], strict=True)]


def _as_typed(side: Side, pair: int, parts: Int64) -> str:
    line, spans = side.lines[pair], side.spans(pair)
    return " … ".join(line[spans[run[0]][0] : spans[run[-1]][1]] for run in _runs(parts))


def _runs(edges: Int64) -> tuple[range, ...]:
    return tuple(range(start, stop) for start, stop in edges.reshape(-1, 2).tolist() if stop > start)
