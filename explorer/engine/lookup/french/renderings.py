"""A rendering is a translation in the search's form, with what the grammar needs to inflect it."""

from dataclasses import dataclass, replace
from functools import lru_cache

from explorer.engine.corpus.tokenizer import Tokenizer, fold
from explorer.engine.lookup.dictionary import Entry
from explorer.engine.lookup.english.units import Unit
from explorer.engine.lookup.french.morphology import Morphology
from explorer.engine.lookup.french.search_form import SearchForm
from explorer.engine.lookup.probabilities import Vote


@dataclass(frozen=True)
class Rendering:
    """A translation in both its forms, with the word of it that is inflected."""

    words: tuple[str, ...]  # in search form
    written: tuple[str, ...]  # as the dictionary has it
    part: str = ""
    head: int = 0  # the written word that is inflected
    gender: str = ""
    plural: bool = False
    entry: Entry | None = None


class Renderer:
    """Puts dictionary entries and function words into search form."""

    def __init__(self, morphology: Morphology, tokenizer: Tokenizer, form: SearchForm):
        self.morphology, self._tokenizer, self._form = morphology, Tokenizer(tokenizer.language), form
        self._rendered = lru_cache(maxsize=1 << 16)(self._render)

    def of_function_word(self, text: str, unit: Unit) -> Rendering:
        part = unit.part if unit.part in ("verb", "adjective", "determiner") or unit.role == "age" else ""
        return self._as_used(self._rendered(text, part, unit.plural and unit.part != "pronoun"), unit)

    def of_vote(self, vote: Vote, unit: Unit) -> Rendering:
        entry, text = vote.entry, vote.target
        if vote.is_title and unit.part != "name" and text[1:] == text[1:].lower():
            text = text.lower()  # Every title has a capital.
        if entry.sense.startswith("reflexive") and not text.startswith(("se ", "s'")):
            text = f"se {text}"
        part = entry.part_of_speech or self._likely_part(text, unit.part)
        if unit.part in ("noun", "adjective") and part != "name" and self._is_lemma(text, unit.part):
            part = unit.part  # Entries are sometimes mislabelled, and the word must still be inflected.
        rendering = self._rendered(text.rstrip(" ?!") or text, part, unit.plural and part == "noun")
        # The lexicon is tidier than the dictionaries, but only an entry can tell "le tour" from "la tour".
        listed = entry.gender[:1]
        gender = (listed or rendering.gender) if vote.is_glossary else (rendering.gender or listed)
        is_plural = rendering.plural or (entry.gender.endswith("p") and text.split()[0].endswith(("s", "x")))
        return replace(self._as_used(rendering, unit), gender=gender, plural=is_plural, entry=entry)

    def _as_used(self, rendering: Rendering, unit: Unit) -> Rendering:
        """A participle that no auxiliary has claimed behaves as an adjective."""
        if unit.tense != "participle" or rendering.part != "verb":
            return rendering
        participle, rest = self.morphology.participle(rendering.written[rendering.head]), rendering.head + 1
        words, written = ((participle, *form[rest:]) for form in (rendering.words, rendering.written))
        return Rendering(words, written, "adjective")

    def _is_lemma(self, word: str, part: str) -> bool:
        parts = {reading.part for reading in self.morphology.readings(word) if reading.lemma == word}
        return part in parts and "infinitive" not in parts

    def _likely_part(self, text: str, wanted: str) -> str:
        """For an entry that gives none: that of the English word, unless the French one cannot have it."""
        first = fold(text.removeprefix("se ").removeprefix("s'").partition(" ")[0])
        readings = [reading for reading in self.morphology.readings(first) if reading.lemma == first]
        parts = ["verb" if reading.part == "infinitive" else reading.part for reading in readings]
        if wanted not in ("noun", "verb", "adjective") or wanted in parts or not parts:
            return wanted
        return "verb" if parts == ["verb"] else "noun" if wanted == "verb" else wanted

    def _render(self, text: str, part: str, plural: bool) -> Rendering:
        morphology, french = self.morphology, self.morphology.french
        is_abbreviation = text.endswith(".") and " " not in text
        written = [text] if is_abbreviation else list(map(morphology.spelling, self._tokenizer.split(text)))
        head = next((n for n, word in enumerate(written) if word not in french.verb_pronouns), 0)
        if not written:
            return Rendering((), ())
        is_infinitive = morphology.knows(written[head], "infinitive")
        if part == "verb" or (part == "adjective" and is_infinitive and len(written) > 1):
            if not is_infinitive and not written[head].endswith(("er", "ir", "re")):
                return Rendering(self._searched(written), tuple(written))
            written[:head] = [french.verb_pronouns[word] for word in written[:head]]
            if not head and morphology.uses(written[0]) == ["réfl"]:
                written, head = ["se", *written], 1
            words = (*written[: head + 1], *self._searched(written[head + 1 :], "voir"))
            return Rendering(words, tuple(written), "verb", head)
        if part == "name" and written[0] in french.articles and written[1:2] and written[1][0].isupper():
            del written[0]  # The grammar decides whether "l'Afrique" keeps it.
        if part in ("noun", "name") and fold(written[0]) not in french.articles | french.prepositions:
            return self._noun(written, part, plural)
        is_set_phrase = morphology.leads(written[0]) and len(written) > 1  # bon marché
        is_fixed = is_set_phrase or written[0] in french.prepositions
        if part == "adjective" and not is_fixed:
            head = int(written[0] in french.degrees and len(written) > 1)
            written[head] = morphology.lemma(written[head], "adjective")
            words = (*written[: head + 1], *self._searched(written[head + 1 :]))
            return Rendering(words, tuple(written), part, head)
        if part == "determiner" and plural:
            written = [french.determiners[w][1] if w in french.determiners else w for w in written]
        words = self._searched(written, "voir" * (len(written) == 1))
        return Rendering(words, tuple(written), "" if part in ("noun", "name", "adjective") else part)

    def _noun(self, written: list[str], part: str, plural: bool) -> Rendering:
        morphology, prepositions = self.morphology, self.morphology.french.prepositions
        leading = len(written) > 1 and morphology.leads(morphology.lemma(written[0], "adjective"))
        head = int(leading and morphology.knows(written[1], "noun") and written[1] not in prepositions)
        gender, is_plural = morphology.gender(written[head]), morphology.is_plural(written[head])
        if plural and not is_plural:
            for n, word in enumerate(written):
                if n == head:
                    written[n] = morphology.plural(word)
                elif word in prepositions or not morphology.knows(word, "adjective"):
                    break
                else:
                    lemma = morphology.lemma(word, "adjective")
                    written[n] = morphology.adjective(lemma, gender == "f", True)
        words = self._searched(written, "le") if len(written) > 1 else tuple(written)
        return Rendering(words, tuple(written), part, head, gender, plural or is_plural)

    def _searched(self, written: list[str], context: str = "") -> tuple[str, ...]:
        """The search form of words that follow `context`, with their capitals kept."""
        capitals = {fold(word): word for word in written}
        words = self._form([*context.split(), *map(fold, written)], self.morphology)[len(context.split()) :]
        return tuple(capitals.get(word, word) for word in words) or tuple(written)
