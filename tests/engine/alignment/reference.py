"""Slow, plain versions of the alignment models, and small corpora to try them on."""

from collections import defaultdict

from hypothesis import strategies as st

from explorer.engine.alignment.training import train
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.steps import drain

TEXTBOOK = [("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book")]
HOUSES = [
    ("the house", "la maison"),
    ("the blue house", "la maison bleue"),
    ("the flower", "la fleur"),
    ("the blue flower", "la fleur bleue"),
    ("a house", "une maison"),
    ("a flower", "une fleur"),
]


def corpora(longest=4):
    """So few words that they repeat within sentences; some share a stem, and some a spelling."""

    def sentences(words):
        return st.lists(st.sampled_from(words), min_size=1, max_size=longest).map(" ".join)

    source, target = (
        ["a", "nation", "nations", "natal", "e"],
        ["v", "nation", "walked", "walker", "wall", "z"],
    )
    return st.lists(st.tuples(sentences(source), sentences(target)), min_size=1, max_size=5)


def bitext_of(pairs):
    return Bitext(*(Text.of(pair[side].split() for pair in pairs) for side in (0, 1)))


def trained(pairs, settings, **options):
    bitext = bitext_of(pairs)
    return bitext, drain(train(bitext, settings, **options))


def ibm(pairs, ibm1_iterations, ibm2_iterations, null):
    """t[given, produced] after Brown et al.'s EM, with None for NULL."""
    t, a = defaultdict(lambda: 1.0), defaultdict(lambda: 1.0)
    for iteration in range(ibm1_iterations + ibm2_iterations):
        counts, totals, places = defaultdict(float), defaultdict(float), defaultdict(float)
        for source, target in pairs:
            given, produced = [None] * null + source.split(), target.split()
            for j, word in enumerate(produced):
                place = j, len(given), len(produced)
                weights = [t[other, word] * a[i, place] for i, other in enumerate(given)]
                for i, other in enumerate(given):
                    share = weights[i] / sum(weights)
                    counts[other, word] += share
                    totals[other] += share
                    places[i, place] += share
        t = {key: count / totals[key[0]] for key, count in counts.items()}
        if iteration >= ibm1_iterations:
            a = places  # Normalising would cancel out.
    return t
