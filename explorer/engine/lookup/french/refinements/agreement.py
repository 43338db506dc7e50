"""Gives articles, adjectives and participles the gender and number of their nouns, and you its number."""

from collections.abc import Iterator

from explorer.engine.lookup.english.units import Unit
from explorer.engine.lookup.french.draft import Draft, Person, Piece

_OWNERS = {(1, False): "mon", (1, True): "notre", (2, False): "ton", (2, True): "votre", (3, True): "leur"}
_REACH = 5  # words from an article to its noun


def agree(draft: Draft) -> Iterator[str]:
    yield from _agree_with_subjects(draft)
    for n, piece in enumerate(draft.pieces):
        before, unit = piece.text, piece.unit
        if piece.role == "adjective" and unit:
            owner = unit if unit.part == "verb" and unit.tense != "participle" else unit.head
            if not owner and draft.at(n - 1).role != "determiner":  # an expression, such as "in love"
                owner = next((each.unit for each in reversed(draft.pieces[:n]) if each.role == "verb"), None)
            noun = draft.own_person(owner) if owner and unit.role == "attribute" else draft.person(owner)
            noun = Person() if noun.name in ("ce", "ça") else noun
            piece.text = draft.morphology.adjective(piece.text, noun.feminine, noun.plural)
        elif piece.role == "determiner":
            noun = _noun_of(draft, n)
            piece.text = _determiner(draft, n, noun)
        elif piece.text in ("son", "sa", "ses") and unit and unit.part == "verb":  # as in "faire son lit"
            noun = draft.person(unit)
            mine = _OWNERS.get((noun.person, noun.plural or (noun.person == 2 and draft.polite)), "son")
            piece.text = (mine, *draft.french.determiners[mine])[("son", "sa", "ses").index(piece.text)]
        if piece.text != before:
            form = f"{'feminine' if noun.feminine else 'masculine'} {'plural' if noun.plural else 'singular'}"
            yield f"{before} → {piece.text}: {form}, like {noun.name or 'its noun'}"


def _agree_with_subjects(draft: Draft) -> Iterator[str]:
    """Makes a noun after être agree: "elle est infirmière", but "c'est une infirmière"."""
    for n, noun in enumerate(draft.pieces):
        if noun.role != "noun":
            continue
        start = n - 1
        while draft.at(start).role in ("determiner", "adjective") or draft.at(start).text in ("pas", "très"):
            start -= 1
        verb = draft.at(start).unit
        if not verb or verb.stem not in ("be", "become") or verb.role:
            continue
        subject, lemma = draft.person(verb), draft.morphology.lemma(noun.text, "noun")
        is_she = verb.head and verb.head.word == "she"  # Nouns such as "élève" change only in gender.
        feminine = draft.morphology.decline(lemma, "N", True, noun.plural)
        if subject.feminine and not draft.morphology.gender(noun.text) and (feminine != noun.text or is_she):
            yield f"{noun.text} → {feminine}: feminine, like {subject.name}"
            noun.text, noun.gender = feminine, "f"
        pronoun = draft.heads.get(verb.head) if verb.head and not verb.inverted else None
        is_indefinite = any(piece.text in ("un", "des") for piece in draft.pieces[start:n])
        is_named = verb.stem == "be" and is_indefinite and noun.plural == subject.plural
        if is_named and pronoun and pronoun.text in ("il", "elle", "ils"):
            yield f"{pronoun.text} → ce, before être and an article"
            pronoun.text = "ce"


def _noun_of(draft: Draft, n: int) -> Person:
    unit = draft.pieces[n].unit
    is_asked = unit is not None and unit.word == "what" and unit.role == "predicate"
    if unit and unit.head and (is_asked or draft.at(n + 1).text in ("plus", "moins")):
        return draft.person(unit.head) if is_asked else draft.own_person(unit.head)
    for piece in draft.pieces[n + 1 : n + 1 + _REACH]:
        if piece.role in ("noun", "name"):
            return Person(3, piece.plural, piece.gender == "f", piece.text)
        if piece.role == "verb" or piece.text == "que" or not piece.text[0].isalnum():
            break
    word = draft.pieces[n].text
    return Person(plural=draft.french.singular.get(word, word) != word)


def _determiner(draft: Draft, n: int, noun: Person) -> str:
    word = draft.french.singular.get(draft.pieces[n].text, draft.pieces[n].text)
    if word not in draft.french.determiners:
        return draft.morphology.adjective(word, noun.feminine, noun.plural)
    if word == "un" and noun.plural and (unit := draft.pieces[n].unit) and unit.part == "number":
        return "une" if noun.feminine else "un"  # as in "une des femmes"
    if word == "un" and noun.plural and draft.at(n + 1).role in ("adjective", "determiner"):
        return "de"  # as in "de belles fleurs"
    return (word, *draft.french.determiners[word])[noun.feminine + 2 * noun.plural]


def agree_around_verbs(draft: Draft) -> Iterator[str]:
    """Makes a participle agree with an object that has come before it, and writes ça before most verbs."""
    for verb, unit in draft.verbs():
        subject = draft.heads.get(unit.head) if unit.head else None
        takes_ce = verb.lemma in ("", "être", "devoir")
        if subject and (subject.text, subject.role) == ("ce", "subject") and not takes_ce:
            subject.text, subject.role = "ça", ""
            yield f"ce → ça before {verb.lemma}"
        clitics = draft.clitics_of(verb, unit)
        owns_object = unit.has_object and any(each.lemma == "se" for each in clitics)  # se laver les mains
        owns_object = owns_object and draft.beside(verb, 1).role == "determiner"
        if verb.auxiliary and (verb.auxiliary.lemma == "avoir" or owns_object):
            objects = [clitic.text for clitic in clitics if clitic.english.role == "object"]
            noun = _preceding_object(draft, verb, unit, objects)
            before, verb.text = verb.text, draft.morphology.participle(verb.lemma, noun.feminine, noun.plural)
            if verb.text != before:
                yield f"{before} → {verb.text}: it agrees only with an object that comes before it"


def _preceding_object(draft: Draft, verb: Piece, unit: Unit, pronouns: list[str]) -> Person:
    if "tdir" not in draft.morphology.uses(verb.lemma):
        return Person()
    if pronouns or unit.has_object or draft.beside(verb, 1).role == "verb":
        is_us = pronouns == ["nous"] and verb.lemma not in draft.french.to_a_person
        return Person(plural="les" in pronouns or is_us, feminine="la" in pronouns)
    n = draft.opener(verb) - 1
    is_relative = draft.at(n + 1).text == "que"
    while draft.at(n).role == "adjective":
        n -= 1
    noun = draft.at(n)
    return Person(3, noun.plural, noun.gender == "f") if is_relative and noun.role == "noun" else Person()


def use_tu(draft: Draft) -> Iterator[str]:
    """Says tu in place of vous."""
    for n, piece in enumerate(draft.pieces):
        before = piece.text
        if piece.text == "vous":
            role = "clitic" if draft.at(n + 1).text == "plaît" else piece.role
            piece.text = {"subject": "tu", "clitic": "te"}.get(role, "toi")
        piece.text = draft.french.familiar.get(piece.text, piece.text)
        if piece.text != before:
            yield f"{before} → {piece.text}"


def place_adjectives(draft: Draft) -> Iterator[str]:
    """Moves an adjective to the side of its noun that suits the translation which the search chose."""
    for piece in draft.having("adjective"):
        unit = piece.unit
        noun = draft.heads.get(unit.head) if unit and unit.head and unit.role == "attribute" else None
        is_separate = noun and noun.role == "noun" and noun.segment != piece.segment
        if not (noun and is_separate) or piece.text in draft.french.either_side:
            continue
        pieces, n = draft.pieces, draft.pieces.index(piece)
        own = [each for each in pieces if each.segment == piece.segment]
        modifier, following = draft.at(n - 1).unit, draft.at(n + len(own)).text
        if (modifier and modifier.part in ("adverb", "conjunction")) or following in ("et", "ou", ","):
            continue
        leads = len(own) == 1 and draft.morphology.leads(piece.text)
        if leads != (n < pieces.index(noun)):
            pieces[:] = [each for each in pieces if each not in own]
            places = [k for k, each in enumerate(pieces) if each.segment == noun.segment]
            place = places[0] if leads else places[-1] + 1
            pieces[place:place] = own
            yield f"{piece.text} stands {'before' if leads else 'after'} its noun"
