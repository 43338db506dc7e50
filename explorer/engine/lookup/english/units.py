"""An English sentence is analysed into units: words or expressions, each with its grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.processing import Word
from explorer.engine.lookup.probabilities import Lexicon
from explorer.engine.lookup.word_lists import EnglishWords

FINITE = ("present", "past", "imperfect", "future", "conditional", "subjunctive", "imperative")
ENDS = ("", "punctuation")  # the parts of speech of what follows a clause
_LETTERS = {"determiner": "D", "number": "#", "adjective": "J", "noun": "N", "name": "M", "pronoun": "P"}

# Besides those letters: A all, T article or possessive, L plural noun, R adverb of degree, & and, S 's.
_CORE = r"A?(?:TD?|D)?(?:#|R{0,2}J(?:&(?=R{0,2}J))?){0,8}(?:M{0,6}(?:N|L(?=N)){0,4}[NL]|M+)"
_NOUN_PHRASE = re.compile(rf"P(?!S)|(?:(?:{_CORE}|P)S){{0,4}}{_CORE}|[DT]?#+|T(?:R?J)+|A?D|A")


@dataclass(eq=False, slots=True)
class Unit:
    """A word or an expression. The rules of analysis fill it in, and the French grammar reads it."""

    text: str  # as it is shown and looked up: first as typed, then its stem
    source: tuple[int, ...] = ()  # positions in the sentence as typed, its own first
    as_typed: str = ""
    word: str = ""  # folded, with contractions spelled out
    stem: str = ""
    tag: str = ""  # of the British National Corpus's set
    part: str = ""  # of speech
    role: str = ""  # such as "subject", "object" or "relative"; it selects among a function word's meanings
    plural: bool = False
    is_degree: bool = False  # such as "very", which belongs to the adjective after it
    attached: bool = False  # part of a compound that now follows its noun, as "of steel" in "door of steel"
    # A verb's subject; the noun or verb that a modifier belongs to; the verb of an object pronoun.
    head: "Unit | None" = None
    conjuncts: "list[Unit]" = field(default_factory=list)  # of a subject: the others in "A, B and C"
    tense: str = ""  # one of FINITE, or "infinitive", "participle" or "gerund"
    perfect: bool = False
    negated: bool = False
    inverted: bool = False  # the verb of a question
    value: int | None = None  # of a number in words
    has_object: bool = False
    lacks_object: bool = False  # Where neither is set, it is not known.
    terms: "tuple[TermRun, ...]" = ()  # the user's own: one that it is a word of, or those in its expression

    @staticmethod
    def implied(word: str, part: str, source: tuple[int, ...] = (), role: str = "") -> "Unit":
        """A word that French needs and English leaves out."""
        return Unit(word, source, word, word, word, part=part, role=role)

    @property
    def is_finite(self) -> bool:
        return self.part == "verb" and self.tense in FINITE

    @property
    def is_clause_edge(self) -> bool:
        return self.part in (*ENDS, "interjection", "conjunction")

    @property
    def subject(self) -> "Unit":
        """Follows a verb, and any that it depends on, to its subject. Any other unit is its own."""
        return self.head.subject if self.part == "verb" and self.head else self

    def article(self) -> "Unit":
        """Makes a definite article for a noun."""
        return replace(Unit.implied("the", "determiner"), tag="AT0", head=self, plural=self.plural)

    def reword(self, text: str) -> None:
        self.text = self.word = self.stem = text

    def allows(self, translation: str) -> bool:
        """Says whether a translation uses each term that is inside this expression."""
        return " " not in self.word or all(term.is_in(translation) for term in self.terms)

    def absorb(self, other: "Unit") -> None:
        self.source += tuple(n for n in other.source if n not in self.source)

    def shown(self) -> Word:
        marks = [self.part, self.role, "plural" * self.plural, self.tense, "perfect" * self.perfect]
        marks += ["negative" * self.negated, "question" * self.inverted]
        return Word(self.text, tuple(sorted(self.source)), ", ".join(filter(None, marks)))


@dataclass(frozen=True, eq=False)
class TermRun:
    """Units that are one of the user's own terms, which no rule may translate in another way."""

    units: tuple[Unit, ...]
    translations: tuple[str, ...]

    def is_in(self, translation: str) -> bool:
        """Says whether an expression's translation uses the term, perhaps in the plural or the feminine."""
        listed = "|".join(re.escape(fold(each)) for each in self.translations)
        return bool(re.search(rf"(?<!\w)(?:{listed})e?[sx]?(?!\w)", fold(translation)))


@dataclass(frozen=True)
class Expression:
    """Units that a dictionary lists together, but that may also be meant one by one."""

    units: tuple[Unit, ...]
    words: tuple[str, ...]  # as it is listed
    part: str


class Sentence(list[Unit]):
    """The units that the rules before the search change in place, with all that those rules consult."""

    def __init__(self, tokens: Sequence[str], lexicon: Lexicon, english: EnglishWords) -> None:
        self.tokens, self.lexicon, self.english = tokens, lexicon, english
        self.expressions: list[Expression] = []
        self.off = frozenset[str]()  # the names of switches

    def past_adverbs(self, n: int, step: int = 1) -> int:
        while at(self, n).part == "adverb":
            n += step
        return n

    def ahead(self, n: int) -> Unit:
        """Gives the first unit after n that is no adverb."""
        return at(self, self.past_adverbs(n + 1))

    def behind(self, n: int) -> Unit:
        return at(self, self.past_adverbs(n - 1, -1))

    def noun_phrases(self) -> dict[int, int]:
        """Gives the end of each noun phrase, by its start. Its last unit is its head."""
        return dict(match.span() for match in _NOUN_PHRASE.finditer("".join(map(_letter, self))))

    def end_of_subject(self, start: int, prepositions: bool) -> int:
        """Passes a noun phrase and those that "and", "of" or, if allowed, any preposition joins to it."""
        stop = (phrases := self.noun_phrases()).get(start, start)
        while stop + 1 in phrases and (
            self[stop].word in ("of", "and") or (prepositions and self[stop].part == "preposition")
        ):
            stop = phrases[stop + 1]
        return stop


def at(units: Sequence[Unit], n: int) -> Unit:
    """Gives the unit at a position, or a blank one beyond either end."""
    return units[n] if 0 <= n < len(units) else Unit("")


def text_of(units: Sequence[Unit]) -> str:
    return " ".join(unit.text for unit in units)


def last_verb(units: Sequence[Unit]) -> Unit | None:
    return next((unit for unit in reversed(units) if unit.part == "verb"), None)


def preposition(word: str, role: str = "") -> Unit:
    return Unit.implied(word, "preposition", role=role)


def _letter(unit: Unit) -> str:
    if unit.tag in ("AT0", "DPS"):
        return "T"
    if unit.part == "determiner" and unit.word in ("all", "both", "half"):
        return "A"
    if unit.part == "noun" and unit.plural:
        return "L"
    if unit.part == "adverb" and (unit.is_degree or (unit.word.endswith("ly") and unit.word != "only")):
        return "R"
    if unit.word in ("and", "or", ","):
        return "&"
    return "S" if unit.tag == "POS" else _LETTERS.get(unit.part, "-")
