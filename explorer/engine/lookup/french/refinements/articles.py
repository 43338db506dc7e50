"""Supplies the articles that French needs and English leaves out."""

from collections.abc import Iterator

from explorer.engine.lookup.french.draft import Draft, Piece


def add_articles(draft: Draft) -> Iterator[str]:
    """Gives a bare noun its article, even where the language model has no opinion."""
    for noun in draft.having("noun"):
        start = draft.pieces.index(noun)
        own = [each for each in draft.having("adjective") if each.unit and each.unit.head is noun.unit]
        while (piece := draft.at(start - 1)) in own or piece.segment == noun.segment or piece.text == "très":
            start -= 1
        start -= draft.at(start).role == "adjective" and draft.at(start - 1).text in ("plus", "moins")
        before = draft.at(start - 1)
        is_determined = before.english.part in ("determiner", "number", "name", "noun")
        if before.role == "determiner" or is_determined:
            continue
        if before.text in draft.french.before_bare_nouns and not _is_general(draft, start - 1, noun):
            continue
        is_described = draft.at(start).role == "adjective" or draft.beside(noun, 1).role == "adjective"
        is_predicate = before.english.stem == "be"
        is_there = before.english.role == "existential" and not before.english.negated
        # "Sont amis", but "sont de bons amis".
        is_partitive = noun.plural and (is_described or is_there) and is_predicate
        if article := "de le" if is_partitive else _article_for(draft, noun, before):
            draft.put(start, start, article.split())
            yield f"{noun.text} needs an article"


def _is_general(draft: Draft, n: int, noun: Piece) -> bool:
    """Says whether the preposition at n leads to things in general, as in "the history of science"."""
    unit = draft.at(n).unit
    if not unit or not noun.unit or noun.unit.attached or not draft.morphology.knows(noun.text, "noun"):
        return False
    if unit.word != "of" or unit.role:
        return noun.plural and (unit.role == "agent" or unit.word == "between")
    earlier = [piece.unit for piece in draft.pieces[max(n - 4, 0) : n] if piece.unit]
    owner = next((each for each in reversed(earlier) if each.part == "noun"), None)
    is_definite = any(each.word == "the" and each.head is owner for each in earlier)
    return owner is not None and is_definite and owner.stem not in draft.english.measures


def _article_for(draft: Draft, noun: Piece, before: Piece) -> str:
    unit, english, french = noun.english, draft.english, draft.french
    if unit.part != "noun" or unit.stem in english.weekdays:
        return ""
    is_abstract = unit.word.endswith(english.abstract_endings)
    if unit.role in ("subject", "conjunct"):
        return "le"
    if unit.role == "object" and unit.head:
        # "Avoir faim", "faire peur" and "parler français" are as they should be.
        if not noun.plural and unit.head.stem in english.light_verbs:
            return ""
        is_general = unit.head.stem in english.liking or is_abstract
        return "le" if is_general else "de" if unit.head.negated else "de le"
    if before.text in ("et", "ou") and noun.plural:
        return "le"
    needs_one = noun.plural or before.text in french.before_articles or before.text == "de"
    needs_one |= before.text == "à" and before.english.word == "to" and is_abstract
    if needs_one and before.text in french.prepositions and unit.role != "modifier":
        return "de le" if before.text == "avec" else "le"
    return ""


def introduce_names(draft: Draft) -> Iterator[str]:
    """Gives names their articles and prepositions: la France, en France, au Japon, à Paris, but Anne."""
    place = None  # the name before, if it said where
    for name in draft.having("name"):
        stop = draft.pieces.index(name)
        start = stop - (draft.at(stop - 1).role == "determiner" and draft.at(stop - 1).text in ("le", "les"))
        first = draft.at(start)
        if start < stop and not first.unit and draft.at(start - 1).segment == first.segment:
            start -= 1  # The search inserted "de les".
        before, articles = draft.at(start - 1), draft.pieces[start:stop]
        is_place = before.english.word in ("in", "to", "into", "at") and before.text in ("à", "en", "dans")
        # French repeats the preposition in a list: "en Chine et au Japon".
        is_listed = before.text in ("et", "ou", ",") and draft.at(start - 2) is place
        is_item = draft.at(stop + 1).text in ("", ".", ",", "et", "ou") and name.english.role != "subject"
        is_repeated = is_listed and is_item and name.is_country
        is_place |= is_repeated
        place = name if is_place else None
        if name.is_country:
            words = _for_country(draft, name, before, is_place)
        elif any(article.unit for article in articles) or name.text.islower():
            continue
        else:
            is_copied = name.english.as_typed.startswith(name.text)
            words = ["à"] if is_place else [] if is_copied else None
        start -= is_place and not is_repeated
        if words is not None and words != draft.texts[start:stop]:
            draft.put(start, stop, words)
            yield f"{name.text} takes {' '.join(words) or 'no article'}"


def _for_country(draft: Draft, name: Piece, before: Piece, is_place: bool) -> list[str] | None:
    """Gives a country its article and, `is_place`, its preposition. None leaves them as they are."""
    article = "les" if name.plural else "le"
    is_bare = not name.plural and (name.gender == "f" or draft.morphology.elides(name.text))
    if is_place:
        return ["en"] if is_bare else ["à", article]
    if before.text == "de" and is_bare:  # Both "le roi de France" and "le nord de la France" are right.
        if before.english.role == "quality":
            return [article]
        return [] if before.english.word == "from" else None
    is_introduced = before.role in ("determiner", "adjective", "noun", "name") or before.text == "en"
    return None if is_introduced else [article]
