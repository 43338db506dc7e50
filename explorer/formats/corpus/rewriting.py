"""Writes a corpus back in its own format: the original, less what was rejected, plus what was edited.

The files are read again, and their reader notes where each unit lies. Nothing else in them is touched.
"""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from xopen import xopen

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.corpus.findings import Changes, Findings, Pair, ReadOptions, Unit
from explorer.formats.corpus.reading import read_pairs
from explorer.formats.packaging import members_of, packaging_of, with_members
from explorer.formats.text import COMPRESSION, File, declared_encoding, held_bytes
from explorer.formats.writing import replacing
from explorer.formats.xml import extent

_PAIRS_A_STEP = 5000
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")  # longest mark first


class Retyping(NamedTuple):
    """New text for one side of one of a file's pairs."""

    pair: int
    side: int
    text: str


@dataclass(frozen=True)
class Surveyed:
    """A corpus's files, their pairs, and where those lie."""

    paths: Sequence[File]
    pairs: list[Pair]
    findings: Findings

    def units_of(self, pairs: Iterable[int]) -> set[Unit]:
        return {self.findings.units[pair] for pair in pairs} - self.findings.locked

    def kept(self, rejected: Collection[int], retypings: Sequence[Retyping] = ()) -> list[bytes]:
        """Gives each file, uncompressed, without the units that hold a rejected pair."""
        return self._without(self.units_of(rejected), retypings)

    def rejected(self, rejected: Collection[int], retypings: Sequence[Retyping] = ()) -> list[bytes]:
        """Gives each file with just the units that `kept` leaves out."""
        bad, units = self.units_of(rejected), self.findings.units + self.findings.other_units
        return self._without((unit for unit in units if unit not in bad), retypings)

    def _without(self, units: Iterable[Unit], retypings: Sequence[Retyping]) -> list[bytes]:
        files, dropped, written = self.findings.files, dict.fromkeys(units), {}
        retyped = {(each.pair, each.side) for each in retypings}
        kept = (n for n, unit in enumerate(self.findings.units) if unit not in dropped)
        staying = (self.pairs[n][side] for n in kept for side in (0, 1) if (n, side) not in retyped)
        for side, file in enumerate(files):
            by_unit = defaultdict(list)
            for each in retypings:
                if len(files) == 1 or each.side == side:
                    by_unit[self.findings.units[each.pair]].append(each)
            edits = {unit: partial(self._edited, own) for unit, own in by_unit.items()}
            written[str(file)] = self._changed(file, edits | dropped, staying)
        if str(self.paths[0]) in written:
            return [written[str(path)] for path in self.paths]

        contents = {}
        for name, member in members_of(self.paths[0]).items():
            if str(member) in written:
                contents[name] = packed(name, written[str(member)])
            elif len(files) == 2 and len(_line_starts(data := held_bytes(member))) - 1 == len(self.pairs):
                # Ids, scores or a third language must stay in step with the two sides.
                contents[name] = packed(name, _spliced(data, "latin-1", dropped, False))
        return [with_members(self.paths[0], contents)]

    def _edited(self, retypings: list[Retyping], unit: Any) -> Any:
        """Makes the changes to a unit, which is given in the form that its format's editors take."""
        for pair, side, text in retypings:
            try:
                unit = self.findings.editors[pair][side](unit, text)
            except InputError as error:
                raise InputError(f"The edit “{text[:60]}” cannot be written: {error}") from error
        return unit

    def _changed(self, file: File, changes: Changes, staying: Iterable[str]) -> bytes:
        if (packaging := packaging_of(file)) == "xlsx":
            from explorer.formats.corpus.workbooks.xlsx import changed_xlsx  # openpyxl is slow to import

            return changed_xlsx(file, changes, staying)
        if packaging == "ods":
            from explorer.formats.corpus.workbooks.ods import changed_ods

            return changed_ods(file, changes, staying)
        data, encoding = held_bytes(file), self.findings.encodings.get(str(file), "utf-8")
        if packaging == "parquet":
            return _changed_parquet(data, changes)
        return _spliced(data, encoding, changes, self.findings.is_xml)


def survey(paths: Sequence[File], options: ReadOptions) -> Steps[Surveyed]:
    """Reads files that can be read twice, and that have different names."""
    found = Surveyed(paths, [], Findings(options, is_survey=True))
    for pair in read_pairs(paths, found.findings):
        found.pairs.append(pair)
        if len(found.pairs) % _PAIRS_A_STEP == 0:
            yield Progress("Reading the original", found.findings.fraction)
    return found


def packed(name: str, data: bytes) -> bytes:
    """Compresses data as the name of its file says, if at all."""
    if not (suffix := COMPRESSION.search(name)):
        return data
    compression: Any = suffix[1].lower()
    with xopen(written := io.BytesIO(), "wb", format=compression, threads=0) as file:
        file.write(data)
    return written.getvalue()


def write_packed(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(packed(path.name, data))


def _spliced(original: bytes, encoding: str, changes: Changes, is_xml: bool) -> bytes:
    """Changes any format that is text, in its own encoding and with its own line ends."""
    mark, encoding = _mark_and_encoding(original, encoding)
    data = original[len(mark) :].decode(encoding).encode()
    lines, pieces, done = [] if is_xml else _line_starts(data), [], 0
    for unit in sorted(changes):
        start, stop, _ = unit
        if is_xml:
            start, _, _, stop = extent(data, start, stop)
            while data[start - 1] in b" \t\r\n":  # so that no empty line is left in its place
                start -= 1
        else:
            start, stop = lines[min(start, len(lines)) - 1], lines[min(stop, len(lines)) - 1]
        pieces.append(data[done:start])
        if edit := changes[unit]:
            body = (old := data[start:stop].decode()).rstrip("\r\n")
            pieces.append((edit(body) + old[len(body) :]).encode())
        done = stop
    text = b"".join([*pieces, data[done:]]).decode()
    try:
        return mark + text.encode(encoding, "xmlcharrefreplace" if is_xml else "strict")
    except UnicodeEncodeError as error:
        raise InputError(
            f"An edit has “{text[error.start]}”, which the file's encoding, {encoding}, cannot hold."
        ) from error


def _line_starts(data: bytes) -> list[int]:
    """Finds where each line starts, and then where the last one stops."""
    starts = [0, *(match.end() for match in re.finditer(b"\n" if b"\n" in data else b"\r", data))]
    return starts if starts[-1] == len(data) else [*starts, len(data)]


def _mark_and_encoding(original: bytes, encoding: str) -> tuple[bytes, str]:
    """Finds the byte-order mark, and an encoding that neither adds one nor changes the order."""
    name = codecs.lookup(encoding).name
    for marked in _MARKED:
        if name[:6].rstrip("-") == marked[:6].rstrip("-") and original.startswith("\ufeff".encode(marked)):
            return "\ufeff".encode(marked), marked
    if name in ("utf-8", "utf-8-sig"):  # ASCII reads as UTF-8, but an edit must be in what the file declares.
        declared = declared_encoding(original[:20_000].decode("latin-1")) if original.isascii() else None
        return b"", declared if declared and not declared.startswith("utf") else "utf-8"
    return b"", name


def _changed_parquet(original: bytes, changes: Changes) -> bytes:
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(io.BytesIO(original)).read(use_threads=False)
    edits = {row - 1: edit for (row, _, _), edit in changes.items()}
    edited = {row: edit(table.slice(row, 1).to_pylist()[0]) for row, edit in edits.items() if edit}
    moved = {row: len(table) + n for n, row in enumerate(edited)}
    rows = [moved.get(row, row) for row in range(len(table)) if row in moved or row not in edits]
    table = pyarrow.concat_tables([table, pyarrow.Table.from_pylist(list(edited.values()), table.schema)])
    pyarrow.parquet.write_table(table.take(pyarrow.array(rows, pyarrow.int64())), written := io.BytesIO())
    return written.getvalue()
