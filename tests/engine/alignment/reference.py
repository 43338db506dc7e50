"""Small corpora to try the alignment models on."""

from hypothesis import strategies as st

from explorer.engine.alignment.training import train
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.steps import drain
from explorer.formats.text import read_lines
from explorer.project.resources import SAMPLE

TEXTBOOK = [("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book")]
HOUSES = [
    ("the house", "la maison"),
    ("the blue house", "la maison bleue"),
    ("the flower", "la fleur"),
    ("the blue flower", "la fleur bleue"),
    ("a house", "une maison"),
    ("a flower", "une fleur"),
]


def sample_pairs():
    return [tuple(line.lower().split("\t")) for line in read_lines(SAMPLE / "train.tsv")[1:]]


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
