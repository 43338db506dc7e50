"""The grammar's word lists, as its rules receive them. The files in resources/grammar explain each list."""

from dataclasses import dataclass
from functools import cached_property

from explorer.engine.lookup.dictionary import PARTS_OF_SPEECH

Words = frozenset[str]
Odds = dict[str, int]  # by French wording, of which "" is no word at all


@dataclass(frozen=True, eq=False)
class EnglishWords:
    """Holds english.toml."""

    contractions: dict[str, str]
    endings: tuple[tuple[str, str], ...]
    irregular_degrees: Words
    spellings: tuple[tuple[str, str], ...]
    fixed_tags: dict[str, str]
    plurals: Words
    abstract_endings: tuple[str, ...]
    titles: Words
    offices: Words
    grammatical_nouns: Words
    numerals: dict[str, int]
    large_numbers: Words
    counted: dict[str, str]
    collectives: Words
    measures: Words
    durations: Words
    with_infinitive: Words
    weekdays: Words
    months: Words
    times: Words
    nominatives: Words
    personal_subjects: Words
    personal_objects: Words
    indefinites: Words
    relatives: Words
    fronted: Words
    question_words: Words
    modal_tenses: dict[str, str]
    wanting: Words
    reporting: Words
    addressing: Words
    urging: Words
    causatives: Words
    motion: Words
    giving: Words
    light_verbs: Words
    liking: Words
    particles: Words
    degrees: Words
    leading_adjectives: Words
    compass: dict[str, str]
    feelings: Words
    feelings_of_persons: Words
    places_and_times: Words
    subjunctive_conjunctions: Words
    negatives: Words
    negative_after_not: Words
    negative_adverbs: Words


@dataclass(frozen=True, eq=False)
class FrenchWords:
    """Holds french.toml."""

    determiners: dict[str, tuple[str, ...]]
    articles: Words
    subjects: Words
    clitics: tuple[str, ...]
    reflexives: tuple[str, ...]
    verb_pronouns: dict[str, str]
    stressed: dict[str, str]
    indirect: dict[str, str]
    persons: dict[str, int]
    plural_pronouns: Words
    familiar: dict[str, str]
    quantities: Words
    prepositions: Words
    before_articles: Words
    before_bare_nouns: Words
    feminine_names: Words
    feminine_titles: Words
    like_cities: Words
    also_leading: Words
    seldom_leading: Words
    either_side: Words
    degrees: Words
    short_adverbs: Words
    adverbs_before_infinitive: Words
    adverbs_before_pas: Words
    states: Words
    etre_without_object: Words
    wishing: Words
    believing: Words
    commonest_verbs: Words
    usual_forms: dict[str, dict[str, tuple[str, ...]]]
    before_infinitive: dict[str, Words]
    before_object: dict[str, Words]
    purposeful: Words
    also_with_de: Words
    to_a_person: Words
    eliding: Words
    no_elision: Words
    before_vowel: dict[str, str]
    adjectives_before_vowel: dict[str, str]
    contractions: dict[str, str]
    spelled_out: dict[str, tuple[str, ...]]
    neutral: dict[str, str]
    before_nouns: Words
    uninflected: Words
    question_openers: Words
    reflexive_of: dict[str, str]

    @cached_property
    def singular(self) -> dict[str, str]:
        """Gives the singular of each masculine determiner."""
        return {form: word for word, forms in self.determiners.items() for form in (forms[1], word)}


@dataclass(frozen=True, eq=False)
class FunctionWords:
    """Holds function_words.toml."""

    insertions: dict[str, float]
    translations: dict[str, dict[str, Odds]]  # by English words, then by uses

    @cached_property
    def odds(self) -> dict[tuple[str, str], Odds]:
        """Gives the translations of one English word in one use."""
        return {
            (word.strip(), use.strip()): odds
            for words, by_use in self.translations.items()
            for uses, odds in by_use.items()
            for word in words.split(",")
            for use in uses.split(",")
        }

    @cached_property
    def expressions(self) -> dict[str, str]:
        """Gives each entry of several words the first part of speech that it is listed with."""
        return {words: use for words, use in reversed(self.odds) if " " in words and use in PARTS_OF_SPEECH}


@dataclass(frozen=True, eq=False)
class WordLists:
    english: EnglishWords
    french: FrenchWords
    function_words: FunctionWords
