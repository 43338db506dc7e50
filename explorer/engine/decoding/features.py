"""A translation's score is a weighted sum of features. Probabilities enter as natural logarithms."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Feature:
    name: str
    weight: float  # before tuning
    explanation: str


LANGUAGE_MODEL = Feature(
    "language_model", 0.5, "How natural the translation is: the sum of log p(word | the words before it)."
)
DISTORTION = Feature(
    "distortion", 0.2, "Minus the number of source words jumped over from each phrase to the next."
)
WORDS = Feature("words", 1.4, "The number of words; it offsets the language model's liking for short text.")
PHRASES = Feature("phrases", 0.0, "The number of phrases; a negative weight favours longer ones.")
INSERTIONS = Feature("insertions", -0.5, "The number of insertions, which translate no source word.")
DELETIONS = Feature("deletions", -5.0, "The number of deletions, which leave a source word untranslated.")
UNKNOWN = Feature("unknown", -2.0, "The number of source words copied for want of a translation.")
UNLINKED = Feature(
    "unlinked", 1.0, "log p(no link | word) for each deletion, and log p(word | NULL) for each insertion."
)

PHRASE_SOURCE = Feature("phrase_source", 0.35, "The sum of log p(source phrase | target phrase).")
LEXICAL_SOURCE = Feature("lexical_source", 0.12, "The sum of log p(source | target), judged word by word.")
PHRASE_TARGET = Feature("phrase_target", 0.45, "The sum of log p(target phrase | source phrase).")
LEXICAL_TARGET = Feature("lexical_target", 0.15, "The sum of log p(target | source), judged word by word.")

TRANSLATION = (PHRASE_SOURCE, LEXICAL_SOURCE, PHRASE_TARGET, LEXICAL_TARGET)  # in a phrase table's order
COUNTS = (WORDS, PHRASES, INSERTIONS, DELETIONS, UNKNOWN)

# Lexicalised reordering, in the order of an option's orientations.
ORIENTATIONS = tuple(
    Feature(f"{name}_{side}", 0.4, f"log p({name} | phrase), where the {side} phrase's source {where}.")
    for side in ("previous", "next")
    for name, where in (
        ("monotone", "adjoins it in order"),
        ("swap", "adjoins it in reverse order"),
        ("jump", "does not adjoin it"),
    )
)
CONTEXT_JUMPS = Feature(
    "context_jumps", 0.5, "For each phrase out of order, how far its neighbours raise the log odds of that."
)

# These features depend on an option's neighbours, and have a lattice's first columns. From FIXED on, none do.
CONTEXTUAL = ("language_model", "word_classes", *(f.name for f in (DISTORTION, CONTEXT_JUMPS, *ORIENTATIONS)))
FLUENCY, BY_CLASS, JUMPS, APART, TO_PREVIOUS, TO_NEXT, FIXED = 0, 1, 2, 3, 4, 7, 10
IN_ORDER = TO_PREVIOUS, TO_NEXT  # Monotone is the first of each side's orientations.

# What people see, by the names that files keep: each group's title, and the titles of its features.
GROUPS = {
    "Language model": {"language_model": "Language model", "word_classes": "Word classes"},
    "Translation": {
        "phrase_target": "Phrase translation",
        "phrase_source": "Phrase, in reverse",
        "lexical_target": "Word translation",
        "lexical_source": "Word, in reverse",
        "rarity": "Rare phrase pairs",
        "dictionary": "Dictionary",
        "dictionary_reverse": "Dictionary, in reverse",
        "expression": "Whole expressions",
    },
    "Distortion": {"distortion": "Distortion"},
    "Reordering": {
        "monotone_previous": "In order with previous",
        "swap_previous": "Swapped with previous",
        "jump_previous": "Apart from previous",
        "monotone_next": "In order with next",
        "swap_next": "Swapped with next",
        "jump_next": "Apart from next",
    },
    "Source context": {
        "context_choice": "Translation in context",
        "context_lead_in": "Unaligned in context",
        "context_order": "Word order in context",
        "context_jumps": "Phrase order in context",
    },
    "Unaligned words": {
        "insertions": "Inserted words",
        "deletions": "Deleted words",
        "unlinked": "Chance of no link",
        "loose_words": "Unaligned in phrases",
        "unknown": "Unknown words",
    },
    "Length": {"words": "Word count", "phrases": "Phrase count"},
}
_TITLES = {name: title for titles in GROUPS.values() for name, title in titles.items()}
_GROUPS = {name: group for group, titles in GROUPS.items() for name in titles}


def reweighted(weights: Mapping[str, float]) -> tuple[Feature, ...]:
    """Gives some of these features other default weights, by their names."""
    named = {each.name: each for each in (LANGUAGE_MODEL, DISTORTION, UNLINKED, *TRANSLATION, *COUNTS)}
    return tuple(replace(named[name], weight=weight) for name, weight in weights.items())


def title_of(name: str) -> str:
    """Gives a feature's title. Any other name, such as a switch's, just gets a capital."""
    return _TITLES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def group_of(name: str) -> str:
    """Gives the title of a feature's group. A feature that is in none is a group by itself."""
    return _GROUPS.get(name) or title_of(name)
