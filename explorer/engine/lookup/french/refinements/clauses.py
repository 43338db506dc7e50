"""Shapes a verb's clause: its mood, its adverbs, and the marks of an order, a negation or a question."""

from collections.abc import Iterator

from explorer.engine.lookup.english.units import Unit
from explorer.engine.lookup.french.draft import Draft, Piece


def mark_subjunctives(draft: Draft) -> Iterator[str]:
    """Finds the verbs that follow a wish, a doubt, or a conjunction such as bien que."""
    for verb, unit in draft.verbs():
        opener = draft.opener(verb)
        has_mood = not unit.is_finite or unit.tense in ("imperative", "conditional")
        if has_mood or draft.at(opener).text != "que":
            continue
        governor, that = draft.at(opener - 1), draft.at(opener).english
        clause = governor.unit if governor.role == "verb" else governor.english.head
        is_doubted = governor.text in draft.french.believing and clause and clause.negated
        is_doubted = is_doubted and unit.tense != "future"
        is_conceded = that.word in draft.english.subjunctive_conjunctions
        is_relative = that.role.startswith("relative")
        if not is_relative and (governor.text in draft.french.wishing or is_doubted or is_conceded):
            verb.mood = "subjunctive"
            yield f"{verb.text} takes the subjunctive after {governor.text} que"


def place_adverbs(draft: Draft) -> Iterator[str]:
    """Puts each conjugated verb's adverbs in their place, and joins an order's pronouns on: donnez-le-moi."""
    for verb, unit in draft.verbs():
        before = draft.texts
        if verb.lemma:
            _move_adverbs(draft, verb, verb.auxiliary or verb, unit)
            if unit.tense == "imperative" and not unit.negated:
                clitics = draft.clitics_of(verb, unit)
                clitics.sort(key=lambda clitic: clitic.text not in ("le", "la", "les"))
                _attach(draft, verb, clitics)
        if draft.texts != before:
            yield f"The adverbs and pronouns of {verb.lemma} take their places around it"


def _move_adverbs(draft: Draft, verb: Piece, finite: Piece, unit: Unit) -> None:
    """Short adverbs follow the conjugated part of the verb; rien and tout precede an infinitive."""
    pieces = draft.pieces
    stop = n = draft.end_of(verb) + 1
    while (piece := draft.at(stop)).unit and piece.role == "":
        is_own = piece.unit.head is unit and piece.unit.part == "adverb"
        after = draft.at(stop + 1)
        stands_alone = after.role != "adjective" and after.segment != piece.segment and after.text != "de"
        if not is_own and not (piece.text in draft.french.short_adverbs and stands_alone):
            break
        stop += 1
    adverbs = pieces[n:stop]
    del pieces[n:stop]
    place = pieces.index(finite) + 1
    if unit.tense == "infinitive" and all(p.text in draft.french.adverbs_before_infinitive for p in adverbs):
        place -= 1
        while draft.at(place - 1).role == "clitic":
            place -= 1
    pieces[place:place] = adverbs


def _attach(draft: Draft, verb: Piece, pronouns: list[Piece]) -> None:
    for pronoun in pronouns:
        draft.pieces.remove(pronoun)
        is_hiatus = pronoun.text in ("il", "elle", "on") and verb.text.endswith(("a", "e", "c"))
        verb.text += f"{'-t' * is_hiatus}-{ {'me': 'moi', 'te': 'toi'}.get(pronoun.text, pronoun.text) }"
        verb.source = tuple(sorted({*verb.source, *pronoun.source}))


def negate(draft: Draft) -> Iterator[str]:
    """Completes a negation with pas, and makes the article after it de."""
    for ne in draft.having("ne"):
        if unit := ne.english.head:
            if ne.english.role == "negation":
                yield from _add_pas(draft, ne, unit)
            yield from _partitive_after_negation(draft, unit)


def _add_pas(draft: Draft, ne: Piece, unit: Unit) -> Iterator[str]:
    verb = draft.finite.get(unit) or draft.heads.get(unit)
    place = draft.pieces.index(verb if verb and verb in draft.pieces and unit.is_finite else ne) + 1
    if any(piece.text in ("aucun", "ni") for piece in draft.pieces[place : place + 4]):
        return
    early = draft.french.adverbs_before_pas
    while (adverb := draft.at(place)).text in early and adverb.unit and adverb.unit.word != "always":
        place += 1
    draft.pieces.insert(place, Piece("pas", ne.source, "", ne.unit))
    yield f"pas completes ne, {'after the verb' if unit.is_finite else 'before the infinitive'}"


def _partitive_after_negation(draft: Draft, unit: Unit) -> Iterator[str]:
    verb = draft.heads.get(unit)
    if not verb or verb not in draft.pieces or (unit.stem == "be" and unit.role != "existential"):
        return
    n = draft.pieces.index(verb) + 1
    while draft.at(n).text in ("pas", "plus", *draft.french.short_adverbs):
        n += 1
    first, second = draft.at(n), draft.at(n + 1)
    is_partitive = second.role == "determiner" and (second.segment == first.segment or not second.unit)
    if first.role == "determiner" and first.text in ("un", "des") and second.text != "autre":
        first.text, first.role = "de", ""
    elif first.text == "de" and is_partitive:
        draft.pieces.remove(second)
    else:
        return
    yield "after a negation the article is de"


def ask(draft: Draft) -> Iterator[str]:
    """Marks a question, by inverting its subject or with est-ce que."""
    for unit, verb in draft.finite.items():
        subject = draft.heads.get(unit.head) if unit.head and unit.inverted else None
        if not subject or subject not in draft.pieces:
            continue
        opening = draft.pieces.index(subject)
        while (before := draft.at(opening - 1)).english.head is unit.head and before.role != "verb":
            opening -= 1
        after_que = before.text == "que"
        if subject.text == "je":
            inverts = verb.text in ("peux", "suis", "dois", "ai", "vais") or verb.text.endswith("rais")
        else:
            inverts = subject.role == "subject" and not (subject.text == "ce" and after_que)
        if inverts:
            verb.text = "puis" if subject.text == "je" and verb.text == "peux" else verb.text
            yield f"{subject.text} follows {verb.text} in a question"
            _attach(draft, verb, [subject])
        elif subject.role in ("noun", "name") and not after_que:
            person = draft.person(unit)
            pronoun = Piece(("elle" if person.feminine else "il") + "s" * person.plural, subject.source)
            draft.pieces.append(pronoun)
            _attach(draft, verb, [pronoun])
            yield f"{pronoun.text} repeats {subject.text} after the verb of a question"
        else:
            draft.pieces[opening:opening] = [Piece("est-ce", verb.source), Piece("que", verb.source)]
            yield "est-ce que marks the question"
