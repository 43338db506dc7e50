"""An unknown word is read by its parts, and sentences that are looked up together keep their own options."""

import numpy as np
import pytest

from explorer.engine.decoding.processing import Analysis, Word
from explorer.engine.decoding.refinements.word_parts import WordParts
from explorer.engine.decoding.story import tell
from explorer.engine.steps import drain
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, decoder_of

_REGULAR = [f"wort{letter}{ending}" for letter in "abcdefghij" for ending in ("", "s", "en")]
_COUNTS = dict.fromkeys([*_REGULAR, "arbeit", "markt", "eu", "frag", "robert", "wach", "stube", "tube"], 2)
_COUNTS |= {"wachs": 1, "lesungen": 1}
_PAIRS = [
    ("das Haus", "the house"),
    ("das Buch", "the book"),
    ("ein Buch", "a book"),
    ("ein Garten", "a garden"),
    ("der Garten", "the garden"),
    ("ein Haus", "a house"),
]


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("arbeiten", "arbeit"),
        ("lesungs", "lesungen"),
        ("arbeitsmarkt", "arbeit markt"),
        ("eu-arbeitsmarkts", "eu arbeit markt"),
        ("wachstube", "wach stube"),  # Its parts are commoner than wachs and tube.
        ("arbeitx", ""),  # no ending
        ("fragen", ""),  # too short a stem
        ("eumarkt", ""),
        ("eu-zebra", ""),
    ],
)
def test_a_word_is_spelt_by_known_words_and_learnt_endings(word, parts):
    words = WordParts(_COUNTS, (), "de")
    assert set(words.endings) == {"", "s", "en"}
    assert words.of(word) == tuple(parts.split())


@pytest.mark.parametrize(("language", "found"), [("de", {0, 1, 2}), ("nl", {0, 2})])
def test_names_and_words_of_the_target_stay_whole(language, found):
    tokens = ("Arbeiten", "Arbeiten", "arbeiten", "Roberts", "markts")
    analysis = Analysis(tokens, tuple(map(Word, tokens)), words=tuple(map(str.lower, tokens)))
    assert set(WordParts(_COUNTS, {"robert", "markts"}, language).found_in(analysis)) == found


@pytest.fixture
def project(corpus_of):
    return drain(Project(corpus_of(*_PAIRS)).build(TRANSLATOR))


def test_the_story_tells_of_the_parts_unless_they_are_switched_off(project):
    story = tell(decoder_of(project), "das gartenhaus")
    assert story.translation == "the garden house"
    assert [each.note for each in story.analysis.rewrites] == [
        "gartenhaus is unknown, and is read as garten + haus"
    ]
    off = decoder_of(project, off=frozenset({"word parts"}))
    assert tell(off, "das gartenhaus").translation == "the gartenhaus"


def test_sentences_looked_up_together_have_the_lattices_and_texts_that_they_have_alone(project):
    decoder = decoder_of(project)
    lines = ["das", "Haus", "Ein Zebra, 3 gartenhaus!", "DAS BUCH", "Das Buch.", "ein <b>Haus</b>"]
    for line, lattice in zip(lines, decoder.translator.lattices(lines), strict=True):
        alone = decoder.translator.lattice(line)
        for name in ("spans", "offsets", "word_ids", "features", "offered"):
            assert np.array_equal(getattr(lattice, name), getattr(alone, name))
        assert all(lattice.segment(n) == alone.segment(n) for n in range(2, len(alone)))
    assert drain(decoder.translate(lines)) == [tell(decoder, line).translation for line in lines]
