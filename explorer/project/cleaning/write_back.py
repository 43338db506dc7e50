"""Writes a project's corpus back as two sets of files: what is kept, and what is rejected."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from itertools import product, zip_longest
from pathlib import Path
from typing import NamedTuple

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.inline_codes import INLINE_CODE, without_codes
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps
from explorer.formats.corpus.findings import Pair, Tally
from explorer.formats.corpus.rewriting import Retyping, Surveyed, packed, survey
from explorer.formats.corpus.writing import check_suffix, write_pairs
from explorer.formats.moses.escaping import escape, unescape
from explorer.formats.retyping import with_codes_of
from explorer.formats.text import COMPRESSION, suffix_of
from explorer.formats.writing import replacing
from explorer.project.cleaning.checks import edited_lines
from explorer.project.cleaning.edits import edited_pairs, lines_as_read
from explorer.project.cleaning.original import ORIGINAL, FileCopy, readable
from explorer.project.state import Project

_TABLES = (".tsv", ".csv", ".tmx", ".xlsx", ".xlf", ".xliff", ".po", ".jsonl")
_BINARY = (".xlsx", ".xlsm", ".ods", ".parquet", ".zip")
_FORMATS = _TABLES + _BINARY


class Cleaned(NamedTuple):
    kept: list[bytes]  # each of the original's files, uncompressed
    rejected: list[bytes]  # or none, if they were not asked for
    removed: list[int]  # the rejected pairs and those that share their units, unless a unit is locked


def suggested_name(project: Project, word: str) -> str:
    """Names a file after the original: memory.clean.tmx, where the word is "clean"."""
    if not (original := project[ORIGINAL]):
        return f"{word}.tmx" if all(project.corpus.languages) else f"{word}.tsv"
    stem, dot, suffixes = original.files[0].name.partition(".")
    return word if len(original.files) == 2 else f"{stem}.{word}{dot}{suffixes}"


def rejected_beside(kept: Path) -> Path:
    """Names the rejected pairs' file after the kept ones': memory.rejected.tmx, for memory.clean.tmx."""
    name, found = re.subn(r"\bclean\b(?!.*\bclean\b)", "rejected", kept.name)
    stem, dot, suffixes = name.partition(".")
    return kept.with_name(name if found else f"{stem}.rejected{dot}{suffixes}")


def output_paths(names: Sequence[str], given: Sequence[Path]) -> list[Path]:
    """Gives a path for each of the files with these names. For train.en and train.fr, `clean` is two.

    One path stays one if its suffix names a format that holds both sides.
    """
    if len(given) > len(names or [""]):
        raise InputError(f"{given[-1]}: is one output too many for this corpus.")
    if len(given) != 1 or len(names) < 2 or given[0].is_char_device():
        return list(given)
    base, plain = COMPRESSION.sub("", given[0].name), [COMPRESSION.sub("", name) for name in names]
    tails, compression = [Path(name).suffix for name in plain], given[0].name[len(base) :]
    if suffix_of(base) in _TABLES:
        return list(given)
    base = base.removesuffix(Path(base).suffix) if Path(base).suffix in tails else base
    if tails[0] == tails[1] or not all(tails):
        tails = [f".{name}" if plain[0] != plain[1] else f".{n}{tails[0]}" for n, name in enumerate(plain, 1)]
    return [given[0].with_name(f"{base}{tail}{compression}") for tail in tails]


def write_back(
    project: Project,
    rejected: Collection[int],
    kept_paths: Sequence[Path],
    rejected_paths: Sequence[Path] = (),
) -> Steps[list[int]]:
    """Writes the original less these pairs, with the user's edits. Returns `Cleaned.removed`.

    Without an original, or where a suffix names another format, the pairs alone are written, in that format.
    """
    files = original.files if (original := project[ORIGINAL]) else ()
    names = [file.name for file in files]
    outputs = [output_paths(names, paths) for paths in (kept_paths, rejected_paths)]
    is_own = [len(paths) == len(names) > 0 and _keeps_format(names[0], paths[0].name) for paths in outputs]
    for paths, own in zip(outputs, is_own, strict=True):
        if paths and not own:
            check_suffix(paths[0])
            if len(names) == 1:
                yield Remark(f"{paths[0]} gets the pairs alone, since it is not in the format of {names[0]}.")
    cleaned = Cleaned([], [], sorted(rejected))
    if any(is_own):
        cleaned = yield from cleaned_files(project, rejected, is_own[1], outputs[0])
    with ExitStack() as stack:  # No file takes its place until all are written.
        for n, (paths, contents) in enumerate(zip(outputs, (cleaned.kept, cleaned.rejected), strict=True)):
            if is_own[n]:
                for file, path, data in zip(files, paths, contents, strict=True):
                    yield Progress("Writing", n / 2)
                    stack.enter_context(replacing(path)).write_bytes(data := packed(path.name, data))
                    if file.name == path.name:
                        file.note_cleaned(data)
            elif paths:
                pairs = rejected if n else set(range(len(project.corpus))) - {*rejected}
                yield from _write_anew(project, sorted(pairs), paths[0])
    return cleaned.removed


def cleaned_files(
    project: Project, rejected: Collection[int], with_rejected: bool = True, targets: Sequence[Path] = ()
) -> Steps[Cleaned]:
    """Gives the original without the rejected pairs, and with only those.

    If the user has changed the files since they were read, the kept ones come from the files as they are now.
    Pairs that are not in the corpus, since they were set aside, not taken or added later, are kept.
    """
    original = project[ORIGINAL]
    assert original
    copies = [file.from_shelf() for file in original.files]
    present = _present_files(copies, targets)
    if missing := [file.name for file in present if file.data is None]:
        raise InputError(f"{missing[0]} is not on this computer, so it cannot be written back.")
    found, rows = yield from _find_pairs(project, present)
    lost, is_same = rows.count(None), [f.digest for f in present] == [f.digest for f in copies]
    if lost and is_same and not found.findings.locked:  # Earlier projects hold the locked segments too.
        raise InputError(
            f"{copies[0].name} is no longer read as it was when this project was made, "
            "so it cannot be written back. Open it again as a new corpus."
        )
    if lost == len(rows):
        raise InputError(f"{present[0].path}: has none of this project's pairs, so it is not their original.")
    if lost and not is_same:
        what = f"{lost:,} of the pairs as they were read"
        yield Remark(f"{present[0].name} has changed, and no longer has {what}.")
    bad, retypings, unseen = _changes(project, found, rows, rejected)
    if unseen:
        yield Remark(Tally.of(unseen).describe("Edited with no codes on show, so check their places", "pair"))
    yield Progress("Writing", 0)
    kept, units = found.kept(bad, retypings), found.units_of(bad)
    gone, places = set() if is_same else set(rejected), found.findings.units
    removed = [n for n, row in enumerate(rows) if (n in gone if row is None else places[row] in units)]
    yield Progress("Writing", 0.5)
    if with_rejected and lost and all(file.data is not None for file in copies):
        found, rows = yield from _find_pairs(project, copies)  # An earlier cleaning may have taken them out.
        bad, retypings, _ = _changes(project, found, rows, rejected)
    return Cleaned(kept, found.rejected(bad, retypings) if with_rejected else [], removed)


def _present_files(copies: Sequence[FileCopy], targets: Sequence[Path]) -> list[FileCopy]:
    """Reads each original again: the file of its name that is about to be replaced, or where it was."""
    present = []
    for copy, target in zip_longest(copies, targets):
        places = [target] * bool(target and target.name == copy.name) + [Path(copy.path)]
        now = next((FileCopy.of(place) for place in places if place.is_file()), copy)
        # Our own output lacks the rejected pairs, which the user may since have taken back.
        present.append(copy if copy.data is not None and copy.was_cleaned_to(now) else now)
    return present


def _find_pairs(project: Project, files: Sequence[FileCopy]) -> Steps[tuple[Surveyed, list[int | None]]]:
    """Gives each pair of the corpus its place among the files' pairs: the one that it had, or by its text."""
    original = project[ORIGINAL]
    assert original
    found = yield from survey(readable(files), original.options)
    pairs = [(unescape(a), unescape(b)) for a, b in found.pairs] if original.is_escaped else found.pairs
    as_read = list(zip(*lines_as_read(project), strict=True))

    def bare(pair: Pair) -> Pair:
        """The lines of projects of format 2 lack the codes."""
        return (without_codes(pair[0]), without_codes(pair[1])) if found.findings.is_xml else pair

    rows: list[int | None] = [
        row if row < len(pairs) and (pairs[row] == text or bare(pairs[row]) == bare(text)) else None
        for row, text in zip(original.rows.tolist(), as_read, strict=True)
    ]
    if None in rows:
        free, taken, edited = defaultdict[Pair, deque[int]](deque), set(rows), edited_lines(project)
        for row in (row for row in range(len(pairs)) if row not in taken):
            free[bare(pairs[row])].append(row)
        for pair in (pair for pair, row in enumerate(rows) if row is None):
            places = free[bare(as_read[pair])] or free[bare((edited[0][pair], edited[1][pair]))]
            rows[pair] = places.popleft() if places else None
    return found, rows


def _changes(
    project: Project, found: Surveyed, rows: list[int | None], rejected: Collection[int]
) -> tuple[set[int], list[Retyping], list[int]]:
    """Gives the files' pairs that go, their edits, and the numbers of those edited without their codes."""
    original, before, after = project[ORIGINAL], lines_as_read(project), edited_lines(project)
    spelt = escape if original and original.is_escaped else str
    retypings, unseen = [], set()
    for pair, side in product(edited_pairs(project), (0, 1)):
        if (row := rows[pair]) is not None and (text := after[side][pair]) != before[side][pair]:
            line = found.pairs[row][side]
            if found.findings.is_xml and INLINE_CODE.search(line) and line not in (before[side][pair], text):
                text = with_codes_of(line, without_codes(text))
                unseen.add(pair + 1)
            retypings.append(Retyping(row, side, spelt(text)))
    return {row for pair in rejected if (row := rows[pair]) is not None}, retypings, sorted(unseen)


def _keeps_format(original: str, output: str) -> bool:
    """A suffix such as .txt or .xml says too little to differ from another that is written as text."""
    old, new = (suffix_of(name).replace(".xliff", ".xlf") for name in (original, output))
    return old == new or new not in _FORMATS or (old not in _FORMATS and new not in _BINARY)


def _write_anew(project: Project, pairs: list[int], path: Path) -> Steps[None]:
    source, target = ([lines[pair] for pair in pairs] for lines in edited_lines(project))
    corpus = yield from tokenize_corpus(source, target, project.corpus.languages, tokenized=True)
    yield from write_pairs(path, corpus)
