"""Reads the sentence pairs of a corpus: unpacks it, tells its format, and runs that format's reader."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path

from explorer.engine.corpus.languages import standard_code
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import OpenedText, format_of
from explorer.formats.corpus.detection.headings import heading_of_file, languages_in_name, named_columns
from explorer.formats.corpus.detection.sides import SideCandidate
from explorer.formats.corpus.findings import Findings, Pair
from explorer.formats.corpus.readers.lines import read_separated, read_two_files
from explorer.formats.corpus.readers.memories import tmx_units, xliff_units
from explorer.formats.corpus.readers.po import po_units
from explorer.formats.corpus.readers.records import read_json_lines, read_parquet
from explorer.formats.corpus.readers.tables import read_spreadsheet, read_table
from explorer.formats.corpus.readers.units import pairs_of_units
from explorer.formats.packaging import members_of, packaging_of
from explorer.formats.stored.identity import archive_kind
from explorer.formats.text import File, located

_READERS = {"JSON Lines": read_json_lines, "Pairs separated by |||": read_separated, "Table": read_table}
_UNIT_READERS = {"TMX": tmx_units, "XLIFF": xliff_units, "gettext PO": po_units}
_BESIDE_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|citation|info|_about)(\.\w+)?|\..*|.*\.(ids|scores|dtd|md|pdf|html)",
    re.IGNORECASE,
)
_OPUS_SIDES = re.compile(r"(.+\.(\w+)-(\w+))\.(?:\2/\1\.\3|\3/\1\.\2)")  # X.en-fr.en/X.en-fr.fr
_MERGED = "<range>"  # eBible's mark for a verse that was translated together with the one before


def read_pairs(paths: Sequence[File], findings: Findings) -> Generator[Pair, None, None]:
    """Yields the pairs of one file that holds both sides, or of a file for each."""
    if len(paths) not in (1, 2):
        raise InputError(f"A corpus is one file that holds both sides, or two files, but not {len(paths)}.")
    files = [located(path) for path in paths]
    if len(files) == 2:  # They keep the user's order unless columns are chosen. Languages only label them.
        findings.columns = [SideCandidate(file.name, heading_of_file(file.name).language) for file in files]
        is_chosen = findings.options.columns
        findings.chosen = findings.choose(files[0], findings.columns, ()) if is_chosen else (0, 1)
        files = [files[n] for n in findings.chosen]
    elif packaging_of(files[0]) in ("zip", "tar"):
        files = _files_in_archive(files[0], findings)
    else:
        findings.named = languages_in_name(files[0].name)
    findings.files = files
    pairs = read_two_files(files, findings) if len(files) == 2 else _read_one_file(files[0], findings)
    yield from _without_merged_verses(pairs, findings)


def _files_in_archive(path: File, findings: Findings) -> list[File]:
    """Finds one file for both sides, or the source's and the target's."""
    if isinstance(path, Path) and (kind := archive_kind(path)):
        raise InputError(f"{path}: holds a saved {kind}, not a corpus.")
    everything = members_of(path)
    names = [name for name in sorted(everything) if not _BESIDE_A_CORPUS.fullmatch(everything[name].name)]
    # OPUS adds an XML file that says where the sentences came from.
    names = [name for name in names if not name.endswith(".xml")] or names
    if not (members := list[File](everything[name] for name in names)):
        raise InputError(f"{path}: has no corpus in it.")
    source, _ = findings.named = languages_in_name(members[0].name)
    if len(members) == 1:
        # manythings.org's files have English first, and are named after the other language.
        other = standard_code(members[0].name.partition(".")[0])
        if other and any(name.endswith("_about.txt") for name in everything):
            findings.named = "en", other
        return members
    if len(members) == 2 and (opus := _OPUS_SIDES.fullmatch("/".join(sorted(m.name for m in members)))):
        # OPUS's names give both codes, even those of languages that are not known here.
        codes = [name.rpartition(".")[2] for name in names]
        codes, usual = [standard_code(c) or c for c in codes], [0, 1] if codes[0] == opus[2] else [1, 0]
    else:
        found = [heading_of_file(member.name) for member in members]
        codes = [heading.language for heading in found]
        usual = sorted(named_columns(found), key=lambda n: bool(source) and codes[n] != source)
    return [members[n] for n in findings.choose(path, list(map(SideCandidate, names, codes)), usual)]


def _read_one_file(path: File, findings: Findings) -> Iterator[Pair]:
    """Runs the reader that the file's beginning calls for."""
    if (packaging := packaging_of(path)) in ("zip", "tar"):
        raise InputError(f"{path}: is an archive within an archive. Unpack the outer one.")
    if packaging != "text":
        return (read_parquet if packaging == "parquet" else read_spreadsheet)(path, findings)
    text = OpenedText(path, findings.chunks(path))
    if (name := format_of(text)) != "Table":  # A table is named by its dialect.
        findings.format = name
    if name in _UNIT_READERS:
        return pairs_of_units(path, _UNIT_READERS[name](text, findings), findings)
    return _READERS[name](text, findings)


def _without_merged_verses(pairs: Iterable[Pair], findings: Findings) -> Iterator[Pair]:
    """Empties a side that merges verses, in each of them, unless the other side merges the same ones."""
    first: Pair | None = None
    merged: list[Pair] = []  # the rows after `first` that have the mark
    for count, pair in enumerate(pairs, 1):
        findings.count, findings.gap = count, findings.gap if merged else 0
        if _MERGED in pair:
            merged.append(pair)
            findings.awaiting += range(max(count - 2, 0), count)
            findings.leave_out(f"Verses marked {_MERGED}, and the text that they are merged into", count)
            continue
        if merged:
            yield from _unmerged(first, merged)
            merged = []
        elif first:
            yield first
        first = pair
    yield from _unmerged(first, merged)


def _unmerged(first: Pair | None, merged: list[Pair]) -> Iterator[Pair]:
    if first:
        uneven = {row.index(_MERGED) for row in merged if row[0] != row[1]}
        yield "" if 0 in uneven else first[0], "" if 1 in uneven else first[1]
    for source, target in merged:
        yield "" if source == _MERGED else source, "" if target == _MERGED else target
