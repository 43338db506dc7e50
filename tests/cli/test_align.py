import gzip
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from explorer.formats.corpus.readers import lines as line_readers
from explorer.project import importing
from explorer.project.memory import TooLarge
from tests.engine.alignment.conventions import particle_pairs
from tests.engine.alignment.reference import HOUSES, TEXTBOOK

ROOT = Path(__file__).parents[2]
KNOWN = [(f"{source.capitalize()}.", f"{target.capitalize()}.") for source, target in particle_pairs()[0]]
PAIRS = [(f"name{n} {s}", f"name{n} {t}" * (n % 50 != 49)) for n, (s, t) in enumerate(KNOWN)]
FILES = "tokens", "offsets", "probabilities", "scores", "table"


def write(path, pairs):
    path.write_text("".join(f"{source} ||| {target}\n" for source, target in pairs), encoding="utf-8")
    return path


@pytest.fixture
def houses(tmp_path):
    return write(tmp_path / "houses.txt", HOUSES)


@pytest.fixture
def model(cli, houses, tmp_path):
    assert cli("align", houses, "--save", tmp_path / "model").code == 0
    return tmp_path / "model"


def test_a_line_for_each_pair(cli, tmp_path):
    path = write(
        tmp_path / "corpus.txt", [*HOUSES[:2], ("alone", ""), ("The  FLOWER", "la fleur"), *HOUSES[3:]]
    )
    assert cli("align", path).out.split("\n")[:4] == ["0-0 1-1", "0-0 1-2 2-1", "", "0-0 1-1"]


@pytest.mark.parametrize(
    "options",
    [
        *(["--links", kind] for kind in ("forward", "reverse", "intersect", "union", "grow-diag-final-and")),
        ["--model", "ibm1", "--iterations", 20, "--no-null"],
        ["--model", "ibm2", "--agreement", "--smoothing"],
        ["--no-agreement", "--threads", 3, "--threshold", 0.35],
    ],
)
def test_options(cli, houses, options):
    assert cli("align", houses, *options).out.split("\n")[1] == "0-0 1-2 2-1"


def test_the_table_has_the_textbook_numbers(cli, tmp_path):
    path, table = write(tmp_path / "textbook.txt", TEXTBOOK), tmp_path / "table.tsv"
    cli("align", path, "--model", "ibm1", "--iterations", 2, "--no-null", "--table", table)
    assert table.read_text().split("\n")[:2] == ["das\tthe\t0.636364", "das\thouse\t0.181818"]


def test_raw_text_with_its_tokens_probabilities_and_scores(cli, tmp_path):
    path = write(tmp_path / "raw.txt", [(f"{a.capitalize()}!", f"{b.capitalize()} !") for a, b in HOUSES])
    files = {name: tmp_path / name for name in ("tokens", "probabilities", "scores")}
    outcome = cli(
        "align", path, "--tokenize", *(x for name, file in files.items() for x in (f"--{name}", file))
    )
    tokens, probabilities, scores = (file.read_text().splitlines() for file in files.values())
    assert tokens[0] == "The house ! ||| La maison !"
    for links, line in zip(outcome.out.splitlines(), probabilities, strict=True):
        assert links.split() == [cell for cell, p in (x.split(":") for x in line.split()) if float(p) >= 0.3]
    assert [0.3 < float(score) <= 1 for score in scores] == [True] * len(HOUSES)


def test_a_kept_model_aligns_old_and_new_text(cli, houses, model, tmp_path):
    assert cli("align", houses, "--load", model).out == cli("align", houses).out
    outcome = cli(
        "align", write(tmp_path / "new.txt", [("a blue dahlia", "une dahlia bleue")]), "--load", model
    )
    assert outcome.out == "0-0 1-2 2-1\n"
    assert "has not seen: 2 of 6" in outcome.err
    assert cli("align", write(tmp_path / "none.txt", [("a", "")]), "--load", model).out == "\n"


def test_a_kept_model_leaves_out_the_words_of_pairs_that_it_could_not_use(cli, houses, tmp_path):
    path = write(tmp_path / "more.txt", [("okonkwo", ""), *HOUSES])
    assert cli("align", path, "--save", tmp_path / "m").out == "\n" + cli("align", houses).out
    loaded = cli("align", path, "--load", tmp_path / "m")
    assert loaded.out == "\n" + cli("align", houses).out and "has not seen: 1 of" in loaded.err


def test_text_the_wrong_way_round_is_refused(cli, model, tmp_path):
    outcome = cli("align", write(tmp_path / "back.txt", [pair[::-1] for pair in HOUSES]), "--load", model)
    assert (outcome.code, outcome.out) == (1, "")
    assert "Swap its sides" in outcome.err


def test_a_model_whose_parts_do_not_fit_is_refused(cli, houses, model, tmp_path):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        for name in old.namelist():
            data = io.BytesIO(old.read(name))
            if name.endswith(".npy") and (array := np.load(data)).dtype == np.int32 and array.ndim == 1:
                np.save(data := io.BytesIO(), array + 1000)
            new.writestr(name, data.getvalue())
    for path in (tmp_path / "bad", houses):
        assert "is damaged" in cli("align", houses, "--load", path).err


def test_mistakes_are_refused_before_any_work(cli, houses, model, tmp_path):
    before = houses.read_bytes()
    for options, message in [
        (["--table", houses], "named twice"),
        (["--save", tmp_path / "missing" / "model"], "folder does not exist"),
        (["--load", model, "--iterations", 3], "--iterations cannot go with it"),
        (["--links", "union", "--threshold", 0.5], "--threshold is for"),
        (["--threshold", "nan"], "--threshold is for"),
    ]:
        outcome = cli("align", houses, *options)
        assert (outcome.code, outcome.out, message in outcome.err) == (1, "", True)
    assert houses.read_bytes() == before


def test_raw_text_is_tokenised_as_the_loaded_model_was(cli, tmp_path):
    path = write(tmp_path / "raw.en-fr.txt", [(f"{a}.", f"{b}.") for a, b in HOUSES])
    links = cli("align", path, "--tokenize", "--save", tmp_path / "m").out
    assert cli("align", path, "--load", tmp_path / "m").out == links
    other = cli("align", path.rename(tmp_path / "raw.en-de.txt"), "--load", tmp_path / "m")
    assert other.code == 1 and "has German where the model was trained on French" in other.err


def test_raw_text_teaches_words_and_links_count_pieces(cli, tmp_path):
    rows = ["a red car. ||| une voiture rouge.", "a car? ||| une voiture ?", "red, a ||| rouge, une"]
    (tmp_path / "raw").write_text("\n".join(rows * 5), "utf-8")
    files = (x for name in ("table", "offsets", "save") for x in (f"--{name}", tmp_path / name))
    links = cli("align", tmp_path / "raw", *files).out
    assert links.splitlines()[0] == "0-0 1-2 2-1"
    assert "6:9-4:11" in (tmp_path / "offsets").read_text().splitlines()[0].split()
    assert "car." not in (tmp_path / "table").read_text("utf-8")
    assert cli("align", tmp_path / "raw", "--load", tmp_path / "save").out == links


def test_a_glossary_is_linked(cli, tmp_path):
    (tmp_path / "text").write_text("a b c ||| x y z\na ||| x\nb ||| y\nc ||| z\n" * 3)
    (tmp_path / "terms.tsv").write_text("a\ty z\n")
    given = tmp_path / "text", "--glossary", tmp_path / "terms.tsv"
    assert cli("align", *given).out.splitlines()[:2] == ["0-1 0-2", "0-0"]
    cli("train", *given, "--project", tmp_path / "p")
    assert cli("export", "links", "--project", tmp_path / "p").out.splitlines()[0] == "0-1 0-2"
    assert cli("export", "offsets", "--project", tmp_path / "p").out.splitlines()[0] == "0:1-2:3 0:1-4:5"
    assert cli("translate", "--project", tmp_path / "p", stdin="a").out.endswith("y z\n")


@pytest.fixture
def kept(cli, tmp_path):
    assert cli("align", write(tmp_path / "known", KNOWN), "--save", tmp_path / "en-fr.model").code == 0
    return tmp_path / "en-fr.model"


@pytest.mark.parametrize("options", [[], ["--tokenize"]])
def test_blocks_give_what_the_whole_gives(cli, tmp_path, monkeypatch, kept, options):
    path = write(tmp_path / "corpus", PAIRS)

    def run(name, stdin=""):
        files = [each for file in FILES for each in (f"--{file}", tmp_path / file)]
        done = cli("align", name, "--load", kept, *options, *files, stdin=stdin)
        return (
            done.code,
            done.out,
            done.err,
            [(tmp_path / file).read_text() for file in FILES[:2] + FILES[4:]],
        )

    def numbers():
        text = " ".join((tmp_path / file).read_text() for file in FILES[2:4])
        return np.array(re.findall(r"[\d.]+", text), float)

    whole, exact = run(path), numbers()
    assert whole[1].count("\n") == len(PAIRS) and "pairs 50, 100" in whole[2] and "has not seen" in whole[2]
    monkeypatch.setattr(importing, "_BLOCK_SIZE", 5000)
    monkeypatch.setattr("explorer.formats.text._HEAD", 1000)
    with zipfile.ZipFile(tmp_path / "packed", "w") as archive:
        archive.write(path, "corpus")
    for stdin in (path.read_bytes(), (tmp_path / "packed").read_bytes()):
        assert run("-", stdin) == whole
    monkeypatch.setattr("explorer.formats.text._HEAD", 1_000_000)
    assert run("-", gzip.compress(path.read_bytes())) == run(path) == whole
    assert numbers() == pytest.approx(exact, abs=2e-4)


def test_a_pipe_is_answered_before_it_ends(cli, tmp_path, monkeypatch, kept):
    monkeypatch.setattr(importing, "_BLOCK_SIZE", 5000)
    monkeypatch.setattr("explorer.formats.text._HEAD", 1000)
    monkeypatch.setattr("explorer.formats.text._CHUNK", 4000)
    read = []
    monkeypatch.setattr("explorer.cli.align.print_lines", lambda lines: read.append(sys.stdin.buffer.tell()))
    data = write(tmp_path / "corpus", PAIRS * 10).read_bytes()
    assert cli("align", "-", "--load", kept, stdin=data).code == 0
    assert read[0] < len(data) / 2 and read[-1] == len(data)


def test_long_files_that_slip_are_refused_before_any_link(cli, tmp_path, monkeypatch, kept):
    monkeypatch.setattr(importing, "_BLOCK_SIZE", 5000)
    monkeypatch.setattr(line_readers, "_WINDOW", 300)
    monkeypatch.setattr("explorer.formats.text._CHUNK", 4000)
    lines = ["word " * n for n in np.random.default_rng(0).integers(1, 30, 2000)]
    for lost in (450, 1900):
        for name, side in (("a", lines), ("b", lines[:lost] + lines[lost + 1 :])):
            (tmp_path / name).write_text("\n".join(side))
        done = cli("align", tmp_path / "a", tmp_path / "b", "--load", kept)
        found = re.search(r"has 2,000 lines .* has 1,999.* near line ([\d,]+)", done.err)
        assert (done.code, done.out) == (1, "") and abs(int(found[1].replace(",", "")) - lost) < 5


def test_too_large_a_corpus_is_trained_on_by_a_sample_and_aligned_whole(cli, tmp_path, monkeypatch):
    def check_memory(path, corpus, available):
        if len(corpus) > 100 and available == 2e9:
            raise TooLarge("It is too large.", 100)

    path, kept = write(tmp_path / "corpus", PAIRS), tmp_path / "model"
    assert cli("align", path, "--sample", 100, "--save", kept).code == 0
    expected = cli("align", path, "--load", kept).out
    monkeypatch.setattr(importing, "check_memory", check_memory)
    for name in (path, "-"):
        done = cli("align", name, "--memory", 2, "--save", kept, stdin=path.read_bytes())
        assert done.out == expected == cli("align", path, "--load", kept).out
        assert "It is too large. So the model learns from a sample of 100 pairs" in done.err


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_the_manuals_recipe_for_gnu_parallel(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    first, second = re.search(r"```sh\n(.*--sample.*) > /dev/null\n(parallel [^`]*)```", manual).groups()
    size = write(tmp_path / "corpus.txt", PAIRS).stat().st_size
    assert cli(*first.split()[1:]).code == 0
    command = second.replace("alignment-explorer", f"{sys.executable} -m explorer")
    command = command.replace("100M", str(size * 2 // 3))
    places = {"PYTHONPATH": str(ROOT), "PARALLEL_HOME": str(tmp_path)}
    done = subprocess.run(command, shell=True, env=os.environ | places, check=True, capture_output=True)
    assert done.stderr.count(b"Pairs with an empty side") == 2  # One report from each part
    assert Path("corpus.links").read_text() == cli("align", "corpus.txt", "--load", "en-fr.model").out
