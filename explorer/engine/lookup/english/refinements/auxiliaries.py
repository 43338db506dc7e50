"""Folds auxiliaries into their verbs, which keep the tense, and gives questions the order of statements."""

from collections.abc import Iterator
from itertools import pairwise

from explorer.engine.lookup.english.units import Sentence, Unit, at, text_of


def group_verbs(units: Sentence) -> Iterator[str]:
    if units[-1].word == "?":
        yield from _drop_question_tag(units)
        yield from _statement_order(units)
    for unit in units:
        if unit.tag == "VM0":
            unit.tense = units.english.modal_tenses.get(unit.stem, "present")
    n = 0
    while n < len(units):
        if note := units[n].part == "verb" and _fold(units, n):
            yield note
        else:
            n += 1
    yield from _wishes(units)
    yield from _recent_past(units)


def _is_auxiliary(unit: Unit) -> bool:
    return unit.is_finite and unit.tag[:2] != "VV"


def _drop_question_tag(units: Sentence) -> Iterator[str]:
    start = len(units) - (4 if any(unit.word == "not" for unit in units[-3:]) else 3)
    if at(units, start - 1).word == "," and _is_auxiliary(at(units, start)) and units[-2].part == "pronoun":
        yield f"“{text_of(units[start:-1])}” only asks for agreement"
        source = tuple(dict.fromkeys(n for unit in units[start:-1] for n in unit.source))
        units[start:-1] = [Unit.implied("is it not", "interjection", source, "tag")]


def _statement_order(units: Sentence) -> Iterator[str]:
    phrases, opening = units.noun_phrases(), 0
    for n, verb in enumerate(units):
        if verb.part in ("punctuation", "interjection") or (n == opening and verb.tag == "CJC"):
            opening = n + 1
        asked = {unit.word for unit in units[opening : min(n, opening + 2)]} & units.english.question_words
        start = n + 1 + (at(units, n + 1).word == "not")
        if not _is_auxiliary(verb) or not (n == opening or asked) or start not in phrases:
            continue
        stop = units.end_of_subject(start, prepositions=verb.tag[:2] in ("VD", "VM"))
        main = at(units, units.past_adverbs(stop))
        if verb.stem in ("do", "have") and main.part != "verb" and asked & {"who", "what", "which"}:
            return  # The question word is the subject: "who did it?"
        is_pronoun = units[start].tag in ("PNP", "EX0") or units[stop - 1].part == "determiner"
        if verb.stem == "be" and asked - {"why"} and main.part != "verb" and not is_pronoun:
            verb.role = "fronted"  # French says "où est la gare ?" too.
            return
        if verb.tag[:2] in ("VD", "VM") and main.part == "verb":
            main.tense = "infinitive"
        verb.inverted = True
        yield f"“{verb.text}” goes after its subject, and marks a question"
        units[n:stop] = units[start:stop] + units[n:start]
        return


def _fold(units: Sentence, n: int) -> str:
    """Folds the verb at n into the next, if it is an auxiliary, and says what that meant."""
    verb, k = units[n], units.past_adverbs(n + 1)
    main = at(units, k)
    before_infinitive = main.word == "to" and units.ahead(k).part == "verb"
    is_going = verb.stem == "go" and verb.role == "progressive"
    if verb.stem == "let" and main.word == "us" and at(units, n - 1).is_clause_edge:
        if (main := units.ahead(k)).part != "verb":
            return ""
        main.absorb(units.pop(k))
        verb.tense, main.role = "imperative", "first person"
    elif before_infinitive and (verb.stem in ("have", "ought") or is_going):
        verb.absorb(units.pop(k))
        verb.role = "modal"
        return f"“{verb.text} to” is an auxiliary"
    elif before_infinitive and verb.word == "used" and units.behind(n).stem not in ("be", "get"):
        main = units[units.past_adverbs(k + 1)]
        main.absorb(units.pop(k))
        verb.tense = "imperfect"
    elif main.part != "verb":
        return ""
    elif verb.stem == "have" and main.word == "got" and verb.tense == "present":
        verb.absorb(units.pop(k))
        return "“have got” is “have”"
    elif verb.stem == "have" and main.tense in ("participle", "past") and verb.role != "modal":
        verb.perfect = True
        verb.tense = "imperfect" if verb.tense == "past" else verb.tense
    elif verb.stem == "be" and main.tense == "gerund":
        verb.tense, verb.perfect = "imperfect" if verb.tense == "past" else verb.tense, False
        main.role = "progressive"
    elif verb.tag == "VM0" and verb.stem not in ("will", "shall", "would"):
        main.tense = "infinitive"
        if main.stem == "have" and units.ahead(k).tense == "participle":
            units[units.past_adverbs(k + 1)].tense, verb.perfect = "infinitive", True
            verb.absorb(units.pop(k))
            return f"“{verb.text} have” is the perfect of “{verb.text}”"
        return ""
    elif not (verb.tag == "VM0" or (verb.stem == "do" and verb.is_finite and main.tag[-1] in "BI")):
        return ""
    main.tense, main.perfect, main.inverted = verb.tense, verb.perfect, verb.inverted
    main.absorb(units.pop(n))
    return f"“{verb.word}” leaves “{main.text}” in the {main.tense}{' perfect' * main.perfect}"


def _recent_past(units: Sentence) -> Iterator[str]:
    for just, verb in pairwise(units):
        is_state = verb.stem in (*units.english.wanting, "be", "think", "have")
        is_done = verb.perfect or (verb.tense == "past" and not is_state)
        if just.word == "just" and verb.is_finite and is_done:
            just.part, just.tag, just.role, just.inverted = "verb", "VM0", "recent", verb.inverted
            just.tense = "imperfect" if verb.tense == "imperfect" else "present"
            verb.tense, verb.perfect, verb.inverted = "infinitive", False, False
            yield "“just” is the auxiliary of the recent past"


def _wishes(units: Sentence) -> Iterator[str]:
    """Rewrites "want someone to go" as "want that they go", which French requires."""
    for start, stop in units.noun_phrases().items():
        wish, verb = at(units, start - 1), units.ahead(stop)
        is_person = units[stop - 1].tag in ("PNP", "NP0") or units[start].tag == "DPS"
        is_infinitive = at(units, stop).word == "to" and verb.part == "verb"
        if wish.stem in units.english.wanting and is_person and is_infinitive:
            verb.tense = "subjunctive"
            units.insert(start, Unit.implied("that", "conjunction", units.pop(stop).source))
            yield f"“{wish.text} someone to” becomes “{wish.text} that”"
