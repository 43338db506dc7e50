"""Gives a French verb the preposition that it takes before an object or an infinitive, and its pronouns.

The language model cannot be left to choose. A small one has not seen most verbs, and a large one has seen
"aimer de le vin", and cannot tell that de from a preposition.
"""

from collections.abc import Iterator

from explorer.engine.lookup.french.draft import Draft, Piece
from explorer.engine.lookup.word_lists import Words


def govern(draft: Draft) -> Iterator[str]:
    for verb in [piece for piece in draft.pieces if piece.role == "verb" and piece.unit]:
        start = draft.pieces.index(verb) + 1
        if draft.at(start).segment == verb.segment or draft.at(start - 2).text == "se":
            continue  # An expression or a reflexive verb has its own ways.
        pronoun, takes_a = draft.beside(verb, -1), _taken(verb, draft.french.before_object) == "à"
        is_person = pronoun.role == "clitic" and pronoun.english.word not in ("it", "")
        if is_person and takes_a and (indirect := draft.french.indirect.get(pronoun.text)):
            yield f"{verb.text} takes {indirect}, not {pronoun.text}"
            pronoun.text = indirect
        while (unit := draft.at(start).unit) and unit.part == "adverb" and draft.at(start).role != "ne":
            start += 1
        stop = start + (draft.at(start).text in ("de", "à"))
        found = draft.pieces[start:stop]
        wanted = _preposition(draft, verb, found, draft.at(stop))
        if wanted is not None and wanted.split() != [piece.text for piece in found]:
            draft.put(start, stop, wanted.split())
            yield f"{verb.text} takes {wanted or f'no {found[0].text}'} here"


def _preposition(draft: Draft, verb: Piece, found: list[Piece], following: Piece) -> str | None:
    """Gives the words that must follow a verb, or None to leave them to the search."""
    if following.role in ("verb", "clitic", "ne"):
        unit = following.unit and (following.unit if following.unit.part == "verb" else following.unit.head)
        if not unit or unit.tense != "infinitive":
            return None
        is_purpose = found and verb.text in draft.french.purposeful
        return "pour" if is_purpose else _taken(verb, draft.french.before_infinitive)
    if not following.unit or any(piece.unit for piece in found):
        return None
    if preposition := _taken(verb, draft.french.before_object):
        is_object = verb.english.has_object and following.role in ("determiner", "noun", "name", "adjective")
        return preposition if is_object else None
    is_direct = "tdir" in draft.morphology.uses(verb.text) and verb.text not in draft.french.also_with_de
    if not (found and found[0].text == "de" and is_direct):
        return None
    return {"determiner": "", "noun": "de les" if following.plural else "de le"}.get(following.role)


def _taken(verb: Piece, verbs_by_preposition: dict[str, Words]) -> str | None:
    return next((word for word, verbs in verbs_by_preposition.items() if verb.text in verbs), None)


def gather_pronouns(draft: Draft) -> Iterator[str]:
    """Lines up ne and each verb's pronouns in front of it, wherever the search left them."""
    pieces = draft.pieces
    for verb, unit in draft.verbs():
        before, own = draft.texts, draft.clitics_of(verb, unit, ("clitic", "ne"))
        pieces[:] = [piece for piece in pieces if piece not in own]
        last = draft.end_of(verb)
        objects = [piece for piece in own if piece.role == "clitic" and piece.segment != verb.segment]
        is_reflexive = any(piece.text == "se" and piece.segment == verb.segment for piece in own)
        is_governed = is_reflexive or pieces[last].text in ("de", "à", "avec", "sur", "pour", "après")
        if objects and is_governed and objects[0].text != "se":
            _give_to_preposition(draft, objects[0], last, own)
        clitics = list({piece.text: piece for piece in own if piece.role == "clitic"}.values())
        clitics.sort(key=lambda clitic: draft.french.clitics.index(clitic.text))
        n = pieces.index(verb)
        pieces[n:n] = [piece for piece in own if piece.role == "ne"] + clitics
        if draft.texts != before:
            yield f"The pronouns of {verb.text} take their French places"


def _give_to_preposition(draft: Draft, pronoun: Piece, last: int, own: list[Piece]) -> None:
    """Gives a pronoun to a preposition: "avoir besoin de lui", or for a thing "en avoir besoin"."""
    has_preposition = draft.pieces[last].role != "verb" and len(draft.pieces[last].text) < 6
    preposition = draft.pieces[last].text if has_preposition else "de"
    if pronoun.english.word == "it" and preposition in ("de", "à"):
        pronoun.text = "en" if preposition == "de" else "y"
        del draft.pieces[last : last + has_preposition]
    else:
        own.remove(pronoun)
        is_her = pronoun.english.word == "her"
        stressed = draft.french.stressed.get(pronoun.text, pronoun.text)
        pronoun.text, pronoun.role = "elle" if is_her else stressed, ""
        draft.pieces[last + 1 : last + 1] = [pronoun] if has_preposition else [Piece("de"), pronoun]
