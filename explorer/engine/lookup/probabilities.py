"""Dictionary entries vote for translations, which gives p(translation | word) without parallel text.

The idea is Zhang and Bills', and the formula is ours.
Each entry is a vote for its translation. It counts for less the later it comes in its sense and among the
senses, if it is marked as slang or the like, and if its part of speech does not fit. A translation's votes
are added, over all senses and dictionaries, and multiplied by a power of its frequency in the target text.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, prod
from typing import NamedTuple

import numpy as np

from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.features import Feature
from explorer.engine.decoding.processing import Option, Origin
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.steps import Progress, Steps

DICTIONARY = Feature(
    "dictionary",
    0.9,
    "log p(translation | word), from the number and order of senses, the part of speech and the frequency.",
)
REVERSE = Feature(
    "dictionary_reverse", 0.4, "log p(word | translation): low where the translation has many other meanings."
)
EXPRESSION = Feature("expression", 0.3, "The number of words saved by looking expressions up whole.")
DICTIONARY_FEATURES = DICTIONARY, REVERSE, EXPRESSION

LONGEST_EXPRESSION = 10  # tokens

_RANK_POWER = 0.7
_SENSE_POWER = 0.3  # small, because extracts often list senses in alphabetical order
_RESTRICTED = 0.15
_BOTH_WAYS = 2.0  # for a pair that is listed under each of its words
_BACKWARD_ONLY = 0.4  # for one that is listed only under its target word
_OTHER_PART = 0.01
_OTHER_CASE = {(True, False): 0.2, (False, True): 0.02}  # by whether the word and the entry have a capital
_FREQUENCY_POWER = 0.2
_OWN_ORDER = 8  # a power that gives the first of a glossary's translations a clear lead
_MOST_TRANSLATIONS = 12
_ENTRIES_A_STEP = 20_000


@dataclass(frozen=True, eq=False)
class Vote:
    """One dictionary entry, turned to run from source to target, as a vote for its translation."""

    dictionary: Dictionary
    entry: Entry
    source: str
    target: str

    @property
    def factors(self) -> dict[str, float]:
        """Gives the factors of the vote that do not depend on the sentence."""
        return {
            "rank in its sense": (1.0 + self.entry.rank) ** -_RANK_POWER,
            "number of its sense": (1.0 + self.entry.sense_number) ** -_SENSE_POWER,
            "slang, dated or regional": _RESTRICTED if self.entry.restricted else 1.0,
        }

    @property
    def is_glossary(self) -> bool:
        return self.dictionary.kind == "glossary"

    @property
    def is_title(self) -> bool:
        return self.dictionary.kind == "wikipedia"

    @property
    def is_usual(self) -> bool:
        return not (self.is_title or self.entry.restricted)

    def applies_to(self, typed: str) -> bool:
        """The user's term Apple says nothing of an apple."""
        return not (self.dictionary.wins and typed.islower() and not self.source.islower())

    @property
    def as_listed(self) -> str:
        entry = self.entry
        about = "; ".join(filter(None, (entry.part_of_speech, entry.gender, entry.sense.strip("[]"))))
        return f"{entry.headword}{f' ({about})' * bool(about)} → {entry.translation}"


class CountedVote(NamedTuple):
    """A vote as it counts in one sentence. Its value is the product of its factors."""

    vote: Vote
    factors: dict[str, float]
    value: float


class VoteCount(NamedTuple):
    """The evidence for one translation. Its weight is the sum of its votes times its factors."""

    words: tuple[str, ...]
    votes: list[CountedVote]  # the largest first
    total: float  # of their values
    occurrences: int  # of its rarest word, in the target text
    factors: dict[str, float]
    weight: float
    target_votes: float  # all that the translation has, from any source word


@dataclass(frozen=True)
class Candidate:
    """A translation with its two probabilities, and all that they are worked out from."""

    count: VoteCount
    rivals: tuple[VoteCount, ...]  # all that are kept, itself included, the likeliest first
    doubt: float = 1.0  # a last factor, for a name in lower case or a less likely inflection

    @property
    def words(self) -> tuple[str, ...]:
        return self.count.words

    @property
    def vote(self) -> Vote:
        """Gives the entry that counted for most."""
        return self.count.votes[0].vote

    @property
    def probability(self) -> float:
        """Gives p(translation | word)."""
        return self.count.weight / sum(rival.weight for rival in self.rivals) * self.doubt

    @property
    def reverse(self) -> float:
        """Gives p(word | translation)."""
        return min(sum(each.value for each in self.count.votes) / (self.count.target_votes + 1.0), 1.0)

    def option(self, start: int, stop: int, detail: object = None) -> Option:
        """Offers the translation to the search, for the units from start to stop."""
        features = {DICTIONARY.name: log(self.probability), REVERSE.name: log(self.reverse)}
        about, detail = f"{self.vote.dictionary.name}: {self.vote.as_listed}", detail or self.vote.entry
        is_own = self.vote.dictionary.wins
        origin = DictionaryOrigin("dictionary", about, detail, is_own_term=is_own, candidate=self)
        return Option(start, stop, self.words, features | {EXPRESSION.name: stop - start - 1.0}, origin)


@dataclass(frozen=True, kw_only=True)
class DictionaryOrigin(Origin):
    """The origin of an option that the dictionaries gave, which opens to their entries."""

    candidate: Candidate


@dataclass(frozen=True, kw_only=True)
class FunctionWordOrigin(Origin):
    """The origin of an option that the grammar's table gave. It has `chosen`'s share of the odds."""

    odds: Mapping[str, int]
    chosen: str


class Wording(NamedTuple):
    """How a vote would be used in the sentence at hand."""

    words: tuple[str, ...]
    part: str  # of speech
    fit: float = 1.0  # below 1 where the grammar has a reason to doubt it


class Lexicon:
    """Holds all of a project's dictionaries by source word, and turns their entries into probabilities."""

    def __init__(self, source: Tokenizer, target: Tokenizer, frequencies: Mapping[str, int]):
        self.source, self.target = source, target
        self.frequencies = frequencies  # of the target text's folded words
        self.has_terms = False  # of the user's own
        self._rows: list[tuple[Dictionary, dict[str, list[int]]]] = []
        self._votes_for_target: Counter[str] = Counter()
        self._listed = lru_cache(maxsize=1 << 15)(self._find)

    def add(self, dictionary: Dictionary) -> Steps[None]:
        votes = (1.0 + dictionary.ranks) ** -_RANK_POWER * (1.0 + dictionary.sense_numbers) ** -_SENSE_POWER
        votes = (votes * np.where(dictionary.restricted, _RESTRICTED, 1.0)).tolist()
        rows: dict[str, list[int]] = defaultdict(list)
        for n, (source, target) in enumerate(zip(dictionary.sources, dictionary.targets, strict=True)):
            if n % _ENTRIES_A_STEP == 0:
                yield Progress(f"Indexing {dictionary.name}", n / len(dictionary))
            # Without spaces, a key does not depend on how the text is tokenised.
            rows[self.source.fold(source).replace(" ", "")].append(n)
            if dictionary.kind != "wikipedia":
                self._votes_for_target[target] += votes[n]
        self._rows.append((dictionary, dict(rows)))
        self.has_terms |= dictionary.wins

    def votes(self, tokens: Sequence[str]) -> tuple[Vote, ...]:
        """Gives every entry for these tokens."""
        key = (text := self.source.fold(" ".join(tokens))).replace(" ", "")
        return self._listed(key, text) if any(key in rows for _, rows in self._rows) else ()

    def lists(self, word: str) -> bool:
        return any(not each.is_title for each in self.votes([word]))

    def lists_noun(self, words: Sequence[str]) -> bool:
        """Says whether the words head a noun's entry. A reverse dictionary often only describes."""
        listed = (each for each in self.votes(words) if not (each.is_title or each.dictionary.backward))
        return any(each.entry.part_of_speech in ("noun", "") for each in listed)

    def in_glossary(self, word: str) -> bool:
        return any(each.is_glossary for each in self.votes(word.split(" ")))

    def candidates(
        self, votes: Iterable[Vote], typed: str, part: str, word: Callable[[Vote], Wording]
    ) -> list[Candidate]:
        """Counts the votes for a word, and gives its translations, the likeliest first.

        `part` is empty where the word's part of speech is not known.
        """
        votes = [each for each in votes if each.applies_to(typed)]
        worded = {vote: wording for vote in votes if (wording := word(vote)).words}
        fitting = [each for each in worded if not part or worded[each].part in (part, "")]
        own = [each for each in fitting if each.is_glossary]
        own = [each for each in own if each.dictionary.wins] or own
        groups: dict[tuple[str, ...], list[CountedVote]] = defaultdict(list)
        for vote in own or [each for each in worded if not each.is_title] or worded:
            factors = vote.factors | {
                "fit to the grammar": worded[vote].fit,
                "part of speech": 1.0 if vote in fitting else _OTHER_PART,
                "capital": _OTHER_CASE.get((typed[0].isupper(), vote.source[0].isupper()), 1.0),
            }
            groups[worded[vote].words].append(CountedVote(vote, factors, prod(factors.values())))
        counts = [self._count(group, worded, bool(own)) for group in groups.values()]
        rivals = tuple(sorted(counts, key=lambda count: -count.weight)[:_MOST_TRANSLATIONS])
        return [Candidate(count, rivals) for count in rivals]

    def _count(self, group: list[CountedVote], worded: Mapping[Vote, Wording], is_own: bool) -> VoteCount:
        votes, total = sorted(group, key=lambda each: -each.value), sum(each.value for each in group)
        best = votes[0].vote
        words = worded[best].words
        occurrences = min(self.frequencies.get(self.target.fold(word), 0) for word in words)
        backward = {each.vote.dictionary.backward for each in votes}
        if is_own:
            factors = {"order in the glossary": total ** (_OWN_ORDER - 1)}
        else:
            factors = {
                "directions": _BOTH_WAYS if len(backward) == 2 else _BACKWARD_ONLY if any(backward) else 1.0,
                # An expression is no commoner than its rarest word, and usually much rarer.
                "frequency": (occurrences / len(words) ** 2 + 0.5) ** _FREQUENCY_POWER,
            }
        weight = total * prod(factors.values())
        target_votes = self._votes_for_target[best.target]
        return VoteCount(words, votes, total, occurrences, factors, weight, target_votes)

    def plain_wording(self, vote: Vote) -> Wording:
        return Wording(tuple(self.target.split(vote.target)), vote.entry.part_of_speech)

    def _find(self, key: str, text: str) -> tuple[Vote, ...]:
        fold = self.source.fold
        return tuple(
            Vote(dictionary, dictionary[n], dictionary.sources[n], dictionary.targets[n])
            for dictionary, rows in self._rows
            for n in rows.get(key, ())
            if text in (fold(dictionary.sources[n]), fold(" ".join(self.source.split(dictionary.sources[n]))))
        )
