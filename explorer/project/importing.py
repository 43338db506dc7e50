"""From a user's files to a corpus, with a report of what was left out and why."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.corpus.corpus import Corpus, tokenize_corpus
from explorer.engine.corpus.languages import language_code
from explorer.engine.corpus.sampling import JUDGED_LINES, looks_tokenized, seems_reversed, set_aside
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.corpus.files import read_pairs
from explorer.formats.corpus.partners import in_order
from explorer.formats.corpus.reading import Choices, Pair, Reading, Tally
from explorer.formats.text import MAX_SIZE, is_too_large
from explorer.project.memory import TooLarge, check_memory, machine_memory

PREVIEW_COUNT = 10_000
_PREVIEW_LENGTH = 5000  # characters of a sentence
_AS_FOUND = Choices()
_SIZE_A_STEP = 500_000
_SUFFIXES = re.compile(r"(\.\w{1,5})?(\.(gz|bz2|xz|zst))?$")


@dataclass(frozen=True)
class ImportOptions(Choices):
    tokenized: bool | None = None
    limit: int | None = None  # the most pairs to take
    at_random: bool = False  # or else the first
    development: int = 0  # pairs to set aside for tuning
    held_out: int = 0  # and for testing
    seed: int = 0


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    development: Corpus | None = None
    held_out: Corpus | None = None
    report: list[str] = field(default_factory=list)


def import_corpus(paths: Sequence[Path], options: ImportOptions = ImportOptions()) -> Steps[Imported]:
    reading = Reading(options)
    with closing(read_pairs(paths, reading)) as pairs:
        source, target, report = yield from _take(paths[0], pairs, options, reading)
    report += [tally.describe(f"Left out. {why}", "line") for why, tally in reading.left_out.items()]
    for name, encoding in reading.encodings.items():
        if not options.encoding and not encoding.startswith("utf"):
            report.append(f"{name} is not Unicode, and was read as {encoding}.")
    corpus = yield from _tokenize(paths[0], source, target, options, reading)
    check_memory(paths[0], corpus)
    development = held_out = None
    if options.development or options.held_out:
        total = len(corpus)
        corpus, development, held_out = yield from set_aside(
            corpus, options.development, options.held_out, options.seed
        )
        report.append(f"Set aside: {options.development:,} for tuning and {options.held_out:,} for testing.")
        if twins := total - len(corpus) - options.development - options.held_out:
            report.append(f"Left out. Pairs with the same source as one that was set aside: {twins:,}.")
    return Imported(corpus, development, held_out, report + _unusable(corpus))


def preview_corpus(
    paths: Sequence[Path], options: ImportOptions, reading: Reading
) -> Steps[tuple[Corpus, int]]:
    """The first pairs, and how many there are, up to PREVIEW_COUNT. `reading` learns what the files hold."""
    source, target, count = [], [], 0
    with closing(read_pairs(paths, reading)) as pairs:
        for count, (first, second) in enumerate(islice(pairs, PREVIEW_COUNT), 1):
            if count <= JUDGED_LINES:
                source.append(first[:_PREVIEW_LENGTH])
                target.append(second[:_PREVIEW_LENGTH])
            yield None
    return (yield from _tokenize(paths[0], source, target, options, reading)), count


def import_like(corpus: Corpus, paths: Sequence[Path], choices: Choices = _AS_FOUND) -> Steps[Imported]:
    """Reads a development or test set with the languages and the tokenising of a corpus."""
    options = options_like(corpus, choices)
    imported = yield from import_corpus(
        paths if choices.columns else in_order(paths, options.languages), options
    )
    if not choices.columns and seems_reversed(imported.corpus, corpus):
        raise InputError(
            f"{paths[0]}: its source seems to be in the project's target language. Swap its sides "
            "(on the command line, --columns 2 1; or --columns 1 2 to keep them)."
        )
    return imported


def options_like(corpus: Corpus, choices: Choices = _AS_FOUND) -> ImportOptions:
    languages = choices.languages or (corpus.source.language, corpus.target.language)
    options = ImportOptions(languages, choices.encoding, choices.columns, choices.header)
    return replace(options, tokenized=corpus.source.tokenizer.tokenized)


def _tokenize(
    path: Path, source: list[str], target: list[str], options: ImportOptions, reading: Reading
) -> Steps[Corpus]:
    if not any(map(str.strip, source)) and not any(map(str.strip, target)):
        raise InputError(f"{path}: has no sentence pairs.")
    first, second = (code and (language_code(code, in_english=True) or code) for code in reading.languages)
    tokenized = looks_tokenized(source, target) if options.tokenized is None else options.tokenized
    name = _SUFFIXES.sub("", path.name) or path.name
    return tokenize_corpus(source, target, (first, second), tokenized, name)


def _take(
    path: Path, pairs: Iterator[Pair], options: ImportOptions, reading: Reading
) -> Steps[tuple[list[str], list[str], list[str]]]:
    """All the pairs, the first, or a reservoir sample, in the order of the file."""
    source: list[str] = []
    target: list[str] = []
    places: list[int] = []
    limit, random = options.limit, Random(options.seed)
    count = size = unreported = 0
    for first, second in pairs:
        weight = len(first) + len(second) + 120
        if limit is None or count < limit:
            source.append(first)
            target.append(second)
            size += weight
        elif options.at_random:
            places = places or list(range(limit))
            if (slot := random.randrange(count + 1)) < limit:
                source[slot], target[slot], places[slot] = first, second, count
        elif not reading.checked_at_the_end:
            return source, target, [f"Left out. Everything after the first {limit:,} pairs."]
        count += 1
        if (unreported := unreported + weight) > _SIZE_A_STEP:
            unreported = 0
            _check_size(path, size, len(source), 0.0 if limit else reading.fraction)
            yield Progress("Reading", reading.fraction)
    if places:
        order = np.argsort(places).tolist()
        source, target = [source[n] for n in order], [target[n] for n in order]
    how = "Taken at random" if options.at_random else "Taken from the start"
    return source, target, [f"{how}: {len(source):,} of {count:,} pairs."] if count > len(source) else []


def _check_size(path: Path, size: int, pairs: int, fraction: float) -> None:
    if size < MAX_SIZE / 200:  # Small for any machine
        return
    # Tokens and the models need several times the memory of the text.
    limit = min(MAX_SIZE, machine_memory() // 3)
    if is_too_large(size, fraction, limit):
        cause = f"{path}: its text would take more than the limit of {limit / 1e9:.1f} GB of memory."
        raise TooLarge(cause, pairs * limit // size // 4)


def _unusable(corpus: Corpus) -> list[str]:
    lengths = np.stack([corpus.source.tokens.lengths, corpus.target.tokens.lengths])  # (2, pairs)
    is_empty = lengths.min(axis=0) == 0
    reasons = {
        "Pairs with an empty side": is_empty,
        f"Pairs with a side longer than {MAX_LENGTH:,} tokens": ~is_empty
        & (lengths.max(axis=0) > MAX_LENGTH),
    }
    return [
        Tally.of((np.flatnonzero(rows) + 1).tolist()).describe(f"Not used, but still numbered. {why}", "pair")
        for why, rows in reasons.items()
        if rows.any()
    ]
