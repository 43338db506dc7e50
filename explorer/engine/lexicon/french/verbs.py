"""Conjugation, negation and questions."""

from collections.abc import Iterator

from explorer.engine.lexicon.english.units import FINITE, Unit
from explorer.engine.lexicon.french.draft import Draft, Person, Piece
from explorer.engine.lexicon.french.search_form import CLITICS

# The English past tells of a state with these, and French then prefers the imperfect.
_STATES = {
    *("être", "avoir", "vouloir", "savoir", "pouvoir", "devoir", "sembler", "paraître", "aimer", "connaître"),
    *("penser", "croire", "espérer", "adorer", "détester", "ressembler", "appartenir", "habiter", "ignorer"),
}
_WISHING = {
    *("vouloir", "falloir", "souhaiter", "aimer", "préférer", "douter", "exiger", "désirer", "regretter"),
    *(
        "craindre",
        "peur",
        "besoin",
        "suggérer",
        "proposer",
        "attendre",
        "content",
        "heureux",
        "ravi",
        "désolé",
    ),
    *(
        "triste",
        "surpris",
        "possible",
        "impossible",
        "important",
        "nécessaire",
        "dommage",
        "temps",
        "étrange",
    ),
}
_CONJUNCTIONS = {"before", "although", "though", "so that", "unless", "until", "till"}
_BELIEVING = {"penser", "croire", "sûr", "certain"}
_BARE_INFINITIVE = {
    *("vouloir", "pouvoir", "devoir", "savoir", "aimer", "adorer", "détester", "préférer", "espérer"),
    *("souhaiter", "désirer", "sembler", "paraître", "oser", "aller", "falloir", "laisser", "compter"),
}
_ALSO_WITH_DE = {
    "jouer",
    "changer",
    "manquer",
    "parler",
    "hériter",
    "rêver",
    "discuter",
    "sortir",
    "approcher",
}
_TO_A_PERSON = {
    "dire",
    "parler",
    "demander",
    "répondre",
    "écrire",
    "permettre",
    "promettre",
    "faire",
    "apprendre",
}
LIKING = {"like", "love", "hate", "prefer"}  # These speak of things in general.
REFLEXIVES = ("me", "te", "se", "nous", "vous", "se")
_STRESSED = {"me": "moi", "te": "toi", "le": "lui", "la": "elle", "les": "eux", "leur": "eux", "se": "soi"}
_SHORT_ADVERBS = {
    *("bien", "mal", "beaucoup", "trop", "déjà", "encore", "toujours", "souvent", "vraiment", "rien", "tout"),
    *("jamais", "assez", "mieux", "enfin", "presque"),
}
_BEFORE_PAS = {
    "vraiment",
    "toujours",
    "même",
    "probablement",
    "certainement",
    "sûrement",
    "peut-être",
    "donc",
}
_PERSONS = ("first", "second", "third")


def conjugate(draft: Draft) -> Iterator[str]:
    yield from _drop_prepositions(draft)
    verbs = [(piece, piece.unit) for piece in draft.pieces if piece.role == "verb" and piece.unit]
    # Moods are settled while the verbs that govern them are still infinitives.
    for (verb, unit), tense in zip(verbs, [_tense(draft, *each) for each in verbs], strict=True):
        if unit.part == "verb" or unit.part == "adjective":
            yield from _conjugate(draft, verb, unit, tense)


def _drop_prepositions(draft: Draft) -> Iterator[str]:
    """The language model has seen "aimer de le vin", and cannot tell that de from a preposition."""
    verb = None
    for piece in list(draft.pieces):
        if verb and piece.text in ("de", "à") and (complement := _direct_complement(draft, verb.text, piece)):
            draft.pieces.remove(piece)
            yield f"{verb.text} takes {complement} without {piece.text}"
        elif not piece.unit or piece.unit.part != "adverb":
            verb = piece if piece.role == "verb" else None
            if verb and draft.beside(verb, -1).text == "se":
                verb = None


def _direct_complement(draft: Draft, verb: str, preposition: Piece) -> str:
    following = draft.beside(preposition, 1)
    if following.role in ("verb", "clitic", "ne"):
        return "an infinitive" * (verb in _BARE_INFINITIVE)
    is_added = preposition.text == "de" and not preposition.unit and following.unit is not None
    is_direct = draft.morphology.takes(verb, "tdir") and verb not in _ALSO_WITH_DE
    return "its object" * (is_added and is_direct and following.role == "determiner")


def _tense(draft: Draft, verb: Piece, unit: Unit) -> str:
    n = draft.pieces.index(verb)
    opener = _opener(draft, verb)
    if unit.is_finite and unit.tense not in ("imperative", "conditional") and draft.at(opener).text == "que":
        governor, that = draft.at(opener - 1), draft.at(opener).unit
        clause = governor.unit and (governor.unit if governor.role == "verb" else governor.unit.head)
        is_doubted = (
            governor.text in _BELIEVING and clause is not None and clause.negated and unit.tense != "future"
        )
        is_relative = that is not None and that.role.startswith("relative")
        if not is_relative and (
            governor.text in _WISHING or is_doubted or (that and that.word in _CONJUNCTIONS)
        ):
            return "past subjunctive" if unit.tense == "past" else "subjunctive"
    if unit.tense == "past":
        following = draft.at(n + 1).unit
        is_passive = following is not None and following.part == "verb" and following.tense == "participle"
        return "imperfect" if verb.text in _STATES and not is_passive else "past"
    return unit.tense


def _conjugate(draft: Draft, verb: Piece, unit: Unit, tense: str) -> Iterator[str]:
    morphology, lemma, subject = draft.morphology, verb.text, draft.person(unit)
    person = subject.person - 1 + 3 * (subject.plural or (subject.person == 2 and draft.polite))
    before = [piece.text for piece in draft.pieces]
    clitics = _gather_clitics(draft, verb, unit)
    is_reflexive = any(clitic.text == "se" for clitic in clitics)
    for clitic in clitics:
        clitic.text = REFLEXIVES[person] if clitic.text == "se" else clitic.text
    subject_piece = draft.heads.get(unit.head) if unit.head else None
    if subject_piece and subject_piece.text == "ce" and lemma not in ("être", "devoir"):
        subject_piece.text, subject_piece.role = "ça", ""

    finite = verb
    if unit.perfect or tense.startswith("past"):
        has_object = unit.has_object or any(clitic.text in ("le", "la", "les") for clitic in clitics)
        with_etre = is_reflexive or morphology.takes_etre(lemma, has_object)
        owns_object = is_reflexive and unit.has_object and draft.beside(verb, 1).role == "determiner"
        agreeing = subject if with_etre and not owns_object else _preceding_object(draft, verb, clitics)
        verb.text = morphology.participle(lemma, agreeing.feminine, agreeing.plural)
        finite = Piece("être" if with_etre else "avoir", verb.source, "", unit, verb.segment)
        draft.pieces.insert(draft.pieces.index(verb), finite)
        tense = {"past": "present", "past subjunctive": "subjunctive"}.get(tense, tense)
    if tense in FINITE:
        finite.text = morphology.conjugate(finite.text, tense, person)
    elif tense == "gerund":
        finite.text = morphology.present_participle(finite.text)
    draft.finite[unit] = finite
    _place_adverbs(draft, verb, finite, unit)
    if tense == "imperative" and not unit.negated and clitics:
        _attach(draft, verb, sorted(clitics, key=lambda clitic: clitic.text not in ("le", "la", "les")))

    if [piece.text for piece in draft.pieces] != before:
        form = verb.text if finite is verb else f"{finite.text} {verb.text}"
        number = f"{_PERSONS[person % 3]} person {'plural' if person > 2 else 'singular'}"
        why = f", {number}, to agree with {subject.name or 'its subject'}" if tense in FINITE else ""
        yield f"{lemma} → {form}: {tense or 'infinitive'}{' perfect' * (finite is not verb)}{why}"


def _gather_clitics(draft: Draft, verb: Piece, unit: Unit) -> list[Piece]:
    """Lines up ne and the verb's pronouns in front of it, wherever the search left them."""
    pieces = draft.pieces
    own = [
        p
        for p in pieces
        if p.role in ("clitic", "ne") and p.unit and (p.unit.head is unit or p.segment == verb.segment)
    ]
    own = [p for p in own if p.segment == verb.segment or (p.unit and p.unit.part != "verb")]
    if not own:
        return []
    pieces[:] = [piece for piece in pieces if piece not in own]
    last = max(n for n, piece in enumerate(pieces) if piece.segment == verb.segment)
    objects = [piece for piece in own if piece.role == "clitic" and piece.segment != verb.segment]
    is_reflexive = any(piece.text == "se" and piece.segment == verb.segment for piece in own)
    if objects and (pieces[last].text in ("de", "à", "avec", "sur", "pour", "après") or is_reflexive):
        _govern(draft, objects[0], last, own)
    clitics = list({piece.text: piece for piece in own if piece.role == "clitic"}.values())
    clitics.sort(key=lambda clitic: CLITICS.index(clitic.text))
    n = pieces.index(verb)
    pieces[n:n] = [piece for piece in own if piece.role == "ne"] + clitics
    return clitics


def _govern(draft: Draft, pronoun: Piece, last: int, own: list[Piece]) -> None:
    """Gives a pronoun to a preposition: "avoir besoin de lui", or for a thing "en avoir besoin"."""
    has_preposition = draft.pieces[last].role != "verb" and len(draft.pieces[last].text) < 6
    preposition = draft.pieces[last].text if has_preposition else "de"
    if pronoun.text == "se":
        return
    if pronoun.unit and pronoun.unit.word == "it" and preposition in ("de", "à"):
        pronoun.text = "en" if preposition == "de" else "y"
        del draft.pieces[last : last + has_preposition]
    else:
        own.remove(pronoun)
        is_her = pronoun.unit is not None and pronoun.unit.word == "her"
        pronoun.text, pronoun.role = "elle" if is_her else _STRESSED.get(pronoun.text, pronoun.text), ""
        draft.pieces[last + 1 : last + 1] = [pronoun] if has_preposition else [Piece("de"), pronoun]


def _preceding_object(draft: Draft, verb: Piece, clitics: list[Piece]) -> Person:
    """What a participle agrees with after avoir: a direct object that has come before it."""
    if not draft.morphology.takes(verb.text, "tdir"):
        return Person()
    texts = [clitic.text for clitic in clitics if clitic.unit and clitic.unit.role == "object"]
    if texts or not verb.unit or verb.unit.has_object or draft.beside(verb, 1).role == "verb":
        is_us = texts == ["nous"] and verb.text not in _TO_A_PERSON
        return Person(plural="les" in texts or is_us, feminine="la" in texts)
    n = _opener(draft, verb) - 1
    is_relative = draft.at(n + 1).text == "que"
    while draft.at(n).role == "adjective":
        n -= 1
    noun = draft.at(n)
    return Person(3, noun.plural, noun.gender == "f") if is_relative and noun.role == "noun" else Person()


def _opener(draft: Draft, verb: Piece) -> int:
    """Where the que that opens a verb's clause is or, failing that, the verb before."""
    earlier = reversed(list(enumerate(draft.pieces[: draft.pieces.index(verb)])))
    return next((n for n, piece in earlier if piece.text == "que" or piece.role == "verb"), -1)


def _place_adverbs(draft: Draft, verb: Piece, finite: Piece, unit: Unit) -> None:
    """Short adverbs follow the conjugated part of the verb; rien and tout precede an infinitive."""
    pieces = draft.pieces
    n = max(n for n, piece in enumerate(pieces) if piece.segment == verb.segment) + 1
    stop = n
    while (piece := draft.at(stop)).unit and piece.role == "":
        is_own = piece.unit.head is unit and piece.unit.part == "adverb"
        stands_alone = draft.at(stop + 1).role != "adjective" and draft.at(stop + 1).segment != piece.segment
        if not is_own and not (
            piece.text in _SHORT_ADVERBS and stands_alone and draft.at(stop + 1).text != "de"
        ):
            break
        stop += 1
    adverbs = pieces[n:stop]
    del pieces[n:stop]
    place = pieces.index(finite) + 1
    if unit.tense == "infinitive" and all(
        piece.text in ("rien", "tout", "jamais", "plus", "bien") for piece in adverbs
    ):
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
    for ne in [piece for piece in draft.pieces if piece.role == "ne"]:
        if not ne.unit or not (unit := ne.unit.head) or ne.unit.role != "negation":
            continue
        verb = draft.finite.get(unit) or draft.heads.get(unit)
        place = draft.pieces.index(verb if verb and verb in draft.pieces and unit.is_finite else ne) + 1
        if any(piece.text in ("aucun", "ni") for piece in draft.pieces[place : place + 4]):
            continue
        while (
            draft.at(place).text in _BEFORE_PAS
            and (adverb := draft.at(place).unit)
            and adverb.word != "always"
        ):
            place += 1
        draft.pieces.insert(place, Piece("pas", ne.source, "", ne.unit))
        yield f"pas completes ne, {'after the verb' if unit.is_finite else 'before the infinitive'}"
        yield from _partitive_after_negation(draft, unit)


def _partitive_after_negation(draft: Draft, unit: Unit) -> Iterator[str]:
    verb = draft.heads.get(unit)
    if not verb or verb not in draft.pieces or (unit.stem == "be" and unit.role != "existential"):
        return
    n = draft.pieces.index(verb) + 1
    while draft.at(n).text in ("pas", *_SHORT_ADVERBS):
        n += 1
    first, second = draft.at(n), draft.at(n + 1)
    if first.role == "determiner" and first.text in ("un", "des") and second.text != "autre":
        first.text, first.role = "de", ""
    elif (
        first.text == "de"
        and second.role == "determiner"
        and (second.segment == first.segment or not second.unit)
    ):
        draft.pieces.remove(second)
    elif (
        first.role == "noun"
        and first.plural
        and first.unit
        and first.unit.role == "object"
        and unit.stem not in LIKING
    ):
        draft.pieces.insert(n, Piece("de"))
    else:
        return
    yield "after a negation the article is de"


def ask(draft: Draft) -> Iterator[str]:
    for unit, verb in draft.finite.items():
        subject = draft.heads.get(unit.head) if unit.head and unit.inverted else None
        if not subject or subject not in draft.pieces:
            continue
        opening = draft.pieces.index(subject)
        while (
            (before := draft.at(opening - 1)).unit and before.unit.head is unit.head and before.role != "verb"
        ):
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
