"""Turns what a caller passes into a corpus or corrections, and names any slip."""

import logging
from collections.abc import Collection, Iterable, Mapping, Set
from operator import index
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Cell
from explorer.engine.corpus.corpus import Corpus, Side, tokenize_side
from explorer.engine.corpus.sampling import looks_tokenized
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark, Steps, drain
from explorer.project.importing import ImportOptions, import_corpus, import_like

T = TypeVar("T")
Sentences = Iterable[str] | Iterable[Iterable[str]] | PathLike[str]  # lines, lists of tokens, or a file
Languages = tuple[str, str]
RightLinks = Mapping[int, Iterable[Cell]]
FileName = str | PathLike[str]

log = logging.getLogger("explorer")


def run(steps: Steps[T]) -> T:
    return drain(steps, lambda record: log.warning(record.message) if isinstance(record, Remark) else None)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is {value!r}, and must be one of: {', '.join(choices)}.")


def listed(name: str, items: Any, what: str) -> list[Any]:
    """Makes a list, and refuses what would iterate and give nonsense, such as a string's letters."""
    if isinstance(items, str | bytes | Mapping | Set) or not isinstance(items, Iterable):
        hint = ' Write ["…"] for one, or Path("…") for a file.' if isinstance(items, str) else ""
        raise InputError(f"{name} must be a list of {what}, not a {type(items).__name__}.{hint}")
    return list(items)


def languages_of(languages: Languages | None) -> Languages | None:
    if languages is not None and [*map(type, listed("languages", languages, "two codes"))] != [str, str]:
        raise InputError(f"languages is {languages!r}, and must be two codes, such as ('en', 'fr').")
    return languages


def sides_of(source: Sentences, target: Sentences | None) -> tuple[list[Any], list[Any]]:
    sides = _sentences("source", source), _sentences("target", target)
    if len(sides[0]) != len(sides[1]):
        raise InputError(f"The source has {len(sides[0]):,} sentences and the target has {len(sides[1]):,}.")
    return sides


def corpus_of(
    source: Sentences,
    target: Sentences | None,
    languages: Languages | None,
    tokenized: bool | None,
    like: Corpus | None = None,
) -> Corpus:
    """Makes a corpus of what a caller passes. It takes the languages and the tokenising of any `like`."""
    languages = languages_of(languages)
    if isinstance(source, PathLike) and isinstance(target, PathLike | None):
        paths = [Path(each) for each in (source, target) if each]
        options = ImportOptions(languages, tokenized=tokenized)
        imported = run(import_like(like, paths) if like else import_corpus(paths, options))
        for line in imported.report:
            log.warning(line)
        return imported.corpus
    sides = sides_of(source, target)
    if like:
        tokenizers = [like.source.tokenizer, like.target.tokenizer]
    else:
        lines = [side for side in sides if isinstance(side[0], str)]
        tokenized = (not lines or looks_tokenized(*lines)) if tokenized is None else tokenized
        tokenizers = [Tokenizer(language, tokenized) for language in languages or ("", "")]
    return Corpus("", *map(_side, sides, tokenizers))


def corrections_of(right: RightLinks | None, corpus: Corpus) -> tuple[Correction, ...]:
    try:
        pairs = (right or {}).items()
        given = {index(n): sorted({(index(i), index(j)) for i, j in links}) for n, links in pairs}
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError("corrections must give pairs their links, as in {0: [(0, 0), (1, 1)]}.") from error
    for pair, links in given.items():
        if not 0 <= pair < len(corpus):
            raise InputError(f"corrections has pair {pair}, and the pairs go from 0 to {len(corpus) - 1}.")
        source, target = (side.tokens.lengths[pair] for side in corpus.sides)
        if outside := [(i, j) for i, j in links if not (0 <= i < source and 0 <= j < target)]:
            sizes = f"of {source} and {target} tokens"
            raise InputError(f"corrections gives {outside[0]} to pair {pair}, {sizes}.")
    return tuple(Correction(pair, tuple(given[pair])) for pair in sorted(given))


def path_of(name: object) -> Path:
    if not isinstance(name, str | PathLike):
        raise InputError(f"Expected a file's name, not a {type(name).__name__}.")
    return Path(name).expanduser().absolute()


def _sentences(name: str, given: Any) -> list[Any]:
    """Checks that a side is all lines, or all lists of tokens."""
    if not (sentences := listed(name, given, "sentences")):
        raise InputError(f"{name} has no sentences.")
    are_lines = isinstance(sentences[0], str)
    for n, sentence in enumerate(sentences):
        if not are_lines:
            sentences[n] = sentence = listed(f"{name}[{n}]", sentence, "tokens")
        for text in [sentence] if are_lines else sentence:
            if not isinstance(text, str):
                raise InputError(f"{name}[{n}] holds {text!r}, where text belongs.")
    return [line.rstrip("\r\n") for line in sentences] if are_lines else sentences


def _side(sentences: list[Any], tokenizer: Tokenizer) -> Side:
    if isinstance(sentences[0], str):
        return run(tokenize_side(cast(list[str], sentences), tokenizer))
    lines = [" ".join(tokens) for tokens in sentences]
    return Side(Tokenizer(tokenizer.language, tokenized=True), lines, Text.of(sentences))
