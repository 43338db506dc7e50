"""Gives each clause what a French one has: ne before its verb, adverbs after it, and que to join it on."""

from collections.abc import Iterator
from itertools import takewhile

from explorer.engine.lookup.english.units import FINITE, Sentence, Unit, at, last_verb, preposition


def complete_clauses(units: Sentence) -> Iterator[str]:
    for verb in [unit for unit in units if unit.part == "verb"]:
        _settle_tense(units, units.index(verb))
        yield from _place_adverbs(units, verb)
    for verb in [unit for unit in units if unit.is_finite or unit.negated]:
        yield from _negate(units, verb)
    yield from _add_that(units)


def _settle_tense(units: Sentence, n: int) -> None:
    verb = units[n]
    openers = [unit for unit in units[:n] if unit.part in ("conjunction", "verb") or unit.word == "when"]
    opener = at(openers, len(openers) - 1)
    tenses = {unit.tense for unit in units if unit is not verb}
    before = units.behind(n)
    if verb.stem == "could" and not verb.perfect and ("past" in tenses or at(units, n + 1).word == "not"):
        verb.tense = "past"
    elif verb.tense == "past" and opener.word == "if" and "conditional" in tenses:
        verb.tense = "imperfect"
    elif verb.tense == "present" and opener.word in ("when", "as soon as") and "future" in tenses:
        verb.tense = "future"
    elif verb.tense == "gerund" and before.part == "punctuation" and tenses.intersection(FINITE):
        return  # "…, inviting them" is "…, les invitant".
    elif verb.tense == "gerund" and before.word not in ("by", "while", "when") and before.part != "noun":
        verb.tense = "infinitive"
        if before.part == "verb":
            units.insert(n, preposition("to", "infinitive"))
    elif verb.tense == "gerund" and before.part != "noun":
        before.role = "gerund"
    if before.word in ("to", "before") and verb.tense == "infinitive":
        before.role = "purpose" if before.word == "to" and _is_purpose(units, before, verb) else "infinitive"
    verb.perfect |= verb.tense == "infinitive" and before.word == "after"


def _is_purpose(units: Sentence, to: Unit, verb: Unit) -> bool:
    """Says whether "to" means "in order to", as in "she took a knife to cut the bread"."""
    n = units.index(to)
    noun, governor, english = at(units, n - 1), last_verb(units[:n]), units.english
    is_free = noun.part in ("noun", "name") and noun.stem not in english.with_infinitive and verb.has_object
    return is_free and governor is not None and governor.stem not in (*english.urging, "be")


def _place_adverbs(units: Sentence, verb: Unit) -> Iterator[str]:
    n = units.index(verb)
    start = n - (at(units, n - 1).word == "to" and at(units, n - 2).word in ("not", "never"))
    while (adverb := at(units, start - 1)).part == "adverb" and not adverb.head:
        opens = units.behind(start).part in ("", "punctuation", "conjunction")
        stays = adverb.word in (*units.english.places_and_times, "neither") or adverb.tag in ("AVQ", "AVP")
        if stays or (opens and adverb.word not in ("not", "never")):
            break
        start -= 1
    if verb.tense in ("participle", "gerund"):
        return
    stop = units.past_adverbs(n + 1) if verb.tag[:2] != "VV" else n + 1
    moved = [unit for unit in units[start:n] if unit.part == "adverb"]
    is_modal = at(units, stop).tense == "infinitive"
    for adverb in moved + [unit for unit in units[n + 1 : stop] if is_modal or unit.word in ("not", "never")]:
        adverb.head = verb
        verb.negated |= adverb.word == "not"
    units[start : n + 1] = [unit for unit in units[start : n + 1] if unit not in moved] + moved
    if named := [adverb.text for adverb in moved if adverb.word != "not"]:
        yield f"“{' '.join(named)}” goes after “{verb.text}”"


def _negate(units: Sentence, verb: Unit) -> Iterator[str]:
    n = units.index(verb)
    if (joint := at(units, n - 1)).word in ("neither", "nor"):  # "Il ne fume ni ne boit."
        ne = Unit.implied("not", "adverb", joint.source, "concord")
        ne.head, verb.negated = verb, True
        units[n - (joint.word == "neither") : n] = [ne]
        yield f"“{joint.text}” calls for ne before “{verb.text}”"
        return
    stop = next((k for k in range(n + 1, len(units)) if _ends_clause(units[k])), len(units))
    scope = [unit for unit in units[:n] if verb.head and verb.head in (unit, unit.head)] + units[n + 1 : stop]
    if verb.head and verb.head in units:  # "neither Tom nor Ann"
        near = takewhile(lambda unit: unit.part != "verb", reversed(units[: units.index(verb.head)]))
        scope += [unit for unit in near if unit.word == "neither"]
    says_no = [unit for unit in scope if unit.word == "no" and unit.part == "determiner"]
    earlier_no = [unit for unit in says_no if unit in units[:n]]
    negatives = [unit for unit in scope if unit.word in units.english.negatives or unit in earlier_no]
    if not (verb.negated or negatives or says_no):
        return
    for unit in scope:
        if unit.word in (*units.english.negative_after_not, "any", "either", "yet") or unit in earlier_no:
            unit.role = "negative"
            negatives += [unit] * (unit.word in units.english.negative_after_not)
        if unit.role == "negative" and unit.word in (*units.english.negative_adverbs, "yet"):
            unit.head = verb
            units.insert(n + 1, units.pop(units.index(unit)))
    not_ = next((unit for unit in scope if unit.word == "not" and unit.head is verb), None)
    if not_:
        units.remove(not_)
    else:
        not_ = Unit.implied("not", "adverb", (negatives + says_no)[0].source)
    # After a word such as jamais or rien, ne needs no pas.
    not_.role, not_.head, verb.negated = "concord" if negatives else "negation", verb, True
    units.insert(n, not_)
    yield f"“not” goes before “{verb.text}”, as ne does"


def _ends_clause(unit: Unit) -> bool:
    is_boundary = unit.part == "punctuation" or unit.tag in ("CJS", "CJT")
    return is_boundary or unit.is_finite or unit.role == "subject"


def _add_that(units: Sentence) -> Iterator[str]:
    for start, stop in reversed(units.noun_phrases().items()):
        subject = units[stop - 1]
        is_asked = units.english.question_words & {subject.word, units[start].word}
        if subject.role == "subject" and not is_asked and _lacks_that(units, start):
            role = "free relative" if units[start - 1].word in ("all", "everything") else ""
            units.insert(start, Unit.implied("that", "conjunction", role=role))
            yield f"“that” is understood before “{units[start + 1].text}”"


def _lacks_that(units: Sentence, start: int) -> bool:
    """Whether the clause that begins here completes a verb or a noun, with no word to join it on."""
    before, near = at(units, start - 1), units[max(start - 3, 0) : start]
    is_asked = any(unit.word in units.english.question_words for unit in near) and not last_verb(near[1:])
    if is_asked or before.role.startswith("relative"):
        return False
    if before.word in ("all", "everything", "something", "anything", "nothing"):
        return True
    if before.part in ("noun", "name") and units[start].tag != "PNP":
        # "The book Tom wrote" has a clause. "Spokesman Tom wrote" and "this year Tom wrote" have none.
        opening = next((first for first, stop in units.noun_phrases().items() if stop == start), start - 1)
        is_title = before.part == "name" or (units[opening].part != "determiner" and not before.plural)
        is_told = at(units, opening - 1).stem in units.english.addressing
        is_apposed = is_title or before.stem in units.english.times or units[start].part in ("noun", "number")
        if is_apposed and not is_told:
            return False
    if not any(unit.is_finite for unit in units[:start]):
        return before.part == "noun" and before.stem not in units.english.times
    return before.part in ("verb", "adjective", "name", "noun") or bool(before.head) or before.tag == "PNP"
