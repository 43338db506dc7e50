"""The search's result as words that know their roles, for the rules of grammar to work on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.engine.decoding.processing import Segment, Word
from explorer.engine.lookup.dictionary import Entry
from explorer.engine.lookup.english.units import Sentence, Unit
from explorer.engine.lookup.french.morphology import Morphology
from explorer.engine.lookup.french.renderings import Rendering
from explorer.engine.lookup.word_lists import FrenchWords

_COUNTRY = re.compile(
    r"(?i)(?!.*\b(city|capital|town|river)\b).*\b(country|continent|states?|province|region|republic|kingdom|peninsula|territory)\b"
)


@dataclass(eq=False, slots=True)
class Piece:
    """One French word, with what the rules need to know about it."""

    text: str
    source: tuple[int, ...] = ()
    # "verb", "noun", "name", "adjective", "determiner", "subject", "clitic", "ne", or "" if it never changes
    role: str = ""
    unit: Unit | None = None  # None for a word that the search inserted
    segment: int = -1
    gender: str = ""
    plural: bool = False
    is_country: bool = False  # or another region whose name takes an article
    lemma: str = ""  # of a word that has been conjugated
    auxiliary: "Piece | None" = None  # of a verb in a compound tense
    mood: str = ""  # of a verb whose clause overrules its English tense

    @property
    def english(self) -> Unit:
        """Gives its unit, or a blank one."""
        return self.unit or _NO_UNIT


class Person(NamedTuple):
    """The person, number and gender that another word agrees with."""

    person: int = 3
    plural: bool = False
    feminine: bool = False
    name: str = ""  # the word that gave it, for the notes


_WE, _LISTENER = Person(1, True, name="nous"), Person(2, name="the listener")  # who an order is for


class Draft:
    """The French sentence that the rules after the search change in place."""

    def __init__(self, units: Sentence, segments: Sequence[Segment], morphology: Morphology, polite: bool):
        self.morphology, self.polite = morphology, polite
        self.english, self.french = units.english, morphology.french
        self.pieces: list[Piece] = []
        self.heads: dict[Unit, Piece] = {}  # the word that stands for each unit
        self.finite: dict[Unit, Piece] = {}  # of each verb: its auxiliary, or else itself
        for n, segment in enumerate(segments):
            if segment.words:
                self._add(n, segment, units[segment.start : segment.end])

    def words(self) -> tuple[Word, ...]:
        return tuple(Word(piece.text, piece.source) for piece in self.pieces)

    def at(self, n: int) -> Piece:
        return self.pieces[n] if 0 <= n < len(self.pieces) else _BLANK

    def beside(self, piece: Piece, step: int) -> Piece:
        return self.at(self.pieces.index(piece) + step)

    def end_of(self, piece: Piece) -> int:
        """Finds the last word of the translation that a piece came with."""
        return max(n for n, each in enumerate(self.pieces) if each.segment == piece.segment)

    @property
    def texts(self) -> list[str]:
        return [piece.text for piece in self.pieces]

    def having(self, role: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role == role]

    def put(self, start: int, stop: int, words: Sequence[str]) -> None:
        """Puts prepositions and articles in place of some pieces, whose source they take."""
        source = tuple(n for piece in self.pieces[start:stop] for n in piece.source)
        self.pieces[start:stop] = [Piece(w, source, "determiner" * (w in ("le", "les"))) for w in words]

    def verbs(self) -> list[tuple[Piece, Unit]]:
        """Lists the French verbs that translate an English verb or adjective, each with that."""
        return [(p, p.english) for p in self.having("verb") if p.english.part in ("verb", "adjective")]

    def clitics_of(self, verb: Piece, unit: Unit, roles: Sequence[str] = ("clitic",)) -> list[Piece]:
        """Lists the pronouns that came with a verb's translation, and those that are its objects."""
        objects = [p for p in self.pieces if p.english.part != "verb" and p.english.head is unit]
        return [p for p in self.pieces if p.role in roles and (p.segment == verb.segment or p in objects)]

    def opener(self, verb: Piece) -> int:
        """Finds the que that opens a verb's clause or, failing that, the verb before."""
        earlier = reversed(list(enumerate(self.pieces[: self.pieces.index(verb)])))
        return next((n for n, piece in earlier if piece.text == "que" or piece.role == "verb"), -1)

    def person(self, unit: Unit | None) -> Person:
        """Gives the person of a noun or pronoun, or of the subject of a verb."""
        if unit is None:
            return Person()
        if (unit := unit.subject).tense == "imperative":
            return _WE if unit.role == "first person" else _LISTENER
        if not unit.conjuncts:
            return self.own_person(unit)
        each = [self.own_person(one) for one in (unit, *unit.conjuncts)]
        person = min(one.person for one in each)
        return Person(person, True, all(one.feminine for one in each), " et ".join(one.name for one in each))

    def own_person(self, unit: Unit) -> Person:
        piece = self.heads.get(unit)
        if piece is None:
            return Person(plural=unit.plural)
        text = piece.text
        if piece.role == "noun":
            return Person(3, piece.plural, piece.gender == "f", text)
        if piece.role == "name":
            title = self.beside(piece, -1).text.lower() if piece in self.pieces else ""
            is_titled = title in self.french.feminine_titles
            looks_feminine = is_titled or text.lower() in self.french.feminine_names or text.endswith("a")
            return Person(3, piece.plural, piece.gender == "f" if piece.gender else looks_feminine, text)
        is_several = unit.part == "number" and unit.word not in ("one", "1")
        is_many = is_several or unit.word in ("many", "most", "several", "few")
        plural = text in self.french.plural_pronouns or is_many or (unit.plural and text == "ce")
        return Person(self.french.persons.get(text, 3), plural, unit.word in ("she", "her"), text)

    def _add(self, n: int, segment: Segment, units: Sequence[Unit]) -> None:
        rendering = segment.origin.entry
        if not isinstance(rendering, Rendering):  # copied, inserted or typed by the user
            part = units[0].part if units and units[0].part in ("noun", "name") else ""
            rendering = Rendering(segment.words, segment.words, part, plural=bool(part) and units[0].plural)
        unit = next((each for each in units if each.part == rendering.part), units[0] if units else None)
        pieces = [Piece(word, segment.source, "", unit, n) for word in rendering.written]
        head = pieces[rendering.head]
        head.gender, head.plural = rendering.gender, rendering.plural
        if rendering.part in ("verb", "noun", "name", "adjective"):
            head.role = rendering.part
        if rendering.part == "name" and head.text[0].isupper() and head.text not in self.french.like_cities:
            self._mark_country(head, rendering.entry or Entry("", ""))
        if rendering.part == "verb":
            for pronoun in pieces[: rendering.head]:
                pronoun.role = "clitic"
            links = head.text in ("être", "tomber") and pieces[1:]
            if links and self.morphology.knows(pieces[1].text, "adjective"):
                pieces[1].role = "adjective"
        elif unit is None or rendering.part == "determiner":
            for piece in pieces:
                is_variable = piece.text in self.french.singular or piece.text in ("autre", "tel")
                piece.role = "determiner" if is_variable else ""
        elif unit.value and pieces[-1].text == "un":  # as in "vingt et une"
            pieces[-1].role = "determiner"
        elif len(pieces) == 1 and not head.role:
            head.role = _role(head.text, unit, self.french)
        self.pieces += pieces
        self.heads |= dict.fromkeys(units, head)

    def _mark_country(self, name: Piece, entry: Entry) -> None:
        """Countries, unlike cities, have a gender in the lexicon. For those that it lacks, the entry says."""
        gender = self.morphology.gender(name.text)
        name.gender = gender or name.gender
        name.plural |= self.morphology.is_plural(name.text)
        has_article = entry.headword.startswith("the ") or entry.translation.startswith("the ")
        name.plural |= has_article and name.text.endswith("s")
        name.is_country = bool(gender or name.plural or (name.gender and _COUNTRY.match(entry.sense)))


def _role(word: str, unit: Unit, french: FrenchWords) -> str:
    if word == "ne":
        return "ne"
    if word in french.clitics and unit.role in ("object", "indirect", "oblique") and unit.head:
        return "clitic"
    if unit.role == "subject" and word in french.subjects:
        return "subject"
    is_variable = (unit.role, word) == ("predicate", "quel") or (unit.part, word) == ("number", "un")
    return "determiner" if is_variable else ""


_BLANK, _NO_UNIT = Piece(""), Unit("")
