from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from explorer.engine.phrases.boxes import PhraseBox
from explorer.engine.phrases.browsing.confidence import confidences, held_words, holding_links
from explorer.engine.phrases.browsing.listing import EntryFilter, TableListing
from explorer.engine.phrases.browsing.verdict import find_occurrences, frequencies_in, objections_to
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.phrases.extraction import consistent_boxes, extract_phrases
from explorer.engine.phrases.table import P_TARGET
from explorer.engine.steps import drain
from explorer.formats.moses.phrase_table import phrase_table_lines, read_phrase_table
from tests.engine.phrases.reference import (
    arrays_of,
    confident_of,
    constraints,
    corpora,
    entries_of,
    linked_pairs,
    stages_of,
)

filters = st.builds(
    EntryFilter,
    words=st.tuples(*(st.text(letters, max_size=2).map(tuple) for letters in ("abq", "xy"))),
    min_length=st.integers(1, 2),
    max_length=st.sampled_from([0, 3]),
    min_count=st.sampled_from([0, 2]),
    min_probability=st.sampled_from([0, 0.5]),
    min_confidence=st.sampled_from([0, 0.5]),
)


def table_of(pairs):
    return drain(extract_phrases(*arrays_of(pairs)))


def tokens_of(pairs):
    return confident_of(pairs).tokens


@given(
    corpora, filters, st.sampled_from(["source", "target", "count", "confidence", P_TARGET]), st.booleans()
)
def test_rows_are_filtered_and_sorted(pairs, wanted, key, descending):
    table, values = table_of(pairs), {}
    rated = drain(confidences(table, tokens_of(pairs), tokens_of(pairs)))
    for entry, probability in enumerate(table.scores[:, P_TARGET]):
        source, target = phrases = table.words(entry)
        count, length = table.counts[entry], max(map(len, phrases))
        holds = [
            "".join(words) in "".join(side)
            for words, side in zip(wanted.words, phrases, strict=True)
            if words
        ]
        if (
            any(holds or [True])
            and wanted.min_length <= length <= (wanted.max_length or length)
            and (count >= wanted.min_count and probability >= wanted.min_probability)
            and rated[entry] >= wanted.min_confidence
        ):
            columns = {"source": source, "target": target, "count": count, "confidence": rated[entry]}
            values[entry] = columns.get(key, probability)
    rows = TableListing(table).rows(wanted, key, descending, rated).tolist()
    assert sorted(rows) == list(values)
    assert [values[entry] for entry in rows] == sorted(values.values(), reverse=descending)


def test_unfinished_words_match_and_accents_sort_with_their_letters():
    listing = TableListing(table_of([([word], ["x"], [(0, 0)]) for word in ("the", "then", "élan", "fin")]))

    def listed(*words):
        return [listing.table.words(e)[0][0] for e in listing.rows(EntryFilter((words, ())), "source", False)]

    assert listed() == ["élan", "fin", "the", "then"]
    assert listed("th") == ["the", "then"]
    assert listed("the") == ["the"]


@given(corpora, st.randoms(use_true_random=True))
def test_confidence_equals_counting_the_held_words_of_every_occurrence(tmp_path_factory, pairs, random):
    sure = [pair._replace(links=[link for link in pair.links if random.random() < 0.7]) for pair in pairs]
    held, words = Counter(), Counter()
    for pair, confident in zip(pairs, sure, strict=True):
        for box in consistent_boxes(pair):
            held[box.phrases(pair)] += held_words(box, confident.links)
            words[box.phrases(pair)] += box.words
    tables, path = [table_of(pairs)], tmp_path_factory.mktemp("moses") / "table"
    if words:  # An imported table numbers its words in another way.
        path.write_text("\n".join(phrase_table_lines(tables[0])))
        tables.append(drain(read_phrase_table(path)))
    for table in tables:
        rated = drain(confidences(table, tokens_of(pairs), tokens_of(sure)))
        found = {phrases: rated[entry] for phrases, entry in entries_of(table).items()}
        assert found == approx({phrases: held[phrases] / (words[phrases] + 2) for phrases in words})


def test_a_common_pair_with_rivals_beats_a_lone_one_and_a_compound_is_held_whole():
    aligned = [("ab", "xy", [(0, 0), (1, 1)])] * 9 + [("ab", "zy", [(0, 0), (1, 1)])] * 9
    aligned += [("c", "vw", [(0, 0), (0, 1)]), ("de", "st", [(0, 0), (1, 1)])]
    sure = [*aligned[:18], ("c", "vw", [(0, 1)]), ("de", "st", [(0, 0)])]
    table, holding = table_of(aligned), holding_links(tokens_of(sure), arrays_of(aligned)[1])
    rated = drain(confidences(table, tokens_of(aligned), holding))
    found = [rated[table.find(*phrases)] for phrases in (("ab", "xy"), ("c", "vw"), ("de", "st"))]
    assert found == approx([36 / 38, 3 / 5, 2 / 6])


@given(corpora, st.booleans())
def test_finding_a_pairs_boxes_equals_brute_force(pairs, consistent):
    confident, places = confident_of(pairs), {}
    for pair, stages in enumerate(stages_of(pairs, Constraints(consistent, 2, 1, 1))):
        for box in stages[-1]:
            places.setdefault(box.phrases(pairs[pair]), []).append(
                [pair, *(end for span in box for end in (span.start, span.stop))]
            )
    for phrases, expected in places.items():
        assert find_occurrences(confident.tokens, confident.used, phrases, consistent).tolist() == expected


@given(st.lists(linked_pairs(4), max_size=3), constraints)
def test_a_box_is_refused_exactly_when_it_is_no_candidate(pairs, rules):
    seen = frequencies_in(confident_of(pairs), rules)
    for pair, (everything, *_, allowed) in zip(pairs, stages_of(pairs, rules), strict=True):
        assert [box for box in everything if not objections_to(box, pair, rules, seen)] == allowed


def test_each_objection_names_its_cause():
    confident = confident_of([("abc", "xyz", [(0, 0), (2, 1)])])

    def said(rows, columns, **rules):
        box, rules = PhraseBox(range(*rows), range(*columns)), Constraints(**rules)
        seen = frequencies_in(confident, rules)
        return objections_to(box, confident.tokens.linked_pair(0), rules, seen)

    assert said((1, 2), (2, 3)) == ["It holds no link."]
    assert said((0, 1), (0, 2), min_phrase_count=1) == ["The link “c” – “y” leaves the box."]
    assert said((0, 2), (0, 1), min_phrase_count=3) == ["Too rare: “a b” occurs once, and needs 3."]
    assert said((0, 2), (0, 1), min_phrase_count=1, min_pair_count=2) == [
        "Too rare: the pair occurs once, and needs 2."
    ]
    assert said((0, 3), (0, 2), min_phrase_count=1, max_length=2) == [
        "Too long: 3 words, and the limit is 2."
    ]
