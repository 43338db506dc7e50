"""Marks the uses of common words for which French has others, as "be hungry" is "avoir faim"."""

from collections.abc import Iterator

from explorer.engine.lookup.english.units import ENDS, Sentence, Unit, at


def mark_uses(units: Sentence) -> Iterator[str]:
    for unit in [unit for unit in units if unit.part in ("verb", "preposition")]:
        n, role = units.index(unit), unit.role
        rest = [each for each in units[n + 1 : n + 6] if each.part != "adverb"]
        first, before = at(rest, 0), units.behind(n)
        is_dated = any(each.word in units.english.months for each in rest[:2])
        noun = next((each for each in rest if each.part == "noun"), Unit(""))
        is_duration = noun.stem in units.english.durations and (first is noun or first.part == "number")
        if unit.stem == "be":
            _mark_be(units, n, rest)
            _mark_feeling(units, n)
        elif unit.stem == "get" and (first.part == "adjective" or first.tense == "participle"):
            unit.role = "becoming"
        elif unit.stem == "know" and unit.has_object and _is_acquaintance(first, units):
            unit.role = "acquaintance"
        elif unit.word in ("about", "of") and before.stem == "think" and first.part not in ENDS:
            unit.role = "thought"
        elif unit.word == "on" and first.part != "determiner" and is_dated:
            unit.role = "date"
        elif unit.word == "for" and is_duration:
            is_lasting = any(each.perfect and each.tense == "present" for each in units[:n])
            unit.role = "lasting" if is_lasting else "duration"
        if unit.role != role:
            yield f"“{unit.text}” has a special use here: {unit.role}"


def _mark_be(units: Sentence, n: int, rest: list[Unit]) -> None:
    verb = units[n]
    if verb.subject.word == "there":
        verb.role = "existential"
    elif any(unit.word == "how old" for unit in units[:n]):
        verb.role = "age"
    elif units[0].word == "how" and not units[0].role and (verb.role == "fronted" or at(rest, 0).word == "?"):
        verb.role = "faring"
    elif [unit.stem for unit in rest[1:3]] == ["year", "old"] and not rest[2].terms:
        verb.role = rest[1].role = "age"
        rest[1].absorb(rest[2])
        units.remove(rest[2])
    elif (n, units[0].word, verb.tense) == (1, "here", "present") and at(units, 2).word != "not":
        if units[0].terms or verb.terms:
            return
        units[0].role = "presenting"
        units[0].absorb(units.pop(n))


def _mark_feeling(units: Sentence, n: int) -> None:
    """Marks what one has in French, and is in English: hunger, fear or reason."""
    verb, k, english = at(units, n), units.past_adverbs(n + 1), units.english
    felt, following, subject = at(units, k), at(units, k + 1), verb.subject
    if felt.part != "adjective":  # The tagger may have taken "right" for an adverb.
        felt, following = at(units, k - 1), felt
    is_judged = subject.part == "name" and felt.word in ("right", "wrong")
    is_person = subject.word in english.personal_subjects or is_judged
    is_feeling = felt.word in english.feelings or (is_person and felt.word in english.feelings_of_persons)
    is_alone = following.part in ENDS or (felt.part == "adjective" and following.part != "noun")
    if verb.stem == "be" and is_feeling and is_alone and not units.lexicon.in_glossary(felt.word):
        verb.role = felt.role = "feeling"
        felt.part, felt.tag, felt.head = "noun", "NN1", None


def _is_acquaintance(first: Unit, units: Sentence) -> bool:
    """Whether what is known is a person, a place or a thing, and not a fact."""
    if first.part == "determiner":
        return first.tag != "DTQ" and first.head is not None and first.head.role == "object"
    return first.role != "subject" and (first.part == "name" or first.word in units.english.personal_objects)
