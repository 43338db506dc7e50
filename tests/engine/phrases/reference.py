"""Small random corpora, in the forms that the plain and the compiled code take."""

from itertools import product

import numpy as np
from hypothesis import strategies as st
from pytest import approx

from explorer.engine.alignment.links.links import Links
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.phrases.boxes import LinkedPair
from explorer.engine.phrases.confident import ConfidentLinks
from explorer.engine.phrases.constraints import Constraints, count_frequencies, rules_for, thin_out


def _linked(source, target, numbers):
    cells = list(product(range(len(source)), range(len(target))))
    return LinkedPair(list(source), list(target), sorted({cells[n % len(cells)] for n in numbers if cells}))


def linked_pairs(longest=6, shortest=0, letters=("abc", "xyz")):
    """There are so few words that phrases recur. Strings and bytes are far quicker to draw than lists."""
    sides = (st.text(each, min_size=shortest, max_size=longest) for each in letters)
    return st.builds(_linked, *sides, st.binary(max_size=6))


corpora = st.lists(linked_pairs(), max_size=6)


def arrays_of(pairs):
    bitext = Bitext(Text.of(pair[0] for pair in pairs), Text.of(pair[1] for pair in pairs))
    return bitext, Links.of(pair[2] for pair in pairs)


def entries_of(table):
    return {tuple(map(tuple, table.words(entry))): entry for entry in range(len(table))}


def confident_of(pairs):
    bitext, links = arrays_of(pairs)
    return ConfidentLinks(bitext, links, np.ones(len(links.cells), np.uint8), np.ones(len(pairs), bool))


def stages_of(pairs, constraints):
    """For each pair, its boxes before and after each constraint."""
    seen = count_frequencies(pairs, constraints)
    return [[stage.boxes for stage in thin_out(pair, rules_for(pair, constraints, seen))] for pair in pairs]


def assert_same_table(table, plain, rel=1e-5):
    entries, scores = entries_of(table), table.scores[:]
    assert len(table) == len(plain) and entries.keys() == plain.keys()
    for phrases, entry in entries.items():
        own, (p_source, lex_source, p_target, lex_target) = plain[phrases], scores[entry]
        # Two ways of linking a pair may tie in the product.
        expected = own.count, own.p_source, own.p_target, own.lex_source * own.lex_target
        assert (table.counts[entry], p_source, p_target, lex_source * lex_target) == approx(expected, rel=rel)


constraints = st.builds(Constraints, st.booleans(), st.integers(1, 4), st.integers(1, 3), st.integers(1, 2))
