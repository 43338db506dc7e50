"""Slow, plain versions of the definitions, and small random corpora to try them on."""

from itertools import combinations, product

from hypothesis import strategies as st

from explorer.engine.alignment.links import Links
from explorer.engine.corpus.text import Bitext, Text


@st.composite
def linked_pairs(draw, longest=6, shortest=0):
    """(source words, target words, links), over so few words that phrases recur."""
    source = draw(st.lists(st.sampled_from("abc"), min_size=shortest, max_size=longest))
    target = draw(st.lists(st.sampled_from("xyz"), min_size=shortest, max_size=longest))
    cells = list(product(range(len(source)), range(len(target))))
    return source, target, sorted(draw(st.sets(st.sampled_from(cells), max_size=5))) if cells else []


corpora = st.lists(linked_pairs(), max_size=6)


def arrays_of(pairs):
    bitext = Bitext(Text.of(pair[0] for pair in pairs), Text.of(pair[1] for pair in pairs))
    return bitext, Links.of(pair[2] for pair in pairs)


def all_boxes(source, target):
    spans = (combinations(range(len(words) + 1), 2) for words in (source, target))
    return [(a, b, c, d) for (a, b), (c, d) in product(*spans)]


def links_inside(box, links):
    a, b, c, d = box
    return [(i - a, j - c) for i, j in links if a <= i < b and c <= j < d]


def is_consistent(box, links):
    a, b, c, d = box
    return bool(links_inside(box, links)) and all((a <= i < b) == (c <= j < d) for i, j in links)


def phrases_in(box, source, target):
    return tuple(source[box[0] : box[1]]), tuple(target[box[2] : box[3]])


def entries_of(table):
    return {tuple(map(tuple, table.words(entry))): entry for entry in range(len(table))}
