import io
import os
import random
import zipfile

import pytest

from explorer.engine.errors import InputError
from explorer.formats.corpus.files import read_pairs
from explorer.formats.corpus.headings import heading_of_file, languages_in_name
from explorer.formats.corpus.reading import Choices, Reading

PAIRS = [("the house", "la maison"), ("a tree", "un arbre")]
ENGLISH, FRENCH = "the house\na tree\n", "la maison\nun arbre\n"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_two_files_are_labelled_by_their_suffixes_and_never_reordered(read):
    pairs = read({"a.en": ENGLISH, "a.fr": FRENCH})
    assert (pairs, pairs.reading.languages) == (PAIRS, ("en", "fr"))
    pairs = read({"a.en": ENGLISH, "a.fr": FRENCH}, languages=("fr", "en"))
    assert (pairs, pairs.reading.languages) == (PAIRS, ("fr", "en"))


def test_blank_lines_at_the_end_of_one_file_are_no_difference(read):
    assert read({"a.en": ENGLISH + "\n \n", "a.fr": FRENCH.rstrip()}) == PAIRS


@pytest.mark.parametrize("dropped", [[700], [300, 800], [40, 41, 42]])
def test_unequal_files_are_refused_with_the_place_where_they_drift(read, dropped):
    chance = random.Random(1)
    lengths = [chance.randint(5, 150) for _ in range(1000)]
    source = "".join("a" * length + "\n" for length in lengths)
    kept = [length for number, length in enumerate(lengths, 1) if number not in dropped]
    target = "".join("b" * round(length * chance.uniform(1.0, 1.4)) + "\n" for length in kept)
    with pytest.raises(InputError, match=rf"a.en has 1,000 lines and .*a.fr has {len(kept)},") as error:
        read({"a.en": source, "a.fr": target})
    assert abs(int(str(error.value).rpartition("near line ")[2].rstrip(".")) - dropped[0]) <= 5


def test_separated_pairs_keep_their_line_numbers(read):
    text = "a ||| b\n\n ||| c\nd |||\ne\tf|||g | &\n\n"
    assert read({"c.txt": text}) == [("a", "b"), ("", ""), ("", "c"), ("d", ""), ("e\tf", "g | &")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a ||| b\nc d\n", "line 2: has no “"),
        ("c, d\na ||| b\n", "line 1: has no “"),
        ("a ||| b\nc ||| d\ne ||| f ||| g\n", "line 3: has 2 “"),
        ("just one language\nand more of it\n", "give the other language's file"),
    ],
)
def test_a_line_without_exactly_one_separator_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read({"c.txt": text})


def test_a_file_that_goes_on_without_pairs_is_given_up(read, monkeypatch):
    monkeypatch.setattr("explorer.formats.corpus.reading.MAX_GAP", 1_000_000)
    filler = (" " * 999 + "\n") * 3000
    with pytest.raises(InputError, match="without a pair"):
        read({"c.txt": "a ||| b\n" + filler})
    with pytest.raises(InputError, match=r"a has 1 lines and .*b has at least"):
        read({"a": "a\n", "b": "b\nc\n" + filler})


def test_one_language_with_regular_commas_is_not_a_table(read):
    with pytest.raises(InputError, match="give the other language's file"):
        read({"c.en": "Yes, please.\nNo, thanks.\n"})


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs named file descriptors")  # noqa: PTH112
def test_a_pipe_is_read_once(tmp_path):
    output, input_ = os.pipe()
    os.write(input_, "café ||| coffee\n".encode())
    os.close(input_)
    assert list(read_pairs([tmp_path / f"/dev/fd/{output}"], Reading(Choices()))) == [("café", "coffee")]
    os.close(output)


@pytest.mark.parametrize(
    ("name", "language"),
    [
        *[("train.en.gz", "en"), ("x.de-en.de", "de"), ("x.fra", "fr"), ("x.pt_BR.txt", "pt-BR")],
        *[("x.en.tok", "en"), ("french.txt", "fr"), ("news_de.txt", "de"), ("x.src", "")],
        *[("x.de-en.tok", ""), ("news-de-en.txt", ""), ("train.txt", ""), ("hansards.e", "")],
    ],
)
def test_the_language_of_a_file(name, language):
    assert heading_of_file(name).language == language


def test_the_languages_in_a_name():
    assert languages_in_name("my_news.de-en.tsv") == ("de", "en")
    assert languages_in_name("to-do.tsv") == languages_in_name("strings.fr_CA.csv") == ("", "")


def test_a_zip_from_opus(read):
    members = {
        "README": "",
        "LICENSE": "",
        "X.en-fr.fr": FRENCH,
        "X.en-fr.en": ENGLISH,
        "X.en-fr.xml": "<a/>",
    }
    archive = {"en-fr.txt.zip": zipped(members | {"X.en-fr.ids": "1\n2\n", "__MACOSX/._X.en-fr.en": ""})}
    assert (read(archive), read(archive).reading.languages) == (PAIRS, ("en", "fr"))
    assert read(archive, languages=("fr", "en")) == [pair[::-1] for pair in PAIRS]


def test_a_zip_from_manythings(read):
    text = "".join(f"{a}\t{b}\tCC-BY 2.0 (France) Attribution: #{len(a)}\n" for a, b in PAIRS)
    pairs = read({"fra-eng.zip": zipped({"_about.txt": "About", "fra.txt": text})})
    assert (pairs, pairs.reading.languages) == (PAIRS, ("en", "fr"))


def test_a_zip_of_several_corpora_asks_which(read):
    archive = {"x.zip": zipped({"dev.en": "a", "dev.fr": "b", "train.en": ENGLISH, "train.fr": FRENCH})}
    with pytest.raises(InputError, match=r"3 “train\.en”.*--columns"):
        read(archive)
    assert read(archive, columns=("train.en", "train.fr")) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.tsv": "a\tb\n" * 100})[:-30], "damaged or cut short"),
        (zipped({"README": "Nothing"}), "has no corpus"),
        (zipped({"[Content_Types].xml": ""}), "Save its table as CSV"),
    ],
    ids=["cut", "empty", "spreadsheet"],
)
def test_a_zip_without_a_corpus_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read({"x.zip": content})
