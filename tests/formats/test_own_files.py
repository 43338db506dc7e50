"""Whatever is written here reads back as what it was."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.steps import drain
from explorer.formats.alignment_exports import token_lines
from explorer.formats.corpus.writing import tsv_lines
from explorer.formats.dictionaries.glossary import glossary_lines
from explorer.formats.dictionaries.reading import read_dictionary
from explorer.formats.links.pharaoh import gold_lines
from explorer.formats.links.reading import read_links
from explorer.formats.writing import write_lines
from explorer.project.importing import ImportOptions, import_corpus

words = st.sampled_from(
    ["en", "fr", "é", "1", '"', '"a"', '""', "'", "=A1", "'=A1", "#", ",", ";", "|", "|||"]
)
sentences = st.lists(words, min_size=1, max_size=3).map(" ".join)
corpora = st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5)
cells = st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=3)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")

    def write(name, lines):
        drain(write_lines(folder / name, lines))
        return folder / name

    return write


def corpus_of(pairs, languages=("", "")):
    return drain(tokenize_corpus(*map(list, zip(*pairs, strict=True)), languages, tokenized=True))


@given(st.dictionaries(st.integers(0, 5), st.tuples(cells, cells), min_size=1))
def test_gold_for_any_share_of_the_pairs(written, annotated):
    pairs = sorted(annotated)
    sure = [sorted(annotated[pair][0]) for pair in pairs]
    possible = [sorted(set.union(*annotated[pair])) for pair in pairs]
    path = written("gold", gold_lines(Gold(np.array(pairs), Links.of(sure), Links.of(possible)), 6))
    gold = drain(read_links(path)).gold()
    assert gold.pairs.tolist() == pairs
    assert [(gold.sure[n], gold.possible[n]) for n in range(len(pairs))] == list(
        zip(sure, possible, strict=True)
    )


@given(
    corpora,
    st.sampled_from([("en", "fr"), ("", ""), ("so", "si"), ("en", "en"), ("pt-BR", "en"), ("", "de")]),
)
def test_a_clean_corpus(written, pairs, languages):
    pairs = [pair for pair in pairs if pair != languages] + [("é", "é")]  # not a repeat of the header
    path = written("clean.tsv", tsv_lines(corpus_of(pairs, languages)))
    corpus = drain(import_corpus([path], ImportOptions(tokenized=True))).corpus
    assert list(zip(corpus.source.lines, corpus.target.lines, strict=True)) == pairs
    assert (corpus.source.language, corpus.target.language) == languages


@given(corpora)
def test_tokens_keep_their_positions(written, pairs):
    corpus = corpus_of(pairs)
    again = drain(import_corpus([written("tokens.txt", token_lines(corpus))], ImportOptions(tokenized=True)))
    for old, new in ((corpus.source, again.corpus.source), (corpus.target, again.corpus.target)):
        assert new.tokens.lengths.tolist() == old.tokens.lengths.tolist()


@given(corpora, st.sampled_from([("en", "fr"), ("", "")]), st.sampled_from([("", ""), ("noun", "f")]))
def test_a_glossary(written, pairs, languages, grammar):
    glossary = Dictionary.of("g", "glossary", languages, [Entry(*pair, *grammar) for pair in pairs])
    again = drain(read_dictionary(written("terms.csv", glossary_lines(glossary)), languages))
    assert [entry[:4] for entry in again] == [entry[:4] for entry in glossary]
