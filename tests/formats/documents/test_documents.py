import gzip
import textwrap
import zipfile

import pypdfium2
import pytest
from docx import Document
from PIL import Image

from explorer.engine.errors import InputError
from explorer.engine.sentences.prose import Break
from explorer.engine.steps import drain
from explorer.formats.documents import reading
from explorer.formats.documents.folders import documents_in
from tests.documents import run, write_docx, write_pdf

LONG = (
    "The café on the corner opens at seven, and by eight its well-known terrace is full of people. "
    "Nobody hurries. The owner, who came from Lyon as a girl, says that this is the whole secret of it."
)
TEXT = ["Opening hours", LONG, "Milk & tea", "Coffee", "Day", "Monday", "Closed in August."]
WRAPPED = textwrap.fill(LONG, 40, break_on_hyphens=False)
MARKDOWN = f"""---
title: Hidden
---
# Opening *hours*

{WRAPPED.replace("people.", "people.[^1]").replace("owner", "[owner](a.html)")}

- [x] Milk &amp; tea
- Coffee ![a cup](cup.png)

```
print("not a sentence")
```

| Day |
|---|
| Monday |

[^1]: Closed in August.
"""
HTML = f"""<!DOCTYPE html><title>Hidden</title><style>p {{}}</style>
<h1>Opening <i>hours</i><a href="#o">¶</a></h1>
<p>{LONG.replace("people.", 'people.<sup><a href="#n">1</a></sup>').replace(" is ", "<br>is <del>not </del>")}
<script>var a = "<p>no";</script><!-- no --><ul><li>Milk &amp; tea<li>Cof<b>fee</b><li hidden>No</ul>
<table><tr><th>Day<tr><td>Monday</table><p id=n>Closed in
   August. <a href="#back">↩</a>"""


def read_document(path, **options):
    return drain(reading.read_document(path, **options))


def texts(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [paragraph.text for paragraph in read_document(path, **options)]


@pytest.mark.parametrize(("name", "content"), [("a.md", MARKDOWN), ("a.HTM", HTML), ("page", HTML)])
def test_markup_gives_the_text_that_a_reader_sees(tmp_path, name, content):
    assert texts(tmp_path / name, content) == TEXT
    kinds = [paragraph.kind for paragraph in read_document(tmp_path / name)]
    assert kinds[:6] == [Break.HEADING, Break.PARAGRAPH, *[Break.ITEM] * 4]


def test_word_gives_its_text_with_changes_accepted_and_notes_last(tmp_path):
    before, after = LONG.split(" Nobody hurries.")
    changes = (
        f"<w:p>{run(before)}<w:r><w:footnoteReference w:id='1'/></w:r>"
        f"<w:del><w:r><w:delText> All hurry.</w:delText></w:r></w:del>"
        f"<w:ins>{run(' Nobody hurries.')}</w:ins>"
        f"<w:moveFrom>{run(' Moved.')}</w:moveFrom><w:moveTo>{run(after)}</w:moveTo></w:p>"
    )
    heading = f"<w:p><w:pPr><w:pStyle w:val='Heading1'/></w:pPr>{run('Opening ho')}{run('urs')}</w:p>"
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("Day", "Monday"))
    paragraphs = [heading, changes, "", "Milk & tea", "Coffee", f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"]
    path = write_docx(tmp_path / "a.docx", paragraphs, ["Closed in August."])
    assert texts(path) == TEXT
    assert read_document(path)[0].kind is Break.HEADING


def test_word_gives_fields_and_text_boxes_once_and_no_hidden_text(tmp_path):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    choice = (
        "<mc:AlternateContent xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006'>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    )
    paragraphs = [
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('See ')}</w:p>",
        f"<w:p><w:hyperlink>{run('figure')}</w:hyperlink><w:r><w:tab/>{choice}</w:r><w:fldSimple>{run('3')}"
        "</w:fldSimple><w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>No</w:t>"
        "</w:r><w:r><w:t>.</w:t><w:br/><w:t>New line</w:t></w:r></w:p>",
    ]
    assert texts(write_docx(tmp_path / "a.docx", paragraphs)) == ["See figure 3.", "New line", "In a box."]


def test_a_document_from_words_own_template_is_read(tmp_path):
    document = Document()
    document.add_heading("Tea", 2)
    document.add_paragraph("It is ").add_run("hot.").bold = True
    document.sections[0].header.paragraphs[0].text = "Page header"
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == [("Tea", Break.HEADING), ("It is hot.", Break.PARAGRAPH)]


@pytest.mark.parametrize("width", [32, 60, 72, 80, 120, 1000])
@pytest.mark.parametrize("between", ["\n\n", "\n   "])
def test_hard_wrapped_lines_are_joined(tmp_path, width, between):
    paragraphs = ["Opening hours", LONG, LONG, LONG]
    assert texts(tmp_path / "a.txt", between.join(textwrap.fill(p, width) for p in paragraphs)) == paragraphs


def test_lines_that_were_not_wrapped_stay_apart(tmp_path):
    lines = ["The weather in the north of the country", "It rained all day in the hills above the town."]
    lines += ["Nobody went out before the evening came.", "Then the sun came out for half an hour."]
    assert texts(tmp_path / "a.txt", "\n".join([*lines, "* * *", "- one", "- two"])) == [*lines, "one", "two"]


def test_wrapping_is_undone_within_words_and_in_chinese(tmp_path):
    text = "We sent the translation and then an-\nother copy of the very same trans-\nlation, and another."
    assert texts(tmp_path / "a.txt", text) == [text.replace("-\n", "")]
    chinese = "今天天气很好，我们一起去公园散步，然后回家吃饭。" * 4
    assert texts(tmp_path / "b.txt", textwrap.fill(chinese, 20)) == [chinese]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_line_ends_and_compression_change_nothing(tmp_path, encoding):
    for name, content in (("a.md", MARKDOWN), ("a.html", HTML.replace("↩", "&uarr;"))):
        data = content.replace("\n", "\r\n").encode(encoding)
        assert texts(tmp_path / name, data) == texts(tmp_path / f"{name}.gz", gzip.compress(data)) == TEXT


def test_text_within_thousands_of_unclosed_tags_is_read(tmp_path):
    assert len(texts(tmp_path / "a.html", "<div><font>Hello." * 5000)) == 5000


def test_by_line_every_line_keeps_its_place(tmp_path):
    assert texts(tmp_path / "a.md", "# a\tb\n\n<p>\n***\n", by_line=True) == ["# a b", "", "", "***"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "damaged PDF"),
        (b"{\\rtf1", "Rich Text"),
        (b"\xd0\xcf\x11\xe0", "old Word file"),
        (b"PK\3\4cut short", "damaged"),
        (b'<?xml version="1.0"?><tmx>', "both sides"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        texts(tmp_path / "a.docx", content)


def test_damaged_and_huge_documents_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is damaged"):
        texts(write_docx(tmp_path / "a.docx", ["<w:p>"]))
    zipfile.ZipFile(tmp_path / "b.docx", "w").close()
    with pytest.raises(InputError, match="not a Word document"):
        texts(tmp_path / "b.docx")
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 1000)
    for path, content in (
        (write_docx(tmp_path / "c.docx", [LONG] * 9), None),
        (tmp_path / "c.txt", LONG * 9),
    ):
        with pytest.raises(InputError, match="limit"):
            texts(path, content)


def test_folders_are_matched_by_name_whatever_the_format_and_language(tmp_path):
    pairs = [
        ("Guide_EN.docx", "fr/guide.fr-CA.md"),
        ("a.txt", "fr/a.txt"),
        ("it.txt", "fr/it.html"),
        ("news.en", "fr/news.fr"),
        ("sub/a.txt", "fr/sub/a.txt.gz"),
    ]
    others = ["alone.txt", "logo.png", "fr/logo.png"]
    for name in [*sum(pairs, ()), *others, "~$Guide_EN.docx", ".git/a.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found, left = documents_in(tmp_path, tmp_path / "fr")
    assert found == [(tmp_path / one, tmp_path / other) for one, other in pairs]
    assert [line.partition(": is not")[0] for line in left] == [f"Left out. {tmp_path / n}" for n in others]


UP, DOWN = (f'<w:vertAlign w:val="{each}script"/>' for each in ("super", "sub"))
STYLES = (
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>'
    '<w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/><w:basedOn w:val="Verzeichnis1"/></w:style>'
    f'<w:style w:styleId="Hoch"><w:rPr>{UP}</w:rPr></w:style>'
)


def math(**parts):
    return "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("3 ") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run(" 1"), ["3 ± 1"]),
        (run("1") + run("s", UP) + run("t", UP) + run(" \uf0b3 2"), ["1st ≥ 2"]),
        (run("5 ") + """<w:fldSimple w:instr='SYMBOL 109 \\f "Symbol"'/>""" + run("g"), ["5 μg"]),
        (run("8 k") + run("W", '<w:rFonts w:ascii="Symbol"/>'), ["8 kΩ"]),
        (
            run("10") + run("-3", UP) + run(" g CO") + run("2", DOWN) + run(", 1") + run("st", UP),
            ["10⁻³ g CO₂, 1st"],
        ),
        (run("2") + run("1/3", '<w:rStyle w:val="Hoch"/>') + run(" or 2") + run("k", UP), ["2^(1/3) or 2ᵏ"]),
        (
            '<w:pPr><w:pStyle w:val="Note"/></w:pPr>' + run("No") + run("Yes", '<w:vanish w:val="0"/>'),
            ["Yes"],
        ),
        ('<w:pPr><w:pStyle w:val="Verzeichnis1"/></w:pPr>' + run("2\tStep 4\t17"), ["2 Step 4"]),
        (run("See page ") + f'<w:fldSimple w:instr="PAGEREF a">{run("7")}</w:fldSimple>', ["See page 7"]),
        (
            f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click')}</w:sdtContent></w:sdt>",
            [],
        ),
        (
            run("If ") + f"<m:oMath><m:sSup>{math(e='x', sup='2')}</m:sSup></m:oMath>" + run(" is"),
            ["If x² is"],
        ),
        (f"<m:oMath><m:f>{math(num='a+b', den='2')}</m:f><m:d>{math(e='c')}</m:d></m:oMath>", ["(a+b)/2(c)"]),
    ],
)
def test_word_gives_what_it_shows(tmp_path, content, shown):
    assert texts(write_docx(tmp_path / "a.docx", [f"<w:p>{content}</w:p>"], styles=STYLES)) == shown


def test_word_gives_the_documents_that_it_includes(tmp_path):
    packed = b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\nIns=\nide"
    inner = write_docx(tmp_path / "b.docx", ["Inside"]).read_bytes()
    for part in (("c.html", b"<p>Inside"), ("c.mht", packed), ("c.docx", inner), ("c.txt", b"Inside")):
        path = write_docx(tmp_path / "a.docx", ["A", '<w:altChunk r:id="aFChunk"/>', "B"], included=part)
        assert texts(path) == ["A", "Inside", "B"]


def test_a_comment_among_a_word_files_relationships_is_passed_over(tmp_path):
    with (
        zipfile.ZipFile(write_docx(tmp_path / "a.docx", ["Tea"])) as usual,
        zipfile.ZipFile(tmp_path / "b.docx", "w") as commented,
    ):
        for name in usual.namelist():
            commented.writestr(name, usual.read(name).replace(b"<Relationship ", b"<!-- a --><Relationship "))
    assert texts(tmp_path / "b.docx") == ["Tea"]


def test_a_strict_word_file_is_read(tmp_path):
    with (
        zipfile.ZipFile(write_docx(tmp_path / "a.docx", ["Tea"])) as usual,
        zipfile.ZipFile(tmp_path / "b.docx", "w") as strict,
    ):
        for name in usual.namelist():
            xml = usual.read(name).replace(b"schemas.openxmlformats.org/w", b"purl.oclc.org/ooxml/w")
            strict.writestr(name, xml.replace(b"schemas.openxmlformats.org/o", b"purl.oclc.org/ooxml/o"))
    assert texts(tmp_path / "b.docx") == ["Tea"]


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        (
            "a.html",
            "<p>A<pre>make install\ncd ..</pre><pre>Words, as they\nwere typed.</pre>",
            ["A", "Words, as they", "were typed."],
        ),
        (
            "a.html",
            "<p>10<sup>−9</sup> m of H<sub>2</sub>O, 1<sup>er</sup> X<sup>®</sup>",
            ["10⁻⁹ m of H₂O, 1er X®"],
        ),
        (
            "a.html",
            "<p>So <math><semantics><mrow><msup> <mi>x</mi> <mn>2</mn></msup><mo>=</mo><mfrac><mn>1</mn>"
            "<mi>y</mi></mfrac></mrow><annotation>x^2</annotation></semantics></math>"
            "<b class=katex-html>x2</b> holds.",
            ["So x²=1/y holds."],
        ),
        (
            "a.html",
            "<title>No</title><p>A <title> or a <style> tag.<p>B",
            ["A <title> or a <style> tag.", "B"],
        ),
        (
            "a.md",
            "<script> runs *it*.\n\nA <table> is `<pre>`, <b>bold</b>.",
            ["<script> runs it.", "A <table> is <pre>, bold."],
        ),
        ("a.md", "Open <title>, close `</title>`.\n\nB", ["Open <title>, close </title>.", "B"]),
    ],
)
def test_a_page_gives_what_it_shows(tmp_path, name, content, shown):
    assert texts(tmp_path / name, content) == shown


def test_a_list_of_short_strings_is_not_taken_for_wrapped_text(tmp_path):
    verbs, things = (
        ("cannot open", "failed to remove", "show", "do not ever follow"),
        ("file", "symbolic link"),
    )
    lines = [f"{verb} the {thing} number {n}" for n in range(50) for verb in verbs for thing in things]
    assert texts(tmp_path / "a.txt", "\n".join(lines)) == lines


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    items = "".join(
        f'<item id="{x}" href="text/{x}%201.xhtml" media-type="application/xhtml+xml"/>' for x in "ab"
    )
    with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="o/p.opf"/></container>')
        book.writestr(
            "o/p.opf", f'<package>{items}<spine><itemref idref="b"/><itemref idref="a"/></spine></package>'
        )
        book.writestr(
            "o/text/a 1.xhtml", '<html><title/><p>Second <i epub:type="pagebreak">7</i>part</p></html>'
        )
        book.writestr(
            "o/text/b 1.xhtml",
            '<html><script src="a"/><p>First<a href="n.xhtml#1"><sup>1</sup></a></p></html>',
        )
    assert texts(path) == ["First", "Second part"]
    with zipfile.ZipFile(path, "a") as book:
        book.writestr("META-INF/encryption.xml", '<e><CipherReference URI="o/text/a%201.xhtml"/></e>')
    with pytest.raises(InputError, match="DRM"):
        texts(path)


@pytest.mark.parametrize(("name", "head", "comma"), [("a.srt", "", ","), ("a.txt", "WEBVTT\n\n", ".")])
def test_subtitles_are_joined_into_sentences(tmp_path, name, head, comma):
    cues = ["<i>We went</i> to\nthe house of", "Tom &amp; Ann...", "...by bus.", "- Why?\n- To eat.", "EXIT"]
    timed = (
        f"{n + 1}\n00:00:0{n}{comma}000 --> 00:00:0{n}{comma}900\n{cue}\n\n" for n, cue in enumerate(cues)
    )
    shown = ["We went to the house of Tom & Ann by bus.", "Why?", "To eat.", "EXIT"]
    assert texts(tmp_path / name, head + "".join(timed)) == shown


@pytest.mark.parametrize(
    ("cues", "shown"),
    [
        (
            ["<v Ann>Good<00:00.500><c> day.</c>\n\nNOTE ask\n\nsecond", "Is a < b > c?"],
            ["Good day.", "Is a < b > c?"],
        ),
        (["so now we", "so now we\nlook at", "look at\ntrees"], ["so now we look at trees"]),
        (
            ["[knocking] Yes?", "♪ Hum ♪", "TOM: Me. - Who?"],
            ["[knocking]", "Yes?", "♪ Hum ♪", "TOM: Me.", "Who?"],
        ),
        (["\u202bשלום.\u202c", "<ruby>本<rt>ほん</rt></ruby>。"], ["שלום.", "本。"]),
    ],
)
def test_subtitles_give_what_is_said_once(tmp_path, cues, shown):
    timed = (f"00:0{n}.000 --> 00:0{n + 1}.000 align:start\n{cue}\n\n" for n, cue in enumerate(cues))
    assert texts(tmp_path / "a.vtt", "WEBVTT\n\n" + "".join(timed)) == shown


def test_a_page_may_raise_text_and_choose_signs_by_style(tmp_path):
    page = '<p>10<span style="vertical-align: super">6</span> in 5 <font face="Symbol">m</font>l</p>'
    assert texts(tmp_path / "a.html", page) == ["10⁶ in 5 μl"]


def lines_at(x, y, lines, *type_):
    return [(x, y - 12 * n, line, *type_) for n, line in enumerate(lines)]


def test_a_pdf_gives_paragraphs_across_columns_and_pages_without_their_margins(tmp_path):
    wrapped = textwrap.wrap(LONG, 42, break_on_hyphens=False)
    pages = [
        [
            (50, 700, "Opening hours", 16, 1),
            *lines_at(50, 670, wrapped[:2]),
            *lines_at(320, 700, wrapped[2:4]),
        ],
        [
            *lines_at(50, 700, wrapped[4:]),
            *lines_at(50, 650, ["$ ls -l", "total 0"], 10, 2),
            (50, 600, "Day"),
            (200, 600, "Monday"),
        ],
        [
            (50, 700, "Take 10"),
            (86, 704, "6", 7),
            (93, 700, "cells."),
            (116, 704, "1", 7),
            (50, 80, "1 Or fewer.", 8),
        ],
        lines_at(50, 700, ["• Milk and tea", "• Coffee", "Prices . . . . . . 4"]),
    ]
    for n, page in enumerate(pages, 1):
        page[:] = [
            (50, 770, "A guide to the town"),
            (400, 770, "Cafés" if n < 3 else "Shops"),
            *page,
            (300, 30, f"{n}"),
        ]
    shown = [
        "Opening hours",
        LONG,
        "Day",
        "Monday",
        "Take 10⁶ cells.",
        "Milk and tea",
        "Coffee",
        "Prices",
        "Or fewer.",
    ]
    assert texts(path := write_pdf(tmp_path / "a.pdf", pages)) == shown
    assert read_document(path)[0].kind is Break.HEADING


def test_a_scanned_pdf_is_named_as_such(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="as a scan is"):
        texts(tmp_path / "a.pdf")


def test_a_scanned_page_among_others_is_named(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "scan.pdf")
    both = pypdfium2.PdfDocument(write_pdf(tmp_path / "a.pdf", [lines_at(50, 700, ["It is open."])]))
    both.import_pages(pypdfium2.PdfDocument(tmp_path / "scan.pdf"))
    both.save(tmp_path / "both.pdf")
    assert texts(tmp_path / "both.pdf", left_out=(left_out := [])) == ["It is open."]
    assert len(left_out) == 1 and left_out[0].endswith("hold text: 2.")


def test_a_term_in_bold_is_set_apart_from_its_definition(tmp_path):
    page = [(50, 700, "lid", 10, 1), (66, 700, "The part on top.")]
    assert texts(write_pdf(tmp_path / "a.pdf", [page])) == ["lid", "The part on top."]


def test_a_pdf_keeps_a_power_that_looks_like_a_notes_mark_and_sentences_that_look_alike(tmp_path):
    pages = [lines_at(50, 700, [f"Room {n} is on floor {m}." for m in (1, 2)]) for n in range(3)]
    pages[0] += [(50, 600, "It has 9 m"), (95, 604, "2", 7), (50, 80, "2 A note.", 8)]
    text = " ".join(texts(write_pdf(tmp_path / "a.pdf", pages)))
    assert text.count("Room") == 6 and "9 m²" in text


def test_a_table_with_a_caption_can_be_read_after_the_text(tmp_path):
    table = [(50, 650, "Day"), (200, 650, "Monday"), (100, 620, "Table 1: Hours")]
    path = write_pdf(tmp_path / "a.pdf", [[(50, 700, "Am 3. Mai."), *table, (50, 580, "The end.")]])
    assert texts(path, floats_last=True) == ["Am 3. Mai.", "The end.", "Day", "Monday", "Table 1: Hours"]
    assert texts(path)[-1] == "The end."
