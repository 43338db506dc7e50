"""From a user's files to a corpus, with a report of what was left out and why.

`import_corpus` is the whole path: read the pairs, take those that are wanted, tokenise, and set some aside.
"""

import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import cast

import numpy as np

from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.arrays import Int64
from explorer.engine.corpus.corpus import Corpus, tokenize_corpus
from explorer.engine.corpus.languages import language_code
from explorer.engine.corpus.sampling import JUDGED_LINES, looks_tokenized, seems_swapped, set_aside
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps
from explorer.formats.corpus.detection.sides import in_order
from explorer.formats.corpus.findings import Findings, Pair, ReadOptions
from explorer.formats.corpus.readers.lines import drifts_in
from explorer.formats.corpus.reading import read_pairs
from explorer.formats.moses.escaping import is_escaped, unescape
from explorer.formats.text import MAX_HELD, MAX_SIZE, File, is_too_large, located, rereadable, streamed
from explorer.project.cleaning.original import FileCopy, Original, readable
from explorer.project.memory import TooLarge, check_memory, machine_memory

PREVIEW_COUNT = 10_000
_PREVIEW_LENGTH = 5000  # characters of a sentence
_MOST_COPIED_FOR_A_SAMPLE = 200_000_000  # bytes
_PAIR_SIZE = 120  # bytes that holding a pair takes, beside its text
_SIZE_A_STEP, _BLOCK_SIZE = 500_000, 8_000_000
_SUFFIXES = re.compile(r"(\.\w{1,5})?(\.(gz|bz2|xz|zst))?$")


@dataclass(frozen=True)
class ImportOptions(ReadOptions):
    """How to read the files, and how to make a corpus of their pairs."""

    tokenized: bool | None = None
    limit: int | None = None  # the most pairs to take
    at_random: bool = False  # or else the first
    development: int = 0  # pairs to set aside for tuning
    held_out: int = 0  # and for testing
    seed: int = 0
    keeps_escapes: bool = False  # Moses's, such as &apos;, in tokenised text
    keeps_original: bool = False  # a copy of the files, from which they can be written back
    memory: int | None = None  # bytes to keep within; by default the machine's


_AS_FOUND = ImportOptions()


@dataclass(frozen=True)
class Imported:
    """A corpus, the pairs that were set aside from it, and what the user should be told."""

    corpus: Corpus
    development: Corpus | None
    held_out: Corpus | None
    report: list[str]
    original: Original | None


def import_corpus(paths: Sequence[File], options: ImportOptions = _AS_FOUND) -> Steps[Imported]:
    findings = Findings(options)
    # The copy is what is read, so that it cannot differ from the corpus.
    copies = _copies(cast(list[Path], paths), options, findings) if options.keeps_original else ()
    files: Sequence[File] = readable(copies, list(map(located, paths))) if copies else paths
    with closing(read_pairs(files, findings)) as pairs:
        source, target, rows = yield from _take(paths[0], pairs, options, findings)
    if not (options.limit and options.at_random):
        findings.remarks += _drift(source, target, findings)
    _check_filled(paths[0], source, target)
    corpus = yield from _tokenize(paths[0], source, target, options, findings)
    check_memory(Path(str(paths[0])), corpus, options.memory)
    was_escaped = (corpus.source.lines, corpus.target.lines) != (source, target)
    development = held_out = original = None
    if any(sizes := (options.development, options.held_out)):
        sources = corpus.source.lines
        corpus, development, held_out = yield from set_aside(corpus, *sizes, options.seed)
        staying = set(corpus.source.lines)  # Pairs with one source stay or go together.
        rows = rows[[line in staying for line in sources]]
        findings.remarks.append(f"Set aside: {sizes[0]:,} for tuning and {sizes[1]:,} for testing.")
        if twins := len(sources) - len(corpus) - sum(sizes):
            what = "Pairs with the same source as one that was set aside"
            findings.remarks.append(f"Left out. {what}: {twins:,}.")
    if copies:
        chosen = ReadOptions(options.languages, options.encoding, options.columns, options.header)
        awaiting = np.flatnonzero(np.isin(rows, findings.awaiting))
        forms = {form.pair: form for form in findings.plural_forms}
        plurals = tuple(replace(forms[row], pair=n) for n, row in enumerate(rows.tolist()) if row in forms)
        original = Original(copies, chosen, rows, awaiting, was_escaped, plurals)
    _note_unused(corpus, findings)
    return Imported(corpus, development, held_out, findings.report(), original)


class LargeCorpus:
    """Reads a corpus of any size: whole or a sample, to train on, and then a block at a time."""

    def __init__(self, paths: Sequence[Path], options: ImportOptions) -> None:
        self._paths, self._files, self._options = paths, list[File](paths), options
        self._findings, self._drift = Findings(options), list[str]()
        self._pairs: Iterator[Pair] = iter(())
        self._ahead: Pair | None = None
        self.count, self.is_done = 0, False  # of the pairs that have come in blocks; whether all have come

    def whole(self, or_sample: bool) -> Steps[Corpus]:
        """Gives all the pairs. If they do not fit, it may give a sample, and then all are still to come."""
        options, cause = self._options, ""
        self._files = [rereadable(path) if or_sample else path for path in self._paths]
        while True:
            try:
                imported = yield from import_corpus(self._files, options)
                break
            except TooLarge as error:
                if not or_sample or error.pairs >= (options.limit or math.inf):
                    raise
                options, cause = replace(options, limit=error.pairs, at_random=True), cause or error.cause
        self.is_done, size = not cause, len(imported.corpus)
        said = f"{cause} So the model learns from a sample of {size:,} pairs, and then aligns them all."
        yield from map(Remark, [said] if cause else imported.report)
        return imported.corpus

    def next_block(self) -> Steps[Corpus]:
        """Gives the next pairs, cut at spaces. The last block brings the report."""
        if not self.count:
            yield from self._begin()
        source, target, size, findings = list[str](), list[str](), 0, self._findings
        while (pair := self._ahead) and size < _BLOCK_SIZE:
            source.append(pair[0])
            target.append(pair[1])
            size += len(pair[0]) + len(pair[1]) + _PAIR_SIZE
            self._ahead = next(self._pairs, None)
        self.is_done, options = not self._ahead, replace(self._options, tokenized=True)
        if self.is_done and not self.count:
            _check_filled(self._paths[0], source, target)
        corpus = yield from _tokenize(self._files[0], source, target, options, findings)
        self._drift = self._drift or _drift(source, target, findings, self.count)
        _note_unused(corpus, findings, self.count)
        self.count += len(corpus)
        if self.is_done:
            findings.remarks += self._drift
            yield from map(Remark, findings.report())
        return corpus

    def _begin(self) -> Steps[None]:
        """Reads two large files through first, since otherwise a slip is found when the links are out."""
        sizes = [file.stat().st_size for file in self._files if isinstance(file, Path) and file.is_file()]
        if len(sizes) == 2 and sum(sizes) > _BLOCK_SIZE // 10:
            pairs = read_pairs(self._files, findings := Findings(self._options))
            while deque(islice(pairs, 20_000), 1):
                yield Progress("Checking that the files are in step", findings.fraction)
        self._pairs = read_pairs(list(map(streamed, self._files)), self._findings)
        self._ahead = next(self._pairs, None)


def preview_corpus(
    paths: Sequence[Path], options: ImportOptions, findings: Findings
) -> Steps[tuple[Corpus, int]]:
    """Returns the first pairs, and how many there are, up to PREVIEW_COUNT."""
    source, target, count = [], [], 0
    with closing(read_pairs(paths, findings)) as pairs:
        for count, (first, second) in enumerate(islice(pairs, PREVIEW_COUNT), 1):
            if count <= JUDGED_LINES:
                source.append(first[:_PREVIEW_LENGTH])
                target.append(second[:_PREVIEW_LENGTH])
            yield None
    _check_filled(paths[0], source, target)
    return (yield from _tokenize(paths[0], source, target, options, findings)), count


def import_like(corpus: Corpus, paths: Sequence[Path], chosen: ImportOptions = _AS_FOUND) -> Steps[Imported]:
    """Reads a development or test set with the languages and the tokenising of a corpus."""
    options, vocabularies = options_like(corpus, chosen), [side.words.vocabulary for side in corpus.sides]
    ordered = paths if chosen.columns else in_order(paths, options.languages)
    imported = yield from import_corpus(ordered, options)
    if not chosen.columns and seems_swapped(imported.corpus, *vocabularies):
        raise InputError(
            f"{paths[0]}: its source seems to be in the project's target language. Swap its sides "
            "(on the command line, --columns 2 1; or --columns 1 2 to keep them)."
        )
    return imported


def options_like(corpus: Corpus, chosen: ImportOptions = _AS_FOUND) -> ImportOptions:
    """Returns the options that give other text the same kind of tokens as a corpus has."""
    languages, tokenized = chosen.languages or corpus.languages, corpus.source.tokenizer.tokenized
    keeps_escapes = is_escaped(*(s.tokens.vocabulary.decode(s.tokens.ids[:100_000]) for s in corpus.sides))
    return replace(chosen, languages=languages, tokenized=tokenized, keeps_escapes=keeps_escapes)


def _copies(paths: Sequence[Path], options: ImportOptions, findings: Findings) -> tuple[FileCopy, ...]:
    most = _MOST_COPIED_FOR_A_SAMPLE if options.limit else MAX_HELD
    if sum(path.stat().st_size for path in paths if path.is_file()) <= most:
        return tuple(map(FileCopy.of, paths))
    findings.remarks.append(f"The original is over {most / 1e9:g} GB, so it cannot be written back.")
    return ()


def _drift(source: list[str], target: list[str], findings: Findings, done: int = 0) -> list[str]:
    """Where each pair was written as one, drift is a fault in the text, which is the user's to judge."""
    drifts = [] if len(findings.files) == 2 else drifts_in(map(len, source), map(len, target), done)
    return [drift.describe("pair") for drift in drifts]


def _check_filled(path: File, source: list[str], target: list[str]) -> None:
    if not any(map(str.strip, source)) and not any(map(str.strip, target)):
        raise InputError(f"{path}: has no sentence pairs.")


def _tokenize(
    path: File, source: list[str], target: list[str], options: ImportOptions, findings: Findings
) -> Steps[Corpus]:
    first, second = (code and (language_code(code, in_english=True) or code) for code in findings.languages)
    tokenized = options.tokenized
    if tokenized is None:
        tokenized = findings.is_tokenized or looks_tokenized(source, target)
    if tokenized and not options.keeps_escapes and is_escaped(source, target):
        source, target = list(map(unescape, source)), list(map(unescape, target))
    name = _SUFFIXES.sub("", "Standard input" if path == Path("-") else path.name) or path.name
    return tokenize_corpus(source, target, (first, second), tokenized, name)


def _take(
    path: File, pairs: Iterator[Pair], options: ImportOptions, findings: Findings
) -> Steps[tuple[list[str], list[str], Int64]]:
    """Takes all the pairs, the first, or a reservoir sample, in order, with their places in the file."""
    source, target, places = list[str](), list[str](), list[int]()
    limit, random = options.limit, Random(options.seed)
    count = size = unreported = 0
    for count, (first, second) in enumerate(pairs, 1):
        weight = len(first) + len(second) + _PAIR_SIZE
        if limit is None or count <= limit:
            source.append(first)
            target.append(second)
            size += weight
        elif options.at_random:
            places = places or list(range(limit))
            if (slot := random.randrange(count)) < limit:
                source[slot], target[slot], places[slot] = first, second, count - 1
        elif len(findings.files) == 1:  # Two are read to the end, since only then is a slip found.
            findings.remarks.append(f"Left out. Everything after the first {limit:,} pairs.")
            return source, target, np.arange(limit)
        if (unreported := unreported + weight) > _SIZE_A_STEP:
            unreported = 0
            _check_size(path, size, len(source), 0.0 if limit else findings.fraction, options.memory)
            yield Progress("Reading", findings.fraction)
    if count > len(source):
        how = "Taken at random" if options.at_random else "Taken from the start"
        findings.remarks.append(f"{how}: {len(source):,} of {count:,} pairs.")
    if not places:
        return source, target, np.arange(len(source))
    order = np.argsort(places).tolist()
    return [source[n] for n in order], [target[n] for n in order], np.sort(places)


def _check_size(path: File, size: int, pairs: int, fraction: float, memory: int | None) -> None:
    if size < MAX_SIZE / 200:  # Small for any machine
        return
    # Tokens and the models need several times the memory of the text.
    limit = min(MAX_SIZE, (memory or machine_memory()) // 3)
    if is_too_large(size, fraction, limit):
        cause = f"{path}: its text would take more than the limit of {limit / 1e9:.1f} GB of memory."
        raise TooLarge(cause, pairs * limit // size // 4)


def _note_unused(corpus: Corpus, findings: Findings, done: int = 0) -> None:
    """Notes the pairs that cannot be aligned, which come after the first `done`."""
    is_empty, is_long = corpus.lengths.min(axis=0) == 0, corpus.lengths.max(axis=0) > MAX_LENGTH
    reasons = {"an empty side": is_empty, f"a side longer than {MAX_LENGTH:,} tokens": is_long & ~is_empty}
    for why, rows in reasons.items():
        for pair in np.flatnonzero(rows).tolist():
            findings.unused[f"Not used, but still numbered. Pairs with {why}"].add(done + pair + 1)
