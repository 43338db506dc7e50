"""Matches the documents of two folders by their names, and finds the languages of the two sides."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.engine.corpus.languages import (
    WIDELY_USED,
    base_language,
    language_code,
    standard_code,
    with_script,
)
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.headings import heading_of_file
from explorer.formats.documents.reading import WITH_MARKUP
from explorer.formats.text import COMPRESSION, suffix_of

MAX_FILES = 100_000

_TEXT = {".txt", ".text", ""}
_SEPARATORS = re.compile(r"[\W_]+")
_REGION = re.compile(r"(?<![^\W_])([a-z]{2})[-_](?:[A-Z]{2}|[A-Z][a-z]{3})(?![^\W_])")
_SAMPLES, _SAMPLE_LENGTH = 40, 8000  # paragraphs, and characters in all
_FEWEST_BYTES = 40
_LEAD = 0.04  # over the next language, as a share of the log probability


def documents_in(source: Path, target: Path) -> tuple[list[tuple[Path, Path]], list[str]]:
    """Returns the pairs of files to read, and a line for each file that is in none.

    Names may differ in case, in format and in a language's code or name: en/Guide_EN.docx, fr/guide.fr.md.
    """
    if source.resolve() == target.resolve():
        raise InputError(f"{source}: is named twice. Name a document and its translation.")
    if not source.is_dir() and not target.is_dir():
        return [(source, target)], []
    for path in (source, target):
        if not path.is_dir():
            cause = "is a file, and the other is a folder" if path.exists() else "does not exist"
            raise InputError(f"{path}: {cause}. Name two documents, or two folders.")
    files = [_files_in(source, target), _files_in(target, source)]
    pairs: list[tuple[Path, Path]] = []
    for looseness in range(3):
        by_name: dict[tuple[str, ...], tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, folder in enumerate((source, target)):
            for path in filter(_is_document, files[side]):
                by_name[_name(path.relative_to(folder), looseness)][side].append(path)
        pairs += [(one[0], other[0]) for one, other in by_name.values() if len(one) == len(other) == 1]
        taken = {path for pair in pairs for path in pair}
        files = [[path for path in each if path not in taken] for each in files]
    if not pairs:
        raise InputError(
            f"{source} and {target} have no documents of the same name. Name each like its translation: "
            "the names may differ in their suffix and in a language's code."
        )
    cause = "is not a document with one partner of the same name"
    return sorted(pairs), [f"Left out. {path}: {cause}." for path in files[0] + files[1]]


def languages_of(
    given: tuple[str, str], paths: Sequence[Path], files: Sequence[Path], paragraphs: Sequence[list[str]]
) -> tuple[str, str]:
    """Takes the user's word, or else that of the folders' or the files' names, or else goes by the text."""
    codes = [
        (language_code(code, in_english=True) or code) if code else _named(path, file)
        for code, path, file in zip(given, paths, files, strict=True)
    ]
    return with_guesses(codes, paragraphs) or given


def with_guesses(codes: Sequence[str], paragraphs: Sequence[list[str]]) -> tuple[str, str] | None:
    """Fills in two languages from their text, where that is clear. Gives None if they come out the same."""
    if not all(codes):
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        identifier = LanguageIdentifier.from_model_file(MODEL_FILE)  # The package's own would keep 100 MB.
        codes = [code or _guess(identifier, texts) for code, texts in zip(codes, paragraphs, strict=True)]
    return (codes[0], codes[1]) if codes[0] != codes[1] else None


def _named(path: Path, file: Path) -> str:
    names = [f"{path.name}.txt"] * path.is_dir() + [file.name]
    return next(filter(None, (heading_of_file(name).language for name in names)), "")


def _guess(identifier: Any, paragraphs: list[str]) -> str:
    sample = paragraphs[:: len(paragraphs) // _SAMPLES + 1]
    text = " ".join(each[: _SAMPLE_LENGTH // len(sample)] for each in sample)
    (code, best), (_, second) = [each for each in identifier.rank(text) if len(each[0]) == 2][:2]
    is_clear = len(text.encode()) >= _FEWEST_BYTES and best - second > _LEAD * abs(best)
    return with_script(standard_code(code) or "", text) if is_clear else ""


def _files_in(folder: Path, other: Path) -> list[Path]:
    """Lists the files that are not hidden, nor Word's locks, nor in the other folder if that lies within."""
    here, there, found = folder.resolve(), other.resolve(), []
    inner = there.relative_to(here) if here in there.parents else None
    for count, path in enumerate(folder.rglob("*")):
        if count == MAX_FILES:
            raise InputError(f"{folder}: holds more than the limit of {MAX_FILES:,} files.")
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith((".", "~$")) for part in relative.parts)
        if path.is_file() and not is_hidden and not (inner and relative.is_relative_to(inner)):
            found.append(path)
    return sorted(found)


def _is_document(path: Path) -> bool:
    suffix = suffix_of(path.name)
    # Many suffixes of other files, such as .ts, are codes of rare languages.
    return suffix in WITH_MARKUP or suffix in _TEXT or base_language(suffix[1:]) in WIDELY_USED


def _name(path: Path, looseness: int) -> tuple[str, ...]:
    """Gives the whole name, then that without its suffix, then without any language's code too."""
    if not looseness:
        return path.parts
    stem = Path(COMPRESSION.sub("", path.as_posix())).with_suffix("").as_posix()
    words = filter(None, _SEPARATORS.split(_REGION.sub(r"\1", stem).casefold()))
    return tuple(word for word in words if not (looseness > 1 and language_code(word, in_english=True)))
