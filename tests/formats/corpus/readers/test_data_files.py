import gzip
import sys

import pytest

from explorer.engine.errors import InputError
from explorer.formats import table, text
from tests.formats.corpus.made_files import MAKERS, parquet, tarred, xlsx, zipped

ROWS = [("k1", "the cat", "le chat"), ("k2", "the dog", "le chien")]
PAIRS = [row[1:] for row in ROWS]


def test_sheets_with_the_same_header_are_all_read_and_the_others_are_named(read):
    head = ["English", "French"]
    pairs = read({"a.xlsx": xlsx(About=[["Hello"]], A=[head, *PAIRS], B=[[], head, [12, "douze\nans"]])})
    assert pairs == [*PAIRS, ("12", "douze ans")]
    assert pairs.findings.languages == ("en", "fr")
    assert "“About”" in pairs.findings.remarks[0]


@pytest.mark.parametrize(
    "line",
    [
        '{"id": 1, "en": "caf\\u0065\\u0301 a", "fr": "b\\nc"}',
        '{"translation": {"fr": "b c", "en": "café a"}, "meta": {"url": "x"}}',
        '{"target": "b c", "source": "café a", "tags": ["x"]}',
    ],
)
def test_json_lines(read, line):
    assert read({"a.txt": f"{line}\n\n{line}\n"}, languages=("en", "fr")) == [("café a", "b c")] * 2


def test_hunalign_marks_are_not_text(read):
    rows = "<p>\t<p>\t0\nOne. ~~~ Two.\tUn, deux.\t0.3\n<p> ~~~ Three.\tTrois.\t-1e-05\n\tQuatre.\t-0.3\n"
    assert read({"a.txt": rows}) == [
        ("", ""),
        ("One. Two.", "Un, deux."),
        ("Three.", "Trois."),
        ("", "Quatre."),
    ]
    assert read({"a.txt": "Type ~~~ here\tTapez ~~~ ici\n"}) == [("Type ~~~ here", "Tapez ~~~ ici")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{"en": "a", "fr": "b"}\n{"en": "a",\n', "line 2: is not one whole JSON object"),
        ('{"text": "a"}\n{"text": "b"}\n', "need from 2 to"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old Office file"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "pair their sentences"),
        (zipped({"xl/workbook.xml": "<a"}), "cannot be read as a spreadsheet"),
        (tarred({"a.tsv": b"a\tb\n" * 500})[:1500], "damaged or cut short"),
        (tarred({"a.zip": zipped({"a.tsv": "a\tb"})}), "archive within an archive"),
    ],
    ids=range(7),
)
def test_refusals(read, data, message):
    with pytest.raises(InputError, match=message):
        read({"a": data})


def test_parquet_that_is_cut_short_or_lacks_its_library(read, monkeypatch):
    data = parquet([{"en": "a", "fr": "b"}])
    with pytest.raises(InputError, match="damaged or cut short"):
        read({"a": data[:-20]})
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="needs an extra"):
        read({"a": data})


def test_limits(read, cli, monkeypatch):
    monkeypatch.setattr(table, "MAX_UNPACKED", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(MAKERS["xlsx"](ROWS))
    monkeypatch.setattr(text, "MAX_HELD", 10)
    assert "Standard input: is larger than the limit" in cli("check", "-", stdin="a b\tc d\n" * 5).err


@pytest.mark.parametrize("kind", ["tsv", "tar", "xlsx", "tmx"])
def test_a_corpus_may_come_from_standard_input(cli, kind):
    (data,) = MAKERS[kind](ROWS).values()
    assert cli("align", "-", stdin=data).out == "0-0 1-1\n0-0 1-1\n"


def test_so_may_any_other_file_but_only_one(cli, tmp_path):
    (tmp_path / "links").write_text("0-0 1-1\n")
    assert cli("symmetrize", "-", tmp_path / "links", stdin=gzip.compress(b"0-0 1-1\n")).out == "0-0 1-1\n"
    assert "only once" in cli("align", "-", "-", stdin="a\n").err


def test_an_odd_first_record_does_not_swap_the_sides(read):
    assert read({"a.jsonl": '{"fr": "b"}\n' + '{"en": "a", "fr": "b"}\n' * 2}) == [
        ("", "b"),
        ("a", "b"),
        ("a", "b"),
    ]
