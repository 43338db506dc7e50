"""The kinds of mutation, by name."""

from explorer.engine.decoding.processing import Switch
from explorer.engine.decoding.rephrasing import WINDOW

# In the order of their numbers in proposals.py.
KINDS = (
    Switch("retranslate", "Gives a word or phrase another of its translations."),
    Switch("insert", "Adds a word that translates nothing, such as an article."),
    Switch("delete", "Leaves a source word untranslated, or takes an inserted word out."),
    Switch("swap", "Makes two neighbouring runs of phrases change places."),
    Switch("merge", "Translates neighbouring phrases as one."),
    Switch("split", "Translates a phrase in parts."),
    Switch("rephrase", f"Translates up to {WINDOW} neighbouring words afresh, when nothing simpler gains."),
)
SEVERAL_STARTS = Switch(
    "several starts", "Climbs from a word-by-word gloss too, and keeps the better result."
)


def kind_bits(off: frozenset[str]) -> int:
    return sum(1 << number for number, kind in enumerate(KINDS) if kind.name not in off)
