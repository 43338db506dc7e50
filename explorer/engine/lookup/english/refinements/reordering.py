"""Turns round possessives, compounds, dates, double objects and pronouns, as French does."""

from collections.abc import Iterator

from explorer.engine.lookup.english.units import Sentence, Unit, at, last_verb, preposition, text_of
from explorer.engine.lookup.word_lists import EnglishWords


def reorder(units: Sentence) -> Iterator[str]:
    """Puts all but the adjectives of each noun phrase in their French order."""
    yield from _move_recipients(units)
    yield from _mend_neighbours(units)
    for start, stop in reversed(units.noun_phrases().items()):
        phrase = units[start:stop]
        ordered = _french_order(phrase, units.english)
        after_on = at(units, start - 1).word == "on" and len(phrase) == 1
        if at(units, stop).word == "ago":
            ordered, stop = [units[stop], *ordered], stop + 1
        elif after_on and phrase[0].word.removesuffix("s") in units.english.weekdays:
            start, day = start - 1, phrase[0]
            day.absorb(units[start])
            if day.word.endswith("s"):  # "On Mondays" is "le lundi".
                day.reword(day.word[:-1])
                day.part, day.plural = "noun", False
                ordered = [day.article(), day]
        elif phrase[0].word == "whose" and phrase[1:] and start and units[-1].word != "?":
            ordered.insert(1, phrase[-1].article())
        if ordered != units[start:stop]:
            yield f"{text_of(units[start:stop])} → {text_of(ordered)}"
            units[start:stop] = ordered


def _mend_neighbours(units: Sentence) -> Iterator[str]:
    for n in reversed(range(len(units) - 1)):
        one, other = pair = units[n : n + 2]
        is_month = one.word in units.english.months and one.part != "verb"
        is_date = is_month and other.word.isdigit() and len(other.word) < 3
        is_described = other.part == "adjective" and other.head is one
        if is_date or (one.word in ("first", "last", "next") and other.part == "number" and other.head):
            units[n : n + 2] = other, one  # "le 3 mai", "les deux premiers jours"
            yield f"{text_of(pair)} → {other.text} {one.text}"
        elif one.word in units.english.indefinites and one.role != "subject" and is_described:
            units.insert(n + 1, preposition("of", "quality"))
            yield f"{text_of(pair)} → {text_of(units[n : n + 3])}"


def _move_recipients(units: Sentence) -> Iterator[str]:
    """Rewrites "give the dog a bone" as "give a bone to the dog", which French requires."""
    phrases = units.noun_phrases()
    for start, middle in reversed(phrases.items()):
        verb, recipient, stop = at(units, start - 1), units[middle - 1], phrases.get(middle, 0)
        thing = units[stop - 1]
        is_thing = stop and thing.role != "subject" and thing.stem not in units.english.times
        if verb.stem in units.english.giving and verb.part == "verb" and recipient.tag != "PNP" and is_thing:
            recipient.role, thing.role, thing.head = "", "object", verb
            units[start:stop] = [*units[middle:stop], preposition("to"), *units[start:middle]]
            yield f"“{recipient.text}” receives, and so comes last"
            return
        is_told = recipient.part == "name" or at(units, middle).word in ("that", "to")
        is_addressing = verb.stem in units.english.addressing and verb.part == "verb"
        if is_addressing and is_told and recipient.part != "pronoun" and verb.tense != "participle":
            recipient.role = ""
            units.insert(start, preposition("to", "recipient"))
            yield f"“{recipient.text}” is spoken to"


def _french_order(phrase: list[Unit], english: EnglishWords) -> list[Unit]:
    """Puts owners and modifying nouns behind the head, joined by "of"."""
    head = phrase[-1]
    if mark := next((unit for unit in reversed(phrase) if unit.tag == "POS"), None):
        cut = phrase.index(mark)
        owned = _french_order([head.article(), *phrase[cut + 1 :]], english)
        return [*owned, Unit.implied("of", "preposition", mark.source), *_french_order(phrase[:cut], english)]
    if head.part == "name" and phrase[0].text in english.compass:
        side, *name = phrase
        side.reword(english.compass[side.text])
        side.part, side.tag, side.head = "noun", "NN1", None
        return [side.article(), side, preposition("of", "quality"), *name]
    if head.part != "noun" or phrase[0].word.rstrip(".") in english.titles:
        return phrase
    if phrase[0].word == "all" and phrase[1].part in ("noun", "adjective"):
        phrase = [phrase[0], head.article(), *phrase[1:]]
    elif head.stem in english.times and phrase[0].word in ("last", "next"):
        phrase = [head.article(), *phrase]
        phrase[0].role = "dated"  # "La semaine dernière", though "la dernière élection".
    first = len(phrase) - 1
    while at(phrase, first - 1).part in ("noun", "name"):
        first -= 1
    compound = []
    for noun in reversed(phrase[first:-1]):
        noun.role = noun.role or "modifier"
        compound += [preposition("of", "compound"), noun]
    if all(unit.part == "name" for unit in phrase[first:-1]):
        compound = [*compound[:1], *phrase[first:-1]]
    for unit in compound:
        unit.attached = True
    return [*phrase[:first], head, *compound]


def place_pronouns(units: Sentence) -> Iterator[str]:
    """Moves object pronouns before their verbs, and stranded prepositions before their question words."""
    yield from _fetch_stranded_preposition(units)
    for pronoun in [unit for unit in units if unit.tag in ("PNP", "PNX") or unit.word == "each other"]:
        n = units.index(pronoun)
        before, verb = at(units, n - 1), last_verb(units[:n])
        if not verb or pronoun.role == "subject" or pronoun.word.endswith(("ine", "rs", "his")):
            continue
        between = [u for u in units[units.index(verb) + 1 : n] if u.head is not verb and u.tag != "AVP"]
        is_next = between == [before]
        is_listed = is_next and any(each.units == (verb, before) for each in units.expressions)
        if verb.stem in units.english.motion and (between or verb.stem == "be"):
            continue
        if before.word == "to" and pronoun.word in units.english.personal_objects and not is_listed:
            pronoun.role = "indirect"
            pronoun.absorb(units.pop(n - 1))
        elif before.word in ("about", "of") and pronoun.word == "it" and is_next and not is_listed:
            pronoun.role = "oblique"
            pronoun.absorb(units.pop(n - 1))
        elif not between or is_listed:
            has_another = at(units, n + 1).part in ("determiner", "noun") and pronoun.word != "it"
            has_another &= units.english.times.isdisjoint(unit.stem for unit in units[n + 1 : n + 3])
            pronoun.role = "indirect" if has_another else "object"
            before.role = "governed" if is_listed else before.role
        else:
            continue
        units.remove(pronoun)
        units.insert(units.index(verb), pronoun)
        pronoun.head = verb
        yield f"“{pronoun.text}” goes before “{verb.text}”"


def _fetch_stranded_preposition(units: Sentence) -> Iterator[str]:
    n = len(units) - 1 - (units[-1].part == "punctuation")
    last = at(units, n)
    is_listed = any(each.units[-1] is last for each in units.expressions)
    if last.part == "preposition" and last.word != "like" and not is_listed:
        asked = [unit for unit in units if unit.word in ("what", "who", "whom", "which", "where")]
        if asked and (last.word != "to" or asked[-1].word.startswith("who")):
            units.insert(units.index(asked[-1]), units.pop(n))
            asked[-1].role = "stressed"
            yield f"“{last.text}” goes before “{asked[-1].text}”"
