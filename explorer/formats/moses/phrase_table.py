"""Moses's phrase table: source ||| target ||| scores ||| links ||| target, source and pair count."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Float32, Int32, Int64, UInt8, offsets_of
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.errors import InputError
from explorer.engine.kernels import kernel
from explorer.engine.parallel import in_parallel
from explorer.engine.phrases.compiled.inventory import dictionary_order, ranks_of
from explorer.engine.phrases.table import P_TARGET, SMALLEST_SCORE, GivenColumns, PhraseTable
from explorer.engine.phrases.tallies import Tallies
from explorer.engine.steps import Progress, Steps, drain
from explorer.formats.moses.escaping import escape, unescape
from explorer.formats.text import line_error, stream_blocks

MOST_ENTRIES = 50_000_000
LONGEST_PHRASE = 100

_PHRASE_PENALTY = 2.718  # the constant last score of older tables
_LINK = re.compile(r"(\d{1,9})-(\d{1,9})")
_SCORES, _COUNTS = (b"||| %g ", b"%g ", b"%g ", b"%g |||"), (b" ||| %.7g", b" %.7g", b" %.7g")
_ENTRIES_A_BLOCK = 10_000

_Pieces = tuple[UInt8, Int64]  # of text, end to end in UTF-8, and their offsets


def phrase_table_lines(table: PhraseTable, entries: ArrayLike | None = None) -> Iterator[str]:
    return (line for block in phrase_table_blocks(table, entries) for line in block.split("\n"))


def phrase_table_blocks(table: PhraseTable, entries: ArrayLike | None = None) -> Iterator[str]:
    """Gives many lines at a time, joined from pieces of text that are each formatted once."""
    rows = np.arange(len(table)) if entries is None else np.asarray(entries, np.int64)
    texts = table.source, table.target
    source, target = (_pieces(f"{escape(word)} " for word in text.vocabulary.words) for text in texts)
    longest, marks = table.longest, _pieces(["||| ", " ", "\n"])
    cells = _pieces(f" {i}-{j}" for i in range(longest) for j in range(longest))

    def text(start: int) -> str:
        block = rows[start : start + _ENTRIES_A_BLOCK]
        left, right, links = table.side(0, block), table.side(1, block), table.links.select(block)
        counts = table.target_counts[block], table.source_counts[block], table.counts[block]
        each, unlinked, seen = np.ones(len(block), np.int64), links.lengths == 0, counts[-1] > 0
        return _joined(
            (source, left.ids, left.lengths),
            (marks, 0 * each, each),
            (target, right.ids, right.lengths),
            *((*_formatted(f, x), each) for f, x in zip(_SCORES, table.scores[block].T, strict=True)),
            (cells, links.cells @ (longest, 1), links.lengths),
            (marks, each[unlinked], unlinked),
            *((*_formatted(f, x[seen]), seen) for f, x in zip(_COUNTS, counts, strict=True)),
            (marks, 2 * each, each),
        )

    return in_parallel(text, range(0, len(rows), _ENTRIES_A_BLOCK))


def _pieces(texts: Iterable[str]) -> _Pieces:
    encoded = [text.encode() for text in texts]
    return np.frombuffer(b"".join(encoded), np.uint8), offsets_of([len(each) for each in encoded])


def _formatted(form: bytes, numbers: Float32) -> tuple[_Pieces, Int64]:
    """Formats the distinct numbers in one call, and says which piece each number has."""
    distinct, places = np.unique(numbers, return_inverse=True)
    text = (form + b"\0") * len(distinct) % tuple(distinct.tolist())
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 0) - np.arange(len(distinct))
    return (np.frombuffer(text.replace(b"\0", b""), np.uint8), np.append(0, ends)), places


def _joined(*fields: tuple[_Pieces, NDArray[Any], NDArray[Any]]) -> str:
    """Sets fields side by side. Each has its pieces, the ones chosen, and how many go to each line."""
    text, ends = np.empty(0, np.uint8), np.zeros(len(fields[0][2]), np.int64)
    for is_measured in (False, True):
        if is_measured:
            text, ends = np.empty(ends.sum(), np.uint8), offsets_of(ends)[:-1]
        for pieces, chosen, counts in fields:
            _append(*pieces, np.asarray(chosen, np.int64), np.asarray(counts, np.int64), text, ends)
    return str(text[:-1].data, "utf-8")  # without the last line's end


@kernel
def _append(letters: UInt8, offsets: Int64, chosen: Int64, counts: Int64, text: UInt8, ends: Int64) -> None:
    """Adds pieces at the (lines,) `ends`, and moves those on. With no room in `text`, it only measures."""
    first = 0
    for line, size in enumerate(counts):
        for piece in chosen[first : first + size]:
            start, length, end = offsets[piece], offsets[piece + 1] - offsets[piece], ends[line]
            for k in range(length if len(text) else 0):
                text[np.uint64(end + k)] = letters[np.uint64(start + k)]
            ends[line] += length
        first += size


def read_phrase_table(path: Path) -> Steps[PhraseTable]:
    """Reads a table in lower case. Of entries that then coincide, the commonest or likeliest is kept."""
    entries = _TableBuilder()
    for block in stream_blocks(path):
        yield Progress(f"Reading {path.name}", block.fraction)
        for number, line in enumerate(block.lines, block.first):
            try:
                if line.strip():
                    entries.add(line)
            except ValueError as error:
                raise line_error(path, number, str(error)) from None
        if len(entries.sizes) > MOST_ENTRIES * (block.fraction if block.fraction > 0.01 else 1):
            raise InputError(f"{path}: has more than the limit of {MOST_ENTRIES:,} phrase pairs.")
    if not entries.sizes:
        raise InputError(f"{path}: holds no phrase pairs.")
    if entries.orientations == len(entries.sizes):
        raise InputError(f"{path}: is a reordering table, not a phrase table.")
    return entries.table()


class _TableBuilder:
    def __init__(self) -> None:
        self._phrases: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(2)]  # by side
        self._numbers = array("i")  # of each entry's two phrases
        self._scores, self._counts, self._cells, self.sizes = array("f"), array("f"), array("h"), array("i")
        self._width = 0  # the number of scores on every line
        self.orientations = 0  # lines whose scores could be those of a reordering table

    def add(self, line: str) -> None:
        fields = line.replace("\t", " ").split("|||")
        if len(fields) >= 5 and fields[2].lstrip().startswith("("):  # In old tables, links come first.
            groups = re.findall(r"\(([^()]*)\)", fields[2])
            links = " ".join(f"{i}-{j}" for i, group in enumerate(groups) for j in group.split(",") if j)
            fields[2:] = fields[4], links
        if len(fields) < 3:
            raise ValueError("is not “source ||| target ||| scores”, so this is no Moses phrase table.")
        source, target, (scores, links, counts) = _words(fields[0]), _words(fields[1]), [*fields, "", ""][2:5]
        self._numbers.extend((self._phrases[0][" ".join(source)], self._phrases[1][" ".join(target)]))
        values = _numbers(scores)
        if len(values) > 1 and abs(values[-1] - _PHRASE_PENALTY) < 0.001:
            values.pop()
        self._scores.extend(_four_scores(values))
        self._width = self._width or len(values)
        if len(values) != self._width:
            raise ValueError(f"has {len(values)} scores, and the lines before it have {self._width}.")
        self.orientations += len(values) == 6 and abs(sum(values[:3]) - 1) + abs(sum(values[3:]) - 1) < 0.001
        seen = _numbers(counts)
        if len(seen) not in (0, 2, 3) or not all(0 <= each < 1e30 for each in seen):
            raise ValueError("should end with three counts: of the target, the source and the pair.")
        self._counts.extend([*seen, 0, 0, 0][:3])
        cells = sorted({_cell(link, len(source), len(target)) for link in links.split()})
        self._cells.extend(position for cell in cells for position in cell)
        self.sizes.append(len(cells))

    def table(self) -> PhraseTable:
        (source, sources), (target, targets) = map(_in_order, self._phrases)
        sources, targets = sources[self._numbers[::2]], targets[self._numbers[1::2]]
        scores, counts = np.reshape(self._scores, (-1, 4)), np.reshape(self._counts, (-1, 3))
        keys = sources * np.int64(len(target)) + targets
        order = np.lexsort((-scores[:, P_TARGET], -counts[:, 2], keys))
        kept = order[np.diff(keys[order], prepend=-1) > 0]
        source_counts, target_counts = np.zeros(len(source), np.float32), np.zeros(len(target), np.float32)
        np.maximum.at(source_counts, sources, counts[:, 1])
        np.maximum.at(target_counts, targets, counts[:, 0])
        sources, targets = sources[kept], targets[kept]
        links = Links(np.reshape(self._cells, (-1, 2)), offsets_of(self.sizes)).select(kept)
        return PhraseTable(
            source=source,
            target=target,
            starts=np.stack((source.offsets[sources], target.offsets[targets]), axis=1, dtype=np.int32),
            lengths=np.column_stack((source.lengths[sources], target.lengths[targets])).astype(np.uint8),
            pair_tallies=Tallies.of_counts(counts[kept, 2]),
            source_tallies=Tallies.of_counts(source_counts[sources]),
            target_tallies=Tallies.of_counts(target_counts[targets]),
            corpus=None,
            given=GivenColumns(scores[kept].clip(SMALLEST_SCORE, 1), links, examples=None),
            link_counts=None,
            lexical=False,
        )


def _words(field: str) -> list[str]:
    words = list(filter(None, fold(unescape(field)).split(" ")))
    if not 0 < len(words) <= LONGEST_PHRASE:
        raise ValueError(f"has a phrase of {len(words):,} words. It must have 1 to {LONGEST_PHRASE}.")
    return words


def _in_order(phrases: Iterable[str]) -> tuple[Text, Int32]:
    """Returns the phrases in dictionary order, and each one's place among them."""
    text = Text.of(phrase.split(" ") for phrase in phrases)
    order = drain(dictionary_order(text.ids, text.offsets[:-1], text.lengths))
    return text.select(order), ranks_of(order)


def _four_scores(scores: list[float]) -> list[float]:
    """Returns Moses's four standard scores, which come first. A missing one is 1, and so has no effect."""
    if not scores:
        raise ValueError("has no scores.")
    if not all(0 <= score <= 1.001 for score in scores[:4]):
        cause = "has a score that is not between 0 and 1."
        raise ValueError(f"{cause} They must be probabilities, not logarithms.")
    match scores:
        case [p_target]:
            return [1, 1, p_target, 1]
        case [p_source, p_target]:  # as Moses writes without lexical weights
            return [p_source, 1, p_target, 1]
    return [*scores, 1][:4]


def _numbers(field: str) -> list[float]:
    try:
        return list(map(float, field.split()))
    except ValueError:
        raise ValueError(f"has “{field.strip()[:60]}” where numbers should be.") from None


def _cell(link: str, n: int, m: int) -> tuple[int, int]:
    if not (match := _LINK.fullmatch(link)) or int(match[1]) >= n or int(match[2]) >= m:
        between = f"between phrases of {n} and {m} words"
        raise ValueError(f"“{link[:60]}” is not a link, counted from 0, {between}.")
    return int(match[1]), int(match[2])
