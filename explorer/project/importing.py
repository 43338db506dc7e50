"""From a user's files to a corpus, with a report of what was left out and why."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np

from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.corpus.corpus import Corpus, tokenize_corpus
from explorer.engine.corpus.languages import language_code
from explorer.engine.corpus.sampling import looks_tokenized, set_aside
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.corpus.files import read_pairs
from explorer.formats.corpus.headings import heading_of_file
from explorer.formats.corpus.reading import Choices, Pair, Reading, Tally, same_language
from explorer.formats.text import MAX_SIZE, is_too_large
from explorer.project.memory import TooLarge, machine_memory

_AS_FOUND = Choices()
_SIZE_A_STEP = 500_000
_SUFFIXES = re.compile(r"(\.\w{1,5}){1,3}$")


@dataclass(frozen=True)
class ImportOptions(Choices):
    tokenized: bool | None = None
    swap: bool = False  # after the columns and their languages are chosen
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


def import_corpus(
    paths: Sequence[Path], options: ImportOptions = ImportOptions(), reading: Reading | None = None
) -> Steps[Imported]:
    """Pass a `reading` of the same options to learn what was found in the files, even after a failure."""
    reading = reading or Reading(options)
    with closing(read_pairs(paths, reading)) as pairs:
        source, target, report = yield from _take(paths[0], pairs, options, reading)
    if not any(map(str.strip, source)) and not any(map(str.strip, target)):
        raise InputError(f"{paths[0]}: has no sentence pairs.")
    report += [tally.describe(f"Left out. {why}", "line") for why, tally in reading.left_out.items()]
    first, second = (_code(language) for language in reading.languages)
    if options.swap:
        source, target, first, second = target, source, second, first
    tokenized = looks_tokenized(source, target) if options.tokenized is None else options.tokenized
    name = _SUFFIXES.sub("", paths[0].name) or paths[0].name
    corpus = yield from tokenize_corpus(source, target, (first, second), tokenized, name)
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


def import_like(corpus: Corpus, paths: Sequence[Path], choices: Choices = _AS_FOUND) -> Steps[Imported]:
    """Reads a development or test set with the languages and the tokenising of a corpus."""
    options = options_like(corpus, choices)
    return import_corpus(paths if choices.columns else in_order(paths, options), options)


def options_like(corpus: Corpus, choices: Choices = _AS_FOUND) -> ImportOptions:
    languages = choices.languages or (corpus.source.language, corpus.target.language)
    options = ImportOptions(languages, choices.encoding, choices.columns, choices.header)
    return replace(options, tokenized=corpus.source.tokenizer.tokenized)


def in_order(paths: Sequence[Path], options: ImportOptions) -> list[Path]:
    """Puts the source first, if the names of two files say that it is second."""
    if len(paths) != 2:
        return list(paths)
    first, second = (heading_of_file(path.name) for path in paths)
    source, target = options.languages or ("", "")
    by_language = same_language(first.language, target) and same_language(second.language, source)
    is_reversed = (by_language and not same_language(source, target)) or second.role == "source"
    return list(paths[::-1] if is_reversed else paths)


def _code(language: str) -> str:
    return (language_code(language, in_english=True) or language) if language else ""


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
