"""The kinds of fault, and what the checks found."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import exp, log
from re import Match
from typing import NamedTuple

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError

SUSPECT = 0.02  # the least probability that is worth a look
ARGUABLE = 0.7  # the most, for what a translator may have meant
CLEARLY_WRONG = 0.8
ROLES = "source", "target"


class FaultKind(StrEnum):
    EMPTY = "empty"
    UNRELATED = "unrelated"
    CUT_SHORT = "cut short"
    UNTRANSLATED = "untranslated"
    LANGUAGE = "wrong language"
    ENCODING = "garbled encoding"
    NUMBERS = "numbers differ"
    PLACEHOLDERS = "placeholders differ"
    TAGS = "tags differ"
    ADDRESSES = "addresses differ"
    GLOSSARY = "glossary term not used"
    CONFLICT = "conflicting translations"
    DUPLICATE = "duplicate"


KINDS = {kind.name.lower().replace("_", "-"): kind for kind in FaultKind}  # by the names that users type


def kinds_named(names: Collection[str]) -> list[FaultKind]:
    if unknown := [name for name in names if name not in KINDS]:
        raise InputError(f"“{unknown[0]}” is not a kind of fault. They are: {', '.join(KINDS)}.")
    return [KINDS[name] for name in names]


@dataclass(frozen=True)
class Fault:
    pair: int
    kind: FaultKind
    log_odds: float  # that the pair is wrong in this way
    detail: str
    tokens: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # the guilty ones, in source and target
    other: int | None = None  # the pair that it repeats or contradicts

    @property
    def probability(self) -> float:
        return 1 / (1 + exp(-max(self.log_odds, -50)))

    @property
    def reason(self) -> str:
        return f"{self.kind}: {self.detail}"


class Suspect(NamedTuple):
    """A line of `check`: a suspect pair, which stands for its repeats too."""

    number: int  # from 1
    score: float  # Bad pairs score low.
    reasons: str
    source: str
    target: str
    repeats: tuple[int, ...]  # the numbers of the later pairs with the same text


@dataclass(frozen=True, eq=False)
class Checks:
    corpus: Corpus  # as it was checked; the guilty tokens are its own
    faults: Mapping[int, tuple[Fault, ...]]  # by suspect pair, gravest first

    @staticmethod
    def of(corpus: Corpus, found: Iterable[Fault]) -> "Checks":
        by_pair: dict[int, list[Fault]] = defaultdict(list)
        for fault in sorted(found, key=lambda each: -each.log_odds):
            by_pair[fault.pair].append(fault)
        return Checks(corpus, {pair: tuple(faults) for pair, faults in by_pair.items()})

    @cached_property
    def groups(self) -> dict[int, list[int]]:
        """The suspect pairs that have the same text, by the first of them, worst first."""
        by_text: dict[tuple[str, str], list[int]] = defaultdict(list)
        for pair in sorted(self.faults):
            by_text[self.corpus.lines(pair)].append(pair)
        ordered = sorted(by_text.values(), key=lambda group: -self.faults[group[0]][0].log_odds)
        return {group[0]: group for group in ordered}

    @cached_property
    def by_kind(self) -> dict[FaultKind, list[int]]:
        """The first pairs of the groups that have each kind of fault."""
        found: dict[FaultKind, list[int]] = {kind: [] for kind in FaultKind}
        for first in self.groups:
            for kind in {fault.kind for pair in self.groups[first][:2] for fault in self.faults[pair]}:
                found[kind].append(first)
        return {kind: pairs for kind, pairs in found.items() if pairs}

    def listed(self, kinds: Collection[FaultKind] = ()) -> list[int]:
        """Lists the first pair of each group that has one of these faults: by default, any but duplicate."""
        kinds = kinds or [kind for kind in FaultKind if kind is not FaultKind.DUPLICATE]
        chosen = {pair for kind in kinds for pair in self.by_kind.get(kind, ())}
        return [pair for pair in self.groups if pair in chosen]

    def suspects(self, kinds: Collection[FaultKind] = ()) -> list[Suspect]:
        return [self.suspect(pair, self.groups[pair][1:]) for pair in self.listed(kinds)]

    def suspect(self, pair: int, repeats: Sequence[int] = ()) -> Suspect:
        numbers = tuple(n + 1 for n in repeats)
        shown = ", ".join(map(str, numbers[:10])) + f", … ({len(numbers):,} in all)" * (len(numbers) > 10)
        reasons = self.reasons(pair) + f"; so too {shown}" * bool(numbers)
        return Suspect(pair + 1, self.score(pair), reasons, *self.corpus.lines(pair), numbers)

    def score(self, pair: int) -> float:
        """Gives the probability that a pair is free of its gravest fault, so a bad pair scores low."""
        return 1 - self.faults[pair][0].probability if pair in self.faults else 1.0

    def reasons(self, pair: int) -> str:
        return "; ".join(fault.reason for fault in self.faults.get(pair, ()))

    def wrong(self, least: float = CLEARLY_WRONG, also: Collection[FaultKind] = ()) -> list[int]:
        """Lists the pairs with a fault that is so probable, or that is of one of these kinds."""
        return sorted(
            pair
            for pair, faults in self.faults.items()
            if any(fault.log_odds >= log_odds_of(least) or fault.kind in also for fault in faults)
        )


@dataclass(frozen=True)
class PluralForm:
    """A pair that is not filled like its source. All of a message's forms are filled like its plural."""

    pair: int
    message: str  # the plural, or empty if the catalogue says that nothing is filled in: no-c-format
    is_rare: bool  # It serves few counts, and so may spell its number.


class Piece(NamedTuple):
    """Part of a line, by its characters."""

    start: int
    stop: int
    text: str

    @staticmethod
    def of(match: Match[str]) -> "Piece":
        return Piece(*match.span(), match[0])


class Difference(NamedTuple):
    """What one side has and the other lacks."""

    probability: float  # that the pair is wrong
    lost: list[Piece]
    added: list[Piece]
    remark: str = ""

    @property
    def texts(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(piece.text for piece in self.lost), tuple(piece.text for piece in self.added)

    @property
    def detail(self) -> str:
        lost, added = map(quoted, self.texts)
        if lost and lost == added and not self.remark:
            return f"{lost} is out of order"
        if lost and added:
            return f"{lost} became {added}{self.remark}"
        return f"the target lacks {lost}" if lost else f"the target adds {added}"


def log_odds_of(probability: float) -> float:
    return log(max(probability, 1e-300) / max(1 - probability, 1e-300))


def arguable(log_odds: float) -> float:
    """Bounds the log odds of what a translator may have meant. It is smooth, so the order is kept."""
    return -log(exp(-max(log_odds, -50)) + exp(-log_odds_of(ARGUABLE)))


def quoted(words: Collection[str], most: int = 4) -> str:
    shown = [f"“{word[:40]}”" for word in list(words)[:most]]
    return ", ".join(shown) + (", …" if len(words) > most else "")
