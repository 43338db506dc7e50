"""What the user chose about a corpus's files, and what was found while reading them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.engine.checks.faults import PluralForm
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.sides import SideCandidate, sides_by_language, sides_by_name
from explorer.formats.text import Chunk, File, stream_chunks

Pair = tuple[str, str]
# From a unit as the file has it, and new text for one of its sides, to the unit with that text.
Editor = Callable[[Any, str], Any]
# A unit is a row, a line, an entry or an element, and holds one pair, several, or none that is usable.
# It is known by its start and stop (lines or rows from 1; in XML, the bytes of its tags), and its sheet.
# Whatever lies outside the units, such as a header, belongs to the kept file and to the rejected one.
Unit = tuple[int, int, str]
Changes = Mapping[Unit, Callable[[Any], Any] | None]  # what edits each unit, or None for one that is dropped

MAX_GAP = 200_000_000  # characters from one pair to the next, with 60 more for each line or tag
_EXAMPLES = 5


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about the files. Whatever is None is worked out from them."""

    languages: tuple[str, str] | None = None
    encoding: str | None = None
    columns: tuple[str, str] | None = None  # names, or numbers that count from 1
    header: bool | None = None


@dataclass
class Tally:
    """How often something happened, and where it first did."""

    count: int = 0
    places: list[int] = field(default_factory=list)

    @staticmethod
    def of(places: list[int]) -> "Tally":
        return Tally(len(places), places[:_EXAMPLES])

    def add(self, place: int) -> None:
        self.count += 1
        if len(self.places) < _EXAMPLES:
            self.places.append(place)

    def describe(self, what: str, unit: str) -> str:
        places = ", ".join(map(str, self.places)) + (", …" if self.count > len(self.places) else "")
        return f"{what}: {self.count:,} ({unit}{'s' if self.count > 1 else ''} {places})."


@dataclass
class Findings:
    """What is known about the files so far, which the import dialog shows even when reading fails."""

    options: ReadOptions
    format: str = ""
    encodings: dict[str, str] = field(default_factory=dict)  # by file
    fraction: float = 0.0
    count: int = 0  # of the pairs so far
    gap: int = 0  # what has been read since the last
    named: tuple[str, str] = ("", "")  # the languages that the file's name suggests
    columns: list[SideCandidate] = field(default_factory=list)
    chosen: tuple[int, int] | None = None
    has_header: bool | None = None  # None where the format has no such thing
    is_tokenized: bool = False  # by the format itself
    left_out: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))  # lines, by reason
    unused: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))  # pairs that train nothing
    remarks: list[str] = field(default_factory=list)
    # Pairs in which an empty side is no fault: they await a translator, or are there for other languages.
    awaiting: list[int] = field(default_factory=list)
    plural_forms: list[PluralForm] = field(default_factory=list)
    files: list[File] = field(default_factory=list)  # that hold the text, source first, perhaps in an archive
    is_survey: bool = False  # The rest is then noted, so that the files can be written back.
    units: list[Unit] = field(default_factory=list)  # (pairs,)
    editors: list[Sequence[Editor]] = field(default_factory=list)  # (pairs,) one for each side
    other_units: list[Unit] = field(default_factory=list)  # which may hold no pair
    locked: set[Unit] = field(default_factory=set)  # with a locked segment, and so never removed

    @property
    def is_xml(self) -> bool:
        return self.format in ("TMX", "XLIFF")

    @property
    def languages(self) -> tuple[str, str]:
        source, target = (self.columns[n].language for n in self.chosen) if self.chosen else ("", "")
        given = self.options.languages or ("", "")
        return given[0] or source, given[1] or target

    def chunks(self, path: File) -> Iterator[Chunk]:
        """Yields a file's text, and keeps track of the progress and the encoding."""
        for chunk in stream_chunks(path, self.options.encoding):
            self.fraction, self.encodings[str(path)] = chunk.fraction, chunk.encoding
            if self.gap > MAX_GAP:
                raise InputError(f"{path}: goes on for more than {MAX_GAP // 10**6} MB without a pair.")
            self.gap += len(chunk.text) + 60 * sum(map(chunk.text.count, "\n\r<"))
            yield chunk

    def note(self, unit: Unit, editors: Sequence[Editor] = ()) -> None:
        """Notes a unit, which with `editors` is that of the next pair."""
        if self.is_survey and editors:
            self.units.append(unit)
            self.editors.append(editors)
        elif self.is_survey:
            self.other_units.append(unit)

    def leave_out(self, reason: str, line: int) -> None:
        self.left_out[reason].add(line)

    def report(self) -> list[str]:
        """Says what the user should be told."""
        report = [tally.describe(f"Left out. {why}", "line") for why, tally in self.left_out.items()]
        for name, encoding in self.encodings.items():
            if not self.options.encoding and not encoding.startswith("utf"):
                report.append(f"{Path(name).name} is not Unicode, and was read as {encoding}.")
        return report + self.remarks + [tally.describe(why, "pair") for why, tally in self.unused.items()]

    def choose(self, path: object, columns: list[SideCandidate], usual: Sequence[int]) -> tuple[int, int]:
        """Settles the source's and the target's column. `usual` is those that the file suggests."""
        self.columns = columns
        if self.options.columns:
            self.chosen = sides_by_name(path, columns, self.options.columns)
        else:
            self.chosen = sides_by_language(path, columns, self.options.languages or ("", ""), usual)
        return self.chosen
