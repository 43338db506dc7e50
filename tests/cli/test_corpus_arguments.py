"""The same pairs give the same links, however they were saved."""

import gzip

PAIRS = [
    ("the house", "la maison"),
    ("the  summer", "l' été"),
    ("a\u00a0b house", "une\u2028belle maison"),
] * 3


def lines(pattern):
    return "".join(pattern.format(*pair, n=n) + "\n" for n, pair in enumerate(PAIRS))


FORMS = [
    (lines("{}\t{}\r").encode("utf-16"), []),
    (gzip.compress(("Title;;\n;;\nid;English;French\n" + lines("{n};{};{}")).encode("utf-8-sig")), []),
    (("fr,de,en\n" + lines("{1},Haus,{0}")).encode(), ["--langs", "en", "fr"]),
    (lines("{1} ||| {0}").replace("é", "e\u0301").encode(), ["--columns", "2", "1"]),
    (("left\tright\n" + lines("{}\t{}")).encode("utf-16-be"), ["--header", "--encoding", "utf-16-be"]),
]


def test_every_form_gives_the_same_links(cli, tmp_path):
    (tmp_path / "clean").write_bytes(lines("{} ||| {}").encode())
    expected = cli("align", tmp_path / "clean").out
    assert expected.count("\n") == len(PAIRS) and "0-0" in expected
    for content, options in FORMS:
        (tmp_path / "saved").write_bytes(content)
        assert cli("align", tmp_path / "saved", *options).out == expected, content


def test_lines_of_output_match_lines_of_input(cli, tmp_path):
    (tmp_path / "a.txt").write_text("a b ||| x y\n\n ||| x\na ||| x\nb ||| y\n")
    outcome = cli("align", tmp_path / "a.txt")
    assert [bool(line) for line in outcome.out.splitlines()] == [True, False, False, True, True]
    assert "empty side: 2 (pairs 2, 3)" in outcome.err


def test_a_table_without_a_header_keeps_its_empty_rows(cli, tmp_path):
    (tmp_path / "a.tsv").write_text("a b\tx y\n\n\tx\na\tx\nb\ty\n")
    outcome = cli("align", tmp_path / "a.tsv")
    assert [bool(line) for line in outcome.out.splitlines()] == [True, False, False, True, True]
    assert "empty side: 2 (pairs 2, 3)" in outcome.err


def test_a_sample(cli, tmp_path):
    (tmp_path / "a").write_bytes(lines("{} ||| {}").encode())
    outcome = cli("align", tmp_path / "a", "--sample", 4)
    assert outcome.out.count("\n") == 4 and "4 of 9 pairs" in outcome.err


def test_text_that_seems_to_need_the_other_tokenising_is_pointed_out(cli, tmp_path):
    raw, tokens = tmp_path / "raw", tmp_path / "tokens"
    raw.write_text("Yes, sir. ||| Oui, monsieur.\n")
    tokens.write_text("Yes , sir . ||| Oui , monsieur .\n")
    assert cli("align", raw).err == cli("align", raw, "--tokenize").err == cli("align", tokens).err == ""
    assert "takes and gives tokens" in cli("train", tokens, "--project", tmp_path / "a").err
    assert "--tokenized" not in cli("train", raw, "--project", tmp_path / "b").err


def test_a_saved_model_is_not_a_corpus(cli, tmp_path):
    (tmp_path / "a").write_bytes(lines("{} ||| {}").encode())
    cli("align", tmp_path / "a", "--save", tmp_path / "model")
    assert "holds a saved word-alignment model, not a corpus" in cli("align", tmp_path / "model").err
