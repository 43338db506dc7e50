"""Removing duplicates (Zhang and Bills): a word that two translations both supplied is written once."""

from collections.abc import Iterator

from explorer.engine.lookup.french.draft import Draft, Piece

_ARTICLES, _DEGREES = {"le", "les", "un", "des"}, ("plus", "moins", "très")


def remove_duplicates(draft: Draft) -> Iterator[str]:
    """Removes repeated words, and inserted ones that cannot stand where they are."""
    n = 0
    while n < len(draft.pieces):
        if spare := _spare(draft, n):
            yield f"{' '.join(piece.text for piece in spare)} is not needed here"
            draft.pieces[:] = [piece for piece in draft.pieces if piece not in spare]
            n = max(n - 1, 0)
        else:
            n += 1


def _is_stray(before: Piece, article: Piece, after: Piece) -> bool:
    """Whether the search has inserted an article where none can stand."""
    if article.unit or not after.unit:
        return not article.unit and after.text in ("", *_ARTICLES, "de", "à", "que")
    is_quantified = before.text == "de" and before.english.part == "determiner"
    is_quantified = is_quantified or (after.unit.word, after.unit.part) == ("one", "number")
    is_nominal = {after.role, after.unit.part} & {"noun", "name", "adjective", "number"}
    return is_quantified or not (is_nominal or after.text in _DEGREES)


def _spare(draft: Draft, n: int) -> list[Piece]:
    before, piece, after, french = draft.at(n - 1), draft.at(n), draft.at(n + 1), draft.french
    if piece.role == "determiner" and piece.text in _ARTICLES:
        if _is_stray(before, piece, after):
            return [before, piece] if before.segment == piece.segment else [piece]
        has_own = after.segment != piece.segment and after.text in ("le", "la", "l'", "les", "du")
        if has_own or (before.text, piece.text) == ("de", "des"):
            return [piece]
    if before.segment == piece.segment:
        return []
    if piece.text == "que" and not piece.unit and piece.segment >= 0:  # The search inserted it.
        verb = next((each for each in draft.pieces[n:] if each.role == "verb"), after)
        if verb.english.tense == "infinitive":
            return [piece]
    if before.text == piece.text == "de" and after.segment == piece.segment and after.role == "determiner":
        return [piece, after]  # "besoin de du pain" is "besoin de pain"
    # "Very very" is meant, but "of of" is a slip.
    is_repeated = before.unit and piece.unit and before.unit.stem == piece.unit.stem
    is_repeated = is_repeated and piece.text not in (*french.prepositions, *french.determiners, "et")
    is_grammatical = {before.role, piece.role} & {"subject", "clitic", "verb"} or not piece.text.isalpha()
    return [piece] if before.text == piece.text and not is_repeated and not is_grammatical else []
