"""Chunking (Zhang and Bills): an expression that a dictionary lists is translated whole.

Where the tags confirm an expression, its words become one unit. Otherwise they may be meant one by one ("go
out" is not always "sortir"), so the expression is offered beside them and the search decides.
An expression that holds one of the user's terms counts only in those of its translations that use the term.
"""

from collections.abc import Iterator, Sequence

from explorer.engine.lookup.english.units import Expression, Sentence, TermRun, Unit, at, text_of
from explorer.engine.lookup.probabilities import LONGEST_EXPRESSION, Vote
from explorer.engine.lookup.word_lists import FunctionWords

Listed = list[tuple[tuple[str, ...], Vote]]  # entries, each with the spelling that it was found by

_TAGS = {"determiner": "DT0", "pronoun": "PNI", "conjunction": "CJS", "preposition": "PRP", "name": "NP0"}
_NOMINAL = ("noun", "name", "adjective")


def mark_terms(units: Sentence) -> None:
    """Finds the user's terms, in any inflection. It takes the longest, from left to right."""
    for start, first in enumerate(units if units.lexicon.has_terms else ()):
        for stop in range(min(start + LONGEST_EXPRESSION, len(units)), start, -1):
            if not first.terms and (own := _own_votes(units[start:stop], units)):
                term = TermRun(tuple(units[start:stop]), tuple(vote.target for _, vote in own))
                for unit in term.units:
                    unit.terms = (term,)


def chunk(units: Sentence, grammar: FunctionWords | None) -> Iterator[str]:
    """Joins each expression of the dictionaries or the grammar into one unit, or notes it as doubtful."""
    yield from _fetch_particles(units)
    start = 0
    while start < len(units):
        for stop in range(min(start + LONGEST_EXPRESSION, len(units)), start + 1, -1):
            typed = text_of(units[start:stop])
            if _join_listed(units, start, stop) or (grammar and _join_fixed(units, start, stop, grammar)):
                yield f"“{typed}” is one expression"
                break
        start += 1
    for start in range(len(units)):
        for stop in range(start + 2, min(start + LONGEST_EXPRESSION, len(units)) + 1):
            listed, is_adjective = _usable_votes(units[start:stop], units), units[start].part == "adjective"
            usual = [(w, v) for w, v in listed if v.is_usual and not (is_adjective and _is_reference(v))]
            for words, part in dict.fromkeys((words, vote.entry.part_of_speech) for words, vote in usual):
                if _may_be(part, units, start, stop):
                    units.expressions.append(Expression(tuple(units[start:stop]), words, part))
                    yield f"“{' '.join(words)}” is listed, and is offered beside its words"


def _fetch_particles(units: Sentence) -> Iterator[str]:
    for start, stop in units.noun_phrases().items():
        verb, particle = at(units, start - 1), at(units, stop)
        is_free = at(units, stop + 1).part not in (*_NOMINAL, "determiner", "pronoun")
        is_parted = verb.part == "verb" and verb.stem != "be" and particle.word in units.english.particles
        if is_parted and is_free and units.lexicon.votes([verb.stem, particle.word]):
            units.insert(start, units.pop(stop))
            particle.tag, particle.part = "AVP", "adverb"
            yield f"“{particle.text}” joins its verb"


def _votes(run: Sequence[Unit], units: Sentence) -> Listed:
    """Finds the entries under each way in which a dictionary might write these words."""
    typed = tuple(units.tokens[n] for n in dict.fromkeys(n for unit in run for n in unit.source))
    words = [unit.word for unit in run]
    spellings = [typed, (*words[:-1], run[-1].text)] if run[-1].part == "noun" else [typed]
    if run[0].part == "verb":
        spellings.append((run[0].text, *words[1:]))
        general = {"DPS": ("one", "'s"), "PNX": ("oneself",)}
        spellings.append((run[0].text, *(w for unit in run[1:] for w in general.get(unit.tag, [unit.word]))))
    elif run[0].part == "noun" and run[1].part == "preposition":
        spellings.append((run[0].text, *words[1:]))
    distinct = {" ".join(each).lower(): each for each in reversed(spellings)}.values()
    return [(each, vote) for each in distinct if len(each) > 1 for vote in units.lexicon.votes(each)]


def _own_votes(run: Sequence[Unit], units: Sentence) -> Listed:
    first = run[0]
    if len(run) > 1:
        listed = _votes(run, units)
    else:  # The noun "look" is not in "looked".
        listed = [((first.word,), vote) for vote in units.lexicon.votes([first.word])]
        stemmed = units.lexicon.votes([first.text])
        listed += [((first.text,), vote) for vote in stemmed if vote.entry.part_of_speech in (first.part, "")]
    typed = " ".join(unit.as_typed for unit in run)
    return [(words, vote) for words, vote in listed if vote.dictionary.wins and vote.applies_to(typed)]


def _usable_votes(run: Sequence[Unit], units: Sentence) -> Listed:
    """Finds the entries that pass over none of the user's terms, unless they are a longer one."""
    if not any(unit.terms for unit in run):
        return _votes(run, units)
    own = [] if _cuts_term(run) else _own_votes(run, units)
    return own or [each for each in _votes(run, units) if _keeps_terms(run, each[1].target)]


def _cuts_term(run: Sequence[Unit]) -> bool:
    return any(other not in run for unit in run for term in unit.terms for other in term.units)


def _keeps_terms(run: Sequence[Unit], translation: str) -> bool:
    return not _cuts_term(run) and all(term.is_in(translation) for unit in run for term in unit.terms)


def _join_listed(units: Sentence, start: int, stop: int) -> bool:
    run = units[start:stop]
    listed, first, last = _usable_votes(run, units), run[0], run[-1]
    if not listed:
        return False
    is_nominal = all(unit.part in _NOMINAL or unit.word == "of" for unit in run) and first.word != "of"
    is_name = is_nominal and first.as_typed[0].isupper() and last.as_typed[0].isupper()
    is_compound = is_nominal and last.part == "noun" and last.stem not in units.english.times
    is_compound = is_compound and at(units, stop).part != "noun" and at(units, start - 1).part != "adverb"
    is_phrasal = _is_phrasal_verb(run, [vote for _, vote in listed])
    for words, vote in listed:
        part, text = vote.entry.part_of_speech, " ".join(words)
        is_own, same_capitals = vote.is_glossary, vote.source[1:] == text[1:]
        # "Small garden" only describes a French word, and "black cat" only refers to the entry for a marten.
        is_definition = first.part == "adjective" and (vote.dictionary.backward or _is_reference(vote))
        is_noun = is_compound and same_capitals and not is_definition
        if is_name and same_capitals and first.word.rstrip(".") not in units.english.titles:
            _join(units, start, stop, text, "name")
        elif part in ("verb", "") and first.part == "verb" and (is_own or is_phrasal):
            _join(units, start, stop, text, "verb", first)
        elif part in ("noun", "") and (is_nominal if is_own else is_noun):
            _join(units, start, stop, text, "noun", first if run[1].word == "of" else last)
        elif not is_own and part in ("adverb", "preposition") and _is_set_phrase(units, start, stop):
            _join(units, start, stop, text, "preposition" if last.part == "preposition" else "adverb")
        elif is_own or (part == first.part == "pronoun" and last.part != "verb"):
            _join(units, start, stop, text, part or "phrase")
        else:
            continue
        if vote.dictionary.wins:  # It replaces any shorter terms in it.
            units[start].terms = (TermRun((units[start],), tuple(each.target for _, each in listed)),)
        return True
    return False


def _is_reference(vote: Vote) -> bool:
    """Says whether an entry only refers to quite other words, unlike "spare time" to "free time"."""
    mark, *words = vote.entry.sense.split(" ")
    return mark == "see" and set(words).isdisjoint(vote.source.split(" "))


def _is_set_phrase(units: Sentence, start: int, stop: int) -> bool:
    """Says whether a noun has lost its article, and so its own meaning, as in "of course"."""
    parts = [unit.part for unit in units[start:stop]]
    if parts == ["preposition", "noun"] and units.behind(start).stem != "be":
        return at(units, stop).part not in (*_NOMINAL, "preposition") and not units[stop - 1].plural
    return parts == ["preposition", "noun", "preposition"]


def _is_phrasal_verb(run: Sequence[Unit], votes: Sequence[Vote]) -> bool:
    """Says whether a verb has a particle, or a preposition that both dictionaries list it with."""
    ways = {(each.target, each.dictionary.backward) for each in votes if each.entry.part_of_speech == "verb"}
    if run[0].tag[:2] != "VV" or not ways:
        return False
    if len(run) > 2:  # as "put up with" and "take care of" are
        # "Go back to" is mostly "go back", and "to" a place.
        has_both = len(run) == 3 and run[1].tag == "AVP" and run[2].tag[:2] == "PR" and run[2].word != "to"
        return has_both or (run[-1].part == "preposition" and not all(backward for _, backward in ways))
    is_confirmed = any((target, not backward) in ways for target, backward in ways)
    return run[1].tag == "AVP" or (run[1].tag in ("PRP", "PRF") and is_confirmed)


def _join_fixed(units: Sentence, start: int, stop: int, grammar: FunctionWords) -> bool:
    text = " ".join(unit.word for unit in units[start:stop])
    part = grammar.expressions.get(text)
    is_followed = at(units, stop).part in (*_NOMINAL, "determiner")
    if not part or (part == "adverb" and is_followed and units[stop - 1].part != "adverb"):
        return False
    if part == "interjection" and not at(units, start - 1).is_clause_edge:
        return False
    if any(unit.terms for unit in units[start:stop]):
        translations = (each for (word, _), listed in grammar.odds.items() if word == text for each in listed)
        if not any(_keeps_terms(units[start:stop], each) for each in translations):
            return False
    _join(units, start, stop, text, part)
    return True


def _join(units: Sentence, start: int, stop: int, text: str, part: str, head: Unit | None = None) -> None:
    """Makes one unit of several, which is inflected as its head is."""
    run, joined = units[start:stop], head or Unit("", tag=_TAGS.get(part, ""), part=part)
    joined.source = tuple(dict.fromkeys(n for unit in run for n in unit.source))
    joined.text, joined.word, joined.stem = text, " ".join(unit.word for unit in run), text.lower()
    joined.as_typed = text
    joined.terms = tuple(dict.fromkeys(term for unit in run for term in unit.terms))
    units[start:stop] = [joined]


def _may_be(part: str, units: Sentence, start: int, stop: int) -> bool:
    run = units[start:stop]
    if not run[0].part:  # It was not tagged.
        return True
    if part == "verb":
        return run[0].part == "verb"
    if part not in ("noun", "adjective") and any(unit.part == "verb" for unit in run):
        # A ready-made clause cannot be conjugated, so it must be whole.
        is_whole = at(units, start - 1).is_clause_edge and at(units, stop).is_clause_edge
        return is_whole and part in ("phrase", "interjection", "")
    if part in ("noun", "name"):
        return run[-1].part in ("noun", "name")
    phrases = units.noun_phrases().items()
    cuts_phrase = any(first < stop < last or first < start < last < stop for first, last in phrases)
    return not cuts_phrase or part == "adjective"
