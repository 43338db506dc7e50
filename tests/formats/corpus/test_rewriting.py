import gzip
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.corpus.findings import ReadOptions
from explorer.formats.corpus.rewriting import Retyping, survey
from tests.formats.corpus.made_files import MAKERS, held, ods, parquet, xlsx

WORDS = st.sampled_from(["thé", "cat", "a;b", "<b>", "R&D", 'say"so', "l'eau", "x,y", "%s", "back\\slash"])
TEXT = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
ROWS = st.lists(st.tuples(TEXT, TEXT | st.just(""), st.booleans()), max_size=5)
ENDS = [("the first one", "la première", False)], [("the last one", "la dernière", False)]


@pytest.fixture(scope="module")
def examples():
    """Draws rows, an old pair, its new text and its place, once for all the formats."""
    drawn = []

    @settings(max_examples=8)
    @given(ROWS, st.tuples(TEXT, TEXT | st.just("")), st.tuples(TEXT, TEXT), st.sampled_from([1, 2]))
    def draw(rows, old, new, place):
        drawn.append((rows, old, new, place))

    draw()
    return drawn


def surveyed(files, **options):
    return drain(survey(held(files), ReadOptions(**options)))


def keys_in(data):
    """Finds the units' ids in a file's bytes, without our readers."""
    if data.startswith(b"PAR1"):
        import pyarrow.parquet

        return pyarrow.parquet.ParquetFile(io.BytesIO(data)).read()["id"].to_pylist()
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b" ".join(map(archive.read, archive.namelist()))
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    return re.findall(r"key\d+[xy]?", data.replace(b"\0", b"").decode("latin-1"))


@pytest.mark.parametrize("kind", MAKERS)
def test_every_unit_ends_in_the_kept_file_or_in_the_rejected_one(kind, examples):
    for rows, *_ in examples:
        check_units(kind, rows)


def check_units(kind, rows):
    rows = [*ENDS[0], *rows, *ENDS[1]]
    whole = [(f"key{n}", a, b) for n, (a, b, _) in enumerate(rows)]
    bad = [n for n, row in enumerate(rows) if row[2]]
    files = MAKERS[kind](whole)
    found = surveyed(files)
    assert found.pairs == [row[1:] for row in whole]
    kept, rejected = found.kept(bad), found.rejected(bad)

    assert surveyed(dict(zip(files, kept, strict=True))).pairs == [(a, b) for a, b, out in rows if not out]
    before = keys_in(next(iter(files.values())))
    assert sorted(keys_in(kept[0]) + keys_in(rejected[0])) == sorted(before)
    assert keys_in(rejected[0]) == [f"key{n}" for n in bad if before]
    if not before:
        assert sum(data.count(b"\n") for data in (kept[0], rejected[0])) == len(rows)


@pytest.mark.parametrize("kind", MAKERS)
def test_an_edit_reads_back_and_changes_nothing_else(kind, examples):
    for _, *edit in examples:
        check_edit(kind, *edit)


def check_edit(kind, old, new, place):
    pairs = [ENDS[0][0][:2]] * place + [old, ENDS[1][0][:2]]
    files = MAKERS[kind]([(f"key{n}", *pair) for n, pair in enumerate(pairs)])
    written = surveyed(files).kept([], [Retyping(place, side, text) for side, text in enumerate(new)])
    pairs[place] = new
    assert surveyed(dict(zip(files, written, strict=True))).pairs == pairs
    assert keys_in(written[0]) == keys_in(next(iter(files.values())))


@pytest.mark.parametrize(
    "kind", ["csv", "markdown", "separated", "two files", "json lines", "tmx", "xliff", "po"]
)
def test_with_nothing_rejected_a_text_file_is_the_same_bytes(kind):
    files = MAKERS[kind]([("key0", "a tea", "un thé"), ("key1", "a cat", "un chat")])
    assert surveyed(files).kept([]) == list(files.values())


def test_an_edit_keeps_the_markup_where_it_was():
    unit = '<tu><tuv xml:lang="en"><seg>a</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    before = 'Le <bpt i="1">&lt;b></bpt>chat<ept i="1">&lt;/b></ept> a\n <hi>3</hi> ans'
    after = before.replace("chat", "chien").replace("3", "4") + " &amp; plus"
    found = surveyed({"c.tmx": f"<tmx><body>{unit.format(before)}</body></tmx>"})
    (written,) = found.kept([], [Retyping(0, 1, "Le <g1>chien</g1> a <g2>4</g2> ans & plus")])
    assert written.decode() == f"<tmx><body>{unit.format(after)}</body></tmx>"


XLIFF = '<xliff><file source-language="en" target-language="fr"><body>{}</body></file></xliff>'
COUNT, FOLDER = '<x id="n" equiv-text="{{ n }}"/>', '<ph id="d">%s</ph>'


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        (f"Ôter {COUNT} de {FOLDER}", "De <x2/>, effacer <x1/> ?", f"De {FOLDER}, effacer {COUNT} ?"),
        ("Ôter", "<g3>Ôter</g3> <x1/> <x9/>", f'<g id="b">Ôter</g> {COUNT} &lt;x9/&gt;'),
        ('Un <mrk mtype="term">chat</mrk> noir', "Un chat gris", 'Un <mrk mtype="term">chat</mrk> gris'),
        ('Un <mrk mtype="term">gros chat</mrk>', "<g3>Un gros</g3> chat", '<g id="b">Un gros</g> chat'),
        ("Un", "Un\x0bchat\x1b[2J", "Un chat [2J"),
    ],
)
def test_codes_are_written_where_the_user_put_them(before, typed, after):
    source = f'<source>Delete {COUNT} from {FOLDER} <g id="b">now</g></source>'
    old, new = (
        XLIFF.format(f"<trans-unit>{source}<target>{each}</target></trans-unit>") for each in (before, after)
    )
    assert surveyed({"c.xlf": old}).kept([], [Retyping(0, 1, typed)]) == [new.encode()]


def test_codes_without_ids_are_matched_by_their_native_code():
    sides = {"en": "<ph>{0}</ph> a <ph>{1}</ph>", "fr": "b <ph>{1}</ph>"}
    unit = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in sides.items())
    found = surveyed({"c.tmx": f"<tmx><body><tu>{unit}</tu></body></tmx>"})
    assert found.pairs == [("<x1/> a <x2/>", "b <x2/>")]
    (written,) = found.kept([], [Retyping(0, 0, "<x2/> a <x1/>"), Retyping(0, 1, "<x1/> b <x2/>")])
    assert b"<ph>{0}</ph> b <ph>{1}</ph>" in written


def test_a_unit_with_a_locked_segment_is_left_alone():
    marks = '<mrk mtype="seg" mid="1">{}</mrk><mrk mtype="seg" mid="2">{}</mrk>'.format
    text = XLIFF.format(
        f"<trans-unit><source>a b</source><seg-source>{marks('a', 'b')}</seg-source><target>{marks('a', 'c')}"
        '</target><sdl:seg-defs><sdl:seg id="1" locked="true"/><sdl:seg id="2"/></sdl:seg-defs></trans-unit>'
        '<trans-unit mq:locked="locked"><source>d</source><target>d</target></trans-unit>'
    )
    found = surveyed({"c.xlf": text})
    assert (found.pairs, found.kept([0])) == ([("b", "c")], [text.encode()])


def test_a_control_character_in_an_edit_takes_an_escape_that_po_has():
    (written,) = surveyed({"c.po": 'msgid "a"\nmsgstr "b"\n'}).kept([], [Retyping(0, 1, "c\x1bd\x00e")])
    assert written.endswith(b'msgstr "c\\033d e"\n')


def test_a_plural_entry_is_rejected_whole_and_an_edit_keeps_its_line_breaks():
    plural = '#: a.c\nmsgid "a cat"\nmsgid_plural "cats"\nmsgstr[0] "un chat"\nmsgstr[1] "chiens"\n'
    other = '\nmsgid "one\\ntwo\\n"\nmsgstr "un\\n{}\\n"\n'
    found = surveyed({"c.po": plural + other.format("trois")})
    assert found.kept([1], [Retyping(2, 1, "un deux")]) == [other.format("deux").encode()]
    assert found.rejected([1]) == [plural.encode()]


def test_an_edit_that_the_encoding_cannot_hold_is_refused():
    found = surveyed({"c.tsv": "a tea\tun thé\n".encode("cp1252")}, encoding="cp1252")
    with pytest.raises(InputError, match="“茶”, which the file's encoding, cp1252, cannot hold"):
        found.kept([], [Retyping(0, 1, "茶")])


def test_swapped_columns_are_edited_in_the_right_file():
    found = surveyed({"a": "one\n", "b": "un\n"}, columns=("2", "1"))
    assert found.kept([], [Retyping(0, 0, "une")]) == [b"one\n", b"une\n"]


def test_rows_of_a_workbook_move_up_with_all_that_they_have():
    rows = [["en", "fr", "size"], ["a cat", "faux", 1], ["a dog", "un chien", "=LEN(A3)"]]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Pairs=rows, Notes=[["keep me"]])))
    sheet = book["Pairs"]
    sheet["A3"].font, sheet["A3"].hyperlink = openpyxl.styles.Font(bold=True), "https://example.org"
    sheet["B3"].comment, sheet.row_dimensions[3].height = openpyxl.comments.Comment("sure?", "A"), 40
    book.save(data := io.BytesIO())
    (written,) = surveyed({"c.xlsx": data.getvalue()}).kept([0], [Retyping(1, 1, "=un chien")])
    book = openpyxl.load_workbook(io.BytesIO(written))
    sheet = book["Pairs"]
    assert list(sheet.values) == [("en", "fr", "size"), ("a dog", "=un chien", "=LEN(A2)")]
    assert (sheet["A2"].font.bold, sheet["A2"].hyperlink.target) == (True, "https://example.org")
    assert (sheet["B2"].data_type, sheet["B2"].comment.text, sheet.row_dimensions[2].height) == (
        "s",
        "sure?",
        40,
    )
    assert book["Notes"]["A1"].value == "keep me"


def test_one_of_several_equal_rows_is_dropped_or_edited_alone():
    found = surveyed({"c.ods": ods([("en", "fr"), *[("a b", "a b")] * 4])})
    (written,) = found.kept([0], [Retyping(2, 1, "c d")])
    assert surveyed({"c.ods": written}).pairs == [("a b", "a b"), ("a b", "c d"), ("a b", "a b")]


def test_a_language_that_a_record_lacks_is_added_to_its_lists():
    texts = [(["en", "fr"], ["a cat", "un chat"]), (["de", "en"], ["ein Hund", "a dog"])]
    records = [{"translations": {"language": codes, "translation": each}} for codes, each in texts]
    found = surveyed({"c.parquet": parquet(records)}, languages=("en", "fr"))
    assert (found.pairs[1], found.findings.awaiting) == (("a dog", ""), [1])
    (written,) = found.kept([], [Retyping(1, 1, "un chien")])
    assert surveyed({"c.parquet": written}, languages=("de", "fr")).pairs[1] == ("ein Hund", "un chien")


def test_merged_cells_shrink_and_formulas_over_other_rows_do_not_stay_wrong():
    rows = [
        ["en", "fr", "n"],
        ["a b", "c d", "group"],
        ["e f", "g h"],
        ["i j", "k l"],
        ["m n", "o p", "=COUNTA(A2:A4)"],
    ]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Pairs=rows)))
    book.active.merge_cells("C2:C4")
    book.save(data := io.BytesIO())
    (written,) = surveyed({"c.xlsx": data.getvalue()}).kept([0])
    sheet = openpyxl.load_workbook(io.BytesIO(written)).active
    assert list(sheet.values)[1:] == [
        ("e f", "g h", "group"),
        ("i j", "k l", None),
        ("m n", "o p", "=COUNTA(A2:A3)"),
    ]
    assert str(sheet.merged_cells) == "C2:C3"
