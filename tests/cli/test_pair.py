import textwrap
from xml.etree import ElementTree

import pytest

from explorer import pair
from explorer.engine.steps import drain
from explorer.formats.corpus.writing import write_pairs
from explorer.project.importing import import_corpus
from tests.benchmarks.pairing import beads_in
from tests.documents import invented, strict_f1, write_docx
from tests.shared_data import DATA, needs_data

PAIRS = invented(240)
UNTRAINED = "--method", "gale-church"  # which is quick, for tests of what is written
AWKWARD = [
    ('"Use <b> & 1 < 2," he said; twice.', '"Utilisez <b> & 1 < 2", dit-il ; deux fois.'),
    ("=SUM(A1) is a formula with a \\n in it.", "=SUM(A1) est une formule avec un \\n dedans."),
    ("English", "French"),
    *[("Yes, 50 % ||| more.", "Oui, 50\u00a0% ||| plus.")] * 2,
]


def write(folder, pairs, names=("a.en", "a.ru")):
    for side, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(f"{each[side]}\n" for each in pairs), encoding="utf-8")
    return [folder / name for name in names]


def printed(outcome):
    assert outcome.code == 0, outcome.err
    return [tuple(line.split("\t")) for line in outcome.out.splitlines()]


def test_a_word_document_is_paired_with_wrapped_text_that_has_a_preface(cli, tmp_path):
    def paragraphs(side, pairs):
        return [" ".join(each[side] for each in pairs[n : n + 4]) for n in range(0, len(pairs), 4)]

    source, target = write_docx(tmp_path / "a.en.docx", paragraphs(0, PAIRS[12:])), tmp_path / "b.ru.txt"
    target.write_text("\n\n".join(map(textwrap.fill, paragraphs(1, PAIRS))), encoding="utf-8")
    outcome = cli("pair", source, target)
    assert printed(outcome) == PAIRS[12:]
    assert f"Only in {target}: 12 sentences" in outcome.err


@pytest.mark.parametrize("suffix", ["tmx", "tsv", "csv", "xlf", "po", "tmx.gz", "txt", "jsonl", "xlsx"])
@pytest.mark.parametrize("languages", [("en", "fr-CA"), ("", "")])
def test_every_output_reads_back_as_the_pairs(cli, tmp_path, monkeypatch, suffix, languages):
    output, options = tmp_path / f"pairs.{suffix}", ["--langs", *languages, *UNTRAINED]
    if not any(languages):
        monkeypatch.setattr("explorer.project.pairing.languages_of", lambda *_: languages)
    assert printed(cli("pair", *write(tmp_path, AWKWARD), "--sentences", "--output", output, *options)) == []
    corpus = drain(import_corpus([output])).corpus
    assert list(zip(corpus.source.lines, corpus.target.lines, strict=True)) == AWKWARD
    assert not any(languages) or (corpus.source.language, corpus.target.language) == languages


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
@pytest.mark.parametrize("languages", [("en", "fr"), ("", ""), ("en", ""), ("en", "en"), ("haw", "fr")])
@pytest.mark.parametrize("first", [("English", "Français"), ("source", "target"), ("en", "fr")])
def test_a_first_pair_that_looks_like_a_header_reads_back(corpus_of, tmp_path, suffix, languages, first):
    pairs, output = [first, ("The house is small.", "La maison est petite.")], tmp_path / f"pairs.{suffix}"
    drain(write_pairs(output, corpus_of(*pairs, languages=languages, tokenized=False)))
    corpus = drain(import_corpus([output])).corpus
    assert list(zip(corpus.source.lines, corpus.target.lines, strict=True)) == pairs


@pytest.mark.parametrize("suffix", ["tmx", "xlf", "xlsx", "po"])
def test_a_control_character_leaves_the_file_well_formed(corpus_of, tmp_path, suffix):
    corpus = corpus_of(("One\vtwo\x1b.", "Um dois."), languages=("en", "pt-BR"), tokenized=False)
    drain(write_pairs(path := tmp_path / f"a.{suffix}", corpus))
    assert drain(import_corpus([path])).corpus.source.lines[0].split()[0] == "One"
    if suffix == "po":
        assert "Language: pt_BR" in path.read_text() and "\\u" not in path.read_text()
    elif suffix != "xlsx":
        ElementTree.parse(path)


def test_what_has_nothing_to_translate_is_left_out_and_counted(cli, tmp_path):
    junk = [("3.2.", "3.2"), ("apt-get install “foo”", "apt-get install «foo»"), ("1,000 %", "1 000 %")]
    paths = write(tmp_path, rows := [*PAIRS[:9], *junk, *PAIRS[9:20]])
    outcome = cli("pair", *paths, "--sentences")
    assert printed(outcome) == PAIRS[:20] and "nothing to translate: 3." in outcome.err
    assert printed(cli("pair", *paths, "--sentences", "--keep-all")) == rows


@pytest.mark.parametrize("suffix", ["tmx", "xlf", "po", "jsonl"])
def test_each_unit_records_its_document(cli, tmp_path, suffix):
    write(tmp_path, PAIRS[:2], ("en/one.txt", "ru/one.txt"))
    write(tmp_path, PAIRS[2:4], ("en/two.txt", "ru/two.txt"))
    cli("pair", tmp_path / "en", tmp_path / "ru", *UNTRAINED, "--output", path := tmp_path / f"a.{suffix}")
    text = path.read_text(encoding="utf-8")
    assert text.index("one.txt") < text.index(PAIRS[1][0]) < text.index("two.txt") < text.index(PAIRS[3][0])
    assert len(drain(import_corpus([path])).corpus) == 4 and str(tmp_path) not in text


@pytest.mark.parametrize(
    ("language", "english", "translation"),
    [
        ("de", "The fee is due under contract.", "Die Gebühr ist fällig gem. Vertrag."),
        ("nl", "The room costs 80 euros with VAT.", "De kamer kost 80 euro incl. BTW."),
        ("pl", "The shop is near Krakow.", "Sklep jest w woj. Małopolskim."),
        ("sv", "The trip costs 90 crowns without VAT.", "Resan kostar 90 kronor exkl. MOMS."),
    ],
)
def test_an_abbreviation_that_no_list_has_stays_in_its_pair(tmp_path, language, english, translation):
    last = {"de": "Er kam spät.", "nl": "Hij kwam laat.", "pl": "On się spóźnił.", "sv": "Han kom sent."}[
        language
    ]
    paths = write(tmp_path, [(f"{english} He came late.", f"{translation} {last}")], ("a.txt", "b.txt"))
    assert [each.target for each in pair(*paths, languages=("en", language))] == [translation, last]


def test_repeated_lines_do_not_make_translations_seem_unrelated(tmp_path):
    rows = [row for each in PAIRS[:120] for row in (each, *[("Yes.", "Да.")] * 6)]
    assert [each[:2] for each in pair(*write(tmp_path, rows), sentences=True)] == rows


def test_languages_are_found_from_the_text(cli, tmp_path):
    pairs = [
        ("Wir kaufen z. B. Brot und Käse. Dann gehen wir heim.", "We buy bread and cheese. Then we go home.")
    ]
    outcome = cli("pair", *write(tmp_path, pairs, ("one", "other")), "--output", tmp_path / "pairs.tmx")
    corpus = drain(import_corpus([tmp_path / "pairs.tmx"])).corpus
    assert (corpus.source.language, corpus.target.language) == ("de", "en") and "German" in outcome.err
    assert corpus.source.lines == ["Wir kaufen z. B. Brot und Käse.", "Dann gehen wir heim."]


def test_beads_number_every_line_once_even_an_empty_one(cli, tmp_path):
    source, target = write(tmp_path, [])
    source.write_text("\nIn 1956 we left Zurich;\nwe reached Lhasa in 1957.\n\nThe end.\n")
    target.write_text("En 1956 nous quittons Zurich et arrivons a Lhasa en 1957.\nLa fin.\n\n")
    printed(cli("pair", source, target, "--sentences", "--beads", tmp_path / "beads"))
    assert (tmp_path / "beads").read_text() == "0\t\n1,2\t0\n3\t\n4\t1\n\t2\n"


def test_unrelated_documents_are_refused_and_nothing_is_written(cli, tmp_path):
    paths = write(tmp_path, [(one[0], other[1]) for one, other in zip(PAIRS[:60], PAIRS[60:], strict=False)])
    outcome = cli("pair", *paths, "--output", tmp_path / "pairs.tmx")
    assert outcome.code == 1 and "do not seem to be translations" in outcome.err
    assert not (tmp_path / "pairs.tmx").exists()
    assert printed(cli("pair", *paths, "--anyway"))


def test_folders_give_the_pairs_of_their_good_documents_and_name_the_rest(cli, tmp_path):
    write(tmp_path, PAIRS[:70], ("en/a.txt", "ru/a.txt"))
    write(tmp_path, [(PAIRS[n][0], PAIRS[n + 50][1]) for n in range(140, 180)], ("en/b.txt", "ru/b.txt"))
    write(tmp_path, [("%PDF-1.4", "Text.")], ("en/c.txt", "ru/c.txt"))
    write(
        tmp_path,
        PAIRS[70:140],
        (
            "en/d_en.txt",
            "ru/d_ru.txt",
        ),
    )
    write(tmp_path, PAIRS[:3], ("en/e.txt",))
    outcome = cli("pair", tmp_path / "en", tmp_path / "ru", "--output", tmp_path / "all.tmx")
    corpus = drain(import_corpus([tmp_path / "all.tmx"])).corpus
    assert list(zip(corpus.source.lines, corpus.target.lines, strict=True)) == PAIRS[:140]
    assert (corpus.source.language, corpus.target.language) == ("en", "ru")
    for words in (
        "b.txt do not seem to be",
        "c.txt: is a damaged PDF",
        "e.txt: is not a document with one partner",
    ):
        assert words in outcome.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.en", "a.en"], "named twice"),
        (["a.en", "a.ru", "--output", "a.ru"], "would be overwritten"),
        (["a.en", "a.ru", "--output", "pairs.pdf"], "suffix must name a format"),
        (["a.en", "."], "two documents, or two folders"),
        (["a.en", "missing.txt"], "cannot be read"),
        (["a.en", "empty.txt"], "has no text"),
        (["a.en", "a.ru", "--without", "magic"], "not a refinement"),
    ],
)
def test_slips_are_named(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, PAIRS[:3])
    (tmp_path / "empty.txt").write_text("\n \n")
    outcome = cli("pair", *arguments)
    assert outcome.code == 1 and cause in outcome.err


def test_files_of_unequal_length_are_offered_pairing(cli, tmp_path):
    source, target = write(tmp_path, PAIRS[:40])
    write(tmp_path, PAIRS[1:40], ["a.en"])
    assert "`pair`" in cli("align", source, target).err
    assert printed(cli("pair", source, target, "--sentences")) == PAIRS[1:40]


def test_a_slip_is_reported_before_the_encoder_is_fetched(cli, tmp_path, monkeypatch):
    monkeypatch.delattr("explorer.project.alignment.encoder.download_encoder")
    paths = write(tmp_path, PAIRS[:30])
    assert "not a refinement" in cli("pair", *paths, "--encoder", "--without", "x").err
    (tmp_path / "c.docx").write_bytes(b"PK\3\4 cut short")
    assert "c.docx" in cli("pair", paths[0], tmp_path / "c.docx", "--encoder").err


def test_an_encoder_can_be_added(cli, tmp_path):
    pytest.importorskip("tokenizers")
    from tests.tiny_encoder import write_tiny_encoder

    write_tiny_encoder(tmp_path / "encoder")
    paths = write(tmp_path, PAIRS[:30])
    assert printed(cli("pair", *paths, "--encoder-model", tmp_path / "encoder")) == PAIRS[:30]


@needs_data
def test_a_real_article_is_paired_well(cli, tmp_path):
    folder, beads = DATA / "sentence-alignment", tmp_path / "beads"
    printed(cli("pair", folder / "dev.de", folder / "dev.fr", "--sentences", "--beads", beads))
    found, gold = (beads_in(path.read_text().splitlines()) for path in (beads, folder / "dev.beads"))
    assert strict_f1(found, gold) > 0.88
