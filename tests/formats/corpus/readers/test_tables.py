import pytest

from explorer.engine.errors import InputError
from explorer.formats.table import csv_lines

PAIRS = [("Yes, the house.", "Oui, la maison."), ("A tree", "Un arbre"), ("=SUM(A1) <s>", "a & b")]


def table(pattern, pairs=PAIRS):
    return "".join(pattern.format(*pair, n=n) + "\n" for n, pair in enumerate(pairs, 1))


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        (table("{}\t{}"), ("", "")),
        (table("{} \t {}\t\t"), ("", "")),
        (table("{};{}"), ("", "")),
        (table("{} | {}"), ("", "")),
        (table('"{}","{}"'), ("", "")),
        (table('"{}", "{}"'), ("", "")),
        (table('"{}"\t"{}"'), ("", "")),
        (table("{n}\t{}\t{}\t0.{n}"), ("", "")),
        (table("{n}\teng\t{}\t{n}0\tfra\t{}"), ("en", "fr")),
        ("My sentences\n\n" + table("{}\t{}"), ("", "")),
        ("My sentences;\n;\n" + table("{};{}"), ("", "")),
        (table("{}\t{}\tchecked"), ("", "")),
        ("en\tfr\n" + table("{}\t{}"), ("en", "fr")),
        ("sep=;\nEN-us;fr_FR\n" + table("{};{}"), ("en-US", "fr-FR")),
        ("Sentences for May;\n;\nEnglish;French\n" + table("{};{}\n;"), ("en", "fr")),
        ("Anglais;Français;Notes\n" + table("{};{};checked by {n} people"), ("en", "fr")),
        ("id,English text,text_fr\n" + table('{n},"{}","{}"'), ("en", "fr")),
        ("Target (French)\tSource (English)\n" + table("{1}\t{0}"), ("en", "fr")),
        ("translation\tcomment\ttext\n" + table("{1}\tnote number {n}\t{0}"), ("", "")),
        ("Exported by;Ann Lee\nDate;2024-01-02\n\nen;fr\n" + table("{};{}"), ("en", "fr")),
        ("My sentences;May\nid;English;French\n" + table("{n};{};{}"), ("en", "fr")),
        ("Source\tTarget\nEnglish\tFrench\n" + table("{}\t{}"), ("en", "fr")),
        ("#separator:tab\n#html:false\n" + table("{}\t{}"), ("", "")),
        ("Column1;Column2\n" + table("{};{}"), ("", "")),
        (",0,1\n" + table('{n},"{}","{}"'), ("", "")),
        ("source_lang;target_lang;source_text;target_text\n" + table("en;fr;{};{}"), ("en", "fr")),
        (table("{}\ten\t{}\tfr"), ("en", "fr")),
        ("row\tfirst\tsecond\n" + table("{n}\t{}\t{}"), ("", "")),
    ],
)
def test_tables_as_people_save_them(read, text, languages):
    pairs = read({"table.txt": text})
    assert (pairs, pairs.findings.languages) == (PAIRS, languages)


@pytest.mark.parametrize(
    "first",
    [
        *[
            ("English", "Anglais"),
            ("French", "Français"),
            ("source", "source"),
            ("Translation", "Traduction"),
        ],
        *[
            ("Go.", "Va !"),
            ("no", "non"),
            ("to", "zu"),
            ("is", "est"),
            ("text", "texte"),
            ("target", "cible"),
        ],
        *[("it", "le"), ("word", "mot"), ("original", "original"), ("language", "langue")],
    ],
)
def test_a_first_pair_is_not_taken_for_a_header(read, first):
    pairs = [first, ("house", "maison"), ("tree", "arbre")]
    assert read({"words.tsv": table("{}\t{}", pairs)}) == pairs
    assert read({"words.tsv": table("{}\t{}", pairs[::-1])}) == pairs[::-1]


def test_a_repeat_of_the_header_does_not_hide_the_rows_above_it(read):
    assert read({"a.tsv": ("English\tFrench\n" + table("{}\t{}")) * 2}) == PAIRS * 2


def test_numbers_are_a_side_only_if_chosen(read):
    files = {"a.tsv": "1\tun\n2\tdeux\n3\ttrois\n"}
    with pytest.raises(InputError, match=r"column 1 holds only numbers.*--columns 1 2"):
        read(files)
    assert read(files, columns=("1", "2"))[2] == ("3", "trois")


@pytest.mark.parametrize("first", [("in", "en"), ("my", "mon"), ("the", "la"), ("is", "est")])
def test_nor_is_a_pair_of_short_words_above_sentences(read, first):
    assert read({"a.tsv": table("{}\t{}", [first, *PAIRS])}) == [first, *PAIRS]


def test_rare_codes_above_sentences_are_a_header_and_that_is_noted(read):
    pairs = read({"a.tsv": "eu\tgl\n" + table("{}\t{}")})
    assert (pairs, [tally.places for tally in pairs.findings.left_out.values()]) == (PAIRS, [[1]])


def test_headings_that_only_the_user_knows(read):
    files = {"a.tsv": "ceb\thaw\n" + table("{1}\t{0}")}
    assert read(files, languages=("haw", "ceb")) == read(files, columns=("haw", "ceb")) == PAIRS


def test_our_own_csv_is_read_back(read):
    assert read({"a.csv": "\n".join(csv_lines([("en", "fr"), *PAIRS]))}) == PAIRS


def test_the_user_may_say_whether_there_is_a_header(read):
    assert read({"a.tsv": "en\tfr\na\tb\n"}, header=False) == [("en", "fr"), ("a", "b")]
    assert read({"a.tsv": "left\tright\na\tb\n"}, header=True) == [("a", "b")]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Hello."', '"Bonjour."'), ("A tree", "Un arbre")],
        [('"Stop," he said.', "« Stop », dit-il."), ('Say "yes"', 'Dis "oui"')],
        [('"It begins', "Ça commence"), ('and ends."', "et finit.")],
        [('" a "', '" b "')],
    ],
)
def test_quotation_marks_in_plain_tsv_are_text(read, pairs):
    assert read({"a.tsv": table("{}\t{}", pairs)}) == pairs


def test_a_spreadsheet_quotes_cells_with_quotation_marks_and_line_breaks(read):
    expected = [('Say "yes"', "Dis oui"), ("Two lines", "Deux lignes")]
    for mark in "\t,;":
        text = f'"Say ""yes"""{mark}Dis oui\r\n"Two\nlines"{mark}Deux lignes\r\n'
        assert read({"a.csv": text}) == expected


def test_plain_tsv_keeps_half_pairs_and_empty_rows_in_their_lines(read):
    assert read({"a.tsv": "\tb\n\n\t\na\t\nc\td\n\n"}) == [
        ("", "b"),
        ("", ""),
        ("", ""),
        ("a", ""),
        ("c", "d"),
    ]


def test_what_is_left_out_of_a_table_is_noted(read):
    left_out = read({"a.csv": "Title\nen,fr\n,\na,b\n\nc,d\n"}).findings.left_out
    assert {why: tally.places for why, tally in left_out.items()} == {
        "Title lines above the table": [1],
        "Empty rows": [3, 5],
    }


def test_languages_choose_among_columns(read):
    files = {"a.csv": "en;de;fr\nhouse;Haus;maison\n"}
    assert read(files, languages=("fr", "en")) == read(files, columns=("FR", "1")) == [("maison", "house")]
    with pytest.raises(InputError, match=r"not clear which.*2 “de”.*--langs"):
        read(files)
    with pytest.raises(InputError, match="has no Spanish"):
        read(files, languages=("en", "es"))
    with pytest.raises(InputError, match="has no column “4”"):
        read(files, columns=("1", "4"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\nc d\ne\tf\n", "line 2: has no tab"),
        ("c d\na\tb\ne\tf\n", "line 1: has no tab"),
        ("a\tb\nc\td\ne\tf\tg\n", "line 3: has 3 columns where the table has 2"),
        ("en,fr\na,b\nyes, sir,oui\n", "line 3: .*needs quotation marks"),
        ('en,fr\na,b\nc,d\n"open,b\nc,d\n', "line 4: a cell that begins with"),
        pytest.param("a," * 30_000, "line 1: has more than the limit", id="wide"),
        ('[{"en": "a", "fr": "b"},\n{"en": "c", "fr": "d"}]\n', "is JSON"),
        ("one\ttwo\tthree\nfour\tfive\tsix\n", "not clear which.*--columns"),
    ],
)
def test_malformed_tables_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read({"a.txt": text})


@pytest.mark.parametrize(
    "text",
    [
        "| Ours | Theirs |\n|---|---|\n| a \\| b | c |\n| d | e |\n",
        "# Title\n\nWords, words.\n\nOurs | Theirs\n:-- | --:\na \\| b | c\nd | e\n\nMore words.\n",
        "|||\n|-|-|\n|a \\| b|c|\n\n## Next\n\n|||\n|-|-|\n|d|e|\n",
        "| **fr** | **en** |\n|---+---|\n| c | a \\| b |\n| e | d |\n",
    ],
)
def test_markdown(read, text):
    assert read({"a.md": text}, languages=("en", "fr")) == [("a | b", "c"), ("d", "e")]


def test_markdown_tables_with_different_headings_are_not_joined(read):
    with pytest.raises(InputError, match="line 5: begins a table with other headings"):
        read({"a.md": "|en|fr|\n|-|-|\n|a|b|\n\n|fr|en|\n|-|-|\n|d|c|\n"})


def test_names_of_languages_are_a_pair_under_a_header_that_names_the_languages(read):
    assert read({"a.tsv": "en\tfr\nEnglish\tFrançais\na b\tc d\n"}) == [
        ("English", "Français"),
        ("a b", "c d"),
    ]
