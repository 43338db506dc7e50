import gzip
from collections import Counter

import pytest

from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.corpus.detection.sides import with_partner
from explorer.project import importing
from explorer.project.importing import ImportOptions, import_corpus, import_like
from explorer.project.memory import TooLarge
from tests.shared_data import DATA, needs_data

NUMBERED = "".join(f"word{n} ||| mot{n}\n" for n in range(100))


@pytest.fixture
def write(tmp_path):
    def write_(text, name="corpus.txt"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write_


@pytest.fixture
def load(write):
    return lambda text, **options: drain(import_corpus([write(text)], ImportOptions(**options)))


def test_raw_and_tokenised_text_are_told_apart(load):
    raw = load("Yes, it's Tom. ||| Oui, c'est Tom !\n").corpus
    assert raw.source.tokens.words(0) == ["Yes", ",", "it", "'s", "Tom", "."]
    tokenised = load("Yes , it's  10\u00a0km . ||| Oui\t, 10\u00a0km .\n").corpus
    assert tokenised.source.tokens.words(0) == ["Yes", ",", "it's", "10\u00a0km", "."]
    assert load("I read. ||| 本を読む。\n").corpus.target.tokens.words(0) == ["本", "を", "読む", "。"]


def test_empty_and_very_long_pairs_keep_their_rows_and_are_reported(load):
    long = " ".join(["a"] * (MAX_LENGTH + 1))
    imported = load(f"a ||| b\n ||| b\n{long} ||| b\na ||| \nc ||| d\n")
    assert imported.corpus.source.tokens.lengths.tolist() == [1, 0, MAX_LENGTH + 1, 1, 1]
    assert [line.partition("Pairs with ")[2] for line in imported.report] == [
        "an empty side: 2 (pairs 2, 4).",
        f"a side longer than {MAX_LENGTH:,} tokens: 1 (pair 3).",
    ]


@pytest.mark.parametrize("text", ["", "\n\n", " ||| \n", "en\tfr\n", "<tmx/>", 'msgid ""\nmsgstr ""\n'])
def test_a_corpus_without_pairs_is_refused(load, text):
    with pytest.raises(InputError, match="has no sentence pairs"):
        load(text)


def test_the_first_pairs(load, write):
    assert load(NUMBERED, limit=2).corpus.target.lines == ["mot0", "mot1"]
    assert load(NUMBERED, limit=100).report == []
    with pytest.raises(InputError, match="has 5 lines"):
        drain(import_corpus([write("a\n" * 5, "a"), write("b\n" * 4, "b")], ImportOptions(limit=2)))


def test_a_random_sample_is_seeded_ordered_and_even(load):
    def sample(seed):
        corpus = load(NUMBERED, limit=20, at_random=True, seed=seed).corpus
        assert [line.replace("mot", "word") for line in corpus.target.lines] == corpus.source.lines
        return [int(line[4:]) for line in corpus.source.lines]

    samples = [sample(seed) for seed in range(50)]
    assert samples[0] == sample(0) == sorted(set(samples[0])) != samples[1]
    fifths = Counter(n // 20 for taken in samples for n in taken)
    assert all(160 < fifths[fifth] < 240 for fifth in range(5))


def test_pairs_set_aside_never_leak_into_training(load):
    twice = NUMBERED + NUMBERED.replace("word", "WORD").replace("mot", "terme")
    imported = load(twice + "alone ||| \n", development=10, held_out=5)
    parts = imported.corpus, imported.development, imported.held_out
    assert [len(part) for part in parts] == [171, 10, 5]
    vocabularies = [set(part.source.words.vocabulary.words) for part in parts]
    assert sum(map(len, vocabularies)) == len(set.union(*vocabularies)) == 101
    assert all(part.target.tokens.words(3) == [part.target.lines[3]] for part in parts)
    assert "same source as one that was set aside: 15." in imported.report[1]
    with pytest.raises(InputError, match="too few different sentences"):
        load(twice, development=100)


def test_a_set_is_read_like_the_corpus(corpus_of, write):
    corpus = corpus_of(("the house is red", "la maison est rouge"), languages=("en", "fr"))
    english, french = write("the house is red.\n", "dev.en"), write("la maison est rouge.\n", "dev.fr")
    table = write("fr\ten\nla maison est rouge.\tthe house is red.\n", "dev.tsv")
    for paths in ([english, french], [french, english], [table]):
        side = drain(import_like(corpus, paths)).corpus.source
        assert (side.tokenizer, side.tokens.words(0)) == (
            corpus.source.tokenizer,
            ["the", "house", "is", "red."],
        )
    backwards = write("la maison est rouge ||| the house is red\n")
    with pytest.raises(InputError, match="Swap its sides"):
        drain(import_like(corpus, [backwards]))
    swapped = drain(import_like(corpus, [backwards], ImportOptions(columns=("2", "1")))).corpus
    assert swapped.source.lines == corpus.source.lines


def test_a_lone_file_finds_its_partner(write):
    english, french = write("", "train.en.gz"), write("", "train.fr.gz")
    for name in ("train.links.gz", "dev.fr.gz", "train.fr"):
        write("", name)
    assert with_partner([english]) == [english, french]
    write("", "train.de.gz")
    assert with_partner([english]) == [english]


def test_text_too_large_for_memory_is_refused_early_with_a_sample_that_fits(load, monkeypatch):
    monkeypatch.setattr(importing, "MAX_SIZE", 2_000_000)
    packed = gzip.compress(b"a ||| b\n" * 100_000 + b"a malformed line that is never reached\n")
    with pytest.raises(TooLarge, match="--sample") as error:
        load(packed)
    assert len(load(packed, limit=error.value.pairs).corpus) == error.value.pairs > 1000


def test_a_corpus_too_large_to_align_is_refused_beforehand_with_a_sample_that_fits(load, monkeypatch):
    monkeypatch.setattr("explorer.project.memory.machine_memory", lambda: 300_000_000)
    text = f"{'a ' * 250}||| {'b ' * 250}\n" * 1000
    with pytest.raises(TooLarge, match=r"1,000 pairs would take about .* has 0\.3 GB") as error:
        load(text, tokenized=True)
    assert len(load(text, tokenized=True, limit=error.value.pairs).corpus) == error.value.pairs > 1


def test_a_guessed_encoding_is_reported(load):
    text = "The boy has already eaten. ||| Le garçon a déjà mangé.".encode("cp1252")
    assert load(text).report == ["corpus.txt is not Unicode, and was read as windows-1252."]
    assert load(text, encoding="cp1252").report == []


@needs_data
@pytest.mark.parametrize(
    ("names", "pairs", "languages"),
    [
        ("django/django-fr.po", 378, ("en", "fr")),
        ("fast_align/enfr.src-tgt", 447, ("", "")),
        ("latin1/test2000.lowercase.en latin1/test2000.lowercase.fr", 2000, ("en", "fr")),
        ("manythings-fra-eng.zip", 3000, ("en", "fr")),
        ("omegat/ImportTest2A.tmx", 7, ("en-US", "fr-CA")),
        ("omegat/ImportTest2B.tmx", 7, ("en-US", "fr-CA")),
        ("omegat/ImportTest2C.tmx", 1, ("en-US", "fr")),
        ("omegat/ex.9.5.xlf", 7, ("en", "")),
        ("omegat/file-POFilter-be.po", 941, ("en", "be")),
        ("omegat/test-match-stat-en-ca.tmx", 259, ("en", "ca")),
        ("symfony/validators.fr.xlf", 116, ("en", "fr")),
    ],
)
def test_real_files(names, pairs, languages):
    paths = [DATA / "user-files" / name for name in names.split()]
    corpus = drain(import_corpus(paths, ImportOptions(tokenized=True, limit=3000))).corpus
    assert (len(corpus), (corpus.source.language, corpus.target.language)) == (pairs, languages)
