"""Who does what: links verbs to their subjects and modifiers to their nouns, so that French can agree."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from explorer.engine.lookup.english.units import Sentence, Unit, at

_NOUNS = ("noun", "name", "pronoun", "number")


@dataclass
class _Clause:
    """What is known on reading a sentence from left to right."""

    phrase: Unit | None = None  # the head of the last noun phrase that could be a subject
    is_object: bool = False  # but that followed a verb
    has_verb: bool = False
    verb: Unit | None = None  # the last, of any clause
    finite: Unit | None = None
    waiting: list[Unit] = field(default_factory=list)  # subjects that a relative clause parts from their verb


def link(units: Sentence) -> None:
    """Sets the head and the role of each unit, reading the sentence from left to right."""
    phrases, clause, n = units.noun_phrases(), _Clause(), 0
    while n < len(units):
        unit, before = units[n], at(units, n - 1)
        stop = phrases.get(n, n + 1)
        if unit.word in units.english.relatives and stop == n + 1 and _is_relative(units, n, phrases):
            _open_relative(units, n, clause)
        elif n in phrases:
            _take_phrase(units, n, stop, clause)
        elif unit.part == "verb":
            _take_verb(units, n, clause, phrases)
        elif unit.part == "adjective":
            described = units.behind(n)
            unit.head = described if described.part in _NOUNS and described.role != "subject" else clause.verb
        elif unit.word in ("neither", "nor"):
            clause.phrase = None if clause.is_object else clause.phrase  # It joins subjects as "and" does.
        elif unit.part == "conjunction" or (unit.part == "punctuation" and before.part != "adjective"):
            lists_objects = n + 1 in phrases and not units.ahead(phrases[n + 1] - 1).is_finite
            clause.has_verb &= unit.word in ("and", "or") and lists_objects
            if clause.is_object or unit.word not in ("and", "or", ","):
                clause.phrase = None
        n = stop
    for n, unit in enumerate(units):
        if unit.word in ("so", "too", "as", "how") and at(units, n + 1).part in ("adjective", "adverb"):
            unit.role = "degree" if unit.part == "adverb" else ""
        elif unit.word in ("a", "an") and units.behind(n).stem in ("be", "become", "as"):
            unit.role = "predicate"
        elif unit.word == "how" and at(units, n + 1).word == "to":
            unit.role = "manner"
        elif unit.word == "by" and units.behind(n).tense == "participle":
            unit.role = "agent"
        elif unit.word == "in" and re.fullmatch(r"(1\d|20)\d\d", at(units, n + 1).word):
            unit.role = "year"
        elif unit.word == "by" and at(units, n + 1).part == "noun":
            unit.role = "means"
        elif unit.part == "verb":
            following = units.ahead(n)
            is_last = following.part in ("", "punctuation", "preposition") and following.word != "to"
            # "Wants to leave" has no object, but that of "a book to read" has come already.
            governor = units.behind(n - (at(units, n - 1).word == "to"))
            is_main = unit.is_finite or (unit.tense == "infinitive" and governor.part == "verb")
            is_fronted = any(each.word in units.english.fronted for each in units[:n])
            unit.lacks_object = is_last and is_main and not is_fronted
        elif unit.word == "what" and unit.part == "pronoun":
            unit.role = _role_of_what(units, n)


def _is_relative(units: Sentence, n: int, phrases: dict[int, int]) -> bool:
    before = at(units, n - 1 - (at(units, n - 1).word == ","))
    is_named = before.part in ("noun", "name") or before.tag == "PNI" or before.word in ("those", "all")
    following = at(units, units.past_adverbs(phrases.get(n + 1, n + 1)))
    return is_named and (following.part == "verb" or units[n].word != "that")


def _open_relative(units: Sentence, n: int, clause: _Clause) -> None:
    if clause.phrase and not clause.is_object:
        clause.waiting.append(clause.phrase)
    is_subject = units.ahead(n).part == "verb"
    units[n].role = "relative subject" if is_subject else "relative object"
    clause.phrase = units[n - 1 - (units[n - 1].word == ",")] if is_subject else None
    clause.is_object = clause.has_verb = False


def _take_phrase(units: Sentence, start: int, stop: int, clause: _Clause) -> None:
    earlier, before, after = at(units, start - 2), at(units, start - 1), at(units, stop)
    noun = head = units[stop - 1]
    for unit in reversed(units[start : stop - 1]):
        noun = units[units.index(unit) - 1] if unit.tag == "POS" else noun
        if unit.part in ("determiner", "adjective", "number"):
            unit.head = noun
            noun.plural |= unit.part == "number" and unit.word not in ("one", "1", "0") and noun.tag == "NN0"
            unit.plural = noun.plural
    if head.part == "determiner":
        head.part = "pronoun"
    if clause.verb and units.behind(start) is clause.verb:
        clause.verb.has_object = head.stem not in units.english.times or units[start].part == "number"
        if head.part == "noun" and clause.verb.has_object and clause.verb.stem not in ("be", "become"):
            head.role, head.head = "object", clause.verb
    elif before.word in ("and", "or", ",") and earlier.role == "object" and head.part == "noun":
        head.role, head.head = "object", earlier.head
    if head.part == "number" and stop == start + 1 and before is clause.phrase and before.part == "noun":
        return  # a label, as in "room 12"
    is_controller = before.word == "for" and after.word == "to"
    if head.word not in units.english.nominatives and before.part == "preposition" and not is_controller:
        return
    if clause.phrase and not clause.is_object:
        is_between_commas = before.word == "," and after.word in ("and", ",") and head.part != "pronoun"
        rest = takewhile(lambda unit: unit.part != "verb", units[stop:])
        if is_between_commas and all(unit.word != "and" for unit in rest):
            return  # another name for the subject, as in "their leader, Ann, said"
        if before.word in ("and", "nor") or is_between_commas:
            clause.phrase.conjuncts.append(head)
            head.role = "conjunct"
            return
        if before.part in ("noun", "pronoun") and before.stem not in (*units.english.times, "what", "who"):
            clause.waiting.append(clause.phrase)
    clause.phrase, clause.is_object = head, clause.has_verb


def _take_verb(units: Sentence, n: int, clause: _Clause, phrases: dict[int, int]) -> None:
    verb, before = units[n], units.behind(n)
    is_bare = verb.tag[-1] in "BI" and verb.tense in ("present", "infinitive")
    is_bare &= verb.word not in ("am", "are")
    is_joined = before.word in ("and", "or", "nor", "but", ",")
    is_joined &= before.word != "," or (verb.is_finite and not is_bare)
    is_caused = clause.is_object and clause.verb and clause.verb.stem in units.english.causatives
    is_order = is_bare and before.is_clause_edge and not (verb.inverted or before.role)
    if before.word == "," and sum(unit.word == "," for unit in units[:n]) > 1:
        # It may end an aside, as in "the men, like us, walk", and not a call: "men, walk".
        subject = clause.waiting[-1] if clause.waiting else None if clause.is_object else clause.phrase
        is_order &= not (subject and subject.plural)
    if is_joined and clause.verb and not clause.phrase:
        if is_bare or not verb.is_finite:  # It shares the auxiliaries of the verb before.
            verb.tense, verb.perfect = clause.verb.tense, clause.verb.perfect
        verb.head = (clause.finite if verb.is_finite else None) or clause.verb
    elif is_order:
        verb.tense = "imperative"
    elif verb.role == "fronted":
        verb.head = units[next((stop for start, stop in phrases.items() if start > n), n + 1) - 1]
        verb.head = verb.head if verb.head is not verb else None
    elif is_bare and is_caused and before.word not in units.english.nominatives:
        verb.tense, verb.head = "infinitive", clause.phrase
    elif verb.is_finite or (is_bare and (before is clause.phrase or before.role == "relative subject")):
        verb.tense = verb.tense if verb.is_finite else "present"
        is_free = clause.phrase and (not clause.is_object or clause.phrase.tag == "PNP")
        verb.head = clause.phrase if is_free or not clause.waiting else clause.waiting.pop()
        if verb.head and not before.role.startswith("relative"):
            verb.head.role, verb.head.head = "subject", None
            if verb.head.tag == "NN0" and (verb.tag == "VVB" or verb.word in ("are", "were")):
                verb.head.plural = True  # Only the verb shows how many sheep there are.
            if clause.verb and verb.head is clause.phrase and clause.is_object:
                clause.verb.has_object = False
    elif verb.tense == "participle":
        described = at(units, n - 2) if before.word == "," else before
        verb.head = described if described.part in ("noun", "name") else clause.verb
    else:
        is_controlled = clause.is_object and clause.phrase and clause.phrase.tag in ("PNP", "NP0")
        verb.head = clause.phrase if is_controlled else clause.verb
        is_reported = clause.verb and clause.verb.stem in units.english.reporting - units.english.addressing
        if clause.phrase and clause.phrase.part == "noun" and (is_reported or not clause.is_object):
            clause.waiting.append(clause.phrase)  # as in "the plan to cut taxes failed"
    if verb.tense != "participle" or before.part not in ("noun", "name"):
        clause.verb, clause.phrase, clause.has_verb = verb, None, True
    if verb.is_finite:
        clause.finite = verb


def _role_of_what(units: Sentence, n: int) -> str:
    verb = units.ahead(n)
    if at(units, n - 1).part == "preposition" or verb.word == "to":
        return "stressed"
    if verb.role == "fronted":
        units[n].head = verb
        first = at(units, n + 2)
        is_definite = first.word not in ("a", "an") and first.part in ("determiner", "name")
        return "predicate" if is_definite else "object"
    is_asked = units[-1].word == "?" and not any(unit.is_finite for unit in units[:n])
    return f"{'' if is_asked else 'relative '}{'subject' if verb.head is units[n] else 'object'}"
