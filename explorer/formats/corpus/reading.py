"""One reading of a corpus: what the user chose, what was found, and which columns become the two sides."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from explorer.engine.corpus.languages import base_language, language_name, standard_code
from explorer.engine.errors import InputError
from explorer.formats.text import Chunk, File, stream_chunks

Pair = tuple[str, str]

MAX_GAP = 200_000_000  # characters from one pair to the next, with 60 more for each line or tag
_EXAMPLES = 5
_UNITS_TO_SEE_LANGUAGES = 2000


@dataclass(frozen=True)
class Choices:
    """None leaves a matter to the file."""

    languages: tuple[str, str] | None = None
    encoding: str | None = None
    columns: tuple[str, str] | None = None  # names, or numbers that count from 1
    header: bool | None = None


@dataclass(frozen=True)
class Column:
    """What could be a side: a table's column, a translation memory's language, or one of several files."""

    name: str
    language: str = ""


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
class Reading:
    """Filled in as the reading goes, so it says what is known even when the reading fails."""

    choices: Choices
    format: str = ""
    encodings: dict[str, str] = field(default_factory=dict)  # by file name
    fraction: float = 0.0
    gap: int = 0  # what has been read since the last pair
    columns: list[Column] = field(default_factory=list)
    chosen: tuple[int, int] | None = None
    has_header: bool | None = None  # None where the format has no such thing
    checked_at_the_end: bool = False  # so it must be read to the end, however few pairs are wanted
    left_out: dict[str, Tally] = field(default_factory=dict)  # lines, by reason

    @property
    def languages(self) -> tuple[str, str]:
        source, target = (self.columns[n].language for n in self.chosen) if self.chosen else ("", "")
        given = self.choices.languages or ("", "")
        return given[0] or source, given[1] or target

    def chunks(self, path: File) -> Iterator[Chunk]:
        for chunk in stream_chunks(path, self.choices.encoding):
            self.fraction, self.encodings[path.name] = chunk.fraction, chunk.encoding
            if self.gap > MAX_GAP:
                raise InputError(f"{path}: goes on for more than {MAX_GAP // 10**6} MB without a pair.")
            self.gap += len(chunk.text) + 60 * sum(map(chunk.text.count, "\n\r<"))
            yield chunk

    def leave_out(self, reason: str, line: int) -> None:
        self.left_out.setdefault(reason, Tally()).add(line)

    def choose(self, path: object, columns: list[Column], usual: tuple[int, int] | None) -> tuple[int, int]:
        """The source's and the target's column. `usual` is what the file suggests, if anything."""
        self.columns = columns
        wanted, names = self.choices.languages, [column.name for column in columns]
        if self.choices.columns:
            source, target = (self._find(path, name) for name in self.choices.columns)
            if source == target:
                raise InputError(f"{path}: the source and the target must be different columns.")
            self.chosen = source, target
        elif wanted and wanted[0] != wanted[1] and all(code and names.count(code) == 1 for code in wanted):
            self.chosen = names.index(wanted[0]), names.index(wanted[1])
        elif wanted and any(column.language for column in columns):
            self.chosen = self._by_language(path, wanted, usual)
        elif usual:
            self.chosen = usual
        else:
            raise self._ambiguity(path)
        return self.chosen

    def _find(self, path: object, name: str) -> int:
        for number, column in enumerate(self.columns):
            if name == str(number + 1) or (name.casefold() == column.name.casefold() and not name.isdigit()):
                return number
        raise InputError(f"{path}: has no column “{name}”. It has {self._listing()}.")

    def _by_language(
        self, path: object, wanted: tuple[str, str], usual: tuple[int, int] | None
    ) -> tuple[int, int]:
        sources, targets = (self._in_language(code) for code in wanted)
        if len(sources) == len(targets) == 1 and sources != targets:
            return sources[0], targets[0]
        for order in (usual, usual[::-1]) if usual else ():
            sides = zip(order, (sources, targets), wanted, strict=True)
            if all(n in matches or not code or not self.columns[n].language for n, matches, code in sides):
                return order
        for code, matches in zip(wanted, (sources, targets), strict=True):
            if code and not matches:
                raise InputError(f"{path}: has no {language_name(code)}. It has {self._listing()}.")
        raise self._ambiguity(path)

    def _in_language(self, code: str) -> list[int]:
        code = standard_code(code) or code
        codes = [column.language for column in self.columns]
        exact = [n for n, other in enumerate(codes) if other and other.lower() == code.lower()]
        return exact or [n for n, other in enumerate(codes) if other and same_language(other, code)]

    def _ambiguity(self, path: object) -> InputError:
        languages = [column.language for column in self.columns if column.language]
        option = "--langs" if len(set(languages)) == len(languages) > 2 else "--columns"
        return InputError(
            f"{path}: it is not clear which columns are the source and the target. "
            f"It has {self._listing()}. Choose two (on the command line, with {option})."
        )

    def _listing(self) -> str:
        names = [f"{n} “{column.name[:40]}”" for n, column in enumerate(self.columns[:12], 1)]
        return ", ".join(names) + (", …" if len(self.columns) > 12 else "")


def same_language(first: str, second: str) -> bool:
    return base_language(first) == base_language(second)


def pairs_of_units(path: object, units: Iterable[dict[str, str]], reading: Reading) -> Iterator[Pair]:
    """Takes two sides from units that hold texts by language. A unit names its source language first."""
    units = iter(units)
    sample = list(islice(units, _UNITS_TO_SEE_LANGUAGES))
    if not sample:
        return
    codes = list(dict.fromkeys(code for unit in sample for code in unit))
    # Regional varieties are one column, unless some unit translates one into another.
    rivals = {base_language(a) for unit in sample for a in _with_a_rival(unit)}

    def key(code: str) -> str:
        return code if base_language(code) in rivals else base_language(code)

    columns: dict[str, Column] = {}
    for code in codes:
        columns.setdefault(key(code), Column(code, "" if code in ("source", "target") else code))
    if len(sample) == _UNITS_TO_SEE_LANGUAGES:  # A language that was asked for may yet come.
        for code in filter(None, reading.choices.languages or ()):
            if not any(same_language(code, seen) or seen == "target" for seen in codes):
                columns[key(code)] = Column(code, code)
    if len(columns) < 2:
        raise InputError(f"{path}: has text in only one language.")
    # Another variety of the source language is the target only when no other language is.
    others = [n for n, code in enumerate(columns) if not same_language(code, codes[0])] or range(
        1, len(columns)
    )
    chosen = reading.choose(path, list(columns.values()), (0, others[0]) if len(others) == 1 else None)
    source, target = (list(columns)[n] for n in chosen)
    for unit in chain(sample, units):
        texts = {key(code): text for code, text in unit.items() if text}
        yield texts.get(source, ""), texts.get(target, "")


def unit_of(languages: tuple[str, str], source: str, target: str) -> dict[str, str]:
    """For formats with a fixed source and target, whose languages may be unnamed."""
    first, second = (standard_code(code) or code for code in languages)
    return {first or "source": source, (second if second != first else "") or "target": target}


def _with_a_rival(unit: dict[str, str]) -> Iterator[str]:
    seen = set()
    for code in unit:
        if base_language(code) in seen:
            yield code
        seen.add(base_language(code))
